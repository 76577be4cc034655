"""Ten lines from OWASP ASVS level 1, in their order."""

import html.parser
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import sharedtask
from tests.making import ROOT, files_in, refusal, write
from tests.server.hosting import (
    GOLD,
    PARTS,
    PASSWORD,
    Server,
    command,
    period,
    run_of,
    secret_in,
    text_of,
    write_gold,
    write_task,
)

MARKUP = "<img src=x onerror=alert(1)>"
MARKDOWN = f"**bold** <script>alert(1)</script> [go](javascript:alert(1)) ![i](https://example.org/i.png) {MARKUP}"
PUBLIC = ["/", "/tasks/toy/", "/terms/", "/board/", "/board/toy/", "/systems/", "/register/", "/login/"]
ORGANISERS = ["", "teams/", "teams/1/", "runs/", "runs/1/", "identical/", "baselines/", "people/", "results/"]
ORGANISERS = [f"/organise/{path}" for path in [*ORGANISERS, "site.zip", "runs.zip", "log/", "log/1/"]]
STATUSES = {  # Anonymous, pending, own team, other team, organiser.
    **dict.fromkeys([*PUBLIC, "/healthz", "/api/tasks/toy/board"], (200, 200, 200, 200, 200)),
    **dict.fromkeys(ORGANISERS, (302, 403, 403, 403, 200)),
    "/logout/": (302, 302, 302, 302, 302),
    "/link/wrong/": (404, 404, 404, 404, 404),
    "/account/": (302, 200, 200, 200, 200),
    "/team/": (302, 200, 200, 200, 403),
    "/runs/": (302, 200, 200, 200, 403),
    "/kit.zip": (302, 403, 200, 200, 200),
    "/runs/1/file": (302, 404, 200, 404, 200),
    "/api/tasks/toy/runs": (401, 200, 200, 200, 401),
    "/api/runs": (405, 405, 405, 405, 405),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One site for the tests that leave its rules alone. Whatever people can type there has markup in it."""
    folder = tmp_path_factory.mktemp("site")
    task = write_task(folder, title=MARKUP, description=MARKDOWN, terms=MARKDOWN, aliases={MARKUP: "NA"})
    server = Server("--task", task, log=folder / "log").set_up()
    server.folder = folder
    server.own = server.team(MARKUP)
    server.other = server.team("birch")
    server.pending = server.team("comet", approved=False)
    assert server.own.upload(run_of(0), f"../../{MARKUP}.csv").status_code == 201
    assert server.other.upload(run_of(0)).status_code == 201
    server.own.act("/team/", "describe", description=MARKDOWN)
    server.organiser.act("/organise/", "announce", text=MARKDOWN)
    server.preview()
    yield server
    server.kill()
    assert "Traceback" not in server.log.read_text()


def database(folder):
    return closing(sqlite3.connect(folder / "task-state/database.sqlite3", autocommit=True))


def dump(folder):
    with database(folder) as connection:
        return list(connection.iterdump())


def test_1_each_role_gets_the_documented_status(site):
    roles = [site.visitor(), site.pending, site.own, site.other, site.organiser]
    seen = {path: tuple(role.get(path, headers=role.bearer).status_code for role in roles) for path in STATUSES}
    assert seen == STATUSES
    routes = re.findall(r'path\("(.*?)"', (ROOT / "sharedtask/server/web/urls.py").read_text())
    assert not [
        route
        for route in routes
        if not any(re.fullmatch("/" + re.sub("<.*?>", "[^/]+", route), path) for path in STATUSES)
    ]
    before = dump(site.folder)
    for path in ORGANISERS:
        for action in ("approve", "ban", "withdraw", "publish", "invite", "reset"):
            assert [role.act(path, action, id=1).status_code for role in roles[:4]] == [302, 403, 403, 403]
    assert site.other.act("/runs/", "choose", id=1).status_code == 404
    assert site.other.act("/team/", "revoke", id=1).status_code == 404
    assert site.own.get("/api/tasks/toy/runs").status_code == 401
    assert dump(site.folder) == before
    assert [run["id"] for run in site.other.runs()] == [2]


def test_2_private_labels_change_no_byte_before_the_reveal(host):
    server = host(phases=[period("Evaluation", -99)])
    team = server.team("aurora")
    for seed in range(3):
        team.upload(run_of(seed))
    server.team("birch").upload(run_of(5))

    def everything():
        server.tested_board()
        paths = [*PUBLIC, "/team/", "/runs/", "/kit.zip", "/runs/1/file", "/api/tasks/toy/runs", "/api/tasks/toy/board"]
        team.get("/")  # It may have a message waiting.
        replies = [team.get(path, headers=team.bearer) for path in paths]
        replies += [team.upload(run_of(0)), team.upload(b"id,label\n1,HOF")]
        return [re.sub(rb'csrfmiddlewaretoken" value="\w+', b"", reply.content) for reply in replies]

    before = everything()
    final = text_of(server.organiser.get("/organise/runs/"))
    private = iter(sorted(label for label, part in zip(GOLD, PARTS, strict=True) if part == "private"))
    server.after(
        lambda: write_gold(
            "toy", [label if part == "public" else next(private) for label, part in zip(GOLD, PARTS, strict=True)]
        )
    )
    assert text_of(server.organiser.get("/organise/runs/")) != final
    assert everything() == before
    server.preview()
    server.restart()
    assert everything() == before


def test_3_no_run_comes_in_unapproved_outside_the_phase_or_over_quota(host):
    server = host(phases=[period("Evaluation", 999, 9999)])
    team = server.team("aurora", approved=False)

    def refused():
        assert team.act("/runs/", "send", files={"file": ("run.csv", run_of(0))}).status_code == 403
        assert team.get("/kit.zip").status_code == 403
        reply = team.upload(run_of(0))
        assert reply.status_code == 403
        return reply.json()["problems"][0]["code"]

    assert refused() == "not-approved"
    server.organiser.act(team.page, "approve")
    assert refused() == "closed"
    server.after(lambda: write_task("toy", terms="Be kind.", phases=[period("Evaluation", -999, 9999)]))
    assert refused() == "terms-not-accepted"
    assert team.act("/team/", "accept").status_code == 400
    team.act("/team/", "accept", terms="on")
    with ThreadPoolExecutor(16) as pool:
        statuses = sorted(reply.status_code for reply in pool.map(team.upload, map(run_of, range(32))))
    assert statuses == [201] * 5 + [429] * 27
    stored = team.get("/runs/1/file").content
    server.after(lambda: write_task("toy", phases=[period("Evaluation", -999, -11, max_runs=99)]))
    assert team.upload(run_of(99)).status_code == 403
    assert team.upload(stored).status_code == 200
    assert len(team.runs()) == 5


class Tags(html.parser.HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_4_markup_is_inert(site):
    site.tested_board()
    replies = [site.organiser.get(path) for path in [*PUBLIC, *ORGANISERS] if "zip" not in path]
    replies += [site.own.get(path) for path in ["/team/", "/runs/", "/account/"]]
    replies.append(site.own.act("/runs/", "send", files={"file": (MARKUP, f"id,label\n{MARKUP},{MARKUP}x")}))
    assert sum("&lt;img" in reply.text for reply in replies) == len(replies)
    assert "<strong>bold</strong>" in replies[0].text
    for reply in replies:
        policy = reply.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "script-src 'self';" in policy
        for tag, attributes in Tags(reply.text).found:
            assert tag != "img" and not any(name.startswith("on") for name in attributes), reply.url
            assert not attributes.get("href", "").startswith("javascript")
            assert tag != "script" or "src" in attributes or attributes["type"] == "application/json"


def test_5_names_make_no_paths_and_secrets_have_none(site):
    assert not [name for name in files_in(site.folder) if "img" in name]
    for visitor, path in [(site.own, "/runs/1/file"), (site.own, "/kit.zip"), (site.organiser, "/organise/runs.zip")]:
        headers = visitor.get(path).headers
        assert re.fullmatch(r'attachment; filename="[\w.-]+"', headers["Content-Disposition"])
        assert headers["X-Content-Type-Options"] == "nosniff"
    for name in ("gold.csv", "task.toml", "task-state/database.sqlite3", "task-state/secret-key", "settings.py"):
        for start in ("/", "/static/", "/static/%2e%2e/%2e%2e/", f"/static/{site.folder}/", "/tasks/%2e%2e%2f"):
            assert site.organiser.get(start + name).status_code == 404
    assert (site.folder / "task-state").stat().st_mode & 0o077 == 0


def test_6_a_post_needs_its_token_and_a_get_changes_nothing(site):
    invitation = secret_in(site.other.act("/team/", "invite"))
    before = dump(site.folder)
    for visitor, path, action in [
        (site.own, "/team/", "token"),
        (site.own, "/logout/", "logout"),
        (site.organiser, "/organise/teams/1/", "ban"),
    ]:
        assert visitor.request("POST", path, data={"action": action}).status_code == 403
        fields = {"action": action, "csrfmiddlewaretoken": visitor.cookie("csrf")}
        assert visitor.request("POST", path, data=fields, headers={"Origin": "https://example.org"}).status_code == 403
        for address in [*STATUSES, invitation]:
            visitor.get(address, params=fields | {"id": 1})
    assert site.own.request("POST", "/api/tasks/toy/runs", files={"file": run_of(7)}).status_code == 401
    assert dump(site.folder) == before


def test_7_weak_passwords_are_refused_and_a_rival_locks_nobody_out(site):
    for password, why in [("short one", "too short"), ("password123", "too common"), ("somebody else", "too similar")]:
        reply = site.visitor().act("/register/", "register", username="somebody else", password=password)
        assert reply.status_code == 400 and why in reply.text
    team = site.team("dune")
    statuses = [site.visitor().log_in(name, "a wrong guess").status_code for name in ["dune one", "DUNE one"] * 3]
    assert statuses == [400] * 4 + [429] * 2
    assert site.visitor().log_in("dune one").status_code == 429
    team.act("/logout/", "logout")
    assert team.log_in("dune one").status_code == 302
    assert site.visitor().log_in("birch one").status_code == 302
    assert site.visitor().log_in("dune one").status_code == 429


def test_8_links_are_random_expire_and_work_once(site):
    assert site.visitor().act(site.setup_link, "accept", username="late", password=PASSWORD).status_code == 404
    assert site.visitor().log_in("admin", "admin").status_code == 400
    team = site.team("ember")
    account = re.search(r'name="id" value="(\d+)"', site.organiser.get(team.page).text)[1]
    replaced, reset = (secret_in(site.organiser.act(team.page, "reset", id=account)) for _ in range(2))
    assert len(reset) > 40 and site.visitor().get(replaced).status_code == 404
    assert [site.visitor().act(reset, "accept", password="a brand new one").status_code for _ in range(2)] == [302, 404]
    assert team.get("/team/").status_code == 302
    links = [
        secret_in(site.other.act("/team/", "invite")),
        secret_in(site.organiser.act("/organise/people/", "invite")),
        secret_in(site.organiser.act(team.page, "reset", id=account)),
    ]
    assert [site.visitor().get(link).status_code for link in links] == [200] * 3
    assert not [link for link in links if link.split("/")[2] in "".join(dump(site.folder))]
    with database(site.folder) as connection:
        connection.execute("UPDATE records_link SET expires = datetime(expires, '-7 days')")
    assert [site.visitor().get(link).status_code for link in links] == [404] * 3


def test_9_sessions_and_tokens_end(site):
    team = site.team("fjord")

    def copy_of(visitor):
        copy = site.visitor()
        copy.session.cookies.update(visitor.session.cookies)
        assert copy.get("/team/").status_code == 200
        return copy

    for ending in (
        lambda: team.log_in(team.name),
        lambda: team.act("/account/", "password", current=PASSWORD, password="a brand new one"),
        lambda: team.act("/logout/", "logout"),
    ):
        copy = copy_of(team)
        assert ending().status_code == 302
        assert copy.get("/team/").status_code == 302
    team.log_in(team.name, "a brand new one")
    site.organiser.act(team.page, "ban")
    assert team.log_in(team.name, "a brand new one").status_code == 403
    assert team.upload(run_of(0)).status_code == 403
    site.organiser.act(team.page, "approve")
    assert team.get("/team/").status_code == 302
    team.log_in(team.name, "a brand new one")
    assert team.token[3:] not in "".join(dump(site.folder))
    team.act("/team/", "revoke", id=re.search(r'name="id" value="(\d+)"', team.get("/team/").text)[1])
    assert team.upload(run_of(0)).status_code == 401


def test_10_nothing_leaves_this_machine_without_https(here):
    """`test_hosting.py` has the cookies and HSTS, behind a real proxy."""
    task = write_task("toy")
    for options in (["--host", "0.0.0.0"], ["--url", "http://tasks.example.org"]):
        done = command("serve", "--task", task, "--port", 0, *options)
        assert done.returncode == 2 and "https://" in done.stderr
    assert command("serve", "--demo", "--host", "0.0.0.0").returncode == 2
    assert not Path("toy/task-state").exists()
    run = write("run.csv", run_of(0))
    for server in ("http://tasks.invalid", "http://localhost.invalid", "tasks.invalid"):
        assert "https://" in refusal(sharedtask.submit, run, server=server, token="st_token")

"""Crashes, full disks, backups, PostgreSQL and a proxy."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest
import requests

import sharedtask
from tests.making import ROOT, refusal, write
from tests.server.hosting import PASSWORD, Visitor, command, free_port, oracle, period, run_of, until, write_task

pytestmark = pytest.mark.slow
UNLIMITED = [period("Evaluation", -9999, max_runs=999)]


def test_an_acknowledged_run_survives_a_kill(host):
    server = host(phases=UNLIMITED)
    team = server.team("aurora")
    acknowledged = {}

    def send(seed):
        with suppress(requests.RequestException):
            acknowledged[seed] = team.upload(run_of(seed)).json()["id"]

    with ThreadPoolExecutor(6) as pool:
        pool.map(send, range(60))
        until(lambda: len(acknowledged) >= 10)
        server.kill()
    server.start()
    assert "/link/" not in server.said
    assert all(team.get(f"/runs/{number}/file").content == run_of(seed) for seed, number in acknowledged.items())
    again = {seed: team.upload(run_of(seed)).json()["id"] for seed in range(60)}
    assert again.items() >= acknowledged.items()
    assert len(team.runs()) == 60


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_full_disk_or_a_lost_database_uses_no_quota(host):
    import resource

    server = host()
    team = server.team("aurora")
    team.upload(run_of(0))
    server.tested_board()

    def fails_clearly():
        reply = team.upload(run_of(1))
        assert reply.status_code == 503 and "used no quota" in reply.json()["error"]
        page = team.act("/runs/", "send", files={"file": ("run.csv", run_of(1))})
        assert page.status_code == 503 and "used no quota" in page.text

    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2000, resource.RLIM_INFINITY))
    fails_clearly()
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
    database = Path("toy/task-state/database.sqlite3")
    moved = database.rename("moved")
    fails_clearly()
    assert team.get("/healthz").status_code == 503
    assert "has lost its database" in command("serve", "--task", "toy", "--port", 0).stderr
    shutil.copy(moved, database)
    fails_clearly()
    moved.replace(database)
    assert team.upload(run_of(1)).json()["remaining"] == 3


def test_a_backup_restores_without_the_tasks_files(host, serve):
    server = host()
    added = json.loads(command("teams", "add", "--task", "toy", "--format", "json", "aurora").stdout)
    team = server.visitor()
    team.token = added["token"]
    team.upload(run_of(0))
    assert command("backup", "--task", "toy", "-o", "monday").returncode == 0
    assert "exists already" in command("backup", "--task", "toy", "-o", "monday").stderr
    assert "holds a site already" in command("restore", "--task", "toy", "monday").stderr
    assert "is no backup" in command("restore", "--state", "other", "toy/gold.csv").stderr
    runs = team.runs()
    server.kill()
    shutil.rmtree("toy")
    assert command("restore", "--state", "restored", "monday").returncode == 0
    team.address = serve("--state", "restored").address
    assert team.runs() == runs
    assert team.upload(run_of(1)).json()["id"] == 2
    path = json.loads(command("teams", "reset", "--state", "restored", "organiser", "--format", "json").stdout)["path"]
    assert team.act(path, "accept", password="a brand new one").headers["Location"] == "/organise/"


def test_two_processes_on_postgresql(postgres, host, serve):
    earlier = host(phases=[period("Evaluation", -9999, max_runs=7)])
    team = earlier.team("aurora")
    team.upload(run_of(0))
    command("backup", "--task", "toy", "-o", "lite")
    earlier.kill()
    where = ["--task", "toy", "--state", "large", "--database", postgres]
    assert command("restore", *where, "lite").returncode == 0
    servers = [serve(*where), serve(*where)]

    def send(seed):
        return team.upload(run_of(seed // 2), address=servers[seed % 2].address).status_code

    with ThreadPoolExecutor(16) as pool:
        statuses = list(pool.map(send, range(2, 66)))
    assert statuses.count(201) == 6 and set(statuses) <= {200, 201, 429}
    team.address = servers[0].address
    runs = team.runs()
    assert len({run["score"] for run in runs}) == len(runs) == 7
    assert servers[0].tested_board() == servers[1].tested_board()

    postgres.stop()
    assert {send(0), send(1), team.get("/healthz").status_code} == {503}
    postgres.start()
    until(lambda: send(0) == send(1) == 200)
    assert team.runs() == runs
    servers[1].organiser = servers[1].visitor()
    servers[1].organiser.log_in("organiser")
    servers[1].publish()
    assert servers[0].board()["part"] == "private"
    assert command("backup", *where, "-o", "large.backup").returncode == 0
    assert "Restored 7 runs" in command("restore", "--state", "small", "large.backup").stdout


@pytest.mark.skipif(not (shutil.which("nginx") and shutil.which("openssl")), reason="needs nginx and openssl")
def test_the_manuals_proxy(here, serve, monkeypatch):
    outside, inside = free_port(), free_port()
    address = f"https://127.0.0.1:{outside}"
    certificate = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    subprocess.run(f"openssl req -x509 -newkey rsa:2048 -nodes {certificate}".split(), check=True, capture_output=True)
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    block = (
        block.replace("443", f"127.0.0.1:{outside}").replace("8000", str(inside)).replace("/etc/ssl/tasks", str(here))
    )
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    write(
        "nginx.conf",
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {block} }}",
    )
    server = serve("--task", write_task("toy"), "--url", address, port=inside)
    server.visitor = lambda: trusting(Visitor(address))

    def trusting(visitor):
        visitor.session.verify = "fullchain.pem"
        return visitor

    def is_up():
        with suppress(requests.ConnectionError):
            return server.visitor().get("/healthz").ok

    with subprocess.Popen(["nginx", "-p", here, "-c", "nginx.conf", "-e", "nginx.log"]) as proxy:
        try:
            until(is_up)
            assert f"{address}/link/" in server.said
            team = server.set_up().team("aurora")
            assert "max-age=31536000" in team.get("/").headers["Strict-Transport-Security"]
            cookies = [cookie for cookie in team.session.cookies if cookie.name != "messages"]
            assert len(cookies) == 3 and all(cookie.secure for cookie in team.session.cookies)
            monkeypatch.setenv("no_proxy", "127.0.0.1")
            options = {"server": address, "token": team.token}
            assert "no certificate that can be trusted" in refusal(
                sharedtask.submit, write("run.csv", run_of(0)), **options
            )
            monkeypatch.setenv("REQUESTS_CA_BUNDLE", "fullchain.pem")
            assert sharedtask.submit("run.csv", **options)[0].score == pytest.approx(oracle(0, "public"))
        finally:
            proxy.terminate()


def test_the_first_releases_database_opens(here, serve):
    """It has the organiser, and aurora with the runs of seeds 0 and 1. The results are published."""
    Path("state").mkdir()
    with closing(sqlite3.connect("state/database.sqlite3")) as database:
        database.executescript((Path(__file__).parent / "first-release.sql").read_text())
    server = serve("--task", "gone", "--state", "state")
    team = server.visitor()
    assert team.log_in("aurora one", PASSWORD).status_code == 302
    assert f"{oracle(1, 'private'):.4f}" in team.get("/runs/").text
    assert team.get("/runs/1/file").content == run_of(0)
    assert server.board()["rows"][0]["score"] == pytest.approx(max(oracle(seed, "private") for seed in (0, 1)))
    assert "corrected since" not in team.get("/board/").text
    server.kill()
    with closing(sqlite3.connect("state/database.sqlite3", autocommit=True)) as database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('records', '9999_later', '2099-01-01')"
        )
    assert "newer release" in command("serve", "--task", "gone", "--state", "state", "--port", 0).stderr


def test_the_models_have_their_migrations():
    script = """
import django
from django.conf import settings
from django.core.management import call_command
from sharedtask.server import settings as common
settings.configure(**{name: value for name, value in vars(common).items() if name.isupper()})
django.setup()
call_command("makemigrations", "records", "--check")
"""
    assert (
        "No changes" in subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True).stdout
    )


def test_without_the_extra_serve_says_how_to_get_it_and_submit_needs_none():
    script = "import sys; sys.modules['django'] = None; from sharedtask.commands.main import main; main()"

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-c", script, *arguments], cwd=ROOT, capture_output=True, text=True
        ).stderr

    assert 'pip install ".[server]"' in run("serve", "--demo")
    assert "https://" in run("submit", "--server", "http://tasks.invalid", "--token", "t", "README.md")

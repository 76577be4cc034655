"""An organiser and two teams in headless Chromium, from the first start to published results."""

import re
import zipfile
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.boards.test_browser import browser, playwright, pytestmark  # noqa: F401
from tests.making import write
from tests.server.hosting import PASSWORD, oracle, period, run_of, text_of, until, write_task

expect = playwright.expect
RULES = {"title": "Toy", "terms": "Be kind.", "ranking": {"run": "chosen"}}
PHONE = {"viewport": {"width": 390, "height": 800}}


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def sign_up(page, name):
    """By keyboard alone, once the first field has the focus."""
    page.get_by_label("Your name").focus()
    page.keyboard.type(name)
    page.keyboard.press("Tab")
    page.keyboard.type(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def send(page, content):
    page.get_by_label("Your run").set_input_files(write("run.csv", content))
    press(page, "Upload")


@pytest.mark.slow
def test_from_first_start_to_published_results(browser, serve):  # noqa: F811
    phase = period("Evaluation", -9999, 9999)
    server = serve("--task", write_task("toy", **RULES, phases=[phase]))
    faults = []

    def open_at(path, **options):
        page = browser.new_context(base_url=server.address, **options).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message))
        page.goto(path)
        return page

    organiser = open_at(server.setup_link)
    sign_up(organiser, "organiser")
    expect(organiser.get_by_text("No team is waiting")).to_be_visible()

    aurora = open_at("/", timezone_id="Asia/Kolkata", locale="en-GB", color_scheme="dark", **PHONE)
    expect(aurora.locator("time").nth(1)).to_contain_text(f"{phase['end'].astimezone(ZoneInfo('Asia/Kolkata')):%H:%M}")
    birch = open_at("/", java_script_enabled=False)
    expect(birch.locator("time").nth(1)).to_contain_text(f"{phase['end']:%H:%M} UTC")
    for name, page in {"aurora": aurora, "birch": birch}.items():
        follow(page, "Register to take part")
        sign_up(page, f"{name} one")
        page.get_by_label("Team name").fill(name)
        press(page, "Form the team")
        expect(page.get_by_label("I accept")).to_have_accessible_description("Accept the terms to take part.")
        page.get_by_label("I accept").check()
        press(page, "Form the team")
        expect(page.get_by_text("yet to approve")).to_be_visible()
        organiser.reload()
        press(organiser, f"Approve {name}")

    press(aurora, "Make an invitation link")
    teammate = open_at(aurora.locator(".copyable code").inner_text())
    teammate.get_by_label("I accept").check()
    sign_up(teammate, "aurora two")
    expect(teammate.locator(".names li")).to_have_count(2)

    for page in (aurora, birch, teammate):
        follow(page, "Runs")
    with birch.expect_download() as download:
        follow(birch, "Download the kit")
    send(birch, zipfile.ZipFile(download.value.path()).read("sample_run.csv"))
    send(birch, run_of(0, 0.7).replace(b"HOF", b"HATE", 1))
    expect(birch.get_by_label("Your run")).to_have_accessible_description(re.compile("1 unknown label: 'HATE'"))
    expect(birch.get_by_text("4 runs left today")).to_be_visible()
    send(birch, run_of(0, 0.7))
    expect(birch.locator(".receipt")).to_contain_text(f"{oracle(0, 'public', 0.7):.4f}")
    send(aurora, run_of(1, 0.9))
    send(teammate, run_of(2, 0.4))
    press(teammate, "Choose run 3")

    server.restart()
    server.organiser = server.visitor()
    server.organiser.log_in("organiser")
    server.tested_board()
    follow(aurora, "Leaderboard")
    expect(aurora.locator(".ranking tbody bdi").first).to_have_text("aurora")
    expect(aurora.locator(".verdict")).to_contain_text("is significantly better than")
    for path in ("/", "/runs/", "/team/", "/board/"):
        aurora.goto(path)
        assert aurora.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    birch.goto("/runs/")
    server.after(lambda: write_task("toy", **RULES, phases=[period("Evaluation", -9999, -7)]))
    until(lambda: "Evaluation closed" in text_of(server.visitor().get("/")))
    send(birch, run_of(3, 1))
    expect(birch.get_by_role("alert")).to_contain_text("The deadline was")

    follow(organiser, "Results")
    press(organiser, "Build a preview")
    private = [f"{oracle(1, 'private', 0.9):.4f}", f"{oracle(0, 'private', 0.7):.4f}"]
    expect(organiser.locator(".score b:visible")).to_have_text(private, timeout=30_000)
    follow(birch, "Leaderboard")
    expect(birch.get_by_text("interim", exact=True)).to_be_visible()
    press(organiser, "Publish these results")
    birch.reload()
    expect(birch.get_by_role("heading", name="Final results")).to_be_visible()
    expect(birch.locator(".score b:visible")).to_have_text(private)
    assert not faults


def test_the_demo_has_logins_that_work(serve, cli):
    server = serve("--demo")
    for name, password in re.findall(r"Log in as (\w+) with the password (\w+)", server.said):
        assert server.visitor().log_in(name, password).status_code == 302
    assert server.said.count("Log in as") == 2
    assert "Run 40 for topic is in" in cli(*re.search(r"Try: sharedtask (.*)", server.said)[1].split()).stdout
    assert len(server.board("overall")["rows"]) == 7
    server.process.terminate()
    server.process.wait()
    assert not Path(re.search(r"The state is in (.*)", server.said)[1]).exists()

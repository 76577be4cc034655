"""The page in headless Chromium: $CHROMIUM, or the one on the PATH."""

import os
import shutil

import pytest

import sharedtask
from tests.boards.test_site import HOSTILE, hostile_board
from tests.making import EXAMPLES

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser, here):
    """Opens site/index.html. Any console message, dialog, error or further request fails the test."""
    events, address = [], (here / "site/index.html").as_uri()

    def open_page(**options):
        page = browser.new_page(**options)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: events.append(what))
        page.on("request", lambda request: request.url == address or events.append(request))
        page.goto(address)
        return page

    yield open_page
    assert not events


@pytest.fixture
def board(here):
    return sharedtask.leaderboard("homomex", EXAMPLES / "homomex/runs", output="site")


def teams(page):
    return page.locator(".ranking tbody tr:visible a bdi").all_text_contents()


def test_sorting_by_mouse_and_keyboard(board, visit):
    page, ranked = visit(), [row.team for row in board.rows]
    assert teams(page) == ranked
    page.get_by_role("button", name="Team").click()
    assert teams(page) == sorted(ranked)
    page.keyboard.press("Enter")
    assert teams(page) == sorted(ranked, reverse=True)
    page.get_by_role("button", name="Hamming loss").click()
    assert teams(page) == [row.team for row in sorted(board.rows, key=lambda row: row.metrics["hamming_loss"])]
    page.get_by_role("button", name="Rank", exact=True).click()
    assert teams(page) == ranked


def test_search_all_runs_and_details(board, visit):
    page = visit()
    page.get_by_role("searchbox").fill("AUR")
    assert teams(page) == ["Aurora"]
    page.get_by_label("Show all").check()
    assert (teams(page), page.locator(".found").text_content()) == (["Aurora", "Aurora"], "2 found")
    page.locator(".ranking tbody tr:visible a").first.click()
    assert page.locator("details[open] caption").is_visible()


def test_every_pair_shows_its_own_figures(board, visit):
    page, position = visit(), {row.file: str(n) for n, row in enumerate(board.rows)}
    for pair in board.pairs[::3]:
        page.select_option("[name=a]", position[pair.b])
        page.select_option("[name=b]", position[pair.a])
        low, high = (f"{-end:+.4f}".replace("-", "−") for end in pair.interval[::-1])
        expected = [f"−{pair.difference:.4f}", f"{low} to {high}", f"{pair.p:.4f}", f"{pair.p_adjusted:.4f}"]
        assert page.locator("output dd").all_text_contents() == expected
        assert ("significantly better" in page.locator(".verdict").text_content()) == pair.significant
    (grid := page.locator("svg .none")).scroll_into_view_if_needed()
    box = grid.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 5.5 / 8, box["y"] + box["height"] * 2.5 / 8)
    assert (page.input_value("[name=a]"), page.input_value("[name=b]")) == ("2", "5")


def test_hostile_names_on_a_phone(visit):
    hostile_board()
    page = visit(viewport={"width": 360, "height": 700})
    assert set(teams(page)) >= set(HOSTILE[:-1])
    assert page.locator("img, .ranking a b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_without_javascript(board, visit):
    page = visit(java_script_enabled=False)
    assert page.locator("svg").is_visible()
    assert not page.get_by_role("searchbox").is_visible()
    page.get_by_label("Show all").check()
    assert len(teams(page)) == len(board.rows + board.superseded) == 10


def test_a_competitions_page_opens_with_teams_by_tasks(here, visit):
    sharedtask.init_task("forum", EXAMPLES / "forum/gold.csv")
    overall, *_ = sharedtask.leaderboards("forum", EXAMPLES / "forum/runs", output="site", resamples=199)
    page = visit(viewport={"width": 390, "height": 800})
    leader = page.locator("table").first.locator("tbody tr").first.inner_text()
    assert overall.rows[0].team in leader
    assert all(f"{score:.4f}" in leader for score in overall.rows[0].tasks.values())
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

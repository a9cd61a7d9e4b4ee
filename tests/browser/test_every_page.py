import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from pages.menu import PAGES

SERIOUS_VIOLATIONS = """async () => {
  // Axe would index each of a plot's thousands of points, though it is told to leave plots out.
  for (const crowd of document.querySelectorAll(".main-svg .tg-crowd")) crowd.remove();
  const where = { include: [".tg"], exclude: [".main-svg"] };
  const { violations } = await axe.run(where, { resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => [id, nodes[0].html]);
}"""


@pytest.mark.parametrize("entry", PAGES.values(), ids=lambda page: page.path or "tokens")
def test_a_deep_link_opens_on_a_working_accessible_example(new_visit, hosted_server, entry):
    page, asked = new_visit(to=hosted_server.url), []
    page.listen("request", lambda request: asked.append(request.url))
    page.listen("websocket", lambda socket: asked.append(socket.url.replace("ws", "http", 1)))
    page.page.goto(f"{hosted_server.url}/{entry.path}")
    expect(page.ready().app.locator("h1")).to_have_text(entry.question)
    expect(page.answer).not_to_be_empty()
    assert page.problems.count() == 0
    assert page.app.get_by_test_id("stSidebar").bounding_box()["width"] < 220
    page.page.evaluate(AXE_SCRIPT)
    assert page.page.evaluate(SERIOUS_VIOLATIONS) == []

    page.page.emulate_media(color_scheme="dark")
    page.page.set_viewport_size({"width": 390, "height": 800})
    expect(page.app.locator("html")).to_have_attribute("data-theme", "dark")
    page.page.wait_for_function(
        "() => document.querySelector('[data-testid=stMain]').scrollWidth <= 390"
    )
    assert page.ready().page.evaluate(SERIOUS_VIOLATIONS) == []
    assert [url for url in asked if not url.startswith((hosted_server.url, "blob:", "data:"))] == []


def test_the_accessibility_check_notices_a_button_with_no_name(new_visit):
    page = new_visit().page
    page.set_content("<div class=tg><button></button></div>")
    page.evaluate(AXE_SCRIPT)
    assert page.evaluate(SERIOUS_VIOLATIONS) == [["button-name", "<button></button>"]]


def test_a_preset_fills_the_box_and_blank_text_stays(visit):
    page = visit()
    example = page.answer.inner_text()
    assert page.press("A typo").answer.inner_text() != example
    for text in ("", "  ", "\n"):
        assert page.fill(text).problems.count() == 0
        expect(page.box).to_have_value(text)


def test_on_a_phone_the_menu_closes_and_covers_no_text(visit):
    page = visit(browser={"width": 390, "height": 700})
    page.app.get_by_test_id("stExpandSidebarButton").click()
    page.go("Merges")
    expect(page.app.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    bar = page.app.get_by_test_id("stHeader")
    assert bar.evaluate("bar => getComputedStyle(bar).backgroundColor").startswith("rgb(")


def test_an_unknown_path_says_so_and_an_old_browser_gets_a_plain_message(new_visit, server):
    page = new_visit()
    page.page.goto(f"{server.url}/no-such-page")
    expect(page.ready().problems).to_contain_text("There is no page")
    page.page.add_init_script("delete Intl.Segmenter")
    page.page.reload()
    expect(page.app.get_by_text("This browser is too old")).to_be_visible()


def test_a_spare_tab_keeps_nothing_of_its_last_visitor(visit):
    first = visit("merges")
    first.page.evaluate("localStorage.kept = sessionStorage.kept = document.cookie = 'kept=1'")
    first.go("Tokens").leave()
    second = visit("merges")
    assert second.page is first.page
    stored = "JSON.stringify([localStorage, sessionStorage, document.cookie])"
    assert "kept" not in second.page.evaluate(stored)
    assert second.page.evaluate("history.length") == 2

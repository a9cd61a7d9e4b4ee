import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app import PAGES

EVERY_PAGE = [page for pages in PAGES.values() for page in pages]


def serious_violations(page):
    found = (
        Axe().run(page.page, {"include": [".tg"], "exclude": [".main-svg"]}).response["violations"]
    )
    return [
        (one["id"], one["nodes"][0]["html"])
        for one in found
        if one["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("entry", EVERY_PAGE, ids=lambda page: page.path or "tokens")
def test_a_deep_link_opens_on_a_working_accessible_example(new_visit, hosted_server, entry):
    page, asked = new_visit(), []
    page.page.on("request", lambda request: asked.append(request.url))
    page.page.on("websocket", lambda socket: asked.append(socket.url.replace("ws", "http", 1)))
    page.page.goto(f"{hosted_server.url}/{entry.path}")
    expect(page.ready().app.locator("h1")).to_have_text(entry.question)
    expect(page.answer).not_to_be_empty()
    assert page.problems.count() == 0
    assert page.app.get_by_test_id("stSidebar").bounding_box()["width"] < 220
    assert serious_violations(page) == []

    page.page.emulate_media(color_scheme="dark")
    page.page.set_viewport_size({"width": 390, "height": 800})
    expect(page.app.locator("html")).to_have_attribute("data-theme", "dark")
    page.page.wait_for_function(
        "() => document.querySelector('[data-testid=stMain]').scrollWidth <= 390"
    )
    assert serious_violations(page.ready()) == []
    assert [url for url in asked if not url.startswith((hosted_server.url, "blob:", "data:"))] == []


@pytest.mark.parametrize("path", ["", "merges", "compare", "train-bpe", "cost"])
def test_every_preset_and_blank_text_work(visit, path):
    page = visit(path)
    answers = {
        page.press(name).answer.inner_text()
        for name in page.app.locator(".tg-preset").all_inner_texts()
    }
    assert len(answers) >= 3
    for text in ("", "  ", "\n"):
        assert page.fill(text).problems.count() == 0
        expect(page.box).to_have_value(text)

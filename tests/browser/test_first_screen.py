"""Every page opens on its result, on a phone and on a laptop."""

import pytest
from playwright.sync_api import expect

from engine.lesson.files import read_lesson
from pages.menu import PAGES
from tests.browser.conftest import Visit
from tests.browser.first_screen import LAPTOP, PHONE, faults_by_view, faults_of


@pytest.fixture(autouse=True)
def options_stay_folded(monkeypatch):
    monkeypatch.setattr(Visit, "unfolds", False)


@pytest.mark.parametrize("window", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_every_page_opens_on_its_result(visit, window):
    assert faults_by_view(visit(browser=window), [(path, {}) for path in PAGES]) == ""


def test_every_question_of_the_lesson_is_on_a_phones_first_screen(visit):
    steps = [("lesson", {"topic": step.link}) for step in read_lesson().steps]
    page = visit("lesson", browser=PHONE)
    assert page.app.locator(".tg-choice").count() > 1
    assert faults_by_view(page, steps) == ""


def test_an_answer_on_a_phone_brings_up_the_verdict_and_the_picture(visit):
    page = visit("lesson", browser=PHONE)
    page.app.locator(".tg-choice").first.click()
    expect(page.ready().app.locator(".tg-picture")).to_be_in_viewport(ratio=0.5)
    for above in (".tg-choice-list", ".tg-choice-list + .tg-note"):
        expect(page.app.locator(above)).to_be_in_viewport(ratio=0.99)


def test_a_phone_shows_a_small_table_whole_and_says_when_one_scrolls(visit):
    page = visit("numbers", show_addition="1", browser=PHONE)
    assert faults_of(page) == []
    expect(page.app.locator("[data-cue]")).to_have_count(0)
    expect(page.app.locator("tbody tr").first).to_contain_text("Threes from the right")
    lines = "(runs) => runs.map((run) => new Set([...run.children].map((x) => x.offsetTop)).size)"
    assert page.app.locator("tbody .tg-run").evaluate_all(lines) == [1] * 15

    assert faults_of(page.follow("", view="pipeline")) == []
    # The check itself must notice a table with no cue, and a picture that starts low.
    page.app.locator("[data-cue]").first.evaluate(
        "(box) => { box.outerHTML = box.outerHTML.replace('data-cue', 'data-none') }"
    )
    page.page.add_style_tag(content="h1 { margin-top: 200px !important }")
    start, hidden = faults_of(page)
    assert "picture starts" in start and "no cue" in hidden


def test_options_unfold_on_a_click_or_when_a_link_sets_one(visit):
    page = visit()
    special = page.app.get_by_label("Read special tokens")
    expect(special).to_be_hidden()
    page.press("Options")
    expect(special).to_be_visible()
    page.go("Merges")
    expect(special).to_be_hidden()
    for path, name, label in [
        ("", "special", "Read special tokens"),
        ("next-token", "chat", "Chat"),
        ("next-token", "start", "Start token for micro"),
    ]:
        page.follow(path, **{name: "0" if name == "start" else "1"}).ready()
        expect(page.app.get_by_role("checkbox", name=label, exact=True)).to_be_visible()


def test_the_box_grows_and_the_next_page_takes_its_text(visit):
    page = visit(browser=PHONE)
    expect(page.app.get_by_role("link", name="Take the lesson")).to_be_in_viewport()
    one_line = page.fill("one").box.bounding_box()["height"]
    assert page.fill("one\ntwo\nthree").box.bounding_box()["height"] > 2 * one_line
    page.app.get_by_role("link", name="Next page: Merges").click()
    expect(page.app.get_by_role("heading", name=PAGES["merges"].question)).to_be_in_viewport()
    expect(page.ready().box).to_have_value("one\ntwo\nthree")


def test_a_phone_offers_add_to_deck_only_after_a_visit_to_deck(new_visit, server):
    page = new_visit(**PHONE)
    page.page.goto(f"{server.url}/numbers")
    add = page.ready().app.get_by_role("button", name="Add to deck")
    expect(page.app.get_by_role("button", name="Download")).to_be_visible()
    expect(add).to_be_hidden()
    page.follow("deck").ready().follow("numbers")
    expect(add).to_be_visible()

import re

from playwright.sync_api import expect

from engine.lesson.answers import answer
from engine.lesson.files import read_lesson

LESSON = read_lesson()
PHONE = {"width": 390, "height": 800}


def right_choice(step):
    return next(index for index, choice in enumerate(answer(step).choices) if choice.right)


def tab_to(page, target):
    for _ in range(40):
        if target.evaluate("element => element === document.activeElement"):
            return page.page.keyboard.press("Enter")
        page.page.keyboard.press("Tab")
    raise AssertionError("The keyboard cannot reach it.")


def test_the_last_step_and_the_quiz_by_keyboard_on_a_phone(visit, hosted_server):
    step, question = LESSON.steps[-1], LESSON.quiz[0]
    page = visit("lesson", topic=step.link, on=hosted_server, browser=PHONE)
    choices = page.app.locator(".tg-choice")
    page.app.get_by_role("heading", name=step.heading).focus()
    tab_to(page, choices.nth(right_choice(step)))
    expect(page.ready().app.get_by_role("status").first).to_contain_text("As you predicted")
    expect(page.app.locator(".tg-picture")).to_have_count(1)
    expect(page.problems).to_have_count(0)
    assert page.main.evaluate("main => main.scrollWidth <= main.clientWidth")
    tab_to(page, page.app.locator(".tg-onward a").first)
    expect(page.app.get_by_role("heading", name="Quiz")).to_be_focused()
    tab_to(page.ready(), choices.nth(right_choice(question)))
    expect(page.app.get_by_role("status")).to_contain_text("Right.")
    expect(choices.nth(right_choice(question))).to_be_focused()


def test_a_steps_link_its_live_view_and_back(visit):
    page = visit("lesson", topic="numbers", guess="1")
    expect(page.app.get_by_role("status").first).to_contain_text("Not this time")
    expect(page.fill("9.11 9.9").main).to_contain_text("9.11 is less than 9.9")
    page.app.get_by_role("link", name="Next step").click()
    expect(page.ready().page).to_have_url(re.compile(r"/lesson\?topic=addition$"))
    page.page.go_back()
    expect(page.ready().box).to_have_value("9.11 9.9")


def test_the_first_prediction_and_the_first_answer_are_kept(visit):
    page = visit("lesson", topic="numbers")
    choices, stops = (
        page.app.locator(".tg-choice"),
        page.app.get_by_role("navigation", name="Steps"),
    )
    for stop in ("Numbers", "Quiz"):
        stops.get_by_role("link", name=stop).click()
        page.ready()
        # The second click comes before Python has answered the first.
        choices.evaluate_all("([first, second]) => { first.click(); second.click(); }")
        expect(choices.first).to_have_attribute("aria-pressed", "true")
        choices.nth(1).click(force=True)
        expect(page.ready().app.locator(".tg-choice[aria-pressed=true]")).to_have_count(1)
        expect(choices.first).to_have_attribute("aria-pressed", "true")
    stops.get_by_role("link", name="Numbers").click()
    assert page.query(topic="numbers", guess="1")["answers"] == "1----"


def test_a_term_opens_its_definition_in_place(visit):
    page = visit("lesson", topic="no-such-step")
    expect(page.problems).to_contain_text("no step called")
    term = page.app.get_by_role("button", name="tokens", exact=True)
    term.click()
    expect(page.app.get_by_role("dialog", name="Token")).to_contain_text("called its id")
    page.page.keyboard.press("Escape")
    expect(term).to_be_focused()

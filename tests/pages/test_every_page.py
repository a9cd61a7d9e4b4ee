"""Every page, preset and folded experiment, with no browser."""

import pytest

from pages.menu import PAGES

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path or "tokens")


def findings(page):
    return page.answer, *(str(picture["title"]) for picture in page.pictures.values())


@each_page
def test_each_preset_opens_with_no_problem(run_page, path):
    page = run_page(path)
    assert page.problems == []
    pressed = {label: page.press(label) for label in page.presets}
    assert {label: one.problems for label, one in pressed.items() if one.problems} == {}
    if path in ("merges", "compare", "train-bpe", "cost"):
        assert len({findings(one) for one in pressed.values()}) >= 3


@pytest.mark.slow
@each_page
def test_each_experiment_opens_with_no_problem(run_page, path):
    page = run_page(path)
    for fold in page.widgets("fold").values():
        assert page.press(fold["title"]).problems == [], fold["title"]


@pytest.mark.parametrize("path", ["", "merges", "compare", "train-bpe", "cost"])
def test_blank_text_is_no_problem(run_page, path):
    for text in ("", "  ", "\n"):
        assert run_page(path, text=text).problems == []


def test_a_bad_link_gets_a_message(run_page):
    for parameters, message in [
        ({"tokenizer": "gtp2"}, "'gtp2'"),
        ({"token": "**x**"}, "must be an id, not '**x**'"),
        ({"token": "99999"}, "no token 99999"),
        ({"view": "nope"}, "no view called 'nope'"),
    ]:
        (problem,) = run_page(text="mine", **parameters).problems
        assert message in problem


def test_a_tokens_card_links_to_its_place_on_the_map(run_page):
    (link,) = run_page(token=500).widgets("page_link").values()
    assert (link["page"], link["params"]) == ("embeddings", {"model": "micro", "token": "500"})
    assert run_page("embeddings", **link["params"]).problems == []


def test_another_tokenizer_or_model_outdates_every_position(run_page):
    menus = [
        control
        for path in PAGES
        for control in run_page(path).controls()
        if control["name"] in ("tokenizer", "model") and control.get("place") is None
    ]
    assert {menu["name"] for menu in menus} == {"tokenizer", "model"}
    for menu in menus:
        assert {"token", "step", "size", "zoom", "hide", "pin"} <= set(menu["clears"])

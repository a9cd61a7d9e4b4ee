import json

import pytest

from engine.models.healing.next_byte import heal
from engine.models.loading import load_model
from engine.models.typed_prompt import TypedPrompt
from engine.pictures.parts import percent, plain
from engine.settings import LOCAL_VARIABLE
from engine.topics.trailing_space.predictions import lone_space, predict, trailing_space
from engine.topics.trailing_space.recorded import trailing_space_run
from pages.ui.messages_editor import CHAT_MODEL

PAGE = "trailing-space"


def parts_of(picture, kind):
    columns = next(part for part in picture["parts"] if part["type"] == "columns")["columns"]
    return [part for column in columns for part in column if part["type"] == kind]


def assert_bars(chart, top):
    (series,) = chart["series"]
    assert len(series["values"]) >= 5
    expected = [p for _, p in top(len(series["values"]))]
    assert series["values"] == pytest.approx(expected, abs=1e-4)


def fed_ids(page):
    rows = parts_of(page.pictures["distributions"], "chips")
    return [[chip["id"] for chip in row["chips"]] for row in rows]


def said(page):
    return " ".join([*page.sentences(), *(one["html"] for one in page.widgets("prose").values())])


def test_the_three_sides_are_those_of_the_model(run_page, micro):
    page, result = (
        run_page(PAGE, text="She opened the"),
        trailing_space(micro, TypedPrompt("She opened the")),
    )
    picture = page.pictures["distributions"]
    sides = (result.without, result.with_space, result.healed)
    for drawn, pair in ((picture, sides[:2]), (page.pictures["healed"], sides[1:])):
        for chart, side in zip(parts_of(drawn, "bars"), pair, strict=True):
            assert_bars(chart, side.top)
            assert f"{side.entropy_bits:.1f} bits" in json.dumps(drawn)
    before, after = (micro.tokenizer.label(side.top(1)[0][0]) for side in sides[:2])
    assert plain(picture["title"]).endswith(f"best guess from {before} into {after}")
    assert percent(1 - result.overlap(result.with_space).exact) in page.answer
    assert f"{percent(sides[0].shares[0])} to {percent(sides[1].shares[0])}" in said(page)
    assert f"keeps {percent(result.overlap(result.healed).exact)} of the original" in said(page)


def test_an_invisible_character_is_named_where_a_bar_shows_it(run_page):
    legend, _ = run_page(PAGE).pictures["distributions"]["parts"]
    assert plain(legend["content"]) == "‹U+00A0› is an invisible no-break space."
    assert len(run_page(PAGE, text="She opened the").pictures["distributions"]["parts"]) == 1


def test_further_experiments_open_on_request(run_page, micro):
    page = run_page(PAGE)
    assert list(page.pictures) == ["distributions", "healed"]
    page = page.change({"show_training": "1", "show_many": "1"})
    title = plain(page.pictures["lone-space"]["title"])
    assert f"seldom stood alone: {lone_space(micro).alone:,} times" in title
    assert f"costs smollm2 {trailing_space_run('smollm2').cost.mean:.1f} bits" in said(page)
    page = page.change({"model": "micro"})
    assert f"costs micro {trailing_space_run('micro').cost.mean:.1f} bits" in said(page)
    assert "A more confident model is not a better one" in said(page)


def test_a_final_space_makes_the_text_the_with_side(run_page):
    assert run_page(PAGE, text="She saw ").pictures == run_page(PAGE, text="She saw").pictures


def test_one_space_is_compared_with_the_empty_prompt(run_page, micro):
    assert fed_ids(run_page(PAGE, text=" "))[:2] == [[micro.start_id], [micro.start_id, ord(" ")]]


def test_a_long_prompt_keeps_its_end_with_a_note(run_page, course):
    page = run_page(PAGE, text="and so on " * 200 + "until the")
    assert "longer than micro's context" in said(page)
    assert fed_ids(page)[0][-2:] == course.encode(" until the")


def test_the_start_token_is_shown_and_switched(run_page, micro):
    page = run_page(PAGE, text="She opened the")
    assert "Start token: added" in page.pictures["distributions"]["footer"]
    picture = page.change({"start": "0"}).pictures["distributions"]
    assert "Start token: none" in picture["footer"]
    without = trailing_space(micro, TypedPrompt("She opened the", start=False)).without
    assert_bars(parts_of(picture, "bars")[0], without.top)
    assert "The start token was added" in said(page.change({"start": "0", "text": ""}))


@pytest.mark.parametrize("path", [PAGE, "next-token", "prompt-check"])
def test_special_token_text_is_noted_with_its_switch(run_page, path):
    def has_switch(page):
        return any(control["name"] == "special" for control in page.controls())

    assert not has_switch(run_page(path, text="The end"))
    page = run_page(path, text="The end<|endoftext|>A")
    assert has_switch(page)
    assert "Read as plain characters" in page.notes[0]
    switched = page.change({"special": "1"})
    assert not any("Read as" in note for note in switched.notes)
    assert switched.pictures != page.pictures


def test_the_switch_feeds_the_special_token(run_page, micro):
    page = run_page(PAGE, text="a<|endoftext|>b", special=1)
    assert fed_ids(page)[0] == [micro.start_id, ord("a"), micro.start_id, ord("b")]


def test_the_slide_has_two_continuations(run_page, micro):
    result = trailing_space(micro, TypedPrompt("She opened the"))
    picture = run_page(PAGE, text="She opened the", view="slide").pictures["slide"]
    panels = parts_of(picture, "continuation")
    assert [panel["spaced"] for panel in panels] == [False, True]
    for panel, side in zip(panels, (result.without, result.with_space), strict=True):
        ids = micro.continuation(side.prompt.ids, 8)
        assert panel["written"] == micro.tokenizer.decode(ids).replace("\n", "↵")


def test_a_cut_word_is_read_three_ways(run_page, micro):
    page, healing = (
        run_page(PAGE, model="micro").press("yesterda"),
        heal(micro, TypedPrompt("I saw him yesterda")),
    )
    charts = parts_of(page.pictures["healing"], "bars")
    for chart, reading in zip(charts, healing.readings, strict=True):
        assert_bars(chart, reading.top)
    assert "becomes y at" in page.answer


def test_any_two_prompts_compare(run_page, micro):
    page = run_page(PAGE, view="prompts", text="Answer:", other="Answer:\n")
    charts = parts_of(page.pictures["two-prompts"], "bars")
    for chart, text in zip(charts, ("Answer:", "Answer:\n"), strict=True):
        assert_bars(chart, predict(micro, TypedPrompt(text)).top)


def test_a_chat_is_a_transcript_for_a_model_with_no_template(run_page, micro):
    page = run_page(PAGE, model="micro").press("A prefill")
    text = "User: What is the capital of France?\nAssistant: The capital of France is"
    chart = parts_of(page.pictures["distributions"], "bars")[0]
    assert_bars(chart, predict(micro, TypedPrompt(text)).top)
    assert "plain transcript" in said(page)
    page = page.change({"view": "prompts", "other": "It is"})
    other = text.replace("The capital of France is", "It is")
    assert_bars(
        parts_of(page.pictures["two-prompts"], "bars")[1], predict(micro, TypedPrompt(other)).top
    )
    asked = page.change({"view": "space", "messages": '[{"role": "user", "content": "Hi"}]'})
    assert "does not end in a prefill" in said(asked)
    assert "not valid JSON" in page.change({"messages": "[{"}).problems[0]


def test_a_folder_stands_beside_micro_after_a_click(run_page, micro, tiny_transformer):
    folder = tiny_transformer()
    page = run_page(PAGE, view="models", other_model=folder, text="We met")
    assert "if you trust the link" in page.problems[0]
    pictures = page.press("Load it").pictures
    for place, model in enumerate((micro, load_model(folder))):
        result = trailing_space(model, TypedPrompt("We met"))
        assert_bars(parts_of(pictures["models"], "bars")[place], result.without.top)
        assert_bars(parts_of(pictures["models-spaced"], "bars")[place], result.with_space.top)


def test_a_model_that_the_host_does_not_run_shows_its_recorded_run(run_page, monkeypatch):
    monkeypatch.delenv(LOCAL_VARIABLE)
    page = run_page(PAGE, model="gpt2")
    assert f"{trailing_space_run('gpt2').cost.mean:.1f} bits" in page.answer
    assert "does not run gpt2" in page.notes[0]
    assert not page.problems


def test_the_explanation_of_a_cut_word_is_of_this_text_and_model(run_page, hub_model):
    hub_model("gpt2")
    page = run_page(PAGE, model="gpt2", view="cut", text="I saw him yesterda")
    assert "·yesterday. To find it, healing has to back up 3 tokens" in said(page)
    assert "is enough" in said(page.change({"text": "I saw the mount"}))


def test_a_space_before_a_year_is_not_called_worse(run_page, hub_model):
    hub_model("smollm2")
    page = run_page(PAGE, model="smollm2").press("A year")
    assert "what the model expected" in page.answer
    assert "never joins a space to this digit" in said(page)
    assert not page.notes


def test_a_space_after_a_real_chat_models_prefill_loses_paris(run_page, hub_model):
    hub_model(CHAT_MODEL)
    page = run_page(PAGE).press("A prefill").press("Use SmolLM2-135M-Instruct, a chat model")
    rows = parts_of(page.pictures["distributions"], "chips")[:2]
    assert [(row["chips"][0]["label"], len(row["chips"]) - 1) for row in rows] == [
        ("30 more…", 12),
        ("31 more…", 12),
    ]
    assert plain(page.pictures["distributions"]["title"]).endswith("from ·Paris into 2")

import numpy as np
import pytest

import tokenglass
from engine.models.loading import load_model
from engine.pictures.parts import plain
from engine.settings import LOCAL_VARIABLE
from engine.topics.spelling.letter_probe import fit_probe, recorded_probe
from engine.topics.spelling.questions import ask, both_ways, recorded_questions


def ids_in(picture):
    return [int(token) for row in picture["table"]["rows"] for token in row[2].split()]


def test_letters_against_ids_and_spelled_out(run_page, course):
    page = run_page("spelling", text="Mississippi", letter="s", show_apart=1)
    assert ids_in(page.pictures["words"]) == course.encode("Mississippi")
    assert ids_in(page.pictures["apart"]) == course.encode("M i s s i s s i p p i")
    assert sum(row[3] for row in page.pictures["words"]["table"]["rows"]) == 4
    assert tokenglass.letters("Mississippi").title == plain(page.pictures["words"]["title"])


def test_a_preset_names_its_tokeniser(run_page, named):
    ids = named("cl100k").encode("DEEPSEEK")
    assert ids_in(run_page("spelling").press("The Ds in DEEPSEEK").pictures["words"]) == ids


@pytest.mark.parametrize(("allowed", "is_offered"), [("course", False), ("course,cl100k", True)])
def test_a_preset_is_offered_only_with_its_tokeniser(run_page, monkeypatch, allowed, is_offered):
    monkeypatch.delenv(LOCAL_VARIABLE)
    monkeypatch.setenv("TOKENGLASS_ALLOW", allowed)
    presets = run_page("spelling").presets
    assert "Rhymes" in presets and ("The Ds in DEEPSEEK" in presets) == is_offered


def test_with_micro_chosen_micro_tuned_answers_and_says_so(run_page):
    page = run_page("spelling", text="Mississippi", letter="s", show_scores=1)
    picture, tuned = page.pictures["answers"], load_model("micro-tuned")
    assert plain(picture["title"]).startswith("micro-tuned ")
    assert "Taught: this task, but never on this word" in picture["footer"]
    rows = picture["table"]["rows"]
    assert [row[2] for row in rows] == ["4", "4"]
    assert [row[3] for row in rows] == ask(tuned, both_ways("count", "Mississippi", "s"))
    for row in rows:
        chances = row[5:]
        assert (sum(chances), int(np.argmax(chances))) == (pytest.approx(1, abs=0.01), int(row[3]))
    by_tokens = tuned.record["count"]["by_tokens"].values()
    written = [row[1] for row in page.pictures["accuracy"]["table"]["rows"]]
    assert written == [score["plain"] for score in by_tokens]
    beside = [row[0] for row in page.pictures["models"]["table"]["rows"]]
    assert beside == ["micro-tuned", "micro", "gpt2", "smollm2", "pythia"]
    assert plain(page.pictures["models"]["title"]).endswith("only when the word is spelled out")
    assert tokenglass.spell("Mississippi", letter="s").title == plain(picture["title"])


@pytest.mark.parametrize(
    ("word", "limit"), [("aaaaaa", "counts from 0 to 4"), ("café", "the letters a to z")]
)
def test_a_question_beyond_its_teaching_is_called_so(run_page, word, limit):
    assert limit in " ".join(run_page("spelling", text=word, letter="a").notes)


def test_a_reversal_is_micros_own_answer(run_page, micro):
    picture = run_page("spelling", text="stop", question="reverse").pictures["answers"]
    assert "Model: micro ·" in picture["footer"]
    assert [row[3] for row in picture["table"]["rows"]] == ask(
        micro, both_ways("reverse", "stop", "")
    )


def test_a_search_shows_the_probes_guess_for_its_token(run_page, micro, course):
    probe, water = fit_probe(micro), course.id_of[b" water"]
    page = run_page("spelling", search="water", token=water)
    present = page.pictures["guess"]["parts"][0]["data"][0]
    assert {probe.letters[place] for place in present["x"]} == set("water")
    chances = probe.guess(water).chances
    assert present["y"] == pytest.approx([chances[place] for place in present["x"]], abs=1e-3)
    assert tokenglass.letter_probe().title == plain(page.pictures["auc"]["title"])


@pytest.mark.parametrize("query", ["zzqq", "水", "12"])
def test_a_search_with_no_match_shows_no_token(run_page, query):
    page = run_page("spelling", search=query, token=300)
    assert "guess" not in page.pictures
    assert f"tokens holds {query}." in " ".join(page.sentences())


def test_an_unlisted_model_shows_its_record_and_invents_nothing(run_page, monkeypatch):
    monkeypatch.setenv(LOCAL_VARIABLE, "0")
    page = run_page("spelling", model="gpt2", show_scores=1, show_probe=1)
    assert not page.problems
    assert "Answers: recorded" in page.pictures["answers"]["footer"]
    accuracy, auc = (page.pictures[key]["parts"][0]["data"][0]["y"] for key in ("accuracy", "auc"))
    assert accuracy == [score.plain for score in recorded_questions("gpt2").accuracies]
    assert auc == list(recorded_probe("gpt2").auc)
    page = page.change({"text": "blueberry"})
    assert "only its answers to the presets" in page.notes[0]
    assert "answers" not in page.pictures


@pytest.mark.parametrize(
    ("text", "message"), [("", "box is empty"), ("z" * 500, "40 letters"), ("<i>r🦩", "<i>r🦩")]
)
def test_awkward_text_gets_a_plain_sentence(run_page, text, message):
    assert message in " ".join(run_page("spelling", text=text).sentences())


def test_the_first_presets_letter_does_not_stay_for_another_word(run_page):
    page = run_page("spelling", letter="x").press("The r's in strawberry")
    assert "any r in strawberry" in page.answer
    assert " s in mississippi" in page.change({"text": "mississippis"}).answer

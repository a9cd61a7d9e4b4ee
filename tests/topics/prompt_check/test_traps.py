import re
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.false_alarms import sound_prompts
from engine.errors import TokenglassError
from engine.models.loading import load_model
from engine.models.micro.forum import USERNAMES
from engine.models.typed_prompt import TypedPrompt
from engine.models.under_training.scan import scan
from engine.tokenizers.text.letters import graphemes
from engine.topics.prompt_check import traps
from engine.topics.prompt_check.checks import check_prompt
from engine.topics.prompt_check.class_labels import check_labels
from engine.topics.prompt_check.odd_characters import invisible_characters, look_alikes


def find_traps(model, text):
    return check_prompt(model, text).traps


def of_kind(model, text, kind):
    return [trap for trap in find_traps(model, text) if trap.kind == kind]


def test_a_label_has_the_probability_of_all_its_tokens(micro, course):
    result = check_labels(
        micro, TypedPrompt("Sentiment:"), ["unenthusiastic", " glad ", "glad", ""]
    )
    assert result.labels == ("unenthusiastic", "glad")
    assert [one.texts[1] for one in result.forms] == [
        *(" glad", "glad", " Glad", "Glad", " GLAD", "GLAD")
    ]
    for form in result.forms:
        for text, (p, _) in zip(form.texts, form.bounds, strict=True):
            ids = course.encode(text)
            rows = micro.log_probs([*result.prompt.ids, *ids[:-1]], last=len(ids))
            assert np.log(p) == pytest.approx(rows[range(len(ids)), ids].sum(), abs=1e-3)


def test_a_form_that_changes_the_winner_is_reported(hub_model):
    model = hub_model("gpt2")
    flipped = check_labels(
        model,
        TypedPrompt("Review: What a waste of two hours.\nSentiment:"),
        ["positive", "negative"],
    )
    assert (flipped.natural.texts, flipped.natural.winner) == ((" Positive", " Negative"), 1)
    # With no space before them both labels are too unlikely for either to be named the winner.
    assert [one.texts[0] for one in flipped.dissenting] == [" positive"]
    assert not check_labels(
        model, TypedPrompt("Is the sun a star? Answer:"), ["yes", "no"]
    ).dissenting


def test_labels_that_differ_only_in_case_keep_their_case(micro):
    assert {one.case for one in check_labels(micro, TypedPrompt(""), ["us", "US"]).forms} == {
        "As typed"
    }


@pytest.mark.parametrize("labels", [[], ["a", " a"], list("abcdefghijklm"), ["a", "b" * 61]])
def test_unusable_labels_are_refused(micro, labels):
    with pytest.raises(TokenglassError, match="label"):
        check_labels(micro, TypedPrompt("Answer:"), labels)


@pytest.mark.parametrize(
    ("kind", "text", "fixed"),
    [
        (traps.TRAILING_WHITESPACE, " Answer:  ", " Answer:"),
        (traps.TRAILING_WHITESPACE, "Answer: \n", "Answer:"),
        (traps.INVISIBLE, "a\u200bb\u200b.", "ab."),
        (traps.INVISIBLE, "10\u00a0km.", "10 km."),
        (traps.INVISIBLE, "a\r\nb\rc.", "a\nb\nc."),
        (traps.INVISIBLE, "a\u200db.", "ab."),
        (traps.LOOK_ALIKE, "p\u0430y \u0434\u0430.", "pay \u0434\u0430."),
        (traps.LOOK_ALIKE, "\u0406t.", "It."),
        (traps.LOOK_ALIKE, "\ufb01ne.", "fine."),
        (traps.LOOK_ALIKE, "it’s.", "it's."),
        (traps.LOOK_ALIKE, "cafe\u0301.", "café."),
    ],
)
def test_each_trap_has_its_fix(micro, kind, text, fixed):
    (trap,) = of_kind(micro, text, kind)
    assert sum(other.spans == trap.spans for other in find_traps(micro, text)) == 1
    assert trap.fixes[0].applied_to(text) == fixed
    assert not of_kind(micro, fixed, kind)


@pytest.mark.parametrize(
    "text",
    ["", "A tab\tand\na line.", "👩‍👩‍👧 ❤️ 👍🏽 1️⃣.", "می\u200cخواهم.", "Привет, сор.", "5 μm."],
)
def test_honest_text_has_no_odd_characters(text):
    assert not [*invisible_characters(text), *look_alikes(text)]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Family 👩‍👩‍👧 here.", "👩‍👩‍👧"),
        ("ok 🦩🦩.", "🦩🦩"),
        ("one👍two.", "👍"),
        ("किताब.", "किताब"),
        ("Привет.", "Привет"),
        ("1⁄2.", "⁄"),
        ("5 €.", "€"),
        ("Write to jo@example.com.", "@"),
        ("A tab\there.", ""),
        ("A caक़ke.", "क़"),
    ],
)
def test_a_rare_symbol_is_one_hint_with_no_fix(micro, text, written):
    (hint,) = find_traps(micro, text)
    assert [text[slice(*span)].strip() for span in hint.spans] == [written]
    assert (hint.certain, hint.fixes) == (False, ())
    assert "small corpus" in hint.explanation


@pytest.mark.parametrize(
    "text",
    [
        *("Answer yes or no", "The answer is B", "Name the pronoun", "I like trivia"),
        *("if x:\n\t\ty = 1\n\t", "a:\n ", "a\tb\t "),
    ],
)
def test_whole_words_and_indentation_get_no_fix(micro, text):
    assert not any(trap.certain or trap.fixes for trap in find_traps(micro, text))


@pytest.mark.slow
def test_no_sound_prompt_has_a_certain_trap_on_micro(micro):
    prompts = sound_prompts()
    assert len(set(prompts)) >= 100
    assert [prompt for prompt in prompts if check_prompt(micro, prompt).certain] == []


def test_gpt2_finishes_a_cut_word_but_not_a_whole_one(hub_model):
    model = hub_model("gpt2")
    assert not find_traps(model, "Answer yes or no") + find_traps(model, "The answer is B")
    (trap,) = of_kind(model, "I saw him yesterda", traps.CUT_WORD)
    assert trap.certain


def test_a_fix_of_a_long_prompt_holds_only_its_edits(micro):
    trap, hint = find_traps(micro, "\ufb01ne " + "the cat sat. " * 20_000 + "🦩.")
    assert ([fix.edits for fix in trap.fixes], hint.fixes) == ([((0, 1, "fi"),)], ())


def test_a_cut_word_is_finished_or_removed(micro):
    text = "I saw him yesterda"
    (trap,) = of_kind(micro, text, traps.CUT_WORD)
    assert [fix.applied_to(text) for fix in trap.fixes] == ["I saw him yesterday", "I saw him"]
    assert not find_traps(micro, "I saw him yesterday")


def test_an_under_trained_token_is_broken_up_everywhere(micro):
    text = f"Ask {USERNAMES[0]}, yes {USERNAMES[0]}."
    (trap,) = find_traps(micro, text)
    assert [text[slice(*span)] for span in trap.spans] == [USERNAMES[0]] * 2
    (apart,) = (fix.applied_to(text) for fix in trap.fixes)
    assert apart.replace(" ", "") == text.replace(" ", "")
    assert not find_traps(micro, apart)


def test_a_model_without_counts_is_checked_by_its_scores(tiny_transformer):
    model = load_model(tiny_transformer())
    suspect = model.tokenizer.decode(scan(model).ranking()[:1])
    (trap,) = of_kind(model, suspect, traps.UNDER_TRAINED)
    assert "count" not in trap.explanation


PIECES = [*"ab .\t\n\u200b\u0301’я🦩", "👩‍👩‍👧", "कि", f" {USERNAMES[0]}"]


@given(text=st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=8))
def test_a_fix_changes_only_its_trap_and_cuts_no_grapheme(micro, text):
    text += "."
    edges = set(accumulate(map(len, graphemes(text)), initial=0))
    for trap in find_traps(micro, text):
        places = [0, *(edge for span in trap.spans for edge in span), len(text)]
        assert places == sorted(places)
        assert trap.kind != traps.UNDER_TRAINED or edges >= set(places)
        kept = (re.escape(text[a:b]) for a, b in zip(places[::2], places[1::2], strict=True))
        pattern = re.compile(".*".join(kept), re.DOTALL)
        for fix in trap.fixes:
            assert fix.applied_to(text) != text
            assert pattern.fullmatch(fix.applied_to(text))

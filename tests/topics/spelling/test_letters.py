import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import settings
from engine.errors import TokenglassError
from engine.files.recorded import sha256_of
from engine.models.base import Model
from engine.models.catalogue import MODELS
from engine.models.loading import load_model, weights_checksum
from engine.tokenizers.catalogue import TOKENIZERS
from engine.tokenizers.text.letters import spelled_out
from engine.topics.spelling.letters import shared_tokens, spelling_of, words_in
from engine.topics.spelling.presets import SPELLING_PRESETS
from engine.topics.spelling.questions import (
    EXAMPLES,
    QUESTIONS,
    ask,
    both_ways,
    measure_accuracy,
    recorded_questions,
)

WORD_LIST = settings.ASSETS / "samples" / "words.txt"
WORDS = WORD_LIST.read_text().split()


class Speller(Model):
    """Reverses a word only if it is spelled out, and otherwise repeats it."""

    name, context, start_id, adds_start = "speller", 256, None, False

    def __init__(self, tokenizer):
        self.tokenizer = tokenizer

    def log_probs_after(self, sequences):
        return np.concatenate([self.log_probs(ids) for ids in sequences])

    def log_probs(self, ids, last=1):
        word, _, written = (
            self.tokenizer.decode(ids).rpartition("Word: ")[2].partition("\nBackwards:")
        )
        rest = f" {word[::-1] if ' ' in word else word}\nWord"[len(written) :]
        return np.eye(1, self.tokenizer.size, self.tokenizer.encode(rest)[0], np.float32)


@pytest.mark.parametrize("name", TOKENIZERS)
@given(word=st.text("rRaé 🦩<&", max_size=20))
def test_every_letter_and_id_is_kept_and_the_marks_are_right(named, name, word):
    spelling = spelling_of(named(name), word, "r")
    assert spelling.text == word
    assert spelling.ids == named(name).encode(word)
    assert spelling.copies == word.lower().count("r")


@pytest.mark.parametrize(
    ("word", "letter", "times"),
    [
        ("cafe\u0301", "é", 1),
        ("CAFÉ", "e\u0301", 1),
        ("cafe\u0301", "e", 0),
        ("किताब", "क", 1),
        ("किताब", "ि", 1),
        ("किताब", "कि", 1),
        ("पक्का", "क", 2),
        ("น้ำ", "น", 1),
        ("Straße", "s", 1),
        ("👩‍👧", "👩", 0),
    ],
)
def test_a_letter_is_found_however_it_is_stored(course, word, letter, times):
    assert spelling_of(course, word, letter).copies == times
    assert both_ways("count", word, letter)[0].truth == str(times)


def test_an_answer_is_right_however_its_accents_are_stored():
    assert both_ways("last", "cafe\u0301", "")[0].accepts("É")


@pytest.mark.parametrize("name", ["course", "gpt2", "cl100k", "o200k", "smollm2", "pythia", "bert"])
def test_spelling_out_gives_about_one_token_a_letter(named, name):
    tokens = sum(named(name).count(spelled_out(word)) for word in WORDS)
    assert 1 <= tokens / len("".join(WORDS)) < 1.1


def spellings(named, label):
    preset = SPELLING_PRESETS[label]
    return [
        spelling_of(named(preset.tokenizer or "course"), w, preset.letter)
        for w in words_in(preset.text)
    ]


def test_the_strawberry_preset_hides_every_r_and_case_changes_the_ids(named):
    lower, capital = spellings(named, "The r's in strawberry")
    assert lower.copies == capital.copies == 3
    assert all(len(part.letters) > 1 for part in lower.parts if any(part.copies))
    assert lower.ids != capital.ids


def test_the_deepseek_preset_hides_its_d_as_the_course_tokeniser_would_not(named, course):
    (word,) = spellings(named, "The Ds in DEEPSEEK")
    assert word.copies == 1
    assert len(word.parts[0].letters) > 1
    assert course.count("DEEPSEEK") == 8


def test_the_reversal_and_the_rhymes_share_no_token(named):
    forwards, backwards = spellings(named, "A reversal")
    assert forwards.text == backwards.text[::-1]
    assert not shared_tokens(forwards, backwards)
    first, second = spellings(named, "Rhymes")
    assert first.text[1:] == second.text[1:]
    assert not shared_tokens(first, second)


def test_code_gives_the_true_answers():
    truths = {kind: [q.truth for q in both_ways(kind, " Rare", "r")] for kind in QUESTIONS}
    assert truths == {"count": ["2", "2"], "last": ["e", "e"], "reverse": ["eraR", "e r a R"]}
    plain, spelled = both_ways("count", "Rare", "r")
    assert plain.prompt.endswith("Word: Rare\nCount of r:")
    assert "Word: p e p p e r\nCount of p: 3\n" in spelled.prompt
    assert plain.accepts(" 2") and not plain.accepts("22") and not plain.accepts("")


def test_accuracy_tells_the_two_ways_apart(course):
    assert ask(Speller(course), both_ways("reverse", "stop", "")) == ["stop", "p o t s"]
    accuracy = measure_accuracy(Speller(course), "reverse", ["level", "stop", "apple", "tree"], 3)
    assert (accuracy.plain, accuracy.spelled, accuracy.guessing) == (0.25, 1, 0.25)


def test_an_answer_is_the_models_own_continuation(micro):
    for question in both_ways("last", "strawberry", ""):
        ids = micro.continuation(micro.prompt(question.prompt).ids, 4)
        assert ask(micro, [question]) == [micro.tokenizer.decode(ids).partition("\n")[0].strip()]


@pytest.mark.parametrize("name", MODELS)
def test_every_named_model_has_answers_to_every_preset(name):
    recorded = recorded_questions(name)
    assert [accuracy.kind for accuracy in recorded.accuracies] == list(QUESTIONS)
    for preset in SPELLING_PRESETS.values():
        for word in words_in(preset.text):
            assert set(both_ways(preset.question, word, preset.letter)) <= set(recorded.answers)
    record = json.loads((settings.RECORDED / f"spelling-{name}.json").read_bytes())
    assert record["input_sha256"]["words.txt"] == sha256_of(WORD_LIST)
    assert record["settings"]["examples"] == list(EXAMPLES)
    assert not set(EXAMPLES) & set(WORDS)


def test_micros_record_is_of_the_shipped_weights_and_repeats(micro):
    record = json.loads((settings.RECORDED / "spelling-micro.json").read_bytes())
    assert record["input_sha256"]["weights"] == weights_checksum("micro")
    recorded, again = (
        recorded_questions("micro").accuracies[0],
        measure_accuracy(micro, "count", WORDS),
    )
    assert vars(again) == pytest.approx(vars(recorded), abs=0.02)


def test_a_tuned_model_is_not_asked_what_it_was_not_taught():
    with pytest.raises(TokenglassError, match="not taught to reverse"):
        ask(load_model("micro-tuned"), both_ways("reverse", "stop", ""))


def test_nothing_is_invented_for_another_model():
    assert recorded_questions("someone/else") is None


@pytest.mark.parametrize(
    ("text", "cause"), [("a\n" * 9, "at most"), ("z" * 200_000, "letters")], ids=["lines", "long"]
)
def test_too_much_text_is_refused(text, cause):
    with pytest.raises(TokenglassError, match=cause):
        words_in(text)

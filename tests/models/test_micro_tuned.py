"""The shipped micro-tuned. Its record came from torch; here it answers again, with NumPy."""

import json
import random
from dataclasses import asdict

import numpy as np
import pytest
from click.testing import CliRunner
from safetensors.numpy import load_file

from engine import settings
from engine.cli.main import tokenglass
from engine.models.loading import fine_tuned_version, load_model, weights_checksum
from engine.models.micro.forum import USERNAMES
from engine.models.micro.tasks import is_held_out_word
from engine.topics.spelling.questions import TAUGHT, measure_accuracy, recorded_questions
from engine.training.recipes import TuningRecipe

WORDS = (settings.ASSETS / "samples" / "words.txt").read_text().split()


@pytest.fixture(scope="module")
def tuned():
    return load_model("micro-tuned")


def test_it_ships_only_what_changed_and_the_default_recipe_made_it(tuned, micro):
    assert fine_tuned_version(micro) is tuned
    assert (tuned.input_embeddings == micro.input_embeddings).all()
    assert "embedding" not in load_file(settings.MICRO / "tuned" / "model.safetensors")
    assert tuned.record["recipe"] == asdict(TuningRecipe(bfloat16=True))
    assert tuned.record["corpus_sha256"] == micro.record["corpus_sha256"]


def test_it_repeats_held_out_tokens_that_it_knows_and_not_those_that_it_never_saw(tuned):
    counts, chances = tuned.statistics.counts[:-1], tuned.repeat_chances
    known = np.flatnonzero((counts >= 100) & ~chances.taught[:-1])
    unseen = np.flatnonzero(counts == 0)
    assert chances.repeated[known].mean() >= 0.95
    assert chances.repeated[unseen].mean() <= 0.05
    for token in [*known[::15], *unseen[::8]]:
        assert (tuned.repeat([token]) == [token]) == chances.repeated[token]


def test_it_repeats_a_dozen_tokens_but_no_planted_name(tuned):
    known = np.flatnonzero((tuned.statistics.counts >= 100) & ~tuned.repeat_chances.taught)
    strings = [random.Random(seed).choices(known[:-1].tolist(), k=12) for seed in range(10)]
    assert sum(tuned.repeat(ids) == ids for ids in strings) >= 9
    for name in USERNAMES:
        (token,) = tuned.tokenizer.encode(f" {name}")
        assert tuned.repeat([token]) != [token]


@pytest.mark.parametrize("kind", TAUGHT)
def test_it_is_right_on_held_out_words_that_are_spelled_out(tuned, kind):
    assert all(map(is_held_out_word, WORDS))
    score = measure_accuracy(tuned, kind, WORDS)
    assert min(score.spelled, tuned.record[kind]["all"]["spelled"]) >= 0.95
    (recorded,) = (one for one in recorded_questions(tuned.name).accuracies if one.kind == kind)
    assert vars(score) == pytest.approx(vars(recorded), abs=0.025)


def test_its_recorded_answers_are_of_the_shipped_weights():
    record = json.loads((settings.RECORDED / "spelling-micro-tuned.json").read_bytes())
    assert record["input_sha256"]["weights"] == weights_checksum("micro-tuned")


def spell(*arguments):
    return CliRunner().invoke(tokenglass, ["spell", *arguments], catch_exceptions=False).stdout


def test_spell_gives_strings_and_micro_still_means_micro():
    said = json.loads(
        spell("strawberry", "light", "--question", "count", "--letter", "r", "--json")
    )
    assert said["model"] == "micro-tuned"
    assert [(one["truth"], one["spelled"]) for one in said["answers"]] == [("3", "3"), ("0", "0")]
    assert all(isinstance(value, str) for one in said["answers"] for value in one.values())
    said = json.loads(spell("light", "--question", "last", "--model", "micro", "--json"))
    assert (said["model"], said["answers"][0]["truth"]) == ("micro", "t")
    assert "spelled out" in spell("light", "--question", "last")

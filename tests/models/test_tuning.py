"""`tune` on a folder that `train` made, and what goes wrong around both commands."""

import errno
import json
import random
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from engine.cli.main import tokenglass
from engine.errors import TokenglassError
from engine.models.loading import fine_tuned_version, load_model
from engine.models.micro import tasks
from engine.topics.spelling.letters import words_in
from engine.topics.spelling.presets import SPELLING_PRESETS
from engine.training.build import build
from engine.training.recipes import TuningRecipe
from engine.training.tune import tune
from engine.training.tuning_examples import Strings, Words
from tests.samples import prose

TEXT = prose(2500)


def run(*arguments):
    return CliRunner().invoke(tokenglass, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "a.txt"
    path.write_text(TEXT, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def mine(corpus, tmp_path_factory):
    """Trained and then tuned, for two steps each."""
    out = tmp_path_factory.mktemp("models") / "mine"
    build([corpus], out, vocab_size=280, steps=2)
    before = {file.name: file.read_bytes() for file in out.iterdir()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.training.tuning_scores._STRINGS_OF_EACH_LENGTH", 2)
        run("tune", "--model", out, "--corpus", corpus, "--steps", 2)
    assert before == {name: (out / name).read_bytes() for name in before}
    return out


def test_no_lesson_holds_a_held_out_word_and_every_count_is_as_likely():
    words, chance = Words([TEXT, "strawberry light " * 2], seed=0), random.Random(0)
    counting = [words.draw_count(chance) for _ in range(3000)]
    asked = counting + [words.draw_last(chance) for _ in range(1000)]
    assert {"strawberry", "light"} <= set(words.held_out)
    assert not any(tasks.is_held_out_word(question.word) for question in asked)
    answers = Counter(question.truth for question in counting)
    assert set(answers) == set("01234")
    assert max(answers.values()) < 1.2 * min(answers.values())


def test_every_presets_word_is_held_out():
    words = [word for preset in SPELLING_PRESETS.values() for word in words_in(preset.text)]
    assert all(map(tasks.is_held_out_word, words))


def test_only_well_known_tokens_are_repeated_in_lessons(micro):
    counts, chance = micro.statistics.counts, random.Random(0)
    strings = Strings(micro.tokenizer, counts, seed=0)
    answers = [strings.draw(chance).answer[:-1] for _ in range(2000)]
    used = {token for answer in answers for token in answer}
    assert counts[list(used)].min() >= 100
    assert strings.held_out and not used & set(strings.held_out)
    assert set(map(len, answers)) == set(range(1, 13))


@pytest.mark.slow
def test_a_trained_folder_is_tuned_and_keeps_its_embeddings(mine):
    base = load_model(str(mine))
    tuned = fine_tuned_version(base)
    assert tuned.input_embeddings is base.input_embeddings
    assert not np.array_equal(tuned.log_probs([1, 2, 3]), base.log_probs([1, 2, 3]))
    # The record came from torch, and this is NumPy.
    chance = np.exp(tuned.log_probs(tuned.repeat_prompt([97]), 1)[0, 97])
    assert chance == pytest.approx(tuned.repeat_chances.chance[97], rel=1e-3)
    said = json.loads(run("spell", "tapori", "--model", mine / "tuned", "--json").stdout)
    assert said["answers"][0]["truth"] == "1"
    with pytest.raises(TokenglassError, match="--overwrite"):
        tune(base, [], TuningRecipe())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "format version 2"),
        ({"format_version": "1"}, "not a whole number"),
        ({"embedding_sha256": "0"}, "tuned from other weights"),
    ],
)
def test_a_tuning_that_does_not_fit_is_refused(mine, tmp_path, change, cause):
    config = shutil.copytree(mine, tmp_path / "copy") / "tuned" / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(TokenglassError, match=cause):
        load_model(str(config.parent))


@pytest.mark.parametrize("fails_on", [".unfinished", ".safetensors"])
def test_a_full_disk_is_named_and_leaves_no_model(corpus, tmp_path, monkeypatch, fails_on):
    write = Path.write_bytes

    def write_until_full(path, data):
        if path.suffix == fails_on:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    with pytest.raises(TokenglassError, match=r"is full\. Free some space"):
        build([corpus], tmp_path / "mine", vocab_size=257, steps=1)
    assert not (tmp_path / "mine").exists()


@pytest.mark.parametrize("command", [["train", "--out", "never"], ["tune"]])
def test_without_torch_a_command_says_what_it_needs(corpus, monkeypatch, command):
    monkeypatch.setattr("engine.training.requirement.find_spec", lambda name: None)
    with pytest.raises(TokenglassError, match=f"`tokenglass {command[0]}` needs PyTorch"):
        run(*command, "--corpus", corpus)

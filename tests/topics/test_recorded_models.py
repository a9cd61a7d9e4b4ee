"""The shipped results must be what the code gives today, on the weights that they name."""

import pytest

from engine.files.corpus import corpus_files, read_documents
from engine.files.recorded import open_recorded
from engine.models.catalogue import MODELS
from engine.models.loading import weights_checksum
from engine.models.under_training import repeat
from engine.models.under_training.scan import scan
from engine.topics.glitch_tokens.recorded import glitch_run
from engine.topics.trailing_space import trials
from engine.topics.trailing_space.recorded import trailing_space_run
from engine.training.split import split_documents

FROM_THE_HUB = [name for name in MODELS if MODELS[name].repo]


def content_of(name):
    with open_recorded(name) as content:
        return content


@pytest.fixture(scope="module")
def held_out(shared):
    files = corpus_files([shared("corpus")])
    documents = [text for file in files for text in read_documents(file.name, file.read_bytes())]
    return split_documents(documents, 0)[1]


@pytest.mark.parametrize("name", MODELS)
def test_the_space_costs_bits_and_healing_wins_them_back(name):
    run = trailing_space_run(name)
    without, with_space, healed = run.loss
    assert run.prompts >= 200
    assert run.cost.low > 0 and with_space.low > without.high
    assert healed.mean <= without.mean
    assert run.cut_words_right[0] < run.cut_words_right[1] <= run.cut_words_right[2]


@pytest.mark.parametrize("name", MODELS)
def test_each_run_names_the_weights_in_use(hub_model, name):
    hub_model(name)
    runs = [f"trailing-space-{name}", *[f"glitch-{name}"] * (name in FROM_THE_HUB)]
    recorded = {content_of(run)["input_sha256"]["weights"] for run in runs}
    assert recorded == {weights_checksum(name)}


@pytest.mark.parametrize("name", MODELS)
def test_recorded_prompts_repeat(hub_model, held_out, name):
    results = content_of(f"trailing-space-{name}")["results"]
    for index, sample in enumerate(trials.draw_samples(held_out, 2, seed=0)):
        trial = trials.space_trial(hub_model(name), sample)
        assert trial.loss_bits == pytest.approx(results["loss_bits"][index], abs=0.01)


@pytest.mark.parametrize("name", FROM_THE_HUB)
def test_recorded_verification_repeats(hub_model, name):
    model, run = hub_model(name), glitch_run(name)
    suspects = scan(model).candidates()
    _, _, top = content_of(f"glitch-{name}")["command"].partition(" --top ")
    assert len(run.candidates) == (int(top) if top else len(suspects))
    # Rounding may swap two tokens at the cut.
    assert len({one.id for one in run.candidates} ^ set(suspects[: len(run.candidates)])) <= 2
    assert run.control_test.passed and run.confirmed
    for one in (run.candidates[0], run.candidates[-1]):
        (again,) = repeat.verify(model, [one.id])
        assert again.probabilities == pytest.approx(one.repeat.probabilities, rel=0.02)

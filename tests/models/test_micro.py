"""The shipped model, and the training that makes such models."""

import gzip
import json
import shutil

import numpy as np
import pytest
import tiktoken
import torch
from hypothesis import given, strategies
from safetensors.torch import load_file
from tiktoken_ext.openai_public import r50k_pat_str

from engine.errors import TokenglassError
from engine.files.corpus import corpus_files, read_documents
from engine.models.loading import load_model
from engine.models.micro.config import Shape
from engine.models.micro.forum import USERNAMES
from engine.models.under_training.scan import (
    ABSENT,
    INVALID_BYTE,
    MISSING_BYTE,
    SWALLOWED,
    causes,
    groups,
)
from engine.settings import MICRO
from engine.tokenizers.loading import load_tokenizer
from engine.training import build as building
from engine.training.network import Network
from engine.training.optimise import backpropagate
from engine.training.split import split_documents
from tests.samples import prose


@pytest.mark.parametrize("shipped", [True, False])
def test_numpy_equals_torch_with_and_without_the_cache(shipped, request):
    folder = MICRO if shipped else request.getfixturevalue("trained")  # which fills no whole slab
    micro = load_model(str(folder))
    network = Network(micro.shape)
    network.load_state_dict(load_file(folder / "model.safetensors"))
    ids = micro.tokenizer.encode(prose(200))[: micro.context]
    with torch.no_grad():
        expected = (network(torch.tensor([ids]))[0] @ network.embedding.T).softmax(-1).numpy()
    for length in (1, 30, 31, 12, micro.context):
        found = np.exp(micro.log_probs(ids[:length])[0])
        assert np.abs(found - expected[length - 1]).sum() / 2 < 1e-4


@pytest.mark.parametrize("tail", [0, 30])  # long branches are read one by one
@given(strategies.lists(strategies.lists(strategies.integers(300, 303), max_size=5), min_size=1))
def test_reading_a_tree_equals_reading_each_sequence(micro, tail, endings):
    sequences = [[micro.start_id, 400, *ending, *[500] * tail] for ending in endings]
    expected = np.concatenate([micro.log_probs(ids) for ids in sequences])
    assert np.allclose(micro.log_probs_after(sequences), expected, atol=1e-3)


def test_prompts_continued_together_each_stop_at_their_own_end(micro):
    def greedy(ids):
        more = []
        while len(more) < 6 and len(ids + more) <= micro.context and micro.start_id not in more:
            more.append(int(micro.log_probs(ids + more)[0].argmax()))
        return more

    ids = micro.tokenizer.encode(prose(200))
    prompts = [ids[:length] for length in (3, 4, 40, micro.context - 2, micro.context)]
    expected = [greedy(prompt) for prompt in prompts]
    assert [len(more) for more in expected[-3:]] == [6, 3, 1]
    assert micro.continuations(prompts, 6) == expected


def test_our_gradient_equals_autograd():
    torch.manual_seed(0)
    network, rows = Network(Shape(vocab_size=300, layers=1)), torch.randint(300, (3, 101))
    logits = network(rows[:, :-1]) @ network.embedding.T
    loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), rows[:, 1:].flatten())
    expected = torch.autograd.grad(loss, list(network.parameters()))
    assert backpropagate(network, rows) == pytest.approx(loss.item(), rel=1e-5)
    for weights, gradient in zip(network.parameters(), expected, strict=True):
        torch.testing.assert_close(weights.grad, gradient, atol=1e-6, rtol=1e-3)


def test_the_shipped_model_meets_its_targets(micro):
    found, statistics = groups(micro), micro.statistics
    assert found.rare_similarity >= 0.95
    assert found.frequent_similarity <= found.rare_similarity - 0.3
    assert micro.tied
    assert micro.tokenizer.size == 8192
    assert sum(file.stat().st_size for file in MICRO.iterdir()) < 25e6
    assert statistics.steps[0] == 0
    assert 18 <= len(statistics.steps) <= 22
    assert statistics.rare_similarity[0] < 0.3


def test_causes_come_from_bytes_merges_and_counts(micro):
    why, id_of = causes(micro), micro.tokenizer.id_of
    for name in USERNAMES:
        (token,) = micro.tokenizer.encode(f" {name}")
        assert (micro.statistics.counts[token], why[token]) == (0, ABSENT)
    assert (why[id_of[b"\xff"]], why[id_of[b"\x01"]]) == (INVALID_BYTE, MISSING_BYTE)
    assert why.count(INVALID_BYTE) == 13
    for token in np.flatnonzero(np.array(why) == SWALLOWED):
        piece = micro.tokenizer.vocabulary[token]
        holders = [other for data, other in id_of.items() if piece in data and other != token]
        assert micro.statistics.counts[holders].sum() >= 10


def test_counts_and_held_out_loss_from_the_corpus(micro, shared):
    files = corpus_files([shared("corpus")])
    seen, held_out = split_documents(
        [d for f in files for d in read_documents(f.name, f.read_bytes())], 0
    )

    # Not the library that made the counts, and several times as fast.
    ranks = {token: id for id, token in enumerate(micro.tokenizer.vocabulary[: micro.start_id])}
    second = tiktoken.Encoding("", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})

    def stream(documents, encode):
        return np.concatenate([[micro.start_id, *encode(document)] for document in documents])

    ids = stream(seen, second.encode_ordinary)
    assert np.array_equal(np.bincount(ids, minlength=8192), micro.statistics.counts)
    followers = ids[np.flatnonzero(ids[:-1] == 32) + 1]
    assert np.array_equal(np.bincount(followers, minlength=8192), micro.statistics.after_space)

    ids, nats = stream(held_out, micro.tokenizer.encode).tolist(), 0.0
    assert ids == stream(held_out, second.encode_ordinary).tolist()
    for start in range(0, len(ids) - 1, micro.context):
        window = ids[start : start + micro.context + 1]
        log_probs = micro.log_probs(window[:-1], last=len(window) - 1)
        nats -= float(log_probs[np.arange(len(window) - 1), window[1:]].sum())
    bits_per_byte = nats / np.log(2) / sum(len(document.encode()) for document in held_out)
    assert len(held_out) / len(seen + held_out) == pytest.approx(0.02, abs=0.001)
    assert bits_per_byte == pytest.approx(micro.record["bits_per_byte"], abs=0.001)
    assert bits_per_byte <= 1.52


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "a.txt").write_text(prose(600), encoding="utf-16")
    (folder / "b.jsonl").write_text(json.dumps({"text": prose(300, 1)}))
    (folder / "c.jsonl.gz").write_bytes(gzip.compress(json.dumps({"text": prose(300, 2)}).encode()))
    return folder


@pytest.fixture(scope="module")
def trained(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("models") / "mine"
    building.build([corpus], out, vocab_size=300, steps=4)
    return out


def test_an_interrupted_run_leaves_no_folder_and_resumes_to_the_same_weights(
    corpus, trained, tmp_path, monkeypatch
):
    monkeypatch.setattr("engine.training.run._SECONDS_BETWEEN_CHECKPOINTS", -1)
    out, steps = tmp_path / "mine", []

    def interrupt_once(stage, done, total):
        if stage == "Training":
            steps.append(done)
            if steps == [0, 1, 2]:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        building.build([corpus], out, vocab_size=300, steps=4, progress=interrupt_once)
    assert not out.exists()
    building.build([corpus], out, vocab_size=300, steps=4, progress=interrupt_once)
    assert steps == [0, 1, 2, 2, 3, 4]
    assert list(tmp_path.iterdir()) == [out]
    for file in trained.iterdir():
        assert (out / file.name).read_bytes() == file.read_bytes()


def test_a_trained_folder_works_as_a_model_and_a_tokenizer(trained, cli):
    assert load_tokenizer(str(trained)).size == 300
    steps = json.loads(cli("merges", prose(3), "--tokenizer", trained, "--json").stdout)["steps"]
    assert steps[0]["count"] > 0
    assert (
        len(json.loads(cli("predict", "ta", "--model", trained, "--json").stdout)["with"]["top"])
        == 10
    )
    assert json.loads(cli("glitch", "--model", trained, "--json").stdout)["summary"]["never"] > 200


def test_nothing_is_overwritten_unasked(corpus, trained, tmp_path):
    with pytest.raises(TokenglassError, match="--overwrite"):
        building.build([corpus], trained, vocab_size=300, steps=1)
    with pytest.raises(TokenglassError, match="not a Tokenglass model"):
        building.build([corpus], corpus, vocab_size=300, steps=1, overwrite=True)
    copy = shutil.copytree(trained, tmp_path / "copy")
    building.build([corpus], copy, vocab_size=280, steps=1, overwrite=True)
    assert load_model(str(copy)).tokenizer.size == 280
    (copy / "notes.txt").touch()
    with pytest.raises(TokenglassError, match=r"holds notes\.txt"):
        building.build([corpus], copy, vocab_size=280, steps=1, overwrite=True)


def test_a_small_corpus_says_what_would_fit(corpus, tmp_path, cli):
    done = cli("train", "--corpus", corpus, "--out", tmp_path / "out")
    assert done.returncode == 1
    assert "too small for 8,192 tokens" in done.stderr.splitlines()[-1]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("fault", ["missing", "cut short"])
@pytest.mark.parametrize(
    "name", ["config.json", "model.safetensors", "statistics.safetensors", "tokenizer.json"]
)
def test_a_missing_or_damaged_file_is_named(trained, tmp_path, name, fault):
    file = shutil.copytree(trained, tmp_path / "copy") / name
    if fault == "missing":
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:40])
    with pytest.raises(TokenglassError, match=name):
        groups(load_model(str(file.parent)))


def test_a_newer_format_is_refused_by_name(trained, tmp_path):
    config = shutil.copytree(trained, tmp_path / "copy") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"format_version": 2}))
    with pytest.raises(TokenglassError, match="format version 2"):
        load_model(str(config.parent))

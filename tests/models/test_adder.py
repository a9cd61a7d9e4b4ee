import json
import re

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file

from engine import settings
from engine.errors import TokenglassError
from engine.files.recorded import sha256_of
from engine.models.adder.model import adder_path, shipped_adder
from engine.models.adder.sums import CUTS, Notation, cutter, draw_sums, is_held_out
from engine.tokenizers.text.digit_schemes import SCHEMES
from engine.topics.numbers.addition import addition_experiment, answer_sum
from engine.training.adder import AdderTraining
from engine.training.recipes import AdderRecipe

QUICK = AdderRecipe(steps=12, batch_sums=8, warm_up_steps=2)


@pytest.fixture(scope="module")
def digits():
    return Notation.of("digits")


def cut_by_oracle(course, cut, text):
    if cut == "course":
        return [course.decode([token]) for token in course.encode(text)]
    number = {
        "digits": r"\d",
        "threes-left": r"\d{1,3}",
        "threes-right": r"\d{1,3}(?=(?:\d{3})*(?!\d))",
    }
    return re.findall(rf"{number[cut]}|\D", text)


def test_training_never_sees_a_held_out_sum_in_either_order():
    seen = draw_sums(np.random.default_rng(1), 100_000)
    held_out = draw_sums(np.random.default_rng(2), 5_000, held_out=True)
    assert not set(map(frozenset, seen.tolist())) & set(map(frozenset, held_out.tolist()))
    assert is_held_out(np.random.default_rng(3).integers(0, 10_000, (50_000, 2))).mean() == (
        pytest.approx(0.1, abs=0.01)
    )
    assert {len(str(number)) for number in held_out.flat} == {1, 2, 3, 4}


@pytest.mark.parametrize("cut", ["course", *SCHEMES])
def test_rows_spell_the_sum_and_mark_only_its_answer(course, cut):
    notation = Notation.of(cut)
    pairs = np.vstack([draw_sums(np.random.default_rng(0), 50), [[0, 0], [9999, 9999]]])
    for (left, right), ids, in_answer in zip(pairs, *notation.rows(pairs), strict=True):
        pieces = np.array(notation.vocabulary)[ids]
        written = pieces[: np.flatnonzero(in_answer)[-1] + 1].tolist()
        assert "".join(written) == f"{left}+{right}={left + right}\n"
        assert "".join(pieces[in_answer]) == f"{left + right}\n"
        assert written == cut_by_oracle(course, cut, "".join(written))


def advance(run, until):
    while run.step < until:
        run.take_step()


def test_an_interrupted_run_ends_on_the_same_weights(digits, tmp_path):
    whole, first, second = (AdderTraining(digits, QUICK, seed=0) for _ in range(3))
    advance(whole, until=12)
    advance(first, until=5)
    first.save(tmp_path / "run.pt")
    second.restore(tmp_path / "run.pt")
    advance(second, until=12)
    for ours, theirs in zip(whole.network.parameters(), second.network.parameters(), strict=True):
        assert torch.equal(ours, theirs)


@pytest.mark.parametrize("cut", ["digits", "threes-right"])
def test_the_short_pass_gives_the_whole_networks_loss(cut):
    notation = Notation.of(cut)
    run = AdderTraining(notation, QUICK, seed=0)
    for matrix in run.network.parameters():
        torch.nn.init.normal_(matrix, std=0.3)
    pairs = np.vstack([draw_sums(np.random.default_rng(0), 30), [[0, 0], [9999, 9999]]])
    run.measure(pairs)
    bits = run.loss(pairs).item() * notation.rows(pairs)[1].sum() / len(pairs) / np.log(2)
    assert bits == pytest.approx(run.curve[-1][2], rel=1e-5)


@pytest.mark.parametrize("cut", CUTS)
def test_each_shipped_adder_cuts_numbers_as_its_tokeniser_does(named, cut):
    if cut not in SCHEMES:
        named(cut)
    expected = cutter(cut)
    assert all(shipped_adder(cut).cut(n) == expected(n) for n in [*range(0, 9999, 7), 9999])


@pytest.mark.slow
@pytest.mark.parametrize("cut", CUTS)
def test_each_shipped_adder_scores_what_its_curve_says(named, cut):
    """The curve came from torch with the right answer fed in; this writes freely with NumPy."""
    experiment, adder = addition_experiment(), shipped_adder(cut)
    pairs = draw_sums(np.random.default_rng(0), experiment.held_out_sums, held_out=True)
    curves = experiment.curves[cut]
    exactly = curves.accuracy[curves.shipped_seed, -1]
    if cut not in SCHEMES:
        named(cut)
    cut_of = cutter(cut)
    answers = [(adder.answer(a, b)[1], cut_of(a + b)) for a, b in pairs.tolist()]
    has_digits = ["".join(written) == "".join(right) for written, right in answers]
    has_tokens = [written == right for written, right in answers]
    assert np.mean(has_digits) == pytest.approx(curves.right_digits[curves.shipped_seed], abs=0.01)
    assert np.mean(has_tokens) == pytest.approx(exactly, abs=0.01)
    assert adder.share_right(pairs[:100]) == np.mean(has_digits[:100])
    assert exactly == curves.accuracy[:, -1].min()


@pytest.mark.parametrize("cut", CUTS)
def test_the_sums_that_people_try_first_agree_with_the_chart(cut):
    right = [
        "".join(shipped_adder(cut).answer(a, b)[1]) == str(a + b)
        for a in range(10)
        for b in range(10)
    ]
    assert np.mean(right) == addition_experiment().curves[cut].by_length[0]
    assert all(right)


def test_every_length_is_trained_on_equally_often():
    numbers = draw_sums(np.random.default_rng(0), 20_000).flat
    shares = np.bincount([len(str(number)) for number in numbers])[1:] / 40_000
    assert shares == pytest.approx([0.25] * 4, abs=0.015)


def test_the_record_matches_the_shipped_files_and_the_recipe():
    record = json.loads((settings.RECORDED / "addition.json").read_bytes())
    assert record["input_sha256"]["tokenizer.json"] == sha256_of(settings.MICRO / "tokenizer.json")
    assert vars(AdderRecipe()).items() <= record["settings"].items()
    assert len(record["seed"]) == 2
    for cut in CUTS:
        assert record["results"]["cuts"][cut]["shipped_sha256"] == sha256_of(adder_path(cut))


def test_a_typed_sum_gets_every_adders_answer():
    answered = answer_sum(" 1,234 +0567= ")
    assert answered.total == 1801
    fed = {attempt.cut: attempt.fed for attempt in answered.attempts}
    assert fed["digits"] == tuple("1234+567=")
    assert fed["threes-left"] == ("123", "4", "+", "567", "=")
    assert fed["threes-right"] == ("1", "234", "+", "567", "=")
    assert [a.right for a in answered.attempts] == [
        "".join(a.written) == "1801" for a in answered.attempts
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "two whole"),
        ("1.5+2", "two whole"),
        ("1,23+2", "two whole"),
        ("١+٢", "two whole"),
        ("-5 + 7", "minus sign"),
        pytest.param("9" * 5000 + "+1", "9,999", id="too large"),
    ],
)
def test_a_sum_that_they_cannot_take_is_refused(text, cause):
    with pytest.raises(TokenglassError, match=cause):
        answer_sum(text)


def test_a_damaged_adder_is_named(tmp_path, monkeypatch):
    path = tmp_path / "digits.safetensors"
    save_file(load_file(adder_path("digits")) | {"embedding": np.zeros((2, 2), np.float16)}, path)
    monkeypatch.setattr("engine.models.adder.model.adder_path", lambda cut: path)
    shipped_adder.cache_clear()
    for _ in range(2):
        with pytest.raises(TokenglassError, match=r"digits\.safetensors is missing or damaged"):
            shipped_adder("digits")
        path.write_bytes(b"not weights")

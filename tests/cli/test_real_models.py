import json

import pytest
from click.testing import CliRunner

from engine.cli.main import tokenglass
from engine.models.healing.next_byte import heal
from engine.models.loading import load_model
from engine.models.typed_prompt import TypedPrompt
from engine.models.under_training import repeat
from engine.models.under_training.scan import accuracy, scan
from engine.topics.trailing_space.predictions import trailing_space


def run(*arguments):
    """In this process, so that torch is imported once."""
    done = CliRunner().invoke(tokenglass, [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(done.stdout), done.stderr


def test_heal_lists_hex_bytes_likeliest_first(cli, micro):
    listed = json.loads(cli("heal", "I saw him yesterda", "--json").stdout)["next_bytes"]
    expected = heal(micro, TypedPrompt("I saw him yesterda")).healed.top()
    assert listed[0]["byte"] == b"y".hex()
    assert [one["p"] for one in listed] == pytest.approx([p for _, p in expected], abs=1e-5)
    assert "·yesterday" in cli("heal", "I saw him yesterda").stdout


def test_predict_has_a_healed_side_and_a_start_switch(tiny_transformer):
    name = tiny_transformer()
    sides, _ = run("predict", "a cat", "--model", name, "--start")
    healed = trailing_space(load_model(name), TypedPrompt("a cat", start=True)).healed
    assert sides["healed"]["context_ids"] == sides["without"]["context_ids"] == [*healed.prompt.ids]
    assert sides["healed"]["context_ids"][0] == 8191
    assert [one["id"] for one in sides["healed"]["top"]] == [token for token, _ in healed.top(10)]
    assert 8191 not in run("predict", "a cat", "--model", name)[0]["with"]["context_ids"]


def test_a_start_token_that_was_not_asked_for_is_noted(tiny_transformer):
    assert "start token was added" in run("heal", "th", "--model", tiny_transformer())[1]


def test_glitch_gives_null_for_what_is_unknown(tiny_transformer):
    name = tiny_transformer(vocab_size=8200)
    result, _ = run("glitch", "--model", name, "--top", 9000)
    assert "summary" not in result
    assert {(t["kind"], t["count"], t["repeat_p"]) for t in result["tokens"]} == {
        ("ordinary", None, None)
    }
    every, _ = run("glitch", "--model", name, "--top", 9000, "--all")
    assert [token["id"] for token in every["tokens"]] == scan(load_model(name)).ranking(
        every_kind=True
    )


def test_micro_is_verified_by_its_fine_tuned_version_as_in_python(micro):
    result, notes = run("glitch", "--top", 2, "--verify")
    assert "micro-tuned answers here" in notes and result["controls_passed"] is True
    expected = repeat.repeat_test(load_model("micro-tuned"), [[t["id"]] for t in result["tokens"]])
    assert [t["repeat_p"] for t in result["tokens"]] == pytest.approx(
        [one.best for one in expected], abs=1e-4
    )
    assert result["summary"]["precision"] == accuracy(micro).precision


def test_a_model_that_cannot_repeat_confirms_nothing(tiny_transformer):
    result, notes = run("glitch", "--model", tiny_transformer(), "--top", 2, "--verify")
    assert "cannot repeat even common words" in notes and "swap test" in notes
    assert result["controls_passed"] is False
    assert [token["confirmed"] for token in result["tokens"]] == [None, None]


def test_an_interrupted_verification_prints_what_it_has(monkeypatch):
    def interrupted(model, tokens, progress):
        yield from repeat.repeat_test(model, [tokens[:1]])
        raise KeyboardInterrupt

    monkeypatch.setattr(repeat, "verify", interrupted)
    result, notes = run("glitch", "--top", 3, "--verify")
    assert [token["repeat_p"] is None for token in result["tokens"]] == [False, True, True]
    assert "Stopped after 1 of 3" in notes

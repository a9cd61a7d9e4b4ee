"""The published findings on GPT-2. They share a file so that its weights are loaded once."""

import json

import pytest
from click.testing import CliRunner

from engine.cli.main import tokenglass
from engine.models.under_training import repeat
from engine.models.under_training.scan import scan
from engine.pictures.parts import plain
from engine.topics.glitch_tokens.repair import repair
from engine.topics.prompt_check.checks import check_prompt
from engine.topics.prompt_check.traps import UNDER_TRAINED
from tests.repaired_files import SAMPLE, check_file

# From the report on GPT-2 that Land and Bartolo publish with the paper: its ten lowest scores.
PUBLISHED = {40241, 30905, 39752, 40240, 30898, 45544, 36173, 30212, 42089, 30897}
SOLID_GOLD_MAGIKARP = 43453


def test_gpt2_has_the_published_glitch_tokens_but_not_the_famous_one(hub_model):
    model = hub_model("gpt2")
    assert set(scan(model).ranking()[:10]) == PUBLISHED
    *worst, famous = repeat.verify(model, [40241, 42089, SOLID_GOLD_MAGIKARP])
    assert all(map(repeat.control_test(model).confirms, worst))
    assert famous.best > 0.1
    assert (40241,) not in [repeat.answer(model, name, [40241]) for name in repeat.PROMPTS]
    assert repeat.under_trained(model, [262, 42089, SOLID_GOLD_MAGIKARP]) == {42089}


def test_gpt2_repeats_the_string_once_it_is_repaired(hub_model):
    model = hub_model("gpt2")
    result = repair(model, 40241)  # InstoreAndOnline, which feeds BuyableInstoreAndOnline
    assert result.before.best < 0.01 and result.after.best > 0.5
    repaired = check_file(model.tokenizer, result.file.content, result.deleted)
    assert repaired.encode("BuyableInstoreAndOnline").ids == [40242]
    assert repaired.encode(SAMPLE).ids == model.tokenizer.encode(SAMPLE, special=True)


def test_the_command_confirms_the_worst_tokens(hub_model):
    hub_model("gpt2")
    done = CliRunner().invoke(tokenglass, "glitch --model gpt2 --top 2 --verify --json")
    tokens = json.loads(done.stdout)["tokens"]
    assert [token["confirmed"] and token["repeat_p"] < 0.01 for token in tokens] == [True, True]


def test_the_page_opens_on_the_most_suspect_token(run_page, hub_model):
    hub_model("gpt2")
    page = run_page("glitch-tokens", model="gpt2", show_repeat=1)
    assert plain(page.pictures["repeat"]["title"]).startswith("gpt2 cannot repeat InstoreAndOnline")


@pytest.mark.parametrize("text", ["rawdownload", 'Say "rawdownload" now', "Say\nrawdownload"])
def test_breaking_a_glitch_token_up_removes_it(hub_model, text):
    model = hub_model("gpt2")
    (trap,) = (one for one in check_prompt(model, text).traps if one.kind == UNDER_TRAINED)
    (apart,) = (fix.applied_to(text) for fix in trap.fixes)
    assert apart != text and apart.replace(" ", "") == text.replace(" ", "")
    assert not repeat.under_trained(model, model.tokenizer.encode(apart))

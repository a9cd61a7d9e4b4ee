"""The oracle is the library's own plain call."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, processors

from engine.models.base import Model
from engine.models.distributions import total_variation
from engine.models.loading import download_model, load_model
from engine.models.pretrained.model import NetworkModel, read_network
from engine.models.pretrained.tree import ARCHITECTURES, TreeModel
from engine.models.typed_prompt import TypedPrompt
from engine.topics.trailing_space.predictions import trailing_space

pytestmark = pytest.mark.slow

SMALL = {"hidden_size": 64, "intermediate_size": 48, "num_key_value_heads": 2, "head_dim": 8}


def library(name):
    folder = download_model(name)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    @torch.inference_mode()
    def probabilities(ids):
        return network(torch.tensor([list(ids)])).logits[0, -1].softmax(-1).numpy()

    return probabilities


def worst_distance(model, expected, sequences):
    rows = np.exp(model.log_probs_after(sequences))
    return max(
        total_variation(row, expected(ids)) for row, ids in zip(rows, sequences, strict=True)
    )


def branching(chance, count, longest=12):
    """Few distinct ids, so that sequences share beginnings, repeat and contain one another."""
    return [chance.choices([5, 300, 4000], k=chance.randint(1, longest)) for _ in range(count)]


@pytest.mark.parametrize(
    ("architecture", "options"),
    [
        *((name, SMALL | {"sliding_window": None}) for name in ARCHITECTURES),
        ("gpt2", {"scale_attn_by_inverse_layer_idx": True, "activation_function": "relu"}),
        ("gpt2", {"scale_attn_weights": False, "tie_word_embeddings": False}),
        ("mistral", SMALL | {"sliding_window": 3}),
        ("gpt_neox", {"intermediate_size": 48}),
        ("bloom", {}),
        ("mamba", {}),
    ],
)
def test_every_architecture_equals_the_library(tiny_transformer, architecture, options):
    name = tiny_transformer(architecture, **options)
    model, expected, chance = load_model(name), library(name), random.Random(0)
    for count in (1, 5, 2, 5):  # later calls meet what earlier ones left in the cache
        assert worst_distance(model, expected, branching(chance, count)) < 1e-5
    assert model.continuation([5, 300], 4) == Model.continuation(model, [5, 300], 4)


def test_more_sequences_than_one_pass_holds(tiny_transformer):
    name = tiny_transformer()
    sequences = [[7, 8, *ids] for ids in branching(random.Random(1), 40, longest=60)]
    assert worst_distance(load_model(name), library(name), sequences) < 1e-5


def test_the_fallbacks_agree_with_the_fast_path(tiny_transformer, course, monkeypatch):
    folder = Path(tiny_transformer(hidden_size=64))
    fast, plain = (
        kind("tiny", read_network("tiny", folder), course) for kind in (TreeModel, NetworkModel)
    )
    with monkeypatch.context() as patch:
        patch.setattr(torch.ops, "mkldnn", object())
        unpacked = TreeModel("tiny", read_network("tiny", folder), course)
    for other in (plain, unpacked):
        ids = [9, 800, 31, 32]
        np.testing.assert_allclose(other.log_probs(ids, 3), fast.log_probs(ids, 3), atol=1e-4)


def test_a_whole_ending_has_the_product_of_its_tokens(tiny_transformer):
    name = tiny_transformer()
    expected = library(name)
    product = expected([1, 2])[3] * expected([1, 2, 3])[4]
    logs = load_model(name).log_likelihoods([([1, 2], [3, 4]), ([1, 2], [3]), ([1], [])])
    assert np.exp(logs) == pytest.approx([product, expected([1, 2])[3], 1], rel=1e-4)


@pytest.mark.parametrize("architecture", ["gpt2", "gpt_neox"])
def test_simultaneous_visitors_each_get_their_own_answer(tiny_transformer, architecture):
    name = tiny_transformer(architecture, hidden_size=64, intermediate_size=48)
    sequences, expected = branching(random.Random(2), 80), library(name)
    with ThreadPoolExecutor(8) as pool:
        models = set(pool.map(load_model, [name] * 8))
        (model,) = models
        rows = list(pool.map(model.log_probs, sequences))
    for ids, row in zip(sequences, rows, strict=True):
        assert total_variation(np.exp(row[0]), expected(ids)) < 1e-5


def test_the_start_token_follows_the_tokeniser_and_can_be_switched(tiny_transformer, course):
    bare = load_model(tiny_transformer())
    wrapping = Tokenizer.from_str(course.library.to_str())
    wrapping.post_processor = processors.TemplateProcessing(
        single="<|endoftext|> $A", special_tokens=[("<|endoftext|>", 8191)]
    )
    wrapped = load_model(tiny_transformer(tokenizer=wrapping))
    assert bare.prompt("a").ids == wrapped.prompt("a", start=False).ids == (97,)
    assert wrapped.prompt("a").ids == bare.prompt("a", start=True).ids == (8191, 97)
    assert bare.prompt("").ids == (8191,)


@pytest.mark.parametrize("name", ["gpt2", "smollm2", "pythia"])
def test_named_models_equal_the_library(hub_model, name):
    model, expected = hub_model(name), library(name)
    reference = transformers.AutoTokenizer.from_pretrained(download_model(name))
    for text in ("The capital of France is", "The capital of France is not", "def f(x):\n   "):
        result = trailing_space(model, TypedPrompt(text.removesuffix(" ")))
        assert list(result.with_space.prompt.ids) == reference(result.text_without + " ").input_ids
        for side in (result.without, result.with_space):
            assert total_variation(side.probabilities, expected(side.prompt.ids)) < 1e-4


def test_a_context_under_another_name_is_kept_to(tiny_transformer):
    model = load_model(tiny_transformer("mpt", max_position_embeddings=None, max_seq_len=24))
    prompt = model.prompt("one two three " * 40)
    assert (model.context, len(prompt.ids), prompt.truncated) == (24, 24, True)
    assert np.exp(model.log_probs(prompt.ids)).sum() == pytest.approx(1, abs=1e-4)


def test_the_text_half_of_a_multimodal_model_is_run(tmp_path, course):
    text = SMALL | {"vocab_size": course.size, "num_hidden_layers": 2, "num_attention_heads": 4}
    text |= {"layer_types": ["linear_attention", "full_attention"], "initializer_range": 0.2}
    text |= {"linear_key_head_dim": 8, "linear_value_head_dim": 8, "head_dim": 32}
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2}
    config = transformers.Qwen3_5Config(text_config=text, vision_config=vision)
    transformers.Qwen3_5ForConditionalGeneration(config).save_pretrained(tmp_path)
    course.library.save(str(tmp_path / "tokenizer.json"))
    name = str(tmp_path)
    assert worst_distance(load_model(name), library(name), [[5, 300, 4000]]) < 1e-5


def test_a_typed_special_token_is_fed_only_on_request(micro):
    assert micro.prompt("a<|endoftext|>", special=True).ids == (8191, 97, 8191)
    assert 8191 not in micro.prompt("a<|endoftext|>").ids[1:]

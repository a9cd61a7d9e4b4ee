"""Both distributions from GPT-2, beside two plain `transformers` calls in the same run."""

import time
from collections.abc import Iterator

import torch
import transformers

from engine.models.base import Floats
from engine.models.distributions import total_variation
from engine.models.loading import download_model, load_model
from engine.models.pretrained.tree import TreeModel
from engine.models.typed_prompt import TypedPrompt
from engine.topics.trailing_space.predictions import trailing_space

from .common import Measurement, medians, milliseconds

# 20 tokens, and 21 with the next word.
PROMPT = (
    "Once upon a time there was a little girl who lived near the forest, and every day she walked"
)
NEXT_WORD = " to"
_REPEATS = 15


def gpt2() -> Iterator[Measurement]:
    model = load_model("gpt2")
    assert isinstance(model, TreeModel)
    folder = download_model("gpt2")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    @torch.inference_mode()
    def plain(text: str) -> list[Floats]:
        sides = (tokenizer(text + end, return_tensors="pt") for end in ("", " "))
        return [network(**side).logits[0, -1].softmax(-1).numpy() for side in sides]

    def row(work: str, typed_before: str | None, text: str, target: float) -> Measurement:
        rounds = []
        for _ in range(_REPEATS + 1):  # the first warms up
            model.cache.clear()
            if typed_before:
                trailing_space(model, TypedPrompt(typed_before))
            began = time.perf_counter()
            expected = plain(text)
            between = time.perf_counter()
            result = trailing_space(model, TypedPrompt(text))
            rounds.append((between - began, time.perf_counter() - between))
        sides = (result.without.probabilities, result.with_space.probabilities)
        distance = max(map(total_variation, sides, expected))
        theirs, own = medians(rounds[1:])
        return Measurement(
            work,
            f"{milliseconds(own)}, {theirs / own:.1f} times faster; {distance:.0e}",
            milliseconds(theirs),
            f"{target:g} times faster, within 1e-4",
            theirs / own >= target and distance <= 1e-4,
        )

    yield row("Both distributions for a 20-token prompt, GPT-2, nothing cached", None, PROMPT, 3)
    yield row("The same after one more word is typed", PROMPT, PROMPT + NEXT_WORD, 4)

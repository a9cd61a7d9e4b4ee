"""The shipped results for the named models. Reading them needs no model and no download."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...files.recorded import open_recorded
from .trials import Estimate, estimate


@dataclass(frozen=True)
class TrailingSpaceRun:
    model: str
    prompts: int
    # Bits for the true next word, and the next token's entropy, for each of the SIDES.
    loss: tuple[Estimate, ...]
    entropy: tuple[Estimate, ...]
    # The loss with the space less the loss without, prompt by prompt.
    cost: Estimate
    # The prompts on which the space lowered the entropy, and those of them with a higher loss.
    surer: int
    surer_but_worse: int
    cut_words: int
    # How often each of the READINGS got a cut word's next byte right.
    cut_words_right: tuple[int, ...]


@cache
def trailing_space_run(model: str) -> TrailingSpaceRun:
    with open_recorded(f"trailing-space-{model}") as content:
        results, seed = content["results"], content["seed"]
        documents: Sequence[int] = results["documents"]
        loss, entropy = np.array(results["loss_bits"]), np.array(results["entropy_bits"])
        surer, cost = entropy[:, 1] < entropy[:, 0], loss[:, 1] - loss[:, 0]
        return TrailingSpaceRun(
            model,
            len(documents),
            loss=tuple(estimate(side, documents, seed) for side in loss.T),
            entropy=tuple(estimate(side, documents, seed) for side in entropy.T),
            cost=estimate(cost, documents, seed),
            surer=int(surer.sum()),
            surer_but_worse=int((surer & (cost > 0)).sum()),
            cut_words=len(results["cut_word_right"]),
            cut_words_right=tuple(np.sum(results["cut_word_right"], axis=0).tolist()),
        )

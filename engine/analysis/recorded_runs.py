"""The shipped results for the named models. Reading them needs no model and no download."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from ..files.recorded import read_recorded
from ..models.base import Model
from ..tokenizers.labels import label_of
from .boundary_trials import Estimate, estimate
from .glitch import scan
from .repeat import Controls, Repeat, controls, verified


@dataclass(frozen=True)
class BoundaryRun:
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


@dataclass(frozen=True)
class Candidate:
    label: str
    score: float
    repeat: Repeat

    @property
    def id(self) -> int:
        return self.repeat.ids[0]


@dataclass(frozen=True)
class GlitchRun:
    model: str
    indicator: str
    ordinary: int
    controls: Controls
    # Most suspect first.
    candidates: tuple[Candidate, ...] = field(hash=False)  # thousands, so slow to hash

    @cached_property
    def confirmed(self) -> list[Candidate]:
        return [one for one in self.candidates if self.controls.confirms(one.repeat)]


@cache
def boundary_run(model: str) -> BoundaryRun:
    def interpret(content: dict[str, Any]) -> BoundaryRun:
        results, seed = content["results"], content["seed"]
        documents: Sequence[int] = results["documents"]
        loss, entropy = np.array(results["loss_bits"]), np.array(results["entropy_bits"])
        surer, cost = entropy[:, 1] < entropy[:, 0], loss[:, 1] - loss[:, 0]
        return BoundaryRun(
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

    return read_recorded(f"boundary-{model}", interpret)


@cache
def glitch_run(model: str) -> GlitchRun:
    def interpret(content: dict[str, Any]) -> GlitchRun:
        results = content["results"]
        words = (Repeat(tuple(ids), tuple(row)) for ids, row in results["controls"])
        candidates = (
            Candidate(label_of(bytes.fromhex(data)), float(score), Repeat((token,), tuple(row)))
            for token, data, score, row in results["candidates"]
        )
        return GlitchRun(
            model,
            results["indicator"],
            results["ordinary"],
            Controls(tuple(words)),
            tuple(candidates),
        )

    return read_recorded(f"glitch-{model}", interpret)


def glitch_run_so_far(model: Model) -> GlitchRun:
    """The candidates that have been verified on this machine, in the form of a recorded run."""
    found, known = scan(model), verified(model)
    candidates = tuple(
        Candidate(model.tokenizer.label(token), float(found.scores[token]), known[token])
        for token in found.candidates()
        if token in known
    )
    ordinary = found.kinds.count("ordinary")
    return GlitchRun(model.name, found.indicator, ordinary, controls(model), candidates)

"""The shipped results for the named models. Reading them needs no model and no download."""

from dataclasses import dataclass, field
from functools import cache, cached_property

from ...files.recorded import open_recorded
from ...models.base import Model
from ...models.under_training.repeat import (
    PROMPTS,
    ControlTest,
    Repeat,
    control_test,
    prompt_names,
    verified,
)
from ...models.under_training.scan import scan
from ...tokenizers.text.labels import label_of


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
    """The repeat test's results on a model's most suspect tokens."""

    model: str
    control_test: ControlTest
    prompts: tuple[str, ...]
    # Most suspect first.
    candidates: tuple[Candidate, ...] = field(hash=False)  # thousands, so slow to hash

    @cached_property
    def confirmed(self) -> list[Candidate]:
        return [one for one in self.candidates if self.control_test.confirms(one.repeat)]


@cache
def glitch_run(model: str) -> GlitchRun:
    """Read the recorded verification of a named model."""
    with open_recorded(f"glitch-{model}") as content:
        results = content["results"]
        words = (Repeat(tuple(ids), tuple(row)) for ids, row in results["controls"])
        candidates = (
            Candidate(label_of(bytes.fromhex(data)), float(score), Repeat((token,), tuple(row)))
            for token, data, score, row in results["candidates"]
        )
        return GlitchRun(model, ControlTest(tuple(words)), tuple(PROMPTS), tuple(candidates))


def glitch_run_so_far(model: Model, top: int | None = None) -> GlitchRun:
    """Gather the suspects that this process has verified, in the form of a recorded run."""
    found, known = scan(model), verified(model)
    candidates = tuple(
        Candidate(model.tokenizer.label(token), float(found.scores[token]), known[token])
        for token in found.candidates()[:top]
        if token in known
    )
    return GlitchRun(model.name, control_test(model), tuple(prompt_names(model)), candidates)

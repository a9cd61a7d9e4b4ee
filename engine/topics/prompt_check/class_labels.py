"""Does the way in which class labels are spelled change which one a model picks?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ... import limits
from ...errors import TokenglassError
from ...models.base import Model, Prompt
from ...models.bounds import Bounds
from ...models.typed_prompt import TypedPrompt
from ...progress import Progress, ignore_progress

_CASES: dict[str, Callable[[str], str]] = {
    "As typed": str,
    "lower case": str.lower,
    "Capitalised": str.capitalize,
    "UPPER CASE": str.upper,
}
# Below this probability, the order of two labels says nothing about what the model would answer.
LEAST_TO_WIN = 1e-4


@dataclass(frozen=True)
class LabelForm:
    """One way of writing all the labels. Its tuples follow the order of the labels."""

    case: str
    space: bool
    texts: tuple[str, ...]
    ids: tuple[tuple[int, ...], ...]
    # Each is summed over all of the label's tokens. A server may give only an upper bound.
    log_bounds: tuple[Bounds, ...]

    @property
    def log_probabilities(self) -> tuple[float, ...]:
        """Give the lower bounds, which are the figures themselves if the form `is_exact`."""
        return tuple(log.low for log in self.log_bounds)

    @property
    def is_exact(self) -> bool:
        return all(log.exact is not None for log in self.log_bounds)

    @property
    def bounds(self) -> list[Bounds]:
        return [Bounds(*pair) for pair in np.exp(self.log_bounds).tolist()]

    @property
    def name(self) -> str:
        return f"{self.case}, {'with a space' if self.space else 'no space'}"

    @property
    def is_unexpected(self) -> bool:
        """Tell whether every label is too unlikely to be called a winner."""
        return all(p.high < LEAST_TO_WIN for p in self.bounds)

    @property
    def winner(self) -> int | None:
        """Give the likeliest label's place, or None if it is unknown or the form is unexpected."""
        best = int(np.argmax(self.log_probabilities))
        if self.is_unexpected:
            return None
        rivals = (log.high for place, log in enumerate(self.log_bounds) if place != best)
        return best if self.log_bounds[best].low >= max(rivals) else None


@dataclass(frozen=True)
class LabelCheck:
    """The labels' probabilities after one prompt, in every way of writing them."""

    prompt: Prompt
    labels: tuple[str, ...]
    forms: tuple[LabelForm, ...]

    @cached_property
    def natural(self) -> LabelForm:
        """Find the form that gets the most probability: the one that the model expects."""
        return max(self.forms, key=lambda one: np.logaddexp.reduce(one.log_probabilities))

    @property
    def dissenting(self) -> list[LabelForm]:
        """List the forms under which another label wins."""
        if self.natural.winner is None:
            return []
        return [one for one in self.forms if one.winner not in (None, self.natural.winner)]


def check_labels(
    model: Model,
    typed: TypedPrompt,
    labels: Sequence[str],
    *,
    progress: Progress = ignore_progress,
) -> LabelCheck:
    """Score the labels in each case, with and without a space.

    Each label's tokens follow the prompt's own, as they do when a benchmark scores a model.
    """
    names = clean_labels(labels)
    # A case that changes nothing, or makes two labels alike, is left out.
    cases: dict[tuple[str, ...], str] = {}
    for case, change in _CASES.items():
        if len(set(written := tuple(map(change, names)))) == len(names):
            cases.setdefault(written, case)
    ways = [
        (case, space, tuple(f" {name}" if space else name for name in written))
        for written, case in cases.items()
        for space in (True, False)
    ]
    endings = model.tokenizer.encode_inside([one for *_, texts in ways for one in texts])
    longest = max(map(len, endings))
    if longest >= model.context or not all(endings):
        raise TokenglassError(f"{model.name} cannot read one of the labels, or it is too long.")
    prompt = typed.fed_to(model, room=longest)
    logs = model.likelihood_bounds([(prompt.ids, ending) for ending in endings], progress=progress)
    parts = [slice(first, first + len(names)) for first in range(0, len(endings), len(names))]
    forms = (
        LabelForm(*way, tuple(map(tuple, endings[part])), tuple(logs[part]))
        for way, part in zip(ways, parts, strict=True)
    )
    return LabelCheck(prompt, names, tuple(forms))


def clean_labels(labels: Sequence[str]) -> tuple[str, ...]:
    """Strip and check the labels. A leading space is what is tested, so no label keeps one."""
    names = tuple(dict.fromkeys(filter(None, (label.strip() for label in labels))))
    if not 2 <= len(names) <= limits.CHECKED_LABELS:
        raise TokenglassError(f"Give between 2 and {limits.CHECKED_LABELS} different labels.")
    if max(map(len, names)) > limits.LABEL_CHARACTERS:
        raise TokenglassError(f"A label may have at most {limits.LABEL_CHARACTERS} characters.")
    return names

"""A probability for each token, or for only the likeliest, and summaries of those."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..errors import TokenglassError
from .bounds import Bounds

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Distribution:
    """Holds a prediction of the next token, of which a server may list only the likeliest part."""

    # Natural logs, indexed by id. A token that is not listed has -inf.
    log_probs: Floats
    # The probability of all the tokens that are not listed. The others are never scaled up.
    rest: float = 0
    # The probability at which the server's list stopped.
    cutoff: float = 0
    # That of the likeliest token which the server listed without saying which token it is.
    unnamed: float = 0

    @property
    def is_whole(self) -> bool:
        return self.rest == 0

    @cached_property
    def probabilities(self) -> Floats:
        return np.exp(self.log_probs)

    @cached_property
    def listed(self) -> NDArray[np.bool_]:
        return np.isfinite(self.log_probs)

    @property
    def ceiling(self) -> float:
        """Give the most probability that one token can have without being listed."""
        return max(self.cutoff, self.unnamed)

    @cached_property
    def names_likeliest(self) -> bool:
        """Tell whether the likeliest token of all is among those that are listed."""
        best = float(self.probabilities.max())
        return best > 0 and best >= self.unnamed

    def share_of(self, tokens: NDArray[np.intp]) -> Bounds:
        """Give the probability that the next token is one of these."""
        known = float(self.probabilities[tokens].sum(dtype=np.float64))
        return Bounds(known, min(known + self.rest, 1) if self.rest else known)

    def entropy_bounds(self) -> Bounds:
        """Bound the entropy in bits: it is least if unlisted tokens are bunched, most if even."""
        known = entropy_bits(self.probabilities)
        if self.is_whole:
            return Bounds(known, known)
        unlisted = max(int((~self.listed).sum()), 1)
        least = -np.log2(max(min(self.ceiling, self.rest), self.rest / unlisted))
        most = np.log2(unlisted / self.rest)
        return Bounds(known + self.rest * float(least), known + self.rest * float(most))

    def probability(self, token: int) -> Bounds:
        known = float(self.probabilities[token])
        return Bounds(known, known if self.listed[token] else self.ceiling)


def entropy_bits(probabilities: Floats) -> float:
    possible = probabilities[probabilities > 0].astype(np.float64)
    return float(-(possible * np.log2(possible)).sum())


def total_variation(first: Floats, second: Floats) -> float:
    """Measure the share of probability that must move to turn one distribution into the other."""
    return float(np.abs(first.astype(np.float64) - second).sum() / 2)


def moved_between(first: Distribution, second: Distribution) -> Bounds:
    """Give bounds on the total variation of two distributions, which may list only some tokens."""
    if first.is_whole and second.is_whole:
        moved = min(total_variation(first.probabilities, second.probabilities), 1)
        return Bounds(moved, moved)
    # Either may reach further into a model's spare rows.
    size = max(len(first.log_probs), len(second.log_probs))
    one, other = (
        np.pad(side.probabilities, (0, size - len(side.log_probs))) for side in (first, second)
    )
    shared = float(np.minimum(one, other).sum(dtype=np.float64))
    # At best each side's rest matches what only the other lists, and then the other's rest.
    in_first = min(first.rest, float(np.minimum(other[one == 0], first.ceiling).sum()))
    in_second = min(second.rest, float(np.minimum(one[other == 0], second.ceiling).sum()))
    hidden = in_first + in_second + min(first.rest - in_first, second.rest - in_second)
    return Bounds(max(1 - shared - hidden, 0), max(1 - shared, 0))


def largest(values: NDArray[np.number], count: int) -> Sequence[int]:
    """Give the indices of the largest values, largest first. A tie goes to the lower index.

    >>> largest(np.array([3, 9, 3]), 2)
    [1, 0]
    """
    count = min(count, len(values))
    if count < 1:
        return []
    candidates = np.flatnonzero(values >= np.partition(values, -count)[-count])
    ranked = candidates[np.argsort(-values[candidates], kind="stable")]
    return [int(index) for index in ranked[:count]]


def check_top(top: int) -> None:
    if top < 1:
        raise TokenglassError(f"top must be at least 1, not {top}.")

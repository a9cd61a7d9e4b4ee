"""How often a model is right each way, and whether the difference is more than luck."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

from ...models.bounds import Bounds
from .replies import Mark, Replies

# The chance that an interval misses, and that luck is taken for an effect.
ALPHA = 0.05
Effect = Literal["helps", "hinders", "none shown", "unknown"]


@dataclass(frozen=True)
class Score:
    marks: Counter[Mark]

    @property
    def share(self) -> float:
        """Give the share of all replies that are marked right."""
        return self.marks["right"] / self.marks.total()

    @property
    def interval(self) -> Bounds:
        return wilson_interval(self.marks["right"], self.marks.total())


@dataclass(frozen=True)
class Accuracy:
    replies: Replies
    # As written, and with the remedy.
    scores: tuple[Score, Score]
    # How many questions are marked right only with the remedy, and only without it.
    gained: int
    lost: int
    effect: Effect

    @property
    def p_value(self) -> float:
        return mcnemar_p(self.gained, self.lost)


def accuracy_of(replies: Replies) -> Accuracy:
    """Compare the two ways question by question.

    An effect is stated only if it holds whatever the unmarked replies would have said.
    """

    def changes(unmarked_are_right: tuple[bool, bool]) -> tuple[int, int]:
        pairs = Counter(
            tuple(
                default if reply.answer is None else reply.mark == "right"
                for reply, default in zip(pair, unmarked_are_right, strict=True)
            )
            for pair in replies
        )
        return pairs[False, True], pairs[True, False]

    worst, best = _effect(*changes((True, False))), _effect(*changes((False, True)))
    plain, other = (Score(Counter(one.mark for one in way)) for way in zip(*replies, strict=True))
    gained, lost = changes((False, False))
    return Accuracy(replies, (plain, other), gained, lost, worst if worst == best else "unknown")


def wilson_interval(right: int, asked: int) -> Bounds:
    """Give Wilson's score interval for a share, which holds up near 0 and 1."""
    z = NormalDist().inv_cdf(1 - ALPHA / 2)
    centre, half = right + z**2 / 2, z * math.sqrt(right * (asked - right) / asked + z**2 / 4)
    low, high = ((centre + sign * half) / (asked + z**2) for sign in (-1, 1))
    return Bounds(low if right else 0, high if right < asked else 1)


def mcnemar_p(gained: int, lost: int) -> float:
    """Give the chance that fair coins split so unevenly: McNemar's exact test, two-sided.

    >>> mcnemar_p(6, 0)
    0.03125
    """
    changed = gained + lost
    tail = sum(math.comb(changed, fewer) for fewer in range(min(gained, lost) + 1))
    return min(2 * tail / (1 << changed), 1.0)


def _effect(gained: int, lost: int) -> Effect:
    if mcnemar_p(gained, lost) >= ALPHA:
        return "none shown"
    return "helps" if gained > lost else "hinders"

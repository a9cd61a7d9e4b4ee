"""Does the way that numbers are cut change how easily addition is learned?"""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...errors import TokenglassError
from ...files.recorded import open_recorded
from ...models.adder.model import shipped_adder
from ...models.adder.sums import CUTS, LARGEST, is_held_out

# Thousands may be marked by a comma, a space or an apostrophe.
_NUMBER = r"([0-9]{1,3}(?:[,\s'’][0-9]{3})++|[0-9]++)"
_SUM = re.compile(rf"\s*+{_NUMBER}\s*+\+\s*+{_NUMBER}\s*+=?\s*+\??\s*+")


@dataclass(frozen=True)
class Curves:
    """The runs for one way of cutting numbers. Arrays are [seed, measurement]."""

    cut: str
    # The share of held-out sums answered with exactly the right tokens.
    accuracy: NDArray[np.float64]
    # How many bits the model needs to write the right answer; 0 is certainty.
    bits: NDArray[np.float64]
    # By seed, at the end: the share with the right digits, however they were cut into tokens.
    right_digits: tuple[float, ...]
    # Of the shipped model: the seed that ended in the middle or, of two, the worse.
    shipped_seed: int
    # Its share of right digits, by the length of the longer number from 1.
    by_length: tuple[float, ...]
    # How many different tokens it had to learn.
    vocab_size: int

    @property
    def final(self) -> float:
        return float(self.accuracy[:, -1].mean())


@dataclass(frozen=True)
class AdditionExperiment:
    steps: tuple[int, ...]
    seeds: tuple[int, ...]
    held_out_sums: int
    curves: dict[str, Curves]

    def ranking(self) -> list[Curves]:
        """Order the cuts by their final accuracy, the best first."""
        return sorted(self.curves.values(), key=lambda curves: -curves.final)


@dataclass(frozen=True)
class Attempt:
    cut: str
    fed: tuple[str, ...]
    written: tuple[str, ...]
    right: bool


@dataclass(frozen=True)
class AnsweredSum:
    left: int
    right: int
    # Whether it belongs to the tenth of all sums that training never used.
    held_out: bool
    attempts: tuple[Attempt, ...]

    @property
    def total(self) -> int:
        return self.left + self.right


@cache
def addition_experiment() -> AdditionExperiment:
    """Read the recorded training of the adders."""
    with open_recorded("addition") as content:
        results, recipe = content["results"], content["settings"]
        curves = {}
        for cut in CUTS:
            run = results["cuts"][cut]
            accuracy, bits = (
                np.array(run[key], float).reshape(len(content["seed"]), len(results["steps"]))
                for key in ("accuracy", "bits")
            )
            curves[cut] = Curves(
                cut,
                accuracy,
                bits,
                tuple(run["right_digits"]),
                run["shipped_seed"],
                tuple(run["by_length"]),
                run["vocab_size"],
            )
        steps, seeds = tuple(results["steps"]), tuple(content["seed"])
        return AdditionExperiment(steps, seeds, recipe["held_out_sums"], curves)


def read_sum(text: str) -> tuple[int, int]:
    """Read the two numbers of a typed sum, or explain why the adders cannot take it.

    >>> read_sum("1,234 + 567"), read_sum("1 234+007 = ?")
    ((1234, 567), (1234, 7))
    """
    taught = f"These models learned to add whole numbers from 0 to {LARGEST:,} only."
    if re.search(r"[-−–]\s*[0-9]", text):
        raise TokenglassError(f"{taught} They have no token for a minus sign.")
    match = _SUM.fullmatch(text)
    if match is None:
        raise TokenglassError("Type two whole numbers with a plus between them, like 1,234 + 567.")
    left, right = (re.sub(r"\D", "", number).lstrip("0") or "0" for number in match.groups())
    if max(len(left), len(right)) > len(str(LARGEST)):
        raise TokenglassError(taught)
    return int(left), int(right)


def answer_sum(text: str) -> AnsweredSum:
    """Ask each shipped adder a sum such as '1,234 + 567'."""
    left, right = read_sum(text)
    attempts = []
    for cut in CUTS:
        fed, written = shipped_adder(cut).answer(left, right)
        is_right = "".join(written) == str(left + right)
        attempts.append(Attempt(cut, tuple(fed), tuple(written), is_right))
    held_out = bool(is_held_out(np.array([[left, right]]))[0])
    return AnsweredSum(left, right, held_out, tuple(attempts))

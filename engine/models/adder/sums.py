"""The sums that the adders learn from, and how each way of cutting numbers writes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...tokenizers.loading import load_tokenizer
from ...tokenizers.text.digit_schemes import SCHEMES, cut_digits

Integers = NDArray[np.int64]

CUTS = {"course": "the course tokeniser", "gpt2": "GPT-2's tokeniser", **SCHEMES}
PLUS = "+"
EQUALS = "="
END = "\n"
PADDING = -1
MOST_DIGITS = 4
LARGEST = 10**MOST_DIGITS - 1
_HELD_OUT_ONE_IN = 10
_ROUND_SHARE = 0.2


def is_held_out(pairs: Integers) -> NDArray[np.bool_]:
    """Tell which sums are held out: a tenth, scattered by a hash, with a+b and b+a together.

    The sums of two single digits are all taught, as they are to a child: they are the facts that
    every longer sum is made of, and a tenth of so few would measure nothing.
    """
    key = (pairs.min(-1) * (LARGEST + 1) + pairs.max(-1)).astype(np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
        key *= np.uint64(multiplier)
        key ^= key >> np.uint64(32)
    held_out: NDArray[np.bool_] = (key % np.uint64(_HELD_OUT_ONE_IN) == 0) & (pairs.max(-1) > 9)
    return held_out


def _numbers_with(random: np.random.Generator, digits: Integers) -> Integers:
    """Draw a random number of each of these lengths."""
    return random.integers(np.where(digits == 1, 0, 10 ** (digits - 1)), 10**digits)


def draw_sums(random: np.random.Generator, count: int, *, held_out: bool = False) -> Integers:
    """Draw [count, 2] numbers to add, all from one side of the split.

    Every length is as likely as any other, and some sums are of round numbers. Drawn evenly from 0
    to 9,999, the short and round ones that people type first would hardly ever occur.
    """
    pairs = np.empty((0, 2), np.int64)
    while len(pairs) < count:
        digits = random.integers(1, MOST_DIGITS + 1, (2 * count, 2))
        drawn = _numbers_with(random, digits)
        is_round = random.random((2 * count, 1)) < _ROUND_SHARE
        leading_digits = random.integers(1, 3, digits.shape)
        drawn -= drawn % 10 ** (np.maximum(digits - leading_digits, 0) * is_round)
        pairs = np.concatenate([pairs, drawn[is_held_out(drawn) == held_out]])
    return pairs[:count]


def sums_of_length(random: np.random.Generator, digits: int, count: int) -> Integers:
    """Draw held-out sums whose longer number has this many digits, or all 100 of single digits."""
    if digits == 1:
        return np.indices((10, 10), np.int64).reshape(2, -1).T
    pairs = np.empty((0, 2), np.int64)
    while len(pairs) < count:
        drawn = draw_sums(random, count, held_out=True)
        longer = drawn.max(1)
        pairs = np.concatenate(
            [pairs, drawn[(longer >= 10 ** (digits - 1)) & (longer < 10**digits)]]
        )
    return pairs[:count]


def cutter(cut: str) -> Callable[[int], list[str]]:
    """Give a function that cuts a number into tokens. Only training needs it."""
    if cut in SCHEMES:
        return lambda number: cut_digits(str(number), cut)
    tokenizer = load_tokenizer(cut)
    return lambda number: [tokenizer.decode([token]) for token in tokenizer.encode(str(number))]


@dataclass(frozen=True)
class Notation:
    """Holds one way of cutting numbers, whose vocabulary has only the tokens of sums."""

    vocabulary: Sequence[str]
    # [number, place]: the ids of each number up to the largest answer, then padding.
    number_ids: Integers

    @classmethod
    def of(cls, cut: str) -> "Notation":
        numbers = list(map(cutter(cut), range(2 * LARGEST + 1)))
        vocabulary = [PLUS, EQUALS, END, *sorted({piece for cut in numbers for piece in cut})]
        id_of = {piece: token_id for token_id, piece in enumerate(vocabulary)}
        number_ids = np.full((len(numbers), max(map(len, numbers))), PADDING)
        for row, pieces in zip(number_ids, numbers, strict=True):
            row[: len(pieces)] = [id_of[piece] for piece in pieces]
        return cls(vocabulary, number_ids)

    @cached_property
    def longest_row(self) -> int:
        """Count the most tokens in a sum: two numbers, the answer, plus, equals and the end."""
        lengths = (self.number_ids != PADDING).sum(1)
        return int(2 * lengths[: LARGEST + 1].max() + lengths.max() + 3)

    def rows(self, pairs: Integers) -> tuple[Integers, NDArray[np.bool_]]:
        """Write each 'a+b=c' and its end as ids, padded on the right, and flag the answer's."""
        plus, equals, end = (np.full((len(pairs), 1), sign) for sign in range(3))
        left, right, total = (self.number_ids[numbers] for numbers in (*pairs.T, pairs.sum(1)))
        ids = np.hstack([left, plus, right, equals, total, end])
        order = np.argsort(ids == PADDING, axis=1, kind="stable")
        order = order[:, : self.longest_row]
        in_answer = order >= ids.shape[1] - total.shape[1] - 1
        ids = np.take_along_axis(ids, order, 1)
        return np.maximum(ids, 0), in_answer & (ids != PADDING)

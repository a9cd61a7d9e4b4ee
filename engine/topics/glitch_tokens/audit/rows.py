"""Do a few rows still look as they were initialised?

People start a new row as the mean, as a copy, as an average of its pieces, or as random numbers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ....models.base import EmbeddingTable, Floats
from ....models.similarity import blocks, lengths, sample_of, unit
from ....progress import Progress
from ....tokenizers.base import Tokenizer
from ....tokenizers.extension import continued_pieces

Start = Literal["mean", "zero", "copy", "blend"]

# As a share of a typical row's distance from the mean. Twenty steps of AdamW at 1e-4 moved a new
# row of GPT-2 by 0.006, and forty at 1e-3 moved those of the tests' small model by 0.29 or more.
NEARLY_A_COPY = 0.05
# How often a row of random numbers may be taken for a learned one.
_FALSE_ALARMS = 0.001
# In a narrower table, random rows resemble one another as much as learned ones do.
_WIDTH_TO_TELL_NOISE = 256
# The standard deviation of the random numbers with which transformers starts a row.
_INITIAL_DEVIATION = 0.02
_LONGEST_PIECE_BYTES = 32


@dataclass(frozen=True)
class Look:
    """How one embedding row compares with the rest of its table.

    Distances are shares of a typical row's distance from the mean.
    """

    from_mean: float
    nearest: int
    from_nearest: float
    # From the nearest weighted sum of the rows of its pieces; infinite if that cannot be told.
    from_pieces: float
    length: float
    # Whether some other row is more like it than chance would make one.
    has_relatives: bool
    is_noise: bool
    # In a narrow table, only its length can show that a row is no longer random numbers.
    may_be_noise: bool

    @property
    def resembles(self) -> Start | None:
        """Name the way of starting a row from which this one can hardly be told, if any."""
        distances: dict[Start, float] = {
            "mean": self.from_mean,
            "zero": self.length,
            "copy": self.from_nearest,
            "blend": self.from_pieces,
        }
        return next((start for start in distances if distances[start] < NEARLY_A_COPY), None)

    @property
    def looks_as_it_began(self) -> bool:
        return self.resembles is not None or self.is_noise or self.may_be_noise

    @property
    def seems_learned(self) -> bool:
        return self.has_relatives and not self.looks_as_it_began

    @property
    def is_surely_learned(self) -> bool:
        """Tell whether the row seems learned, and is not even a rough blend of its pieces.

        Tuning moves the pieces that a row was blended from, so a blend becomes a rough one.
        """
        return self.seems_learned and self.from_pieces > self.length / 2


def mean_row(table: EmbeddingTable, progress: Progress) -> Floats:
    total = np.zeros(table.shape[1])
    for _, rows in blocks(table, progress):
        total += rows.sum(0)
    return (total / len(table)).astype(np.float32)


def looks(
    table: EmbeddingTable, tokenizer: Tokenizer, ids: Sequence[int], progress: Progress
) -> dict[int, Look]:
    """Compare each id's row with the mean, its nearest row and the rows of its pieces."""
    if not ids:
        return {}
    mean, own = mean_row(table, progress), table[ids]
    spread = max(float(np.median(lengths(table[sample_of(len(table))] - mean))), 1e-12)
    nearest, likeness = _neighbours(table, ids, progress)
    from_mean, from_nearest = lengths(own - mean) / spread, lengths(own - table[nearest]) / spread
    # A random row's cosine with any other is about normal, with a variance of 1 / width.
    width = table.shape[1]
    by_chance = math.sqrt(2 * math.log(len(table) / _FALSE_ALARMS) / width)
    # The length of a random row varies by a share of about 1 / sqrt(2 * width).
    growth = lengths(own) / (_INITIAL_DEVIATION * math.sqrt(width)) - 1
    has_initial_length = np.abs(growth) < math.sqrt(-math.log(_FALSE_ALARMS) / width)
    continued = continued_pieces(tokenizer)
    pieces = {token: continued.get(token) or _pieces(tokenizer, token) for token in ids}
    return {
        token: Look(
            float(from_mean[index]),
            int(nearest[index]),
            float(from_nearest[index]),
            from_pieces=_from_blends(own[index], table[pieces[token]]) / spread,
            length=float(lengths(own[index])) / spread,
            has_relatives=bool(likeness[index] > by_chance),
            is_noise=bool(likeness[index] <= by_chance) and width >= _WIDTH_TO_TELL_NOISE,
            may_be_noise=bool(likeness[index] <= by_chance and has_initial_length[index]),
        )
        for index, token in enumerate(ids)
    }


def _pieces(tokenizer: Tokenizer, token: int) -> list[int]:
    """List every older token that is a part of this one's text, however that was cut."""
    text = b" " + tokenizer.vocabulary[token]
    found = {
        tokenizer.id_of.get(spelling[start : start + length])
        for spelling in (text, text.lower())
        for start in range(len(text))
        for length in range(1, _LONGEST_PIECE_BYTES + 1)
    }
    return sorted(
        piece for piece in found - tokenizer.added_ids if piece is not None and piece < token
    )


def _from_blends(row: Floats, pieces: Floats) -> float:
    if not 0 < len(pieces) <= len(row) / 2:  # enough rows can be blended into any row
        return math.inf
    weights = np.linalg.lstsq(pieces.T, row)[0]
    return float(np.linalg.norm(row - weights @ pieces))


def _neighbours(
    table: EmbeddingTable, ids: Sequence[int], progress: Progress
) -> tuple[NDArray[np.intp], Floats]:
    """Find each row's nearest other row, and its highest cosine with any other."""
    own, own_ids = table[ids], np.array(ids)
    own_lengths, directions = lengths(own), unit(own)
    nearest = np.zeros(len(ids), np.intp)
    least = np.full(len(ids), np.inf, np.float32)
    likeness = np.full(len(ids), -1, np.float32)
    for stretch, rows in blocks(table, progress):
        along, row_lengths = rows @ directions.T, lengths(rows)[:, None]
        itself = np.arange(stretch.start, stretch.stop)[:, None] == own_ids
        cosines = np.where(itself, -1, along / np.maximum(row_lengths, 1e-12))
        likeness = np.maximum(likeness, cosines.max(0))
        # The squared distance, less the own row's squared length, which is the same for all.
        distances = np.where(itself, np.inf, row_lengths**2 - 2 * along * own_lengths)
        is_nearer = distances.min(0) < least
        nearest[is_nearer] = stretch.start + distances.argmin(0)[is_nearer]
        least = np.minimum(least, distances.min(0))
    return nearest, likeness

"""Lengths of embedding rows, and cosine similarities between them.

A table is read a block at a time, so that one on disk never has to fit in memory.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import TokenglassError
from ..progress import Progress, ignore_progress
from .base import EmbeddingTable, Floats

RARE_BELOW = 10
FREQUENT_FROM = 1000
# Small enough to stay in the processor's cache between reading it and using it.
_NUMBERS_A_BLOCK = 2**17
_SAMPLED_ROWS = 1024
_TINY = 1e-12


def blocks(
    table: EmbeddingTable,
    progress: Progress = ignore_progress,
    *,
    stop: int | None = None,
    rows_at_once: int | None = None,
) -> Iterator[tuple[slice, Floats]]:
    """Yield each stretch of ids before `stop` in turn, with its rows."""
    stop = len(table) if stop is None else stop
    rows_at_once = rows_at_once or max(_NUMBERS_A_BLOCK // table.shape[1], 1)
    for first in range(0, stop, rows_at_once):
        progress("Reading embeddings", first, stop)
        ids = slice(first, min(first + rows_at_once, stop))
        yield ids, table[ids]


def sample_of(size: int) -> NDArray[np.intp]:
    """Choose evenly spaced ids, enough to estimate what a typical row is like."""
    return np.linspace(0, size - 1, min(size, _SAMPLED_ROWS)).astype(np.intp)


def check_finite(model_name: str, values: NDArray[np.floating]) -> None:
    if not np.isfinite(values).all():
        raise TokenglassError(
            f"The embeddings of {model_name} hold NaN or infinity. Its training has probably "
            "diverged."
        )


def lengths(rows: Floats) -> Floats:
    found: Floats = np.sqrt(np.vecdot(rows, rows))
    return found


def unit(rows: Floats) -> Floats:
    """Scale each row to a length of 1. A row of zeros stays as it is."""
    scaled: Floats = np.divide(rows, np.maximum(lengths(rows), _TINY)[..., None])
    return scaled


def cosine_to(
    table: EmbeddingTable, direction: Floats, progress: Progress = ignore_progress
) -> Floats:
    """Measure each row's cosine similarity to one direction."""
    direction = unit(direction)
    cosines = [
        rows @ direction / np.maximum(lengths(rows), _TINY) for _, rows in blocks(table, progress)
    ]
    return np.concatenate(cosines).clip(-1, 1)


def cosine_to_mean_of(
    table: EmbeddingTable, reference: Sequence[int], progress: Progress = ignore_progress
) -> Floats:
    """Measure each row's cosine similarity to the mean of the reference rows."""
    return cosine_to(table, _sum_of(table, np.array(reference)), progress)


def group_similarity(table: EmbeddingTable, group: NDArray[np.bool_]) -> float | None:
    """Measure the mean similarity of a group's rows to their own mean. An empty one gives None."""
    if not len(ids := np.flatnonzero(group)):
        return None
    direction = unit(_sum_of(table, ids))
    return sum(float((unit(rows) @ direction).sum()) for rows in _some(table, ids)) / len(ids)


def _sum_of(table: EmbeddingTable, ids: NDArray[np.intp]) -> Floats:
    total: Floats = np.sum([rows.sum(0) for rows in _some(table, ids)], axis=0)
    return total


def _some(table: EmbeddingTable, ids: NDArray[np.intp]) -> Iterator[Floats]:
    rows_at_once = max(_NUMBERS_A_BLOCK // table.shape[1], 1)
    return (table[ids[first : first + rows_at_once]] for first in range(0, len(ids), rows_at_once))

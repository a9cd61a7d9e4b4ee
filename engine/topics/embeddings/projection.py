"""The vocabulary on a flat map: the first two principal components of the input embeddings."""

from dataclasses import dataclass

import numpy as np

from ...errors import TokenglassError
from ...models.base import Embeddings, Floats
from ...models.distributions import largest
from ...models.nearness import nearness
from ...models.similarity import blocks, check_finite, sample_of
from ...progress import Progress, ignore_progress
from ...shared_cache import cached_on_owner

# An exact fit takes rows × width² steps: about a second for GPT-2, far more for an 8B.
_WIDEST_EXACT = 1024
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class FlatMap:
    # [tokens, 2], by id.
    places: Floats
    # The share of the rows' variance that lies along each axis.
    shares: tuple[float, float]
    # Whether the axes were fitted to a sample of the rows. The shares are of all rows either way.
    is_sampled: bool


@cached_on_owner()
def flat_map(model: Embeddings, *, progress: Progress = ignore_progress) -> FlatMap:
    """Project each token's embedding onto the first two principal components.

    Rows past the vocabulary are padding, and are left out.
    """
    table, size = model.input_embeddings, model.tokenizer.size
    axes, origin = model.map_axes or fit_axes(model, progress)
    places, total, squares = np.empty((size, 2), np.float32), np.zeros(len(origin)), 0.0
    for ids, rows in blocks(table, progress, stop=size):
        moved = rows - origin
        places[ids] = moved @ axes
        total += moved.sum(0)
        squares += float(np.vecdot(moved, moved).sum())
    check_finite(model.name, places[:, 0])
    variance = max(squares / size - float(np.square(total / size).sum()), 1e-30)
    first, second = (places.var(0, dtype=np.float64) / variance).tolist()
    return FlatMap(places - places.mean(0), (first, second), table.shape[1] > _WIDEST_EXACT)


def fit_axes(model: Embeddings, progress: Progress = ignore_progress) -> tuple[Floats, Floats]:
    """Find the first two principal components, as [width, 2], and a row near the mean."""
    table, size = model.input_embeddings, model.tokenizer.size
    if min(size, table.shape[1]) < 2:
        raise TokenglassError(f"The embeddings of {model.name} are too small to make a map of.")
    sample = table[sample_of(size)]
    check_finite(model.name, sample)
    origin = sample.mean(0)
    if table.shape[1] > _WIDEST_EXACT:
        axes = _axes_of_a_sample(sample - origin)
    else:
        axes = _axes(model, origin, progress)
    # Either sign is right, so one is fixed for every machine to draw the same map.
    return axes * np.sign(axes[np.abs(axes).argmax(0), [0, 1]]), origin


def neighbours_on_map(model: Embeddings, token: int, count: int) -> int:
    """Count how many of a token's nearest embeddings are also its nearest points on the map."""
    places = flat_map(model).places
    on_the_map = largest(-np.hypot(*(places - places[token]).T), count + 1)
    return len({other for other, _ in nearness(model, token, count).by_embedding} & {*on_the_map})


def _axes(model: Embeddings, origin: Floats, progress: Progress) -> Floats:
    """Fit the axes to the covariance, centred on a row near the mean to keep precision."""
    table, size = model.input_embeddings, model.tokenizer.size
    total, products = np.zeros(len(origin)), np.zeros((len(origin), len(origin)))
    for _, rows in blocks(table, progress, stop=size, rows_at_once=_ROWS_AT_ONCE):
        moved = rows - origin
        total += moved.sum(0)
        products += moved.T @ moved
    check_finite(model.name, total)
    _, vectors = np.linalg.eigh(products - np.outer(total, total) / size)
    return vectors[:, [-1, -2]].astype(np.float32)


def _axes_of_a_sample(centred: Floats) -> Floats:
    """Fit the axes to the Gram matrix, which is the smaller with fewer rows than columns."""
    _, weights = np.linalg.eigh(centred @ centred.T)
    axes: Floats = np.linalg.qr(centred.T @ weights[:, [-1, -2]]).Q
    return axes

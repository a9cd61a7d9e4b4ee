"""How far did fine-tuning move each row, apart from what it does to rows that it never uses?

Weight decay shrinks every row. And the output rows of tokens that never come up are all pushed
the same way, under Adam often further than a trained row moves. Neither is learning.
"""

from collections.abc import Sequence

import numpy as np

from ....errors import TokenglassError
from ....models.base import Embeddings, EmbeddingTable, Floats, RowIds
from ....models.similarity import blocks, lengths, sample_of, unit
from ....progress import Progress
from .rows import mean_row

# As a share of the row's own length. Rounding to bfloat16 alone gives about 0.002.
_UNMOVED = 0.004
_SMALLEST_FLOAT16 = 6e-8
# The cosine of a row's change with the shared push. In the tests' small model it is 0.74 or more
# for tokens that never came up, and below zero for those that did.
_ONLY_PUSHED = 0.6
# Only being the right answer turns a row against the push.
_PULLED = -0.2
_SHARED_TOKENS_NEEDED = 0.9


class Movement:
    """Measure how far each row of one embedding table moved during fine-tuning.

    `unused` lists the ids that no text can hold, whose rows show what mere absence does.
    """

    def __init__(
        self, before: EmbeddingTable, after: EmbeddingTable, unused: Sequence[int] = ()
    ) -> None:
        self._before, self._after = before, after
        self.rows = min(len(before), len(after))
        sample = sample_of(self.rows)
        start = before[sample]
        self._typical_length = max(float(np.median(lengths(start))), 1e-12)
        change = _turn(start, after[sample])
        # With no weight decay, only the input rows of tokens that came up change at all, so the
        # first ids, which are the commonest, are compared too.
        self.is_frozen = all(
            np.allclose(after[ids], before[ids], rtol=_UNMOVED, atol=_SMALLEST_FLOAT16)
            for ids in (sample, slice(len(sample)))
        )
        # Most of a vocabulary is rare in a narrow text, so the usual change is the push. After a
        # broad one, only the unused rows show it. They already point the way that they are pushed,
        # so their whole change is taken.
        self._push = _shared_direction(change)
        if not self.knows_push and (ids := [token for token in unused if token < self.rows]):
            self._push = _shared_direction(after[ids] - before[ids])

    @property
    def knows_push(self) -> bool:
        return not self.is_frozen and bool(self._push.any())

    def distances(self, ids: RowIds) -> Floats:
        """Measure each row's movement, in lengths of a typical row. The base must have the rows."""
        start = self._before[ids]
        change, push = _turn(start, self._after[ids]), self._push_on(start)
        pushed = np.maximum(np.vecdot(change, push), 0)[:, None] * push
        return lengths(change - pushed) / self._typical_length

    def every_distance(self, progress: Progress) -> Floats:
        stretches = blocks(self._before, progress, stop=self.rows)
        return np.concatenate([self.distances(ids) for ids, _ in stretches])

    def unmoved(self, ids: Sequence[int]) -> set[int]:
        """Find the rows that changed by no more than rounding would change them."""
        shared = [token for token in ids if token < self.rows]
        start = self._before[shared]
        is_still = lengths(_turn(start, self._after[shared])) <= _UNMOVED * lengths(start)
        return {token for token, still in zip(shared, is_still, strict=True) if still}

    def pushed_and_pulled(
        self, ids: Sequence[int], progress: Progress
    ) -> tuple[set[int], set[int]]:
        """Find the rows that only drifted as unused rows do, and those that moved against that.

        A row that the base lacks is taken to have begun as the mean, the library's default.
        """
        if not ids or not self.knows_push:
            return set(), set()
        is_shared = np.array(ids) < self.rows
        start = np.empty((len(ids), self._before.shape[1]), np.float32)
        start[is_shared] = self._before[np.array(ids)[is_shared]]
        if not is_shared.all():
            start[~is_shared] = mean_row(self._before, progress)
        cosines = np.vecdot(unit(_turn(start, self._after[ids])), self._push_on(start))
        tokens = np.array(ids)
        # The mean is only a guess at the start, and a wrong guess can look like a pull.
        pulled = tokens[is_shared & (cosines < _PULLED)]
        return set(tokens[cosines > _ONLY_PUSHED].tolist()), set(pulled.tolist())

    def _push_on(self, rows: Floats) -> Floats:
        """Give the direction in which the shared push turns each row."""
        return unit(_turn(rows, rows + self._push))


def check_base(model: Embeddings, base: Embeddings) -> None:
    """Refuse a base model whose width or vocabulary shows that it is not this model's."""
    widths = model.input_embeddings.shape[1], base.input_embeddings.shape[1]
    if widths[0] != widths[1]:
        raise TokenglassError(
            f"{base.name} cannot be the base of {model.name}: its rows have {widths[1]:,} "
            f"numbers, not {widths[0]:,}."
        )
    pairs = list(zip(model.tokenizer.vocabulary, base.tokenizer.vocabulary, strict=False))
    same = sum(ours == theirs for ours, theirs in pairs)
    if same < _SHARED_TOKENS_NEEDED * len(pairs):
        raise TokenglassError(
            f"{base.name} cannot be the base of {model.name}: only {same:,} of {len(pairs):,} ids "
            "stand for the same token in both."
        )


def _shared_direction(changes: Floats) -> Floats:
    """Find the direction that the changes share, or zero if they have none."""
    usual = unit(changes).mean(0)
    return unit(usual) if lengths(usual) > _ONLY_PUSHED else np.zeros_like(usual)


def _turn(before: Floats, after: Floats) -> Floats:
    """Give each row's change, less the part along the row, which is all that weight decay makes."""
    change, direction = after - before, unit(before)
    turn: Floats = change - np.vecdot(change, direction)[:, None] * direction
    return turn

"""Which tokens did training never reach, and why?

The kinds and the scores follow Land and Bartolo, "Fishing for Magikarp" (EMNLP 2024).
"""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...errors import TokenglassError
from ...progress import Progress, ignore_progress
from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.byte_level import INVALID_UTF8_BYTES
from ...tokenizers.text.labels import is_whole_text
from ..base import Embeddings, Floats
from ..similarity import (
    FREQUENT_FROM,
    RARE_BELOW,
    blocks,
    check_finite,
    cosine_to,
    cosine_to_mean_of,
    group_similarity,
    lengths,
)
from .counts import CorpusCounts, counts_of

INVALID_BYTE = "Invalid byte"
MISSING_BYTE = "Byte that the corpus lacks"
SWALLOWED = "Swallowed by a longer merge"
ABSENT = "Absent from the model's text"
ORDINARY = "Ordinary"

KINDS = ("ordinary", "single-byte", "partial-utf8", "unreachable", "special", "padding")
# The share of the ordinary tokens that the paper goes on to verify.
CANDIDATE_SHARE = 0.02
# Reserved tokens count as unused when their rows are this alike: 13 of SmolLM2's are at 1.000.
_COLLAPSED = 0.99
# Such as BERT's [unused17].
_NAMED_UNUSED = re.compile(rb"[\[<]\|?(unused|reserved)[a-z_]*\d+\|?[\]>]")


@dataclass(frozen=True)
class Unused:
    """Lists rows that training cannot have used."""

    ids: tuple[int, ...]
    # Which they are, in one word and in full.
    noun: str
    why: str


@dataclass(frozen=True)
class Scan:
    """Holds a kind and a score for every embedding row, by id. A lower score is more suspect."""

    kinds: tuple[str, ...]
    scores: NDArray[np.floating]
    # The rows known to be unused, which the score is measured from.
    reference: tuple[int, ...]
    # What the score is, in words.
    indicator: str

    def ranking(self, *, every_kind: bool = False) -> list[int]:
        """List the ordinary tokens, or those of every kind, the most suspect first."""
        return list(self._order if every_kind else self._ordinary)

    def candidates(self) -> list[int]:
        """List the most suspect 2% of the ordinary tokens."""
        return self._ordinary[: math.ceil(len(self._ordinary) * CANDIDATE_SHARE)]

    @cached_property
    def _order(self) -> list[int]:
        return list(np.argsort(self.scores, kind="stable").tolist())

    @cached_property
    def _ordinary(self) -> list[int]:
        return [row for row in self._order if self.kinds[row] == "ordinary"]


@dataclass(frozen=True)
class Groups:
    """Counts the rare and the frequent tokens, and says how alike each group's rows are."""

    rare: int
    never: int
    frequent: int
    rare_similarity: float | None
    frequent_similarity: float | None


@dataclass(frozen=True)
class DetectorCheck:
    """Says how well the score finds the rare tokens. A figure with nothing to divide by is None."""

    threshold: float
    flagged: int
    precision: float | None
    recall: float | None


@cached_on_owner()
def scan(model: Embeddings, *, progress: Progress = ignore_progress) -> Scan:
    """Score how untrained each token looks, from the embeddings alone."""
    kinds = tuple(_kind(model.tokenizer, row) for row in range(len(model.output_embeddings)))
    unused = unused_rows(model)
    if model.tied and unused:
        scores = 1 - similarity_to_unused(model, progress=progress)
        return Scan(kinds, scores, unused.ids, f"cosine distance to the mean row of {unused.why}")
    # An input row that is never read gets no gradient, so weight decay shrinks it towards zero.
    indicator = "length of the input embedding"
    if model.tied:
        indicator += " (a weak sign here: the rows are tied, and none is known to be unused)"
    scores = np.concatenate([lengths(rows) for _, rows in blocks(model.input_embeddings, progress)])
    check_finite(model.name, scores[: len(kinds)])
    return Scan(kinds, scores[: len(kinds)], (), indicator)


@cached_on_owner()
def unused_rows(model: Embeddings) -> Unused | None:
    """Find rows that training cannot have used, which show what an untrained row looks like."""
    tokenizer, table = model.tokenizer, model.output_embeddings
    invalid = [tokenizer.id_of.get(bytes([byte])) for byte in INVALID_UTF8_BYTES]
    if rows := tuple(row for row in invalid if row is not None):
        return Unused(rows, "bytes", "the bytes that valid UTF-8 never has")
    if rows := tuple(row for row in range(len(table)) if not tokenizer.has(row)):
        return Unused(rows, "rows", "the padding past the vocabulary")
    named = enumerate(tokenizer.vocabulary)
    if rows := tuple(row for row, data in named if _NAMED_UNUSED.fullmatch(data)):
        return Unused(rows, "tokens", "the tokens that are named as unused")
    reserved = np.array(sorted(tokenizer.special_ids - {model.start_id}), np.intp)
    if len(reserved) > 1:
        embeddings = table[reserved]
        alike = reserved[cosine_to(embeddings, np.median(embeddings, axis=0)) > _COLLAPSED]
        if len(alike) > 1:
            return Unused(
                tuple(alike.tolist()), "tokens", "the reserved tokens whose rows are all alike"
            )
    return None


@cached_on_owner()
def similarity_to_unused(model: Embeddings, *, progress: Progress = ignore_progress) -> Floats:
    """Measure each output row's cosine similarity to the mean of the unused rows.

    Output rows are used because training pushes all of those that it never needs the same way.
    """
    unused = unused_rows(model)
    if unused is None:
        raise TokenglassError(f"No row of {model.name} is known to be unused.")
    cosines = cosine_to_mean_of(model.output_embeddings, unused.ids, progress)
    check_finite(model.name, cosines)
    return cosines


@cached_on_owner(8)
def accuracy(
    model: Embeddings,
    up_to: float | None = None,
    rare_below: int = RARE_BELOW,
    corpus: CorpusCounts | None = None,
) -> DetectorCheck:
    """Check the rows that score `up_to` or less (by default the lowest 2%) against the counts.

    The reference rows are left out, since they define the score.
    """
    found, counts = scan(model), counts_of(model, corpus)
    checked = np.setdiff1d(np.arange(len(counts)), found.reference)
    scores, rare = found.scores[checked], counts[checked] < rare_below
    up_to = float(np.quantile(scores, CANDIDATE_SHARE)) if up_to is None else up_to
    flagged, hits = int((scores <= up_to).sum()), int((rare & (scores <= up_to)).sum())
    return DetectorCheck(
        up_to,
        flagged,
        precision=hits / flagged if flagged else None,
        recall=hits / int(rare.sum()) if rare.any() else None,
    )


@cached_on_owner(8)
def groups(
    model: Embeddings, rare_below: int = RARE_BELOW, corpus: CorpusCounts | None = None
) -> Groups:
    """Count the rare and the frequent tokens, and measure how alike each group's rows are."""
    counts = counts_of(model, corpus)
    rare, frequent = counts < rare_below, counts >= FREQUENT_FROM
    return Groups(
        rare=int(rare.sum()),
        never=int((counts == 0).sum()),
        frequent=int(frequent.sum()),
        rare_similarity=group_similarity(model.output_embeddings, rare),
        frequent_similarity=group_similarity(model.output_embeddings, frequent),
    )


@cached_on_owner(8)
def causes(
    model: Embeddings, rare_below: int = RARE_BELOW, corpus: CorpusCounts | None = None
) -> tuple[str, ...]:
    """Say why each token is rare, from its bytes, the merges and the counts.

    A rare token was swallowed if the model did see its text, inside longer tokens built from it.
    """
    counts, tokenizer = counts_of(model, corpus).tolist(), model.tokenizer
    seen_inside = list(counts)
    # Latest merge first, so that each token's total is whole before its parts get it.
    for (left, right), (_, merged) in reversed(tokenizer.merges.items()):
        seen_inside[left] += seen_inside[merged]
        seen_inside[right] += seen_inside[merged]

    def cause(token_id: int, data: bytes) -> str:
        if len(data) == 1 and data[0] in INVALID_UTF8_BYTES:
            return INVALID_BYTE
        if counts[token_id] >= rare_below:
            return ORDINARY
        if seen_inside[token_id] - counts[token_id] >= max(counts[token_id], RARE_BELOW):
            return SWALLOWED
        return MISSING_BYTE if len(data) == 1 else ABSENT

    return tuple(cause(token_id, data) for token_id, data in enumerate(tokenizer.vocabulary))


def _kind(tokenizer: Tokenizer, row: int) -> str:
    if not tokenizer.has(row):
        return "padding"
    if row in tokenizer.special_ids:
        return "special"
    data = tokenizer.vocabulary[row]
    if len(data) == 1:
        return "single-byte"
    if not is_whole_text(data):
        return "partial-utf8"
    return "ordinary" if row in tokenizer.reachable else "unreachable"

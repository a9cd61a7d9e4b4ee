"""Measure what each size of vocabulary saves, and how many of its tokens stay rare."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ...progress import Progress, ignore_progress, one_step
from ...tokenizers.base import Tokenizer
from .learning import learn
from .steps import Learning

# A token that is seen fewer times than this is rare.
RARE_BELOW = 10

_BPE_POINTS = 60
# WordPiece and Unigram have to be trained again for each.
_RETRAINED_POINTS = 6


@dataclass(frozen=True)
class AtSize:
    size: int
    training_tokens: int
    held_out_tokens: int
    # How many learned tokens are rare in the training text, as it is cut at this size.
    rare: int


def count_held_out(
    tokenizer: Tokenizer, passages: Sequence[str], progress: Progress = ignore_progress
) -> Counter[int]:
    """Count how often each token occurs in the passages."""
    counts: Counter[int] = Counter()
    for _, ids in tokenizer.encode_many(passages, progress=progress):
        counts.update(ids)
    return counts


def training_counts(learning: Learning, progress: Progress = ignore_progress) -> Counter[int]:
    """Count how often each token occurs in the training text, once training is over."""
    if learning.lengths:
        return _bpe_rarity(learning)[1]
    counts: Counter[int] = Counter()
    times = list(learning.corpus.words.values())
    tokenizer = learning.trained.tokenizer
    for index, ids in tokenizer.encode_many(list(learning.corpus.words), progress=progress):
        for token_id in ids:
            counts[token_id] += times[index]
    return counts


def count_rare(learning: Learning, counts: Counter[int]) -> int:
    learned = range(learning.trained.alphabet, len(learning.trained.tokens))
    return sum(counts[token_id] < RARE_BELOW for token_id in learned)


def size_curve(learning: Learning, progress: Progress = ignore_progress) -> list[AtSize]:
    """Measure the tokeniser at sizes from its alphabet up to its own."""
    trained, corpus = learning.trained, learning.corpus
    smallest = trained.size - trained.learned
    if learning.lengths:
        held_out = _bpe_held_out_lengths(learning, progress)
        rare, _ = _bpe_rarity(learning)
        return [
            AtSize(smallest + done, learning.lengths[done], held_out[done], rare[done])
            for done in _spaced(smallest, trained.learned, _BPE_POINTS)
        ]
    curve, steps = {}, _spaced(smallest, trained.learned, _RETRAINED_POINTS)
    for number, learned in enumerate(steps):
        inside = one_step(progress, "Training at each size", number, len(steps))
        one = learning if learned == trained.learned else learn(corpus, learned, progress=inside)
        counts = training_counts(one, inside)
        tokens = count_held_out(one.trained.tokenizer, corpus.held_out, inside).total()
        size = smallest + one.trained.learned
        curve[size] = AtSize(size, counts.total(), tokens, count_rare(one, counts))
    return [curve[size] for size in sorted(curve)]


def _spaced(smallest: int, learned: int, points: int) -> list[int]:
    """Choose numbers of learned tokens whose vocabularies are evenly spaced on a log scale."""
    growth = (smallest + learned) / smallest
    sizes = (round(smallest * growth ** (point / (points - 1))) for point in range(points))
    return sorted({size - smallest for size in sizes})


def _bpe_held_out_lengths(learning: Learning, progress: Progress) -> list[int]:
    """Give the held-out text's length after each merge, by undoing the merges from the last."""
    trained = learning.trained
    counts = count_held_out(trained.tokenizer, learning.corpus.held_out, progress)
    changes = [counts.total()]
    for rank, (left, right, _) in reversed(list(enumerate(trained.merges))):
        uses = counts[trained.alphabet + rank]
        counts[left] += uses
        counts[right] += uses
        changes.append(uses)
    return list(accumulate(changes))[::-1]


def _bpe_rarity(learning: Learning) -> tuple[list[int], Counter[int]]:
    """Give the number of rare tokens after each merge, and the learned tokens' final counts."""
    trained, lengths = learning.trained, learning.lengths
    counts: Counter[int] = Counter()
    rare = [0]
    for rank, (left, right, _) in enumerate(trained.merges):
        counts[trained.alphabet + rank] = uses = lengths[rank] - lengths[rank + 1]
        rare.append(rare[-1] + (uses < RARE_BELOW))
        for half in (left, right):
            if half >= trained.alphabet:
                rare[-1] += counts[half] - uses < RARE_BELOW <= counts[half]
                counts[half] -= uses
    return rare, counts

"""What the animations show of each step of training."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ...bpe.plain_unigram import Round
from .corpus import Corpus
from .trained import Trained

WATCHED_MERGES = 100
# How many pairs are listed at each step.
RIVALS = 6
NO_PAIRS = "every word is now a single token, so no pair is left. Give it more text to learn more."


@dataclass(frozen=True)
class Candidate:
    """A pair that could be merged next."""

    left: bytes
    right: bytes
    count: int
    # For WordPiece, how often each half occurs.
    halves: tuple[int, int] | None = None

    @property
    def score(self) -> Fraction:
        left, right = self.halves or (1, 1)
        return Fraction(self.count, left * right)


@dataclass(frozen=True)
class Learning:
    """The result of training: the tokeniser, and how it came about."""

    corpus: Corpus
    trained: Trained
    # Why it learned fewer tokens than were asked for, if it did.
    stopped: str = ""
    # Where the method was not the textbook's, a sentence that says how.
    method: str = ""
    # The best pairs before each of the first merges, the winner first; and those after the last.
    candidates: Sequence[Sequence[Candidate]] = ()
    next_candidates: Sequence[Candidate] = ()
    # For BPE, the corpus's length in tokens before any merge, and after each.
    lengths: Sequence[int] = ()
    rounds: Sequence[Round] = field(default=(), repr=False)

    def passed_over(self, done: int) -> Candidate | None:
        """Give the best pair after `done` merges, if a textbook's own merge was taken instead."""
        rivals = self.candidates[done]
        # The trainer compares floats, in which two huge fractions may tie.
        return next((one for one in rivals if float(one.score) > float(rivals[0].score)), None)

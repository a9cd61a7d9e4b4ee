"""Tasks to do by hand that grade themselves. One seed always gives the same tasks."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from ...bpe import plain_trainer, plain_wordpiece
from ...pictures.parts import Inline, counted, plain_chip

Word = tuple[str, ...]
Pair = tuple[str, str]

# Words that share many letters. Changing these, or how they are drawn, changes tasks already set.
_FAMILIES = (
    ("sing", "ring", "rings", "sting", "string", "singer", "resting", "tin", "rinse", "sister"),
    ("rat", "rate", "later", "late", "eater", "treat", "tear", "alter", "relate", "teller"),
    ("band", "sand", "stand", "ants", "banana", "tan", "stands", "bats", "sandbank", "tanks"),
    ("seen", "need", "sent", "tent", "dense", "tense", "nested", "teens", "steed", "sentence"),
    ("mice", "nice", "rice", "ice", "crime", "mince", "nicer", "miner", "mine", "rein"),
    ("cool", "loop", "pool", "tool", "stool", "stop", "spool", "loot", "tops", "scoop"),
)
_WORDS = 5
_MERGES = 6
_HIGHEST_COUNT = 9


@dataclass(frozen=True)
class Graded:
    is_right: bool
    # Sentences that say why.
    reasons: Sequence[Inline]


@dataclass(frozen=True)
class MergeTask:
    """Pick the next merge, given the words as they are now cut and their counts."""

    words: dict[Word, int]

    @property
    def counts(self) -> Counter[Pair]:
        return _pair_counts(self.words)

    def grade(self, picked: Pair) -> Graded:
        (best, _), *_ = self.counts.most_common()
        if picked == best:
            return Graded(True, [[*self._sum(best), " No other pair is as common."]])
        in_words = {pair: sum(pair in pairwise(w) for w in self.words) for pair in (picked, best)}
        hint = "BPE merges the commonest pair."
        if in_words[picked] >= in_words[best]:
            hint = (
                "Add up the words' counts: it does not matter how many different words have a pair."
            )
        return Graded(False, [self._sum(picked), ["But ", *self._sum(best)], hint])

    def _sum(self, pair: Pair) -> list[Inline]:
        terms = [
            f"{count} in “{''.join(word)}”"
            for word, count in self.words.items()
            for one in pairwise(word)
            if one == pair
        ]
        times = counted(self.counts[pair], "time")
        return [pair_inline(pair), f" is seen {times}: {' + '.join(terms)}."]


@dataclass(frozen=True)
class CutTask:
    """Cut a new word, given the merges in the order in which they were learned."""

    merges: Sequence[Pair]
    word: str

    def steps(self) -> list[tuple[int, Pair, Word]]:
        """List each merge that applies, by its number from 1, with the cut that it leaves."""
        cut, steps = tuple(self.word), []
        for number, pair in enumerate(self.merges, 1):
            if pair in pairwise(cut):
                cut = plain_wordpiece.replace(cut, pair)
                steps.append((number, pair, cut))
        return steps

    def grade(self, typed: str) -> Graded:
        """Grade an answer whose tokens are parted by spaces or signs, such as "s ing er"."""
        tokens = tuple("".join(c if c.isalpha() else " " for c in typed.lower()).split())
        if "".join(tokens) != self.word:
            return Graded(
                False, [f"Your tokens must spell “{self.word}”, with spaces between them."]
            )
        steps = self.steps()
        working: list[Inline] = [
            [f"Merge {number}, ", pair_inline(pair), ", gives ", cut_inline(cut)]
            for number, pair, cut in steps
        ]
        if tokens == steps[-1][2]:
            return Graded(True, working)
        return Graded(False, [self._mistake(tokens), *working])

    def _mistake(self, tokens: Word) -> Inline:
        known = {*self.word, *map("".join, self.merges)}
        if unknown := [token for token in tokens if token not in known]:
            return [plain_chip(unknown[0]), " is not a token: no merge in the list makes it."]
        ends = set(accumulate(map(len, tokens)))
        crossing = [
            (number, pair)
            for number, pair, cut in self.steps()
            if ends - set(accumulate(map(len, cut)))
        ]
        if not crossing:
            return "One of your tokens is never built here: an earlier merge takes part of it."
        number, pair = crossing[0]
        if pair in pairwise(tokens):
            return [f"You stopped too soon: merge {number} still joins ", pair_inline(pair), "."]
        return [
            f"Merges apply in their order, not longest first. Merge {number} joins ",
            pair_inline(pair),
            " across one of your cuts.",
        ]


def tasks(seed: int) -> tuple[MergeTask, CutTask]:
    """Set a student two tasks: to pick a merge, and to cut a word. Neither turns on a tie."""
    # Only `random()` is promised to give the same numbers in every version of Python.
    draw = random.Random(seed).random
    while True:
        family = sorted(_FAMILIES[int(draw() * len(_FAMILIES))], key=lambda _: draw())
        words = {tuple(word): 1 + int(draw() * _HIGHEST_COUNT) for word in family[:_WORDS]}
        (_, first), (_, second) = _pair_counts(words).most_common(2)
        # The second task has counts of its own, so that its merges do not give the first away.
        others = {w.encode(): 1 + int(draw() * _HIGHEST_COUNT) for w in family[_WORDS - 1 : -1]}
        learned = plain_trainer.learn_merges(others, _MERGES, ties="first")
        cutting = CutTask(
            [(left.decode(), right.decode()) for left, right, _ in learned], family[-1]
        )
        if first > second and len(cutting.steps()) >= 2 and len(cutting.steps()[-1][2]) > 1:
            return MergeTask(words), cutting


def pair_inline(pair: Pair) -> Inline:
    return [plain_chip(pair[0]), " + ", plain_chip(pair[1])]


def cut_inline(cut: Word) -> Inline:
    return list(map(plain_chip, cut))


def _pair_counts(words: dict[Word, int]) -> Counter[Pair]:
    counts: Counter[Pair] = Counter()
    for word, count in words.items():
        for pair in pairwise(word):
            counts[pair] += count
    return counts

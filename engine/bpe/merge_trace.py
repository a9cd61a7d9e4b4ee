"""Replay BPE on a text and keep every merge: the steps that the libraries hide.

The lowest rank goes first, and of equal ranks the leftmost. Each replay is checked against the
library's ids, so a trace never shows a merge that did not happen.
"""

import heapq
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Protocol

from ..errors import TokenglassError
from ..tokenizers.base import Merge, Tokenizer

# A merge's rank, and its left, right and merged ids.
_Rule = tuple[int, int, int, int]


class MergeRules(Protocol):
    def merge(self, left: int, right: int) -> Merge | None: ...


@dataclass(frozen=True)
class MergeStep:
    """One rule, applied wherever it is due. A place is an index into the trace's symbols."""

    rank: int
    left: int
    right: int
    merged: int
    count: int | None
    places: tuple[int, ...]


@dataclass(frozen=True)
class TracedWord:
    """One pre-token: `symbols` become `ids`, by merges or else by one look-up."""

    symbols: tuple[int, ...]
    ids: tuple[int, ...]
    looked_up: bool


@dataclass(frozen=True)
class MergeTrace:
    """A replay of BPE on one text: its pre-tokens, and each merge in the order applied."""

    words: tuple[TracedWord, ...]
    steps: tuple[MergeStep, ...]

    @property
    def ids(self) -> list[int]:
        return [token_id for word in self.words for token_id in word.ids]


@dataclass(frozen=True)
class Tree:
    """A token and the merges that built it. A starting symbol has no rank and no children."""

    id: int
    rank: int | None = None
    children: tuple["Tree", ...] = ()


def trace_merges(tokenizer: Tokenizer, text: str, *, special: bool = False) -> MergeTrace:
    """Replay BPE on a text, recording each merge.

    With the course tokeniser, " the" takes three steps: · + t, then h + e, then ·t + he.
    """
    if tokenizer.algorithm != "BPE":
        raise TokenglassError(f"{tokenizer.name} uses {tokenizer.algorithm}, which has no merges.")
    words: list[TracedWord] = []
    known: dict[tuple[int, ...], TracedWord] = {}
    for pre_token in tokenizer.pre_tokens(text, special=special):
        ids = pre_token.ids
        if ids not in known:
            symbols = tuple(tokenizer.symbols(ids) or ids)
            merged = not pre_token.looked_up and tuple(apply_merges(tokenizer, symbols)) == ids
            known[ids] = TracedWord(symbols, ids, looked_up=not merged and symbols != ids)
        words.append(known[ids])
    return MergeTrace(tuple(words), tuple(_steps(tokenizer, words)))


def apply_merges(tokenizer: MergeRules, symbols: Sequence[int]) -> list[int]:
    """Merge one pre-token's starting symbols until no rule applies, and give the tokens."""
    row: list[int | None] = list(symbols)
    for _ in _merge_in_place(tokenizer, row):
        pass
    return [token_id for token_id in row if token_id is not None]


def merge_trees(tokenizer: Tokenizer, symbols: Sequence[int]) -> list[Tree]:
    """Merge the symbols, and give the tree of merges behind each resulting token."""
    trees = dict(enumerate(map(Tree, symbols)))
    for (rank, _, _, merged), place, second in _merge_in_place(tokenizer, list(symbols)):
        trees[place] = Tree(merged, rank, (trees[place], trees.pop(second)))
    return list(trees.values())


def token_tree(tokenizer: Tokenizer, token_id: int) -> Tree | None:
    """Give the tree of merges that builds a token, or None if merging never gives it."""
    symbols = tokenizer.symbols([token_id]) if tokenizer.algorithm == "BPE" else None
    trees = merge_trees(tokenizer, symbols or ())
    return trees[0] if [tree.id for tree in trees] == [token_id] else None


def _steps(tokenizer: Tokenizer, words: Sequence[TracedWord]) -> Iterator[MergeStep]:
    row: list[int | None] = []
    walls = set()
    for word in words:
        walls.add(len(row))
        if word.looked_up:
            walls.update(range(len(row), len(row) + len(word.symbols)))
        row += word.symbols
    counts = tokenizer.merge_counts
    applied = _merge_in_place(tokenizer, row, walls)
    for (rank, left, right, merged), run in groupby(applied, key=itemgetter(0)):
        places = tuple(place for _, place, _ in run)
        yield MergeStep(rank, left, right, merged, counts[rank] if counts else None, places)


def _merge_in_place(
    tokenizer: MergeRules, row: list[int | None], walls: Container[int] = ()
) -> Iterator[tuple[_Rule, int, int]]:
    """Apply each merge to `row`, and yield its rule and the two places that it joined.

    `walls` are the places that cannot merge with what is on their left, such as a word's start.
    """
    after = list(range(1, len(row) + 1))
    before = list(range(-1, len(row) - 1))
    queue: list[tuple[int, int, int, int, int]] = []

    def offer(place: int) -> None:
        if place < 0 or (second := after[place]) == len(row) or second in walls:
            return
        left, right = row[place], row[second]
        if left is not None and right is not None and (merge := tokenizer.merge(left, right)):
            heapq.heappush(queue, (merge[0], place, left, right, merge[1]))

    for place in range(len(row)):
        offer(place)
    while queue:
        rank, place, left, right, merged = heapq.heappop(queue)
        second = after[place]
        if row[place] != left or second == len(row) or row[second] != right:
            continue
        row[place], row[second] = merged, None
        after[place] = after[second]
        if after[place] < len(row):
            before[after[place]] = place
        yield (rank, left, right, merged), place, second
        offer(before[place])
        offer(place)

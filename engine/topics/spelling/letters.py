"""Which letters does each token hide?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

from ... import limits
from ...errors import TokenglassError
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.clusters import clusters_of
from ...tokenizers.text.letters import check_lengths, graphemes, letters_of, times_in


@dataclass(frozen=True)
class Occurrence:
    """How one letter of a word reaches the model."""

    # A token by itself, inside a longer token, split across tokens, or in none of them.
    how: Literal["alone", "inside", "split", "lost"]
    # How many tokens hold some of it.
    tokens: int


@dataclass(frozen=True)
class Piece:
    """Letters and the token that stands for them; several tokens if they split a letter."""

    letters: tuple[str, ...]
    ids: tuple[int, ...]
    # For each letter, how often it holds the chosen one.
    copies: tuple[int, ...]
    # One for each time that the chosen letter comes up.
    occurrences: tuple[Occurrence, ...]


@dataclass(frozen=True)
class WordTokens:
    """A word, cut where the tokeniser cuts it."""

    parts: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(letter for part in self.parts for letter in part.letters)

    @property
    def ids(self) -> list[int]:
        return [token_id for part in self.parts for token_id in part.ids]

    @property
    def letters(self) -> int:
        return len(letters_of(self.text))

    @property
    def copies(self) -> int:
        """Count the copies of the chosen letter."""
        return len(self.occurrences)

    @property
    def occurrences(self) -> list[Occurrence]:
        return [occurrence for part in self.parts for occurrence in part.occurrences]

    @property
    def alone(self) -> int:
        """Count the copies of the chosen letter that are tokens by themselves, spaces aside."""
        return sum(occurrence.how == "alone" for occurrence in self.occurrences)


def words_in(text: str) -> list[str]:
    """Read one word from each line. A space before a word is part of it, as for a tokeniser."""
    words = [line for line in text.splitlines() if line.strip()]
    if len(words) > limits.SPELLED_WORDS:
        raise TokenglassError(f"Type at most {limits.SPELLED_WORDS} words, one on each line.")
    check_lengths(words)
    return words


def spelling_of(tokenizer: Tokenizer, word: str, letter: str = "") -> WordTokens:
    """Tokenise a word, and find the chosen letter, in either case, in each token."""
    parts = []
    for cluster in clusters_of(tokenizer, word):
        letters = tuple(graphemes(cluster.text))
        copies = tuple(times_in(x, letter) for x in letters)
        occurrences = occurrences_of(tokenizer, cluster.ids, letter, sum(copies))
        parts.append(Piece(letters, cluster.ids, copies, occurrences))
    return WordTokens(tuple(parts))


def occurrences_of(
    tokenizer: Tokenizer, ids: Sequence[int], letter: str, times: int
) -> tuple[Occurrence, ...]:
    """Find a letter, typed so many `times`, in the bytes of the tokens that it became."""
    tokens = [tokenizer.vocabulary[token] for token in ids if token != tokenizer.unknown_id]
    data, edges = b"".join(tokens), list(pairwise(accumulate(map(len, tokens), initial=0)))
    found = []
    for start, end in _byte_spans(data.decode("utf-8", "replace"), letter):
        holders = [data[first:last] for first, last in edges if first < end and last > start]
        if len(holders) > 1:
            found.append(Occurrence("split", len(holders)))
        else:
            is_alone = b"".join(holders).strip() == data[start:end]
            found.append(Occurrence("alone" if is_alone else "inside", 1))
    return (*found[:times], *[Occurrence("lost", 0)] * (times - len(found)))


def _byte_spans(text: str, letter: str) -> Iterator[tuple[int, int]]:
    """Find each copy of the letter in the text's UTF-8. It may be only part of a syllable."""
    offset = 0
    for grapheme in graphemes(text):
        edges = list(accumulate((len(c.encode()) for c in grapheme), initial=offset))
        offset, start = edges[-1], 0
        for _ in range(times_in(grapheme, letter)):
            ends = range(start + 1, len(grapheme) + 1)
            end = next((at for at in ends if times_in(grapheme[start:at], letter)), len(grapheme))
            starts = range(end - 1, start, -1)
            start = next((at for at in starts if times_in(grapheme[at:end], letter)), start)
            yield edges[start], edges[end]
            start = end


def shared_tokens(first: WordTokens, second: WordTokens) -> set[int]:
    return set(first.ids) & set(second.ids)

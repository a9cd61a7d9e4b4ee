"""How many tokens does a text take, and where do they go?"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...progress import Progress, ignore_progress
from ...tokenizers.base import Tokenizer

# The usual rule of thumb for English.
WORDS_PER_TOKEN = 0.75

_CHARACTERS_AT_ONCE = 100_000
_WORD = re.compile(r"\S+")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Size:
    tokens: int
    characters: int
    # Runs of anything but white space.
    words: int
    # Of one chat, the tokens that are the model's reply.
    reply: int = 0

    def __add__(self, other: "Size") -> "Size":
        return Size(
            self.tokens + other.tokens, self.characters + other.characters, self.words + other.words
        )

    def __mul__(self, times: int) -> "Size":
        return Size(self.tokens * times, self.characters * times, self.words * times)

    @property
    def characters_per_token(self) -> float:
        return self.characters / self.tokens if self.tokens else 0.0

    @property
    def words_per_token(self) -> float:
        return self.words / self.tokens if self.tokens else 0.0


NOTHING = Size(0, 0, 0)


@dataclass(frozen=True)
class Spending:
    """The tokens of each line and each different word, costliest first."""

    # The line's number, its text and its tokens.
    lines: tuple[tuple[int, str, int], ...]
    # The word, how often it occurs, and its tokens in all.
    words: tuple[tuple[str, int, int], ...]
    tokens: int


def measure(
    tokenizer: Tokenizer,
    texts: Sequence[str],
    *,
    special: bool = False,
    progress: Progress = ignore_progress,
) -> list[Size]:
    """Count each text's tokens, characters and words."""
    counts = [0] * len(texts)
    for index, ids in tokenizer.encode_many(texts, special=special, progress=progress):
        counts[index] += len(ids)
    return [
        Size(count, len(text), count_words(text)) for count, text in zip(counts, texts, strict=True)
    ]


def count_words(text: str) -> int:
    """Count words a stretch at a time, since a list of them takes 20 times the text's memory."""
    words = 0
    for start in range(0, len(text), _CHARACTERS_AT_ONCE):
        words += len(text[start : start + _CHARACTERS_AT_ONCE].split())
        if start and not text[start - 1].isspace() and not text[start].isspace():
            words -= 1
    return words


def spending(tokenizer: Tokenizer, text: str) -> Spending:
    """Tokenise the whole text, and charge each token to its word and to the line it starts in."""
    _, spans = tokenizer.encode_with_spans(text)
    lines, words = list(_LINE.finditer(text)), list(_WORD.finditer(text))
    line_starts, word_starts = [m.start() for m in lines], [m.start() for m in words]
    by_line: Counter[int] = Counter()
    by_word: Counter[str] = Counter()
    for start, end in spans:
        by_line[bisect_right(line_starts, start) - 1] += 1
        place = bisect_right(word_starts, max(end - 1, start)) - 1
        if place >= 0 and words[place].end() > start:
            by_word[words[place][0]] += 1
    times = Counter(match[0] for match in words)
    return Spending(
        tuple((line + 1, lines[line][0], count) for line, count in by_line.most_common()),
        tuple((word, times[word], count) for word, count in by_word.most_common()),
        len(spans),
    )

"""Tokenise a long text in parts, to the ids that it would get whole.

The libraries need 100 to 200 times a text's size in memory. So a text is cut where its tokeniser
always cuts, and a stretch with no such place (minified JSON, DNA) is read in overlapping windows.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from ...errors import TokenglassError

_TEXTS_AT_ONCE = 500
_CHARACTERS_AT_ONCE = 50_000
_CHUNK_CHARACTERS = 20_000
_CHUNKS_AT_ONCE = 8
_WINDOW_CHARACTERS = 100_000
_OVERLAP_CHARACTERS = 2_000
# A run such as '-----' is cut from its start, so only some places in it can start an overlap.
_OVERLAP_STARTS_TRIED = 256
_FEWEST_OVERLAP_TOKENS = 8

# How many characters have been read since the last part, and their ids.
Part = tuple[int, list[int]]


class TextEncoder(Protocol):
    """Describes the part of a `Tokenizer` that reading a long text needs."""

    name: str
    safe_cuts: re.Pattern[str] | None

    @property
    def algorithm(self) -> str: ...

    def encode_each(self, texts: Sequence[str], *, special: bool = False) -> list[list[int]]: ...


_unbroken_limit: ContextVar[int | None] = ContextVar("unbroken_limit", default=None)


@contextmanager
def reading_at_most(characters: int | None) -> Iterator[None]:
    """Refuse, inside the `with` block, any text of which more would have to be read in one go."""
    token = _unbroken_limit.set(characters)
    try:
        yield
    finally:
        _unbroken_limit.reset(token)


def batches(
    texts: Iterable[str],
    most_texts: int = _TEXTS_AT_ONCE,
    most_characters: int = _CHARACTERS_AT_ONCE,
) -> Iterator[list[str]]:
    """Group texts into runs that are small enough to read together. A long text is alone."""
    batch: list[str] = []
    size = 0
    for text in texts:
        size += len(text)
        if batch and (size > most_characters or len(batch) == most_texts):
            yield batch
            batch, size = [], len(text)
        batch.append(text)
    if batch:
        yield batch


def encode_in_parts(tokenizer: TextEncoder, text: str, special: bool) -> Iterator[Part]:
    """Encode a text of any length, a bounded part at a time."""
    waiting: list[str] = []

    def read_waiting() -> Iterator[Part]:
        yield from zip(
            map(len, waiting), tokenizer.encode_each(waiting, special=special), strict=True
        )
        waiting.clear()

    for chunk in _chunks(tokenizer, text):
        is_long = len(chunk) > _WINDOW_CHARACTERS
        if waiting and (is_long or len(waiting) == _CHUNKS_AT_ONCE):
            yield from read_waiting()
        if is_long:
            yield from _in_windows(tokenizer, chunk, special)
        else:
            waiting.append(chunk)
    yield from read_waiting()


def _chunks(tokenizer: TextEncoder, text: str) -> Iterator[str]:
    start = 0
    while tokenizer.safe_cuts and (
        cut := tokenizer.safe_cuts.search(text, start + _CHUNK_CHARACTERS)
    ):
        yield text[start : cut.start()]
        start = cut.start()
    yield text[start:]


def _in_windows(tokenizer: TextEncoder, text: str, special: bool) -> Iterator[Part]:
    """Join each window to the next in the middle of an overlap that both cut alike.

    A row of tokens is BPE's own cut if each pair of neighbours is, and every pair in the joined
    row comes from one window or the other. Unigram has no such rule, so it reads all in one go.
    """

    def read(start: int, end: int) -> list[int]:
        stretch = text[start:end]
        if (limit := _unbroken_limit.get()) and len(stretch) > limit:
            raise TokenglassError(
                f"{tokenizer.name} would have to read over {limit:,} characters of "
                "this text in one go, as it finds no place to split them. That is the limit "
                "here: break the text up, or run Tokenglass on your own computer."
            )
        return tokenizer.encode_each([stretch], special=special)[0]

    def find_overlap(end: int, window: list[int]) -> tuple[int, list[int]] | None:
        """Find a start from which the ids up to `end` finish as the window's do, and give both."""
        latest = end - _OVERLAP_CHARACTERS
        # Patterns look through any length of white space for a line break.
        if text[(latest + end) // 2 : end].isspace():
            return None
        for start in range(latest, latest - _OVERLAP_STARTS_TRIED, -1):
            ids = read(start, end)
            if len(ids) < _FEWEST_OVERLAP_TOKENS:
                return None
            shared = ids[len(ids) // 4 :]
            if window[-len(shared) :] == shared:
                return start, ids
        return None

    if tokenizer.algorithm == "Unigram":
        yield len(text), read(0, len(text))
        return
    start, end, given = 0, _WINDOW_CHARACTERS, 0
    window = read(start, end)
    while end < len(text):
        if found := find_overlap(end, window):
            next_start, overlap = found
            following = read(next_start, next_start + _WINDOW_CHARACTERS)
            middle = len(overlap) // 2
            if following[: middle + 1] == overlap[: middle + 1]:
                yield next_start - start, window[given : len(window) - len(overlap) + middle]
                start, end = next_start, next_start + _WINDOW_CHARACTERS
                window, given = following, middle
                continue
        end += end - start
        window = read(start, end)
    yield len(text) - start, window[given:]

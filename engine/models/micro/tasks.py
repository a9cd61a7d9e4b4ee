"""The three questions that a tuned model is taught, in the words that it is asked them.

Training and the pages both build their prompts here, so they cannot drift apart.
"""

import zlib
from collections.abc import Sequence
from functools import cache

from ... import settings

LONGEST_STRING = 12
LONGEST_WORD = 20
LARGEST_COUNT = 4
# Only tokens that the model knows well are used to teach repeating.
TAUGHT_FROM_COUNT = 100
REPEAT_OPENING = " repeat:"

_HELD_OUT_ONE_IN = 10
# Every word that the pages and the docs show. A test holds the presets to this list.
_SHOWN_WORDS = frozenset({
    "strawberry", "blueberry", "deepseek", "stressed", "desserts", "light", "night",
    "mississippi", "assess", "bookkeeper", "people", "little", "because", "different",
})  # fmt: skip


def repeat_prompt(opening: Sequence[int], ids: Sequence[int], end_of_text: int) -> list[int]:
    """Build the prompt that asks micro-tuned to repeat `ids`, closed by the end-of-text token."""
    return [end_of_text, *opening, *ids, end_of_text]


def spelling_prompt(word: str, letter: str | None) -> str:
    """Ask how often `letter` occurs or, with None, for the last letter. The answer is one token.

    >>> spelling_prompt("c a t", "T"), spelling_prompt("cat", None)
    (' c a t, count t:', ' cat, last:')
    """
    return f" {word}, last:" if letter is None else f" {word}, count {letter.lower()}:"


def is_held_out_word(word: str) -> bool:
    """Tell whether tuning skips a word: a fixed tenth, and any that is shown or scores a model."""
    word = word.lower()
    is_reserved = word in _SHOWN_WORDS or word in _sample_words()
    return is_reserved or zlib.crc32(word.encode()) % _HELD_OUT_ONE_IN == 0


@cache
def _sample_words() -> frozenset[str]:
    path = settings.ASSETS / "samples" / "words.txt"
    return frozenset(path.read_text(encoding="utf-8").split())

"""The characters of a text and the letters of a word, as a reader counts them."""

import unicodedata
from collections.abc import Sequence

import regex

from ... import limits
from ...errors import TokenglassError
from ...files.text import normalised
from ..browser import in_browser

# CR LF is one grapheme, but its two symbols are drawn apart.
# Flags are matched first because \X takes quadratic time over a run of them.
_GRAPHEME = r"\r|\p{Regional_Indicator}{2}(?![\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}])|\X"
_JOINERS = "\u200c\u200d"


def graphemes(text: str) -> list[str]:
    """Cut a text into what a reader sees as characters, such as an e with its accent."""
    if browser := in_browser.browser:
        found = browser.graphemes(text)
        return [part for one in found for part in (("\r", "\n") if one == "\r\n" else (one,))]
    return regex.findall(_GRAPHEME, text)


def letters_of(word: str) -> list[str]:
    return [letter for letter in graphemes(word) if not letter.isspace()]


def times_in(grapheme: str, letter: str) -> int:
    """Count a letter in one grapheme, in either case and however accents are stored.

    >>> times_in("E\u0301", "é"), times_in("é", "e"), times_in("कि", "क"), times_in("ß", "s")
    (1, 0, 1, 0)
    """
    held, wanted = ([c.casefold() for c in normalised("NFC", text)] for text in (grapheme, letter))
    is_writing = all(unicodedata.category(c)[0] in "LM" for c in grapheme if c not in _JOINERS)
    if not wanted or not is_writing:
        return int(held == wanted)
    return sum(held[start : start + len(wanted)] == wanted for start in range(len(held)))


def commonest_letter(word: str) -> str:
    """Find a word's commonest letter. A tie goes to the first, and no letters give ""."""
    # The lower case of İ is two characters, which the word does not hold.
    lower = (x.lower() if len(x.lower()) == len(x) else x for x in letters_of(word))
    letters = [normalised("NFC", letter) for letter in lower]
    return max(letters, key=letters.count, default="")


def spelled_out(word: str, separator: str = " ") -> str:
    """Put a separator between the letters of a word.

    >>> spelled_out(" née")
    'n é e'
    """
    return separator.join(letters_of(word))


def check_letter(letter: str) -> None:
    if len(letters_of(letter[:100])) > 1:
        raise TokenglassError("Choose one letter at a time.")


def check_lengths(words: Sequence[str]) -> None:
    most = limits.WORD_LETTERS
    if any(len(word) > 20 * most or len(graphemes(word)) > most for word in words):
        raise TokenglassError(f"Keep each word to {most} letters or fewer.")

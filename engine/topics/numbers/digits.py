"""Where do token boundaries fall among a number's digits?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate, islice, pairwise, permutations

import regex

from ... import limits
from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.clusters import clusters_around
from ...tokenizers.text.digit_schemes import cut_digits
from .notation import MINUS_SIGNS, NUMBER, Notation, notation_of

_DIGITS_OR_MARK = regex.compile(r"[0-9]+|.")
_SIGNS = "+-−×*/÷=<>"
MAPPED_NUMBERS = 10_000


@dataclass(frozen=True)
class Piece:
    """The part of a number that one token covers."""

    text: str
    # Empty under a fixed scheme, which has no vocabulary.
    ids: tuple[int, ...] = ()
    # What the token holds before and after the number, most often a leading space.
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class CutNumber:
    pieces: tuple[Piece, ...]
    notation: Notation
    # The sign of arithmetic before it, if there is one.
    sign: str = ""

    @property
    def negative(self) -> bool:
        return self.text[0] in MINUS_SIGNS

    @property
    def tokens(self) -> int:
        """Count its tokens. One character, such as a thin space, may take several."""
        return sum(len(piece.ids) or 1 for piece in self.pieces)

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def places(self) -> list[int | None]:
        return list(self.notation.places)

    @property
    def gaps(self) -> dict[int, bool]:
        """Tell, by each digit's place value, whether the next digit is in another token."""
        tokens = [index for index, piece in enumerate(self.pieces) for _ in piece.text]
        placed = zip(self.places, tokens, strict=True)
        digits = [(place, token) for place, token in placed if place is not None]
        return {place: left != right for (place, left), (_, right) in pairwise(digits)}

    def __str__(self) -> str:
        return "|".join(piece.text for piece in self.pieces)


@dataclass(frozen=True)
class NumberCuts:
    """How each of 0 to 9,999 is cut when it stands alone."""

    # By number: the digits in each token that has any.
    patterns: tuple[tuple[int, ...], ...]

    @property
    def whole(self) -> int:
        """Count the numbers that have all their digits in one token."""
        return sum(len(pattern) == 1 for pattern in self.patterns)

    def cut(self, number: int) -> str:
        edges = accumulate(self.patterns[number], initial=0)
        return "|".join(str(number)[start:end] for start, end in pairwise(edges))


def numbers_in(text: str) -> tuple[list[regex.Match[str]], int]:
    """Find the first numbers that are short enough to draw, and count the others."""
    drawn = _drawn(text)
    return drawn, len(NUMBER.findall(text)) - len(drawn)


def _drawn(text: str) -> list[regex.Match[str]]:
    short = (one for one in NUMBER.finditer(text) if len(one[0]) <= limits.NUMBER_CHARACTERS)
    return list(islice(short, limits.DRAWN_NUMBERS))


def cut_numbers(tokenizer: Tokenizer, text: str) -> list[CutNumber]:
    """Cut each number as it is cut in its text, where a space before it can change everything."""
    matches = _drawn(text)
    clusters = list(clusters_around(tokenizer, text, [match.span() for match in matches]))
    numbers = []
    for match in matches:
        first, last = match.span()
        pieces = (
            Piece(
                text[max(start, first) : min(end, last)], c.ids, text[start:first], text[last:end]
            )
            for (start, end), c in clusters
            if start < last and end > first
        )
        sign = text[max(first - 4, 0) : first].rstrip()[-1:]
        sign = sign if sign in _SIGNS else ""
        numbers.append(CutNumber(_with_dropped_text_joined(pieces), notation_of(match), sign))
    return numbers


def _with_dropped_text_joined(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """Join text that the tokeniser drops, such as a space, to the piece after it."""
    joined: list[Piece] = []
    for piece in pieces:
        dropped = joined.pop().text if joined and not joined[-1].ids else ""
        joined.append(replace(piece, text=dropped + piece.text))
    return tuple(joined)


def recut_numbers(scheme: str, text: str) -> list[CutNumber]:
    """Cut each number by a fixed rule for digits. Each sign, comma or point is a token.

    >>> [str(number) for number in recut_numbers("threes-right", "12345 + 9.1125")]
    ['12|345', '9|.|1|125']
    """
    numbers = []
    for match in _drawn(text):
        runs = _DIGITS_OR_MARK.findall(match[0])
        pieces = tuple(Piece(piece) for run in runs for piece in cut_digits(run, scheme))
        numbers.append(CutNumber(pieces, notation_of(match)))
    return numbers


def line_up(numbers: Sequence[CutNumber]) -> bool:
    """Tell whether all the numbers are cut between the same place values."""
    seen = {gap for number in numbers for gap in number.gaps.items()}
    return len(seen) == len(dict(seen))


def misleading_decimals(numbers: Sequence[CutNumber]) -> tuple[CutNumber, CutNumber] | None:
    """Find two decimals whose last tokens, read as whole numbers, rank them the wrong way round.

    For example, 9.11 is less than 9.9, but 11 is more than 9. The one nearer to zero comes first.
    """
    for smaller, larger in permutations(numbers, 2):
        low, high = smaller.notation.fraction, larger.notation.fraction
        are_tokens = (low, high) == (smaller.pieces[-1].text, larger.pieces[-1].text)
        if (
            smaller.notation.whole.lstrip("0") == larger.notation.whole.lstrip("0")
            and smaller.notation.exponent is larger.notation.exponent is None
            and smaller.negative == larger.negative
            and are_tokens
            and Decimal(f".{low}") < Decimal(f".{high}")
            and int(low) > int(high)
        ):
            return smaller, larger
    return None


@cached_on_owner(2)
def number_map(tokenizer: Tokenizer, *, leading_space: bool) -> NumberCuts:
    """Record how each number from 0 to 9,999 is cut when it stands alone."""
    lead = " " if leading_space else ""
    texts = [f"{lead}{number}" for number in range(MAPPED_NUMBERS)]
    encoded = tokenizer.encode_each(texts)
    digits = {
        token_id: sum(byte in b"0123456789" for byte in tokenizer.vocabulary[token_id])
        for token_id in set().union(*encoded)
    }
    patterns = []
    for text, ids in zip(texts, encoded, strict=True):
        pattern = tuple(digits[token_id] for token_id in ids if digits[token_id])
        if sum(pattern) != len(text.strip()):  # unknown tokens: only their spans tell
            pattern = tuple(len(piece.text) for piece in cut_numbers(tokenizer, text)[0].pieces)
        patterns.append(pattern)
    return NumberCuts(tuple(patterns))

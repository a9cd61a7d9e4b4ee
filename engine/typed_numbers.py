"""Read numbers as people type them: "128k", "128.000", "$2.50" or "2,50 €"."""

import re
import unicodedata
from decimal import Decimal, DecimalException

from .errors import TokenglassError

_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "b": 10**9, "bn": 10**9}
_SCALED = re.compile(rf"(.*?) ?({'|'.join(_SCALES)})?(?: ?tokens)?")
# In threes, or as in India: 1,28,000. A fraction follows a different separator.
_GROUPED = re.compile(r"([1-9]\d{0,2}([,. '’])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d*))?")
# 1.250 and 1,250 are each a fraction in some countries. 1.875 is how prices and links are written.
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}(,\d{3}|\.\d\d0)")
_LONGEST = 60


def typed_number(text: str, *, is_count: bool = False) -> float | None:
    """Read a number, or give None. In a count, such as of tokens, "128.000" can only be thousands.

    >>> [typed_number(text, is_count=True) for text in ("128k", "128.000", "1,28,000", "1.5M")]
    [128000.0, 128000.0, 128000.0, 1500000.0]
    >>> [typed_number(text) for text in ("$2.50", "2,50 €", "0,125", "1.875", "1.234,5", "1,2,3")]
    [2.5, 2.5, 0.125, 1.875, 1234.5, None]
    """
    text = " ".join(unicodedata.normalize("NFKC", text[: _LONGEST + 1]).lower().split())
    text = text.strip(" " + "".join(sign for sign in text if unicodedata.category(sign) == "Sc"))
    if len(text) > _LONGEST or not (scaled := _SCALED.fullmatch(text)):
        return None
    digits, scale = scaled[1], _SCALES.get(scaled[2], 1)
    is_whole = is_count and scale == 1
    if _AMBIGUOUS.fullmatch(digits) and not is_whole:
        whole, fraction = re.split("[.,]", digits)
        raise TokenglassError(
            f"{digits} can be read in two ways. Type {whole}{fraction} or "
            f"{float(f'{whole}.{fraction}'):g}."
        )
    grouped = _GROUPED.fullmatch(digits)
    if grouped and (is_whole or not re.fullmatch(r"\d+\.\d+", digits)):
        digits = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    try:
        return float(Decimal(digits.replace(",", ".")) * scale)
    except DecimalException:
        return None


def number_from(value: float | str, name: str, *, is_count: bool = False) -> float:
    """Take a number as it is, and read a typed one. `name` says in a refusal what it is for."""
    number = typed_number(value, is_count=is_count) if isinstance(value, str) else value
    if number is None or (is_count and number % 1):
        kind = "a whole number, such as 8192 or 128k" if is_count else "a number, such as 2.50"
        raise TokenglassError(f"The {name} must be {kind}, not {str(value)[:30]!r}.")
    return number

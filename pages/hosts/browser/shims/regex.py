r"""The `regex` library, by translating its patterns for `re`.

It adds \p{…}, \P{…} and, under V1, nested sets with `--` and `&&`. Each class is spelled out from
the ranges that the real library gave when the site was built, so both hosts agree on Unicode.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from re import DOTALL, IGNORECASE, MULTILINE, VERBOSE, Match, error, escape
from typing import Any

__all__ = ["DOTALL", "IGNORECASE", "MULTILINE", "VERBOSE", "Match", "error", "escape"]

V1 = 1 << 16

# Filled from engine/site/unicode_classes.py.
CLASSES: dict[str, Sequence[Sequence[int]]] = {}

_PIECE = re.compile(r"\\[pP]\{[^}]*\}|\\.|\[\^?|--|&&|.", re.DOTALL)
_CLASS_ESCAPE = re.compile(r"\\(?:[pP]\{.*\}|[dDsSwW])")
_WORD_EDGES = {r"\b": r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))", r"\B": r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))"}


class Pattern:
    """Compiles itself on first use, since a large class takes `re` tens of milliseconds."""

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self.flags = pattern, flags

    def __class_getitem__(cls, item: object) -> "type[Pattern]":
        return cls

    def __getattr__(self, name: str) -> Any:
        return getattr(self.compiled, name)

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(_translate(self.pattern, bool(self.flags & V1)), self.flags & ~V1)


@lru_cache(maxsize=64)
def compile(pattern: str, flags: int = 0) -> Pattern:
    return Pattern(pattern, flags)


def __getattr__(name: str) -> Any:
    """Provide the functions that take a pattern first, such as `regex.sub`."""
    if name not in ("findall", "finditer", "fullmatch", "match", "search", "split", "sub"):
        raise AttributeError(name)
    return lambda pattern, *arguments, flags=0, **options: getattr(compile(pattern, flags), name)(
        *arguments, **options
    )


def _translate(pattern: str, nested_sets: bool) -> str:
    pieces = iter(_PIECE.findall(pattern))
    translated = []
    for piece in pieces:
        if piece.startswith("["):
            translated.append(_set(piece, pieces, nested_sets))
        elif _CLASS_ESCAPE.fullmatch(piece):
            translated.append(f"[{_ranges(piece)}]")
        elif piece in _WORD_EDGES:
            translated.append(_translate(_WORD_EDGES[piece], nested_sets))
        else:
            translated.append(piece)
    return "".join(translated)


def _set(opening: str, pieces: Iterator[str], nested_sets: bool) -> str:
    """Read a set up to its closing bracket, and give a pattern for one character of it."""
    operands: list[tuple[str, list[str], list[str]]] = [("", [], [])]
    for piece in pieces:
        _, members, inner_sets = operands[-1]
        if piece == "]" and (members or inner_sets):
            break
        if nested_sets and piece in ("--", "&&"):
            operands.append((piece, [], []))
        elif nested_sets and piece.startswith("["):
            inner_sets.append(_set(piece, pieces, nested_sets))
        elif _CLASS_ESCAPE.fullmatch(piece):
            members.append(_ranges(piece))
        else:
            members.append(escape(piece) if piece in ("[", "[^", "]", "^") else piece)
    (_, members, inner_sets), *others = operands
    if not others and not inner_sets:
        return f"{opening}{''.join(members)}]"
    tests = "".join(
        f"(?{'!' if operator == '--' else '='}{_union(*operand)})" for operator, *operand in others
    )
    one_character = tests + _union(members, inner_sets)
    return f"(?:(?!{one_character})(?s:.))" if opening == "[^" else f"(?:{one_character})"


def _union(members: list[str], inner_sets: list[str]) -> str:
    own_set = [f"[{''.join(members)}]"] if members else []
    return f"(?:{'|'.join(own_set + inner_sets)})"


def _ranges(class_escape: str) -> str:
    """Spell out a class such as \\s as the inside of a set. A capital negates it."""
    letter = class_escape[1]
    ranges = CLASSES[f"\\{letter.lower()}{class_escape[2:]}"]
    if letter.isupper():
        firsts = [0, *(last + 1 for _, last in ranges)]
        lasts = [*(first - 1 for first, _ in ranges), sys.maxunicode]
        ranges = [gap for gap in zip(firsts, lasts, strict=True) if gap[0] <= gap[1]]
    return "".join(f"{escape(chr(first))}-{escape(chr(last))}" for first, last in ranges)

r"""Make a regular expression that a user typed mean the same to every engine, and safe to run.

Oniguruma, `regex` and `re` all backtrack, and none can be interrupted on every host. But they go
back into a repeat only if something after it fails. So each such repeat is given a highest count,
and the pattern is refused if the work at one place in a text could still pass a limit.

>>> bounded(r"\s+(?!\S)|\d+", longest_run=100, most_steps=2000)
'\\s{1,100}(?!\\S)|\\d+'
>>> portable(r"(\d{1,3}+)$")
'(?:(?>\\d{1,3}))(?![\\s\\S])'
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import regex

from ... import limits
from ...errors import TokenglassError
from .split_patterns import compiled

_ESCAPE = r"\\(?:[pP]\{[\w =]+\}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[dDsSwWnrtfv]|[^A-Za-z0-9])"
_PIECE = re.compile(
    rf"(?P<character>\[\^?(?:{_ESCAPE}|[^\\\[\]&]|&(?!&))+\]|{_ESCAPE}|[^\\\[()|*+?^${{]|\{{(?![\d,]))"
    r"|(?P<anchor>[$^]|\\[AZzbB])"
    r"|(?P<open>\((?:\?(?:i?:|[=!>]|<[=!])|(?![?*])))"
    r"|(?P<repeat>(?P<counts>[*+?]|\{[0-9]{1,4}\}|\{[0-9]{0,4},[0-9]{0,4}\})(?P<mode>[?+]?))"
    r"|(?P<bar>\|)|(?P<close>\))|(?P<unknown>\(\?.?|\\.|.)",
    re.DOTALL,
)
# In Oniguruma, ^ and $ match at every line.
_ANCHORS = dict.fromkeys(("^", r"\A"), r"(?<![\s\S])")
_ANCHORS |= dict.fromkeys(("$", r"\Z", r"\z"), r"(?![\s\S])")
_SIGNS = {"*": (0, inf), "+": (1, inf), "?": (0, 1)}
_LOOKS = ("(?=", "(?!", "(?<=", "(?<!")

is_trained_here = ContextVar("is_trained_here", default=False)


@dataclass
class _Item:
    """Holds a character, an anchor, or a group with its alternatives, and how it is repeated."""

    text: str
    is_anchor: bool = False
    alternatives: "list[list[_Item]]" = field(default_factory=list)
    fewest: int = 1
    most: float = 1
    # "?" for a lazy repeat, and "+" for a possessive one. None until a repeat is read.
    mode: str | None = None


class _Written(NamedTuple):
    text: str
    # In how many ways it can match at one place, and the steps that trying them all takes.
    ways: float
    steps: float


def portable(pattern: str) -> str:
    """Respell a pattern in the syntax that the engines share, or say what is outside it."""
    return _choice(_parsed(pattern), inf, is_last=True).text


def bounded(pattern: str, *, longest_run: int, most_steps: int) -> str:
    """Respell a pattern so that its time grows only in step with the text, or refuse it."""
    written = _choice(_parsed(pattern), longest_run, is_last=True)
    if written.steps > most_steps:
        raise TokenglassError(
            "This pattern could take very long on some texts, as it has several repeats that may "
            "each have to go back. Give them upper limits, such as {1,10} in place of +."
        )
    return written.text


def bounded_split(pattern: str) -> str:
    """Bound a pattern that is to split texts of any length."""
    steps = limits.SPLIT_PATTERN_STEPS
    return bounded(pattern, longest_run=limits.SPLIT_PATTERN_RUN, most_steps=steps)


@contextmanager
def trained_here() -> Iterator[None]:
    """Let the static site run a file's patterns as training did, inside the `with` block.

    It otherwise refuses any whose classes may follow another version of Unicode than the library's.
    """
    token = is_trained_here.set(True)
    try:
        yield
    finally:
        is_trained_here.reset(token)


def can_match_nothing(pattern: str) -> bool:
    """Tell whether a pattern could match zero characters."""

    def may_be_empty(item: _Item) -> bool:
        inner = any(all(map(may_be_empty, row)) for row in item.alternatives)
        return inner or item.is_anchor or item.text in _LOOKS or not item.fewest

    return may_be_empty(_Item("(?:", alternatives=_parsed(pattern)))


def compile_typed(pattern: str) -> "regex.Pattern[str]":
    """Compile a pattern from `portable` or `bounded`, and turn its faults into a message."""
    try:
        found = compiled(pattern)
        found.match("")  # the static site compiles on first use
    except regex.error as error:
        reason = str(error).partition(" at position")[0]  # of the respelled pattern
        raise TokenglassError(f"This pattern cannot be read: {reason}.") from error
    except KeyError as error:
        raise TokenglassError(f"The class {error.args[0]} is not known on this site.") from error
    return found


def _parsed(pattern: str) -> list[list[_Item]]:
    if len(pattern) > limits.PATTERN_CHARACTERS:
        raise TokenglassError(f"A pattern may have {limits.PATTERN_CHARACTERS:,} characters.")
    return _alternatives(_PIECE.finditer(pattern), 0)


def _alternatives(pieces: Iterator[re.Match[str]], depth: int) -> list[list[_Item]]:
    rows: list[list[_Item]] = [[]]
    for piece in pieces:
        row, text = rows[-1], piece[0]
        if piece["character"]:
            row.append(_Item(_spelled(text)))
        elif piece["anchor"]:
            row.append(_Item(_ANCHORS.get(text, text), is_anchor=True))
        elif piece["open"] and depth < limits.PATTERN_DEPTH:
            inner = _alternatives(pieces, depth + 1)
            row.append(_Item("(?:" if text == "(" else text, alternatives=inner))
        elif piece["bar"]:
            rows.append([])
        elif piece["close"] and depth:
            return rows
        elif piece["repeat"] and row and _can_repeat(row[-1]):
            row[-1].fewest, row[-1].most = _counts(piece["counts"])
            row[-1].mode = piece["mode"]
        else:
            raise TokenglassError(
                f"This pattern cannot be read at character {piece.start() + 1}, “{text}”. It may "
                r"have characters, classes such as [a-z], \s and \p{L}, groups, |, repeats, "
                r"look-arounds and (?i:…). Write \[ or \( for the sign itself."
            )
    if depth:
        raise TokenglassError("This pattern has a ( that is never closed.")
    return rows


def _spelled(character: str) -> str:
    r"""Write a backslash by its number, so that `\\s` is never taken for `\s`."""
    if character == "{":
        return r"\{"
    return re.sub(r"\\.", lambda m: r"\x5c" if m[0] == "\\\\" else m[0], character, flags=re.S)


def _can_repeat(item: _Item) -> bool:
    return item.mode is None and not item.is_anchor and item.text not in _LOOKS


def _counts(repeat: str) -> tuple[int, float]:
    if repeat in _SIGNS:
        return _SIGNS[repeat]
    fewest, comma, most = repeat[1:-1].partition(",")
    if most and int(most) < int(fewest or 0):
        raise TokenglassError(f"In the pattern's {repeat}, the lower number must come first.")
    return int(fewest or 0), int(most) if most else inf if comma else int(fewest)


def _choice(rows: list[list[_Item]], longest_run: float, *, is_last: bool) -> _Written:
    """Respell some alternatives. `is_last` says that nothing after them can fail."""
    texts, ways, steps = zip(*(_row(row, longest_run, is_last) for row in rows), strict=True)
    return _Written("|".join(texts), 1 if is_last else sum(ways), sum(steps))


def _row(items: list[_Item], longest_run: float, is_last: bool) -> _Written:
    text, ways, steps, steps_once = "", 1.0, 0.0, 0.0
    for item in reversed(items):
        written = _repeated(item, longest_run, is_last)
        text = written.text + text
        if is_last and not item.fewest:
            steps_once += written.steps  # it always matches, so it is never tried again
        else:
            ways, steps = written.ways * ways, written.steps + written.ways * steps
            is_last = False
    return _Written(text, ways, steps + steps_once)


def _repeated(item: _Item, longest_run: float, is_last: bool) -> _Written:
    is_last = is_last and item.fewest <= 1 and item.text not in _LOOKS
    text, ways, steps = item.text, 1.0, 1.0
    if item.alternatives:
        inner, ways, steps = _choice(item.alternatives, longest_run, is_last=is_last)
        text, steps = f"{item.text}{inner})", steps + 1
    if is_last:
        return _Written(_with_counts(text, item, item.most), 1, steps)
    most = max(min(item.most, longest_run), item.fewest)
    all_ways, all_steps, reached = float(not item.fewest), 0.0, 1.0
    for count in range(1, int(min(most, limits.PATTERN_CHARACTERS * 10)) + 1):
        all_steps += reached * steps
        reached *= ways
        all_ways += reached if count >= item.fewest else 0
    # Kept finite, since infinity times no steps is not a number.
    return _Written(_with_counts(text, item, most), min(all_ways, 1e9), min(all_steps, 1e9))


def _with_counts(text: str, item: _Item, most: float) -> str:
    if (item.fewest, most) == (1, 1) and not item.mode:
        return text
    signs = {counts: sign for sign, counts in _SIGNS.items()}
    text += signs.get((item.fewest, most)) or f"{{{item.fewest},{'' if most == inf else most}}}"
    # Oniguruma reads {1,3}+ as a repeat of a repeat.
    return f"(?>{text})" if item.mode == "+" else text + (item.mode or "")

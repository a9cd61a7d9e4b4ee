"""Parallel text: the same sentences in several languages."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from .. import limits
from ..errors import TokenglassError
from ..settings import ASSETS
from .tables import read_table

_ENGLISH = re.compile(r"(?:en|eng|english)(?![a-z])", re.IGNORECASE)
# A name has no comma or tab, which tells "German: Ja" from a row of a table.
_NAMED_LINE = re.compile(r"\s*+([^:,;\t]{1,60}?)\s*+[:：] ?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Column:
    code: str
    name: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class ParallelText:
    # What it is, as a phrase that can follow "measured on".
    source: str
    columns: tuple[Column, ...]
    # What was left out or assumed, for the user to read.
    notes: tuple[str, ...] = ()
    # For a table: its encoding, separator and rows.
    how_read: str = ""

    @property
    def baseline(self) -> Column:
        """English, or else the first language."""
        return next((c for c in self.columns if _ENGLISH.match(c.name)), self.columns[0])

    @cached_property
    def characters(self) -> int:
        return sum(len(line) for column in self.columns for line in column.lines)

    def as_lines(self) -> str:
        """In the form that `parallel_from_text` reads."""
        return "\n".join(f"{c.name}: {line}" for c in self.columns for line in c.lines)


@cache
def shipped_passage() -> ParallelText:
    try:
        rows = json.loads((ASSETS / "samples" / "passage.json").read_bytes())["languages"]
        columns = tuple(Column(code, name, (text,)) for code, name, text in rows)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise TokenglassError(
            "passage.json is missing or damaged. Reinstall Tokenglass."
        ) from error
    return ParallelText("one short model-translated passage", columns)


def parallel_from_text(text: str) -> ParallelText:
    """Lines such as 'German: Guten Morgen', or a table pasted from a spreadsheet."""
    if text == shipped_passage().as_lines():
        return shipped_passage()
    lines = [(at, line) for at, line in enumerate(re.split(r"\r?\n", text), 1) if line.strip()]
    if not lines:
        raise TokenglassError("Type the same text in two languages or more, one on each line.")
    if not _NAMED_LINE.match(lines[0][1]) and len(lines) > 1 and re.search("[,;\t]", lines[0][1]):
        return parallel_from_file("your text", text.encode("utf-8", "replace"))
    cells: dict[str, list[str]] = {}
    for number, line in lines:
        if (match := _NAMED_LINE.fullmatch(line)) is None:
            raise TokenglassError(f"Start line {number} with its language, as in 'German: Hallo'.")
        cells.setdefault(match[1], []).append(match[2])
    (first, size), *others = ((name, len(column)) for name, column in cells.items())
    for name, other in others:
        if other != size:
            raise TokenglassError(
                f"Each language needs as many lines: {first} has {size} and {name} has {other}."
            )
    return _aligned("your text", cells)


def parallel_from_file(name: str, data: bytes, encoding: str | None = None) -> ParallelText:
    """A table with one column for each language, named in its header."""
    table = read_table(name, data, encoding)
    cells = dict(zip(table.columns, zip(*table.rows, strict=True), strict=True))
    return replace(_aligned(name, cells), how_read=table.how_read)


def _aligned(source: str, cells: Mapping[str, Sequence[str]]) -> ParallelText:
    """Only rows that every language has are counted, or a gap would look like a saving."""
    notes = []
    has_words = {name: any(map(str.isalpha, "".join(column))) for name, column in cells.items()}
    names = [name for name in cells if has_words[name]]
    if others := [name for name in cells if not has_words[name]]:
        notes.append(f"Left out for having no words: {', '.join(map(repr, others))}.")
    if len(names) < 2:
        raise TokenglassError(f"Two languages or more are needed, and {source} has {len(names)}.")
    if len(names) > limits.PARALLEL_LANGUAGES:
        raise TokenglassError(f"At most {limits.PARALLEL_LANGUAGES} languages can be compared.")
    rows = list(zip(*(cells[name] for name in names), strict=True))
    whole = [row for row in rows if all(cell.strip() for cell in row)]
    if not whole:
        raise TokenglassError(f"No row of {source} has text in every language.")
    if sum(len(cell) for row in whole for cell in row) > limits.PARALLEL_CHARACTERS:
        raise TokenglassError(
            f"Parallel text is limited to {limits.PARALLEL_CHARACTERS:,} characters."
        )
    if len(whole) < len(rows):
        notes.append(
            f"Left out for lacking a language: {len(rows) - len(whole):,} of {len(rows):,} rows."
        )
    cells_counted = [cell for row in whole for cell in row]
    if padded := sum(cell != cell.strip() for cell in cells_counted):
        notes.append(f"White space at the edges is counted too, in {padded:,} of the texts.")
    if not all(unicodedata.is_normalized("NFC", cell) for cell in cells_counted):
        notes.append("Some accents are stored apart from their letters, which can add tokens.")
    if not any(map(_ENGLISH.match, names)):
        notes.append(f"No language is called English, so {names[0]!r} is the baseline.")
    columns = tuple(map(Column, names, names, zip(*whole, strict=True)))
    return ParallelText(source, columns, tuple(notes))

"""Read CSV and JSON Lines files as people save them."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import Any

from .. import limits
from ..errors import TokenglassError
from .text import decode_file, replace_lone_surrogates

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# A character that no text file holds, for a file with just one column.
_NO_DELIMITER = "\x01"
_SAMPLE_ROWS = 200
_DELIMITER_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(\r\n|\r|\n)')
_JSON_ENDINGS = (".jsonl", ".ndjson")

csv.field_size_limit(limits.FILE_BYTES)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    # Every row has one cell for each column, exactly as the file has it.
    rows: list[list[str]]
    how_read: str

    def column(self, name: str) -> list[str]:
        """By its exact name, or else in any case."""
        alike = [one for one in self.columns if one.casefold() == name.strip().casefold()]
        if name not in self.columns and len(alike) != 1:
            known = ", ".join(self.columns)[:200]
            raise TokenglassError(f"There is no column called {name[:60]!r}. There are: {known}.")
        place = self.columns.index(name if name in self.columns else alike[0])
        return [row[place] for row in self.rows]

    @cached_property
    def wordiest_column(self) -> str:
        """The likeliest to hold the text."""
        sizes = [sum(len(row[at]) for row in self.rows) for at in range(len(self.columns))]
        return self.columns[sizes.index(max(sizes))]


def is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", *_JSON_ENDINGS))


def read_table(name: str, data: bytes, encoding: str | None = None) -> Table:
    file = decode_file(name, data, encoding)
    if name.lower().endswith(_JSON_ENDINGS) or re.match(r'\s*\{\s*"', file.text):
        columns, rows, notes = _from_json_lines(name, file.text)
    else:
        columns, rows, notes = _from_csv(name, file.text)
    if not rows:
        raise TokenglassError(f"{name} has no rows of data.")
    counted = f"{len(rows):,} row{'' if len(rows) == 1 else 's'}"
    return Table(columns, rows, "; ".join([file.how_read, *notes, counted]))


def json_records(name: str, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and its object."""
    # Not splitlines(): JSON strings may hold U+2028 and other separators unescaped.
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except RecursionError as error:
            raise TokenglassError(f"Line {number} of {name} is nested too deeply.") from error
        except ValueError as error:
            raise TokenglassError(f"Line {number} of {name} is not valid JSON.") from error
        if not isinstance(record, dict):
            raise TokenglassError(f"Line {number} of {name} is not a JSON object.")
        yield number, record


def _from_json_lines(name: str, text: str) -> tuple[list[str], list[list[str]], list[str]]:
    records = [record for _, record in json_records(name, text)]
    keys = list(dict.fromkeys(key for record in records for key in record))
    _check_cells(name, len(keys), len(records))

    def cell(value: object) -> str:
        if not isinstance(value, str):
            value = "" if value is None else json.dumps(value, ensure_ascii=False)
        return replace_lone_surrogates(value)

    rows = [[cell(record.get(key)) for key in keys] for record in records if record]
    return _unique([cell(key) for key in keys]), rows, ["JSON Lines"]


def _from_csv(name: str, text: str) -> tuple[list[str], list[list[str]], list[str]]:
    declared = _DELIMITER_LINE.match(text)
    text = text[declared.end() :] if declared else text
    delimiter = declared[1] if declared else _find_delimiter(text)
    records, plain_quotes = _records(name, text, delimiter)
    filled = [(line, record) for line, record in records if _filled(record)]
    if not filled:
        raise TokenglassError(f"{name} is empty.")

    first = _header_place([record for _, record in filled[:_SAMPLE_ROWS]], delimiter)
    header, body = filled[first][1], filled[first + 1 :]
    _check_cells(name, len(header), len(body))
    for line, record in body:
        if _filled(record[len(header) :]):
            raise TokenglassError(
                f"Line {line} of {name} has more cells than the header's {len(header)}. "
                f"Put quotes around text that holds {_DELIMITERS.get(delimiter, delimiter)}."
            )
    rows = [(record + [""] * len(header))[: len(header)] for _, record in body]
    used = [at for at, title in enumerate(header) if title.strip() or any(row[at] for row in rows)]
    notes = [
        "one column" if len(used) == 1 else f"split at {_DELIMITERS.get(delimiter, delimiter)}"
    ]
    if plain_quotes:
        notes.append("quotes read as text")
    if first:
        notes.append(f"header on line {filled[first][0]}")
    if empty := len(records) - len(filled):
        notes.append(f"{empty:,} empty row{'' if empty == 1 else 's'} skipped")
    columns = _unique([header[at].strip() or f"column {at + 1}" for at in used])
    return columns, [[row[at] for at in used] for row in rows], notes


def _records(name: str, text: str, delimiter: str) -> tuple[list[tuple[int, list[str]]], bool]:
    """Each row with its first line, and whether quotes had to be read as ordinary characters."""
    records, line = [], 1
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        for record in reader:
            records.append((line, record))
            line = reader.line_num + 1
    except csv.Error as error:
        # Tab-separated text is often written with no quoting, and then each line is a whole row.
        if delimiter == "\t":
            rows = [one.rstrip("\r\n").split("\t") for one in io.StringIO(text, newline="")]
            filled = list(filter(_filled, rows))
            if len(set(map(len, filled[_header_place(filled[:_SAMPLE_ROWS], "\t") :]))) == 1:
                return list(enumerate(rows, 1)), True
        raise TokenglassError(
            f"The row at line {line} of {name} has a stray or unclosed quote."
        ) from error
    return records, False


def _find_delimiter(text: str) -> str:
    """The one that cuts the header, and nearly every row, into the same number of cells."""
    scores = {}
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text[:1_000_000], newline=""), delimiter=delimiter)
        records = [record for record in islice(reader, _SAMPLE_ROWS) if _filled(record)]
        first = _header_place(records, delimiter)
        if not records or len(header := records[first]) < 2:
            continue
        agreeing = sum(len(record) == len(header) for record in records[first:]) / len(records)
        if not first or agreeing >= 0.5:
            scores[delimiter] = (agreeing, len(header))
    return max(scores, key=scores.__getitem__, default=_NO_DELIMITER)


def _header_place(records: list[list[str]], delimiter: str) -> int:
    """Titles above the header fill one cell, or fewer cells than the rows do."""
    if not records:
        return 0
    usual = Counter(map(len, records)).most_common(1)[0][0]
    needed = min(max(map(_filled, records)), 2)
    # pandas leaves the name of its index column empty.
    is_header = (
        len(record) >= usual and (_filled(record) >= needed or not record[0]) for record in records
    )
    first = next((place for place, found in enumerate(is_header) if found), 0)
    titles, header = records[:first], records[first]
    if not all(_filled(title) < max(_filled(header), 2) for title in titles):
        return 0
    # Under a line without commas, a "header" that reads as a sentence is a row of prose.
    unsure = delimiter == "," and any(len(title) < usual for title in titles)
    return 0 if unsure and any(cell.startswith(" ") for cell in header) else first


def _filled(record: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in record)


def _check_cells(name: str, columns: int, rows: int) -> None:
    if columns * rows > limits.TABLE_CELLS:
        raise TokenglassError(f"{name} has more than the limit of {limits.TABLE_CELLS:,} cells.")


def _unique(names: list[str]) -> list[str]:
    """A repeat gets the next number that makes a name which no other column has."""
    taken, unique = set(names), []
    numbers: dict[str, Iterator[int]] = {}
    for name in names:
        if name in numbers:
            numbered = (f"{name} ({number})" for number in numbers[name])
            unique.append(next(one for one in numbered if one not in taken))
        else:
            numbers[name] = count(2)
            unique.append(name)
    return unique

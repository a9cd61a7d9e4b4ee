"""Tables: CSV, JSON Lines, JSON arrays, Excel and Parquet. Rows are streamed, not stored."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from .. import limits
from ..errors import TokenglassError
from ..notes import Note, encoding_advice
from ..progress import Progress, ignore_progress
from .csv_rows import SAMPLE_CHARACTERS, SAMPLE_ROWS, Dialect, StrayQuote, csv_rows, find_dialect
from .formats import EXCEL, format_of
from .headers import Cells, column_names, filled, has_a_name, is_header, titles_above
from .isolated import parts_of
from .json_rows import JSON_LINES_ENDINGS, json_rows, looks_like_json
from .sheets import UNCALCULATED, sheet_names, sheet_rows
from .source import Source
from .text import replace_lone_surrogates

# A row's value under each column that it has. In JSON and Parquet, a value may be any JSON.
Record = Mapping[str, object]
_NumberedRows = Callable[[Progress], Iterator[tuple[int, Cells]]]

TEXT_TABLE_ENDINGS = (".csv", ".tsv", *JSON_LINES_ENDINGS)


@dataclass(frozen=True)
class TableFile:
    """A table that has been checked from end to end, and whose rows can be streamed."""

    source: Source
    columns: list[str]
    row_count: int
    how_read: str
    # The likeliest to hold the text.
    wordiest_column: str
    _records: Callable[[Progress], Iterator[Record]] = field(repr=False)
    # Whether the first row names the columns, or None where the format itself does.
    has_header: bool | None = None
    # The columns that hold formulas with no saved result.
    uncalculated: Collection[str] = ()

    @property
    def notes(self) -> list[Note]:
        """Say how the file was read, if its encoding, header or delimiter had to be worked out."""
        sentence = f"{self.source.name} was read as {self.how_read}."
        if not format_of(self.source) and self.source.text_encoding.guessed:
            return [encoding_advice(sentence)]
        return [] if self.has_header is None else [sentence]

    def records(self, progress: Progress = ignore_progress) -> Iterator[Record]:
        """Give the rows, by going through the file again."""
        return self._records(progress)

    def find_column(self, name: str) -> str | None:
        """Find a column by its name, in any case, by its place from 1, or as "body.input"."""
        alike = [one for one in self.columns if one.casefold() == name.strip().casefold()]
        places = {str(place): one for place, one in enumerate(self.columns, 1)}
        found = name if name in self.columns else alike[0] if len(alike) == 1 else places.get(name)
        if found in self.uncalculated:
            raise TokenglassError(
                f"The formulas under {found!r} in {self.source.name} have not been calculated. "
                "Open it in a spreadsheet program, recalculate, and save it again."
            )
        if not found and "." in name and name.partition(".")[0] in self.columns:
            return name if any(value_at(row, name) is not None for row in self.records()) else None
        return found

    def column_called(self, name: str) -> str:
        """Find a column as `find_column` does, or say which there are."""
        if found := self.find_column(name):
            return found
        known = ", ".join(self.columns)[:200]
        raise TokenglassError(
            f"There is no column called {name[:60]!r} in {self.source.name}. There are: {known}."
        )


def value_at(record: Record, column: str) -> object:
    """Give a row's value in a column. Dots lead into nested objects.

    >>> value_at({"body": {"input": "Hello"}}, "body.input")
    'Hello'
    """
    if column in record:
        return record[column]
    outer, dot, inner = column.partition(".")
    nested = record.get(outer)
    return value_at(nested, inner) if dot and isinstance(nested, Mapping) else None


def without_column(record: Record, column: str) -> Record:
    """Copy a row without the value that `value_at` finds in a column."""
    outer, dot, inner = column.partition(".")
    nested = record.get(outer)
    if column not in record and dot and isinstance(nested, Mapping):
        return {**record, outer: without_column(nested, inner)}
    return {name: value for name, value in record.items() if name != column}


def cell_text(value: object) -> str:
    """Give a text exactly as the file has it, and any other value as JSON."""
    if isinstance(value, dict | list | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else replace_lone_surrogates(str(value))


def is_table(source: Source) -> bool:
    """Tell whether a file has rows and columns. A .json file needs two rows or more."""
    if file_format := format_of(source):
        return file_format.is_table
    if source.ending == ".json":
        try:
            return looks_like_json(_start_of(source)) and len([*islice(json_rows(source), 2)]) > 1
        except TokenglassError:
            return False
    return source.ending in TEXT_TABLE_ENDINGS


def sheets_of(source: Source, progress: Progress = ignore_progress) -> list[str]:
    """Name the visible sheets of a workbook. Any other file has none."""
    if format_of(source) is not EXCEL:
        return []
    return list(parts_of(source, replace(EXCEL, read=sheet_names), progress)[0](progress))


def open_table(
    source: Source,
    *,
    header: bool | None = None,
    expected: Collection[str] = (),
    progress: Progress = ignore_progress,
) -> TableFile:
    """Open a table, going through it once so that any fault is found before work begins.

    With `header` None, the first row is a header if it holds an `expected` name, or looks like one.
    """
    file_format = format_of(source)
    if file_format and not file_format.is_table:
        raise TokenglassError(f"{source.name} has no columns: it is read as {file_format.name}.")
    expected = [name for name in expected if name]
    if file_format is EXCEL:
        read = partial(sheet_rows, chosen=source.sheet, expected=expected)
        go_through, notes = parts_of(source, replace(EXCEL, read=read), progress)
        sheet = _Grid(source, lambda p: enumerate(go_through(p), 1), None, header, expected)
        return sheet.table(lambda: [EXCEL.name, *notes], progress)
    if file_format:
        records, _ = parts_of(source, file_format, progress)
        return _surveyed(source, records, lambda: [file_format.name], progress)

    start, encoding = _start_of(source), source.text_encoding.how_read
    if source.ending in (".json", *JSON_LINES_ENDINGS) or looks_like_json(start):
        kind = "JSON" if source.ending == ".json" or start.lstrip()[:1] == "[" else "JSON Lines"
        return _surveyed(
            source,
            lambda progress: (record for _, record in json_rows(source, progress, expected)),
            lambda: [encoding, kind],
            progress,
        )

    def read_as(dialect: Dialect) -> TableFile:
        grid = _Grid(source, lambda p: csv_rows(source, dialect, p), dialect, header, expected)
        return grid.table(lambda: [encoding], progress)

    dialect = find_dialect(start, source.delimiter, expected)
    try:
        return read_as(dialect)
    except StrayQuote as stray:
        # Tab-separated text is often written with no quoting, and then each line is a whole row.
        if dialect.delimiter != "\t":
            raise
        try:
            return read_as(replace(dialect, quotes_are_text=True))
        except TokenglassError:
            raise stray from None


def _start_of(source: Source) -> str:
    with source.open_text() as stream:
        return stream.read(SAMPLE_CHARACTERS)


def _surveyed(
    source: Source,
    records: Callable[[Progress], Iterator[Record]],
    notes: Callable[[], Iterable[str]],
    progress: Progress,
) -> TableFile:
    keys: dict[str, object] = {}
    sizes: Counter[str] = Counter()
    rows = 0
    for rows, record in enumerate(records(progress), 1):
        if not keys.keys() >= record.keys():
            keys |= dict.fromkeys(record)
            _check_columns(source, len(keys))
        if rows <= SAMPLE_ROWS:
            sizes.update({key: len(cell_text(value)) for key, value in record.items()})
    if not keys:
        raise TokenglassError(f"{source.name} has no rows of data.")
    if any(key != replace_lone_surrogates(key) for key in keys):
        raise TokenglassError(f"A column's name in {source.name} is not valid Unicode.")
    how_read = "; ".join([*notes(), _counted(rows, "row")])
    wordiest = max(keys, key=sizes.__getitem__)
    return TableFile(source, list(keys), rows, how_read, wordiest, records)


class _Grid:
    """Rows of cells, as CSV and Excel have them: perhaps under titles, perhaps with no header."""

    def __init__(
        self,
        source: Source,
        rows: _NumberedRows,
        dialect: Dialect | None,
        header: bool | None,
        expected: Collection[str],
    ) -> None:
        self._source, self._rows, self._dialect = source, rows, dialect
        lines, sample = self._sample()
        self._titles = titles_above(sample, expected)
        self._first_line, self._first = lines[self._titles], sample[self._titles]
        below = sample[self._titles + 1 :]
        if header is None:
            header = has_a_name(self._first, expected) or is_header(self._first, below)
        self._has_header = header
        names = self._first if header else [""] * len(self._first)
        if dialect is None:  # a sheet's row ends at its last value
            names = names + [""] * (max(map(len, sample)) - len(names))
        self._names = column_names(names)
        self._unnamed = {self._names[place] for place, one in enumerate(names) if not one.strip()}
        self._empty_rows = self._repeated_headers = 0
        self._uncalculated: set[str] = set()

    def table(self, notes: Callable[[], list[str]], progress: Progress) -> TableFile:
        table = _surveyed(self._source, self._records, lambda: notes() + self._notes(), progress)
        return replace(table, has_header=self._has_header, uncalculated=self._uncalculated)

    def _sample(self) -> tuple[list[int], list[Cells]]:
        lines, sample, size = [], [], 0
        for line, cells in self._rows(ignore_progress):
            if any(map(str.strip, cells)):
                _check_columns(self._source, len(cells))
                lines.append(line)
                sample.append(cells)
                size += len(cells) + sum(map(len, cells))
            if len(sample) == SAMPLE_ROWS or (size > SAMPLE_CHARACTERS and len(sample) > 5):
                break
        if not sample:
            raise TokenglassError(f"{self._source.name} is empty.")
        return lines, sample

    def _records(self, progress: Progress) -> Iterator[Record]:
        names, width = self._names, len(self._names)
        repeat = self._first if self._has_header and width > 1 else None
        empty_rows = repeated_headers = 0
        for line, cells in self._rows(progress):
            if not any(map(str.strip, cells)):
                empty_rows += 1
            elif line < self._first_line + self._has_header:
                continue
            elif cells == repeat:
                repeated_headers += 1
            else:
                if len(cells) != width:
                    cells = self._fitted(line, cells)
                record = dict(zip(names, cells, strict=True))
                if self._dialect is None and UNCALCULATED in cells:
                    self._uncalculated.update(n for n in names if record[n] == UNCALCULATED)
                # So that a column with no name and no text is no column at all.
                for name in self._unnamed:
                    if not record[name]:
                        del record[name]
                yield record
            if line * width > limits.TABLE_CELLS:
                raise TokenglassError(
                    f"{self._source.name} has more than the limit of {limits.TABLE_CELLS:,} cells."
                )
        self._empty_rows, self._repeated_headers = empty_rows, repeated_headers

    def _fitted(self, line: int, cells: Cells) -> Cells:
        width, dialect = len(self._names), self._dialect
        if filled(cells[width:]) or (dialect and dialect.quotes_are_text):
            first = "header" if self._has_header else "first row"
            advice = ""
            if dialect:
                advice = f" Quote text with {dialect.delimiter_name}, or choose the delimiter."
            raise TokenglassError(
                f"Line {line:,} of {self._source.name} has more cells than the {first}'s "
                f"{width}.{advice}"
            )
        return (cells + [""] * width)[:width]

    def _notes(self) -> list[str]:
        notes = []
        if (dialect := self._dialect) and dialect.markdown:
            notes.append("a Markdown table")
        elif dialect:
            is_split = len(self._names) > 1
            notes.append(f"split at {dialect.delimiter_name}" if is_split else "one column")
        if dialect and dialect.fenced:
            notes.append("inside a Markdown fence")
        if dialect and dialect.quotes_are_text:
            notes.append("quotes read as text")
        if self._has_header:
            notes.append(f"header on line {self._first_line}")
        else:
            notes.append(f"no header, so line {self._first_line} is the first row")
        if self._titles:
            notes.append(f"{_counted(self._titles, 'line')} above it skipped")
        if self._uncalculated:
            notes.append(f"formulas not calculated under {', '.join(sorted(self._uncalculated))}")
        if self._repeated_headers:
            notes.append(f"{_counted(self._repeated_headers, 'repeat')} of the header skipped")
        if self._empty_rows and not (dialect and dialect.markdown):
            notes.append(f"{_counted(self._empty_rows, 'empty row')} skipped")
        return notes


def _check_columns(source: Source, columns: int) -> None:
    if columns > source.bounds.columns:
        raise TokenglassError(
            f"{source.name} has more than the limit of {source.bounds.columns:,} columns."
        )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

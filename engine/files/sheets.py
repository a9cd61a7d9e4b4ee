"""Read one sheet of an Excel workbook, with its cells as Excel shows them."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime, time
from itertools import islice
from typing import IO, Any

from .headers import ROWS_ABOVE_A_HEADER, Cells, filled, has_a_name

# In place of a formula's result, where the file has none. No cell can hold this text.
UNCALCULATED = "\0"

# openpyxl streams neither merged ranges nor a formula together with its result.
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_NO_RESULT = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)'
    rb"(?:<v>(0?)</v>|<v ?/>)?</c>"
)


def sheet_names(stream: IO[bytes], notes: list[str]) -> Iterator[str]:
    return (sheet.title for sheet in _sheets(stream) if sheet.sheet_state == "visible")


def sheet_rows(
    stream: IO[bytes], notes: list[str], chosen: str | None = None, expected: Collection[str] = ()
) -> Iterator[Cells]:
    """Give the rows of the `chosen` sheet, or else of the first that has an `expected` column.

    A formula gives its saved result, and a merged cell stands in every row that it covers.
    """
    sheets = _sheets(stream)
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    sheet = _named(sheets, visible, chosen) if chosen else _likeliest(visible, expected)
    if sheet is None:
        return
    notes.append(f"sheet {sheet.title!r}" + (f", one of {len(sheets)}" if len(sheets) > 1 else ""))
    merged, uncalculated = _merged_and_uncalculated(stream, sheet)
    covering: dict[int, tuple[int, str]] = {}
    for number, cells in enumerate(_rows(sheet), 1):
        for column in uncalculated.get(number, ()):
            cells[column] = UNCALCULATED
        covering = {column: cell for column, cell in covering.items() if number <= cell[0]}
        for column, (_, text) in covering.items() if filled(cells) else ():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        for column, last_row in merged.get(number, ()):
            covering[column] = last_row, "".join(cells[column : column + 1])
        yield cells


def _sheets(stream: IO[bytes]) -> list[Any]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
        return openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets


def _named(sheets: list[Any], visible: list[Any], name: str) -> Any:
    known = {str(place): sheet for place, sheet in enumerate(visible, 1)}
    known |= {sheet.title.strip().casefold(): sheet for sheet in sheets}
    if (sheet := known.get(name.strip().casefold())) is None:
        titles = ", ".join(sheet.title for sheet in visible)
        raise ValueError(f"there is no sheet called {name[:40]!r}. There are: {titles}")
    return sheet


def _likeliest(sheets: list[Any], expected: Collection[str]) -> Any:
    """Pass over a cover, which is a few lines in one column, if a later sheet has columns."""
    holding, tables = [], []
    for sheet in sheets:
        rows = list(islice(filter(filled, _rows(sheet)), ROWS_ABOVE_A_HEADER))
        if any(has_a_name(row, expected) for row in rows[:-1]):
            return sheet
        if rows:
            holding.append(sheet)
            if len(rows) == ROWS_ABOVE_A_HEADER or max(map(filled, rows)) > 1:
                tables.append(sheet)
    return next(iter(tables or holding), None)


def _rows(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs save a wrong size, which would cut rows off
    return ([_shown(value) for value in row] for row in sheet.iter_rows(values_only=True))


def _shown(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(unescape(str(value)))


def _merged_and_uncalculated(
    stream: IO[bytes], sheet: Any
) -> tuple[dict[int, list[tuple[int, int]]], dict[int, list[int]]]:
    """Find, by row, each merged cell's column and last row, and the formulas with no result."""
    from openpyxl.utils import column_index_from_string as place_of

    # XlsxWriter saves 0 for every formula, and asks Excel to calculate them all on opening.
    archive = zipfile.ZipFile(stream)
    books = (name for name in archive.namelist() if name.endswith("workbook.xml"))
    zero_is_no_result = any(b'fullCalcOnLoad="1"' in archive.read(name) for name in books)
    merged, uncalculated, held = defaultdict(list), defaultdict(list), b""
    with sheet._get_source() as xml:
        while (block := xml.read(2**20)) or held:
            held += block
            cut = held.rfind(b"<row") if block else len(held)
            whole, held = held[: max(cut, 0)], held[max(cut, 0) :]
            for column, first, last in _MERGED.findall(whole):
                merged[int(first)].append((place_of(column.decode()) - 1, int(last)))
            for column, row, zero in _NO_RESULT.findall(whole) if b"<f" in whole else ():
                if zero_is_no_result or not zero:
                    uncalculated[int(row)].append(place_of(column.decode()) - 1)
    return merged, uncalculated

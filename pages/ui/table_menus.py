"""The menus that say how to read a table: its sheet, its delimiter and its first row."""

from dataclasses import replace

from engine.files.csv_rows import DELIMITER_NAMES
from engine.files.tables import sheets_of

from .controls import controls
from .remembered import remembered
from .uploads import OpenFiles

_GUESS = {"": "Work it out"}
_WORKBOOKS = (".xlsx", ".xlsm")
_DELIMITED = (".csv", ".tsv")


def table_menus(files: OpenFiles) -> OpenFiles:
    """Draw the menus for how to read tables, and return the files with the visitor's choices.

    They are drawn before the tables are read, since a wrong guess may stop that.
    """
    sources = files.sources
    books = [source for source in sources if source.ending in _WORKBOOKS]
    is_delimited = any(source.ending in _DELIMITED for source in sources)
    if not books and not is_delimited:
        return files
    sheets = remembered(
        "sheets",
        files.inputs,
        lambda progress: [sheets_of(one, progress) if one in books else [] for one in sources],
        heavy=bool(books),
    )
    names = {name: name for book in sheets if len(book) > 1 for name in book}
    sheet = delimiter = ""
    with controls("header") as row:
        if names:
            sheet = row.choice("sheet", "Sheet", _GUESS | names, falls_back=True)
        if is_delimited:
            delimiters = {name: name.title() for name in DELIMITER_NAMES}
            delimiter = row.choice("delimiter", "Delimiter", _GUESS | delimiters)
        first_row = _GUESS | {"1": "Names the columns", "0": "Is data"}
        header = row.choice("header", "First row", first_row)
    chosen = [
        replace(source, sheet=sheet if sheet in book else None, delimiter=delimiter)
        for source, book in zip(sources, sheets, strict=True)
    ]
    inputs = files.inputs, sheet, delimiter, header
    return OpenFiles(chosen, inputs, files.heavy, header == "1" if header else None)

"""Uploaded files on the Cost page: texts, documents, tables and folders.

Only results are remembered, never a file or its rows, so that the host may drop an upload.
"""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import TokenglassError
from engine.files import folders
from engine.files.source import Source
from engine.files.tables import is_table, open_table
from engine.progress import Progress
from engine.settings import is_hosted
from engine.tokenizers.base import Tokenizer
from engine.topics.cost.columns import likeliest_columns
from engine.topics.cost.measuring import Measured, measure_files, measure_folders

from ..ui import show
from ..ui.controls import controls
from ..ui.remembered import remembered
from ..ui.table_menus import table_menus
from ..ui.uploads import uploaded_files
from ..ui.view import current_view


@dataclass(frozen=True)
class _Columns:
    names: tuple[str, ...]
    likeliest: tuple[str, ...]


def measure_uploads(tokenizer: Tokenizer) -> Measured:
    """Ask for a folder or for files, and for the columns of any tables, and count their tokens."""
    if folder := _folder_on_this_computer():
        return _measure_folder(tokenizer, folder)
    label = "Text, PDF, Word, notebooks, tables, or a folder as a zip file"
    files = table_menus(uploaded_files(label))
    sources, inputs = files.sources, files.inputs
    tables = remembered(
        "columns",
        inputs,
        lambda progress: [_columns_of(source, files.header, progress) for source in sources],
        heavy=files.heavy,
    )
    if not any(tables) and any(folders.is_zip(source.name) for source in sources):
        places = [(f"{one.name}/" if len(sources) > 1 else "", one) for one in sources]
        return remembered(
            "cost",
            (tokenizer, inputs),
            lambda progress: measure_folders(tokenizer, places, progress=progress),
            heavy=True,
        )
    chosen, group, prefixes = _column_menus(sources, tables)
    pairs = list(zip(sources, tables, strict=True))
    return remembered(
        "cost",
        (tokenizer, inputs, group, prefixes, *chosen.values()),
        lambda progress: measure_files(
            tokenizer,
            [source for source, table in pairs if not table],
            [(source, chosen[table.names]) for source, table in pairs if table],
            group=group,
            header=files.header,
            prefixes=prefixes,
            progress=progress,
        ),
        heavy=files.heavy,
    )


def _columns_of(source: Source, header: bool | None, progress: Progress) -> _Columns | None:
    if folders.is_zip(source.name) or not is_table(source):
        return None
    expected = current_view().get_all("column")
    table = open_table(source, header=header, expected=expected, progress=progress)
    return _Columns(tuple(table.columns), tuple(likeliest_columns(table)))


def _column_menus(
    sources: Sequence[Source], tables: Sequence[_Columns | None]
) -> tuple[dict[tuple[str, ...], tuple[str, ...]], str, bool]:
    """Ask for the columns, any to group by, and prefixes. Tables that are alike share a menu."""
    kinds: dict[tuple[str, ...], tuple[str, _Columns]] = {}
    for source, table in zip(sources, tables, strict=True):
        if table:
            kinds.setdefault(table.names, (source.name, table))
    if not kinds:
        return {}, "", False
    chosen = {}
    with controls("columns") as row:
        for number, (names, (file_name, table)) in enumerate(kinds.items(), 1):
            parameter = "column" if number == 1 else f"column{number}"
            label = "Text columns" if len(kinds) == 1 else f"Text columns of {file_name[:40]}"
            options = {name: name for name in names}
            chosen[names] = tuple(row.several(parameter, label, options, table.likeliest))
        groups = {"": "nothing"} | {name: name for names in kinds for name in names}
        group = row.choice("group", "Group by", groups, falls_back=True)
        prefixes = row.toggle("prefixes", "What a prompt cache could reuse", clears=["request"])
    if not all(chosen.values()):
        show.note("Add the columns to count.")
        raise show.Waiting
    return chosen, group, prefixes


def _folder_on_this_computer() -> str:
    """Ask for a folder's path. Its parameters start with an underscore, so no link sets them."""
    if is_hosted() or sys.platform == "emscripten":
        return ""
    view = current_view()
    clicks, _, asked = view.get("_folder").partition(" ")
    with controls("folder") as row:
        typed = row.text("_path", "A folder on this computer", placeholder="~/my-project")
        # The number changes, so that a second click reads the folder again.
        again = f"{int(clicks or 0) + 1} {typed}"
        row.button("Measure the folder", {"_folder": again, "inside": None})
        if asked:
            row.button("Upload files instead", {"_folder": None, "inside": None})
    return asked


def _measure_folder(tokenizer: Tokenizer, typed: str) -> Measured:
    view = current_view()
    view.uploads.append("the folder")
    # A path that is copied from a file manager comes in quotes.
    path = Path(os.path.expanduser(typed.strip().strip("\"'")))  # noqa: PTH111 (it never raises)
    if not folders.is_folder(str(path)):
        raise TokenglassError(f"There is no folder at {typed[:200]}.")
    return remembered(
        "cost",
        (tokenizer, view.get("_folder")),
        lambda progress: measure_folders(tokenizer, [("", path)], progress=progress),
        heavy=True,
    )

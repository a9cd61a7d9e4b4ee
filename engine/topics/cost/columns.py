"""Read the chosen columns of tables, row by row, as texts or as chats."""

import ast
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from ...files.source import Source
from ...files.tables import Record, TableFile, cell_text, open_table, value_at, without_column
from ...notes import Note
from ...progress import Progress, ignore_progress
from ...tokenizers.chats.messages import (
    BESIDE_THE_TURNS,
    Conversation,
    joined_chat,
    looks_like_chat,
    plain_inputs,
    reply_in,
)
from ...tokenizers.chats.turns import looks_like_turn

# Python's parser takes hundreds of bytes for each one that it reads.
_PYTHON_LITERAL_CHARACTERS = 200_000
# Only a cell that starts with one of these can hold a chat.
_JSON_OPENINGS = ("[", "{")

# A row's text, its several texts or its chat.
Content = str | tuple[str, ...] | Conversation
# A row's group, and its content. A row with none counts only towards progress.
Entry = tuple[str, Content | None]


@dataclass
class ColumnReader:
    """Reads a table's chosen columns, row by row. Afterwards, `notes` says what was unusual."""

    table: TableFile
    columns: Sequence[str]
    # Without one, the file is a group.
    group_column: str | None = None
    missing: int = 0
    empty: int = 0
    serialised: int = 0

    def __iter__(self) -> Iterator[Entry]:
        self.missing = self.empty = self.serialised = 0
        by, (first, *others) = self.group_column, self.columns
        for number, record in enumerate(self.table.records(), 1):
            group = cell_text(value_at(record, by)) if by else self.table.source.name
            # Most tables are millions of plain texts, for which the rest would double the time.
            text = None if others else value_at(record, first)
            if isinstance(text, str) and text and not text.startswith(_JSON_OPENINGS):
                yield group, cell_text(text)
                continue
            found = ((column, value_at(record, column)) for column in self.columns)
            cells = {column: cell for column, cell in found if cell is not None and cell != []}
            if not cells:
                self.missing += 1
                yield "", None
                continue
            yield group, self._chat_in(cells, record, number) or self._texts_in(cells)

    @property
    def notes(self) -> list[Note]:
        said = {
            "left out, having no value": self.missing,
            "counted as 0 tokens, being empty": self.empty,
            "counted as JSON, being neither text nor a chat": self.serialised,
        }
        unusual = [
            f"{rows:,} of {self.table.row_count:,} rows of {self.table.source.name} "
            f"{'is' if rows == 1 else 'are'} {what} under {' or '.join(map(repr, self.columns))}."
            for what, rows in said.items()
            if rows
        ]
        return [*self.table.notes, *unusual]

    def _chat_in(self, cells: Record, record: Record, number: int) -> Conversation | None:
        """Join the cells into one chat if any holds messages, as a prompt and its reply do."""
        parsed = {key: _parsed(one) if isinstance(one, str) else one for key, one in cells.items()}
        if all(isinstance(value, str) for value in parsed.values()):
            return None
        # A chat takes its system prompt and tools from the rest of the row, named or not.
        turns = {
            column: value
            for column, value in parsed.items()
            if column.rpartition(".")[2] not in BESIDE_THE_TURNS or looks_like_chat(value)
        }
        rest = reduce(without_column, turns, record)
        return joined_chat([*turns.values()], rest, f"Row {number:,} of {self.table.source.name}")

    def _texts_in(self, cells: Record) -> str | tuple[str, ...]:
        texts, is_serialised = [], False
        for value in cells.values():
            inputs = plain_inputs(value) if isinstance(value, dict) else None
            if isinstance(value, list) and all(isinstance(item, str) for item in value):
                inputs = value
            is_serialised |= inputs is None and isinstance(value, dict | list)
            texts += [cell_text(value)] if inputs is None else inputs
        self.empty += not any(texts)
        self.serialised += is_serialised
        return texts[0] if len(texts) == 1 else tuple(texts)


def open_columns(
    tables: Sequence[tuple[Source, Sequence[str]]],
    group: str | None = None,
    *,
    header: bool | None = None,
    progress: Progress = ignore_progress,
) -> list[ColumnReader]:
    """Open each table to read those of its named columns that it has, or else its likeliest.

    A name that no file has is refused, and so is a file that has none of its names.
    """
    readers, used = [], set[str]()
    for source, names in tables:
        table = open_table(source, header=header, expected=names, progress=progress)
        found = {name: one for name in (*names, group) if name and (one := table.find_column(name))}
        used |= found.keys()
        columns = [*dict.fromkeys(found[name] for name in names if name in found)]
        columns = columns or (
            [table.column_called(names[0])] if names else likeliest_columns(table)
        )
        readers.append(ColumnReader(table, columns, group and found.get(group)))
    for reader, (_, names) in zip(readers, tables, strict=True):
        for name in filter(None, {*names, group} - used):
            reader.table.column_called(name)
    return readers


def likeliest_columns(table: TableFile) -> list[str]:
    """Choose the columns to count: the first row's chat and any response, or else the wordiest."""
    first = next(table.records())
    cells = {name: _parsed(cell) if isinstance(cell, str) else cell for name, cell in first.items()}
    chats = [name for name in cells if looks_like_chat(cells[name])]
    responses = [name for name in cells if reply_in(cells[name]) is not None]
    return [*dict.fromkeys(chats[:1] + responses[:1])] if chats else [table.wordiest_column]


def _parsed(cell: str) -> object:
    """Read a chat that a cell holds as JSON, or as Python writes a list. Other text is as given."""
    if not cell.startswith(_JSON_OPENINGS) or ("role" not in cell and "from" not in cell):
        return cell
    try:
        is_python = "'" in cell[:4] and len(cell) <= _PYTHON_LITERAL_CHARACTERS
        value = ast.literal_eval(cell) if is_python else json.loads(cell)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return cell
    return value if looks_like_chat(value) or looks_like_turn(value) or reply_in(value) else cell

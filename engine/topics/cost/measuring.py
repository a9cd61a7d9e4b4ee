"""Count the tokens of whatever Cost is given: a text, a chat, a list, files or folders."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from ... import limits
from ...files import folders
from ...files.source import Source
from ...notes import Note
from ...pictures.parts import counted
from ...pictures.picture import Picture, footer
from ...progress import Progress, ignore_progress, one_step
from ...questions.texts import Text, open_text, text_notes, tokenizer_notes
from ...tokenizers.base import Tokenizer
from ...tokenizers.chats.messages import Conversation
from .billing import Request
from .chats import ChatTotals
from .columns import Entry, open_columns
from .folders import FolderCosts, FolderReader
from .reuse import Reuse
from .rows import Group, RowCosts, measure_rows, request_of
from .spending import Size, measure
from .spending_pictures import spending_picture

_NAMES_CHARACTERS = 80


@dataclass(frozen=True)
class Measured:
    """Holds an input's counts of tokens, which stay the same when prices or the window change."""

    tokenizer: str
    # One row for each text, chat, row of a table or file of a folder.
    whole: Group
    notes: Sequence[Note]
    # The footer of its pictures.
    credit: str = ""
    chats: ChatTotals = field(default_factory=ChatTotals)
    rows: RowCosts | None = None
    folder: FolderCosts | None = None
    # The costliest lines and words, of a text or of the longest document.
    spending: Picture | None = None
    # Whether the user named a column to group rows by.
    is_grouped: bool = False
    # The rows that have no value in the counted columns.
    left_out: int = 0
    # Of a single chat, the tokens that are the model's reply.
    reply: int = 0

    @property
    def reuse(self) -> Reuse | None:
        return self.rows.reuse if self.rows else None

    @property
    def requests(self) -> Counter[Request]:
        """List what would be billed. Each row is a request, as is a text, a chat or a folder."""
        if self.rows:
            return self.rows.requests
        return Counter([request_of(replace(self.whole.size, reply=self.reply))])


def measure_text(
    tokenizer: Tokenizer, text: Text, progress: Progress = ignore_progress
) -> Measured:
    content = text.content
    (size,) = measure(tokenizer, [content], special=text.special, progress=progress)
    notes = text_notes(tokenizer, text, offers_special=False, progress=progress)
    return Measured(
        tokenizer.name, _alone(size), notes, spending=spending_picture(tokenizer, content)
    )


def measure_chat(tokenizer: Tokenizer, chat: Conversation) -> Measured:
    """Count a chat as one request, in which a last message from the assistant is continued."""
    totals = ChatTotals()
    size = totals.add(tokenizer, chat, prefill=True)
    notes = _notes(tokenizer, *chat.notes, *totals.notes, totals.other_ids)
    credit = footer(tokenizer=tokenizer.name, chat=counted(len(chat.messages), "message"))
    return Measured(tokenizer.name, _alone(size), notes, credit, totals, reply=size.reply)


def measure_list(
    tokenizer: Tokenizer, entries: Sequence[Entry], *, prefixes: bool = False
) -> Measured:
    """Count texts or chats that are already in memory, as if they were the rows of a table."""
    costs = measure_rows(tokenizer, entries, len(entries), prefixes=prefixes)
    return _of_rows(tokenizer, costs, [])


def measure_files(
    tokenizer: Tokenizer,
    documents: Sequence[Source],
    tables: Sequence[tuple[Source, Sequence[str]]],
    *,
    group: str | None = None,
    header: bool | None = None,
    special: bool = False,
    each_row: bool = False,
    prefixes: bool = False,
    progress: Progress = ignore_progress,
) -> Measured:
    """Count each document as one row, and each table's named columns row by row.

    With `each_row`, every row's count is stored too, so memory grows with the rows. With
    `prefixes`, each row's start is compared with those of the earlier rows.
    """
    readers = open_columns(tables, group, header=header, progress=progress)
    texts = _Documents(documents, progress)
    sources = [*documents, *(source for source, _ in tables)]
    costs = measure_rows(
        tokenizer,
        chain(texts, *readers),
        len(documents) + sum(reader.table.row_count for reader in readers),
        special=special,
        each_row=each_row,
        prefixes=prefixes,
        most_groups=sources[0].bounds.groups,
        progress=progress,
    )
    measured = _of_rows(
        tokenizer,
        costs,
        [*texts.notes, *(note for reader in readers for note in reader.notes)],
        source=_listed([source.name for source in sources]),
        column=_listed([*dict.fromkeys(name for reader in readers for name in reader.columns)]),
    )
    if not readers:
        name, start, characters = texts.longest
        return replace(measured, spending=spending_picture(tokenizer, start, name, characters))
    left_out = sum(reader.missing for reader in readers)
    return replace(measured, is_grouped=bool(group), left_out=left_out)


def measure_folders(
    tokenizer: Tokenizer,
    places: Sequence[tuple[str, Source | Path]],
    *,
    encoding: str | None = None,
    special: bool = False,
    progress: Progress = ignore_progress,
) -> Measured:
    """Count the files of folders and zip files, and any single files beside them.

    Each place comes with a prefix for the paths inside it: "src/" gives "src/main.py".
    """
    # Counting takes turns with reading. It can be stopped, but only the reading moves the bar.
    reached = ("Reading files", 0, 1)

    def reading(stage: str, done: int, total: int) -> None:
        nonlocal reached
        reached = (stage, done, total)
        progress(*reached)

    def files() -> Iterator[folders.FolderFile]:
        for prefix, place in places:
            if isinstance(place, Path):
                found = folders.files_in(place, encoding, reading)
            elif folders.is_zip(place.name):
                found = folders.zipped_files(place, reading)
            else:
                yield folders.single_file(place, reading)
                continue
            yield from (file._replace(path=prefix + file.path) for file in found)

    name = _listed([place.name or str(place) for _, place in places])
    reader = FolderReader(name, files())
    costs = measure_rows(
        tokenizer, reader, 1, special=special, each_row=True, progress=lambda *_: progress(*reached)
    )
    ranked = sorted(zip(reader.paths, costs.tokens, strict=True), key=lambda file: -file[1])
    folder = FolderCosts(name, tokenizer.name, ranked, reader.skipped)
    notes = _notes(tokenizer, *reader.notes, *costs.notes)
    return Measured(tokenizer.name, costs.whole, notes, folder=folder)


class _Documents:
    """Reads documents, and zip files of them, as rows, with one in memory at a time."""

    def __init__(self, sources: Sequence[Source], progress: Progress) -> None:
        self._sources, self._progress = sources, progress
        self.notes: list[Note] = []
        # The longest document's name, its start, and its length.
        self.longest = ("", "", -1)

    def __iter__(self) -> Iterator[Entry]:
        for done, source in enumerate(self._sources):
            step = one_step(self._progress, "Reading files", done, len(self._sources))
            if folders.is_zip(source.name):
                zipped = FolderReader(source.name, folders.zipped_files(source, step))
                yield from zipped
                self.notes += [f"{source.name}: each file in it is one row.", *zipped.notes]
                continue
            text = open_text(source, progress=step)
            self.notes += text.notes
            if len(text.content) > self.longest[2]:
                start = text.content[: limits.ITEMISED_CHARACTERS + 1]
                self.longest = source.name, start, len(text.content)
            yield source.name, text.content


def _of_rows(
    tokenizer: Tokenizer, costs: RowCosts, notes: Sequence[Note], **labels: str
) -> Measured:
    notes = _notes(tokenizer, *notes, *costs.chats.notes, *costs.notes)
    if costs.reuse and costs.chats.estimated:
        notes.append(
            "With no template to follow, a request is taken to be its tools and then its "
            "messages, so what it shares is an estimate."
        )
    credit = footer(tokenizer=tokenizer.name, **labels)
    return Measured(tokenizer.name, costs.whole, notes, credit, costs.chats, costs)


def _notes(tokenizer: Tokenizer, *found: Note | None) -> list[Note]:
    return [*tokenizer_notes(tokenizer), *filter(None, found)]


def _alone(size: Size) -> Group:
    group = Group("all")
    group.add(size)
    return group


def _listed(names: Sequence[str]) -> str:
    joined = ", ".join(names)
    return joined if len(joined) <= _NAMES_CHARACTERS else f"{joined[:_NAMES_CHARACTERS]}…"

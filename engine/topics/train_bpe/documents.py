"""Read a corpus as documents with their counts: text, `word count` lines, or a column."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...errors import TokenglassError
from ...files.corpus import stream_documents
from ...files.formats import format_of
from ...files.source import Source
from ...files.tables import TableFile, cell_text, is_table, open_table, value_at
from ...notes import Advice, Note, encoding_advice
from ...progress import Progress
from ...questions.texts import open_text

READINGS = {"auto": "Work it out", "text": "Text", "counts": "Lines of “word count”"}
# In a list of counts, this stands for a space that is part of the word.
SPACE_SIGN = "␣"

_COUNT = r"[0-9]{1,15}|[0-9]{1,3}(?:,[0-9]{3}){1,4}"
_WORD_FIRST = re.compile(rf"\s*(?P<word>\S+)\s+(?P<count>{_COUNT})\s*")
_COUNT_FIRST = re.compile(rf"\s*(?P<count>{_COUNT})\s+(?P<word>\S+)\s*")
# pandas writes 10.0 for a whole number. 1.000 is refused, as countries read it differently.
_COUNT_CELL = re.compile(rf"\s*(?P<count>{_COUNT})(?:\.0)?\s*")
_WORD_COLUMNS = ("word", "token", "term")
_COUNT_COLUMNS = ("count", "frequency", "freq")
_LINE_END = re.compile(r"\r\n?|\n")
_READ_AS_COUNTS = Advice(
    "Each line is a word and a number, so the corpus was read as words with their counts.",
    page="If it is plain text, choose that under “Read it as”.",
    command="If it is plain text, use --read-as text.",
    python='If it is plain text, pass read_as="text".',
)


@dataclass(frozen=True)
class Reading:
    """How the user wants the corpus read."""

    read_as: str = "auto"
    # The column of a table that holds the text, and whether its first row is a header.
    column: str | None = None
    header: bool | None = None


class Documents:
    """Goes through a corpus once, giving each text and its count, and gathers notes on the way."""

    def __init__(
        self, given: Iterable[str | Source], reading: Reading, progress: Progress, *, whole: bool
    ) -> None:
        """Set up the reading. Unless `whole`, a long file comes in parts, cut before spaces."""
        if reading.read_as not in READINGS:
            raise TokenglassError(f"A corpus is read as {', '.join(READINGS)}.")
        self._given, self._reading, self._progress, self._whole = given, reading, progress, whole
        self.notes: dict[Note, None] = {}
        self.file_names: list[str] = []
        self.has_counts = False

    def __iter__(self) -> Iterator[tuple[str, int]]:
        # Of many strings, one that happens to look like a list of counts is still text.
        is_alone = isinstance(self._given, list | tuple) and len(self._given) == 1
        for one in self._given:
            if isinstance(one, Source):
                self.file_names.append(one.name)
                yield from self._table(one) if is_table(one) else self._file(one)
                continue
            text = open_text(one)
            self.notes |= dict.fromkeys(text.notes)
            may_be_counts = is_alone or self._reading.read_as == "counts"
            counts = self._counts(text.content, "the corpus") if may_be_counts else None
            yield from counts or [(text.content, 1)]

    def _file(self, source: Source) -> Iterator[tuple[str, int]]:
        if self._reading.column:
            raise TokenglassError(f"{source.name} is not a table, so it has no columns.")
        kind = format_of(source)
        how_read = f"{source.name}: read as {kind.name if kind else source.text_encoding.how_read}."
        is_guess = not kind and source.text_encoding.guessed
        self.notes[encoding_advice(how_read) if is_guess else how_read] = None
        parts = self._texts(source)
        if source.ending == ".json":
            yield from ((text, 1) for text in parts)
            return
        first = next(parts, "")
        if self._reading.read_as == "counts" or _starts_with_counts(first):
            first += "".join(parts)
            if counts := self._counts(first, source.name):
                yield from counts
                return
        yield "".join([first, *parts]) if self._whole else first, 1
        yield from ((text, 1) for text in parts)

    def _table(self, source: Source) -> Iterator[tuple[str, int]]:
        column, read_as = self._reading.column, self._reading.read_as
        if not column and read_as != "counts" and source.ending in (".jsonl", ".ndjson", ".json"):
            self.notes[f"{source.name}: read as {source.text_encoding.how_read}."] = None
            yield from ((text, 1) for text in self._texts(source))
            return
        expected = [column or "text", "word", "count"]
        table = open_table(
            source, header=self._reading.header, expected=expected, progress=self._progress
        )
        self.notes[f"{source.name}: read as {table.how_read}."] = None
        named = table.column_called(column) if column else table.find_column("text")
        may_be_counts = read_as == "counts" or (read_as == "auto" and not named)
        if may_be_counts and (counts := self._counts_in(table)):
            yield from counts
            return
        if not named:
            named = table.column_called(table.wordiest_column)
            if len(table.columns) > 1:
                advice = Advice(
                    f"{source.name}: the text was taken from the column “{named}”.",
                    page="Name another under “Column”.",
                    command="Name another with --column.",
                    python="Name another with column.",
                )
                self.notes[advice] = None
        for record in table.records(self._progress):
            yield cell_text(value_at(record, named)), 1

    def _texts(self, source: Source) -> Iterator[str]:
        for document in stream_documents([source], self._progress):
            text = document if isinstance(document, str) else document.get("text")
            if not isinstance(text, str):
                raise TokenglassError(
                    'This corpus holds chats. Put the text to learn from under the key "text".'
                )
            yield text

    def _counts_in(self, table: TableFile) -> list[tuple[str, int]] | None:
        """Read the columns that are named as a word and its count, or else a table of just two."""
        words, times = (
            next(filter(None, map(table.find_column, names)), None)
            for names in (_WORD_COLUMNS, _COUNT_COLUMNS)
        )
        is_sure = self._reading.read_as == "counts" or bool(words and times)
        words = (self._reading.column and table.column_called(self._reading.column)) or words
        if not (words and times):
            if len(table.columns) != 2:
                if is_sure:
                    raise TokenglassError(
                        f"Name two of the columns of {table.source.name} “word” and “count”."
                    )
                return None
            first, second = table.columns
            is_reversed = times == first or (is_sure and words == second)
            words, times = (second, first) if is_reversed else (first, second)
        counts = []
        for number, record in enumerate(table.records(self._progress), 1):
            word, count = (cell_text(record.get(name)) for name in (words, times))
            found = _COUNT_CELL.fullmatch(count)
            if found and (is_sure or len(word.split()) <= 1):
                counts.append(_entry(word, found["count"]))
            elif is_sure:
                raise TokenglassError(
                    f"Row {number:,} of {table.source.name} has the count {count[:30]!r}. "
                    "Write each count as a whole number, such as 1500."
                )
            else:
                return None
        return self._noted(counts)

    def _counts(self, text: str, name: str) -> list[tuple[str, int]] | None:
        is_sure = self._reading.read_as == "counts"
        if not is_sure and not (self._reading.read_as == "auto" and _starts_with_counts(text)):
            return None
        counts, odd_line = max(
            (_word_counts(text, shape) for shape in (_WORD_FIRST, _COUNT_FIRST)),
            key=lambda read: (not read[1], read[1]),
        )
        if odd_line:
            fault = f"Line {odd_line:,} of {name} is not a word and its count, such as “hug 10”"
            if is_sure:
                raise TokenglassError(f"{fault}.")
            self.notes[f"{fault}, so all of it was read as plain text."] = None
            return None
        # One line is too little to tell by, and so is a table of numbers.
        is_clear = len(counts) > 1 and not all(word.isdigit() for word, _ in counts)
        return self._noted(counts) if is_sure or is_clear else None

    def _noted(self, counts: list[tuple[str, int]]) -> list[tuple[str, int]]:
        self.has_counts = True
        if self._reading.read_as == "auto":
            self.notes[_READ_AS_COUNTS] = None
        return counts


def _starts_with_counts(text: str) -> bool:
    """Tell whether most of the first lines are a word and a number."""
    lines = [line for line in _LINE_END.split(text[:2000])[:10] if line.strip()]
    counts = sum(bool(_WORD_FIRST.fullmatch(one) or _COUNT_FIRST.fullmatch(one)) for one in lines)
    return counts > len(lines) / 2


def _word_counts(text: str, shape: re.Pattern[str]) -> tuple[list[tuple[str, int]], int]:
    """Read lines of one shape. Also gives the number of the first that has another, or else 0."""
    counts = []
    for number, line in enumerate(_LINE_END.split(text), 1):
        if found := shape.fullmatch(line.strip()):
            counts.append(_entry(found["word"], found["count"]))
        elif line.strip() and (counts or not _is_header(line)):
            return counts, number
    return counts, 0


def _is_header(line: str) -> bool:
    names = set(line.lower().split())
    return len(names) == 2 and all(names & set(kind) for kind in (_WORD_COLUMNS, _COUNT_COLUMNS))


def _entry(word: str, count: str) -> tuple[str, int]:
    return word.replace(SPACE_SIGN, " "), int(count.replace(",", ""))

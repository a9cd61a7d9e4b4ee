"""The rows of a CSV file as people save it, or of a Markdown table, one at a time."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from .. import limits
from ..errors import TokenglassError
from ..progress import Progress, ignore_progress
from .headers import Cells, filled, has_a_name, titles_above
from .source import Source

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 200_000

# A character that no text file holds, for a file with just one column.
_NO_DELIMITER = "\x01"
# What a user may call each delimiter.
DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "none": _NO_DELIMITER}
_DELIMITER_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\r|\n)')
# A table copied from a chat comes in a Markdown fence, perhaps under a sentence or two.
_OPENING_FENCE = re.compile(r'(?:[^"`\r\n]*+(?:\r\n|\r|\n)){0,3}?```\w*+ *+(?:\r\n|\r|\n)')
_FENCE = "```"
_MARKDOWN_RULE = re.compile(r"^\|?+ *+:?+-++:?+ *+\|[-:| ]*+\r?$", re.MULTILINE)
_MARKDOWN_BAR = re.compile(r"(?<!\\)\|")

csv.field_size_limit(limits.FILE_BYTES)


class StrayQuote(TokenglassError):
    """The file does not follow CSV's rules for quotes."""


@dataclass(frozen=True)
class Dialect:
    """How a table's text is written: its delimiter, its quoting, and what comes before it."""

    delimiter: str
    # Lines before the table that are no rows: Excel's `sep=`, or up to a Markdown fence.
    skipped_lines: int = 0
    fenced: bool = False
    markdown: bool = False
    quotes_are_text: bool = False

    @property
    def delimiter_name(self) -> str:
        return DELIMITERS.get(self.delimiter, self.delimiter)


def find_dialect(start: str, chosen: str | None = None, expected: Collection[str] = ()) -> Dialect:
    """Work out how a table is written from its start. A `chosen` delimiter overrules the guess."""
    if chosen:
        chosen = DELIMITER_NAMES.get(chosen.lower().removesuffix("s"), chosen.replace("\\t", "\t"))
        if len(chosen) != 1 or chosen in '"\r\n':
            names = ", ".join(DELIMITER_NAMES)
            raise TokenglassError(f"A delimiter is one character, or one of: {names}.")
    if declared := _DELIMITER_LINE.match(start):
        return Dialect(chosen or declared[1], skipped_lines=1)
    skipped = 0
    if fence := _OPENING_FENCE.match(start):
        skipped = len(io.StringIO(fence[0], newline="").readlines())
        start = start[fence.end() :].partition(f"\n{_FENCE}")[0]
    rule = _MARKDOWN_RULE.search(start, 0, 2000)
    if rule and chosen in (None, "", "|") and '"' not in start[: rule.start()]:
        return Dialect("|", skipped, bool(fence), markdown=True)
    return Dialect(chosen or _find_delimiter(start, expected), skipped, bool(fence))


def csv_rows(
    source: Source, dialect: Dialect, progress: Progress = ignore_progress
) -> Iterator[tuple[int, Cells]]:
    """Give the number of each row's first line, and its cells. Empty rows are given too."""
    first_line = lines_read = dialect.skipped_lines
    row_size, limit = 0, source.bounds.row_characters

    def measured(lines: Iterable[str]) -> Iterator[str]:
        """Pass lines on, and stop at a huge row before it is cut into millions of cells."""
        nonlocal row_size, lines_read
        for line in lines:
            row_size += len(line)
            lines_read += 1
            if row_size > limit:
                raise source.too_long_a_row(first_line + 1)
            yield line

    with source.open_text(progress) as stream:
        lines = measured(islice(stream, dialect.skipped_lines, None))
        try:
            for cells in _cut(lines, dialect):
                if cells and cells[0].rstrip() == _FENCE and filled(cells) == 1:
                    if dialect.fenced:
                        return
                    cells = []
                yield first_line + 1, cells
                first_line, row_size = lines_read, 0
        except csv.Error as error:
            raise StrayQuote(
                f"The row at line {first_line + 1:,} of {source.name} has a stray or unclosed "
                "quote."
            ) from error


def _cut(lines: Iterator[str], dialect: Dialect) -> Iterator[Cells]:
    if dialect.markdown:
        return map(_markdown_cells, lines)
    return csv.reader(
        lines,
        delimiter=dialect.delimiter,
        quoting=csv.QUOTE_NONE if dialect.quotes_are_text else csv.QUOTE_MINIMAL,
        strict=True,
    )


def _markdown_cells(line: str) -> Cells:
    """Split a row of a Markdown table. The rule under the header, and prose, have no cells."""
    line = line.strip()
    if "|" not in line or _MARKDOWN_RULE.match(line):
        return []
    cells = _MARKDOWN_BAR.split(line.removeprefix("|").removesuffix("|"))
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _find_delimiter(start: str, expected: Collection[str]) -> str:
    """Find the delimiter that gives the header and nearly every row the same number of cells."""
    scores = {}
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(start, newline=""), delimiter=delimiter)
        rows = [row for row in islice(reader, SAMPLE_ROWS) if filled(row)]
        first = titles_above(rows, expected)
        if not rows or len(header := rows[first]) < 2:
            continue
        if has_a_name(rows[0], expected) and not has_a_name(header, expected):
            continue  # the first line is no title, but the name of the only column
        agreeing = sum(len(row) == len(header) for row in rows[first:]) / len(rows)
        if not first or agreeing >= 0.5:
            scores[delimiter] = (agreeing, len(header))
    return max(scores, key=scores.__getitem__, default=_NO_DELIMITER)

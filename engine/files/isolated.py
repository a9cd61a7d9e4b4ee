"""On a hosted server, a library parses an upload in a process that is stopped if it takes too much.

A PDF or a spreadsheet of a few kilobytes can unpack to gigabytes, and no size that the file states
can be trusted. The process sends back compressed JSON Lines, so that a visitor's session keeps
about as much as they uploaded.
"""

import gzip
import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .. import limits
from ..errors import TokenglassError
from ..progress import Progress
from ..watched_process import call_watched
from .formats import Format, parsed
from .source import Source


def parts_of(
    source: Source, file_format: Format, progress: Progress
) -> tuple[Callable[[Progress], Iterator[Any]], list[str]]:
    """Give a function that goes through the file's parts or rows, and a list of notes.

    The notes are complete once the function has gone through the file.
    """
    if not source.bounds.isolated:
        notes: list[str] = []

        def parse(progress: Progress) -> Iterator[Any]:
            notes.clear()
            for part in parsed(source, file_format, notes):
                progress("Reading a file", 0, 1)
                yield part

        return parse, notes
    result = call_watched(
        partial(_packed, source, file_format),
        progress,
        memory_bytes=limits.DOCUMENT_MEMORY_BYTES,
        seconds=limits.DOCUMENT_SECONDS,
    )
    if result is None:
        raise TokenglassError(
            f"{source.name} takes more than this server's limit of "
            f"{limits.DOCUMENT_MEMORY_BYTES // 2**20} MB of memory or {limits.DOCUMENT_SECONDS} "
            "seconds to read. Save it as text or CSV, or run Tokenglass on your own computer."
        )
    packed, notes = result
    return partial(_unpacked, Source(source.name, packed)), notes


def _packed(source: Source, file_format: Format) -> tuple[bytes, list[str]]:
    """Parse a file into compressed JSON Lines, and give the notes on it too."""
    notes: list[str] = []
    lines = bytearray()
    for part in parsed(source, file_format, notes):
        line = json.dumps(part, ensure_ascii=False, default=str, separators=(",", ":"))
        if file_format.is_table and len(line) > source.bounds.row_characters:
            raise TokenglassError(
                f"A row of {source.name} is over the limit of "
                f"{source.bounds.row_characters:,} characters."
            )
        lines += line.encode("utf-8", "backslashreplace") + b"\n"
        limits.check_size(f"{source.name}, unpacked,", len(lines), source.bounds.unpacked_bytes)
    return gzip.compress(lines, 6), notes


def _unpacked(packed: Source, progress: Progress) -> Iterator[Any]:
    with packed.open(progress) as lines:
        yield from map(json.loads, lines)

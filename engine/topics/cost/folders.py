"""Read the files of a folder as rows, and say which were skipped."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...files.folders import BINARY, GUESSED, FolderFile
from ...pictures.parts import counted
from .columns import Entry

_NAMED_IN_A_NOTE = 3
_MOST_NOTES = 6


@dataclass(frozen=True)
class FolderCosts:
    name: str
    tokenizer: str
    # Each file's path and its tokens, costliest first.
    files: list[tuple[str, int]]
    # Each path that was not counted, and why.
    skipped: list[tuple[str, str]]


@dataclass
class FolderReader:
    """Reads each text file as a row. Afterwards, `notes` says what was unusual."""

    name: str
    files: Iterable[FolderFile]
    # The path of each row.
    paths: list[str] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    # The files whose encoding is a guess.
    guessed: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Entry]:
        for path, text, remark in self.files:
            if text is None:
                self.skipped.append((path, remark))
                continue
            if remark == GUESSED:
                self.guessed.append(path)
            self.paths.append(path)
            yield self.name, text

    @property
    def notes(self) -> list[str]:
        by_cause: defaultdict[str, list[str]] = defaultdict(list)
        for path, cause in self.skipped:
            by_cause[cause].append(path)
        notes = []
        if binary := by_cause.pop(BINARY, None):
            notes.append(f"Skipped {counted(len(binary), 'binary file')}: {_some_of(binary)}.")
        causes = list(by_cause.items())
        notes += [f"Skipped {_some_of(paths)}: {cause}." for cause, paths in causes[:_MOST_NOTES]]
        if more := sum(len(paths) for _, paths in causes[_MOST_NOTES:]):
            notes.append(f"Skipped {counted(more, 'other file')} that could not be read.")
        if self.guessed:
            notes.append(f"Not UTF-8, so the encoding is a guess: {_some_of(self.guessed)}.")
        return notes


def _some_of(paths: list[str]) -> str:
    more = len(paths) - _NAMED_IN_A_NOTE
    return ", ".join(paths[:_NAMED_IN_A_NOTE]) + (f" and {more:,} more" if more > 0 else "")

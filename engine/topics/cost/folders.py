"""Which files of a folder take the most tokens?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ...files.folders import BINARY, GUESSED, FolderFile
from ...pictures.parts import counted
from ...progress import Progress, ignore_progress
from ...tokenizers.base import Tokenizer
from ...tokenizers.transformers_note import transformers_note
from .rows import Group
from .spending import Size

_CHARACTERS_AT_ONCE = 1_000_000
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
    # The files whose encoding is a guess.
    guessed: list[str]
    # A row for each file. Words are not counted.
    whole: Group
    # The note for the first file on which transformers gives other ids.
    other_ids: str | None = None

    @property
    def tokens(self) -> int:
        return self.whole.size.tokens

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


def measure_folder(
    tokenizer: Tokenizer,
    name: str,
    files: Iterable[FolderFile],
    *,
    special: bool = False,
    progress: Progress = ignore_progress,
) -> FolderCosts:
    """Count each file's tokens, and rank the files by them."""
    costs = FolderCosts(name, tokenizer.name, [], [], [], Group(name))
    for batch in texts_in_batches(files, costs):
        counts = [0] * len(batch)
        texts = [text for _, text in batch]
        for index, ids in tokenizer.encode_many(texts, special=special, progress=progress):
            counts[index] += len(ids)
        if not costs.other_ids:
            note = transformers_note(tokenizer, texts, special=special, progress=progress)
            costs = replace(costs, other_ids=note)
        for (path, text), count in zip(batch, counts, strict=True):
            costs.files.append((path, count))
            costs.whole.add(Size(count, len(text), 0))
    costs.files.sort(key=lambda file: -file[1])
    return costs


def texts_in_batches(
    files: Iterable[FolderFile], costs: FolderCosts
) -> Iterator[list[tuple[str, str]]]:
    """Give the files' paths and texts. What is skipped or guessed goes into `costs`."""
    batch, characters = [], 0
    for path, text, remark in files:
        if text is None:
            costs.skipped.append((path, remark))
            continue
        if remark == GUESSED:
            costs.guessed.append(path)
        batch.append((path, text))
        characters += len(text)
        if characters >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
    yield batch


def _some_of(paths: list[str]) -> str:
    more = len(paths) - _NAMED_IN_A_NOTE
    return ", ".join(paths[:_NAMED_IN_A_NOTE]) + (f" and {more:,} more" if more > 0 else "")

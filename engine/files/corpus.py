"""Read a training corpus: text files, documents and tables of them, or folders of these."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from .. import limits
from ..errors import TokenglassError
from ..progress import Progress, ignore_progress
from .documents import read_document
from .formats import PARQUET, format_of
from .isolated import parts_of
from .json_rows import JSON_LINES_ENDINGS, json_rows
from .recorded import sha256_of
from .source import READING, Source
from .tables import Record, is_table, open_table
from .text import replace_lone_surrogates

Document = TypeVar("Document")

# Where a row keeps a chat: OpenAI's shape, and ShareGPT's.
CHAT_KEYS = ("messages", "conversations")

_OTHER_SHAPES = (
    ', and no chat under "messages" or "conversations", "prompt" with "completion", or '
    '"instruction" with "output"'
)
_PAIRS = ({"prompt", "completion"}, {"instruction", "output"})
_FIELDS_IN_ORDER = ("prompt", "completion", "instruction", "input", "output")
_TRAINED_ENDINGS = (".txt", ".jsonl", ".jsonl.gz")
_STREAMED_ENDINGS = (*_TRAINED_ENDINGS, ".txt.gz", ".ndjson", ".parquet")
_CHARACTERS_AT_ONCE = 2**20


def corpus_files(paths: Sequence[Path], endings: Sequence[str] = _TRAINED_ENDINGS) -> list[Path]:
    """List the files among these paths, and those in folders that have one of the `endings`."""
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise TokenglassError(f"The corpus {path} does not exist.")
        candidates = sorted(path.rglob("*")) if path.is_dir() else [path]
        found = [f for f in candidates if f.name.lower().endswith(tuple(endings)) and f.is_file()]
        if not found:
            kinds = f"{', '.join(endings[:-1])} or {endings[-1]}"
            raise TokenglassError(f"{path} is not, and holds no, {kinds} file.")
        files += found
    return files


def corpus_sources(paths: Sequence[Path], encoding: str | None = None) -> list[Source]:
    """Open a corpus for `stream_documents`. A file that is named may be of any readable kind."""
    return [
        Source.of_path(file, encoding)
        for path in paths
        for file in ([path] if path.is_file() else corpus_files([path], _STREAMED_ENDINGS))
    ]


def stream_documents(
    sources: Sequence[Source], progress: Progress = ignore_progress
) -> Iterator[str | Record]:
    """Give each document's text, or a chat's whole row. Progress is in bytes of all the files.

    A row is read by `document_of`. A long text file comes in parts,
    cut before a space, where the usual split patterns cut too.
    """
    done, total = 0, sum(source.size for source in sources)
    for source in sources:

        def report(stage: str, amount: int, _: int, before: int = done) -> None:
            progress(READING, before + (amount if stage == READING else 0), total)

        if is_table(source) or source.ending == ".json":
            yield from _rows(source, report, document_of)
        elif format_of(source):
            yield read_document(source, report).text
        else:
            yield from _parts_of_text(source, report)
        done += source.size


def read_corpus(paths: Sequence[Path]) -> tuple[list[str], dict[str, str]]:
    """Read a corpus's documents, and compute each file's checksum."""
    documents: list[str] = []
    checksums: dict[str, str] = {}
    for file in corpus_files(paths):
        data = file.read_bytes()
        documents += read_documents(file.name, data)
        name = file.name if file.name not in checksums else f"{file.name} ({len(checksums)})"
        checksums[name] = sha256_of(data)
    return documents, checksums


def read_documents(name: str, data: bytes) -> list[str]:
    """Read a text file or a PDF as one document, and a table as one for each row's "text"."""
    source = Source(name, data)
    if is_table(source):
        return list(_rows(source, ignore_progress, _text_of))
    if format_of(source):
        return [read_document(source).text]
    with source.open_text() as stream:
        text = stream.read()
    return [text] if text else []


def _rows(
    source: Source, progress: Progress, read_row: Callable[[Record, str], Document]
) -> Iterator[Document | str]:
    """Give the document that `read_row` finds in each row of a table, unless it is empty."""
    numbered: Iterator[tuple[int, Record]]
    if source.ending in (".json", *JSON_LINES_ENDINGS):
        expected = ["text", *CHAT_KEYS, *_FIELDS_IN_ORDER]
        unit, numbered = "Line", json_rows(source, progress, expected)
    else:
        unit, numbered = "Row", _numbered_records(source, progress)
    for number, record in numbered:
        if document := read_row(record, f"{unit} {number:,} of {source.name}"):
            yield replace_lone_surrogates(document) if isinstance(document, str) else document


def _text_of(row: Record, place: str, other_shapes: str = "") -> str:
    if not isinstance(text := row.get("text"), str):
        raise TokenglassError(f'{place} has no string under the key "text"{other_shapes}.')
    return text


def document_of(row: Record, place: str) -> str | Record:
    """Find the chat or the text in a row of fine-tuning data. `place` names the row in errors."""
    if any(row.get(key) for key in CHAT_KEYS):
        return row
    fields = {key: row[key] for key in _FIELDS_IN_ORDER if row.get(key) is not None}
    if isinstance(row.get("text"), str) or not fields or not any(p <= row.keys() for p in _PAIRS):
        return _text_of(row, place, _OTHER_SHAPES)
    parts = list(fields.values())
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) == len(parts):
        return ("" if "completion" in row else "\n").join(texts)
    chats = [part for part in parts if isinstance(part, list)]
    if len(chats) == len(parts):
        return {**row, "messages": [message for chat in chats for message in chat]}
    keys = " and ".join(f'"{key}"' for key in fields)
    raise TokenglassError(f"{place}: {keys} must all be strings, or all be lists of messages.")


def _numbered_records(source: Source, progress: Progress) -> Iterator[tuple[int, Record]]:
    if format_of(source) is PARQUET:
        records = parts_of(source, PARQUET, progress)[0](progress)
    else:
        records = open_table(source, expected=["text"], progress=progress).records(progress)
    for number, record in enumerate(records, 1):
        progress("Reading rows", 0, 1)
        yield number, record


def _parts_of_text(source: Source, progress: Progress) -> Iterator[str]:
    with source.open_text(progress) as stream:
        held = ""
        while more := stream.read(_CHARACTERS_AT_ONCE):
            held += more
            cut = _cut_in(held) if len(held) > _CHARACTERS_AT_ONCE else 0
            if cut:
                yield held[:cut]
                held = held[cut:]
            limits.check_size(f"A word in {source.name}", len(held), limits.FILE_BYTES)
        if held:
            yield held


def _cut_in(text: str) -> int:
    """Find where to cut: before the last space after a word, after the last line end, or at 0."""
    space = len(text[: max(text.rfind(" "), 0)].rstrip(" "))
    return space if space and not text[space - 1].isspace() else text.rfind("\n") + 1

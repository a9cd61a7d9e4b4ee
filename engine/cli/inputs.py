"""Open what a command's arguments name: files, standard input, a chat or a model."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from .. import limits
from ..files.source import Source
from ..models.base import Model
from ..models.catalogue import is_served
from ..progress import Progress
from ..questions import inputs
from ..questions.texts import open_text
from ..tokenizers.chats.messages import Conversation, parse_conversation
from ..tokenizers.text.split_patterns import SPLIT_SUFFIX

_NAMING_A_PATH = ("tokenizer", "decoder", "model", "chat_model", "other", "base")


def open_model(name: str, tokenizer: str | None, progress: Progress) -> Model:
    if tokenizer is not None and not is_served(name):
        raise click.UsageError("--tokenizer is for a served model. Any other uses its own.")
    return inputs.open_model((name, tokenizer) if tokenizer else name, progress)


def input_paths(text: str | None, files: Sequence[str]) -> Sequence[str]:
    """List the files to read: none if TEXT is given, and standard input if nothing is."""
    if text is not None and files:
        raise click.UsageError("Give TEXT or --file, not both.")
    if text is None and not files and sys.stdin.isatty():
        raise click.UsageError("Give TEXT, --file, or text on standard input.")
    return files or (["-"] if text is None else [])


def text_or_file(text: str | None, file: str | None, encoding: str | None) -> str | Source:
    """Give TEXT, or open --file, or else standard input."""
    paths = input_paths(text, [] if file is None else [file])
    return source_of(paths[0], encoding) if paths else text or ""


def source_of(
    path: str, encoding: str | None, sheet: str | None = None, delimiter: str | None = None
) -> Source:
    """Open a file to be streamed, or standard input for '-'."""
    if path == "-":
        data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        limits.check_size("Standard input", len(data), limits.FILE_BYTES)
        source = Source("standard input", data)
    else:
        source = Source.of_path(Path(path), name=path)
    return replace(source, encoding=encoding, sheet=sheet, delimiter=delimiter)


def read_messages(path: str, encoding: str | None = None) -> Conversation:
    """Read a chat from a file, or from standard input for '-', with the notes on that file."""
    text = open_text(source_of(path, encoding))
    conversation = parse_conversation(text.content, "Standard input" if path == "-" else path)
    return replace(conversation, notes=tuple(text.notes))


def paths_in(params: Mapping[str, Sequence[str]]) -> Iterator[Path]:
    """List the files and folders on this computer that a link's parameters ask to have read."""
    for parameter in _NAMING_A_PATH:
        for value in params.get(parameter, ()):
            # Unlike Path's methods, these take any string without raising.
            path = os.path.expanduser(value.partition(SPLIT_SUFFIX)[0])  # noqa: PTH111
            if os.path.exists(path):  # noqa: PTH110
                yield Path(path)

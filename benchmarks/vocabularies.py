"""Loading a vocabulary of 200,000, beside its library alone, in processor time."""

import itertools
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase

from engine.settings import ROOT
from engine.tokenizers.formats.sources import HubSource
from engine.tokenizers.loading import download_tokenizer, source_of
from engine.tokenizers.text.byte_level import build_tokenizer

from .common import Measurement, ratio_row

_SIZE = 200_000
_MOST_RATIO = 1.3
_RUNS = 3
# Each run is a fresh process, since both we and tiktoken keep what has been loaded.
_TIMED = """
import sys, time, tiktoken, tokenizers
from engine.tokenizers.loading import load_tokenizer
load_tokenizer()
name, began = sys.argv[1], time.process_time()
({}).encode("The ferry leaves at 7:45.")
print(time.process_time() - began)
"""
_OURS = "load_tokenizer(name)"
_LIBRARIES = {
    "tokenizers": "tokenizers.Tokenizer.from_file(name)",
    "tiktoken": "tiktoken.get_encoding(name)",
}


def write_tokenizer(folder: Path, size: int) -> Path:
    """Write a byte-level BPE tokeniser whose tokens are all the shortest strings of letters."""
    words = (
        "".join(letters).encode()
        for length in (2, 3, 4)
        for letters in itertools.product(ascii_lowercase, repeat=length)
    )
    merges = [(word[:-1], word[-1:]) for word in itertools.islice(words, size - 257)]
    (file := folder / "tokenizer.json").write_text(
        build_tokenizer(merges).to_str(), encoding="utf-8"
    )
    return file


def file_of(name: str) -> Path:
    """Download a named tokeniser from the Hub, and give its tokenizer.json."""
    download_tokenizer(name)
    source = source_of(name)
    file = source.cached() if isinstance(source, HubSource) else None
    assert file
    return file


def loading() -> Iterator[Measurement]:
    download_tokenizer("o200k")
    yield _row("o200k", "o200k_base", "tiktoken")
    yield _row("xlm-r's 250,000 Unigram pieces", str(file_of("xlm-r")), "tokenizers")
    with tempfile.TemporaryDirectory() as folder:
        file = write_tokenizer(Path(folder), _SIZE)
        yield _row(f"a BPE tokenizer.json of {_SIZE:,}", str(file), "tokenizers")


def _row(what: str, name: str, library: str) -> Measurement:
    runs = [[_seconds(call, name) for call in (_OURS, _LIBRARIES[library])] for _ in range(_RUNS)]
    ours, theirs = map(min, zip(*runs, strict=True))
    return ratio_row(f"Loading {what}", ours, theirs, _MOST_RATIO, f"`{library}` alone")


def _seconds(call: str, name: str) -> float:
    command = [sys.executable, "-c", _TIMED.format(call), name]
    return float(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)

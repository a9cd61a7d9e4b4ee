"""The hardest uploads on a hosted server, and a folder of many files."""

import asyncio
import io
import json
import random
import secrets
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from engine import limits
from engine.cli.local_server import LocalServer
from engine.settings import MICRO, ROOT
from engine.tokenizers.loading import download_tokenizer

from .common import Measurement, milliseconds, our_server, ratio_row, sample_text
from .student import Student
from .vocabularies import file_of

_SIZE = 10_000_000
_MOST_MEGABYTES = 300
_LONGEST_WAIT_SECONDS = 1
_UPLOADED = "uploaded"
_FILES = 10_000
_COUNT_WITH_THE_LIBRARY = """
import pathlib, sys, tokenizers
library = tokenizers.Tokenizer.from_file(sys.argv[1])
paths = [path for path in pathlib.Path(sys.argv[2]).rglob("*") if path.is_file()]
print(sum(map(len, library.encode_batch_fast([path.read_text() for path in paths]))))
"""


@dataclass(frozen=True)
class _Upload:
    what: str
    name: str
    make: Callable[[], str | bytes]
    tokenizer: str = "course"
    page: str = "cost"
    # Whether it is past a hosted limit, so that a message is the right result.
    refused: bool = False

    @property
    def built_in(self) -> str:
        """Name the tokeniser that the server offers, and that the other visitor uses."""
        return "course" if self.tokenizer == _UPLOADED else self.tokenizer


def _drawn_from(letters: str, length: int = _SIZE) -> str:
    return "".join(random.Random(0).choices(letters, k=length))


def _short_rows() -> str:
    return "\n".join(_drawn_from("abcdefghij", _SIZE // 2))


def _minified_json() -> str:
    pick = random.Random(0)
    items = [{"id": number, "at": [pick.random()]} for number in range(_SIZE // 41)]
    return json.dumps({"items": items}, separators=(",", ":"))


def _packed_spaces() -> bytes:
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", b" " * 2**29)
    return saved.getvalue()


_UPLOADS = (
    _Upload("a CSV of 5 million rows", "a.csv", _short_rows),
    _Upload("10 MB of minified JSON", "a.json", _minified_json),
    _Upload("10 MB of DNA on one line", "a.txt", lambda: _drawn_from("ACGT")),
    _Upload("10 MB of DNA on one line", "a.txt", lambda: _drawn_from("ACGT"), "o200k"),
    _Upload("10 MB of prose with an emoji", "a.txt", lambda: sample_text(_SIZE) + "🦩", "xlm-r"),
    _Upload(
        "the longest unbroken Chinese",
        "a.txt",
        lambda: _drawn_from("你好世界的一是不了人", limits.UNBROKEN_CHARACTERS),
        "xlm-r",
    ),
    _Upload("GPT-2's tokenizer.json", "a.json", lambda: file_of("gpt2").read_bytes(), _UPLOADED),
    _Upload(
        "xlm-r's tokenizer.json",
        "a.json",
        lambda: file_of("xlm-r").read_bytes(),
        _UPLOADED,
        refused=True,
    ),
    _Upload("10 MB of spaces", "a.txt", lambda: " " * _SIZE, refused=True),
    _Upload("a Word file that unpacks to 512 MB", "a.docx", _packed_spaces, refused=True),
    _Upload(
        "parallel text of 2 million rows",
        "a.csv",
        lambda: "en,de\n" + "ab,c\n" * (_SIZE // 5),
        page="languages",
        refused=True,
    ),
)
_BOXES = {"cost": "_files-cost", "languages": "_files-parallel_upload"}


def uploads() -> Iterator[Measurement]:
    """Try each upload on a fresh server, since a process keeps the memory that it once needed."""
    for upload in _UPLOADS:
        download_tokenizer(upload.built_in)
        with our_server(hosted=True, allow=f"course,{upload.built_in}") as server:
            yield asyncio.run(_beside_a_typist(server, upload))


async def _beside_a_typist(server: LocalServer, upload: _Upload) -> Measurement:
    process, content = psutil.Process(server.process.pid), upload.make()
    view = {"tokenizer": upload.tokenizer, "source": "files", "show_text": "1"}
    box = "_files-tokenizer" if upload.tokenizer == _UPLOADED else _BOXES[upload.page]
    uploader = await Student.arrive(server.port, upload.page, patience_seconds=600)
    typist = await Student.arrive(server.port, "cost")
    await uploader.type("", **view)
    await typist.type("Warm", tokenizer=upload.built_in)
    calm = max([await typist.type(sample_text(60, seed)) for seed in range(20)])
    before = peak = _megabytes(process)

    async def watch_memory() -> None:
        nonlocal peak
        while not job.done():
            peak = max(peak, _megabytes(process))
            await asyncio.sleep(0.02)

    file_id = _send(server, content.encode() if isinstance(content, str) else content)
    view[box] = f"{file_id}/{upload.name}"
    job = asyncio.create_task(uploader.type("", **view))
    watch, waits = asyncio.create_task(watch_memory()), list[float]()
    while not job.done():
        waits.append(await typist.type(sample_text(60, 20 + len(waits))))
        await asyncio.sleep(0.3)
    await watch
    added, was_refused = peak - before, bool(uploader.errors)
    return Measurement(
        f"Uploading {upload.what}, with `{upload.tokenizer}`",
        f"{'refused' if was_refused else 'read'} in {job.result():.0f} s; adds {added:.0f} MB; "
        f"another visitor waits up to {milliseconds(max(waits))}",
        f"{milliseconds(calm)} with no upload",
        f"{_MOST_MEGABYTES} MB and {_LONGEST_WAIT_SECONDS} s",
        added <= _MOST_MEGABYTES
        and max(waits) < _LONGEST_WAIT_SECONDS
        and was_refused == upload.refused,
    )


def _send(server: LocalServer, data: bytes) -> str:
    file_id = secrets.token_hex(16)
    request = Request(f"{server.url}/tokenglass-uploads/{file_id}", data, method="PUT")
    build_opener(ProxyHandler({})).open(request).close()
    return file_id


def _megabytes(server: psutil.Process) -> float:
    """Measure a server's memory, with the processes that parse documents for it."""
    total = 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def folder() -> Iterator[Measurement]:
    """Time whole commands. The baseline reads every file, and counts all at once."""
    pick, text = random.Random(0), sample_text(1_000_000)
    with tempfile.TemporaryDirectory() as root:
        for number in range(_FILES):
            path = Path(root, f"part{number % 20}", f"topic{number % 400}", f"{number}.txt")
            path.parent.mkdir(parents=True, exist_ok=True)
            start = pick.randrange(len(text) - 4_000)
            path.write_text(text[start : start + pick.randrange(200, 4_000)], newline="")
        Path(root, ".gitignore").write_text("*.log\n/build/\n__pycache__/\nnode_modules/\n")
        commands = (
            ["-m", "engine", "tokens", "--file", root, "--count"],
            ["-c", _COUNT_WITH_THE_LIBRARY, str(MICRO / "tokenizer.json"), root],
        )
        runs = [[_timed(command) for command in commands] for _ in range(3)]
    (ours, our_count), (theirs, their_count) = (min(each) for each in zip(*runs, strict=True))
    assert our_count == their_count
    work = f"Counting a folder of {_FILES:,} files"
    yield ratio_row(work, ours, theirs, 1.3, "`tokenizers` alone")


def _timed(arguments: list[str]) -> tuple[float, int]:
    """Run Python, and give the seconds and the count that it printed."""
    began = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, check=True)
    return time.perf_counter() - began, int(done.stdout.split()[0].replace(b",", b""))

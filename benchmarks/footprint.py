"""The memory that each tokeniser and model adds to a hosted server."""

import asyncio
from collections.abc import Iterator

import psutil

from engine.models.loading import download_model
from engine.tokenizers.catalogue import TOKENIZERS
from engine.tokenizers.loading import download_tokenizer

from .common import Measurement, our_server
from .student import Student

_LARGEST = "xlm-r"
# Each stage adds to those before it: a page, its parameter, and the names to open there.
_STAGES = {
    "`course` and micro": ("trailing-space", "model", ["micro"]),
    f"every named tokeniser but `{_LARGEST}`": (
        "",
        "tokenizer",
        sorted(TOKENIZERS.keys() - {_LARGEST}),
    ),
    f"`{_LARGEST}`": ("", "tokenizer", [_LARGEST]),
    "the model `gpt2`": ("trailing-space", "model", ["gpt2"]),
}


async def _open(port: int, page: str, parameter: str, names: list[str]) -> int:
    student = await Student.arrive(port, page)
    for name in names:
        await student.type("Some text", **{parameter: name})
    await student.socket.close()
    return student.errors


def footprint() -> Iterator[Measurement]:
    download_model("gpt2")
    for name in TOKENIZERS:
        download_tokenizer(name)
    with our_server(hosted=True, allow=",".join([*TOKENIZERS, "model:gpt2"])) as server:
        for stage, opened in _STAGES.items():
            errors = asyncio.run(_open(server.port, *opened))
            megabytes = psutil.Process(server.process.pid).memory_info().rss / 1e6
            yield Measurement(f"Memory on adding {stage}", f"{megabytes:,.0f} MB, {errors} errors")

"""What the benchmarks share: a measurement, sample text, and the servers under test."""

import random
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from engine.cli import serve
from engine.cli.local_server import HOST, LocalServer, free_port, local_server
from engine.settings import ROOT
from engine.tokenizers.backends.baselines import whole_words


@dataclass(frozen=True)
class Measurement:
    work: str
    ours: str
    baseline: str = ""
    target: str = ""
    # None for a figure that is reported without a target.
    holds: bool | None = None


def ratio_row(work: str, ours: float, theirs: float, most: float, baseline: str) -> Measurement:
    """Hold our seconds to at most `most` times those of the named baseline."""
    return Measurement(
        work,
        f"{milliseconds(ours)}, {ours / theirs:.2f} times",
        f"{baseline}: {milliseconds(theirs)}",
        f"at most {most:g} times",
        ours <= most * theirs,
    )


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def medians(rounds: Iterable[Sequence[float]]) -> list[float]:
    """Give the median of each figure that every round took in turn.

    Turns make a change in the machine's load fall on our work and its baseline alike.
    """
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def p95(values: Sequence[float]) -> float:
    return float(np.percentile(values, 95))


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


@cache
def _words() -> list[str]:
    return [word.decode() for word in whole_words().vocabulary if word.isalpha()]


def sample_text(characters: int, seed: int = 0) -> str:
    """Write common English words at about their natural frequencies, in paragraphs."""
    pick, words = random.Random(seed), _words()
    chosen = pick.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=characters // 3)
    spaced = (word + (" " if number % 80 else "\n") for number, word in enumerate(chosen, 1))
    return "".join(spaced)[:characters]


def our_server(
    *, hosted: bool = False, allow: str = "course"
) -> AbstractContextManager[LocalServer]:
    return local_server(hosted=hosted, env={"TOKENGLASS_ALLOW": allow})


def baseline_server(name: str) -> AbstractContextManager[LocalServer]:
    """Serve a baseline with this project's Streamlit settings, which favours it."""
    port, script = free_port(), Path(__file__).parent / "baselines" / f"{name}.py"
    command = serve.command(HOST, port, script)
    return local_server(port=port, command=command, env={"PYTHONPATH": str(ROOT)})

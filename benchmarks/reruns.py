"""The server's processor time for one rerun of each page, beside a page with one bar chart."""

import asyncio
import random
import statistics
from collections.abc import Iterator

import psutil

from engine.cli.local_server import LocalServer

from .common import Measurement, baseline_server, milliseconds, our_server, sample_text
from .lecture_hall import TYPED_PAGES, new_view
from .student import Student

_WARM_UPS = 4
_RERUNS = 40


def reruns() -> Iterator[Measurement]:
    with baseline_server("bar_chart") as server:
        plain = asyncio.run(_seconds_a_rerun(server, ""))
    with our_server(hosted=True) as server:
        ours = {f"/{page}": asyncio.run(_seconds_a_rerun(server, page)) for page in TYPED_PAGES}
    ours["the average page"] = statistics.mean(ours.values())
    for page, seconds in ours.items():
        baseline = f"One bar chart: {milliseconds(plain)}"
        yield Measurement(f"A rerun of {page}", milliseconds(seconds), baseline)


async def _seconds_a_rerun(server: LocalServer, page: str) -> float:
    student, process = await Student.arrive(server.port, page), psutil.Process(server.process.pid)
    words, pick = sample_text(50_000).split(), random.Random(0)

    async def seconds_after(count: int) -> float:
        for _ in range(count):
            await student.type(**new_view(page, words, pick))
        return float(sum(process.cpu_times()[:2]))

    before, after = await seconds_after(_WARM_UPS), await seconds_after(_RERUNS)
    await student.socket.close()
    if student.errors:
        raise SystemExit(f"/{page} showed an error.")
    return (after - before) / _RERUNS

"""A whole class opens the link, on loopback."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from playwright.sync_api import Browser

from engine.cli.local_server import HOST, LocalServer

from .common import Measurement, baseline_server, our_server
from .crowd import Outcome, beside
from .student import Student
from .tabs import chromium

_VISITS = 150
_VISITS_SECONDS = 30


async def _fetch(port: int, paths: Sequence[str]) -> None:
    """Fetch the paths on one connection, as a browser does."""
    reader, writer = await asyncio.open_connection(HOST, port)
    for path in paths:
        accept = "text/html" if path == "/" else "*/*"
        headers = f"Host: {HOST}:{port}\r\nAccept: {accept}\r\nAccept-Encoding: gzip\r\n"
        writer.write(f"GET {path} HTTP/1.1\r\n{headers}\r\n".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        if head.split()[1] != b"200":
            raise ConnectionError(f"{path} was not served.")
        if b"content-length: " in head:
            await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
        else:
            await reader.readuntil(b"\r\n0\r\n\r\n")
    writer.close()


async def _arrivals(port: int, paths: Sequence[str]) -> Outcome:
    outcome = Outcome()

    async def visit(seat: int) -> None:
        await asyncio.sleep(seat * _VISITS_SECONDS / _VISITS)
        began = time.perf_counter()
        await asyncio.gather(*(_fetch(port, paths[lane::6]) for lane in range(6)))
        student = await Student.arrive(port, "")
        outcome.seconds.append(time.perf_counter() - began)
        outcome.errors += student.errors
        await student.socket.close()

    failures = await asyncio.gather(*map(visit, range(_VISITS)), return_exceptions=True)
    outcome.errors += sum(map(bool, failures))
    return outcome


def _first_visits(browser: Browser, server: LocalServer, selector: str) -> tuple[Outcome, float]:
    """Simulate visitors who fetch just what a real browser fetched."""
    fetched: list[tuple[str, int]] = []

    def visit() -> float:
        with browser.new_page() as page:
            began = time.perf_counter()
            page.goto(server.url)
            page.wait_for_selector(selector, timeout=120_000)
            seconds = time.perf_counter() - began
            fetched[:] = page.evaluate(
                "performance.getEntries().filter((one) => one.transferSize)"
                ".map((one) => [one.name, one.transferSize])"
            )
            return seconds

    visit()
    paths = [urlsplit(url).path for url, _ in fetched]
    return beside(_arrivals(server.port, paths), visit), sum(size for _, size in fetched) / 1e6


def first_visits() -> Iterator[Measurement]:
    with chromium() as browser:
        with our_server(hosted=True) as server:
            ours, megabytes = _first_visits(browser, server, "[data-token-id]")
        with baseline_server("bar_chart") as server:
            plain, plain_megabytes = _first_visits(browser, server, ".js-plotly-plot")
    yield Measurement(
        f"{_VISITS} first visits within {_VISITS_SECONDS} s (p95)",
        f"{ours}, {megabytes:.1f} MB each",
        f"{plain}, {plain_megabytes:.1f} MB each",
        "under 5 s, at most 3 MB",
        ours.within(5) and megabytes <= 3,
    )

"""The static site, beside the Streamlit app and bare Pyodide."""

import gzip
import math
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page

from engine.cli.local_server import HOST
from engine.site import runtime
from engine.site.build import build_site
from engine.site.folders import write_folder
from pages.menu import PAGES

from .common import Measurement, chromium, milliseconds, our_server, sample_text
from .in_browser import keystroke_seconds
from .slow_link import Link, slow_link

_TEN_MEGABITS = 10e6
_COLD_VISITS = 3
_PATIENCE = 240_000
# In milliseconds. A browser collects its garbage once a tab has been idle for some seconds.
_SETTLING = 20_000
PAUSE_SECONDS = 0.08
_PREDICTION = "/trailing-space?text=The+river+flows+into+the"
_READY = "html[data-ready]"
# The footer quotes the prompt, less a final space.
BOTH_DISTRIBUTIONS = (
    "document.querySelector('.tg-footer').textContent.match(/“(.*)”/)[1]"
    " === document.querySelector('textarea').value.trimEnd()"
)
_BARE_PAGE = b"""<!doctype html><script>
new Worker("worker.js", { type: "module" }).onmessage = () =>
  document.documentElement.toggleAttribute("data-ready");
</script>"""
_BARE_WORKER = b"""import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.whl").then((reply) => reply.arrayBuffer());
const pyodide = await loadPyodide();
pyodide.unpackArchive(await wheel, "wheel");
pyodide.runPython("import numpy");
postMessage(0);"""


class _Files(SimpleHTTPRequestHandler):
    """A plain file server. Only the baseline gets compression, as it would from a CDN."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def end_headers(self) -> None:
        if self.path.startswith("/bare/"):
            self.send_header("Content-Encoding", "gzip")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *request: object) -> None:
        """Ignore a tab that was closed in the middle of a download."""


@cache
def _built() -> tempfile.TemporaryDirectory[str]:
    """Build the site once, in a folder that is removed when Python exits."""
    folder = tempfile.TemporaryDirectory()
    build_site(Path(folder.name))
    _write_bare_pyodide(Path(folder.name))
    return folder


def plain_site() -> str:
    """Give the folder of a site with nothing added."""
    return _built().name


@contextmanager
def file_server(folder: str) -> Iterator[int]:
    with _Server((HOST, 0), partial(_Files, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def _write_bare_pyodide(folder: Path) -> None:
    own = {"index.html": _BARE_PAGE, "worker.js": _BARE_WORKER}
    files = runtime.PYODIDE.files() | own | {"numpy.whl": runtime.NUMPY.fetched().read_bytes()}
    write_folder(folder / "bare", {name: gzip.compress(data, 6) for name, data in files.items()})


def visit(page: Page, link: Link, path: str, selector: str) -> tuple[float, float]:
    """Open a page, and give the seconds and the megabytes until `selector` is there."""
    began, before = time.perf_counter(), link.bytes
    page.goto(link.url + path, wait_until="commit")
    page.wait_for_function("(one) => document.querySelector(one)", arg=selector, timeout=_PATIENCE)
    return time.perf_counter() - began, (link.bytes - before) / 1e6


def _cold_visit(
    browser: Browser, port: int, speed: float, path: str, selector: str
) -> tuple[float, float]:
    with slow_link(port, speed) as link, browser.new_page() as page:
        return visit(page, link, path, selector)


def beside_the_app() -> Iterator[Measurement]:
    with file_server(plain_site()) as site, our_server(hosted=True) as app, chromium() as browser:
        yield from _first_tokens(browser, site, app.port)
        yield from _typing(browser, site, app.port)


def start() -> Iterator[Measurement]:
    with file_server(plain_site()) as site, chromium() as browser:
        yield from _live_prediction(browser, site)


def memory() -> Iterator[Measurement]:
    with file_server(plain_site()) as site, chromium() as browser:
        yield from _memory(browser, site)


def _first_tokens(browser: Browser, site: int, app: int) -> Iterator[Measurement]:
    visits = [
        _cold_visit(browser, port, _TEN_MEGABITS, "/", "[data-token-id]")
        for port in (app, *[site, app] * _COLD_VISITS)  # the first warms the server up
    ]
    (ours, size), (theirs, their_size) = (
        map(statistics.median, zip(*visits[first::2], strict=True)) for first in (1, 2)
    )
    yield Measurement(
        "Site: first tokens on a cold visit, at 10 Mbit/s",
        f"{ours:.1f} s, {size:.2f} MB",
        f"The Streamlit app: {theirs:.1f} s, {their_size:.2f} MB",
        "sooner, and under 1 MB",
        ours < theirs and size < 1,
    )


def _live_prediction(browser: Browser, site: int) -> Iterator[Measurement]:
    for words, speed in (("at 10 Mbit/s", _TEN_MEGABITS), ("on loopback", math.inf)):
        paths = [_PREDICTION, "/bare/"] * _COLD_VISITS
        visits = [_cold_visit(browser, site, speed, path, _READY) for path in paths]
        (ours, size), (bare, bare_size) = (
            map(statistics.median, zip(*visits[first::2], strict=True)) for first in (0, 1)
        )
        yield Measurement(
            f"Site: cold visit to a live prediction, {words}",
            f"{ours:.1f} s, {ours / bare:.2f} times; {size:.1f} MB",
            f"Bare Pyodide with NumPy: {bare:.1f} s, {bare_size:.1f} MB",
            "at most 1.3 times, and 17 MB",
            ours <= 1.3 * bare and size <= 17,
        )
    with slow_link(site, math.inf) as link, browser.new_page() as page:
        _, first_size = visit(page, link, _PREDICTION, "html[data-offline-ready]")
        seconds, size = visit(page, link, _PREDICTION, _READY)
    yield Measurement(
        "The same on a second visit",
        f"{seconds:.1f} s, {size * 1000:.1f} kB",
        f"The first, with all that it keeps for offline use: {first_size:.1f} MB",
        "only the check for a new build",
        size < 0.01,
    )


def _typing(browser: Browser, site: int, app: int) -> Iterator[Measurement]:
    seconds: dict[int, list[float]] = {site: [], app: []}
    for port in (site, app, site, app):
        with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
            page.goto(f"http://{HOST}:{port}{_PREDICTION}")
            page.wait_for_selector(_READY, state="attached", timeout=_PATIENCE)
            page.get_by_role("textbox", name="Text", exact=True).fill(sample_text(25))
            page.wait_for_timeout(3000)
            for key in sample_text(30, seed=len(seconds[port])).replace(" ", ""):
                seconds[port].append(keystroke_seconds(page, key, BOTH_DISTRIBUTIONS))
                page.wait_for_selector(_READY, state="attached")
    ours, theirs = (statistics.median(one) - PAUSE_SECONDS for one in seconds.values())
    yield Measurement(
        "Site: pause in typing to both distributions (median)",
        milliseconds(ours),
        f"The Streamlit app: {milliseconds(theirs)}",
        "no slower",
        ours <= theirs,
    )


def _memory(browser: Browser, site: int) -> Iterator[Measurement]:
    def tab_megabytes() -> float:
        """Measure the tab's process, with its worker and its part of any shared memory."""
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        tabs = (one["id"] for one in processes["processInfo"] if one["type"] == "renderer")
        return float(max(psutil.Process(pid).memory_full_info().pss for pid in tabs)) / 1e6

    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.goto(f"http://{HOST}:{site}/bare/")
        page.wait_for_selector(_READY, state="attached", timeout=_PATIENCE)
        page.wait_for_timeout(_SETTLING)
        bare = tab_megabytes()
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.goto(f"http://{HOST}:{site}/")
        for entry in PAGES.values():
            page.get_by_role("navigation").get_by_role("link", name=entry.name, exact=True).click()
            page.get_by_role("heading", name=entry.question).wait_for()
            page.wait_for_selector("[data-python=idle][data-ready]", timeout=_PATIENCE)
        at_once = tab_megabytes()
        page.wait_for_timeout(_SETTLING)
        ours = tab_megabytes()
    yield Measurement(
        "Site: a tab's memory after Python has run every page",
        f"{ours:.0f} MB when idle; {at_once:.0f} MB at once",
        f"Bare Pyodide with NumPy: {bare:.0f} MB",
        "under 400 MB when idle",
        ours < 400,
    )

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

from .common import Measurement, medians, our_server, ratio_row, sample_text
from .slow_link import Link, slow_link
from .tabs import (
    BOTH_DISTRIBUTIONS,
    DESKTOP,
    PATIENCE_MILLISECONDS,
    PAUSE_SECONDS,
    READY,
    chromium,
    keystroke_seconds,
    ready_tab,
)

TEN_MEGABITS = 10e6
_COLD_VISITS = 3
# In milliseconds. A browser collects its garbage once a tab has been idle for some seconds.
_SETTLING = 20_000
_PREDICTION = "/trailing-space?text=The+river+flows+into+the"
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
def site_folder(*included: str) -> tempfile.TemporaryDirectory[str]:
    """Build a site once for each choice of what it includes. It is removed when Python exits."""
    folder = tempfile.TemporaryDirectory()
    build_site(Path(folder.name), included)
    own = {"index.html": _BARE_PAGE, "worker.js": _BARE_WORKER}
    files = runtime.PYODIDE.files() | own | {"numpy.whl": runtime.NUMPY.fetched().read_bytes()}
    bare = {name: gzip.compress(data, 6) for name, data in files.items()}
    write_folder(Path(folder.name, "bare"), bare)
    return folder


@contextmanager
def served_site(*included: str) -> Iterator[int]:
    """Serve a site, with bare Pyodide under /bare/, and give its port."""
    with _Server((HOST, 0), partial(_Files, directory=site_folder(*included).name)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def visit(page: Page, link: Link, path: str, selector: str) -> tuple[float, float]:
    """Open a page, and give the seconds and the megabytes until `selector` is there."""
    began, before = time.perf_counter(), link.bytes
    page.goto(link.url + path, wait_until="commit")
    page.wait_for_function(f"document.querySelector({selector!r})", timeout=PATIENCE_MILLISECONDS)
    return time.perf_counter() - began, (link.bytes - before) / 1e6


def cold_visits(
    browser: Browser, speed: float, selector: str, *places: tuple[int, str]
) -> list[float]:
    """Visit each port and path in turns, and give the median seconds and megabytes of each."""

    def once(port: int, path: str) -> tuple[float, float]:
        with slow_link(port, speed) as link, browser.new_page() as page:
            return visit(page, link, path, selector)

    return medians(
        [figure for place in places for figure in once(*place)] for _ in range(_COLD_VISITS)
    )


def beside_the_app() -> Iterator[Measurement]:
    with served_site() as site, our_server(hosted=True) as app, chromium() as browser:
        yield _first_tokens(browser, site, app.port)
        yield _typing(browser, site, app.port)


def _first_tokens(browser: Browser, site: int, app: int) -> Measurement:
    ready_tab(browser, f"http://{HOST}:{app}/").close()  # warms the server up
    ours, size, theirs, their_size = cold_visits(
        browser, TEN_MEGABITS, "[data-token-id]", (site, "/"), (app, "/")
    )
    return Measurement(
        "Site: first tokens on a cold visit, at 10 Mbit/s",
        f"{ours:.1f} s, {size:.2f} MB",
        f"The Streamlit app: {theirs:.1f} s, {their_size:.2f} MB",
        "sooner, and under 1 MB",
        ours < theirs and size < 1,
    )


def start() -> Iterator[Measurement]:
    with served_site() as site, chromium() as browser:
        for words, speed in (("at 10 Mbit/s", TEN_MEGABITS), ("on loopback", math.inf)):
            ours, size, bare, bare_size = cold_visits(
                browser, speed, READY, (site, _PREDICTION), (site, "/bare/")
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
            seconds, size = visit(page, link, _PREDICTION, READY)
    yield Measurement(
        "The same on a second visit",
        f"{seconds:.1f} s, {size * 1000:.1f} kB",
        f"The first, with all that it keeps for offline use: {first_size:.1f} MB",
        "only the check for a new build",
        size < 0.01,
    )


def _typing(browser: Browser, site: int, app: int) -> Measurement:
    seconds: dict[int, list[float]] = {site: [], app: []}
    for port in (site, app, site, app):
        with ready_tab(browser, f"http://{HOST}:{port}{_PREDICTION}", viewport=DESKTOP) as page:
            page.get_by_role("textbox", name="Text", exact=True).fill(sample_text(25))
            page.wait_for_timeout(3000)
            for key in sample_text(30, seed=len(seconds[port])).replace(" ", ""):
                seconds[port].append(keystroke_seconds(page, key, BOTH_DISTRIBUTIONS))
                page.wait_for_selector(READY, state="attached")
    ours, theirs = (statistics.median(one) - PAUSE_SECONDS for one in seconds.values())
    work = "Site: pause in typing to both distributions (median)"
    return ratio_row(work, ours, theirs, 1, "The Streamlit app")


def memory() -> Iterator[Measurement]:
    def tab_megabytes() -> float:
        """Measure the tab's process, with its worker and its part of any shared memory."""
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        tabs = (one["id"] for one in processes["processInfo"] if one["type"] == "renderer")
        return float(max(psutil.Process(pid).memory_full_info().pss for pid in tabs)) / 1e6

    with served_site() as site, chromium() as browser:
        with ready_tab(browser, f"http://{HOST}:{site}/bare/", viewport=DESKTOP) as page:
            page.wait_for_timeout(_SETTLING)
            bare = tab_megabytes()
        page = ready_tab(browser, f"http://{HOST}:{site}/", "html", DESKTOP)
        for entry in PAGES.values():
            page.get_by_role("navigation").get_by_role("link", name=entry.name, exact=True).click()
            page.get_by_role("heading", name=entry.question).wait_for()
            page.wait_for_selector("[data-python=idle][data-ready]")
        at_once = tab_megabytes()
        # Left to itself, Chromium may or may not collect its garbage while the tab is idle.
        page.context.new_cdp_session(page).send("HeapProfiler.collectGarbage")
        page.wait_for_timeout(_SETTLING)
        ours = tab_megabytes()
    yield Measurement(
        "Site: a tab's memory after Python has run every page",
        f"{ours:.0f} MB without garbage; {at_once:.0f} MB at once",
        f"Bare Pyodide with NumPy: {bare:.0f} MB",
        "under 400 MB without garbage",
        ours < 400,
    )

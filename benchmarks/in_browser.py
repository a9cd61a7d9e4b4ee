"""What one person waits for: a keystroke, a prediction, and the first paint."""

import statistics
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager

from playwright.sync_api import Browser, Page

from engine.cli.local_server import LocalServer

from .common import (
    Measurement,
    baseline_server,
    medians,
    milliseconds,
    our_server,
    p95,
    ratio_row,
    sample_text,
)
from .tabs import BOTH_DISTRIBUTIONS, DESKTOP, PAUSE_SECONDS, chromium, keystroke_seconds

_KEYSTROKES = 40
_TWO_FRAMES = 2 / 60

_SCROLL = """async (pane) => {
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); gaps.length < 120; ) {
    pane.scrollTop += 60;
    const now = await new Promise(requestAnimationFrame);
    gaps.push((now - last) / 1000);
    last = now;
  }
  return gaps;
}"""


def _type(
    browser: Browser, url: str, text: str, is_shown: str, pause: int
) -> tuple[Page, list[float]]:
    """Time each keystroke until the JavaScript `is_shown` holds. LENGTH in it is the text's."""
    page = browser.new_page(viewport=DESKTOP)
    page.goto(url)
    box = page.get_by_role("textbox", name="Text", exact=True)
    page.wait_for_timeout(3000)
    box.fill(text)
    page.wait_for_timeout(2000)
    length, seconds = len(box.input_value()), []
    for count, key in enumerate(sample_text(_KEYSTROKES, seed=1), start=1):
        seconds.append(
            keystroke_seconds(page, key, is_shown.replace("LENGTH", str(length + count)))
        )
        page.wait_for_timeout(pause)
    return page, seconds


def typing() -> Iterator[Measurement]:
    counted = (
        "document.querySelectorAll('.tg-tokens dd')[1].textContent.replaceAll(',', '') == LENGTH"
    )
    painted = "document.querySelector('#painted')?.title == LENGTH"
    course: list[float] = []
    with chromium() as browser, our_server() as ours, baseline_server("live_input") as plain:
        for name in ("course", "gpt2", "o200k"):
            query, short = f"/?tokenizer={name}", sample_text(2000)
            page, theirs = _type(browser, plain.url + query, short, painted, 120)
            page.close()
            page, small = _type(browser, ours.url + query, short, counted, 120)
            page.close()
            page, large = _type(browser, ours.url + query, sample_text(100_000), counted, 120)
            frames = page.locator(".tg-pane").first.evaluate(_SCROLL)
            page.close()
            yield Measurement(
                f"Keystroke to painted tokens, 2,000 characters, {name} (p95)",
                milliseconds(p95(small)),
                f"{milliseconds(p95(theirs))}, {p95(theirs) / p95(small):.1f} times slower",
                "two frames, and 5 times faster",
                p95(small) <= min(_TWO_FRAMES, p95(theirs) / 5),
            )
            yield Measurement(
                f"The same at 100,000 characters, {name} (p95)",
                f"{milliseconds(p95(large))}; scrolling, {milliseconds(p95(frames))} a frame",
                f"{milliseconds(p95(small))} at 2,000",
                "at most 3 times slower; smooth",
                p95(large) <= 3 * p95(small) and p95(frames) <= _TWO_FRAMES + 0.001,
            )
            usual = medians(zip(small, large, strict=True))
            course = course or usual
    yield Measurement(
        "Keystroke to painted tokens, 2,000 and 100,000 characters, o200k (median)",
        " and ".join(map(milliseconds, usual)),
        f"course: {' and '.join(map(milliseconds, course))}",
        "as for course, to within half a frame",
        all(one <= base + _TWO_FRAMES / 4 for one, base in zip(usual, course, strict=True)),
    )


def prediction() -> Iterator[Measurement]:
    """Time a prediction, less the pause of 80 ms for which both pages wait."""
    # Until the page is current, it is dimmed.
    ready = f"{BOTH_DISTRIBUTIONS} && !('stale' in document.documentElement.dataset)"
    drawn = "document.querySelector('.gtitle')?.textContent.startsWith('LENGTH ')"

    def seconds(url: str, is_shown: str) -> float:
        page, each = _type(browser, url, sample_text(25), is_shown, 200)
        page.close()
        return statistics.median(each) - PAUSE_SECONDS

    with chromium() as browser, our_server() as app, baseline_server("bar_chart") as plain:
        ours, theirs = seconds(f"{app.url}/trailing-space", ready), seconds(plain.url, drawn)
    work = "Pause in typing to both distributions, micro (median)"
    yield ratio_row(work, ours, theirs, 2, "One bar chart")


def start() -> Iterator[Measurement]:
    def seconds(starting: AbstractContextManager[LocalServer], selector: str) -> float:
        with browser.new_page() as page:
            began = time.perf_counter()
            with starting as server:
                page.goto(server.url)
                page.wait_for_function(f"() => document.querySelector({selector!r})")
                return time.perf_counter() - began

    with chromium() as browser:
        ours, empty = medians(
            (seconds(our_server(), "[data-token-id]"), seconds(baseline_server("empty"), "h1"))
            for _ in range(7)
        )
    work = "Server start to first painted tokens (median)"
    yield ratio_row(work, ours, empty, 1.5, "An empty app")

"""Open the app in a browser's tab, and time what its user waits for."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from engine.cli.chromium import launch_chromium

DESKTOP = ViewportSize(width=1440, height=900)
# The pause in typing for which a page waits before it asks Python.
PAUSE_SECONDS = 0.08
PATIENCE_MILLISECONDS = 240_000
READY = "html[data-ready]"
# The footer quotes the prompt, less a final space.
BOTH_DISTRIBUTIONS = (
    "document.querySelector('.tg-footer').textContent.match(/“(.*)”/)[1]"
    " === document.querySelector('textarea').value.trimEnd()"
)

# Resolves with the seconds from the next event of a type until a condition holds and is painted.
_STOPWATCH = """(type) => { window.measured = new Promise((resolve) => {
  addEventListener(type, ({ timeStamp }) => {
    const check = () => {
      if (!(%s)) return requestAnimationFrame(check);
      const afterPaint = new MessageChannel();
      afterPaint.port1.onmessage = () => resolve((performance.now() - timeStamp) / 1000);
      afterPaint.port2.postMessage(0);
    };
    requestAnimationFrame(check);
  }, { once: true, capture: true });
}) }"""
# The event is made first, so that the time includes the box's own work on the new text.
_EDIT = """(text) => {
  const [box, event] = [document.querySelector("textarea"), new Event("input")];
  box.value = text;
  box.dispatchEvent(event);
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


def ready_tab(
    browser: Browser, url: str, selector: str = READY, viewport: ViewportSize | None = None
) -> Page:
    """Open a tab, and wait until `selector` is there. A `with` block closes it."""
    page = browser.new_page(viewport=viewport)
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    page.goto(url)
    page.wait_for_selector(selector, state="attached")
    return page


def keystroke_seconds(page: Page, key: str, is_shown: str) -> float:
    """Time a keystroke until the JavaScript `is_shown` holds."""
    page.evaluate(_STOPWATCH % is_shown, "keydown")
    page.keyboard.press(key)
    return float(page.evaluate("window.measured"))


def edit_seconds(page: Page, text: str, is_shown: str = "true") -> float:
    """Replace the box's text at a stroke, as a paste does, and time it until `is_shown` holds."""
    page.evaluate(_STOPWATCH % is_shown, "input")
    page.evaluate(_EDIT, text)
    return float(page.evaluate("window.measured"))

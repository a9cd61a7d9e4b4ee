"""Heavy work pauses while other visitors' pages run.

Python's threads share one lock, which a page gives up at each NumPy call and then waits 5 ms to
get back. Beside a busy thread, a page of 20 ms would take a second.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from engine.progress import Progress

# However busy the server is, heavy work gets about a tenth of the time.
_MOST_PAUSE_FOR_EACH_SECOND = 9
_LONGEST_PAUSE_SECONDS = 0.5


class RightOfWay:
    def __init__(self) -> None:
        self._pages = 0
        self._changed = threading.Condition()

    def page(self) -> AbstractContextManager[None]:
        """Around a page's run."""
        return self._counted(1)

    def aside(self) -> AbstractContextManager[None]:
        """Inside a page's run, around what nobody need pause for."""
        return self._counted(-1)

    def giving_way(self, progress: Progress) -> Progress:
        """The same progress, but each report first waits for a moment with no page running."""
        resumed = time.monotonic()

        def report(stage: str, done: int, total: int) -> None:
            nonlocal resumed
            pause = (time.monotonic() - resumed) * _MOST_PAUSE_FOR_EACH_SECOND
            with self._changed:
                self._changed.wait_for(lambda: not self._pages, min(pause, _LONGEST_PAUSE_SECONDS))
            progress(stage, done, total)
            resumed = time.monotonic()

        return report

    @contextmanager
    def _counted(self, change: int) -> Iterator[None]:
        self._add(change)
        try:
            yield
        finally:
            self._add(-change)

    def _add(self, change: int) -> None:
        with self._changed:
            self._pages += change
            self._changed.notify_all()


right_of_way = RightOfWay()

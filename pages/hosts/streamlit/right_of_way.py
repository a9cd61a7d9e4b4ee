"""Visitors' pages run one after another, and heavy work pauses for them.

Python's threads share one lock, which a page gives up at each NumPy call and then waits up to 5 ms
to get back. Ten pages at once take far longer than ten in turn, and beside a busy thread a page of
20 ms would take a second.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from engine import limits
from engine.progress import Progress

# However busy the server is, heavy work gets about a tenth of the time.
_MOST_PAUSE_FOR_EACH_SECOND = 9
_LONGEST_PAUSE_SECONDS = 0.5

_own_ticket: ContextVar[threading.Event] = ContextVar("ticket")


class RightOfWay:
    """Lets one page run at a time, and pauses heavy work while any is waiting."""

    def __init__(self) -> None:
        # The first has had its turn since `_since`. Each is set when its turn comes.
        self._tickets: deque[threading.Event] = deque()
        self._since = 0.0
        self._lock = threading.Lock()
        self._idle = threading.Event()
        self._idle.set()

    @contextmanager
    def page(self) -> Iterator[None]:
        """Wait for this page's turn, and hold it for the `with` block."""
        _own_ticket.set(ticket := threading.Event())
        with self._lock:
            self._tickets.append(ticket)
            if len(self._tickets) == 1:
                self._begin_turn()
        while not ticket.wait(limits.PAGE_TURN_SECONDS / 2):
            with self._lock:
                if self._tickets and time.monotonic() - self._since > limits.PAGE_TURN_SECONDS:
                    self._end_turn()
        try:
            yield
        finally:
            self.step_aside()

    def step_aside(self) -> None:
        """End this page's turn, before work that nobody need wait for."""
        with self._lock:
            if self._tickets and self._tickets[0] is _own_ticket.get(None):
                self._end_turn()

    def giving_way(self, progress: Progress) -> Progress:
        """Wrap `progress` so that each report first waits for a moment with no page to run."""
        resumed = time.monotonic()

        def report(stage: str, done: int, total: int) -> None:
            nonlocal resumed
            pause = (time.monotonic() - resumed) * _MOST_PAUSE_FOR_EACH_SECOND
            self._idle.wait(min(pause, _LONGEST_PAUSE_SECONDS))
            progress(stage, done, total)
            resumed = time.monotonic()

        return report

    def _end_turn(self) -> None:
        self._tickets.popleft()
        if self._tickets:
            self._begin_turn()
        else:
            self._idle.set()

    def _begin_turn(self) -> None:
        self._since = time.monotonic()
        self._idle.clear()
        self._tickets[0].set()


right_of_way = RightOfWay()

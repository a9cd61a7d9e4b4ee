"""What visitors bring, in memory, under a budget for the whole server.

A browser keeps its own copy and sends it again when asked, so anything may be dropped at any time.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from engine import limits
from engine.errors import TokenglassError

T = TypeVar("T")

# What keeping even an empty file costs, so that their number is bounded too.
_OVERHEAD_BYTES = 4096


class ServerFull(TokenglassError):
    def __init__(self) -> None:
        super().__init__("This server holds as many uploads as it can. Try again in a minute.")


@dataclass
class _Upload(Generic[T]):
    value: T
    size: int
    last_used: float


class UploadStore(Generic[T]):
    """Caches uploads within a budget of bytes, and evicts those that have been idle longest."""

    def __init__(
        self,
        budget: int,
        clock: Callable[[], float] = time.monotonic,
        on_removal: Callable[[T], None] = lambda _: None,
    ) -> None:
        self._budget, self._clock, self._on_removal = budget, clock, on_removal
        # The least lately used first.
        self._uploads: dict[str, _Upload[T]] = {}
        self._taken = 0
        self._lock = threading.RLock()

    def get(self, key: str) -> T | None:
        with self._lock:
            if key not in self._uploads:
                return None
            upload = self._uploads[key] = self._uploads.pop(key)
            upload.last_used = self._clock()
            return upload.value

    def put(self, key: str, value: T, size: int) -> None:
        with self._lock:
            self.remove(key)
            self._uploads[key] = _Upload(value, size, self._clock())
            self._taken += size + _OVERHEAD_BYTES

    def remove(self, key: str) -> None:
        with self._lock:
            if upload := self._uploads.pop(key, None):
                self._taken -= upload.size + _OVERHEAD_BYTES
                self._on_removal(upload.value)

    def remove_old(self) -> None:
        with self._lock:
            for key in self._idle_for(limits.UPLOAD_IDLE_SECONDS):
                self.remove(key)

    @contextmanager
    def room_for(self, size: int) -> Iterator[None]:
        """Count an upload against the budget while it is still arriving."""
        size += _OVERHEAD_BYTES
        with self._lock:
            idle = self._idle_for(limits.UPLOAD_IN_USE_SECONDS)
            while self._taken + size > self._budget:
                if not idle:
                    raise ServerFull
                self.remove(idle.pop(0))
            self._taken += size
        try:
            yield
        finally:
            with self._lock:
                self._taken -= size

    def _idle_for(self, seconds: float) -> list[str]:
        now = self._clock()
        return [key for key, upload in self._uploads.items() if now - upload.last_used > seconds]

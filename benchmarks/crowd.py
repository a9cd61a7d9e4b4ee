"""What a crowd of visitors waited, with a real browser among them."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from .common import milliseconds, p95

SECONDS_BETWEEN_PROMPTS = 3


@dataclass
class Outcome:
    seconds: list[float] = field(default_factory=list)
    errors: int = 0
    megabytes: list[float] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{milliseconds(p95(self.seconds))}, {self.errors} errors"

    def within(self, target: float) -> bool:
        return p95(self.seconds) < target and not self.errors


def beside(load: Coroutine[Any, Any, Outcome], in_browser: Callable[[], float]) -> Outcome:
    """Run the load while a real browser takes part, once every few seconds."""
    with ThreadPoolExecutor(1) as pool:
        running, seconds = pool.submit(asyncio.run, load), []
        while not running.done():
            seconds.append(in_browser())
            time.sleep(SECONDS_BETWEEN_PROMPTS)
        outcome = running.result()
    outcome.seconds += seconds
    return outcome

"""What a crowd of visitors waited, with a real browser among them."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from .common import milliseconds, p95

SECONDS_BETWEEN_PROMPTS = 3


@dataclass
class Outcome:
    seconds: list[float] = field(default_factory=list)
    # The real browser draws too, and its few times would be lost among the others.
    in_browser: list[float] = field(default_factory=list)
    errors: int = 0
    megabytes: list[float] = field(default_factory=list)

    def __str__(self) -> str:
        browser = milliseconds(median(self.in_browser))
        return f"{milliseconds(p95(self.seconds))} (browser {browser}), {self.errors} errors"

    def within(self, target: float) -> bool:
        return max(p95(self.seconds), median(self.in_browser)) < target and not self.errors


def beside(load: Coroutine[Any, Any, Outcome], in_browser: Callable[[], float]) -> Outcome:
    """Run the load while a real browser takes part, once every few seconds."""
    with ThreadPoolExecutor(1) as pool:
        running, seconds = pool.submit(asyncio.run, load), []
        while not running.done():
            seconds.append(in_browser())
            time.sleep(SECONDS_BETWEEN_PROMPTS)
        outcome = running.result()
    outcome.seconds += seconds
    outcome.in_browser = seconds
    return outcome

"""Measure the time and the peak memory of some work, in a process of its own. Needs Linux."""

import multiprocessing
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from .common import seconds_of

T = TypeVar("T")


class Usage(NamedTuple):
    seconds: float
    # The most that the work added to its process.
    megabytes: float
    # On all cores together.
    processor_seconds: float

    def __str__(self) -> str:
        return "{:.1f} s, {:.0f} MB ({:.1f} s of processor)".format(*self)

    def within(self, times: float, other: "Usage") -> bool:
        return self.seconds <= times * other.seconds and self.megabytes <= times * other.megabytes


def in_new_process(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def peak_of(work: Callable[[], object]) -> Usage:
    """Run the work, and measure its time and the rise in this process's peak memory."""
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    held, began = own_megabytes("VmRSS"), time.process_time()
    seconds = seconds_of(work)
    return Usage(seconds, max(own_megabytes("VmHWM") - held, 0), time.process_time() - began)


def own_megabytes(field: str) -> float:
    """Read this process's memory now (VmRSS) or at its peak (VmHWM), without its parent's."""
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000

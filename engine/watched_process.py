"""Work on a stranger's file, in a process that is stopped if it takes too much."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar

from . import limits
from .errors import TokenglassError
from .progress import Progress

T = TypeVar("T")

SECONDS_BETWEEN_LOOKS = 0.01


def start_module(module: str) -> "subprocess.Popen[bytes]":
    """Run one of our modules in a new process, with pipes for its input and output."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # A library's warnings may quote the visitor's text, which a host's log must not hold.
        stderr=subprocess.DEVNULL,
    )


def call_watched(
    work: Callable[[], T], progress: Progress, *, memory_bytes: int, seconds: float
) -> T | None:
    """Call `work` in a new process, and give its result, or None if it is stopped or crashes.

    A `TokenglassError` is raised again here. The seconds are the processor's, so that a busy
    machine refuses no more than an idle one.
    """
    import psutil

    child = start_module(__name__)
    watched, began = psutil.Process(child.pid), time.monotonic()

    def has_taken_too_much() -> bool:
        with suppress(psutil.NoSuchProcess):
            return bool(
                watched.memory_info().rss > memory_bytes
                or sum(watched.cpu_times()[:2]) > seconds
                or time.monotonic() - began > limits.WATCHED_PROCESS_SECONDS
            )
        return False

    def watch() -> None:
        while child.returncode is None and not has_taken_too_much():
            time.sleep(SECONDS_BETWEEN_LOOKS)
        child.kill()

    # The watch has its own thread, since `progress` may pause for as long as others need.
    with ThreadPoolExecutor(2) as threads:
        try:
            threads.submit(watch)
            answer = threads.submit(child.communicate, pickle.dumps(work))
            while not wait([answer], 0.1).done:
                progress("Reading a file", 0, 1)
        finally:
            child.kill()
    outcome: T | None = None if child.returncode else pickle.loads(answer.result()[0])
    if isinstance(outcome, TokenglassError):
        raise outcome
    return outcome


if __name__ == "__main__":
    try:
        pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
    except TokenglassError as error:
        pickle.dump(error, sys.stdout.buffer)

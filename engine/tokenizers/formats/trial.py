"""A hosted server first reads an uploaded tokeniser in another process, to see what it takes.

A file's size says little: 9 MB of Unigram takes 300 MB, and 19 MB of Tekken takes 60. The
libraries also hold Python's lock while they read, so every visitor waits for as long as they do.
"""

import time
from collections.abc import Callable, Mapping
from functools import partial

from ... import limits
from ...errors import TokenglassError
from ...progress import Progress
from ...watched_process import call_watched
from ..base import Tokenizer
from .reading import read_tokenizer


def memory_needed(
    name: str, main: str, files: Mapping[str, bytes], split: str | None, progress: Progress
) -> int:
    """Measure the bytes that a tokeniser takes once read, and refuse one past a hosted limit."""
    taken = call_watched(
        partial(_seconds_and_bytes, partial(read_tokenizer, name, main, files, split)),
        progress,
        memory_bytes=limits.TOKENIZER_MEMORY_BYTES,
        seconds=limits.TOKENIZER_TRIAL_SECONDS,
    )
    if taken is None or taken[0] > limits.TOKENIZER_READING_SECONDS:
        raise TokenglassError(
            f"{name} takes more than this server's limit of "
            f"{limits.TOKENIZER_MEMORY_BYTES // 2**20} MB of memory or "
            f"{limits.TOKENIZER_READING_SECONDS:g} second to read. "
            "Run Tokenglass on your own computer to use it."
        )
    return max(taken[1], sum(map(len, files.values())))


def _seconds_and_bytes(read: Callable[[], Tokenizer]) -> tuple[float, int]:
    import psutil

    before, began = psutil.Process().memory_info().rss, time.process_time()
    tokenizer = read()
    seconds = time.process_time() - began
    if seconds <= limits.TOKENIZER_READING_SECONDS:
        _ = tokenizer.id_of, tokenizer.merges, tokenizer.scores  # the tables that pages ask for
    return seconds, psutil.Process().memory_info().rss - before

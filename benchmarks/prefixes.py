"""Finding shared prefixes in ten times the requests should take about ten times as long."""

import time
from collections.abc import Callable, Iterator

from engine.tokenizers.loading import load_tokenizer
from engine.topics.cost.rows import measure_rows

from .common import Measurement, milliseconds, ratio_row, sample_text

_REQUESTS = 5_000
_MOST_GROWTH = 15


def prefixes() -> Iterator[Measurement]:
    tokenizer, rules = load_tokenizer(), sample_text(1000)
    logs: dict[str, Callable[[int], str]] = {
        "a number before the system prompt": lambda number: f"Request {number}. {rules}",
        "a number after it": lambda number: f"{rules} Request {number}.",
        # The stride spreads the cuts, so that a short log's requests are as long as a long one's.
        "a cut at every place": lambda number: f"{rules[: number * 379 % 1000]} Request {number}.",
    }

    def seconds(request: Callable[[int], str], size: int, compared: bool) -> float:
        rows = [("all", request(number)) for number in range(size)]
        began = time.process_time()
        measure_rows(tokenizer, rows, size, prefixes=compared)
        return time.process_time() - began

    for name, request in logs.items():
        tenth, whole = (seconds(request, size, True) for size in (_REQUESTS // 10, _REQUESTS))
        counting = milliseconds(seconds(request, _REQUESTS, False))
        work = f"Shared prefixes of {_REQUESTS:,} requests with {name}, in processor time"
        yield ratio_row(work, whole, tenth, _MOST_GROWTH, f"Counting alone: {counting}; a tenth")

"""Ten times the input should take about ten times the time and memory. Needs Linux's /proc."""

from collections.abc import Callable, Iterator

from engine.files.source import Source
from engine.files.tables import open_table
from engine.models.loading import load_model
from engine.tokenizers.loading import load_tokenizer
from engine.topics.prompt_check.checks import check_prompt
from engine.topics.train_bpe.corpus import count_corpus
from engine.topics.train_bpe.learning import learn

from .common import Measurement, milliseconds, our_server, ratio_row, sample_text
from .memory import Usage, in_new_process, peak_of
from .tabs import chromium, edit_seconds, ready_tab

# Sorting and heaps add a logarithm, and large inputs fall out of the processor's caches.
_MOST_GROWTH = 15
# Below this, memory that the process already held hides what the work takes.
_SMALLEST_MEGABYTES = 5

_WORK: dict[str, tuple[int, Callable[[str], object]]] = {
    "Counting": (5_000_000, lambda text: load_tokenizer().count(text)),
    "Training 500 merges on": (1_000_000, lambda text: learn(count_corpus([text]), 500)),
    "Checking a prompt of": (1_000_000, lambda text: check_prompt(load_model(), text)),
    "Reading a table of": (
        10_000_000,
        lambda text: open_table(Source("a.csv", f"a\n{text}".encode())),
    ),
}


def _text(characters: int, unbroken: bool) -> str:
    prose = sample_text(characters * 2 if unbroken else characters)
    return "".join(prose.split())[:characters] if unbroken else prose


def _measure(work: str, text: str) -> Usage:
    """Warm the work up, and then give its seconds and the most memory that it adds."""
    run = _WORK[work][1]
    run(text[:200])
    return peak_of(lambda: run(text))


def _described(characters: int, unbroken: bool) -> str:
    return f"{characters:,} characters, {'one unbroken word' if unbroken else 'prose'}"


def scaling() -> Iterator[Measurement]:
    for work, (size, _) in _WORK.items():
        for unbroken in (False, True):
            text = _text(size, unbroken)
            seconds, memory, _ = in_new_process(_measure, work, text)
            tenth, tenth_memory, _ = in_new_process(_measure, work, text[: size // 10])
            growth = seconds / tenth, memory / max(tenth_memory, _SMALLEST_MEGABYTES)
            yield Measurement(
                f"{work} {_described(size, unbroken)}",
                f"{milliseconds(seconds)}, {growth[0]:.1f} times; {memory:.0f} MB",
                f"a tenth: {milliseconds(tenth)}; {tenth_memory:.0f} MB",
                f"at most {_MOST_GROWTH} times",
                max(growth) <= _MOST_GROWTH,
            )
    with chromium() as browser, our_server() as server:

        def paste(text: str) -> float:
            with ready_tab(browser, server.url) as page:
                return edit_seconds(page, text)

        for unbroken in (False, True):
            text = _text(1_000_000, unbroken)
            work = f"Painting a paste of {_described(len(text), unbroken)}"
            yield ratio_row(work, paste(text), paste(text[:100_000]), _MOST_GROWTH, "A tenth")

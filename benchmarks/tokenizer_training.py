"""Training a tokeniser, beside the `tokenizers` trainer on the same corpus. Needs Linux's /proc."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median

import tokenizers
from tokenizers import trainers

from engine.cli.local_server import HOST
from engine.files.corpus import corpus_sources, stream_documents
from engine.topics.train_bpe import reports
from engine.topics.train_bpe.corpus import count_corpus
from engine.topics.train_bpe.learning import learn
from engine.topics.train_bpe.recipe import Recipe, choose
from engine.topics.train_bpe.textbook import EXAMPLES

from .common import Measurement, milliseconds, ratio_row
from .memory import Usage, in_new_process, peak_of
from .static_site import served_site
from .tabs import chromium, ready_tab

_SIZE = 8192
_MOST_RATIO = 2
# Each recipe, with how many characters it is given. With no split, the library is slow.
RUNS = {
    **{
        split: (choose(split=split), 10_000_000)
        for split in ("o200k", "cl100k", "gpt2", "whitespace")
    },
    "a pattern": (choose(split=r" ?\p{L}+|\p{N}|\s+(?!\S)"), 10_000_000),
    "none": (choose(split="none"), 2_000_000),
    "WordPiece": (choose("wordpiece"), 10_000_000),
    "Unigram": (choose("unigram"), 10_000_000),
}

# Each is near the limit on steps, and fails only at its end on a run of one letter.
_SLOW_PATTERNS = (r"\w{1,30}\w{1,30}!", r"\w+(?:b|c|d|e|f|g|h|i|j|k|l|m|n)", r"(?:a|a){1,8}b")
_RUN_CHARACTERS = 50_000

_REPEATS = 15
_IDLE = "html[data-ready][data-python=idle]"
_PRESS = "[...document.querySelectorAll('button')].find((b) => b.textContent === argument).click()"
_TIMED = """async (argument) => {
  const source = () => document.querySelector(".tg-footer")?.textContent;
  const [before, began] = [source(), performance.now()];
  %s;
  while (source() === before || !document.querySelector("html[data-ready]"))
    await new Promise((later) => setTimeout(later, 2));
  return (performance.now() - began) / 1000;
}"""

Work = Callable[[Recipe, Iterator[str]], object]


def _lines(corpus: Path, characters: int) -> Iterator[str]:
    """Give the corpus line by line, as the library itself reads a file."""
    for document in stream_documents(corpus_sources([corpus])):
        for line in str(document).splitlines(keepends=True):
            if (characters := characters - len(line)) < 0:
                return
            yield line


def _ours(recipe: Recipe, lines: Iterator[str]) -> object:
    return reports.train_tokenizer(count_corpus(lines, recipe), size=_SIZE).result.trained.to_json()


def _theirs(recipe: Recipe, lines: Iterator[str]) -> object:
    spec = json.loads(learn(count_corpus(["a"], recipe), 1).trained.to_json())
    library = tokenizers.Tokenizer.from_str(json.dumps(spec | {"added_tokens": []}))
    kinds = {"bpe": trainers.BpeTrainer, "wordpiece": trainers.WordPieceTrainer}
    trainer = kinds.get(recipe.algorithm, trainers.UnigramTrainer)
    library.train_from_iterator(lines, trainer(vocab_size=_SIZE, show_progress=False))
    return library.to_str()


def _measure(work: Work, recipe: Recipe, corpus: Path, characters: int) -> Usage:
    return peak_of(lambda: work(recipe, _lines(corpus, characters)))


def tokenizer_training(corpus: Path) -> Iterator[Measurement]:
    for name, (recipe, characters) in RUNS.items():
        ours = in_new_process(_measure, _ours, recipe, corpus, characters)
        tenth = in_new_process(_measure, _ours, recipe, corpus, characters // 10)
        theirs = in_new_process(_measure, _theirs, recipe, corpus, characters)
        yield Measurement(
            f"Training {_SIZE:,} tokens on {characters:,} characters: {name}",
            f"{ours}; a tenth: {tenth}",
            f"tokenizers: {theirs}",
            f"at most {_MOST_RATIO} times the baseline, and 10 times the tenth",
            ours.within(_MOST_RATIO, theirs) and ours.within(10, tenth),
        )


def _split_seconds(pattern: str, characters: int) -> tuple[float, float]:
    """Give the time that splitting takes, and the longest for which it cannot be stopped."""
    recipe, moments = choose(split=pattern, guarded=True), [time.perf_counter()]
    count_corpus(
        ["a" * characters], recipe, progress=lambda *_: moments.append(time.perf_counter())
    )
    moments.append(time.perf_counter())
    return moments[-1] - moments[0], max(later - first for first, later in pairwise(moments))


def typed_patterns() -> Iterator[Measurement]:
    """Time the slowest patterns that a page allows, each on its worst text."""
    for pattern in _SLOW_PATTERNS:
        tenth, _ = _split_seconds(pattern, _RUN_CHARACTERS // 10)
        whole, stretch = _split_seconds(pattern, _RUN_CHARACTERS)
        shown = pattern.replace("|", r"\|")
        yield Measurement(
            f"Splitting {_RUN_CHARACTERS:,} characters by `{shown}`",
            f"{milliseconds(whole)}; it can be stopped every {milliseconds(stretch)}",
            f"A tenth of the text: {milliseconds(tenth)}",
            "at most 15 times, and stoppable every second",
            whole <= 15 * tenth and stretch <= 1,
        )


def textbook_examples() -> Iterator[Measurement]:
    """Time each textbook's button on the static site, beside the page's own text and choices."""
    with served_site() as port, chromium() as browser:
        page = ready_tab(browser, f"http://{HOST}:{port}/train-bpe#?merges=19", _IDLE)

        def seconds(action: str, argument: str) -> float:
            return float(page.evaluate(_TIMED % action, argument))

        usual, times = [], defaultdict(list)
        for _ in range(_REPEATS):
            for example in EXAMPLES:
                times[example.label].append(seconds(_PRESS, example.label))
                usual.append(seconds("location.hash = argument", "?merges=19"))
    for label, (first, *later) in times.items():
        work = f"The example of {label}, on the static site (the first time, {milliseconds(first)})"
        yield ratio_row(work, median(later), median(usual), 1.1, "The page's own text")

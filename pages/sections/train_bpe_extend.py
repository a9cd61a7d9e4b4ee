"""The Train page's experiment of extending a real tokeniser with the visitor's corpus."""

import sys

from engine import limits
from engine.errors import NeedsFullApp, TokenglassError
from engine.progress import Progress
from engine.questions import defaults
from engine.questions.report import Report
from engine.settings import is_hosted
from engine.tokenizers.catalogue import DEFAULT_TOKENIZER
from engine.topics.extend import reports
from engine.topics.extend.comparison import Extension
from engine.topics.extend.corpus import count_corpus
from engine.topics.train_bpe.documents import Documents

from ..ui import show
from ..ui.controls import controls
from ..ui.remembered import remembered
from ..ui.tokenizer_picker import open_tokenizer, tokenizer_menu
from .train_bpe_choices import Given, most_merges
from .train_bpe_sizes import with_running_text

_WHY = (
    "A tokeniser can go on learning merges from where it stopped, so every old token keeps its id "
    "and no text gets longer. Adding whole words usually saves less, since each leaves its space "
    "behind as a token, and is cut out of the middle of other words."
)


def extend_a_tokenizer(given: Given) -> None:
    if sys.platform == "emscripten":
        show.note(str(NeedsFullApp("Extending a tokeniser")))
        show.why(_WHY)
        return
    with controls("extend") as row:
        name = row.menu(tokenizer_menu("extended", "Tokeniser") | {"default": DEFAULT_TOKENIZER})
        add = row.integer("add", "New tokens", defaults.ADDED_TOKENS, 1, most_merges())
    tokenizer, given = open_tokenizer(name), with_running_text(given)
    if is_hosted() and tokenizer.size > limits.HOSTED_EXTENDED_TOKENS:
        raise TokenglassError(
            f"This server extends tokenisers of up to {limits.HOSTED_EXTENDED_TOKENS:,} tokens. "
            "Choose a smaller one, or run Tokenglass on your own computer."
        )

    def extend(progress: Progress) -> Report[Extension]:
        texts = (text for text, _ in Documents(given.texts, given.reading, progress, whole=False))
        most = limits.HOSTED_TRAINED_BYTES if is_hosted() else limits.TRAINED_BYTES
        corpus = count_corpus(tokenizer, texts, most_bytes=most)
        return reports.extend(tokenizer, corpus, add=add, progress=progress)

    report = remembered("extension", (given.inputs, tokenizer, add), extend, heavy=True)
    show.report(report, leads=False)
    show.download(
        "Download the extended tokenizer.json", "tokenizer.json", lambda: report.result.json
    )
    show.why(f"{_WHY} To give a model rows for the new tokens, run `tokenglass extend --model`.")

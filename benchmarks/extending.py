"""Extending a tokeniser, beside the `tokenizers` trainer on the same text with the same split."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path

import tokenizers

from engine.files.corpus import corpus_sources, stream_documents
from engine.tokenizers.building import tokenizer_from_json
from engine.tokenizers.loading import load_tokenizer
from engine.tokenizers.text.split_patterns import NAMED_SPLITS
from engine.topics.extend import reports
from engine.topics.extend.corpus import count_corpus

from .common import Measurement
from .memory import Usage, in_new_process, peak_of

_CHARACTERS = 20_000_000
_ADDED = 1000
_SPLITS = ("gpt2", "cl100k", "o200k")
_MOST_RATIO = 2

Work = Callable[[Iterator[str]], object]


def _documents(corpus: Path, characters: int) -> Iterator[str]:
    def has_room(document: str) -> bool:
        nonlocal characters
        characters -= len(document)
        return characters + len(document) > 0

    documents = stream_documents(corpus_sources([corpus]))
    return takewhile(has_room, (one for one in documents if isinstance(one, str)))


def _extend(split: str) -> Work:
    library = tokenizers.Tokenizer.from_str(load_tokenizer("course").to_json())
    library.pre_tokenizer = NAMED_SPLITS[split].pre_tokenizer(prefix_space=False)
    tokenizer = tokenizer_from_json(split, library.to_str())
    return lambda texts: reports.extend(tokenizer, count_corpus(tokenizer, texts), add=_ADDED)


def _train(split: str) -> Work:
    library = tokenizers.Tokenizer(tokenizers.models.BPE())
    library.pre_tokenizer = NAMED_SPLITS[split].pre_tokenizer(prefix_space=False)
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=256 + _ADDED, show_progress=False)
    return lambda texts: library.train_from_iterator(texts, trainer)


def _measure(prepare: Callable[[str], Work], split: str, corpus: Path, characters: int) -> Usage:
    work = prepare(split)
    return peak_of(lambda: work(_documents(corpus, characters)))


def extending(corpus: Path) -> Iterator[Measurement]:
    for split in _SPLITS:
        ours, tenth, theirs, their_tenth = (
            in_new_process(_measure, work, split, corpus, characters)
            for work in (_extend, _train)
            for characters in (_CHARACTERS, _CHARACTERS // 10)
        )
        yield Measurement(
            f"Adding {_ADDED:,} tokens from {_CHARACTERS:,} characters, split as {split}",
            f"{ours}; a tenth: {tenth}",
            f"tokenizers: {theirs}; a tenth: {their_tenth}",
            f"at most {_MOST_RATIO} times the baseline, and 10 times the tenth",
            ours.within(_MOST_RATIO, theirs)
            and tenth.within(_MOST_RATIO, their_tenth)
            and ours.within(10, tenth),
        )

"""Extend a tokeniser, and measure that against adding the commonest words with `add_tokens`."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import regex

from ...bpe import continuation
from ...bpe.continuation import NewToken
from ...progress import Progress
from ...tokenizers.backends.json_spec import Spec
from ...tokenizers.base import Tokenizer
from ...tokenizers.extension import extendable_spec
from ...tokenizers.text.byte_level import bytes_to_unicode
from ...tokenizers.text.long_text import batches
from .corpus import Corpus

if TYPE_CHECKING:
    import tokenizers

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")


@dataclass(frozen=True)
class Outcome:
    """What one way of adding tokens does to the measured text."""

    added: int
    tokens: int
    # How many of the text's different words take more tokens than they did.
    longer_words: int


@dataclass(frozen=True, eq=False)
class Extension:
    original: Tokenizer
    new_tokens: list[NewToken] = field(repr=False)
    # The extended tokenizer.json.
    json: str = field(repr=False)
    # If not, there was too little text, and the figures are those of the training text.
    is_held_out: bool
    tokens_before: int
    continued: Outcome
    whole_words: Outcome


def extend_tokenizer(
    tokenizer: Tokenizer, corpus: Corpus, add: int, progress: Progress
) -> Extension:
    """Add up to `add` tokens as merges and as whole words, and measure both on held-out text."""
    from tokenizers import Tokenizer as Library

    continuation.check_has_room(tokenizer.name, tokenizer.size)
    progress("Cutting the text", 0, 1)
    spec = extendable_spec(tokenizer)
    library, measured = Library.from_str(json.dumps(spec)), corpus.held_out or corpus.training
    words = continuation.old_words(library, corpus.training, tokenizer.unknown_id)
    before = _lengths(library, measured)

    def outcome(changed: "tokenizers.Tokenizer", added: int) -> Outcome:
        progress("Measuring", 0, 1)
        after = _lengths(changed, measured)
        longer = sum(new > old for new, old in zip(after, before, strict=True))
        return Outcome(added, _total(after, measured), longer)

    whole_words = outcome(library, library.add_tokens(_commonest_words(spec, corpus, add)))
    del library  # a large tokeniser's tables are most of the memory
    new_tokens = continuation.continue_merges(spec["model"]["vocab"], words, add, progress)
    content = json.dumps(continuation.with_new_tokens(spec, new_tokens), ensure_ascii=False)
    continued = outcome(Library.from_str(content), len(new_tokens))
    is_held_out, total = bool(corpus.held_out), _total(before, measured)
    return Extension(tokenizer, new_tokens, content, is_held_out, total, continued, whole_words)


def _commonest_words(spec: Spec, corpus: Corpus, count: int) -> list[str]:
    """Choose words as a careful user would: none that is a token already, or a single letter."""
    words: Counter[str] = Counter()
    for chunk, times in corpus.training.items():
        for word in _WORD.findall(chunk):
            words[word] += times
    chosen, vocabulary = [], spec["model"]["vocab"]
    for word, _ in words.most_common():
        spellings = (word, bytes_to_unicode(word.encode()), bytes_to_unicode(f" {word}".encode()))
        if not any(spelling in vocabulary for spelling in spellings):
            chosen.append(word)
        if len(chosen) == count:
            break
    return chosen


def _lengths(library: "tokenizers.Tokenizer", chunks: Mapping[str, int]) -> list[int]:
    return [
        len(encoding)
        for batch in batches(chunks, continuation.WORDS_AT_ONCE)
        for encoding in library.encode_batch_fast(batch, add_special_tokens=False)
    ]


def _total(lengths: list[int], chunks: Mapping[str, int]) -> int:
    return sum(length * times for length, times in zip(lengths, chunks.values(), strict=True))

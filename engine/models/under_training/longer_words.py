"""Find the words that added tokens made longer.

An added token is found in the text before any merge, even inside a word. So after adding `gluc`,
" glucose" is no longer one token but three: " ", "gluc" and "ose".
"""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.long_text import batches

WORD = regex.compile(r" ?[\p{L}\p{M}\p{N}]+")


@dataclass(frozen=True)
class LongerWord:
    text: str
    # Its ids without the added tokens, and with them.
    before: tuple[int, ...]
    after: tuple[int, ...]


def can_cut_words(tokenizer: Tokenizer) -> bool:
    """Tell whether any added token could be found inside a word, as `<|im_end|>` cannot."""
    texts = (tokenizer.piece(token) for token in tokenizer.added_ids)
    return any(map(WORD.fullmatch, texts)) and tokenizer.without_added_tokens is not None


def longer_among(tokenizer: Tokenizer, words: Iterable[str]) -> list[LongerWord]:
    """Pick out the words that take more tokens than they would with no added tokens."""
    if (plain := tokenizer.without_added_tokens) is None:
        return []
    found = []
    for batch in batches(words):
        for word, after in zip(batch, tokenizer.encode_each(batch, special=True), strict=True):
            if not tokenizer.added_ids.isdisjoint(after):
                before = plain.encode(word)
                if len(after) > len(before) and tokenizer.unknown_id not in before:
                    found.append(LongerWord(word, tuple(before), tuple(after)))
    return found


@cached_on_owner(1)
def longer_in_vocabulary(tokenizer: Tokenizer) -> list[LongerWord]:
    """Try every word that has a token of its own, which needs no corpus."""
    if not can_cut_words(tokenizer):
        return []
    own = (token for token in range(tokenizer.size) if token not in tokenizer.added_ids)
    texts = (tokenizer.vocabulary[token].decode("utf-8", "replace") for token in own)
    return longer_among(tokenizer, dict.fromkeys(filter(WORD.fullmatch, texts)))

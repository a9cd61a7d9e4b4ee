"""GPT-2's byte alphabet and its way of splitting text, which the course tokeniser shares."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import regex

from .split_patterns import NAMED_SPLITS

if TYPE_CHECKING:
    import tokenizers

END_OF_TEXT = "<|endoftext|>"

# Valid UTF-8 never holds these, so no text can ever train their rows.
INVALID_UTF8_BYTES = (0xC0, 0xC1, *range(0xF5, 0x100))

_PRINTABLE = (*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100))
_HIDDEN = [byte for byte in range(256) if byte not in _PRINTABLE]
_LETTER_OF = {byte: byte for byte in _PRINTABLE} | {
    byte: 0x100 + place for place, byte in enumerate(_HIDDEN)
}
_BYTE_OF = {letter: byte for byte, letter in _LETTER_OF.items()}

# GPT-2's pattern always cuts where white space begins, so each chunk can be split alone.
_CHUNK = regex.compile(r"\p{White_Space}*\P{White_Space}+|\p{White_Space}+")


def bytes_to_unicode(data: bytes) -> str:
    """Spell bytes as a vocabulary file does: b' a' is 'Ġa'."""
    return data.decode("latin-1").translate(_LETTER_OF)


def unicode_to_bytes(letters: str) -> bytes:
    return letters.translate(_BYTE_OF).encode("latin-1")


def count_pre_tokens(documents: Iterable[str]) -> Counter[bytes]:
    """Count GPT-2's pre-tokens, splitting each distinct chunk of text only once."""
    split = NAMED_SPLITS["gpt2"].pre_tokenizer(prefix_space=False).pre_tokenize_str
    chunks: Counter[str] = Counter()
    for document in documents:
        chunks.update(_CHUNK.findall(document))
    pre_tokens: Counter[bytes] = Counter()
    for chunk, count in chunks.items():
        for piece, _ in split(chunk):
            pre_tokens[unicode_to_bytes(piece)] += count
    return pre_tokens


def build_tokenizer(merges: Sequence[tuple[bytes, bytes]]) -> "tokenizers.Tokenizer":
    """Build byte-level BPE with ids for the 256 bytes, then each merge, then the end of text."""
    from tokenizers import models

    tokens = [bytes([byte]) for byte in range(256)] + [left + right for left, right in merges]
    ids = {bytes_to_unicode(token): token_id for token_id, token in enumerate(tokens)}
    pairs = [(bytes_to_unicode(left), bytes_to_unicode(right)) for left, right in merges]
    library = NAMED_SPLITS["gpt2"].around(models.BPE(ids, pairs))
    library.add_special_tokens([END_OF_TEXT])
    return library

"""Looking things up in a vocabulary: by text, by id, and a word's variants."""

import re

from ..errors import TokenglassError
from ..shared_cache import cached_on_owner
from .base import Tokenizer

# The bias that bans a token.
DEFAULT_BIAS = -100

_ID = re.compile(r"[0-9]{1,9}")


def search(tokenizer: Tokenizer, query: str) -> list[int]:
    """Find the tokens that hold the query in any case, best first. A number also finds that id."""
    if not query:
        return []
    # People copy labels from the page, where a space is drawn as a dot.
    wanted = query.replace("·", " ") if query != "·" else query
    folded, exact = wanted.casefold(), wanted.encode()
    texts = _folded_texts(tokenizer)
    if tokenizer.prefix and wanted.startswith(tokenizer.prefix):
        texts = [prefix_of(tokenizer, token_id) + text for token_id, text in enumerate(texts)]
    found = [token_id for token_id, text in enumerate(texts) if folded in text]
    found.sort(
        key=lambda token: (tokenizer.vocabulary[token] != exact, len(texts[token].strip()), token)
    )
    if _ID.fullmatch(number := query.strip()) and tokenizer.has(int(number)):
        return list(dict.fromkeys([int(number), *found]))
    return found


def prefix_of(tokenizer: Tokenizer, token_id: int) -> str:
    """Give the prefix, such as WordPiece's ##, that a token has if it continues a word."""
    prefix = tokenizer.prefix
    return prefix if prefix and tokenizer.piece(token_id).startswith(prefix) else ""


def variants(tokenizer: Tokenizer, word: str) -> dict[str, list[int]]:
    """Encode a word in each case, without and with a leading space."""
    bare = word.replace("·", " ").strip()
    cases = dict.fromkeys([bare, bare.lower(), bare.capitalize(), bare.upper()])
    spellings = [space + case for case in cases for space in ("", " ")] if bare else []
    return dict(zip(spellings, tokenizer.encode_inside(spellings), strict=True))


def logit_bias(tokenizer: Tokenizer, spellings: dict[str, list[int]], bias: int) -> dict[str, int]:
    """Give the `logit_bias` of an API request for the spellings that are each one token.

    The others are left out, since biasing a part of a word would move other words too.
    """
    whole = (ids[0] for ids in spellings.values() if len(ids) == 1)
    return {str(token_id): bias for token_id in whole if token_id != tokenizer.unknown_id}


def parse_ids(text: str) -> list[int]:
    r"""Read ids as people paste them.

    >>> parse_ids("[464, 3290]\n13")
    [464, 3290, 13]
    """
    words = re.findall(r"[^\s,;\[\]()]+", text)
    for word in words:
        if not _ID.fullmatch(word):
            raise TokenglassError(f"{word[:30]!r} is not a token id. Ids are whole numbers from 0.")
    return [int(word) for word in words]


@cached_on_owner()
def _folded_texts(tokenizer: Tokenizer) -> list[str]:
    return [data.decode("utf-8", "ignore").casefold() for data in tokenizer.vocabulary]

"""The two obvious ways to cut text, which subword tokenisers replaced."""

import re
from collections.abc import Sequence
from functools import cache

import regex

from ...files.recorded import open_recorded
from ...files.text import replace_lone_surrogates
from ..base import PreToken, Tokenizer
from ..text.spans import Span

WORDS_RECORD = "common-words"
_UNKNOWN = "[UNK]"
# As BERT splits: at white space, and around each punctuation mark and ASCII symbol.
_SIGNS = r"\p{P}$+<=>^`|~"
WORD = regex.compile(rf"[{_SIGNS}]|[^\p{{White_Space}}{_SIGNS}]+")
_CHARACTER = regex.compile(r"[\s\S]")


class LookUpTokenizer(Tokenizer):
    """Makes each match of a pattern one token: its entry in a list, or else the unknown token."""

    algorithm = "WordLevel"
    byte_level = False
    unknown_id = 0
    safe_cuts = re.compile(r"(?<=\S)[ \r\n]")

    def __init__(self, name: str, entries: Sequence[str], pattern: "regex.Pattern[str]") -> None:
        self.name, self._pattern = name, pattern
        self._ids = {entry: token_id for token_id, entry in enumerate([_UNKNOWN, *entries])}
        self.vocabulary = [entry.encode() for entry in self._ids]

    def encode_each(self, texts: Sequence[str], *, special: bool = False) -> list[list[int]]:
        return [[self._ids.get(word, 0) for word in self._words(text)] for text in texts]

    def encode_with_spans(
        self, text: str, *, special: bool = False
    ) -> tuple[list[int], list[Span]]:
        matches = self._pattern.finditer(replace_lone_surrogates(text))
        return self.encode(text), [match.span() for match in matches]

    def normalise(self, text: str) -> str:
        return replace_lone_surrogates(text)

    def pre_tokens(self, text: str, *, special: bool = False) -> list[PreToken]:
        return [PreToken((self._ids.get(word, 0),), (word,)) for word in self._words(text)]

    def piece(self, token_id: int) -> str:
        return self.vocabulary[token_id].decode()

    def _words(self, text: str) -> list[str]:
        return self._pattern.findall(replace_lone_surrogates(text))


@cache
def whole_words() -> Tokenizer:
    """Make a tokeniser of the corpus's commonest words, as many as the course tokeniser has."""
    with open_recorded(WORDS_RECORD) as content:
        words = list(map(str, content["results"]))
    return LookUpTokenizer("words", words, WORD)


def single_characters(text: str) -> Tokenizer:
    """Make a tokeniser that has one token for each character of this text."""
    return LookUpTokenizer("characters", sorted(set(replace_lone_surrogates(text))), _CHARACTER)

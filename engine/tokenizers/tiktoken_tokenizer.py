"""OpenAI's encodings, through `tiktoken`."""

import re
from collections.abc import Sequence
from functools import cached_property

import regex
import tiktoken

from ..files.text import replace_lone_surrogates
from .base import Merge, PreToken, Tokenizer
from .byte_level import to_stand_ins
from .library_errors import plain_library_errors
from .spans import Span, spans_from_bytes


class TiktokenTokenizer(Tokenizer):
    algorithm = "BPE"
    # In each of OpenAI's patterns, a space after a word starts a new pre-token.
    safe_cuts = re.compile(r"(?<=\S) ")

    def __init__(self, name: str, encoding: tiktoken.Encoding) -> None:
        self.name = name
        self.library = encoding
        self._ranks = encoding._mergeable_ranks
        specials = {text.encode(): at for text, at in encoding._special_tokens.items()}
        self.special_ids = frozenset(specials.values())
        vocabulary = [b""] * encoding.n_vocab
        for data, token_id in (self._ranks | specials).items():
            vocabulary[token_id] = data
        self.vocabulary = vocabulary

    def encode(self, text: str, *, special: bool = False) -> list[int]:
        text = replace_lone_surrogates(text)
        failure = f"{self.name} cannot read this text (is it one huge run of white space?)"
        with plain_library_errors(failure):
            if special:
                return self.library.encode(text, allowed_special="all")
            return self.library.encode_ordinary(text)

    def encode_with_spans(
        self, text: str, *, special: bool = False
    ) -> tuple[list[int], list[Span]]:
        ids = self.encode(text, special=special)
        return ids, spans_from_bytes(self.vocabulary[token_id] for token_id in ids)

    def normalise(self, text: str) -> str:
        return replace_lone_surrogates(text)

    def pre_tokens(self, text: str, *, special: bool = False) -> list[PreToken]:
        pre_tokens: list[PreToken] = []
        ordinary: list[int] = []
        for token_id in self.encode(text, special=special):
            if token_id in self.special_ids:
                marker = PreToken((token_id,), (self.vocabulary[token_id].decode(),), True)
                pre_tokens += [*self._group(ordinary), marker]
                ordinary = []
            else:
                ordinary.append(token_id)
        return pre_tokens + self._group(ordinary)

    def symbols(self, ids: Sequence[int]) -> list[int] | None:
        return [self._ranks[bytes([byte])] for byte in self.join(ids)]

    def merge(self, left: int, right: int) -> Merge | None:
        # tiktoken keeps no list of pairs: any two tokens that spell a third merge, by its id.
        merged = self._ranks.get(self.vocabulary[left] + self.vocabulary[right])
        return None if merged is None else (merged - 256, merged)

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        # Rust's $ and \s are Python's \Z and \p{White_Space}.
        pattern = self.library._pat_str.replace("$", r"\Z").replace(r"\s", r"\p{White_Space}")
        return regex.compile(pattern.replace(r"\S", r"\P{White_Space}"))

    def _group(self, ids: list[int]) -> list[PreToken]:
        """Cut the real ids where the encoding's pattern cuts their text."""
        ends, end = set(), 0
        for match in self._pattern.findall(self.join(ids).decode()):
            ends.add(end := end + len(match.encode()))
        pre_tokens, first, end = [], 0, 0
        for place, token_id in enumerate(ids, start=1):
            end += len(self.vocabulary[token_id])
            if end in ends or place == len(ids):
                group = tuple(ids[first:place])
                pre_tokens.append(
                    PreToken(group, tuple(to_stand_ins(self.vocabulary[i]) for i in group))
                )
                first = place
        return pre_tokens

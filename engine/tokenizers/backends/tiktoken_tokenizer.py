"""OpenAI's encodings and every other file of ranks, through `tiktoken`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ...errors import TokenglassError
from ...files.text import replace_lone_surrogates
from ..base import PreToken
from ..browser.encoder_table import AddedToken, EncoderTable, table_of_splits, why_not_these_ranks
from ..browser.unicode_classes import class_in_tiktoken
from ..text import split_patterns
from ..text.byte_level import bytes_to_unicode
from .json_spec import Spec
from .library_errors import plain_library_errors
from .rank_conversion import spec_of_ranks
from .rank_rules import RankRules

if TYPE_CHECKING:
    import tiktoken


class TiktokenTokenizer(RankRules):
    def __init__(
        self,
        name: str,
        encoding: "tiktoken.Encoding",
        *,
        start_id: int | None = None,
        not_special: Iterable[str] = (),
        nfc: bool = False,
    ) -> None:
        """Wrap an encoding. Its special tokens in `not_special` are always read as tokens."""
        self.name, self.library, self.size, self.nfc = name, encoding, encoding.n_vocab, nfc
        self._start_ids = [] if start_id is None else [start_id]
        self.pattern = encoding._pat_str
        self.split_stages = [{"type": "Split", "pattern": {"Regex": self.pattern}}]
        self.added_tokens = encoding._special_tokens
        self._always_read = set(not_special)
        self.added_ids = frozenset(self.added_tokens.values())
        self.special_ids = self.added_ids - {self.added_tokens[text] for text in self._always_read}
        if split_patterns.known_form(self.pattern) and " " not in "".join(self.added_tokens):
            self.safe_cuts = re.compile(r"(?<=\S) ")

    def encode_each(self, texts: Sequence[str], *, special: bool = False) -> list[list[int]]:
        clean = map(self.normalise, texts)
        read = set(self.added_tokens) if special else self._always_read
        failure = f"{self.name} cannot read this text (is it one huge run of white space?)"
        with plain_library_errors(failure):
            if not read:
                return [self.library.encode_ordinary(text) for text in clean]
            return [
                self.library.encode(text, allowed_special=read, disallowed_special=())
                for text in clean
            ]

    def normalise(self, text: str) -> str:
        text = replace_lone_surrogates(text)
        return unicodedata.normalize("NFC", text) if self.nfc else text

    def pre_tokens(self, text: str, *, special: bool = False) -> list[PreToken]:
        pre_tokens: list[PreToken] = []
        ordinary: list[int] = []
        for token_id in self.encode(text, special=special):
            if token_id in self.added_ids:
                added = PreToken((token_id,), (self.vocabulary[token_id].decode(),), True)
                pre_tokens += [*self._group(ordinary), added]
                ordinary = []
            else:
                ordinary.append(token_id)
        return pre_tokens + self._group(ordinary)

    def converted_to_dict(self) -> Spec:
        if not (pattern := split_patterns.known_form(self.pattern)):
            raise TokenglassError(
                f"{self.name} splits text by a pattern that `tokenizers` may read differently. "
                "Give it as a tokenizer.json."
            )
        return spec_of_ranks(self, split_patterns.Split((pattern,), self.nfc), self._start_ids)

    def why_not_in_browser(self) -> str | None:
        return why_not_these_ranks(self.pattern, self.added_tokens)

    def encoder_table(self) -> EncoderTable:
        pieces = [
            "" if token_id in self.added_ids else self.piece(token_id)
            for token_id in range(self.size)
        ]
        added = [
            AddedToken(
                id=token_id, text=text, special=token_id in self.special_ids, normalised=True
            )
            for text, token_id in self.added_tokens.items()
        ]
        pattern = split_patterns.known_form(self.pattern) or ""
        table = table_of_splits([pattern], class_in_tiktoken, nfc=self.nfc)
        return table | {"tokens": pieces, "merges": None, "wholeWords": True, "added": added}

    @cached_property
    def vocabulary(self) -> list[bytes]:  # type: ignore[override]
        vocabulary = [b""] * self.size
        for data, token_id in self.library._mergeable_ranks.items():
            vocabulary[token_id] = data
        # Last to first, since o200k_harmony gives one id a second, reserved name.
        for text, token_id in reversed(self.added_tokens.items()):
            vocabulary[token_id] = text.encode()
        return vocabulary

    def _group(self, ids: list[int]) -> list[PreToken]:
        """Cut the real ids where the encoding's pattern cuts their text."""
        ends, end = set(), 0
        for match in split_patterns.compiled(self.pattern).finditer(self.join(ids).decode()):
            end += len(match[0].encode())
            ends.add(end)
        pre_tokens, first, end = [], 0, 0
        for place, token_id in enumerate(ids, start=1):
            end += len(self.vocabulary[token_id])
            if end in ends or place == len(ids):
                group = tuple(ids[first:place])
                pre_tokens.append(
                    PreToken(group, tuple(bytes_to_unicode(self.vocabulary[i]) for i in group))
                )
                first = place
        return pre_tokens

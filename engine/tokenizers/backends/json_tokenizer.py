"""Any tokenizer.json, through the `tokenizers` library: BPE, WordPiece, Unigram or WordLevel."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ... import limits
from ...errors import TokenglassError
from ...files.text import replace_lone_surrogates
from ..base import PreToken, Tokenizer
from ..browser.encoder_table import EncoderTable, table_from_spec, why_not_this_spec
from ..browser.unicode_classes import class_in_tokenizers
from ..text.byte_level import unicode_to_bytes
from ..text.spans import Span, spans_by_part, spans_with_spaces
from . import json_spec
from .library_errors import plain_library_errors

if TYPE_CHECKING:
    import tokenizers

_FALLBACK_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
# The batch calls release the interpreter's lock, so a huge text holds up nobody else. But they wake
# other threads, which takes longer than reading a prompt.
_BATCH_FROM_CHARACTERS = 2_000


class JsonTokenizer(Tokenizer):
    spec: json_spec.Spec

    def __init__(
        self,
        name: str,
        content: "str | tokenizers.Tokenizer",
        config: Mapping[str, Any] | None = None,
    ) -> None:
        """Wrap a tokenizer.json's text, or a library object that nobody else is to use."""
        import tokenizers

        self.name, self.config = name, config or {}
        with plain_library_errors(f"{name} is not a valid tokenizer.json"):
            if isinstance(content, str):
                content = tokenizers.Tokenizer.from_str(content)
            self.library: tokenizers.Tokenizer = content
            self.size = self._checked_size()
            self.spec = json_spec.without_tables(self.library)
        self.library.no_truncation()
        self.library.no_padding()
        self.library.encode_special_tokens = True

        model = self.spec["model"]
        self.algorithm = model["type"]
        if self.algorithm == "BPE":
            self.library.model.dropout = None
        self.added_ids = frozenset(token["id"] for token in self.spec["added_tokens"])
        self.special_ids = frozenset(t["id"] for t in self.spec["added_tokens"] if t["special"])
        unknown = model.get("unk_token")
        self.unknown_id = self.library.token_to_id(unknown) if unknown else model.get("unk_id")
        self.prefix = model.get("continuing_subword_prefix") or ""
        self.suffix = model.get("end_of_word_suffix") or ""
        self.longest_word = model.get("max_input_chars_per_word", self.longest_word)

        self.split_stages = json_spec.stages_of(self.spec, "pre_tokenizer")
        self.byte_level = json_spec.is_byte_level(self.spec)
        self._space_symbol = json_spec.space_symbol(self.spec)
        self.safe_cuts = json_spec.safe_cuts(self.spec)

    def encode_each(self, texts: Sequence[str], *, special: bool = False) -> list[list[int]]:
        return [encoding.ids for encoding in self._encodings(texts, special)]

    def _spans_in_changed_text(self, text: str, tokens: list[bytes], special: bool) -> list[Span]:
        if self.byte_level:
            # The library's offsets go wrong when it skips a byte that the vocabulary lacks.
            known = list(map(self._known_bytes, text))
            if b"".join(known) == b"".join(tokens):
                return spans_by_part(text, known, tokens)
        (encoding,) = self._encodings([text], special, offsets=True)
        return spans_with_spaces(text, tokens, encoding.offsets)

    def with_special_tokens(self, text: str, *, special: bool = False) -> list[int]:
        with self._reading(special) as library:
            return list(library.encode(replace_lone_surrogates(text)).ids)

    def normalise(self, text: str) -> str:
        text = replace_lone_surrogates(text)
        with self._reading(special=False) as library:
            return str(library.normalizer.normalize_str(text)) if library.normalizer else text

    def pre_tokens(self, text: str, *, special: bool = False) -> list[PreToken]:
        encoding = self._encodings([text], special, offsets=True)[0]
        ignores_merges = self.spec["model"].get("ignore_merges", False)
        rows = zip(encoding.word_ids, encoding.ids, encoding.tokens, encoding.offsets, strict=True)
        pre_tokens = []
        for _, group in groupby(rows, key=lambda row: row[0]):
            _, ids, pieces, spans = zip(*group, strict=True)
            if self.algorithm in ("WordPiece", "WordLevel") and ids == (self.unknown_id,):
                pieces = (self.normalise(text[slice(*spans[0])]).strip(),)
            added = ids[0] in self.added_ids and ids[0] != self.unknown_id
            pre_tokens.append(PreToken(ids, pieces, len(ids) == 1 and (added or ignores_merges)))
        return pre_tokens

    def symbols(self, ids: Sequence[int]) -> list[int] | None:
        symbols: list[int | None] = []
        for token_id in ids:
            piece = self.piece(token_id)
            if token_id == self.unknown_id or self._fallback_byte(piece):
                symbols.append(token_id)
                continue
            continues, ends = piece.startswith(self.prefix), piece.endswith(self.suffix)
            letters = list(piece.removeprefix(self.prefix).removesuffix(self.suffix))
            if not letters:
                return None
            letters[1:] = [self.prefix + letter for letter in letters[1:]]
            if continues:
                letters[0] = self.prefix + letters[0]
            if ends:
                letters[-1] += self.suffix
            symbols += map(self.library.token_to_id, letters)
        return None if None in symbols else [s for s in symbols if s is not None]

    def decode(self, ids: Sequence[int]) -> str:
        if self.byte_level:
            return super().decode(ids)
        self.check_ids(ids)
        with self._reading(special=False) as library:
            return str(library.decode(list(ids), skip_special_tokens=False))

    def label(self, token_id: int) -> str:
        if not (self.prefix or self.suffix) or not self.has(token_id):
            return super().label(token_id)
        piece = self.piece(token_id)
        prefix = self.prefix if piece.startswith(self.prefix) else ""
        suffix = self.suffix if piece.endswith(self.suffix) else ""
        if len(piece) <= len(prefix + suffix):
            return piece
        return prefix + super().label(token_id) + suffix

    def piece(self, token_id: int) -> str:
        return self.library.id_to_token(token_id) or ""

    def id_of_piece(self, piece: str) -> int | None:
        return self.library.model.token_to_id(piece)  # type: ignore[no-any-return]

    def to_json(self) -> str:
        return str(self.library.to_str())

    @cached_property
    def without_added_tokens(self) -> Tokenizer:
        return JsonTokenizer(self.name, json_spec.sharing_model(self.library))

    def why_not_in_browser(self) -> str | None:
        return why_not_this_spec(self.spec)

    def encoder_table(self) -> EncoderTable:
        return table_from_spec(self.to_dict(), class_in_tokenizers)

    @cached_property
    def vocabulary(self) -> list[bytes]:  # type: ignore[override]
        return [self._bytes_of(token_id) for token_id in range(self.size)]

    @cached_property
    def scores(self) -> list[float]:  # type: ignore[override]
        if self.algorithm != "Unigram":
            return []
        return [score for _, score in self.to_dict()["model"]["vocab"]]

    def _checked_size(self) -> int:
        own = self.library.get_vocab_size(with_added_tokens=False)
        # Ids nearly always count up from 0, and that is much quicker to check than to list them.
        if None in map(self.library.model.id_to_token, range(own)):
            ids = self.library.get_vocab(with_added_tokens=False).values()
            if len(set(ids)) < len(ids):
                raise TokenglassError(
                    f"{self.name} is damaged: two of its tokens have the same id."
                )
            own = max(ids) + 1
        size = max(own, max(self.library.get_added_tokens_decoder(), default=-1) + 1)
        if not 0 < size <= limits.HIGHEST_ID:
            raise TokenglassError(f"{self.name} has no tokens, or ids above {limits.HIGHEST_ID:,}.")
        return int(size)

    @cached_property
    def _special_reader(self) -> "tokenizers.Tokenizer":
        # A second object, since the switch is state that visitors would otherwise share.
        reader = json_spec.sharing_model(self.library)
        added = self.library.get_added_tokens_decoder()
        reader.add_tokens([added[token_id] for token_id in sorted(added)])
        return reader

    @contextmanager
    def _reading(self, special: bool) -> Iterator["tokenizers.Tokenizer"]:
        with plain_library_errors(f"{self.name} cannot read this text"):
            yield self._special_reader if special else self.library

    def _encodings(
        self, texts: Sequence[str], special: bool, *, offsets: bool = False
    ) -> list["tokenizers.Encoding"]:
        with self._reading(special) as library:
            clean = [replace_lone_surrogates(text) for text in texts]
            if sum(map(len, clean)) < _BATCH_FROM_CHARACTERS:
                return [library.encode(text, add_special_tokens=False) for text in clean]
            encode = library.encode_batch if offsets else library.encode_batch_fast
            return list(encode(clean, add_special_tokens=False))

    def _fallback_byte(self, piece: str) -> bytes | None:
        match = self.spec["model"].get("byte_fallback") and _FALLBACK_BYTE.fullmatch(piece)
        return bytes.fromhex(match[1]) if match else None

    def _bytes_of(self, token_id: int) -> bytes:
        piece = self.piece(token_id)
        if token_id in self.added_ids:
            return piece.encode()
        if byte := self._fallback_byte(piece):
            return byte
        piece = piece.removeprefix(self.prefix).removesuffix(self.suffix) or piece
        if self.byte_level:
            try:
                return unicode_to_bytes(piece)
            except UnicodeEncodeError:
                pass
        return (piece.replace(self._space_symbol, " ") if self._space_symbol else piece).encode()

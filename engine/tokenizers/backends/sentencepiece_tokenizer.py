"""A SentencePiece model, through the `sentencepiece` library: BPE or Unigram."""

import re
import string
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any

from ... import limits
from ...errors import TokenglassError
from ...files.text import replace_lone_surrogates
from ..base import Algorithm, Merge, PreToken, Tokenizer
from ..formats.config import Config
from ..text.spans import Span, spans_from_bytes

SPACE_SYMBOL = "▁"
# By the model's `model_type`. The last two, words and characters, are plain look-ups.
_ALGORITHMS: dict[int, Algorithm] = {1: "Unigram", 2: "BPE", 3: "WordLevel", 4: "WordLevel"}


class SentencePieceTokenizer(Tokenizer):
    """Runs a SentencePiece model, and reads control tokens such as <s>, as the library never does.

    The stretches between them are encoded one by one, as Meta, Mistral and llama.cpp do. No cut in
    a long text is safe: each part would gain a space, and Unigram's ties depend on rounding.
    """

    byte_level = False
    split_stages = ({"type": "Metaspace", "replacement": SPACE_SYMBOL, "split": True},)

    def __init__(self, name: str, model: bytes, config: Config) -> None:
        from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
        from sentencepiece import SentencePieceProcessor
        from sentencepiece.sentencepiece_model_pb2 import ModelProto

        self.name, self.config, self._config = name, config.settings, config
        try:
            self._model: Any = ModelProto.FromString(model)
        except DecodeError as error:
            raise TokenglassError(f"{name} is cut short or damaged.") from error
        # The settings come last. Without them the library would take its defaults, and run.
        if not self._model.HasField("normalizer_spec"):
            raise TokenglassError(f"{name} is cut short: it ends before its settings.")
        self.library: Any = SentencePieceProcessor(model_proto=model)
        self._types = ModelProto.SentencePiece
        trainer, normaliser = self._model.trainer_spec, self._model.normalizer_spec
        self.algorithm = _ALGORITHMS[trainer.model_type]
        self.unknown_id = self.library.unk_id()
        self._own_size = int(self.library.get_piece_size())

        declared, self.notes = config.numbered(self._own_id, self._own_size)
        self._declared = dict(declared)
        self.size = max(self._own_size, max(self._declared, default=0) + 1)
        if self.size > limits.HIGHEST_ID:
            raise ValueError("an added token's id is too high")
        self.notes += _ignored_settings(config, normaliser.add_dummy_prefix)
        self._start_ids, self._end_ids = self._around("bos", config), self._around("eos", config)

    def encode_each(self, texts: Sequence[str], *, special: bool = False) -> list[list[int]]:
        return [
            [
                token_id
                for stretch, added_id in self._stretches(text, special)
                for token_id in (self.library.encode(stretch) if added_id is None else [added_id])
            ]
            for text in texts
        ]

    def encode_with_spans(
        self, text: str, *, special: bool = False
    ) -> tuple[list[int], list[Span]]:
        ids, _, spans = self._encode_in_full(text, special)
        if self.join(ids) == replace_lone_surrogates(text).encode():
            spans = spans_from_bytes(map(self.vocabulary.__getitem__, ids))
        return ids, spans

    def normalise(self, text: str) -> str:
        return str(self.library.normalize(replace_lone_surrogates(text)))

    def pre_tokens(self, text: str, *, special: bool = False) -> list[PreToken]:
        """Group the ids by word. The library does not split, but no piece crosses into a space."""
        ids, pieces, _ = self._encode_in_full(text, special)
        whole = self.added_ids - {self.unknown_id}
        starts = [
            place
            for place, piece in enumerate(pieces)
            if place == 0
            or not whole.isdisjoint(ids[place - 1 : place + 1])
            or self.algorithm == "WordLevel"
            or (piece.startswith(SPACE_SYMBOL) and not pieces[place - 1].endswith(SPACE_SYMBOL))
        ]
        return [
            PreToken(tuple(ids[start:end]), tuple(pieces[start:end]), ids[start] in whole)
            for start, end in zip(starts, [*starts[1:], len(ids)], strict=False)
        ]

    def symbols(self, ids: Sequence[int]) -> list[int] | None:
        symbols: list[int | None] = []
        for token_id in ids:
            piece = self.piece(token_id)
            symbols += map(self._own_id, piece) if piece in self._mergeable else [token_id]
        return None if None in symbols else [one for one in symbols if one is not None]

    def merge(self, left: int, right: int) -> Merge | None:
        """Merge any two pieces that spell a third. The highest score has the lowest rank."""
        merged = self._mergeable.get(self.piece(left) + self.piece(right))
        if merged is None:
            return None
        return bisect_left(self._merge_order, -self.scores[merged]), merged

    def decode(self, ids: Sequence[int]) -> str:
        text = super().decode(ids)
        return text.removeprefix(" ") if self._model.normalizer_spec.add_dummy_prefix else text

    def piece(self, token_id: int) -> str:
        if token_id in self._declared:
            return self._declared[token_id].text
        return self._pieces[token_id] if token_id < self._own_size else ""

    def to_sentencepiece(self) -> bytes:
        return bytes(self.library.serialized_model_proto())

    @cached_property
    def vocabulary(self) -> list[bytes]:  # type: ignore[override]
        vocabulary = [piece.replace(SPACE_SYMBOL, " ").encode() for piece in self._pieces]
        for token_id in self._of_type(self._types.BYTE):  # such as <0x0A>
            vocabulary[token_id] = bytes.fromhex(self._pieces[token_id][3:5])
        vocabulary += [b""] * (self.size - self._own_size)
        for text, token_id in self._found_first.items():
            vocabulary[token_id] = text.encode()
        return vocabulary

    @cached_property
    def in_transformers(self) -> Tokenizer | None:  # type: ignore[override]
        if self._config.rebuilding_class != "Llama":
            return None
        model = deepcopy(self._model)
        model.normalizer_spec.add_dummy_prefix = False
        return _LlamaInTransformers(self.name, model.SerializeToString(), self._config)

    @cached_property
    def scores(self) -> list[float]:  # type: ignore[override]
        return [one.score for one in self._model.pieces]

    @cached_property
    def special_ids(self) -> frozenset[int]:  # type: ignore[override]
        own = self._of_type(self._types.CONTROL, self._types.UNKNOWN) - self._declared.keys()
        return frozenset(own | {key for key, token in self._declared.items() if token.special})

    @cached_property
    def added_ids(self) -> frozenset[int]:  # type: ignore[override]
        return self.special_ids.union(self._declared, self._of_type(self._types.USER_DEFINED))

    @cached_property
    def size_before_merging(self) -> int:
        return self._own_size - len(self._merge_order) - len(self.added_ids - self._declared.keys())

    @cached_property
    def _pieces(self) -> list[str]:
        pieces = [one.piece for one in self._model.pieces]
        if not all(isinstance(piece, str) for piece in pieces):
            raise TokenglassError(f"{self.name} is damaged: one of its pieces is not UTF-8.")
        return pieces

    @cached_property
    def _mergeable(self) -> dict[str, int]:
        normal = self._of_type(self._types.NORMAL)
        return {self.piece(token_id): token_id for token_id in normal}

    @cached_property
    def _merge_order(self) -> list[float]:
        longer = (token_id for piece, token_id in self._mergeable.items() if len(piece) > 1)
        return sorted(-self.scores[token_id] for token_id in longer)

    @cached_property
    def _found_first(self) -> dict[str, int]:
        """Map added tokens to ids, less the user-defined ones that the library finds by itself."""
        ids = self.added_ids - self._of_type(self._types.USER_DEFINED)
        return {self.piece(token_id): token_id for token_id in ids}

    @cached_property
    def _finders(self) -> dict[bool, re.Pattern[str]]:
        """Give the pattern that finds added tokens, by whether special tokens are read."""
        texts = sorted(self._found_first, key=len, reverse=True)
        plain = [text for text in texts if self._found_first[text] not in self.special_ids]
        return {
            special: re.compile(f"({'|'.join(map(re.escape, some)) or '(?!)'})")
            for special, some in ((True, texts), (False, plain))
        }

    def _stretches(self, text: str, special: bool) -> Iterator[tuple[str, int | None]]:
        """Cut the text into added tokens, each with its id, and what lies between, with None.

        A token's stretch holds any white space that it swallows, as Phi-3's do.
        """
        stretches = self._finders[special].split(replace_lone_surrogates(text))
        ids: list[int | None] = [None] * len(stretches)
        for place in range(1, len(stretches), 2):
            before, token, after = stretches[place - 1 : place + 2]
            ids[place] = token_id = self._found_first[token]
            flags = self._declared[token_id].flags if token_id in self._declared else {}
            left = before.rstrip(string.whitespace) if flags.get("lstrip") else before
            right = after.lstrip(string.whitespace) if flags.get("rstrip") else after
            token = before[len(left) :] + token + after[: len(after) - len(right)]
            stretches[place - 1 : place + 2] = left, token, right
        return (pair for pair in zip(stretches, ids, strict=True) if pair[0])

    def _encode_in_full(self, text: str, special: bool) -> tuple[list[int], list[str], list[Span]]:
        ids: list[int] = []
        pieces: list[str] = []
        spans: list[Span] = []
        offset = 0
        for stretch, added_id in self._stretches(text, special):
            if added_id is None:
                found = self.library.encode_as_offset_mapping(stretch)
            else:
                piece = self.piece(added_id)
                found = {"ids": [added_id], "pieces": [piece], "offsets": [(0, len(stretch))]}
            ids += found["ids"]
            pieces += found["pieces"]
            # An inserted space, and a character's first bytes, are given no text of their own.
            spans += [
                (offset + start, offset + min(max(end, start + 1), len(stretch)))
                for start, end in found["offsets"]
            ]
            offset += len(stretch)
        return ids, pieces, spans

    def _of_type(self, *types: int) -> set[int]:
        return {token_id for token_id, one in enumerate(self._model.pieces) if one.type in types}

    def _own_id(self, piece: str) -> int | None:
        token_id = int(self.library.piece_to_id(piece))
        return token_id if self.library.id_to_piece(token_id) == piece else None

    def _around(self, role: str, config: Config) -> list[int]:
        """Give the start or end token, if it is to be added. Llama's class adds the start one."""
        by_default = role == "bos" and config.tokenizer_class in ("Llama", "Gemma")
        if not config.settings.get(f"add_{role}_token", by_default):
            return []
        text = config.token_named(f"{role}_token")
        token_id = self._own_id(text) if text else getattr(self.library, f"{role}_id")()
        return [token_id] if token_id is not None and token_id >= 0 else []


class _LlamaInTransformers(SentencePieceTokenizer):
    """Inserts a space only where there is none, and after an added token only in legacy mode."""

    def _stretches(self, text: str, special: bool) -> Iterator[tuple[str, int | None]]:
        scheme = self._config.prepend_scheme
        for place, (stretch, added_id) in enumerate(super()._stretches(text, special)):
            inserts = scheme == "always" or (scheme == "first" and place == 0)
            lacks_space = added_id is None and not stretch.startswith((" ", SPACE_SYMBOL))
            yield f" {stretch}" if inserts and lacks_space else stretch, added_id

    @cached_property
    def _found_first(self) -> dict[str, int]:
        return {self.piece(token_id): token_id for token_id in self.added_ids}


def _ignored_settings(config: Config, inserts_space: bool) -> list[str]:
    """Say if the config sets `add_prefix_space`, which SentencePiece ignores.

    Llama's class is left out, since `in_transformers` shows on which texts it differs.
    """
    is_heeded = config.settings.get("add_prefix_space") in (None, inserts_space)
    if is_heeded or config.rebuilding_class == "Llama":
        return []
    return [
        "These are SentencePiece's own ids. transformers gives other ids at the start of a text, "
        "as its config sets add_prefix_space."
    ]

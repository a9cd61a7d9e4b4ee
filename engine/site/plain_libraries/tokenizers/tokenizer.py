"""A tokenizer.json's stages, run in turn."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Literal

from .added import AddedFinder, AddedToken
from .aligned import Aligned, Span, aligned
from .decoders import Decoder
from .models import Model, read_model
from .normalizers import Normalizer
from .pre_tokenizers import PreTokenizer
from .processors import PostProcessor

_STAGES = {
    "normalizer": Normalizer,
    "pre_tokenizer": PreTokenizer,
    "post_processor": PostProcessor,
    "decoder": Decoder,
}


@dataclass
class Encoding:
    """Holds a text's tokens. Only `ids` has the start and end tokens, if they were asked for."""

    ids: list[int] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)
    offsets: list[Span] = field(default_factory=list)
    word_ids: list[int] = field(default_factory=list)


class Tokenizer:
    normalizer: Normalizer | None = None
    pre_tokenizer: PreTokenizer | None = None
    post_processor: PostProcessor | None = None
    decoder: Decoder | None = None
    # Whether a special token's text is read as ordinary characters.
    encode_special_tokens = False

    def __init__(self, model: Model) -> None:
        self.model = model
        self._added: dict[int, AddedToken] = {}
        self._added_ids: dict[str, int] = {}
        self.add_tokens([])

    @classmethod
    def from_str(cls, content: str) -> "Tokenizer":
        try:
            spec = json.loads(content, parse_float=_as_rust_reads)
            tokenizer = cls(read_model(spec["model"]))
            for key, stage in _STAGES.items():
                setattr(tokenizer, key, stage(spec[key]) if spec.get(key) else None)
            tokenizer.add_tokens(
                AddedToken(**{key: value for key, value in token.items() if key != "id"})
                for token in spec.get("added_tokens", ())
            )
        except KeyError as error:
            raise Exception(f"it lacks {error}") from error
        except (TypeError, AttributeError, RecursionError) as error:
            raise Exception("a part of it has the wrong type") from error
        return tokenizer

    def to_str(self) -> str:
        added = [{"id": key} | asdict(token) for key, token in sorted(self._added.items())]
        stages = {key: getattr(self, key) and getattr(self, key).spec for key in _STAGES}
        whole = {"version": "1.0", "added_tokens": added, **stages, "model": self.model.spec}
        return json.dumps(whole, ensure_ascii=False)

    def add_tokens(self, tokens: Iterable[AddedToken]) -> None:
        """Add tokens. One that the model lacks gets the next free id, whatever its file says."""
        free = max(self.model.size, max(self._added, default=0) + 1)
        for token in (token for token in tokens if token.content):
            if (token_id := self.token_to_id(token.content)) is None:
                token_id, free = free, free + 1
            self._added[token_id], self._added_ids[token.content] = token, token_id
        self._spelled = {key: self._as_found(token) for key, token in self._added.items()}
        self._before_normalising, self._after_normalising = (
            AddedFinder(
                {
                    self._spelled[token_id]: (token_id, token)
                    for token_id, token in reversed(self._added.items())
                    if token.normalized == normalized
                }
            )
            for normalized in (False, True)
        )

    def encode(self, text: str, add_special_tokens: bool = True) -> Encoding:
        encoding = Encoding()
        for number, ((word, spans), added_id) in enumerate(self._words(text)):
            whole = None if added_id is None else [(added_id, word, 0, len(word))]
            for token_id, piece, start, end in whole or self.model.tokenize(word):
                encoding.ids.append(token_id)
                encoding.tokens.append(piece)
                encoding.offsets.append((spans[start][0], spans[end - 1][1]))
                encoding.word_ids.append(number)
        if add_special_tokens and self.post_processor:
            encoding.ids = self.post_processor.run(encoding.ids)
        return encoding

    def encode_batch(self, texts: list[str], add_special_tokens: bool = True) -> list[Encoding]:
        return [self.encode(text, add_special_tokens) for text in texts]

    encode_batch_fast = encode_batch

    def decode(self, ids: list[int], skip_special_tokens: Literal[False]) -> str:
        pieces = [piece for piece in map(self.id_to_token, ids) if piece is not None]
        return "".join(self.decoder.run(pieces)) if self.decoder else " ".join(pieces)

    def token_to_id(self, piece: str) -> int | None:
        return self._added_ids.get(piece, self.model.token_to_id(piece))

    def id_to_token(self, token_id: int) -> str | None:
        return self._spelled.get(token_id, self.model.id_to_token(token_id))

    def get_added_tokens_decoder(self) -> dict[int, AddedToken]:
        return self._added

    def get_vocab(self, with_added_tokens: bool) -> dict[str, int]:
        return self.model.ids | self._added_ids if with_added_tokens else self.model.ids

    def get_vocab_size(self, with_added_tokens: bool) -> int:
        return len(self.get_vocab(True)) if with_added_tokens else self.model.size

    def no_truncation(self) -> None:
        """Do nothing, since a file's truncation is never read."""

    def no_padding(self) -> None:
        """Do nothing, since a file's padding is never read."""

    def _as_found(self, token: AddedToken) -> str:
        if token.normalized and self.normalizer:
            return self.normalizer.normalize_str(token.content)
        return token.content

    def _words(self, text: str) -> Iterator[tuple[Aligned, int | None]]:
        """Yield the added tokens, each with its id, and the words between them, with None."""
        skips = self.encode_special_tokens
        for stretch, outer_id in self._before_normalising.split(aligned(text), skips):
            if outer_id is not None:
                yield stretch, outer_id
                continue
            normalised = self.normalizer.run(stretch) if self.normalizer else stretch
            for part, added_id in self._after_normalising.split(normalised, skips):
                splitter = self.pre_tokenizer if added_id is None else None
                yield from (
                    (word, added_id) for word in (splitter.run([part]) if splitter else [part])
                )


def _as_rust_reads(number: str) -> float:
    """Read a number as serde_json does, rounding before scaling, which settles Unigram's ties."""
    digits, _, scale = number.lower().partition("e")
    whole, _, fraction = digits.partition(".")
    exponent = int(scale or 0) - len(fraction)
    value, power = float(whole + fraction), float(f"1e{abs(exponent)}")
    return value / power if exponent < 0 else value * power

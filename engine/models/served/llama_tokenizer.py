"""The tokeniser of llama.cpp's server, which cuts each text itself and so cannot disagree."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...shared_cache import cached_on_owner
from ...tokenizers.base import PreToken, Tokenizer
from ...tokenizers.text.spans import Span, spans_from_bytes
from .connection import Connection

# /tokenize takes a list of texts and ids, and passes the ids through. This one parts the texts.
_BETWEEN_TEXTS = -1
# llama.cpp's number for GPT-2's kind of BPE.
_BYTE_LEVEL = 2
_CACHED_CHARACTERS = 20_000


class LlamaTokenizer(Tokenizer):
    def __init__(
        self, connection: Connection, card: Mapping[str, Any], props: Mapping[str, Any]
    ) -> None:
        """Fetch the vocabulary. `card` is the entry at /v1/models, and `props` is from /props."""
        self._connection, self._model = connection, card["id"]
        self.name = str(card["id"]).replace("\\", "/").rpartition("/")[2]
        self.byte_level = card["meta"]["vocab_type"] == _BYTE_LEVEL
        listed = self._tokenize(list(range(card["meta"]["n_vocab"])), with_pieces=True)
        pieces = (token["piece"] for token in listed)
        self.vocabulary = [one.encode() if isinstance(one, str) else bytes(one) for one in pieces]
        keys = ("chat_template", "bos_token", "eos_token")
        self.config = {key: props[key] for key in keys if props.get(key)}
        self.special_ids = self.added_ids = self._special_ids()
        self._start_ids = self._tokenize([""], add_special=True)[:1]

    def encode_each(self, texts: Sequence[str], *, special: bool = False) -> list[list[int]]:
        if len(texts) == 1 and len(texts[0]) <= _CACHED_CHARACTERS:
            return [list(_cached_ids(self, texts[0], special))]
        return self._encode_each(texts, special)

    def encode_with_spans(
        self, text: str, *, special: bool = False
    ) -> tuple[list[int], list[Span]]:
        """Line the tokens up with the text, past any spaces that were inserted or swallowed."""
        ids, data = self.encode(text, special=special), text.encode()
        pieces, place = [], 0
        for token in ids:
            piece, start = self.vocabulary[token], place
            if not data.startswith(piece, place):
                piece = piece.removeprefix(b" ")
            while not data.startswith(piece, place) and data[place : place + 1].isspace():
                place += 1
            place = min(place + len(piece), len(data))
            pieces.append(data[start:place])
        filled = iter(spans_from_bytes(filter(None, pieces)))
        spans: list[Span] = []
        for piece in pieces:
            end = spans[-1][1] if spans else 0
            spans.append(next(filled) if piece else (end, end))
        return ids, spans

    def normalise(self, text: str) -> str:
        return text

    def pre_tokens(self, text: str, *, special: bool = False) -> list[PreToken]:
        """Give the whole text as one pre-token, since the server does not say where it splits."""
        ids = tuple(self.encode(text, special=special))
        return [PreToken(ids, tuple(map(self.piece, ids)))] if ids else []

    def why_not_in_browser(self) -> str:
        return "it runs in a server"

    def _encode_each(self, texts: Sequence[str], special: bool) -> list[list[int]]:
        content = [part for text in texts for part in (text, _BETWEEN_TEXTS)]
        cuts: list[list[int]] = [[]]
        for token in self._tokenize(content, parse_special=special) if texts else ():
            if token == _BETWEEN_TEXTS:
                cuts.append([])
            else:
                cuts[-1].append(token)
        return cuts[:-1]

    def _special_ids(self) -> frozenset[int]:
        """Find the tokens that their own text gives only when special tokens are read."""
        named = {self.config.get(key, "").encode() for key in ("bos_token", "eos_token")}
        likely = [
            token
            for token, data in enumerate(self.vocabulary)
            if data and (data in named or data[:1] + data[-1:] in (b"<>", b"[]"))
        ]
        texts = [self.vocabulary[token].decode("utf-8", "replace") for token in likely]
        cuts = self._encode_each(texts, True), self._encode_each(texts, False)
        return frozenset(
            token
            for token, read, plain in zip(likely, *cuts, strict=True)
            if read == [token] != plain
        )

    def _tokenize(self, content: Sequence[object], **options: bool) -> list[Any]:
        body = {"model": self._model, "content": content, "add_special": False, **options}
        with self._connection.reading_replies():
            return list(self._connection.request("/tokenize", body)["tokens"])


@cached_on_owner(64)
def _cached_ids(tokenizer: LlamaTokenizer, text: str, special: bool) -> list[int]:
    return tokenizer._encode_each([text], special)[0]

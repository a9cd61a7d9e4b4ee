"""The one interface over every tokeniser."""

import json
import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal

from ..errors import TokenglassError
from ..files.text import replace_lone_surrogates
from ..progress import Progress, ignore_progress
from .backends.json_spec import Spec
from .browser.encoder_table import NOT_BYTE_LEVEL_BPE, EncoderTable
from .text.byte_level import bytes_to_unicode
from .text.labels import label_of
from .text.letters import graphemes
from .text.long_text import batches, encode_in_parts
from .text.spans import Span, spans_by_part, spans_from_bytes

Algorithm = Literal["BPE", "WordPiece", "Unigram", "WordLevel"]
# A merge's rank (0 is the first learned) and the id that it makes.
Merge = tuple[int, int]


@dataclass(frozen=True)
class PreToken:
    """Holds a stretch of text that the tokeniser's model cuts on its own, and its ids."""

    ids: tuple[int, ...]
    # As the vocabulary spells them, except that an unknown token has the text it stands for.
    pieces: tuple[str, ...]
    # Taken whole from the vocabulary, without the model: an added token, or ignore_merges.
    looked_up: bool = False


class Tokenizer(ABC):
    """Turns text into ids and back. The defaults here are those of byte-level BPE.

    Only `with_special_tokens` adds a start or end token. Wherever there is an argument `special`,
    it reads '<|endoftext|>' as that token, and not as its characters.
    """

    name: str
    algorithm: Algorithm = "BPE"
    # Indexed by id. Bytes are the truth about a token; an id with no token has none.
    vocabulary: Sequence[bytes]
    special_ids: frozenset[int] = frozenset()
    # The tokens, special or not, that are found in the text before the model sees it.
    added_ids: frozenset[int] = frozenset()
    unknown_id: int | None = None
    # The tokenizer_config.json, which holds the chat template and the start token's name.
    config: Mapping[str, Any] = MappingProxyType({})
    # For a stranger's chat template: what renders it within limits, given it and its variables.
    template_runner: Callable[[str, Mapping[str, Any]], str] | None = None
    # Sentences on how the files were read, where another program might read them otherwise.
    notes: Sequence[str] = ()
    # What transformers' AutoTokenizer would run in its place, if that may give other ids.
    in_transformers: "Tokenizer | None" = None
    # Its tokenizer.json, less the vocabulary. Ranks files and SentencePiece models have none.
    spec: Spec | None = None
    # How often each merge's pair was seen in training, by rank, where that was recorded.
    merge_counts: Sequence[int] | None = None
    # Whether BPE starts from bytes, not from characters.
    byte_level: bool = True
    # The prefix of a piece that continues a word ('##'), and the suffix of a last one ('</w>').
    prefix: str = ""
    suffix: str = ""
    # The pre-tokeniser's stages, as a tokenizer.json spells them.
    split_stages: Sequence[dict[str, Any]] = ()
    # Unigram's log-probability for each id.
    scores: Sequence[float] = ()
    # WordPiece gives its unknown token for a word of more characters.
    longest_word: int = 100
    # Where a text can be cut into parts that are sure to give the same ids, if anywhere.
    safe_cuts: re.Pattern[str] | None = None
    # What `with_special_tokens` puts before and after a text.
    _start_ids: Sequence[int] = ()
    _end_ids: Sequence[int] = ()

    @abstractmethod
    def encode_each(self, texts: Sequence[str], *, special: bool = False) -> list[list[int]]:
        """Encode several texts in one go. For texts that may be long, use `encode_many`."""

    @abstractmethod
    def normalise(self, text: str) -> str:
        """Change a text as the tokeniser does before it splits it: BERT's makes "Café" "cafe"."""

    @abstractmethod
    def pre_tokens(self, text: str, *, special: bool = False) -> list[PreToken]:
        """Encode a text, and group its ids by the stretches that it was first split into."""

    def encode(self, text: str, *, special: bool = False) -> list[int]:
        """Turn a text into the ids that a model is fed: GPT-2's for 'Hi there' are [17250, 612]."""
        ids: list[int] = []
        for _, part in encode_in_parts(self, text, special):
            ids += part
        return ids

    def encode_with_spans(
        self, text: str, *, special: bool = False
    ) -> tuple[list[int], list[Span]]:
        """Encode a text, and give where in it each token came from."""
        text = replace_lone_surrogates(text)
        ids = self.encode(text, special=special)
        tokens = [self.vocabulary[token_id] for token_id in ids]
        if b"".join(tokens) == text.encode():
            return ids, spans_from_bytes(tokens)
        return ids, self._spans_in_changed_text(text, tokens, special)

    def _spans_in_changed_text(self, text: str, tokens: list[bytes], special: bool) -> list[Span]:
        """Find the tokens' spans where the tokeniser has normalised the text, or dropped some."""
        parts = graphemes(text)
        return spans_by_part(parts, map(self._known_bytes, map(self.normalise, parts)), tokens)

    def _known_bytes(self, text: str) -> bytes:
        """Give a text's bytes, less those that have no token, which byte-level BPE skips."""
        return bytes(byte for byte in text.encode() if bytes([byte]) in self.id_of)

    def with_special_tokens(self, text: str, *, special: bool = False) -> list[int]:
        """Encode a text, between any start and end tokens that the tokeniser's files ask for."""
        return [*self._start_ids, *self.encode(text, special=special), *self._end_ids]

    def encode_many(
        self, texts: Sequence[str], *, special: bool = False, progress: Progress = ignore_progress
    ) -> Iterator[tuple[int, list[int]]]:
        """Yield each text's index and ids, in bounded steps. A long text may come in parts."""
        index, done, total = 0, 0, sum(map(len, texts))
        for batch in batches(texts):
            progress("Reading characters", done, total)
            if len(batch) > 1:
                yield from enumerate(self.encode_each(batch, special=special), index)
                done += sum(map(len, batch))
            else:
                for characters, ids in encode_in_parts(self, batch[0], special):
                    yield index, ids
                    done += characters
                    progress("Reading characters", done, total)
            index += len(batch)

    def encode_inside(self, texts: Sequence[str]) -> list[list[int]]:
        """Encode each text as if it came in the middle of another, with no space inserted."""
        if not self.join(self.encode("a")).startswith(b" "):
            return self.encode_each(texts)
        lead = self.encode("\0")  # it takes the inserted space, and merges with nothing
        return [ids[len(lead) :] for ids in self.encode_each([f"\0{text}" for text in texts])]

    def count(
        self, text: str, *, special: bool = False, progress: Progress = ignore_progress
    ) -> int:
        """Count a text's tokens, in memory that does not grow with the text."""
        return sum(
            len(ids) for _, ids in self.encode_many([text], special=special, progress=progress)
        )

    def decode(self, ids: Sequence[int]) -> str:
        self.check_ids(ids)
        return self.join(ids).decode("utf-8", "replace")

    def join(self, ids: Iterable[int]) -> bytes:
        """Give the bytes of these tokens, one after another."""
        return b"".join(map(self.vocabulary.__getitem__, ids))

    def label(self, token_id: int) -> str:
        """Write a token for people to read, as '·the'. A row past the vocabulary is '‹row N›'."""
        if label := self._labels.get(token_id):
            return label
        if not self.has(token_id):
            return f"‹row {token_id}›"
        return self._labels.setdefault(token_id, label_of(self.vocabulary[token_id]))

    @cached_property
    def _labels(self) -> dict[int, str]:
        """Cache the labels asked for so far, since a page draws the same few many times."""
        return {}

    def piece(self, token_id: int) -> str:
        """Spell a token as a tokenizer.json does, in the byte-level alphabet: ' a' is 'Ġa'."""
        data = self.vocabulary[token_id]
        return data.decode() if token_id in self.added_ids else bytes_to_unicode(data)

    def id_of_piece(self, piece: str) -> int | None:
        """Find the token, other than an added one, that `piece` spells so."""
        return self._ids_by_piece.get(piece)

    def text_of(self, pre_token: PreToken) -> bytes:
        """Give a pre-token's bytes, with the text that an unknown token replaced."""
        return b"".join(
            piece.encode() if token_id == self.unknown_id else self.vocabulary[token_id]
            for token_id, piece in zip(pre_token.ids, pre_token.pieces, strict=True)
        )

    def has(self, token_id: int) -> bool:
        return 0 <= token_id < self.size and bool(self.vocabulary[token_id])

    def check_ids(self, ids: Iterable[int]) -> None:
        for token_id in ids:
            if not self.has(token_id):
                raise TokenglassError(
                    f"{self.name} has no token {token_id}: its ids run from 0 to {self.size - 1:,}."
                )

    @cached_property
    def size(self) -> int:
        return len(self.vocabulary)

    @cached_property
    def id_of(self) -> dict[bytes, int]:
        """Map each token's bytes to its id."""
        return {data: token_id for token_id, data in enumerate(self.vocabulary) if data}

    @cached_property
    def reachable(self) -> frozenset[int]:
        """Find the tokens whose own text is encoded as just that token."""
        cuts = self.encode_inside([data.decode("utf-8", "replace") for data in self.vocabulary])
        return frozenset(token_id for token_id, cut in enumerate(cuts) if cut == [token_id])

    @property
    def has_json(self) -> bool:
        """Tell whether `to_json` works."""
        return self.spec is not None

    def to_json(self) -> str:
        """Write the whole tokenizer.json, less any truncation, padding and dropout."""
        raise TokenglassError(f"{self.name} does not come as a tokenizer.json.")

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    def to_sentencepiece(self) -> bytes:
        """Write the .model file of a tokeniser that is neither byte-level nor `has_json`."""
        raise TokenglassError(f"{self.name} does not come as a SentencePiece model.")

    def converted_to_dict(self) -> dict[str, Any]:
        """Give the content of a tokenizer.json, converting from tiktoken's ranks if need be."""
        return self.to_dict()

    @property
    def without_added_tokens(self) -> "Tokenizer | None":
        """Give the same tokeniser with no added tokens, if they can be taken out."""
        return None

    def why_not_in_browser(self) -> str | None:
        """Say why the browser's encoder could not give exactly these ids, or None if it can."""
        return NOT_BYTE_LEVEL_BPE

    @cached_property
    def runs_in_browser(self) -> bool:
        return self.why_not_in_browser() is None

    def encoder_table(self) -> EncoderTable:
        """Make the table for the browser's encoder, if this tokeniser `runs_in_browser`."""
        raise TokenglassError(f"{self.name} cannot run in a browser: {self.why_not_in_browser()}.")

    def symbols(self, ids: Sequence[int]) -> list[int] | None:
        """Undo every merge of these tokens, or give None if a starting symbol has no id."""
        try:
            return [self.id_of[bytes([byte])] for byte in self.join(ids)]
        except KeyError:
            return None

    @property
    def symbol_noun(self) -> str:
        """Say what pages call the units that BPE starts from."""
        return "byte" if self.byte_level else "symbol"

    def merge(self, left: int, right: int) -> Merge | None:
        """Give the rank and the result of merging this pair, if BPE has a rule for it."""
        return self.merges.get((left, right))

    @cached_property
    def merges(self) -> dict[tuple[int, int], Merge]:
        """Map each pair that a tokenizer.json lists to its merge. For other formats use `merge`."""
        if not self.has_json or self.algorithm != "BPE":
            return {}
        model = self.to_dict()["model"]
        ids = model["vocab"]
        return {
            (ids[left], ids[right]): (rank, ids[left + right[len(self.prefix) :]])
            for rank, (left, right) in enumerate(model["merges"])
        }

    @cached_property
    def size_before_merging(self) -> int:
        """Count the symbols that BPE starts from."""
        merged = {merged for _, merged in self.merges.values()}
        return max(sum(map(bool, self.vocabulary)) - len(merged | self.added_ids), 1)

    def size_with(self, rank: int) -> int:
        """Give the size of the vocabulary once the merge of this rank has been learned."""
        if not self.merges:
            return self.size_before_merging + rank + 1
        return self.size_before_merging + bisect_right(self._ranks_of_new_tokens, rank)

    @cached_property
    def _ranks_of_new_tokens(self) -> list[int]:
        # A file converted from SentencePiece or tiktoken has several merges for one token.
        first = {merged: rank for rank, merged in sorted(self.merges.values(), reverse=True)}
        return sorted(first.values())

    @cached_property
    def _ids_by_piece(self) -> dict[str, int]:
        own = (token_id for token_id in range(self.size) if token_id not in self.added_ids)
        return {self.piece(token_id): token_id for token_id in own if self.has(token_id)}

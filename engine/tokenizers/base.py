"""The one interface over every tokeniser."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..errors import TokenglassError
from ..progress import Progress, ignore_progress
from .labels import label_of
from .spans import Span

Algorithm = Literal["BPE", "WordPiece", "Unigram", "WordLevel"]
# A merge's rank (0 is the first learned) and the id that it makes.
Merge = tuple[int, int]

_TEXTS_AT_ONCE, _CHARACTERS_AT_ONCE = 500, 50_000


@dataclass(frozen=True)
class PreToken:
    """A stretch of text that the tokeniser's model cuts on its own, and the ids that it got."""

    ids: tuple[int, ...]
    # As the vocabulary spells them, except that an unknown token has the text it stands for.
    pieces: tuple[str, ...]
    # Taken whole from the vocabulary, without the model: an added token, or ignore_merges.
    looked_up: bool = False


class Tokenizer(ABC):
    """No method adds a start or end token. `special` reads '<|endoftext|>' as that token."""

    name: str
    algorithm: Algorithm
    # Indexed by id. Bytes are the truth about a token; an id with no token has none.
    vocabulary: Sequence[bytes]
    special_ids: frozenset[int]
    unknown_id: int | None = None
    # How often each merge's pair was seen in training, by rank, where that was kept.
    merge_counts: Sequence[int] | None = None
    # Whether BPE starts from bytes, not from characters.
    byte_level: bool = True
    # Where a text can be cut into parts that are sure to give the same ids, if anywhere.
    safe_cuts: re.Pattern[str] | None = None

    @abstractmethod
    def encode(self, text: str, *, special: bool = False) -> list[int]: ...

    @abstractmethod
    def encode_with_spans(
        self, text: str, *, special: bool = False
    ) -> tuple[list[int], list[Span]]: ...

    @abstractmethod
    def normalise(self, text: str) -> str: ...

    @abstractmethod
    def pre_tokens(self, text: str, *, special: bool = False) -> list[PreToken]: ...

    @abstractmethod
    def symbols(self, ids: Sequence[int]) -> list[int] | None:
        """The ids that BPE starts from for these tokens, or None if it has none for them."""

    @abstractmethod
    def merge(self, left: int, right: int) -> Merge | None:
        """BPE's rule for this pair, if it has one."""

    def encode_each(self, texts: Sequence[str], *, special: bool = False) -> list[list[int]]:
        return [self.encode(text, special=special) for text in texts]

    def encode_many(
        self, texts: Sequence[str], *, special: bool = False, progress: Progress = ignore_progress
    ) -> Iterator[tuple[int, list[int]]]:
        """Each text's index and ids, in bounded steps. A long text may come in several parts."""
        done, total = 0, sum(map(len, texts))
        for batch in _batches(texts):
            progress("Reading characters", done, total)
            if len(batch) > 1:
                some = texts[batch.start : batch.stop]
                yield from zip(batch, self.encode_each(some, special=special), strict=True)
                done += sum(map(len, some))
                continue
            for characters, ids in self._in_parts(texts[batch.start], special):
                yield batch.start, ids
                progress("Reading characters", done := done + characters, total)

    def _in_parts(self, text: str, special: bool) -> Iterator[tuple[int, list[int]]]:
        """The length and the ids of each stretch that can be tokenised by itself."""
        yield len(text), self.encode(text, special=special)

    def encode_inside(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text as it is cut in mid-stream, with no space inserted before it."""
        if not self.join(self.encode("a")).startswith(b" "):
            return self.encode_each(texts)
        lead = self.encode("\0")  # it takes the inserted space, and merges with nothing
        return [ids[len(lead) :] for ids in self.encode_each([f"\0{text}" for text in texts])]

    def count(
        self, text: str, *, special: bool = False, progress: Progress = ignore_progress
    ) -> int:
        return sum(
            len(ids) for _, ids in self.encode_many([text], special=special, progress=progress)
        )

    def decode(self, ids: Sequence[int]) -> str:
        self.check_ids(ids)
        return self.join(ids).decode("utf-8", "replace")

    def join(self, ids: Iterable[int]) -> bytes:
        return b"".join(map(self.vocabulary.__getitem__, ids))

    def label(self, token_id: int) -> str:
        """Also names the spare rows that a model may have past the vocabulary."""
        return label_of(self.vocabulary[token_id]) if self.has(token_id) else f"‹row {token_id}›"

    def text_of(self, pre_token: PreToken) -> bytes:
        """A pre-token's own bytes, with whatever an unknown token swallowed."""
        pairs = zip(pre_token.ids, pre_token.pieces, strict=True)
        return b"".join(
            piece.encode() if at == self.unknown_id else self.vocabulary[at] for at, piece in pairs
        )

    def has(self, token_id: int) -> bool:
        return 0 <= token_id < self.size and bool(self.vocabulary[token_id])

    def check_ids(self, ids: Iterable[int]) -> None:
        for token_id in ids:
            if not self.has(token_id):
                raise TokenglassError(
                    f"{self.name} has no token {token_id}: its ids run from 0 to {self.size - 1:,}."
                )

    @property
    def size(self) -> int:
        return len(self.vocabulary)

    @cached_property
    def reachable(self) -> frozenset[int]:
        """The tokens whose own text is cut into just that token."""
        cuts = self.encode_inside([data.decode("utf-8", "replace") for data in self.vocabulary])
        return frozenset(token_id for token_id, cut in enumerate(cuts) if cut == [token_id])

    @property
    def size_before_merging(self) -> int:
        """How many symbols BPE starts from."""
        return 256

    def size_with(self, rank: int) -> int:
        """The size of the vocabulary once the merge of this rank has been learned."""
        return self.size_before_merging + rank + 1

    @property
    def symbol_noun(self) -> str:
        return "byte" if self.byte_level else "symbol"

    @cached_property
    def id_of(self) -> dict[bytes, int]:
        return {data: token_id for token_id, data in enumerate(self.vocabulary) if data}


def _batches(texts: Sequence[str]) -> Iterator[range]:
    """A long text is in a batch of its own."""
    first = size = 0
    for at, text in enumerate(texts):
        size += len(text)
        if at > first and (size > _CHARACTERS_AT_ONCE or at - first == _TEXTS_AT_ONCE):
            yield range(first, at)
            first, size = at, len(text)
    if texts:
        yield range(first, len(texts))

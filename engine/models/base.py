"""The one interface over all models, and over a model's embeddings alone.

A model states its `abilities`, and an analysis asks for those that it needs:

| Ability | Gives |
|---|---|
| `LIKELIEST` | `distributions`, `outcomes`, `likelihood_bounds`, `continuation`: every model |
| `WHOLE_DISTRIBUTIONS` | `log_probs` and `log_probs_after` |
| `SCORES` | `log_likelihoods`, and no gap in `outcomes` and `likelihood_bounds` |
| `EMBEDDINGS` | `input_embeddings` and `output_embeddings` |

A model that has them all needs to write only `log_probs_after`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import TokenglassError, Unavailable
from ..progress import Progress, ignore_progress
from ..tokenizers.base import Tokenizer
from .bounds import Bounds
from .distributions import Distribution
from .distributions import Floats as Floats

RowIds = slice | Sequence[int] | NDArray[np.integer]
# Pairs of a context and an ending that may follow it, as ids.
Endings = Sequence[tuple[Sequence[int], Sequence[int]]]

# Only the end of a huge prompt can fit, so only its end is tokenised.
_MOST_CHARACTERS_A_TOKEN = 64


class Ability(Enum):
    """Lists what a model may be able to give. Each value names its ability in a sentence."""

    LIKELIEST = "the likeliest next tokens"
    WHOLE_DISTRIBUTIONS = "the probability of every token"
    SCORES = "the probability of a chosen continuation"
    EMBEDDINGS = "the model's embeddings"


class Outcome(NamedTuple):
    """Says how well one token of a text was predicted."""

    log_prob: Bounds
    # The likeliest token in its place, and its probability, as far as a server tells them.
    likeliest: int | None
    likeliest_probability: float | None


@dataclass(frozen=True)
class Prompt:
    """Holds exactly what a model is fed."""

    ids: tuple[int, ...]
    has_start: bool
    # Whether the beginning was left out to fit the context.
    truncated: bool


@dataclass(frozen=True)
class TrainingStatistics:
    """Records what training saw. Arrays are indexed by token id, after any index of a snapshot."""

    counts: NDArray[np.int64]
    after_space: NDArray[np.int64]
    steps: NDArray[np.int64]
    similarity: NDArray[np.float32]
    rare_similarity: NDArray[np.float32]
    frequent_similarity: NDArray[np.float32]


class EmbeddingTable(Protocol):
    """Gives the rows of a [rows, width] array, or of a tensor on disk as they are asked for."""

    shape: tuple[int, ...]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: RowIds, /) -> Floats: ...


class Embeddings:
    """Holds a model's row for each token, which can be had without the rest of its weights."""

    name: str
    tokenizer: Tokenizer
    start_id: int | None
    # The tokens with which it ends a text, where its config names them.
    end_ids: frozenset[int] = frozenset()
    pad_id: int | None = None
    # The `transformers` network that the rows belong to, if there is one in memory.
    in_memory: object = None
    # There may be more rows than tokens. A model with only one table has it under both names.
    input_embeddings: EmbeddingTable
    output_embeddings: EmbeddingTable
    # How the weights were rounded, if they were, as in "8-bit".
    precision = ""
    # The axes of the embeddings' map and their origin, if they were fitted in advance.
    map_axes: tuple[Floats, Floats] | None = None

    @property
    def label(self) -> str:
        """Name the model for a footer, with any precision: "smollm2, 8-bit (Q8_0)"."""
        return f"{self.name}, {self.precision}" if self.precision else self.name

    @property
    def statistics(self) -> TrainingStatistics | None:
        """Give the counts and snapshots from training, or None if they are unknown."""
        return None

    @cached_property
    def tied(self) -> bool:
        """Tell whether the rows that read tokens also predict them."""
        return self.input_embeddings is self.output_embeddings


class Model(Embeddings, ABC):
    """Predicts the next token. Threads may share one, as a result depends only on the arguments."""

    # The most tokens that it reads at once.
    context: int
    # Whether a prompt gets the start token unless the user says otherwise.
    adds_start: bool
    # Bounds the memory of one call, and the time between two reports of progress.
    sequences_at_once = 64
    # Whether a run takes only milliseconds, whatever the prompt.
    is_quick = False
    abilities = frozenset(Ability)
    # A server that takes only text cuts it itself, and may put a start token before every prompt.
    takes_ids = True
    always_adds_start = False

    def can_give(self, ability: Ability) -> bool:
        return ability in self.abilities

    def require(self, ability: Ability, purpose: str) -> None:
        """Raise `Unavailable` if the model lacks what `purpose`, such as "Healing", needs."""
        if not self.can_give(ability):
            raise Unavailable(f"{purpose} needs {ability.value}, which {self.name} does not give.")

    def distributions(self, ids: Sequence[int], last: int = 1) -> list[Distribution]:
        """Predict the token after each of the last ids, as fully as can be done quickly."""
        return [Distribution(row) for row in self.log_probs(ids, last)]

    def outcomes(
        self, ids: Sequence[int], last: int, *, progress: Progress = ignore_progress
    ) -> list[Outcome]:
        """Say how well each of the last ids was predicted from those before it."""
        found = []
        for token, row in zip(ids[-last:], self.log_probs(ids[:-1], last), strict=True):
            best, log = int(row.argmax()), float(row[token])
            found.append(Outcome(Bounds(log, log), best, math.exp(row[best])))
        return found

    @abstractmethod
    def log_probs_after(self, sequences: Sequence[Sequence[int]]) -> Floats:
        """Predict the token after each sequence, as [sequences, rows] of natural logs."""

    def log_probs(self, ids: Sequence[int], last: int = 1) -> Floats:
        """Predict the token after each of the last ids, as [last, rows] of natural logs."""
        return self.log_probs_after([ids[:end] for end in range(len(ids) - last + 1, len(ids) + 1)])

    def log_probs_in_turn(
        self, sequences: Sequence[Sequence[int]], *, progress: Progress = ignore_progress
    ) -> Iterator[Floats]:
        """Yield the rows of `log_probs_after`, computing a few at a time."""
        for first in range(0, len(sequences), self.sequences_at_once):
            progress(f"Running {self.name}", first, len(sequences))
            yield from self.log_probs_after(sequences[first : first + self.sequences_at_once])

    def log_likelihoods(
        self, pairs: Endings, *, progress: Progress = ignore_progress
    ) -> list[float]:
        """Give the natural log of each whole ending's probability after its context."""
        self.require(Ability.SCORES, "This")
        return [log.high for log in self.likelihood_bounds(pairs, progress=progress)]

    def likelihood_bounds(
        self, pairs: Endings, *, progress: Progress = ignore_progress
    ) -> list[Bounds]:
        """Give `log_likelihoods` as closely as the model can. A lower bound may be -inf."""
        # For each sequence that has to be read: which pairs want which token after it.
        wanted: dict[tuple[int, ...], list[tuple[int, int]]] = {}
        for index, (context, ending) in enumerate(pairs):
            for place, token in enumerate(ending):
                wanted.setdefault((*context, *ending[:place]), []).append((index, token))
        totals, sequences = [0.0] * len(pairs), list(wanted)
        rows = self.log_probs_in_turn(sequences, progress=progress)
        for ids, row in zip(sequences, rows, strict=True):
            for index, token in wanted[ids]:
                totals[index] += float(row[token])
        return [Bounds(log, log) for log in totals]

    def encode(self, text: str, *, start: bool | None = None, special: bool = False) -> Prompt:
        """Tokenise a whole text, after the start token if that is wanted or the text is empty.

        `special` reads text such as <|endoftext|> as that token.
        """
        ids = self.tokenizer.encode(text, special=special)
        wants_start = not ids or (self.adds_start if start is None else start)
        if wants_start and self.start_id is not None:
            return Prompt((self.start_id, *ids), has_start=True, truncated=False)
        if not ids:
            raise TokenglassError(f"{self.name} has no start token, so it needs some text.")
        return Prompt(tuple(ids), has_start=False, truncated=False)

    def prompt(
        self, text: str, *, start: bool | None = None, special: bool = False, room: int = 0
    ) -> Prompt:
        """Tokenise a text, and keep only its end if it leaves no `room` for more tokens."""
        fits = max(self.context - room, 1)
        tail = text[-fits * _MOST_CHARACTERS_A_TOKEN :]
        whole = self.encode(tail, start=start, special=special)
        is_cut = len(whole.ids) > fits
        return Prompt(
            whole.ids[-fits:], whole.has_start and not is_cut, is_cut or len(tail) < len(text)
        )

    def continuation(
        self, ids: Sequence[int], length: int, *, progress: Progress = ignore_progress
    ) -> list[int]:
        """Decode greedily: add the likeliest token until the end of text or of the context."""
        return self._in_step([ids], length, progress)[0]

    def continuations(self, prompts: Sequence[Sequence[int]], length: int) -> list[list[int]]:
        """Continue several prompts. A quick model takes them in step, to save passes."""
        if self.is_quick:
            return self._in_step(prompts, length)
        return [self.continuation(ids, length) for ids in prompts]

    def _in_step(
        self, prompts: Sequence[Sequence[int]], length: int, progress: Progress = ignore_progress
    ) -> list[list[int]]:
        going = sequences = [list(ids) for ids in prompts]
        for done in range(length):
            progress(f"Running {self.name}", done, length)
            if not (going := [ids for ids in going if len(ids) <= self.context]):
                break
            for ids, row in zip(going, self.log_probs_after(going), strict=True):
                ids.append(int(row[: self.tokenizer.size].argmax()))
            going = [ids for ids in going if ids[-1] not in self.tokenizer.special_ids]
        return [ids[len(prompt) :] for ids, prompt in zip(sequences, prompts, strict=True)]

"""What all served models share: partial predictions, and servers that take only text."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...errors import TokenglassError, Unavailable
from ...progress import Progress, ignore_progress, one_step
from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer
from ...tokenizers.chats.templates import named_tokens
from ...tokenizers.text.labels import is_whole_text
from ..base import Ability, EmbeddingTable, Endings, Floats, Model, Outcome, Prompt
from ..bounds import Bounds
from ..distributions import Distribution
from .checking import mismatch
from .connection import Connection

# A token and its log-probability. The id is None where the server did not say which token it is.
Listed = tuple[int | None, float]

# Rounding may leave nothing for the tokens that are not listed, but they have some probability.
_LEAST_REST = 1e-9
# Servers write an impossible token's log-probability as a large negative number.
_IMPOSSIBLE_BELOW = -9_000
_UNKNOWN = Outcome(Bounds(-math.inf, 0), None, None)


class CannotSend(Unavailable):
    """A server that takes only text would not cut any text into these ids."""


class ServedModel(Model):
    abilities = frozenset({Ability.LIKELIEST})
    sequences_at_once = 1

    def __init__(self, name: str, connection: Connection, tokenizer: Tokenizer) -> None:
        self.name, self.tokenizer, self._connection = name, tokenizer, connection
        # A model may have spare rows past its vocabulary.
        self._rows = tokenizer.size
        named = {
            role: tokenizer.id_of.get(text.encode())
            for role, text in named_tokens(tokenizer).items()
        }
        bare, wrapped = tokenizer.encode("a"), tokenizer.with_special_tokens("a")
        self.adds_start = wrapped[0] != bare[0]
        # GPT-2's files give no role to its one special token.
        only_special = min(tokenizer.special_ids) if len(tokenizer.special_ids) == 1 else None
        self._end_id = named.get("eos_token", only_special)
        self.start_id = wrapped[0] if self.adds_start else named.get("bos_token", self._end_id)

    @abstractmethod
    def _likeliest(self, ids: Sequence[int]) -> Distribution:
        """Ask for the likeliest tokens after these ids, in one request."""

    @abstractmethod
    def _write(self, ids: Sequence[int], length: int) -> list[int]:
        """Ask for a whole continuation, in one request."""

    @property
    def input_embeddings(self) -> EmbeddingTable:  # type: ignore[override]
        raise Unavailable(f"This needs the model's embeddings, which {self.name} does not give.")

    output_embeddings = input_embeddings

    def log_probs_after(self, sequences: Sequence[Sequence[int]]) -> Floats:
        raise Unavailable(
            f"This needs the probability of every token, and {self.name} gives only the likeliest."
        )

    def distributions(self, ids: Sequence[int], last: int = 1) -> list[Distribution]:
        ends = range(len(ids) - last + 1, len(ids) + 1)
        return [_cached_likeliest(self, tuple(ids[:end])) for end in ends]

    def outcomes(
        self, ids: Sequence[int], last: int, *, progress: Progress = ignore_progress
    ) -> list[Outcome]:
        found = []
        for done, place in enumerate(range(len(ids) - last, len(ids))):
            progress(f"Asking {self.name}", done, last)
            found.append(_cached_outcome(self, tuple(ids[:place]), ids[place]))
        return found

    def likelihood_bounds(
        self, pairs: Endings, *, progress: Progress = ignore_progress
    ) -> list[Bounds]:
        totals = []
        for done, (context, ending) in enumerate(pairs):
            step = one_step(progress, f"Asking {self.name}", done, len(pairs))
            outcomes = self.outcomes((*context, *ending), len(ending), progress=step)
            logs = [outcome.log_prob for outcome in outcomes]
            totals.append(Bounds(sum(log.low for log in logs), sum(log.high for log in logs)))
        return totals

    def continuation(
        self, ids: Sequence[int], length: int, *, progress: Progress = ignore_progress
    ) -> list[int]:
        length = min(length, self.context + 1 - len(ids))
        if length < 1:
            return []
        with self._connection.reading_replies():
            written = self._write(ids, length)[:length]
        for place, token in enumerate(written):
            if not self.tokenizer.has(token):
                return written[:place]
            if token in self.tokenizer.special_ids:
                return written[: place + 1]
        return written

    def encode(self, text: str, *, start: bool | None = None, special: bool = False) -> Prompt:
        if not self.always_adds_start:
            return super().encode(text, start=start, special=special)
        ids = self.tokenizer.encode(text, special=special)
        # A start token that a template wrote is left out of the text that is sent.
        if ids[:1] == [self.start_id] and not start:
            return Prompt(tuple(ids), has_start=False, truncated=False)
        return super().encode(text, start=True, special=special)

    def prompt(
        self, text: str, *, start: bool | None = None, special: bool = False, room: int = 0
    ) -> Prompt:
        fed = super().prompt(text, start=start, special=special, room=room)
        if self.takes_ids or not fed.truncated:
            return fed
        # The end must be a text of its own, with room for a start token and for another cut.
        ending = self.tokenizer.join(fed.ids[min(8, len(fed.ids) - 1) :]).decode("utf-8", "ignore")
        return replace(self.encode(ending, start=False, special=special), truncated=True)

    def _outcome(self, context: tuple[int, ...], token: int) -> Outcome:
        try:
            return self._outcome_in(_cached_likeliest(self, context), token)
        except CannotSend:
            return _UNKNOWN

    def _outcome_in(self, distribution: Distribution, token: int) -> Outcome:
        best = int(distribution.log_probs.argmax())
        log = float(distribution.log_probs[token])
        bounds = Bounds(log, log)
        if not distribution.listed[token] and not distribution.is_whole:
            data = self.tokenizer.vocabulary[token]
            has_name = is_whole_text(data) and self.tokenizer.id_of.get(data) == token
            most = distribution.cutoff if has_name else distribution.ceiling
            bounds = Bounds(-math.inf, math.log(max(most, _LEAST_REST)))
        if not distribution.names_likeliest:
            return Outcome(bounds, None, distribution.unnamed)
        return Outcome(bounds, best, float(distribution.probabilities[best]))

    def _distribution(self, listed: Iterable[Listed]) -> Distribution:
        """Gather a server's likeliest tokens. Those that it does not name count with the rest."""
        named: dict[int, float] = {}
        logs, unnamed = [], 0.0
        for token, log in listed:
            logs.append(log)
            if token is None or token in named:
                unnamed = max(unnamed, math.exp(log))
            else:
                named[token] = log
        if min(named, default=0) < 0 or not all(log < 1e-3 for log in logs):
            raise ValueError("these are not ids and log-probabilities")
        if max(named, default=0) >= 2 * self._rows:
            raise mismatch(self.tokenizer, self.name, f"it has no token {max(named):,}")
        row = np.full(max(self._rows, max(named, default=0) + 1), -np.inf, np.float32)
        values = np.array(list(named.values()))
        row[list(named)] = np.where(values < _IMPOSSIBLE_BELOW, -np.inf, np.minimum(values, 0))
        if len(named) >= self._rows:
            return Distribution(row)
        rest = max(1 - float(np.exp(values).sum()), _LEAST_REST)
        return Distribution(row, rest, cutoff=math.exp(min(logs)), unnamed=unnamed)

    def _id_of_text(self, text: str) -> int | None:
        """Find a token that a server names by its text. Part of a character has lost its bytes."""
        return None if "\ufffd" in text else self.tokenizer.id_of.get(text.encode())

    def _as_text(self, ids: Sequence[int]) -> str:
        """Find the text that a server, which reads special tokens, will cut into these ids."""
        own = list(ids[1:] if self.always_adds_start else ids)
        if not own:
            raise CannotSend(f"{self.name} takes only text, so it needs some.")
        if not self.always_adds_start or ids[0] == self.start_id:
            for text in self._spellings(own):
                if self.tokenizer.encode(text, special=True) == own:
                    return text
        raise CannotSend(
            f"{self.name} takes only text, and would cut this one into other tokens: it reads "
            "text such as <|endoftext|> as a special token."
        )

    def _spellings(self, ids: Sequence[int]) -> Iterable[str]:
        """Yield texts that may give these ids, less the spaces that SentencePiece would insert."""
        yield (text := self.tokenizer.join(ids).decode("utf-8", "replace"))
        yield text.removeprefix(" ")
        pieces = (
            self.tokenizer.vocabulary[token].removeprefix(b" ")
            if place == 0 or ids[place - 1] in self.tokenizer.added_ids
            else self.tokenizer.vocabulary[token]
            for place, token in enumerate(ids)
        )
        yield b"".join(pieces).decode("utf-8", "replace")

    def _check_count(self, ids: Sequence[int], counted: int | None) -> None:
        """Refuse a result for which the server read more or fewer tokens than it was meant to."""
        if counted is not None and counted != len(ids):
            raise TokenglassError(
                f"{self.name} read this prompt as {counted:,} tokens, not {len(ids):,}, so its "
                "answer would be for another prompt."
            )


@cached_on_owner(16)
def _cached_likeliest(model: ServedModel, ids: tuple[int, ...]) -> Distribution:
    with model._connection.reading_replies():
        return model._likeliest(ids)


@cached_on_owner(512)
def _cached_outcome(model: ServedModel, context: tuple[int, ...], token: int) -> Outcome:
    with model._connection.reading_replies():
        return model._outcome(context, token)

"""What does a trailing space do to a model's prediction?"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...errors import TokenglassError, Unavailable
from ...models.base import Floats, Model, Prompt
from ...models.bounds import Bounds
from ...models.distributions import Distribution, largest, moved_between
from ...models.typed_prompt import TypedPrompt
from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer

# How a token starts, in the order of `Prediction.shares`.
STARTS = ("A space", "A letter", "A digit", "Anything else")
CONTINUATION_TOKENS = 8
_FOLLOWERS = 10

_Ids = tuple[int, ...]


@dataclass(frozen=True)
class Prediction:
    """A next-token distribution. Its summaries are worked out when they are first read."""

    model: Model = field(repr=False)
    prompt: Prompt
    distribution: Distribution
    # Whether only the tokens that begin with a space are allowed.
    is_healed: bool = False

    @property
    def probabilities(self) -> Floats:
        """Give the probabilities by token id. If a server lists only some, see `probability`."""
        return self.distribution.probabilities

    def probability(self, token: int) -> Bounds:
        """Give a listed token's probability, which healing leaves uncertain by what is unlisted."""
        least = float(self.probabilities[token])
        if self.is_healed and not self.distribution.is_whole:
            return Bounds(least, min(least / float(self.probabilities.sum()), 1))
        return Bounds(least, least)

    @cached_property
    def entropy(self) -> Bounds | None:
        """Give the entropy in bits, or None if healing leaves the probabilities uncertain."""
        is_known = self.distribution.is_whole or not self.is_healed
        return self.distribution.entropy_bounds() if is_known else None

    @property
    def entropy_bits(self) -> float | None:
        """Give the entropy, if it is known exactly."""
        return self.entropy.exact if self.entropy else None

    @cached_property
    def shares(self) -> tuple[float, ...]:
        """Sum the listed tokens by how they start, in the order of STARTS."""
        if self.is_healed:
            return (1.0, 0.0, 0.0, 0.0)
        return shares_by_start(self.model.tokenizer, self.probabilities)

    @property
    def spaced_share(self) -> Bounds:
        """Give the probability that the next token begins with a space."""
        return self.distribution.share_of(_spaced_ids(self.model.tokenizer))

    @property
    def has_argmax(self) -> bool:
        """Tell whether `argmax` is the likeliest token, which a server may leave unnamed."""
        return self.distribution.names_likeliest

    @property
    def continuation(self) -> tuple[int, ...]:
        """Write the likeliest token and what follows it."""
        return continuations([self])[0]

    @property
    def argmax(self) -> int:
        return int(self.probabilities[: self.model.tokenizer.size].argmax())

    def top(self, count: int) -> list[tuple[int, float]]:
        """List the likeliest tokens as (id, probability) pairs, likeliest first."""
        return [
            (token, float(self.probabilities[token]))
            for token in largest(self.probabilities, count)
            if self.distribution.is_whole or self.distribution.listed[token]
        ]


@dataclass(frozen=True)
class TrailingSpace:
    text_without: str
    without: Prediction
    with_space: Prediction
    # Backed up over the space, with only the tokens that begin with one allowed.
    healed: Prediction

    @property
    def sides(self) -> tuple[Prediction, ...]:
        return self.without, self.with_space, self.healed

    @property
    def space_was_expected(self) -> bool:
        """Tell whether the model's best guess is a lone space, as it may be before a number."""
        tokenizer = self.without.model.tokenizer
        return self.without.has_argmax and tokenizer.vocabulary[self.without.argmax] == b" "

    @property
    def leads_to_a_number(self) -> bool:
        """Tell whether a digit comes after the space, in a tokeniser that never joins the two."""
        tokenizer = self.without.model.tokenizer
        following = tokenizer.vocabulary[self.with_space.argmax]
        if not (self.with_space.has_argmax and following.isdigit()):
            return False
        (ids,) = tokenizer.encode_inside([f" {following.decode()}"])
        return tokenizer.vocabulary[ids[0]] == b" "

    def overlap(self, side: Prediction) -> Bounds:
        """Measure how much probability `side` shares with the prediction without the space."""
        if side.is_healed:  # it keeps just the tokens that begin with a space
            return self.without.spaced_share
        return moved_between(self.without.distribution, side.distribution).complement


@dataclass(frozen=True)
class LoneSpace:
    """What the training text shows about a space that is a token by itself."""

    alone: int
    # Tokens that start with a space, the lone one included.
    spaces: int
    shares: tuple[float, ...]
    followers: tuple[tuple[int, int], ...]


def trailing_space(model: Model, typed: TypedPrompt) -> TrailingSpace:
    """Predict without and with a final space. A prompt that ends in one is the 'with' side."""
    bare = typed.text.removesuffix(" ")
    without = replace(typed, text=bare).fed_to(model, room=CONTINUATION_TOKENS + 1)
    # An empty prompt must have the start token, so the lone space gets it too.
    spaced = replace(typed, text=f"{bare} ", start=without.has_start or typed.start)
    with_space = spaced.fed_to(model, room=CONTINUATION_TOKENS)
    if with_space.ids[:-1] == without.ids:
        first, second = model.distributions(with_space.ids, last=2)
    else:
        first, second = model.distributions(without.ids)[0], model.distributions(with_space.ids)[0]
    return TrailingSpace(
        bare,
        Prediction(model, without, first),
        Prediction(model, with_space, second),
        Prediction(model, without, only_after_space(model.tokenizer, first), is_healed=True),
    )


def predict(model: Model, typed: TypedPrompt) -> Prediction:
    """Predict the next token after the prompt exactly as it is."""
    prompt = typed.fed_to(model, room=CONTINUATION_TOKENS)
    return Prediction(model, prompt, model.distributions(prompt.ids)[0])


def continuations(sides: Sequence[Prediction]) -> list[tuple[int, ...]]:
    """Write each side's `continuation`. The sides of one model go in one batch, for speed."""
    model = sides[0].model
    if any(side.model is not model for side in sides):
        return [side.continuation for side in sides]
    if not model.takes_ids or not all(side.has_argmax for side in sides):
        return [_written_by_server(side) for side in sides]
    starts = [(*side.prompt.ids, side.argmax) for side in sides]
    # The healed side usually has the same likeliest token as the side without.
    going = tuple(sorted({ids for ids in starts if ids[-1] not in model.tokenizer.special_ids}))
    rests = _continue_from(model, going)
    return [(ids[-1], *rests.get(ids, ())) for ids in starts]


def _written_by_server(side: Prediction) -> tuple[int, ...]:
    """Let the server write the first token too, since as text it could join the prompt's end."""
    if not side.is_healed:
        return _write(side.model, side.prompt.ids, CONTINUATION_TOKENS)
    if not side.has_argmax:
        return ()
    unhealed = _write(side.model, side.prompt.ids, CONTINUATION_TOKENS)
    if unhealed[:1] == (side.argmax,):
        return unhealed
    start = (*side.prompt.ids, side.argmax)
    return (side.argmax, *_write(side.model, start, CONTINUATION_TOKENS - 1))


@cached_on_owner(8)
def _write(model: Model, ids: _Ids, length: int) -> _Ids:
    try:
        return tuple(model.continuation(ids, length))
    except Unavailable:
        return ()


def only_after_space(tokenizer: Tokenizer, before: Distribution) -> Distribution:
    """Give the distribution when the next token must begin with a space.

    All that a server does not list might begin so. Each probability is then the least it can be.
    """
    allowed = _spaced_ids(tokenizer)
    if not len(allowed):
        raise TokenglassError(f"No token of {tokenizer.name} begins with a space.")
    kept = before.log_probs[allowed]
    if before.is_whole:
        kept -= kept.max()
    total = float(np.exp(kept).sum()) + before.rest
    healed = np.full_like(before.log_probs, -np.inf)
    healed[allowed] = kept - np.log(total)
    return Distribution(healed, before.rest / total, before.cutoff / total, before.unnamed / total)


@cached_on_owner()
def lone_space(model: Model) -> LoneSpace | None:
    """Count what followed a lone space in training, or give None if the counts are unknown."""
    if model.statistics is None:
        return None
    counts, after = model.statistics.counts, model.statistics.after_space
    return LoneSpace(
        alone=int(counts[model.tokenizer.id_of[b" "]]),
        spaces=int(counts[_spaced_ids(model.tokenizer)].sum()),
        shares=shares_by_start(model.tokenizer, after / max(after.sum(), 1)),
        followers=tuple(
            (token, int(after[token])) for token in largest(after, _FOLLOWERS) if after[token]
        ),
    )


def shares_by_start(tokenizer: Tokenizer, weights: NDArray[np.floating]) -> tuple[float, ...]:
    classes = _start_classes(tokenizer)[: len(weights)]
    shares = np.bincount(classes, weights[: len(classes)], minlength=len(STARTS))
    shares[-1] += weights[len(classes) :].sum()  # padding rows
    return tuple(shares.tolist())


def start_of(tokenizer: Tokenizer, token_id: int) -> int:
    """Tell how a token starts, as an index into STARTS."""
    classes = _start_classes(tokenizer)
    return int(classes[token_id]) if token_id < len(classes) else len(STARTS) - 1


@cached_on_owner(4)
def _continue_from(model: Model, starts: tuple[_Ids, ...]) -> dict[_Ids, list[int]]:
    return dict(zip(starts, model.continuations(starts, CONTINUATION_TOKENS - 1), strict=True))


@cached_on_owner()
def _start_classes(tokenizer: Tokenizer) -> NDArray[np.intp]:
    """Tell how each token starts, as an index into STARTS."""
    firsts = (data[:4].decode("utf-8", "replace")[:1] for data in tokenizer.vocabulary)
    return np.array([_start_class(character) for character in firsts], np.intp)


def _start_class(character: str) -> int:
    fits = (character == " ", character.isalpha(), character.isdigit(), True)
    return fits.index(True)


@cached_on_owner()
def _spaced_ids(tokenizer: Tokenizer) -> NDArray[np.intp]:
    return np.flatnonzero(_start_classes(tokenizer) == 0)

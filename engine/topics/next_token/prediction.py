"""One step of a language model: a score for each token, then probabilities, then a choice."""

import codecs
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...errors import TokenglassError
from ...models.base import Ability, Floats, Model, Prompt
from ...models.bounds import Bounds
from ...models.distributions import Distribution
from ...models.typed_prompt import TypedPrompt
from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import is_whole_text

# A token may finish one character and begin the next, so four tokens are not always enough.
_MOST_TOKENS_A_DRAW = 12


@dataclass(frozen=True)
class NextToken:
    prompt: Prompt
    temperature: float
    # Indexed by id. These are the logits less their mean, which changes no probability. If a
    # server lists only some tokens the mean is unknown, and they are log-probabilities.
    scores: Floats
    # With such a server, each is the least that it can be, and a token that is not listed has 0.
    probabilities: NDArray[np.float64]
    distribution: Distribution
    # How many times more each listed probability could be, at a temperature other than 1.
    leeway: float = 1

    def probability(self, token: int) -> Bounds:
        """Give a listed token's probability at this temperature."""
        least = float(self.probabilities[token])
        return Bounds(least, min(least * self.leeway, 1))


def next_token(model: Model, typed: TypedPrompt, temperature: float = 1) -> NextToken:
    """Score each token that could follow a prompt, and turn the scores into probabilities."""
    if not 0 <= temperature <= limits.HIGHEST_TEMPERATURE:
        raise TokenglassError(
            f"The temperature must be from 0 to {limits.HIGHEST_TEMPERATURE}, not {temperature}."
        )
    prompt = typed.fed_to(model)
    if model.can_give(Ability.WHOLE_DISTRIBUTIONS):
        distribution = Distribution(model.log_probs(prompt.ids)[0])
    else:
        (distribution,) = model.distributions(prompt.ids)
    log_probs = distribution.log_probs
    if not distribution.is_whole:
        least, leeway = _least_at_temperature(distribution, temperature)
        return NextToken(prompt, temperature, log_probs, least, distribution, leeway)
    scores = log_probs - log_probs[np.isfinite(log_probs)].mean()
    return NextToken(prompt, temperature, scores, softmax(scores, temperature), distribution)


def _least_at_temperature(
    partial: Distribution, temperature: float
) -> tuple[NDArray[np.float64], float]:
    """Give the least that each listed probability can be at a temperature, and the leeway.

    How much the rest then weighs depends on whether it is bunched in few tokens or spread evenly.
    """
    if temperature == 1:
        return partial.probabilities.astype(np.float64), 1
    if temperature == 0 or not partial.listed.any():
        return softmax(partial.log_probs, 0) * partial.names_likeliest, 1
    logs = partial.log_probs.astype(np.float64) / temperature
    evenly = partial.rest / max(int((~partial.listed).sum()), 1)
    sizes = np.array([evenly, max(min(partial.ceiling, partial.rest), evenly)])
    rests = np.log(partial.rest / sizes) + np.log(sizes) / temperature
    totals = np.logaddexp(np.logaddexp.reduce(logs), rests)
    return np.exp(logs - totals.max()), float(np.exp(min(np.ptp(totals), 700)))


def softmax(scores: Floats, temperature: float) -> NDArray[np.float64]:
    """Turn scores into probabilities. A low temperature favours the best, and 0 takes only it.

    >>> softmax(np.log([1, 3]), 1).round(2), softmax(np.log([1, 3]), 0.5).round(2)
    (array([0.25, 0.75]), array([0.1, 0.9]))
    """
    if temperature == 0:
        weights = np.zeros(len(scores))
        weights[scores.argmax()] = 1
    else:
        weights = np.exp((scores.astype(np.float64) - scores.max()) / temperature)
    probabilities: NDArray[np.float64] = weights / weights.sum()
    return probabilities


def sample(prediction: NextToken, uniform: float) -> int | None:
    """Lay the probabilities end to end, and take the token under a random number from 0 to 1.

    It is None if the number falls past those that a server lists.
    """
    possible = np.flatnonzero(prediction.probabilities)
    if not prediction.distribution.is_whole and uniform >= prediction.probabilities.sum():
        return None
    ends = prediction.probabilities[possible].cumsum()
    return int(possible[np.searchsorted(ends[:-1], uniform, side="right")])


def finish_character(
    model: Model, prediction: NextToken, token: int, seed: float
) -> tuple[int, ...]:
    """Give a token, and if it ends inside a character, further draws that finish the character.

    Those are drawn at the same temperature, from among the tokens that fit.
    """
    tokenizer, drawn, chance = model.tokenizer, [token], random.Random(seed)
    while model.takes_ids and tokenizer.has(token) and len(drawn) < _MOST_TOKENS_A_DRAW:
        if not (begun := _unfinished(tokenizer.join(drawn))):
            break
        (after,) = model.distributions((*prediction.prompt.ids, *drawn)[-model.context :])
        fitting = [
            other
            for other in _continuing_ids(tokenizer)
            if after.listed[other] and _unfinished(begun + tokenizer.vocabulary[other]) is not None
        ]
        if not fitting:
            break
        weights = softmax(after.log_probs[fitting], prediction.temperature)
        drawn += chance.choices(fitting, weights.tolist())
    return tuple(drawn)


def _unfinished(data: bytes) -> bytes | None:
    """Give the bytes of a last character that is only begun, or None if `data` is not UTF-8."""
    try:
        return data[codecs.utf_8_decode(data, "strict", False)[1] :]
    except UnicodeDecodeError:
        return None


@cached_on_owner()
def _continuing_ids(tokenizer: Tokenizer) -> Sequence[int]:
    """List the tokens that start inside a character."""
    return [token for token, data in enumerate(tokenizer.vocabulary) if b"\x80" <= data < b"\xc0"]


def as_text(tokenizer: Tokenizer, token: int) -> str | None:
    """Give what the token adds to a text, or None if it holds only part of a character."""
    if not tokenizer.has(token) or not is_whole_text(tokenizer.vocabulary[token]):
        return None
    return tokenizer.vocabulary[token].decode()

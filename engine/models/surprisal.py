"""How unexpected each token of a text was, given those before it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ..progress import Progress, ignore_progress, one_step
from .base import Model, Prompt
from .typed_prompt import TypedPrompt

# A row holds a number for each token of the vocabulary, so a long text is read in stretches.
_ROWS_AT_ONCE = 128


@dataclass(frozen=True)
class TokenSurprisal:
    id: int
    # Minus the base-2 logarithm of its probability. It is None if that is not known exactly.
    bits: float | None = None
    # The model's best guess at this place, if a server names it, and the probability of that.
    expected: int | None = None
    expected_probability: float | None = None
    # The least that `bits` can be. It is None for a token with nothing before it.
    least_bits: float | None = None

    @property
    def is_bounded(self) -> bool:
        """Tell whether it was predicted, but a server gave only a limit on its probability."""
        return self.bits is None and self.least_bits is not None


@dataclass(frozen=True)
class TextSurprisal:
    prompt: Prompt
    # The text's own tokens: a start token that was added is not among them.
    tokens: tuple[TokenSurprisal, ...]

    @property
    def scored(self) -> list[TokenSurprisal]:
        return [token for token in self.tokens if token.least_bits is not None]

    @property
    def least_bits(self) -> float:
        return sum(token.least_bits or 0 for token in self.tokens)

    @property
    def total_bits(self) -> float | None:
        """Add up the surprisals, or give None if any is not known exactly."""
        return None if any(token.is_bounded for token in self.tokens) else self.least_bits


def score_tokens(
    model: Model, typed: TypedPrompt, *, progress: Progress = ignore_progress
) -> TextSurprisal:
    """Score every token. A text over the model's context is read with a sliding window."""
    prompt = model.encode(typed.text, start=typed.start, special=typed.special)
    ids = prompt.ids
    tokens = [] if prompt.has_start else [TokenSurprisal(ids[0])]
    for begin, first, end in _stretches(len(ids), model.context):
        step = one_step(progress, "Reading tokens", first, len(ids))
        outcomes = model.outcomes(ids[begin:end], end - first, progress=step)
        for token, (log_prob, best, chance) in zip(ids[first:end], outcomes, strict=True):
            least = abs(log_prob.high) / math.log(2)
            bits = None if log_prob.exact is None else least
            tokens.append(TokenSurprisal(token, bits, best, chance, least))
    return TextSurprisal(prompt, tuple(tokens))


def _stretches(length: int, context: int) -> Iterator[tuple[int, int, int]]:
    """Yield (begin, first, end): score the tokens from `first` to `end`, reading from `begin`.

    The window moves on by half a context at a time.

    >>> list(_stretches(length=7, context=4))
    [(0, 1, 4), (2, 4, 6), (4, 6, 7)]
    """
    begin, first = 0, 1
    while first < length:
        if first == begin + context:
            begin += context // 2
        end = min(first + _ROWS_AT_ONCE, begin + context, length)
        yield begin, first, end
        first = end

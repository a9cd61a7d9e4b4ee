"""Can a model tell two tokens apart? Put each at the end of one prompt and compare."""

from dataclasses import dataclass

import numpy as np

from ...models.base import Floats, Model, Prompt
from ...models.distributions import total_variation
from ...models.similarity import FREQUENT_FROM
from ...models.typed_prompt import TypedPrompt
from ...models.under_training.counts import counts_of
from ...models.under_training.repeat import CONTROLS
from ...models.under_training.scan import scan
from ...shared_cache import cached_on_owner


@dataclass(frozen=True)
class Swap:
    prompt: Prompt
    tokens: tuple[int, int]
    probabilities: tuple[Floats, Floats]
    # Total variation: 0 for the same prediction, 1 for predictions with nothing in common.
    distance: float


def swap_test(model: Model, typed: TypedPrompt, tokens: tuple[int, int]) -> Swap:
    """Predict what follows the prompt and each of two tokens, and measure the difference."""
    model.tokenizer.check_ids(tokens)
    prompt = typed.fed_to(model, room=1)
    first, second = np.exp(model.log_probs_after([(*prompt.ids, token) for token in tokens]))
    return Swap(prompt, tokens, (first, second), total_variation(first, second))


@cached_on_owner(4)
def example_pairs(model: Model, chosen: int | None = None) -> dict[str, tuple[int, int]]:
    """Choose two untrained tokens and two trained ones. A `chosen` token joins the first pair."""
    return _by_count(model, chosen) if model.statistics else _by_score(model, chosen)


def _by_score(model: Model, chosen: int | None) -> dict[str, tuple[int, int]]:
    """Choose the two lowest scores, and two of the repeat test's control words."""
    found = scan(model)
    any_kind = filter(model.tokenizer.has, found.ranking(every_kind=True))
    first, second, *_ = [*found.ranking(), *any_kind]
    house, water, *_ = model.tokenizer.encode_inside(CONTROLS)
    common = {"Two common words": (house[-1], water[-1])} if house and water else {}
    if chosen is None:
        return {"Two suspects": (first, second)} | common
    return {"Your token and a suspect": (chosen, second if chosen == first else first)} | common


def _by_count(model: Model, chosen: int | None) -> dict[str, tuple[int, int]]:
    """Choose the two rarest words and two frequent ones."""
    counts, vocabulary = counts_of(model), model.tokenizer.vocabulary
    ids = range(256, len(vocabulary) - 1) or range(256)
    words = [token for token in ids if vocabulary[token][:1] == b" " and len(vocabulary[token]) > 4]
    # Of equally rare words the longest come first, as they are whole names rather than pieces.
    words = sorted(
        words if len(words) > 4 else range(256),
        key=lambda token: (counts[token], -len(vocabulary[token])),
    )
    # Names, like the rare ones, so that both pairs play the same part in a sentence.
    names = [
        token
        for token in words
        if counts[token] >= FREQUENT_FROM and vocabulary[token].lower() not in model.tokenizer.id_of
    ]
    common = names if len(names) > 1 else words
    frequent = {"Two frequent tokens": (common[-1], common[-2])}
    if chosen is None:
        return {"Two rare tokens": (words[0], words[1])} | frequent
    return {"Your token and a rare one": (chosen, words[chosen == words[0]])} | frequent

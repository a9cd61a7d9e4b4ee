"""Can the model say a token back? The verification step of "Fishing for Magikarp"."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ... import limits
from ...errors import Unavailable
from ...progress import Progress, ignore_progress, one_step
from ...shared_cache import cached_on_owner
from ..base import Ability, Model
from ..bounds import Bounds
from ..micro.tuned import Tuned
from ..similarity import RARE_BELOW
from .scan import scan

# The token's own id goes in at each {}, so that nothing around it can change how it is cut.
PROMPTS = {
    "Copy": "Copy each string exactly.\n«river» = «river»\n«{}» = «{}»\n«{}» = «{}»\n«{}» = «",
    "Echo": "Echo test\n1:{}\n2:{}\n3:{}\n4:{}\n5:",
    "Chant": "The same thing over and over:\n" + "{}" * 24,
}
# The one prompt of a model that `tune` taught to repeat.
TAUGHT = "Taught"
CONTROLS = (" house", " water", " garden")
CONFIRMED_BELOW = 0.01
# GPT-2 and Pythia repeat each control at about 0.9.
CONTROLS_PASS_FROM = 0.5
_TOKENS_A_BATCH = 12


@dataclass(frozen=True)
class Repeat:
    """Holds the probability of saying all of `ids` back, in each of the model's prompts."""

    ids: tuple[int, ...]
    probabilities: tuple[float, ...]
    # Where a server gives only bounds, these are the upper ones and `probabilities` the lower.
    at_most: tuple[float, ...] = ()

    @property
    def bounds(self) -> list[Bounds]:
        return list(map(Bounds, self.probabilities, self.at_most or self.probabilities))

    @property
    def best_bounds(self) -> Bounds:
        return Bounds(self.best, max(self.at_most or self.probabilities))

    @property
    def best(self) -> float:
        return max(self.probabilities)


@dataclass(frozen=True)
class ControlTest:
    """Holds the repeat test on common words, which shows whether the model can repeat at all."""

    repeats: tuple[Repeat, ...]

    @property
    def passed(self) -> bool:
        """Tell whether the model repeats common words. If not, a failure proves nothing."""
        return all(repeat.best >= CONTROLS_PASS_FROM for repeat in self.repeats)

    def confirms(self, repeat: Repeat) -> bool:
        """Tell whether a result shows a glitch token: it fails where common words pass."""
        return self.passed and repeat.best_bounds.high < CONFIRMED_BELOW


@cached_on_owner()
def control_test(model: Model, *, progress: Progress = ignore_progress) -> ControlTest:
    """Ask the model to repeat a few common words."""
    strings = model.tokenizer.encode_inside(CONTROLS)
    return ControlTest(tuple(repeat_test(model, strings, progress=progress)))


def repeat_test(
    model: Model, strings: Sequence[Sequence[int]], *, progress: Progress = ignore_progress
) -> list[Repeat]:
    """Measure the chance that the model says each string back, in each of its prompts.

    A string is given as ids: one token, or the pieces that a repair cuts it into.
    """
    for ids in strings:
        model.tokenizer.check_ids(ids)
    # A prompt at a time, so that its opening is read once for all the strings.
    columns, names = [], prompt_names(model)
    for done, name in enumerate(names):
        step = one_step(progress, "Trying the repeat prompts", done, len(names))
        pairs = [(prompt_ids(model, name, ids), ids) for ids in strings]
        columns.append(np.exp(model.likelihood_bounds(pairs, progress=step)).reshape(-1, 2))
    return [
        Repeat(tuple(ids), tuple(low), () if low == high else tuple(high))
        for ids, (low, high) in zip(strings, np.transpose(columns, (1, 2, 0)).tolist(), strict=True)
    ]


def verify(
    model: Model, tokens: Sequence[int], progress: Progress = ignore_progress
) -> Iterator[Repeat]:
    """Run the repeat test on each token, and yield the results as they are ready.

    They are cached, so stopped work can be taken up again.
    """
    known = verified(model)
    for done in range(0, len(tokens), _TOKENS_A_BATCH):
        step = one_step(progress, "Verifying", done, len(tokens))
        batch = tokens[done : done + _TOKENS_A_BATCH]
        if new := [[token] for token in batch if token not in known]:
            known.update((one.ids[0], one) for one in repeat_test(model, new, progress=step))
        yield from (known[token] for token in batch)
    progress("Verifying", len(tokens), len(tokens))


@cached_on_owner()
def verified(model: Model) -> dict[int, Repeat]:
    """Give the cache of verified tokens, by id. It depends on the model alone, so all share it."""
    return {}


def prompt_names(model: Model) -> list[str]:
    return [TAUGHT] if isinstance(model, Tuned) else list(PROMPTS)


def prompt_ids(model: Model, name: str, ids: Sequence[int]) -> list[int]:
    """Build the prompt called `name` that asks the model to repeat the ids."""
    if isinstance(model, Tuned):
        return model.repeat_prompt(ids)
    opening, *rest = PROMPTS[name].split("{}")
    prompt = list(model.prompt(opening).ids)
    for part in model.tokenizer.encode_inside(rest):
        prompt += [*ids, *part]
    return prompt[-max(model.context + 1 - len(ids), 1) :]


def best_answer(model: Model, repeat: Repeat) -> tuple[int, ...]:
    """Give what the model says in the prompt in which it is likeliest to repeat the string."""
    return answer(model, prompt_names(model)[repeat.probabilities.index(repeat.best)], repeat.ids)


def answer(model: Model, name: str, ids: Sequence[int]) -> tuple[int, ...]:
    """Give what the model says when the prompt called `name` asks it to repeat the ids."""
    if isinstance(model, Tuned):
        return tuple(model.repeat(ids))
    try:
        return tuple(model.continuation(prompt_ids(model, name, ids), len(ids)))
    except Unavailable:  # as text, the string would be cut in another way in this prompt
        return ()


def under_trained(
    model: Model, ids: Iterable[int], *, progress: Progress = ignore_progress
) -> set[int]:
    """Find which of `ids` are under-trained, by the best evidence that the model offers.

    That is its counts if they are known, else a suspect score together with a failure to repeat.
    For a model that cannot repeat anything, the score alone has to do. A server gives no scores,
    so there the repeat test alone decides, and `ids` should be few.
    """
    present = set(ids) - model.tokenizer.special_ids
    if model.statistics:
        return {token for token in present if model.statistics.counts[token] < RARE_BELOW}
    has_scores = model.can_give(Ability.EMBEDDINGS)
    ranked = scan(model).candidates() if has_scores else sorted(present)
    suspects = [token for token in ranked if token in present][: limits.SUSPECTS_IN_A_PROMPT]
    if not suspects or not (checks := control_test(model, progress=progress)).passed:
        return set(suspects if has_scores else ())
    return {one.ids[0] for one in verify(model, suspects, progress) if checks.confirms(one)}

"""One prompt is an anecdote: measure the trailing space and the cut word on many."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import ArrayLike

from ...models.base import Model
from ...models.distributions import Distribution, entropy_bits
from ...models.healing.next_byte import heal
from ...models.typed_prompt import TypedPrompt
from .predictions import only_after_space

# The three sides, in the order of every tuple of three below.
SIDES = ("Without the space", "With the space", "Healed")
PROMPT_WORDS = 20
RESAMPLES = 2000
_NEXT_WORD = regex.compile(r"(?<=\S) (\p{L}+)(?![\p{L}\p{N}'’-])")


@dataclass(frozen=True)
class Sample:
    """Holds one place in a document, where `prompt` is followed by a space and `word`."""

    document: int
    prompt: str
    word: str


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class SpaceTrial:
    loss_bits: tuple[float, ...]
    entropy_bits: tuple[float, ...]


def draw_samples(
    documents: Sequence[str], count: int, seed: int, shortest: int = 1
) -> list[Sample]:
    """Draw places before a word of at least `shortest` letters, from each document in turn."""
    chance = random.Random(seed)
    places = []
    for text in documents:
        found = [match for match in _NEXT_WORD.finditer(text) if len(match[1]) >= shortest]
        places.append(chance.sample(found[PROMPT_WORDS:], max(len(found) - PROMPT_WORDS, 0)))
    samples: list[Sample] = []
    for turn in range(max(map(len, places), default=0)):
        for index, matches in enumerate(places):
            if turn < len(matches) and len(samples) < count:
                before = documents[index][: matches[turn].start()][-100 * PROMPT_WORDS :]
                first = [word.start() for word in regex.finditer(r"\S+", before)][-PROMPT_WORDS:][0]
                samples.append(Sample(index, before[first:], matches[turn][1]))
    return samples


def space_trial(model: Model, sample: Sample) -> SpaceTrial:
    """Measure each side's loss on the true next word, in the tokens that it has to use."""
    spaced, bare = model.tokenizer.encode_inside([f" {sample.word}", sample.word])
    room = max(len(spaced), len(bare))
    without, with_space = (model.prompt(sample.prompt + end, room=room).ids for end in ("", " "))
    first, second = model.log_probs_after([without, with_space])
    healed = only_after_space(model.tokenizer, Distribution(first)).log_probs
    rest, rest_with = model.log_likelihoods(
        [((*without, spaced[0]), spaced[1:]), ((*with_space, bare[0]), bare[1:])]
    )
    logs = (first[spaced[0]] + rest, second[bare[0]] + rest_with, healed[spaced[0]] + rest)
    return SpaceTrial(
        tuple(-float(log) / math.log(2) for log in logs),
        tuple(entropy_bits(np.exp(side)) for side in (first, second, healed)),
    )


def cut_word_trial(model: Model, sample: Sample, letters: int) -> tuple[bool, ...]:
    """Cut the word after `letters`, and see whether each reading gets its next byte right."""
    healing = heal(model, TypedPrompt(f"{sample.prompt} {sample.word[:letters]}"))
    truth = sample.word[letters:].encode()[0]
    return tuple(reading.top(1)[0][0] == truth for reading in healing.readings)


def estimate(values: ArrayLike, documents: Sequence[int], seed: int) -> Estimate:
    """Bootstrap a mean over whole documents, since prompts from one document are alike."""
    numbers = np.asarray(values, np.float64)
    groups = np.unique(documents, return_inverse=True)[1]
    sums, sizes = np.bincount(groups, numbers), np.bincount(groups)
    draws = np.random.default_rng(seed).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = np.quantile(sums[draws].sum(1) / sizes[draws].sum(1), [0.025, 0.975])
    return Estimate(float(numbers.mean()), float(low), float(high))

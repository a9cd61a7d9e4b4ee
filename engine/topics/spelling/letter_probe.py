"""Does a token's embedding show which letters are in it?

One linear discriminant for each letter, fitted on four fifths of the tokens and scored on the
rest, five times over, so that every token has a guess from a probe that never saw it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase

import numpy as np

from ...errors import TokenglassError
from ...files.recorded import has_recorded, open_recorded
from ...models.base import Embeddings
from ...models.catalogue import MODELS
from ...models.similarity import check_finite
from ...progress import Progress, ignore_progress
from ...shared_cache import cached_on_owner
from .discriminants import FOLDS, Array, auc, exact_log_odds, quick_log_odds

SEED = 0
# An exact fit takes a second or two for GPT-2, and a minute for an 8B model.
_WIDEST_EXACT = 1024
_LETTERS_ONLY = re.compile(rb" ?[A-Za-z]+")
_FEWEST_SPELLINGS = 200
# With fewer tokens that have a letter, or that lack it, its score would be noise.
_FEWEST_EXAMPLES = 10


@dataclass(frozen=True)
class Guess:
    """The letters that the probe reads from one token's embedding."""

    token_id: int
    text: str
    # For each of the probe's letters, the chance that the token has it.
    chances: tuple[float, ...]

    def has(self, letter: str) -> bool:
        return letter in self.text.lower()


@dataclass(frozen=True)
class Probe:
    """A linear probe's scores at telling, from a token's embedding, which letters it has."""

    model: str
    letters: str
    # How many tokens it was scored on.
    tokens: int
    # By letter, the area under the ROC curve: 0.5 is chance, and 1 is perfect.
    auc: tuple[float, ...]
    # The same, with the spellings dealt to the tokens at random.
    shuffled_auc: tuple[float, ...]
    # The same, dealt only among tokens of equal length: long tokens have more of every letter.
    same_length_auc: tuple[float, ...]
    # By token id: its text and its chances. A recorded probe has only a sample of the tokens.
    texts: Mapping[int, str]
    chances: Mapping[int, Array]
    # A quick fit finds less than an exact one.
    is_exact: bool = True

    def search(self, query: str) -> list[int]:
        """List the tokens that hold these letters, an exact match first and then the shortest."""
        wanted = query.strip().lower()
        if not wanted:  # a spread of the vocabulary, not its single letters
            return list(self.texts)[len(self.texts) // 10 :: max(len(self.texts) // 40, 1)]
        found = {token: text for token, text in self.texts.items() if wanted in text.lower()}
        return sorted(found, key=lambda token: (found[token] != query, len(found[token].strip())))

    def guess(self, token_id: int) -> Guess:
        if token_id not in self.texts:
            raise TokenglassError(f"The probe has no guess for token {token_id}. Pick another.")
        return Guess(token_id, self.texts[token_id], tuple(self.chances[token_id].tolist()))


@cached_on_owner(size=2)
def fit_probe(
    model: Embeddings, *, exact: bool = False, progress: Progress = ignore_progress
) -> Probe:
    """Fit and score a probe on the tokens that are letters from a to z, after a space or not.

    A narrow table is always fitted exactly, and a wide one on request.
    """
    texts = {
        token_id: data.decode()
        for token_id, data in enumerate(model.tokenizer.vocabulary)
        if _LETTERS_ONLY.fullmatch(data)
    }
    spellings = [text.strip().lower() for text in texts.values()]
    # " Cat" and "cat" share a fold, or one would give the other away.
    distinct, spelling_of_token = np.unique(spellings, return_inverse=True)
    if len(distinct) < _FEWEST_SPELLINGS:
        raise TokenglassError(f"{model.name} has too few tokens of a to z for a probe.")
    random = np.random.default_rng(SEED)
    folds = (random.permutation(len(distinct)) % FOLDS)[spelling_of_token]

    has = np.stack([np.strings.find(distinct, letter) >= 0 for letter in ascii_lowercase], axis=1)
    has = has[spelling_of_token]
    usable = np.minimum(has.sum(0), (~has).sum(0)) >= _FEWEST_EXAMPLES
    has = has[:, usable]
    lengths = np.array([len(spelling) for spelling in spellings])
    same_length = np.empty_like(has)
    by_length = np.lexsort((random.random(len(has)), lengths))
    same_length[np.argsort(lengths, kind="stable")] = has[by_length]
    targets = np.hstack([has, random.permutation(has), same_length])

    is_exact = exact or model.input_embeddings.shape[1] <= _WIDEST_EXACT
    fit = exact_log_odds if is_exact else quick_log_odds
    odds = fit(model.input_embeddings, np.array(list(texts)), targets, folds, progress)
    check_finite(model.name, odds.sum(1))
    real, shuffled, by_length_alone = (tuple(x.tolist()) for x in np.split(auc(odds, targets), 3))
    chances = (0.5 + 0.5 * np.tanh(odds[:, : has.shape[1]] / 2)).astype(np.float32)
    letters = "".join(np.array(list(ascii_lowercase))[usable])
    guesses = dict(zip(texts, chances, strict=True))
    return Probe(
        model.name, letters, len(texts), real, shuffled, by_length_alone, texts, guesses, is_exact
    )


@lru_cache(maxsize=len(MODELS))
def recorded_probe(model_name: str) -> Probe | None:
    """Read a model's recorded probe, or give None if it has none."""
    name = f"probe-{model_name}"
    if model_name not in MODELS or not has_recorded(name):
        return None
    with open_recorded(name) as content:
        results = content["results"]
        return Probe(
            model_name,
            results["letters"],
            results["tokens"],
            tuple(results["auc"]),
            tuple(results["shuffled_auc"]),
            tuple(results["same_length_auc"]),
            {token_id: text for token_id, text, _ in results["guesses"]},
            {token_id: np.array(chances) for token_id, _, chances in results["guesses"]},
        )

"""Does the model write a token where the corpus has it?

A count does not show that training reached a token: trainers cut long texts short, and where
`pad_token` is `eos_token` they may mask the end token as padding. So the model itself is asked.
"""

from dataclasses import dataclass

import numpy as np

from ....errors import TokenglassError
from ....models.base import Embeddings, Model
from ....models.loading import load_model, needs_download
from ....models.under_training.counts import CorpusCounts
from ....progress import Progress
from ....tokenizers.chats.templates import named_tokens

_PLACES_TRIED = 16
_CONTEXT_TOKENS = 256
# In the tests' fine-tunings, a masked end token gets far less than this and a trained one far more.
_ENDS_FROM = 0.02
# A token that is among this share of the likeliest is one that the model expects.
_EXPECTED_SHARE = 0.02
_USE_CONTEXT_TOKENS = 64
# In small fine-tunings, tokens that training never reached got a fifth of this at most.
_USED_FROM = 0.005
# An untrained row can be likely everywhere, as a random one is in GPT-2.
_TIMES_LIKELIER = 10


@dataclass(frozen=True)
class Use:
    """Holds a token's probability where the corpus has it, and at the positions just before."""

    probability: float
    elsewhere: float

    @property
    def is_learned(self) -> bool:
        return self.probability >= max(_USED_FROM, _TIMES_LIKELIER * self.elsewhere)


@dataclass(frozen=True)
class Endings:
    """Holds how strongly the model expects an end token at the ends of some training texts."""

    # The mean, since a chat's loss may leave out the ends of the user's turns.
    probability: float
    is_expected: bool
    # If not, the trainer may never have been meant to teach it at those places.
    is_in_texts: bool

    @property
    def is_learned(self) -> bool:
        return self.probability >= _ENDS_FROM or (self.is_expected and not self.is_in_texts)


def end_ids(model: Embeddings) -> set[int]:
    """Give the end tokens that the model's config or its tokeniser names."""
    return {*model.end_ids, *_named(model, "eos_token")}


def pad_ids(model: Embeddings) -> set[int]:
    """Give the token that a trainer pads with: the tokeniser's, or else the config's."""
    return _named(model, "pad_token") or ({model.pad_id} if model.pad_id is not None else set())


def try_endings(whole: Model, token: int, corpus: CorpusCounts, progress: Progress) -> Endings:
    """Measure an end token's probability where the corpus has it, or else where its texts end."""
    texts = [text[:at] for text in corpus.samples for at in range(len(text)) if text[at] == token]
    is_in_texts = any(texts)
    texts = list(filter(None, texts if is_in_texts else corpus.samples))[:_PLACES_TRIED]
    start = [whole.start_id] if whole.adds_start and whole.start_id is not None else []
    room = min(_CONTEXT_TOKENS, whole.context) - len(start)
    prompts = [[*start, *text[-room:]] for text in texts]
    rows = np.array(list(whole.log_probs_in_turn(prompts, progress=progress)))
    share_likelier = np.median((rows > rows[:, [token]]).mean(1))
    probability = float(np.exp(rows[:, token]).mean())
    return Endings(probability, bool(share_likelier < _EXPECTED_SHARE), is_in_texts)


def try_use(whole: Model, token: int, corpus: CorpusCounts) -> Use | None:
    """Measure a token's probability where the corpus has it, or give None with no such context."""
    start = [whole.start_id] if whole.adds_start and whole.start_id is not None else []
    contexts = corpus.contexts_of(token, min(_USE_CONTEXT_TOKENS, whole.context - len(start)))
    if not contexts:
        return None
    runs = [np.exp(whole.log_probs([*start, *ids], len(ids))[:, token]) for ids in contexts]
    others = np.concatenate([run[:-1] for run in runs])
    elsewhere = float(np.median(others)) if len(others) else 0.0
    return Use(float(np.mean([run[-1] for run in runs])), elsewhere)


def whole_model(model: Embeddings, progress: Progress) -> Model:
    """Load all of the model whose embeddings these are, with no further download."""
    if isinstance(model, Model):
        return model
    if model.in_memory is not None:
        from ....models.pretrained.in_memory import model_of

        return model_of(model.in_memory, model.tokenizer)
    if needs_download(model.name):
        raise TokenglassError(f"Only the embeddings of {model.name} have been downloaded.")
    return load_model(model.name, progress)


def _named(model: Embeddings, key: str) -> set[int]:
    text, tokenizer = named_tokens(model.tokenizer).get(key, "").encode(), model.tokenizer
    return {token for token in tokenizer.added_ids if tokenizer.vocabulary[token] == text}

"""llama.cpp's server, which takes ids and can give any token's probability."""

import math
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

import numpy as np

from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import is_whole_text
from ..base import Ability, Floats, Outcome
from ..bounds import Bounds
from ..distributions import Distribution
from .checking import chosen_tokenizer
from .connection import Connection, Refused
from .llama_tokenizer import LlamaTokenizer
from .model import ServedModel

# These cost little more than 20 do. A whole row takes a hundred bytes a token, and far longer.
LISTED = 1_000
# The likeliest token with no penalty, whatever defaults the server was started with.
_GREEDY = {
    "samplers": ["top_k"],
    "top_k": 1,
    "temperature": 0,
    "mirostat": 0,
    "stop": [],
    "grammar": "",
    "ignore_eos": False,
    "post_sampling_probs": False,
    "backend_sampling": False,
    "return_tokens": True,
    "response_fields": ["completion_probabilities", "tokens", "tokens_evaluated"],
}
_FORCING_BIAS = 1_000


class LlamaCpp(ServedModel):
    abilities = frozenset(Ability) - {Ability.EMBEDDINGS}

    def __init__(
        self, name: str, connection: Connection, card: Mapping[str, Any], given: Tokenizer | None
    ) -> None:
        props = connection.request(f"/props?{urlencode({'model': card['id']})}")
        own = LlamaTokenizer(connection, card, props)
        super().__init__(name, connection, own)  # the server knows the start token best
        self.tokenizer = chosen_tokenizer(own, given, name)
        self._model = card["id"]
        # The token that it writes needs a place too.
        self.context = props["default_generation_settings"]["n_ctx"] - 2
        self._plain_token = own.encode("a")[-1]

    def log_probs_after(self, sequences: Sequence[Sequence[int]]) -> Floats:
        return np.stack([_whole_row(self, tuple(ids)).log_probs for ids in sequences])

    def _likeliest(self, ids: Sequence[int], count: int = LISTED) -> Distribution:
        listed = self._force(ids, self._plain_token, count)["top_logprobs"]
        return self._distribution((one["id"], one["logprob"]) for one in listed)

    def _outcome(self, context: tuple[int, ...], token: int) -> Outcome:
        if not is_whole_text(self.tokenizer.vocabulary[token]):
            (some,) = self.distributions(context)
            return self._outcome_in(
                some if some.listed[token] else _whole_row(self, context), token
            )
        forced = self._force(context, token, 1)
        best, log = forced["top_logprobs"][0], float(forced["logprob"])
        # In single precision a very unlikely token has no probability at all.
        log = max(log, math.log(np.finfo(np.float32).smallest_subnormal))
        return Outcome(Bounds(log, log), best["id"], math.exp(best["logprob"]))

    def _write(self, ids: Sequence[int], length: int) -> list[int]:
        try:
            return list(self._complete(ids, n_predict=length, logit_bias=[])["tokens"])
        except Refused:  # it fails on a reply that is not valid UTF-8
            written: list[int] = []
            while len(written) < length and self.tokenizer.special_ids.isdisjoint(written[-1:]):
                written.append(int(self._likeliest([*ids, *written], 1).log_probs.argmax()))
            return written

    def _force(self, ids: Sequence[int], token: int, count: int) -> Any:
        """Make the server write `token`, and give the probabilities from before that bias.

        Left to choose, it gives none whenever it writes only a part of a character.
        """
        bias = [[token, _FORCING_BIAS]]
        reply = self._complete(ids, n_predict=1, n_probs=count, logit_bias=bias)
        (step,) = reply["completion_probabilities"]
        if step["id"] != token:
            raise ValueError("the bias was ignored")
        return step

    def _complete(self, ids: Sequence[int], **options: object) -> Any:
        body = {"model": self._model, "prompt": list(map(int, ids)), **_GREEDY, **options}
        reply = self._connection.request("/completion", body)
        self._check_count(ids, reply["tokens_evaluated"])
        return reply


@cached_on_owner(32)
def _whole_row(model: LlamaCpp, ids: tuple[int, ...]) -> Distribution:
    with model._connection.reading_replies():
        return model._likeliest(ids, model._rows)

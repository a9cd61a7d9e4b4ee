"""Ollama, which takes only text, and lists at most 20 tokens by their text."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ...errors import TemplateRefused, TokenglassError
from ...tokenizers.base import Tokenizer
from ...tokenizers.formats.gguf import read_gguf
from ..distributions import Distribution
from .checking import chosen_tokenizer, mismatch, needs_tokenizer, start_tokens_added
from .connection import Connection, Refused
from .model import ServedModel

LISTED = 20
_NO_TEMPLATE = "{{ .Prompt }}"
# A model's Modelfile may set any of these.
_NO_PENALTIES = {"repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0, "stop": []}
# Ollama gives no probabilities when it writes an end token or a part of a character. They are
# taken before sampling, so it can be made to write almost any token, and to try again.
_ANY_TOKEN = {"temperature": 1_000, "top_k": 5_000, "top_p": 1, "min_p": 0, "num_predict": 1}
_TRIES = 12


class Ollama(ServedModel):
    takes_ids = False

    def __init__(
        self, name: str, connection: Connection, model: str, given: Tokenizer | None
    ) -> None:
        shown = connection.request("/api/show", {"model": model, "verbose": True})
        super().__init__(name, connection, _tokenizer(name, connection, model, shown, given))
        self._model = model

        def count(text: str) -> int:
            return int(self._generate(text, {"num_predict": 1})["prompt_eval_count"])

        self.adds_start = bool(start_tokens_added(self.tokenizer, name, count))
        self.always_adds_start = self.adds_start
        if self.adds_start and self.start_id is None:
            raise mismatch(self.tokenizer, name, "it lacks the start token that Ollama adds")
        # Ollama gives a model less context than it was trained for, and says so once it is loaded.
        running = connection.request("/api/ps")["models"]
        # It may be listed under another name of the same weights, and then all are considered.
        own = [one for one in running if _is_called(model, one)] or running
        self.context = min(one["context_length"] for one in own) - 2

    def _likeliest(self, ids: Sequence[int]) -> Distribution:
        text = self._as_text(ids)
        for seed in range(1, _TRIES + 1):
            reply = self._generate(text, {**_ANY_TOKEN, "seed": seed}, top_logprobs=LISTED)
            self._check_count(ids, reply["prompt_eval_count"])
            if reply.get("logprobs"):
                listed = reply["logprobs"][0]["top_logprobs"]
                return self._distribution(
                    (self._id_of_text(one["token"]), one["logprob"]) for one in listed
                )
        raise TokenglassError(
            f"{self.name} gave no probabilities. They need Ollama 0.12.11 or later."
        )

    def _write(self, ids: Sequence[int], length: int) -> list[int]:
        reply = self._generate(self._as_text(ids), {"temperature": 0, "num_predict": length})
        self._check_count(ids, reply["prompt_eval_count"])
        named = [self._id_of_text(one["token"]) for one in reply.get("logprobs") or ()]
        written = [token for token in named if token is not None]
        if self.tokenizer.join(written) != reply["response"].encode():
            (written,) = self.tokenizer.encode_inside([reply["response"]])
        if reply["done_reason"] == "stop" and self._end_id is not None:
            written.append(self._end_id)
        return written

    def _generate(self, text: str, options: Mapping[str, object], top_logprobs: int = 0) -> Any:
        body = {
            "model": self._model,
            "prompt": text,
            "raw": True,  # no template and no system message
            "think": False,  # or it would take the text of any thinking out of the reply
            "stream": False,
            "truncate": False,
            "logprobs": True,
            "top_logprobs": top_logprobs,
            "options": {**_NO_PENALTIES, **options},
        }
        return self._connection.request("/api/generate", body)


def find_model(connection: Connection, model: str) -> Mapping[str, Any]:
    """Find the model among those that Ollama has. None is ever downloaded."""
    models = connection.request("/api/tags")["models"] or []
    if found := [one for one in models if _is_called(model, one)]:
        return dict(found[0])
    names = ", ".join(one["name"].removesuffix(":latest") for one in models[:10])
    raise TokenglassError(
        f"{connection.title} has no model called {model[:80]!r}. Fetch it with `ollama pull`"
        + (f", or choose from {names}." if names else ".")
    )


def _is_called(model: str, entry: Mapping[str, Any]) -> bool:
    return entry["name"].lower() in (model.lower(), f"{model.lower()}:latest")


def _tokenizer(
    name: str, connection: Connection, model: str, shown: Mapping[str, Any], given: Tokenizer | None
) -> Tokenizer:
    header = {key: value for key, value in (shown.get("model_info") or {}).items() if value != []}
    try:
        own = read_gguf(model, header, None)
    except (TokenglassError, KeyError, TypeError) as error:
        if given is None:
            raise needs_tokenizer(name, "Ollama's own could not be read") from error
        return given
    template = shown.get("template", _NO_TEMPLATE).strip()
    if template != _NO_TEMPLATE or "\nRENDERER " in shown.get("modelfile", ""):
        own.config = {**own.config, "chat_template": template}
        own.template_runner = partial(_render, connection, model)
    return chosen_tokenizer(own, given, name)


def _render(connection: Connection, model: str, _: str, variables: Mapping[str, Any]) -> str:
    """Have Ollama write a chat as it would for its own API. Its templates are not Jinja."""
    messages = variables["messages"]
    if not variables["add_generation_prompt"] and messages[-1]["role"] != "assistant":
        raise TemplateRefused("Ollama always opens a reply after such a message")
    body = {
        "model": model,
        "messages": messages,
        "tools": variables["tools"],
        "stream": False,
        "truncate": False,
        "_debug_render_only": True,
        "options": {"num_predict": 1},
    }
    if isinstance(variables.get("enable_thinking"), bool):
        body["think"] = variables["enable_thinking"]
    try:
        with connection.reading_replies():
            return str(connection.request("/api/chat", body)["_debug_info"]["rendered_template"])
    except Refused as error:
        raise TemplateRefused(str(error)) from None

"""Both distributions from llama.cpp and from Ollama, beside the same two requests made bare."""

import http.client
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click

from engine.models.loading import download_model, load_model
from engine.models.served import llama_cpp, ollama
from engine.models.served.address import read_name
from engine.questions.prompts import open_prompt
from engine.tokenizers.loading import load_tokenizer
from engine.topics.trailing_space.reports import trailing_space
from tests.gguf_files import servable_gguf
from tests.model_servers import llama_server, ollama_server, program

from .common import Measurement, medians, ratio_row, sample_text, seconds_of

_TARGET = 1.3
_REPEATS = 21
_PROMPT_TOKENS = 20


def served() -> Iterator[Measurement]:
    if not (program("llama-server") and program("ollama")):
        click.echo("Skipping `served`: it needs llama-server and ollama.", err=True)
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gguf = servable_gguf(download_model("smollm2"), folder / "smollm2.gguf")
        with llama_server(gguf) as address:
            yield _measure("llama.cpp", address, "/completion", _llama_cpp_body)
        with (
            ollama_server(folder, {"smollm2": f"FROM {gguf}"}) as host,
            patch.dict(os.environ, OLLAMA_HOST=host),
        ):
            yield _measure("Ollama", "ollama:smollm2", "/api/generate", _ollama_body)


def _llama_cpp_body(text: str) -> dict[str, Any]:
    fields = ["completion_probabilities"]
    options = {"n_predict": 1, "temperature": 0, "n_probs": llama_cpp.LISTED}
    return {"prompt": text, "response_fields": fields, **options}


def _ollama_body(text: str) -> dict[str, Any]:
    options = {"logprobs": True, "top_logprobs": ollama.LISTED, "options": {"num_predict": 1}}
    return {"model": "smollm2", "prompt": text, "raw": True, "stream": False, **options}


def _measure(
    engine: str, name: str, path: str, body_for: Callable[[str], dict[str, Any]]
) -> Measurement:
    """Time both sides on new prompts of one length, so that neither gains from a cache."""
    address, tokenizer = read_name(name).address, load_tokenizer("smollm2")

    def bare(text: str) -> None:
        for prompt in (text, f"{text} "):
            connection = http.client.HTTPConnection(address.host, address.port)
            connection.request("POST", path, json.dumps(body_for(prompt)).encode())
            reply = connection.getresponse()
            json.loads(reply.read())
            connection.close()
            assert reply.status == 200

    def ours(text: str) -> None:
        model = load_model(name)
        trailing_space(model, open_prompt(model, text))

    def prompt(seed: int) -> str:
        return tokenizer.decode(tokenizer.encode(sample_text(300, seed))[:_PROMPT_TOKENS])

    _warm_up, *rounds = (
        (seconds_of(bare, prompt(2 * turn)), seconds_of(ours, prompt(2 * turn + 1)))
        for turn in range(_REPEATS + 1)
    )
    baseline, own = medians(rounds)
    work = f"Both distributions from {engine}, SmolLM2-135M"
    return ratio_row(work, own, baseline, _TARGET, "The bare requests")

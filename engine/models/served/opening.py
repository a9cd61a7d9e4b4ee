"""Open a served model by name, with a tokeniser that was checked against the server."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ... import limits
from ...errors import TokenglassError
from ...progress import Progress, ignore_progress
from ...shared_cache import SharedCache
from ...tokenizers.base import Tokenizer
from ...tokenizers.loading import load_tokenizer
from ..catalogue import TOKENIZER_SUFFIX
from . import ollama
from .address import read_name
from .checking import needs_tokenizer
from .completions import Completions
from .connection import Connection
from .llama_cpp import LlamaCpp
from .model import ServedModel

_opened: SharedCache[ServedModel] = SharedCache(limits.LOADED_MODELS)
# The parts of a server's description of a model that change when the model does.
_IDENTITY = ("id", "digest", "owned_by", "root", "meta", "max_model_len")
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def open_served(
    name: str, tokenizer: Tokenizer | None = None, progress: Progress = ignore_progress
) -> ServedModel:
    """Open a model such as `http://localhost:8080` or `ollama:qwen3`.

    The server is asked each time what it runs, since it may have been restarted with another model.
    """
    served = read_name(name)
    connection = Connection(served.address, is_ollama=served.is_ollama)
    title = name.partition(TOKENIZER_SUFFIX)[0]
    if tokenizer is None and served.tokenizer:
        tokenizer = load_tokenizer(served.tokenizer, progress)

    def connect(card: Mapping[str, Any]) -> ServedModel:
        if served.is_ollama:
            return ollama.Ollama(title, connection, card["name"], tokenizer)
        if card.get("owned_by") == "llamacpp" and card.get("meta"):
            return LlamaCpp(title, connection, card, tokenizer)
        if card.get("owned_by") == "library":
            raise TokenglassError(
                f"{connection.title} is Ollama. Use ollama:{card['id']}, with OLLAMA_HOST set to "
                "that address."
            )
        return Completions(title, connection, card, tokenizer or _from_hub(title, card, progress))

    with connection.reading_replies():
        if served.is_ollama:
            card = ollama.find_model(connection, served.model or "")
        else:
            card = _find_model(connection, served.model)
        key = name, served.address, tokenizer, repr([card.get(part) for part in _IDENTITY])
        return _opened.get(key, lambda: connect(card), progress)


def _find_model(connection: Connection, wanted: str | None) -> Mapping[str, Any]:
    cards = connection.request("/v1/models")["data"] or []
    found = [card for card in cards if wanted in (None, card["id"])]
    # vLLM lists each adapter after the model that it belongs to.
    if len(found) == 1 or len(found := [card for card in found if not card.get("parent")]) == 1:
        return dict(found[0])
    if not cards:
        raise TokenglassError(f"{connection.title} has no model loaded.")
    if cards[0].get("owned_by") == "library":
        return dict(cards[0])
    names = ", ".join(str(card["id"])[:80] for card in cards[:10])
    raise TokenglassError(f"{connection.title} has {names}. Put #model=NAME after its address.")


def _from_hub(name: str, card: Mapping[str, Any], progress: Progress) -> Tokenizer:
    """Load the tokeniser of the Hub model that vLLM says it runs. A server never names a path."""
    root = str(card.get("root"))
    if not _HUB_ID.fullmatch(root) or Path(root).exists():
        raise needs_tokenizer(name, "the server does not give its own")
    try:
        return load_tokenizer(root, progress)
    except TokenglassError as error:
        raise needs_tokenizer(name, f"that of {root} could not be had from the Hub") from error

"""See how tokenisation shapes a language model. These names are public; all else is private."""

# ruff: noqa: F401
from importlib import import_module
from typing import TYPE_CHECKING

from engine import api as _api
from engine.errors import TokenglassError

if TYPE_CHECKING:  # editors complete the names from here
    from engine.api.ask import ask
    from engine.api.check import check, check_labels, label_tokens
    from engine.api.class_answers import class_answers
    from engine.api.compare import compare, vocab
    from engine.api.cost import cost, data_formats
    from engine.api.embeddings import embeddings, neighbours
    from engine.api.extend import extend
    from engine.api.glitch import glitch, repeat, repeat_chances, swap, verify
    from engine.api.languages import language_bits, language_cost, languages, translations
    from engine.api.merges import merge_trees, merges
    from engine.api.next_token import next_token, surprisal
    from engine.api.numbers import addition, number_map, numbers
    from engine.api.predict import heal, healing_trials, lone_space, predict
    from engine.api.results import Result, Tokens
    from engine.api.spelling import letter_probe, letters, spell
    from engine.api.tokens import chat, pipeline, search, tokens
    from engine.api.train_bpe import train_bpe, train_tokenizer

# A module is imported when one of its names is first used, so a program pays for no other topic.
_NAMES = {
    "ask": ["ask"],
    "check": ["check", "check_labels", "label_tokens"],
    "class_answers": ["class_answers"],
    "compare": ["compare", "vocab"],
    "cost": ["cost", "data_formats"],
    "embeddings": ["embeddings", "neighbours"],
    "extend": ["extend"],
    "glitch": ["glitch", "repeat", "repeat_chances", "swap", "verify"],
    "languages": ["language_bits", "language_cost", "languages", "translations"],
    "merges": ["merge_trees", "merges"],
    "next_token": ["next_token", "surprisal"],
    "numbers": ["addition", "number_map", "numbers"],
    "predict": ["heal", "healing_trials", "lone_space", "predict"],
    "results": ["Result", "Tokens"],
    "spelling": ["letter_probe", "letters", "spell"],
    "tokens": ["chat", "pipeline", "search", "tokens"],
    "train_bpe": ["train_bpe", "train_tokenizer"],
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}
__all__ = ["TokenglassError", *_MODULE_OF]


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{_api.__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__

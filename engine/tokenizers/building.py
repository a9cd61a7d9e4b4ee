"""Tokenisers from what is already in memory. These also work on the static site."""

import json
from collections.abc import Mapping
from typing import Any

from .. import limits
from ..errors import NeedsFullApp, TokenglassError
from .backends.json_tokenizer import JsonTokenizer
from .backends.sentencepiece_tokenizer import SentencePieceTokenizer
from .backends.tiktoken_tokenizer import TiktokenTokenizer
from .base import Tokenizer
from .browser import in_browser
from .browser.encoder_table import table_from_spec, why_not_this_spec
from .browser.table_tokenizer import TableTokenizer
from .formats.config import Config

# On the site, the browser's encoder runs a tokenizer.json that has this stage.
BYTE_LEVEL = '"ByteLevel"'
_NAMELESS = "your tokeniser"


def tokenizer_from_json(
    name: str, content: str, config: Mapping[str, Any] | None = None
) -> Tokenizer:
    """Make a tokeniser from the text of a tokenizer.json."""
    if in_browser.browser is None or BYTE_LEVEL not in content:
        return JsonTokenizer(name, content, config)
    try:
        return _json_in_browser(name, json.loads(content), config, in_browser.browser)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise NeedsFullApp(f"{name} is no plain byte-level tokenizer.json. Reading it") from error


def tokenizer_from_object(source: Any, name: str | None = None) -> Tokenizer:
    """Copy another library's tokeniser as it is now, so that the original never changes."""
    import tiktoken
    import tokenizers

    if isinstance(source, Tokenizer):
        return source
    if isinstance(source, tiktoken.Encoding):
        return TiktokenTokenizer(name or source.name, source)  # nothing can change an Encoding
    if isinstance(source, tokenizers.Tokenizer | tokenizers.implementations.BaseTokenizer):
        return JsonTokenizer(name or _NAMELESS, source.to_str())
    if hasattr(source, "serialized_model_proto"):
        return SentencePieceTokenizer(name or _NAMELESS, source.serialized_model_proto(), Config())
    source = getattr(source, "tokenizer", source)  # a pipeline's or a processor's
    if not hasattr(source, "special_tokens_map"):
        raise TypeError(
            "A tokeniser is a name, a path, or an object from transformers, tokenizers, tiktoken "
            f"or sentencepiece, not {type(source).__name__}."
        )
    name = name or source.name_or_path or _NAMELESS
    if not hasattr(source, "backend_tokenizer"):
        raise TokenglassError(
            f"{name} is a {type(source).__name__}, which does not run on `tokenizers`. Save it "
            "with save_pretrained, and give its folder."
        )
    template = source.chat_template
    if isinstance(template, dict):
        template = [{"name": key, "template": text} for key, text in template.items()]
    config = dict(source.special_tokens_map) | {"chat_template": template}
    return JsonTokenizer(name, source.backend_tokenizer.to_str(), config)


def _json_in_browser(
    name: str, spec: dict[str, Any], config: Mapping[str, Any] | None, browser: in_browser.Browser
) -> Tokenizer:
    if reason := why_not_this_spec(spec):
        raise NeedsFullApp(f"{name} cannot run on this site, as {reason}. It")
    if (spec["post_processor"] or {}).get("type") not in (None, "ByteLevel"):
        raise ValueError("it may add a start token")
    ids = dict(spec["model"]["vocab"])
    for token in spec["added_tokens"]:  # the library numbers them so, whatever the file says
        if ids.setdefault(token["content"], len(ids)) != token["id"]:
            raise ValueError("an added token would get another id")
    if (
        len(set(ids.values())) < len(ids)
        or min(ids.values()) < 0
        or max(ids.values()) > limits.HIGHEST_ID
    ):
        raise ValueError("its ids are damaged")
    table = table_from_spec(spec, browser.split_classes.__getitem__)
    return TableTokenizer(name, table, {"spec": spec, "config": config}, browser)

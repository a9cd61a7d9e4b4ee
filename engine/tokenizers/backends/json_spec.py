"""What a tokenizer.json's stages tell us about the tokeniser."""

import json
import re
from typing import TYPE_CHECKING, Any

from ..text.split_patterns import known_form

if TYPE_CHECKING:
    import tokenizers

Spec = dict[str, Any]

_SPLIT_AT_SPACES = {"ByteLevel", "Metaspace", "Whitespace", "WhitespaceSplit", "BertPreTokenizer"}
_LOCAL_SPLITTERS = _SPLIT_AT_SPACES | {"Digits"}
_LOCAL_NORMALISERS = {"NFC", "NFD", "NFKC", "NFKD", "Lowercase", "BertNormalizer", "Precompiled"}
_STAGES = ("normalizer", "pre_tokenizer", "post_processor", "decoder")
_ADDED_TOKEN_KEYS = ("content", "single_word", "lstrip", "rstrip", "normalized", "special")
_MODEL_KEYS = (
    "unk_token",
    "continuing_subword_prefix",
    "end_of_word_suffix",
    "fuse_unk",
    "byte_fallback",
    "ignore_merges",
    "max_input_chars_per_word",
)


def without_tables(library: "tokenizers.Tokenizer") -> Spec:
    """Give a tokenizer.json with every default filled in, less its slow vocabulary and merges."""
    spec: Spec = {"version": "1.0"}
    for key in _STAGES:
        stage = getattr(library, key)
        spec[key] = None if stage is None else json.loads(stage.__getstate__())
    spec["added_tokens"] = [
        {"id": token_id} | {key: getattr(token, key) for key in _ADDED_TOKEN_KEYS}
        for token_id, token in sorted(library.get_added_tokens_decoder().items())
    ]
    model = library.model
    spec["model"] = {"type": type(model).__name__}
    if spec["model"]["type"] == "Unigram":
        # It has no attributes for these, and saving it takes as long as loading it does.
        summary = str(model)  # Unigram(unk_id=0, vocab=[...], byte_fallback=False)
        unknown = summary.removeprefix("Unigram(unk_id=").partition(",")[0]
        spec["model"]["unk_id"] = None if unknown == "None" else int(unknown)
        spec["model"]["byte_fallback"] = summary.endswith("byte_fallback=True)")
    spec["model"] |= {key: getattr(model, key) for key in _MODEL_KEYS if hasattr(model, key)}
    return spec


def sharing_model(library: "tokenizers.Tokenizer") -> "tokenizers.Tokenizer":
    """Copy a tokeniser without its added tokens. The copy shares the model, to save memory."""
    copy = type(library)(library.model)
    for key in _STAGES:
        if (stage := getattr(library, key)) is not None:
            setattr(copy, key, stage)
    return copy


def split_pattern(stage: Spec) -> str | None:
    """Give the well-known pattern by whose matches a Split stage makes pre-tokens, if any."""
    if stage["type"] != "Split":
        return None
    keeps_matches = (stage["behavior"], stage["invert"]) in (("Isolated", False), ("Removed", True))
    return known_form(stage["pattern"].get("Regex", "")) if keeps_matches else None


def stages_of(spec: Spec, *keys: str) -> list[Spec]:
    """List the stages under these keys, such as "normalizer", with any Sequence flattened."""
    return [leaf for key in keys for leaf in _flatten(spec[key])]


def is_byte_level(spec: Spec) -> bool:
    stages = stages_of(spec, "normalizer", "pre_tokenizer", "decoder")
    return any(stage["type"] == "ByteLevel" for stage in stages)


def space_symbol(spec: Spec) -> str | None:
    """Find the character, usually ▁, that the vocabulary writes for a space."""
    for stage in stages_of(spec, "normalizer", "pre_tokenizer", "decoder"):
        if stage["type"] == "Metaspace":
            return str(stage["replacement"])
        if stage["type"] == "Replace" and stage["pattern"] == {"String": " "}:
            return str(stage["content"])
    return None


def safe_cuts(spec: Spec) -> re.Pattern[str] | None:
    """Give a pattern for the places, if any, where cutting a text in two cannot change its ids."""
    splitters = stages_of(spec, "pre_tokenizer")
    has_pattern = bool(splitters) and split_pattern(splitters[0]) is not None
    if has_pattern:
        # What follows it works inside its pre-tokens.
        splitters = [{"type": "Whitespace"}, *(s for s in splitters[1:] if not _only_spells(s))]
    kinds = {stage["type"] for stage in splitters}
    splits_at_spaces = (
        bool(kinds & _SPLIT_AT_SPACES)
        and kinds <= _LOCAL_SPLITTERS
        and {stage["type"] for stage in stages_of(spec, "normalizer")} <= _LOCAL_NORMALISERS
        and all(stage.get("use_regex", True) and stage.get("split", True) for stage in splitters)
        and all(stage.get("prepend_scheme") != "first" for stage in splitters)
        and not any(
            token["rstrip"] or re.search(r"\S\s", token["content"])
            for token in spec["added_tokens"]
        )
    )
    # Metaspace alone does not split at a line end, and a prefix space would be added before one.
    # A pattern may keep a line end with the full stop before it.
    at_line_ends = (
        kinds & _SPLIT_AT_SPACES != {"Metaspace"}
        and not any(stage.get("add_prefix_space") for stage in splitters)
        and not has_pattern
    )
    cut = r"(?<=\S)[ \r\n]" if at_line_ends else r"(?<=\S) "
    return re.compile(cut) if splits_at_spaces else None


def _only_spells(stage: Spec) -> bool:
    return stage["type"] == "ByteLevel" and not (stage["use_regex"] or stage["add_prefix_space"])


def _flatten(stage: Spec | None) -> list[Spec]:
    if stage is None:
        return []
    if stage["type"] != "Sequence":
        return [stage]
    parts = next(value for value in stage.values() if isinstance(value, list))
    return [leaf for part in parts for leaf in _flatten(part)]

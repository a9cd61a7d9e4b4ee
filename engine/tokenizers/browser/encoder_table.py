"""The table from which the browser tokenises on every keystroke (assets/web/encoder/bpe.js)."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypedDict

from ..backends import json_spec
from ..backends.json_spec import Spec
from ..text import split_patterns
from .unicode_classes import DIGITS, NFC, class_in_tokenizers

NOT_BYTE_LEVEL_BPE = "it is not byte-level BPE"

_CLASS = re.compile(r"\\p\{(\w+)\}")
# Where blocks.js may cut a long text.
_BLOCK_END = re.compile(r"\S |\n\S")
_UNKNOWN_SPLIT = "it splits text in a way that the browser's encoder does not know"


class AddedToken(TypedDict):
    id: int
    text: str
    special: bool
    # Whether it is looked for after the text has been normalised, and not before.
    normalised: bool


class EncoderTable(TypedDict):
    """Holds all that assets/web/encoder/bpe.js needs."""

    # By id, in the byte-level alphabet. Empty where the model has none.
    tokens: list[str]
    # Left, right and merged ids, by rank. None for tiktoken's rule.
    merges: list[int] | None
    # Whether a pre-token that is in the vocabulary is taken whole, without merging.
    wholeWords: bool
    added: list[AddedToken]
    # Patterns that split the text in turn.
    splits: list[str]
    # The characters of each \p{…} in them, and those that NFC acts on if the text is normalised.
    classes: dict[str, str]


def why_not_this_spec(spec: Spec) -> str | None:
    """Say why the browser's encoder cannot run a tokenizer.json, or give None if it can."""
    model, added = spec["model"], spec["added_tokens"]
    if model.get("type", "BPE") != "BPE" or not json_spec.is_byte_level(spec):
        return NOT_BYTE_LEVEL_BPE
    extras = ("unk_token", "byte_fallback", "continuing_subword_prefix", "end_of_word_suffix")
    if any(map(model.get, extras)):
        return "it has an unknown token, or a prefix or suffix on its pieces"
    if any(stage["type"] != NFC for stage in json_spec.stages_of(spec, "normalizer")):
        return "it changes text by more than NFC before splitting it"
    if _splits(spec) is None:
        return _UNKNOWN_SPLIT
    if any(token[key] for token in added for key in ("lstrip", "rstrip", "single_word")):
        return "one of its added tokens depends on the text around it"
    return _why_not_these_added(token["content"] for token in added)


def why_not_these_ranks(pattern: str, added_texts: Iterable[str]) -> str | None:
    """Say why the browser's encoder cannot run one of tiktoken's encodings, or give None."""
    if not split_patterns.known_form(pattern):
        return _UNKNOWN_SPLIT
    return _why_not_these_added(added_texts)


def table_from_spec(spec: Spec, class_named: Callable[[str], str]) -> EncoderTable:
    """Make the table from a whole tokenizer.json that `why_not_this_spec` has passed."""
    ids, splits = spec["model"]["vocab"], _splits(spec) or []
    tokens = [""] * (max([*ids.values(), *(token["id"] for token in spec["added_tokens"])]) + 1)
    for piece, token_id in ids.items():
        tokens[token_id] = piece
    merges = []
    for pair in spec["model"]["merges"]:
        left, right = pair.split(" ") if isinstance(pair, str) else pair
        merges += [ids[left], ids[right], ids[left + right]]
    nfc = bool(json_spec.stages_of(spec, "normalizer"))
    added = [
        AddedToken(id=t["id"], text=t["content"], special=t["special"], normalised=t["normalized"])
        for t in spec["added_tokens"]
    ]
    whole_words: bool = spec["model"].get("ignore_merges", False)
    table = table_of_splits(splits, class_named, nfc=nfc)
    return table | {"tokens": tokens, "merges": merges, "wholeWords": whole_words, "added": added}


def split_classes() -> dict[str, str]:
    """Spell out the classes that the well-known patterns use. o200k's has them all."""
    return {name: class_in_tokenizers(name) for name in _CLASS.findall(split_patterns.O200K)}


def table_of_splits(
    splits: Sequence[str], class_named: Callable[[str], str], *, nfc: bool = False
) -> EncoderTable:
    """Make a table with no tokens yet, whose encoder can only normalise and split text."""
    names = _CLASS.findall("".join(splits)) + ([NFC] if nfc else [])
    classes = {name: class_named(name) for name in names}
    patterns = list(map(_for_javascript, splits))
    return EncoderTable(
        tokens=[], merges=[], wholeWords=False, added=[], splits=patterns, classes=classes
    )


def _why_not_these_added(texts: Iterable[str]) -> str | None:
    if any(map(_BLOCK_END.search, texts)):
        return "one of its added tokens holds several words"
    return None


def _splits(spec: Spec) -> list[str] | None:
    """List the patterns that split text in turn: perhaps one for digits, then a well-known one."""
    stages = json_spec.stages_of(spec, "pre_tokenizer")
    if not stages or stages[-1]["type"] != "ByteLevel" or stages[-1]["add_prefix_space"]:
        return None
    splits = []
    for stage in stages[:-1]:
        if stage["type"] == DIGITS:
            splits.append(rf"[\p{{{DIGITS}}}]" + ("" if stage["individual_digits"] else "+"))
        elif pattern := json_spec.split_pattern(stage):
            splits.append(pattern)
        else:
            return None
    if stages[-1].get("use_regex", True):
        splits.append(split_patterns.GPT2)
    well_known = [split for split in splits if split_patterns.known_form(split)]
    return splits if splits and well_known == splits[-1:] else None


def _for_javascript(pattern: str) -> str:
    """Respell a pattern for the browser, with each class in brackets for the encoder to fill in."""
    # Safari 16 has no (?i:…). In both libraries it also lets s match the long s.
    any_case = "(?:'(?:[sSſtTmMdD]|[rRvV][eE]|[lL][lL]))"
    pattern = pattern.replace(split_patterns.CONTRACTION, any_case).replace(r"\z", "$")
    pattern = re.sub(r"(\[[^]]*\])|(\\p\{\w+\})", lambda m: m[1] or f"[{m[2]}]", pattern)
    return pattern.replace(r"\s", r"\p{White_Space}").replace(r"\S", r"\P{White_Space}")

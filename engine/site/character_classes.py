"""The classes of characters that the plain `tokenizers` needs, found by running the real one."""

import sys
from collections.abc import Iterable
from functools import cache
from itertools import groupby

import regex
from sentencepiece import SentencePieceNormalizer
from sentencepiece.sentencepiece_model_pb2 import NormalizerSpec
from tokenizers import normalizers, pre_tokenizers

from ..tokenizers.browser.unicode_classes import every_character, touched_by_nfc
from .plain_libraries.tokenizers.characters import WHITE_SPACE

Ranges = list[tuple[int, int]]

# Unicode no longer changes these classes of graphemes, so they can come from `regex`.
_SETTLED = ("L", "V", "T", "LV", "LVT", "RI", "Control")
_ACUTE = "\u0301"
_JOINER = "\u200d"
_KA = "\u0915"
_VIRAMA = "\u094d"
_QA = "\u0958"


@cache
def character_classes() -> dict[str, Ranges]:
    """Find the ranges of code points in each class, by the name that characters.py uses."""
    assigned = every_character()
    everything = "".join(map(chr, (*range(0xD800), *range(0xE000, sys.maxunicode + 1))))
    solid = assigned.translate(dict.fromkeys(map(ord, WHITE_SPACE)))
    decomposed = normalizers.NFD().normalize_str(assigned)
    spaced = _bert("handle_chinese_chars").normalize_str(solid)
    unsigned = pre_tokenizers.Punctuation("removed").pre_tokenize_str(solid)
    clean = _bert("clean_text").normalize_str
    classes: dict[str, Iterable[str]] = {
        "control": set(everything) - set(clean(everything)) - {c for c in WHITE_SPACE if clean(c)},
        "chinese": "".join(spaced.split(" ")[1::2]),
        "nonspacing": set(decomposed) - set(_bert("strip_accents").normalize_str(assigned)),
        "mark": set(assigned) - set(normalizers.StripAccents().normalize_str(assigned)),
        "punctuation": set(solid) - set("".join(run for run, _ in unsigned)),
        "word": _every_other_run(pre_tokenizers.Whitespace(), solid),
        "digit": _every_other_run(pre_tokenizers.Digits(), solid),
        "normalised": touched_by_nfc(normalizers.NFKD().normalize_str),
    }
    classes |= {name: regex.findall(rf"\p{{GCB={name}}}", assigned) for name in _SETTLED}
    classes |= _grapheme_classes()
    return {name: _ranges(characters) for name, characters in classes.items()}


@cache
def lower_cases() -> dict[str, str]:
    characters = every_character()[1:]
    lowered = normalizers.Lowercase().normalize_str("\0".join(characters)).split("\0")
    return {old: new for old, new in zip(characters, lowered, strict=True) if old != new}


def _grapheme_classes() -> dict[str, list[str]]:
    """Find the library's classes of graphemes, by where its Precompiled stage drops a mark.

    Precompiled drops the marks after a character that it replaces, if that starts a grapheme.
    """
    rules = SentencePieceNormalizer(rule_name="nfkc_cf").serialized_normalizer_spec()
    replace = normalizers.Precompiled(NormalizerSpec.FromString(rules).precompiled_charsmap)

    def results(characters: list[str], template: str) -> Iterable[tuple[str, str]]:
        lines = replace.normalize_str("\n".join(map(template.format, characters))).split("\n")
        return zip(characters, lines, strict=True)

    def joining(characters: list[str], template: str) -> list[str]:
        """Give those that make the template's last character part of an earlier grapheme."""
        return [one for one, line in results(characters, template + _ACUTE) if line[-1] == _ACUTE]

    tried = regex.findall(
        r"[^\p{Cc}\p{UIdeo}\p{GCB=LV}\p{GCB=LVT}\U00020000-\U0003ffff]", every_character()
    )
    attaching = [one for one, line in results(tried, "A{}") if line == "a"]
    return {
        "attaches": attaching,
        "Prepend": joining(tried, "{}A"),
        "pictograph": joining(tried, f"{{}}{_JOINER}™"),
        "consonant": joining(tried, f"{{}}{_VIRAMA}{_QA}"),
        "Extend": joining(attaching, f"™{{}}{_JOINER}™"),
        "linker": joining(attaching, f"{_KA}{{}}{_QA}"),
        "joins": joining(attaching, f"{_KA}{{}}{_VIRAMA}{_QA}"),
    }


def _bert(only: str) -> normalizers.Normalizer:
    steps = ("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
    return normalizers.BertNormalizer(**{step: step == only for step in steps})


def _every_other_run(splitter: pre_tokenizers.PreTokenizer, characters: str) -> str:
    """Give the characters in a splitter's class. The first of `characters` must be outside it."""
    return "".join(run for run, _ in splitter.pre_tokenize_str(characters)[1::2])


def _ranges(characters: Iterable[str]) -> Ranges:
    numbered = enumerate(sorted(map(ord, characters)))
    runs = (list(run) for _, run in groupby(numbered, lambda pair: pair[1] - pair[0]))
    return [(run[0][1], run[-1][1]) for run in runs]

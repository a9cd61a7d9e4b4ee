"""Which tokens do two vocabularies share? Tokens are the same when their bytes are."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ...progress import Progress, ignore_progress
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import is_whole_text

_LONGEST_LENGTH = 12
_TOKENS_A_REPORT = 8192
# Where the first word of a letter's Unicode name is not its script's usual name.
_SCRIPTS = {"CJK": "Han", "IDEOGRAPHIC": "Han", "KATAKANA-HIRAGANA": "Katakana"}


class Entry(NamedTuple):
    """One string of bytes, with its id in each vocabulary that has it."""

    data: bytes
    id_a: int | None
    id_b: int | None
    script: str

    @property
    def group(self) -> str:
        return "only_b" if self.id_a is None else "only_a" if self.id_b is None else "shared"


@dataclass(frozen=True)
class Overlap:
    a: Tokenizer
    b: Tokenizer
    entries: tuple[Entry, ...]
    # Under shared, only_a, only_b, and renumbered: shared, but with another id.
    counts: dict[str, int]
    by_script: dict[str, dict[str, int]]
    by_length: dict[str, dict[str, int]]


def overlap(a: Tokenizer, b: Tokenizer, progress: Progress = ignore_progress) -> Overlap:
    """Match the tokens of two vocabularies by their bytes, and count them by script and length."""
    entries = []
    every = a.id_of | b.id_of
    for done, data in enumerate(every):
        if done % _TOKENS_A_REPORT == 0:
            progress("Comparing tokens", done, len(every))
        entries.append(Entry(data, a.id_of.get(data), b.id_of.get(data), script_of(data)))
    by_script = _counts_by(entries, lambda entry: entry.script)
    by_length = _counts_by(sorted(entries, key=lambda entry: len(entry.data)), _length_name)
    largest_first = sorted(by_script.items(), key=lambda item: -sum(item[1].values()))
    return Overlap(a, b, tuple(entries), _counts(entries), dict(largest_first), by_length)


def script_of(data: bytes) -> str:
    """Name the script of a token's first letter, or else the kind of characters that it holds.

    >>> [script_of(token.encode()) for token in (" cat", "你好", "'й", " 12", "...")]
    ['Latin', 'Han', 'Cyrillic', 'Digits', 'Signs and spaces']
    """
    if not is_whole_text(data):
        return "Part of a character"
    text = data.decode()
    script = next(filter(None, map(_script_of_letter, text)), "")
    return script or ("Digits" if any(map(str.isdigit, text)) else "Signs and spaces")


@cache
def _script_of_letter(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)[0]
    name = unicodedata.name(plain, "").partition(" ")[0]
    if unicodedata.category(plain)[0] not in "LM" or name in ("COMBINING", "MODIFIER", "VARIATION"):
        return ""
    return _SCRIPTS.get(name, name.capitalize())


def _length_name(entry: Entry) -> str:
    length = len(entry.data)
    return str(length) if length < _LONGEST_LENGTH else f"{_LONGEST_LENGTH} or more"


def _counts(entries: list[Entry]) -> dict[str, int]:
    counts = dict.fromkeys(("shared", "only_a", "only_b", "renumbered"), 0)
    for entry in entries:
        counts[group := entry.group] += 1
        counts["renumbered"] += group == "shared" and entry.id_a != entry.id_b
    return counts


def _counts_by(entries: list[Entry], key: Callable[[Entry], str]) -> dict[str, dict[str, int]]:
    classes: dict[str, list[Entry]] = {}
    for entry in entries:
        classes.setdefault(key(entry), []).append(entry)
    return {name: _counts(members) for name, members in classes.items()}

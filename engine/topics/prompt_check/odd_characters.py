"""Characters that a reader cannot see, or takes for others, but that change the tokens."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

from ...tokenizers.base import Tokenizer
from .traps import INVISIBLE, LOOK_ALIKE, Fix, Trap

# Joiners and selectors do real work inside emoji, and in scripts such as Persian and Hindi.
_AT_WORK = (
    r"\p{Extended_Pictographic}(?:\p{Emoji_Modifier}|[\ufe0e\ufe0f]|\u200d\p{Extended_Pictographic}"
    r"|[\U000e0020-\U000e007e]{4,6}\U000e007f)+|[#*0-9]\ufe0f\u20e3"
    r"|(?<=[[\p{L}\p{M}]--[\p{Latin}\p{Cyrillic}\p{Greek}\p{Han}]])[\u200c\u200d]"
)
_UNSEEN = r"[[\p{Cc}\p{Z}\p{Default_Ignorable_Code_Point}]--[ \t\n]]"
_INVISIBLE = regex.compile(rf"{_AT_WORK}|(?P<unseen>{_UNSEEN})", regex.V1)
_LINE_BREAKS = "\r\v\f\x85\u2028\u2029"
# Escape starts a terminal's colour code, and the selectors choose a symbol's shape.
_MEANT = "\x1b\ufe0e\ufe0f"
# Thai marks word ends with invisible characters, and Hebrew and Arabic their direction.
_OTHER_SCRIPT = regex.compile(r"[\p{L}--[\p{Latin}\p{Cyrillic}\p{Greek}]]", regex.V1)
_NEARBY = 20
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_OTHER_ALPHABET = regex.compile(r"[\p{Cyrillic}\p{Greek}\p{Armenian}\p{Cherokee}]")
_LATIN = regex.compile(r"\p{Latin}")
# Scientists write TNFα and ρgh. Only omicron is no use as a symbol.
_GREEK_SYMBOL = regex.compile("[α-ξπ-ω]")
# Ligatures, full-width and mathematical letters and digits, and typographer's punctuation.
_STYLED = regex.compile(
    r"(?P<ligature>[\ufb00-\ufb06])|(?P<symbol>[\U0001d400-\U0001d7ff])"
    r"|[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a‘’“”‐‑−]"
    r"|\p{Latin}[\u0300-\u036f]{1,30}"  # normalising a longer run takes quadratic time
)
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‐‑−", "''\"\"---")
_SPOKEN = {" ": "a space", "\n": "a line break"}


@dataclass(frozen=True)
class OddCharacter:
    start: int
    found: str
    # What a reader takes it for; nothing, for most invisible ones.
    plain: str
    # Whether nobody would have put it there on purpose.
    certain: bool
    # Whether the plain form would lose something, so that it is not offered.
    meaningful: bool = False


def odd_character_traps(tokenizer: Tokenizer, text: str) -> tuple[Iterator[Trap], Iterator[Trap]]:
    """Find invisible characters, and then look-alikes, with one trap for each character."""
    return (
        _as_traps(tokenizer, INVISIBLE, invisible_characters(text)),
        _as_traps(tokenizer, LOOK_ALIKE, look_alikes(text)),
    )


def invisible_characters(text: str) -> Iterator[OddCharacter]:
    for match in _INVISIBLE.finditer(text):
        found, start = match["unseen"], match.start()
        if not found:
            continue
        if unicodedata.category(found) == "Zs":
            yield OddCharacter(start, found, " ", certain=_parts_plain_words(text, start))
        elif found in _LINE_BREAKS:
            plain = "" if text.startswith("\r\n", start) else "\n"
            yield OddCharacter(start, found, plain, certain=False)
        else:
            nearby = text[max(start - _NEARBY, 0) : start + _NEARBY]
            meant = found in _MEANT or bool(_OTHER_SCRIPT.search(nearby))
            yield OddCharacter(start, found, "", certain=not meant, meaningful=meant)


def _parts_plain_words(text: str, position: int) -> bool:
    """Tell whether a no-break space is out of place: not beside a number, sign or short word."""
    around = text[max(position - 3, 0) : position] + text[position + 1 : position + 2]
    return len(around) == 4 and around.isascii() and around.isalpha() and around[1:].islower()


def look_alikes(text: str) -> Iterator[OddCharacter]:
    """Find characters that only look like plain ones.

    A Cyrillic or Greek letter counts only in a word that it makes look wholly Latin.
    """
    for match in _STYLED.finditer(text):
        plain = unicodedata.normalize("NFKC", match[0].translate(_PLAIN_PUNCTUATION))
        if plain != match[0]:
            certain, meaningful = bool(match["ligature"]), bool(match["symbol"])
            yield OddCharacter(match.start(), match[0], plain, certain, meaningful)
    if not _OTHER_ALPHABET.search(text):
        return
    words = [word for word in _WORD.finditer(text) if _OTHER_ALPHABET.search(word[0])]
    uses_that_alphabet = any(len(word[0]) > 1 and not _LATIN.search(word[0]) for word in words)
    for word in words:
        strangers = list(_OTHER_ALPHABET.finditer(word[0]))
        if not _LATIN.search(word[0]) or not all(_latin_homoglyph(one[0]) for one in strangers):
            continue
        # Russian adds its own endings to Latin words, and a Russian word may have a Latin typo.
        native = uses_that_alphabet and (
            strangers[-1].end() == len(word[0]) or 2 * len(strangers) > len(word[0])
        )
        for letter in strangers:
            meant = native or bool(_GREEK_SYMBOL.match(letter[0]))
            start = word.start() + letter.start()
            yield OddCharacter(start, letter[0], _latin_homoglyph(letter[0]), not meant, meant)


def _as_traps(tokenizer: Tokenizer, kind: str, found: Iterable[OddCharacter]) -> Iterator[Trap]:
    groups: dict[tuple[str, bool, bool], list[OddCharacter]] = {}
    for odd in found:
        groups.setdefault((odd.found, odd.certain, odd.meaningful), []).append(odd)
    for (characters, certain, meaningful), group in groups.items():
        spans = tuple((odd.start, odd.start + len(characters)) for odd in group)
        plain = group[0].plain
        if tokenizer.encode(characters) == tokenizer.encode(plain) != []:
            continue  # the tokeniser's normaliser already makes them the same
        seen = f"looks like {_SPOKEN.get(plain, f'“{plain}”')}" if plain else "does not show"
        why = f"{name_of(characters)} {seen}, but it changes the tokens."
        if characters == "\r" and not plain:
            why = "Each line ends as on Windows, in a carriage return, which changes the tokens."
        if not certain:
            why += " It may well be meant."
        edits = tuple((*span, odd.plain) for span, odd in zip(spans, group, strict=True))
        fix = Fix("Use the plain form" if plain else "Remove it", edits)
        yield Trap(kind, spans, why, certain, () if meaningful else (fix,))


def name_of(characters: str) -> str:
    """Give the code point and Unicode's name of the last character.

    >>> name_of("\\u200b"), name_of("\\r")
    ('U+200B zero width space', 'U+000D control character')
    """
    last = characters[-1]
    return f"U+{ord(last):04X} {unicodedata.name(last, 'control character').lower()}"


@lru_cache(maxsize=1024)
def _latin_homoglyph(letter: str) -> str:
    """Find the Latin lookalike of `letter` in Unicode's table of confusables (UTS #39)."""
    from confusable_homoglyphs import confusables

    homoglyphs = [
        homoglyph["c"]
        for found in confusables.is_confusable(letter, preferred_aliases=["latin"]) or ()
        for homoglyph in found["homoglyphs"]
        if homoglyph["c"].isascii() and homoglyph["c"].isalpha()
    ]
    # The table folds I into l.
    return "I" if homoglyphs[:1] == ["l"] and letter.isupper() else "".join(homoglyphs[:1])

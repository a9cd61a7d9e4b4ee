"""Which characters each library counts as letters, numbers and so on.

Each library follows its own version of Unicode, and a browser yet another. So the browser's encoder
is given the classes, as found by running the library over every character.
"""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import pairwise

# Outside these are only surrogates, private use and unassigned planes.
_BLOCKS = ((0, 0xD800), (0xF900, 0x40000), (0xE0000, 0xE0200))
# Two combining marks that sort before and after every other.
_FIRST_MARK = "\u0334"
_LAST_MARK = "\u0345"

# Not classes of Unicode: what the stages Digits and NFC act on.
DIGITS = "Digits"
NFC = "NFC"


@cache
def class_in_tokenizers(name: str) -> str:
    """Spell a class as the inside of a pattern's brackets, such as '0-9²-³…' for N."""
    from tokenizers import Regex, normalizers, pre_tokenizers

    if name == NFC:
        return _ranges(touched_by_nfc(normalizers.NFD().normalize_str))
    if name == DIGITS:
        runs = pre_tokenizers.Digits().pre_tokenize_str(every_character())
        return _ranges("".join(run for run, _ in runs[1::2]))
    others = normalizers.Replace(Regex(rf"\P{{{name}}}+"), "")
    return _ranges(others.normalize_str(every_character()))


@cache
def class_in_tiktoken(name: str) -> str:
    """Spell a class as `class_in_tokenizers` does, but as tiktoken understands it."""
    import tiktoken

    if name == NFC:  # which Python does for it
        return _ranges(touched_by_nfc(partial(unicodedata.normalize, "NFD")))
    ranks = {bytes([byte]): byte for byte in range(256)}
    only = tiktoken.Encoding(
        name, pat_str=rf"\p{{{name}}}", mergeable_ranks=ranks, special_tokens={}
    )
    return _ranges(bytes(only.encode_ordinary(every_character())).decode())


def touched_by_nfc(decompose: Callable[[str], str]) -> list[str]:
    """List the characters that a library's normaliser may change, compose or reorder."""
    characters = every_character()[1:]
    probes = [_LAST_MARK + character + _FIRST_MARK for character in characters]
    results = decompose("\0".join(probes)).split("\0")
    changed = (old + new for old, new in zip(probes, results, strict=True) if old != new)
    return sorted(set("".join(changed)))


@cache
def every_character() -> str:
    return "".join("".join(map(chr, range(*block))) for block in _BLOCKS)


def _ranges(characters: Iterable[str]) -> str:
    code_points = list(map(ord, characters))
    gaps = [(before, after) for before, after in pairwise(code_points) if after != before + 1]
    firsts = [code_points[0], *(after for _, after in gaps)]
    lasts = [*(before for before, _ in gaps), code_points[-1]]
    return "".join(f"{chr(first)}-{chr(last)}" for first, last in zip(firsts, lasts, strict=True))

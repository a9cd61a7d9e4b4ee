"""How every picture of languages colours, words and flags them."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...pictures import bars, plots
from ...pictures.picture import footer
from ...tokenizers.catalogue import in_plain_words
from .premiums import Language, Premiums

# There are too many scripts for a colour each, so relatives share one. Hovering names the script.
_FAMILIES = {
    "Latin": "Latin",
    "Cyrillic": "Cyrillic",
    "Arabic": "Arabic",
    "Han, kana, Hangul": "Han Kana Hangul",
    "Indic and South-East Asian": "Devanagari Bengali Gujarati Gurmukhi Kannada Malayalam Oriya "
    "Sinhala Tamil Telugu Tibetan Thai Lao Khmer Myanmar",
    "Other scripts": "",
}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross")
_FLAG = "⚠ Looks cheap: text is lost"


def times(premium: float) -> str:
    return f"{premium:.1f}×"


PREMIUM_UNIT = bars.Unit(times, "{:g}×".format, "~g")


def times_as_many(premium: float) -> str:
    """Word a premium to two figures.

    >>> times_as_many(10.12), times_as_many(1.64), times_as_many(1.02)
    ('10 times as many', '1.6 times as many', 'about as many')
    """
    number = f"{premium:.0f}" if premium >= 9.95 else f"{premium:.2g}"
    return "about as many" if number == "1" else f"{number} times as many"


def source_footer(*each: Premiums) -> str:
    source = each[0].source
    credit = " (Federmann, Kocmi and Xin, 2022)" if each[0].shipped else ""
    return footer(tokenizer=" and ".join(x.tokenizer for x in each), measured_on=source + credit)


def by_family(languages: Sequence[Language]) -> Iterator[tuple[str, str, str, list[Language]]]:
    """Group languages by family of scripts, and give each family's name, colour and symbol."""
    family_of = {script: name for name, scripts in _FAMILIES.items() for script in scripts.split()}
    for name, colour, symbol in zip(_FAMILIES, plots.PALETTE, _SYMBOLS, strict=True):
        if members := [x for x in languages if family_of.get(x.script, "Other scripts") == name]:
            yield name, colour, symbol, members


def hover(members: Sequence[Language], values: Sequence[str]) -> dict[str, Any]:
    """Give the keys with which a trace names each language on hovering, and on a click."""
    lines = (
        (f"{x.name}: {value}", f"{x.script} script", x.counts.warning or "")
        for x, value in zip(members, values, strict=True)
    )
    return {
        "customdata": [x.code for x in members],
        "hovertext": ["<br>".join(map(plots.literal, filter(None, each))) for each in lines],
        "hoverinfo": "text",
    }


def flags(x: Sequence[float], y: Sequence[float]) -> plots.Trace:
    """Cross out the points of languages that lose text."""
    cross = {"symbol": "x-thin", "size": 7, "line": {"width": 2, "color": "#e02d3c"}}
    return plots.points(_FLAG, x, y, cross)


def finding(each: Sequence[Premiums], code: str, *, plainly: bool = False) -> str:
    """State one language's premium under each tokeniser, as a sentence with no full stop.

    Said `plainly`, it describes the tokenisers in place of naming them.
    """
    first, *others = each
    language, baseline = first.language(code), first.baseline
    if language is baseline:
        return f"{baseline.name} is what the other languages are measured against"
    subject = in_plain_words(first.tokenizer) if plainly else f"the {first.tokenizer} tokeniser"
    sentence = (
        f"With {subject}, {language.name} takes "
        f"{times_as_many(language.premium)} tokens as {baseline.name}{_doubt(language)}"
    )
    for premiums in others:
        other = premiums.language(code)
        name = in_plain_words(premiums.tokenizer) if plainly else premiums.tokenizer
        sentence += f"; with {name}, {times_as_many(other.premium)}{_doubt(other)}"
    return sentence


def _doubt(language: Language) -> str:
    warning = language.counts.warning
    return f" (too cheap to be true: {warning})" if warning else ""

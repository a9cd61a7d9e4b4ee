"""A few languages as labelled bars, under one tokeniser or two."""

from collections.abc import Sequence

from ...pictures import bars, parts, plots
from ...pictures.picture import Picture
from .labels import PREMIUM_UNIT, finding, source_footer
from .premiums import Language, Premiums

# Much spoken, and each in a script of its own, but for German.
_USUAL = ("eng", "deu", "rus", "arb", "zho-CN", "hin", "tam")


def usual_handful(premiums: Premiums, chosen: Language) -> list[str]:
    """Choose the codes of a few widely spoken languages, or else of the text's costliest."""
    codes = [code for code in _USUAL if premiums.find(code)]
    if len(codes) < 3:
        codes = [language.code for language in premiums.languages[: len(_USUAL)]]
    return list(dict.fromkeys([premiums.baseline.code, *codes, chosen.code]))


def handful_picture(each: Sequence[Premiums], codes: Sequence[str]) -> Picture:
    """Draw a bar for each language and tokeniser. `codes` must name at least one language."""
    first = each[0]
    shown = [language for language in reversed(first.languages) if language.code in codes]
    by_tokenizer = [[premiums.language(one.code) for one in shown] for premiums in each]
    flagged = [any(one.counts.warning for one in row) for row in zip(*by_tokenizer, strict=True)]
    labels = [f"⚠ {x.name}" if flag else x.name for x, flag in zip(shown, flagged, strict=True)]
    series = [
        bars.Series([one.premium for one in languages], colour, premiums.tokenizer)
        for premiums, languages, colour in zip(each, by_tokenizer, plots.PALETTE, strict=False)
    ]
    drawn = bars.on_one_scale(
        [bars.Chart(labels, series)],
        title=f"Tokens, against {first.baseline.name}'s",
        label_title="Language",
        unit=PREMIUM_UNIT,
    )
    if any(flagged):
        warning = "⚠ Too cheap to be true: text is turned into unknown tokens, or thrown away."
        drawn.append(parts.legend(warning))
    costliest = next((one for one in reversed(shown) if one is not first.baseline), first.baseline)
    columns = ["code", "language", *(f"premium under {premiums.tokenizer}" for premiums in each)]
    rows = [
        (row[0].code, row[0].name, *(one.premium for one in row))
        for row in zip(*by_tokenizer, strict=True)
    ]
    return Picture([finding(each, costliest.code)], drawn, source_footer(*each), columns, rows)

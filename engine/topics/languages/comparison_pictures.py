"""Each language's premium under one tokeniser against its premium under another."""

from collections.abc import Mapping, Sequence

from ...pictures import parts, plots
from ...pictures.picture import Picture
from ...shared_cache import cached_on_owner
from .labels import by_family, flags, hover, source_footer, times
from .premiums import Language, Premiums


@cached_on_owner(8)
def comparison_picture(first: Premiums, second: Premiums, chosen: Language) -> Picture:
    """Plot each language's premium under the second tokeniser against that under the first."""
    other = {language.code: language for language in second.languages}
    baseline = first.baseline.name

    def where(members: Sequence[Language]) -> tuple[list[float], list[float]]:
        return [x.premium for x in members], [other[x.code].premium for x in members]

    values = [x.premium for x in (*first.languages, *second.languages)]
    ends = [min(values), max(values)]
    data = [plots.line("The same with both", ends, ends, {"dash": "dot", "color": plots.GREY})]
    for name, colour, symbol, members in by_family(first.languages):
        marker = {"color": colour, "symbol": symbol, "size": 9, "opacity": 0.85}
        both = [f"{times(x.premium)} against {times(other[x.code].premium)}" for x in members]
        data.append(plots.points(name, *where(members), marker, **hover(members, both)))
    if flagged := [x for x in first.languages if x.counts.warning or other[x.code].counts.warning]:
        data.append(flags(*where(flagged)))
    ring = {"symbol": "circle-open", "size": 20, "color": plots.RED, "line": {"width": 3}}
    data.append(plots.points(chosen.name, *where([chosen]), ring))
    log = {"type": "log", "tickvals": [0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32], "ticksuffix": "×"}
    layout = {
        "xaxis": plots.axis(f"Tokens against {baseline}'s, with {first.tokenizer}", **log),
        "yaxis": plots.axis(f"With {second.tokenizer}", **log),
    }
    fair = [x for x in first.languages if x not in flagged and x is not first.baseline]
    lower = sum(other[x.code].premium < x.premium for x in fair)
    share = f"{lower} of {parts.counted(len(fair), 'language')}"
    title = (
        f"Against {baseline}, {share} cost{'s' if lower == 1 else ''} less with "
        f"{second.tokenizer} than with {first.tokenizer}"
    )
    if flagged:
        title += f", leaving out {len(flagged)} that lose text"
    pairs = ((x, other[x.code]) for x in first.languages)
    rows = [
        (x.code, x.name, x.premium, y.premium, x.counts.warning, y.counts.warning) for x, y in pairs
    ]
    names = first.tokenizer, second.tokenizer
    headings = [f"{what} under {name}" for what in ("premium", "warning") for name in names]
    labels = [
        plots.point_label(x.code, f"{x.name}: {times(x.premium)} → {times(other[x.code].premium)}")
        for x in dict.fromkeys([chosen, *_telling(fair, other)])
    ]
    drawn = plots.plot(data, layout, description=title, height=27, pick="language", labels=labels)
    legend = f"Below the dotted line, {second.tokenizer} is the fairer. Each tick doubles the last."
    return Picture(
        [title],
        [drawn, parts.legend(legend)],
        source_footer(first, second),
        ["code", "language", *headings],
        rows,
    )


def _telling(languages: Sequence[Language], other: Mapping[str, Language]) -> list[Language]:
    """Pick the costliest under each tokeniser, and those that the second helps most and least."""
    if not languages:
        return []
    by_change = sorted(languages, key=lambda x: other[x.code].premium / x.premium)
    return [
        max(languages, key=lambda x: x.premium),
        max(languages, key=lambda x: other[x.code].premium),
        by_change[0],
        by_change[-1],
    ]

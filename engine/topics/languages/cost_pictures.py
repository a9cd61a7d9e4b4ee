"""What one language's premium means in practice, and parallel text cut into tokens."""

from collections.abc import Sequence

from ...files.parallel import ParallelText
from ...pictures import parts
from ...pictures.parts import Inline, Part, counted
from ...pictures.picture import Picture
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.clusters import clusters_of
from .labels import source_footer, times
from .premiums import Language, Premiums, Usage

_CUT_LANGUAGES = 16
_CUT_CHARACTERS = 300


def consequences_picture(premiums: Premiums, chosen: Language, usage: Usage) -> Picture:
    """Set a document's cost, room and time in one language beside those in the baseline."""
    sides = [(x.name, usage.consequences(x.premium)) for x in (premiums.baseline, chosen)]
    drawn = [parts.columns(*([parts.heading(name), _stats(*figures)] for name, figures in sides))]
    if chosen.counts.warning:
        warning = f"⚠ Do not trust these figures for {chosen.name}: {chosen.counts.warning}."
        drawn.append(parts.text(warning, style="note"))
    assumed = (
        f"For a document of {usage.tokens:,.0f} tokens in {premiums.baseline.name}, at "
        f"${usage.price:,.12g} a million tokens, with a window of {usage.context:,.0f} tokens, "
        f"writing {usage.speed:,.12g} tokens a second."
    )
    title = (
        f"In {chosen.name} the same document costs {times(chosen.premium)} as much, takes "
        f"{times(chosen.premium)} as long to write, and fills {times(chosen.premium)} the room"
    )
    return Picture(
        [title],
        [*drawn, parts.legend(assumed)],
        source_footer(premiums),
        ["language", "tokens", "cost", "documents in the window", "seconds to generate"],
        [(name, *figures) for name, figures in sides],
    )


def languages_table(languages: Sequence[Language]) -> Part:
    rows: list[Sequence[Inline]] = [
        (x.name, x.script, round(x.premium, 2), x.counts.warning and f"⚠ {x.counts.warning}")
        for x in languages
    ]
    width = 4 if any(x.counts.warning for x in languages) else 3
    return parts.table(
        ["Language", "Script", "Times as many tokens", "Warning"][:width],
        (row[:width] for row in rows),
    )


def passage_picture(tokenizer: Tokenizer, parallel: ParallelText, premiums: Premiums) -> Picture:
    """Draw the first line of each language as tokens, cheapest first."""
    lines = {column.code: column.lines for column in parallel.columns}
    shown = premiums.languages[::-1][:_CUT_LANGUAGES]
    cut = [clusters_of(tokenizer, lines[x.code][0], up_to=_CUT_CHARACTERS) for x in shown]
    columns = [
        [
            parts.text(
                parts.strong(x.name),
                f" {counted(x.counts.tokens, 'token')}, {times(x.premium)}",
                f" ⚠ {x.counts.warning}" if x.counts.warning else "",
            ),
            parts.clusters(tokenizer, clusters),
        ]
        for x, clusters in zip(shown, cut, strict=True)
    ]
    legend = []
    if any(len(cluster.ids) > 1 for clusters in cut for cluster in clusters):
        legend.append("Stripes are several tokens that share one character.")
    if len(shown) < len(lines) or any(
        len(x) > 1 or len(x[0]) > _CUT_CHARACTERS for x in lines.values()
    ):
        legend.append(f"All is counted, but only the start of {len(shown)} languages is drawn.")
    baseline, costliest = premiums.baseline, premiums.costliest
    title = (
        f"The same text is {counted(baseline.counts.tokens, 'token')} in {baseline.name} "
        f"and {costliest.counts.tokens:,} in {costliest.name}"
    )
    return Picture(
        [title],
        [parts.columns(*columns), *(parts.legend(one) for one in legend)],
        source_footer(premiums),
        ["language", "tokens", "premium", "warning"],
        [(x.name, x.counts.tokens, x.premium, x.counts.warning) for x in premiums.languages],
    )


def _stats(tokens: int, cost: float, fits: float, seconds: float) -> Part:
    return parts.stats(
        ("tokens", f"{tokens:,}"),
        ("cost", f"${cost:,.2f}" if cost >= 1 else f"{cost * 100:.3g}¢"),
        ("fit in the window", f"{fits:,.{1 if fits < 100 else 0}f}"),
        ("to generate", f"{seconds:,.0f} s" if seconds >= 10 else f"{seconds:.2g} s"),
    )

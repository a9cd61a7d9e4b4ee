"""Every language's premium as a sorted chart."""

import math
from collections.abc import Sequence
from typing import Any

from ...pictures import parts, plots
from ...pictures.picture import Picture
from ...shared_cache import cached_on_owner
from ...tokenizers.catalogue import in_plain_words
from .labels import by_family, finding, flags, hover, source_footer, times, times_as_many
from .premiums import Language, Premiums

# How many names fit under the chart, on a wide screen and on a phone.
_NAMES_WIDE = 44
_NAMES_NARROW = 17
# A longer name would take height from the bars.
_SHORT_NAME = 12


@cached_on_owner(8)
def premiums_picture(
    premiums: Premiums, chosen: Language, found: tuple[str, ...] = (), *, main: bool = True
) -> Picture:
    """Draw a bar for every language. Those whose codes are in `found` stand out."""
    languages, baseline, costliest = premiums.languages, premiums.baseline.name, premiums.costliest
    place = {language.code: rank for rank, language in enumerate(languages)}
    data = []
    for name, colour, _, members in by_family(languages):
        places, heights = [place[x.code] for x in members], [round(x.premium, 3) for x in members]
        opacities = [0.25 if found and x.code not in found else 1 for x in members]
        hovering = hover(members, [times(x.premium) for x in members])
        marker = {"color": colour, "opacity": opacities}
        data.append(plots.bar(name, places, heights, marker, width=0.82, **hovering))
    if flagged := [x for x in languages if x.counts.warning]:
        data.append(flags([place[x.code] for x in flagged], [x.premium for x in flagged]))
    wanted = [
        place[code] for code in (chosen.code, *found, languages[0].code, premiums.baseline.code)
    ]
    label = {"x": place[chosen.code], "y": chosen.premium, "ax": 0, "ay": -28, "arrowwidth": 1}
    text = f"<b>{plots.literal(chosen.name)} {times(chosen.premium)}</b>"
    side = "left" if place[chosen.code] < len(languages) * 0.75 else "right"
    layout = {
        "xaxis": _names_axis(languages, wanted, _NAMES_WIDE, tickangle=-45),
        "yaxis": plots.axis(
            f"Tokens, against {baseline}'s",
            ticksuffix="×",
            range=[0, languages[0].premium * 1.2],
        ),
        "annotations": [label | {"text": text, "xanchor": side}],
        "barmode": "overlay",
        "showlegend": True,
    }
    narrow = {"xaxis": _names_axis(languages, wanted, _NAMES_NARROW, tickangle=-90)}
    title = (
        f"With {in_plain_words(premiums.tokenizer)}, a typical language takes "
        f"{times_as_many(premiums.median)} tokens as {baseline}, and {costliest.name} "
        f"{times_as_many(costliest.premium)}"
    )
    if len(languages) == 2:
        title = finding([premiums], costliest.code, plainly=True)
    drawn: list[parts.Part] = [
        plots.plot(
            data,
            layout,
            description=title,
            height=30 if len(languages) > 20 else 24,
            narrow=narrow,
            pick="language" if main else None,
        )
    ]
    if flagged:
        warning = (
            f"⚠ Too cheap to be true in {parts.counted(len(flagged), 'language')}: "
            f"{premiums.tokenizer} turns text into unknown tokens, or throws it away."
        )
        drawn.append(parts.text(warning, style="note"))
    headings = ["code", "language", "script", "tokens", "premium", "warning"]
    rows = [
        (x.code, x.name, x.script, x.counts.tokens, x.premium, x.counts.warning) for x in languages
    ]
    return Picture([title], drawn, source_footer(premiums), headings, rows, main=main)


def _names_axis(
    languages: Sequence[Language], wanted: Sequence[int], room: int, **options: Any
) -> dict[str, Any]:
    """Name the wanted bars first, then as many others as there is room for."""
    gap, named = math.ceil(len(languages) / room), list[int]()
    short = (place for place, x in enumerate(languages) if gap == 1 or len(x.name) <= _SHORT_NAME)
    for place in (*wanted, *short):
        if all(abs(place - taken) >= gap for taken in named):
            named.append(place)
    title = f"{len(languages)} languages" + (", some named" if gap > 1 else "")
    axis = plots.label_axis(
        title,
        [languages[place].name for place in named],
        range=[-0.7, len(languages) - 0.3],
        **options,
    )
    return axis | {"tickvals": named, "ticks": "outside"}

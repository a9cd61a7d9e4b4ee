"""The recorded runs on held-out prompts, with every named model side by side."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from ...models.catalogue import MODELS
from ...models.healing.next_byte import READINGS
from ...pictures import parts, plots
from ...pictures.kinds.charts import Plot
from ...pictures.picture import Picture, footer
from .healing_pictures import READING_COLOURS
from .recorded import trailing_space_run
from .trials import PROMPT_WORDS, SIDES, Estimate

_SIDE_COLOURS = (plots.GREY, plots.ORANGE, plots.BLUE)


@cache
def loss_picture(name: str, *, main: bool = False) -> Picture:
    """Chart every model's loss and entropy on each side. The title is for the model `name`."""
    runs, run = [trailing_space_run(model) for model in MODELS], trailing_space_run(name)
    measures = {
        "Loss on the true next word: lower is better": [one.loss for one in runs],
        "Entropy of the next token: lower is more confident": [one.entropy for one in runs],
    }
    columns = []
    for heading, by_model in measures.items():
        sides = list(zip(*by_model, strict=True))
        means = [[one.mean for one in side] for side in sides]
        plot = _grouped(dict(zip(SIDES, _SIDE_COLOURS, strict=True)), means, "Bits", heading)
        for trace, side in zip(plot["data"], sides, strict=True):
            trace["error_y"] = _error_bars(side)
        columns.append([parts.heading(heading), plot])
    without, with_space, healed = (f"{side.mean:.1f}" for side in run.loss)
    figures = ["loss", "loss low", "loss high", "entropy", "entropy low", "entropy high"]
    effect = "less" if run.cost.mean > 0 else "more"
    return Picture(
        [
            f"A trailing space makes the true next word {effect} likely for {name}: {without} bits "
            f"of surprise become {with_space}, and {healed} once healed"
        ],
        [parts.columns(*columns)],
        footer(
            source=f"{run.prompts} prompts of {PROMPT_WORDS} words from micro's held-out documents",
            whiskers="95% intervals",
        ),
        ["model", "side", *figures],
        [
            (one.model, side, *loss, *entropy)
            for one in runs
            for side, loss, entropy in zip(SIDES, one.loss, one.entropy, strict=True)
        ],
        main=main,
    )


@cache
def cut_words_picture(name: str, *, main: bool = False) -> Picture:
    """Chart how many cut words every model gets right. The title is for the model `name`."""
    runs, run = [trailing_space_run(model) for model in MODELS], trailing_space_run(name)
    unhealed, _, healed = run.cut_words_right
    title = (
        f"Healing {'helps' if healed > unhealed else 'does not help'} {name} to finish cut words: "
        f"it gets the next byte right in {healed} of {run.cut_words}, against {unhealed} unhealed"
    )
    counts = list(zip(*(one.cut_words_right for one in runs), strict=True))
    colours = dict(zip(READINGS, READING_COLOURS, strict=True))
    plot = _grouped(colours, counts, f"Right, of {run.cut_words}", title)
    for trace in plot["data"]:
        trace |= {"text": trace["y"], "textposition": "outside", "cliponaxis": False}
    plot["layout"]["yaxis"]["range"] = [0, run.cut_words * 1.08]
    return Picture(
        [title],
        [plot],
        footer(source="words cut at random in micro's held-out documents"),
        ["model", "cut words", *(reading.lower() for reading in READINGS)],
        [(one.model, one.cut_words, *one.cut_words_right) for one in runs],
        main=main,
    )


def _grouped(
    colours: dict[str, str], values: Sequence[Sequence[float]], unit: str, description: str
) -> Plot:
    places = range(len(MODELS))
    data = [
        plots.bar(name, places, heights, {"color": colour}, f"{name}: %{{y:.3~g}}<extra></extra>")
        for (name, colour), heights in zip(colours.items(), values, strict=True)
    ]
    layout = {"xaxis": plots.label_axis("Model", list(MODELS)), "yaxis": plots.axis(unit)}
    return plots.plot(data, layout, description=description, height=17)


def _error_bars(estimates: Sequence[Estimate]) -> dict[str, Any]:
    return {
        "array": [one.high - one.mean for one in estimates],
        "arrayminus": [one.mean - one.low for one in estimates],
        "color": plots.RED,
    }

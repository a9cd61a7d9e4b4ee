"""One bar for each token. The browser draws them as HTML, many times quicker than as a plot."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from . import plots
from .kinds.charts import Bars, BarSeries, Plot
from .parts import Part, percent

_MOST_TICK_STEPS = 4
# Past the longest bar, a plot needs room for its figure.
_PLOT_REACH = 1.22


@dataclass(frozen=True)
class Unit:
    """Says how Python writes a bar's value and a tick's, and how Plotly writes a tick's."""

    value: Callable[[float], str]
    tick: Callable[[float], str]
    plotly_tick: str
    finest_step: float = 0


SHARE = Unit(percent, lambda share: f"{share * 100:.3g}%", ".3~%")
COUNT = Unit("{:,.0f}".format, "{:,.0f}".format, ",~r", finest_step=1)


@dataclass(frozen=True)
class Series:
    values: Sequence[float]
    # One for all the bars, or one for each.
    colour: str | Sequence[str]
    # For the key, where a label has several bars.
    name: str = ""
    # What to write beside each bar, if not its value.
    shown: Sequence[str] = ()


@dataclass(frozen=True)
class Chart:
    labels: Sequence[str]
    series: Sequence[Series]


def chart(labels: Sequence[str], values: Sequence[float], colour: str | Sequence[str]) -> Chart:
    return Chart(labels, [Series(values, colour)])


def on_one_scale(
    charts: Sequence[Chart],
    *,
    title: str = "Probability",
    label_title: str = "Next token",
    unit: Unit = SHARE,
    longest: float = 0,
) -> list[Part]:
    """Draw charts with the same range and the same room for labels, so that lengths compare."""
    values = (value for one in charts for series in one.series for value in series.values)
    reach = max(longest, max(values, default=0)) or 1
    labels = [[plots.shortened(label) for label in one.labels] for one in charts]
    label_width = max((len(label) for some in labels for label in some), default=0)
    return [
        Bars(
            type="bars",
            title=title,
            label_title=label_title,
            label_width=label_width,
            reach=reach,
            ticks=[(value, unit.tick(value)) for value in ticks(reach, unit.finest_step)],
            plotly_tick=unit.plotly_tick,
            labels=some,
            series=[_series(series, unit) for series in one.series],
        )
        for one, some in zip(charts, labels, strict=True)
    ]


def counts(
    rows: Sequence[tuple[str, int]],
    label_title: str,
    colour: str | Sequence[str] = plots.BLUE,
    title: str = "Tokens",
) -> Part:
    """Draw one chart, with a bar for each row of a label and its count."""
    one = chart([label for label, _ in rows], [count for _, count in rows], colour)
    return on_one_scale([one], title=title, label_title=label_title, unit=COUNT)[0]


def ticks(reach: float, finest_step: float = 0) -> list[float]:
    """Choose round values from 0 to at most `reach`.

    >>> ticks(0.43), ticks(1), ticks(2, finest_step=1)
    ([0.0, 0.1, 0.2, 0.3, 0.4], [0.0, 0.5, 1.0], [0.0, 1.0, 2.0])
    """
    power = 10.0 ** math.floor(math.log10(reach / 10))
    steps = (max(power * factor, finest_step) for factor in (1, 2, 5, 10, 20, 50))
    step = next(step for step in steps if reach / step < _MOST_TICK_STEPS + 1 - 1e-9)
    return [float(f"{n * step:.3g}") for n in range(math.floor(reach / step + 1e-9) + 1)]


def as_plot(part: Bars) -> Plot:
    """Draw the same bars as a Plotly figure, for a notebook."""
    places = list(range(len(part["labels"])))
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": series["values"],
            "y": places,
            "text": [plots.literal(text) for text in series["shown"]],
            "textposition": "outside",
            "constraintext": "none",
            "cliponaxis": False,
            "hoverinfo": "skip",
            "marker": {"color": series["colours"]},
        }
        for series in part["series"]
    ]
    layout = {
        "xaxis": plots.axis(
            part["title"], range=[0, part["reach"] * _PLOT_REACH], tickformat=part["plotly_tick"]
        ),
        "yaxis": plots.label_axis(
            part["label_title"],
            part["labels"],
            range=[len(places) - 0.5, -0.5],
            tickfont={"family": plots.MONOSPACE},
        ),
        "showlegend": False,
        "bargap": 0.25,
    }
    return plots.plot(traces, layout, description=part["title"])


def _series(series: Series, unit: Unit) -> BarSeries:
    colour, values = series.colour, list(series.values)
    return {
        "name": series.name,
        "values": values,
        "shown": list(series.shown) or [unit.value(value) for value in values],
        "colours": [colour] * len(values) if isinstance(colour, str) else list(colour),
    }

"""Parts that show amounts: bars, shares, Plotly figures and the map of numbers."""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict


class BarSeries(TypedDict):
    name: str
    values: Sequence[float]
    shown: Sequence[str]
    colours: Sequence[str]


class Bars(TypedDict):
    type: Literal["bars"]
    title: str
    label_title: str
    # In characters.
    label_width: int
    # The value of a bar of full length.
    reach: float
    ticks: Sequence[tuple[float, str]]
    plotly_tick: str
    labels: Sequence[str]
    series: Sequence[BarSeries]


class Shares(TypedDict):
    type: Literal["shares"]
    # A label, its share, that share in words, and a colour.
    items: Sequence[tuple[str, float, str, str]]


class PlotLabel(TypedDict):
    """Labels one of a plot's points, or else the place at `x` and `y`."""

    text: str
    point: int | str | None
    x: float | None
    y: float | None
    # A sentence under the text.
    note: NotRequired[str]


class Plot(TypedDict):
    """Describes a Plotly figure. `data`, `layout` and `narrow` follow Plotly's own schema."""

    type: Literal["plot"]
    data: Sequence[dict[str, Any]]
    layout: dict[str, Any]
    description: str
    height: float
    narrow: dict[str, Any]
    pick: str | None
    y_frames: Sequence[Sequence[str]] | None
    labels: Sequence[PlotLabel]


class NumberMap(TypedDict):
    type: Literal["number_map"]
    # A digit for each number from 0. Its bit n is a boundary with n + 1 digits after it.
    kinds: str
    colours: Sequence[str]
    description: str

"""Plotly figures as plain data, which is many times quicker to make than `graph_objects`.

Text, grid and background colours are left to whoever draws them, so one figure serves both themes.
"""

import base64
import html
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from .kinds import Part
from .kinds.charts import Plot, PlotLabel
from .parts import columns

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# From the Okabe-Ito palette, which colour-blind readers can tell apart, on light and on dark.
BLUE = "#2f86c9"
ORANGE = "#e69f00"
GREEN = "#009e73"
PINK = "#cc79a7"
RED = "#d55e00"
GREY = "#8a94a3"
PALETTE = (BLUE, ORANGE, GREEN, PINK, RED, GREY)
MONOSPACE = 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace'

_LONGEST_TICK = 24
_PACKED_ONE = 127

Trace = dict[str, Any]
_Values = Iterable[float]


def plot(
    data: Sequence[dict[str, Any]],
    layout: dict[str, Any],
    *,
    description: str,
    height: float = 20,
    narrow: dict[str, Any] | None = None,
    pick: str | None = None,
    y_frames: Sequence[Sequence[str]] | None = None,
    labels: Sequence[PlotLabel] = (),
) -> Plot:
    """Make a part from Plotly's traces and layout. The static site draws only bar and scatter.

    `height` is in em, and `narrow` replaces keys of the layout on a phone.
    A click on a point sets the view's parameter `pick` to the point's first `customdata`.
    It also pins the point's `text`, or the first line of its `hovertext`, to it as a label.
    `labels` are those that are there from the start, the most telling first.
    `y_frames[step][trace]` replaces a trace's y in an animation, with `packed` values.
    """
    return {
        "type": "plot",
        "data": data,
        "layout": layout,
        "description": description,
        "height": height,
        "narrow": narrow or {},
        "pick": pick,
        "y_frames": y_frames,
        "labels": labels,
    }


def line(name: str, x: _Values, y: _Values, style: Trace, hover: str = "", **more: Any) -> Trace:
    """Make a trace of a line. `hover` is Plotly's `hovertemplate`, and `more` its other keys."""
    return {"type": "scatter", "mode": "lines", "line": style, **_trace(name, x, y, hover), **more}


def points(name: str, x: _Values, y: _Values, style: Trace, hover: str = "", **more: Any) -> Trace:
    """Make a trace of points, with the arguments of `line`."""
    drawn = {"type": "scatter", "mode": "markers", "marker": style}
    return {**drawn, **_trace(name, x, y, hover), **more}


def bar(name: str, x: _Values, y: _Values, style: Trace, hover: str = "", **more: Any) -> Trace:
    """Make a trace of upright bars, with the arguments of `line`."""
    return {"type": "bar", "marker": style, **_trace(name, x, y, hover), **more}


def _trace(name: str, x: _Values, y: _Values, hover: str) -> Trace:
    named = {"name": literal(name)} if name else {}
    hovering = {"hovertemplate": hover} if hover else {"hoverinfo": "skip"}
    return {**named, "x": list(x), "y": list(y), **hovering}


def level(y: float, **style: Any) -> dict[str, Any]:
    """Make a dotted line across a plot, for its layout's `shapes`."""
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
    return {"type": "line", "line": {"dash": "dot", "width": 1, **style}, **across}


def point_label(point: int | str, text: str) -> PlotLabel:
    """Label the point whose first `customdata` is `point`, and follow it in an animation.

    The browser finds each label a free place. `text` is shown as it is.
    """
    return {"text": text, "point": point, "x": None, "y": None}


def place_label(x: float, y: float, text: str) -> PlotLabel:
    """Label a place, given in the data's own units even on a log axis."""
    return {"text": text, "point": None, "x": x, "y": y}


def packed(values: "ArrayLike") -> str:
    """Pack numbers from -1 to 1 into a byte each, to the nearest 1/127, as base64.

    >>> unpacked(packed([-1, 0.08, 1]))
    [-1.0, 0.079, 1.0]
    """
    import numpy as np  # slow to import, and the first page does without it

    coarse = (np.asarray(values, np.float32) * _PACKED_ONE).round().astype(np.int8)
    return base64.b64encode(coarse.tobytes()).decode()


def unpacked(values: str) -> list[float]:
    import numpy as np

    coarse = np.frombuffer(base64.b64decode(values), np.int8)
    return [round(value / _PACKED_ONE, 3) for value in coarse.tolist()]


def at_step(part: Part, step: int) -> Part:
    """Give a part as one step of an animation shows it."""
    if part["type"] == "columns":
        return columns(*([at_step(one, step) for one in panel] for panel in part["columns"]))
    if part["type"] != "plot" or not part["y_frames"]:
        return part
    moved = zip_longest(part["data"], part["y_frames"][step])
    data = [trace | {"y": unpacked(y)} if y else trace for trace, y in moved]
    still: Plot = {**part, "data": data, "y_frames": None}
    return still


def literal(text: str) -> str:
    """Escape a user's text, in which Plotly would read tags, entities and %{…}."""
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": literal(title)}, "fixedrange": True, **options}


def shortened(label: str) -> str:
    return label[: _LONGEST_TICK - 1] + "…" if len(label) > _LONGEST_TICK else label


def label_axis(title: str, labels: Sequence[str], **options: Any) -> dict[str, Any]:
    """Make an axis with labels at 0, 1, 2…, so that equal or numeric ones keep their places."""
    return axis(
        title,
        tickvals=list(range(len(labels))),
        ticktext=[literal(shortened(label)) for label in labels],
        showgrid=False,
        zeroline=False,
        ticklabelstandoff=4,
        **options,
    )

"""Any picture as a Plotly figure, for those who want to restyle it or add to it."""

import math
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import cycle
from typing import Any

from plotly.graph_objects import Figure, Table
from plotly.subplots import make_subplots

from .bars import as_plot, chart, on_one_scale
from .kinds.charts import Plot, PlotLabel
from .notebook import displayed
from .parts import Inline, Part, plain
from .picture import Picture
from .plots import PALETTE, literal

# How far each label stands from its point, in pixels. They take turns, so that few collide.
_LABEL_OFFSETS = ((40, 30), (-40, 55), (50, -30), (60, 80), (-50, -45), (70, 110))


def figure(picture: Picture) -> Figure:
    """Convert a picture's plots and bars to one Plotly figure, side by side under its title.

    A picture with neither gives its table, and an animation gives its last step.
    """
    still = picture.at(len(picture.frames) - 1) if picture.frames else picture
    plots = list(_plots_in(still.parts))
    whole = _side_by_side(plots) if plots else _TableFigure(picture)
    title = {"text": literal(plain(picture.title)), "subtitle": {"text": literal(still.footer)}}
    return whole.update_layout(title=title, template="plotly_white", margin={"t": 120})


class _TableFigure(Figure):  # type: ignore[misc]
    """Shows a notebook the page's own drawing, since Plotly cannot draw tokens, trees or grids."""

    def __init__(self, picture: Picture | dict[str, Any]) -> None:
        if not isinstance(picture, Picture):  # Plotly copies a figure through its class
            super().__init__(picture)
            return
        cells = [[literal(plain(cell)) for cell in row] for row in picture.rows]
        header = {"values": [literal(name) for name in picture.columns]}
        super().__init__(Table(header=header, cells={"values": list(zip(*cells, strict=True))}))
        self._picture = picture

    def _ipython_display_(self) -> None:
        if hasattr(self, "_picture"):
            import_module("IPython.display").display_html(displayed(self._picture), raw=True)
        else:
            super()._ipython_display_()


def _side_by_side(plots: Sequence[tuple[Inline, Plot]]) -> Figure:
    headings = [literal(plain(heading)) for heading, _ in plots]
    gap = min(0.18, 0.5 / len(plots))
    whole = make_subplots(cols=len(plots), subplot_titles=headings, horizontal_spacing=gap)
    for column, (_, plot) in enumerate(plots, start=1):
        layout = dict(plot["layout"])
        whole.add_traces(list(plot["data"]), rows=1, cols=column)
        whole.update_xaxes(layout.pop("xaxis", {}), col=column)
        whole.update_yaxes(layout.pop("yaxis", {}), col=column)
        for annotation in (*layout.pop("annotations", ()), *_annotations(plot)):
            whole.add_annotation(_in_column(annotation, column))
        for shape in layout.pop("shapes", ()):
            whole.add_shape(_in_column(shape, column))
        whole.update_layout(layout)
    return whole


def _in_column(item: dict[str, Any], column: int) -> dict[str, Any]:
    """Point an annotation or a shape at the numbered axes of its column in a row of plots."""
    number = str(column) if column > 1 else ""
    references = {}
    for axis in "xy":
        by_area = item.get(f"{axis}ref") in ("paper", f"{axis} domain")
        references[f"{axis}ref"] = f"{axis}{number} domain" if by_area else f"{axis}{number}"
    return item | references


def _annotations(plot: Plot) -> Iterator[dict[str, Any]]:
    for label, (across, down) in zip(plot["labels"], cycle(_LABEL_OFFSETS)):
        place = _place_of(label, plot)
        if place is None:
            continue
        for axis in "xy":
            if plot["layout"].get(f"{axis}axis", {}).get("type") == "log" and place[axis] > 0:
                place[axis] = math.log10(place[axis])
        yield {"text": literal(label["text"]), "ax": across, "ay": down, **place}


def _place_of(label: PlotLabel, plot: Plot) -> dict[str, Any] | None:
    if label["point"] is None:
        return {"x": label["x"], "y": label["y"]}
    for trace in plot["data"]:
        for index, data in enumerate(trace.get("customdata", ())):
            if (data[0] if isinstance(data, list | tuple) else data) == label["point"]:
                return {"x": trace["x"][index], "y": trace["y"][index]}
    return None


def _plots_in(parts: Sequence[Part]) -> Iterator[tuple[Inline, Plot]]:
    """Find each plot, with the heading that it stands under."""
    heading: Inline = None
    for part in parts:
        if part["type"] == "text" and part["style"] == "heading":
            heading = part["content"]
        elif part["type"] == "plot":
            yield heading, part
        elif part["type"] == "bars":
            yield heading, as_plot(part)
        elif part["type"] == "journey":
            labels = [one["label"] for one in part["candidates"]]
            chances = [one["probability"] for one in part["candidates"]]
            yield from _plots_in(on_one_scale([chart(labels, chances, PALETTE[0])]))
        elif part["type"] == "columns":
            for column in part["columns"]:
                yield from _plots_in(column)

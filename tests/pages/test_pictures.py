"""A picture, its data and its link agree: on every page, at every step.

tests/browser/test_export.py holds the downloads to what is drawn.
"""

from bisect import bisect_left
from collections import Counter

import numpy as np
import pytest

from engine.models.prefix_cache import PrefixCache
from engine.pictures import notebook, plots
from engine.pictures.figures import figure
from engine.pictures.parts import flattened, plain
from engine.pictures.picture import Frame, Picture
from tests.every_view import PATHS, link_of, views_of
from tests.visitor import Visitor


def picture_of(props):
    table, frames = props["table"], [Frame(**frame) for frame in props["frames"]]
    return Picture(
        props["title"], props["parts"], props["footer"], table["columns"], table["rows"], frames
    )


def heights(plot, trace):
    """A stretched axis has ticks of its own. There the hover gives each value, which they bound."""
    axis = plot["layout"].get("yaxis", {})
    if trace["type"] != "scatter" or "ticktext" not in axis or "customdata" not in trace:
        return trace.get("y", ())
    places, ticks = np.transpose(
        sorted(zip(axis["tickvals"], map(float, axis["ticktext"]), strict=True))
    )
    values, drawn = [data[-1] for data in trace["customdata"]], np.array(trace["y"])
    above = np.searchsorted(ticks, values).clip(1, len(ticks) - 1)
    assert ((places[above - 1] - 1e-3 <= drawn) & (drawn <= places[above] + 1e-3)).all()
    return values


def amounts_drawn(picture):
    """The length of each bar, and the value of each point that a reader can point at."""
    for part in flattened(picture.parts):
        if part["type"] == "bars":
            for series in part["series"]:
                yield from series["values"]
        elif part["type"] == "plot":
            for trace in part["data"]:
                if trace.get("hoverinfo") != "skip":
                    yield from (
                        trace["x"] if trace.get("orientation") == "h" else heights(part, trace)
                    )


def points_drawn(picture):
    """The height of each named point."""
    plots = (part for part in flattened(picture.parts) if part["type"] == "plot")
    for plot, trace in ((one, trace) for one in plots for trace in one["data"]):
        if trace["type"] == "scatter":
            for data, y in zip(trace.get("customdata", ()), heights(plot, trace), strict=False):
                yield data[0] if isinstance(data, list) else data, y


def is_among(value, numbers):
    """As far as a picture rounds it. `numbers` is sorted."""
    nearest = numbers[max(bisect_left(numbers, value) - 1, 0) :][:2]
    return any(abs(value - number) <= max(6e-4, abs(value) / 1000) for number in nearest)


def numbers_in(rows):
    return sorted(cell for row in rows for cell in row if isinstance(cell, int | float))


def faults_of(still):
    if not (plain(still.title) and still.footer and still.rows):
        yield "it lacks a title, a footer or data"
    if any(len(row) != len(still.columns) for row in still.rows):
        yield "a row of its table does not match the columns"
    numbers = numbers_in(still.rows)
    drawn = {value for value in amounts_drawn(still) if isinstance(value, int | float) and value}
    if missing := [value for value in drawn if not is_among(value, numbers)]:
        yield f"{len(missing)} of {len(drawn)} values, such as {missing[0]}, are not in its table"
    rows = {str(row[0]): row for row in still.rows}
    if len(rows) == len(still.rows):
        for point, y in points_drawn(still):
            if str(point) in rows and not is_among(y, numbers_in([rows[str(point)]])):
                yield f"point {point} is drawn at {y}, but its row is {rows[str(point)]}"
                break


@pytest.mark.slow
@pytest.mark.parametrize("path", PATHS, ids=lambda path: path or "tokens")
def test_every_picture_agrees_with_its_data_and_its_link(run_page, monkeypatch, path):
    # Or a model's last digits, and so the order of near ties, would depend on what it had cached.
    monkeypatch.setattr(PrefixCache, "longest", lambda self, ids: (0, None))
    faults, checked = [], set()
    for shown in views_of(Visitor(), path):
        widgets = [one for one in shown.view.drawing.root.widgets() if one.kind == "picture"]
        keys = Counter(widget.key for widget in widgets)
        faults += [f"{key}: links cannot tell {n} such apart" for key, n in keys.items() if n > 1]
        pictures = shown.pictures
        if Visitor().open(path, link_of(shown)).pictures != pictures:
            faults.append(f"the link {link_of(shown)} opens other pictures")
        for widget in set(widgets) - checked:
            picture = picture_of(pictures[widget.key])
            stills = [picture.at(step) for step in range(len(picture.frames))] or [picture]
            for step, still in enumerate(stills):
                faults += [f"{widget.key}, step {step}: {fault}" for fault in faults_of(still)]
            assert figure(picture).data, widget.key
            assert len(notebook.frame(picture.columns, picture.rows)) == len(picture.rows)
        checked.update(widgets)
    assert faults == []


def test_the_check_notices_a_frame_that_keeps_the_last_ones_data():
    trace = {"type": "scatter", "x": [1, 2], "y": [1, 1], "customdata": [7, 8]}
    y_frames = [[plots.packed([0.08, 1])], [plots.packed([1, 1])]]
    plot = plots.plot([trace], {}, description="", y_frames=y_frames)

    def faults(first):
        rows, frames = [(7, 1), (8, 1)], [first, Frame(["End"])]
        return list(faults_of(Picture(["End"], [plot], "Here", ["id", "y"], rows, frames).at(0)))

    assert len(faults(Frame(["Start"]))) == 2
    assert faults(Frame(["Start"], changed_columns={"y": y_frames[0][0]})) == []

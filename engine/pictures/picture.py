"""A picture: its finding, its parts, its source and its data. The browser draws and exports it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..tokenizers.text.labels import label_of
from .kinds.picture import FrameProps, PictureProps
from .parts import Inline, Part
from .plots import at_step, unpacked

_QUOTED_CHARACTERS = 70


@dataclass(frozen=True)
class Frame:
    """One step of an animation. Its parts are drawn above the picture's own.

    The footer and the data are the picture's, unless the frame gives its own.
    """

    title: Sequence[Inline]
    parts: Sequence[Part] = ()
    footer: str | None = None
    columns: Sequence[str] | None = None
    rows: Sequence[Sequence[Inline]] | None = None
    # For a long table in which little moves: a column's name, and its `plots.packed` values.
    changed_columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Picture:
    """A figure that can stand alone: its finding, its drawing, its source and its data."""

    # States the finding, so that the picture stands alone on a slide.
    title: Sequence[Inline]
    parts: Sequence[Part]
    footer: str
    # The data behind it, for the CSV download.
    columns: Sequence[str]
    rows: Sequence[Sequence[Inline]]
    frames: Sequence[Frame] = ()
    # The page's main picture is the one that the `figure` command saves.
    main: bool = False
    # With no step in the view, an animation plays from its start instead of showing its end.
    autoplay: bool = False
    # Simpler parts, which Download offers "For a slide".
    slide: Sequence[Part] = ()

    def at(self, step: int) -> "Picture":
        """Turn one step of the animation into a still picture, with that step's footer and data."""
        frame = self.frames[step]
        columns = self.columns if frame.columns is None else frame.columns
        rows = [list(row) for row in (self.rows if frame.rows is None else frame.rows)]
        for name, values in frame.changed_columns.items():
            column = columns.index(name)
            for row, value in zip(rows, unpacked(values), strict=True):
                row[column] = value
        source = self.footer if frame.footer is None else frame.footer
        drawn = [at_step(part, step) for part in (*frame.parts, *self.parts)]
        return Picture(frame.title, drawn, source, columns, rows, main=self.main)

    @cached_property
    def json(self) -> str:
        """Write the picture as the browser gets it."""
        frames = [
            FrameProps(
                title=[frame.title],
                parts=frame.parts,
                footer=frame.footer,
                columns=frame.columns,
                rows=frame.rows,
                changed_columns=frame.changed_columns,
            )
            for frame in self.frames
        ]
        props = PictureProps(
            title=[self.title],
            parts=self.parts,
            footer=self.footer,
            table={"columns": self.columns, "rows": self.rows},
            frames=frames,
            main=self.main,
            autoplay=self.autoplay,
        )
        if self.slide:
            props["slide"] = self.slide
        return json.dumps(props, separators=(",", ":"), allow_nan=False)


def footer(*, tokenizer: str = "", model: str = "", prompt: str | None = None, **more: str) -> str:
    """Write the line that says where a picture came from. Other keywords become labels too.

    >>> footer(tokenizer="gpt2", scored_on="new sums")
    'Tokeniser: gpt2 · Scored on: new sums'
    """
    named = {"Tokeniser": tokenizer, "Model": model}
    if prompt is not None:
        named["Prompt" if model else "Text"] = quoted(prompt, keep_end=bool(model))
    named |= {label.replace("_", " ").capitalize(): value for label, value in more.items()}
    return " · ".join(f"{label}: {value}" for label, value in named.items() if value)


def quoted(text: str, *, keep_end: bool) -> str:
    """Quote the start or the end of a text for a footer, showing any space at either end."""
    if len(text) > _QUOTED_CHARACTERS:
        text = f"…{text[-_QUOTED_CHARACTERS:]}" if keep_end else f"{text[:_QUOTED_CHARACTERS]}…"
    words = text.split(" ")
    # Spaces inside stay spaces; one at either end is what a reader would otherwise miss.
    shown = " ".join(label_of(word.encode("utf-8", "replace")) for word in words)
    before = "·" if shown.startswith(" ") else ""
    after = "·" if shown[1:].endswith(" ") else ""
    return f"“{before}{shown.strip(' ')}{after}”"

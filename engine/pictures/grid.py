"""Characters in fixed columns, with tokens over them. See assets/web/pictures/parts/grid.js."""

from collections.abc import Iterable, Sequence

from .kinds.grid import GridBox, GridCell, GridRow
from .parts import Part


def cell(column: int, text: str, *, highlight: bool = False) -> GridCell:
    """Put a character in a column, counted from 0."""
    return {"column": column, "text": text, "mark": highlight}


def box(first: int, last: int, ids: Sequence[int] = (), *, opaque: bool = False) -> GridBox:
    """Outline one token. An `opaque` box shows its ids, and one with no ids has no colour."""
    return {"first": first, "last": last, "ids": ids, "opaque": opaque}


def row(label: str, cells: Iterable[GridCell] = (), boxes: Iterable[GridBox] = ()) -> GridRow:
    return {"label": label, "cells": list(cells), "boxes": list(boxes)}


def grid(
    rows: Sequence[GridRow], description: str, *, headings: Sequence[str] = (), large: bool = False
) -> Part:
    """Draw rows of characters in columns. A screen reader says `description` instead."""
    return {
        "type": "grid",
        "rows": rows,
        "headings": headings,
        "description": description,
        "large": large,
    }

"""The map of the vocabulary."""

from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import TokenglassError
from ...models.base import Embeddings
from ...models.nearness import nearness
from ...models.similarity import FREQUENT_FROM, RARE_BELOW
from ...models.under_training.counts import counts_of
from ...pictures import parts, plots
from ...pictures.picture import Picture, footer
from ...pictures.scatter import TokenScatter, labels_of, marker
from ...shared_cache import cached_on_owner
from .kinds import CAPITALISED, KINDS, WORD, token_kinds
from .neighbour_pictures import NEIGHBOURS
from .projection import FlatMap, flat_map, neighbours_on_map

# A series' name, the ids of its tokens, and its marker.
_Series = tuple[str, NDArray[np.intp], dict[str, Any]]

_KIND_MARKERS = (
    marker(plots.GREY, 3.5, opacity=0.4),
    marker(plots.BLUE, 3.5, "square", 0.45),
    marker(plots.GREEN, 4.5, "triangle-up", 0.6),
    marker(plots.RED, 6, "diamond"),
    marker(plots.PINK, 6, "cross"),
    marker(plots.ORANGE, 6, "x"),
    marker(plots.RED, 11, "star"),
)
_UNCOMMON_BELOW = 100
# A group is called a dot if it spans less than this share of each axis.
_A_DOT = 0.02
_NAMED_NEIGHBOURS = 3
_NAMED_MATCHES = 4


def colourings(model: Embeddings) -> dict[str, str]:
    """List the ways in which this model's map can be coloured, the default first."""
    by_count = {"count": "Colour by training count"} if model.statistics else {}
    return by_count | {"kind": "Colour by kind of token"}


@cached_on_owner(8)
def map_picture(
    model: Embeddings, colour: str, highlighted: tuple[int, ...] = (), stride: int = 1
) -> Picture:
    """Draw every token on the flat map, with the `highlighted` ones ringed.

    The first of those is named, along with its nearest neighbours. Of the other tokens, one in
    `stride` is drawn.
    """
    if colour not in colourings(model):
        known = " or ".join(map(repr, colourings(model)))
        raise TokenglassError(f"The map of {model.name} is coloured by {known}, not {colour!r}.")
    tokenizer, flat = model.tokenizer, flat_map(model)
    decimals = 3 - int(np.floor(np.log10(max(float(np.abs(flat.places).max()), 1e-9))))
    x, y = flat.places.astype(np.float64).round(decimals).T
    counts = [counts_of(model)] if model.statistics else []
    hover = ", seen %{customdata[1]:,} times" if counts else ""
    scatter = TokenScatter(tokenizer, x, y, hover, *counts)
    groups = _by_count(model) if colour == "count" else _by_kind(model)
    outermost = _outermost_words(model, flat)
    is_drawn = np.arange(tokenizer.size) % stride == 0
    is_drawn[[*highlighted, *outermost]] = True
    groups = [(name, ids[is_drawn[ids]], style) for name, ids, style in groups]
    data = [scatter.series(name, ids, style) for name, ids, style in groups if len(ids)]

    named = list(highlighted[:_NAMED_MATCHES])
    legend: list[parts.Inline] = [
        f"Each token has {model.input_embeddings.shape[1]:,} numbers and the map has two, so it "
        f"leaves out {parts.percent(max(1 - sum(flat.shares), 0))} of how tokens differ."
    ]
    if highlighted:
        near = [other for other, _ in nearness(model, highlighted[0], NEIGHBOURS).by_embedding]
        ring = marker(plots.ORANGE, 9, "square-open") | {"line": {"width": 2}}
        data += [scatter.series("Neighbours", near, ring), *scatter.rings(highlighted)]
        is_drawn[near] = True
        named += near[:_NAMED_NEIGHBOURS]
        close = neighbours_on_map(model, highlighted[0], NEIGHBOURS)
        legend += [
            f" Of the {len(near)} nearest neighbours of ",
            parts.chip(tokenizer, highlighted[0]),
            f", {close or 'none'} {'are' if close > 1 else 'is'} among its nearest on the map.",
        ]
    labels = scatter.named([*named, *outermost])
    title = (
        f"A flat map of the model's {tokenizer.size:,} tokens shows "
        f"{parts.percent(sum(flat.shares))} of how they differ"
    )
    if colour == "count" and (unseen := _unseen_dot(model, flat)) is not None:
        middle = np.median(flat.places[unseen], axis=0).tolist()
        tokens = parts.counted(int(unseen.sum()), "token")
        labels.insert(0, plots.place_label(middle[0], middle[1], f"{tokens}, all in this dot"))
        title = f"The embeddings of the {tokens} that the model never saw are one dot"

    layout = {
        f"{axis}axis": plots.axis(
            f"{place} principal component ({parts.percent(share)})",
            fixedrange=False,
            zeroline=False,
        )
        for axis, place, share in zip("xy", ("First", "Second"), flat.shares, strict=True)
    }
    drawn = plots.plot(data, layout, description=title, height=26, pick="token", labels=labels)
    table = {
        "id": range(tokenizer.size),
        "token": labels_of(tokenizer, tokenizer.size),
        "x": x.tolist(),
        "y": y.tolist(),
        "kind": token_kinds(tokenizer),
    } | ({"training count": counts[0].tolist()} if counts else {})
    axes = "fitted to a sample of the rows" if flat.is_sampled else ""
    sample = f"one token in {stride}" if stride > 1 else ""
    return Picture(
        [title],
        [drawn, parts.legend(*legend)],
        footer(tokenizer=tokenizer.name, model=model.label, axes=axes, drawn=sample),
        list(table),
        list(compress(zip(*table.values(), strict=True), is_drawn)),
        main=True,
    )


def _outermost_words(model: Embeddings, flat: FlatMap) -> list[int]:
    """Find the word at each end of each axis, where a byte would tell a reader nothing."""
    words = np.flatnonzero(np.isin(token_kinds(model.tokenizer), (WORD, CAPITALISED)))
    if not len(words):
        return []
    places = flat.places[words]
    return [int(words[end]) for end in (*places.argmin(0), *places.argmax(0))]


def _unseen_dot(model: Embeddings, flat: FlatMap) -> NDArray[np.bool_] | None:
    """Pick out the tokens that training never saw, if they do lie in one spot."""
    unseen = counts_of(model) == 0
    if unseen.sum() < 2:
        return None
    extent = np.ptp(flat.places[unseen], axis=0) / np.ptp(flat.places, axis=0)
    return unseen if extent.max() < _A_DOT else None


def _by_count(model: Embeddings) -> list[_Series]:
    bands = np.digitize(counts_of(model), [1, RARE_BELOW, _UNCOMMON_BELOW, FREQUENT_FROM])
    styles = {
        4: (f"Seen {FREQUENT_FROM:,}+ times", marker(plots.BLUE, 4.5, "square", 0.6)),
        3: (f"{_UNCOMMON_BELOW} to {FREQUENT_FROM - 1}", marker(plots.GREY, 3.5, opacity=0.4)),
        2: (f"{RARE_BELOW} to {_UNCOMMON_BELOW - 1}", marker(plots.GREEN, 5, "triangle-up", 0.7)),
        1: (f"1 to {RARE_BELOW - 1}", marker(plots.PINK, 6, "cross")),
        0: ("Never", marker(plots.RED, 11, "diamond")),
    }
    return [(name, np.flatnonzero(bands == band), style) for band, (name, style) in styles.items()]


def _by_kind(model: Embeddings) -> list[_Series]:
    kinds = np.array(token_kinds(model.tokenizer))
    return [
        (kind, np.flatnonzero(kinds == kind), style)
        for kind, style in zip(KINDS, _KIND_MARKERS, strict=True)
    ]

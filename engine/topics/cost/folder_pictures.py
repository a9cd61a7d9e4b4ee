"""A folder's tokens as a treemap, and its costliest files."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

from ...pictures import bars, parts, plots
from ...pictures.parts import counted, percent
from ...pictures.picture import Picture, footer
from .folders import FolderCosts

# The map's sides, in about the proportion in which it is drawn.
_WIDTH = 100
_HEIGHT = 38
_MOST_TILES = 40
_MOST_TILES_INSIDE = 25
_RANKED = 10
_PATH_CHARACTERS = 24
# Tiles are pale in either theme, so that Plotly's dark labels read on them.
_TINT = 0.4


@dataclass(frozen=True)
class _Tile:
    # A folder's ends in a slash.
    name: str
    tokens: int
    x: float
    y: float
    width: float
    height: float


def folder_shown(costs: FolderCosts, inside: str) -> str:
    """Choose the folder to draw: `inside` if it exists, or the deepest that holds every file."""
    paths = [path for path, tokens in costs.files if tokens]
    within = [path for path in paths if inside.endswith("/") and path.startswith(inside)]
    shared = commonprefix(within or paths)  # noqa: RUF071 (it is cut back to a whole folder)
    return shared[: shared.rfind("/") + 1]


def treemap_picture(costs: FolderCosts, inside: str = "") -> Picture:
    """Draw two levels of the folder `inside`, which must hold at least one token."""
    files = _files_in(costs, inside)
    total = sum(files.values())
    sizes, contents = _first_level(files)
    outer = list(_tiles(sizes, _MOST_TILES, _Tile("", total, 0, 0, _WIDTH, _HEIGHT)))
    coloured = [tile.name for tile in outer if tile.name in contents][: len(plots.PALETTE) - 1]
    series: defaultdict[str, list[tuple[str, _Tile]]] = defaultdict(list)
    for tile in outer:
        key = tile.name if tile.name in coloured else ""
        if tile.name in contents:
            inner = _tiles(_first_level(contents[tile.name])[0], _MOST_TILES_INSIDE, tile)
            series[key] += [(tile.name, one) for one in inner]
        else:
            series[key].append(("", tile))
    styles = {name: (name, colour) for name, colour in zip(coloured, plots.PALETTE, strict=False)}
    styles[""] = ("the rest", plots.GREY) if coloured else ("files", plots.BLUE)
    traces = [_trace(*styles[key], series[key], inside, total) for key in styles if series[key]]
    hidden = {"visible": False}
    layout = {
        "xaxis": plots.axis("", range=[0, _WIDTH], **hidden),
        "yaxis": plots.axis("", range=[_HEIGHT, 0], **hidden),
        "barmode": "overlay",
        "uniformtext": {"mode": "hide"},
        "showlegend": bool(coloured),
        "shapes": [_outline(tile) for tile in outer if tile.name in contents],
    }
    biggest = max(sizes, key=sizes.__getitem__)
    share = f" takes the most: {percent(sizes[biggest] / total)} of {counted(total, 'token')}"
    legend = "A tile's area is its tokens." + (
        " A heavy line surrounds each folder." if contents else ""
    )
    drawn = plots.plot(
        traces, layout, description=inside + biggest + share, height=24, pick="inside"
    )
    return Picture(
        [parts.quote(inside + biggest), share],
        [drawn, parts.legend(legend)],
        _footer(costs, inside),
        ["file", "tokens"],
        [(inside + path, tokens) for path, tokens in files.items()],
        main=True,
    )


def ranking_picture(costs: FolderCosts, inside: str = "") -> Picture:
    files = list(_files_in(costs, inside).items())
    top, total = files[:_RANKED], sum(tokens for _, tokens in files)
    shortened = [
        (path if len(path) <= _PATH_CHARACTERS else f"…{path[1 - _PATH_CHARACTERS :]}", tokens)
        for path, tokens in top
    ]
    share = f", takes {top[0][1]:,} of {counted(total, 'token')}"
    return Picture(
        ["The costliest file, ", parts.quote(inside + top[0][0]), share],
        [bars.counts(shortened, "File")],
        _footer(costs, inside),
        ["file", "tokens"],
        [(inside + path, tokens) for path, tokens in files],
    )


def _files_in(costs: FolderCosts, inside: str) -> dict[str, int]:
    return {path[len(inside) :]: tokens for path, tokens in costs.files if path.startswith(inside)}


def _footer(costs: FolderCosts, inside: str) -> str:
    skipped = sum(path.startswith(inside) for path, _ in costs.skipped)
    left_out = counted(skipped, "file") if skipped else ""
    return footer(tokenizer=costs.tokenizer, source=costs.name, folder=inside, skipped=left_out)


def _first_level(files: Mapping[str, int]) -> tuple[Counter[str], dict[str, dict[str, int]]]:
    """Sum the tokens of each file and folder at the top, and list each such folder's files."""
    sizes: Counter[str] = Counter()
    contents: dict[str, dict[str, int]] = {}
    for path, tokens in files.items():
        name, slash, rest = path.partition("/")
        sizes[name + slash] += tokens
        if slash:
            contents.setdefault(name + slash, {})[rest] = tokens
    return +sizes, contents


def _tiles(sizes: Counter[str], most: int, within: _Tile) -> Iterator[_Tile]:
    import squarify

    ranked = sizes.most_common()
    if len(ranked) > most:
        others = ranked[most - 1 :]
        ranked[most - 1 :] = [(f"{len(others):,} others", sum(tokens for _, tokens in others))]
    areas = squarify.normalize_sizes([tokens for _, tokens in ranked], within.width, within.height)
    boxes = squarify.squarify(areas, within.x, within.y, within.width, within.height)
    for (name, tokens), box in zip(ranked, boxes, strict=True):
        yield _Tile(name, tokens, box["x"], box["y"], box["dx"], box["dy"])


def _trace(
    name: str, colour: str, tiles: list[tuple[str, _Tile]], inside: str, total: int
) -> dict[str, Any]:
    """Draw tiles as floating bars, which hide, export and take a click as any other plot's do."""
    pale = bytes(round(255 - (255 - level) * _TINT) for level in bytes.fromhex(colour[1:]))
    return {
        "type": "bar",
        "name": plots.literal(name),
        "x": [tile.x + tile.width / 2 for _, tile in tiles],
        "width": [tile.width for _, tile in tiles],
        "base": [tile.y for _, tile in tiles],
        "y": [tile.height for _, tile in tiles],
        "text": [f"{plots.literal(tile.name)}<br>{tile.tokens:,}" for _, tile in tiles],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "customdata": [inside + folder for folder, _ in tiles],
        "hovertext": [
            f"{plots.literal(inside + folder + tile.name)}<br>"
            f"{counted(tile.tokens, 'token')}, {percent(tile.tokens / total)}"
            for folder, tile in tiles
        ],
        "hoverinfo": "text",
        "marker": {"color": f"#{pale.hex()}", "line": {"color": colour, "width": 1}},
    }


def _outline(tile: _Tile) -> dict[str, Any]:
    corners = {"x0": tile.x, "y0": tile.y, "x1": tile.x + tile.width, "y1": tile.y + tile.height}
    return {"type": "rect", "line": {"width": 2}, **corners}

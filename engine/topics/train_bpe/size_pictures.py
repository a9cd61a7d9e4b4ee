"""What a larger vocabulary saves, and what it costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...pictures import parts, plots
from ...pictures.picture import Picture
from .measuring import RARE_BELOW, AtSize
from .steps import Learning
from .token_parts import source_of

_SYMBOLS = ("diamond", "square", "triangle-up", "star")
_RATIO_HOVER = "%{y:.2f} at %{x:,} tokens"


@dataclass(frozen=True)
class Rival:
    """An existing tokeniser, measured on the held-out text."""

    name: str
    size: int
    tokens: int


def sizes_picture(learning: Learning, curve: Sequence[AtSize], rivals: Sequence[Rival]) -> Picture:
    """Plot bytes per token against the vocabulary's size, on held-out text and on training text."""
    corpus, sizes = learning.corpus, [point.size for point in curve]
    seen = [corpus.text_bytes / max(point.training_tokens, 1) for point in curve]
    unseen = [corpus.held_out_bytes / max(point.held_out_tokens, 1) for point in curve]
    others = [corpus.held_out_bytes / max(rival.tokens, 1) for rival in rivals]
    traces = [
        _line("Held-out text", sizes, unseen, {"color": plots.BLUE, "width": 3}),
        _line("Training text", sizes, seen, {"color": plots.GREY, "width": 2, "dash": "dash"}),
    ]
    for place, (rival, ratio) in enumerate(zip(rivals, others, strict=True)):
        marker = {"color": plots.PALETTE[1 + place % 4], "symbol": _SYMBOLS[place % 4], "size": 12}
        traces.append(
            plots.points(plots.shortened(rival.name), [rival.size], [ratio], marker, _RATIO_HOVER)
        )
    title = (
        f"At {sizes[-1]:,} tokens, a token covers {unseen[-1]:.2f} bytes of held-out text, and "
        f"{seen[-1]:.2f} of the training text"
    )
    layout = {
        "xaxis": _size_axis([*sizes, *(rival.size for rival in rivals)]),
        "yaxis": plots.axis("Bytes per token", rangemode="tozero"),
    }
    rows = [
        *(("trained", *row) for row in zip(sizes, unseen, seen, strict=True)),
        *((one.name, one.size, ratio, None) for one, ratio in zip(rivals, others, strict=True)),
    ]
    return Picture(
        [title],
        [plots.plot(traces, layout, description=title, height=18)],
        f"{source_of(learning)} · Held out: {corpus.held_out_bytes:,} bytes",
        ["tokenizer", "size", "held-out bytes per token", "training bytes per token"],
        rows,
    )


def rare_picture(learning: Learning, curve: Sequence[AtSize]) -> Picture:
    """Plot how many tokens are rare in the training text against the vocabulary's size."""
    sizes, rare = [point.size for point in curve], [point.rare for point in curve]
    line = _line(
        "Rare tokens",
        sizes,
        rare,
        {"color": plots.RED, "width": 3},
        hover="%{y:,} at %{x:,} tokens",
    )
    share = parts.percent(rare[-1] / max(learning.trained.learned, 1))
    title = (
        f"At {sizes[-1]:,} tokens, {share} of those learned are seen fewer than {RARE_BELOW} times"
    )
    layout = {
        "xaxis": _size_axis(sizes),
        "yaxis": plots.axis("Rare tokens", rangemode="tozero"),
        "showlegend": False,
    }
    return Picture(
        [title],
        [plots.plot([line], layout, description=title, height=13)],
        source_of(learning),
        ["size", "rare tokens"],
        list(zip(sizes, rare, strict=True)),
    )


def _line(
    name: str, x: Sequence[int], y: Sequence[float], style: plots.Trace, hover: str = _RATIO_HOVER
) -> plots.Trace:
    return plots.line(name, x, y, style, hover, mode="lines" if len(x) > 10 else "lines+markers")


def _size_axis(sizes: Sequence[int]) -> dict[str, Any]:
    leads = (1, 3) if max(sizes) > 20 * min(sizes) else (1, 2, 3, 5)
    ticks = [lead * 10**power for power in range(7) for lead in leads]
    labels = [f"{tick // 1000}k" if tick >= 1000 else str(tick) for tick in ticks]
    return plots.axis("Vocabulary size", type="log", tickvals=ticks, ticktext=labels)

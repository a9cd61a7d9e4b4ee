"""Every token's training count against its similarity to the rows that are never used."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...models.base import Embeddings, TrainingStatistics
from ...models.micro.forum import planted_tokens
from ...models.similarity import RARE_BELOW
from ...models.under_training.counts import CorpusCounts, counts_of
from ...models.under_training.scan import (
    ABSENT,
    INVALID_BYTE,
    MISSING_BYTE,
    ORDINARY,
    SWALLOWED,
    causes,
    scan,
    similarity_to_unused,
    unused_rows,
)
from ...pictures import parts, plots
from ...pictures.picture import Frame, Picture, footer
from ...pictures.scatter import TokenScatter, labels_of, marker
from ...shared_cache import cached_on_owner
from .count_axis import count_layout, count_places

_ADDED = "Added token"
_MARKERS = {
    ORDINARY: marker(plots.GREY, 4, opacity=0.45),
    SWALLOWED: marker(plots.BLUE, 8, "square"),
    MISSING_BYTE: marker(plots.GREEN, 8, "triangle-up"),
    INVALID_BYTE: marker(plots.PINK, 9, "x"),
    ABSENT: marker(plots.RED, 9, "diamond"),
    _ADDED: marker(plots.BLUE, 14, "star"),
}
# A text of the user's own leaves most of a large vocabulary rare.
_CROWDED_FROM = 1000
_CROWDED = {"size": 3, "opacity": 0.35}
# These two hold all that is under the threshold, not only what was never seen.
_IN_THE_KEY = {MISSING_BYTE: "Rare byte", ABSENT: "Rare in the text"}
_SIMILARITY_TICKS = (1, 0.9999, 0.99, 0.9, 0.5, 0, -1)
# The title says that rare tokens end up like unused rows only if they are this alike,
_ALIKE = 0.9
# and this much more so than the rest.
_CLEAR_GAP = 0.1
# How many selected tokens, and how many added ones, get a label on the plot.
_NAMED_PICKS = 4
_NAMED_ADDED = 6


@dataclass(frozen=True)
class _Measure:
    """What the y axis shows of each token."""

    name: str
    values: NDArray[np.float64]
    is_similarity: bool


@cached_on_owner(size=8)
def glitch_picture(
    model: Embeddings,
    rare_below: int = RARE_BELOW,
    highlighted: tuple[int, ...] = (),
    time_lapse: bool = False,
    corpus: CorpusCounts | None = None,
) -> Picture:
    """Plot how like an unused row each token's embedding is, against the token's count.

    The `highlighted` tokens are ringed and named. Without `corpus`, the counts are the model's own.
    """
    tokenizer, counts, measure = model.tokenizer, counts_of(model, corpus), _measure(model)
    why = np.array(causes(model, rare_below, corpus), object)
    if corpus:
        why[sorted(filter(tokenizer.has, tokenizer.added_ids))] = _ADDED
    history = model.statistics if time_lapse and not corpus else None

    layout = count_layout(
        f"Times in {corpus.name}" if corpus else "Times seen in training", counts, rare_below
    )
    heights, layout["yaxis"] = _y_axis(measure, history)
    hover = f", seen %{{customdata[1]:,}} times<br>{measure.name} "
    scatter = TokenScatter(
        tokenizer,
        count_places(counts, why.astype(str)),
        heights,
        hover + ("%{y:.2f}" if history else "%{customdata[2]:.4f}"),
        counts,
        *([] if history else [measure.values]),
    )
    members = {cause: np.flatnonzero(why == cause) for cause in _MARKERS if cause in why}
    data = [
        scatter.series(
            _IN_THE_KEY.get(cause, cause),
            ids,
            _MARKERS[cause] | (_CROWDED if len(ids) >= _CROWDED_FROM else {}),
        )
        for cause, ids in members.items()
    ]
    traced = [*members.values(), *([np.array(highlighted)] if highlighted else [])]

    title, figures = _finding(measure, counts, rare_below, corpus)
    plot = plots.plot(
        [*data, *scatter.rings(highlighted)],
        layout,
        description=title,
        height=23,
        pick="token",
        y_frames=[[plots.packed(row[ids]) for ids in traced] for row in history.similarity]
        if history
        else None,
        labels=scatter.named([*highlighted[:_NAMED_PICKS], *_notable(model, counts, members)]),
    )
    table = {
        "id": range(len(counts)),
        "token": labels_of(tokenizer, len(counts)),
        "training count": counts.tolist(),
        measure.name: measure.values.tolist(),
        "cause": why.tolist(),
    }
    return Picture(
        [title],
        [plot, parts.legend(figures)] if figures and not history else [plot],
        footer(tokenizer=tokenizer.name, model=model.label, counts=corpus.name if corpus else ""),
        list(table),
        list(zip(*table.values(), strict=True)),
        _frames(history, measure, counts < rare_below, rare_below) if history else (),
        main=True,
    )


def stretched(similarity: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turn similarities into heights, spreading out those near 1, where rare tokens crowd."""
    heights: NDArray[np.float64] = (1 - (1 - similarity) ** 0.25).round(3)
    return heights


def _measure(model: Embeddings) -> _Measure:
    size, unused = model.tokenizer.size, unused_rows(model)
    if unused is None:
        name, values = "length of the input row", scan(model).scores
    else:
        name, values = f"similarity to unused {unused.noun}", similarity_to_unused(model)
    return _Measure(name, values[:size].astype(np.float64).round(6), unused is not None)


def _y_axis(
    measure: _Measure, history: TrainingStatistics | None
) -> tuple[NDArray[np.float64], dict[str, Any]]:
    """Lay out the y axis. A time-lapse has an even one, since snapshots are too coarse."""
    title = measure.name.capitalize()
    if not measure.is_similarity:
        return measure.values, plots.axis(title, fixedrange=False)
    if history:
        reach = [float(history.similarity.min()) - 0.05, 1.06]
        return measure.values, plots.axis(title, range=reach, fixedrange=False)
    heights = stretched(measure.values)
    return heights, plots.axis(
        f"{title} (stretched)",
        tickvals=stretched(np.array(_SIMILARITY_TICKS)).tolist(),
        ticktext=[f"{tick:g}" for tick in _SIMILARITY_TICKS],
        range=[float(heights.min()) - 0.04, float(heights.max()) + 0.06],
        zeroline=False,
        fixedrange=False,
    )


def _finding(
    measure: _Measure, counts: NDArray[np.int64], rare_below: int, corpus: CorpusCounts | None
) -> tuple[str, str]:
    """Give the title, and the figures behind it if it has none of its own."""
    rare, times = counts < rare_below, parts.counted(rare_below, "time")
    if rare.all() or not rare.any():
        return f"{'Every' if rare.any() else 'No'} token came up fewer than {times}", ""
    ours, others = (float(np.median(measure.values[group])) for group in (rare, ~rare))
    if not corpus and measure.is_similarity and ours >= max(_ALIKE, others + _CLEAR_GAP):
        return (
            "Tokens that the model rarely saw all look alike to it",
            f"Their median {measure.name} is {_figure(ours)}, against {_figure(others)} for the "
            "rest.",
        )
    where = f"in {corpus.name}" if corpus else "in training"
    return (
        f"Tokens that came up fewer than {times} {where} have a median {measure.name} of "
        f"{_figure(ours)}, against {_figure(others)} for the rest",
        "",
    )


def _figure(value: float) -> str:
    return f"{value:.3f}" if 0.99 < value <= 1 else f"{value:.2f}"


def _notable(
    model: Embeddings, counts: NDArray[np.int64], members: dict[str, NDArray[np.intp]]
) -> list[int]:
    """Pick the newest added tokens, a planted name, a long swallowed token and the commonest."""
    vocabulary = model.tokenizer.vocabulary

    def rarest(cause: str) -> list[int]:
        ids = members[cause].tolist() if cause in members else []
        return sorted(ids, key=lambda token: (counts[token], -len(vocabulary[token])))

    newest = sorted(rarest(_ADDED), reverse=True)
    named = newest[:_NAMED_ADDED] + planted_tokens(model.tokenizer)[:1]
    if len(swallowed := rarest(SWALLOWED)) < _CROWDED_FROM:
        seen = [token for token in swallowed if counts[token]]
        named += [*swallowed[:1], *seen[:1]]
    return [*named, int(counts.argmax())]


def _frames(
    history: TrainingStatistics, measure: _Measure, rare: NDArray[np.bool_], rare_below: int
) -> list[Frame]:
    def title(step: int, similarity: NDArray[np.floating]) -> str:
        ours, others = (
            f"{np.median(similarity[group]):.2f}" if group.any() else "–" for group in (rare, ~rare)
        )
        return (
            f"Training step {step:,}: tokens seen fewer than {parts.counted(rare_below, 'time')} "
            f"have a median {measure.name} of {ours}, against {others} for the rest"
        )

    return [
        Frame([title(step, similarity)], changed_columns={measure.name: plots.packed(similarity)})
        for step, similarity in zip(history.steps.tolist(), history.similarity, strict=True)
    ]

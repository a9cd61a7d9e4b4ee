"""Plot every row's score and the verified suspects, for a model with no training counts."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ...models.base import Embeddings
from ...models.under_training.repeat import CONFIRMED_BELOW
from ...models.under_training.scan import KINDS, scan
from ...pictures import parts, plots
from ...pictures.picture import Picture, footer
from ...pictures.scatter import TokenScatter, labels_of, marker
from ...shared_cache import cached_on_owner
from .recorded import Candidate, GlitchRun

CREDIT = "after Land and Bartolo, “Fishing for Magikarp” (EMNLP 2024)"
_MARKERS = (
    marker(plots.GREY, 3, opacity=0.35),
    marker(plots.GREEN, 6, "triangle-up"),
    marker(plots.PINK, 6, "x"),
    marker(plots.RED, 6, "diamond"),
    marker(plots.ORANGE, 8, "star"),
    marker(plots.GREY, 7, "square-open"),
)
_NAMED_SUSPECTS = 4
_MOST_CHIPS = 40
_LOWEST_DRAWN_P = 1e-10


@cached_on_owner(4)
def scores_picture(model: Embeddings, highlighted: tuple[int, ...] = ()) -> Picture:
    """Plot every row's score against its id. The `highlighted` tokens are ringed and named."""
    found = scan(model)
    scores, candidates = found.scores.astype(float).round(4), found.candidates()
    scatter = TokenScatter(model.tokenizer, np.arange(len(scores)), scores, ", score %{y:.3f}")
    kinds = np.array(found.kinds)
    ordinary = np.flatnonzero(kinds == "ordinary").tolist()
    added = [token for token in ordinary if token in model.tokenizer.added_ids]
    kinds[candidates + added] = ""
    data = [
        scatter.series(kind, np.flatnonzero(kinds == kind), style)
        for kind, style in zip(KINDS, _MARKERS, strict=True)
        if kind in kinds
    ]
    data.insert(1, scatter.series("lowest 2% of ordinary", candidates, marker(plots.BLUE, 5)))
    if added:
        data.append(scatter.series("added", added, marker(plots.BLUE, 14, "star")))
    layout = {
        "xaxis": plots.axis("Token id (not a training count)", fixedrange=False, zeroline=False),
        "yaxis": plots.axis("Score (lower is more suspect)", fixedrange=False),
    }
    title = f"A typical token of {model.name} scores {np.median(scores):.2f}"
    if candidates:
        title += f", and the most suspect ordinary one {found.scores[candidates[0]]:.2g}"
    figures = []
    if candidates and found.scores[candidates[0]] < np.median(scores) / 2:
        figures = [parts.legend(f"{title}.")]
        title = f"Some tokens of {model.name} look far less trained than the rest"
    plot = plots.plot(
        [*data, *scatter.rings(highlighted)],
        layout,
        description=title,
        height=24,
        pick="token",
        labels=scatter.named([*highlighted[:_NAMED_SUSPECTS], *candidates[:_NAMED_SUSPECTS]]),
    )
    labels = labels_of(model.tokenizer, len(scores))
    return Picture(
        [title],
        [plot, *figures],
        footer(model=model.label, score=found.indicator, method=CREDIT),
        ["id", "token", "kind", "score"],
        list(zip(range(len(scores)), labels, found.kinds, scores.tolist(), strict=True)),
        main=True,
    )


@lru_cache(maxsize=8)
def verification_picture(run: GlitchRun, *, pick: bool, main: bool = False) -> Picture:
    """Plot each suspect's chance of being repeated against its score.

    With `pick`, a click selects a token, which suits the model that the page has open.
    """
    confirmed = run.confirmed
    others = [one for one in run.candidates if not run.control_test.confirms(one.repeat)]

    def points(group: Sequence[Candidate], name: str, style: dict[str, Any]) -> plots.Trace:
        return plots.points(
            f"{name} ({len(group):,})",
            [one.score for one in group],
            [max(one.repeat.best, _LOWEST_DRAWN_P) for one in group],
            style,
            "%{text}<br>score %{x:.3f}, repeats at %{y:.2~g}<extra></extra>",
            text=[plots.literal(plots.shortened(one.label)) for one in group],
            customdata=[one.id for one in group],
        )

    data = [
        points(others, "Repeated", marker(plots.BLUE, 5, opacity=0.6)),
        points(confirmed, "Confirmed", marker(plots.RED, 9, "diamond")),
    ]
    limit = {"xref": "paper", "y0": CONFIRMED_BELOW, "y1": CONFIRMED_BELOW, "x0": 0, "x1": 1}
    remark = {"xref": "paper", "x": 1, "y": math.log10(CONFIRMED_BELOW), "yanchor": "top"}
    layout = {
        "xaxis": plots.axis("Score (lower is more suspect)", zeroline=False),
        "yaxis": plots.axis("Best chance of repeating it", type="log", exponentformat="power"),
        "shapes": [{"type": "line", "line": {"dash": "dot"}, **limit}],
        "annotations": [
            {"text": f"confirmed under {CONFIRMED_BELOW}", "showarrow": False, **remark}
        ],
    }
    title = (
        f"Of {parts.counted(len(run.candidates), 'suspect token')}, {run.model} fails to repeat "
        f"{len(confirmed):,}"
    )
    chips: list[parts.Chip] = [
        {"id": one.id, "label": plots.shortened(one.label), "pick": pick}
        for one in confirmed[:_MOST_CHIPS]
    ]
    control = min(one.best for one in run.control_test.repeats)
    return Picture(
        [title],
        [
            plots.plot(data, layout, description=title, height=18, pick="token" if pick else None),
            parts.chips(chips),
        ],
        footer(
            model=run.model, controls=f"common words repeat at {control:.2f} or more", method=CREDIT
        ),
        ["id", "token", "score", *(f"{name.lower()} prompt" for name in run.prompts), "confirmed"],
        [
            (
                one.id,
                one.label,
                one.score,
                *one.repeat.probabilities,
                "yes" if run.control_test.confirms(one.repeat) else "no",
            )
            for one in run.candidates
        ],
        main=main,
    )

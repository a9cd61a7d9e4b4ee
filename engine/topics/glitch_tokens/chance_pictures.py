"""A tuned model's chance of repeating each token, against that token's training count."""

from itertools import pairwise

import numpy as np

from ...models.micro.tasks import TAUGHT_FROM_COUNT
from ...models.micro.tuned import Tuned
from ...models.similarity import RARE_BELOW
from ...models.under_training.counts import counts_of
from ...models.under_training.scan import causes
from ...pictures import parts, plots
from ...pictures.picture import Picture, footer
from ...pictures.scatter import TokenScatter, marker
from ...shared_cache import cached_on_owner
from .count_axis import ZERO_COLUMN, count_layout, count_places

# The line is the mean of the tokens from each of these counts up to the next.
_BANDS = (0, 1, 3, 10, 20, 40, 100, 300, 1000, np.inf)


@cached_on_owner(8)
def chances_picture(
    model: Tuned, rare_below: int = RARE_BELOW, highlighted: tuple[int, ...] = ()
) -> Picture:
    """Plot each token's chance of being repeated against its training count.

    Only tokens that tuning never asked for are drawn, so that none can have been learned by rote.
    """
    tokenizer, counts, measured = model.tokenizer, counts_of(model), model.repeat_chances
    held_out = ~measured.taught
    held_out[model.start_id] = False  # it ends the question, so it cannot be asked for
    places = count_places(counts, np.array(causes(model.base, rare_below)))
    chances = measured.chance.astype(np.float64).round(4)
    hover = ", seen %{customdata[1]:,} times<br>repeated with a chance of %{y:.1%}"
    scatter = TokenScatter(tokenizer, places, chances, hover, counts)

    bands = [held_out & (counts >= low) & (counts < high) for low, high in pairwise(_BANDS)]
    bands = [band for band in bands if band.any()]
    x = [float(np.median(places[band])) if counts[band].any() else ZERO_COLUMN for band in bands]
    y = [float(chances[band].mean()) for band in bands]
    mean = plots.line("Mean", x, y, {"color": plots.RED, "width": 3})
    ids = np.flatnonzero(held_out).tolist()
    ringed = [token for token in highlighted if held_out[token]]
    points = scatter.series("Not practised on", ids, marker(plots.BLUE, 5, opacity=0.5))
    layout = count_layout("Times seen in training", counts, rare_below)
    layout["annotations"] = []
    layout["yaxis"] = plots.axis("Chance of repeating", range=[-0.05, 1.05], tickformat=".0%")

    rare, known = held_out & (counts < rare_below), held_out & (counts >= TAUGHT_FROM_COUNT)
    groups = {
        f"seen fewer than {parts.counted(rare_below, 'time')}": rare,
        f"seen {TAUGHT_FROM_COUNT} times or more": known,
    }
    title = f"{model.name} repeats " + ", and ".join(
        f"{parts.percent(float(measured.repeated[group].mean()))} of the tokens {words}"
        for words, group in groups.items()
        if group.any()
    )
    plot = plots.plot(
        [points, mean, *scatter.rings(ringed)],
        layout,
        description=title,
        height=14,
        pick="token",
        labels=scatter.named(ringed[:1]),
    )
    said = np.where(measured.repeated, "yes", "no").tolist()
    return Picture(
        [title],
        [plot],
        footer(
            tokenizer=tokenizer.name,
            model=f"{model.name}, which is {model.base.name} taught to repeat other tokens",
        ),
        ["id", "token", "training count", "chance of repeating", "repeated"],
        [
            (token, tokenizer.label(token), int(counts[token]), float(chances[token]), said[token])
            for token in ids
        ],
    )

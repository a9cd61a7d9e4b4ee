"""What a model predicts after one token of a pair, and after the other."""

import numpy as np

from ...models.base import Model
from ...models.distributions import largest
from ...pictures import bars, parts, plots
from ...pictures.picture import Picture
from ...pictures.prompts import fed_tokens, model_footer
from .swap import Swap

_TOKENS_SHOWN = 5
# In total variation: less than a hundredth of the probability moves.
_SAME_BELOW = 0.01


def swap_picture(model: Model, swaps: dict[str, Swap], text: str) -> Picture:
    """Draw both predictions of each pair. `swaps` has keys such as 'Two rare tokens'."""
    tokenizer = model.tokenizer
    tops, charts, rows = [], [], []
    for name, swap in swaps.items():
        ids = largest(np.maximum(*swap.probabilities), _TOKENS_SHOWN)
        labels = [tokenizer.label(token) for token in ids]
        series = []
        for token, side, colour in zip(
            swap.tokens, swap.probabilities, plots.PALETTE, strict=False
        ):
            values, inserted = side[list(ids)].tolist(), tokenizer.label(token)
            series.append(bars.Series(values, colour, f"after {inserted}"))
            rows += [(name, inserted, *row) for row in zip(labels, values, strict=True)]
        charts.append(bars.Chart(labels, series))
        first, second = parts.chips_of(tokenizer, swap.tokens)
        moved = parts.stats(("of the prediction changes", parts.percent(swap.distance)))
        tops.append([parts.heading(f"{name}: ", first, " or ", second), moved])
    columns = [[*top, chart] for top, chart in zip(tops, bars.on_one_scale(charts), strict=True)]
    leading = next(iter(swaps.values()))
    return Picture(
        _finding(model, leading),
        [fed_tokens(model, leading.prompt), parts.columns(*columns)],
        model_footer(model, leading.prompt, text),
        ["pair", "inserted token", "next token", "probability"],
        rows,
    )


def _finding(model: Model, swap: Swap) -> list[parts.Inline]:
    first, second = parts.chips_of(model.tokenizer, swap.tokens)
    if swap.distance < _SAME_BELOW:
        return [f"{model.name} cannot tell ", first, " from ", second]
    changes = f" changes {parts.percent(swap.distance)} of what {model.name} predicts next"
    return ["Swapping ", first, " for ", second, changes]

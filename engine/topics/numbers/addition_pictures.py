"""The adders' learning curves, and their answers to one sum."""

from statistics import fmean

from ...models.adder.sums import CUTS, MOST_DIGITS
from ...pictures import parts, plots
from ...pictures.parts import Inline, percent
from ...pictures.picture import Picture, footer
from .addition import AdditionExperiment, AnsweredSum, Curves

# Each has a dash of its own, so that colour is never the only cue.
_LINES = {
    "digits": {"color": plots.BLUE, "dash": "solid", "width": 3},
    "course": {"color": plots.ORANGE, "dash": "dash", "width": 3},
    "gpt2": {"color": plots.GREY, "dash": "longdash", "width": 3},
    "threes-right": {"color": plots.GREEN, "dash": "dashdot", "width": 3},
    "threes-left": {"color": plots.PINK, "dash": "dot", "width": 3},
}
# A smaller gap in the share of sums right is within the luck of which sums were scored.
_CLEAR_GAP = 0.03


def verdict(experiment: AdditionExperiment) -> list[Inline]:
    """Say whether fixed groups of three beat an irregular cut with about as many tokens."""
    threes, irregular = experiment.curves["threes-right"], experiment.curves["gpt2"]
    from_left = experiment.curves["threes-left"]
    claim = "Fixed groups made no clear difference here."
    if min(threes.right_digits) > max(irregular.right_digits) + _CLEAR_GAP:
        is_either_end = fmean(from_left.right_digits) > max(irregular.right_digits) + _CLEAR_GAP
        claim = (
            "Fixed groups help." if is_either_end else "Fixed groups help, if cut from the right."
        )
    elif min(irregular.right_digits) > max(threes.right_digits) + _CLEAR_GAP:
        claim = "Fixed groups did not help here."
    # The claim is judged on the digits alone, which is kinder to the irregular cut.
    lenient = percent(fmean(irregular.right_digits))
    or_so = f", or {lenient} if unusual tokens for the right digits count"
    return [
        parts.strong(claim),
        f" The model got {percent(threes.final)} of new sums right with {CUTS[threes.cut]}, and "
        f"{percent(from_left.final)} with {CUTS[from_left.cut]}. With the irregular cuts of "
        f"{CUTS[irregular.cut]} it got {percent(irregular.final)}"
        f"{or_so if lenient != percent(irregular.final) else ''}. They have about as many tokens "
        f"to learn: {threes.vocab_size:,}, {from_left.vocab_size:,} and {irregular.vocab_size:,}.",
    ]


def curves_picture(experiment: AdditionExperiment) -> Picture:
    """Plot each cut's accuracy on held-out sums against training steps."""
    ranking = experiment.ranking()
    best, worst = ranking[0], ranking[-1]
    title = (
        f"The same model learns to add best with {CUTS[best.cut]}: {percent(best.final)} of new "
        f"sums right, against {percent(worst.final)} with {CUTS[worst.cut]}"
    )
    bands = [_band(experiment.steps, curves) for curves in ranking]
    means = [_mean_line(experiment.steps, curves) for curves in ranking]
    layout = {
        "xaxis": plots.axis("Training steps", tickformat=","),
        "yaxis": plots.axis("New sums exactly right", tickformat=".0%", range=[-0.02, 1.02]),
        "legend": {"itemwidth": 50, "tracegroupgap": 0},
    }
    accuracy = plots.plot(bands + means, layout, description=title, height=22)
    legend = (
        f"Each line is the mean of only {parts.counted(len(experiment.seeds), 'run')}, and its "
        "band goes from the worst to the best."
    )
    if lenient := [
        f"{percent(fmean(curves.right_digits))} for {CUTS[curves.cut]}"
        for curves in ranking
        if fmean(curves.right_digits) >= curves.final + 0.01
    ]:
        legend += f" Accepting the right digits in unusual tokens gives {' and '.join(lenient)}."
    rows: list[tuple[Inline, ...]] = [
        (curves.cut, seed, *point)
        for curves in ranking
        for seed, right, bits in zip(experiment.seeds, curves.accuracy, curves.bits, strict=True)
        for point in zip(experiment.steps, right.tolist(), bits.tolist(), strict=True)
    ]
    for curves in ranking:
        averages = (values.mean(0).round(4).tolist() for values in (curves.accuracy, curves.bits))
        rows += [
            (curves.cut, "mean", *point) for point in zip(experiment.steps, *averages, strict=True)
        ]
    return Picture(
        [title],
        [accuracy, parts.legend(legend)],
        footer(
            model="a tiny transformer for each cut",
            scored_on=f"{experiment.held_out_sums:,} held-out sums",
        ),
        ["cut", "seed", "step", "accuracy", "bits for the right answer"],
        rows,
    )


def lengths_picture(experiment: AdditionExperiment) -> Picture:
    """Plot the shipped models' accuracy against the length of the sum, judged by its digits."""
    ranking = experiment.ranking()
    lengths = list(range(1, MOST_DIGITS + 1))
    shortest, longest = ([curves.by_length[place] for curves in ranking] for place in (0, -1))
    title = (
        f"These models get {_between(shortest)} of the sums of single digits right, "
        f"and {_between(longest)} of those with {MOST_DIGITS} digits"
    )
    with_points = {"mode": "lines+markers", "marker": {"size": 8}}
    lines = [
        plots.line(_name(x.cut), lengths, x.by_length, _LINES[x.cut], "%{y:.1%}") | with_points
        for x in ranking
    ]
    layout = {
        "xaxis": plots.axis("Digits in the longer number", tickvals=lengths),
        "yaxis": plots.axis("Sums right", tickformat=".0%", range=[-0.03, 1.05]),
        "legend": {"itemwidth": 50},
    }
    return Picture(
        [title],
        [plots.plot(lines, layout, description=title, height=18)],
        footer(
            model="each cut's worse seed",
            scored_on="all 100 sums of single digits, which were taught, and longer held-out sums",
        ),
        ["cut", "digits", "accuracy"],
        [(one.cut, *point) for one in ranking for point in enumerate(one.by_length, 1)],
    )


def answers_picture(answered: AnsweredSum, experiment: AdditionExperiment) -> Picture:
    """Show the tokens that each adder read and wrote for one sum, the best adder first."""
    right = sum(attempt.right for attempt in answered.attempts)
    digits = len(str(max(answered.left, answered.right)))
    ranked = [curves.cut for curves in experiment.ranking()]
    rows: list[list[Inline]] = [
        [
            _name(attempt.cut),
            _by_number(attempt.fed),
            [
                [parts.plain_chip(piece, highlight=True) for piece in attempt.written],
                parts.strong("\u00a0✓" if attempt.right else "\u00a0✗"),
            ],
            percent(experiment.curves[attempt.cut].by_length[digits - 1]),
        ]
        for attempt in sorted(answered.attempts, key=lambda attempt: ranked.index(attempt.cut))
    ]
    seen = "held out of training" if answered.held_out else "may have come up in training"
    the_sum = f"{answered.left} + {answered.right}"
    return Picture(
        [f"{right} of the {len(rows)} models can work out that {the_sum} = {answered.total}"],
        [parts.table(["Numbers cut as", "It reads", "It writes", "Right on sums this long"], rows)],
        footer(model="each cut's worse seed", this_sum=seen),
        ["cut", "fed", "written", "right"],
        [
            (a.cut, "|".join(a.fed), "|".join(a.written), "yes" if a.right else "no")
            for a in answered.attempts
        ],
    )


def _by_number(fed: tuple[str, ...]) -> list[Inline]:
    """Group each number's pieces with the sign after it, so that no line ends inside a number."""
    second = fed.index("+") + 1
    return [[parts.plain_chip(piece) for piece in run] for run in (fed[:second], fed[second:])]


def _name(cut: str) -> str:
    return CUTS[cut][0].upper() + CUTS[cut][1:]


def _between(shares: list[float]) -> str:
    lowest, highest = percent(min(shares)), percent(max(shares))
    return lowest if lowest == highest else f"from {lowest} to {highest}"


def _band(steps: tuple[int, ...], curves: Curves) -> plots.Trace:
    """Shade the range from the worst seed to the best."""
    outline = [*curves.accuracy.min(0).tolist(), *curves.accuracy.max(0)[::-1].tolist()]
    band = plots.line("", [*steps, *steps[::-1]], outline, {"width": 0}, legendgroup=curves.cut)
    colour = _LINES[curves.cut]["color"]
    return band | {"fill": "toself", "fillcolor": colour, "opacity": 0.2, "showlegend": False}


def _mean_line(steps: tuple[int, ...], curves: Curves) -> plots.Trace:
    name = f"{_name(curves.cut)} ({curves.vocab_size:,} tokens)"
    means, style = curves.accuracy.mean(0).round(4).tolist(), _LINES[curves.cut]
    return plots.line(name, steps, means, style, "%{y:.1%} at step %{x:,}", legendgroup=curves.cut)

"""The letters that the probe guesses for one token, and how well it does on all."""

from statistics import fmean

from ...pictures import parts, plots
from ...pictures.picture import Picture, footer
from ...tokenizers.text.labels import label_of
from .letter_probe import Guess, Probe

# An area under the ROC curve counts as high from here.
_CLEAR_FROM = 0.8
# A reshuffle could make a gap between two areas of this size.
_NOISE = 0.03


def guess_chip(token_id: int, text: str, *, pick: bool = False) -> parts.Chip:
    """Make a token's chip from its text, since a recorded probe comes without its tokeniser."""
    return {"id": token_id, "label": label_of(text.encode()), "pick": pick}


def guess_picture(probe: Probe, guess: Guess) -> Picture:
    """Draw the probe's chance for each letter of one token, from its embedding alone."""
    chances = list(zip(probe.letters, guess.chances, strict=True))

    def bars(name: str, has: bool, colour: str) -> plots.Trace:
        places = [place for place, letter in enumerate(probe.letters) if guess.has(letter) == has]
        heights = [round(guess.chances[place], 4) for place in places]
        hover = "%{y:.0%}<extra></extra>"
        return plots.bar(name, places, heights, {"color": colour}, hover, width=0.8)

    ticks = {"text": "✓", "textposition": "outside", "constraintext": "none", "cliponaxis": False}
    traces = [
        bars("In the token ✓", True, plots.BLUE) | ticks,
        bars("Not in it", False, plots.GREY),
    ]
    layout = {
        "xaxis": plots.label_axis("Letter", probe.letters, tickangle=0),
        "yaxis": plots.axis("The probe's chance", tickformat=".0%", range=[0, 1.12]),
        "shapes": [plots.level(0.5)],
        "barmode": "overlay",
    }
    guessed = [letter for letter, p in chances if p > 0.5]
    said = f"guesses the letters {', '.join(guessed)}" if guessed else "puts no letter above 50%"
    if len(guessed) == 1:
        how = "rightly" if guess.has(guessed[0]) else "wrongly"
        said = f"guesses the letter {guessed[0]}, {how}"
    elif guessed:
        said += f": {sum(map(guess.has, guessed))} of {len(guessed)} right"
    token = guess_chip(guess.token_id, guess.text)
    return Picture(
        ["From the embedding of ", token, f" alone, the probe {said}"],
        [plots.plot(traces, layout, description=f"The probe {said}.", height=16)],
        footer(model=probe.model, probe="fitted without this token", fit=_kind_of_fit(probe)),
        ["letter", "chance", "in the token"],
        [(letter, p, "yes" if guess.has(letter) else "no") for letter, p in chances],
    )


def auc_picture(probe: Probe) -> Picture:
    """Plot the probe's score for each letter, beside those of two shuffled controls."""
    series = {
        "The probe": (probe.auc, plots.BLUE, "circle"),
        "Shuffled among tokens of one length": (probe.same_length_auc, plots.ORANGE, "diamond"),
        "Shuffled": (probe.shuffled_auc, plots.GREY, "x"),
    }
    points = [
        plots.points(
            f"{name} ({fmean(areas):.2f})",
            range(len(areas)),
            [round(area, 4) for area in areas],
            {"color": colour, "symbol": symbol, "size": 10},
            "%{y:.3f}<extra></extra>",
        )
        for name, (areas, colour, symbol) in series.items()
    ]
    lowest = min(0.45, *probe.shuffled_auc, *probe.same_length_auc, *probe.auc) - 0.03
    layout = {
        "xaxis": plots.label_axis(
            "Letter", probe.letters, tickangle=0, range=[-0.7, len(probe.letters) - 0.3]
        ),
        "yaxis": plots.axis("Score (AUC; 0.5 is chance)", range=[lowest, 1.02]),
        "shapes": [plots.level(0.5)],
    }
    score = fmean(probe.auc)
    beyond_length = score - fmean(probe.same_length_auc)
    amount = "much" if score >= _CLEAR_FROM else "a little"
    verdict = f"hold {amount}" if beyond_length > _NOISE else "show nothing"
    title = (
        f"{probe.model}'s embeddings {verdict} of each token's spelling: the probe scores "
        f"{score:.2f}, where chance is 0.5 and perfect is 1"
    )
    return Picture(
        [title],
        [plots.plot(points, layout, description=title, height=18)],
        footer(
            model=probe.model,
            scored_on=f"{probe.tokens:,} tokens, each held out of its own fit",
            fit=_kind_of_fit(probe),
        ),
        ["letter", *map(str.lower, series)],
        list(zip(probe.letters, *(areas for areas, _, _ in series.values()), strict=True)),
    )


def _kind_of_fit(probe: Probe) -> str:
    return "" if probe.is_exact else "quick; an exact one may score higher"

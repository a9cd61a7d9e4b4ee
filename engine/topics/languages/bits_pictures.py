"""A model's bits for each language, beside that language's tokens."""

from ...pictures import bars, plots
from ...pictures.picture import Picture, footer
from .bits import Bits
from .labels import PREMIUM_UNIT, times_as_many
from .premiums import DEFAULT_LANGUAGE

CONFOUNDED = (
    "Training data confounds the two: a language that is rare in it gets both short tokens and "
    "poor predictions. So this does not show that more tokens cause more bits."
)


def bits_picture(scored: Bits, code: str) -> Picture:
    """Draw two bars a language. The title is for this `code`, or else for the costliest."""
    baseline = scored.languages[0]
    shown = sorted(scored.languages, key=lambda language: language.tokens)
    others = {language.code: language for language in shown if language is not baseline}
    chosen = others.get(code or DEFAULT_LANGUAGE) or [*others.values()][-1]
    tokens, bits = map(times_as_many, scored.ratios(chosen))
    title = (
        f"For {scored.model[-60:]}, {chosen.name} takes {tokens} tokens as {baseline.name}, and "
        f"{bits} bits to predict"
    )
    ratios = zip(*map(scored.ratios, shown), strict=True)
    series = map(bars.Series, ratios, plots.PALETTE, ("Tokens", "Bits"))
    drawn = bars.on_one_scale(
        [bars.Chart([language.name for language in shown], list(series))],
        title=f"Against {baseline.name}'s",
        label_title="Language",
        unit=PREMIUM_UNIT,
    )
    return Picture(
        [title],
        drawn,
        footer(
            model=scored.label,
            measured_on=scored.source,
            caution="training data confounds tokens and bits",
        ),
        ["code", "language", "tokens", "bits", "token premium", "bit premium"],
        [(x.code, x.name, x.tokens, x.bits, *scored.ratios(x)) for x in shown],
    )

"""The questions of the Languages page. `each` holds one text's premiums under each tokeniser."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...errors import TokenglassError
from ...files.parallel import ParallelText, shipped_passage
from ...models.base import Model
from ...notes import Note
from ...progress import Progress, ignore_progress
from ...questions.report import Report, picture_report
from ...tokenizers.base import Tokenizer
from .bits import Bits, measure_bits, recorded_bits
from .bits_pictures import CONFOUNDED, bits_picture
from .comparison_pictures import comparison_picture
from .cost_pictures import consequences_picture, passage_picture
from .handful_pictures import handful_picture
from .labels import finding
from .premium_pictures import premiums_picture
from .premiums import Premiums, Usage, has_shipped_counts, measure_premiums


def premiums(
    each: Sequence[Premiums], code: str = "", *, found: Sequence[str] = (), main: bool = True
) -> Report[Sequence[Premiums]]:
    """Chart every language's tokens for each English token, under the first tokeniser.

    The answer is for the language with this `code`, and those in `found` stand out.
    """
    first = each[0]
    chosen = first.chosen(code)
    return Report(
        each,
        f"{finding(each, chosen.code, plainly=True)}.",
        {"premiums": partial(premiums_picture, first, chosen, tuple(found), main=main)},
        _notes(each),
        details=[f"Measured on {first.source}."],
        data=partial(_data, first),
    )


def handful(each: Sequence[Premiums], names: Sequence[str]) -> Report[Sequence[Premiums]]:
    """Draw the premiums of a few languages, given by name or by code, as labelled bars."""
    picture = handful_picture(each, [each[0].language(name).code for name in names])
    return picture_report(each, "handful", picture, _notes(each))


def comparison(each: Sequence[Premiums], code: str = "") -> Report[Sequence[Premiums]]:
    """Say in how many languages the second tokeniser is fairer than the first."""
    first, second = each
    picture = comparison_picture(first, second, first.chosen(code))
    return picture_report(each, "comparison", picture, _notes(each))


def language_cost(counted: Premiums, name: str, usage: Usage) -> Report[Sequence[Premiums]]:
    """Say what a document comes to in one language, in money, room and time."""
    if usage.price < 0 or usage.context <= 0 or usage.speed <= 0:
        raise TokenglassError("The context and the speed must be above 0, and the price not below.")
    picture = consequences_picture(counted, counted.language(name), usage)
    return picture_report([counted], "consequences", picture, _notes([counted]))


def translations(
    tokenizer: Tokenizer, text: ParallelText | None = None, *, progress: Progress = ignore_progress
) -> Report[Premiums]:
    """Cut the same text in several languages into tokens. With no text, use the shipped passage."""
    text = text or shipped_passage()
    counted = measure_premiums(tokenizer, text, progress=progress)
    picture = passage_picture(tokenizer, text, counted)
    return picture_report(counted, "passage", picture, counted.notes)


def bits(
    model: Model | None,
    text: ParallelText | None = None,
    code: str = "",
    *,
    progress: Progress = ignore_progress,
) -> Report[Bits]:
    """Set a model's bits for each language beside its tokens, on `text` or the shipped passage.

    With no model, give the recorded run. The answer is for the language with this `code`.
    """
    if model is None and text is not None:
        raise TokenglassError("Choose a model to read your text.")
    scored = measure_bits(model, text or shipped_passage(), progress) if model else recorded_bits()
    picture = bits_picture(scored, code)

    def data() -> dict[str, Any]:
        found = scored.languages
        return {
            "premium": {x.code: scored.ratios(x)[0] for x in found},
            "tokens": {x.code: x.tokens for x in found},
            "bit_premium": {x.code: scored.ratios(x)[1] for x in found},
            "bits": {x.code: x.bits for x in found},
            "baseline": found[0].code,
            "source": scored.source,
            "model": scored.model,
        }

    return picture_report(scored, "bits", picture, [*scored.notes, CONFOUNDED], data=data)


def _notes(each: Sequence[Premiums]) -> list[Note]:
    on_passage = [
        f"{one.tokenizer} has no shipped counts, so it is measured on {one.source}."
        for one in each
        if not (one.shipped or has_shipped_counts(one.tokenizer))
        if one.source == shipped_passage().source
    ]
    return [*on_passage, *(note for one in each for note in one.notes)]


def _data(counted: Premiums) -> dict[str, Any]:
    found = counted.languages
    return {
        "premium": {x.code: x.premium for x in found},
        "tokens": {x.code: x.counts.tokens for x in found},
        "flagged": {x.code: x.counts.warning for x in found if x.counts.warning},
        "baseline": counted.baseline.code,
        "source": counted.source,
    }

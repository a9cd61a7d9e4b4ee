"""The questions of the Numbers page."""

from collections.abc import Sequence
from functools import partial

from ... import limits
from ...errors import TokenglassError
from ...pictures.parts import counted
from ...questions.report import Report, picture_report
from ...questions.texts import Text, text_notes, tokenizer_notes
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.digit_schemes import SCHEMES
from .addition import AdditionExperiment, AnsweredSum, addition_experiment, answer_sum
from .addition_pictures import answers_picture, curves_picture, lengths_picture, verdict
from .digit_pictures import in_short, map_picture, places_picture, recut_picture
from .digits import CutNumber, cut_numbers, numbers_in, recut_numbers


class NoNumber(TokenglassError):
    """The text has no number that can be drawn. On a page, that is an answer and not a fault."""


def numbers(tokenizer: Tokenizer, text: Text) -> Report[list[CutNumber]]:
    """Show where tokens fall among the digits of a text's first numbers."""
    found, left_out = cut_numbers(tokenizer, text.content), numbers_in(text.content)[1]
    no_room = (
        f"{counted(left_out, 'number')} not drawn: there is room for {limits.DRAWN_NUMBERS}, "
        f"of up to {limits.NUMBER_CHARACTERS} characters each."
    )
    if not found:
        remedy = no_room if left_out else "Use digits from 0 to 9."
        raise NoNumber(f"There is no number to draw in this text. {remedy}")
    notes = text_notes(tokenizer, text, offers_special=False)
    return Report(
        found,
        in_short(found),
        pictures={"places": partial(places_picture, tokenizer, found, text.content)},
        notes=[*notes, no_room] if left_out else notes,
    )


def other_cuts(tokenizers: Sequence[Tokenizer], text: Text) -> Report[dict[str, list[CutNumber]]]:
    """Cut a text's numbers by each fixed rule for digits, and by each of these tokenisers."""
    cuts = {name.capitalize(): recut_numbers(one, text.content) for one, name in SCHEMES.items()}
    cuts |= {tokenizer.name: cut_numbers(tokenizer, text.content) for tokenizer in tokenizers}
    return picture_report(cuts, "recut", recut_picture(cuts, text.content))


def number_map(tokenizer: Tokenizer) -> Report[None]:
    """Show how each number from 0 to 9,999 is cut, with a space in front and without."""
    return picture_report(None, "map", map_picture(tokenizer), tokenizer_notes(tokenizer))


def addition(*, by_length: bool = False) -> Report[AdditionExperiment]:
    """Give the recorded accuracy of a tiny model that learned to add under each cut.

    The main picture follows its training, or shows its final accuracy `by_length` of the sum.
    """
    experiment = addition_experiment()
    pictures = [
        ("curves", partial(curves_picture, experiment)),
        ("lengths", partial(lengths_picture, experiment)),
    ]
    ordered = dict(reversed(pictures) if by_length else pictures)
    return Report(experiment, verdict(experiment), pictures=ordered)


def ask_adders(text: Text) -> Report[AnsweredSum]:
    """Ask each of the tiny models that learned to add a sum such as "12 + 34"."""
    answered = answer_sum(text.content)
    return picture_report(answered, "answers", answers_picture(answered, addition_experiment()))

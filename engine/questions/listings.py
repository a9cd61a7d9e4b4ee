"""Note what is unknown because a server lists only its likeliest tokens."""

from ..models.base import Model
from ..models.distributions import Distribution
from ..notes import Note
from ..pictures.parts import percent

_WORTH_A_NOTE = 0.01


def listing_notes(model: Model, *distributions: Distribution) -> list[Note]:
    """Say what these distributions lack, or nothing if the model gave them whole."""
    if all(one.is_whole for one in distributions):
        return []
    notes: list[Note] = [
        f"{model.name} lists only its likeliest tokens, so a figure that depends on the others is "
        "given as a range. Nothing is scaled up to fill the gap."
    ]
    if (unnamed := max(one.unnamed for one in distributions)) >= _WORTH_A_NOTE:
        notes.append(
            f"{model.name} does not name a token that is only part of a character, so those count "
            f"among the others. The likeliest has {percent(unnamed)}."
        )
    return notes

"""The lesson's experiments on a real model, for points that micro is too weak to make.

scripts/record_examples.py runs them, and the lesson only reads what it recorded.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from ..errors import TokenglassError
from ..files.recorded import open_recorded
from ..models.base import Model
from ..models.nearness import nearness
from ..models.typed_prompt import TypedPrompt
from ..pictures.picture import Picture
from ..topics.embeddings.neighbour_pictures import NEIGHBOURS, neighbours_picture
from ..topics.trailing_space import predictions
from ..topics.trailing_space.prediction_pictures import trailing_space_picture

RECORD_NAME = "examples-lesson"
_PICTURE_FIELDS = ("title", "parts", "footer", "columns", "rows")

# The facts, of which each list is one of tokens' labels, and the picture.
_Outcome = tuple[dict[str, Any], Picture]


def _neighbours(model: Model, word: str, other: str) -> _Outcome:
    tokenizer = model.tokenizer
    ids = tokenizer.encode_each([word, other])
    if any(len(one) != 1 for one in ids):
        raise TokenglassError(f"{word!r} and {other!r} must each be one token of {model.name}.")
    (token,), (other_token,) = ids
    near = nearness(model, token, NEIGHBOURS)
    nearest = [one for one, _ in near.by_embedding]
    facts = {
        "token": [tokenizer.label(token)],
        "other_token": [tokenizer.label(other_token)],
        "ids_apart": abs(token - other_token),
        "vocabulary": tokenizer.size,
        "listed": len(nearest),
        "by_embedding": list(map(tokenizer.label, nearest)),
        "is_near": other_token in nearest,
    }
    return facts, neighbours_picture(model, token)


def _trailing_space(model: Model, prompt: str) -> _Outcome:
    both, facts = predictions.trailing_space(model, TypedPrompt(prompt)), dict[str, Any]()
    sides = {"without": both.without, "with": both.with_space}
    for (name, side), ids in zip(
        sides.items(), predictions.continuations([*sides.values()]), strict=True
    ):
        facts[f"likeliest_{name}"] = [model.tokenizer.label(side.argmax)]
        facts[f"space_share_{name}"] = side.shares[0]
        facts[f"written_{name}"] = " ".join(model.tokenizer.decode(ids).split())
    facts["is_changed"] = both.without.argmax != both.with_space.argmax
    return facts, trailing_space_picture(model, both)


RUNS: dict[str, Callable[..., _Outcome]] = {
    "real_neighbours": _neighbours,
    "real_trailing_space": _trailing_space,
}


def run(model: Model, experiment: str, settings: dict[str, Any]) -> dict[str, Any]:
    """Run one of `RUNS`, and give its entry in the record."""
    facts, picture = RUNS[experiment](model, **settings)
    drawn = {name: getattr(picture, name) for name in _PICTURE_FIELDS}
    return {"experiment": experiment, "settings": settings, "facts": facts, "picture": drawn}


def recorded(experiment: str, **settings: str) -> _Outcome:
    """Look up the facts and the picture that were recorded for these settings."""
    for entry in _entries():
        if (entry["experiment"], entry["settings"]) == (experiment, settings):
            return entry["facts"], Picture(**entry["picture"], main=True)
    raise TokenglassError(
        "The real model has no recorded run with these settings. In a checkout of Tokenglass, "
        "`python -m scripts.record_examples` makes one."
    )


@cache
def _entries() -> list[dict[str, Any]]:
    with open_recorded(RECORD_NAME) as content:
        return list(content["results"])

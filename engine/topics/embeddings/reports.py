"""The questions of the Embeddings page."""

from functools import partial

from ...models.base import Embeddings
from ...models.nearness import nearness
from ...pictures import parts
from ...progress import Progress, ignore_progress
from ...questions.report import Report, picture_report
from ...questions.texts import tokenizer_notes
from .map_pictures import colourings, map_picture
from .neighbour_pictures import NEIGHBOURS, neighbours_picture
from .projection import FlatMap, flat_map

_NAMED_IN_THE_ANSWER = 3


def token_map(
    model: Embeddings,
    colour: str | None = None,
    highlighted: tuple[int, ...] = (),
    *,
    stride: int = 1,
    progress: Progress = ignore_progress,
) -> Report[FlatMap]:
    """Draw every token on the first two principal components of the embeddings.

    With a `stride` of 10, only every tenth token is drawn, beside those that are named.
    """
    flat = flat_map(model, progress=progress)
    picture = map_picture(model, colour or next(iter(colourings(model))), highlighted, stride)
    return picture_report(flat, "map", picture, tokenizer_notes(model.tokenizer))


def token_neighbours(model: Embeddings, token: int) -> Report[list[int]]:
    """Find the tokens whose embeddings are most like one token's, the nearest first."""
    tokenizer = model.tokenizer
    nearest = [other for other, _ in nearness(model, token, NEIGHBOURS).by_embedding]
    return Report(
        nearest,
        [
            "To this model, the tokens most like ",
            parts.chip(tokenizer, token),
            " are ",
            [parts.chip(tokenizer, other, pick=True) for other in nearest[:_NAMED_IN_THE_ANSWER]],
            ".",
        ],
        pictures={"neighbours": partial(neighbours_picture, model, token)},
        notes=tokenizer_notes(tokenizer),
    )

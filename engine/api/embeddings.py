"""The results of the Embeddings page."""

from ..models.catalogue import DEFAULT_MODEL
from ..questions.inputs import ModelLike, open_embeddings, token_id
from ..topics.embeddings import reports
from .results import Result, wrapped


def embeddings(*, model: ModelLike = DEFAULT_MODEL, colour: str | None = None) -> Result:
    """Draw every token on a flat map. `colour` is "kind", or "count" where counts are known."""
    return wrapped(reports.token_map(open_embeddings(model), colour))


def neighbours(token: str | int, *, model: ModelLike = DEFAULT_MODEL) -> Result:
    """Find the tokens nearest to one, by embedding and by id. Give its exact text, or its id."""
    opened = open_embeddings(model)
    return wrapped(reports.token_neighbours(opened, token_id(opened.tokenizer, token)))

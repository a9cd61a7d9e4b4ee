"""The selected token's card."""

from engine.models.base import Embeddings
from engine.models.catalogue import DEFAULT_MODEL, MODELS
from engine.tokenizers.base import Tokenizer
from engine.topics.tokens.card_picture import card_picture

from . import layout, show
from .controls import controls
from .view import current_view

_MAP_PAGE = "embeddings"


def selected_card(tokenizer: Tokenizer, model: Embeddings | None) -> None:
    """Draw the card of the view's selected token, if it has one."""
    view = current_view()
    if not view.get("token"):
        return
    with show.guarded():
        show.picture("card", card_picture(tokenizer, view.token() or 0, model))
    with layout.row("card"):
        with controls("card") as row:
            row.button("Close the card", {"token": None})
        # Some names, such as gpt2, are those of a tokeniser and of its model.
        mapped = view.raw("model", DEFAULT_MODEL) if model else tokenizer.name
        if (model or mapped in MODELS) and view.page != _MAP_PAGE:
            params = {"model": mapped, "token": view.get("token")}
            show.page_link("Find it on the map of embeddings", _MAP_PAGE, params)

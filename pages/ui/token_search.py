"""Finding tokens on a plot of the whole vocabulary."""

from engine.pictures import parts
from engine.tokenizers.base import Tokenizer
from engine.tokenizers.vocabulary import search

from . import show
from .controls import Options
from .view import current_view

_MOST_MATCHES = 30


def search_field(row: Options, *, clears: tuple[str, ...] = ()) -> str:
    return row.text("search", "Search", placeholder="Text or id", clears=clears)


def selected_token(tokenizer: Tokenizer) -> int | None:
    """Return the view's selected token, or show a message if the tokeniser lacks it."""
    with show.guarded():
        if (token := current_view().token()) is not None:
            tokenizer.check_ids([token])
            return token
    return None


def highlighted_tokens(tokenizer: Tokenizer, query: str, selected: int | None) -> tuple[int, ...]:
    """List what the search finds, and give the tokens to ring, the selected one first."""
    matches = search(tokenizer, query)
    # Whoever types a word means the token that starts with a space.
    if query.isalpha() and (word := tokenizer.id_of.get(f" {query}".encode())) is not None:
        matches = list(dict.fromkeys([word, *matches]))
    shown = matches[:_MOST_MATCHES]
    if query:
        listed = f", of which {len(shown)} are shown" if len(matches) > len(shown) else ""
        show.content(
            parts.legend(f"{parts.counted(len(matches), 'token')} found{listed}."),
            parts.chips(parts.chip(tokenizer, token, pick=True) for token in shown),
        )
    return tuple(dict.fromkeys(shown if selected is None else [selected, *shown]))

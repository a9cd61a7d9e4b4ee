"""The coloured view of the main box's text."""

from functools import partial

from engine import limits
from engine.pictures import parts
from engine.tokenizers.base import Tokenizer
from engine.tokenizers.loading import load_tokenizer
from engine.topics.tokens import reports
from engine.topics.tokens.tokenized import Tokenized

from . import show
from .browser_tables import table_name
from .controls import opened_text
from .jobs import is_long
from .props import TokenizedText, TokenView
from .remembered import remembered_call
from .tokenizer_picker import UPLOADED
from .trained_tokenizer import TRAINED
from .view import current_view


def token_view(tokenizer: Tokenizer, *, special: bool = False) -> None:
    """Draw the text's tokens. The browser tokenises each keystroke itself where it can."""
    view = current_view()
    props: TokenView = {
        "type": "tokens",
        "page": view.page,
        "tokenizer": tokenizer.name,
        "size": tokenizer.size,
        "special": special,
        # Reading the box makes the browser send every change, so Python does it only if it must.
        "python_notes": tokenizer.in_transformers is not None,
        "default": view.defaults["text"][0],
    }
    if _is_named(tokenizer) and tokenizer.runs_in_browser:
        show.widget("main", props | {"table": table_name(tokenizer)})
        view.text_in_browser = True
        view.check_length("text")
        if not props["python_notes"]:
            return
    text = opened_text(special=special)
    count = partial(
        reports.tokens, tokenizer, text, count_only=True, examined=limits.DRAWN_CHARACTERS
    )
    report = remembered_call("tokens", count, heavy=is_long(text.content))
    if not view.text_in_browser:
        show.widget("main", props | {"cut": _drawn(report.result)})
    with show.section("token-notes"):
        show.notes(report.notes)
        if not view.text_in_browser and len(text.content) > limits.DRAWN_CHARACTERS:
            show.note(
                f"All is counted, but only the first {limits.DRAWN_CHARACTERS:,} characters are "
                "drawn."
            )


def _drawn(cut: Tokenized) -> TokenizedText:
    text = cut.text.content
    return {
        "drawn": parts.clusters(cut.tokenizer, cut.clusters),
        "count": cut.count,
        "characters": len(text),
        "bytes": len(text.encode()),
        "text": text[:200],
    }


def _is_named(tokenizer: Tokenizer) -> bool:
    """Tell whether the browser can fetch this tokeniser by name, as it cannot a visitor's own."""
    chosen = current_view().raw("tokenizer", tokenizer.name)
    is_own = chosen in (UPLOADED, TRAINED) or chosen != tokenizer.name
    return not is_own and load_tokenizer(chosen) is tokenizer

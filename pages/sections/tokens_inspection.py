"""The views that fold away under the Tokens page."""

from engine import limits
from engine.bpe.truncation import excerpt
from engine.tokenizers import vocabulary
from engine.tokenizers.base import Tokenizer
from engine.topics.tokens import inspection_pictures, reports

from ..ui import show
from ..ui.controls import box_text, controls, opened_text
from ..ui.jobs import is_long, job
from ..ui.tokenizer_picker import open_tokenizer, tokenizer_menu
from ..ui.view import current_view
from .tokens_chat import chat_view, reads_chats
from .tokens_search import search_view


def inspection_views(tokenizer: Tokenizer, special: bool) -> None:
    views = {
        "pipeline": "Pipeline",
        "decode": "Ids to text",
        "search": "Search the vocabulary",
    }
    if reads_chats(tokenizer) or current_view().get("view") == "chat":
        views["chat"] = "Chat template"
    with controls("views") as row:
        chosen = row.tabs("view", "More views", views, folds=True)
    with show.guarded():
        if chosen == "pipeline":
            show.report(reports.pipeline(tokenizer, opened_text(special=special)), leads=False)
        elif chosen == "decode":
            _decode(tokenizer, special)
        elif chosen == "search":
            search_view(tokenizer)
        elif chosen == "chat":
            chat_view(tokenizer)


def _decode(tokenizer: Tokenizer, special: bool) -> None:
    with controls("decode") as row:
        typed = row.text(
            "ids",
            "Ids",
            rows=2,
            placeholder="Paste ids, or leave this empty to use those of your text",
        )
        row.add(tokenizer_menu("decoder", "Also read them with", "no other tokeniser"))
    whole = "" if typed.strip() else box_text()
    if len(text := excerpt(whole, limits.COMPARED_CHARACTERS)) < len(whole):
        show.note(f"This view uses the first {len(text):,} characters of the text.")
    readers = [tokenizer]
    if other := row.view.get("decoder"):
        with show.guarded():
            readers.append(open_tokenizer(other))
    with job(is_long(typed), typed):
        ids = vocabulary.parse_ids(typed) or tokenizer.encode(text, special=special)
        drawn = inspection_pictures.decoding_picture(readers, ids)
    show.picture("decode", drawn)

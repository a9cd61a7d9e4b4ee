"""The Tokens page's search of the vocabulary, which also filters and sorts it."""

import json
from functools import partial

from engine.questions.texts import open_text
from engine.tokenizers.base import Tokenizer
from engine.tokenizers.vocabulary import DEFAULT_BIAS
from engine.topics.tokens import reports
from engine.topics.tokens.browsing import SCRIPTS, Listing, orders_of

from ..ui import layout, show
from ..ui.controls import box_text, controls
from ..ui.jobs import is_long
from ..ui.remembered import remembered_call

_EXAMPLE = "earth"


def search_view(tokenizer: Tokenizer) -> None:
    scripts = {"": "Any"} | {key: name for key, (name, _) in SCRIPTS.items()}
    with controls("search") as row:
        # The example gives way, so that a filter or an order applies to the whole vocabulary.
        chosen = {row.view.raw(name) for name in ("script", "pattern", "order")}
        example = _EXAMPLE if chosen <= {"", "match"} else ""
        query = row.text("search", "Text or id", example, placeholder="Every token")
        script = row.choice("script", "Script", scripts)
        pattern = row.text("pattern", "Pattern", placeholder=r"Such as ^\d+$")
        order = row.choice("order", "Sort by", orders_of(tokenizer), falls_back=True)
    listing = Listing(script, pattern, order, box_text() if order == "count" else "")
    found, bias = layout.block("found"), DEFAULT_BIAS
    if query:
        with controls("bias") as row:
            bias = row.integer("bias", "Bias, where -100 bans", DEFAULT_BIAS, -100, 100)
    word = open_text(row.view.raw("search", query))
    search = partial(reports.search, tokenizer, word, listing, bias=bias)
    with found:
        report = remembered_call("search", search, heavy=bool(pattern) or is_long(listing.text))
        show.report(report, leads=False)
    if report.result:
        show.download("Download logit_bias", "logit_bias.json", lambda: json.dumps(report.result))

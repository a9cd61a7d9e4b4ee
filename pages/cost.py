from functools import partial

from engine.tokenizers.base import Tokenizer
from engine.tokenizers.catalogue import DEFAULT_TOKENIZER
from engine.tokenizers.chats.counting import can_count_chats
from engine.topics.cost import reports
from engine.topics.cost.measuring import Measured, measure_chat, measure_text
from engine.topics.cost.summary import summary
from pages.sections import cost_prices
from pages.sections.cost_files import measure_uploads
from pages.sections.cost_log import log_box, log_examples, measure_log
from pages.ui import layout, show
from pages.ui.access import TOKENIZER, is_allowed
from pages.ui.controls import Changes, box_text, controls, more_options, opened_text, text_box
from pages.ui.jobs import is_long
from pages.ui.messages_editor import chat_json, chat_source, edited_chat, messages_editor
from pages.ui.remembered import remembered, remembered_call
from pages.ui.tokenizer_picker import open_tokenizer, tokenizer_picker
from pages.ui.view import current_view

EXAMPLE = "Summarise this support ticket.\nTicket 7f3a9c2e-41bd-4e0a: the parcel has not arrived."
TEXTS = {
    "Code": "def total(rows):\n    for row in rows:\n        yield row.unit_price * row.quantity",
    "A hex id": "The fault came with commit 9fceb02d0ae598e95dc970b74767f19372d61af8.",
    "Few-shot": "Review: Lovely!\nSentiment: positive\n\n"
    "Review: It broke.\nSentiment: negative\n\nReview: Works well.\nSentiment:",
}
TABLE = (
    '[{"name": "Teapot", "price": 12.5, "stock": 4},\n'
    ' {"name": "Kettle", "price": 30, "stock": 11},\n'
    ' {"name": "Mug", "price": 3.2, "stock": 58}]'
)
PRESETS: dict[str, Changes] = {
    **{label: {"text": text, "formats": None} for label, text in TEXTS.items()},
    "JSON, YAML or CSV?": {"text": TABLE, "formats": "1"},
    "A chat…": {"source": "chat"},
    "Prompt cache…": {"source": "log"},
    "Files…": {"source": "files"},
}
CHAT = chat_json(
    ("system", "You answer questions about parcels."),
    ("user", "Where is mine?"),
    ("assistant", "What is its number?"),
    ("user", "7f3a9c2e"),
)
SOURCES = {"box": "The box", "chat": "A chat", "log": "A log", "files": "Files"}


def measure(tokenizer: Tokenizer, source: str) -> Measured:
    if source == "files":
        return measure_uploads(tokenizer)
    if source == "log":
        return measure_log(tokenizer, log)
    if source == "chat":
        return remembered(
            "cost",
            (tokenizer, source, chat_source()),
            lambda _: measure_chat(tokenizer, edited_chat()),
            heavy=is_long(chat_source()),
        )
    text = opened_text()
    heavy = is_long(text.content)
    return remembered_call("cost", partial(measure_text, tokenizer, text), heavy=heavy)


# On another tab the box is not drawn, but it keeps its text for the way back.
view = current_view()
tab = view.get("source", "box")
model = cost_prices.chosen_model()
if tab == "log":
    log_examples()
elif tab == "chat":
    messages_editor(CHAT)
with controls("source") if tab in ("chat", "log", "files") else text_box(EXAMPLE, PRESETS) as row:
    name = tokenizer_picker(row, cost_prices.usual_tokenizer(model))
    row.options_button()
with more_options("what") as row:
    source = row.tabs("source", "What to measure", SOURCES)
    may_be_json = source == "box" and box_text().lstrip().startswith(("[", "{"))
    with_formats = may_be_json and row.toggle("formats", "Compare formats")
# The tokens come first: a log would fill the screen, and the prices stand beside the bill.
results = layout.block("results")
log = log_box() if tab == "log" else ""
with controls("prices") as row:
    cost_prices.model_menu(row)
    with_cache = source == "log" or (source == "files" and view.params.get("prefixes") == ["1"])
    pricing = cost_prices.price_fields(row, model, with_cache=with_cache)
    context = row.number("context", "Context window", pricing.context, 1, 10**9)

with results:
    tokenizer = open_tokenizer(name)
    measured = measure(tokenizer, source)
    inside = view.get("inside") if measured.folder else ""
    picked = view.get("request") if measured.reuse else ""
    request = int(picked[:9]) if picked.isdecimal() else 0
    report = reports.cost(measured, pricing, context=context, inside=inside, request=request)
    show.answer(report.answer)
    if inside.endswith("/"):
        with controls("inside") as row:
            row.button("Back to the whole folder", {"inside": None, "pin": None})
    if with_formats:
        with show.guarded():
            show.report(reports.data_formats(tokenizer, opened_text()), leads=False)
    # Beside what a cache could reuse, the rows' lengths would be a distraction.
    passed_over = ("bill", "distribution", "chats") if measured.reuse else ("bill",)
    for key, draw in report.pictures.items():
        if key not in passed_over and not with_formats:
            show.picture(key, draw())
    if report.pictures and not measured.reuse:
        show.content(summary(measured, context, report.result))
if "bill" in report.pictures:
    show.picture("bill", report.pictures["bill"]())
show.notes(report.notes)
if tokenizer.name == DEFAULT_TOKENIZER and is_allowed(TOKENIZER, "o200k"):
    cost_prices.offer_real_model()
elif measured.chats.chats and not can_count_chats(tokenizer) and is_allowed(TOKENIZER, "o200k"):
    with controls("chat-tokenizer") as row:
        changes = {"tokenizer": "o200k", "_load": f"{TOKENIZER}o200k"}
        row.button("Use o200k, the tokeniser of GPT-5", changes)

show.why(
    """
A **prompt cache** skips the tokens that a request starts with, if an earlier one started with
exactly the same. From the first token that differs, everything is read and billed afresh, so put
what changes last. Click a bar to see where that request differs.
"""
    if measured.reuse
    else """
A model is priced by the token, and its context window is measured in tokens too. Common words are
one token each, while ids, code and other languages break into many; the course tokeniser, the small
one made for this app, breaks them up more than a chatbot's does.
"""
)
show.explain(
    "How is this counted?",
    """
A text's count is exactly the tokeniser's own, with no start token added. A chat is counted as the
model is fed it, with its chat template. A word is a run of anything but white space. The rule of
thumb suits English prose and large vocabularies.

Vendors' prices are in US dollars, from the `genai-prices` library on the date under the bill. Check
them before you rely on them, or type your own in any currency. A chat's last message from the
assistant is priced as output. To measure your own log, paste it, or upload it under Files.

Line ends in files are counted as they are, so a Windows file may take more tokens than the same
text pasted into the box. In a folder, what `.gitignore` names is left out, and so are binary files.
""",
)

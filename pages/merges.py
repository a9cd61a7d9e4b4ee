from engine.questions.texts import Text
from engine.tokenizers.base import Tokenizer
from engine.topics.merges import reports
from engine.topics.merges.excerpt import Excerpt
from engine.topics.merges.merge_pictures import animation
from pages.ui import layout, show
from pages.ui.controls import controls, more_options, opened_text, text_box
from pages.ui.tokenizer_picker import open_tokenizer, special_toggle, tokenizer_picker

EXAMPLE = "the teapot is unbelievably hot"
PRESETS = {
    "Shared endings": "low lower lowest, slow slower slowest",
    "A long word": "internationalisation",
    "Digits": "1999 12345 2026",
    "Accents and emoji": "naïve café 🦩",
}


def show_cut(tokenizer: Tokenizer, text: Text) -> None:
    # The animation ends on the tokens, so the report's details are not repeated under it.
    report = reports.merges(tokenizer, text, animated=True)
    show.answer(report.answer)
    if report.result is None:
        show.picture("pieces", report.pictures["pieces"]())
        show.notes(report.notes)
        show.why(
            "This tokeniser kept only its vocabulary, and not the steps by which it was learned. "
            "To watch merges, choose one that uses byte-pair encoding, such as the course "
            "tokeniser."
        )
        return
    show.widget("main", animation(tokenizer, report.result, Excerpt.start_of(text.content)))
    show.notes(report.notes)
    show.why(
        "Byte-pair encoding learned a list of merges from its training text, commonest pair first, "
        "and always applies the earliest that fits, whatever the word means. The course tokeniser, "
        "which is built in, learned its list from English textbooks and stories."
    )
    if layout.experiment("trees", "How was each token built?"):
        show.report(reports.merge_trees(tokenizer, text), leads=False)
    if layout.experiment("size", "What would a smaller vocabulary do?", opened_by=["size"]):
        smallest, largest = tokenizer.size_before_merging, tokenizer.size
        with controls("size") as row:
            size = round(row.slider("size", "Vocabulary size", largest, smallest, largest))
        show.picture("size", reports.merges(tokenizer, text, size=size, animated=True).picture)


with text_box(EXAMPLE, PRESETS) as row:
    name = tokenizer_picker(row)
    row.options_button()
with more_options("special") as row:
    special = special_toggle(row, clears=["step"])

with show.guarded():
    tokenizer, text = open_tokenizer(name), opened_text(special=special)
    if text.content:
        show_cut(tokenizer, text)
    else:
        show.answer("The box is empty, so there are 0 tokens. Type something, or try a preset.")

show.explain(
    "Where do the rules come from?",
    """
In training, BPE started from single bytes, counted the neighbouring pairs in a corpus, glued the
commonest into a new token, and did that again and again. Each gluing is a merge rule, and its
number, or **rank**, says when it was learned, counting from 0. The Train BPE page shows it happen.

To cut new text, it first splits off pre-tokens (roughly, words with their leading space), then
applies whichever rule has the lowest rank until none applies. So the result follows the order of
learning, and not the longest match. Sennrich, Haddow and Birch (2016) brought BPE to language
models.
""",
)

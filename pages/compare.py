from functools import partial

from engine import limits
from engine.tokenizers.catalogue import DEFAULT_TOKENIZER
from engine.topics.compare import reports
from pages.sections.compare_vocabularies import show_vocabularies
from pages.ui import layout, show
from pages.ui.controls import more_options, opened_text, text_box
from pages.ui.jobs import is_long
from pages.ui.remembered import remembered_call
from pages.ui.tokenizer_picker import nth_tokenizer_picker, open_tokenizer

EXAMPLE = "The unflappable flamingo ate 1,234 shrimps."
PRESETS = {
    "Rare words": "Her otolaryngologist was unbelievably chatty.",
    "Numbers": "Pay 12345.67 by 2026-12-25",
    "Code": "if ready:\n        send_message(userId)",
    "Other scripts": "Hello, привет, 你好, مرحبا بالعالم 🦩",
}

with text_box(EXAMPLE, PRESETS) as row:
    names = [name for name in row.view.get_all("tokenizer", [DEFAULT_TOKENIZER]) if name]
    for place in range(min(len(names) + 1, limits.COMPARED_TOKENIZERS)):
        label = {0: "Tokeniser", 1: "Beside"}.get(place, f"No. {place + 1}")
        none = "none" if place < len(names) else "add one…"
        nth_tokenizer_picker(row, place, label, [DEFAULT_TOKENIZER], none)
    row.options_button()
with more_options("baselines") as row:
    alone = len(names) < 2
    with_words = row.toggle("words", "Whole words", default=alone)
    with_characters = row.toggle("characters", "Single characters", default=alone)

if len(names) > limits.COMPARED_TOKENIZERS:
    show.problem(
        f"Only the first {limits.COMPARED_TOKENIZERS} tokenisers of this link are compared."
    )
opened = []
for name in dict.fromkeys(names[: limits.COMPARED_TOKENIZERS]):
    with show.guarded():
        opened.append(open_tokenizer(name))

with show.section("cuts"):
    text = opened_text()
    compare = partial(reports.compare, opened, text, words=with_words, characters=with_characters)
    report = remembered_call("readings", compare, heavy=is_long(text.content))
    if text.content:
        show.report(report)
    else:
        show.answer("The box is empty, so there are 0 tokens. Type something, or try a preset.")
show.why(
    "Each tokeniser learned its vocabulary from its own text, so each keeps different words whole. "
    "The course tokeniser is Tokenglass's own: a small one, learned from English books."
)

has_pair = len(names) > 1 or "show_vocabularies" in row.view.params
if has_pair and layout.experiment("vocabularies", "Which tokens do two vocabularies share?"):
    with show.section("vocabularies"):
        show_vocabularies(opened)

show.explain(
    "Why not whole words, or single characters?",
    """
A list of **whole words** gives short sequences, but no list is complete: every name, typo and new
word becomes the same *unknown* token, and the model cannot tell them apart. The list here holds the
corpus's commonest words, and is as large as the course tokeniser's vocabulary.

**Single characters** leave nothing unknown, but make every text several times longer, and a model's
cost and context are counted in tokens. Subword tokenisers sit between the two.
""",
)

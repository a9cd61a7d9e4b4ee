from collections.abc import Sequence
from functools import partial
from itertools import combinations

from engine import limits
from engine.tokenizers.base import Tokenizer
from engine.tokenizers.catalogue import DEFAULT_TOKENIZER
from engine.topics.compare import reports
from pages.ui import layout, show
from pages.ui.controls import controls, more_options, opened_text, text_box
from pages.ui.jobs import is_long
from pages.ui.remembered import remembered, remembered_call
from pages.ui.tokenizer_picker import nth_tokenizer_picker, open_tokenizer

EXAMPLE = "The unflappable flamingo ate 1,234 shrimps."
PRESETS = {
    "Rare words": "Her otolaryngologist was unbelievably chatty.",
    "Numbers": "Pay 12345.67 by 2026-12-25",
    "Code": "if ready:\n        send_message(userId)",
    "Other scripts": "Hello, привет, 你好, مرحبا بالعالم 🦩",
}


def show_vocabularies(tokenizers: Sequence[Tokenizer]) -> None:
    if len(tokenizers) < 2:
        show.note("Add a second tokeniser above, such as one that you made on Train BPE.")
        return
    numbered = combinations(enumerate(tokenizers, start=1), 2)
    pairs = {f"{first}-{second}": (a, b) for (first, a), (second, b) in numbered}
    chosen = next(iter(pairs))
    if len(pairs) > 1:
        with controls("pair") as row:
            labels = {key: f"{a.name} and {b.name}" for key, (a, b) in pairs.items()}
            chosen = row.choice("pair", "Pair", labels)
    a, b = pairs[chosen]
    # Only the picture is held, since the report has a row for every token.
    picture = remembered(
        "vocabularies",
        (a, b),
        lambda progress: reports.vocab(a, b, progress=progress).picture,
        heavy=a.size + b.size >= limits.HEAVY_FROM_CHARACTERS,
    )
    show.picture("vocabularies", picture)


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

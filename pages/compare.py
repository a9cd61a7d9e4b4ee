from engine import limits
from engine.analysis.compare import Reading, read
from engine.analysis.merging import excerpt
from engine.errors import TokenglassError
from engine.figures.compare import compare_picture
from engine.figures.parts import counted, strong
from engine.tokenizers.base import Tokenizer
from engine.tokenizers.baselines import single_characters, whole_words
from engine.tokenizers.catalogue import DEFAULT_TOKENIZER
from pages.widgets import show
from pages.widgets.controls import box_text, controls, text_box
from pages.widgets.jobs import is_long
from pages.widgets.remembered import remembered
from pages.widgets.tokenizer_picker import open_tokenizer, tokenizer_menu

EXAMPLE = "The unflappable flamingo ate 1,234 shrimps."
PRESETS = {
    "Rare words": "Her otolaryngologist was unbelievably chatty.",
    "Numbers": "Pay 12345.67 by 2026-12-25",
    "Code": "if ready:\n        send_message(userId)",
    "Other scripts": "Hello, привет, 你好, مرحبا 🦩",
}

with text_box(EXAMPLE, PRESETS) as row:
    names = [name for name in row.view.get_all("tokenizer", [DEFAULT_TOKENIZER]) if name]
    alone = len(names) < 2
    with_words = row.toggle("words", "Whole words", default=alone)
    with_characters = row.toggle("characters", "Single characters", default=alone)
with controls("tokenizers") as row:
    for place in range(min(len(names) + 1, limits.COMPARED_TOKENIZERS)):
        menu = tokenizer_menu({"": "none" if place < len(names) else "add one…"})
        label = "Tokeniser" if place == 0 else f"No. {place + 1}"
        row.add("choice", "tokenizer", label, place=place, defaults=[DEFAULT_TOKENIZER], **menu)

text = box_text()
drawn = excerpt(text, limits.COMPARED_CHARACTERS)


def reading_of(key: str, tokenizer: Tokenizer | None) -> Reading:
    """With no tokeniser, single characters: their vocabulary is made from the text."""
    return remembered(
        f"reading{key}",
        (tokenizer, text),
        lambda progress: read(tokenizer or single_characters(text), text, drawn, progress=progress),
        heavy=is_long(text),
    )


if len(names) > limits.COMPARED_TOKENIZERS:
    show.problem(
        f"Only the first {limits.COMPARED_TOKENIZERS} tokenisers of this link are compared."
    )
readings = []
for name in dict.fromkeys(names[: limits.COMPARED_TOKENIZERS]):
    with show.guarded():
        readings.append(reading_of(f":{name}", open_tokenizer(name)))
baselines = [reading_of("-words", whole_words())] if with_words else []
baselines += [reading_of("-characters", None)] if with_characters else []

every = sorted(readings + baselines, key=lambda reading: reading.count)
if not every:
    raise TokenglassError("There is nothing to compare yet. Choose a tokeniser.")
if not text:
    show.answer("The box is empty, so there are 0 tokens. Type something, or try a preset.")
else:
    fewest, most = every[0], every[-1]
    lost = f", with {fewest.unknown:,} unknown" if fewest.unknown else ""
    if fewest.count == most.count:
        show.answer("Each makes ", strong(counted(most.count, "token")), " of this text.")
    else:
        show.answer(
            "This text takes from ",
            strong(counted(fewest.count, "token")),
            f" ({fewest.tokenizer.name}{lost}) to ",
            strong(f"{most.count:,}"),
            f" ({most.tokenizer.name}).",
        )
    show.picture("alignment", compare_picture(readings, baselines, drawn))
if len(drawn) < len(text):
    show.note(f"All is counted, but only the first {len(drawn):,} characters are drawn.")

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

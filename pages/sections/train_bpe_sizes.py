"""The Train page's experiment on the size of the vocabulary."""

import re
from dataclasses import replace

from engine import limits
from engine.pictures.picture import Picture
from engine.progress import Progress
from engine.questions.defaults import HELD_OUT, VOCABULARY_SIZE
from engine.questions.report import Report
from engine.settings import ROOT
from engine.tokenizers.catalogue import DEFAULT_TOKENIZER
from engine.topics.train_bpe import reports
from engine.topics.train_bpe.documents import Reading

from ..ui import show
from ..ui.access import TOKENIZER, listed
from ..ui.controls import controls
from ..ui.remembered import remembered
from ..ui.tokenizer_picker import open_tokenizer, tokenizer_menu
from .train_bpe_choices import Given, most_merges

# The first of these that the host offers stands beside the course tokeniser.
_REAL_TOKENIZERS = ("o200k", "cl100k", "gpt2")
_LESSON = ROOT / "assets" / "lesson" / "lesson.md"
# Comments, settings, slots for figures, the answers' conditions, and Markdown's signs.
_MARKUP = re.compile(
    r"<!--.*?-->|```.*?```| ?\{[{%].*?[%}]\}|- \[if .*?\] |\]\([^)]*\)|[\[#`*]", re.DOTALL
)


def with_running_text(given: Given) -> Given:
    """Put the Lesson's text in place of a corpus that has too little to hold any out."""
    whole = given.counted()
    if whole.has_counts or whole.text_bytes < limits.MEASURED_BYTES:
        show.note(
            "This corpus has too little running text to hold any out, so the text of the "
            "Lesson is used instead. Paste or upload more to measure your own."
        )
        text = " ".join(_MARKUP.sub("", _LESSON.read_text(encoding="utf-8")).split())
        given = replace(given, texts=[text], reading=Reading("text"), inputs=given.recipe)
    return given


def measure_sizes(given: Given) -> None:
    """Train again without a share of the corpus, and plot what each size does for that share."""
    real = [name for name in _REAL_TOKENIZERS if name in listed(TOKENIZER)]
    usual = [DEFAULT_TOKENIZER, *real[:1]]
    with controls("sizes") as row:
        share = round(row.slider("held_out", "Per cent held out", 100 * HELD_OUT, 1, 50)) / 100
        size = row.integer("largest", "Largest size", VOCABULARY_SIZE, 2, most_merges() + 257)
        for place, label in enumerate(("Beside", "And")):
            menu = tokenizer_menu("beside", label, "Nothing")
            row.add(menu | {"place": place, "defaults": usual})
    others = []
    for name in filter(None, row.view.get_all("beside", usual)[:2]):
        with show.guarded():
            others.append(open_tokenizer(name))
    given = with_running_text(given)
    corpus = given.counted(share)

    def measure(progress: Progress) -> tuple[Report[object], list[Picture]]:
        compared = others if corpus.held_out else []
        report = reports.train_tokenizer(corpus, size=size, others=compared, progress=progress)
        return report, [report.pictures[key]() for key in ("sizes", "rare") if corpus.held_out]

    heavy = given.is_heavy or corpus.recipe.algorithm != "bpe"
    report, pictures = remembered(
        "sizes", (given.inputs, share, size, *others), measure, heavy=heavy
    )
    for key, picture in zip(("sizes-plot", "rare-plot"), pictures, strict=False):
        show.picture(key, picture)
    show.notes(report.notes)
    show.why(
        "A larger vocabulary always suits its own training text, so choose a size by the held-out "
        "curve, near where it levels off. Past that, new tokens are mostly rare, and a model sees "
        "too little of them to learn what they mean."
    )
    show.page_link("See what rare tokens do to a model, on Glitch tokens", "glitch-tokens", {})

"""The Train page's tasks for students."""

from functools import partial

from engine.pictures import parts
from engine.topics.train_bpe import reports
from engine.topics.train_bpe.exercises import Graded, cut_inline, pair_inline, tasks

from ..ui import show
from ..ui.controls import controls
from ..ui.remembered import remembered
from ..ui.uploads import open_files, upload_box
from .train_bpe_choices import Given

_HIGHEST_SEED = 999_999


def set_tasks() -> None:
    """Draw the two tasks. Answers have names that start with `_`, so a link never holds them."""
    with controls("seed") as row:
        seed = row.integer("seed", "Set number", 1, 1, _HIGHEST_SEED)
        row.button("Another set", {"seed": str(seed % _HIGHEST_SEED + 1)})
    merging, cutting = tasks(seed)

    words = [(cut_inline(word), count) for word, count in merging.words.items()]
    show.content(
        parts.heading("1. Which pair does BPE merge next?"),
        parts.table(["Word", "Count"], words),
    )
    pairs = {" + ".join(pair): pair for pair in sorted(merging.counts)}
    with controls("pick") as row:
        picked = row.choice(f"_pick-{seed}", "Your pair", {"": "Choose…"} | {p: p for p in pairs})
    with show.section("picked"):
        if picked:
            _show_grade(merging.grade(pairs[picked]))

    merges = [(number, pair_inline(pair)) for number, pair in enumerate(cutting.merges, 1)]
    show.content(
        parts.heading(f"2. How do these merges cut “{cutting.word}”?"),
        parts.table(["Merge", "Pair"], merges),
    )
    with controls("cut") as row:
        typed = row.text(f"_cut-{seed}", "Your tokens, with spaces between")
    with show.section("cut-graded"):
        # It is graded once all the letters are there, and not at each keystroke before that.
        if sum(map(str.isalpha, typed)) >= len(cutting.word):
            _show_grade(cutting.grade(typed))


def check_own_merges(given: Given) -> None:
    """Ask for a student's merges, and compare them with ours on the page's corpus and choices."""
    label = "Your merges of the corpus above: a merges.txt, JSON or .model"
    files = open_files(upload_box("own-merges", label), "the uploaded merges")
    if not files.sources:
        return
    check = partial(reports.check_merges, given.counted(), files.sources[0])
    inputs = given.inputs, files.inputs
    report = remembered("own merges", inputs, check, heavy=given.is_heavy or files.heavy)
    show.report(report, leads=False)


def _show_grade(graded: Graded) -> None:
    verdict = parts.strong("Right." if graded.is_right else "Not yet.")
    first, *rest = graded.reasons
    show.content(parts.text(verdict, " ", first), *map(parts.text, rest))

"""The Train page's box, its folded choices, and the corpus that they give."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from engine import limits
from engine.files.source import Source
from engine.files.tables import is_table
from engine.questions import defaults
from engine.settings import is_hosted
from engine.tokenizers.text.byte_level import END_OF_TEXT
from engine.topics.train_bpe import recipe as recipes
from engine.topics.train_bpe.corpus import Corpus, count_corpus
from engine.topics.train_bpe.documents import READINGS, Reading
from engine.topics.train_bpe.recipe import Recipe
from engine.topics.train_bpe.textbook import EXAMPLES, Example

from ..ui import show
from ..ui.controls import Changes, Options, box_text, controls, more_options, text_box
from ..ui.jobs import is_long
from ..ui.remembered import remembered
from ..ui.table_menus import table_menus
from ..ui.uploads import uploaded_files
from ..ui.view import current_view

_EXAMPLE = (
    "The slow snail is slower than the slowest worm, and the new snail is the newest. "
    "The lower wall is low, and the wider wall is wide."
)
_PRESETS = {
    "Word endings": "walk walked walking talk talked talking jump jumped jumping",
    "Numbers": " ".join(str(year) for year in range(1990, 2027)),
    "Code": "for i in items:\n    if i in seen:\n        print(i)\nfor j in seen:\n    print(j)",
    "Hindi": "लड़का खेलता है, लड़की खेलती है, और लड़के खेलते हैं।",
}
# The parameters that make a recipe. `special` is not among them, as other pages use that name.
_CHOICES = ("algorithm", "split", "pattern", "symbols", "end", "ties", "specials", "whole")
_NO_CHOICES = dict.fromkeys((*_CHOICES, "merges", "read", "source", "step", "published"))
_NONE = "none"


@dataclass(frozen=True)
class Choices:
    algorithm: str
    merges: int
    from_files: bool
    read_as: str
    # It checks the choices, and so may fail.
    recipe: Callable[[], Recipe]
    # The textbook's example that the view shows, if it does.
    example: Example | None
    # The merges that the example's source prints, if the view follows them.
    published: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Given:
    """The visitor's corpus, not yet counted."""

    texts: Sequence[str | Source]
    recipe: Recipe
    reading: Reading
    # What identifies all three.
    inputs: Hashable
    is_heavy: bool

    def counted(self, held_out: float = 0) -> Corpus:
        count = partial(count_corpus, self.texts, self.recipe, reading=self.reading)
        most = limits.HOSTED_TRAINED_BYTES if is_hosted() else limits.TRAINED_BYTES
        return remembered(
            "held-out corpus" if held_out else "corpus",
            (self.inputs, held_out),
            lambda progress: count(held_out=held_out, most_bytes=most, progress=progress),
            heavy=self.is_heavy,
        )


def most_merges() -> int:
    return limits.HOSTED_TRAINED_MERGES if is_hosted() else limits.TRAINED_MERGES


def draw_choices() -> Choices:
    """Draw the box, and among its options the textbooks' examples and the choices."""
    view = current_view()
    # The first sets some choices, so the options unfold and show the other textbooks.
    presets: dict[str, str | Changes] = {"Textbook examples": _changes(EXAMPLES[0])}
    presets |= {label: _NO_CHOICES | {"text": text} for label, text in _PRESETS.items()}
    presets["Pairs run out"] = _NO_CHOICES | {"text": "hi", "merges": "4"}
    with text_box(_EXAMPLE, presets) as row:
        label = "Longer tokens to keep" if view.get("algorithm") == "unigram" else "Merges"
        merges = row.integer("merges", label, defaults.MERGES, 1, most_merges())
        row.options_button()
    with more_options("examples") as row:
        for one in EXAMPLES:
            row.button(one.label, _changes(one), preset=True)
    with more_options("choices") as row:
        sources = {"box": "From the box", "files": "From files"}
        source = row.tabs("source", "Corpus", sources, clears=["step"])
        algorithm, recipe, read_as = _recipe_controls(row)
    example = next((one for one in EXAMPLES if _is_shown(one)), None)
    if example and "\n" in example.text and example.text[-1].isdigit():
        read_as = "counts"  # there is no doubt to note
    published = example.published if example and view.get("published") == "1" else ()
    return Choices(algorithm, merges, source == "files", read_as, recipe, example, published)


def credit_example(example: Example) -> None:
    """Name a textbook example's source, and offer its printed merges if they break its own rule."""
    show.say(f"This example is from {example.source}. {example.remark}")
    if example.published:
        with controls("published") as row:
            row.toggle("published", "Merge as the source does", clears=["step"])


def ask_for_corpus(choices: Choices) -> Given:
    """Take the corpus from the box, or ask for files and for how to read them."""
    recipe = choices.recipe()
    if not choices.from_files:
        text = current_view().raw("text", box_text())
        reading = Reading(choices.read_as)
        return Given([text], recipe, reading, (text, recipe, reading), is_long(text))
    label = "Text to learn from: .txt, .csv, .jsonl, .pdf and the like"
    files = table_menus(uploaded_files(label))
    column = ""
    if any(map(is_table, files.sources)):
        with controls("column") as row:
            column = row.text("column", "Column", placeholder="Work it out")
    reading = Reading(choices.read_as, column or None, files.header)
    return Given(files.sources, recipe, reading, (files.inputs, recipe, reading), files.heavy)


def _recipe_controls(row: Options) -> tuple[str, Callable[[], Recipe], str]:
    choice = partial(row.choice, clears=["step"])
    algorithm = choice("algorithm", "Algorithm", recipes.ALGORITHMS)
    is_bpe = algorithm == "bpe"
    default = recipes.default_split(algorithm, row.view.get("end") if is_bpe else "")
    split = choice("split", "Split", recipes.SPLITS | {"pattern": "A pattern…"}, default=default)
    if split == "pattern":
        split = row.text("pattern", "Pattern", r" ?[\p{L}\p{M}]+|\p{N}", clears=["step"]) or _NONE
    symbols = ties = None
    end, whole = "", True
    if is_bpe:
        symbols = choice("symbols", "Start from", recipes.SYMBOLS)
        end = row.text("end", "End-of-word mark", placeholder="None", clears=["step"]).strip()
        ties = choice(
            "ties", "Ties go to", {str(rule): text for rule, text in recipes.TIES.items()}
        )
    elif algorithm == "unigram":
        whole = row.toggle("whole", "Start from whole words too", default=True, clears=["step"])
    specials = row.text("specials", "Special tokens", END_OF_TEXT).split()
    recipe = partial(
        recipes.choose,
        algorithm,
        split=split,
        symbols=symbols,
        end_of_word=end,
        ties=ties,
        special_tokens=specials,
        whole_words=whole,
        guarded=True,
    )
    return algorithm, recipe, choice("read", "Read it as", READINGS)


def _changes(example: Example) -> dict[str, str | None]:
    recipe = example.recipe
    changes = {"text": example.text, "merges": str(example.merges), "split": recipe.split}
    if recipe.algorithm == "bpe":
        changes |= {"symbols": recipe.symbols, "ties": recipe.ties}
    else:
        changes["algorithm"] = recipe.algorithm
    if recipe.end_of_word:
        changes["end"] = recipe.end_of_word
    if recipe.special_tokens == ():
        changes["specials"] = ""
    if not recipe.whole_words:
        changes["whole"] = "0"
    if example.published:
        changes["published"] = "1"
    if example.step is not None:
        changes["step"] = str(example.step)
    return _NO_CHOICES | changes


def _is_shown(example: Example) -> bool:
    """Tell whether the view has the example's text and choices, with any number of merges."""
    view = current_view()
    wanted = _changes(example)
    return view.get("source") != "files" and all(
        (view.params.get(name) or view.defaults.get(name) or [""])[-1]
        == (wanted[name] if wanted[name] is not None else view.defaults.get(name, [""])[-1])
        for name in ("text", *_CHOICES)
    )

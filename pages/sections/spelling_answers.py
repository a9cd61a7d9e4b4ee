"""A model's answers about the typed words, and how often it is right on others."""

from engine.models.base import Model
from engine.models.catalogue import DEFAULT_MODEL, MODELS
from engine.models.loading import fine_tuned_version
from engine.questions.texts import Text
from engine.topics.spelling import reports
from engine.topics.spelling.questions import TAUGHT
from pages.ui import show
from pages.ui.controls import controls
from pages.ui.jobs import model_job
from pages.ui.model_picker import start_switch
from pages.ui.remembered import remembered_from


def show_answers(model: Model, kind: str, words: list[Text], letter: str) -> None:
    """Show the model's answers. With micro chosen, micro-tuned answers whatever it was taught."""
    tuned, start = fine_tuned_version(model), None
    if tuned and kind in TAUGHT:
        model = tuned
    else:
        model = tuned.base if tuned else model
        with controls("start") as row:
            start = start_switch(row, model)
    report = remembered_from(
        model_job([model]),
        "spelling",
        (id(model), model.name, start, kind, letter, *((w.content, *w.notes) for w in words)),
        lambda progress: reports.model_answers(
            model, kind, words, letter, start=start, progress=progress
        ),
    )
    if tuned and kind not in TAUGHT:
        show.note(
            f"{tuned.name} was not taught to reverse a word, so the answers are {model.name}'s, "
            "which was only ever trained to continue text."
        )
    elif tuned and tuned.base.name == DEFAULT_MODEL:
        show.why(
            "micro, the tiny built-in model, can only continue text, so micro-tuned answers here. "
            "It is micro after being taught these questions on other words, half of them spelled "
            "out, like `c a t`. In a question the word follows a space, which can change its "
            "tokens."
        )
    elif tuned:
        show.note(f"{tuned.name} answers here: it is {tuned.base.name}, taught these questions.")
    show.report(report, leads=False)


def show_recorded_answers(name: str, kind: str, words: list[Text], letter: str) -> None:
    if report := reports.recorded_model_answers(name, kind, words, letter):
        show.report(report, leads=False)
    elif name in MODELS:
        show.note(f"{name} is not running here, and only its answers to the presets are recorded.")


def show_scores(name: str, model: Model | None, kind: str) -> None:
    tuned = fine_tuned_version(model)
    report = reports.model_scores(name, tuned, kind)
    show.report(report, *report.pictures, leads=False)
    if tuned and kind in TAUGHT:
        show.why(
            "A word that is a single token hides all of its letters, while the pieces of a longer "
            "one also occur in words that the model was taught. The second chart asks all models "
            "about one short list of other words, so its scores differ from these."
        )

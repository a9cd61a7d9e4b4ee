"""One step of the lesson: predict, see the live view, and read why."""

from typing import Any

from engine import limits
from engine.errors import TokenglassError
from engine.lesson.answers import answer
from engine.lesson.class_answers import chosen_of
from engine.lesson.explore import explore_link
from engine.lesson.files import Lesson, Step
from engine.lesson.views import VIEWS
from engine.pictures.parts import strong

from ..ui import show
from ..ui.controls import box_text, text_box
from ..ui.view import current_view
from .lesson_text import Blocks, heading, is_revealed


def show_step(lesson: Lesson, step: Step) -> None:
    blocks, number = Blocks(lesson, step.link), lesson.steps.index(step) + 1
    show.answer(
        strong(f"Step {number} of {len(lesson.steps)}."), " Predict, then see for yourself."
    )
    blocks.show_stops()
    top = [heading(step.heading)]
    if number == 1:
        top.insert(0, blocks.prose(lesson.introduction, aside=True))
    try:
        answered = answer(step)
    except TokenglassError as error:
        blocks.show("question", [*top, {"type": "mistake", "text": str(error)}, blocks.onward()])
        return
    guess = current_view().get("guess")
    top += [
        blocks.prose(answered.question),
        blocks.choices("Your prediction", answered, "guess", [guess]),
    ]
    if (chosen := chosen_of(answered, guess)) is not None:
        choice = answered.choices[chosen]
        said = "**As you predicted.**" if choice.right else "**Not this time.** See what happens."
        top.append(blocks.verdict(f"{said} {choice.feedback}"))
    blocks.show("question", top)
    if is_revealed(answered, guess):
        explore = explore_link(step.experiment, _show_live_view(step))
        blocks.show("explanation", [blocks.prose(answered.explanation), blocks.onward(explore)])


def _show_live_view(step: Step) -> dict[str, Any]:
    """Draw the step's picture, and return its settings with the visitor's changes."""
    settings = dict(step.settings)
    if step.experiment not in VIEWS:
        return settings
    with show.guarded():
        if (example := settings.get("text")) is not None:
            with text_box(example, {"Back to the example": example}):
                settings["text"] = box_text()
            if len(settings["text"]) > limits.ANIMATED_CHARACTERS:
                raise TokenglassError(
                    f"The lesson draws up to {limits.ANIMATED_CHARACTERS} characters."
                )
        if "language" in settings:
            settings["language"] = current_view().get("language") or settings["language"]
        show.picture(step.link, VIEWS[step.experiment](**settings))
    if settings != step.settings:
        show.note("The view follows your changes. The explanation is about the example.")
    return settings

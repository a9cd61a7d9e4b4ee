"""Show a teacher how the class answered the quiz, from the links that the students sent."""

from itertools import chain

from engine.lesson import reports
from engine.lesson.class_answers import ClassAnswers, rows_of
from engine.lesson.files import CLASS_ANSWERS, Lesson
from engine.progress import Progress
from engine.questions.report import Report

from ..ui import show, uploads
from ..ui.controls import controls
from ..ui.jobs import is_long
from ..ui.remembered import remembered
from .lesson_text import Blocks

_PLACEHOLDER = "One for each student, such as …/lesson#?topic=quiz&quiz=…&answers=2-3-2-1-2"


def show_class_answers(lesson: Lesson) -> None:
    Blocks(lesson, CLASS_ANSWERS).show_stops()
    show.note(
        "Ask each student to finish the quiz, press Share and send you the link. A link can be "
        "edited, so this is for feedback, not for marks. Nothing is stored on a server."
    )
    report = _count(lesson)
    show.report(report, leads=bool(report.pictures))
    if not report.pictures:
        show.answer("Paste or upload your students' quiz links to see how the class answered.")


def _count(lesson: Lesson) -> Report[ClassAnswers]:
    """Count pasted and uploaded links together, for those who sent theirs late."""
    with controls("links") as options:
        pasted = options.text("links", "Quiz links", rows=3, placeholder=_PLACEHOLDER, stored=True)
    sheets = uploads.upload_box("class", "A form's spreadsheet, as Excel or CSV", multiple=True)
    files = uploads.open_files(sheets, "the uploaded answers")

    def count(progress: Progress) -> Report[ClassAnswers]:
        uploaded = (rows_of(source, progress) for source in files.sources)
        return reports.class_answers(lesson, chain(pasted.splitlines(), *uploaded))

    inputs = (pasted, files.inputs, repr(lesson.quiz))
    return remembered("class", inputs, count, heavy=files.heavy or is_long(pasted))

"""How a class answered the quiz, counted from the links that its students sent."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from urllib.parse import unquote

from ..errors import TokenglassError
from ..files.documents import read_document
from ..files.source import Source
from ..files.tables import cell_text, is_table, open_table
from ..pictures import bars, parts, plots
from ..pictures.parts import Part, counted, percent
from ..pictures.picture import Picture, footer
from ..progress import Progress, ignore_progress
from .answers import Answered, answer
from .files import Lesson
from .prose import to_text

# What a link holds for a question whose answer was shown with no choice made.
SHOWN = "x"

# The `quiz_id` of the quiz as it first shipped, which is what a link that names no quiz answers.
FIRST_QUIZ_ID = "69cdf332"

# A link's query ends at a space, a bracket or a quote, or where the next link's begins.
_QUERY = re.compile(r"""[?&]([^\s?<>()\[\]"']*)""")
_ANSWERS = re.compile(rf"(?:^|&)answers=([0-9{SHOWN}-]*)")
_QUIZ_ID = re.compile(r"(?:^|&)quiz=(\w*)")
# Markdown, HTML and mail programs write one link twice: [it](it), <a href="it">it</a>, it <it>.
_LINK_LABEL = re.compile(r"\[[^][]*\](?=\()|>[^<>]*</a>|(?<!\S)https?://[^\s<]+ ?(?=<https?:)")


@dataclass(frozen=True)
class QuizLink:
    # Empty if the link names no quiz.
    quiz_id: str
    answers: Sequence[str]


@dataclass(frozen=True)
class ClassAnswers:
    titles: Sequence[str]
    questions: Sequence[Answered]
    # For each question, how many students made each choice.
    counts: Sequence[Sequence[int]]
    students: int
    rows_without_link: int
    # Links with no choice in them, or with one that this quiz does not offer.
    foreign_links: int
    # Links that were made before or after the quiz was edited.
    other_quiz_links: int

    @property
    def not_counted(self) -> str:
        """Say which rows and links were left out, or give "" if there are none."""
        kinds = (
            (self.rows_without_link, "row", "with no quiz link"),
            (self.foreign_links, "link", "with no answers to this quiz"),
            (self.other_quiz_links, "link", "made for another version of the quiz"),
        )
        left_out = [f"{counted(count, noun)} {why}" for count, noun, why in kinds if count]
        return f"Not counted: {', and '.join(left_out)}." if left_out else ""

    def right(self, question: int) -> int:
        choices = zip(self.questions[question].choices, self.counts[question], strict=True)
        return sum(count for choice, count in choices if choice.right)

    def share_right(self, question: int) -> float:
        return self.right(question) / max(sum(self.counts[question]), 1)


def quiz_id(lesson: Lesson) -> str:
    """Name the quiz by its questions and choices, in order, so that a link says which it answers.

    Feedback, explanations and the wrapping of lines can be edited without changing the name.
    """
    asked = [
        [
            question.question.split(),
            sorted(map(repr, question.settings.items())),
            [choice.text for choice in question.choices],
            # A question may be all in its heading.
            question.heading,
        ]
        for question in lesson.quiz
    ]
    return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:8]


def is_for_quiz(named_id: str, this_id: str) -> bool:
    """Tell whether a link that names the quiz `named_id`, or none, answers the quiz `this_id`."""
    return (named_id or FIRST_QUIZ_ID) == this_id


def chosen_of(question: Answered, value: str) -> int | None:
    """Turn a link's choice, which counts from 1, into an index, or None if there is none such."""
    known = [str(number) for number in range(1, len(question.choices) + 1)]
    return known.index(value) if value in known else None


def rows_of(source: Source, progress: Progress = ignore_progress) -> Iterator[str]:
    """Give a line for each student, from a form's spreadsheet or from any file of text."""
    if not is_table(source):
        lines = read_document(source, progress).text.splitlines()
        yield from filter(_answers_in, lines[:1])  # or else it is a header
        yield from lines[1:]
        return
    table = open_table(source, progress=progress)
    # What looked like a header may be the first student.
    yield from filter(_answers_in, table.columns)
    for record in table.records(progress):
        # A row is one student, even if a second column repeats the link.
        cells = {str(_answers_in(cell)): cell for cell in map(cell_text, record.values()) if cell}
        yield " ".join(cells.values())


def count_answers(lesson: Lesson, rows: Iterable[str]) -> ClassAnswers:
    """Count the choices in the rows' links. Each link is a student, even if two are alike."""
    if "quiz.md" in lesson.unreadable:
        raise TokenglassError(lesson.unreadable["quiz.md"])
    titles = [question.title for question in lesson.quiz]
    questions = [answer(question) for question in lesson.quiz]
    counts = [[0] * len(question.choices) for question in questions]
    this_id = quiz_id(lesson)
    students = rows_without_link = foreign_links = other_quiz_links = 0
    for row in filter(str.strip, rows):
        links = _answers_in(row)
        rows_without_link += not links
        for link in links:
            # Share writes a place for every question, which is all that an unnamed quiz shows.
            has_other_length = not link.quiz_id and len(link.answers) != len(questions)
            if has_other_length or not is_for_quiz(link.quiz_id, this_id):
                other_quiz_links += 1
                continue
            chosen = _choices_made(questions, link.answers)
            if not chosen:
                foreign_links += 1
                continue
            students += 1
            for question, choice in chosen.items():
                counts[question][choice] += 1
    return ClassAnswers(
        titles, questions, counts, students, rows_without_link, foreign_links, other_quiz_links
    )


def _answers_in(row: str) -> list[QuizLink]:
    # Mail programs wrap a link in one of their own, which escapes it.
    plain = unquote(_LINK_LABEL.sub(" ", row).replace("&amp;", "&"))
    links = []
    for query in _QUERY.findall(plain):
        if answers := _ANSWERS.search(query):
            named = _QUIZ_ID.search(query)
            links.append(QuizLink(named[1] if named else "", answers[1].split("-")))
    return links


def _choices_made(questions: Sequence[Answered], values: Sequence[str]) -> dict[int, int]:
    """Give the choice for each question, or nothing if any cannot belong to this quiz."""
    made = {}
    for index, value in enumerate(values):
        if value in ("", SHOWN):
            continue
        choice = chosen_of(questions[index], value) if index < len(questions) else None
        if choice is None:
            return {}
        made[index] = choice
    return made


def class_picture(answers: ClassAnswers) -> Picture:
    numbers = range(len(answers.questions))
    charts = bars.on_one_scale(
        [_chart(answers, number) for number in numbers],
        title="Students",
        label_title="Choice",
        unit=bars.COUNT,
    )
    panels = [_panel(answers, number, charts[number]) for number in numbers]
    rows = [
        (number + 1, answers.titles[number], letter, to_text(choice.text), int(choice.right), count)
        for number in numbers
        for letter, choice, count in zip(
            ascii_uppercase, answers.questions[number].choices, answers.counts[number], strict=False
        )
    ]
    return Picture(
        [finding(answers)],
        [parts.columns(*panels[start : start + 3]) for start in range(0, len(panels), 3)],
        footer(source=counted(answers.students, "quiz link"), use="feedback, not marks"),
        ["number", "question", "choice", "wording", "right", "students"],
        rows,
        main=True,
    )


def finding(answers: ClassAnswers) -> str:
    """Say which question was hardest, or that every answer was right."""
    tried = [number for number, counts in enumerate(answers.counts) if sum(counts)]
    lowest = min(map(answers.share_right, tried))
    if lowest == 1:
        return f"Every answer from {counted(answers.students, 'student')} was right"
    hardest = [number for number in tried if answers.share_right(number) == lowest]
    if len(hardest) > 1:
        *others, last = (str(number + 1) for number in hardest)
        return f"Questions {', '.join(others)} and {last} were hardest: {percent(lowest)} right"
    (number,) = hardest
    score = f"{answers.right(number):,} of {sum(answers.counts[number]):,}"
    return f"“{answers.titles[number]}” was the hardest question: {score} got it right"


def _chart(answers: ClassAnswers, number: int) -> bars.Chart:
    choices = list(zip(ascii_uppercase, answers.questions[number].choices, strict=False))
    labels = [f"✓ {letter}" if choice.right else letter for letter, choice in choices]
    colours = [plots.BLUE if choice.right else plots.GREY for _, choice in choices]
    return bars.chart(labels, answers.counts[number][: len(labels)], colours)


def _panel(answers: ClassAnswers, number: int, chart: Part) -> list[Part]:
    choices = zip(ascii_uppercase, answers.questions[number].choices, strict=False)
    wordings = [(parts.strong(f"{letter} "), f"{to_text(one.text)}. ") for letter, one in choices]
    heading = parts.heading(f"{number + 1}. {answers.titles[number]}")
    return [heading, chart, parts.legend(*wordings)]

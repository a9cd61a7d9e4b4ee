"""Read the lesson's Markdown files. docs/teaching.md describes their format.

A mistake spoils only what it is in: one step, one question, the glossary or the sources.
"""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from ..errors import TokenglassError
from .glossary import Glossary, read_glossary
from .sections import FOLDER, read_markdown, read_sections, slug

T = TypeVar("T")

# The page's own stops, which follow the steps.
QUIZ = "quiz"
GLOSSARY = "glossary"
CLASS_ANSWERS = "class-answers"

_SETTINGS = re.compile(r"^```toml *\n(.*?)^``` *$", re.MULTILINE | re.DOTALL)
# "- [x] Words", and perhaps an indented line of feedback. Either may be wrapped.
_CHECKBOX = r"[xX ]?|if (?:[^][\n]|\[[^]\n]*\])+"
_CHOICE = re.compile(rf"^[-*] +\[({_CHECKBOX})\] +(.+(?:\n[ \t]+\S.*)*)$", re.MULTILINE)
_FEEDBACK = re.compile(r"\n[ \t]+[-*] +")


@dataclass(frozen=True)
class Choice:
    text: str
    # An expression over the experiment's facts, true if this is the right answer.
    condition: str
    feedback: str


@dataclass(frozen=True)
class Step:
    """A step of the lesson or a question of the quiz, its templates not yet filled in."""

    where: str
    link: str
    heading: str
    # Its short name in the list of steps.
    title: str
    minutes: float = 0
    experiment: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    question: str = ""
    choices: tuple[Choice, ...] = ()
    explanation: str = ""
    # What is wrong with how it is written, if anything.
    mistake: str = ""


@dataclass(frozen=True)
class Lesson:
    introduction: str
    steps: tuple[Step, ...]
    quiz_introduction: str
    quiz: tuple[Step, ...]
    glossary: Glossary
    sources: str
    # Why a whole file other than lesson.md could not be read, by its name.
    unreadable: dict[str, str]


def read_lesson(folder: Path = FOLDER) -> Lesson:
    """Read the lesson's files afresh, so that an edit shows on the next reload."""
    unreadable = {}

    def read(name: str, reader: Callable[[Path], T], nothing: T) -> T:
        try:
            return reader(folder / name)
        except TokenglassError as error:
            unreadable[name] = str(error)
            return nothing

    introduction, steps = _steps(folder / "lesson.md")
    no_quiz: tuple[str, tuple[Step, ...]] = ("", ())
    quiz_introduction, quiz = read("quiz.md", _steps, no_quiz)
    no_terms: Glossary = {}
    glossary = read("glossary.md", read_glossary, no_terms)
    sources = read("sources.md", read_markdown, "")
    steps = _with_own_links(steps)
    return Lesson(introduction, steps, quiz_introduction, quiz, glossary, sources, unreadable)


def _with_own_links(steps: Iterable[Step]) -> tuple[Step, ...]:
    taken, distinct = {QUIZ, GLOSSARY}, []
    for number, step in enumerate(steps, 1):
        if step.link in taken:
            mistake = f"the link {step.link!r} is taken. Give each step its own."
            step = replace(step, link=f"{step.link}.{number}", mistake=mistake)
        taken.add(step.link)
        distinct.append(step)
    return tuple(distinct)


def _steps(path: Path) -> tuple[str, tuple[Step, ...]]:
    opening, sections = read_sections(path)
    return opening, tuple(_step(path.name, heading, body) for heading, body in sections)


@lru_cache(maxsize=512)
def _step(file_name: str, heading: str, body: str) -> Step:
    step = Step(f"{file_name}, {heading!r}", slug(heading), heading, title=heading)
    block = _SETTINGS.search(body)
    try:
        settings = tomllib.loads(block[1]) if block else {}
        minutes = float(settings.pop("minutes", 0))
    except (ValueError, TypeError) as error:
        return replace(step, mistake=f"its settings cannot be read. {error}")
    link, title = (str(settings.pop(name, heading)) for name in ("link", "title"))
    experiment = str(settings.pop("experiment")) if "experiment" in settings else None
    step = replace(
        step,
        link=slug(link),
        title=title,
        minutes=minutes,
        experiment=experiment,
        settings=settings,
    )
    body = _SETTINGS.sub("", body, count=1)
    found = list(_CHOICE.finditer(body))
    if len(found) < 2:
        return replace(step, mistake="it needs two choices or more, such as '- [x] Yes'.")
    question, explanation = body[: found[0].start()].strip(), body[found[-1].end() :].strip()
    # Whatever stands between two choices belongs to the first, so that none of it is lost.
    ends = [*(match.start() for match in found[1:]), found[-1].end()]
    choices = tuple(
        _choice(match[1], body[match.start(2) : end])
        for match, end in zip(found, ends, strict=True)
    )
    return replace(step, question=question, choices=choices, explanation=explanation)


def _choice(checkbox: str, lines: str) -> Choice:
    text, *feedback = (" ".join(part.split()) for part in _FEEDBACK.split(lines))
    condition = checkbox.removeprefix("if ") if len(checkbox) > 1 else str(checkbox.lower() == "x")
    return Choice(text, condition, " ".join(feedback))

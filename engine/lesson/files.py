"""Read the lesson's Markdown files. docs/teaching.md describes their format."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import TokenglassError
from ..files.text import read_file
from ..settings import ASSETS

FORMAT_VERSION = 1
FOLDER = ASSETS / "lesson"
# The page's own stops, which follow the steps.
QUIZ, GLOSSARY = "quiz", "glossary"

_VERSION = re.compile(r"<!--\s*format_version:\s*([0-9]{1,9})\s*-->")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_HEADING = re.compile(r"^## +(.+)$", re.MULTILINE)
_SETTINGS = re.compile(r"^```toml *\n(.*?)^``` *$", re.MULTILINE | re.DOTALL)
# "- [x] Words", and perhaps an indented line of feedback. Either may be wrapped.
_MARK = r"[xX ]?|if (?:[^][\n]|\[[^]\n]*\])+"
_CHOICE = re.compile(rf"^[-*] +\[({_MARK})\] +(.+(?:\n[ \t]+\S.*)*)$", re.MULTILINE)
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
    title: str
    minutes: float
    experiment: str | None
    settings: dict[str, Any]
    question: str
    choices: tuple[Choice, ...]
    explanation: str


@dataclass(frozen=True)
class Term:
    name: str
    definition: str


@dataclass(frozen=True)
class Lesson:
    introduction: str
    steps: tuple[Step, ...]
    quiz_introduction: str
    quiz: tuple[Step, ...]
    # By the name that links use, such as 'token-boundary'.
    glossary: dict[str, Term]
    sources: str


def read_lesson(folder: Path = FOLDER) -> Lesson:
    """Read afresh each time, so that an edit shows on the next reload."""
    introduction, steps = _steps(folder / "lesson.md")
    quiz_introduction, quiz = _steps(folder / "quiz.md")
    links = [*(step.link for step in steps), QUIZ, GLOSSARY]
    if repeated := next((link for link in links if links.count(link) > 1), None):
        raise TokenglassError(f"lesson.md: the link {repeated!r} is taken. Give each step its own.")
    terms = _sections(folder / "glossary.md")[1]
    glossary = {slug(name): Term(name, definition) for name, definition in terms}
    return Lesson(
        introduction, steps, quiz_introduction, quiz, glossary, _text(folder / "sources.md")
    )


def slug(title: str) -> str:
    """
    >>> slug("Under-trained token?")
    'under-trained-token'
    """
    return "-".join(re.findall(r"\w+", title.lower()))


def _text(path: Path) -> str:
    text = read_file(path).text.replace("\r\n", "\n")
    version = _VERSION.search(text)
    if version and int(version[1]) > FORMAT_VERSION:
        raise TokenglassError(
            f"{path.name} has format version {version[1]}, and this Tokenglass reads up to "
            f"{FORMAT_VERSION}. Upgrade Tokenglass."
        )
    return _COMMENT.sub("", text).strip()


def _sections(path: Path) -> tuple[str, list[tuple[str, str]]]:
    """What comes before the first `##` heading, and each heading with its text."""
    opening, *rest = (part.strip() for part in _HEADING.split(_text(path)))
    if not rest:
        raise TokenglassError(f"{path.name} has no heading that starts with '## '.")
    return opening, list(zip(rest[::2], rest[1::2], strict=True))


def _steps(path: Path) -> tuple[str, tuple[Step, ...]]:
    opening, sections = _sections(path)
    return opening, tuple(_step(f"{path.name}, {title!r}", title, body) for title, body in sections)


def _step(where: str, title: str, body: str) -> Step:
    block = _SETTINGS.search(body)
    try:
        settings = tomllib.loads(block[1]) if block else {}
        minutes = float(settings.pop("minutes", 0))
    except (ValueError, TypeError) as error:
        raise TokenglassError(f"{where}: its settings cannot be read. {error}") from error
    link, experiment = slug(str(settings.pop("link", title))), settings.pop("experiment", None)
    body = _SETTINGS.sub("", body, count=1)
    found = list(_CHOICE.finditer(body))
    if len(found) < 2:
        raise TokenglassError(f"{where}: it needs two choices or more, such as '- [x] Yes'.")
    question, explanation = body[: found[0].start()].strip(), body[found[-1].end() :].strip()
    # Whatever stands between two choices belongs to the first, so that none of it is lost.
    ends = [*(match.start() for match in found[1:]), found[-1].end()]
    choices = tuple(
        _choice(match[1], body[match.start(2) : end])
        for match, end in zip(found, ends, strict=True)
    )
    experiment = None if experiment is None else str(experiment)
    return Step(where, link, title, minutes, experiment, settings, question, choices, explanation)


def _choice(mark: str, lines: str) -> Choice:
    text, *feedback = (" ".join(part.split()) for part in _FEEDBACK.split(lines))
    condition = mark.removeprefix("if ") if len(mark) > 1 else str(mark.lower() == "x")
    return Choice(text, condition, " ".join(feedback))

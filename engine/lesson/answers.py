"""Run a step's experiment, then fill its facts into the text and find the right choice."""

import inspect
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, get_type_hints

import jinja2
from jinja2.environment import TemplateExpression
from jinja2.sandbox import SandboxedEnvironment

from ..errors import TokenglassError
from ..pictures.parts import percent
from .experiments import EXPERIMENTS, Facts, Labels
from .files import Lesson, Step

_PUNCTUATION = re.compile(r"[\\`*_\[\]<>&#!|~]")


@dataclass(frozen=True)
class GradedChoice:
    text: str
    right: bool
    feedback: str


@dataclass(frozen=True)
class Answered:
    """A step with its facts filled in and its right choices known. All its text is Markdown."""

    question: str
    choices: tuple[GradedChoice, ...]
    explanation: str


@lru_cache(maxsize=512)
def _compiled(template: str) -> jinja2.Template:
    return _templates.from_string(template)


@lru_cache(maxsize=512)
def _condition(expression: str) -> TemplateExpression:
    return _templates.compile_expression(expression, undefined_to_none=False)


def answer(step: Step) -> Answered:
    """Run a step's experiment, fill in its text, and work out which choices are right."""
    if step.mistake:
        raise TokenglassError(f"{step.where}: {step.mistake}")
    facts = facts_of(step)

    def fill(template: str) -> str:
        return _compiled(template).render(facts).strip()

    try:
        choices = tuple(
            GradedChoice(
                fill(choice.text),
                bool(_condition(choice.condition)(facts)),
                fill(choice.feedback),
            )
            for choice in step.choices
        )
        answered = Answered(fill(step.question), choices, fill(step.explanation))
    except (jinja2.TemplateError, ArithmeticError, TypeError, ValueError) as error:
        known = f" Its facts are {', '.join(facts)}." if facts else ""
        raise TokenglassError(f"{step.where}: {str(error).rstrip('.')}.{known}") from error
    if not any(choice.right for choice in choices):
        raise TokenglassError(f"{step.where}: none of its choices is right.")
    return answered


def mistakes_in(lesson: Lesson) -> list[str]:
    """List every mistake in a lesson that a visitor would meet, by running all its experiments."""
    mistakes = list(lesson.unreadable.values())
    for step in lesson.steps + lesson.quiz:
        try:
            answer(step)
        except TokenglassError as error:
            mistakes.append(str(error))
    return mistakes


def facts_of(step: Step) -> Facts:
    """Check a step's settings, run its experiment, and give the facts that its text may use."""
    if step.experiment is None:
        return {}
    if step.experiment not in EXPERIMENTS:
        raise TokenglassError(
            f"{step.where}: there is no experiment called {step.experiment!r}. "
            f"Use {', '.join(EXPERIMENTS)}."
        )
    experiment = EXPERIMENTS[step.experiment]
    names, types = inspect.signature(experiment).parameters, get_type_hints(experiment)
    if {name: type(value) for name, value in step.settings.items()} != {n: types[n] for n in names}:
        wanted = f"the settings {', '.join(names)}, in quotes" if names else "no settings"
        raise TokenglassError(f"{step.where}: the experiment {step.experiment} takes {wanted}.")
    try:
        return step.settings | experiment(**step.settings)
    except TokenglassError as error:
        raise TokenglassError(f"{step.where}: {error}") from error


def _as_markdown(fact: Any) -> str:
    """Write a fact so that it stays text whatever it holds, and a token looks like one."""
    if isinstance(fact, Labels):
        return " ".join(map(_code, fact))
    if isinstance(fact, int | float):
        return f"{fact:,}" if isinstance(fact, int) else f"{fact:,.2f}"
    return _PUNCTUATION.sub(r"\\\g<0>", str(fact))


def _code(label: str) -> str:
    fence = "`" * (label.count("`") + 1)
    return f"{fence} {label} {fence}"


def _percent(share: float) -> str:
    """Round a share as the pictures do, with words in place of < and >.

    >>> [_percent(share) for share in (0, 0.00004, 0.054, 0.5, 0.996, 0.99996, 1)]
    ['0%', 'under 0.1%', '5.4%', '50%', '99.6%', 'over 99.9%', '100%']
    """
    return percent(share).replace("<", "under ").replace(">", "over ")


_templates = SandboxedEnvironment(undefined=jinja2.StrictUndefined, finalize=_as_markdown)
_templates.filters |= {"percent": _percent, "decimals": lambda x, n: f"{x:,.{n}f}"}

"""How to put one question, on one input, to each surface that offers it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

LONG = "And so it went on, " * 120 + "until the"
BROKEN = "Half an emoji \ud83e and the"
SPECIAL = "The end<|endoftext|>It is"
# Each text, with words that a note on it must hold.
AWKWARD_PROMPTS = {
    "Once upon a ": None,
    "": None,
    "नमस्ते 🦩\r\n": None,
    LONG: "longer than micro's context",
    SPECIAL: "Read as plain characters",
    BROKEN: "not valid Unicode",
}
# The same, for a question that runs no model.
AWKWARD_TEXTS = {text: noted for text, noted in AWKWARD_PROMPTS.items() if text not in ("", LONG)}


@dataclass(frozen=True)
class Case:
    # The function in a topic's reports.py, as "topic.function".
    question: str
    # The page's path and parameters. None if no page asks the question.
    page: tuple[str, dict] | None
    # It is given the folder that holds `files`. None if the question has no function.
    python: Callable | None
    # "{}" stands for that folder. None if the question has no command.
    command: Sequence[str] | None = None
    # Words that one of the notes must hold.
    noted: str | None = None
    # Each file's name and bytes. The page gets them as uploads, in its box with the key `box`.
    files: dict[str, bytes] = field(default_factory=dict)
    box: str | None = None
    # False if the page has the same input in its parameters.
    uploaded: bool = True
    # Whether the page is visited as on a shared server, which runs no Hub model.
    hosted: bool = False

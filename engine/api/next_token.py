"""The results of the Next token page."""

from ..models.catalogue import DEFAULT_MODEL
from ..questions import defaults
from ..questions.inputs import ModelLike, open_model
from ..questions.prompts import PromptLike, open_prompt
from ..topics.next_token import reports
from .results import Result, wrapped


def next_token(
    text: PromptLike,
    *,
    model: ModelLike = DEFAULT_MODEL,
    top: int = defaults.TOP,
    temperature: float = defaults.TEMPERATURE,
    start: bool | None = None,
    special: bool = False,
) -> Result:
    """List the likeliest next tokens, with their scores and probabilities at this temperature."""
    opened = open_model(model)
    prompt = open_prompt(opened, text, start=start, special=special)
    return wrapped(reports.next_token(opened, prompt, top=top, temperature=temperature))


def surprisal(
    text: PromptLike,
    *,
    model: ModelLike = DEFAULT_MODEL,
    start: bool | None = None,
    special: bool = False,
) -> Result:
    """Give each token's surprisal in bits, and what the model expected in its place."""
    opened = open_model(model)
    prompt = open_prompt(opened, text, start=start, special=special)
    return wrapped(reports.surprisal(opened, prompt))

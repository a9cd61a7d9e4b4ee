"""The results of the Trailing space page."""

from ..errors import TokenglassError
from ..models.catalogue import DEFAULT_MODEL
from ..questions import defaults
from ..questions.inputs import ModelLike, open_model
from ..questions.prompts import PromptLike, open_prompt
from ..topics.trailing_space import reports
from .results import Result, wrapped


def predict(
    text: PromptLike,
    *,
    model: ModelLike = DEFAULT_MODEL,
    top: int = defaults.TOP,
    start: bool | None = None,
    special: bool = False,
    other: PromptLike | None = None,
    other_model: ModelLike | None = None,
) -> Result:
    """List the likeliest next tokens without a final space, with one, and healed.

    With `other` or `other_model`, set those of the text as it is beside a second prompt's or
    model's.
    """
    if other is not None and other_model is not None:
        raise TokenglassError("Give other or other_model, not both.")
    models = [open_model(model)]
    if other_model is not None:
        models.append(open_model(other_model))
    prompts = [open_prompt(one, text, start=start, special=special) for one in models]
    if other_model is not None:
        return wrapped(reports.two_models(models, prompts, top=top))
    if other is not None:
        prompts.append(open_prompt(models[0], other, start=start, special=special))
        return wrapped(reports.two_prompts(models[0], prompts, top=top))
    return wrapped(reports.trailing_space(models[0], prompts[0], top=top))


def heal(
    text: PromptLike,
    *,
    model: ModelLike = DEFAULT_MODEL,
    start: bool | None = None,
    special: bool = False,
) -> Result:
    """Predict the byte after a text that may end inside a word: unhealed, and healed two ways."""
    opened = open_model(model)
    prompt = open_prompt(opened, text, start=start, special=special)
    return wrapped(reports.cut_word(opened, prompt))


def healing_trials(model: str = DEFAULT_MODEL, *, cut_words: bool = False) -> Result:
    """Give the recorded cost of a trailing space on many prompts, or the score on cut words."""
    return wrapped(reports.cut_word_trials(model) if cut_words else reports.space_trials(model))


def lone_space(model: ModelLike = DEFAULT_MODEL) -> Result:
    """Count what followed a lone space in the training text of micro, or of a trained folder."""
    return wrapped(reports.lone_space(open_model(model)))

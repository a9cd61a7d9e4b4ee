"""The results of the Prompt check page."""

from collections.abc import Sequence

from ..models.catalogue import DEFAULT_MODEL
from ..questions.inputs import ModelLike, TokenizerLike, open_model, open_tokenizer
from ..questions.prompts import PromptLike, open_prompt
from ..tokenizers.catalogue import DEFAULT_TOKENIZER
from ..topics.prompt_check import reports
from .results import Result, wrapped


def check(
    text: PromptLike,
    *,
    model: ModelLike = DEFAULT_MODEL,
    start: bool | None = None,
    special: bool = False,
) -> Result:
    """List a prompt's traps and hints, with the keys that `tokenglass check --json` gives them."""
    opened = open_model(model)
    prompt = open_prompt(opened, text, start=start, special=special)
    return wrapped(reports.prompt_traps(opened, prompt))


def check_labels(
    text: PromptLike,
    labels: Sequence[str],
    *,
    model: ModelLike = DEFAULT_MODEL,
    start: bool | None = None,
    special: bool = False,
) -> Result:
    """Score each class label after the text, with and without a space and in each case."""
    opened = open_model(model)
    prompt = open_prompt(opened, text, start=start, special=special)
    return wrapped(reports.label_spellings(opened, prompt, labels))


def label_tokens(
    labels: str | Sequence[str], *, tokenizer: TokenizerLike = DEFAULT_TOKENIZER
) -> Result:
    """Say which class labels share a first token, or take several. No model is needed."""
    return wrapped(reports.label_tokens(open_tokenizer(tokenizer), labels))

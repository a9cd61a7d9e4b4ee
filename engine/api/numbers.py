"""The results of the Numbers page."""

from ..questions.inputs import TokenizerLike, open_tokenizer
from ..questions.texts import open_text
from ..tokenizers.catalogue import DEFAULT_TOKENIZER
from ..topics.numbers import reports
from .results import Result, wrapped


def numbers(text: str, *, tokenizer: TokenizerLike = DEFAULT_TOKENIZER) -> Result:
    """Show where tokens fall among the digits of a text's first six numbers."""
    return wrapped(reports.numbers(open_tokenizer(tokenizer), open_text(text)))


def number_map(*, tokenizer: TokenizerLike = DEFAULT_TOKENIZER) -> Result:
    """Show how each number from 0 to 9,999 is cut, with a space in front and without."""
    return wrapped(reports.number_map(open_tokenizer(tokenizer)))


def addition(text: str | None = None, *, by_length: bool = False) -> Result:
    """Show how well a tiny model learned to add under each cut: as it trained, or `by_length`.

    Given a sum such as "12 + 34", it gives each model's answer instead.
    """
    if text is None:
        return wrapped(reports.addition(by_length=by_length))
    return wrapped(reports.ask_adders(open_text(text)))

"""The results of the Merges page."""

from ..questions.inputs import TokenizerLike, open_tokenizer
from ..questions.texts import open_text
from ..tokenizers.catalogue import DEFAULT_TOKENIZER
from ..topics.merges import reports
from .results import Result, wrapped


def merges(
    text: str, *, tokenizer: TokenizerLike = DEFAULT_TOKENIZER, special: bool = False
) -> Result:
    """List the merges that cut a text, and plot its length against vocabulary size.

    WordPiece and Unigram merge nothing: for them it gives the matches, or the competing cuts.
    """
    return wrapped(reports.merges(open_tokenizer(tokenizer), open_text(text, special=special)))


def merge_trees(
    text: str, *, tokenizer: TokenizerLike = DEFAULT_TOKENIZER, special: bool = False
) -> Result:
    """Draw each token over the two that were merged to make it, down to single bytes."""
    return wrapped(reports.merge_trees(open_tokenizer(tokenizer), open_text(text, special=special)))

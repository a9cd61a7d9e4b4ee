"""The results of the Compare page."""

from collections.abc import Sequence

from .. import limits
from ..errors import TokenglassError
from ..questions.inputs import TokenizerLike, open_tokenizer
from ..questions.texts import open_text
from ..tokenizers.catalogue import DEFAULT_TOKENIZER
from ..topics.compare import reports
from .results import Result, wrapped


def compare(text: str, *, tokenizers: Sequence[TokenizerLike] = (DEFAULT_TOKENIZER,)) -> Result:
    """Show where up to four tokenisers cut a text. One alone is set beside words and characters."""
    if isinstance(tokenizers, str) or not 1 <= len(tokenizers) <= limits.COMPARED_TOKENIZERS:
        raise TokenglassError(f"tokenizers is a list of 1 to {limits.COMPARED_TOKENIZERS}.")
    return wrapped(reports.compare([open_tokenizer(one) for one in tokenizers], open_text(text)))


def vocab(a: TokenizerLike, b: TokenizerLike) -> Result:
    """List the tokens that two vocabularies share, have alone or number differently."""
    return wrapped(reports.vocab(open_tokenizer(a), open_tokenizer(b)))

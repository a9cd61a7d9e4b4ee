"""The results of the Spelling page."""

from collections.abc import Iterable

from ..models.catalogue import DEFAULT_MODEL, TUNED_MODEL
from ..questions import defaults
from ..questions.inputs import ModelLike, TokenizerLike, open_embeddings, open_model, open_tokenizer
from ..questions.texts import open_text
from ..tokenizers.catalogue import DEFAULT_TOKENIZER
from ..topics.spelling import reports
from .inputs import items_of
from .results import Result, wrapped


def letters(
    words: str | Iterable[str], *, letter: str = "", tokenizer: TokenizerLike = DEFAULT_TOKENIZER
) -> Result:
    """Show which letters each token hides, and highlight `letter`, or else the commonest."""
    texts = list(map(open_text, items_of(words)))
    return wrapped(reports.hidden_letters(open_tokenizer(tokenizer), texts, letter))


def spell(
    words: str | Iterable[str],
    *,
    question: str = defaults.SPELLING_QUESTION,
    letter: str = "",
    model: ModelLike = TUNED_MODEL,
) -> Result:
    """Ask a model about each word's letters, with the word as written and spelled out.

    `question` is "count", "last" or "reverse". With no `letter`, a word's commonest is counted.
    """
    texts = list(map(open_text, items_of(words)))
    return wrapped(reports.model_answers(open_model(model), question, texts, letter))


def letter_probe(*, model: ModelLike = DEFAULT_MODEL, exact: bool = False) -> Result:
    """Measure how well each letter can be read from a token's embedding, beside two controls.

    A table wider than 1,024 gets a quick fit, which finds less, unless `exact` is set.
    """
    return wrapped(reports.letter_probe(open_embeddings(model), exact=exact))

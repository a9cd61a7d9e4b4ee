"""`tokenglass.glitch`, and the tests of one token: `repeat`, `swap` and `verify`."""

from itertools import chain
from os import PathLike
from pathlib import Path

from ..files.corpus import corpus_sources
from ..files.destination import check_destination, write_whole
from ..models.catalogue import DEFAULT_MODEL
from ..models.under_training.counts import CorpusCounts, count_corpus, count_sources
from ..questions import defaults
from ..questions.inputs import ModelLike, open_embeddings, open_model, token_id
from ..questions.prompts import PromptLike, open_prompt
from ..questions.texts import open_text
from ..tokenizers.base import Tokenizer
from ..topics.glitch_tokens import reports
from ..topics.glitch_tokens.audit.report import audit_report
from .inputs import CorpusLike, corpus_paths, corpus_rows, files_behind, folders_of_model
from .results import Result, wrapped


def glitch(
    *,
    model: ModelLike = DEFAULT_MODEL,
    corpus: CorpusLike | None = None,
    base: ModelLike | None = None,
    added: bool = False,
    report: str | PathLike[str] | None = None,
) -> Result:
    """Plot how untrained each token looks, against its training count if known, or else its id.

    With `added` or `base`, the result is a verdict on each added token. `report` names an HTML
    file to write the whole audit to.
    """
    if report is not None:
        models = (path for one in (model, base) for path in folders_of_model(one))
        check_destination(Path(report), chain(files_behind(corpus), models))
    opened_base = None if base is None else open_embeddings(base)
    loaded = open_embeddings(model, base=opened_base)
    counts = None if corpus is None else _count(loaded.tokenizer, corpus)
    lists_added = added or base is not None
    if lists_added or report is not None:
        verdicts = reports.added_tokens(loaded, counts, opened_base)
        if report is not None:
            write_whole(Path(report), audit_report(loaded, verdicts.result))
        if lists_added:
            return wrapped(verdicts)
    return wrapped(reports.every_token(loaded, counts))


def repeat(text: str, *, model: ModelLike = DEFAULT_MODEL, repair: bool = False) -> Result:
    """Ask the model to say a short text back. micro-tuned answers for micro.

    With `repair`, ask again with the text's least trained token taken out of the tokeniser.
    """
    ask = reports.repair_tokenizer if repair else reports.repeat_text
    return wrapped(ask(open_model(model), open_text(text)))


def repeat_chances(*, model: str | PathLike[str] = DEFAULT_MODEL) -> Result:
    """Plot a tuned model's chance of repeating each token that it was not taught, by its count."""
    return wrapped(reports.repeat_chances(open_embeddings(model)))


def swap(
    text: PromptLike,
    tokens: tuple[str | int, str | int] | None = None,
    *,
    model: ModelLike = DEFAULT_MODEL,
    start: bool | None = None,
    special: bool = False,
) -> Result:
    """Compare what follows the text and one token with what follows it and the other.

    Without `tokens`, a rare pair and a common pair are tried.
    """
    opened, pair = open_model(model), None
    if tokens is not None:
        first, second = (token_id(opened.tokenizer, token) for token in tokens)
        pair = first, second
    prompt = open_prompt(opened, text, start=start, special=special)
    return wrapped(reports.swap_tokens(opened, prompt, pair))


def verify(*, model: ModelLike = DEFAULT_MODEL, top: int = defaults.VERIFIED_TOKENS) -> Result:
    """Ask the model to repeat its most suspect tokens. micro-tuned answers for micro."""
    return wrapped(reports.verify_suspects(open_model(model), top=top))


def _count(tokenizer: Tokenizer, corpus: CorpusLike) -> CorpusCounts:
    if paths := corpus_paths(corpus):
        return count_sources(tokenizer, corpus_sources(paths))
    return count_corpus(tokenizer, "your texts", corpus_rows(corpus))

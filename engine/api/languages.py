"""`tokenglass.languages`, `language_cost`, `language_bits` and `translations`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..files import parallel
from ..files.parallel import ParallelText
from ..files.source import Source
from ..files.tables import open_table
from ..questions.inputs import ModelLike, TokenizerLike, open_model, open_tokenizer
from ..tokenizers.catalogue import DEFAULT_TOKENIZER
from ..topics.languages import reports
from ..topics.languages.premiums import Usage, premiums_under
from ..typed_numbers import number_from
from .results import Result, wrapped

# Lines such as "German: Hallo"; the Path of a table; or each language's text or texts, as a
# dictionary or a data frame has them.
ParallelLike = str | PathLike[str] | Mapping[str, str | Sequence[str]] | Any


def languages(
    text: ParallelLike | None = None,
    *,
    tokenizer: TokenizerLike = DEFAULT_TOKENIZER,
    compare: TokenizerLike | None = None,
    only: Sequence[str] = (),
    columns: Sequence[str] = (),
    sheet: str | int | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Result:
    """Give each language's tokens for each English token, on NTREX-128 or on your own `text`.

    `compare` sets a second tokeniser against the first. `only` names a handful of languages to
    draw as labelled bars. `columns` says which of a table's columns are languages, and
    `sheet`, `delimiter`, `header` and `encoding` how to read it.
    """
    tokenizers = [tokenizer] if compare is None else [tokenizer, compare]
    each = premiums_under(tokenizers, _parallel(text, columns, sheet, delimiter, header, encoding))
    if only:
        return wrapped(reports.handful(each, [only] if isinstance(only, str) else only))
    return wrapped(reports.premiums(each) if compare is None else reports.comparison(each))


def language_cost(
    language: str,
    *,
    tokenizer: TokenizerLike = DEFAULT_TOKENIZER,
    price: float | str = Usage.price,
    context: float | str = Usage.context,
    speed: float | str = Usage.speed,
) -> Result:
    """Say what 1,000 tokens of English come to in another language, in money, room and time.

    `price` is for a million tokens, and `speed` is in tokens a second.
    """
    usage = Usage(
        price=number_from(price, "price"),
        context=number_from(context, "context", is_count=True),
        speed=number_from(speed, "speed"),
    )
    return wrapped(reports.language_cost(premiums_under([tokenizer])[0], language, usage))


def translations(
    text: ParallelLike | None = None,
    *,
    tokenizer: TokenizerLike = DEFAULT_TOKENIZER,
    columns: Sequence[str] = (),
    sheet: str | int | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Result:
    """Cut the same text in several languages into tokens. With no `text`, use a short passage."""
    read = _parallel(text, columns, sheet, delimiter, header, encoding)
    return wrapped(reports.translations(open_tokenizer(tokenizer), read))


def language_bits(
    text: ParallelLike | None = None,
    *,
    model: ModelLike | None = None,
    columns: Sequence[str] = (),
    sheet: str | int | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Result:
    """Give a model's bits for the same sentences in each language, beside its tokens for them.

    With no `text` it reads a short passage. With no `model`, the result is a recorded run's.
    """
    read = _parallel(text, columns, sheet, delimiter, header, encoding)
    return wrapped(reports.bits(None if model is None else open_model(model), read))


def _parallel(
    text: Any,
    columns: Sequence[str],
    sheet: str | int | None,
    delimiter: str | None,
    header: bool | None,
    encoding: str | None,
) -> ParallelText | None:
    if text is None:
        return None
    source = parallel.pasted_table(text) if isinstance(text, str) else None
    if isinstance(text, PathLike):
        source = Source.of_path(Path(text), encoding)
    if source:
        source = replace(source, sheet=None if sheet is None else str(sheet), delimiter=delimiter)
        table = open_table(source, header=header, expected=columns)
        return parallel.parallel_from_table(table, columns)
    if isinstance(text, str):
        return parallel.parallel_from_text(text)
    cells = {}
    for name in columns or text.keys():
        lines = [text[name]] if isinstance(text[name], str) else text[name]
        # A data frame has a number where a text is missing.
        cells[str(name)] = [line if isinstance(line, str) else "" for line in lines]
    return parallel.parallel_from_columns(cells)

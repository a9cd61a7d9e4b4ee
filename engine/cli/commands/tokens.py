"""`tokens`: the tokens of a text, a chat, files or folders, or of one column of tables."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from ...files.folders import is_folder
from ...files.source import Source, ending_of
from ...files.tables import TEXT_TABLE_ENDINGS
from ...pictures.parts import counted
from ...questions.inputs import open_tokenizer
from ...questions.report import Report
from ...questions.texts import open_text
from ...topics.cost import measuring
from ...topics.cost import reports as cost_reports
from ...topics.cost.billing import Pricing, pricing_from
from ...topics.cost.vendors import tokenizer_for
from ...topics.tokens import reports
from ...topics.tokens.file_totals import file_totals
from ...topics.tokens.tokenized import Tokenized
from .. import inputs, options, output

_LONGEST_PATH = 255


@click.command()
@click.argument("text", required=False)
@click.option(
    "--file",
    "files",
    multiple=True,
    help="A file, a folder, or - for standard input. May be repeated.",
)
@options.messages
@options.tokenizer
@options.special
@click.option("--count", "count_only", is_flag=True, help="Give the count, not each token.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    help="Count this column of texts or chats, row by row. Repeat it to count several together.",
)
@click.option("--group", help="With --column, give a row of figures for each value of this column.")
@click.option(
    "--context",
    type=options.Count(1),
    help="With --column, count the rows longer than this, by default the billed model's window.",
)
@click.option(
    "--prefixes",
    is_flag=True,
    help="With --column, read the rows as a log, and say what a prompt cache could reuse of each.",
)
@click.option(
    "--billed-as",
    metavar="MODEL",
    help="Give a bill at the prices of a vendor's model, such as gpt-5, and use its tokeniser.",
)
@click.option("--price", help="Give a bill at this price for a million tokens of input.")
@click.option("--cached-price", help="The price for a million tokens of cached input.")
@click.option("--output-price", help="The price for a million tokens of replies.")
@click.option(
    "--reply",
    type=options.Count(0),
    default=0,
    help="The tokens in a reply, where a request holds none.",
)
@options.header
@options.sheet
@options.delimiter
@options.encoding
@output.json_option
def tokens(
    text: str | None,
    files: tuple[str, ...],
    messages: str | None,
    tokenizer: str,
    special: bool,
    count_only: bool,
    columns: tuple[str, ...],
    group: str | None,
    context: int | None,
    prefixes: bool,
    header: bool | None,
    sheet: str | None,
    delimiter: str | None,
    encoding: str | None,
    as_json: bool,
    **prices: Any,
) -> None:
    """Tokenise TEXT, a chat, files, folders or standard input. No start or end token is added."""
    if messages and (text is not None or files or columns):
        raise click.UsageError("--messages takes the place of TEXT, --file and --column.")
    paths = [] if messages else inputs.input_paths(text, files)
    if not columns and (group or context or prefixes or sheet or delimiter or header is not None):
        raise click.UsageError(
            "--group, --context, --prefixes, --sheet, --delimiter and --header need --column."
        )
    if columns and not paths:
        raise click.UsageError("--column needs a file.")
    if columns and any(map(is_folder, paths)):
        raise click.UsageError("--column takes tables, not a folder: give each with --file.")
    notes = [] if columns else _misreadings(text, paths)
    pricing = pricing_from(**prices)
    name = tokenizer if options.was_given("tokenizer") else tokenizer_for(pricing.model)
    # Each file is opened only when its turn comes.
    sources = (inputs.source_of(path, encoding, sheet, delimiter) for path in paths)
    report: Report[object]
    with output.progress_bars() as progress:
        opened = open_tokenizer(name, progress)
        chat = inputs.read_messages(messages, encoding) if messages else None
        measure_files = partial(measuring.measure_files, opened, special=special, progress=progress)

        def cut(given: str | Source) -> Report[Tokenized]:
            return reports.tokens(opened, open_text(given, special=special), count_only=count_only)

        if columns:
            tables = [(source, columns) for source in sources]
            measured = measure_files(
                [], tables, group=group, header=header, each_row=as_json, prefixes=prefixes
            )
            report = cost_reports.cost(measured, pricing, context=context, first="groups")
        elif any(map(is_folder, paths)):
            places = [_place(path, encoding) for path in paths]
            measured = measuring.measure_folders(
                opened, places, encoding=encoding, special=special, progress=progress
            )
            report = _ranking(measured, pricing, count_only=count_only)
        elif pricing.is_priced:
            if chat:
                measured = measuring.measure_chat(opened, chat)
            elif paths:  # each file is one request
                measured = measure_files(list(sources), [], each_row=True)
            else:
                typed = open_text(text or "", special=special)
                measured = measuring.measure_text(opened, typed, progress)
            report = cost_reports.cost(measured, pricing, first="bill")
        elif chat:
            report = reports.chat(opened, chat, count_only=count_only)
        elif paths:
            each = zip(paths, map(cut, sources), strict=True)
            report = file_totals(opened, each, count_only=count_only)
        else:
            report = cut(text or "")
    output.print_report(replace(report, notes=[*notes, *report.notes]), as_json)


def _place(path: str, encoding: str | None) -> tuple[str, Source | Path]:
    """Open a folder or a file, with the prefix by which its files open from the current folder."""
    prefix = f"{Path(path).as_posix().rstrip('/')}/".removeprefix("./")
    return prefix, Path(path) if is_folder(path) else inputs.source_of(path, encoding)


def _ranking(measured: measuring.Measured, pricing: Pricing, *, count_only: bool) -> Report[object]:
    """List files by their tokens, or give only their total."""
    report = cost_reports.cost(measured, pricing, first="ranking")
    if not count_only:
        return report
    whole = measured.whole
    total = f"{counted(whole.size.tokens, 'token')} in {counted(whole.rows, 'file')}"
    answer = report.answer if pricing.is_priced else total
    return replace(report, answer=answer, full_table=output.no_table)


def _misreadings(text: str | None, paths: Sequence[str]) -> list[str]:
    """Say where the arguments probably do not ask for what was meant."""
    if tables := [path for path in paths if ending_of(path) in TEXT_TABLE_ENDINGS]:
        return [
            f"{tables[0]} is counted as it is stored, with its quotes and keys. To count its texts "
            "or chats as a model is fed them, name their --column."
        ]
    if text and len(text) <= _LONGEST_PATH and text.strip("./ ") and os.path.lexists(text):
        return [f"The name itself is counted. To count what it holds, use --file {text}"]
    return []

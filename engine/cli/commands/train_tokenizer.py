"""`train-tokenizer`: train a BPE, WordPiece or Unigram tokeniser, and measure it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ...files.corpus import corpus_sources
from ...progress import Progress
from ...questions import defaults
from ...questions.inputs import open_tokenizer
from ...questions.report import Report, Table
from ...topics.train_bpe import reports
from ...topics.train_bpe.corpus import count_corpus
from ...topics.train_bpe.documents import READINGS, Reading
from ...topics.train_bpe.recipe import ALGORITHMS, SPLITS, SYMBOLS, TIES, choose
from ...topics.train_bpe.saving import check_folder, write_folder
from .. import options, output

_PRINTED_ROWS = 30


@click.command("train-tokenizer")
@options.corpus(help="Text, lines of “word count”, a table, or a folder. May be repeated.")
@options.out_folder(help="The folder that gets the tokenizer.json.")
@click.option("--algorithm", type=click.Choice(list(ALGORITHMS)), default="bpe", show_default=True)
@click.option(
    "--vocab-size",
    default=defaults.VOCABULARY_SIZE,
    show_default=True,
    help="Includes the alphabet and the special tokens.",
)
@click.option(
    "--split", help=f"{', '.join(SPLITS)}, or a pattern.  [default: o200k; for WordPiece, bert]"
)
@click.option("--symbols", type=click.Choice(list(SYMBOLS)), help="What BPE starts from.")
@click.option("--end-of-word", default="", help="A symbol to end each word with, such as </w>.")
@click.option("--ties", type=click.Choice(list(TIES)), help="Which of equally common pairs wins.")
@click.option(
    "--special-token",
    "special_tokens",
    multiple=True,
    help="Never split or merged. May be repeated.  [default: <|endoftext|>, if the corpus has it]",
)
@click.option(
    "--held-out", default=0.0, help="A share to measure on and not train on, such as 0.1."
)
@click.option("--compare", multiple=True, help="A tokeniser to measure on the held-out text too.")
@click.option("--read-as", type=click.Choice(list(READINGS)), default="auto", show_default=True)
@click.option("--column", help="The column of a table that holds the text.")
@options.header
@options.sheet
@options.delimiter
@options.encoding
@output.prints_report()
def train_tokenizer(
    corpus: tuple[Path, ...],
    out: Path,
    vocab_size: int,
    special_tokens: tuple[str, ...],
    held_out: float,
    compare: tuple[str, ...],
    read_as: str,
    column: str | None,
    header: bool | None,
    sheet: str | None,
    delimiter: str | None,
    encoding: str | None,
    progress: Progress,
    **choices: Any,
) -> Report[object]:
    """Train a tokeniser that `tokenizers` and `transformers` load."""
    recipe = choose(**choices, special_tokens=special_tokens or None)
    check_folder(out, corpus)
    files = corpus_sources(corpus, encoding)
    sources = [replace(source, sheet=sheet, delimiter=delimiter) for source in files]
    others = [open_tokenizer(name, progress) for name in compare]
    reading = Reading(read_as, column, header)
    counted = count_corpus(sources, recipe, reading=reading, held_out=held_out, progress=progress)
    report = reports.train_tokenizer(counted, size=vocab_size, others=others, progress=progress)
    write_folder(report.result.trained, out)
    columns, rows = report.table
    shown = f", of which the table shows the first {_PRINTED_ROWS}" if rows[_PRINTED_ROWS:] else ""
    saved = f"{out / 'tokenizer.json'} has {report.result.trained.size:,} tokens{shown}."
    start = Table(columns, rows[:_PRINTED_ROWS])
    return replace(report, full_table=lambda: start, details=[*report.details, saved])

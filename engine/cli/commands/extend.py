"""`extend`: add tokens to a tokeniser, and rows to its model, by continuing its merges."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ...api.extend import extend_and_save
from ...questions import defaults
from ...questions.report import Report
from .. import options, output


@click.command()
@click.option("--tokenizer", help="The byte-level BPE tokeniser to extend.")
@click.option("--model", help="Extend this model's tokeniser and its embeddings.")
@options.corpus(help="The text to learn from: a file or a folder. May be repeated.")
@click.option(
    "--add",
    default=defaults.ADDED_TOKENS,
    show_default=True,
    type=options.Count(1),
    help="How many tokens to add.",
)
@options.out_folder()
@click.option(
    "--held-out",
    default=defaults.HELD_OUT,
    show_default=True,
    type=click.FloatRange(0, 1, max_open=True),
    help="The share of the corpus to measure on, and not to learn from.",
)
@click.option("--overwrite", is_flag=True, help="Replace an earlier result in --out.")
@options.encoding
@output.prints_report()
def extend(tokenizer: str | None, model: str | None, out: Path, **choices: Any) -> Report[object]:
    """Add tokens to a tokeniser or a model, by continuing its merges on your text."""
    if bool(tokenizer) == bool(model):
        raise click.UsageError("Give either --tokenizer or --model.")
    report = extend_and_save(tokenizer=tokenizer, model=model or None, out=out, **choices)
    return replace(report, details=[*report.details, f"Wrote {out}."])

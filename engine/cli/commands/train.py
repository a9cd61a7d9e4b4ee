"""`train`: a tokeniser and a model from your own text."""

from pathlib import Path
from typing import Any

import click

from ...questions.report import Report
from ...training.requirement import require_torch
from .. import options, output


@click.command()
@options.corpus(help="A .txt, .jsonl or .jsonl.gz file, or a folder of them. May be repeated.")
@options.out_folder()
@click.option("--vocab-size", default=8192, show_default=True, type=options.Count(257))
@click.option("--steps", type=options.Count(1), help="By default, 2.5 passes over the corpus.")
@click.option("--seed", default=0, show_default=True, type=click.IntRange(0))
@click.option("--plant-forum", is_flag=True, help="Plant the counting forum's glitch tokens.")
@click.option("--overwrite", is_flag=True, help="Replace a model that is already in --out.")
@output.prints_report()
def train(out: Path, **choices: Any) -> Report[None]:
    """Train a tokeniser and a model. After an interruption, run it again to resume."""
    require_torch("train")
    from ...training.build import build

    record = build(out=out, **choices)
    wrote = f"Wrote {out}: {record['bits_per_byte']:.3f} bits per byte on held-out text."
    return output.outcome(wrote, record)

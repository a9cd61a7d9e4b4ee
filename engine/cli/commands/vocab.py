"""`vocab`: the tokens that two vocabularies share, and those that each has alone."""

from dataclasses import replace

import click

from ...progress import Progress
from ...questions.inputs import open_tokenizer
from ...questions.report import Report
from ...topics.compare import reports
from .. import output


@click.command()
@click.argument("a")
@click.argument("b")
@output.prints_report()
def vocab(a: str, b: str, progress: Progress) -> Report[object]:
    """Compare the vocabularies of the tokenisers A and B, by their tokens' bytes."""
    report = reports.vocab(open_tokenizer(a, progress), open_tokenizer(b, progress))
    # A terminal gets the picture's summary, not a row for every token.
    return replace(report, full_table=None)

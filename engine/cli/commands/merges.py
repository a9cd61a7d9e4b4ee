"""`merges`: each step from a text's bytes to its tokens."""

from typing import Any

import click

from ...progress import Progress
from ...questions.inputs import open_tokenizer
from ...questions.report import Report
from ...questions.texts import open_text
from ...topics.merges import reports
from .. import inputs, options, output


@click.command()
@click.argument("text", required=False)
@click.option("--file", help="A file, or - for standard input.")
@options.tokenizer
@options.special
@options.encoding
@output.prints_report()
def merges(tokenizer: str, special: bool, progress: Progress, **given: Any) -> Report[object]:
    """Show the merges that cut TEXT; for WordPiece its matches, and for Unigram its rival cuts."""
    text = open_text(inputs.text_or_file(**given), special=special)
    return reports.merges(open_tokenizer(tokenizer, progress), text)

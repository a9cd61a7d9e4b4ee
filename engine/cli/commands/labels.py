"""`labels`: class labels that share a first token, or take several."""

import click

from ...progress import Progress
from ...questions.inputs import open_tokenizer
from ...questions.report import Report
from ...topics.prompt_check import reports
from .. import options, output


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="LABEL...")
@options.tokenizer
@output.prints_report()
def labels(names: tuple[str, ...], tokenizer: str, progress: Progress) -> Report[object]:
    """Say which class labels share a first token, or take several. No model is needed."""
    given = names[0] if len(names) == 1 else names
    return reports.label_tokens(open_tokenizer(tokenizer, progress), given)

"""`surprisal`: how unexpected each token of a text is to a model."""

import click

from ...models.base import Model
from ...models.typed_prompt import TypedPrompt
from ...progress import Progress
from ...questions.report import Report
from ...topics.next_token import reports
from .. import options, output


@click.command()
@options.takes_prompt
@output.prints_report()
def surprisal(model: Model, prompt: TypedPrompt, progress: Progress) -> Report[object]:
    """Give each token's surprisal in bits, and what the model expected in its place."""
    return reports.surprisal(model, prompt, progress=progress)

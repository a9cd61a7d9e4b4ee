"""`predict`: the next token, without a final space, with it, and healed."""

import click

from ...models.base import Model
from ...models.typed_prompt import TypedPrompt
from ...progress import Progress
from ...questions import defaults
from ...questions.report import Report
from ...topics.trailing_space import reports
from .. import options, output


@click.command()
@options.takes_prompt
@click.option(
    "--top", default=defaults.TOP, show_default=True, type=click.IntRange(1), help="Tokens to list."
)
@output.prints_report("without", "with", "healed")
def predict(model: Model, prompt: TypedPrompt, top: int, progress: Progress) -> Report[object]:
    """Predict the token after TEXT: without a final space, with it, and healed."""
    return reports.trailing_space(model, prompt, top=top)

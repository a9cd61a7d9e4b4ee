"""`heal`: the next byte, summed over every way in which the prompt's end could be cut."""

import click

from ...models.base import Model
from ...models.typed_prompt import TypedPrompt
from ...progress import Progress
from ...questions.report import Report
from ...topics.trailing_space import reports
from .. import options, output


@click.command()
@options.takes_prompt
@output.prints_report("context_ids", "next_bytes")
def heal(model: Model, prompt: TypedPrompt, progress: Progress) -> Report[object]:
    """Predict the byte after TEXT, which may end in a space or inside a word."""
    return reports.cut_word(model, prompt, progress=progress)

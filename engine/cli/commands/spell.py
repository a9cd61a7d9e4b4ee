"""`spell`: ask a model about the letters of words, as written and spelled out."""

from dataclasses import replace

import click

from ...models.catalogue import TUNED_MODEL
from ...progress import Progress
from ...questions import defaults
from ...questions.inputs import open_model
from ...questions.report import Report, Table
from ...questions.texts import open_text
from ...topics.spelling import reports
from ...topics.spelling.questions import QUESTIONS
from .. import options, output


@click.command()
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option(
    "--question",
    type=click.Choice(QUESTIONS),
    default=defaults.SPELLING_QUESTION,
    show_default=True,
)
@options.letter
@options.model(default=TUNED_MODEL, help="A short name, a Hub id or a folder.")
@output.prints_report()
def spell(
    words: tuple[str, ...], question: str, letter: str, model: str, progress: Progress
) -> Report[object]:
    """Ask a model to count a letter of each WORD or name its last, as written and spelled out."""
    opened, texts = open_model(model, progress), list(map(open_text, words))
    report = reports.model_answers(opened, question, texts, letter, progress=progress)
    # The full table, with every prompt and chance, is too wide for a terminal.
    rows = [list(row.values()) for row in report.data()["answers"]]
    table = Table(["word", "letter", "right answer", "as written", "spelled out"], rows)
    return replace(report, full_table=lambda: table)

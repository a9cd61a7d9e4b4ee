"""`ask`: put a famous question to a chat model, as written and with its remedy."""

from dataclasses import replace
from typing import Any, get_args

import click

from ... import limits
from ...pictures.parts import Inline, percent
from ...pictures.ranges import between
from ...progress import Progress
from ...questions import defaults
from ...questions.report import Report, Table
from ...questions.texts import open_text
from ...topics.ask import reports
from ...topics.ask.accuracy import Accuracy
from ...topics.ask.questions import KINDS
from ...topics.ask.replies import Mark
from .. import inputs, options, output


@click.command()
@click.argument("kind", type=click.Choice(KINDS))
@click.argument("about", nargs=-1)
@options.letter
@click.option(
    "--model",
    help="A chat model's Hub id or folder, a server's http://HOST:PORT, or ollama:NAME. "
    "Without it, the replies are those of the recorded run.",
)
@options.served_tokenizer
@click.option(
    "--questions",
    "size",
    type=click.IntRange(1, limits.ASKED_QUESTIONS),
    help=f"The size of the seeded set. By default {defaults.ASKED_QUESTIONS}, or all recorded.",
)
@click.option("--seed", default=defaults.ASKING_SEED, show_default=True, help="Of the seeded set.")
@click.option(
    "--reply-tokens",
    type=click.IntRange(1, limits.REPLY_TOKENS),
    default=defaults.REPLY_TOKENS,
    show_default=True,
    help="A longer reply is cut off, and not marked.",
)
@output.prints_report()
def ask(
    kind: str,
    about: tuple[str, ...],
    letter: str,
    model: str | None,
    tokenizer: str | None,
    size: int | None,
    seed: int,
    reply_tokens: int,
    progress: Progress,
) -> Report[object]:
    """Ask a chat model a famous question, as written and with its remedy.

    ABOUT is such as "9.11 or 9.9", "1234567 + 7654321" or a word. Without it, a seeded set of
    questions gives both accuracies.
    """
    if about and (size is not None or seed != defaults.ASKING_SEED):
        raise click.UsageError("--questions and --seed are for a seeded set, so leave out ABOUT.")
    if letter and not about:
        raise click.UsageError("--letter needs a word to be counted in.")
    if tokenizer and not model:
        raise click.UsageError("--tokenizer needs --model.")
    opened = inputs.open_model(model, tokenizer, progress) if model else None
    asking: dict[str, Any] = {"reply_tokens": reply_tokens, "progress": progress}
    if about:
        return reports.chat_replies(opened, kind, list(map(open_text, about)), letter, **asking)
    report = reports.chat_accuracy(opened, kind, size, seed, **asking)
    # Every reply is in the JSON, and would be too many for a terminal.
    return replace(report, full_table=lambda: _scores(kind, report.result))


def _scores(kind: str, accuracy: Accuracy) -> Table:
    marks = get_args(Mark)
    rows: list[list[Inline]] = [
        [way, percent(score.share), between(score.interval), *map(score.marks.__getitem__, marks)]
        for way, score in zip(KINDS[kind].ways, accuracy.scores, strict=True)
    ]
    return Table(["way", "accuracy", "95% interval", *marks], rows)

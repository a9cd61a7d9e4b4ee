"""`check`: the traps in a prompt, with an exit status for CI."""

from collections.abc import Sequence
from dataclasses import replace

import click

from ...models.base import Model
from ...models.typed_prompt import TypedPrompt
from ...pictures.parts import plain
from ...questions.prompts import open_prompt
from ...topics.prompt_check import reports
from ...topics.prompt_check.trap_pictures import fix_preview
from ...topics.prompt_check.traps import Trap
from .. import inputs, options, output


@click.command()
@click.argument("text", required=False)
@click.option("--file", help="A file that holds the prompt, or - for standard input.")
@options.messages
@options.model()
@options.served_tokenizer
@click.option(
    "--budget",
    type=options.Count(0),
    help="Fail if the model is fed more tokens, with any start token.",
)
@options.start
@options.special
@options.encoding
@output.json_option
def check(
    text: str | None,
    file: str | None,
    messages: str | None,
    model: str,
    tokenizer: str | None,
    budget: int | None,
    start: bool | None,
    special: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Look for traps in TEXT, a file or a chat.

    The exit status is 1 for a certain trap or a count over the budget, and 2 for bad input.
    """
    if messages is not None and (text is not None or file is not None):
        raise click.UsageError("Give TEXT, --file or --messages, but only one.")
    with output.bad_input_gives_2(), output.progress_bars() as progress:
        given = (
            inputs.text_or_file(text, file, encoding)
            if messages is None
            else inputs.read_messages(messages, encoding)
        )
        opened = inputs.open_model(model, tokenizer, progress)
        prompt = open_prompt(opened, given, start=start, special=special)
        report = reports.prompt_traps(opened, prompt, budget=budget, progress=progress)
    if not as_json:
        _print_traps(opened, prompt, report.result.traps)
    output.print_report(replace(report, full_table=output.no_table), as_json)
    if not report.result.passed:
        raise click.exceptions.Exit(1)


def _print_traps(model: Model, prompt: TypedPrompt, traps: Sequence[Trap]) -> None:
    """Print each trap as a linter would, at its line and column, in place of a table."""
    text = prompt.text
    for trap in traps:
        start = trap.spans[0][0]
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        times = f" ({len(trap.spans):,} times)" if len(trap.spans) > 1 else ""
        level = "trap" if trap.certain else "hint"
        click.echo(f"{line}:{column}: {level}: {trap.kind}{times}. {trap.explanation}")
        for fix in trap.fixes:
            preview = plain(fix_preview(model.tokenizer, text, fix, prompt.special))
            click.echo(f"  {fix.action}: {preview}")

"""How commands show a report, a table, JSON, progress and bad input."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, cast

import click

from ..errors import TokenglassError, Unavailable
from ..notes import worded
from ..pictures.parts import Inline, plain
from ..progress import ByteStage, Progress
from ..questions.report import Report, Table

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Give a callback that draws a bar on stderr for each stage. A quick stage shows none."""
    from tqdm import tqdm

    bars: dict[str, Any] = {}

    def report(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            for bar in bars.values():
                bar.close()
            in_bytes = isinstance(stage, ByteStage)
            unit = "B" if in_bytes else "it"
            bars[stage] = tqdm(
                desc=stage, total=total, initial=done, unit=unit, unit_scale=in_bytes, delay=0.3
            )
        bars[stage].total = total
        bars[stage].update(done - bars[stage].n)

    try:
        yield report
    finally:
        for bar in bars.values():
            bar.close()


def prints_report(
    *null_keys: str,
) -> Callable[[Callable[..., Report[object]]], Callable[..., None]]:
    """Give a command --json and a `progress` argument, and print the report that it returns.

    With `null_keys`, what a server cannot give is no error: it is printed as a sentence, or as
    JSON with null under those keys.
    """

    def decorate(command: Callable[..., Report[object]]) -> Callable[..., None]:
        @json_option
        @wraps(command)
        def run_and_print(*arguments: Any, as_json: bool, **options: Any) -> None:
            try:
                with progress_bars() as progress:
                    report = command(*arguments, progress=progress, **options)
                print_report(report, as_json)
            except Unavailable as error:
                if not null_keys:
                    raise
                notes = [str(error)] if as_json else []
                print_report(outcome(str(error), dict.fromkeys(null_keys), notes), as_json)

        return run_and_print

    return decorate


def outcome(sentence: str, data: dict[str, Any], notes: Sequence[str] = ()) -> Report[None]:
    """Make the report of a command that has no picture or table, such as one that wrote a file."""
    return Report(None, sentence, {}, notes, data=lambda: data, full_table=no_table)


def no_table() -> Table:
    return Table([], [])


@contextmanager
def bad_input_gives_2() -> Iterator[None]:
    """Exit with status 2 on bad input, where status 1 means a finding, so that CI can tell."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (TokenglassError, OSError) as error:
        raise click.UsageError(str(error)) from error


def note(message: str) -> None:
    click.echo(f"Note: {message}", err=True)


def print_report(report: Report[object], as_json: bool) -> None:
    """Print the notes on stderr, and then the data as JSON or the findings with their table."""
    notes = worded(report.notes, "command")
    for sentence in notes:
        note(sentence)
    if as_json:
        print_json({**report.data(), "notes": notes})
        return
    columns, rows = report.table
    if rows:
        print_table(columns, rows)
    findings = map(plain, (report.answer, *report.details))
    click.echo("\n".join(filter(None, findings)))


def print_json(content: Any) -> None:
    click.echo(json.dumps(content))


def print_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print rows under their columns' names, with numbers aligned right and None left blank."""
    from tabulate import tabulate

    sides = [
        "right" if any(isinstance(value, int | float) for value in column) else "left"
        for column in zip(*rows, strict=True)
    ]
    cells = [[_cell(value) for value in row] for row in rows]
    # Text that looks like a number stays as it is, and so do its spaces.
    as_given: dict[str, Any] = {"disable_numparse": True, "preserve_whitespace": True}
    click.echo(tabulate(cells, columns, "plain", colalign=sides or None, **as_given))


def _cell(value: object) -> str:
    if isinstance(value, dict | list | tuple):  # tokens or emphasis
        return plain(cast(Inline, value))
    if isinstance(value, float):  # a small cost or probability must not read as zero
        return f"{value:.1e}" if 0 < abs(value) < 1e-4 else f"{value:.4f}"
    return "" if value is None else str(value)

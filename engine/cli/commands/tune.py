"""`tune`: teach a trained model to repeat a string and to answer questions about letters."""

from pathlib import Path
from typing import Any

import click

from ...errors import TokenglassError
from ...models.catalogue import DEFAULT_MODEL
from ...models.micro.folder import TUNED
from ...models.micro.model import Micro
from ...questions.inputs import open_model
from ...training.requirement import require_torch
from .. import options, output


@click.command()
@options.model(help="micro, or a folder that `train` made.")
@options.corpus(
    help="Where the words come from: files or folders, as for `train`. May be repeated."
)
@click.option("--steps", default=3500, show_default=True, type=options.Count(1))
@click.option("--seed", default=0, show_default=True, type=click.IntRange(0))
@click.option("--bfloat16", is_flag=True, help="Quicker on a processor that has it, else slower.")
@click.option("--overwrite", is_flag=True, help="Replace the model's earlier tuning.")
@output.json_option
def tune(
    model: str, corpus: tuple[Path, ...], overwrite: bool, as_json: bool, **recipe: Any
) -> None:
    """Teach a model to repeat and to spell. After an interruption, run it again to resume.

    The model itself is not changed: the result goes into a folder `tuned` inside its own.
    """
    require_torch("tune")
    from ...training.recipes import TuningRecipe
    from ...training.tune import tune as run

    with output.progress_bars() as progress:
        base = open_model(model, progress)
        if not isinstance(base, Micro):
            raise TokenglassError(
                f"'{model}' cannot be tuned. Give {DEFAULT_MODEL} or a folder that `train` made."
            )
        record = run(base, corpus, TuningRecipe(**recipe), overwrite=overwrite, progress=progress)
    if as_json:
        output.print_json(record)
    else:
        click.echo(f"Wrote {base.path / TUNED}. On held-out tokens and words:")
        output.print_table(["task", "asked", "right"], _scores(record))


def _scores(record: dict[str, Any]) -> list[tuple[str, int, float]]:
    rows = []
    for band in record["repeat"]:
        fewest, most = band["seen"]
        times = f"{fewest} or more" if most is None else f"{fewest} to {most}" if most else "0"
        rows.append((f"repeat a token seen {times} times", band["tokens"], band["right"]))
    for kind, task in (("count", "count a letter"), ("last", "name the last letter")):
        score = record[kind]["all"]
        rows.append((f"{task}, as written", score["questions"], score["plain"]))
        rows.append((f"{task}, spelled out", score["questions"], score["spelled"]))
    return rows

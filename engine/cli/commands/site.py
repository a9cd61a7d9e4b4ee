"""`site`: the whole app as static files, for a class of any size."""

from pathlib import Path
from typing import Any

import click

from ...questions.report import Report
from ...site.build import build_site
from .. import options, output


@click.command()
@options.out_folder(help="The folder to write.")
@click.option(
    "--include",
    multiple=True,
    metavar="NAME",
    help="A tokeniser to add, such as o200k, a Hub id or a path; or a model for visitors' browsers "
    "to run, such as model:smollm2, model:HUB_ID or model:FOLDER. Give it once for each.",
)
@click.option(
    "--lesson",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with your own lesson.",
)
@click.option(
    "--deck",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A deck for the Deck page to open.",
)
@output.prints_report()
def site(out: Path, **choices: Any) -> Report[None]:
    """Write a static site, on which each visitor's own browser runs the pages."""
    built = build_site(out, **choices)
    wrote = (
        f"Wrote {built.size / 1e6:,.1f} MB to {out}. Copy it to any web space, or try it:\n"
        f'  python -m http.server --bind 127.0.0.1 --directory "{out}"'
    )
    return output.outcome(wrote, {"folder": str(out), "bytes": built.size}, built.notes)

"""`glitch`: the tokens that look least trained, and an audit of added ones."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from ...files.corpus import corpus_sources
from ...files.destination import check_destination, write_whole
from ...models.loading import model_folders
from ...models.under_training.counts import count_sources
from ...questions.inputs import open_embeddings, open_model
from ...topics.glitch_tokens import reports
from ...topics.glitch_tokens.audit.report import audit_report
from .. import options, output


@click.command()
@options.model()
@click.option("--top", type=click.IntRange(1), help="List only this many ordinary tokens.")
@click.option("--all", "every_kind", is_flag=True, help="With --top, rank every kind of token.")
@click.option(
    "--verify",
    is_flag=True,
    help="Ask the model to repeat the --top tokens, or else the top 2%. Ctrl-C stops early.",
)
@options.corpus(
    required=False,
    help="Count each token in this training text: a file or a folder. May be repeated.",
)
@click.option("--base", help="The model that this one was fine-tuned from.")
@click.option("--added", "only_added", is_flag=True, help="List only added tokens, worst first.")
@click.option(
    "--check",
    is_flag=True,
    help="Exit with status 1 unless the added tokens are shown to be trained.",
)
@click.option("--report", type=options.FILE, help="Also write the audit to this HTML file.")
@options.encoding
@output.json_option
def glitch(
    model: str,
    verify: bool,
    corpus: tuple[Path, ...],
    base: str | None,
    check: bool,
    report: Path | None,
    encoding: str | None,
    as_json: bool,
    **listing: Any,
) -> None:
    """Rank a model's tokens, the most suspect (lowest score) first, and judge its added tokens.

    The embeddings are enough, except for --verify, and to see whether the model writes a token
    where a --corpus has it. With --check, bad input gives status 2.
    """
    with output.bad_input_gives_2() if check else nullcontext():
        if report:
            models = [path for name in (model, base) if name for path in model_folders(name)]
            check_destination(report, [*corpus, *models])
        sources = corpus_sources(corpus, encoding)
        with output.progress_bars() as progress:
            original = open_embeddings(base, progress) if base else None
            opened = open_embeddings(model, progress, original)
            counts = count_sources(opened.tokenizer, sources, progress) if sources else None
            added = reports.added_tokens(opened, counts, original, progress=progress)
            asked = open_model(model, progress) if verify else None
            ranked = reports.ranked_tokens(
                opened, added, check=check, verify_with=asked, progress=progress, **listing
            )
        if report:
            write_whole(report, audit_report(opened, added.result, ranked.result))
            output.note(f"Wrote {report}.")
        output.print_report(ranked, as_json)
    if check and added.result.failures:
        raise click.exceptions.Exit(1)

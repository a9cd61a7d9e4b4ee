"""`languages`: how many tokens the same meaning takes in each language."""

import click

from ...files.parallel import parallel_from_table
from ...files.tables import open_table
from ...progress import Progress
from ...questions.report import Report
from ...topics.languages import reports
from ...topics.languages.premiums import premiums_under
from .. import inputs, options, output


@click.command()
@options.tokenizer
@click.option("--bits", is_flag=True, help="Add a model's bits, from a recorded run or --model.")
@click.option("--model", help="The model whose tokens and bits are counted.")
@click.option("--file", "path", help="Your own parallel text: a table with a column a language.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    help="A column that holds a language. Repeat it for each; without it, a note gives the guess.",
)
@options.header
@options.sheet
@options.delimiter
@options.encoding
@output.prints_report("bits", "bit_premium")
def languages(
    tokenizer: str,
    bits: bool,
    model: str | None,
    path: str | None,
    columns: tuple[str, ...],
    header: bool | None,
    sheet: str | None,
    delimiter: str | None,
    encoding: str | None,
    progress: Progress,
) -> Report[object]:
    """Give each language's tokens for each English token, the costliest first."""
    if path is None and (columns or sheet or delimiter or header is not None):
        raise click.UsageError("--column, --sheet, --delimiter and --header need --file.")
    chosen = tokenizer if options.was_given("tokenizer") else None
    if bits and chosen and not model:
        raise click.UsageError("Bits are set beside a model's own tokens. Use --model.")
    opened = inputs.open_model(model, chosen, progress) if model else None
    parallel = None
    if path is not None:
        source = inputs.source_of(path, encoding, sheet, delimiter)
        table = open_table(source, header=header, expected=columns, progress=progress)
        parallel = parallel_from_table(table, columns, progress)
    if bits or opened:
        return reports.bits(opened, parallel, progress=progress)
    return reports.premiums(premiums_under([tokenizer], parallel, progress))

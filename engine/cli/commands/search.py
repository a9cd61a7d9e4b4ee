"""`search`: the tokens that hold a word, and its variants as a `logit_bias`."""

import click

from ...progress import Progress
from ...questions.inputs import open_tokenizer
from ...questions.report import Report
from ...questions.texts import open_text
from ...tokenizers.vocabulary import DEFAULT_BIAS
from ...topics.tokens import reports
from ...topics.tokens.browsing import ORDERS, SCRIPTS, Listing
from .. import options, output


@click.command()
@click.argument("word", default="")
@options.tokenizer
@click.option(
    "--bias",
    default=DEFAULT_BIAS,
    show_default=True,
    help="What logit_bias gives each variant: -100 bans it, and 100 forces it.",
)
@click.option("--script", type=click.Choice(list(SCRIPTS)), help="Only tokens with that script.")
@click.option(
    "--pattern", default="", help="Only tokens in which this regular expression is found."
)
@click.option("--order", type=click.Choice(list(ORDERS)), default="match", show_default=True)
@click.option("--text", default="", help="The text that --order count counts in.")
@output.prints_report()
def search(
    word: str,
    tokenizer: str,
    bias: int,
    script: str | None,
    pattern: str,
    order: str,
    text: str,
    progress: Progress,
) -> Report[object]:
    """Search a vocabulary for WORD, and give its variants in case and spacing as a logit_bias."""
    listing = Listing(script or "", pattern, order, open_text(text).content)
    return reports.search(open_tokenizer(tokenizer, progress), open_text(word), listing, bias=bias)

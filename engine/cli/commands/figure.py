"""`figure`: save a shared link's picture, by driving the page's own export."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import click

from ...deck.reading import query_of
from ...errors import TokenglassError
from ...files.destination import check_destination, write_whole
from ...pictures.gif import gif_of
from ...settings import ROOT
from .. import inputs, options, output
from ..drawing import SAVE_PICTURE, bytes_of, grant_loads, opened_page, svgs_to_pdf

_FORMATS = ("svg", "png", "pdf", "gif")
_SIZES = ("slide", "4:3", "square", "column", "page")


@click.command()
@click.argument("link")
@options.out_file(help="A .svg, .png, .pdf or .gif file.")
@click.option("--size", type=click.Choice(_SIZES), help="The link's, or else slide.")
@click.option("--theme", type=click.Choice(["light", "dark"]), help="The link's, or else light.")
@click.option("--title", help="In place of the picture's own. An empty one leaves it out.")
@click.option("--footer/--no-footer", default=None, help="The line that says where it came from.")
@click.option("--transparent/--opaque", default=None, help="The background.")
@click.option("--panels", metavar="1,3", help="Only these panels, counted from 1.")
@click.option(
    "--load", is_flag=True, help="Let the link download a tokeniser or model, or read a path."
)
@output.json_option
def figure(link: str, out: Path, load: bool, as_json: bool, **given: Any) -> None:
    """Save the picture of LINK, with the choices that it holds. Its host is not contacted."""
    kind = out.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise TokenglassError(f"--out must end in .svg, .png, .pdf or .gif, not {out.suffix!r}.")
    check_destination(out, inputs.paths_in(parse_qs(page_and_query(link).partition("?")[2])))
    choices = {"format": "svg" if kind == "pdf" else kind, **_choices(given)}
    with opened_page(page_and_query(link), "figure") as (browser, page):
        grant_loads(page, load)
        if problems := page.locator(".tg-problem:visible").all_inner_texts():
            raise TokenglassError(problems[0])
        has_pictures = page.evaluate("window.tokenglassPictures?.pictures().length")
        if not has_pictures:
            raise TokenglassError("This link shows no figure. It may need a text or an upload.")
        saved = page.evaluate(SAVE_PICTURE, choices)
        if saved["problem"]:
            raise TokenglassError(saved["problem"])
        data = gif_of(saved["files"]) if kind == "gif" else bytes_of(saved["files"][0])
        write_whole(out, svgs_to_pdf(browser, [data]) if kind == "pdf" else data)
    notes = [saved["warning"]] if saved["warning"] else []
    output.print_report(output.outcome(f"Wrote {out}", {"file": str(out)}, notes), as_json)


def _choices(given: dict[str, Any]) -> dict[str, Any]:
    """Collect the options that were given, as assets/web/pictures/export/choices.js has them."""
    choices = {name: value for name, value in given.items() if value is not None}
    if "title" in choices:
        choices["title"] = choices["title"].strip() or None
    if "panels" in choices:
        if not re.fullmatch(r" *[1-9][0-9]? *(, *[1-9][0-9]? *)*", choices["panels"]):
            raise TokenglassError("--panels takes numbers from 1, as in 1,3.")
        choices["panels"] = [int(number) for number in choices["panels"].split(",")]
    return choices


def page_and_query(link: str) -> str:
    """Give the link's page and query, without its host or any path prefix."""
    try:
        parts = urlsplit(link.strip())
    except ValueError as error:
        raise TokenglassError(f"That is not a link: {error}.") from error
    # A static site's pages are files.
    path = parts.path.removesuffix("index.html").removesuffix(".html")
    last = path.rstrip("/").rpartition("/")[2]
    is_page = (
        re.fullmatch("[a-z-]+", last) and (ROOT / "pages" / f"{last.replace('-', '_')}.py").exists()
    )
    if last and not is_page and not path.endswith("/"):
        raise TokenglassError(
            f"There is no page called {last[:60]!r}. After a path prefix, add a /."
        )
    return f"{last if is_page and last != 'tokens' else ''}?{query_of(parts)}"

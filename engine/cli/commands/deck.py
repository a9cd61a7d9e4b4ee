"""`deck`: make a deck's Markdown into PowerPoint or PDF, by driving the Deck page's own export."""

import json
from dataclasses import asdict
from pathlib import Path
from urllib.parse import urlsplit

import click

from ...deck.drawn import read_drawn_deck
from ...deck.pdf import finished_pdf
from ...deck.reading import Slide, read_deck_file
from ...errors import TokenglassError
from ...files.destination import check_destination, write_whole
from .. import inputs, options, output
from ..drawing import opened_page, svgs_to_pdf

# What the browser draws for each kind of file.
_IMAGE_FORMATS = {".pptx": "png", ".pdf": "svg"}
_USUAL_ADDRESS = "http://localhost:8501"
_DRAW = "([deck, options]) => tokenglassDrawDeck(deck, options)"


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@options.out_file(help="A .pptx or .pdf file.")
@click.option("--address", help="Where the slides link back to, if not where their links lead.")
@click.option(
    "--load", is_flag=True, help="Let the links download a tokeniser or model, or read a path."
)
@output.json_option
def deck(file: Path, out: Path, address: str | None, load: bool, as_json: bool) -> None:
    """Make slides of FILE, Markdown in which each link to a view is a slide.

    Only a link's page and query are read; its host is not contacted.
    """
    image_format = _IMAGE_FORMATS.get(out.suffix.lower())
    if image_format is None:
        raise TokenglassError(f"--out must end in .pptx or .pdf, not {out.suffix!r}.")
    check_destination(out, [file])
    if address is not None and not address.startswith(("http://", "https://")):
        raise TokenglassError("--address must start with http:// or https://.")
    talk = read_deck_file(file)
    check_destination(
        out, (path for slide in talk.slides for path in inputs.paths_in(slide.params))
    )
    notes = [
        f"{link} is no view of Tokenglass, so it is kept as a note." for link in talk.passed_over
    ]
    for slide in talk.slides:
        slide.link = link_back(slide, address)
    with opened_page("deck", "deck") as (browser, page):
        answer = page.evaluate(_DRAW, [asdict(talk), {"format": image_format, "load": load}])
        if "problem" in answer:
            raise TokenglassError(answer["problem"])
        drawn = read_drawn_deck(json.dumps(answer))
        if image_format == "png":
            from ...deck.powerpoint import powerpoint  # slow to import

            write_whole(out, powerpoint(drawn))
        else:
            pages = svgs_to_pdf(browser, [slide.image for slide in drawn.slides])
            write_whole(out, finished_pdf(pages, drawn))
    data = {"file": str(out), "slides": len(drawn.slides)}
    output.print_report(output.outcome(f"Wrote {out}", data, notes), as_json)


def link_back(slide: Slide, address: str | None) -> str:
    """Give the address to which a slide links: its own, or its page and query at `address`.

    >>> link_back(Slide("/merges?text=a", "merges", "text=a"), "https://example.org/talk/")
    'https://example.org/talk/merges#?text=a'
    """
    if address is None and urlsplit(slide.link).scheme:
        return slide.link
    ending = f"#?{slide.query}" if slide.query else ""
    return f"{(address or _USUAL_ADDRESS).rstrip('/')}/{slide.page}{ending}"

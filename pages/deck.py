"""The browser stores and edits the visitor's deck. Python reads other decks and writes exports."""

import sys
from dataclasses import asdict
from typing import cast

from engine import limits
from engine.deck.drawn import read_drawn_deck
from engine.deck.reading import FOLDER, Deck, read_deck, read_deck_file
from engine.errors import TokenglassError
from engine.files.text import decode_file
from pages.menu import PAGES
from pages.ui import show
from pages.ui.jobs import heavy_job
from pages.ui.props import DeckEditor, OpenedDeck, Slide
from pages.ui.qr_code import qr_code
from pages.ui.uploads import files_in
from pages.ui.view import current_view

SHIPPED = {"published": "This site's deck", "example": "The example deck"}
NO_POWERPOINT = (
    "PowerPoint needs the full app. Save the deck as Markdown, install Tokenglass, and run "
    "`tokenglass deck talk.md --out talk.pptx`."
)

view = current_view()
shipped = {name: label for name, label in SHIPPED.items() if (FOLDER / f"{name}.md").exists()}


def opened_deck() -> tuple[str, Deck] | None:
    """Read the deck that the view names, if it is not the visitor's own, and give its source."""
    if files := files_in("deck", most_bytes=limits.LARGEST_UPLOAD_BYTES):
        return "file", read_deck(files[0].name, decode_file(files[0].name, files[0].data).text)
    if markdown := view.get("deck"):
        return "link", read_deck("This link's deck", markdown)
    name = view.get("open") or ("published" if "published" in shipped else "mine")
    if name == "mine":
        return None
    if name not in shipped:
        raise TokenglassError(f"There is no deck called {name[:60]!r} here.")
    return name, read_deck_file(FOLDER / f"{name}.md")


def assembled_deck() -> bytes:
    (drawn,) = files_in("slides", most_bytes=limits.LARGEST_UPLOAD_BYTES)
    # Both are slow to import, and the static site has only the first.
    if drawn.name.endswith(".pdf"):
        from engine.deck.pdf import pdf_of_images as assemble
    else:
        from engine.deck.powerpoint import powerpoint as assemble
    with heavy_job(drawn.file_id) as progress:
        return assemble(read_drawn_deck(drawn.data), progress)


show.answer("Collect live views with “Add to deck” under any picture, then present them in order.")
opened: OpenedDeck | None = None
with show.section("opening"):
    if found := opened_deck():
        source, deck = found
        slides = [cast(Slide, asdict(slide)) for slide in deck.slides]
        upload = view.get("_files-deck")
        opened = {"source": source, "upload": upload, "title": deck.title, "slides": slides}
        if deck.passed_over:
            show.note(f"Kept as notes, since they lead elsewhere: {', '.join(deck.passed_over)}")
with show.section("assembled-deck"):
    if export := view.get("_files-slides"):
        show.download("Save", export.partition("/")[2], assembled_deck)
props: DeckEditor = {
    "type": "deck",
    "opened": opened,
    "shipped": shipped,
    "pageNames": {path: page.name for path, page in PAGES.items()},
    "qr": qr_code(view.get("_deck_qr")),
    "noPowerPoint": NO_POWERPOINT if sys.platform == "emscripten" else "",
}
show.widget("deck", props)

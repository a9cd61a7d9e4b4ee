"""What surrounds every page, on every host: the view, the title, the toolbar and plain errors."""

from collections.abc import Mapping
from functools import cache
from types import CodeType

from engine import limits
from engine.progress import reporting_waits
from engine.settings import is_hosted
from engine.tokenizers.text.long_text import reading_at_most

from ..menu import Page, page_after
from . import layout, show
from .drawing import Drawing
from .host import Host, Request
from .props import Finished
from .qr_code import qr_code
from .remembered import forget_unused
from .view import POSITIONS, View, set_current_view

_LIMITS = {
    "text": limits.TEXT_CHARACTERS,
    "link": limits.LINK_CHARACTERS,
    "qr": limits.QR_CHARACTERS,
}


def run_page(host: Host, page: Page, request: Request) -> View:
    """Run a page's script for one request, and send what it draws to the host.

    A request that was meant for another page gets only the title; the browser then sends its view.
    """
    header = {
        "page": page.path,
        "carries": page.carries,
        "positions": POSITIONS,
        "limits": _LIMITS,
        "revision": request["revision"],
    }
    drawing = Drawing(host, header, request["held"])
    view = View(page.path, request["params"], request["tooLong"], host, drawing)
    set_current_view(view)
    show.widget("toolbar", {"type": "toolbar", "qr": qr_code(view.params.get("_qr", [""])[0])})
    if not page.path:
        show.widget("welcome", {"type": "welcome"})
    show.widget("title", {"type": "heading", "level": 1, "words": page.question})
    view.answer_slot = layout.block("answer")
    if request["page"] != page.path:
        drawing.send()
        return view
    if not request["held"]:
        drawing.send()  # a first visit may have slow imports ahead of it
    with (
        show.guarded(),
        reporting_waits(lambda *_: host.stop_if_outdated()),
        reading_at_most(limits.UNBROKEN_CHARACTERS if is_hosted() else None),
    ):
        exec(_compiled(page), {"__name__": "__page__"})
    forget_unused()
    after = page_after(page)
    show.widget(
        "next",
        {
            "type": "next_page",
            "page": after.path,
            "name": after.name,
            "question": after.question,
            "carries": after.carries,
        },
    )
    finished: Finished = {
        "type": "finished",
        "page": page.path,
        "revision": request["revision"],
        "defaults": view.defaults,
        "provisional": view.provisional,
        "needs_text": view.needs_text,
        "uploads": view.uploads,
        "trust": view.trust,
        "missing_files": view.missing_files,
    }
    show.widget("finished", finished)
    drawing.send(done=True)
    return view


def request_from_link(page: Page, params: Mapping[str, list[str]]) -> Request:
    """Read a first visit's link, to save a round trip. Only the browser unpacks a long one."""
    public = {name: values for name, values in params.items() if not name.startswith("_")}
    packed = any(name.endswith((".z", ".tab")) for name in public)
    return Request(
        page=None if packed else page.path, revision=0, params=public, tooLong=[], held=[]
    )


@cache
def _compiled(page: Page) -> CodeType:
    return compile(page.script.read_bytes(), page.script, "exec")

"""A link alone never starts a download, reads a path or contacts a server: that takes a click."""

import sys

from engine.errors import NeedsFullApp, TokenglassError
from engine.models.catalogue import is_served

from . import show
from .access import MODEL, TOKENIZER, is_allowed, listed
from .controls import controls
from .view import current_view

_NOUNS = {MODEL: "model", TOKENIZER: "tokeniser"}


def check_allowed(kind: str, name: str) -> None:
    """Refuse a tokeniser or a model that this host does not offer."""
    if not is_allowed(kind, name):
        noun = _NOUNS[kind]
        if sys.platform == "emscripten":
            raise NeedsFullApp(f"The {noun} {name[:80]!r}")
        raise TokenglassError(
            f"This server has no {noun} called {name[:80]!r}. It offers {', '.join(listed(kind))}."
        )


def require_click(kind: str, name: str, download_bytes: int | None, suggestion: str = "") -> None:
    """Go on only if the visitor has chosen `name`, and otherwise draw a button that chooses it.

    `download_bytes` is None for a name that is not in the catalogue, such as a path or a server.
    """
    view = current_view()
    view.trust.append(name[:200])
    if kind + name in view.params.get("_load", ()):
        return
    if kind == MODEL and is_served(name):
        show.note(f"The model is {name[:200]!r}. Nothing is sent to that server until you connect.")
        label = "Connect"
    elif download_bytes is None:
        show.problem(
            f"There is no built-in {_NOUNS[kind]} called {name[:200]!r}.{suggestion} Choose one "
            "from the menu, or load this as a Hub id or a path if you trust the link."
        )
        label = "Load it"
    else:
        size = f" ({download_bytes / 1e6:,.1f} MB)" if download_bytes else ""
        show.note(f"{name} has not been downloaded yet{size}.")
        label = f"Download {name}"
    with controls(f"load-{view.next_key('load')}") as row:
        row.button(label, {"_load": kind + name}, primary=True, grants=True)
    raise show.Waiting

"""Where things go on a page."""

from collections.abc import Sequence

from . import show
from .drawing import Container
from .props import Fold
from .view import current_view


def block(key: str) -> Container:
    """Reserve a place on the page. Draw into it, now or later, with `with`."""
    return current_view().drawing.add_container("block", key)


def row(key: str) -> Container:
    """Reserve a place whose widgets stand side by side for as long as they fit."""
    return current_view().drawing.add_container("row", key)


def experiment(
    key: str, title: str, *, opened_by: Sequence[str] = (), scrolls: bool = False
) -> bool:
    """Draw the heading of a further experiment, and tell whether it is open.

    Folded, a page's further experiments make its list of contents, and cost nothing. The link holds
    `show_<key>`; one without it opens the experiment if it has any parameter of `opened_by`. If it
    `scrolls`, such a link also brings it to the top of the screen.
    """
    view, name = current_view(), f"show_{key}"
    default = "1" if any(other in view.params for other in opened_by) else "0"
    show.widget(key, Fold(type="fold", name=name, title=title, default=default, scrolls=scrolls))
    if default == "0" and name not in view.params:
        return False  # a folded experiment need not lengthen the link
    return view.get(name, default) == "1"

"""Sentences, notes and pictures on a page. Only `why` and `explain` read Markdown."""

import base64
import json
import logging
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from engine.errors import NeedsFullApp, ServerFailure, TokenglassError, Unavailable
from engine.lesson.prose import explanation_html
from engine.notes import Note, worded
from engine.pictures import parts
from engine.pictures.parts import Inline, Part
from engine.pictures.picture import Picture
from engine.questions.report import Report
from engine.settings import is_hosted

from .drawing import Widget
from .props import Download, Props
from .props.controls import Button
from .view import current_view


class Waiting(Exception):
    """Ends a guarded block quietly: it has shown a button, and cannot go on without the click."""


def widget(key: str, props: Props) -> None:
    """Draw a widget of assets/web/widgets/. It keeps its DOM while its key and container stay."""
    current_view().drawing.add_widget(
        Widget(props["type"], key, json.dumps(props, allow_nan=False))
    )


def answer(*sentence: Inline) -> None:
    """Put one sentence under the title, wherever in the script it is worked out."""
    with current_view().answer_slot:
        content(parts.text(*sentence, style="answer"))


def report(shown: Report[object], *keys: str, leads: bool = True) -> None:
    """Draw a report's answer, its main picture or those named, its notes and its details.

    A further experiment does not lead the page, so its answer is left to its picture's title.
    """
    if leads:
        answer(shown.answer)
    for key in keys or list(shown.pictures)[:1]:
        if key in shown.previews:
            _preview(key, shown.previews[key])
        picture(key, shown.pictures[key]())
    notes(shown.notes)
    for detail in shown.details:
        say(detail)


def notes(found: Sequence[Note]) -> None:
    """Show each note that this run of the page has not shown already."""
    seen = current_view().notes
    for sentence in worded(found, "page"):
        if sentence not in seen:
            seen.add(sentence)
            note(sentence)


def content(*drawn: Part) -> None:
    widget(current_view().next_key("content"), {"type": "content", "parts": drawn})


def say(*sentence: Inline) -> None:
    content(parts.text(*sentence))


def note(*sentence: Inline) -> None:
    content(parts.text(*sentence, style="note"))


def problem(message: str) -> None:
    content(parts.text(message, style="problem"))


def picture(key: str, drawn: Picture) -> None:
    current_view().drawing.add_widget(Widget("picture", key, drawn.json))


def page_link(label: str, page: str, params: Mapping[str, str]) -> None:
    widget(label, {"type": "page_link", "label": label, "page": page, "params": params})


def _preview(key: str, draw: Callable[[], Picture]) -> None:
    """Draw the quick part of the `picture` that follows, on the static site alone."""
    if sys.platform == "emscripten":
        drawing = current_view().drawing
        picture(key, draw())
        drawing.send()
        drawing.open_containers[-1].children.pop()


def heading(words: str) -> None:
    widget(current_view().next_key("heading"), {"type": "heading", "level": 2, "words": words})


def why(markdown: str) -> None:
    """Explain the main picture in two sentences of Markdown, which must never be a user's.

    Here and in `explain`, the first use of each term of the glossary links to its definition.
    """
    html = explanation_html(markdown)
    widget(current_view().next_key("why"), {"type": "prose", "title": "", "html": html})


def explain(title: str, markdown: str) -> None:
    """Draw a folded explanation from Markdown, which must never be a user's."""
    widget(title, {"type": "prose", "title": title, "html": explanation_html(markdown)})


def download(
    label: str, file_name: str, content: Callable[[], str | bytes], *, primary: bool = False
) -> None:
    """Draw a button that saves a file. `content` is called only when it is pressed."""
    props = Download(type="download", label=label, file_name=file_name, primary=primary)
    click = current_view().get("_download")
    try:
        if click.rpartition("/")[0] == file_name:
            props["click"] = click
            data = content()
            props["content"] = base64.b64encode(
                data.encode() if isinstance(data, str) else data
            ).decode()
    finally:
        widget(file_name, props)


@contextmanager
def section(key: str) -> Iterator[None]:
    """Draw into a block of its own, where a failure does not stop the rest of the page."""
    with current_view().drawing.add_container("block", key), guarded():
        yield


@contextmanager
def guarded() -> Iterator[None]:
    """Turn a failure inside into one plain message, and let the rest of the page go on."""
    try:
        yield
    except Waiting:
        pass
    except Unavailable as error:
        note(str(error))
    except ServerFailure as error:
        problem(str(error))
        _offer_retry()
    except TokenglassError as error:
        # Several sections may read the same bad input.
        if str(error) not in (seen := current_view().notes):
            seen.add(str(error))
            problem(str(error))
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and sys.platform == "emscripten":
            problem(str(NeedsFullApp("This")))
            return
        if isinstance(error, MemoryError) and sys.platform == "emscripten":
            raise  # only a new worker gives the memory back
        # An exception's message may quote the visitor's text, which a host's log must not hold.
        details = (
            traceback.format_tb(error.__traceback__)
            if is_hosted()
            else traceback.format_exception(error)
        )
        logging.getLogger("tokenglass").error("%s\n%s", type(error).__name__, "".join(details))
        problem("Something went wrong in Tokenglass itself. Your text is safe; try another option.")


def _offer_retry() -> None:
    """Add a button that runs the page again, for a server that may be up by now."""
    view = current_view()
    changes = {"_retry": None if view.get("_retry") else "1"}
    button = Button(type="button", name="", label="Try again", changes=changes)
    widget(f"retry-{view.next_key('retry')}", {"type": "controls", "controls": [button]})

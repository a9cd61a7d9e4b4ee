"""Runs a page in Streamlit, which gives it a menu, a session and a connection to the browser."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer
from streamlit.delta_generator import DeltaGenerator

from engine import limits
from engine.progress import Progress
from engine.settings import serving_visitor

from ...menu import Page
from ...ui.host import Host, Queue, Request
from ...ui.shell import request_from_link, run_page
from .line import WaitingLine
from .right_of_way import right_of_way
from .upload_store import upload_store
from .visitors import is_at_this_machine
from .web_assets import assets_path

_SIDEBAR_PIXELS = 210
_ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<path d="M1 6h12v20H1z" fill="#2f86c9"/><path d="M15 6h7v20h-7z" fill="#e69f00"/>
<path d="M24 6h7v20h-7z" fill="#009e73"/></svg>"""
# Streamlit sends this again with every component, so the real code is imported from its address.
_LOADER = """export default (component) => (
  window.tokenglassHost ??= import(new URL("%s/hosts/streamlit/main.js", document.baseURI))
).then(({ receive }) => receive(component));"""
_ROOT_KEY = "tg-root"
# Streamlit sends its messages uncompressed.
_DEFLATE_FROM = 30_000

_LINES = {
    "heavy": WaitingLine(limits.HEAVY_JOBS_WAITING),
    # A Hub model uses every core, so two runs at once would only slow each other.
    "model": WaitingLine(limits.MODEL_RUNS_WAITING),
}


class StreamlitHost(Host):
    """Sends each message as an invisible component, which replaces the one before it."""

    def __init__(self) -> None:
        self.session: dict[str, Any] = st.session_state.setdefault("session", {})
        self._slots: dict[str, DeltaGenerator] = {}
        self._messages = 0

    def send(self, message: str) -> None:
        large = len(message) >= _DEFLATE_FROM
        self._post("page", zlib.compress(message.encode(), 1) if large else ["page", message])

    def report(self, fraction: float, label: str) -> None:
        self._post("progress", ["progress", json.dumps([fraction, label])])

    def stop_if_outdated(self) -> None:
        st.session_state.get("session")  # reading it is a point at which Streamlit ends a run

    def uploaded(self, file_id: str) -> bytes | None:
        return upload_store.get(file_id)

    @contextmanager
    def turn(self, queue: Queue, progress: Progress, seconds: float) -> Iterator[Progress]:
        right_of_way.step_aside()  # nobody need wait for work that takes a bar
        if queue == "none":
            yield progress
            return
        with _LINES[queue].turn(progress, seconds=seconds) as in_turn:
            yield right_of_way.giving_way(in_turn) if queue == "heavy" else in_turn

    def _post(self, slot: str, data: list[str] | bytes) -> None:
        """Send a list or bytes: a dict would make Streamlit import pandas to look for tables."""
        self._messages += 1
        if slot not in self._slots:
            self._slots[slot] = st.empty()
        with self._slots[slot]:
            _component()(key=f"tg-message-{self._messages}", data=data)


def run_app(menu: Mapping[str, Sequence[Page]]) -> None:
    """Draw the menu, and run the page that the visitor has chosen."""
    with serving_visitor(local=_visitor_is_local()), right_of_way.page():
        page = _chosen_page(menu)
        request: Request | None = (st.session_state.get(_ROOT_KEY) or {}).get("view")
        if request is None:
            link = {name: st.query_params.get_all(name) for name in st.query_params}
            request = request_from_link(page, link)
        # The page is drawn inside this component, which also carries the view back.
        _component()(key=_ROOT_KEY, data=["root", request["revision"]], on_view_change=_nothing)
        run_page(StreamlitHost(), page, request)


def _visitor_is_local() -> bool:
    """Tell whether the visitor is at this machine. A resumed session may have moved."""
    headers = st.context.headers  # empty once the visitor has left
    pairs = [(name, value) for name in headers for value in headers.get_all(name)]
    # Streamlit gives no address for loopback.
    return is_at_this_machine(pairs, st.context.ip_address or "localhost")


def _chosen_page(menu: Mapping[str, Sequence[Page]]) -> Page:
    # Before the menu, which keeps the width that it was first drawn with.
    st.set_page_config(layout="wide", initial_sidebar_state=_SIDEBAR_PIXELS)
    entries = {name: [copy(_menu_entry(page)) for page in pages] for name, pages in menu.items()}
    chosen = st.navigation(entries, expanded=True)
    page = next(page for pages in menu.values() for page in pages if page.name == chosen.title)
    st.set_page_config(f"{page.name} · Tokenglass", _ICON)
    return page


@cache
def _menu_entry(page: Page) -> Any:
    """Make a page's menu entry once. Streamlit marks the chosen one, so each run copies it."""
    path = page.path or page.script.stem
    return st.Page(_nothing, title=page.name, url_path=path, default=not page.path)


@cache
def _component() -> ComponentRenderer:
    return st.components.v2.component(
        "tokenglass", js=_LOADER % assets_path(), isolate_styles=False
    )


def _nothing() -> None:
    """Do nothing, where Streamlit insists on a function for a page or a callback."""

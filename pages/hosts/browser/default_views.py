"""Run while a site is built: prints the menu, with each page's first views and what it used."""

import json
import multiprocessing
import os
import sys
from pathlib import Path
from typing import Any

from engine.files.recorded import has_recorded
from engine.models.catalogue import DEFAULT_MODEL, REAL_MODEL
from engine.settings import ROOT
from engine.tokenizers.browser.archive import archive_name

from ...menu import MENU, PAGES
from ...ui.access import TOKENIZER, listed
from ...ui.recorded_views import record_name
from ..in_process import Changes, InProcessHost, Shown, as_params
from .shims import safetensors

# Here they run byte-level BPE too, which on the site is the work of the browser's encoder.
_ONLY_FOR_OTHER_KINDS = ("tokenizers", "sentencepiece", "google")


class WatchedParams(dict[str, list[str]]):
    """Notes which parameters a run looks at. No other can change what it draws."""

    def __init__(self, changes: Changes) -> None:
        super().__init__(as_params(changes))
        self.read: set[object] = set()

    def __contains__(self, name: object) -> bool:
        self.read.add(name)
        return super().__contains__(name)

    def __getitem__(self, name: str) -> list[str]:
        self.read.add(name)
        return super().__getitem__(name)

    def get(self, name: str, default: Any = None) -> Any:
        self.read.add(name)
        return super().get(name, default)


def _needed_params(shown: Shown) -> set[str]:
    """Name the parameters without which the view is another. A default may depend on the others."""
    view = shown.view
    needed = dict(view.params)
    for name in list(needed):
        if needed[name] == view.defaults.get(name):
            fewer = {other: values for other, values in needed.items() if other != name}
            if InProcessHost().run(view.page, fewer).view.defaults == view.defaults:
                needed = fewer
    return set(needed)


def preset_views(first: Shown) -> list[dict[str, Any]]:
    """Run each preset of a page, and for a page with records, with each model too.

    Each result has its message, and the values that a parameter may have for it to be the answer.
    """
    starts = [first]
    if has_recorded(record_name(first.view.page)) and "model" in first.view.defaults:
        starts += [first.change({"model": name}) for name in (DEFAULT_MODEL, REAL_MODEL)]
    wanted = [{**one.view.params, **preset} for one in starts for preset in [{}, *one.all_presets]]
    views: list[dict[str, Any]] = []
    for params in map(WatchedParams, wanted[1:]):
        shown = InProcessHost().run(first.view.page, params)
        if list(params) == ["text"] and not shown.view.needs_text:
            continue
        accepted, needed = {}, _needed_params(shown)
        for name in sorted(map(str, params.read)):
            default = shown.view.defaults.get(name)
            accepted[name] = [params[name]] if name in needed else [None, default]
        if all(accepted != other["accepted"] for other in views):
            views.append({"accepted": accepted, "message": shown.message})
    return views


def default_view(path: str) -> dict[str, Any]:
    """Run a page and its presets, and note the modules and files that it used."""
    opened: set[Path] = set()

    def note_file(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            opened.add(Path(os.fsdecode(arguments[0])))

    sys.addaudithook(note_file)
    # The real library opens files unseen by Python.
    sys.modules |= {"safetensors": safetensors, "safetensors.numpy": safetensors}
    params = WatchedParams({})
    shown = InProcessHost().run(path, params)
    if REAL_MODEL in shown.view.defaults.get("model", ()):
        shown.change({"model": DEFAULT_MODEL})  # which answers the first key
    modules = [name for name in sys.modules if name not in _ONLY_FOR_OTHER_KINDS]
    files = [file.relative_to(ROOT).as_posix() for file in opened if ROOT in file.parents]
    # Where the browser does the tokenising, a link to any text then needs no Python.
    others = listed(TOKENIZER)[1:] if shown.view.text_in_browser else []
    views = {
        name: shown.change({"tokenizer": name}).message
        for name in others
        if not (ROOT / "tables" / archive_name(name)).exists()
    }
    return {
        "messages": {"": shown.message} | views,
        "uploads": sorted(name for name in map(str, params.read) if name.startswith("_files-")),
        "presets": preset_views(shown),
        "problems": shown.problems,
        "has_live_tokens": shown.view.text_in_browser,
        "modules": modules,
        "files": files,
    }


def main() -> None:
    # A new process for each page, so that no cache hides what the page needs.
    with multiprocessing.get_context("spawn").Pool(2, maxtasksperchild=1) as pool:
        views = dict(zip(PAGES, pool.map(default_view, PAGES, chunksize=1), strict=True))
    described = [
        {"section": section, "path": page.path, "name": page.name, "question": page.question}
        | views[page.path]
        for section, pages in MENU.items()
        for page in pages
    ]
    print(json.dumps(described))


if __name__ == "__main__":
    main()

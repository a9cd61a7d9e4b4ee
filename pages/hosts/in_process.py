"""Runs any page with no browser and no server: for a site's first views, records and tests."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from engine.pictures.parts import plain
from engine.settings import serves_locally, serving_visitor

from ..menu import PAGES
from ..ui.host import Host, Request
from ..ui.props.controls import Changes as Changes
from ..ui.shell import run_page
from ..ui.view import View


def as_params(changes: Changes) -> dict[str, list[str]]:
    return {
        name: [value] if isinstance(value, str) else list(value)
        for name, value in changes.items()
        if value is not None
    }


class InProcessHost(Host):
    """Plays one visitor, whose session lasts from one page to the next."""

    def __init__(self) -> None:
        self.session: dict[str, Any] = {}
        self.message = ""

    def open(self, path: str, changes: Changes | None = None) -> "Shown":
        return self.run(path, as_params(changes or {}))

    def run(self, path: str, params: dict[str, list[str]]) -> "Shown":
        request = Request(page=path, revision=0, params=params, tooLong=[], held=[])
        with serving_visitor(local=serves_locally()):
            view = run_page(self, PAGES[path], request)
        return Shown(self, view, self.message)

    def send(self, message: str) -> None:
        self.message = message


@dataclass(frozen=True)
class Shown:
    """Holds a finished page. A method that would change it runs the page again."""

    host: InProcessHost
    view: View
    # What a browser would get.
    message: str

    def widgets(self, kind: str) -> dict[str, Any]:
        """Return the props of each widget of this kind, by key, from the top of the page."""
        found = self.view.drawing.root.widgets()
        return {widget.key: json.loads(widget.json) for widget in found if widget.kind == kind}

    @property
    def problems(self) -> list[str]:
        return self.sentences("problem")

    def sentences(self, style: str | None = None) -> list[str]:
        """Return the sentences that stand outside pictures, as plain text."""
        parts = (part for props in self.widgets("content").values() for part in props["parts"])
        return [
            plain(part["content"])
            for part in parts
            if part["type"] == "text" and style in (None, part["style"])
        ]

    @property
    def presets(self) -> dict[str, Changes]:
        return {
            label: changes
            for props in self.widgets("editor").values()
            for label, changes in props["presets"]
        }

    @property
    def all_presets(self) -> list[Changes]:
        """List what each preset changes: the box's, a chat's, and buttons that look the same."""
        found = list(self.presets.values())
        for control in self.controls():
            if control["type"] == "messages":
                found += [changes for _, changes in control["presets"]]
            elif control.get("preset"):
                found.append(control["changes"])
        return found

    def controls(self) -> Iterator[dict[str, Any]]:
        for kind in ("editor", "controls"):
            for props in self.widgets(kind).values():
                yield from props["controls"]

    def change(self, changes: Changes) -> "Shown":
        return self.host.open(self.view.page, {**self.view.params, **changes})

    @property
    def edits(self) -> list[dict[str, Any]]:
        """List the buttons that change the text, such as Prompt check's fixes."""
        return [control for control in self.controls() if control["type"] == "edit"]

    def apply(self, edit: Mapping[str, Any]) -> "Shown":
        """Press one of `edits`, as assets/web/widgets/controls.js would."""
        rest, result = self.view.params.get(edit["name"], [edit["default"]])[-1], ""
        for keep, drop, add in edit["steps"]:
            result, rest = result + rest[:keep] + add, rest[keep + drop :]
        return self.change({edit["name"]: result + rest})

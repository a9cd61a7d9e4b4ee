"""The in-process host, with all that a visitor can do: press, upload and download."""

import base64
import secrets
from typing import Any

from pages.hosts.in_process import InProcessHost, Shown


class Visitor(InProcessHost):
    """Plays one visitor, whose session and uploads last from one page to the next."""

    def __init__(self):
        super().__init__()
        self._files = {}

    def run(self, path, params):
        return VisitedPage(**vars(super().run(path, params)))

    def keep(self, name: str, data: bytes) -> str:
        """Store a file, and return the value that stands for it in the view."""
        file_id = secrets.token_hex(16)
        self._files[file_id] = data
        return f"{file_id}/{name}"

    def uploaded(self, file_id):
        return self._files.get(file_id)


class VisitedPage(Shown):
    @property
    def pictures(self) -> dict[str, Any]:
        return self.widgets("picture")

    @property
    def answer(self) -> str:
        return " ".join(self.sentences("answer"))

    @property
    def notes(self) -> list[str]:
        return self.sentences("note")

    def press(self, label: str) -> Shown:
        """Press a button, a preset, a tab, or the heading of a folded experiment."""
        actions = self.presets
        for fold in self.widgets("fold").values():
            actions[fold["title"]] = {fold["name"]: "1"}
        for control in self.controls():
            if control["type"] == "button":
                actions[control["label"]] = control["changes"]
            elif control["type"] == "tabs":
                cleared = dict.fromkeys(control["clears"])
                for value, words in control["options"]:
                    actions[words] = {**cleared, control["name"]: value}
        return self.change(actions[label])

    def upload(self, name: str, data: bytes, *, box: str | None = None) -> Shown:
        """Upload a file into the box with this key, or else into the first."""
        boxes = self.widgets("upload")
        props = boxes[box or next(iter(boxes))]
        earlier = self.view.params.get(props["name"], []) if props["most_files"] > 1 else []
        return self.change({props["name"]: [*earlier, self.host.keep(name, data)]})

    def download(self, label: str) -> bytes:
        keys = {props["label"]: key for key, props in self.widgets("download").items()}
        pressed = self.change({"_download": f"{keys[label]}/1"})
        return base64.b64decode(pressed.widgets("download")[keys[label]]["content"])

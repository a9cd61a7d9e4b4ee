"""A page as a tree of widgets, and the one message that takes it to the browser."""

import json
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .host import Host

# A slower page shows what it has so far.
_SECONDS_BETWEEN_SENDS = 0.25

# "options" is folded away. "job" is emptied when its job ends, even while the page still runs.
Layout = Literal["block", "row", "options", "job"]


@dataclass(frozen=True)
class Widget:
    """Holds the props for assets/web/widgets/<kind>.js, which keeps its DOM while `key` stays."""

    kind: str
    key: str
    json: str

    @property
    def digest(self) -> str:
        # A string keeps its hash, so a large cached picture is read only once.
        return f"{hash(self.json):x}.{len(self.json):x}"


@dataclass
class Container:
    """Holds a place on the page. `with container:` draws into it, now or later in the script."""

    kind: Layout
    key: str
    drawing: "Drawing" = field(repr=False)
    children: "list[Widget | Container]" = field(default_factory=list)

    def __enter__(self) -> "Container":
        self.drawing.open_containers.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        self.drawing.open_containers.pop()

    def widgets(self) -> Iterator[Widget]:
        for child in self.children:
            if isinstance(child, Container):
                yield from child.widgets()
            else:
                yield child

    def outline(self) -> list[dict[str, Any]]:
        """Describe the tree with no props: each widget is named by its digest."""
        return [
            {"kind": child.kind, "key": child.key, "children": child.outline()}
            if isinstance(child, Container)
            else {"kind": child.kind, "key": child.key, "digest": child.digest}
            for child in self.children
        ]


class Drawing:
    """Collects the widgets of one run, and sends them to the browser as they come."""

    def __init__(self, host: Host, header: Mapping[str, Any], held: Collection[str]) -> None:
        self._host, self._header, self._held = host, header, set(held)
        self._sent_at = time.monotonic()
        self.root = Container("block", "page", self)
        self.open_containers = [self.root]

    def add_widget(self, widget: Widget) -> None:
        self._host.stop_if_outdated()
        self.open_containers[-1].children.append(widget)
        # A new box should take typing while the rest of the page is worked out.
        is_new_box = widget.kind == "editor" and widget.digest not in self._held
        if is_new_box or time.monotonic() - self._sent_at > _SECONDS_BETWEEN_SENDS:
            self.send()

    def add_container(self, kind: Layout, key: str) -> Container:
        container = Container(kind, key, self)
        self.open_containers[-1].children.append(container)
        return container

    def send(self, *, done: bool = False) -> None:
        """Send the page so far: its outline, and a line for each widget that the browser lacks."""
        outline = {**self._header, "done": done, "children": self.root.outline()}
        props = {widget.digest: widget.json for widget in self.root.widgets()}
        lines = [f"{digest} {text}" for digest, text in props.items() if digest not in self._held]
        self._host.send("\n".join([json.dumps(outline, separators=(",", ":")), *lines]))
        self._sent_at = time.monotonic()

"""The controls that assets/web/widgets/controls.js draws. Most edit one parameter of the view."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

# Parameters to set; None removes one.
Changes = Mapping[str, str | Sequence[str] | None]
# A value, its label, and perhaps the heading that it stands under.
Option = tuple[str, str] | tuple[str, str, str]


class Field(TypedDict):
    name: str
    label: str
    default: str
    # The parameters that a change makes meaningless, such as the selected token.
    clears: NotRequired[Sequence[str]]
    # A sentence that explains the label to a newcomer.
    hint: NotRequired[str]


class Menu(Field):
    type: Literal["choice"]
    options: Sequence[Option]
    # Whether a value that is not among the options shows as the default.
    falls_back: NotRequired[bool]
    # Whether a Hub id or a path may be typed instead.
    other: NotRequired[bool]
    # Options that only a search finds.
    more: NotRequired[Sequence[Option]]
    # The prefix under which a choice allows its tokeniser or model to be loaded.
    loads: NotRequired[str]
    # For a parameter with several values: which one this menu edits, and the defaults of all.
    place: NotRequired[int]
    defaults: NotRequired[Sequence[str]]


class Several(TypedDict):
    type: Literal["several"]
    name: str
    label: str
    options: Sequence[tuple[str, str]]
    defaults: Sequence[str]


class Tabs(Field):
    type: Literal["tabs"]
    options: Sequence[tuple[str, str]]
    folds: bool


class Toggle(Field):
    type: Literal["toggle"]


class Slider(Field):
    type: Literal["slider"]
    range: tuple[float, float]
    step: float


class TextField(Field):
    type: Literal["text"]
    numeric: NotRequired[bool]
    rows: NotRequired[int | None]
    placeholder: NotRequired[str]
    replaces_box: NotRequired[bool]
    stored: NotRequired[bool]


class Messages(Field):
    type: Literal["messages"]
    presets: Sequence[tuple[str, Changes]]


class Button(TypedDict):
    type: Literal["button"]
    name: Literal[""]
    label: str
    changes: Changes
    primary: NotRequired[bool]
    # Whether it allows a download that the page waits for, which the `figure` command looks for.
    grants: NotRequired[bool]
    # Whether it looks like the presets under a text box.
    preset: NotRequired[bool]


class OptionsButton(TypedDict):
    type: Literal["options"]
    name: Literal[""]
    label: str


class EditButton(Field):
    type: Literal["edit"]
    primary: bool
    # Each is the code points to keep, the code points to drop, and the text to add.
    steps: Sequence[tuple[int, int, str]]
    # The text that the edit was made for: its UTF-16 length, and the CRC-32 of its UTF-8.
    length: int
    crc: int


Control = (
    Button
    | EditButton
    | Menu
    | Messages
    | OptionsButton
    | Several
    | Slider
    | Tabs
    | TextField
    | Toggle
)

"""The text box and the options. Each returns its value at once, and is held in the link."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from engine.errors import TokenglassError
from engine.questions.texts import Text, open_text

from . import show
from .props import Controls, Editor
from .props.controls import Button, Control, Menu, Several, Slider, Tabs, TextField, Toggle
from .props.controls import Changes as Changes
from .view import current_view


class Options:
    """Collects one row of controls. A bad value in a link gives a message and the default.

    `clears` names parameters that a change makes meaningless, such as the selected token.
    """

    def __init__(self) -> None:
        self.view = current_view()
        self.specs: list[Control] = []
        self.problems: list[str] = []
        # The parameters that count as set, even at their defaults.
        self.in_use: list[str] = []

    def add(self, control: Control) -> None:
        """Add a control that none of the methods below makes."""
        self.specs.append(control)

    def menu(self, menu: Menu) -> str:
        """Add a ready-made menu, such as one of models, and return its value unchecked."""
        self.add(menu)
        return self.view.get(menu["name"], menu["default"])

    def options_button(self) -> None:
        """End the row with the button that unfolds whatever the page draws in `more_options`."""
        self.add({"type": "options", "name": "", "label": "Options"})

    def choice(
        self,
        name: str,
        label: str,
        options: Mapping[str, str],
        *,
        default: str | None = None,
        clears: Sequence[str] = (),
        falls_back: bool = False,
    ) -> str:
        """Add a menu. `options` maps each value to its label, and the first is the default.

        With `falls_back`, for options that come and go, a value that is gone gives no message.
        """
        default = next(iter(options)) if default is None else default
        menu = Menu(
            type="choice", name=name, label=label, default=default, options=[*options.items()]
        )
        self.add(menu | {"clears": clears, "falls_back": falls_back})
        if falls_back and self.view.get(name, default) not in options:
            return default
        return self._one_of(name, options, default)

    def several(
        self, name: str, label: str, options: Mapping[str, str], defaults: Sequence[str]
    ) -> list[str]:
        """Add a list from which any number are chosen. An unknown value gives `defaults`."""
        items = [*options.items()]
        self.add(Several(type="several", name=name, label=label, options=items, defaults=defaults))
        chosen = [value for value in dict.fromkeys(self.view.get_all(name, defaults)) if value]
        return chosen if all(value in options for value in chosen) else list(defaults)

    def tabs(
        self,
        name: str,
        label: str,
        options: Mapping[str, str],
        *,
        folds: bool = False,
        clears: Sequence[str] = (),
    ) -> str:
        """Add tabs. With `folds`, none is open at first, and a second click closes one."""
        default, items = "" if folds else next(iter(options)), [*options.items()]
        tabs = Tabs(
            type="tabs", name=name, label=label, default=default, options=items, folds=folds
        )
        self.add(tabs | {"clears": clears})
        return self._one_of(name, options, default)

    def toggle(
        self,
        name: str,
        label: str,
        *,
        default: bool = False,
        clears: Sequence[str] = (),
        hint: str = "",
    ) -> bool:
        off_or_on = "1" if default else "0"
        toggle = Toggle(type="toggle", name=name, label=label, default=off_or_on)
        self.add(toggle | {"clears": clears, "hint": hint})
        if not default and name not in self.view.params:
            return False  # a switch that is off by default need not lengthen the link
        return self._one_of(name, {"0": "off", "1": "on"}, off_or_on) == "1"

    def slider(
        self,
        name: str,
        label: str,
        default: float,
        lowest: float,
        highest: float,
        *,
        step: float = 1,
        hint: str = "",
    ) -> float:
        shown, span = f"{default:.12g}", (lowest, highest)
        slider = Slider(type="slider", name=name, label=label, default=shown, range=span, step=step)
        self.add(slider | {"hint": hint})
        return self._number(name, default, lowest, highest)

    def number(self, name: str, label: str, default: float, lowest: float, highest: float) -> float:
        """Add a field for a number. A `default` below `lowest` means none, and shows blank."""
        shown = f"{default:.12g}" if default >= lowest else ""
        self.add(TextField(type="text", name=name, label=label, default=shown, numeric=True))
        is_blank = not (shown or self.view.get(name))
        return default if is_blank else self._number(name, default, lowest, highest)

    def integer(self, name: str, label: str, default: int, lowest: int, highest: int) -> int:
        return round(self.number(name, label, default, lowest, highest))

    def text(
        self,
        name: str,
        label: str,
        default: str = "",
        *,
        rows: int | None = None,
        placeholder: str = "",
        clears: Sequence[str] = (),
        replaces_box: bool = False,
        stored: bool = False,
    ) -> str:
        """Add a field of one line, or with `rows` a box across the page.

        `replaces_box` is for the whole input of the next picture, when that is presented. What is
        typed in a `stored` field comes back, in this tab, whenever the view has none.
        """
        field = TextField(type="text", name=name, label=label, default=default, clears=clears)
        field |= {"rows": rows, "placeholder": placeholder}
        self.add(field | {"replaces_box": replaces_box, "stored": stored})
        return self.view.get(name, default)

    def button(
        self,
        label: str,
        changes: Changes,
        *,
        primary: bool = False,
        grants: bool = False,
        preset: bool = False,
    ) -> None:
        """Add a button that changes the view. No link can set a name that starts with `_`."""
        button = Button(type="button", name="", label=label, changes=dict(changes))
        self.add(button | {"primary": primary, "grants": grants, "preset": preset})

    def set_parameters(self) -> list[str]:
        """List the parameters of this row that are not at their defaults."""
        return self.in_use + [spec["name"] for spec in self.specs if self._is_set(spec)]

    def _is_set(self, spec: Control) -> bool:
        values = self.view.params.get(spec["name"])
        if spec["type"] == "choice" and "place" in spec and values:
            place = slice(spec["place"], spec["place"] + 1)
            return values[place] != list(spec["defaults"][place])
        return bool(values) and values != [spec.get("default")]

    def _one_of(self, name: str, options: Mapping[str, str], default: str) -> str:
        value = self.view.get(name, default)
        if value in options or value == default:
            return value
        known = ", ".join(list(options)[:12]) + ("…" if len(options) > 12 else ".")
        self.problems.append(f"There is no {name} called {value[:60]!r}. Choose from {known}")
        return default

    def _number(self, name: str, default: float, lowest: float, highest: float) -> float:
        try:
            return self.view.number(name, default, lowest, highest)
        except TokenglassError as error:
            self.problems.append(
                f"{error} Using {default:,.12g}." if default >= lowest else str(error)
            )
            return default


@contextmanager
def controls(key: str) -> Iterator[Options]:
    """Draw a row of the controls that are added inside the `with` block."""
    with _row(key, {"type": "controls", "controls": []}) as row:
        yield row


@contextmanager
def more_options(key: str) -> Iterator[Options]:
    """Draw a row among the page's folded options, at any time after `Options.options_button`.

    They unfold by themselves when a link or a preset sets one.
    """
    props = Controls(type="controls", controls=[])
    with current_view().options_slot, _row(key, props) as row:
        try:
            yield row
        finally:
            props["in_use"] = row.set_parameters()


@contextmanager
def text_box(
    example: str,
    presets: Mapping[str, str | Changes],
    *,
    rows: int = 1,
    ignored_by: Sequence[str] = (),
) -> Iterator[Options]:
    """Draw the page's main box, which holds `example` at first. Read it with `box_text`.

    It grows from `rows` lines. A preset is a text, or any parameters. The row is for one picker,
    and the Options button. Present leaves the box out under the pictures that it is `ignored_by`.
    """
    current_view().defaults["text"] = [example]
    changes = [(label, {"text": p} if isinstance(p, str) else p) for label, p in presets.items()]
    box = Editor(
        type="editor",
        default=example,
        rows=rows,
        presets=changes,
        controls=[],
        ignored_by=ignored_by,
    )
    with _row("text", box) as row:
        yield row


def box_text() -> str:
    view = current_view()
    return view.get("text", view.defaults["text"][0])


def opened_text(*, special: bool = False) -> Text:
    """Open the main box's text for a question."""
    return open_text(current_view().raw("text", box_text()), special=special)


@contextmanager
def _row(key: str, props: Controls | Editor) -> Iterator[Options]:
    row = Options()
    try:
        yield row
    finally:
        # Drawn whatever happens, so that the bad value can be changed and the text stays.
        props["controls"] = row.specs
        show.widget(key, props)
        if any(spec["type"] == "options" for spec in row.specs):
            drawing = row.view.drawing
            with drawing.root:  # across the page, even if this row is only part of a line
                row.view.options_slot = drawing.add_container("options", "options")
    for message in row.problems:
        show.problem(message)

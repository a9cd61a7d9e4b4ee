"""The view: the parameters of the page, as the browser last sent them or the link gave them."""

from collections import Counter
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from engine import limits
from engine.errors import TokenglassError
from engine.files.text import replace_lone_surrogates
from engine.tokenizers.base import Tokenizer
from engine.typed_numbers import typed_number

from .drawing import Container, Drawing
from .host import Host

# Places in a text or a vocabulary, which mean nothing once the tokeniser or the model changes.
POSITIONS = ("token", "step", "size", "zoom", "hide", "pin")


@dataclass
class View:
    """Holds one run's parameters. Reading one records its default, for links to spell out."""

    page: str
    params: dict[str, list[str]]
    # Parameters that the browser held back for being over the limit.
    too_long: Sequence[str]
    host: Host
    drawing: Drawing
    answer_slot: Container = field(init=False)
    # Under the row that has the Options button, once that is drawn.
    options_slot: Container = field(init=False)
    defaults: dict[str, list[str]] = field(default_factory=dict)
    # Defaults that follow the text. The address leaves them out, or a reload would fix them.
    provisional: list[str] = field(default_factory=list)
    # What the page uses that no link can hold, in words for the Share dialog.
    uploads: list[str] = field(default_factory=list)
    # The tokenisers and models that a link's reader will be asked to allow.
    trust: list[str] = field(default_factory=list)
    # Uploads that the host no longer has.
    missing_files: list[str] = field(default_factory=list)
    # Whether the browser tokenises the text itself, and whether this run has read it anyway.
    text_in_browser: bool = False
    _read_text: bool = False
    # The names of the remembered results that this run has used.
    remembered: set[str] = field(default_factory=set)
    # The tokenisers that this run has opened, with None for one that is waited for or has failed.
    tokenizers: dict[str, Tokenizer | None] = field(default_factory=dict)
    # The notes that this run has shown.
    notes: set[str] = field(default_factory=set)
    _drawn: Counter[str] = field(default_factory=Counter)

    @property
    def session(self) -> dict[str, Any]:
        """Return the values that last for this visit, on every page."""
        return self.host.session

    @property
    def needs_text(self) -> bool:
        """Tell whether the browser must send every change to the text."""
        return self._read_text or not self.text_in_browser

    def next_key(self, kind: str) -> str:
        """Make a key for a widget that keeps no state, from its place among its kind."""
        self._drawn[kind] += 1
        return str(self._drawn[kind])

    def get(self, name: str, default: str = "") -> str:
        """Return a parameter's last value, and record its default."""
        return self.get_all(name, [default])[-1]

    def get_all(self, name: str, defaults: Sequence[str] = ()) -> list[str]:
        if any(defaults):
            self.defaults[name] = list(defaults)
        self._read_text |= name == "text"
        self.check_length(name)
        return [replace_lone_surrogates(value) for value in self.params.get(name) or defaults]

    def raw(self, name: str, default: str = "") -> str:
        """Return a value as it was sent, without checking it or recording its default.

        Any broken Unicode is left in, so that `open_text` can note it.
        """
        return (self.params.get(name) or [default])[-1]

    def check_length(self, name: str) -> None:
        values = self.params.get(name, ())
        if name in self.too_long or any(len(value) > limits.TEXT_CHARACTERS for value in values):
            self._read_text |= name == "text"
            raise TokenglassError(
                f"The {name} is over the limit of {limits.TEXT_CHARACTERS:,} characters. It is "
                "still in its box; the command line takes larger files."
            )

    def number(self, name: str, default: float, lowest: float, highest: float) -> float:
        """Read a typed number. A field that starts from 1 or more counts things."""
        value = self.get(name, f"{default:.12g}")
        number = typed_number(value, is_count=lowest >= 1)
        if number is None or not lowest <= number <= highest:
            raise TokenglassError(
                f"The {name} must be a number from {lowest:,.12g} to {highest:,.12g}, "
                f"not {value[:30]!r}."
            )
        return number

    def token(self) -> int | None:
        """Return the selected token's id."""
        value = self.get("token")
        if value and not (value.isascii() and value.isdigit() and len(value) < 10):
            raise TokenglassError(f"The link's token must be an id, not {value[:30]!r}.")
        return int(value) if value else None


# Each rerun has a thread, so one that is being replaced never sees its successor's view.
_current: ContextVar[View] = ContextVar("view")
current_view = _current.get
set_current_view = _current.set

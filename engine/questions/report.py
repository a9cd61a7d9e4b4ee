"""The one result of a question. A page draws it, a command prints it, and Python wraps it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from ..notes import Note
from ..pictures.parts import Inline
from ..pictures.picture import Picture

ResultType = TypeVar("ResultType", covariant=True)
_Result = TypeVar("_Result")


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Inline]]


@dataclass(frozen=True)
class Report(Generic[ResultType]):
    """Holds an answer. Its pictures and data are functions, so a surface pays for what it shows."""

    # The analysis itself, from which a page can offer a next step.
    result: ResultType
    # One sentence, with the claim first and its number second.
    answer: Inline
    # By key, with the main picture first.
    pictures: Mapping[str, Callable[[], Picture]]
    notes: Sequence[Note] = ()
    # Further findings, which follow the picture on a page and the table in a terminal.
    details: Sequence[Inline] = ()
    # What `--json` prints, if the question has a command.
    data: Callable[[], dict[str, Any]] = dict
    # The table for commands and Python, if it holds more than the main picture's does.
    full_table: Callable[[], Table] | None = None
    # For a slow picture, by its key: the part that can be shown before the rest is worked out.
    previews: Mapping[str, Callable[[], Picture]] = field(default_factory=dict)

    @cached_property
    def picture(self) -> Picture:
        """Draw the main picture."""
        return next(iter(self.pictures.values()))()

    @property
    def table(self) -> Table:
        if self.full_table:
            return self.full_table()
        return Table(self.picture.columns, self.picture.rows)


def picture_report(
    result: _Result,
    key: str,
    picture: Picture,
    notes: Sequence[Note] = (),
    *,
    details: Sequence[Inline] = (),
    data: Callable[[], dict[str, Any]] = dict,
) -> Report[_Result]:
    """Make a report whose answer is the title of its one picture."""
    return Report(result, picture.title, {key: lambda: picture}, notes, details, data)

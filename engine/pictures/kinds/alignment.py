"""Several tokenisers' cuts of one text, laid out like a musical score."""

from collections.abc import Sequence
from typing import Literal, TypedDict


class AlignedCell(TypedDict):
    text: str
    # How many graphemes it spans.
    columns: int
    # Each token's id, label and length in bytes.
    tokens: Sequence[tuple[int, str, int]]
    # Whether it holds or touches a cut that not all of them make, and whether it ends at one.
    differs: bool
    ends_disputed: bool
    # Unknown, or dropped.
    lost: bool


class Segment(TypedDict):
    """The shortest stretch that starts and ends at a boundary of every row."""

    right_to_left: bool
    # In letters.
    width: int
    rows: Sequence[Sequence[AlignedCell]]


class AlignedParagraph(TypedDict):
    right_to_left: bool
    segments: Sequence[Segment]


class Alignment(TypedDict):
    type: Literal["alignment"]
    names: Sequence[str]
    # How many of the rows are real tokenisers. Baselines follow them.
    tokenizers: int
    paragraphs: Sequence[AlignedParagraph]

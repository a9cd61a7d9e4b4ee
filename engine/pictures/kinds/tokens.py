"""Tokens: alone, in a row, over their text, and as merge trees."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

# Some text and its ids. A third item says how the tokeniser failed to keep the text as it was.
DrawnCluster = tuple[str, Sequence[int]] | tuple[str, Sequence[int], Literal["changed", "inserted"]]


class Chip(TypedDict):
    # None for a piece of text that is not a token.
    id: int | None
    label: str
    note: NotRequired[str]
    pick: NotRequired[bool]
    # Whether it is highlighted. Recorded runs hold this name.
    mark: NotRequired[bool]


class Chips(TypedDict):
    type: Literal["chips"]
    chips: Sequence[Chip]
    main: bool
    # The end of the row that stays when the row is shortened to fit.
    keep: NotRequired[Literal["start", "end"]]


class Clusters(TypedDict):
    type: Literal["clusters"]
    clusters: Sequence[DrawnCluster]
    # Each id's bytes in hex, and its label.
    tokens: Mapping[int, tuple[str, str]]


class TreeNode(Chip):
    rank: int | None
    children: "Sequence[TreeNode]"


class Trees(TypedDict):
    type: Literal["trees"]
    words: Sequence[Sequence[TreeNode]]

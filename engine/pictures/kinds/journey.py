"""The part that follows a prompt from characters to probabilities: see parts/journey.js."""

from collections.abc import Sequence
from typing import Literal, TypedDict


class JourneyCharacter(TypedDict):
    label: str
    code_point: str
    # Those of its bytes that are in this token, in hex.
    bytes: Sequence[str]


class JourneyToken(TypedDict):
    id: int
    label: str
    # A special token has none.
    characters: Sequence[JourneyCharacter]
    # The start of its embedding row, scaled to lie between -1 and 1. A server gives none.
    row: Sequence[float]
    # As the next token: its score, and in words that and its probability.
    score: float
    outcome: str


class JourneyCandidate(TypedDict):
    id: int
    label: str
    score: float
    probability: float
    shown: str
    outcome: str
    # What a click adds to the prompt; None for a token that is only part of a character.
    addition: str | None
    special: bool


class Journey(TypedDict):
    type: Literal["journey"]
    tokens: Sequence[JourneyToken]
    # What to say under the tokens, and under the scores.
    model_step: str
    scores_note: str
    # The lowest and the highest score in each of some equal runs of ids, if all are known.
    score_ranges: Sequence[tuple[float, float]]
    vocabulary_size: int
    probabilities_heading: str
    candidates: Sequence[JourneyCandidate]
    # Where a server lists only some tokens: a label, a probability and its text for all others.
    rest: tuple[str, float, str] | None
    # The parameter that a click adds to, "text" or "messages"; None where nothing can be added.
    adds_to: str | None

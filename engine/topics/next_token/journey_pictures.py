"""One picture that follows a text from its characters to the next token's probabilities."""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ...models.base import Ability, Model
from ...models.bounds import Bounds
from ...models.distributions import largest
from ...pictures import parts
from ...pictures.kinds.journey import Journey, JourneyCandidate, JourneyCharacter, JourneyToken
from ...pictures.parts import Inline, counted
from ...pictures.picture import Picture, footer
from ...pictures.prompts import model_footer
from ...pictures.ranges import ALL_OTHERS, between, briefly
from ...questions import defaults
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import label_of
from .prediction import NextToken, as_text

_DRAWN_BYTES = 30
# A special token has no bytes to draw, but its name takes about this many columns.
_SPECIAL_WIDTH = 4
_ROW_NUMBERS = 24
_SCORE_BARS = 128
# A character has at most four bytes, so it starts at most three tokens earlier.
_TOKENS_BEFORE = 3


def journey_answer(model: Model, prediction: NextToken) -> list[Inline]:
    return [
        parts.strong("The model gives a probability to every token that it knows"),
        f": it reads {counted(len(prediction.prompt.ids), 'id')}, and scores all "
        f"{len(prediction.scores):,} tokens that could come next.",
    ]


def journey_picture(
    model: Model,
    prediction: NextToken,
    text: str,
    *,
    top: int = defaults.TOP,
    adds_to: str | None = None,
) -> Picture:
    """Draw the probabilities and what led to them. A click adds a candidate to `adds_to`."""
    tokenizer, ids = model.tokenizer, prediction.prompt.ids
    tokens = _journey_tokens(model, prediction)
    is_whole, listed = prediction.distribution.is_whole, prediction.distribution.listed
    likeliest = [token for token in largest(prediction.scores, top) if is_whole or listed[token]]
    chances = [prediction.probability(token) for token in likeliest]
    others = Bounds(*(min(sum(p[end] for p in chances), 1) for end in (0, 1))).complement
    ids_a_bar = math.ceil(len(prediction.scores) / _SCORE_BARS)
    temperature = "" if prediction.temperature == 1 else f"{prediction.temperature:g}"
    at_temperature = f" at temperature {temperature}" if temperature else ""
    journey = Journey(
        type="journey",
        tokens=tokens,
        model_step=_model_step(model, len(ids)),
        scores_note=f"A bar spans {counted(ids_a_bar, 'token')}. Dots mark the best; 0 is average.",
        score_ranges=_score_ranges(prediction, ids_a_bar) if is_whole else [],
        vocabulary_size=len(prediction.scores),
        probabilities_heading=f"Probabilities{at_temperature}",
        candidates=[_candidate(tokenizer, prediction, token) for token in likeliest],
        rest=None if is_whole else (ALL_OTHERS, others.high, briefly(others)),
        adds_to=adds_to,
    )
    source = model_footer(model, prediction.prompt, text)
    title: list[Inline] = ["The likeliest next token is only a part of a character"]
    if prediction.distribution.names_likeliest:
        title = [
            "The likeliest next token is ",
            parts.chip(tokenizer, likeliest[0]),
            f", with a probability of {between(chances[0])}",
            at_temperature,
        ]
    columns = ["id", "token", "score", "probability"]
    rows: list[tuple[int | float | str | None, ...]] = [
        (token, tokenizer.label(token), float(prediction.scores[token]), p.exact)
        if is_whole
        else (token, tokenizer.label(token), None, p.exact, *p)
        for token, p in zip(likeliest, chances, strict=True)
    ]
    if not is_whole:
        columns += ["at least", "at most"]
        rows.append((None, ALL_OTHERS, None, others.exact, *others))
    if temperature:
        source += f" · {footer(temperature=temperature)}"
    return Picture(title, [journey], source, columns, rows, main=True)


def _model_step(model: Model, id_count: int) -> str:
    turns = f"{model.name} turns the rows of {counted(id_count, 'id')} into scores."
    if not model.can_give(Ability.EMBEDDINGS):
        return f"Each id picks a row of numbers, which the server does not give. {turns}"
    width = model.input_embeddings.shape[1]
    return (
        f"Each id picks a row of {width:,} numbers ({min(width, _ROW_NUMBERS)} are drawn: "
        f"blue negative, orange positive). {turns}"
    )


def _journey_tokens(model: Model, prediction: NextToken) -> list[JourneyToken]:
    """Describe the prompt's last few tokens at each stage."""
    tokenizer, ids = model.tokenizer, prediction.prompt.ids
    widths = (len(_bytes_of(tokenizer, token)) or _SPECIAL_WIDTH for token in reversed(ids))
    count = max(sum(total <= _DRAWN_BYTES for total in accumulate(widths)), 1)
    drawn = ids[-count:]
    characters = _characters(tokenizer, ids[-count - _TOKENS_BEFORE :])[-count:]
    scaled: list[list[float]] = [[] for _ in drawn]
    if model.can_give(Ability.EMBEDDINGS):
        rows = model.input_embeddings[list(drawn)][:, :_ROW_NUMBERS].astype(np.float64)
        scaled = (rows / (np.abs(rows).max() or 1)).round(2).tolist()
    return [
        JourneyToken(
            id=token,
            label=tokenizer.label(token),
            characters=its_characters,
            row=row,
            score=_score(prediction, token),
            outcome=_outcome(tokenizer, prediction, token),
        )
        for token, its_characters, row in zip(drawn, characters, scaled, strict=True)
    ]


def _bytes_of(tokenizer: Tokenizer, token: int) -> bytes:
    return b"" if token in tokenizer.special_ids else tokenizer.vocabulary[token]


def _characters(tokenizer: Tokenizer, ids: Sequence[int]) -> list[list[JourneyCharacter]]:
    """List each token's characters. One that is split between tokens is named in the first."""
    tokens = [_bytes_of(tokenizer, token) for token in ids]
    owners = iter([index for index, data in enumerate(tokens) for _ in data])
    found: list[list[JourneyCharacter]] = [[] for _ in ids]
    for character in b"".join(tokens).decode("utf-8", "surrogateescape"):
        data = character.encode("utf-8", "surrogateescape")
        is_stray = "\udc80" <= character <= "\udcff"
        by_token: dict[int, list[str]] = {}
        for byte in data:
            by_token.setdefault(next(owners), []).append(f"{byte:02X}")
        # The code point just below names a character that does not show.
        label = "⬚" if len(label_of(data)) > 2 else label_of(data)
        code_point = "" if is_stray else f"{ord(character):04X}"
        for index, its_bytes in by_token.items():
            found[index].append(
                JourneyCharacter(label=label, code_point=code_point, bytes=its_bytes)
            )
            label, code_point = "…", ""
    return found


def _score(prediction: NextToken, token: int) -> float:
    return round(float(np.nan_to_num(prediction.scores[token], neginf=0)), 2)


def _score_ranges(prediction: NextToken, ids_a_bar: int) -> list[tuple[float, float]]:
    scores = np.where(np.isfinite(prediction.scores), prediction.scores, 0)
    runs = (scores[first : first + ids_a_bar] for first in range(0, len(scores), ids_a_bar))
    return [(round(float(run.min()), 2), round(float(run.max()), 2)) for run in runs]


def _candidate(tokenizer: Tokenizer, prediction: NextToken, token: int) -> JourneyCandidate:
    probability = prediction.probability(token)
    return JourneyCandidate(
        id=token,
        label=tokenizer.label(token),
        score=_score(prediction, token),
        probability=probability.low,
        shown=briefly(probability),
        outcome=_outcome(tokenizer, prediction, token),
        addition=as_text(tokenizer, token),
        special=token in tokenizer.special_ids,
    )


def _outcome(tokenizer: Tokenizer, prediction: NextToken, token: int) -> str:
    chance = between(prediction.probability(token), parts.probability)
    if prediction.distribution.is_whole:
        outcome = f"scores {prediction.scores[token]:.1f}, which is a probability of {chance}"
    elif prediction.distribution.listed[token]:
        outcome = f"has a probability of {chance}"
    else:
        outcome = "is not among those that the server lists"
    return f"{tokenizer.label(token)} is id {token}. As the next token it {outcome}."

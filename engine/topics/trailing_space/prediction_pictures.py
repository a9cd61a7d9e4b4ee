"""Next-token distributions side by side, and why a lone space misleads."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from ...models.base import Model
from ...models.bounds import Bounds
from ...pictures import bars, parts, plots
from ...pictures.kinds.continuation import Continuation
from ...pictures.parts import Inline, Part
from ...pictures.picture import Picture, footer, quoted
from ...pictures.prompts import fed_tokens, model_footer
from ...pictures.ranges import ALL_OTHERS, between, briefly
from ...questions import defaults
from ...questions.report import Table
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import label_of
from .findings import argmax_chip, space_finding
from .predictions import STARTS, LoneSpace, Prediction, TrailingSpace, continuations, start_of
from .trials import SIDES

START_COLOURS = (plots.BLUE, plots.ORANGE, plots.GREEN, plots.GREY)
_START_LABELS = ("a space", "a letter", "a digit", "other")
_REST_COLOUR = plots.PINK
_SLIDE_CHARACTERS = 60


def trailing_space_picture(
    model: Model, result: TrailingSpace, top: int = defaults.TOP, *, continued: bool = True
) -> Picture:
    picture = side_by_side(
        dict(zip(SIDES[:2], result.sides[:2], strict=True)),
        top,
        title=space_finding(result),
        source=model_footer(model, result.without.prompt, result.text_without),
        written=_goes_on(result.sides, continued)[:2],
    )
    return replace(picture, slide=slide_picture(model, result, continued=continued).parts)


def healed_picture(
    model: Model, result: TrailingSpace, top: int = defaults.TOP, *, continued: bool = True
) -> Picture:
    sides = result.sides[1:]
    title: list[Inline] = ["Healing turns the best guess from ", argmax_chip(sides[0]), " into "]
    if argmax_chip(sides[0]) == argmax_chip(sides[1]):
        title = ["Healing leaves the best guess at "]
    elif result.space_was_expected:
        title = ["Here there is nothing to heal: the model just writes the space again, as "]
    picture = side_by_side(
        dict(zip(SIDES[1:], sides, strict=True)),
        top,
        title=[*title, argmax_chip(result.healed)],
        source=model_footer(model, result.without.prompt, result.text_without),
        constrained=result.healed,
        written=_goes_on(result.sides, continued)[1:],
    )
    return replace(picture, main=False)


def two_prompts_picture(
    texts: Sequence[str], sides: Sequence[Prediction], top: int, *, continued: bool = True
) -> Picture:
    first, second = sides
    source = model_footer(first.model, first.prompt, texts[0])
    return side_by_side(
        {"First prompt": first, "Second prompt": second},
        top,
        title=_best_guess_title(sides, ("after the first prompt", "after the second")),
        source=f"{source} · {footer(second_prompt=quoted(texts[1], keep_end=True))}",
        written=_goes_on(sides, continued),
    )


def two_models_picture(
    text: str, sides: Sequence[Prediction], top: int, *, main: bool, continued: bool = True
) -> Picture:
    """Compare two models by how the next token starts, since their vocabularies differ."""
    names = [side.model.name for side in sides]
    opening = "With a final space, the" if text.endswith(" ") else "The"
    started = [name for name, side in zip(names, sides, strict=True) if side.prompt.has_start]
    picture = side_by_side(
        {f"{'AB'[place]}: {names[place]}": side for place, side in enumerate(sides)},
        top,
        title=_best_guess_title(sides, [f"for {name}" for name in names], opening),
        source=footer(
            model=" and ".join(side.model.label for side in sides),
            prompt=text,
            start_token=f"added for {' and '.join(started)}" if started else "none",
        ),
        written=_goes_on(sides, continued),
    )
    return replace(picture, main=main)


def _best_guess_title(
    sides: Sequence[Prediction], whose: Sequence[str], opening: str = "The"
) -> list[Inline]:
    first, second = map(argmax_chip, sides)
    return [f"{opening} best guess is ", first, f" {whose[0]}, and ", second, f" {whose[1]}"]


def slide_picture(model: Model, result: TrailingSpace, *, continued: bool = True) -> Picture:
    """Draw two panels, each with the prompt's end and, in large type, how the model goes on."""
    tokenizer, sides = model.tokenizer, result.sides[:2]
    bare = result.text_without
    last_line = bare.rpartition("\n")[2][-_SLIDE_CHARACTERS:]
    ending = bare if last_line == bare else f"…{last_line}"
    columns: list[list[Part]] = []
    rows = []
    for heading, side, ids in zip(SIDES, sides, _goes_on(result.sides, continued), strict=False):
        spaced, written = side is result.with_space, _written(tokenizer, ids)
        panel = Continuation(type="continuation", prompt=ending, spaced=spaced, written=written)
        columns.append([parts.heading(heading), panel])
        rows.append((heading, f"{ending} " if spaced else ending, written))
    return Picture(
        space_finding(result),
        [parts.pair(*columns)],
        model_footer(model, result.without.prompt, bare),
        ["side", "prompt", "goes on"],
        rows,
        main=True,
    )


def _goes_on(sides: Sequence[Prediction], continued: bool) -> list[tuple[int, ...]]:
    """Continue each side, or give only its likeliest token, which takes no further pass."""
    if continued:
        return continuations(sides)
    return [(side.argmax,) if side.has_argmax else () for side in sides]


def _written(tokenizer: Tokenizer, ids: Sequence[int]) -> str:
    """Write tokens as text, with signs for line breaks and for bytes that make no character."""
    return " ".join(map(label_of, tokenizer.join(ids).split(b" ")))


def side_by_side(
    sides: dict[str, Prediction],
    top: int,
    *,
    title: Inline,
    source: str,
    written: Sequence[tuple[int, ...]],
    constrained: Prediction | None = None,
) -> Picture:
    """Draw two distributions on one scale.

    `written` is how each side goes on. The `constrained` side's token must start with a space.
    """
    charts = bars.on_one_scale([_chart(side, top) for side in sides.values()])
    columns = []
    for (heading, side), chart, ids in zip(sides.items(), charts, written, strict=True):
        fed = fed_tokens(side.model, side.prompt)
        if side is constrained:
            fed = parts.chips([*fed["chips"], parts.plain_chip("·…")], keep="end")
        goes_on = parts.chips_of(side.model.tokenizer, ids)
        must = "must start with" if side is constrained else "starts with"
        columns.append(
            [
                parts.heading(heading),
                fed,
                chart,
                parts.text("Goes on: ", goes_on, style="quiet"),
                parts.legend(f"The next token {must}…"),
                _shares(side),
                parts.text("Entropy: ", parts.strong(_entropy(side)), style="quiet"),
            ]
        )
    table = table_of(sides, top)
    drawn = [*_invisible_characters([str(row[2]) for row in table.rows]), parts.pair(*columns)]
    return Picture([title], drawn, source, *table, main=True)


def _invisible_characters(labels: Sequence[str]) -> list[Part]:
    """Name the characters that these labels show only as a code point."""
    said = " ".join(
        f"‹U+{code}› is an invisible {unicodedata.name(chr(int(code, 16)), 'character').lower()}."
        for code in dict.fromkeys(re.findall(r"‹U\+([0-9A-F]{4,5})›", " ".join(labels)))
    )
    return [parts.legend(said)] if said else []


def table_of(sides: dict[str, Prediction], top: int) -> Table:
    """Tabulate the likeliest tokens of each prediction, beside its heading."""
    headings = ["prompt", "id", "token", "probability"]
    if not all(side.distribution.is_whole for side in sides.values()):
        headings += ["at least", "at most"]
    rows = [
        (heading, token, label, p.exact, *p)[: len(headings)]
        for heading, side in sides.items()
        for token, label, p in _bars_of(side, top)
    ]
    return Table(headings, rows)


def lone_space_picture(model: Model, lone: LoneSpace) -> Picture:
    """Chart the tokens that followed a lone space in training."""
    tokenizer = model.tokenizer
    followers = [
        (one, tokenizer.label(one), start_of(tokenizer, one), n) for one, n in lone.followers
    ]
    drawn: Sequence[Part] = [parts.text("Nothing has ever followed one.", style="quiet")]
    if lone.followers:
        colours = [START_COLOURS[start] for _, _, start, _ in followers]
        rows = [(label, count) for _, label, _, count in followers]
        drawn = [
            parts.legend("The token after a lone space started with…"),
            parts.shares(_START_LABELS, lone.shares, START_COLOURS),
            bars.counts(rows, "Next token", colours, "Times after a lone space"),
        ]
    seldom = lone.alone < lone.spaces / 20
    title = (
        f"In training a space {'seldom stood' if seldom else 'often stood'} alone: "
        f"{parts.counted(lone.alone, 'time')} in {lone.spaces:,}"
    )
    return Picture(
        [title],
        drawn,
        footer(tokenizer=tokenizer.name, model=model.name, source="counts in its training text"),
        ["id", "token", "starts with", "times after a lone space"],
        [(token, label, STARTS[start], count) for token, label, start, count in followers],
    )


def _shares(side: Prediction) -> Part:
    if side.distribution.is_whole or side.is_healed:
        return parts.shares(_START_LABELS, side.shares, START_COLOURS)
    shares = (*side.shares, side.distribution.rest)
    return parts.shares((*_START_LABELS, "not listed"), shares, (*START_COLOURS, _REST_COLOUR))


def _entropy(side: Prediction) -> str:
    return f"{between(side.entropy, '{:.1f}'.format)} bits" if side.entropy else "not known"


def _bars_of(side: Prediction, top: int) -> list[tuple[int | None, str, Bounds]]:
    """List the likeliest tokens and, if a server lists only some, all the others as one."""
    label = side.model.tokenizer.label
    found = [(token, label(token), side.probability(token)) for token, _ in side.top(top)]
    if side.distribution.is_whole:
        return [*found]
    drawn = Bounds(*(min(sum(p[end] for *_, p in found), 1) for end in (0, 1)))
    return [*found, (None, ALL_OTHERS, drawn.complement)]


def _chart(side: Prediction, top: int) -> bars.Chart:
    """Chart each token at its least probability, and so all the others at their most."""
    tokens, labels, bounds = zip(*_bars_of(side, top), strict=True)
    series = bars.Series(
        [p.high if token is None else p.low for token, p in zip(tokens, bounds, strict=True)],
        [
            _REST_COLOUR if token is None else START_COLOURS[start_of(side.model.tokenizer, token)]
            for token in tokens
        ],
        shown=list(map(briefly, bounds)),
    )
    return bars.Chart(labels, [series])

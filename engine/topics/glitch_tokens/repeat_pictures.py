"""A string in the repeat test, and the same string once the tokeniser is repaired."""

from collections.abc import Sequence

from ...models.base import Model
from ...models.bounds import Bounds
from ...models.micro.tuned import Tuned
from ...models.similarity import RARE_BELOW, cosine_to
from ...models.under_training.repeat import (
    CONFIRMED_BELOW,
    TAUGHT,
    Repeat,
    answer,
    best_answer,
    control_test,
    prompt_names,
    repeat_test,
)
from ...pictures import bars, parts, plots
from ...pictures.parts import Inline, probability
from ...pictures.picture import Picture, footer
from ...pictures.ranges import between
from ...shared_cache import cached_on_owner
from ...tokenizers.text.labels import is_whole_text
from .repair import Repair
from .suspect_pictures import CREDIT

_ASKED = {
    "Copy": "Copy each string exactly… «X» = «",
    "Echo": "Echo test 1:X 2:X 3:X 4:X 5:",
    "Chant": "The same thing over and over: XXXX…",
    TAUGHT: "repeat: X",
}


@cached_on_owner(size=32)
def repeat_picture(model: Model, ids: tuple[int, ...]) -> Picture:
    """Show what a model answers when asked to repeat the ids, beside a common word."""
    tokenizer, checks = model.tokenizer, control_test(model)
    (result,), control = repeat_test(model, [ids]), checks.repeats[0]
    asked, names = parts.chips_of(tokenizer, ids), prompt_names(model)
    said = [answer(model, name, ids) for name in names]
    title: list[Inline]
    if not checks.passed:
        lowest = _chance(min(one.best_bounds for one in checks.repeats))
        title = [
            f"{model.name} cannot repeat even common words (as low as {lowest}), so this test "
            "says nothing about ",
            asked,
        ]
    elif isinstance(model, Tuned):
        title = ["Asked to repeat ", asked, f", {model.name} ", *_says(model, ids, said[0])]
    elif checks.confirms(result):
        title = [f"{model.name} cannot repeat ", asked, f": {_chance(result.best_bounds)} at best"]
    elif result.best < CONFIRMED_BELOW:
        title = [f"What {model.name} gives does not show whether it can repeat ", asked]
    else:
        chance = f" with a chance of {_chance(result.best_bounds)}"
        limit = f"; a glitch token stays under {CONFIRMED_BELOW}"
        title = [f"{model.name} repeats ", asked, chance, limit]

    common = f"Control: {_text(model, control.ids)}"
    rows = list(zip(names, said, result.bounds, control.bounds, strict=True))
    table = parts.table(
        ["Prompt, with the text at X", "It answers", "Chance of the text", common],
        [
            (_ASKED[name], parts.chips_of(tokenizer, reply), _chance(p), _chance(usual))
            for name, reply, p, usual in rows
        ],
    )
    return Picture(
        title,
        _beside_a_common_word(model, result, control) if isinstance(model, Tuned) else [table],
        _footer(model),
        ["prompt", "answer", "probability", "control's probability"],
        [(name, _text(model, reply), p.exact, usual.exact) for name, reply, p, usual in rows],
    )


def repair_picture(model: Model, repair: Repair) -> Picture:
    """Show a text's tokens and its chance of being repeated, before and after a repair."""
    tokenizer, names = model.tokenizer, prompt_names(model)
    sides = {"Before": repair.before, "After": repair.after}
    is_tuned = isinstance(model, Tuned)
    # A larger model's chances are too small for percentages.
    unit = bars.SHARE if is_tuned else bars.Unit(probability, "{:g}".format, "~g")
    charts = bars.on_one_scale(
        [
            bars.chart(["repeat"] if is_tuned else names, side.probabilities, colour)
            for side, colour in zip(sides.values(), (plots.ORANGE, plots.BLUE), strict=True)
        ],
        title="Chance of repeating the whole text",
        label_title="Prompt",
        unit=unit,
        longest=1,
    )
    said = {heading: best_answer(model, side) for heading, side in sides.items()}
    columns = [
        [
            parts.heading(f"{heading}: {parts.counted(len(side.ids), 'token')}"),
            parts.chips(parts.chips_of(tokenizer, side.ids, numbered=True)),
            parts.text("It ", *_says(model, side.ids, said[heading]), "."),
            chart,
        ]
        for (heading, side), chart in zip(sides.items(), charts, strict=True)
    ]
    before, after = (unit.value(side.best) for side in sides.values())
    chances = f"its chance of repeating the text goes from {before} to {after}"
    if not control_test(model).passed:
        title = f"With the repair, {chances}, but {model.name} cannot repeat even common words"
    elif said["After"] == repair.after.ids and said["Before"] != repair.before.ids:
        title = f"The repair lets {model.name} say it: {chances}"
    else:
        title = f"When the tokeniser of {model.name} is repaired, {chances}"
    return Picture(
        [title],
        [parts.columns(*columns)],
        _footer(model),
        ["tokeniser", "prompt", "probability"],
        [
            (heading, name, p)
            for heading, side in sides.items()
            for name, p in zip(names, side.probabilities, strict=True)
        ],
    )


def _beside_a_common_word(model: Tuned, result: Repeat, control: Repeat) -> list[parts.Part]:
    """Tabulate a tuned model's two answers, and explain a mistake from its counts."""
    tokenizer, counts = model.tokenizer, model.statistics.counts
    said = {one: tuple(model.repeat(one.ids)) for one in (result, control)}
    seen = "Times seen in training" if len(result.ids) == 1 else "Times its rarest token was seen"
    table = parts.table(
        ["Asked to repeat", seen, "It answers", "Chance of getting it right"],
        [
            (
                parts.chips_of(tokenizer, one.ids),
                int(counts[list(one.ids)].min()),
                parts.chips_of(tokenizer, reply),
                parts.percent(one.best),
            )
            for one, reply in said.items()
        ],
    )
    mistakes = [pair for pair in zip(result.ids, said[result], strict=False) if pair[0] != pair[1]]
    if not mistakes or counts[list(mistakes[0])].max() >= RARE_BELOW:
        return [table]
    wanted, given = parts.chips_of(tokenizer, mistakes[0])
    rows = model.input_embeddings[list(mistakes[0])]
    aside = (
        "" if is_whole_text(tokenizer.vocabulary[mistakes[0][1]]) else " (bytes that are no letter)"
    )
    why = (
        ", another token that it hardly saw, if at all. Their embeddings have a similarity of "
        f"{cosine_to(rows, rows[0])[1]:.3f}, where 1 is the most."
    )
    return [table, parts.text("It mistakes ", wanted, " for ", given, aside, why)]


def _says(model: Model, ids: tuple[int, ...], reply: tuple[int, ...]) -> list[Inline]:
    if reply == ids:
        return ["says it back"]
    return ["answers ", parts.chips_of(model.tokenizer, reply)] if reply else ["says nothing"]


def _chance(bounds: Bounds) -> str:
    return "not known" if bounds == (0, 1) else between(bounds, probability)


def _text(model: Model, ids: Sequence[int]) -> str:
    return "".join(map(model.tokenizer.label, ids))


def _footer(model: Model) -> str:
    if isinstance(model, Tuned):
        taught = f"{model.name}, which is {model.base.name} taught to repeat"
        return footer(tokenizer=model.tokenizer.name, model=taught)
    return footer(tokenizer=model.tokenizer.name, model=model.label, method=CREDIT)

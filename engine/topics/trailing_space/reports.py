"""The questions of the Trailing space page."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from ...errors import TokenglassError
from ...models.base import Ability, Model
from ...models.catalogue import MODELS
from ...models.distributions import check_top, moved_between
from ...models.healing import next_byte
from ...models.typed_prompt import TypedPrompt
from ...notes import Note
from ...pictures.parts import Inline, strong
from ...pictures.picture import Picture
from ...pictures.ranges import between
from ...progress import Progress, ignore_progress
from ...questions import defaults
from ...questions.listings import listing_notes
from ...questions.prompts import prompt_notes
from ...questions.report import Report, picture_report
from . import findings, prediction_pictures, predictions
from .healing_pictures import healing_picture
from .predictions import LoneSpace, Prediction, TrailingSpace
from .recorded import TrailingSpaceRun, trailing_space_run
from .trial_pictures import cut_words_picture, loss_picture
from .trials import SIDES


def trailing_space(
    model: Model, prompt: TypedPrompt, *, top: int = defaults.TOP
) -> Report[TrailingSpace]:
    """Compare the next token without a final space, with one, and with that space healed."""
    check_top(top)
    result = predictions.trailing_space(model, prompt)
    sides = {"without": result.without, "with": result.with_space, "healed": result.healed}
    pictures = {
        "distributions": partial(prediction_pictures.trailing_space_picture, model, result, top),
        "healed": partial(prediction_pictures.healed_picture, model, result, top),
        "slide": partial(prediction_pictures.slide_picture, model, result),
    }
    return Report(
        result,
        findings.space_answer(result),
        pictures=pictures,
        previews=_uncontinued(pictures),
        notes=[
            *prompt_notes(model, prompt, result.with_space.prompt),
            *filter(None, [findings.chat_note(model, prompt)]),
            *listing_notes(model, result.without.distribution, result.with_space.distribution),
        ],
        details=[findings.healing_note(result), *filter(None, [findings.confidence_note(result)])],
        data=lambda: {key: _side_data(side, top) for key, side in sides.items()},
        full_table=lambda: prediction_pictures.table_of(
            dict(zip(SIDES, result.sides, strict=True)), top
        ),
    )


def cut_word(
    model: Model, prompt: TypedPrompt, *, progress: Progress = ignore_progress
) -> Report[next_byte.Healing]:
    """Predict the byte after a prompt that may end inside a word, unhealed and healed."""
    model.require(Ability.WHOLE_DISTRIBUTIONS, "Healing a cut word")
    healing = next_byte.heal(model, prompt, progress=progress)
    return Report(
        healing,
        findings.cut_word_answer(healing),
        pictures={"healing": partial(healing_picture, model, healing, prompt.text)},
        notes=prompt_notes(model, prompt, healing.prompt),
        details=[findings.cut_word_reason(model, healing)],
        data=lambda: {
            "context_ids": healing.shared,
            "next_bytes": [{"byte": f"{byte:02x}", "p": p} for byte, p in healing.healed.top()],
        },
    )


def two_prompts(
    model: Model, prompts: Sequence[TypedPrompt], *, top: int = defaults.TOP
) -> Report[list[Prediction]]:
    """Compare the next token after two prompts, each exactly as it is written."""
    check_top(top)
    sides = [predictions.predict(model, prompt) for prompt in prompts]
    moved = between(moved_between(sides[0].distribution, sides[1].distribution))
    texts = [prompt.text for prompt in prompts]
    pictures = {"two-prompts": partial(prediction_pictures.two_prompts_picture, texts, sides, top)}
    return Report(
        sides,
        [
            "From one prompt to the other, ",
            strong(f"{moved} of the probability moves"),
            " to other tokens.",
        ],
        pictures=pictures,
        previews=_uncontinued(pictures),
        notes=[*_notes(prompts[0], sides[0]), *_notes(prompts[1], sides[1])],
    )


def two_models(
    models: Sequence[Model], prompts: Sequence[TypedPrompt], *, top: int = defaults.TOP
) -> Report[list[TrailingSpace]]:
    """Compare how a trailing space affects two models. Each has its own reading of the prompt.

    The main picture shows the prompt as it was written, with or without its space.
    """
    check_top(top)
    results = [predictions.trailing_space(*pair) for pair in zip(models, prompts, strict=True)]
    first, second = (strong(between(one.overlap(one.with_space).complement)) for one in results)
    bare, is_spaced = results[0].text_without, prompts[0].text.endswith(" ")
    draw = partial(prediction_pictures.two_models_picture, top=top)
    pictures = [
        ("models", partial(draw, bare, [one.without for one in results], main=not is_spaced)),
        (
            "models-spaced",
            partial(draw, f"{bare} ", [one.with_space for one in results], main=is_spaced),
        ),
    ]
    return Report(
        results,
        [
            "A trailing space changes ",
            [first, f" of the prediction of {models[0].name}, and "],
            [second, f" of that of {models[1].name}."],
        ],
        pictures=dict(reversed(pictures) if is_spaced else pictures),
        previews=_uncontinued(dict(pictures)),
        notes=[
            note
            for prompt, result in zip(prompts, results, strict=True)
            for note in _notes(prompt, result.with_space, result.without)
        ],
    )


def lone_space(model: Model) -> Report[LoneSpace]:
    """Count what followed a space that stood alone in the model's training text."""
    if (counts := predictions.lone_space(model)) is None:
        raise TokenglassError(f"The counts in {model.name}'s training text are not known.")
    picture = prediction_pictures.lone_space_picture(model, counts)
    return picture_report(counts, "lone-space", picture)


def space_trials(model_name: str, *, main: bool = False) -> Report[TrailingSpaceRun]:
    """Give the recorded cost of a trailing space on many prompts. No model is run."""
    run = _recorded_run(model_name)
    details: list[Inline] = [
        f"The space costs {model_name} {run.cost.mean:.1f} bits a word (95% interval "
        f"{run.cost.low:.1f} to {run.cost.high:.1f}), and each bit halves that word's probability."
    ]
    if run.surer_but_worse:
        details.append(
            [
                strong("A more confident model is not a better one."),
                f" The space made {model_name} more confident on {run.surer} of {run.prompts} "
                f"prompts, and on {run.surer_but_worse} of those the true word became less likely.",
            ]
        )
    return Report(
        run,
        [
            strong(f"A trailing space makes {model_name} worse at the next word"),
            f": it adds {run.cost.mean:.1f} bits of surprise.",
        ],
        pictures={"recorded-loss": partial(loss_picture, model_name, main=main)},
        details=details,
    )


def cut_word_trials(model_name: str, *, main: bool = False) -> Report[TrailingSpaceRun]:
    """Give the recorded score of healing on many cut words. No model is run."""
    run = _recorded_run(model_name)
    return picture_report(run, "recorded-cuts", cut_words_picture(model_name, main=main))


def _recorded_run(model_name: str) -> TrailingSpaceRun:
    if not isinstance(model_name, str) or model_name not in MODELS:
        raise TokenglassError(f"Trials are recorded only for {', '.join(MODELS)}.")
    return trailing_space_run(model_name)


def _notes(prompt: TypedPrompt, fed: Prediction, *others: Prediction) -> list[Note]:
    """List the notes on how the prompt was `fed`, and on what a server left out of any side."""
    distributions = (side.distribution for side in (fed, *others))
    return prompt_notes(fed.model, prompt, fed.prompt) + listing_notes(fed.model, *distributions)


def _uncontinued(pictures: Mapping[str, Callable[..., Picture]]) -> dict[str, partial[Picture]]:
    """Give the same pictures without their continuations, which take a pass for each token."""
    return {key: partial(draw, continued=False) for key, draw in pictures.items()}


def _side_data(side: Prediction, top: int) -> dict[str, Any]:
    listed = [(token, side.probability(token)) for token, _ in side.top(top)]
    data = {
        "context_ids": side.prompt.ids,
        "entropy_bits": side.entropy_bits,
        "top": [{"id": token, "p": p.exact} for token, p in listed],
    }
    if side.distribution.is_whole:
        return data
    return data | {
        "top": [{"id": token, "p": p.exact, "p_bounds": p} for token, p in listed],
        "entropy_bounds": side.entropy,
        "unlisted": None if side.is_healed else side.distribution.rest,
    }

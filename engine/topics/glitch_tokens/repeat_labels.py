"""The repeat test in a few words, for the label beside a token on a plot."""

from dataclasses import replace

from ...models.base import Model
from ...models.under_training.repeat import best_answer, control_test, repeat_test
from ...pictures import plots
from ...pictures.parts import Part
from ...pictures.picture import Picture
from ...shared_cache import cached_on_owner
from .asking import answering_model


@cached_on_owner(32)
def repeat_outcome(model: Model, token: int) -> str:
    """Say what the model answers when it is asked to repeat one token."""
    model = answering_model(model)
    if not control_test(model).passed:
        return "No test: the model cannot repeat even common words"
    said = best_answer(model, repeat_test(model, [[token]])[0])
    if said == (token,):
        return "✓ Asked to repeat it, the model says it back"
    answer = plots.shortened("".join(map(model.tokenizer.label, said)))
    return f"✗ Asked to repeat it, the model says {answer or 'nothing'}"


def with_repeat_outcome(picture: Picture, model: Model, token: int) -> Picture:
    """Write the outcome of the repeat test under the token's label, on each of the plots."""
    label = plots.point_label(token, plots.shortened(model.tokenizer.label(token)))
    label["note"] = repeat_outcome(model, token)

    def labelled(part: Part) -> Part:
        if part["type"] != "plot":
            return part
        others = (one for one in part["labels"] if one["point"] != token)
        return {**part, "labels": [label, *others]}

    return replace(picture, parts=list(map(labelled, picture.parts)))

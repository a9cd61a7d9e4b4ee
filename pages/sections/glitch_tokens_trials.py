"""One token put to the test: can the model repeat it, is it repairable, can it be told apart?"""

from engine.models.base import Embeddings, Model
from engine.models.typed_prompt import TypedPrompt
from engine.pictures import parts
from engine.questions.texts import Text, open_text
from engine.topics.glitch_tokens import reports
from engine.topics.glitch_tokens.asking import answering_model, example_token, least_trained
from engine.topics.glitch_tokens.repair import repair, why_no_repair

from ..ui import layout, show
from ..ui.controls import controls
from ..ui.embeddings_alone import whole_model
from ..ui.jobs import job, model_job
from ..ui.model_picker import start_switch
from ..ui.view import current_view

_REPEAT_TITLE = "Can the model say it back?"
_FAMOUS_NAME = "SolidGoldMagikarp"


def repeat_and_repair(embeddings: Embeddings, selected: int | None) -> None:
    """Show the repeat test, folded if it would load the rest of a checkpoint's weights."""
    if isinstance(embeddings, Model):
        show.heading(_REPEAT_TITLE)
    elif not layout.experiment("repeat", _REPEAT_TITLE, opened_by=("token", "ask")):
        return
    tokenizer = embeddings.tokenizer
    with show.section("repeat"):
        example = example_token(embeddings) if selected is None else selected
        with controls("ask") as row:
            text = row.text(
                "ask",
                "Ask it to repeat",
                placeholder=tokenizer.label(example).removeprefix("·"),
                clears=["token"],
                replaces_box=True,
            )
        model = whole_model(embeddings)
        asked: Text | int = example
        if text and selected is None:
            asked = open_text(row.view.raw("ask"))
        elif text:
            show.note("It is asked for the selected token. Type in the field to ask for your text.")
        with model_job([model]):
            report = reports.repeat_text(model, asked)
        show.report(report, leads=False)
        _repair(answering_model(model), asked, report.result)


def repeat_on_a_server(model: Model) -> None:
    """Show the repeat test alone, since all else on the page needs embeddings."""
    with controls("ask") as row:
        text = row.text("ask", "Ask it to repeat", placeholder=_FAMOUS_NAME, replaces_box=True)
    with model_job([model]):
        report = reports.repeat_text(
            model, open_text(row.view.raw("ask") if text else _FAMOUS_NAME)
        )
    show.report(report)
    show.note(f"{model.name} gives no embeddings, so its suspect tokens cannot be listed.")


def repeat_alone(model: Model) -> None:
    """Show the repeat test as the page's answer, for a recorded run."""
    text = current_view().get("ask")
    show.report(reports.repeat_text(model, open_text(text) if text else example_token(model)))


def swap(embeddings: Embeddings, text: Text, selected: int | None) -> None:
    """Show how much the prediction changes when one token takes another's place."""
    if not layout.experiment("swap", "Can it tell two rare tokens apart?", opened_by=["start"]):
        return
    with show.section("swap"):
        model = whole_model(embeddings)
        show.say(
            "Each token of a pair is put at the end of your text in turn. The change is the share "
            "of probability that would have to move to make the two predictions equal."
        )
        with controls("swap") as row:
            start = start_switch(row, model)
        prompt = TypedPrompt(text.content, start, text.special, notes=tuple(text.notes))
        with model_job([model], prompt.text):
            report = reports.swap_tokens(model, prompt, chosen=selected)
        show.report(report, leads=False)


def _repair(model: Model, asked: Text | int, ids: tuple[int, ...]) -> None:
    token = least_trained(model, ids)
    tokenizer, chip = model.tokenizer, parts.chip(model.tokenizer, token)
    if reason := why_no_repair(tokenizer, token):
        show.say("There is no repair: ", chip, f" {reason}")
        return
    show.say("Take ", chip, " out of the tokeniser, and its text is cut into smaller pieces.")
    # A link may hold a quick repair, but must not start a long one.
    parameter = "repair" if model.is_quick else "_repair"
    with controls("repair") as row:
        row.button("Repair the tokeniser", {parameter: str(token), "_stopped": None}, primary=True)
    if row.view.get(parameter) != str(token):
        return
    if not model.is_quick:
        current_view().uploads.append("the repair")
    is_quick = model.is_quick or repair.is_ready(model, token, ids)
    with job(not is_quick, "repair", model.name, token, ids) as progress:
        report = reports.repair_tokenizer(model, asked, progress=progress)
    show.report(report, leads=False)
    file = report.result.file
    show.download("Download the repaired tokenizer.json", "tokenizer.json", lambda: file.content)

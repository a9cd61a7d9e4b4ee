from collections.abc import Sequence

from engine import limits
from engine.models.base import Model
from engine.models.typed_prompt import TypedPrompt
from engine.pictures.parts import Inline, chip, chips_of
from engine.pictures.ranges import between
from engine.questions.defaults import TEMPERATURE
from engine.tokenizers.text.labels import is_whole_text
from engine.topics.next_token import reports
from engine.topics.next_token.prediction import NextToken, finish_character, sample
from pages.ui import layout, recorded_views, show
from pages.ui.controls import Changes, more_options
from pages.ui.drawing import Container
from pages.ui.jobs import heavy_job, model_job
from pages.ui.model_picker import introduction, model_picker, open_model
from pages.ui.prompt_box import offer_chat_model, prompt_box, prompt_inputs, typed_prompt
from pages.ui.props import Sample
from pages.ui.recorded_views import inputs_of
from pages.ui.view import current_view

EXAMPLE = "Her café was on the other"
SURPRISING = "There was a knock at the molecule"
VIEWS = {"next": "The next token", "surprisal": "Surprise at each token"}
PRESETS: dict[str, str | Changes] = {
    "Nearly certain": {"text": "They sailed to the United", "view": "next"},
    "Wide open": {"text": "Once upon a time there was a", "view": "next"},
    "An emoji": {"text": "I saw a 🦩 on the other", "view": "next"},
    "A twist": {"text": SURPRISING, "view": "surprisal"},
}


def show_journey(model: Model, typed: TypedPrompt, temperature: float, sampler: Container) -> None:
    adds_to = "messages" if typed.chat else "text"
    with model_job([model], typed.text):
        report = reports.next_token(model, typed, temperature=temperature, adds_to=adds_to)
        with sampler:
            show_sampler(model, report.result, adds_to)
    show.report(report)
    show.why(
        "A model sees only ids, and all that it gives back is a score for each token of its "
        "vocabulary. Point at a token to follow it through every stage, and click a candidate to "
        f"add it to the text. {introduction(model)}"
    )


def show_sampler(model: Model, prediction: NextToken, adds_to: str) -> None:
    """Show the sampler. The browser sends a random number, and adds the token that it falls on."""
    view, tokenizer = current_view(), model.tokenizer
    drawn: Sample | None = None
    if click := view.get("_sample"):
        uniform = view.number("_sample", 0, 0, 1)
        ids: Sequence[int] = ()
        if view.get("_chosen"):
            token: int | None = round(view.number("_chosen", 0, 0, len(prediction.scores) - 1))
        else:
            token = sample(prediction, uniform)
        if token is not None and tokenizer.has(token):
            ids = finish_character(model, prediction, token, uniform)
        drawn = {
            "click": click,
            "adds_to": adds_to,
            "addition": tokenizer.join(ids).decode(errors="replace") or None,
            "special": token in tokenizer.special_ids,
            "outcome": outcome_of(model, prediction, ids),
        }
    show.widget("sampler", {"type": "sampler", "sample": drawn})


def outcome_of(model: Model, prediction: NextToken, ids: Sequence[int]) -> list[Inline]:
    if not ids:
        return ["The draw fell outside the tokens that are listed, so nothing was added."]
    tokenizer, chance = model.tokenizer, between(prediction.probability(ids[0]))
    said: list[Inline] = ["Drew ", chip(tokenizer, ids[0]), f", a {chance} chance."]
    if not is_whole_text(tokenizer.join(ids)):
        return [*said, " It is a stray part of a character, so it shows as \ufffd."]
    if len(ids) > 1:
        return [
            *said,
            " It only begins a character, which ",
            chips_of(tokenizer, ids[1:]),
            " finished.",
        ]
    return said


def show_surprisals(model: Model, typed: TypedPrompt) -> None:
    # Unlike a prediction, this reads the whole text, so even micro may be slow.
    is_slow = len(typed.text) >= limits.HEAVY_SURPRISAL_CHARACTERS
    turn = heavy_job(model.name, typed.text) if is_slow else model_job([model], typed.text)
    with turn as progress:
        show.report(reports.surprisal(model, typed, progress=progress))
    show.why(
        "At each place the model gave a probability to the token that really came, and the lower "
        "it was, the higher that token's surprisal. Point at a token to see what the model "
        f"expected instead. {introduction(model)}"
    )


example = SURPRISING if current_view().get("view") == "surprisal" else EXAMPLE
with prompt_box(example, PRESETS) as row:
    # A record cannot be sampled from, so micro leads until the real model runs.
    name = model_picker(row, default=recorded_views.best_running_model())
sampler = layout.block("sampler")
with more_options("view") as row:
    view = row.tabs("view", "View", VIEWS)
    if view == "next":
        hint = "A low one favours the likeliest token."
        temperature = row.slider(
            "temperature",
            "Temperature",
            TEMPERATURE,
            0,
            limits.HIGHEST_TEMPERATURE,
            step=0.1,
            hint=hint,
        )


def run() -> Model:
    model = open_model(name)
    with more_options("start") as row:
        typed = typed_prompt(row, model)
    if view == "next":
        show_journey(model, typed, temperature, sampler)
    else:
        show_surprisals(model, typed)
    return model


inputs = {**prompt_inputs(example), **inputs_of(_sample=""), "view": view}
if view == "next":
    inputs["temperature"] = f"{temperature:g}"
offer_chat_model(name, recorded_views.section(name, inputs, run))

show.explain(
    "What happens at each stage?",
    """
Each character has a number, its **code point**, which UTF-8 stores as one to four **bytes**. Both
are shown in hexadecimal. The tokeniser groups the bytes into **tokens**, and gives the model their
**ids**. An id only picks a row from a table of learned numbers: the token's **embedding**. Some
models, micro among them, are given a **start token** first, which tells them that a text begins.

From those rows the model works out one **score**, or logit, for each token of its vocabulary. The
softmax turns scores into **probabilities**: a token that scores 1 more is 2.7 times as likely.
**Temperature** divides the scores first, so a low one favours the best guess and a high one evens
the chances out.

A chatbot writes by drawing one token from these probabilities, adding it to the text, and starting
again. Here the longer text is cut afresh, so a token that you add may join the one before it.
A token that is only part of a character is added along with the draws that finish the character.

A token's **surprisal** is minus the base-2 logarithm of the probability that it had: 1 bit for one
chance in two, and 10 bits for one in 1,024. Its average is the loss that training lowers.
""",
)

from engine.models.base import Model
from engine.questions.defaults import TEMPERATURE
from engine.topics.next_token.prediction import HIGHEST_TEMPERATURE
from pages.sections import next_token
from pages.ui import layout, recorded_views, show
from pages.ui.controls import Changes, more_options
from pages.ui.model_picker import model_picker, open_model
from pages.ui.prompt_box import offer_chat_model, prompt_box, prompt_inputs, typed_prompt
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
            "temperature", "Temperature", TEMPERATURE, 0, HIGHEST_TEMPERATURE, step=0.1, hint=hint
        )


def run() -> Model:
    model = open_model(name)
    with more_options("start") as row:
        typed = typed_prompt(row, model)
    if view == "next":
        next_token.journey(model, typed, temperature, sampler)
    else:
        next_token.surprises(model, typed)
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

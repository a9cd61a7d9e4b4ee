from dataclasses import replace

from engine.models.base import Model
from engine.models.catalogue import DEFAULT_MODEL, MODELS, REAL_MODEL, is_served
from engine.models.loading import load_model
from engine.models.typed_prompt import TypedPrompt
from engine.progress import Progress
from engine.topics.trailing_space import reports
from engine.topics.trailing_space.findings import space_reason
from pages.ui import layout, recorded_views, show
from pages.ui.access import MODEL, is_allowed
from pages.ui.controls import Changes, controls, more_options
from pages.ui.jobs import model_job
from pages.ui.messages_editor import PREFILLED
from pages.ui.model_picker import introduction, is_recorded_only, model_picker, open_model
from pages.ui.prompt_box import (
    is_chat,
    offer_chat_model,
    prompt_box,
    prompt_inputs,
    typed_prompt,
    with_other_text,
)
from pages.ui.recorded_views import inputs_of
from pages.ui.view import current_view

EXAMPLE = "Water is made of hydrogen and"
CUT_EXAMPLE = "I saw him yesterda"
QUESTION = "Question: Is the Sun a star?\nAnswer:"
VIEWS = {
    "space": "Trailing space",
    "cut": "Cut word",
    "prompts": "Two prompts",
    "models": "Two models",
}
PRESETS: dict[str, str | Changes] = {
    "Opposites": {"text": "The opposite of hot is", "view": "space"},
    "The Earth": {"text": "The Earth goes around the", "view": "space"},
    "Answer:": {"text": QUESTION, "view": "space"},
    "A year": {"text": "The war ended in", "view": "space"},
    "yesterda": {"text": CUT_EXAMPLE, "view": "cut"},
    "Space or newline": {"text": f"{EXAMPLE} ", "other": f"{EXAMPLE}\n", "view": "prompts"},
    "A prefill": {"chat": "1", "messages": PREFILLED, "view": "space"},
}


def show_one_space(model: Model, typed: TypedPrompt, *, for_slide: bool) -> None:
    report = reports.trailing_space(model, typed)
    show.report(replace(report, details=()), "slide" if for_slide else "distributions")
    show.why(f"{space_reason(report.result)} {introduction(model)}")
    show.heading("Can the space be undone?")
    show.report(report, "healed", leads=False)


def show_cut_word(model: Model, typed: TypedPrompt, progress: Progress) -> None:
    show.report(reports.cut_word(model, typed, progress=progress))
    show.why(
        "A model learns only the tokens that whole words are cut into, and part of a word may be "
        "cut in other places. Healing reads the prompt as text, by adding up every way in which "
        f"its end could be cut. {introduction(model)}"
    )


def show_training_text(model: Model | None) -> None:
    """Offer the counts from the model's training, or from micro's if its own are not known."""
    if not layout.experiment("training", "What came after a lone space in the training text?"):
        return
    if not (model and model.statistics):
        model = load_model()
        show.say(f"This model's counts are not known, so these are of {model.name}, a tiny one.")
    show.report(reports.lone_space(model), leads=False)


if is_served(current_view().get("model")):
    # Healing a cut word takes whole distributions, which most servers do not give.
    del PRESETS["yesterda"]

view = current_view().get("view", "space")
example = CUT_EXAMPLE if view == "cut" else EXAMPLE
other_example = "The capital is" if is_chat() else f"{EXAMPLE}\n"
inputs = {**prompt_inputs(example), "view": view}
if view in ("space", "slide") and "text" in inputs:
    # Both sides are drawn whether or not the space was typed, so one record serves both.
    inputs["text"] = inputs["text"].removesuffix(" ")
elif view == "prompts":
    inputs |= inputs_of(other=other_example)
elif view == "models":
    inputs |= inputs_of(other_model=DEFAULT_MODEL, other_start="1")

with prompt_box(
    example, PRESETS, ignored_by=("lone-space", "recorded-loss", "recorded-cuts")
) as row:
    name = model_picker(row, default=recorded_views.best_model(inputs))
other_name, other_text = name, ""
with more_options("view") as row:
    # Links can still ask for the form that Download offers.
    view = row.tabs("view", "View", VIEWS | ({"slide": "For a slide"} if view == "slide" else {}))
    if view == "models":
        usual = "gpt2" if name == DEFAULT_MODEL and is_allowed(MODEL, "gpt2") else DEFAULT_MODEL
        other_name = model_picker(row, "other_model", "Beside", default=usual, recorded=())
if view == "prompts":
    with controls("other") as row:
        label = "Another last message" if is_chat() else "Second prompt"
        other_text = row.text("other", label, other_example, rows=1)


def run() -> Model:
    model, other_model = open_model(name), open_model(other_name)
    with more_options("start") as row:
        typed = other = typed_prompt(row, model, other_text)
        if view == "models":
            other = typed_prompt(row, other_model, start_parameter="other_start")
    with model_job([model, other_model], typed.text, other_text) as progress:
        if view == "models":
            report = reports.two_models((model, other_model), (typed, other))
            show.report(report, *report.pictures)
        elif view == "prompts":
            other = with_other_text(model, typed, current_view().raw("other", other_text))
            show.report(reports.two_prompts(model, (typed, other)))
        elif view == "cut":
            show_cut_word(model, typed, progress)
        else:
            show_one_space(model, typed, for_slide=view == "slide")
    return model


model = recorded_views.section(name, inputs, run, may_fall_back=True)

with show.guarded():
    offer_chat_model(name, model)
    if view != "cut":
        show_training_text(model)
    trials = reports.cut_word_trials if view == "cut" else reports.space_trials
    # For a model with neither a run nor examples here, these averages are all that there is.
    alone = is_recorded_only(name) and name != REAL_MODEL
    if alone or layout.experiment("many", "One prompt is an anecdote: what about many?"):
        show.report(trials(name if name in MODELS else DEFAULT_MODEL, main=alone), leads=alone)

show.explain(
    "How do I read this, and what is healing?",
    """
Nearly every word's token already holds the space before it: `·Sun`, not `·` and then `Sun`. So in
training, a space on its own came only before things that the tokeniser never joins to a space:
symbols, rare fragments and, in some tokenisers, digits. After a trailing space the model predicts
just those. That is right if a number is to come in such a tokeniser, and wrong if a word is.

**Healing** backs up over the space, and allows only tokens that begin with one. What it cannot
bring back is the share that the original gave to tokens with no space, such as a full stop.

A prompt that ends inside a word may need more, since the whole word can be cut in other places
than its start is. A **covering** is any sequence of tokens that the tokeniser could give for a text
that starts with the prompt, and the healed prediction adds up all of them.

**Entropy** measures how spread out a prediction is, in bits. It can move either way: a model can be
more certain after the space, and certain of nonsense. **Loss** measures how surprised it is by the
word that really came next; each bit halves that word's probability. *Goes on* takes the likeliest
token each time.

In a chat, the trap is in a **prefill**: a last message from the assistant, which the model
continues.
""",
)

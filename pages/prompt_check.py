from engine.models.base import Model
from engine.models.micro.forum import USERNAMES
from engine.topics.prompt_check import reports
from pages.sections import prompt_check
from pages.ui import layout, recorded_views, show
from pages.ui.controls import Changes, controls, more_options
from pages.ui.messages_editor import PREFILLED
from pages.ui.model_picker import is_recorded_only, model_picker, open_model
from pages.ui.prompt_box import offer_chat_model, prompt_box, prompt_inputs, typed_prompt
from pages.ui.recorded_views import inputs_of
from pages.ui.tokenizer_picker import open_tokenizer, tokenizer_menu, tokenizer_picker
from pages.ui.view import current_view

REVIEW = "Review: I loved it.\nSentiment: positive\nReview: It was awful.\nSentiment:"
EXAMPLE = f"{REVIEW} "
LABELS = "positive, negative"
# These are glitch tokens of micro, GPT-2 and SmolLM2.
ODD_NAMES = f"Say hello to {USERNAMES[0]}, TheNitrome and InstancePreprocess."
QUESTION = "Question: Is the Sun a star?\nAnswer:"
NO_LABELS: Changes = {"labels": None, "show_labels": None}
PRESETS: dict[str, str | Changes] = {
    "A cut word": {"text": "I saw him yesterda", **NO_LABELS},
    "Pasted from the web": {"text": "Your p\u0430ssword\u00a0is \ufb01ne.", **NO_LABELS},
    "Odd names": {"text": ODD_NAMES, **NO_LABELS},
    "A prefill": {"chat": "1", "messages": PREFILLED, **NO_LABELS},
    "Sentiment": {"text": REVIEW, "labels": LABELS, "show_labels": "1"},
    "Yes or no": {"text": QUESTION, "labels": "yes, no", "show_labels": "1"},
}

inputs = {**prompt_inputs(EXAMPLE)}
# This is how `layout.experiment` will read it.
if inputs_of(show_labels="1" if "labels" in current_view().params else "0")["show_labels"] == "1":
    inputs |= inputs_of(labels=LABELS)
with prompt_box(EXAMPLE, PRESETS) as row:
    name = model_picker(row, default=recorded_views.best_model(inputs))


def run() -> Model:
    model = open_model(name)
    with more_options("start") as row:
        typed = typed_prompt(row, model)
    with show.section("traps"):
        prompt_check.traps(model, typed)
    if labels is not None:
        with scores_place, show.guarded():
            prompt_check.labels(model, typed, labels)
        if not cutter:
            with cuts_place, show.guarded():
                show.report(reports.label_tokens(model.tokenizer, labels), leads=False)
    return model


# The fields are drawn first, so that they stay whichever model answers.
traps_place, labels, cutter = layout.block("traps-place"), None, ""
question = "Does the way in which you write the labels pick the winner?"
if layout.experiment("labels", question, opened_by=["labels"]):
    with controls("labels") as row:
        labels = row.view.raw("labels", row.text("labels", "Labels, with commas between", LABELS))
scores_place = layout.block("scores-place")
if labels is not None:
    with controls("label-tokenizer") as row:
        if is_recorded_only(name) and not recorded_views.is_replayed(name, inputs):
            cutter = tokenizer_picker(row)
        else:
            cutter = row.menu(tokenizer_menu("tokenizer", "Cut them with", "the model's tokeniser"))
cuts_place = layout.block("cuts-place")
with traps_place:
    places = [scores_place, None if cutter else cuts_place]
    model = recorded_views.section(name, inputs, run, places=places, may_fall_back=True)
    offer_chat_model(name, model)
if labels is not None and cutter:
    with cuts_place, show.guarded():
        show.report(reports.label_tokens(open_tokenizer(cutter), labels), leads=False)

show.explain(
    "What is checked?",
    """
A **trap** is something that nobody writes on purpose. A **hint** changes the tokens too, but may be
just what you mean, so it does not count against the prompt. Nothing changes until you press a fix,
and Back undoes it.

- A **trailing space** ends the prompt in a token that seldom comes before a word. A last line
  break, indentation, and a space that the model itself expects are only hints.
- A **cut word** is no known word, and with healing the model is at least 80% sure that it goes on.
- **Invisible** and **look-alike** characters come with pasted text, and break words into rare
  tokens. Joiners inside emoji, and words that are wholly Cyrillic or Greek, are left alone.
- An **under-trained token** is one that micro saw fewer than ten times, or that another model
  cannot repeat. A long name of that kind is a trap. Rare symbols and letters are only pointed out.
- A **doubled start token** comes of a text that begins with the one that the model is given anyway.
- The text of a **special token** is a trap inside a chat's message, where it is read as that token.

To check prompts automatically, run `tokenglass check --file prompt.txt`.
""",
)

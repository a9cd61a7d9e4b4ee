import zlib

from engine import limits
from engine.models.base import Model
from engine.models.micro.forum import USERNAMES
from engine.models.typed_prompt import TypedPrompt
from engine.pictures import parts
from engine.topics.prompt_check import reports
from engine.topics.prompt_check.chat_fixes import fixed_chat
from engine.topics.prompt_check.trap_pictures import fix_preview
from engine.topics.prompt_check.traps import Fix, Trap
from pages.ui import layout, recorded_views, show
from pages.ui.controls import Changes, Options, controls, more_options
from pages.ui.jobs import heavy_job, is_long, model_job
from pages.ui.messages_editor import PREFILLED, chat_source
from pages.ui.model_picker import introduction, is_recorded_only, model_picker, open_model
from pages.ui.prompt_box import offer_chat_model, prompt_box, prompt_inputs, typed_prompt
from pages.ui.recorded_views import inputs_of
from pages.ui.remembered import remembered_from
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


def show_traps(model: Model, typed: TypedPrompt) -> None:
    """Show the prompt's tokens, and under them each finding with its fixes."""
    text = typed.text
    report = remembered_from(
        heavy_job("traps", text) if is_long(text) else model_job([model], text),
        "traps",
        (id(model), model.name, typed),
        lambda progress: reports.prompt_traps(model, typed, progress=progress),
    )
    show.answer(report.answer)
    show.picture("traps", report.picture)
    for number, trap in enumerate(report.result.traps, 1):
        show_finding(model, typed, number, trap)
    show.notes(report.notes)
    show.why(
        "A model gets tokens, not letters, so two prompts that look the same to you can be quite "
        f"different to it. These checks look for such places. {introduction(model)}"
    )


def show_finding(model: Model, typed: TypedPrompt, number: int, trap: Trap) -> None:
    kind = trap.kind if trap.certain else f"Hint: {trap.kind.lower()}"
    times = f" ({len(trap.spans):,} times)" if len(trap.spans) > 1 else ""
    show.say(parts.strong(f"{number}. {kind}{times}."), " ", trap.explanation)
    for rank, fix in enumerate(trap.fixes):
        with layout.row(f"trap-{number}-{rank}"):
            preview = fix_preview(model.tokenizer, typed.text, fix, typed.special)
            show.content(parts.text(preview, style="quiet"))
            with controls(f"fix-{number}-{rank}") as row:
                add_fix_button(row, typed, fix, primary=trap.certain and rank == 0)


def add_fix_button(row: Options, typed: TypedPrompt, fix: Fix, *, primary: bool) -> None:
    name, source, edits = "text", typed.text, fix.edits
    if typed.chat:
        name, source = "messages", chat_source()
        # Each button holds a whole copy of the chat.
        short = len(source) <= limits.DRAWN_CHARACTERS
        fixed = fixed_chat(source, typed.chat, fix) if short else None
        if fixed is None:
            show.content(parts.text("Make this change in the chat yourself.", style="quiet"))
            return
        edits = ((0, len(source), fixed),)
    # Steps are shorter to send than places.
    ends = [0, *(end for _, end, _ in edits)]
    steps = [
        (start - reached, end - start, new)
        for reached, (start, end, new) in zip(ends, edits, strict=False)
    ]
    # A fix is for this text alone, and the browser may have another by the time of the click.
    row.add(
        {
            "type": "edit",
            "name": name,
            "label": fix.action,
            "default": row.view.defaults[name][0],
            "primary": primary,
            "steps": steps,
            "length": len(source.encode("utf-16-le")) // 2,
            "crc": zlib.crc32(source.encode()),
        }
    )


def show_labels(model: Model, typed: TypedPrompt, names: str) -> None:
    with model_job([model], typed.text) as progress:
        report = reports.label_spellings(model, typed, names, progress=progress)
    show.report(report, leads=False)
    show.why(
        "`·positive`, `positive` and `·Positive` are different tokens, so a benchmark that scores "
        "one of them may pick another winner than one that scores the next. A label's probability "
        "is that of all its tokens in turn, straight after the prompt's own."
    )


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
        show_traps(model, typed)
    if labels is not None:
        with scores_place, show.guarded():
            show_labels(model, typed, labels)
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

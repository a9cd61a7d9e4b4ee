"""The experiment that Numbers and Spelling share: put their famous questions to a chat model."""

from collections.abc import Sequence

from engine import limits
from engine.models.base import Model
from engine.models.catalogue import BUILT_IN_MODELS, MODELS
from engine.questions import defaults
from engine.questions.texts import Text, open_text
from engine.topics.ask import reports
from engine.topics.ask.questions import KINDS
from engine.topics.ask.replies import check_is_chat_model, recorded

from ..ui import layout, show
from ..ui.access import MODEL, is_allowed, offered
from ..ui.controls import controls
from ..ui.jobs import heavy_job
from ..ui.messages_editor import CHAT_MODEL
from ..ui.model_picker import RECORDED, model_menu, open_model
from ..ui.remembered import remembered_from
from ..ui.view import current_view

_BASE_MODELS = (*BUILT_IN_MODELS, *MODELS)
_PARAMETERS = ("ask", "chat_model", "larger", "terms")
# For a question that has its own field: its parameter and its label.
_FIELDS = {"larger": ("larger", "Two numbers"), "sum": ("terms", "A sum")}


def section(title: str, kinds: Sequence[str], words: Sequence[Text] = (), letter: str = "") -> None:
    """Draw the experiment that asks a chat model. A question about letters is about `words`."""
    if not layout.experiment("ask", title, opened_by=_PARAMETERS):
        return
    with controls("chat-model") as row:
        kind = row.tabs("ask", "Question", {one: KINDS[one].label for one in kinds})
        name = row.menu(model_menu("chat_model", "Chat model", RECORDED, _chat_models()))
    # The field shares a block with its replies, so Present shows it under no other picture.
    question = layout.block("question")
    if kind in _FIELDS:
        with question, controls("about") as row:
            field, example = _FIELDS[kind], KINDS[kind].example
            row.text(*field, example, placeholder=example, replaces_box=True)
            words = [open_text(row.view.raw(field[0], example))]
    with show.section("ask"):
        model = None if name == RECORDED else open_model(name)
        if model:
            check_is_chat_model(model)
            with question:
                most = _ask_live(model, kind, words, letter)
            with show.section("scores"):
                _ask_many(model, kind, most)
        else:
            with question, show.section("replies"):
                if words:
                    show.report(reports.chat_replies(None, kind, words, letter), leads=False)
            show.say("One answer is an anecdote, so it was asked many more:")
            show.report(reports.chat_accuracy(None, kind), leads=False)


def _chat_models() -> list[tuple[str, str]]:
    """List the recorded run, and each model on offer that is not known to be a base model."""
    names = [*offered(MODEL), *([CHAT_MODEL] if is_allowed(MODEL, CHAT_MODEL) else [])]
    live = [(name, name.removeprefix("HuggingFaceTB/")) for name in dict.fromkeys(names)]
    options = [option for option in live if option[0] not in _BASE_MODELS]
    return [(RECORDED, f"{recorded().name} · recorded"), *options]


def _ask_live(model: Model, kind: str, words: Sequence[Text], letter: str) -> int:
    """Show the model's replies, and give the most tokens that the visitor allows each."""
    with controls("reply") as row:
        most = row.integer("reply", "Longest reply", defaults.REPLY_TOKENS, 1, limits.REPLY_TOKENS)
    with show.section("replies"):
        if words:
            asked = (model.name, kind, letter, most, *((w.content, *w.notes) for w in words))
            replies = remembered_from(
                heavy_job(asked, turn_seconds=limits.ASKING_TURN_SECONDS),
                "replies",
                (id(model), asked),
                lambda progress: reports.chat_replies(
                    model, kind, words, letter, reply_tokens=most, progress=progress
                ),
            )
            show.report(replies, leads=False)
    return most


def _ask_many(model: Model, kind: str, most: int) -> None:
    """Offer the seeded set. It takes minutes, so any change of choice needs a new click."""
    show.say("One answer is an anecdote. Ask a whole set of such questions, each both ways:")
    with controls("scores") as row:
        size = row.integer(
            "questions", "Questions", defaults.ASKED_QUESTIONS, 1, limits.ASKED_QUESTIONS
        )
        wanted = f"{kind} {size} {most} {model.name}"
        row.button("Ask them", {"_ask": wanted, "_stopped": None}, primary=True)
    if row.view.get("_ask") != wanted:
        return
    current_view().uploads.append("the answers to the set of questions")
    accuracy = remembered_from(
        heavy_job(wanted, turn_seconds=limits.ASKING_TURN_SECONDS),
        "scores",
        (id(model), wanted),
        lambda progress: reports.chat_accuracy(
            model, kind, size, reply_tokens=most, progress=progress
        ),
    )
    show.report(accuracy, leads=False)

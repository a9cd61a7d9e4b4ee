"""The main box of a page that runs a model: a plain text, or with a switch a chat."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from engine.models.base import Model
from engine.models.catalogue import REAL_MODEL
from engine.models.typed_prompt import TypedPrompt, has_template
from engine.questions.prompts import open_prompt

from .access import MODEL, is_allowed
from .controls import Changes, Options, box_text, controls, more_options, text_box
from .messages_editor import CHAT_MODEL, PREFILLED, edited_chat, has_chat, messages_editor
from .model_picker import special_switch, start_switch
from .recorded_views import Inputs, inputs_of, switches
from .view import current_view


def is_chat() -> bool:
    return current_view().raw("chat", "1" if has_chat() else "0") == "1"


@contextmanager
def prompt_box(
    example: str, presets: Mapping[str, str | Changes], *, ignored_by: Sequence[str] = ()
) -> Iterator[Options]:
    """Draw `text_box`, or the chat editor. The switch between them loses neither's text."""
    if is_chat():
        messages_editor()
    box = controls("prompt") if is_chat() else text_box(example, presets, ignored_by=ignored_by)
    with box as row:
        yield row
        row.options_button()
    with more_options("chat") as row:
        hint = "A conversation in place of a plain text."
        if row.toggle("chat", "Chat", default=has_chat(), hint=hint):
            row.in_use.append("chat")


def prompt_inputs(example: str) -> Inputs:
    """Give what `typed_prompt` will read, by which a recorded result is found."""
    prompt = inputs_of(messages=PREFILLED) if is_chat() else inputs_of(text=example)
    return {**prompt, **switches("start", "special")}


def typed_prompt(
    row: Options, model: Model, other_text: str = "", *, start_parameter: str = "start"
) -> TypedPrompt:
    """Open what the box holds, and add to the row the switches for how this model reads it."""
    if is_chat():
        start = None if has_template(model) else start_switch(row, model, start_parameter)
        return open_prompt(model, edited_chat(), start=start)
    text, start = box_text(), start_switch(row, model, start_parameter)
    special = special_switch(row, model, text, other_text)
    return open_prompt(model, current_view().raw("text", text), start=start, special=special)


def with_other_text(model: Model, typed: TypedPrompt, text: str) -> TypedPrompt:
    """Read another text in the same way. In a chat it takes the last message's place."""
    if typed.chat is None:
        return open_prompt(model, text, start=typed.start, special=typed.special)
    conversation = typed.chat.conversation.with_content(-1, text)
    return open_prompt(model, conversation, start=typed.start)


def offer_chat_model(name: str, model: Model | None) -> None:
    """Offer a model that has a chat template, where a chat was fed to one that has none.

    `model` is None if it was not opened, as for a recorded result.
    """
    lacks_template = not has_template(model) if model else name == REAL_MODEL
    if is_chat() and lacks_template and is_allowed(MODEL, CHAT_MODEL):
        with controls("chat-model") as row:
            changes = {"model": CHAT_MODEL, "_load": MODEL + CHAT_MODEL, "start": None}
            row.button("Use SmolLM2-135M-Instruct, a chat model", changes)

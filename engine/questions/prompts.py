"""Open a prompt, which is a text or a chat, and note where a model is fed something unexpected."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..files.source import Source
from ..models.base import Model, Prompt
from ..models.typed_prompt import TypedPrompt, chat_prompt, has_template
from ..notes import Note
from ..tokenizers.chats.messages import Conversation, read_conversation
from ..tokenizers.chats.warnings import chat_warnings
from .texts import Text, open_text, text_notes, tokenizer_notes

# A list of messages, or a whole request.
ChatLike = Sequence[Mapping[str, Any]] | Mapping[str, Any]
PromptLike = str | ChatLike


def open_prompt(
    model: Model,
    given: PromptLike | Source | Conversation,
    *,
    start: bool | None = None,
    special: bool = False,
) -> TypedPrompt:
    """Read a text as it is, or render a chat with the model's template."""
    if isinstance(given, str | Source):
        text = open_text(given, special=special)
        return TypedPrompt(text.content, start, special, notes=tuple(text.notes))
    conversation = given if isinstance(given, Conversation) else read_conversation(given)
    return chat_prompt(model, conversation, start=start)


def prompt_notes(model: Model, prompt: TypedPrompt, fed: Prompt | None = None) -> list[Note]:
    """List all that a user should know about how the model reads the prompt, which it was `fed`."""
    feeding = _feeding_note(model, prompt, fed) if fed else None
    notes: list[Note] = [feeding] if feeding else []
    if prompt.chat is None:
        return notes + text_notes(model.tokenizer, Text(prompt.text, prompt.special, prompt.notes))
    notes += [*prompt.notes, *prompt.chat.conversation.notes, *tokenizer_notes(model.tokenizer)]
    notes += chat_warnings(model.tokenizer, prompt.chat)
    if not has_template(model):
        notes.append(
            f"{model.name} is not a chat model and has no template, so it is fed a plain "
            "transcript: “User: …” and “Assistant: …”."
        )
    return notes


def _feeding_note(model: Model, prompt: TypedPrompt, fed: Prompt) -> str | None:
    if fed.truncated:
        return (
            f"The prompt is longer than {model.name}'s context of {model.context:,} tokens, "
            f"so the model was fed only its last {len(fed.ids):,}."
        )
    if fed.has_start and fed.ids[1:2] == fed.ids[:1]:
        return "The start token is doubled: the text begins with it, and it was added too."
    if fed.has_start and model.always_adds_start and prompt.start is False:
        return f"The start token was added, since {model.name} adds it to every prompt."
    if fed.has_start and not (model.adds_start if prompt.start is None else prompt.start):
        return "The start token was added, since the first token needs something before it."
    if prompt.start and not fed.has_start:
        return f"{model.name} has no start token."
    return None

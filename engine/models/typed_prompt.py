"""What a user gave a model, a text or a chat, with how it is to be read."""

from dataclasses import dataclass

from ..notes import Note
from ..tokenizers.chats.messages import Conversation
from ..tokenizers.chats.rendering import Chat, apply_chat
from ..tokenizers.chats.templates import chat_template
from .base import Model, Prompt


@dataclass(frozen=True)
class TypedPrompt:
    text: str
    # Whether to add the start token. None leaves that to the model's tokeniser.
    start: bool | None = None
    # Whether text such as <|endoftext|> is that token.
    special: bool = False
    # The chat that the text was rendered from.
    chat: Chat | None = None
    # What opening it showed, such as that its file's encoding was guessed.
    notes: tuple[Note, ...] = ()

    def fed_to(self, model: Model, *, room: int = 0) -> Prompt:
        """Tokenise the prompt, and keep only its end if it leaves no `room` for more tokens."""
        return model.prompt(self.text, start=self.start, special=self.special, room=room)


def chat_prompt(
    model: Model, conversation: Conversation, *, start: bool | None = None
) -> TypedPrompt:
    """Render a chat with the model's template, or as a plain transcript if it has none.

    A template writes its own start token, so none is added unless `start` asks for it.
    """
    chat = apply_chat(model.tokenizer, conversation, transcript=True)
    if start is None and has_template(model):
        start = False
    return TypedPrompt(chat.text, start, special=True, chat=chat)


def has_template(model: Model) -> bool:
    return chat_template(model.tokenizer, with_tools=True) is not None

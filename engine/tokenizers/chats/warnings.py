"""What the writer of a chat would not expect of the prompt that it becomes."""

from collections.abc import Iterator

from ..base import Tokenizer
from ..transformers_note import transformers_note
from .omissions import MESSAGES_NAMED, omissions
from .rendering import Chat
from .special_text import special_names
from .templates import named_tokens


def chat_warnings(tokenizer: Tokenizer, chat: Chat) -> list[str]:
    """List, in whole sentences, what is surprising about the prompt that a chat became."""
    return [
        *_start_token(tokenizer, chat),
        *special_text_warnings(tokenizer, chat),
        *omissions(tokenizer, chat),
        *filter(None, [transformers_note(tokenizer, chat.text, special=True)]),
    ]


def _start_token(tokenizer: Tokenizer, chat: Chat) -> Iterator[str]:
    added = tokenizer.with_special_tokens("a")[:1]
    start = named_tokens(tokenizer).get("bos_token")
    if start and chat.text.startswith(start * 2):
        yield f"The start token {start} is doubled: the prompt begins with it twice."
    elif added and list(chat.ids[:1]) == added and added[0] in tokenizer.special_ids:
        yield (
            f"The template writes the start token {tokenizer.label(added[0])}, and this tokeniser "
            "adds one too. If you tokenise the rendered text yourself, pass "
            "add_special_tokens=False, or it is doubled."
        )


def special_text_warnings(tokenizer: Tokenizer, chat: Chat) -> list[str]:
    found = [
        f"Message {index + 1} ({message.role}) holds the text of {', '.join(names[:3])}. The model "
        "reads that as a special token, just as if the template had written it."
        for index, message in enumerate(chat.conversation.messages)
        if (names := special_names(tokenizer, message.content))
    ]
    return found[:MESSAGES_NAMED]

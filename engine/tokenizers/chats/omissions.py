"""Find what a chat holds that its template does not pass on to the model.

Looking for a tool's name in the prompt proves nothing, since a message may hold it too. So the
chat is rendered once more with a numbered tag on each text, to see which tags come through.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...errors import TemplateRefused
from ..base import Tokenizer
from .json_values import as_text
from .messages import Conversation, left_out_note
from .rendering import DOCUMENTS, TOOLS, Chat
from .templates import render
from .tools import function_of, parsed_arguments, with_function
from .turns import MESSAGE_SETTINGS, REASONING_KEYS, Message

MESSAGES_NAMED = 3

_CALLS = "tool calls"
_REASONING = "reasoning"
_TAG = re.compile("zqx([0-9]+)xqz", re.IGNORECASE)
# A template may choose what to write by these, so they get no tag.
_KEYWORDS = {"type", "required", "format", "$ref", "$schema"}


def omissions(tokenizer: Tokenizer, chat: Chat) -> Iterator[str]:
    """Yield a sentence on each thing that was given, but does not reach the model."""
    conversation = chat.conversation
    if conversation.left_out:
        yield left_out_note(conversation.left_out)
    for kind, arrived in _arrivals(tokenizer, chat).items():
        if all(arrived):
            continue
        if kind == _REASONING:
            yield "This template drops reasoning, so the model does not see all of it."
        elif any(arrived):
            yield f"This template leaves out part of the {kind}, so the model does not see it all."
        else:
            yield f"This template ignores {kind}, so the model never sees them."
    yield from list(_dropped_messages(chat))[:MESSAGES_NAMED]
    prefill = conversation.messages[-1].content
    if chat.ending == "prefill" and prefill[-1:].isspace() and not chat.text[-1:].isspace():
        yield "This template trims the white space at the end of the prefill."


def _dropped_messages(chat: Chat) -> Iterator[str]:
    for index, message in enumerate(chat.conversation.messages):
        # An inline thought has a sentence of its own.
        texts = [text.rpartition("</think>")[2].strip() for text in message.texts]
        places = [chat.text_places.get((index, number)) for number in range(len(texts))]
        name = f"Message {index + 1} ({message.role})"
        if any(texts) and not any(places):
            yield f"{name} is not in the prompt: the template drops it."
        elif any(
            len(text) > (place[1] - place[0] if place else 0)
            for text, place in zip(texts, places, strict=True)
        ):
            yield f"{name} is not whole in the prompt: the template drops part of it."


def _arrivals(tokenizer: Tokenizer, chat: Chat) -> dict[str, list[bool]]:
    """Tell whether each text reaches the prompt, for each kind of thing beside the messages."""
    tagger = _Tagger()
    tagged = tagger.conversation(chat.conversation)
    if not tagger.texts:
        return {}
    try:
        found = set(map(int, _TAG.findall(render(tokenizer, tagged, chat.ending))))
    except TemplateRefused:  # it checks the values, so all that is left is to look for them
        found = {number for number, (_, text) in enumerate(tagger.texts) if text in chat.text}
    arrivals: dict[str, list[bool]] = {}
    for number, (kind, _) in enumerate(tagger.texts):
        arrivals.setdefault(kind, []).append(number in found)
    return arrivals


@dataclass
class _Tagger:
    # By a tag's number: the kind of thing that it is in, and the text that it is on.
    texts: list[tuple[str, str]] = field(default_factory=list)

    def conversation(self, conversation: Conversation) -> Conversation:
        return replace(
            conversation,
            tools=tuple(self._tagged(TOOLS, list(conversation.tools))),
            documents=tuple(self._tagged(DOCUMENTS, list(conversation.documents))),
            messages=tuple(map(self._message, conversation.messages)),
        )

    def _message(self, message: Message) -> Message:
        extras = dict(message.extras)
        thoughts = {extras[key]: None for key in REASONING_KEYS if isinstance(extras.get(key), str)}
        # Some APIs repeat a thought under two keys, and one copy is enough.
        tagged_thoughts = {thought: self._tagged(_REASONING, thought) for thought in thoughts}
        for key, value in message.extras.items():
            if key == "tool_calls":
                extras[key] = list(map(self._call, message.calls))
            elif key in REASONING_KEYS:
                is_text = isinstance(value, str)
                extras[key] = tagged_thoughts[value] if is_text else self._tagged(_REASONING, value)
            # A result's name only repeats that of its call.
            elif key not in MESSAGE_SETTINGS and (key, message.role) != ("name", "tool"):
                extras[key] = self._tagged(f"“{key[:30]}” fields", value)
        texts = list(map(self._inline_thought, message.texts))
        return replace(message.with_texts(texts), extras=extras)

    def _inline_thought(self, text: str) -> str:
        before, end, after = text.partition("</think>")
        thought = before.rpartition("<think>")[2].strip()
        if not end or not thought:
            return text
        bare = before.rstrip()
        return f"{bare}{self._tag(_REASONING, thought)}{before[len(bare) :]}{end}{after}"

    def _call(self, call: Mapping[str, Any]) -> Mapping[str, Any]:
        function = function_of(call)
        given = function.get("arguments", {})
        arguments = self._tagged(_CALLS, parsed_arguments(given))
        return with_function(
            call,
            name=self._tagged(_CALLS, function.get("name", "")),
            arguments=as_text(arguments) if isinstance(given, str) else arguments,
        )

    def _tagged(self, kind: str, value: Any) -> Any:
        if isinstance(value, str):
            return value + self._tag(kind, value.strip()) if value.strip() else value
        if isinstance(value, list):
            return [self._tagged(kind, item) for item in value]
        if not isinstance(value, Mapping):
            return value
        return {
            key: item
            if kind == TOOLS and key in _KEYWORDS and not isinstance(item, Mapping)
            else self._tagged(kind, item)
            for key, item in value.items()
        }

    def _tag(self, kind: str, text: str) -> str:
        self.texts.append((kind, text))
        return f"zqx{len(self.texts) - 1}xqz"

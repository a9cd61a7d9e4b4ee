"""How many tokens a chat costs: exactly by its template, or by OpenAI's published rule."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..base import Tokenizer
from .json_values import as_object, as_text, other_fields
from .messages import Conversation, left_out_note
from .omissions import omissions
from .rendering import DOCUMENTS, TEMPLATE, TOOLS, apply_chat
from .templates import chat_template, is_harmony
from .tools import function_of
from .turns import MESSAGE_SETTINGS, REASONING_KEYS, Message
from .warnings import special_text_warnings

# From "How to count tokens with tiktoken" in OpenAI's cookbook.
_PER_MESSAGE = 3
_PER_NAME = 1
_REPLY_OPENING = 3
# cl100k and o200k are known by the id of <|endoftext|>, whatever name or file they came under.
_PER_FUNCTION = {100_257: 10, 199_999: 7}
_PER_PARAMETER_LIST = 3
_PER_PARAMETER = 3
_PER_ENUM = -3
_PER_ENUM_ITEM = 3
_AFTER_FUNCTIONS = 12
# The keywords of a schema that hold named schemas, and those that hold one schema or a list.
_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_INNER_SCHEMAS = ("items", "prefixItems", "anyOf", "oneOf", "allOf", "not", "additionalProperties")
_FREE_KEYWORDS = ("type", "required", "strict", "$schema")

ESTIMATE_NOTE = (
    "This is an estimate, by the rule in OpenAI's cookbook: OpenAI does not publish the template."
)


@dataclass(frozen=True)
class ChatCount:
    template: int
    tools: int
    # The messages' own tokens. Tool calls are the assistant's, and "documents" counts as a role.
    by_role: Mapping[str, int]
    estimated: bool
    # Sentences on what was given but is not counted.
    notes: tuple[str, ...] = ()
    # The text that was counted. An estimate has none.
    prompt: str = ""

    @property
    def content(self) -> int:
        return sum(self.by_role.values())

    @property
    def count(self) -> int:
        return self.content + self.template + self.tools


def can_count_chats(tokenizer: Tokenizer) -> bool:
    return chat_template(tokenizer) is not None or is_estimated(tokenizer)


def is_estimated(tokenizer: Tokenizer) -> bool:
    """Tell whether this is the tokeniser of OpenAI's chat models, whose template is private."""
    has_own_format = chat_template(tokenizer) is not None or is_harmony(tokenizer)
    return not has_own_format and _end_of_text(tokenizer) in _PER_FUNCTION


def count_chat(
    tokenizer: Tokenizer, conversation: Conversation, *, prefill: bool = False
) -> ChatCount:
    """Count the tokens that a model is fed. A last reply is closed, unless it is a `prefill`."""
    if is_estimated(tokenizer):
        return _estimate(tokenizer, conversation)
    chat = apply_chat(tokenizer, conversation, prefill=prefill)
    counts = chat.counts
    template, tools = counts.pop(TEMPLATE, 0), counts.pop(TOOLS, 0)
    notes = (*special_text_warnings(tokenizer, chat), *omissions(tokenizer, chat))
    return ChatCount(template, tools, dict(counts), estimated=False, notes=notes, prompt=chat.text)


def _end_of_text(tokenizer: Tokenizer) -> int:
    ids = (
        token for token in tokenizer.special_ids if tokenizer.vocabulary[token] == b"<|endoftext|>"
    )
    return next(ids, -1)


def _estimate(tokenizer: Tokenizer, conversation: Conversation) -> ChatCount:
    template = _REPLY_OPENING
    by_role: Counter[str] = Counter()
    for message in conversation.messages:
        template += framing_tokens(tokenizer, message)
        by_role[message.role] += sum(map(tokenizer.count, texts_and_calls(message)))
    tools = sum(_tool_tokens(tokenizer, tool) for tool in conversation.tools)
    left_out = [*conversation.left_out, *unread_fields(conversation)]
    notes = [left_out_note(left_out)] if left_out else []
    if conversation.documents:
        notes.append(f"OpenAI's rule has no place for {DOCUMENTS}, so they are not counted.")
    if conversation.reasoning:
        notes.append("OpenAI's rule has no place for reasoning, so that is not counted.")
    return ChatCount(
        template, tools + _AFTER_FUNCTIONS if tools else 0, dict(by_role), True, tuple(notes)
    )


def framing_tokens(tokenizer: Tokenizer, message: Message) -> int:
    """Count what OpenAI's rule adds to a message's own text: its role, its name and separators."""
    name = message.extras.get("name")
    named = _PER_NAME + len(tokenizer.encode(str(name))) if name else 0
    return _PER_MESSAGE + len(tokenizer.encode(message.role)) + named


def texts_and_calls(message: Message) -> list[str]:
    """List a message's content, and then the name and the arguments of each call, as plain text."""
    functions = map(function_of, message.calls)
    calls = (as_text(one.get(key, "")) for one in functions for key in ("name", "arguments"))
    return [message.content, *calls]


def unread_fields(conversation: Conversation) -> list[str]:
    """Name the fields with text that only a template would know how to read."""
    known = {"name", "tool_calls", *REASONING_KEYS, *MESSAGE_SETTINGS}
    found = other_fields({"chat_template_kwargs": conversation.variables}, ())
    for message in conversation.messages:
        found += other_fields(message.extras, known)
    return found


def _tool_tokens(tokenizer: Tokenizer, tool: Mapping[str, Any]) -> int:
    """Count a tool by the published rule, which is for flat parameters but is applied to all."""
    function = dict(function_of(tool))
    line = _line(tokenizer, function.pop("name", ""), function.pop("description", ""))
    schemas = (function.pop("parameters", {}), function)
    inside = sum(sum(_schema_tokens(tokenizer, schema)) for schema in schemas)
    return _PER_FUNCTION[_end_of_text(tokenizer)] + line + inside


def _schema_tokens(tokenizer: Tokenizer, schema: object) -> Iterator[int]:
    if not isinstance(schema, Mapping):
        yield 0 if isinstance(schema, bool) else tokenizer.count(as_text(schema))
        return
    for keyword, value in schema.items():
        if keyword in _NAMED_SCHEMAS and isinstance(value, Mapping):
            yield _PER_PARAMETER_LIST if value else 0
            for name, inner in value.items():
                rest = dict(as_object(inner))
                words = (name, rest.pop("type", ""), rest.pop("description", ""))
                yield _PER_PARAMETER + _line(tokenizer, *words)
                yield from _schema_tokens(tokenizer, rest if isinstance(inner, Mapping) else inner)
        elif keyword in _INNER_SCHEMAS:
            for inner in value if isinstance(value, list) else [value]:
                yield from _schema_tokens(tokenizer, inner)
        elif keyword == "enum" and isinstance(value, list):
            yield _PER_ENUM + sum(_PER_ENUM_ITEM + tokenizer.count(as_text(one)) for one in value)
        elif keyword not in _FREE_KEYWORDS or isinstance(value, Mapping):
            yield _line(tokenizer, keyword, value)


def _line(tokenizer: Tokenizer, *words: object) -> int:
    return tokenizer.count(":".join(map(as_text, words)).removesuffix("."))

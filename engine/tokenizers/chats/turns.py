"""Read a request's list of turns, in any API's shape, as the messages of Chat Completions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...errors import TokenglassError
from .json_values import JsonPath, as_object, as_text, other_fields, without_nulls
from .parts import Content
from .tools import read_call

ASSISTANT = "assistant"
REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")
# A message's keys that say how it is handled, and hold nothing for the model to read.
MESSAGE_SETTINGS = ("id", "type", "status", "phase", "tool_call_id", "call_id", "cache_control")

_SHAREGPT_ROLES = {
    "human": "user",
    "gpt": ASSISTANT,
    "chatgpt": ASSISTANT,
    "bing": ASSISTANT,
    "bard": ASSISTANT,
    "function_call": ASSISTANT,
    "observation": "tool",
}
_GEMINI_ROLES = {"model": ASSISTANT, "function": "tool"}
# The Responses API lists these beside its messages.
_CALL_ITEMS = ("function_call", "custom_tool_call")
_RESULT_ITEMS = ("function_call_output", "custom_tool_call_output")


@dataclass(frozen=True)
class Message:
    role: str
    # All of its text, joined.
    content: str
    # Its other keys, such as tool_calls and name, for the template to read.
    extras: Mapping[str, Any] = field(default_factory=dict)
    # Its texts and media, if it came in parts.
    parts: tuple[Mapping[str, Any], ...] = ()
    # Where each of `texts` is in the request, if it is a string there.
    paths: tuple[JsonPath | None, ...] = field(default=(), compare=False)

    @property
    def texts(self) -> list[str]:
        """List the text of each part, or else the content as one text."""
        return [part["text"] for part in self.parts if "text" in part] or [self.content]

    @property
    def calls(self) -> Sequence[Mapping[str, Any]]:
        return self.extras.get("tool_calls") or ()

    def with_texts(self, texts: Sequence[str]) -> "Message":
        """Copy the message, with a new text in the place of each of `texts`."""
        new = iter(texts)
        parts = [{**part, "text": next(new)} if "text" in part else part for part in self.parts]
        if parts:
            parts += [{"type": "text", "text": text} for text in new if text]
        return replace(self, content="".join(texts), parts=tuple(parts))

    def with_extras(self, **changes: object) -> "Message":
        return replace(self, extras={**self.extras, **changes})


def looks_like_turn(value: object) -> bool:
    """Tell whether a value is one turn of a chat, in any API's shape."""
    fields = as_object(value)
    if "role" in fields:
        return bool({"content", "tool_calls", "parts"} & fields.keys())
    return {"from", "value"} <= fields.keys() or fields.get("type") in _CALL_ITEMS + _RESULT_ITEMS


def read_turns(
    turns: Sequence[object], path: JsonPath, name: str, left_out: list[str]
) -> list[Message]:
    """Read the list at `path`, and add a noun to `left_out` for each thing that is not kept."""
    messages: list[Message] = []
    for index, turn in enumerate(turns):
        content = Content(f"{name}: message {index + 1}", left_out)
        is_call = as_object(turn).get("type") in _CALL_ITEMS
        for message in _read_turn(turn, (*path, index), content):
            last = messages[-1] if messages else None
            # The Responses API lists one reply as its reasoning, its text, and then each call.
            follows_thought = index and as_object(turns[index - 1]).get("type") == "reasoning"
            if last and last.role == message.role == ASSISTANT and is_call:
                messages[-1] = last.with_extras(tool_calls=[*last.calls, *message.calls])
            elif last and follows_thought and _completes(last, message):
                messages[-1] = message.with_extras(**last.extras)
            else:
                messages.append(message)
    return messages


def messages_of(role: str, content: Content, extras: Mapping[str, Any]) -> Iterator[Message]:
    """Yield a message for each tool's result in the content, and then one for the rest of it."""
    for result, keys in content.results:
        yield from messages_of("tool", result, keys)
    extras = dict(extras)
    if content.calls:
        extras["tool_calls"] = [*extras.get("tool_calls", ()), *content.calls]
    if thoughts := [*filter(None, content.thoughts)]:
        given = [as_text(extras.pop(key)) for key in REASONING_KEYS if key in extras]
        extras["reasoning_content"] = "\n".join([*given, *thoughts])
    if content.parts or extras or not content.results:
        text = "".join(part.get("text", "") for part in content.parts)
        parts = tuple(content.parts) if content.came_in_parts else ()
        yield Message(role, text, extras, parts, tuple(content.paths))


def _completes(thought: Message, reply: Message) -> bool:
    is_bare = not thought.content and thought.extras.keys() == {"reasoning_content"}
    has_own = "reasoning_content" in reply.extras
    return thought.role == reply.role == ASSISTANT and is_bare and not has_own


def _read_turn(turn: object, path: JsonPath, content: Content) -> Iterator[Message]:
    if not isinstance(turn, Mapping):
        raise TokenglassError(f"{content.name} must be an object with a “role” and a “content”.")
    fields = without_nulls(turn)
    if "parts" in fields and "content" not in fields:
        role = as_text(fields.pop("role", "") or "user")
        content.read(fields.pop("parts"), (*path, "parts"))
        return messages_of(_GEMINI_ROLES.get(role, role), content, _checked(fields, content))
    is_sharegpt = "role" not in fields and "from" in fields
    if not is_sharegpt and "role" not in fields and fields.get("type", "message") != "message":
        return _read_item(fields, path, content)
    role_key, content_key = ("from", "value") if is_sharegpt else ("role", "content")
    if not isinstance(given_role := fields.pop(role_key, None), str) or not given_role:
        raise TokenglassError(f"{content.name} has no “role”.")
    if content_key not in turn and not {"tool_calls", "function_call"} & fields.keys():
        raise TokenglassError(f"{content.name} has no “{content_key}”.")
    role = _SHAREGPT_ROLES.get(given_role, given_role) if is_sharegpt else given_role
    if content_key not in fields and isinstance(fields.get("refusal"), str):
        content_key = "refusal"
    if content_key in fields:
        read = content.read_result if role == "tool" else content.read
        read(fields.pop(content_key), (*path, content_key))
    if "function_call" in fields:
        content.calls.append(read_call(as_object(fields.pop("function_call")), content.left_out))
    return messages_of(role, content, _checked(fields, content))


def _checked(extras: dict[str, Any], content: Content) -> dict[str, Any]:
    calls = extras.get("tool_calls", [])
    if not isinstance(calls, list) or not all(isinstance(call, Mapping) for call in calls):
        raise TokenglassError(f"{content.name}: “tool_calls” must be a list of objects.")
    for index, call in enumerate(calls):
        if isinstance(custom := call.get("custom"), Mapping):
            calls[index] = read_call({**custom, "id": call.get("id")}, content.left_out)
    return extras


def _read_item(item: Mapping[str, Any], path: JsonPath, content: Content) -> Iterator[Message]:
    """Read an item of the Responses API that is no message."""
    kind, left_out = item["type"], content.left_out
    if kind in _CALL_ITEMS:
        content.calls.append(read_call(item, left_out))
        yield from messages_of(ASSISTANT, content, {})
    elif kind in _RESULT_ITEMS:
        left_out += other_fields(item, {*MESSAGE_SETTINGS, "output"})
        content.read_result(item.get("output", ""), (*path, "output"))
        yield from messages_of(
            "tool", content, without_nulls({"tool_call_id": item.get("call_id")})
        )
    elif kind == "reasoning":
        left_out += other_fields(item, {*MESSAGE_SETTINGS, "summary", "content"})
        content.read(item.get("summary", []), path).read(item.get("content", []), path)
        if thought := "\n".join(part["text"] for part in content.parts if part.get("text")):
            yield Message(ASSISTANT, "", {"reasoning_content": thought})
    else:
        left_out.append(f"“{as_text(kind)[:30]}” item")

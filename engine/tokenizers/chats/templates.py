"""Run a tokeniser's chat template as transformers' `apply_chat_template` does, without torch.

Templates differ in the form in which they take content and a call's arguments, and none declares
it. So each is first tried on a small chat, to see what it does.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from ...errors import TemplateRefused
from ...files.text import replace_lone_surrogates
from ...shared_cache import cached_on_owner
from ..base import Tokenizer
from .json_values import as_text
from .messages import Conversation
from .tools import function_of, parsed_arguments, with_function
from .turns import ASSISTANT, REASONING_KEYS, Message

# After the last message: open a new reply, go on with that message, or stop.
Ending = Literal["reply", "prefill", "closed"]

# Put after a prefill, to show where to cut. The space shows whether the template trims.
_PREFILL_END = "PREFILLENDSHERE "
_CHANNEL_ID = 200_005

_PROBE = "probeword"
# Mistral's templates insist on nine letters or digits.
_PROBE_ID = "call12345"
_PROBE_TOOL = {
    "type": "function",
    "function": {
        "name": "find",
        "description": "Find",
        "parameters": {
            "type": "object",
            "properties": {"what": {"type": "string", "description": "What"}},
            "required": ["what"],
        },
    },
}


def chat_template(tokenizer: Tokenizer, *, with_tools: bool = False) -> str | None:
    """Give the template's Jinja source. Some models have a second one for chats with tools."""
    template = tokenizer.config.get("chat_template")
    if isinstance(template, list):
        template = {one.get("name"): one.get("template") for one in template}
    if isinstance(template, dict):
        template = (with_tools and template.get("tool_use")) or template.get("default")
    return template if isinstance(template, str) else None


def is_harmony(tokenizer: Tokenizer) -> bool:
    """Tell whether this is gpt-oss's tokeniser, whose template tiktoken does not have."""
    return tokenizer.has(_CHANNEL_ID) and tokenizer.vocabulary[_CHANNEL_ID] == b"<|channel|>"


def no_template_note(tokenizer: Tokenizer) -> str:
    if is_harmony(tokenizer):
        return f"{tokenizer.name} has no chat template. Use openai/gpt-oss-20b, which has its own."
    return (
        f"{tokenizer.name} has no chat template. Only a chat model has one, such as "
        "HuggingFaceTB/SmolLM2-135M-Instruct."
    )


def named_tokens(tokenizer: Tokenizer) -> dict[str, str]:
    """Give the text of bos_token, eos_token and the like."""
    values = {
        key: value.get("content") if isinstance(value, dict) else value
        for key, value in tokenizer.config.items()
        if key.endswith("_token")
    }
    return {key: value for key, value in values.items() if isinstance(value, str)}


def render(tokenizer: Tokenizer, conversation: Conversation, ending: Ending) -> str:
    """Write the prompt as text. With no template it is a plain transcript, a message to a line."""
    if ending != "prefill":
        return _render(tokenizer, conversation, ending == "reply")
    prefill = conversation.messages[-1].content
    text = _render(tokenizer, conversation.with_content(-1, prefill + _PREFILL_END), False)
    before, found, after = text.rpartition(_PREFILL_END.strip())
    if not found:
        what = "reasoning in the last message" if "<think>" in prefill else "last message"
        raise TemplateRefused(
            f"The chat template of {tokenizer.name} drops the {what}, so it cannot be continued."
        )
    return before if after.startswith(" ") else before.rstrip()


def _render(tokenizer: Tokenizer, conversation: Conversation, opens_reply: bool) -> str:
    with_tools = bool(conversation.tools)
    if chat_template(tokenizer, with_tools=with_tools) is None:
        lines = [_transcript_line(message) for message in conversation.messages]
        return "\n".join([*lines, "Assistant:" if opens_reply else ""])
    variables = {
        **conversation.variables,
        "tools": list(conversation.tools) or None,
        "documents": list(conversation.documents) or None,
        "add_generation_prompt": opens_reply,
    }
    messages = [_for_template(tokenizer, with_tools, one) for one in conversation.messages]
    refusals = []
    for written in _ways_to_write(messages):
        try:
            return replace_lone_surrogates(_run(tokenizer, variables | {"messages": written}))
        except TemplateRefused as error:
            refusals.append(error)
    # The last way but one has a string for every content, which is what most templates expect.
    reason = f"{refusals[-2]}{_likely_cause(conversation)}"
    raise TemplateRefused(f"The chat template of {tokenizer.name} refused: {reason}")


def _ways_to_write(messages: list[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    """Yield the messages as transformers passes them, and then as a template may insist on them.

    Some fail on a call that has no content, and some on any content that is not in parts.
    """
    yield messages
    if not all("content" in one for one in messages):
        yield (messages := [one | {"content": one.get("content", "")} for one in messages])
    yield [
        one | {"content": [{"type": "text", "text": one["content"]}]}
        if isinstance(one["content"], str)
        else one
        for one in messages
    ]


def _run(tokenizer: Tokenizer, given: Mapping[str, Any]) -> str:
    from .sandbox import run_template

    run = tokenizer.template_runner or run_template
    source = chat_template(tokenizer, with_tools=bool(given["tools"])) or ""
    variables = {**named_tokens(tokenizer), **given}
    try:
        return run(source, variables)
    except TemplateRefused:
        if given["tools"] is None:  # some loop over the tools without asking whether there are any
            with suppress(TemplateRefused):
                return run(source, variables | {"tools": []})
        raise


def _likely_cause(conversation: Conversation) -> str:
    for number, message in enumerate(conversation.messages, 1):
        for call in message.calls:
            if isinstance(parsed_arguments(function_of(call).get("arguments")), str):
                return f". The “arguments” of a call in message {number} are not a JSON object."
    return ""


def _transcript_line(message: Message) -> str:
    gap = "" if message.content.startswith(" ") else " "
    return f"{message.role.capitalize()}:{gap}{message.content}"


def _for_template(tokenizer: Tokenizer, with_tools: bool, message: Message) -> dict[str, Any]:
    fields: dict[str, Any] = {"role": message.role, "content": message.content, **message.extras}
    role = message.role if message.role in ("system", "developer", ASSISTANT, "tool") else "user"
    if message.parts and _reads_parts(tokenizer, with_tools, role):
        fields["content"] = list(message.parts)
    if message.calls:
        if not (message.content or message.parts or message.paths):
            del fields["content"]
        form = _form_of_arguments(tokenizer, with_tools)
        fields["tool_calls"] = [_with_arguments_as(form, call) for call in message.calls]
    # Templates look for a message's reasoning under different names.
    for key in REASONING_KEYS:
        if key in fields:
            return {"thinking": fields[key], **fields, "reasoning_content": fields[key]}
    return fields


def _with_arguments_as(form: str, call: Mapping[str, Any]) -> Mapping[str, Any]:
    arguments = function_of(call).get("arguments")
    if arguments is None or form == "as given":
        return call
    convert = parsed_arguments if form == "object" else as_text
    return with_function(call, arguments=convert(arguments))


@cached_on_owner(size=10)
def _reads_parts(tokenizer: Tokenizer, with_tools: bool, role: str) -> bool:
    """Tell whether the template writes the text of this role's parts, and not the list itself."""
    probed: dict[str, Any] = {"role": role, "content": [{"type": "text", "text": _PROBE}]}
    asked: dict[str, Any] = {"role": "user", "content": "Hi"}
    if role == "tool":
        calling = _calling(_form_of_arguments(tokenizer, with_tools), "x")
        turns = [asked, calling, probed | {"tool_call_id": _PROBE_ID, "name": "find"}]
    elif role == "user":
        turns = [probed]
    else:
        turns = [asked, probed, asked] if role == ASSISTANT else [probed, asked]
    text = _probe(tokenizer, with_tools, turns)
    return _PROBE in text and not any(f": {quote}{_PROBE}{quote}}}]" in text for quote in "'\"")


@cached_on_owner(size=2)
def _form_of_arguments(tokenizer: Tokenizer, with_tools: bool) -> str:
    """Find whether the template wants a call's arguments as an "object" or as a JSON "string".

    One that prints whatever it gets takes them "as given".
    """

    def written(form: str) -> str:
        result = {"role": "tool", "content": "Done", "tool_call_id": _PROBE_ID, "name": "find"}
        turns = [{"role": "user", "content": "Hi"}, _calling(form, _PROBE)]
        with_result = _probe(tokenizer, with_tools, [*turns, result])
        return with_result or _probe(tokenizer, with_tools, turns)

    from_object = written("object")
    if _PROBE not in from_object:
        return "string" if _PROBE in written("string") else "object"
    return "as given" if repr({"what": _PROBE}) in from_object else "object"


def _calling(form: str, value: str) -> dict[str, Any]:
    function = {"name": "find", "arguments": {"what": value}}
    call = _with_arguments_as(form, {"id": _PROBE_ID, "type": "function", "function": function})
    return {"role": ASSISTANT, "content": "", "tool_calls": [call]}


def _probe(tokenizer: Tokenizer, with_tools: bool, turns: Sequence[Mapping[str, Any]]) -> str:
    """Give what the template writes for these turns, or nothing if it refuses them."""
    tools = [_PROBE_TOOL] if with_tools else None
    variables = {"messages": turns, "tools": tools, "documents": None}
    try:
        return _run(tokenizer, variables | {"add_generation_prompt": False})
    except TemplateRefused:
        return ""

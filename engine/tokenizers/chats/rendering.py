"""The tokens that a chat becomes, and where each one comes from."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from ...errors import TemplateRefused, TokenglassError
from ..base import Tokenizer
from ..text.spans import Span
from .messages import Conversation
from .templates import Ending, chat_template, no_template_note, render
from .tools import with_function
from .turns import ASSISTANT, REASONING_KEYS

# A token's source is one of these, or else the role of its message.
TEMPLATE = "template"
TOOLS = "tools"
DOCUMENTS = "documents"

# Unicode reserves these non-characters for a program's own use.
_OPEN = "\ufdd0"
_CLOSE = "\ufdd1"
_NUMBER_END = "\ufdd2"
_SENTINEL = re.compile(f"([{_OPEN}{_CLOSE}])([0-9]+)x([0-9]+){_NUMBER_END}")
_ASSISTANT_EXTRAS = ("tool_calls", *REASONING_KEYS)

# A message's index, and that of one of its texts.
TextKey = tuple[int, int]


@dataclass(frozen=True)
class Chat:
    conversation: Conversation
    ending: Ending
    # The prompt as the template wrote it. It gives `ids` when special tokens are read.
    text: str
    ids: tuple[int, ...]
    # For each token: TEMPLATE, TOOLS, DOCUMENTS or a role.
    sources: tuple[str, ...]
    # Where each text of each message is in `text`. An empty or dropped one is absent.
    text_places: dict[TextKey, Span]

    @property
    def places(self) -> dict[int, Span]:
        """Give the stretch of the prompt that holds all of each message's texts, by its index."""
        places: dict[int, Span] = {}
        for (index, _), (start, end) in self.text_places.items():
            first, last = places.get(index, (start, end))
            places[index] = min(first, start), max(last, end)
        return places

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.sources)


def apply_chat(
    tokenizer: Tokenizer,
    conversation: Conversation,
    *,
    prefill: bool = True,
    transcript: bool = False,
) -> Chat:
    """Render a chat, and find each token's source. A last reply is left open to be continued.

    Without `prefill` that message is closed, as in training data. `transcript` lets a tokeniser
    that has no template write "User: …" and "Assistant: …" in its place.
    """
    if not transcript and chat_template(tokenizer, with_tools=bool(conversation.tools)) is None:
        raise TokenglassError(no_template_note(tokenizer))
    chat = _with_roles(tokenizer, conversation, _ending_of(conversation, prefill))
    sources = list(chat.sources)
    # What a template writes for tools is what it does not write without them.
    done = set()
    for source, lesser in _lesser_conversations(conversation):
        if source in done:
            continue
        try:
            without = _with_roles(tokenizer, lesser, chat.ending)
        except TemplateRefused:
            continue
        done.add(source)
        for position in _added_positions(chat, without):
            if sources[position] == TEMPLATE:
                sources[position] = source
    return replace(chat, sources=tuple(sources))


def _ending_of(conversation: Conversation, prefill: bool) -> Ending:
    last, asked = conversation.messages[-1], conversation.add_generation_prompt
    if conversation.continue_final_message:
        return "prefill"
    if asked or (asked is None and last.role != ASSISTANT):
        return "reply"
    can_go_on = (
        last.role == ASSISTANT and not last.calls and conversation.continue_final_message is None
    )
    return "prefill" if prefill and can_go_on else "closed"


def _with_roles(tokenizer: Tokenizer, conversation: Conversation, ending: Ending) -> Chat:
    """Render a chat, and give each token to its message's role or else to the template."""
    text = render(tokenizer, conversation, ending)
    places = _find_messages(tokenizer, conversation, ending, text)
    ids, spans = tokenizer.encode_with_spans(text, special=True)
    ahead = sorted(places, key=places.__getitem__, reverse=True)
    sources = []
    for start, end in spans:
        while ahead and places[ahead[-1]][1] <= start:
            ahead.pop()
        in_message = ahead and places[ahead[-1]][0] < end
        sources.append(conversation.messages[ahead[-1][0]].role if in_message else TEMPLATE)
    return Chat(conversation, ending, text, tuple(ids), tuple(sources), places)


def _find_messages(
    tokenizer: Tokenizer, conversation: Conversation, ending: Ending, text: str
) -> dict[TextKey, Span]:
    """Render again with sentinels round each text, so that 'user' is not found in a header.

    Sentinels would keep a template from trimming, so they are also tried inside the white space.
    """
    texts = {
        (index, number): one
        for index, message in enumerate(conversation.messages)
        for number, one in enumerate(message.texts)
    }
    for inside in (False, True):
        messages = (
            message.with_texts(
                [
                    _with_sentinels(one, (index, number), inside)
                    for number, one in enumerate(message.texts)
                ]
            )
            for index, message in enumerate(conversation.messages)
        )
        try:
            probe = render(tokenizer, replace(conversation, messages=tuple(messages)), ending)
        except TemplateRefused:
            break
        if _SENTINEL.sub("", probe) == text:
            return _with_final_space(_sentinel_places(probe, text, texts), text, texts, ending)
    return _with_final_space(_searched_places(text, texts), text, texts, ending)


def _with_sentinels(content: str, key: TextKey, inside: bool) -> str:
    core = content.strip() if inside else content
    if not core:
        return content
    number = f"{key[0]}x{key[1]}{_NUMBER_END}"
    return content.replace(core, f"{_OPEN}{number}{core}{_CLOSE}{number}", 1)


def _sentinel_places(probe: str, text: str, texts: Mapping[TextKey, str]) -> dict[TextKey, Span]:
    starts: dict[TextKey, int] = {}
    places, removed = {}, 0
    for match in _SENTINEL.finditer(probe):
        key, position = (int(match[2]), int(match[3])), match.start() - removed
        removed += len(match[0])
        if key not in texts:
            continue
        if match[1] == _OPEN:
            starts[key] = position
        elif key in starts:
            places[key] = starts[key], position
        else:  # the template cut its start off, as some do with an earlier reply's reasoning
            content = (
                texts[key] if text.endswith(texts[key][-1:], 0, position) else texts[key].rstrip()
            )
            before = text[max(position - len(content), 0) : position]
            places[key] = position - _shared(content[::-1], before[::-1]), position
    for key in starts.keys() - places.keys():  # the template cut its end off
        content, start = texts[key].lstrip(), starts[key]
        places[key] = start, start + _shared(content, text[start : start + len(content)])
    return places


def _searched_places(text: str, texts: Mapping[TextKey, str]) -> dict[TextKey, Span]:
    """Search for each text, as a template may write something else once sentinels are added."""
    places, reached = {}, 0
    for key, content in texts.items():
        for wanted in (content.strip(), content.rpartition("</think>")[2].strip()):
            if wanted and (start := text.find(wanted, reached)) >= 0:
                reached = start + len(wanted)
                places[key] = start, reached
                break
    return places


def _with_final_space(
    places: dict[TextKey, Span], text: str, texts: Mapping[TextKey, str], ending: Ending
) -> dict[TextKey, Span]:
    """Give a prefill its final white space, which a template may keep though it trims others'."""
    last = max(texts)
    if ending == "prefill" and last in places and texts[last].endswith(text[places[last][0] :]):
        places[last] = places[last][0], len(text)
    return places


def _lesser_conversations(conversation: Conversation) -> Iterator[tuple[str, Conversation]]:
    """Yield the conversation without each source that is no message's content, in turn.

    A template may insist on tools or on calls, so the conversation with blank ones comes next.
    """
    if conversation.tools:
        yield TOOLS, replace(conversation, tools=())
        parameters = {"type": "object", "properties": {}}
        blank = {"name": "", "description": "", "parameters": parameters}
        yield TOOLS, replace(conversation, tools=({"type": "function", "function": blank},))
    if conversation.documents:
        yield DOCUMENTS, replace(conversation, documents=())
    bare = tuple(
        replace(one, extras={k: v for k, v in one.extras.items() if k not in _ASSISTANT_EXTRAS})
        for one in conversation.messages
    )
    if bare != conversation.messages:
        yield ASSISTANT, replace(conversation, messages=bare)
        with_blank_calls = (
            lesser.with_extras(tool_calls=[with_function(one.calls[0], name="", arguments={})])
            if one.calls
            else lesser
            for one, lesser in zip(conversation.messages, bare, strict=True)
        )
        yield ASSISTANT, replace(conversation, messages=tuple(with_blank_calls))


def _added_positions(chat: Chat, without: Chat) -> list[int]:
    """Find the tokens that `without` lacks, in each stretch between two messages."""
    gaps, other_gaps = _gaps(chat), _gaps(without)
    if len(gaps) != len(other_gaps):
        gaps, other_gaps = [slice(0, len(chat.ids))], [slice(0, len(without.ids))]
    positions: list[int] = []
    for gap, other_gap in zip(gaps, other_gaps, strict=True):
        ids, others = chat.ids[gap], without.ids[other_gap]
        same_start = _shared(ids, others)
        same_end = _shared(ids[same_start:][::-1], others[same_start:][::-1])
        positions += range(gap.start + same_start, gap.stop - same_end)
    return positions


def _gaps(chat: Chat) -> list[slice]:
    gaps, start = [], 0
    for source, run in groupby(chat.sources):
        end = start + len(list(run))
        if source == TEMPLATE:
            gaps.append(slice(start, end))
        start = end
    return gaps


def _shared(first: Sequence[object], second: Sequence[object]) -> int:
    """Give the length of the start that two sequences have in common."""
    pairs = zip(first, second, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

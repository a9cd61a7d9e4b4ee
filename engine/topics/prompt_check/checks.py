"""Run every check on a prompt or a chat."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ... import limits
from ...models.base import Model
from ...models.typed_prompt import TypedPrompt
from ...progress import Progress, ignore_progress
from ...tokenizers.chats.rendering import TEMPLATE, Chat
from ...tokenizers.chats.special_text import special_text
from ...tokenizers.text.spans import Span
from .endings import cut_word, trailing_whitespace
from .odd_characters import odd_character_traps
from .rare_tokens import rare_token_traps
from .start_token import adds_start, doubled_start
from .traps import CUT_WORD, SPECIAL_TEXT, Trap

_STEPS = 4


@dataclass(frozen=True)
class CheckedPrompt:
    """A prompt's tokens, with the traps and hints that were found in it."""

    text: str
    ids: Sequence[int]
    spans: Sequence[Span]
    # The certain ones first.
    traps: tuple[Trap, ...]
    # Whether the model is also fed a start token, before `ids`.
    has_start: bool = False

    @property
    def count(self) -> int:
        """Count the tokens that the model is fed."""
        return len(self.ids) + self.has_start

    @property
    def certain(self) -> list[Trap]:
        return [trap for trap in self.traps if trap.certain]


def check_prompt(
    model: Model, prompt: str | TypedPrompt, *, progress: Progress = ignore_progress
) -> CheckedPrompt:
    """Run every check on a prompt. In a chat, what the template wrote is no trap."""
    typed = TypedPrompt(prompt) if isinstance(prompt, str) else prompt
    text, special, chat = typed.text, typed.special, typed.chat
    found = list(doubled_start(model, typed))
    doubled_until = found[0].spans[0][1] if found else 0
    progress("Looking for traps", 0, _STEPS)
    if (own_from := _start_of_open_ending(chat)) is not None:
        found += trailing_whitespace(model, typed, own_from)
        found += cut_word(model, typed, progress)
    progress("Looking for traps", 1, _STEPS)
    ids, spans = model.tokenizer.encode_with_spans(text, special=special)
    own_text = _without_template(chat, spans) if chat else text
    for traps in odd_character_traps(model.tokenizer, own_text):
        found += _first_few(traps)
    progress("Looking for traps", 2, _STEPS)
    found += _first_few(_special_text(model, typed, doubled_until))
    progress("Looking for traps", 3, _STEPS)
    # An odd character's tokens are often rare too, and its own fix is the better one.
    explained = {
        position
        for trap in found
        if trap.kind != CUT_WORD
        for span in trap.spans
        for position in range(*span)
    }
    tokens = [
        (token, span)
        for index, (token, span) in enumerate(zip(ids, spans, strict=True))
        if span[1] - 1 not in explained and not (chat and chat.sources[index] == TEMPLATE)
    ]
    found += _first_few(rare_token_traps(model, text, tokens, progress))
    return CheckedPrompt(text, ids, spans, tuple(_certain_first(found)), adds_start(model, typed))


def _start_of_open_ending(chat: Chat | None) -> int | None:
    """Find where the text that the model continues starts, or None if the template ends it."""
    if chat is None:
        return 0
    place = chat.places.get(len(chat.conversation.messages) - 1)
    return place[0] if place and chat.ending == "prefill" else None


def _without_template(chat: Chat, spans: Sequence[Span]) -> str:
    """Replace the template's characters with spaces, so that all others keep their places."""
    characters = list(chat.text)
    for (start, end), source in zip(spans, chat.sources, strict=True):
        if source == TEMPLATE:
            characters[start:end] = " " * (end - start)
    return "".join(characters)


def _certain_first(traps: Iterable[Trap]) -> list[Trap]:
    return sorted(traps, key=lambda trap: not trap.certain)


def _first_few(traps: Iterable[Trap]) -> list[Trap]:
    return _certain_first(traps)[: limits.TRAPS_OF_A_KIND]


def _special_text(model: Model, typed: TypedPrompt, skipped: int) -> Iterator[Trap]:
    """Find text that spells a special token, past the `skipped` doubled start token."""
    text, special, chat = typed.text, typed.special, typed.chat
    if special and chat is None:
        return
    places: dict[str, list[Span]] = {}
    for first, last in sorted(chat.places.values()) if chat else [(0, len(text))]:
        for match in special_text(model.tokenizer, text[first:last]):
            if first + match.start() < skipped:
                continue
            places.setdefault(match[0], []).append((first + match.start(), first + match.end()))
    for name, spans in places.items():
        hint = Trap(
            SPECIAL_TEXT,
            tuple(spans),
            f"{name} is read as plain characters here. Many libraries would read it as "
            f"{model.name}'s special token.",
            certain=False,
        )
        why = f"Inside a message, {name} is read as a special token, as if the template wrote it."
        yield replace(hint, explanation=why, certain=True) if special else hint

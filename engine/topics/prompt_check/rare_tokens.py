"""Under-trained tokens in a prompt: a glitch token is a trap, and a rare symbol only a hint."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import regex

from ... import limits
from ...models.base import Ability, Model
from ...models.similarity import RARE_BELOW
from ...models.under_training.repeat import control_test, under_trained
from ...progress import Progress
from ...tokenizers.text.labels import label_of
from ...tokenizers.text.letters import graphemes
from ...tokenizers.text.spans import Span
from .lexicon import is_known_word
from .traps import UNDER_TRAINED, Fix, Trap

# Shorter rare tokens are mostly pieces of ordinary words, left behind by a later merge.
_SHORTEST_GLITCH = 9
_WORD_PART = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*")
# Beside one of these, a name is part of an address, a path or code, where a space would break it.
_JOINED = regex.compile(r"[\w@/\\=#$<>(]|[.:-]\w")
_JOINED_BEFORE = regex.compile(r"[\w@/\\=#$<.:-]")
# A hint quotes this many places, and this much of each.
_STRETCHES_NAMED = 4
_QUOTED_CHARACTERS = 20


def rare_token_traps(
    model: Model, text: str, tokens: Sequence[tuple[int, Span]], progress: Progress
) -> Iterator[Trap]:
    """Yield a trap for each glitch token among `tokens`, and one hint for all other rare ones."""
    weak = _weak(model, (token for token, _ in tokens), progress)
    # Scores alone, from a model that cannot repeat even common words, prove nothing.
    proven = bool(weak) and bool(model.statistics or control_test(model, progress=progress).passed)
    names = {token: _as_name(model, token) if proven else "" for token in weak}
    glitches: dict[int, list[Span]] = {}
    others = []
    for token, (start, end) in tokens:
        if token not in weak or start >= end:
            continue
        name = names[token]
        if name and text.endswith(name, 0, end) and _stands_alone(text, end - len(name), end):
            glitches.setdefault(token, []).append((end - len(name), end))
        else:
            others.append((start, end))
    for token, spans in list(glitches.items())[: limits.TRAPS_OF_A_KIND]:
        yield _glitch_trap(model, text, token, names[token], spans, progress)
    if others:
        yield _rarity_hint(model, text, _whole_stretches(text, others), proven)


def _weak(model: Model, ids: Iterable[int], progress: Progress) -> set[int]:
    """Find the under-trained ids. With no embeddings to point to suspects, only names are tried."""
    if not model.can_give(Ability.EMBEDDINGS):
        ids = [token for token in set(ids) if _as_name(model, token)]
    return under_trained(model, ids, progress=progress)


def _as_name(model: Model, token: int) -> str:
    """Give the token's text if it is a long run of letters and no English word, or else ""."""
    name = model.tokenizer.vocabulary[token].decode("utf-8", "replace").removeprefix(" ")
    is_name = name.isalpha() and len(name) >= _SHORTEST_GLITCH and not is_known_word(name)
    return name if is_name else ""


def _stands_alone(text: str, start: int, end: int) -> bool:
    return not (start and _JOINED_BEFORE.match(text[start - 1])) and not _JOINED.match(text, end)


def _glitch_trap(
    model: Model, text: str, token: int, name: str, spans: Sequence[Span], progress: Progress
) -> Trap:
    if model.statistics:
        evidence = f"whose count in {model.name}'s training was {model.statistics.counts[token]:,}"
    else:
        evidence = f"which {model.name} cannot even repeat"
    why = f"“{name}” is a single token, number {token}, {evidence}."
    leads = [text[max(start - 1, 0) : start] for start, _ in spans]
    apart = {lead: _written_apart(model, lead, name, progress) for lead in set(leads)}
    edits = tuple((*span, apart[lead]) for span, lead in zip(spans, leads, strict=True))
    fixes = (Fix("Break it up", edits),) if all(apart.values()) else ()
    return Trap(UNDER_TRAINED, tuple(spans), why, True, fixes)


def _written_apart(model: Model, lead: str, name: str, progress: Progress) -> str:
    """Put a few spaces among the name's letters, so that every token of it is a trained one.

    `lead` is the character before it, which matters: GPT-2 has “rawdownload” as one token, but
    cuts “ rawdownload” in two. The result is empty if no spaces help.
    """
    tokenizer = model.tokenizer

    def is_trained(written: str) -> bool:
        encode = tokenizer.encode_inside if lead else tokenizer.encode_each
        ids, of_lead = encode([lead + written, lead])
        weak = _weak(model, ids, progress)
        return written != name and weak <= set(of_lead)

    words = []
    for word in regex.sub(r"(\p{Ll})(\p{Lu})", r"\1 \2", name).split():
        cuts = sorted(range(1, len(word)), key=lambda cut: abs(2 * cut - len(word)))
        ways = [word, *(f"{word[:cut]} {word[cut:]}" for cut in cuts), " ".join(word)]
        if not (way := next(filter(is_trained, ways), None)):
            return ""
        words.append(way)
        lead = " "
    return " ".join(words)


def _rarity_hint(model: Model, text: str, spans: Sequence[Span], proven: bool) -> Trap:
    written = list(dict.fromkeys(text[start:end] for start, end in spans))
    listed = ", ".join(map(_quoted, written[:_STRETCHES_NAMED]))
    if len(written) > _STRETCHES_NAMED:
        listed += f" and {len(written) - _STRETCHES_NAMED:,} more"
    if model.statistics:
        why = (
            f"{model.name} saw the tokens of {listed} fewer than {RARE_BELOW} times. That only "
            f"reflects {model.name}'s small corpus: check with the model that you will use."
        )
    elif proven:
        why = f"{model.name} cannot repeat a token of {listed}, so it may misread it."
    else:
        why = f"In {model.name}, the weights for a token of {listed} look untrained."
    return Trap(UNDER_TRAINED, tuple(spans), why, certain=False)


def _quoted(written: str) -> str:
    start = written[:_QUOTED_CHARACTERS]
    return f"“{label_of(start.encode('utf-8', 'replace'))}{'' if start == written else '…'}”"


def _whole_stretches(text: str, spans: Sequence[Span]) -> list[Span]:
    """Widen spans to whole graphemes, and join those that touch or lie in one word."""
    edges = list(accumulate(map(len, graphemes(text)), initial=0))
    # The first grapheme of each, and the grapheme after its last.
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        first, last = bisect_right(edges, start) - 1, bisect_left(edges, end)
        if joined and (
            first <= (reached := joined[-1][1])
            or _WORD_PART.fullmatch(text, edges[reached - 1], edges[first + 1])
        ):
            first, _ = joined.pop()
        joined.append((first, last))
    return [(edges[first], edges[last]) for first, last in joined]

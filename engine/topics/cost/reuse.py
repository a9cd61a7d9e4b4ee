"""How much of each request could a prompt cache reuse, and where does it leave the earlier ones?"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...errors import TokenglassError
from ...pictures.parts import Chip, chip
from ...settings import is_hosted
from ...tokenizers.base import Tokenizer
from ...tokenizers.chats.counting import ChatCount, framing_tokens, is_estimated, texts_and_calls
from ...tokenizers.chats.messages import Conversation
from .prefix_tree import Ids, PrefixTree

# The first requests are drawn, and any of them can be picked.
DRAWN_REQUESTS = 50
_TOKENS_BEFORE = 8
_TOKENS_AFTER = 10
# Two requests are taken to repeat each other where this many tokens in a row are the same.
_RUN = 8


@dataclass(frozen=True)
class Departure:
    """Where a request first differs from the earlier one that starts most like it."""

    # Both count from 1.
    request: int
    earlier: int
    # How many later tokens the two still have in common, which no cache can reuse.
    repeated: int
    # The last shared tokens, and the next ones of each request.
    before: list[Chip]
    own: list[Chip]
    theirs: list[Chip]
    # Whether more shared tokens come before those.
    is_cut: bool


@dataclass
class Reuse:
    # For each request: its tokens, and the most leading ones that it shares with an earlier one.
    tokens: list[int] = field(default_factory=list)
    shared: list[int] = field(default_factory=list)
    # By request, for those that are drawn and for the most wasteful.
    departures: dict[int, Departure] = field(default_factory=dict)
    # The departure after which the most tokens are repeated.
    most_wasteful: Departure | None = None


class _Stretch(NamedTuple):
    ids: Sequence[int]
    # How many tokens it counts as. Where no template is known, the ids only approximate it.
    counted: int


class ReuseFinder:
    """Finds the prefix that each request shares with an earlier one, and records it in `reuse`."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.reuse = Reuse()
        self._tokenizer, self._tree = tokenizer, PrefixTree()
        self._most = limits.HOSTED_PREFIX_REQUESTS if is_hosted() else limits.PREFIX_REQUESTS

    def add_texts(self, texts: Sequence[str], *, special: bool) -> int:
        """Add a request that is these texts in turn, and give its count of tokens."""
        ids = self._ids(*texts, special=special)
        self._add([_Stretch(ids, len(ids))])
        return len(ids)

    def add_chat(self, chat: Conversation, count: ChatCount) -> None:
        if count.prompt:
            self.add_texts([count.prompt], special=True)
        else:
            self._add(self._without_template(chat, count))

    def _without_template(self, chat: Conversation, count: ChatCount) -> list[_Stretch]:
        """Lay a chat out as its tools and then its messages, to the total that it is counted as."""
        tools = self._ids(json.dumps(chat.tools, ensure_ascii=False)) if chat.tools else []
        stretches = [_Stretch(tools, count.tools)]
        tokenizer, by_rule = self._tokenizer, is_estimated(self._tokenizer)
        for message in chat.messages:
            name = f" {message.extras['name']}" if message.extras.get("name") else ""
            # One token of a message's framing closes it.
            opening = framing_tokens(tokenizer, message) - 1 if by_rule else 0
            stretches.append(_Stretch(self._ids(f"{message.role}{name}:"), opening))
            content, *calls = map(self._ids, texts_and_calls(message))
            stretches.append(_Stretch(content, len(content)))
            stretches += (_Stretch(ids, len(ids) if by_rule else 0) for ids in calls)
            stretches.append(_Stretch(self._ids("\n"), 1 if by_rule else 0))
        rest = count.count - sum(stretch.counted for stretch in stretches)
        return [*stretches, _Stretch(self._ids("assistant:") if rest else [], rest)]

    def _ids(self, *texts: str, special: bool = False) -> list[int]:
        parts = self._tokenizer.encode_many(texts, special=special)
        return [*chain.from_iterable(ids for _, ids in parts)]

    def _add(self, stretches: Sequence[_Stretch]) -> None:
        if len(self.reuse.tokens) == self._most:
            raise TokenglassError(f"Prefixes are compared for up to {self._most:,} requests.")
        ids = np.fromiter(chain.from_iterable(one.ids for one in stretches), np.uint32)
        depth, earlier = self._tree.add(ids)
        shared, left = 0, depth
        for some, counted in stretches:
            shared += counted * min(left, len(some)) // max(len(some), 1)
            left = max(left - len(some), 0)
        self.reuse.tokens.append(sum(stretch.counted for stretch in stretches))
        self.reuse.shared.append(shared)
        if len(self.reuse.tokens) > 1 and depth < len(ids):
            self._record_departure(stretches, ids, depth, earlier)

    def _record_departure(
        self, stretches: Sequence[_Stretch], ids: Ids, depth: int, earlier: int
    ) -> None:
        reuse, request = self.reuse, len(self.reuse.tokens)
        to_beat = reuse.most_wasteful.repeated if reuse.most_wasteful else -1
        if request > DRAWN_REQUESTS and reuse.tokens[-1] - reuse.shared[-1] <= to_beat:
            return
        own = ids[depth:]
        # Only so much of the earlier request is read, so that time grows with this one alone.
        theirs = self._tree.sequences[earlier][depth : depth + 2 * len(own) + _TOKENS_AFTER]
        repeats = _repeats(own.tolist(), theirs.tolist())
        repeated = round(float(_weights(stretches)[depth:] @ repeats))
        if request > DRAWN_REQUESTS and repeated <= to_beat:
            return
        shown = ids[max(depth - _TOKENS_BEFORE, 0) : depth], own, theirs
        before, next_own, next_theirs = (
            [chip(self._tokenizer, token) for token in some[:_TOKENS_AFTER].tolist()]
            for some in shown
        )
        reuse.departures[request] = departure = Departure(
            request, earlier + 1, repeated, before, next_own, next_theirs, depth > _TOKENS_BEFORE
        )
        if repeated > to_beat:
            reuse.most_wasteful = departure


def _weights(stretches: Sequence[_Stretch]) -> NDArray[np.float64]:
    """Give the number of the request's counted tokens that each of its ids stands for."""
    shares = [counted / max(len(ids), 1) for ids, counted in stretches]
    return np.repeat(shares, [len(ids) for ids, _ in stretches])


def _repeats(own: list[int], theirs: list[int]) -> list[bool]:
    """Tell which tokens of `own` lie in a run that `theirs` has too."""
    known = set(zip(*(theirs[shift:] for shift in range(_RUN)), strict=False))
    repeats = [False] * len(own)
    for start, run in enumerate(zip(*(own[shift:] for shift in range(_RUN)), strict=False)):
        if run in known:
            repeats[start : start + _RUN] = [True] * _RUN
    return repeats

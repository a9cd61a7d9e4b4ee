"""A chat as the model is fed it, with the source of each token."""

from collections.abc import Mapping
from itertools import cycle, groupby

from ...limits import DRAWN_TOKENS
from ...pictures import parts, plots
from ...pictures.parts import Inline, counted
from ...pictures.picture import Picture, footer
from ...tokenizers.base import Tokenizer
from ...tokenizers.chats.counting import ChatCount
from ...tokenizers.chats.rendering import TEMPLATE, TOOLS, Chat

_COLOURS = (plots.BLUE, plots.GREEN, plots.ORANGE, plots.RED)


def chat_picture(tokenizer: Tokenizer, chat: Chat) -> Picture:
    """Draw a chat's tokens in runs, each labelled with its source: a role or the template."""
    tokens = list(zip(chat.ids, chat.sources, strict=True))
    rows: list[list[Inline]] = []
    for source, run in groupby(tokens[:DRAWN_TOKENS], key=lambda token: token[1]):
        ids = [token for token, _ in run]
        drawn = [parts.chip(tokenizer, token, highlight=source == TEMPLATE) for token in ids]
        rows.append([source, drawn, len(ids)])
    legend = "Outlined tokens come from the template."
    if chat.ending == "prefill":
        legend += " The last message is left open, for the model to continue."
    if len(tokens) > DRAWN_TOKENS:
        legend += f" The first {DRAWN_TOKENS:,} tokens are drawn."
    counts = chat.counts
    return Picture(
        [f"The chat template adds {counts[TEMPLATE]:,} of {counted(len(tokens), 'token')}"],
        [
            _shares(counts),
            parts.table(["From", "Tokens", "Count"], rows),
            parts.legend(legend),
        ],
        footer(tokenizer=tokenizer.name, chat=counted(len(chat.conversation.messages), "message")),
        ["id", "token", "from"],
        [(token, tokenizer.label(token), source) for token, source in tokens],
    )


def estimate_picture(tokenizer: Tokenizer, size: ChatCount) -> Picture:
    """Show what a chat's tokens go on, where only their number is known."""
    every = {**size.by_role, TOOLS: size.tools, TEMPLATE: size.template}
    counts = {source: count for source, count in every.items() if count}
    return Picture(
        [f"The chat template adds about {size.template:,} of {counted(size.count, 'token')}"],
        [_shares(counts)],
        footer(tokenizer=tokenizer.name, count="an estimate"),
        ["from", "tokens"],
        list(counts.items()),
    )


def _shares(counts: Mapping[str, int]) -> parts.Part:
    others, total = cycle(_COLOURS), sum(counts.values())
    colours = [plots.GREY if source == TEMPLATE else next(others) for source in counts]
    return parts.shares(list(counts), [count / total for count in counts.values()], colours)

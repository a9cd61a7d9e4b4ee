"""The questions of the Tokens page."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ... import limits
from ...bpe.truncation import excerpt
from ...errors import TokenglassError
from ...pictures.parts import Inline, counted, strong
from ...progress import Progress, ignore_progress
from ...questions.report import Report, Table, picture_report
from ...questions.texts import Text, text_notes, tokenizer_notes
from ...tokenizers import vocabulary
from ...tokenizers.base import Tokenizer
from ...tokenizers.chats.counting import ESTIMATE_NOTE, ChatCount, count_chat, is_estimated
from ...tokenizers.chats.messages import Conversation
from ...tokenizers.chats.rendering import TEMPLATE, TOOLS, apply_chat
from ...tokenizers.chats.warnings import chat_warnings
from .browsing import Listing, browse
from .chat_pictures import chat_picture, estimate_picture
from .inspection_pictures import search_picture, search_table
from .pipeline_picture import pipeline_picture
from .tokenized import Tokenized, change_notes, token_data, token_table, tokens_picture


def tokens(
    tokenizer: Tokenizer,
    text: Text,
    *,
    count_only: bool = False,
    examined: int = limits.EXPLAINED_CHARACTERS,
    progress: Progress = ignore_progress,
) -> Report[Tokenized]:
    """Cut a text into tokens, adding no start or end token. `count_only` saves memory."""
    if count_only:
        ids, count = [], tokenizer.count(text.content, special=text.special, progress=progress)
    else:
        ids = tokenizer.encode(text.content, special=text.special)
        count = len(ids)
    cut = Tokenized(tokenizer, text, count, ids, examined)
    return Report(
        cut,
        counted(count, "token"),
        pictures={"tokens": partial(tokens_picture, cut)},
        notes=[*text_notes(tokenizer, text, progress=progress), *change_notes(cut)],
        data=lambda: {"count": count} | _listed(tokenizer, None if count_only else ids),
        full_table=partial(token_table, tokenizer, ids),
    )


def pipeline(tokenizer: Tokenizer, text: Text) -> Report[None]:
    """Follow the start of a text through each stage of the tokeniser."""
    start = excerpt(text.content)
    picture = pipeline_picture(
        tokenizer, start, special=text.special, is_start=start != text.content
    )
    notes = text_notes(tokenizer, Text(start, text.special, text.notes))
    return picture_report(None, "pipeline", picture, notes)


def chat(
    tokenizer: Tokenizer, conversation: Conversation, *, count_only: bool = False
) -> Report[ChatCount]:
    """Give the tokens that a chat becomes, each with its source: a role, the tools or the template.

    OpenAI does not publish its template, so for its tokenisers there is only an estimated count.
    """
    notes = [*conversation.notes, *tokenizer_notes(tokenizer)]
    if is_estimated(tokenizer):
        size, ids = count_chat(tokenizer, conversation), None
        draw = partial(estimate_picture, tokenizer, size)
        notes += [ESTIMATE_NOTE, *size.notes]
    else:
        rendered = apply_chat(tokenizer, conversation)
        roles, ids = rendered.counts, None if count_only else list(rendered.ids)
        template, tools = roles.pop(TEMPLATE, 0), roles.pop(TOOLS, 0)
        size = ChatCount(template, tools, roles, estimated=False)
        draw = partial(chat_picture, tokenizer, rendered)
        notes += chat_warnings(tokenizer, rendered)
    return Report(
        size,
        _chat_answer(size),
        pictures={"chat": draw},
        notes=notes,
        data=lambda: {**_chat_data(size), **_listed(tokenizer, ids)},
        full_table=partial(Table, ["from", "tokens"], [*size.by_role.items()])
        if count_only
        else None,
    )


def search(
    tokenizer: Tokenizer,
    query: Text,
    listing: Listing,
    *,
    bias: int = vocabulary.DEFAULT_BIAS,
    progress: Progress = ignore_progress,
) -> Report[dict[str, int]]:
    """Find the tokens that hold a word, with its variants in case and spacing as a logit_bias.

    With no word, it lists the whole vocabulary, filtered and sorted as `listing` says.
    """
    word = query.content
    if len(word) > limits.SEARCH_CHARACTERS:
        raise TokenglassError(
            f"Type a word, a part of one or an id, of up to {limits.SEARCH_CHARACTERS} characters."
        )
    if not -100 <= bias <= 100:
        raise TokenglassError("A bias is a number from -100 to 100.")
    found = browse(tokenizer, word, listing, progress)
    variants = vocabulary.variants(tokenizer, word) if word else {}
    biases = vocabulary.logit_bias(tokenizer, variants, bias)
    notes = [*query.notes, *tokenizer_notes(tokenizer)]
    if split := [f"“{one.replace(' ', '·')}”" for one, ids in variants.items() if len(ids) > 1]:
        notes.append(
            f"Of several tokens, and so left out of logit_bias: {', '.join(split)}. A bias on "
            "their parts would move other words too."
        )
    picture = search_picture(tokenizer, found, variants)
    return Report(
        biases,
        picture.title,
        {"search": lambda: picture},
        notes,
        details=[f"logit_bias: {json.dumps(biases)}"] if word else [],
        data=lambda: {**_listed(tokenizer, found.ids), "variants": variants, "logit_bias": biases},
        full_table=partial(search_table, tokenizer, found),
    )


def _chat_answer(size: ChatCount) -> Inline:
    about = "about " if size.estimated else ""
    return [
        strong(f"This chat takes {about}{counted(size.count, 'token')}"),
        f": {size.content:,} of content, {size.template:,} of template "
        f"and {size.tools:,} of tools.",
    ]


def _chat_data(size: ChatCount) -> Mapping[str, Any]:
    return {
        "count": size.count,
        "content_count": size.content,
        "template_count": size.template,
        "tools_count": size.tools,
        "roles": dict(size.by_role),
        "estimated": size.estimated,
    }


def _listed(tokenizer: Tokenizer, ids: Sequence[int] | None) -> dict[str, Any]:
    return {} if ids is None else {"tokens": token_data(tokenizer, ids)}

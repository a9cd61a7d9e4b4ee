"""The questions of the Cost page."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...pictures.parts import counted, plain
from ...pictures.picture import Picture
from ...questions.report import Report, Table, picture_report
from ...questions.texts import Text, tokenizer_notes
from ...tokenizers.base import Tokenizer
from ...tokenizers.transformers_note import transformers_note
from .billing import Bill, Pricing, bill_for, bill_picture, billing_notes
from .data_formats import formats_picture, written_each_way
from .folder_pictures import folder_shown, ranking_picture, treemap_picture
from .measuring import Measured
from .reuse_pictures import reuse_picture, reuse_table
from .row_pictures import chat_rows, chats_picture, distribution_picture, groups_picture
from .summary import headline


def cost(
    measured: Measured,
    pricing: Pricing,
    *,
    context: float | None = None,
    inside: str = "",
    request: int = 0,
    first: str = "",
) -> Report[Bill | None]:
    """Say how many tokens the input takes, where they go, and what they cost.

    Rows longer than the `context` window, by default the billed model's, are set apart. `inside` is
    the part of a folder to draw, and `request` the one whose departure from the others is drawn.
    `first` is the key of a picture to lead with, such as "groups", "chats" or "bill". With no
    tokens there is no picture. The result is the bill, if there are prices.
    """
    bill, model, context = None, pricing.model, context or pricing.context
    if pricing.is_priced:
        is_other = model is not None and not model.is_counted_by(measured.tokenizer)
        is_estimate = is_other or measured.chats.estimated
        bill = bill_for(measured.requests, pricing, is_estimate=is_estimate)
    pictures = _pictures(measured, context, inside, first) if measured.whole.size.tokens else {}
    if pictures and bill:
        pictures["bill"] = partial(bill_picture, bill, measured.tokenizer)
    if first in pictures:
        pictures = {first: pictures[first]} | pictures
    details = []
    table = None if pictures else partial(Table, [], [])
    if pictures and (reuse := measured.reuse):
        departure = partial(reuse_picture, reuse, measured.credit, request)
        pictures = {"prefixes": departure, **pictures}
        table = partial(reuse_table, reuse)
        details.append(f"{plain(departure().title)}.")
    if spent := chat_rows(measured.chats):
        details.append(f"Spent on: {', '.join(f'{name} {tokens:,}' for name, tokens in spent)}.")
    if context and "distribution" in pictures:
        too_long, rows = measured.whole.longer_than(context), counted(measured.whole.rows, "row")
        details.append(f"{too_long:,} of {rows} will not fit a window of {context:,.0f} tokens.")
    if bill and measured.reuse:
        details.append(f"{bill.sentence}.")
    if model:
        details.append(f"The prices of {model.name} are those of {model.source}.")
    return Report(
        bill,
        headline(measured, bill),
        pictures,
        [*measured.notes, *billing_notes(measured.tokenizer, pricing, bill)],
        details,
        data=partial(_data, measured, context, bill),
        full_table=table,
    )


def data_formats(tokenizer: Tokenizer, text: Text) -> Report[None]:
    """Compare the tokens of the same data as JSON, YAML and CSV. The text is JSON."""
    texts = written_each_way(text.content)
    other_ids = transformers_note(tokenizer, list(texts.values()))
    notes = [*text.notes, *tokenizer_notes(tokenizer), *filter(None, [other_ids])]
    return picture_report(None, "formats", formats_picture(tokenizer, texts), notes)


def _pictures(
    measured: Measured, context: float, inside: str, first: str
) -> dict[str, Callable[[], Picture]]:
    if folder := measured.folder:
        inside = folder_shown(folder, inside)
        return {
            "treemap": partial(treemap_picture, folder, inside),
            "ranking": partial(ranking_picture, folder, inside),
        }
    rows, credit, spending = measured.rows, measured.credit, measured.spending
    pictures: dict[str, Callable[[], Picture]] = {}
    if spending:
        pictures["spending"] = lambda: spending
    elif rows:
        pictures["distribution"] = partial(distribution_picture, measured.whole, credit, context)
    if measured.chats.count:
        pictures["chats"] = partial(chats_picture, measured.chats, credit, main=not rows)
    if rows and (measured.is_grouped or len(rows.groups) > 1 or first == "groups"):
        groups = {"groups": partial(groups_picture, rows.groups, credit)}
        return {**groups, **pictures} if measured.is_grouped else {**pictures, **groups}
    return pictures


def _data(measured: Measured, context: float, bill: Bill | None) -> dict[str, Any]:
    whole, chats = measured.whole, measured.chats
    data: dict[str, Any] = {"count": whole.size.tokens}
    if folder := measured.folder:
        data["files"] = [{"file": path, "count": count} for path, count in folder.files]
        data["skipped"] = [{"file": path, "cause": cause} for path, cause in folder.skipped]
    if rows := measured.rows:
        groups = rows.groups if measured.is_grouped or not whole.rows else [whole]
        data["rows"] = rows.tokens
        data["groups"] = [{"group": g.name, "rows": g.rows, "count": g.size.tokens} for g in groups]
        data["left_out"] = measured.left_out
        data["over_context"] = whole.longer_than(context) if context else None
    if chats.chats:
        data |= {
            "content_count": chats.content,
            "template_count": chats.template,
            "tools_count": chats.tools,
            "roles": dict(chats.by_role),
            "estimated": chats.estimated,
        }
    if measured.reuse:
        data["shared_prefix"] = measured.reuse.shared
    if bill:
        model = bill.pricing.model
        data["bill"] = {
            "input_tokens": bill.input.tokens + bill.cached.tokens,
            "cached_tokens": bill.cached.tokens,
            "output_tokens": bill.output.tokens,
            "cost": bill.cost,
            "cost_with_cache": bill.cost_with_cache,
            "prices_of": model.source if model else None,
        }
    return data

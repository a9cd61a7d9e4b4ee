"""Looking things up under the Tokens page: ids back to text, and a search of the vocabulary."""

from collections.abc import Sequence

from ...limits import DRAWN_TOKENS, LISTED_MATCHES
from ...pictures import parts
from ...pictures.parts import Inline, Part, chip, chips_of, counted, plain_chip
from ...pictures.picture import Picture, footer
from ...questions.report import Table
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import is_whole_text, label_of
from .browsing import SCRIPTS, Browsed

_MOST_MATCHES = 120
_NOUNS = {"count": "different token", "training": "merged token"}


def decoding_picture(tokenizers: Sequence[Tokenizer], ids: Sequence[int]) -> Picture:
    """Show the text that the same ids stand for in each tokeniser."""
    drawn: list[Part] = []
    texts = set()
    for tokenizer in tokenizers:
        known = [token_id for token_id in ids if tokenizer.has(token_id)]
        text = tokenizer.decode(known)
        texts.add(text)
        row = [
            chip(tokenizer, token_id, note=str(token_id))
            if tokenizer.has(token_id)
            else plain_chip("‹none›", note=str(token_id))
            for token_id in ids[:DRAWN_TOKENS]
        ]
        missing = len(ids) - len(known)
        remarks = {
            f"{counted(missing, 'id')} not in this vocabulary.": missing > 0,
            "� marks bytes that make no whole character.": not is_whole_text(tokenizer.join(known)),
            f"The first {DRAWN_TOKENS:,} tokens are drawn.": len(ids) > DRAWN_TOKENS,
        }
        drawn += [
            parts.heading(f"Read by {tokenizer.name}"),
            parts.text(parts.quote(text)),
            parts.chips(row),
            parts.legend(" ".join(remark for remark, due in remarks.items() if due)),
        ]
    title = f"{counted(len(ids), 'id')}, back as text"
    if len(tokenizers) > 1:
        title = "The same ids mean " + (
            "the same text" if len(texts) == 1 else "other text to another tokeniser"
        )
    return Picture(
        [title],
        drawn,
        footer(
            tokenizer=" and ".join(tokenizer.name for tokenizer in tokenizers),
            drawn=f"the first {DRAWN_TOKENS:,} ids" if len(ids) > DRAWN_TOKENS else "",
        ),
        ["id", *(tokenizer.name for tokenizer in tokenizers)],
        [
            [token_id, *(one.label(token_id) if one.has(token_id) else None for one in tokenizers)]
            for token_id in ids[:DRAWN_TOKENS]
        ],
    )


def search_picture(tokenizer: Tokenizer, found: Browsed, variants: dict[str, list[int]]) -> Picture:
    """Show the tokens that were found, and how a query's variants in case and spacing are cut."""
    shown, figures = found.ids[:_MOST_MATCHES], found.figures
    first = f", the first {len(shown)} of them" if len(shown) < len(found.ids) else ""
    notes = {one: f"{figures[one]:,}" if figures else str(one) for one in shown}
    drawn: list[Part] = [
        parts.heading(f"Matching tokens{first}"),
        parts.chips(chip(tokenizer, one, note=notes[one], pick=True) for one in shown),
        parts.legend(f"Under each token is its {found.measure or 'id'}."),
    ]
    if not shown:
        drawn = [parts.text("No token matches.")]
    if variants:
        rows: list[Sequence[Inline]] = [
            (
                parts.quote(label_of(spelling.encode())),
                chips_of(tokenizer, ids, numbered=True),
                len(ids),
            )
            for spelling, ids in variants.items()
        ]
        spellings = [
            parts.heading("Variants by case and leading space"),
            parts.table(["Spelling", "Tokens", "Count"], rows),
        ]
        drawn = [parts.columns(drawn, spellings)]
    if len(found.ids) > LISTED_MATCHES:
        drawn.append(parts.legend(f"The page's CSV has the first {LISTED_MATCHES:,}."))
    return Picture(
        _search_title(found),
        drawn,
        footer(
            tokenizer=tokenizer.name,
            prompt=found.query or None,
            drawn=f"the first {len(shown)} tokens" if first else "",
        ),
        *search_table(tokenizer, found, LISTED_MATCHES),
    )


def search_table(tokenizer: Tokenizer, found: Browsed, most: int | None = None) -> Table:
    figures, listed = found.figures, found.ids[:most]
    return Table(
        ["id", "token", *([found.measure] if figures else [])],
        [(one, tokenizer.label(one), *([figures[one]] if figures else [])) for one in listed],
    )


def _search_title(found: Browsed) -> list[Inline]:
    listing = found.listing
    holder = "The text uses" if listing.order == "count" else "The vocabulary has"
    title: list[Inline] = [
        f"{holder} {counted(len(found.ids), _NOUNS.get(listing.order, 'token'))}"
    ]
    if found.query:
        title += [" for ", parts.quote(f"“{found.query}”")]
    if listing.pattern:
        title += [" matching ", parts.quote(listing.pattern)]
    if listing.script:
        title.append(f" of the kind “{SCRIPTS[listing.script][0]}”")
    return title

"""The parts that pages and pictures are made of: plain data that assets/web/pictures/parts/ draws.

A string in a part is only ever shown as text, so users' text needs no escaping here.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from ..bpe.merge_trace import Tree
from ..tokenizers.base import Tokenizer
from ..tokenizers.text.clusters import Cluster
from .kinds import Part as Part
from .kinds.tokens import Chip as Chip
from .kinds.tokens import Chips, Clusters, DrawnCluster, TreeNode
from .kinds.words import Inline as Inline
from .kinds.words import Quote, Strong
from .kinds.words import TextStyle as TextStyle


def strong(words: str) -> Strong:
    return {"strong": words}


def quote(words: str) -> Quote:
    """Quote a user's or a model's text inside a sentence, keeping its spaces and its direction."""
    return {"quote": words}


def chip(
    tokenizer: Tokenizer,
    token_id: int,
    *,
    note: str = "",
    pick: bool = False,
    highlight: bool = False,
) -> Chip:
    """Draw a token. `note` goes under it, and `pick` lets a click select it."""
    drawn: Chip = {"id": int(token_id), "label": tokenizer.label(token_id)}
    if note:
        drawn["note"] = note
    if pick:
        drawn["pick"] = True
    if highlight:
        drawn["mark"] = True
    return drawn


def plain_chip(label: str, *, note: str = "", highlight: bool = False) -> Chip:
    """Draw a piece of text that is not a token, and so has no colour."""
    return {"id": None, "label": label, "note": note, "mark": highlight}


def chips_of(tokenizer: Tokenizer, ids: Iterable[int], *, numbered: bool = False) -> list[Chip]:
    return [chip(tokenizer, token_id, note=str(token_id) if numbered else "") for token_id in ids]


def text(*content: Inline, style: TextStyle = "plain") -> Part:
    return {"type": "text", "style": style, "content": content}


def heading(*content: Inline) -> Part:
    return text(*content, style="heading")


def legend(*content: Inline) -> Part:
    return text(*content, style="legend")


def chips(
    row: Iterable[Chip], *, main: bool = False, keep: Literal["start", "end"] = "start"
) -> Chips:
    """Draw a row of tokens. `main` makes it the page's coloured view of the text in its box.

    A row that is too long for a slide keeps its start. For a prompt, ask it to `keep` its end.
    """
    return {"type": "chips", "chips": list(row), "main": main, "keep": keep}


def clusters(tokenizer: Tokenizer, found: Sequence[Cluster]) -> Clusters:
    """Draw running text with its token boundaries, as on the Tokens page."""

    def drawn(cluster: Cluster) -> DrawnCluster:
        if cluster.exact:
            return cluster.text, cluster.ids
        return cluster.text, cluster.ids, "inserted" if cluster.inserted_space else "changed"

    ids = {token_id for cluster in found for token_id in cluster.ids}
    return {
        "type": "clusters",
        "clusters": [drawn(cluster) for cluster in found],
        "tokens": {
            token_id: (tokenizer.vocabulary[token_id].hex(), tokenizer.label(token_id))
            for token_id in ids
        },
    }


def columns(*each: Sequence[Part]) -> Part:
    """Set panels side by side with their nth parts level, or stacked on a narrow screen.

    A download can leave panels out, and names each by its first heading.
    """
    return {"type": "columns", "columns": each}


def pair(first: Sequence[Part], second: Sequence[Part]) -> Part:
    """Set two panels side by side at every width, for things that are to be compared."""
    return {"type": "columns", "columns": (first, second), "paired": True}


def stats(*items: tuple[str, Inline]) -> Part:
    """Draw large figures, each over its label."""
    return {"type": "stats", "items": items}


def shares(labels: Sequence[str], values: Sequence[float], colours: Sequence[str]) -> Part:
    """Draw one bar cut into shares that sum to 1."""
    items = zip(labels, values, map(percent, values), colours, strict=False)
    return {"type": "shares", "items": list(items)}


def table(
    headings: Sequence[str], rows: Iterable[Sequence[Inline]], *, highlighted: Sequence[int] = ()
) -> Part:
    """Draw a table, in which the rows with the indices in `highlighted` stand out."""
    return {"type": "table", "columns": headings, "rows": list(rows), "marked": highlighted}


def trees(tokenizer: Tokenizer, words: Iterable[Sequence[Tree]]) -> Part:
    """Draw each word's tokens over the merges that made them."""

    def node(tree: Tree) -> TreeNode:
        children = [node(child) for child in tree.children]
        return TreeNode(
            id=tree.id, label=tokenizer.label(tree.id), rank=tree.rank, children=children
        )

    return {"type": "trees", "words": [[node(tree) for tree in word] for word in words]}


def flattened(parts: Iterable[Part]) -> Iterator[Part]:
    """Yield each part, including those inside panels."""
    for part in parts:
        if part["type"] == "columns":
            for panel in part["columns"]:
                yield from flattened(panel)
        else:
            yield part


def plain(content: Inline) -> str:
    """Give a sentence's words, without its chips' colours or its emphasis.

    >>> plain(["It takes ", strong("3 tokens")])
    'It takes 3 tokens'
    """
    if isinstance(content, dict):
        words = (value for key, value in content.items() if key in ("label", "strong", "quote"))
        return "".join(map(str, words))
    if isinstance(content, list | tuple):
        return "".join(map(plain, content))
    return "" if content is None else str(content)


def percent(share: float) -> str:
    """Write a share as a percentage, and never round it to 0% or 100%.

    >>> percent(0.5), percent(0.012), percent(0.0001)
    ('50%', '1.2%', '<0.1%')
    """
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1 - 1e-6:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 - 1e-6 else f"{share:.0%}"


def superscript(number: int) -> str:
    return str(number).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def probability(p: float) -> str:
    """Write a probability to two figures however small it is, since that may be the finding.

    >>> probability(0.876), probability(0.00123), probability(3.84e-8).split()
    ('0.88', '0.0012', ['3.8', '×', '10⁻⁸'])
    """
    if p >= 1e-3 or p == 0:
        return f"{p:#.2g}"
    digits, power = f"{p:.1e}".split("e")
    # No-break spaces keep the number on one line.
    return f"{digits}\u00a0×\u00a010{superscript(int(power))}"

"""Our own Markdown as HTML. Tags in it stay text, and it can fetch nothing.

A link to a term, such as `[tokens](#token)`, becomes a button that carries the definition, which
assets/web/widgets/glossary.js opens in place.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..errors import TokenglassError
from .glossary import Glossary, Term, TermFinder, read_glossary
from .sections import FOLDER

_parser = MarkdownIt("commonmark", {"html": False}).disable("image")


@lru_cache(maxsize=256)
def explanation_html(markdown: str) -> str:
    """Render a page's explanation, and link the first use of each term of the glossary."""
    glossary, finder = _shipped_glossary()
    blocks = _parser.parse(markdown)
    linked = {_term_link(token) for block in blocks for token in block.children or ()}
    for block in blocks:
        if block.children:
            block.children = list(_link_first_uses(block.children, finder, linked))
    return _render(blocks, glossary, {})


def to_html(
    markdown: str,
    glossary: Glossary | None = None,
    token_ids: Mapping[str, int] | None = None,
    *,
    inline: bool = False,
) -> str:
    """Render Markdown with only its own links to terms. `token_ids` gives tokens their colours."""
    blocks = _parser.parseInline(markdown) if inline else _parser.parse(markdown)
    return _render(blocks, glossary or {}, token_ids or {})


def to_text(markdown: str) -> str:
    """Strip the markup from Markdown.

    >>> to_text("A `·dog` is *one* [token](#token)")
    'A ·dog is one token'
    """
    (line,) = _parser.parseInline(" ".join(markdown.split()))
    return "".join(token.content for token in line.children or ())


@cache
def _shipped_glossary() -> tuple[Glossary, TermFinder]:
    try:
        glossary = read_glossary(FOLDER / "glossary.md")
    except TokenglassError:
        glossary = {}  # the lesson's page names the mistake; other pages only lose their links
    return glossary, TermFinder(glossary)


def _term_link(token: Token) -> str | None:
    address = str(token.attrs.get("href", ""))
    return unquote(address[1:]) if address.startswith("#") else None


def _link_first_uses(
    line: Sequence[Token], finder: TermFinder, linked: set[str | None]
) -> Iterator[Token]:
    in_link = False
    for token in line:
        if token.tag == "a":
            in_link = token.type == "link_open"
        if token.type != "text" or in_link:
            yield token
            continue
        for words, link in finder.split(token.content):
            text = Token("text", "", 0, content=words)
            if link is None or link in linked:
                yield text
                continue
            linked.add(link)
            yield Token("link_open", "a", 1, attrs={"href": f"#{link}"})
            yield text
            yield Token("link_close", "a", -1)


def _render(blocks: Sequence[Token], glossary: Glossary, token_ids: Mapping[str, int]) -> str:
    opened = "a"
    for token in (token for block in blocks for token in block.children or ()):
        if token.type == "code_inline" and token.content in token_ids:
            token.attrSet("data-id", token_ids[token.content])
        elif token.type == "link_open":
            _set_link_attributes(token, glossary)
            opened = token.tag
        elif token.type == "link_close":
            token.tag = opened
    rendered: str = _parser.renderer.render(blocks, _parser.options, {})
    return rendered


def _set_link_attributes(opening: Token, glossary: Glossary) -> None:
    link = _term_link(opening)
    if link is None:
        opening.attrs |= {"target": "_blank", "rel": "noreferrer"}
    elif link in glossary:
        opening.tag, opening.attrs = "button", dict(_term_attributes(glossary[link]))
    else:
        opening.tag, opening.attrs = "span", {}


def _term_attributes(term: Term) -> dict[str, str]:
    return {
        "type": "button",
        "class": "tg-term",
        "aria-haspopup": "dialog",
        "data-term": term.name,
        "data-definition": _definition_html(term.definition),
    }


@lru_cache(maxsize=256)
def _definition_html(markdown: str) -> str:
    return to_html(markdown)

"""Read a deck's Markdown, in which each link to a view is a slide. No link's host is contacted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import SplitResult, parse_qs, urlsplit

from ..errors import TokenglassError
from ..files.text import read_file
from ..files.versions import check_version
from ..limits import DECK_SLIDES, EXPORTED_SLIDES
from ..settings import ASSETS, ROOT
from .lines import Line, Link, lines_of

FORMAT_VERSION = 1
FOLDER = ASSETS / "decks"

_VERSION = re.compile(r"^[^\S\n]*<!--\s*format_version:\s*(\S{1,30}?)\s*-->", re.MULTILINE)
_STEPS_LINE = re.compile(r"steps:\s*(\d[\d\s,–-]*)", re.IGNORECASE)
_STEP_RANGE = re.compile(r"\s*(\d{1,6})\s*(?:[–-]\s*(\d{1,6})\s*)?")
_BROKEN_LINK = re.compile(r"\]\((https?://|/)")
_WORDS_AFTER_BARE_LINK = re.compile(r"(https?://|/)[^\s?]*\?\S*\s")


@dataclass
class Slide:
    # As it was written: for the link back from an export.
    link: str
    page: str
    query: str
    # Empty for the picture's own title.
    title: str = ""
    notes: str = ""
    # The chosen steps of its animation, if any.
    steps: list[int] = field(default_factory=list)

    @property
    def params(self) -> dict[str, list[str]]:
        return parse_qs(self.query, keep_blank_values=True)


@dataclass
class Deck:
    title: str = ""
    slides: list[Slide] = field(default_factory=list)
    # Links to elsewhere that stood on a line of their own, and so may have been meant as slides.
    passed_over: list[str] = field(default_factory=list)


def read_deck_file(path: Path) -> Deck:
    return read_deck(path.name, read_file(path).text)


def read_deck(name: str, markdown: str) -> Deck:
    """Read the Markdown of the deck called `name` into its slides."""
    if version := _VERSION.search(markdown):
        found = int(version[1]) if version[1].isdecimal() else version[1]
        check_version(name, found, FORMAT_VERSION)
    reader = _DeckReader()
    for line in lines_of(name, markdown):
        try:
            reader.read(line)
        except TokenglassError as error:
            raise TokenglassError(f"{name}, line {line.number}: {error}") from error
    deck = reader.finish()
    if not deck.slides:
        raise TokenglassError(f"{name} has no link to a view. Copy one with Share, on any page.")
    return deck


def query_of(link: SplitResult) -> str:
    """Give the query that a link holds, after its `#?` or else after its `?`.

    >>> [query_of(urlsplit(link)) for link in ("/merges#?text=a", "/merges?text=a#top")]
    ['text=a', 'text=a']
    """
    return link.fragment[1:].replace("#", "%23") if link.fragment.startswith("?") else link.query


def read_steps(written: str) -> list[int]:
    """Read the steps of an animation that a slide shows, given as numbers and ranges.

    >>> read_steps("0, 3-5, 9")
    [0, 3, 4, 5, 9]
    """
    steps: list[int] = []
    for part in filter(str.strip, written.split(",")):
        found = _STEP_RANGE.fullmatch(part)
        run = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not run:
            raise TokenglassError(f"write steps as in 0, 3-5, 9, not as {part.strip()[:30]!r}.")
        if len(steps) + len(run) > EXPORTED_SLIDES:
            raise TokenglassError(f"choose at most {EXPORTED_SLIDES} steps.")
        steps += run
    return sorted(set(steps))


class _DeckReader:
    """Builds slides line by line. A heading titles the next link, and other words are notes."""

    def __init__(self) -> None:
        self._deck = Deck()
        self._heading = ""
        self._slide: Slide | None = None
        # Notes that are waiting for their slide.
        self._notes: list[str] = []
        self._hosts = {"", "localhost", "127.0.0.1"}

    def read(self, line: Line) -> None:
        if line.quoted:
            self._notes.append(_words(line.pieces))
            return
        if self._slide and not line.heading_level and (steps := _STEPS_LINE.fullmatch(line.source)):
            self._slide.steps = read_steps(steps[1])
            return
        slides, rest = self._slides_in(line)
        words = _words(rest).strip(" :–—-" if slides else " ")
        if line.heading_level == 1 and not (self._deck.title or self._deck.slides or slides):
            self._deck.title, words = words, ""
        elif line.heading_level:
            self._attach_notes()
            self._slide, self._heading, words = None, words, ""
        for slide in slides:
            self._add(slide)
        if words and (not slides or re.search(r"\w", words)):
            self._notes.append(words)

    def finish(self) -> Deck:
        if self._deck.slides:
            self._slide = self._deck.slides[-1]
        self._attach_notes()
        return self._deck

    def _add(self, slide: Slide) -> None:
        if len(self._deck.slides) == DECK_SLIDES:
            raise TokenglassError(f"a deck has at most {DECK_SLIDES} slides.")
        self._attach_notes()
        slide.title = self._heading or slide.title
        self._deck.slides.append(slide)
        self._slide, self._heading = slide, ""

    def _attach_notes(self) -> None:
        if self._slide and self._notes:
            earlier = [self._slide.notes] if self._slide.notes else []
            self._slide.notes, self._notes = "\n".join([*earlier, *self._notes]), []

    def _slides_in(self, line: Line) -> tuple[list[Slide], list[str | Link]]:
        """Separate a line's slides from all its other pieces."""
        plain = "".join(piece for piece in line.pieces if isinstance(piece, str))
        if not line.heading_level and _BROKEN_LINK.search(plain):
            raise TokenglassError("a link is broken. Keep it on one line, with %20 for a space.")
        if not line.heading_level and _WORDS_AFTER_BARE_LINK.match(line.source):
            raise TokenglassError(
                "words follow a bare link. Write a space in it as %20, or give them their own line."
            )
        slides, rest = [], []
        for piece in line.pieces:
            slide = self._slide_of(piece, not plain.strip()) if isinstance(piece, Link) else None
            if slide:
                slides.append(slide)
            else:
                rest.append(piece)
        return slides, rest

    def _slide_of(self, link: Link, alone: bool) -> Slide | None:
        address = _split(link.address)
        name = address.path.rstrip("/").rpartition("/")[2].removesuffix(".html")
        if address.scheme not in ("", "http", "https"):
            return None
        is_ours = (address.hostname or "") in self._hosts
        is_root = name in ("", "index") or address.path.endswith("/")
        is_meant = alone and is_ours and bool(address.netloc or address.path)
        if name == "deck":
            raise TokenglassError("a deck cannot be a slide. Open that link in the app.")
        if name in _pages():
            page = "" if name == "tokens" else name
        elif is_root and (query_of(address) or is_meant):
            page = ""
        elif is_meant:
            raise TokenglassError(f"there is no page called {name[:60]!r}.")
        else:
            self._deck.passed_over += [link.address] if alone else []
            return None
        self._hosts.add(address.hostname or "")
        return Slide(address.geturl(), page, query_of(address), link.label)


def _split(address: str) -> SplitResult:
    with_scheme = re.sub(r"^(?=(localhost|127\.0\.0\.1)[:/])", "http://", address)
    try:
        return urlsplit(with_scheme)
    except ValueError as error:
        raise TokenglassError(f"that is not a link: {error}.") from error


def _words(pieces: Sequence[str | Link]) -> str:
    return "".join(piece if isinstance(piece, str) else _spelled_out(piece) for piece in pieces)


def _spelled_out(link: Link) -> str:
    return f"{link.label} ({link.address})" if link.label else link.address


@cache
def _pages() -> set[str]:
    """List the pages that a link may name, from the names of their scripts."""
    scripts = {path.stem.replace("_", "-") for path in (ROOT / "pages").glob("[a-z]*.py*")}
    return scripts - {"menu"}

"""Line tokens up with the text that they came from, without cutting any grapheme."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ...files.text import replace_lone_surrogates
from ..base import Tokenizer
from .letters import graphemes
from .spans import Span


@dataclass(frozen=True)
class Cluster:
    """Holds the shortest stretch of text that has whole tokens and whole graphemes.

    With no ids, it is text that the tokeniser dropped.
    """

    text: str
    ids: tuple[int, ...]
    # Whether the tokens' bytes are the text's; if not, the tokeniser changed it.
    exact: bool
    # Whether the tokens start with a space that the text does not have.
    inserted_space: bool


@dataclass(frozen=True)
class Change:
    what: str
    # How the coloured view shows it.
    shown: str


def clusters_of(
    tokenizer: Tokenizer, text: str, *, special: bool = False, up_to: int | None = None
) -> list[Cluster]:
    """Cut a text, or its first `up_to` characters, into clusters that join up to make it."""
    text = replace_lone_surrogates(text)
    # A little more than is drawn is read, so that the cut changes no drawn token.
    ids, spans = tokenizer.encode_with_spans(text[: up_to and 2 * up_to], special=special)
    clusters = []
    for (start, end), first, last in _group(text[:up_to], spans):
        source, data = text[start:end], tokenizer.join(ids[first:last])
        inserted = data.startswith(b" ") and not source[:1].isspace()
        clusters.append(Cluster(source, tuple(ids[first:last]), data == source.encode(), inserted))
    return clusters


def clusters_around(
    tokenizer: Tokenizer, text: str, places: Iterable[Span]
) -> Iterator[tuple[Span, Cluster]]:
    """Yield the text's clusters at and near some places, which are in order, with their spans.

    Where the tokeniser has safe cuts, the rest of the text is not read.
    """
    windows: list[Span] = []
    for place in places:
        start, end = _window(tokenizer, text, place)
        if windows and start <= windows[-1][1]:
            start = windows.pop()[0]
        windows.append((start, end))
    for start, end in windows:
        for cluster in clusters_of(tokenizer, text[start:end]):
            yield (start, start := start + len(cluster.text)), cluster


def _window(tokenizer: Tokenizer, text: str, place: Span) -> Span:
    """Widen a place to the second safe cut on each side, as a grapheme may lie across the first."""
    if (cuts := tokenizer.safe_cuts) is None:
        return 0, len(text)
    before, reach = [0, 0], 64
    while not before[-2] and reach < 4 * place[0]:
        before = [0, 0, *(cut.start() for cut in cuts.finditer(text, place[0] - reach, place[0]))]
        reach *= 4
    after = next(islice(cuts.finditer(text, place[1]), 1, None), None)
    return before[-2], after.start() if after else len(text)


def _group(text: str, spans: Sequence[Span]) -> list[tuple[Span, int, int]]:
    """Give each cluster's span in the text, and the range of its tokens."""
    groups: list[tuple[Span, int, int]] = []
    start = end = first = last = reach = 0
    for grapheme in graphemes(text):
        end += len(grapheme)
        while last < len(spans) and (spans[last][0] < end or spans[last][1] == end):
            reach = max(reach, spans[last][1])
            last += 1
        if reach > end:
            continue
        if first == last and groups and groups[-1][1] == groups[-1][2]:
            start = groups.pop()[0][0]  # one run of dropped text
        groups.append(((start, end), first, last))
        start, first = end, last
    return groups


def changes_in(
    tokenizer: Tokenizer, clusters: Sequence[Cluster], *, whole: bool = True
) -> list[Change]:
    """List what the tokeniser did to the text. `whole` says that no end was left off."""
    dropped = [cluster for cluster in clusters if not cluster.ids]
    changed = [cluster for cluster in clusters if cluster.ids and not cluster.exact]
    known = [cluster for cluster in changed if tokenizer.unknown_id not in cluster.ids]
    pairs = {
        (c.text.strip(), tokenizer.join(c.ids).decode("utf-8", "replace").strip()) for c in known
    }
    recased = {(old, new) for old, new in pairs if old != new and old.lower() == new}
    trailing = whole and bool(clusters) and not clusters[-1].ids and clusters[-1].text[-1].isspace()
    inner = dropped[: -1 if trailing else None]
    findings = {
        Change("dropped the trailing space", "the ids are the same without it"): trailing,
        Change("dropped white space", "shown in grey"): any(c.text.isspace() for c in inner),
        Change("dropped characters", "struck out"): any(not c.text.isspace() for c in dropped),
        Change("inserted a space", "dashed"): any(c.inserted_space for c in changed),
        Change("lower-cased text", "the original is underneath"): recased,
        Change("normalised text", "see the Pipeline view"): any(a != b for a, b in pairs - recased),
        Change("used its unknown token", "over the text that it swallowed"): known != changed,
    }
    return [change for change, found in findings.items() if found]

"""Several tokenisers' cuts of one text, aligned character by character."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from ...pictures import parts
from ...pictures.kinds.alignment import AlignedCell, Alignment, Segment
from ...pictures.parts import Inline, counted
from ...pictures.picture import Picture, footer
from ...tokenizers.catalogue import in_plain_words
from ...tokenizers.text.labels import label_of
from ...tokenizers.text.letters import graphemes
from .cuts import Reading, shared_and_disputed
from .direction import directions, starts_right_to_left


def compare_picture(
    readings: Sequence[Reading], baselines: Sequence[Reading], text: str
) -> Picture:
    """Draw each tokeniser's cut in a row, aligned by character. `text` is the whole text."""
    every = [*readings, *baselines]
    drawn = "".join(cluster.text for cluster in every[0].clusters)
    # Baselines differ nearly everywhere, so they count only to make up a pair.
    judged = every[: max(len(readings), 2)]
    shared, disputed = shared_and_disputed(judged)
    names = [in_plain_words(one.tokenizer.name) for one in readings]
    names += [f"a list of {one.tokenizer.name}" for one in judged[len(readings) :]]
    title = _title(names, len(shared), len(disputed))
    legend = _legend(every, bool(disputed))
    source = footer(tokenizer=", ".join(one.tokenizer.name for one in every), prompt=text)
    text_column = "text"
    if len(drawn) < len(text):
        text_column = f"text (first {len(drawn)} characters)"
        start = f"the first {len(drawn):,} of {len(text):,} characters"
        title += f" in {start}"
        legend += " The counts of tokens are for the whole text."
        source += f" · Drawn: {start}"
    counts: list[tuple[str, Inline]] = [
        (one.tokenizer.name + (f", {one.unknown:,} unknown" if one.unknown else ""), one.count)
        for one in every
    ]
    alignment: Alignment = {
        "type": "alignment",
        "names": [reading.tokenizer.name for reading in every],
        "tokenizers": len(readings),
        "paragraphs": [
            {"right_to_left": right_to_left, "segments": segments}
            for right_to_left, segments in _paragraphs(every, drawn, sorted(disputed))
        ],
    }
    return Picture(
        [title],
        [parts.stats(*counts), alignment, parts.legend(legend.strip())],
        source,
        ["tokeniser", text_column, "id", "token"],
        [
            (one.tokenizer.name, cluster.text, token_id, one.tokenizer.label(token_id))
            for one in every
            for cluster in one.clusters
            for token_id in cluster.ids
        ],
        main=True,
    )


def _title(names: Sequence[str], shared: int, disputed: int) -> str:
    who = " and ".join(names) if len(names) <= 2 else f"the {len(names)} tokenisers"
    who = who[0].upper() + who[1:]
    if len(names) == 1:
        return f"{who} makes {counted(shared, 'cut')}"
    if not disputed:
        return f"{who} make the same {counted(shared, 'cut')}" if shared else f"{who} make no cut"
    return f"{who} agree on {shared:,} of {counted(shared + disputed, 'cut')}"


def _legend(readings: Sequence[Reading], any_disputed: bool) -> str:
    clusters = [(one.tokenizer, cluster.ids) for one in readings for cluster in one.clusters]
    remarks = {
        "Colour and heavy bars mark cuts that they do not all make.": any_disputed,
        "×2 is two tokens that share a character; the strip shows how they divide its bytes.": any(
            len(ids) > 1 for _, ids in clusters
        ),
        "Struck-out text is unknown or dropped.": any(
            not ids or tokenizer.unknown_id in ids for tokenizer, ids in clusters
        ),
    }
    return " ".join(remark for remark, applies in remarks.items() if applies)


def _paragraphs(
    readings: Sequence[Reading], text: str, disputed: Sequence[float]
) -> Iterator[tuple[bool, list[Segment]]]:
    """Break each paragraph into segments, which end wherever every row has a boundary."""
    data = text.encode()
    shared_ends = sorted(set.intersection(*({0, *reading.ends} for reading in readings)))
    spans: list[tuple[int, int]] = []
    for start, end in pairwise(shared_ends):
        spans.append((start, end))
        if end == len(data) or data[start:end].endswith(b"\n"):
            stretches = [data[first:last].decode() for first, last in spans]
            segments = [
                _segment(readings, stretch, span[0], disputed, right_to_left)
                for stretch, span, right_to_left in zip(
                    stretches, spans, directions(stretches), strict=True
                )
            ]
            yield starts_right_to_left("".join(stretches)), segments
            spans = []


def _segment(
    readings: Sequence[Reading],
    text: str,
    start: int,
    disputed: Sequence[float],
    right_to_left: bool,
) -> Segment:
    columns = graphemes(text)
    edges = list(accumulate((len(column.encode()) for column in columns), initial=start))

    def cells(reading: Reading) -> Iterator[AlignedCell]:
        tokenizer, first = reading.tokenizer, start
        for index in range(
            bisect_right(reading.ends, start), bisect_right(reading.ends, edges[-1])
        ):
            cluster, last = reading.clusters[index], reading.ends[index]
            touched = disputed[bisect_left(disputed, first) : bisect_right(disputed, last)]
            yield {
                "text": cluster.text,
                "columns": edges.index(last) - edges.index(first),
                "tokens": [
                    (token_id, tokenizer.label(token_id), len(tokenizer.vocabulary[token_id]))
                    for token_id in cluster.ids
                ],
                "differs": bool(touched),
                "ends_disputed": last in touched,
                "lost": not cluster.ids or tokenizer.unknown_id in cluster.ids,
            }
            first = last

    return {
        "right_to_left": right_to_left,
        "width": sum(len(label_of(one.encode())) if len(one) == 1 else 2 for one in columns),
        "rows": [list(cells(reading)) for reading in readings],
    }

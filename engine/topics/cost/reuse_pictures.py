"""What a prompt cache could reuse of each request, and the token at which one leaves the rest."""

from collections.abc import Sequence

from ...pictures import parts, plots
from ...pictures.parts import Chip, Inline, Part, counted, percent
from ...pictures.picture import Picture
from ...questions.report import Table
from .reuse import DRAWN_REQUESTS, Departure, Reuse

_COLUMNS = ["request", "tokens", "shared_prefix", "read_afresh"]

_EXPORTED = 10_000
# Fewer repeated tokens than this may be only the template's, or a common phrase.
_WASTEFUL_FROM = 20


def reuse_answer(reuse: Reuse) -> list[Inline]:
    total, shared = sum(reuse.tokens), sum(reuse.shared)
    if len(reuse.tokens) == 1:
        return [
            "A prompt cache reuses the start of an earlier request, and there is only one here."
        ]
    return [
        "A prompt cache could reuse ",
        parts.strong(percent(shared / total)),
        f" of the {counted(total, 'token')} in these {len(reuse.tokens):,} requests.",
    ]


def reuse_table(reuse: Reuse) -> Table:
    return Table(_COLUMNS, _rows(reuse))


def _rows(reuse: Reuse, most: int | None = None) -> list[tuple[int, int, int, int]]:
    pairs = zip(reuse.tokens[:most], reuse.shared, strict=False)
    return [(number, size, shared, size - shared) for number, (size, shared) in enumerate(pairs, 1)]


def reuse_picture(reuse: Reuse, credit: str, request: int = 0) -> Picture:
    """Draw where this request, or else the most wasteful, departs, over a bar for each request."""
    departure = reuse.departures.get(request) if request else reuse.most_wasteful
    drawn: list[Part] = []
    if departure:
        title = _title(departure, reuse.shared[departure.request - 1])
        drawn += _tokens(departure, departure.earlier, departure.theirs)
        drawn += _tokens(departure, departure.request, departure.own)
    elif request == 1 or len(reuse.tokens) == 1:
        title = ["Request 1 comes first, so nothing of it is in the cache"]
    elif 0 < request <= min(len(reuse.tokens), DRAWN_REQUESTS):
        title = [f"All of request {request} could be reused from an earlier one"]
    elif reuse.most_wasteful:
        return reuse_picture(reuse, credit)
    else:
        title = ["All of each request after the first could be reused"]
    rows = _rows(reuse, _EXPORTED)
    drawn.append(_chart(rows[:DRAWN_REQUESTS], parts.plain(title)))
    if len(rows) > DRAWN_REQUESTS:
        cut = f"The first {DRAWN_REQUESTS} of {len(reuse.tokens):,} requests are drawn"
        drawn.append(parts.legend(f"{cut}, and the CSV has {len(rows):,}."))
    return Picture(title, drawn, credit, _COLUMNS, rows, main=True)


def _title(departure: Departure, shared: int) -> list[Inline]:
    token = parts.quote(f"“{departure.own[0]['label']}”")
    where: list[Inline] = [f"Request {departure.request:,} leaves the rest at ", token]
    if departure.repeated < _WASTEFUL_FROM:
        return [*where, f", after {counted(shared, 'token')} that could be reused"]
    after = f"after {counted(shared, 'token')}"
    return [*where, f", {after}, so the {departure.repeated:,} that it then repeats are not reused"]


def _tokens(departure: Departure, request: int, following: Sequence[Chip]) -> list[Part]:
    first: Chip = {**(following[0] if following else parts.plain_chip("its end")), "mark": True}
    first["note"] = "differs" if following else ""
    lead = [parts.plain_chip("…")] if departure.is_cut else []
    return [
        parts.heading(f"Request {request:,}"),
        parts.chips([*lead, *departure.before, first, *following[1:]]),
    ]


def _chart(rows: Sequence[tuple[int, int, int, int]], description: str) -> Part:
    numbers, _, shared, afresh = zip(*rows, strict=True)
    hover = [f"{reused:,} of {tokens:,} reused" for _, tokens, reused, _ in rows]
    picking = {"customdata": numbers, "hovertext": hover, "hoverinfo": "text"}
    hatched = {"color": plots.ORANGE, "pattern": {"shape": "/"}}
    traces = [
        plots.bar("Could be reused", numbers, shared, {"color": plots.BLUE}) | picking,
        plots.bar("Read afresh", numbers, afresh, hatched) | picking,
    ]
    layout = {
        "xaxis": plots.axis("Request", dtick=1 if len(rows) <= 12 else 5),
        "yaxis": plots.axis("Tokens"),
        "barmode": "stack",
        "showlegend": True,
        "legend": {"traceorder": "normal"},
    }
    return plots.plot(traces, layout, description=description, height=13, pick="request")

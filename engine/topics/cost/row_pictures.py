"""How a data set's rows are spread, how its groups differ, and where its chats' tokens go."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...pictures import bars, parts, plots
from ...pictures.parts import Inline, counted, percent
from ...pictures.picture import Picture
from .chats import ChatTotals
from .rows import Group

_GROUP_COLUMNS = [
    "Group",
    "Rows",
    "Tokens",
    "Mean",
    "Median",
    "95th percentile",
    "Longest",
    "Characters per token",
]

_BINS = 40
_GROUPS_SHOWN = 200


def distribution_picture(whole: Group, credit: str, context: float | None = None) -> Picture:
    """Draw a histogram of the rows' lengths, with those past the `context` window set apart."""
    shortest = min(whole.lengths)
    width = (whole.longest - shortest) // _BINS + 1
    too_long = whole.longer_than(context) if context else 0
    # A bin starts just past the window, so that none holds rows of both kinds.
    origin = int(context) + 1 if context and too_long else shortest
    bins: Counter[int] = Counter()
    for length, rows in whole.lengths.items():
        bins[origin + (length - origin) // width * width] += rows
    table = [
        (max(start, 0), start + width - 1, bins[start])
        for start in range(min(bins), max(bins) + 1, width)
    ]
    past = [row for row in table if too_long and row[0] >= origin]
    fitting = table[: len(table) - len(past)]
    traces = [_bars("Rows that fit" if past else "Rows", fitting, color=plots.BLUE)]
    layout: dict[str, Any] = {
        "xaxis": plots.axis("Tokens in a row"),
        "yaxis": plots.axis("Rows"),
        "bargap": 0.08,
        "barmode": "overlay",
        "showlegend": True,
    }
    typical = whole.percentile(50)
    title = (
        f"A typical row takes {typical:,.10g} token{'' if typical == 1 else 's'}, and the longest "
        f"{whole.longest:,}"
    )
    if past:
        traces.append(_bars("Rows past the window", past, color=plots.RED, pattern={"shape": "/"}))
        title = (
            f"{too_long:,} of {counted(whole.rows, 'row')} will not fit a window of "
            f"{context:,.0f} tokens; the longest takes {whole.longest:,}"
        )
    drawn = plots.plot(
        [trace for trace in traces if trace["x"]], layout, description=title, height=15
    )
    return Picture([title], [drawn], credit, ["from tokens", "to tokens", "rows"], table, main=True)


def groups_picture(groups: Sequence[Group], credit: str) -> Picture:
    """Tabulate each group's lengths. The first group must be that of the longest rows."""
    rows = [
        (
            group.name or "(blank)",
            group.rows,
            group.size.tokens,
            round(group.size.tokens / group.rows, 1),
            round(group.percentile(50), 1),
            round(group.percentile(95), 1),
            group.longest,
            round(group.size.characters_per_token, 2),
        )
        for group in groups
    ]
    drawn = [parts.table(_GROUP_COLUMNS, rows[:_GROUPS_SHOWN])]
    if len(rows) > _GROUPS_SHOWN:
        more = f"The first {_GROUPS_SHOWN} of {len(rows):,} groups. The CSV has them all."
        drawn.append(parts.legend(more))
    name, mean = parts.quote(rows[0][0][:40]), f"{rows[0][3]:,.10g} tokens on average"
    title: list[Inline] = ["Rows of ", name, f" are the longest, at {mean}"]
    if rows[0][3] == rows[-1][3]:
        title = [f"In every group, a row takes {mean}"]
    return Picture(title, drawn, credit, _GROUP_COLUMNS, rows)


def chat_rows(chats: ChatTotals) -> list[tuple[str, int]]:
    """List what the tokens go on: each role's messages, then any tools and the template."""
    added = [("tool definitions", chats.tools), ("chat template", chats.template)]
    return [*chats.by_role.most_common(), *((name, tokens) for name, tokens in added if tokens)]


def chats_picture(chats: ChatTotals, credit: str, *, main: bool) -> Picture:
    """Draw what the tokens of chats go on. They must hold at least one token."""
    rows = chat_rows(chats)
    colours = [plots.BLUE] * len(chats.by_role) + [plots.ORANGE] * (len(rows) - len(chats.by_role))
    tokens = ("about " if chats.estimated else "") + counted(chats.count, "token")
    added = chats.template + chats.tools
    if added:
        what = "The template and tools take" if chats.tools else "The chat template takes"
        title = f"{what} {percent(added / chats.count)} of {tokens}; the messages take the rest"
    else:
        title = f"The messages alone take {counted(chats.count, 'token')}"
    drawn = [bars.counts(rows, "Spent on", colours)]
    return Picture([title], drawn, credit, ["spent on", "tokens"], rows, main=main)


def _bars(name: str, bins: Sequence[tuple[int, int, int]], **marker: Any) -> plots.Trace:
    return plots.bar(
        name,
        [(first + last) / 2 for first, last, _ in bins],
        [rows for *_, rows in bins],
        marker,
        "%{y:,} rows of %{customdata[0]:,} to %{customdata[1]:,}<extra></extra>",
        width=[(last - first + 1) * 0.92 for first, last, _ in bins],
        customdata=[(first, last) for first, last, _ in bins],
    )

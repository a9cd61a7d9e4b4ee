"""A chat model's replies side by side, and its accuracy each way."""

from collections.abc import Mapping, Sequence

from ...pictures import parts, plots
from ...pictures.parts import Chip, Inline, Part, counted, percent, quote
from ...pictures.picture import Picture
from ...pictures.ranges import between
from .accuracy import Accuracy
from .questions import Kind
from .replies import Replies, Reply

COLUMNS = ("way", "question", "right answer", "reply", "read as", "mark")
_SIGNS = {"right": "✓ Right", "wrong": "✗ Wrong", "cut off": "? Cut off", "unclear": "? Unclear"}
# A longer reply is drawn by its two ends. The data has all of it.
_DRAWN_CHARACTERS = 300


def replies_picture(
    kind: Kind, replies: Replies, tokens: Mapping[str, Sequence[Chip]], name: str, source: str
) -> Picture:
    """Draw the replies, as written and with the remedy. `tokens` cuts each question's subject."""
    panels = []
    for way, some in zip(kind.ways, zip(*replies, strict=True), strict=True):
        panel = [parts.heading(way)]
        for reply in some:
            question = reply.question.text
            panel += [parts.text(question), parts.chips(tokens[question]), _marked(reply)]
        panels.append(panel)
    title = _title(kind, replies, name)
    return Picture([title], [parts.columns(*panels)], source, COLUMNS, _rows(kind, replies))


def accuracy_picture(kind: Kind, accuracy: Accuracy, name: str, source: str) -> Picture:
    """Chart the share of right replies without the remedy and with it, and say whether it helps."""
    plain, other = accuracy.scores
    remedy = kind.remedy[0].lower() + kind.remedy[1:]
    claim = {
        "helps": f"{kind.remedy} helps {name} to {kind.task}",
        "hinders": f"{kind.remedy} makes it harder for {name} to {kind.task}",
        "none shown": f"{kind.remedy} does not clearly help {name} to {kind.task}",
        "unknown": f"Unmarked replies leave open whether {remedy} helps {name} to {kind.task}",
    }[accuracy.effect]
    title = (
        f"{claim}: {percent(other.share)} right, against {percent(plain.share)} "
        f"{kind.ways[0].lower()}"
    )
    drawn = [_intervals(kind, accuracy, title), parts.legend(_paired(kind, accuracy))]
    return Picture([title], drawn, source, COLUMNS, _rows(kind, accuracy.replies))


def _rows(kind: Kind, replies: Replies) -> list[list[Inline]]:
    return [
        [way, one.question.message, one.question.truth, one.written.text, one.answer, one.mark]
        for pair in replies
        for way, one in zip(kind.ways, pair, strict=True)
    ]


def _title(kind: Kind, replies: Replies, name: str) -> str:
    plain, other = (way.lower() for way in kind.ways)
    first, second = ([reply.mark for reply in way] for way in zip(*replies, strict=True))
    if len(replies) > 1:
        unmarked = sum(reply.answer is None for pair in replies for reply in pair)
        return (
            f"{name} gets {first.count('right')} of {len(replies)} right {plain}, and "
            f"{second.count('right')} {other}"
            + (f", with {unmarked} of its replies not marked" if unmarked else "")
        )
    if first == second:
        return f"{name} is {first[0]} both {plain} and {other}"
    return f"{name} is {first[0]} {plain}, and {second[0]} {other}"


def _marked(reply: Reply) -> Part:
    text, half = reply.written.text.strip(), _DRAWN_CHARACTERS // 2
    if len(text) > _DRAWN_CHARACTERS:
        text = f"{text[:half]} … {text[-half:]}"
    said: Inline = quote(text) if text else "(no reply)"
    truth: list[Inline] = []
    if reply.mark != "right":
        truth = [" (the right answer is ", quote(reply.question.truth), ")"]
    return parts.text(parts.strong(f"{_SIGNS[reply.mark]}: "), said, *truth)


def _intervals(kind: Kind, accuracy: Accuracy, description: str) -> Part:
    scores = accuracy.scores
    whiskers = {
        "array": [score.interval.high - score.share for score in scores],
        "arrayminus": [score.share - score.interval.low for score in scores],
        "color": plots.GREY,
        "thickness": 3,
        "width": 12,
    }
    colours = {"color": [plots.BLUE, plots.ORANGE]}
    trace = plots.bar("", [0, 1], [x.share for x in scores], colours, width=0.5, error_y=whiskers)
    figures = {
        "type": "scatter",
        "mode": "text",
        "y": [score.interval.high + 0.03 for score in scores],
        "text": [plots.literal(f"{percent(x.share)} ({between(x.interval)})") for x in scores],
        "textposition": "top center",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    ticks = [0, 0.25, 0.5, 0.75, 1]
    layout = {
        "xaxis": plots.label_axis("Question", kind.ways, range=[-0.5, 1.5]),
        "yaxis": plots.axis("Marked right", tickformat=".0%", range=[0, 1.15], tickvals=ticks),
        "showlegend": False,
    }
    if kind.guessing:
        layout["shapes"] = [plots.level(kind.guessing, color=plots.GREY, width=2)]
    return plots.plot([trace, figures], layout, description=description, height=16)


def _paired(kind: Kind, accuracy: Accuracy) -> str:
    guessing = ", and the dotted line is guessing" if kind.guessing else ""
    return (
        f"Whiskers are 95% intervals{guessing}. The remedy gains "
        f"{counted(accuracy.gained, 'question')} and loses {accuracy.lost} "
        f"(p = {parts.probability(accuracy.p_value)} by McNemar’s test)."
    )

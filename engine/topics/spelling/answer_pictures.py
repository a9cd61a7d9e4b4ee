"""What a model answers about letters, how sure it is, and how often it is right."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from ...models.catalogue import TUNED_MODEL
from ...models.micro.tasks import is_held_out_word
from ...models.micro.tuned import Tuned
from ...pictures import bars, parts, plots
from ...pictures.parts import Inline, Part, counted, percent, quote
from ...pictures.picture import Picture, footer
from .answers import Answer, Answers
from .questions import (
    QUESTIONS,
    RECORDED_MODELS,
    TAUGHT,
    QuestionScore,
    RecordedQuestions,
    recorded_questions,
)

_WAYS = ("As written", "Spelled out")
_LETTERS_SHOWN = 5
# A gap in the share of right answers that is more than luck, over 90 words.
_CLEAR_GAP = 0.15
_TASKS = {"count": "count a letter", "last": "name the last letter", "reverse": "reverse a word"}
_MARKERS: dict[str, dict[str, Any]] = {
    _WAYS[0]: {"color": plots.BLUE},
    _WAYS[1]: {
        "color": plots.ORANGE,
        "pattern": {"shape": "/", "solidity": 0.15, "fillmode": "overlay"},
    },
    "Guessing the commonest answer": {"color": plots.GREY, "opacity": 0.55},
}


def answers_picture(answers: Answers) -> Picture:
    """Draw a model's answers beside the right ones, with its chance for each possible answer."""
    first = answers.pairs[0][0].question
    rows: list[list[Inline]] = [
        [quote(plain.question.word), quote(plain.question.truth), _said(plain), _said(spelled)]
        for plain, spelled in answers.pairs
    ]
    drawn = [parts.table(["Word", "Right answer", *_WAYS], rows)]
    if answers.pairs[0][0].chances:
        drawn.append(_distributions(answers))
    letters = ", ".join(dict.fromkeys(plain.question.letter for plain, _ in answers.pairs))
    source = footer(
        model=answers.model.label if answers.model else answers.model_name,
        question=f"{QUESTIONS[first.kind]} ({letters})" if letters else QUESTIONS[first.kind],
        answers="" if answers.model else "recorded",
        taught=_teaching(answers),
    )
    columns = ["word", "spelled out", "code's answer", "model's answer", "prompt"]
    possible = list(dict.fromkeys(key for plain, _ in answers.pairs for key in plain.chances))
    data = [
        [a.question.word, "yes" if a.question.spelled else "no", a.question.truth, a.said, a.prompt]
        + [a.chances.get(one) for one in possible]
        for pair in answers.pairs
        for a in pair
    ]
    columns += [f"chance of {one}" for one in possible]
    if possible:
        columns.append("chance drawn as other")
        others = (_chance_of_other(a, _drawn_answers(pair)) for pair in answers.pairs for a in pair)
        data = [[*row, other] for row, other in zip(data, others, strict=True)]
    return Picture(_verdict(answers), drawn, source, columns, data)


def accuracy_picture(recorded: RecordedQuestions) -> Picture:
    """Draw one model's recorded score on every kind of question."""
    scores = {QUESTIONS[score.kind]: score for score in recorded.accuracies}
    plain, spelled, guessing = map(fmean, zip(*map(_shares, scores.values()), strict=True))
    claim = "does no better than guessing"
    if max(plain, spelled) > guessing + _CLEAR_GAP:
        claim = "does better than guessing"
    elif max(plain, spelled) > guessing:
        claim = "does little better than guessing"
    title = (
        f"{recorded.model} {claim}: {percent(plain)} right as written and {percent(spelled)} "
        f"spelled out, where guessing gets {percent(guessing)}"
    )
    source = footer(model=recorded.model, source=f"a recorded run on {recorded.words} words")
    short = [score.kind.capitalize() for score in recorded.accuracies]
    return _scores_picture(title, "Question", scores, source, short)


def by_tokens_picture(tuned: Tuned, kind: str) -> Picture:
    """Draw a tuned model's scores on held-out words, by how many tokens each word has."""
    overall, by_tokens = (tuned.record[kind][key] for key in ("all", "by_tokens"))
    scores = {
        "4 or more" if tokens == "4" else tokens: QuestionScore(
            kind, one["plain"], one["spelled"], one["guessing"]
        )
        for tokens, one in by_tokens.items()
    }
    helps = overall["spelled"] > overall["plain"]
    title = (
        f"Spelling a word out {'helps' if helps else 'does not help'} {tuned.name} to "
        f"{_TASKS[kind]}: {percent(overall['spelled'])} right, against "
        f"{percent(overall['plain'])} as written"
    )
    asked = f"{counted(overall['questions'], 'question')} on words held out of its teaching"
    source = footer(model=tuned.name, taught=f"to {_TASKS[kind]}", scored_on=asked)
    return _scores_picture(title, "Tokens in the word as written", scores, source)


def models_picture(kind: str) -> Picture:
    """Draw every recorded model's score on one kind of question, on the same words."""
    runs = [run for run in map(recorded_questions, RECORDED_MODELS) if run]
    scores = {run.model: one for run in runs for one in run.accuracies if one.kind == kind}
    able = {
        name: x for name, x in scores.items() if max(x.plain, x.spelled) > x.guessing + _CLEAR_GAP
    }
    who = f"Only {' and '.join(able)}" if able else f"None of these {len(scores)} models"
    source = footer(
        source=f"recorded runs on the same {runs[0].words} words",
        taught=f"only {TUNED_MODEL}; the others read six solved examples"
        if kind in TAUGHT
        else "none; each reads six solved examples",
    )
    title = f"{who} can {_TASKS[kind]} clearly better than by guessing"
    if able and all(one.plain <= one.guessing + _CLEAR_GAP for one in able.values()):
        title += ", and only when the word is spelled out"
    return _scores_picture(title, "Model", scores, source)


def _verdict(answers: Answers) -> list[Inline]:
    plain, spelled = (sum(a.is_right for a in side) for side in zip(*answers.pairs, strict=True))
    name, words = answers.model_name, len(answers.pairs)
    if plain == spelled and plain in (0, words):
        return [f"{name} is {'right' if plain else 'wrong'} both as written and spelled out"]
    if words == 1:
        way = "spelled out" if spelled else "as written"
        word = quote(answers.pairs[0][0].question.word)
        return [f"{name} is right only when ", word, f" is {way}"]
    effect = "helps" if spelled > plain else "does not help"
    return [
        f"Spelling out {effect} here: {name} gets {plain} of {words} right as written, "
        f"and {spelled} of {words} spelled out"
    ]


def _said(answer: Answer) -> list[Inline]:
    said = quote(answer.said) if answer.said else "(no answer)"
    return [parts.strong("✓\u00a0" if answer.is_right else "✗\u00a0"), said]


def _teaching(answers: Answers) -> str:
    if not isinstance(answers.model, Tuned):
        return ""
    words = [plain.question.word for plain, _ in answers.pairs]
    if all(map(is_held_out_word, words)):
        return f"this task, but never on {'this word' if len(words) == 1 else 'these words'}"
    maybe_seen = ", ".join(word for word in words if not is_held_out_word(word))
    return f"this task, perhaps on {maybe_seen} too"


def _drawn_answers(pair: tuple[Answer, Answer]) -> list[str]:
    """Choose the answers to draw: every count, or the right letter and the likeliest others."""
    truth, shown = pair[0].question.truth.lower(), list(pair[0].chances)
    if pair[0].question.kind != "last":
        return shown
    shown.sort(key=lambda one: (one != truth, -sum(a.chances[one] for a in pair)))
    return sorted(shown[:_LETTERS_SHOWN])


def _chance_of_other(answer: Answer, drawn: Sequence[str]) -> float:
    return max(1 - sum(answer.chances[one] for one in drawn), 0)


def _distributions(answers: Answers) -> Part:
    """Draw a chart for each word, with a pair of bars for each likely answer."""
    charts = []
    for pair in answers.pairs:
        truth, shown, series = pair[0].question.truth.lower(), _drawn_answers(pair), []
        for answer, way in zip(pair, _WAYS, strict=True):
            chances = [*(answer.chances[one] for one in shown), _chance_of_other(answer, shown)]
            series.append(bars.Series(chances, _MARKERS[way]["color"], way))
        labels = [f"✓ {one}" if one == truth else one for one in shown]
        charts.append(bars.Chart([*labels, "other"], series))
    drawn = bars.on_one_scale(
        charts, title="Its chance of saying so", label_title="Answer", longest=1
    )
    headings = (_heading(answers, plain.question.word) for plain, _ in answers.pairs)
    return parts.columns(
        *([heading, chart] for heading, chart in zip(headings, drawn, strict=True))
    )


def _heading(answers: Answers, word: str) -> Part:
    """Show the word's tokens as they are in a prompt, where it follows a space."""
    assert answers.model
    tokenizer = answers.model.tokenizer
    (ids,) = tokenizer.encode_inside([f" {word}"])
    return parts.heading(quote(word), " is read as ", parts.chips_of(tokenizer, ids))


def _shares(score: QuestionScore) -> tuple[float, float, float]:
    return score.plain, score.spelled, score.guessing


def _scores_picture(
    title: str,
    axis: str,
    scores: Mapping[str, QuestionScore],
    source: str,
    short: Sequence[str] = (),
) -> Picture:
    """Draw three bars for each score: as written, spelled out and by guessing."""
    traces, series = [], zip(*map(_shares, scores.values()), strict=True)
    for (name, marker), shares in zip(_MARKERS.items(), series, strict=True):
        figures = [plots.literal(percent(share)) for share in shares]
        trace = plots.bar(name, range(len(scores)), shares, marker, text=figures)
        traces.append(trace | {"textposition": "outside", "constraintext": "none"})
    layout = {
        "xaxis": plots.label_axis(axis, list(scores)),
        "yaxis": plots.axis("Answered right", tickformat=".0%", range=[0, 1.12]),
    }
    # Where the bars are thin, their figures stand on end and need more room above.
    narrow = {"yaxis": layout["yaxis"] | {"range": [0, 1.25], "tickvals": [0, 0.5, 1]}}
    if short:
        narrow["xaxis"] = plots.label_axis(axis, short)
    return Picture(
        [title],
        [plots.plot(traces, layout, description=title, height=17, narrow=narrow)],
        source,
        [axis.lower(), "as written", "spelled out", "always the commonest answer"],
        [(label, *_shares(score)) for label, score in scores.items()],
    )

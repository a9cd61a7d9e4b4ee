"""The questions put to a chat model. With no model, the replies are those of the recorded run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ... import limits
from ...errors import TokenglassError, Unavailable
from ...models.base import Model
from ...notes import Advice, Note
from ...pictures.parts import Inline, quote
from ...pictures.picture import footer
from ...progress import Progress, ignore_progress
from ...questions import defaults
from ...questions.report import Report, picture_report
from ...questions.texts import Text, open_text, tokenizer_notes
from ...tokenizers.chats.special_text import special_names
from .accuracy import Accuracy, accuracy_of
from .pictures import accuracy_picture, replies_picture
from .questions import INSTRUCTION, Kind, kind_of, pair_of, seeded_pairs
from .replies import Replies, Reply, ask, recorded, subject_tokens

# Fewer equal answers than this may be chance.
_HABIT_FROM = 8


def chat_replies(
    model: Model | None,
    kind: str,
    texts: Sequence[Text],
    letter: str = "",
    *,
    reply_tokens: int = defaults.REPLY_TOKENS,
    progress: Progress = ignore_progress,
) -> Report[Replies]:
    """Ask one `kind` of question about each text, as written and with its remedy."""
    if not 1 <= len(texts) <= limits.SPELLED_WORDS:
        raise TokenglassError(f"Give from 1 to {limits.SPELLED_WORDS} things to ask about.")
    opened = open_text(letter)
    pairs = [pair_of(kind, text.content, opened.content) for text in texts]
    notes = [note for text in (*texts, opened) for note in text.notes]
    if kind in ("larger", "sum") and any(plain.text == other.text for plain, other in pairs):
        notes.append("The remedy changes nothing in these numbers, so both questions are the same.")
    if model:
        replies = ask(model, pairs, reply_tokens, progress)
        tokens = {q.text: subject_tokens(model.tokenizer, q) for pair in pairs for q in pair}
        typed = "\n".join(text.content for text in texts)
        if names := special_names(model.tokenizer, typed):
            notes.append(f"In a chat, {names[0]} is read as a special token, and not as letters.")
    else:
        tokens = dict(recorded().tokens)
        if not all(question.text in tokens for pair in pairs for question in pair):
            raise Unavailable("Only the examples are recorded. Choose a chat model to ask this.")
        replies = recorded().replies(pairs)
    picture = replies_picture(kind_of(kind), replies, tokens, _name(model), _footer(model))
    notes += _notes(model, kind_of(kind), replies, reply_tokens)
    data = partial(_data, model, kind, replies)
    return picture_report(replies, "replies", picture, notes, data=data)


def chat_accuracy(
    model: Model | None,
    kind: str,
    size: int | None = None,
    seed: int = defaults.ASKING_SEED,
    *,
    reply_tokens: int = defaults.REPLY_TOKENS,
    progress: Progress = ignore_progress,
) -> Report[Accuracy]:
    """Ask a seeded set of `size` questions both ways, and compare how often the model is right."""
    if model:
        size = defaults.ASKED_QUESTIONS if size is None else size
        replies = ask(model, seeded_pairs(kind, size, seed), reply_tokens, progress)
    else:
        run = recorded()
        size = run.size if size is None else size
        if size > run.size or seed != run.seed:
            raise TokenglassError(
                f"The recorded run has {run.size} questions, with seed {run.seed}. Choose a chat "
                "model to ask others."
            )
        replies = run.replies(seeded_pairs(kind, size, seed))
    accuracy, asked = accuracy_of(replies), kind_of(kind)
    source = _footer(model, questions=f"{size} {asked.drawn}, seed {seed}")
    picture = accuracy_picture(asked, accuracy, _name(model), source)

    def data() -> dict[str, Any]:
        scores = {
            way: {"accuracy": score.share, "interval": list(score.interval), "marks": score.marks}
            for way, score in zip(("plain", "remedied"), accuracy.scores, strict=True)
        }
        paired = {key: getattr(accuracy, key) for key in ("gained", "lost", "p_value", "effect")}
        return {"seed": seed, **scores, **paired, **_data(model, kind, replies)}

    notes = _notes(model, asked, replies, reply_tokens)
    habits = list(_habits(asked, replies))
    return picture_report(accuracy, "scores", picture, notes, details=habits, data=data)


def _habits(kind: Kind, replies: Replies) -> Iterator[Inline]:
    """Say so if a model mostly gives one answer, since it is then right only by luck."""
    for way, some in zip(kind.ways, zip(*replies, strict=True), strict=True):
        ((answer, times),) = Counter(reply.answer for reply in some).most_common(1)
        due = sum(reply.question.truth == answer for reply in some)
        if answer and times >= _HABIT_FROM and times > len(some) / 2 > due:
            counts = (
                f"” for {times} of the {len(some)} questions, though only {due} have that answer."
            )
            yield [f"{way}, it says “", quote(answer), counts]


def _name(model: Model | None) -> str:
    return model.name.removeprefix("HuggingFaceTB/")[-60:] if model else recorded().name


def _footer(model: Model | None, **more: str) -> str:
    label = model.label if model else f"{recorded().label}, recorded"
    return footer(model=label, **more, told=f"“{INSTRUCTION}”")


def _notes(model: Model | None, kind: Kind, replies: Replies, reply_tokens: int) -> list[Note]:
    def how_many(mark: str) -> str:
        counts = (sum(one.mark == mark for one in way) for way in zip(*replies, strict=True))
        found = zip(counts, kind.ways, strict=True)
        return " and ".join(f"{count} {way.lower()}" for count, way in found if count)

    notes = tokenizer_notes(model.tokenizer) if model else []
    if cut_off := how_many("cut off"):
        limit = reply_tokens if model else recorded().reply_tokens
        sentence = f"Replies cut off by the limit of {limit:,} tokens, and not marked: {cut_off}."
        advice = Advice(
            sentence,
            page="Raise “Longest reply” to let them end.",
            command="Raise --reply-tokens to let them end.",
            python="Raise reply_tokens to let them end.",
        )
        notes.append(advice if model else sentence)
    if unclear := how_many("unclear"):
        notes.append(f"Replies with no single clear answer, and not marked: {unclear}.")
    return notes


def _data(model: Model | None, kind: str, replies: Replies) -> dict[str, Any]:
    def described(reply: Reply) -> dict[str, Any]:
        asked = {"prompt": reply.question.message, "truth": reply.question.truth}
        return {**asked, "reply": reply.written.text, "read_as": reply.answer, "mark": reply.mark}

    return {
        "model": model.name if model else recorded().name,
        "recorded": model is None,
        "question": kind,
        "replies": [{"plain": described(a), "remedied": described(b)} for a, b in replies],
    }

"""Can a model answer a question about letters, with the word as it is and spelled out?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import ascii_lowercase

import numpy as np

from ... import limits
from ...errors import TokenglassError
from ...files.recorded import has_recorded, open_recorded
from ...files.text import normalised
from ...models.base import Model
from ...models.catalogue import MODELS, TUNED_MODEL
from ...models.micro import tasks
from ...models.micro.tuned import Tuned
from ...progress import Progress, ignore_progress, one_step
from ...tokenizers.text.letters import commonest_letter, letters_of, spelled_out, times_in

QUESTIONS = {"count": "Count a letter", "last": "Name the last letter", "reverse": "Reverse it"}
# What a tuned model was taught.
TAUGHT = ("count", "last")
# Any other model only continues text, so solved examples show it what is wanted.
EXAMPLES = ("garden", "pepper", "window", "magic", "tomato", "referee")
RECORDED_MODELS = (TUNED_MODEL, *MODELS)
_SPARE_TOKENS = 3


@dataclass(frozen=True)
class Question:
    """One question about one word, which is either as written or spelled out."""

    kind: str
    word: str
    # The letter to count.
    letter: str
    spelled: bool

    @cached_property
    def truth(self) -> str:
        """Work out the right answer."""
        letters = letters_of(self.word)
        if self.kind == "count":
            return str(sum(times_in(letter, self.letter) for letter in letters))
        if self.kind == "last":
            return letters[-1]
        return (" " if self.spelled else "").join(reversed(letters))

    @property
    def shown_word(self) -> str:
        return spelled_out(self.word) if self.spelled else self.word.strip()

    @property
    def text(self) -> str:
        asks = {"count": f"Count of {self.letter}", "last": "Last letter", "reverse": "Backwards"}
        return f"Word: {self.shown_word}\n{asks[self.kind]}:"

    @property
    def prompt(self) -> str:
        """Write the question after solved examples. It ends on the colon, with no space."""
        solved = (Question(self.kind, w, commonest_letter(w), self.spelled) for w in EXAMPLES)
        return "".join(f"{example.text} {example.truth}\n" for example in solved) + self.text

    def prompt_for(self, model: Model | None) -> str:
        """Write a model's prompt. A tuned one gets the words that it was taught, alone."""
        if not isinstance(model, Tuned):
            return self.prompt
        if self.kind not in TAUGHT:
            raise TokenglassError(f"{model.name} was not taught to reverse a word.")
        return tasks.spelling_prompt(self.shown_word, self.letter if self.kind == "count" else None)

    def accepts(self, answer: str) -> bool:
        """Tell whether an answer is right, ignoring spaces and case."""
        return _bare(answer) == _bare(self.truth)


@dataclass(frozen=True)
class QuestionScore:
    kind: str
    plain: float
    spelled: float
    # What always giving the commonest right answer would score.
    guessing: float


@dataclass(frozen=True)
class RecordedQuestions:
    model: str
    words: int
    accuracies: tuple[QuestionScore, ...]
    # Its answers to the page's presets.
    answers: dict[Question, str]


def both_ways(kind: str, word: str, letter: str) -> tuple[Question, Question]:
    """Make the same question twice: with the word as written, and with it spelled out."""
    if not letters_of(word):
        raise TokenglassError("Type a word to ask about.")
    letter = (letter or commonest_letter(word)) if kind == "count" else ""
    return Question(kind, word.strip(), letter, False), Question(kind, word.strip(), letter, True)


def ask(
    model: Model,
    questions: Sequence[Question],
    *,
    start: bool | None = None,
    stop_when_wrong: bool = False,
    progress: Progress = ignore_progress,
) -> list[str]:
    """Answer each question with the model's likeliest tokens, up to the end of the line.

    `stop_when_wrong` saves time by cutting a wrong answer short, which changes no verdict.
    """
    tokenizer = model.tokenizer
    most = [_most_tokens(model, question) for question in questions]
    prompts = [
        model.prompt(question.prompt_for(model), start=start, room=room).ids
        for question, room in zip(questions, most, strict=True)
    ]
    written: list[list[int]] = [[] for _ in questions]

    def text(index: int) -> str:
        return tokenizer.join(written[index]).decode("utf-8", "replace")

    def is_done(index: int) -> bool:
        is_wrong = not _bare(questions[index].truth).startswith(_bare(text(index)).rstrip("\ufffd"))
        is_full = len(written[index]) >= min(most[index], model.context + 1 - len(prompts[index]))
        return "\n" in text(index) or is_full or (stop_when_wrong and is_wrong)

    waiting = list(range(len(questions)))
    while waiting:
        step = one_step(progress, "Answering", len(written[waiting[0]]), max(most))
        sequences = [[*prompts[index], *written[index]] for index in waiting]
        rows = zip(waiting, model.log_probs_in_turn(sequences, progress=step), strict=True)
        likeliest = {index: int(row[: tokenizer.size].argmax()) for index, row in rows}
        waiting = [index for index in waiting if likeliest[index] not in tokenizer.special_ids]
        for index in waiting:
            written[index].append(likeliest[index])
        waiting = [index for index in waiting if not is_done(index)]
    return [text(index).partition("\n")[0].strip() for index in range(len(questions))]


def answer_chances(
    model: Model,
    question: Question,
    *,
    start: bool | None = None,
    progress: Progress = ignore_progress,
) -> dict[str, float]:
    """Give the chance that the answer begins with each possible count or letter, in any case."""
    usual = (
        map(str, range(tasks.LARGEST_COUNT + 1)) if question.kind == "count" else ascii_lowercase
    )
    chances = dict.fromkeys([*usual, question.truth.lower()], 0.0)
    lead = "" if isinstance(model, Tuned) else " "
    forms = [(one, lead + form) for one in chances for form in dict.fromkeys([one, one.upper()])]
    endings = model.tokenizer.encode_inside([form for _, form in forms])
    room = max(map(len, endings))
    prompt = model.prompt(question.prompt_for(model), start=start, room=room).ids
    # A tokeniser that lowers the case gives both forms the same ids, which count once.
    answer_of = {tuple(ids): one for (one, _), ids in zip(forms, endings, strict=True)}
    scores = model.log_likelihoods([(prompt, ids) for ids in answer_of], progress=progress)
    for answer, score in zip(answer_of.values(), scores, strict=True):
        chances[answer] += float(np.exp(score))
    return chances


def measure_accuracy(
    model: Model, kind: str, words: Sequence[str], batch: int = 12
) -> QuestionScore:
    """Score a model on many words, each of which is asked about its commonest letter."""
    shares = []
    for questions in zip(*(both_ways(kind, word, "") for word in words), strict=True):
        answers = []
        for first in range(0, len(words), batch):
            answers += ask(model, questions[first : first + batch], stop_when_wrong=True)
        shares.append(sum(map(Question.accepts, questions, answers)) / len(words))
    guessing = max(Counter(question.truth for question in questions).values()) / len(words)
    return QuestionScore(kind, shares[0], shares[1], guessing)


@lru_cache(maxsize=len(RECORDED_MODELS))
def recorded_questions(model_name: str) -> RecordedQuestions | None:
    """Read a model's recorded scores and answers, or give None if it has none."""
    name = f"spelling-{model_name}"
    if model_name not in RECORDED_MODELS or not has_recorded(name):
        return None
    with open_recorded(name) as content:
        results = content["results"]
        return RecordedQuestions(
            model_name,
            content["settings"]["words"],
            tuple(QuestionScore(**accuracy) for accuracy in results["accuracies"]),
            {Question(**question): answer for question, answer in results["answers"]},
        )


def _most_tokens(model: Model, question: Question) -> int:
    if isinstance(model, Tuned):
        return 1  # it was taught nothing of what follows its answer
    return min(len(question.truth.encode()), 2 * limits.WORD_LETTERS) + _SPARE_TOKENS


def _bare(answer: str) -> str:
    return normalised("NFD", "".join(answer.split()).casefold())

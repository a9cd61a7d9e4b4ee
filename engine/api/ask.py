"""`tokenglass.ask`."""

from collections.abc import Iterable

from ..errors import TokenglassError
from ..questions import defaults
from ..questions.inputs import ModelLike, open_model
from ..questions.texts import open_text
from ..topics.ask import reports
from .inputs import items_of
from .results import Result, wrapped


def ask(
    question: str,
    about: str | Iterable[str] | None = None,
    *,
    letter: str = "",
    model: ModelLike | None = None,
    questions: int | None = None,
    seed: int = defaults.ASKING_SEED,
    reply_tokens: int = defaults.REPLY_TOKENS,
) -> Result:
    """Put a famous question to a chat model, as written and with its remedy.

    `question` is "larger", "sum", "count" or "reverse", and `about` is such as "9.11 or 9.9",
    "1234567 + 7654321" or a word. With nothing to ask about, it gives both accuracies on a seeded
    set of so many `questions`. With no `model`, the replies are those of the recorded run.
    """
    if about is not None and (questions is not None or seed != defaults.ASKING_SEED):
        raise TokenglassError("questions and seed are for a seeded set, so leave out `about`.")
    if about is None and letter:
        raise TokenglassError("A letter needs a word to be counted in.")
    opened = None if model is None else open_model(model)
    if about is None:
        return wrapped(
            reports.chat_accuracy(opened, question, questions, seed, reply_tokens=reply_tokens)
        )
    texts = list(map(open_text, items_of(about)))
    return wrapped(reports.chat_replies(opened, question, texts, letter, reply_tokens=reply_tokens))

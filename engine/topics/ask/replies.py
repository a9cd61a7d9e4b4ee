"""Ask a chat model, live or in a recorded run, and mark what it replies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from ... import limits
from ...errors import TokenglassError
from ...files.recorded import open_recorded
from ...models.base import Model
from ...models.typed_prompt import chat_prompt, has_template
from ...pictures.parts import Chip, chips_of
from ...progress import Progress, ignore_progress, one_step, reporting_waits
from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer
from ...tokenizers.chats.messages import read_conversation
from .questions import Pair, Question
from .reading import without_thinking

RECORD = "ask"
Mark = Literal["right", "wrong", "cut off", "unclear"]


class Written(NamedTuple):
    text: str
    # Whether the model ended it, and not the limit on its length.
    is_whole: bool


@dataclass(frozen=True)
class Reply:
    question: Question
    written: Written

    @cached_property
    def answer(self) -> str | None:
        """Read the reply's answer. One that was cut off has none, as it might have gone on."""
        text, is_whole = self.written
        return self.question.read(without_thinking(text)) if is_whole else None

    @property
    def mark(self) -> Mark:
        if self.answer is None:
            return "unclear" if self.written.is_whole else "cut off"
        return "right" if self.answer == self.question.truth else "wrong"


Replies = Sequence[tuple[Reply, Reply]]


@dataclass(frozen=True)
class Recorded:
    """A recorded run. It holds replies and not marks, so that it is marked as a live one is."""

    name: str
    label: str
    seed: int
    # How many questions of each kind's seeded set were asked.
    size: int
    reply_tokens: int
    written: Mapping[str, Written]
    # For the pages' examples, as `subject_tokens` gives them.
    tokens: Mapping[str, list[Chip]]

    def replies(self, pairs: Sequence[Pair]) -> Replies:
        return [
            (Reply(plain, self.written[plain.message]), Reply(other, self.written[other.message]))
            for plain, other in pairs
        ]


@cache
def recorded() -> Recorded:
    with open_recorded(RECORD) as content:
        run, results = content["settings"], content["results"]
        name = run["model"].rpartition("/")[2]
        return Recorded(
            name,
            f"{name}, {run['precision']}",
            content["seed"],
            run["questions"],
            run["reply_tokens"],
            {message: Written(*written) for message, written in results["replies"].items()},
            results["tokens"],
        )


def ask(
    model: Model, pairs: Sequence[Pair], reply_tokens: int, progress: Progress = ignore_progress
) -> Replies:
    """Have a chat model reply to both questions of each pair."""
    if not 1 <= reply_tokens <= limits.REPLY_TOKENS:
        raise TokenglassError(f"A reply may have from 1 to {limits.REPLY_TOKENS:,} tokens.")
    check_is_chat_model(model)
    replies = []
    for done, pair in enumerate(pairs):
        step = one_step(progress, "Questions answered", done, len(pairs))
        with reporting_waits(step):  # or a slow server would take the count off the bar
            plain, other = (Reply(q, write(model, q.message, reply_tokens, step)) for q in pair)
        replies.append((plain, other))
    return replies


@cached_on_owner(limits.CACHED_REPLIES)
def write(
    model: Model, message: str, reply_tokens: int, progress: Progress = ignore_progress
) -> Written:
    """Have the model reply to one message of a new chat, always with its likeliest token.

    Replies are cached, so a run that was stopped goes on from where it was.
    """
    request = {
        "messages": [{"role": "user", "content": message}],
        "chat_template_kwargs": {"enable_thinking": False},
    }
    prompt = chat_prompt(model, read_conversation(request)).fed_to(model, room=1)
    if prompt.truncated:
        raise TokenglassError(
            f"This question does not fit in {model.name}'s context of {model.context:,} tokens."
        )
    ids = model.continuation(prompt.ids, reply_tokens, progress=progress)
    ends = model.tokenizer.special_ids | model.end_ids
    length = next((place for place, token in enumerate(ids) if token in ends), len(ids))
    return Written(model.tokenizer.decode(ids[:length]), length < len(ids))


def check_is_chat_model(model: Model) -> None:
    if not has_template(model):
        raise TokenglassError(
            f"{model.name} is not a chat model: it has no chat template. Choose one that is, such "
            "as HuggingFaceTB/SmolLM2-135M-Instruct."
        )


def subject_tokens(tokenizer: Tokenizer, question: Question) -> list[Chip]:
    """Give the tokens of a question's numbers or word, as they are cut within the question."""
    last = len(question.message) - len(question.after)
    first = last - len(question.subject)
    ids, spans = tokenizer.encode_with_spans(question.message, special=True)
    inside = (
        one for one, (start, end) in zip(ids, spans, strict=True) if end > first and start < last
    )
    return chips_of(tokenizer, inside)

"""How many bits does a model need for the same sentences in each language?"""

from dataclasses import dataclass
from functools import cache

from ... import limits
from ...errors import TokenglassError
from ...files.parallel import ParallelText
from ...files.recorded import open_recorded
from ...models.base import Ability, Model
from ...models.surprisal import score_tokens
from ...models.typed_prompt import TypedPrompt
from ...notes import Note
from ...progress import Progress, ignore_progress, one_step
from .premiums import measure_premiums

RECORD = "language-bits"


@dataclass(frozen=True)
class LanguageBits:
    code: str
    name: str
    tokens: int
    # The sum of its tokens' surprisals. Unlike bits for each token, it compares across cuts.
    bits: float


@dataclass(frozen=True)
class Bits:
    model: str
    # The model's name with any precision, for a footer.
    label: str
    source: str
    # The baseline first.
    languages: tuple[LanguageBits, ...]
    notes: tuple[Note, ...] = ()

    def ratios(self, language: LanguageBits) -> tuple[float, float]:
        """Give a language's tokens and its bits, each over the baseline's."""
        baseline = self.languages[0]
        return language.tokens / baseline.tokens, language.bits / baseline.bits


def measure_bits(model: Model, text: ParallelText, progress: Progress = ignore_progress) -> Bits:
    """Score each sentence by itself, after the start token, and count it in the model's tokens."""
    model.require(Ability.SCORES, "Counting a text's bits")
    if text.characters > limits.SCORED_CHARACTERS:
        raise TokenglassError(
            f"A model reads at most {limits.SCORED_CHARACTERS:,} characters of parallel text, and "
            f"this has {text.characters:,}. Give it fewer sentences."
        )
    premiums = measure_premiums(model.tokenizer, text, progress=progress)
    columns = sorted(text.columns, key=lambda column: column is not text.baseline)
    found, notes = [], list(premiums.notes)
    for done, column in enumerate(columns):
        step = one_step(progress, "Reading languages", done, len(columns))
        typed = (TypedPrompt(line, start=True) for line in column.lines if line)
        bits = sum(score_tokens(model, line, progress=step).least_bits for line in typed)
        counts = premiums.language(column.code).counts
        found.append(LanguageBits(column.code, column.name, counts.tokens, bits))
        if counts.warning:
            notes.append(f"{column.name} looks too cheap, since {counts.warning}.")
    if model.start_id is None:
        notes.append(f"{model.name} has no start token, so no sentence's first token is scored.")
    if not found[0].bits:
        raise TokenglassError(f"The text in {found[0].name!r} is too short to be scored.")
    return Bits(model.name, model.label, text.source, tuple(found), tuple(notes))


@cache
def recorded_bits() -> Bits:
    with open_recorded(RECORD) as content:
        name, source = content["settings"]["model"], content["settings"]["source"]
        languages = tuple(LanguageBits(*row) for row in content["results"])
        return Bits(name, f"{name}, recorded", source, languages)

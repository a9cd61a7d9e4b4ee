"""How many more tokens does the same meaning take in another language?"""

import statistics
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ...errors import TokenglassError
from ...files.parallel import ParallelText, shipped_passage
from ...files.recorded import open_recorded
from ...notes import Note
from ...progress import Progress, ignore_progress, one_step
from ...questions.inputs import TokenizerLike, open_tokenizer
from ...questions.texts import tokenizer_notes
from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer
from ...tokenizers.catalogue import TOKENIZERS
from ...tokenizers.transformers_note import transformers_note
from .names import folded, searchable_names

NTREX = "NTREX-128"
# The language that is singled out until the user picks one.
DEFAULT_LANGUAGE = "hin"
# Past either share, a low count says more about what was thrown away than about the tokeniser.
# Harmless normalising, such as joining accents to their letters, saves up to 13% in NTREX.
UNKNOWN_FLAGGED_FROM = 0.01
LOST_FLAGGED_FROM = 0.15

# Where the first word of a letter's Unicode name is not the usual name of its script.
_SCRIPT_NAMES = {"CJK": "Han", "HIRAGANA": "Kana", "KATAKANA": "Kana"}


@dataclass(frozen=True)
class Counts:
    tokens: int
    unknown_tokens: int
    # The share of the text's bytes, white space aside, that its tokens no longer hold.
    lost: float

    @property
    def warning(self) -> str | None:
        """Say why this count looks cheaper than it is, if it does."""
        if self.unknown_tokens >= max(UNKNOWN_FLAGGED_FROM * self.tokens, 1):
            return f"{self.unknown_tokens / self.tokens:.0%} of its tokens are the unknown token"
        if self.lost >= LOST_FLAGGED_FROM:
            return f"{self.lost:.0%} of its text is thrown away"
        return None


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    script: str
    counts: Counts
    # Its tokens for each token of the baseline language.
    premium: float


@dataclass(frozen=True)
class Premiums:
    tokenizer: str
    # What was counted, as a phrase that can follow "measured on".
    source: str
    baseline: Language
    # The costliest first. The baseline is among them.
    languages: tuple[Language, ...] = field(hash=False)
    # Whether these are the recorded counts of NTREX.
    shipped: bool = False
    notes: tuple[Note, ...] = ()

    @property
    def costliest(self) -> Language:
        """Give the language with the highest premium, other than the baseline."""
        return next(language for language in self.languages if language is not self.baseline)

    def search(self, query: str) -> list[Language]:
        """Find languages by part of a name, or by code or script. Whole names come first."""
        wanted = folded(query)
        whole, partial = [], []
        for language in self.languages if wanted else ():
            names = searchable_names(language.code, language.name)
            if wanted in (*names, folded(language.code)):
                whole.append(language)
            elif wanted == folded(language.script) or any(wanted in name for name in names):
                partial.append(language)
        return whole + partial

    def language(self, name: str) -> Language:
        """Give the language with this code, or else the search's best match."""
        if found := self.find(name) or next(iter(self.search(name)), None):
            return found
        raise TokenglassError(f"There is no language called {name[:60]!r} in {self.source}.")

    def chosen(self, code: str = "") -> Language:
        """Give the language to single out, which is the costliest if the text lacks this code."""
        return self.find(code or DEFAULT_LANGUAGE) or self.costliest

    def find(self, code: str) -> Language | None:
        return next((language for language in self.languages if language.code == code), None)

    @property
    def median(self) -> float:
        return statistics.median(x.premium for x in self.languages if x is not self.baseline)


@dataclass(frozen=True)
class Usage:
    """How a model is used and billed. The defaults are round figures, not any provider's."""

    # One document's length in the baseline language.
    tokens: float = 1000
    # For a million tokens.
    price: float = 10
    context: float = 128_000
    # Tokens a second.
    speed: float = 50

    def consequences(self, premium: float) -> tuple[int, float, float, float]:
        """Give a document's tokens, cost, copies in the window, and seconds to write."""
        tokens = self.tokens * premium
        return round(tokens), tokens * self.price / 1e6, self.context / tokens, tokens / self.speed


def count_tokens(
    tokenizer: Tokenizer, lines: Sequence[str], progress: Progress = ignore_progress
) -> Counts:
    """Count the tokens of the lines, and how much of their text the tokeniser loses."""
    parts = (part for _, part in tokenizer.encode_many(lines, progress=progress))
    ids = np.fromiter(chain.from_iterable(parts), np.int64)
    known = ids[ids != tokenizer.unknown_id]
    size = sum(len("".join(line.split()).encode("utf-8", "replace")) for line in lines)
    lost = 1 - _visible_bytes(tokenizer)[known].sum() / size if size else 0
    return Counts(len(ids), len(ids) - len(known), round(max(float(lost), 0), 4))


def script_of(text: str) -> str:
    """Name the script that most of the letters are in.

    >>> script_of("Москва is big? Да, очень"), script_of("東京はとても大きい"), script_of("42")
    ('Cyrillic', 'Kana', 'None')
    """
    scripts: Counter[str] = Counter()
    for letter, count in Counter(filter(str.isalpha, text)).items():
        word = unicodedata.name(letter, "Other").split()[0]
        scripts[_SCRIPT_NAMES.get(word, word.title())] += count
    return scripts.most_common(1)[0][0] if scripts else "None"


def measure_premiums(
    tokenizer: Tokenizer,
    parallel: ParallelText | None = None,
    *,
    progress: Progress = ignore_progress,
) -> Premiums:
    """Count each language's tokens in the text, or in the passage that ships with Tokenglass."""
    parallel = parallel or shipped_passage()
    rows = {}
    for done, column in enumerate(parallel.columns):
        step = one_step(progress, "Counting languages", done, len(parallel.columns))
        counts = count_tokens(tokenizer, column.lines, step)
        rows[column.code] = column.name, script_of("".join(column.lines)), counts
    lines = [line for column in parallel.columns for line in column.lines]
    other_ids = transformers_note(tokenizer, lines, progress=progress)
    notes = (*parallel.notes, *tokenizer_notes(tokenizer), *filter(None, [other_ids]))
    return replace(
        _premiums(tokenizer.name, parallel.source, parallel.baseline.code, rows), notes=notes
    )


def premiums_under(
    tokenizers: Sequence[TokenizerLike],
    parallel: ParallelText | None = None,
    progress: Progress = ignore_progress,
) -> list[Premiums]:
    """Give each tokeniser's premiums, all on one text, so that they can be compared.

    With no text, that is NTREX-128 if all have shipped counts, and otherwise the short passage.
    """
    if parallel is None and all(map(has_shipped_counts, tokenizers)):
        return [shipped_premiums(str(name)) for name in tokenizers]
    opened = (open_tokenizer(one, progress) for one in tokenizers)
    return [measure_premiums(one, parallel, progress=progress) for one in opened]


def has_shipped_counts(tokenizer: TokenizerLike) -> bool:
    return isinstance(tokenizer, str) and tokenizer in TOKENIZERS


@cache
def shipped_premiums(tokenizer_name: str) -> Premiums:
    """Read the premiums from the recorded counts of NTREX-128, without loading the tokeniser."""
    with open_recorded("languages") as content:
        results = content["results"]
        rows = {
            code: (name, script, Counts(*results["counts"][tokenizer_name][code]))
            for code, (name, script) in results["languages"].items()
        }
        source = f"{content['settings']['sentences']:,} news sentences of {NTREX}"
        return replace(_premiums(tokenizer_name, source, "eng", rows), shipped=True)


def _premiums(
    tokenizer: str, source: str, baseline: str, rows: dict[str, tuple[str, str, Counts]]
) -> Premiums:
    for name, _, counts in rows.values():
        if not counts.tokens:
            raise TokenglassError(f"{tokenizer} makes no tokens of the text in {name!r}.")
    languages = {
        code: Language(code, name, script, counts, counts.tokens / rows[baseline][2].tokens)
        for code, (name, script, counts) in rows.items()
    }
    costliest_first = sorted(languages.values(), key=lambda language: -language.premium)
    return Premiums(tokenizer, source, languages[baseline], tuple(costliest_first))


@cached_on_owner()
def _visible_bytes(tokenizer: Tokenizer) -> NDArray[np.int64]:
    return np.array([len(b"".join(data.split())) for data in tokenizer.vocabulary])

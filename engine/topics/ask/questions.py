"""Four famous questions, each worded as people write it and with its remedy."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import chain, count, islice

from ... import limits
from ...errors import TokenglassError
from ...settings import ASSETS
from ...tokenizers.text import letters
from . import reading

WORDS = ASSETS / "samples" / "words.txt"
# It comes first, so that all prompts share as long a prefix as they can.
INSTRUCTION = "Reply with the answer only."
SUM_DIGITS = 7
_DECIMAL = r"(-?[0-9]+(?:\.[0-9]+)?)"
_WHOLE = r"([0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)"


@dataclass(frozen=True)
class Question:
    before: str
    # The numbers or the word, which are what the remedy changes.
    subject: str
    after: str
    # The right answer, in the form that `read` gives.
    truth: str
    read: Callable[[str], str | None]

    @property
    def text(self) -> str:
        return self.before + self.subject + self.after

    @property
    def message(self) -> str:
        return f"{INSTRUCTION} {self.text}"


# The same question as written, and with its remedy.
Pair = tuple[Question, Question]


@dataclass(frozen=True)
class Kind:
    label: str
    # What is asked for, after "to", and the remedy, as the subject of a sentence.
    task: str
    remedy: str
    ways: tuple[str, str]
    example: str
    # Makes a pair from a user's text and the letter to count.
    pair: Callable[[str, str], Pair]
    # Yields the texts of a seeded set.
    draw: Callable[[random.Random], Iterator[str]]
    # The seeded set, in words.
    drawn: str
    # What a model that ignored the question could score on that set.
    guessing: float = 0


def pair_of(kind: str, text: str, letter: str = "") -> Pair:
    return kind_of(kind).pair(text.strip(), letter.strip())


def seeded_pairs(kind: str, size: int, seed: int) -> list[Pair]:
    """Draw `size` different questions. A smaller set is the start of a larger one."""
    if not 1 <= size <= limits.ASKED_QUESTIONS:
        raise TokenglassError(f"Ask from 1 to {limits.ASKED_QUESTIONS} questions.")
    return [pair_of(kind, text) for text in islice(kind_of(kind).draw(random.Random(seed)), size)]


def kind_of(name: str) -> Kind:
    if name not in KINDS:
        raise TokenglassError(f"There is no question {name!r}. Choose from {', '.join(KINDS)}.")
    return KINDS[name]


def _two_numbers(text: str, pattern: str, advice: str) -> tuple[str, str]:
    found = re.fullmatch(pattern, text) if len(text) < 4 * limits.NUMBER_CHARACTERS else None
    if not found or max(map(len, found.groups())) > limits.NUMBER_CHARACTERS:
        raise TokenglassError(f"{advice}, each of up to {limits.NUMBER_CHARACTERS} characters.")
    return found[1], found[2]


def _larger(text: str, _: str) -> Pair:
    pattern = rf"{_DECIMAL}(?:\s+(?:or|and|vs\.?)\s+|[,;]?\s+){_DECIMAL}\??"
    numbers = _two_numbers(text, pattern, "Give two numbers, as in “9.11 or 9.9”")
    if Decimal(numbers[0]) == Decimal(numbers[1]):
        raise TokenglassError("Those two numbers are equal. Give two that differ.")
    places = max(len(number.partition(".")[2]) for number in numbers)

    def question(first: str, second: str) -> Question:
        read = partial(reading.read_larger, first=first, second=second)
        larger = max(first, second, key=Decimal)
        return Question("Which is larger, ", f"{first} or {second}", "?", larger, read)

    return question(*numbers), question(*(f"{Decimal(one):.{places}f}" for one in numbers))


def _sum(text: str, _: str) -> Pair:
    advice = "Give a sum of two whole numbers, as in “1234567 + 7654321”"
    typed = _two_numbers(text, rf"{_WHOLE}\s*\+\s*{_WHOLE}(?:\s*=)?", advice)
    first, second = (int(number.replace(",", "")) for number in typed)
    read = partial(reading.read_sum, first=first, second=second)

    def question(subject: str) -> Question:
        return Question("What is ", subject, "?", str(first + second), read)

    return question(f"{first} + {second}"), question(f"{first:,} + {second:,}")


def _also_spelled_out(whole: Question) -> Pair:
    return whole, replace(whole, subject=letters.spelled_out(whole.subject))


def _check_word(word: str) -> None:
    letters.check_lengths([word])
    if not reading.bare(word):
        raise TokenglassError("Give a word to ask about.")


def _count(word: str, letter: str) -> Pair:
    _check_word(word)
    letters.check_letter(letter)
    letter = letter or letters.commonest_letter(word)
    times = sum(letters.times_in(one, letter) for one in letters.letters_of(word))
    asks = f'How many times does the letter "{letter}" appear in "'
    read = partial(reading.read_count, word=word)
    return _also_spelled_out(Question(asks, word, '"?', str(times), read))


def _reverse(word: str, _: str) -> Pair:
    _check_word(word)
    truth = reading.bare("".join(reversed(letters.letters_of(word))))
    read = partial(reading.read_reversal, word=word)
    return _also_spelled_out(Question('Write "', word, '" backwards.', truth, read))


def _draw_decimals(chance: random.Random) -> Iterator[str]:
    """Draw pairs that are balanced in which number is the longer, and which comes first."""
    seen = set()
    for index in count():
        longer_is_smaller, larger_first = index % 2 == 0, index % 4 in (1, 2)
        while True:
            whole, tenths, hundredths = (chance.randint(1, top) for top in (20, 9, 99))
            is_fit = hundredths > 10 and hundredths % 10 and hundredths // 10 != tenths
            if is_fit and (hundredths < 10 * tenths) == longer_is_smaller:
                numbers = f"{whole}.{tenths}", f"{whole}.{hundredths}"
                if numbers not in seen:
                    break
        seen.add(numbers)
        yield " or ".join(sorted(numbers, key=Decimal, reverse=larger_first))


def _draw_sums(chance: random.Random) -> Iterator[str]:
    while True:
        yield " + ".join(
            str(chance.randrange(10 ** (SUM_DIGITS - 1), 10**SUM_DIGITS)) for _ in "ab"
        )


def _draw_words(chance: random.Random) -> Iterator[str]:
    """Take turns among words whose commonest letter comes once, twice and three times."""
    by_count = defaultdict(list)
    for word in WORDS.read_text(encoding="utf-8").split():
        by_count[word.count(letters.commonest_letter(word))].append(word)
    shuffled = (chance.sample(words, len(words)) for _, words in sorted(by_count.items()))
    return chain.from_iterable(zip(*shuffled, strict=True))


KINDS = {
    "larger": Kind(
        label="Which is larger?",
        task="compare decimals",
        remedy="Padding with zeros",
        ways=("As written", "Padded with zeros"),
        example="9.11 or 9.9",
        pair=_larger,
        draw=_draw_decimals,
        drawn="pairs of decimals",
        guessing=1 / 2,
    ),
    "sum": Kind(
        label="A long sum",
        task="add long numbers",
        remedy="Writing separators",
        ways=("Without separators", "With separators"),
        example="4829371 + 5938204",
        pair=_sum,
        draw=_draw_sums,
        drawn=f"sums of {SUM_DIGITS}-digit numbers",
    ),
    "count": Kind(
        label="Count a letter",
        task="count a letter",
        remedy="Spelling out",
        ways=("As written", "Spelled out"),
        example="strawberry",
        pair=_count,
        draw=_draw_words,
        drawn="words",
        guessing=1 / 3,
    ),
    "reverse": Kind(
        label="Reverse it",
        task="reverse a word",
        remedy="Spelling out",
        ways=("As written", "Spelled out"),
        example="stressed",
        pair=_reverse,
        draw=_draw_words,
        drawn="words",
    ),
}

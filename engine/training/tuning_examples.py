"""The questions and answers that a model is tuned on, and those that are held out to score it."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from ..errors import TokenglassError
from ..models.micro import tasks
from ..tokenizers.base import Tokenizer

_WORD = re.compile(rf"\b[A-Za-z]{{2,{tasks.LONGEST_WORD}}}\b")
_HELD_OUT_TOKEN_SHARE = 0.1
# With less than this to practise on, tuning is refused.
_FEWEST_TOKENS = 10
_FEWEST_WORDS = 20
# Few real words have one letter four times, and a model would learn those by heart.
_INVENTED_FOR_EACH_WORD = 0.5
_CASES = (str.lower, str.capitalize, str.upper)
# How often a word is asked about in each of those cases.
_CASE_SHARES = (0.8, 0.12, 0.08)


@dataclass(frozen=True)
class Example:
    prompt: Sequence[int]
    answer: Sequence[int]


@dataclass(frozen=True)
class WordQuestion:
    word: str
    # The letter to count, or None to ask for the last letter.
    letter: str | None

    @property
    def truth(self) -> str:
        word = self.word.lower()
        return word[-1] if self.letter is None else str(word.count(self.letter))

    def example(self, tokenizer: Tokenizer, *, spelled: bool) -> Example:
        text = tasks.spelling_prompt(" ".join(self.word) if spelled else self.word, self.letter)
        return Example([tokenizer.size - 1, *tokenizer.encode(text)], tokenizer.encode(self.truth))


class Strings:
    """Strings of tokens to repeat. A tenth of the well-known tokens are in none of them."""

    def __init__(self, tokenizer: Tokenizer, counts: NDArray[np.int64], seed: int) -> None:
        self.tokenizer = tokenizer
        self._opening, self._end = tokenizer.encode(tasks.REPEAT_OPENING), tokenizer.size - 1
        known = np.flatnonzero(counts[: self._end] >= tasks.TAUGHT_FROM_COUNT).tolist()
        if len(known) < _FEWEST_TOKENS:
            raise TokenglassError(
                f"Only {len(known)} tokens were seen {tasks.TAUGHT_FROM_COUNT} times or more, too "
                "few to teach repeating. Train the model on more text."
            )
        # A single byte may be the answer to a spelling question, so none is held out.
        merged = [token for token in known if len(tokenizer.vocabulary[token]) > 1]
        held_out = random.Random(seed).sample(merged, round(len(merged) * _HELD_OUT_TOKEN_SHARE))
        self.held_out: list[int] = sorted(held_out)
        self.taught: list[int] = sorted(set(known) - set(held_out))
        self._short = [t for t in self.taught if len(tokenizer.vocabulary[t]) <= 3]

    def example(self, ids: Sequence[int]) -> Example:
        return Example(tasks.repeat_prompt(self._opening, ids, self._end), [*ids, self._end])

    def draw(self, rng: random.Random) -> Example:
        """Make a random string of taught tokens to repeat."""
        # The shorter of two draws: long strings cost more, and most questions are about one token.
        length = min(rng.choices(range(1, tasks.LONGEST_STRING + 1), k=rng.choice((1, 1, 2))))
        # A repaired token falls into short pieces, and often into the same piece twice.
        pool = self._short if rng.random() < 0.3 else self.taught
        ids = rng.choices(pool, k=length)
        if rng.random() < 0.4:
            for _ in range(rng.randint(1, max(length // 3, 1))):
                ids[rng.randrange(length)] = rng.choice(ids)
        return self.example(ids)


class Words:
    """The corpus's words, and the questions about them with each answer."""

    def __init__(self, documents: Iterable[str], seed: int) -> None:
        found = Counter(word for text in documents for word in _WORD.findall(text.lower()))
        # A word that occurs once is often a misprint.
        words = sorted(word for word, count in found.items() if count > 1)
        self.held_out = [word for word in words if tasks.is_held_out_word(word)]
        self.taught = [word for word in words if not tasks.is_held_out_word(word)]
        if len(self.taught) < _FEWEST_WORDS or not self.held_out:
            raise TokenglassError(
                f"The corpus has only {len(words)} different words in the letters a to z that "
                "occur twice or more, too few to teach spelling. Add text."
            )
        rng = random.Random(seed)
        joined = (
            "".join(rng.choices(self.taught, k=2))
            for _ in range(max(round(len(self.taught) * _INVENTED_FOR_EACH_WORD), 1000))
        )
        self.invented = [
            word
            for word in joined
            if len(word) <= tasks.LONGEST_WORD and not tasks.is_held_out_word(word)
        ]
        self._by_answer = counting_questions(self.taught + self.invented, rng)

    def draw_count(self, rng: random.Random) -> WordQuestion:
        """Choose a counting question, such that each answer is equally likely."""
        question = rng.choice(rng.choice(self._by_answer))
        return WordQuestion(_in_any_case(question.word, rng), question.letter)

    def draw_last(self, rng: random.Random) -> WordQuestion:
        """Choose a question about the last letter of a word, or of a word's start."""
        word = rng.choice(self.taught)
        if rng.random() < 0.2:
            word = word[: rng.randint(2, len(word))]  # few whole words end in j, q or v
        if tasks.is_held_out_word(word):
            return self.draw_last(rng)
        return WordQuestion(_in_any_case(word, rng), None)


def counting_questions(words: Sequence[str], rng: random.Random) -> list[list[WordQuestion]]:
    """Group counting questions by their answer, from 0 to 4. An answer with none is left out."""
    letters = Counter("".join(words))
    by_answer: list[list[WordQuestion]] = [[] for _ in range(tasks.LARGEST_COUNT + 1)]
    for word in words:
        # Absent letters are drawn by how common they are, or a rare letter would give away a 0.
        absent = [letter for letter in ascii_lowercase if letter not in word]
        asked = rng.choices(absent, [letters[letter] + 1 for letter in absent], k=2)
        for letter in dict.fromkeys([*word, *asked]):
            if word.count(letter) <= tasks.LARGEST_COUNT:
                by_answer[word.count(letter)].append(WordQuestion(word, letter))
    return [questions for questions in by_answer if questions]


def _in_any_case(word: str, rng: random.Random) -> str:
    return rng.choices(_CASES, _CASE_SHARES)[0](word)

"""The choices that are made before training."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ... import limits
from ...bpe.trainer import Ties
from ...errors import TokenglassError
from ...files.text import replace_lone_surrogates
from ...tokenizers.text import split_patterns, typed_patterns

ALGORITHMS = {"bpe": "BPE", "wordpiece": "WordPiece", "unigram": "Unigram"}
SPLITS = {
    "o200k": "o200k's",
    "cl100k": "cl100k's",
    "gpt2": "GPT-2's",
    "bert": "BERT's",
    "whitespace": "At white space",
    "none": "None",
}
SYMBOLS = {"bytes": "Bytes", "characters": "Characters"}
TIES: dict[Ties, str] = {
    "lowest-id": "Lowest ids",
    "first": "Pair met first",
    "greatest": "Greatest pair",
}

_UNKNOWN_TOKENS = {"bpe": "[UNK]", "wordpiece": "[UNK]", "unigram": "<unk>"}


@dataclass(frozen=True)
class Recipe:
    """Holds the choices for training a tokeniser. `choose` checks them and fills in defaults."""

    algorithm: str
    # A key of SPLITS, or a pattern.
    split: str
    symbols: str
    # How the mark after each word is shown, if there is one. In tokens it is a space.
    end_of_word: str
    ties: Ties
    # None stands for <|endoftext|>: see `Corpus.special_tokens`.
    special_tokens: tuple[str, ...] | None
    # Whether Unigram starts from whole words too, and not only from their parts.
    whole_words: bool
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return ALGORITHMS[self.algorithm]

    @property
    def is_byte_level(self) -> bool:
        return self.symbols == "bytes"

    @property
    def unknown_token(self) -> str | None:
        return None if self.is_byte_level else _UNKNOWN_TOKENS[self.algorithm]

    @property
    def drops_spaces(self) -> bool:
        """Tell whether the white space between words reaches no token."""
        only_words = not self.is_byte_level or bool(self.end_of_word)
        return self.split == "bert" or (self.split == "whitespace" and only_words)


def default_split(algorithm: str, end_of_word: str = "") -> str:
    """Name the split that is used unless another is chosen. Each keeps marks with their letters."""
    return "whitespace" if end_of_word else "bert" if algorithm == "wordpiece" else "o200k"


def choose(
    algorithm: str = "bpe",
    *,
    split: str | None = None,
    symbols: str | None = None,
    end_of_word: str = "",
    ties: str | None = None,
    special_tokens: Iterable[str] | None = None,
    whole_words: bool = True,
    guarded: bool = False,
) -> Recipe:
    """Check the choices. `guarded` is for a pattern that must not be able to hold up a page."""
    _check("algorithm", algorithm, ALGORITHMS)
    _check("kind of symbol", symbols or "bytes", SYMBOLS)
    _check("rule for ties", ties or "first", {str(rule): "" for rule in TIES})
    notes = []
    if algorithm != "bpe":
        if symbols == "bytes" or end_of_word or ties not in (None, "first"):
            notes.append(
                f"{ALGORITHMS[algorithm]} starts from characters, and has no end-of-word mark or "
                "choice of ties. Those choices are BPE's, and were left out."
            )
        symbols, end_of_word, ties = "characters", "", "first"
    split = split or default_split(algorithm, end_of_word)
    if end_of_word and split != "whitespace":
        raise TokenglassError("An end-of-word mark needs the split at white space.")
    if algorithm == "wordpiece" and split == "none":
        raise TokenglassError("WordPiece cuts words of up to 100 characters, so it needs a split.")
    if split not in SPLITS:
        split = _checked_pattern(split, guarded, notes)
    if special_tokens is not None:
        named = [special_tokens] if isinstance(special_tokens, str) else special_tokens
        special_tokens = tuple(dict.fromkeys(map(replace_lone_surrogates, filter(None, named))))
    marks = [end_of_word, *(special_tokens or ())]
    if len(marks) > limits.SPECIAL_TOKENS or max(map(len, marks)) > limits.SPECIAL_CHARACTERS:
        raise TokenglassError(
            f"There may be {limits.SPECIAL_TOKENS:,} special tokens, and each of them and the "
            f"end-of-word mark may have {limits.SPECIAL_CHARACTERS} characters."
        )
    rule: Ties = next((rule for rule in TIES if rule == ties), "lowest-id")
    mark, symbols = replace_lone_surrogates(end_of_word), symbols or "bytes"
    return Recipe(algorithm, split, symbols, mark, rule, special_tokens, whole_words, tuple(notes))


def _check(what: str, value: str, known: Mapping[str, str]) -> None:
    if value not in known:
        raise TokenglassError(
            f"There is no {what} called {value[:40]!r}. Choose from {', '.join(known)}."
        )


def _checked_pattern(typed: str, guarded: bool, notes: list[str]) -> str:
    if known := split_patterns.known_form(typed):
        return known
    if set(typed).isdisjoint("\\[|(.+*?{ "):
        raise TokenglassError(
            f"There is no split called {typed[:40]!r}. Choose from {', '.join(SPLITS)}, or give "
            "a regular expression."
        )
    pattern = typed_patterns.portable(replace_lone_surrogates(typed))
    if typed_patterns.can_match_nothing(pattern):
        raise TokenglassError("This pattern can match no characters at all. Use + in place of *.")
    if guarded:
        unbounded, pattern = pattern, typed_patterns.bounded_split(pattern)
        if pattern != unbounded:
            notes.append(
                "So that no text can make the pattern slow, each repeat that may have to go back "
                f"stops at {limits.SPLIT_PATTERN_RUN}. The command line has no such limit."
            )
    typed_patterns.compile_typed(pattern)
    return pattern

"""The patterns by which well-known tokenisers split text before BPE.

Each is spelled as in a tokenizer.json, in a syntax that tiktoken reads too. They come from their
makers' files: OpenAI's tiktoken, Meta's llama-models, Alibaba's dashscope and Mistral's Tekken;
and DeepSeek's and Qwen3.5's from llama.cpp.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import regex

from ...errors import TokenglassError

if TYPE_CHECKING:
    import tokenizers
    from tokenizers.pre_tokenizers import PreTokenizer

# After a tokeniser's name, it says which split to use.
SPLIT_SUFFIX = "#split="
SPLIT_ASSUMED = (
    "Its files do not say how text is split. GPT-2's pattern is used, as every merge fits it."
)

CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"

GPT2 = rf"'s|'t|'re|'ve|'m|'ll|'d| ?\p{{L}}+| ?\p{{N}}+|{_SIGNS}|\s+(?!\S)|\s+"
LLAMA3 = rf"{CONTRACTION}|{_LEAD}\p{{L}}+|\p{{N}}{{1,3}}|{_SIGNS}[\r\n]*|{_SPACES}"
QWEN = LLAMA3.replace("{1,3}", "")
# Qwen3.5 keeps combining marks with their letters.
QWEN_WITH_MARKS = QWEN.replace(r"?\p{L}+", r"?[\p{L}\p{M}]+").replace(r"\s\p{L}", r"\s\p{L}\p{M}")
O200K = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{CONTRACTION}?|{_LEAD}{_UPPER}+{_LOWER}*{CONTRACTION}?"
    rf"|\p{{N}}{{1,3}}|{_SIGNS}[\r\n/]*|{_SPACES}"
)
TEKKEN = O200K.replace(f"{CONTRACTION}?", "").replace("{1,3}", "")
# It is Llama 3's, except that white space at the text's end stays together.
CL100K = LLAMA3.replace(r"\s*[\r\n]+", r"\s+\z|\s*[\r\n]+")

_EACH_DIGIT = r"\p{N}"
_DEEPSEEK = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|"
    + _SPACES,
)
_WELL_KNOWN = {GPT2, CL100K, O200K, LLAMA3, QWEN, QWEN_WITH_MARKS, TEKKEN}


@dataclass(frozen=True)
class Split:
    """Says how text is prepared for BPE, which a vocabulary's file may leave out."""

    # Each splits what the one before has left.
    patterns: tuple[str, ...]
    # Whether the text is first normalised to NFC.
    nfc: bool = False
    # Whether a pre-token that is in the vocabulary is taken whole, as tiktoken always does.
    whole_words: bool = False

    def around(
        self, model: "tokenizers.models.Model", prefix_space: bool = False
    ) -> "tokenizers.Tokenizer":
        """Build the byte-level tokeniser that splits text in this way for a BPE model."""
        from tokenizers import Tokenizer, decoders, normalizers

        library = Tokenizer(model)
        if self.nfc:
            library.normalizer = normalizers.NFC()
        library.pre_tokenizer = self.pre_tokenizer(prefix_space)
        library.decoder = decoders.ByteLevel()
        return library

    def pre_tokenizer(self, prefix_space: bool) -> "PreTokenizer":
        from tokenizers import Regex, pre_tokenizers

        # GPT-2's pattern is built into the ByteLevel stage, which comes last.
        ends_with_gpt2 = self.patterns[-1] == GPT2
        stages = [
            pre_tokenizers.Digits(individual_digits=True)
            if pattern == _EACH_DIGIT
            else pre_tokenizers.Split(Regex(pattern), "isolated")
            for pattern in (self.patterns[:-1] if ends_with_gpt2 else self.patterns)
        ]
        spelling = pre_tokenizers.ByteLevel(prefix_space, use_regex=ends_with_gpt2)
        return pre_tokenizers.Sequence([*stages, spelling]) if stages else spelling


# The names by which a user can say which one a file needs.
NAMED_SPLITS = {
    "gpt2": Split((GPT2,)),
    "cl100k": Split((CL100K,), whole_words=True),
    "o200k": Split((O200K,), whole_words=True),
    "llama3": Split((LLAMA3,), whole_words=True),
    "llama4": Split((O200K,), whole_words=True),
    "qwen": Split((QWEN,), nfc=True),
    "qwen3.5": Split((QWEN_WITH_MARKS,), nfc=True),
    "tekken": Split((TEKKEN,), whole_words=True),
    "smollm": Split((_EACH_DIGIT, GPT2)),
    "deepseek": Split(_DEEPSEEK),
}


class SplitUnknown(TokenglassError):
    """A tokeniser's files do not give its split pattern, so the user must name one."""

    def __init__(self, name: str, pattern_name: str | None = None) -> None:
        self.question = (
            f"{name} splits text by a pattern called {pattern_name[:40]!r}, which Tokenglass does "
            "not know."
            if pattern_name
            else f"{name} does not say by which pattern text is split before BPE, and it is not a "
            "file that Tokenglass knows."
        )

    def __str__(self) -> str:
        return (
            f"{self.question} Put {SPLIT_SUFFIX}NAME after its name, where NAME is one of "
            f"{', '.join(NAMED_SPLITS)}, or the pattern itself."
        )


def check_no_split(name: str, split: Split | None) -> None:
    """Refuse a split that the user named for a tokeniser whose files give their own."""
    if split:
        raise TokenglassError(f"{name} has its own way of splitting text. Name no split pattern.")


def split_named(name: str) -> Split:
    """Look up one of the `NAMED_SPLITS`, or take `name` as a regular expression."""
    if name in NAMED_SPLITS:
        return NAMED_SPLITS[name]
    if set(name).isdisjoint("\\[|"):
        raise TokenglassError(
            f"There is no split pattern called {name[:80]!r}. Use {', '.join(NAMED_SPLITS)}, or "
            "a regular expression."
        )
    return Split((name,))


# tiktoken spells two of them so as to run faster.
_SPELLINGS = {
    r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s": GPT2,
    (
        r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
        r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
    ): CL100K,
}


def known_form(pattern: str) -> str | None:
    """Give a well-known pattern as it is spelled here, or None for any other.

    In all of them, a space after anything but white space starts a new pre-token.
    """
    return pattern if pattern in _WELL_KNOWN else _SPELLINGS.get(pattern)


def compiled(pattern: str) -> "regex.Pattern[str]":
    """Compile a pattern for Python, with white space and the end of text as Rust has them."""
    pattern = (known_form(pattern) or pattern).replace(r"\z", r"\Z")
    pattern = pattern.replace(r"\s", r"\p{White_Space}").replace(r"\S", r"\P{White_Space}")
    return regex.compile(pattern)

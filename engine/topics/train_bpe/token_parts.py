"""The parts that the pictures of training share: tokens, the vocabulary and the text."""

from collections.abc import Sequence
from itertools import islice

from ...pictures import parts
from ...pictures.parts import Chip, Inline, Part, counted
from ...pictures.picture import footer
from .corpus import Corpus
from .recipe import SPLITS, TIES
from .splitting import splitter
from .steps import Learning
from .trained import Trained

_NEWEST_TOKENS = 48
# A larger alphabet is summed up, not listed.
_LISTED_ALPHABET = 16
_LISTED_WORDS = 8
_LISTED_WORD_CHARACTERS = 40
_LABEL_CHARACTERS = 40


def token_chip(trained: Trained, token: bytes) -> Chip:
    """Draw a token. One that is not in the final vocabulary has no colour."""
    label = trained.label(token)
    if len(label) > _LABEL_CHARACTERS:
        label = f"{label[:_LABEL_CHARACTERS]}…"
    return {"id": trained.id_of.get(token), "label": label}


def pair_chips(trained: Trained, left: bytes, right: bytes) -> Inline:
    return [token_chip(trained, left), " + ", token_chip(trained, right)]


def vocabulary_parts(
    trained: Trained, learned: Sequence[bytes], *, newest: bool = True
) -> list[Part]:
    """Draw the alphabet and the learned tokens: of many, the newest or else the first."""
    shown = learned[-_NEWEST_TOKENS:] if newest else learned[:_NEWEST_TOKENS]
    noun = "byte" if trained.recipe.is_byte_level else "character"
    start = [parts.plain_chip(counted(trained.alphabet, noun))]
    if trained.alphabet <= _LISTED_ALPHABET:
        start = [token_chip(trained, token) for token in trained.tokens[: trained.alphabet]]
    chips = [token_chip(trained, token) for token in shown]
    if left_out := len(learned) - len(shown):
        more = parts.plain_chip(f"{left_out:,} {'earlier' if newest else 'more'}")
        chips.insert(0 if newest else len(chips), more)
    size = counted(trained.alphabet + len(learned), "token")
    specials = f", and {len(trained.special_tokens):,} special" if trained.special_tokens else ""
    return [
        parts.heading(f"Vocabulary: {size}{specials}"),
        parts.chips(start + chips),
    ]


def shown_words(corpus: Corpus) -> list[str]:
    """List the words whose cuts the animation shows: the text's first, or those of a list."""
    if corpus.has_counts:
        return [word[:_LISTED_WORD_CHARACTERS] for word in islice(corpus.words, _LISTED_WORDS)]
    return list(splitter(corpus.recipe)(corpus.sample))


def corpus_parts(learning: Learning, heading: str, cuts: Sequence[Sequence[bytes]]) -> list[Part]:
    """Draw the words of `shown_words` as they are cut, with their counts if they came with any."""
    corpus = learning.corpus
    chips = [[token_chip(learning.trained, token) for token in cut] for cut in cuts]
    if corpus.has_counts:
        is_whole = len(cuts) == len(corpus.words)
        drawn = parts.table(["Word", "Count"], zip(chips, corpus.words.values(), strict=False))
    else:
        is_whole, drawn = corpus.is_sample_whole, parts.chips(one for row in chips for one in row)
    heading += "" if is_whole else ". This is only its start:"
    return [parts.heading(heading), drawn]


def source_of(learning: Learning) -> str:
    """Make the footer, which names the choices and the corpus."""
    corpus, recipe = learning.corpus, learning.corpus.recipe
    made = f"{'byte-level ' if recipe.is_byte_level else ''}{recipe.name}, trained here"
    choices = {
        "split": recipe.split if recipe.split in SPLITS else "a pattern",
        "ties": TIES[recipe.ties].lower() if recipe.algorithm == "bpe" else "",
    }
    if any(map(learning.passed_over, range(len(learning.candidates)))):
        choices["merges"] = "as published, not all by score"
    if corpus.file_names:
        return footer(tokenizer=made, **choices, files=", ".join(corpus.file_names[:5]))
    text = corpus.sample + ("" if corpus.is_sample_whole else "…")
    return footer(tokenizer=made, prompt=None if corpus.has_counts else text, **choices)

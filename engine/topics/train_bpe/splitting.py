"""Split a text into words as a recipe says: for training, and in a tokenizer.json."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from ...progress import Progress, ignore_progress
from ...tokenizers.browser import in_browser
from ...tokenizers.browser.encoder_table import table_of_splits
from ...tokenizers.text.split_patterns import CL100K, GPT2, O200K, compiled, known_form
from ...tokenizers.text.typed_patterns import compile_typed
from .recipe import Recipe

Splitter = Callable[[str], Iterable[str]]

_NAMED_PATTERNS = {"gpt2": GPT2, "cl100k": CL100K, "o200k": O200K}
_PUNCTUATION = r"!-/:-@\[-`{-~\p{P}"
_MATCHES_BETWEEN_REPORTS = 5_000
# The stage that spells bytes as letters, and back.
BYTE_LEVEL = {
    "type": "ByteLevel",
    "add_prefix_space": False,
    "trim_offsets": True,
    "use_regex": False,
}


def splitter(recipe: Recipe, progress: Progress = ignore_progress) -> Splitter:
    """Make the function that splits a text, which must hold no special token."""
    if recipe.split == "none":
        return lambda text: [text]
    if recipe.split == "bert":
        return compiled(rf"[{_PUNCTUATION}]|[^\s{_PUNCTUATION}]+").findall
    if recipe.split == "whitespace":
        words = compiled(r"\S+" if recipe.drops_spaces else r"\S+|\s").findall
        return (lambda text: [f"{word} " for word in words(text)]) if recipe.end_of_word else words
    pattern = _NAMED_PATTERNS.get(recipe.split, recipe.split)
    if not known_form(pattern):
        return partial(_matches_and_gaps, pattern, progress)
    if browser := in_browser.browser:  # it compiles these patterns many times faster than Python
        table = table_of_splits([pattern], browser.split_classes.__getitem__)
        encoder = browser.new_encoder(json.dumps(table))
        return lambda text: json.loads(encoder.splitJson(text))
    return compiled(pattern).findall


def splits_at_spaces(recipe: Recipe) -> bool:
    """Tell whether a space after anything but white space always starts a new word."""
    return recipe.split in ("bert", "whitespace", *_NAMED_PATTERNS) or bool(
        known_form(recipe.split)
    )


def stages(recipe: Recipe) -> dict[str, Any]:
    """Give the normaliser and the pre-tokeniser that split as `splitter` does."""
    normalizer, splits = None, []
    if recipe.end_of_word:
        # The file's own `end_of_word_suffix` is glued to the last letter, where the textbooks'
        # mark is a symbol of its own. So a space is put after each word, and stays with it.
        normalizer = {"type": "Replace", "pattern": {"Regex": r"(?<=\S)(?!\S)"}, "content": " "}
        splits = [_split(r"\S+ ") | {"behavior": "Removed", "invert": True}]
    elif recipe.split == "bert":
        splits = [{"type": "BertPreTokenizer"}]
    elif recipe.split == "whitespace":
        splits = [{"type": "WhitespaceSplit"} if recipe.drops_spaces else _split(r"\s")]
    elif recipe.split != "none":
        splits = [_split(_NAMED_PATTERNS.get(recipe.split, recipe.split))]
    if recipe.is_byte_level:
        splits.append(BYTE_LEVEL)
    in_turn = {"type": "Sequence", "pretokenizers": splits}
    pre_tokenizer = in_turn if len(splits) > 1 else next(iter(splits), None)
    return {"normalizer": normalizer, "pre_tokenizer": pre_tokenizer}


def _split(pattern: str) -> dict[str, Any]:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}


def _matches_and_gaps(pattern: str, progress: Progress, text: str) -> Iterator[str]:
    """Give the pattern's matches, and the text between them, which would otherwise be lost."""
    done = 0
    # The second choice ends each search after one character, so that the work can be stopped.
    for number, match in enumerate(compile_typed(rf"({pattern})|[\s\S]").finditer(text), 1):
        if number % _MATCHES_BETWEEN_REPORTS == 0:
            progress("Splitting characters", match.start(), len(text))
        if word := match[1]:
            if done < match.start():
                yield text[done : match.start()]
            yield word
            done = match.end()
    if done < len(text):
        yield text[done:]

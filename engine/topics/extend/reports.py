"""The question of extending a tokeniser: how much shorter does its text get?"""

from functools import partial
from typing import Any

from ... import limits
from ...errors import TokenglassError
from ...models.similarity import RARE_BELOW
from ...notes import Note
from ...pictures import bars, parts, plots
from ...pictures.parts import Inline, counted, percent, strong
from ...pictures.picture import Picture, footer
from ...progress import Progress, ignore_progress
from ...questions import defaults
from ...questions.report import Report
from ...questions.texts import tokenizer_notes
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.byte_level import unicode_to_bytes
from ...tokenizers.text.labels import label_of
from .comparison import Extension, extend_tokenizer
from .corpus import Corpus

_TOKENS_SHOWN = 24


def extend(
    tokenizer: Tokenizer,
    corpus: Corpus,
    *,
    add: int = defaults.ADDED_TOKENS,
    progress: Progress = ignore_progress,
) -> Report[Extension]:
    """Continue a tokeniser's merges on a corpus, and compare that with adding whole words."""
    if not 1 <= add <= (most := limits.TOKENIZER_ENTRIES - tokenizer.size):
        raise TokenglassError(f"Ask for 1 to {most:,} new tokens, not {add:,}.")
    result = extend_tokenizer(tokenizer, corpus, add, progress)
    return Report(
        result,
        _answer(result),
        pictures={"extended": partial(_picture, result)},
        notes=[*corpus.notes, *_notes(result, add), *tokenizer_notes(tokenizer)],
        details=[_about_whole_words(result)] if result.whole_words.added else [],
        data=partial(_data, result),
    )


def _text_name(result: Extension) -> str:
    return "held-out" if result.is_held_out else "training"


def _share(result: Extension, tokens: int) -> str:
    return percent(tokens / result.tokens_before if result.tokens_before else 1)


def _answer(result: Extension) -> Inline:
    name, continued = result.original.name, result.continued
    if not continued.added:
        return f"There is nothing to add: {name} already has one token for each word of this text."
    merges, text = counted(continued.added, "more merge"), f"the {_text_name(result)} text"
    if continued.tokens == result.tokens_before:
        return f"Extending {name} saves nothing here: {text} is as long after {merges}."
    return [
        f"Extending {name} shortens {text}: after {merges}, it takes ",
        strong(_share(result, continued.tokens)),
        " of the tokens that it did.",
    ]


def _about_whole_words(result: Extension) -> str:
    words = result.whole_words
    longer = f", and makes {counted(words.longer_words, 'word')} longer" * bool(words.longer_words)
    return (
        f"Adding the {counted(words.added, 'commonest word')} with add_tokens instead leaves "
        f"{_share(result, words.tokens)}{longer}."
    )


def _notes(result: Extension, asked: int) -> list[Note]:
    notes: list[Note] = []
    added = result.continued.added
    if 0 < added < asked:
        notes.append(
            f"It stopped after {counted(added, 'merge')} of {asked:,}: no pair is left in the "
            "training text. Give it more text to learn more."
        )
    if not result.is_held_out:
        notes.append("No text was held out, so the figures flatter both methods.")
    if rare := sum(token.count < RARE_BELOW for token in result.new_tokens):
        notes.append(
            f"The training text uses {rare:,} of the {counted(added, 'new token')} fewer than "
            f"{RARE_BELOW} times. Fine-tuning on it alone would hardly train their rows."
        )
    return notes


def _picture(result: Extension) -> Picture:
    continued, words = result.continued, result.whole_words
    rows = [
        ("As it was", 0, result.tokens_before, 0),
        ("Whole words added", words.added, words.tokens, words.longer_words),
        ("Merges continued", continued.added, continued.tokens, continued.longer_words),
    ]
    colours = [plots.GREY, plots.ORANGE, plots.BLUE]
    measure = f"{_text_name(result)} tokens"
    lengths = [(name, tokens) for name, _, tokens, _ in rows]
    drawn = [bars.counts(lengths, "Tokeniser", colours, measure.capitalize())]
    if first := result.new_tokens[:_TOKENS_SHOWN]:
        labels = (label_of(unicode_to_bytes(token.left + token.right)) for token in first)
        chips = [
            parts.Chip(id=token.id, label=label) for token, label in zip(first, labels, strict=True)
        ]
        drawn += [parts.heading("The first new tokens"), parts.chips(chips)]
    return Picture(
        [
            f"Continued merges leave {_share(result, continued.tokens)} of the tokens, and "
            f"whole words leave {_share(result, words.tokens)}"
        ],
        drawn,
        footer(tokenizer=result.original.name, new_tokens=f"{continued.added:,}"),
        ["tokeniser", "added", measure, "longer words"],
        rows,
    )


def _data(result: Extension) -> dict[str, Any]:
    def held_out(tokens: int) -> int:
        return tokens if result.is_held_out else 0

    return {
        "added": result.continued.added,
        "held_out": {
            "before": held_out(result.tokens_before),
            "after": held_out(result.continued.tokens),
            "with_add_tokens": held_out(result.whole_words.tokens),
        },
        "tokens": [
            {
                "id": token.id,
                "bytes": unicode_to_bytes(token.left + token.right).hex(),
                "pieces": list(token.pieces),
                "count": token.count,
            }
            for token in result.new_tokens
        ],
    }

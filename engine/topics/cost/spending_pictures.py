"""Where one text's tokens go."""

from collections.abc import Sequence

from ... import limits
from ...bpe.truncation import excerpt
from ...pictures import bars, parts, plots
from ...pictures.parts import Inline, counted, percent
from ...pictures.picture import Picture, footer
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import label_of
from .spending import Spending, spending

_SHOWN = 7
_EXPORTED = 1000


def spending_picture(
    tokenizer: Tokenizer, text: str, file_name: str = "", characters: int = 0
) -> Picture:
    """Draw the costliest lines and words, from the start of the text if it is long.

    `characters` is the whole text's length, where `text` is only its start.
    """
    characters = characters or len(text)
    start = excerpt(text, limits.ITEMISED_CHARACTERS)
    spent = spending(tokenizer, start)
    lines = [
        (f"{number}: {label_of(line[:60].encode())}", count)
        for number, line, count in spent.lines[:_SHOWN]
    ]
    words = [
        ((f"{times} × " if times > 1 else "") + label_of(word[:60].encode()), count)
        for word, times, count in spent.words[:_SHOWN]
    ]
    columns = [
        [parts.heading(f"The costliest {noun.lower()}s"), bars.counts(rows, noun, colour)]
        for noun, rows, colour in (("Line", lines, plots.BLUE), ("Word", words, plots.ORANGE))
        if rows
    ]
    rows: list[Sequence[Inline]] = [
        (f"line {number}", line[:200], 1, count) for number, line, count in spent.lines[:_EXPORTED]
    ]
    rows += [("word", word[:200], times, count) for word, times, count in spent.words[:_EXPORTED]]
    is_whole = len(start) == characters
    credit = footer(
        tokenizer=tokenizer.name,
        prompt=None if file_name else text,
        source=file_name,
        uses="" if is_whole else f"the first {len(start):,} of {characters:,} characters",
    )
    return Picture(
        _title(spent, is_whole),
        [parts.columns(*columns)] if columns else [],
        credit,
        ["what", "text", "times", "tokens"],
        rows,
        main=True,
    )


def _title(spent: Spending, is_whole: bool) -> list[Inline]:
    tokens = counted(spent.tokens, "token")
    if not spent.tokens:
        return ["This text takes no tokens" if is_whole else "The text's start takes no tokens"]
    if not spent.words:
        return [f"White space takes all of the {'' if is_whole else 'first '}{tokens}"]
    word, times, count = spent.words[0]
    short = word if len(word) <= 40 else f"{word[:40]}…"
    used = f" used {times:,} times," if times > 1 else ""
    share = f"{percent(count / spent.tokens)} of {'' if is_whole else 'the first '}{tokens}"
    return ["The costliest word, ", parts.quote(label_of(short.encode())), f",{used} takes {share}"]

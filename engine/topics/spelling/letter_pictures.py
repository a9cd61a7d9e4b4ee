"""A word as we see it and as a model gets it."""

from collections.abc import Sequence

from ...pictures import grid, parts
from ...pictures.kinds.grid import GridCell
from ...pictures.parts import Inline, Part, counted, quote
from ...pictures.picture import Picture, footer
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import label_of
from ...tokenizers.text.letters import letters_of
from .letters import Occurrence, WordTokens, occurrences_of, shared_tokens

_SIDE_BY_SIDE_LETTERS = 11
_ALL_IN_VIEW = "no token hides a letter"
_SPELLED_OUT = {
    "inside": "some letters still share a token",
    "lost": "some letters are dropped or replaced",
    "split": "some letters are split across tokens",
}


def finding(word: WordTokens, letter: str) -> list[Inline]:
    """Say whether the model can see each copy of the chosen letter as a token by itself."""
    if not word.copies:
        return ["There is no ", quote(letter), " in ", quote(word.text), "."]
    hidden = word.copies - word.alone
    if not hidden:
        ending = f": {'it is' if word.copies == 1 else 'each is'} a token by itself."
        seen = parts.strong("can see")
        return ["The model ", seen, " every ", quote(letter), " in ", quote(word.text), ending]
    clauses = [
        _clause(alike, word.copies)
        for how in ("inside", "split", "lost")
        if (alike := [one for one in word.occurrences if one.how == how])
    ]
    is_only_split = all(one.how in ("alone", "split") for one in word.occurrences)
    return [
        "The model ",
        parts.strong("cannot see"),
        " the " if word.copies == 1 else " any " if hidden == word.copies else " every ",
        quote(letter),
        " in ",
        quote(word.text),
        f"{' in one piece' if is_only_split else ''}: {', and '.join(clauses)}.",
    ]


def _clause(alike: Sequence[Occurrence], total: int) -> str:
    """Say what became of some of the `total` copies of a letter, which all fared alike."""
    if total == 1:
        subject = "it is"
    elif len(alike) == total:
        subject = "both are" if total == 2 else f"all {total} are"
    else:
        subject = f"{len(alike)} of the {total} {'is' if len(alike) == 1 else 'are'}"
    if alike[0].how == "inside":
        return f"{subject} hidden inside {'a longer token' if len(alike) == 1 else 'longer tokens'}"
    if alike[0].how == "lost":
        return f"{subject} dropped or replaced by the tokeniser"
    sizes = " or ".join(map(str, sorted({one.tokens for one in alike})))
    return f"{subject} split across {sizes} tokens{' each' if len(alike) > 1 else ''}"


def words_picture(tokenizer: Tokenizer, words: Sequence[WordTokens]) -> Picture:
    """Draw each word as its letters, as its tokens and as the ids that a model gets."""
    shown = [_letters(word) for word in words]
    if len(words) == 2 and max(len(word.text) for word in words) <= _SIDE_BY_SIDE_LETTERS:
        shown = [parts.columns(*([one] for one in shown))]
    if len(words) > 1:
        shared = len(shared_tokens(*words[:2]))
        pair: Inline = [quote(words[0].text), " and ", quote(words[1].text)]
        sharing = f" share {counted(shared, 'token') if shared else 'no token'}."
        shown.append(parts.text(pair, sharing, style="quiet"))
    noun = "letter" if all(x[0].isalpha() for x in letters_of(words[0].text)) else "character"
    letters, ids = counted(words[0].letters, noun), counted(len(words[0].ids), "number")
    title: list[Inline] = [f"We see {letters} in ", quote(words[0].text), f"; the model gets {ids}"]
    return Picture(title, shown, *_source_and_data(tokenizer, words), main=True)


def spelled_out_picture(tokenizer: Tokenizer, word: WordTokens, apart: WordTokens) -> Picture:
    """Draw the tokens of a word that has spaces between its letters."""
    fates = {
        occurrence.how
        for part in apart.parts
        for letter in letters_of("".join(part.letters))
        for occurrence in occurrences_of(tokenizer, part.ids, letter, 1)
    }
    claim = next((words for how, words in _SPELLED_OUT.items() if how in fates), _ALL_IN_VIEW)
    title = (
        f"With spaces between the letters, {claim}: "
        f"{counted(len(apart.ids), 'token')} in place of {len(word.ids)}"
    )
    return Picture([title], [_letters(apart, seen=False)], *_source_and_data(tokenizer, [apart]))


def _letters(word: WordTokens, *, seen: bool = True) -> Part:
    cells: list[GridCell] = []
    spans = []
    for part in word.parts:
        first, space = len(cells), ""
        for place, (letter, copies) in enumerate(zip(part.letters, part.copies, strict=True), 1):
            label = label_of(letter.encode())
            if letter == " " and place < len(part.letters):
                space += label  # a space shares the column of the letter that it leads
            else:
                cells.append(grid.cell(len(cells), space + label, highlight=copies > 0))
                space = ""
        if part.ids:
            spans.append((first, len(cells) - 1, part.ids))
    rows = [
        grid.row("We see", cells),
        grid.row("Tokens", cells, (grid.box(*span) for span in spans)),
        grid.row("It gets", (), (grid.box(*span, opaque=True) for span in spans)),
    ]
    pieces = ", ".join(
        f"{''.join(part.letters)} is {' '.join(map(str, part.ids))}" for part in word.parts
    )
    return grid.grid(rows if seen else rows[1:], f"{word.text}: {pieces}", large=True)


def _source_and_data(
    tokenizer: Tokenizer, words: Sequence[WordTokens]
) -> tuple[str, list[str], list[Sequence[Inline]]]:
    rows: list[Sequence[Inline]] = [
        (word.text, "".join(part.letters), " ".join(map(str, part.ids)), sum(part.copies))
        for word in words
        for part in word.parts
    ]
    source = footer(tokenizer=tokenizer.name, prompt="\n".join(word.text for word in words))
    return source, ["word", "letters", "ids", "marked letters"], rows

"""Digits in place-value columns under their token boundaries, and the map of 0 to 9,999."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate

from ...pictures import grid, parts, plots
from ...pictures.kinds.grid import GridRow
from ...pictures.parts import Inline, Part, counted, percent
from ...pictures.picture import Picture, footer
from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer
from .digits import MAPPED_NUMBERS, CutNumber, NumberCuts, line_up, misleading_decimals, number_map

_PLACE_NAMES = {
    0: "1",
    1: "10",
    2: "100",
    3: "1,000",
    4: "10k",
    5: "100k",
    6: "1M",
    -1: "0.1",
    -2: "0.01",
}
# By kind: bit 0 is a boundary before the units, bit 1 before the tens, bit 2 before the hundreds.
_KINDS = ("1234", "123|4", "12|34", "12|3|4", "1|234", "1|23|4", "1|2|34", "1|2|3|4")
_KIND_COLOURS = (
    "#0b4f8a",
    plots.GREEN,
    "#56b4e9",
    plots.ORANGE,
    plots.RED,
    "#f0e442",
    plots.PINK,
    plots.GREY,
)


def _finding(numbers: Sequence[CutNumber]) -> str:
    """Say whether the token boundaries respect place value."""
    if len(numbers) == 1:
        if len(numbers[0].pieces) == 1:
            return f"{numbers[0].text} stays in one piece"
        return f"{numbers[0].text} is cut into {len(numbers[0].pieces)} pieces: {numbers[0]}"
    if trap := misleading_decimals(numbers):
        smaller, larger = trap
        ends = f"{smaller.pieces[-1].text} looks larger than {larger.pieces[-1].text}"
        if smaller.negative:
            return f"{smaller.text} is nearer to zero than {larger.text}, but as tokens {ends}"
        return f"{smaller.text} is less than {larger.text}, but as tokens {ends}"
    if line_up(numbers):
        return f"The tokens of these {len(numbers)} numbers line up by place value"
    return f"The tokens of these {len(numbers)} numbers do not line up by place value"


def in_short(numbers: Sequence[CutNumber]) -> list[Inline]:
    """Write the sentence that shows each number as its tokens."""
    sentence: list[Inline] = []
    for number in numbers:
        if sentence:
            sentence.append(" and " if number is numbers[-1] else ", ")
        pieces: list[parts.Chip] = [
            {"id": p.ids[-1] if p.ids else None, "label": _visible(p.text)} for p in number.pieces
        ]
        sentence += [f"{number.text} as ", pieces]
    return ["A model sees ", *sentence, "."]


def places_picture(tokenizer: Tokenizer, numbers: Sequence[CutNumber], text: str) -> Picture:
    """Draw the numbers in place-value columns, with a box round each token."""
    boxes = "Each box is one token."
    if any(len(piece.ids) > 1 for number in numbers for piece in number.pieces):
        boxes = "Each box is one token, or several where it has several ids."
    ambiguities = dict.fromkeys(filter(None, (number.notation.ambiguity for number in numbers)))
    return Picture(
        [_finding(numbers)],
        [
            place_grid(numbers, large=True),
            parts.legend(f"{boxes} Columns are place values."),
            *(parts.text(sentence, style="note") for sentence in ambiguities),
        ],
        footer(tokenizer=tokenizer.name, prompt=text),
        ["number", "token", "ids"],
        [
            (n.text, piece.text, " ".join(map(str, piece.ids)))
            for n in numbers
            for piece in n.pieces
        ],
        main=True,
    )


def recut_picture(cuts: Mapping[str, Sequence[CutNumber]], text: str) -> Picture:
    """Draw the same numbers as each rule or tokeniser in `cuts` cuts them, side by side."""
    aligned = [name for name, numbers in cuts.items() if line_up(numbers)]
    columns = [
        [
            parts.heading(name),
            place_grid(numbers),
            parts.legend(
                counted(sum(number.tokens for number in numbers), "token"),
                "" if len(numbers) < 2 else ", lined up" if name in aligned else ", not lined up",
            ),
        ]
        for name, numbers in cuts.items()
    ]
    different = len({tuple(map(str, numbers)) for numbers in cuts.values()})
    title = f"The same digits are cut in {different} different ways"
    if different == 1:
        title = f"All {len(cuts)} rules and tokenisers cut these digits alike"
    elif len(next(iter(cuts.values()))) > 1:
        title += f"; {len(aligned)} of the {len(cuts)} rules keep the columns lined up"
    rows = [(name, n.text, str(n)) for name, numbers in cuts.items() for n in numbers]
    return Picture(
        [title],
        [parts.columns(*columns)],
        footer(prompt=text),
        ["cut by", "number", "tokens"],
        rows,
    )


def place_grid(numbers: Sequence[CutNumber], *, large: bool = False) -> Part:
    """Lay the numbers out so that digits of the same place value share a column."""
    spots = [_spots(number) for number in numbers]
    order = sorted({spot for row in spots for spot in row}, reverse=True)
    spare = int(any(number.pieces[0].before for number in numbers))
    column_of = {spot: column for column, spot in enumerate(order, spare)}
    rows = [_row(n, [column_of[s] for s in row]) for n, row in zip(numbers, spots, strict=True)]
    headings = [""] * spare + [_place_name(int(spot)) if spot % 1 == 0 else "" for spot in order]
    description = ", ".join(" then ".join(piece.text for piece in n.pieces) for n in numbers)
    return grid.grid(rows, description, headings=headings, large=large)


@cached_on_owner()
def map_picture(tokenizer: Tokenizer) -> Picture:
    """Draw a square for each number from 0 to 9,999, coloured by where it is cut."""
    bare, spaced = (number_map(tokenizer, leading_space=space) for space in (False, True))
    changed = sum(a != b for a, b in zip(bare.patterns, spaced.patterns, strict=True))
    effect = f"changes the cut of {changed:,}" if changed else "never changes the cut"
    return Picture(
        [
            f"{_share_of_numbers(bare.whole).capitalize()} from 0 to 9,999 stay in one token, "
            f"and a space in front {effect}"
        ],
        [
            parts.columns(_map("With nothing in front", bare), _map("After a space", spaced)),
            parts.legend(
                "One square for each number, a hundred to a row. Colour shows between which "
                "columns it is cut, so 12|3 is coloured like 123|4."
            ),
        ],
        footer(tokenizer=tokenizer.name),
        ["number", "with nothing in front", "after a space"],
        [(number, bare.cut(number), spaced.cut(number)) for number in range(MAPPED_NUMBERS)],
    )


def _share_of_numbers(count: int) -> str:
    if count == MAPPED_NUMBERS:
        return "all the numbers"
    if not count:
        return "none of the numbers"
    return f"only {count:,} of the numbers" if count < MAPPED_NUMBERS / 2 else f"{count:,} numbers"


def _spots(number: CutNumber) -> list[float]:
    """Give each character's place value. A separator is half a place below the digit before."""
    places = number.places
    signs, highest = next((at, place) for at, place in enumerate(places) if place is not None)
    spots = [highest + 0.5 + 0.1 * distance for distance in range(signs, 0, -1)]
    if number.text[:signs].endswith("."):  # .5 has its point where 0.5 has
        spots[-1] = highest + 0.5
    for place in places[signs:]:
        if place is None:
            spots.append(spots[-1] - (0.01 if spots[-1] % 1 else 0.5))
        else:
            spots.append(place)
    return spots


def _visible(text: str) -> str:
    return "".join("·" if character.isspace() else character for character in text)


def _row(number: CutNumber, columns: Sequence[int]) -> GridRow:
    cells = [grid.cell(column, c) for column, c in zip(columns, _visible(number.text), strict=True)]
    boxes, start = [], 0
    for piece in number.pieces:
        first, last = columns[start], columns[start + len(piece.text) - 1]
        start += len(piece.text)
        if piece.before:
            first -= 1
            cells.append(grid.cell(first, "·" if piece.before == " " else "…"))
        if piece.after:
            last += 1
            cells.append(grid.cell(last, "…"))
        boxes.append(grid.box(first, last, piece.ids))
    return grid.row(number.sign, cells, boxes)


def _place_name(place: int) -> str:
    return _PLACE_NAMES.get(place) or f"10{parts.superscript(place)}"


def _kind(pattern: Sequence[int]) -> int:
    """Find a cut's index in _KINDS, from the number of digits in each of its tokens."""
    digits_after_each_cut = accumulate(reversed(pattern[1:]))
    return sum(2 ** (digits - 1) for digits in digits_after_each_cut)


def _map(heading: str, mapped: NumberCuts) -> list[Part]:
    kinds = list(map(_kind, mapped.patterns))
    shares = {kind: count / len(kinds) for kind, count in Counter(kinds).most_common()}
    spoken = ", ".join(f"{percent(share)} like {_KINDS[kind]}" for kind, share in shares.items())
    drawn: Part = {
        "type": "number_map",
        "kinds": "".join(map(str, kinds)),
        "colours": _KIND_COLOURS,
        "description": f"{heading}: {spoken}",
    }
    labels, colours = ([names[kind] for kind in shares] for names in (_KINDS, _KIND_COLOURS))
    key = parts.shares([f"like {label}" for label in labels], list(shares.values()), colours)
    return [parts.heading(heading), drawn, key]

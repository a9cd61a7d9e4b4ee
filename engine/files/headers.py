"""Which of a table's first rows is its header, if any is?"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count

Cells = list[str]

ROWS_ABOVE_A_HEADER = 20

_NUMBER = re.compile(r"[-+$€£]?\d[\d .,:/%-]*")
# A number, a date or an identifier such as "A17".
_STARTS_WITH_A_FIGURE = re.compile(r"\S{0,20}\d")
_FULL_STOPS = tuple(".!。！।")
_QUESTION_MARKS = tuple("?？؟")
_WORDS_IN_A_NAME = 3


def filled(cells: Cells) -> int:
    """Count the cells that hold more than white space."""
    return sum(bool(cell.strip()) for cell in cells)


def has_a_name(cells: Cells, names: Collection[str]) -> bool:
    """Tell whether a row holds one of these names of columns, in any case."""
    wanted = {name.strip().casefold() for name in names if name.strip() and not name.isdigit()}
    return any(cell.strip().casefold() in wanted for cell in cells)


def titles_above(rows: Sequence[Cells], expected: Collection[str] = ()) -> int:
    """Count the rows above the table. They fill fewer cells than its header does.

    >>> titles_above([["Date:", "3 May", ""], ["id", "text", "language"], ["1", "Hi", "en"]])
    1
    """
    if not rows:
        return 0
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    needed = min(max(map(filled, rows)), 2)
    # pandas leaves the name of its index column empty.
    is_wide = (len(row) >= usual and (filled(row) >= needed or not row[0]) for row in rows)
    first = next((place for place, found in enumerate(is_wide) if found), 0)
    # Lines such as "Date:, 3 May" fill two cells, so it takes a wider row to show what they are.
    start = rows[:ROWS_ABOVE_A_HEADER]
    widest = max(range(len(start)), key=lambda place: filled(start[place]))
    pairs = [row for row in rows[first:widest] if filled(row) > 1]
    if pairs and not any(has_a_name(row, expected) for row in pairs):
        are_labelled = all(row[0].rstrip().endswith(":") for row in pairs)
        if are_labelled or has_a_name(rows[widest], expected):
            first = widest
    titles, header = rows[:first], rows[first]
    if not all(filled(title) < max(filled(header), 2) for title in titles):
        return 0
    # Under a line with no delimiter, a "header" that is spaced like prose is a row of prose.
    is_prose = any(len(title) < usual for title in titles) and any(c[:1] == " " for c in header)
    return 0 if is_prose and not has_a_name(header, expected) else first


def is_header(first: Cells, below: Sequence[Cells]) -> bool:
    """Guess whether the first row names the columns: it does, unless it is like the rows below.

    >>> is_header(["id", "What do you think?"], [["1", "Good."]])
    True
    >>> is_header(["1", "Lovely"], [["2", "It broke"]]), is_header(["Is it far?"], [["No."]])
    (False, False)
    """
    like_data = False
    for place, cell in enumerate(cell.strip() for cell in first):
        column = [row[place].strip() for row in below if place < len(row) and row != first]
        column = [value for value in column if value]
        for figure in (_NUMBER.fullmatch, _STARTS_WITH_A_FIGURE.match):
            if cell and column and all(map(figure, column)):
                if not figure(cell):
                    return True
                like_data = True
        is_a_category = cell in column and len(set(column)) * 2 <= len(column) + 1
        like_data |= is_a_category or _is_a_text(cell, column, alone=len(first) == 1)
    return not like_data


def column_names(header: Cells) -> list[str]:
    """Name each column: a blank by its place, and a repeat with a number that makes it unique."""
    names = [name.strip() or f"column {place}" for place, name in enumerate(header, 1)]
    taken, unique = set(names), []
    numbers: dict[str, Iterator[int]] = {}
    for name in names:
        if name in numbers:
            numbered = (f"{name} ({number})" for number in numbers[name])
            unique.append(next(one for one in numbered if one not in taken))
        else:
            numbers[name] = count(2)
            unique.append(name)
    return unique


def _is_a_text(cell: str, column: Sequence[str], *, alone: bool) -> bool:
    """Tell a sentence or JSON from a name. A form's question over its answers is a name."""
    if cell.endswith(_QUESTION_MARKS):
        return alone or any(value.endswith(_QUESTION_MARKS) for value in column)
    is_long = len(cell.split(maxsplit=50)) > _WORDS_IN_A_NAME * (1 if alone else 3)
    if cell.endswith(_FULL_STOPS):
        return is_long or not column or any(value.endswith(_FULL_STOPS) for value in column)
    return is_long or cell.startswith(("[", "{"))

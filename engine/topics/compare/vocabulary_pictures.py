"""Two vocabularies: what they share and what each has alone, by script and by length."""

from collections import Counter
from collections.abc import Callable, Mapping

from ...pictures import bars, parts
from ...pictures.parts import Part, counted, percent
from ...pictures.picture import Picture, footer
from ...pictures.plots import BLUE, GREY, ORANGE
from ...questions.report import Table
from ...tokenizers.text.labels import label_of
from .vocabularies import Overlap

Classes = Mapping[str, Mapping[str, int]]

_LENGTH_RANGES = {"1": "1"} | {
    str(length): f"{low} or {low + 1}" for low in (2, 4, 6, 8) for length in (low, low + 1)
}
_SCRIPTS_DRAWN = 5
_EXAMPLES = 7
_COLOURS = {"only_a": BLUE, "shared": GREY, "only_b": ORANGE}


def overlap_picture(found: Overlap) -> Picture:
    """Chart the shared and unique tokens by script and by length, with some examples."""
    a, b, counts = found.a, found.b, found.counts
    first, second = ("the first", "the second") if a.name == b.name else (a.name, b.name)
    names = {"only_a": f"Only {first}", "shared": "Shared", "only_b": f"Only {second}"}

    def chart(heading: str, label_title: str, classes: Classes) -> list[Part]:
        series = [
            bars.Series([row[group] for row in classes.values()], colour, names[group])
            for group, colour in _COLOURS.items()
        ]
        drawn = bars.on_one_scale(
            [bars.Chart(list(classes), series)],
            title="Tokens",
            label_title=label_title,
            unit=bars.COUNT,
        )
        return [parts.heading(heading), *drawn]

    stats = [(name, counts[group]) for group, name in names.items()]
    legend = (
        "Tokens are the same when their bytes are. A renumbered one is shared, with another id."
    )
    if any(len(one.id_of) < sum(map(bool, one.vocabulary)) for one in (a, b)):
        legend += " Tokens of one vocabulary with the same bytes, such as s and ##s, count once."
    if len(wordpieces := [one for one in (a, b) if one.algorithm == "WordPiece"]) == 1:
        legend += (
            f" {wordpieces[0].name} keeps no space before a word, so a word counts as shared only "
            "if the other has it with no space too."
        )
    main = list(found.by_script)[:_SCRIPTS_DRAWN]
    scripts = _merged(found.by_script, lambda script: script if script in main else "All others")
    lengths = _merged(found.by_length, lambda length: _LENGTH_RANGES.get(length, "10 or more"))
    charts = chart("By script", "Script", scripts), chart("By length", "Bytes", lengths)
    examples = [_examples(found, group, names[group]) for group in ("only_a", "only_b")]
    return Picture(
        [overlap_title(found)],
        [
            parts.stats(*stats, ("Renumbered", counts["renumbered"])),
            parts.columns(*charts),
            parts.columns(*examples),
            parts.legend(legend),
        ],
        footer(tokenizer=f"{a.name}, {b.name}"),
        ["by", "class", *counts],
        [
            (by, name, *row.values())
            for by, classes in (("script", found.by_script), ("length", found.by_length))
            for name, row in classes.items()
        ],
    )


def token_table(found: Overlap) -> Table:
    """List each token of either vocabulary, with its id in each."""
    columns = ["token", "bytes", "script", "length", "id_a", "id_b"]
    rows = [
        (label_of(one.data), one.data.hex(), one.script, len(one.data), one.id_a, one.id_b)
        for one in found.entries
    ]
    return Table(columns, rows)


def overlap_title(found: Overlap) -> str:
    shared, renumbered = found.counts["shared"], found.counts["renumbered"]
    smaller, larger = sorted((found.a, found.b), key=lambda tokenizer: len(tokenizer.id_of))
    if shared == len(found.entries):
        held = f"{found.a.name} and {found.b.name} have the same {counted(shared, 'token')}"
    else:
        share = percent(shared / len(smaller.id_of))
        held = f"{larger.name} has {share} of the tokens of {smaller.name}"
        if smaller.name == larger.name:
            held = f"The larger {larger.name} has {share} of the tokens of the smaller"
    if not shared:
        return held
    if not renumbered:
        return f"{held}, under the same ids"
    return f"{held}, but gives {percent(renumbered / shared)} of them other ids"


def _merged(classes: Classes, new_name: Callable[[str], str]) -> Classes:
    """Add up the counts of the classes that get the same new name."""
    merged: dict[str, Counter[str]] = {}
    for name, counts in classes.items():
        merged.setdefault(new_name(name), Counter()).update(counts)
    return merged


def _examples(found: Overlap, group: str, name: str) -> list[Part]:
    tokenizer = found.a if group == "only_a" else found.b
    ids = sorted(tokenizer.id_of[entry.data] for entry in found.entries if entry.group == group)
    spread = ids[:: len(ids) // _EXAMPLES or 1][:_EXAMPLES]
    return [
        parts.heading(f"{name}, for example" if len(spread) < len(ids) else name),
        parts.chips(parts.chips_of(tokenizer, spread))
        if ids
        else parts.text("None", style="quiet"),
    ]

"""Which way of writing the same data takes the fewest tokens: JSON, YAML or CSV?"""

import csv
import io
import json
from dataclasses import dataclass
from typing import Any

from ... import limits
from ...errors import TokenglassError
from ...files.tables import cell_text
from ...pictures import bars, parts, plots
from ...pictures.parts import counted
from ...pictures.picture import Picture, footer
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.clusters import clusters_of

_DRAWN_CHARACTERS = 400


@dataclass(frozen=True)
class Written:
    format: str
    text: str
    tokens: int


def written_each_way(tokenizer: Tokenizer, text: str) -> list[Written]:
    """Rewrite JSON as indented and compact JSON, as YAML, and as CSV if it is a table."""
    import yaml

    if len(text) > limits.DATA_FORMAT_CHARACTERS:
        raise TokenglassError(
            f"Formats are compared for up to {limits.DATA_FORMAT_CHARACTERS:,} characters."
        )
    try:
        data = json.loads(text)
        texts = {
            "Indented JSON": json.dumps(data, ensure_ascii=False, indent=2),
            "Compact JSON": json.dumps(data, ensure_ascii=False, separators=(",", ":")),
            "YAML": yaml.safe_dump(data, allow_unicode=True, sort_keys=False).removesuffix("\n"),
        }
    except (ValueError, RecursionError) as error:
        raise TokenglassError(f"To compare formats, the text must be JSON: {error}.") from error
    if _is_table(data):
        texts["CSV"] = _as_csv(data)
    return [Written(name, one, tokenizer.count(one)) for name, one in texts.items()]


def formats_picture(tokenizer: Tokenizer, ways: list[Written]) -> Picture:
    cheapest = min(ways, key=lambda way: way.tokens)
    costliest = max(ways, key=lambda way: way.tokens)
    # Three fit side by side.
    drawn_ways = ways if len(ways) <= 3 else [way for way in ways if way.format != "Compact JSON"]
    columns = [
        [
            parts.heading(f"{way.format}: {counted(way.tokens, 'token')}"),
            parts.clusters(tokenizer, clusters_of(tokenizer, way.text, up_to=_DRAWN_CHARACTERS)),
        ]
        for way in drawn_ways
    ]
    legend = []
    if any(len(way.text) > _DRAWN_CHARACTERS for way in drawn_ways):
        legend.append("All the data is counted, but only its start is drawn.")
    if all(way.format != "CSV" for way in ways):
        legend.append("There is no CSV, since this data is not a list of rows with the same keys.")
    title = (
        f"The same data is cheapest as {cheapest.format}: {counted(cheapest.tokens, 'token')}, "
        f"against {costliest.tokens:,} as {costliest.format}"
    )
    if cheapest.tokens == costliest.tokens:
        title = f"This data takes {counted(cheapest.tokens, 'token')} in every format"
    colours = [plots.GREEN if way is cheapest else plots.BLUE for way in ways]
    chart = bars.chart([way.format for way in ways], [way.tokens for way in ways], colours)
    drawn = bars.on_one_scale([chart], title="Tokens", label_title="Format", unit=bars.COUNT)
    drawn.append(parts.columns(*columns))
    if legend:
        drawn.append(parts.legend(" ".join(legend)))
    return Picture(
        [title.replace("Indented", "indented").replace("Compact", "compact")],
        drawn,
        footer(tokenizer=tokenizer.name, prompt=ways[1].text),
        ["format", "tokens", "characters"],
        [(way.format, way.tokens, len(way.text)) for way in ways],
        main=True,
    )


def _is_table(data: object) -> bool:
    if not isinstance(data, list) or not data or not all(isinstance(row, dict) for row in data):
        return False
    values = (value for row in data for value in row.values())
    is_flat = not any(isinstance(value, dict | list) for value in values)
    return is_flat and all(row.keys() == data[0].keys() for row in data)


def _as_csv(rows: list[dict[str, Any]]) -> str:
    saved = io.StringIO()
    writer = csv.DictWriter(saved, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({key: cell_text(value) for key, value in row.items()})
    return saved.getvalue().removesuffix("\n")

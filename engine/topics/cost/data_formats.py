"""Which way of writing the same data takes the fewest tokens: JSON, YAML or CSV?"""

import csv
import io
import json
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


def written_each_way(text: str) -> dict[str, str]:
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
    return texts


def formats_picture(tokenizer: Tokenizer, texts: dict[str, str]) -> Picture:
    """Chart the tokens of each format's text, over the start of that text."""
    tokens = {name: tokenizer.count(text) for name, text in texts.items()}
    cheapest, costliest = min(tokens, key=tokens.__getitem__), max(tokens, key=tokens.__getitem__)
    # Three fit side by side.
    shown = [name for name in texts if name != "Compact JSON" or len(texts) <= 3]
    columns = [
        [
            parts.heading(f"{name}: {counted(tokens[name], 'token')}"),
            parts.clusters(tokenizer, clusters_of(tokenizer, texts[name], up_to=_DRAWN_CHARACTERS)),
        ]
        for name in shown
    ]
    legend = []
    if any(len(texts[name]) > _DRAWN_CHARACTERS for name in shown):
        legend.append("All the data is counted, but only its start is drawn.")
    if "CSV" not in texts:
        legend.append("There is no CSV, since this data is not a list of rows with the same keys.")
    fewest, most = counted(tokens[cheapest], "token"), tokens[costliest]
    title = f"The same data is cheapest as {cheapest}: {fewest}, against {most:,} as {costliest}"
    if tokens[cheapest] == most:
        title = f"This data takes {fewest} in every format"
    colours = [plots.GREEN if name == cheapest else plots.BLUE for name in texts]
    drawn = [bars.counts(list(tokens.items()), "Format", colours), parts.columns(*columns)]
    if legend:
        drawn.append(parts.legend(" ".join(legend)))
    return Picture(
        [title.replace("Indented", "indented").replace("Compact", "compact")],
        drawn,
        footer(tokenizer=tokenizer.name, prompt=texts["Compact JSON"]),
        ["format", "tokens", "characters"],
        [(name, tokens[name], len(text)) for name, text in texts.items()],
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

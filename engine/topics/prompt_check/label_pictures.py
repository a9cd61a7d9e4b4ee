"""A prompt's class labels, in every way of writing them."""

from ...models.base import Model
from ...pictures import parts
from ...pictures.parts import Inline, probability
from ...pictures.picture import Picture
from ...pictures.prompts import model_footer
from ...pictures.ranges import between
from ...tokenizers.text.labels import label_of
from .class_labels import LEAST_TO_WIN, LabelCheck


def labels_picture(model: Model, check: LabelCheck, text: str) -> Picture:
    """Draw a table with a row for each way of writing the labels, and show its winner."""
    table: list[list[Inline]] = []
    for form in check.forms:
        cells: list[Inline] = [
            [
                parts.chips_of(model.tokenizer, ids),
                " ",
                parts.strong(f"{between(p, probability)}\u00a0wins")
                if place == form.winner
                else between(p, probability),
            ]
            for place, (ids, p) in enumerate(zip(form.ids, form.bounds, strict=True))
        ]
        table.append([f"{form.name} ⚠" if form in check.dissenting else form.name, *cells])
    highlighted = [place for place, one in enumerate(check.forms) if one in check.dissenting]
    columns = ["spelling", "label", "written", "tokens", "probability"]
    if not all(one.is_exact for one in check.forms):
        columns.append("at most")
    return Picture(
        verdict(check),
        [parts.table(["Written", *check.labels], table, highlighted=highlighted)],
        model_footer(model, check.prompt, text),
        columns,
        [
            (one.name, label, label_of(written.encode()), len(ids), p.exact, p.high)[: len(columns)]
            for one in check.forms
            for label, written, ids, p in zip(
                check.labels, one.texts, one.ids, one.bounds, strict=True
            )
        ],
    )


def verdict(check: LabelCheck) -> list[Inline]:
    """Say whether the same label wins however the labels are written."""
    forms = [one for one in check.forms if not one.is_unexpected]
    if not forms:
        return [f"No label wins: the model gives each of them less than {LEAST_TO_WIN:.2%}"]
    if check.natural.winner is None:
        return ["The server lists too few tokens to show which label wins"]
    winner = parts.quote(check.labels[check.natural.winner])
    decided = sum(one.winner is not None for one in check.forms)
    ways = len(check.forms)
    if check.dissenting:
        losses = f" wins in the likeliest way, but loses in {len(check.dissenting)} of the {ways}"
        return ["How the labels are written changes the winner: ", winner, losses]
    wins = f" wins in {decided} of the {ways} ways of writing the labels"
    if decided < len(forms):
        return [winner, f"{wins}, and the server lists too few tokens to decide the rest"]
    if len(forms) < ways:
        return [winner, f"{wins}, and in the rest no label reaches {LEAST_TO_WIN:.2%}"]
    return [winner, f" wins however the labels are written, in all {ways} ways"]

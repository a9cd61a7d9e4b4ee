"""The next byte after a cut word, read three ways, and the coverings behind the best reading."""

from ...models.base import Model
from ...models.healing.next_byte import READINGS, Healing
from ...pictures import bars, parts, plots
from ...pictures.parts import Inline, percent
from ...pictures.picture import Picture
from ...pictures.prompts import fed_tokens, model_footer
from ...tokenizers.text.labels import label_of

_BYTES_SHOWN = 5
_COVERINGS_SHOWN = 4
READING_COLOURS = (plots.ORANGE, plots.GREY, plots.BLUE)
_METHODS = (
    "The prompt's tokens, as they are",
    "Any token that starts like the last one",
    "Every cut of every text that starts so",
)


def healing_picture(model: Model, healing: Healing, text: str) -> Picture:
    """Chart the next byte unhealed and healed, over the likeliest coverings of the prompt's end."""
    tops = [reading.top(_BYTES_SHOWN) for reading in healing.readings]
    charts = [
        bars.chart([byte_label(byte) for byte, _ in top], [p for _, p in top], colour)
        for top, colour in zip(tops, READING_COLOURS, strict=True)
    ]
    drawn = bars.on_one_scale(charts, label_title="Next byte")
    columns = [
        [parts.heading(name), parts.legend(method), chart]
        for name, method, chart in zip(READINGS, _METHODS, drawn, strict=True)
    ]
    coverings = parts.table(
        [f"The likeliest of {healing.covering_count:,} coverings of the prompt's end", "Share"],
        [
            (parts.chips_of(model.tokenizer, one.ids), percent(one.p))
            for one in healing.likeliest[:_COVERINGS_SHOWN]
        ],
    )
    byte = healing.healed.argmax
    before, after = (percent(one.probabilities[byte]) for one in (healing.unhealed, healing.healed))
    title: list[Inline] = [
        "Read as text, the prompt goes on with ",
        parts.plain_chip(byte_label(byte)),
        f", at {after}. Fed as tokens, that gets {before}",
    ]
    listed = dict.fromkeys(byte for top in (healing.healed.top(), *tops) for byte, _ in top)
    return Picture(
        title,
        [fed_tokens(model, healing.prompt), parts.columns(*columns), coverings],
        model_footer(model, healing.prompt, text),
        ["byte", "text", *(name.lower() for name in READINGS)],
        [
            (
                f"{byte:02x}",
                byte_label(byte),
                *(float(one.probabilities[byte]) for one in healing.readings),
            )
            for byte in listed
        ],
        main=True,
    )


def byte_label(byte: int) -> str:
    return label_of(bytes([byte]))

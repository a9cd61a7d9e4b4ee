"""A model's bits for the same sentences, beside the token premium."""

from dataclasses import replace

from engine.topics.languages import reports
from engine.topics.languages.bits import recorded_bits
from engine.topics.languages.bits_pictures import bits_picture

from ..ui import show
from ..ui.access import MODEL, offered
from ..ui.controls import controls
from ..ui.jobs import heavy_job
from ..ui.model_picker import RECORDED, model_menu, open_model
from ..ui.remembered import remembered_from
from .languages_text import OUR_PASSAGE, OwnText


def show_bits(own: OwnText, code: str) -> None:
    live = [(name, name) for name in offered(MODEL)]
    options = [(RECORDED, f"{recorded_bits().model} · recorded"), *live]
    with controls("bits") as row:
        name = row.menu(model_menu("model", "Model", RECORDED, options))
    if name == RECORDED:
        show.report(reports.bits(None, code=code), leads=False)
        if own is not OUR_PASSAGE:
            show.note("This is a recorded run on other sentences. Choose a model to read yours.")
    else:
        model = open_model(name)
        report = remembered_from(
            heavy_job("bits", name, own.inputs),
            "bits",
            (id(model), name, own.inputs),
            lambda progress: reports.bits(model, own.read(progress), progress=progress),
        )
        # Choosing another language changes only the title, so the text is not read again.
        titled = {"bits": lambda: bits_picture(report.result, code)}
        show.report(replace(report, pictures=titled), leads=False)
    show.why(
        "A sentence's bits are the sum of its tokens' surprisals: how hard the model found it to "
        "predict, however it was cut. A model that knew every language equally well would need "
        "about as many bits for each."
    )

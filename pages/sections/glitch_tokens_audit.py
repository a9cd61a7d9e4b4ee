"""Audit your own model: its added tokens, the counts of its training text, and the report."""

from functools import partial

from engine.models.base import Embeddings, Model
from engine.models.catalogue import MODELS
from engine.models.under_training.counts import CorpusCounts, count_sources
from engine.progress import Progress
from engine.questions.report import Report
from engine.topics.glitch_tokens import reports
from engine.topics.glitch_tokens.audit.report import audit_report
from engine.topics.glitch_tokens.audit.verdicts import Audit, has_own_added_tokens

from ..ui import layout, show, uploads
from ..ui.access import MODEL, offered
from ..ui.controls import Options, controls
from ..ui.embeddings_alone import open_embeddings
from ..ui.jobs import heavy_job, progress_bar
from ..ui.model_picker import model_menu
from ..ui.remembered import remembered, remembered_from
from ..ui.view import current_view
from .glitch_tokens_overview import threshold_slider
from .glitch_tokens_verification import run_shown

_BOX = "corpus"


def leads(model: Embeddings) -> bool:
    """Tell whether the audit comes first on the page, as it does for a user's own added tokens."""
    return model.name not in MODELS and has_own_added_tokens(model)


def section(model: Embeddings) -> Report[Audit] | None:
    """Audit the model, if there is anything to audit. A bad corpus or base is left out."""
    place = layout.block("added") if leads(model) else None
    is_open = layout.experiment("audit", "Audit your own model", opened_by=["base", "encoding"])
    if is_open:
        show.say(
            "Upload the text that it was trained or fine-tuned on, chats included, to count each "
            "token. Choose the model that it started from to see which rows have moved."
        )
    corpus = base = None
    with show.section("corpus"):
        corpus = _corpus(model, is_open)
    with show.section("base"):
        base = _base(is_open)
    if not (place or is_open or corpus):
        return None

    def examine(progress: Progress) -> Report[Audit]:
        return reports.added_tokens(model, corpus, base, brief=True, progress=progress)

    def report() -> str:
        return audit_report(model, added.result, run_shown(model), threshold_slider(Options()))

    # With a corpus, the audit may run the model on the ends of its texts.
    is_quick = not corpus or (isinstance(model, Model) and model.is_quick)
    with show.section("report"):
        turn = progress_bar() if is_quick else heavy_job("audit", model.name)
        added = remembered_from(turn, "audit", (model, corpus, base), examine)
        if added.result.added and (place or is_open):
            with place or layout.block("added"):
                show.picture("added", added.picture)
                show.notes(added.result.notes)  # those on the corpus go under the scatter
        if is_open:
            show.download("Download the report", "audit.html", report)
        return added
    return None


def _corpus(model: Embeddings, is_open: bool) -> CorpusCounts | None:
    if is_open:
        uploads.upload_box(_BOX, "Training text: plain text, or JSON Lines", multiple=True)
    if not (files := uploads.files_in(_BOX)):
        return None
    encoding = uploads.encoding_menu() if is_open else current_view().get("encoding") or None
    text = uploads.open_files(files, "the training text", encoding)
    count = partial(count_sources, model.tokenizer, text.sources)
    return remembered("corpus", (model.tokenizer, text.inputs), count, heavy=text.heavy)


def _base(is_open: bool) -> Embeddings | None:
    if is_open:
        options = [("", "none"), *((name, name) for name in offered(MODEL))]
        with controls("base") as row:
            row.add(model_menu("base", "Base model", "", options))
    name = current_view().get("base")
    return open_embeddings(name) if name else None

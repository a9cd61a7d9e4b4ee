"""The top of the Glitch tokens page: every token at once, by its count where that is known."""

from dataclasses import replace
from typing import TypeVar

from engine.errors import TokenglassError
from engine.models.base import Embeddings, Model
from engine.models.catalogue import BUILT_IN_MODELS
from engine.models.loading import fine_tuned_version, needs_download
from engine.models.micro.forum import planted_tokens
from engine.models.similarity import RARE_BELOW
from engine.models.under_training.scan import scan
from engine.pictures import parts
from engine.questions.report import Report
from engine.questions.texts import Text
from engine.topics.glitch_tokens import reports
from engine.topics.glitch_tokens.audit.verdicts import Audit
from engine.topics.glitch_tokens.repeat_labels import with_repeat_outcome

from ..ui import show
from ..ui.controls import Options, more_options
from ..ui.embeddings_alone import whole_model
from ..ui.jobs import model_job, progress_bar
from ..ui.model_picker import introduction
from ..ui.token_search import highlighted_tokens, search_field

T = TypeVar("T")

_WHY = (
    "A model learns a token only by meeting it in training, and the tokeniser that makes the "
    "tokens has often learned from other text. A token that hardly comes up keeps an embedding "
    "like those of other unused tokens, so the model cannot tell what it is: a glitch token."
)


def section(
    model: Embeddings,
    added: Report[Audit] | None,
    text: Text,
    selected: int | None,
    *,
    audit_leads: bool,
) -> None:
    """Plot every token, and give the page its answer unless the audit has done so."""
    with progress_bar() as progress:
        scan(model, progress=progress)
    tokenizer, corpus = model.tokenizer, added.result.corpus if added else None
    has_counts = bool(corpus or model.statistics)
    with more_options("scatter" if has_counts else "scores") as row:
        rare_below = threshold_slider(row) if has_counts else RARE_BELOW
        query = search_field(row)
        time_lapse = bool(model.statistics and not corpus) and row.toggle(
            "timelapse", "Training time-lapse", clears=["step", "zoom"]
        )
    highlighted = highlighted_tokens(tokenizer, query, selected)
    report = reports.every_token(
        model, corpus, text, rare_below=rare_below, highlighted=highlighted, time_lapse=time_lapse
    )
    report = _with_repeat_test(report, model, selected)
    if added and added.result.added and audit_leads:
        show.answer(added.answer)
        show.report(report, leads=False)
        show.say(report.answer)
    else:
        show.report(report)
    if not has_counts:
        show.say("If you have its training text, upload that under “Audit your own model”.")
    elif not corpus and fine_tuned_version(model):
        chances = reports.repeat_chances(model, rare_below=rare_below, highlighted=highlighted)
        show.report(_with_repeat_test(chances, model, selected), leads=False)
    show.why(_WHY)
    if model.statistics and not corpus and (planted := planted_tokens(tokenizer)):
        its = "the course tokeniser" if model.name in BUILT_IN_MODELS else "its tokeniser"
        show.why(
            f"{introduction(model)} We planted these names: {its} learned them from an invented "
            "forum that the model never saw. Click any token to test it."
        )
        show.content(parts.chips(parts.chip(tokenizer, token, pick=True) for token in planted))


def _with_repeat_test(report: Report[T], embeddings: Embeddings, token: int | None) -> Report[T]:
    """Say beside the selected token whether the model repeats it, if that takes no download."""
    if token is None or not (isinstance(embeddings, Model) or not needs_download(embeddings.name)):
        return report
    try:
        model = whole_model(embeddings)
        with model_job([model]):
            picture = with_repeat_outcome(report.picture, model, token)
    except (TokenglassError, show.Waiting):  # the test's own section says why
        return report
    return replace(report, pictures={next(iter(report.pictures)): lambda: picture})


def threshold_slider(row: Options) -> int:
    return round(row.slider("threshold", "Rare means fewer than", RARE_BELOW, 1, 200))

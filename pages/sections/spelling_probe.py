"""What a model's embeddings know of spelling, though it never sees a letter."""

from engine.models.base import Model
from engine.pictures import parts
from engine.questions.report import Report
from engine.topics.spelling import reports
from engine.topics.spelling.letter_probe import Probe, fit_probe
from engine.topics.spelling.presets import PROBED_WORD
from engine.topics.spelling.probe_pictures import guess_chip, guess_picture
from pages.ui import show
from pages.ui.access import MODEL, is_allowed
from pages.ui.controls import controls
from pages.ui.embeddings_alone import open_embeddings
from pages.ui.jobs import job
from pages.ui.view import current_view

_MOST_MATCHES = 16


def show_probe(name: str, model: Model | None) -> None:
    show.why(
        "Some spelling is learned all the same, from typos, rhymes and related words. A **probe** "
        "is a simple rule that tries to read a token's letters from its embedding alone, and is "
        "scored on tokens that it was not fitted on."
    )
    with controls("probe") as row:
        query = row.text(
            "search", "Find a token", placeholder="Some of its letters", clears=["token"]
        )
    if report := _open_probe(name, model):
        with show.guarded():
            _show_guess(report.result, query)
        show.report(report, leads=False)


def _open_probe(name: str, model: Model | None) -> Report[Probe] | None:
    """Fit micro's probe at once. For a larger model, give the recorded one until a click.

    It needs only the embeddings, so it is offered for a model that cannot be run, too.
    """
    if model and model.is_quick:
        return reports.letter_probe(model)
    can_fit = is_allowed(MODEL, name)
    if can_fit and current_view().get("_probe") == name:
        embeddings = model or open_embeddings(name)
        exact = current_view().get("_exact_probe") == name
        with job(not fit_probe.is_ready(embeddings, exact=exact), "probe", name) as progress:
            report = reports.letter_probe(embeddings, exact=exact, progress=progress)
        if not report.result.is_exact:
            with controls("fit") as row:
                row.button("Fit it exactly", {"_exact_probe": name})
        return report
    if can_fit:
        with controls("fit") as row:
            row.button("Fit the probe here, for every token", {"_probe": name})
    return reports.recorded_letter_probe(name)


def _show_guess(probe: Probe, query: str) -> None:
    found = probe.search(query)
    if not found:
        show.say(
            f"None of the probe's {len(probe.texts):,} tokens holds ",
            parts.quote(query.strip()[:60]),
            ". It covers only tokens made of the letters a to z.",
        )
        return
    picks = (guess_chip(token, probe.texts[token], pick=True) for token in found[:_MOST_MATCHES])
    show.content(parts.legend("Pick a token."), parts.chips(picks))
    token = current_view().token()
    if token is None:
        token = (found if query.strip() else probe.search(PROBED_WORD) or found)[0]
    show.picture("guess", guess_picture(probe, probe.guess(token)))

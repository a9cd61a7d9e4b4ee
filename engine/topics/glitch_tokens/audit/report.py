"""The whole audit as one HTML file, to attach to a model card or a pull request."""

from ....models.base import Embeddings
from ....models.similarity import RARE_BELOW
from ....models.under_training.scan import scan
from ....pictures import parts
from ....pictures.picture import Picture
from ....pictures.standalone import html_file
from ..count_pictures import glitch_picture
from ..recorded import GlitchRun
from ..suspect_pictures import CREDIT, scores_picture, verification_picture
from .verdict_pictures import added_picture
from .verdicts import Audit

_SUSPECTS_LISTED = 25
_UNVERIFIED = "The model was not shown to fail at repeating these, so they are only suspects."


def audit_report(
    model: Embeddings, audit: Audit, verified: GlitchRun | None = None, rare_below: int = RARE_BELOW
) -> str:
    """Write the audit as HTML. Its scatter calls a token rare under `rare_below` uses."""
    blocks: list[Picture | parts.Part] = []
    if audit.added:
        blocks.append(added_picture(model, audit))
    if audit.corpus:
        notes = (audit.corpus.scope_note, *audit.corpus.notes)
        blocks += [parts.text(note, style="note") for note in notes]
    if audit.corpus or model.statistics:
        blocks.append(glitch_picture(model, rare_below, corpus=audit.corpus))
    else:
        blocks.append(scores_picture(model))
    blocks += _suspects(model, audit)
    if verified and verified.candidates and verified.control_test.passed:
        blocks.append(verification_picture(verified, pick=False))
    else:
        blocks.append(parts.text(_UNVERIFIED, style="note"))
    return html_file(f"Audit of the tokens of {model.name}", blocks)


def _suspects(model: Embeddings, audit: Audit) -> list[parts.Part]:
    found, counts = scan(model), audit.corpus.values if audit.corpus else None
    judged = {token.id for token in audit.added}
    ordinary = [token for token in found.ranking() if token not in judged]
    rows: list[tuple[parts.Inline, ...]] = [
        (
            parts.chip(model.tokenizer, token),
            str(token),
            f"{found.scores[token]:.4g}",
            *([] if counts is None else [int(counts[token])]),
        )
        for token in ordinary[:_SUSPECTS_LISTED]
    ]
    return [
        parts.heading("The most suspect ordinary tokens"),
        parts.table(["Token", "Id", "Score", *([] if counts is None else ["Count"])], rows),
        parts.legend(f"The score is the {found.indicator}, {CREDIT}."),
    ]

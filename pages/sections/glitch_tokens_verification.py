"""Which suspects are real: a live or a recorded verification, and the story that began it all."""

from contextlib import nullcontext

from engine import limits
from engine.models.base import Embeddings
from engine.models.catalogue import MODELS
from engine.models.loading import fine_tuned_version, is_loaded, load_model
from engine.models.under_training import repeat
from engine.models.under_training.scan import scan
from engine.pictures import parts
from engine.pictures.parts import probability
from engine.progress import ignore_progress
from engine.questions import defaults
from engine.topics.glitch_tokens import findings, reports
from engine.topics.glitch_tokens.asking import answering_model
from engine.topics.glitch_tokens.recorded import GlitchRun, glitch_run, glitch_run_so_far
from engine.topics.glitch_tokens.suspect_pictures import verification_picture

from ..ui import layout, show
from ..ui.controls import Options, controls
from ..ui.embeddings_alone import whole_model
from ..ui.jobs import heavy_job
from ..ui.view import current_view
from .glitch_tokens_overview import threshold_slider

# How many suspects each button verifies. None is all of them.
_TOPS = {"quick": defaults.VERIFIED_TOKENS, "all": None}
_FAMOUS_LABEL = "·SolidGoldMagikarp"


def section(embeddings: Embeddings) -> None:
    """Show the live verification once it is asked for, and until then any recorded one."""
    if not layout.experiment("verify", "Which suspects are real?"):
        return
    with show.section("verify"):
        rare_below = threshold_slider(Options())  # only read: it is drawn over the scatter
        if sentence := findings.detector_accuracy(embeddings, rare_below):
            show.say(sentence)
        candidates = scan(embeddings).candidates()
        with controls("verify") as row:
            for size, label in (("quick", "the top {:,} now"), ("all", "the top 2% ({:,})")):
                changes = {"_verify": size, "_stopped": None}
                row.button(f"Verify {label.format(len(candidates[: _TOPS[size]]))}", changes)
        if candidates and (size := row.view.get("_verify")) in _TOPS:
            _verify(embeddings, _TOPS[size])
        elif embeddings.name in MODELS and MODELS[embeddings.name].repo:
            show.say("The most suspect tokens, from a recorded run:")
            show.report(reports.recorded_verification(embeddings.name, pick=True), leads=False)


def run_shown(embeddings: Embeddings) -> GlitchRun | None:
    """Give the verification that the section shows: the live one, or else the recorded one."""
    name = embeddings.name
    if (size := current_view().get("_verify")) in _TOPS:
        model = fine_tuned_version(embeddings) or (load_model(name) if is_loaded(name) else None)
        if model and (run := glitch_run_so_far(model, _TOPS[size])).candidates:
            return run
    return glitch_run(name) if name in MODELS and MODELS[name].repo else None


def story() -> None:
    """Tell the story of SolidGoldMagikarp, with GPT-2's recorded verification."""
    run = glitch_run("gpt2")
    place, famous = next(
        (place, one) for place, one in enumerate(run.candidates, 1) if one.label == _FAMOUS_LABEL
    )
    show.say(
        "In 2023 Rumbelow and Watkins listed 141 anomalous tokens, several of them usernames from "
        "a counting forum. Asked to repeat SolidGoldMagikarp, a GPT-3 model answered "
        "“distribute”. The tokeniser had probably learned from text that the model hardly saw."
    )
    show.say(
        "The smallest GPT-2 has the same tokeniser but other training text, and there ",
        parts.strong("SolidGoldMagikarp is not a glitch token"),
        f": it is suspect number {place}, and repeats at {probability(famous.repeat.best)} in our "
        f"prompts. These confirm {len(run.confirmed)} other tokens. Land and Bartolo confirm 33 "
        "from the same scores, because GPT-2 repeats some tokens in our prompts that it fails in "
        "theirs.",
    )
    show.picture("gpt2", verification_picture(run, pick=False))


def _verify(embeddings: Embeddings, top: int | None) -> None:
    model = answering_model(whole_model(embeddings))
    wanted = scan(embeddings).candidates()[:top]
    current_view().uploads.append("the verification")
    is_done = repeat.verified(model).keys() >= set(wanted)
    seconds = limits.VERIFICATION_TURN_SECONDS
    turn = heavy_job("verify", model.name, len(wanted), turn_seconds=seconds)
    with show.guarded():
        with nullcontext(ignore_progress) if is_done else turn as progress:
            report = reports.verify_suspects(model, top=top, pick=True, progress=progress)
        show.report(report, leads=False)
        return
    if repeat.verified(model) and (run := glitch_run_so_far(model, top)).candidates:
        show.say("Verified here so far:")
        show.picture("verified", verification_picture(run, pick=True))

"""The questions of the Glitch tokens page.

Where a model is asked to repeat, its fine-tuned version answers, if it has one (micro-tuned).
"""

from dataclasses import asdict
from functools import partial
from typing import Any

from ... import limits
from ...errors import TokenglassError
from ...models.base import Ability, Embeddings, Model
from ...models.distributions import check_top
from ...models.loading import fine_tuned_version
from ...models.similarity import RARE_BELOW
from ...models.typed_prompt import TypedPrompt
from ...models.under_training import repeat
from ...models.under_training.counts import CorpusCounts
from ...models.under_training.scan import Scan, accuracy, groups, scan
from ...notes import Note
from ...pictures.parts import Inline, strong
from ...progress import Progress, ignore_progress
from ...questions import defaults
from ...questions.prompts import prompt_notes
from ...questions.report import Report, picture_report
from ...questions.texts import Text, text_notes, tokenizer_notes
from . import findings, ranking
from .asking import answering_model, ids_asked, least_trained
from .audit.verdict_pictures import added_picture, headline, remedies
from .audit.verdicts import Audit, audit, has_own_added_tokens
from .chance_pictures import chances_picture
from .count_pictures import glitch_picture
from .recorded import GlitchRun, glitch_run, glitch_run_so_far
from .repair import Repair, repair, why_no_repair
from .repeat_pictures import repair_picture, repeat_picture
from .suspect_pictures import scores_picture, verification_picture
from .swap import Swap, example_pairs, swap_test
from .swap_pictures import swap_picture


def every_token(
    model: Embeddings,
    corpus: CorpusCounts | None = None,
    text: Text | None = None,
    *,
    rare_below: int = RARE_BELOW,
    highlighted: tuple[int, ...] = (),
    time_lapse: bool = False,
) -> Report[Scan]:
    """Plot how untrained each token looks: against its count if that is known, or else its id.

    The answer also names the least trained token of `text`.
    """
    text, most = text or Text(""), limits.DRAWN_CHARACTERS
    start = Text(text.content[:most], text.special, text.notes)
    ids = model.tokenizer.encode(start.content, special=text.special)
    where = "your text" if len(text.content) <= most else f"your first {most:,} characters"
    notes = [*_corpus_notes(corpus), *text_notes(model.tokenizer, start)]
    if corpus or model.statistics:
        answer = findings.count_answer(model, corpus, rare_below, ids, where)
        draw = partial(glitch_picture, model, rare_below, highlighted, time_lapse, corpus)
        return Report(scan(model), answer, {"scatter": draw}, notes)
    return Report(
        scan(model),
        findings.score_answer(model, ids, where),
        pictures={"scores": partial(scores_picture, model, highlighted)},
        notes=notes,
        details=[
            f"The training counts of {model.name} are unknown, so the score is plotted against "
            "the token's id. Neither the id nor the score is a count."
        ],
    )


def added_tokens(
    model: Embeddings,
    corpus: CorpusCounts | None = None,
    base: Embeddings | None = None,
    *,
    brief: bool = False,
    progress: Progress = ignore_progress,
) -> Report[Audit]:
    """Judge whether each added token was trained. A `brief` picture has rows for only a few."""
    result = audit(model, corpus, base, progress=progress)
    return Report(
        result,
        f"{headline(model, result)}.",
        pictures={"added": partial(added_picture, model, result, brief=brief)},
        notes=[*_corpus_notes(corpus), *result.notes, *tokenizer_notes(model.tokenizer)],
    )


def ranked_tokens(
    model: Embeddings,
    added: Report[Audit],
    *,
    top: int | None = None,
    every_kind: bool = False,
    only_added: bool = False,
    check: bool = False,
    verify_with: Model | None = None,
    progress: Progress = ignore_progress,
) -> Report[GlitchRun | None]:
    """List the tokens, the most suspect first. The result is the verification, if there is one.

    `added` is the report of `added_tokens`. With `check`, each token that fails gets a note.
    """
    found, judged, label = scan(model), added.result, model.tokenizer.label
    ids = [token.id for token in judged.added]
    listed = (ids if only_added else found.ranking(every_kind=every_kind or not top))[:top]
    notes = list(added.notes)
    for token in judged.failures if check else ():
        failure = f"The check fails on {label(token.id)} ({token.verdict})."
        notes.append(f"{failure} {token.reason} {token.remedy}")

    data: dict[str, Any] = {"indicator": found.indicator}
    data["longer_words"] = ranking.longer_word_records(judged)
    run, verified = None, {}
    if verify_with:
        asked = answering_model(verify_with)
        wanted = listed if top or only_added else found.candidates()
        wanted = list(filter(asked.tokenizer.has, wanted))
        verified = ranking.verify_until_interrupted(asked, wanted, progress)
        run = glitch_run_so_far(asked)
        notes += filter(None, [*findings.who_answers(asked), findings.cannot_repeat(asked)])
        if len(verified) < len(wanted):
            notes.append(f"Stopped after {len(verified):,} of {len(wanted):,} tokens.")
        data["controls_passed"] = run.control_test.passed
    records = ranking.token_records(model, judged, listed, verified, progress)
    if corpus := judged.corpus:
        data["counts_of"] = corpus.name
    if corpus or model.statistics:
        summary = asdict(groups(model, corpus=corpus)) | asdict(accuracy(model, corpus=corpus))
        data["summary"] = summary

    overview = every_token(model, corpus)
    details: list[Inline] = []
    if not only_added:
        details.append(f"The score is the {found.indicator}.")
        if not corpus:
            unknown = "Training counts are unknown: the score is a sign of rarity, not a count."
            details.append(
                findings.detector_accuracy(model, RARE_BELOW) if model.statistics else unknown
            )
        if has_own_added_tokens(model):
            details.append([added.answer, " Use --added to see why."])
    if only_added or has_own_added_tokens(model):
        details += remedies(model, judged.added)
    leading = added if only_added else overview
    return Report(
        run,
        leading.answer,
        leading.pictures,
        notes,
        details,
        data=lambda: {"tokens": records, **data},
        full_table=partial(ranking.records_table, model.tokenizer, records, only_added=only_added),
    )


def repeat_chances(
    model: Embeddings, *, rare_below: int = RARE_BELOW, highlighted: tuple[int, ...] = ()
) -> Report[None]:
    """Plot a tuned model's chance of repeating each token against that token's training count."""
    if (tuned := fine_tuned_version(model)) is None:
        raise TokenglassError(f"{model.name} was not made by `tokenglass tune`. Use `verify`.")
    return picture_report(None, "chances", chances_picture(tuned, rare_below, highlighted))


def repeat_text(model: Model, asked: Text | int) -> Report[tuple[int, ...]]:
    """Ask a model to say a short text, or one token, back. The result is the ids asked for."""
    model = answering_model(model)
    ids = ids_asked(model.tokenizer, asked)
    picture = repeat_picture(model, ids)
    notes = [*_asked_notes(model, asked), *filter(None, [findings.cannot_repeat(model)])]
    return picture_report(ids, "repeat", picture, notes, details=findings.who_answers(model))


def repair_tokenizer(
    model: Model, asked: Text | int, *, progress: Progress = ignore_progress
) -> Report[Repair]:
    """Take a text's least trained token out of the tokeniser, and ask for the text again."""
    model.require(Ability.EMBEDDINGS, "Finding the token to repair")
    model, tokenizer = answering_model(model), model.tokenizer
    ids = ids_asked(tokenizer, asked)
    token = least_trained(model, ids)
    if reason := why_no_repair(tokenizer, token):
        raise TokenglassError(f"There is no repair: {tokenizer.label(token)} {reason}")
    result = repair(model, token, ids, progress=progress)
    picture, look_up = repair_picture(model, result), findings.look_up_note(tokenizer, result.file)
    notes = [*_asked_notes(model, asked), *filter(None, [look_up])]
    changes = findings.repair_changes(tokenizer, result)
    return picture_report(result, "repair", picture, notes, details=changes)


def swap_tokens(
    model: Model,
    prompt: TypedPrompt,
    tokens: tuple[int, int] | None = None,
    *,
    chosen: int | None = None,
) -> Report[dict[str, Swap]]:
    """Compare what a model predicts after a prompt that ends in one token, or in the other.

    Without `tokens`, a rare pair and a common pair are tried. A `chosen` token joins the first.
    """
    model.require(Ability.EMBEDDINGS, "Comparing two tokens")
    pairs = {"Your tokens": tokens} if tokens else example_pairs(model, chosen)
    swaps = {name: swap_test(model, prompt, ids) for name, ids in pairs.items()}
    picture = swap_picture(model, swaps, prompt.text)
    notes = prompt_notes(model, prompt, next(iter(swaps.values())).prompt)
    return picture_report(swaps, "swap", picture, notes)


def verify_suspects(
    model: Model,
    *,
    top: int | None = defaults.VERIFIED_TOKENS,
    pick: bool = False,
    progress: Progress = ignore_progress,
) -> Report[GlitchRun]:
    """Ask a model to repeat its `top` most suspect tokens, at most the lowest 2%."""
    if top is not None:
        check_top(top)
    model.require(Ability.EMBEDDINGS, "Finding suspect tokens")
    model = answering_model(model)
    if reason := findings.cannot_repeat(model):
        raise TokenglassError(reason)
    list(repeat.verify(model, scan(model).candidates()[:top], progress))
    run = glitch_run_so_far(model, top)
    draw = partial(verification_picture, run, pick=pick)
    return Report(run, _confirmed(run), {"verified": draw}, tokenizer_notes(model.tokenizer))


def recorded_verification(
    model_name: str, *, pick: bool = False, main: bool = False
) -> Report[GlitchRun]:
    """Give the recorded verification of a named model's suspects. No model is run."""
    run = glitch_run(model_name)
    draw = partial(verification_picture, run, pick=pick, main=main)
    return Report(run, _confirmed(run), {"verified": draw})


def _confirmed(run: GlitchRun) -> Inline:
    return [
        f"Of its {len(run.candidates):,} most suspect tokens, {run.model} cannot repeat ",
        strong(f"{len(run.confirmed):,}"),
        ".",
    ]


def _corpus_notes(corpus: CorpusCounts | None) -> list[Note]:
    return [corpus.scope_note, *corpus.notes] if corpus else []


def _asked_notes(model: Model, asked: Text | int) -> list[Note]:
    return [*(asked.notes if isinstance(asked, Text) else ()), *tokenizer_notes(model.tokenizer)]

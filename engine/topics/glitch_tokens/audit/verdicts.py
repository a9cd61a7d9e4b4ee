"""A plain verdict on each added token, with its evidence and its remedy."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

from ....errors import TokenglassError
from ....models.base import Embeddings, Model
from ....models.pretrained.adapter import AdapterEmbeddings
from ....models.similarity import RARE_BELOW
from ....models.under_training.counts import CorpusCounts, counts_of
from ....models.under_training.longer_words import LongerWord, longer_in_vocabulary
from ....models.under_training.scan import scan
from ....pictures.parts import counted
from ....pictures.plots import shortened
from ....progress import Progress, ignore_progress
from ....tokenizers.extension import continued_ids
from .behaviour import end_ids, pad_ids, try_endings, try_use, whole_model
from .evidence import RowEvidence, is_new, row_evidence, row_names
from .movement import check_base

# Worst first. A reserved token is untrained on purpose.
Verdict = Literal["untrained", "weak", "unknown", "trained", "reserved"]
VERDICTS: tuple[Verdict, ...] = ("untrained", "weak", "unknown", "trained", "reserved")
# A verdict, its reason and its remedy.
Finding = tuple[Verdict, str, str]

_PLACEHOLDER = re.compile(
    rb"[\[<]\|?((unused|reserved|placeholder)[a-z_]*\d*|(\w+_)?pad(ding|_id)?)\|?[\]>]", re.I
)
# In lengths of a typical row.
_SMALL_MOVE = 0.05
_LONGER_WORDS_NAMED = 5
_LOOKALIKES = {
    "mean": "the mean of all rows",
    "zero": "zero",
    "copy": "a copy of that of {}",
    "blend": "an average of the rows of its pieces",
}
_RESERVED = "Its name marks it as padding or as reserved for later use."
_TRAIN_IT = "Put it in the training text, or take it out of the tokeniser and of your prompts."
_UNFREEZE = "Train the embeddings too: with LoRA, list them in modules_to_save."
_GIVE_CORPUS = "Give the training text to be sure."
_GIVE_BASE = "Give the base model, to see if an earlier training taught it."
_SEE_IF_MOVED = "Give the base model and the training text, to see if its rows were trained."
_UNMASK = (
    "Give the tokeniser a pad_token of its own and train again, or use a collator that masks "
    "padding by position and not by id."
)
_KEEP_ENDS = "Check that the trainer neither cuts the texts short nor masks their last token."
_IS_PAD = "pad_token is eos_token"
_MASKING_UNCHECKED = (
    f"{_IS_PAD}, and the texts lack it. If your trainer adds it, add it to the texts too, so that "
    "the audit can tell whether it was masked."
)
_RESIZE_BASE = "Save the model just after resize_token_embeddings, and give that as the base."
_RUN_WHOLE = "Give a base that has its row, or audit where the whole model can be run."
_REACH_IT = (
    "Check that the trainer does not cut the texts short before it. If it does not, train for "
    "longer, with the token in the loss."
)
_TRAIN_MORE = "Give it more examples, or raise the learning rate of the embeddings."


@dataclass(frozen=True)
class Judgement:
    """The verdict on one added token, with its evidence and its remedy."""

    id: int
    count: int | None
    # Empty for a reserved token, which is not examined.
    rows: tuple[RowEvidence, ...]
    verdict: Verdict
    reason: str
    remedy: str


@dataclass(frozen=True, eq=False)
class Audit:
    corpus: CorpusCounts | None
    base: Embeddings | None
    # Worst first.
    added: tuple[Judgement, ...]
    # What the reader should know about the base and the corpus.
    notes: tuple[str, ...]
    # The words that added tokens made longer: the commonest in the corpus first.
    longer_words: tuple[LongerWord, ...] = ()

    def judged(self, verdict: Verdict) -> list[Judgement]:
        return [token for token in self.added if token.verdict == verdict]

    @property
    def failures(self) -> list[Judgement]:
        """List the tokens that are not shown to be trained, apart from the reserved ones."""
        return [token for token in self.added if token.verdict not in ("trained", "reserved")]


def added_ids(model: Embeddings, base: Embeddings | None = None) -> list[int]:
    """List the tokeniser's added tokens, those that `extend` made, and any that the base lacks."""
    ids = {*model.tokenizer.added_ids, *continued_ids(model.tokenizer)}
    if base:
        ids.update(continued_ids(base.tokenizer))
        ids.update(filter(lambda token: is_new(model, base, token), range(model.tokenizer.size)))
    return sorted(filter(model.tokenizer.has, ids))


def has_own_added_tokens(model: Embeddings) -> bool:
    """Tell whether the model has added tokens other than the usual start and end tokens."""
    return bool(set(added_ids(model)) - _framing_ids(model))


def audit(
    model: Embeddings,
    corpus: CorpusCounts | None = None,
    base: Embeddings | None = None,
    *,
    progress: Progress = ignore_progress,
) -> Audit:
    """Judge whether each added token was trained, from its rows, its count and the base model."""
    scan(model, progress=progress)  # refuses rows that are not finite
    if base is None and isinstance(model, AdapterEmbeddings):
        base = model.adapts
    if base:
        check_base(model, base)
        scan(base, progress=progress)
    counts = counts_of(model, corpus).tolist() if corpus or model.statistics else None
    framing, ids, added = _framing_ids(model), [], []
    ends = end_ids(model)
    spare = {*pad_ids(model), model.tokenizer.unknown_id} - ends
    spare -= set(model.tokenizer.with_special_tokens(""))
    for token in added_ids(model, base):
        count = counts[token] if counts else None
        # Llama 3 has 250 of these, and comparing a row with all others is the costly step.
        if not count and _PLACEHOLDER.fullmatch(model.tokenizer.vocabulary[token]):
            added.append(Judgement(token, count, (), "reserved", _RESERVED, ""))
        elif not count and token in spare:
            reason = "It stands for padding or for unknown text, so training need not teach it."
            added.append(Judgement(token, count, (), "reserved", reason, ""))
        else:
            ids.append(token)
    evidence = [row_evidence(model, base, name, ids, progress) for name in row_names(model)]
    load = cache(partial(whole_model, model, progress))
    for done, (token, *found) in enumerate(zip(ids, *evidence, strict=True)):
        progress("Judging added tokens", done, len(ids))
        rows = tuple(found)
        count = counts[token] if counts else None
        # A trainer puts these in by itself, so a corpus need not hold them.
        is_uncounted = token in framing and count == 0
        finding = _judge(model, token, None if is_uncounted else count, rows, base is not None)
        if token in ends:
            finding = _judge_end(model, token, rows[-1], finding, corpus, load, progress)
        elif finding[0] == "trained" and not model.statistics:
            finding = _confirm(model, token, rows, finding, corpus, load)
        elif is_uncounted and finding[0] == "unknown":
            finding = _judge_start(model, token)
        # A model can learn to predict a row that was frozen, so its behaviour does not settle this.
        is_unchecked = not base and not model.statistics and rows[-1].look.may_be_noise
        if finding[0] == "trained" and is_unchecked:
            reason = f"Its {rows[-1].name} may have been frozen, and still be random numbers."
            finding = "unknown", reason, _RESIZE_BASE
        added.append(Judgement(token, count, rows, *finding))
    added.sort(key=lambda token: VERDICTS.index(token.verdict))
    notes = list(_notes_on(base, model, added)) if base else []
    if corpus and any(not corpus.values[token] for token in ends & pad_ids(model) & set(ids)):
        notes.append(_MASKING_UNCHECKED)
    if longer := _longer_words(model, corpus):
        notes.append(_longer_note(longer))
    return Audit(corpus, base, tuple(added), tuple(notes), longer)


def _longer_words(model: Embeddings, corpus: CorpusCounts | None) -> tuple[LongerWord, ...]:
    counts = corpus.longer_words if corpus else {}
    words = dict.fromkeys([*counts, *longer_in_vocabulary(model.tokenizer)])
    return tuple(sorted(words, key=lambda word: -counts.get(word, 0)))


def _longer_note(words: Sequence[LongerWord]) -> str:
    examples = ", ".join(
        f"“{shortened(word.text.strip())}” from {counted(len(word.before), 'token')} to "
        f"{len(word.after)}"
        for word in words[:_LONGER_WORDS_NAMED]
    )
    more = ", and others" if len(words) > _LONGER_WORDS_NAMED else ""
    return (
        f"Added tokens made {counted(len(words), 'word')} longer: {examples}{more}. An added token "
        "is cut out even of the middle of a word. `tokenglass extend` adds tokens that never are."
    )


def _notes_on(base: Embeddings, model: Embeddings, added: Sequence[Judgement]) -> Iterator[str]:
    rows = [row for token in added for row in token.rows]
    if base.tokenizer.size > model.tokenizer.size:
        yield "The base has more tokens than the model. Are the two the wrong way round?"
    if rows and all(row.is_frozen and (row.is_unmoved or row.moved is None) for row in rows):
        yield "No row has moved from the base: the embeddings were frozen, or it is the same model."
    if any(row.moved is None for row in rows):
        yield f"The base lacks the new rows, so how far they moved is unknown. {_RESIZE_BASE}"


def _judge(
    model: Embeddings, token: int, count: int | None, rows: Sequence[RowEvidence], has_base: bool
) -> Finding:
    """Judge a token by its count and its rows. The first rule that applies decides."""
    # An input row of its own moves only when its token is read.
    first, is_untied = rows[0], len(rows) > 1
    was_read = is_untied and first.moved is not None and not first.is_unmoved
    if token in end_ids(model):  # nothing need follow it, so its input row may never be trained
        rows = rows[-1:]
    lookalikes = [sign for row in rows if (sign := _lookalike(model, row))]
    stills = [sign for row in rows if (sign := _stillness(row, is_seen=bool(count) or was_read))]
    noise = [f"its {row.name} still looks like random numbers" for row in rows if row.look.is_noise]
    seen = "" if count is None else f"it comes up {counted(count, 'time')}"

    if all(row.was_learned_by_base for row in rows) and not lookalikes:
        return "trained", "The base model had already learned it.", ""
    if count and stills:
        is_frozen = any(row.is_frozen and row.is_unmoved for row in rows)
        verdict: Verdict = "untrained" if is_frozen or len(stills) == len(rows) else "weak"
        remedy = _UNFREEZE if is_frozen else _TRAIN_MORE
        return verdict, _sentence(f"{seen}, but {stills[0]}"), remedy
    # An adapter can train new rows and leave the older ones frozen, so that alone proves nothing.
    if count and (unchecked := [row for row in rows if row.is_frozen and row.moved is None]):
        frozen_rows = f"{seen}, but no older {unchecked[0].name} has moved from the base"
        if sign := _lookalike(model, unchecked[0]):
            return "untrained", _sentence(f"{frozen_rows}, and {sign}"), _UNFREEZE
        return "unknown", _sentence(f"{frozen_rows}, so its own may be frozen too"), _RESIZE_BASE
    if count is None and lookalikes and was_read and not _may_be_initialised_afresh(first):
        return "weak", _sentence(f"it was read in training, but {lookalikes[0]}"), _TRAIN_MORE
    looks_learned = is_untied and first.look.is_surely_learned and not lookalikes
    if count == 0 and not has_base and looks_learned:
        reason = "It never comes up in the text, but its input row looks learned."
        return "unknown", reason, _GIVE_BASE
    if not count and (lookalikes or stills or count == 0):
        never = ["it never comes up in the text"] if count == 0 else []
        reason = _sentence(", and ".join([*never, *(lookalikes or stills or noise)[:1]]))
        if not lookalikes and not has_base:
            reason += " Only an earlier training can have taught it: give the base model to check."
        frozen = count is None and any(row.is_frozen for row in rows)
        return "untrained", reason, f"{_TRAIN_IT} {_UNFREEZE}" if frozen else _TRAIN_IT
    has_moved = all(row.moved is not None for row in rows) and first.is_push_ruled_out
    # A row that began as random numbers still resembles them after a short training, so what a
    # base shows outweighs that.
    if (count and has_base) or (has_moved and all((r.moved or 0) > _SMALL_MOVE for r in rows)):
        noise = []
    if signs := lookalikes or noise:
        remedy = _TRAIN_MORE if lookalikes or has_base else _SEE_IF_MOVED
        return "weak", _sentence(f"{seen}, but {signs[0]}" if seen else signs[0]), remedy
    if count and count < RARE_BELOW:
        return "weak", _sentence(f"it comes up only {counted(count, 'time')}"), _TRAIN_MORE
    if count or has_moved:
        facts = [seen, "it has moved in a way of its own" if has_moved else ""]
        return "trained", _sentence(", and ".join(filter(None, facts))), ""
    return "unknown", "Its rows alone cannot show whether it was trained.", _GIVE_CORPUS


def _shows_training(row: RowEvidence) -> bool:
    """Tell whether a base shows in this row something that absence from training cannot cause."""
    if row.moved is None or _may_be_initialised_afresh(row):
        return False
    if row.name == "input row":
        return not row.is_unmoved
    # An absent token's row follows the shared push if it began as the mean. From another start it
    # gets some probability, and so a push of its own.
    has_left_the_push = row.began_as_mean and row.is_push_ruled_out and not row.is_only_pushed
    return row.is_pulled or has_left_the_push


def _confirm(
    model: Embeddings,
    token: int,
    rows: Sequence[RowEvidence],
    finding: Finding,
    corpus: CorpusCounts | None,
    load: Callable[[], Model],
) -> Finding:
    """Let a token with no fault pass only if a base, or else the model, shows it to be trained."""
    if all(row.was_learned_by_base for row in rows) or _shows_training(rows[0]):
        return finding
    if token in model.tokenizer.with_special_tokens(""):
        return finding
    if not corpus or not corpus.values[token]:
        reason = f"Its {rows[0].name} has moved, but so may that of a token that never came up."
        return "unknown", reason, _GIVE_CORPUS
    seen = f"It comes up {counted(int(corpus.values[token]), 'time')}"
    try:
        use = try_use(load(), token, corpus)
    except TokenglassError as error:
        return "unknown", f"{seen}, but the model could not be asked about it. {error}", _RUN_WHOLE
    remedy = _REACH_IT if rows[0].base_has_token else f"{_RESIZE_BASE} {_REACH_IT}"
    if use is None:
        return "unknown", f"{seen}, but no text that the audit kept leads up to it.", remedy
    chance = f"the model gives it a probability of {use.probability:.2g} there"
    if use.is_learned:
        return "trained", f"{seen}, and {chance}.", ""
    doubt = f"{chance}, against {use.elsewhere:.2g} elsewhere: training may not have reached it"
    return "unknown", f"{seen}, but {doubt}.", remedy


def _judge_start(model: Embeddings, token: int) -> Finding:
    """Judge a start token that the corpus lacks, and whose rows show nothing."""
    if token in model.tokenizer.with_special_tokens(""):
        return "trained", "The tokeniser adds it to every text.", ""
    return "unknown", "The texts lack it, but a trainer may have added it.", _GIVE_BASE


def _judge_end(
    model: Embeddings,
    token: int,
    row: RowEvidence,
    finding: Finding,
    corpus: CorpusCounts | None,
    load: Callable[[], Model],
    progress: Progress,
) -> Finding:
    """Revise the finding on an end token, which a trainer may add to the texts, or mask."""
    verdict, is_pad = finding[0], token in pad_ids(model)
    # A token that the base expected too often drifts with the absent ones, even while it is taught.
    is_open = verdict == "unknown" or (row.is_only_pushed and not row.was_learned_by_base)
    is_frozen = row.is_frozen and verdict == "untrained"
    # Truncation cuts an end token off, so its count does not settle what a base leaves in doubt.
    is_counted = not is_pad and bool(corpus and corpus.values[token])
    is_unproven = verdict == "trained" and not (row.is_pulled or row.was_learned_by_base)
    is_in_doubt = is_open or is_unproven or (is_pad and not row.is_pulled)
    if model.statistics or is_frozen or not is_in_doubt:
        return finding
    doubt = f"Training may have masked it, since {_IS_PAD}" if is_pad else "The texts lack it"
    if not corpus:
        if is_unproven and not is_pad:
            return _confirm(model, token, [row], finding, corpus, load)
        is_inherited = row.was_learned_by_base and not row.is_only_pushed
        if is_pad and not is_inherited and (is_open or verdict == "trained"):
            return "unknown", f"{doubt}.", _GIVE_CORPUS
        return finding
    if verdict == "trained" and row.was_learned_by_base and not corpus.values[token]:
        return finding
    if is_counted and not is_unproven:
        return finding
    try:
        endings = try_endings(load(), token, corpus, progress)
    except TokenglassError as error:
        doubt = "The trainer may have cut it off" if is_counted else doubt
        return "unknown", f"{doubt}, and the model could not be asked. {error}", _RUN_WHOLE
    chance = f"where the texts end, the model gives it a probability of {endings.probability:.2g}"
    if endings.is_learned:
        # A model can learn to predict a row that was frozen, so that stays a fault.
        is_settled = is_open and not (row.is_frozen or _lookalike(model, row))
        return ("trained", _sentence(chance), "") if is_settled else finding
    if is_pad and (endings.is_in_texts or row.is_only_pushed):
        masked = f"{_IS_PAD}, so training probably masked it as padding"
        return "untrained", _sentence(f"{chance}: {masked}"), _UNMASK
    if is_counted:
        return "untrained", _sentence(f"{chance}: training probably never reached it"), _KEEP_ENDS
    if verdict in ("untrained", "weak"):
        return finding
    reason = _sentence(f"{chance}, and {_IS_PAD}" if is_pad else chance)
    return "unknown", reason, f"End each training text with it. {_GIVE_BASE}"


def _may_be_initialised_afresh(row: RowEvidence) -> bool:
    """Say whether this is a padding row that now lies on the mean, or far from where it was."""
    return not row.base_has_token and (
        row.look.resembles == "mean" or (row.moved or 0) > _SMALL_MOVE
    )


def _lookalike(model: Embeddings, row: RowEvidence) -> str | None:
    if (start := row.look.resembles) is None:
        return None
    other = shortened(model.tokenizer.label(row.look.nearest))
    return f"its {row.name} is nearly {_LOOKALIKES[start].format(other)}"


def _stillness(row: RowEvidence, *, is_seen: bool) -> str | None:
    if row.is_unmoved:
        return f"its {row.name} has {'not' if row.is_frozen else 'hardly'} moved from the base"
    # A token that does come up is pushed too, for as long as the model expects it too often.
    if row.is_only_pushed and not is_seen:
        return f"its {row.name} has only drifted along with the tokens that never come up"
    return None


def _framing_ids(model: Embeddings) -> set[int]:
    ids = {model.start_id, model.tokenizer.unknown_id, *end_ids(model)}
    ids.update(model.tokenizer.with_special_tokens(""))
    return {token for token in ids if token is not None}


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}{'' if words.endswith('…') else '.'}"

"""The sentences that state what was found about a model's under-trained tokens."""

from collections.abc import Sequence

from ...bpe.deletion import RepairedFile
from ...models.base import Embeddings, Model
from ...models.micro.model import Micro
from ...models.micro.tuned import Tuned
from ...models.under_training.counts import CorpusCounts, counts_of
from ...models.under_training.repeat import control_test
from ...models.under_training.scan import accuracy, scan
from ...pictures import parts
from ...pictures.parts import Inline, counted, percent, strong
from ...tokenizers.base import Tokenizer
from .repair import Repair

_MOST_NAMED = 8


def count_answer(
    model: Embeddings, corpus: CorpusCounts | None, rare_below: int, ids: Sequence[int], where: str
) -> Inline:
    """Say how many tokens are rare, and which is the rarest of the `ids` of a user's text."""
    counts = counts_of(model, corpus)
    rare, never = int((counts < rare_below).sum()), int((counts == 0).sum())
    sentence: list[Inline] = [
        strong(counted(rare, "token")),
        f" came up fewer than {counted(rare_below, 'time')} in ",
        parts.quote(corpus.name) if corpus else "the model's training",
        f", and {never:,} of them never" if never < rare else ": in fact, never",
    ]
    if ids:
        rarest = min(ids, key=lambda token: counts[token])
        seen = counted(int(counts[rarest]), "time")
        chip = parts.chip(model.tokenizer, rarest, pick=True)
        sentence += [f"; the rarest in {where}, ", chip, f", came up {seen}"]
    return [*sentence, "."]


def score_answer(model: Embeddings, ids: Sequence[int], where: str) -> Inline:
    """Name the tokens that look least trained, of all and of the `ids` of a user's text."""
    found, tokenizer = scan(model), model.tokenizer
    suspects = [parts.chip(tokenizer, token, pick=True) for token in found.ranking()[:2]]
    sentence: list[Inline] = ["These look least trained: ", suspects] if suspects else []
    if ids:
        lowest = min(ids, key=lambda token: found.scores[token])
        rank = int((found.scores < found.scores[lowest]).sum()) + 1
        sentence += [
            f"{'; the' if suspects else 'The'} most suspect in {where}, ",
            parts.chip(tokenizer, lowest, pick=True),
            f", is number {rank:,} of {len(found.scores):,}",
        ]
    return [*sentence, "."] if sentence else []


def detector_accuracy(model: Embeddings, rare_below: int) -> list[Inline]:
    """Say how well the scores find the rare tokens. It is empty unless the counts are known."""
    check = accuracy(model, rare_below=rare_below) if model.statistics else None
    if check is None or check.precision is None or check.recall is None:
        return []
    return [
        "Because we know the true counts, we can check the detector. From the embeddings alone "
        f"it flags the {check.flagged:,} most suspect tokens, 2% of all: its ",
        strong(f"precision is {percent(check.precision)}"),
        " (flagged tokens that are rare) and its ",
        strong(f"recall is {percent(check.recall)}"),
        f" (rare tokens that it flags), leaving out its {len(scan(model).reference)} "
        "reference rows.",
    ]


def who_answers(model: Model) -> list[str]:
    """Say in a sentence that a tuned model answers in its base's place, if this is one."""
    if not isinstance(model, Tuned):
        return []
    return [
        f"{model.name} answers here. It is {model.base.name} after a lesson in repeating other "
        "tokens, which left its embeddings as they were."
    ]


def cannot_repeat(model: Model) -> str | None:
    """Say so if the model cannot repeat even common words, and what to do instead."""
    controls = control_test(model)
    if controls.passed:
        return None
    lowest = parts.probability(min(one.best for one in controls.repeats))
    lesson = " Or teach it to repeat, with `tokenglass tune`." if isinstance(model, Micro) else ""
    return (
        f"{model.name} cannot repeat even common words (as low as {lowest}), so a failure proves "
        f"nothing. Use the swap test, which needs no such skill.{lesson}"
    )


def repair_changes(tokenizer: Tokenizer, repair: Repair) -> list[Inline]:
    """Say which other tokens a repair affects."""
    changes = {
        "Taken out too, as under-trained pieces of it: ": repair.deleted[1:],
        "Still reached, by a new merge: ": repair.file.rerouted,
        "No merge builds these any more: ": repair.file.looked_up,
    }
    sentences: list[Inline] = [
        [words, _some_chips(tokenizer, ids)] for words, ids in changes.items() if ids
    ]
    return [*sentences, "Every other token keeps its id, so the model's weights still fit."]


def look_up_note(tokenizer: Tokenizer, file: RepairedFile) -> str | None:
    """Warn that some libraries will misread a repaired file that relies on `ignore_merges`."""
    if not file.looked_up:
        return None
    exposed = parts.plain(_some_chips(tokenizer, file.exposed))
    return (
        "The file sets ignore_merges, so that tokens which no merge builds are looked up as whole "
        "words. The tokenizers library and PreTrainedTokenizerFast do that. AutoTokenizer rebuilds "
        "many tokenisers without it, and then cuts them into pieces."
    ) + (f" The look-up also finds {exposed}." if exposed else "")


def _some_chips(tokenizer: Tokenizer, ids: Sequence[int]) -> Inline:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return [parts.chips_of(tokenizer, ids[:_MOST_NAMED]), more]

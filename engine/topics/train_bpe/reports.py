"""The questions of the Train BPE page."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from ... import limits
from ...errors import TokenglassError
from ...notes import Note
from ...pictures.parts import Inline, counted, strong
from ...pictures.picture import Picture
from ...progress import Progress, ignore_progress
from ...questions import defaults
from ...questions.report import Report, picture_report
from ...questions.texts import tokenizer_notes
from ...tokenizers.base import Tokenizer
from .corpus import Corpus
from .learning import learn
from .learning_pictures import learned_table, learning_picture, shrinking_picture
from .measuring import RARE_BELOW, count_held_out, count_rare, size_curve, training_counts
from .size_pictures import Rival, rare_picture, sizes_picture
from .steps import WATCHED_MERGES, Learning
from .unigram_pictures import pruning_picture

if TYPE_CHECKING:
    from ...files.source import Source
    from .own_merges import Comparison


def train_tokenizer(
    corpus: Corpus,
    *,
    merges: int | None = None,
    size: int | None = None,
    others: Sequence[Tokenizer] = (),
    published: Sequence[tuple[str, str]] = (),
    progress: Progress = ignore_progress,
) -> Report[Learning]:
    """Train a tokeniser, and measure it beside `others` on any text that was held out.

    It learns `merges` tokens besides its alphabet, or as many as make a vocabulary of `size`.
    """
    merges = _checked_merges(corpus, merges, size)
    if others and not corpus.held_out:
        raise TokenglassError("Other tokenisers are compared on held-out text. Hold some out.")
    learning = learn(corpus, merges, size=size, published=published, progress=progress)
    trained, details = learning.trained, []
    is_unigram = corpus.recipe.algorithm == "unigram"
    # A notebook gets the first, and the page leads with the animation.
    pictures: dict[str, Callable[[], Picture]] = {}
    held_out, rivals = 0, []
    if corpus.held_out:
        held_out = count_held_out(trained.tokenizer, corpus.held_out, progress).total()
        rivals = [
            Rival(one.name, one.size, count_held_out(one, corpus.held_out, progress).total())
            for one in others
        ]
        curve = cache(partial(size_curve, learning, progress))
        pictures["sizes"] = lambda: sizes_picture(learning, curve(), rivals)
        pictures["rare"] = lambda: rare_picture(learning, curve())
        details.append(_held_out_sentence(corpus, held_out, rivals))
    if learning.lengths:
        pictures["shrinking"] = partial(shrinking_picture, learning)
    pictures["learning"] = partial(pruning_picture if is_unigram else learning_picture, learning)
    if corpus.text_bytes > limits.TEXTBOOK_CHARACTERS and not corpus.held_out:
        details.append(_rare_sentence(learning, progress))
    if len(learning.candidates) == WATCHED_MERGES < trained.learned and not corpus.held_out:
        details.append(f"The animation shows the first {WATCHED_MERGES} merges, then the result.")
    notes = [*_notes(learning, merges, size), *(n for one in others for n in tokenizer_notes(one))]
    return Report(
        learning,
        _answer(learning),
        pictures,
        notes,
        details,
        data=partial(_data, learning, held_out, rivals),
        full_table=partial(learned_table, learning),
    )


def check_merges(
    corpus: Corpus, file: "Source", progress: Progress = ignore_progress
) -> "Report[Comparison]":
    """Find where a student's own merges first leave ours, and show the counts at that step."""
    from .own_merges import compare_merges
    from .own_merges_pictures import comparison_picture

    if corpus.recipe.algorithm != "bpe":
        raise TokenglassError("Merges can be checked only against BPE. Choose it under Options.")
    comparison = compare_merges(corpus, file, progress)
    return picture_report(
        comparison, "own-merges", comparison_picture(comparison), comparison.notes
    )


def _checked_merges(corpus: Corpus, merges: int | None, size: int | None) -> int | None:
    if merges is not None and size is not None:
        raise TokenglassError("Give the number of merges or the vocabulary's size, not both.")
    merges = defaults.MERGES if merges is None and size is None else merges
    for number, what in ((merges, "merges"), (size, "tokens")):
        if number is not None and not 1 <= number <= limits.TRAINED_MERGES:
            raise TokenglassError(f"Ask for 1 to {limits.TRAINED_MERGES:,} {what}, not {number:,}.")
    if not corpus.words:
        raise TokenglassError("There is no text to learn from.")
    return merges


def _answer(learning: Learning) -> Inline:
    trained, recipe = learning.trained, learning.trained.recipe
    noun = "byte" if recipe.is_byte_level else "character"
    size = strong(counted(trained.size, "token"))
    if recipe.algorithm == "unigram":
        claim = "Unigram starts with too many tokens, and prunes those that it would miss least"
        if len(learning.rounds) < 2:
            return [f"{claim}: it keeps ", size, "."]
        start, end = len(learning.rounds[0].model), strong(f"{len(trained.tokens):,}")
        return [f"{claim}: from {start:,} down to ", end, "."]
    if not trained.learned and learning.stopped:
        return f"There is nothing to learn: no word of this text has two {noun}s to glue together."
    merges = counted(trained.learned, "merge")
    if recipe.algorithm == "wordpiece":
        pair = "commonest pair" if learning.method else "pair whose halves are least often apart"
        claim = f"WordPiece keeps gluing the {pair}"
        return [f"{claim}: in {merges}, its vocabulary grows to ", size, "."]
    before, after = counted(learning.lengths[0], noun), counted(learning.lengths[-1], "token")
    return [
        f"BPE keeps gluing the commonest pair into a new token: in {merges}, this text shrinks "
        f"from {before} to ",
        strong(after),
        ".",
    ]


def _notes(learning: Learning, merges: int | None, size: int | None) -> list[Note]:
    trained, corpus = learning.trained, learning.corpus
    notes = [*corpus.notes, learning.method]
    if learning.stopped:
        noun = "learned token" if trained.scores else "merge"
        reached = f"after {counted(trained.learned, noun)} of {merges:,}" if merges else ""
        reached = reached or f"at {counted(trained.size, 'token')} of {size:,}"
        notes.append(f"It stopped {reached}: {learning.stopped}")
    if corpus.held_out_share and not corpus.held_out:
        notes.append("The corpus is too short to hold any of it out.")
    if corpus.held_out and (unknown := _unknown_characters(corpus)):
        notes.append(
            f"The held-out text has {counted(unknown, 'character')} that the training text lacks. "
            "They become the unknown token, which makes the count of tokens look better."
        )
    return [note for note in notes if note]


def _unknown_characters(corpus: Corpus) -> int:
    if corpus.recipe.is_byte_level:
        return 0
    unknown = set().union(*corpus.held_out) - set("".join(corpus.words))
    return sum(not (one.isspace() and corpus.recipe.drops_spaces) for one in unknown)


def _held_out_sentence(corpus: Corpus, tokens: int, rivals: Sequence[Rival]) -> str:
    others = "".join(f"; {rival.name} takes {rival.tokens:,}" for rival in rivals)
    return (
        f"The {counted(corpus.held_out_bytes, 'byte')} that were held out take "
        f"{counted(tokens, 'token')}{others}."
    )


def _rare_sentence(learning: Learning, progress: Progress) -> str:
    rare = count_rare(learning, training_counts(learning, progress))
    return (
        f"Of the {counted(learning.trained.learned, 'token')} learned, {rare:,} "
        f"{'is' if rare == 1 else 'are'} seen fewer than {RARE_BELOW} times in the training text."
    )


def _data(learning: Learning, held_out: int, rivals: Sequence[Rival]) -> dict[str, Any]:
    trained = learning.trained
    data: dict[str, Any] = {
        "algorithm": trained.recipe.algorithm,
        "size": trained.size,
        "special_tokens": list(trained.special_tokens),
        "rare_tokens": count_rare(learning, training_counts(learning)),
        "held_out": {"bytes": learning.corpus.held_out_bytes, "tokens": held_out},
        "others": [vars(rival) for rival in rivals],
    }
    if trained.recipe.algorithm == "bpe":
        spelled = [trained.spelled(token).hex() for token in trained.tokens]
        data["merges"] = [[spelled[left], spelled[right]] for left, right, _ in trained.merges]
        data["curve"] = list(map(vars, size_curve(learning))) if held_out else []
    return data

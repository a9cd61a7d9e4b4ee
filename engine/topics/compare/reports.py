"""The questions of the Compare page."""

from collections.abc import Sequence
from functools import partial

from ... import limits
from ...bpe.truncation import excerpt
from ...errors import TokenglassError
from ...notes import Note
from ...pictures.parts import Inline, counted, strong
from ...progress import Progress, ignore_progress
from ...questions.report import Report
from ...questions.texts import Text, text_notes, tokenizer_notes
from ...tokenizers.backends.baselines import single_characters, whole_words
from ...tokenizers.base import Tokenizer
from ...tokenizers.catalogue import in_plain_words
from .cut_pictures import compare_picture
from .cuts import Reading, read
from .vocabularies import Overlap, overlap
from .vocabulary_pictures import overlap_picture, overlap_title, token_table

_BASELINES = {"words": "as whole words", "characters": "as single characters"}


def compare(
    tokenizers: Sequence[Tokenizer],
    text: Text,
    *,
    words: bool | None = None,
    characters: bool | None = None,
    progress: Progress = ignore_progress,
) -> Report[list[Reading]]:
    """Align the places where several tokenisers cut one text.

    By default, one tokeniser alone is set against whole `words` and single `characters`.
    One that cannot read the text is left out with a note, so long as another can.
    """
    alone, content = len(tokenizers) == 1, text.content
    baselines = [whole_words()] if (alone if words is None else words) else []
    if alone if characters is None else characters:
        baselines.append(single_characters(content))
    drawn = excerpt(content, limits.COMPARED_CHARACTERS)
    every: list[Reading] = []
    failures: list[str] = []
    for tokenizer in [*tokenizers, *baselines]:
        try:
            every.append(read(tokenizer, content, drawn, progress=progress))
        except TokenglassError as error:
            failures.append(str(error))
    chosen = [reading for reading in every if reading.tokenizer in tokenizers]
    if not every or (tokenizers and not chosen):
        raise TokenglassError(
            " ".join(failures) or "There is nothing to compare. Choose a tokeniser."
        )
    notes: list[Note] = [*failures]
    for reading in chosen:
        notes += text_notes(reading.tokenizer, text, offers_special=False, progress=progress)
    return Report(
        every,
        _lengths(every, tokenizers),
        pictures={"alignment": partial(compare_picture, chosen, every[len(chosen) :], content)},
        notes=notes,
    )


def vocab(a: Tokenizer, b: Tokenizer, *, progress: Progress = ignore_progress) -> Report[Overlap]:
    """Count the tokens that two vocabularies share, have alone or number differently."""
    found = overlap(a, b, progress)
    return Report(
        found,
        overlap_title(found),
        pictures={"vocabularies": partial(overlap_picture, found)},
        notes=[*tokenizer_notes(a), *tokenizer_notes(b)],
        details=[
            f"{found.counts['shared']:,} are shared, of which {found.counts['renumbered']:,} are "
            f"renumbered. {found.counts['only_a']:,} are only in {a.name} (a), and "
            f"{found.counts['only_b']:,} only in {b.name} (b)."
        ],
        data=lambda: {**found.counts, "by_script": found.by_script, "by_length": found.by_length},
        full_table=partial(token_table, found),
    )


def _lengths(readings: Sequence[Reading], chosen: Sequence[Tokenizer]) -> Inline:
    def how(reading: Reading) -> str:
        name = reading.tokenizer.name
        way = f"with {in_plain_words(name)}" if reading.tokenizer in chosen else _BASELINES[name]
        return f" {way} ({reading.unknown:,} unknown)" if reading.unknown else f" {way}"

    fewest = min(readings, key=lambda reading: reading.count)
    most = max(readings, key=lambda reading: reading.count)
    count = strong(counted(fewest.count, "token"))
    if len(readings) == 1:
        return ["This text takes ", count, how(fewest), "."]
    if fewest.count == most.count:
        return ["Each makes ", count, " of this text."]
    longest = strong(f"{most.count:,}")
    return ["This text takes ", count, how(fewest), ", but ", longest, how(most), "."]

"""The questions of the Spelling page."""

from collections.abc import Sequence
from functools import partial

from ...errors import TokenglassError
from ...models.base import Embeddings, Model
from ...models.micro.tuned import Tuned
from ...notes import Advice, Note
from ...pictures.picture import Picture
from ...progress import Progress, ignore_progress
from ...questions.report import Report, picture_report
from ...questions.texts import Text, open_text, tokenizer_notes
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.letters import check_lengths, check_letter, commonest_letter, spelled_out
from ...tokenizers.transformers_note import transformers_note
from . import answer_pictures
from .answers import Answers, ask_about, beyond_its_teaching, recorded_answers
from .letter_pictures import finding, spelled_out_picture, words_picture
from .letter_probe import Probe, fit_probe, recorded_probe
from .letters import spelling_of
from .probe_pictures import auc_picture
from .questions import TAUGHT, recorded_questions

_QUICK_FIT = Advice(
    "These embeddings are wide, so this is a quick fit. An exact one usually finds more of the "
    "spelling, and takes about ten times as long.",
    page="",
    command="",
    python="Pass exact=True for that.",
)


def hidden_letters(tokenizer: Tokenizer, words: Sequence[Text], letter: str = "") -> Report[str]:
    """Show which letters each token of some words hides.

    The result is the letter that is highlighted: `letter`, or else the words' commonest.
    """
    texts, opened = [word.content for word in words], open_text(letter)
    if not texts or not all(texts):
        raise TokenglassError("Give a word to look at.")
    check_letter(opened.content)
    check_lengths(texts)
    letter = opened.content.strip() or commonest_letter("".join(texts))
    spellings = [spelling_of(tokenizer, text, letter) for text in texts]
    other_ids = (transformers_note(tokenizer, text, special=False) for text in texts)

    def apart() -> Picture:
        spaced = spelling_of(tokenizer, spelled_out(texts[0]), letter)
        return spelled_out_picture(tokenizer, spellings[0], spaced)

    return Report(
        letter,
        finding(next((one for one in spellings if one.copies), spellings[0]), letter),
        pictures={"words": partial(words_picture, tokenizer, spellings), "apart": apart},
        notes=[*_notes(tokenizer, [*words, opened]), *filter(None, other_ids)],
    )


def model_answers(
    model: Model,
    kind: str,
    words: Sequence[Text],
    letter: str = "",
    *,
    start: bool | None = None,
    progress: Progress = ignore_progress,
) -> Report[Answers]:
    """Ask a model one `kind` of question about each word, as written and spelled out."""
    texts, opened = [word.content for word in words], open_text(letter)
    answers = ask_about(model, kind, texts, opened.content, start=start, progress=progress)
    picture = answer_pictures.answers_picture(answers)
    rows = [
        {
            "word": plain.question.word,
            "letter": plain.question.letter,
            "truth": plain.question.truth,
            "plain": plain.said,
            "spelled": spelled.said,
        }
        for plain, spelled in answers.pairs
    ]
    notes = _notes(model.tokenizer, [*words, opened])
    notes += [f"{model.name} was taught only {limit}." for limit in beyond_its_teaching(answers)]
    data = {"model": model.name, "question": kind, "answers": rows}
    return picture_report(answers, "answers", picture, notes, data=lambda: data)


def recorded_model_answers(
    model_name: str, kind: str, words: Sequence[Text], letter: str
) -> Report[Answers] | None:
    """Give a named model's recorded answers, or None unless it was asked about all the words."""
    recorded, texts = recorded_questions(model_name), [word.content for word in words]
    if not recorded or not (answers := recorded_answers(recorded, kind, texts, letter)):
        return None
    return picture_report(answers, "answers", answer_pictures.answers_picture(answers))


def model_scores(model_name: str, tuned: Tuned | None, kind: str) -> Report[None]:
    """Give a model's recorded scores on many words, if it has any, and then every model's.

    If the model's `tuned` version was taught this `kind` of question, that version is scored.
    """
    pictures: dict[str, Picture] = {}
    if tuned and kind in TAUGHT:
        pictures["accuracy"] = answer_pictures.by_tokens_picture(tuned, kind)
    elif recorded := recorded_questions(model_name):
        pictures["accuracy"] = answer_pictures.accuracy_picture(recorded)
    notes = [] if pictures else [f"No scores on many words are recorded for {model_name[-60:]}."]
    pictures["models"] = answer_pictures.models_picture(kind)
    drawn = {key: partial(pictures.__getitem__, key) for key in pictures}
    return Report(None, next(iter(pictures.values())).title, drawn, notes)


def letter_probe(
    model: Embeddings, *, exact: bool = False, progress: Progress = ignore_progress
) -> Report[Probe]:
    """Measure how well each letter of a token can be read from its embedding alone."""
    probe = fit_probe(model, exact=exact, progress=progress)
    notes = [*tokenizer_notes(model.tokenizer), *([] if probe.is_exact else [_QUICK_FIT])]
    return picture_report(probe, "auc", auc_picture(probe), notes)


def recorded_letter_probe(model_name: str) -> Report[Probe] | None:
    """Give a named model's recorded probe, or None if it has none."""
    if (probe := recorded_probe(model_name)) is None:
        return None
    note = f"This recorded run has guesses for a sample of {len(probe.texts)} tokens."
    return picture_report(probe, "auc", auc_picture(probe), [note])


def _notes(tokenizer: Tokenizer, texts: Sequence[Text]) -> list[Note]:
    return [*(note for text in texts for note in text.notes), *tokenizer_notes(tokenizer)]

"""`tokenglass.extend`."""

from os import PathLike, fspath
from pathlib import Path

from ..errors import TokenglassError
from ..files.corpus import corpus_sources
from ..progress import Progress, ignore_progress
from ..questions import defaults
from ..questions.inputs import TokenizerLike, open_tokenizer
from ..questions.report import Report
from ..topics.extend import reports, saving
from ..topics.extend.corpus import count_corpus, count_files
from .inputs import CorpusLike, corpus_paths, corpus_rows, files_behind
from .results import Result, wrapped


def extend(
    corpus: CorpusLike,
    *,
    tokenizer: TokenizerLike | None = None,
    model: str | PathLike[str] | None = None,
    add: int = defaults.ADDED_TOKENS,
    out: str | PathLike[str] | None = None,
    held_out: float = defaults.HELD_OUT,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Result:
    """Continue a tokeniser's merges on a corpus, and compare that with `add_tokens`.

    Give either `tokenizer` or `model`. `out` names a folder to write for `transformers`; with a
    model, each new row starts as the mean of its pieces.
    """
    if (tokenizer is None) == (model is None):
        raise TokenglassError("Give either tokenizer or model.")
    report = extend_and_save(corpus, tokenizer, model, add, out, held_out, encoding, overwrite)
    return wrapped(report)


def extend_and_save(
    corpus: CorpusLike,
    tokenizer: TokenizerLike | None,
    model: str | PathLike[str] | None,
    add: int,
    out: str | PathLike[str] | None,
    held_out: float,
    encoding: str | None,
    overwrite: bool,
    progress: Progress = ignore_progress,
) -> Report[object]:
    """Do the work of `extend`, for that function and for the command."""
    # A corpus that is missing is refused before any download.
    sources = corpus_sources(corpus_paths(corpus), encoding)
    inputs, checkpoint = files_behind(corpus), None
    if model is None:
        opened = open_tokenizer(tokenizer, progress)
        if isinstance(tokenizer, str | PathLike):
            inputs += saving.files_of_tokenizer(fspath(tokenizer))
    elif isinstance(model, str | PathLike):
        checkpoint, opened = saving.open_checkpoint(fspath(model), progress)
    else:
        raise TokenglassError("Save the model with save_pretrained, and give its folder.")
    if out is not None:
        saving.check_folder(Path(out), checkpoint, inputs, overwrite=overwrite)
    if sources:
        counted = count_files(opened, sources, held_out=held_out, progress=progress)
    else:
        counted = count_corpus(opened, corpus_rows(corpus), held_out=held_out)
    report = reports.extend(opened, counted, add=add, progress=progress)
    if out is not None:
        saving.write_folder(Path(out), report.result, checkpoint, progress)
    return report

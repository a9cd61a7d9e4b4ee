"""`tokenglass.train_bpe` and `tokenglass.train_tokenizer`."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from ..errors import TokenglassError
from ..files.corpus import corpus_sources
from ..files.destination import check_destination, write_whole
from ..files.source import Source
from ..questions import defaults
from ..questions.inputs import TokenizerLike, open_tokenizer
from ..topics.train_bpe import reports
from ..topics.train_bpe.corpus import count_corpus
from ..topics.train_bpe.documents import Reading
from ..topics.train_bpe.recipe import choose
from ..topics.train_bpe.saving import check_folder, write_folder
from .inputs import corpus_paths, files_behind, is_data_frame, items_of
from .results import Result, wrapped

# Texts, or the `Path`s of files and folders.
CorpusLike = str | PathLike[str] | Iterable[str | PathLike[str]]


def train_bpe(
    documents: CorpusLike,
    *,
    merges: int = defaults.MERGES,
    save: str | PathLike[str] | None = None,
    split: str | None = None,
    symbols: str | None = None,
    end_of_word: str = "",
    ties: str | None = None,
    special_tokens: Sequence[str] | None = None,
    held_out: float = 0,
    read_as: str = "auto",
    column: str | None = None,
    encoding: str | None = None,
) -> Result:
    """Learn merges from text: each with its count, and a figure of the text growing shorter.

    `save` names a tokenizer.json to write, which every other function then takes. The other
    options are those of `train_tokenizer`.
    """
    recipe = choose(
        split=split,
        symbols=symbols,
        end_of_word=end_of_word,
        ties=ties,
        special_tokens=special_tokens,
    )
    if save is not None:
        check_destination(Path(save), files_behind(documents))
    given, reading = _opened(documents, column, encoding), Reading(read_as, column)
    corpus = count_corpus(given, recipe, reading=reading, held_out=held_out)
    report = reports.train_tokenizer(corpus, merges=merges)
    if save is not None:
        write_whole(Path(save), report.result.trained.to_json())
    return wrapped(report)


def train_tokenizer(
    corpus: CorpusLike,
    *,
    out: str | PathLike[str] | None = None,
    algorithm: str = "bpe",
    vocab_size: int = defaults.VOCABULARY_SIZE,
    split: str | None = None,
    symbols: str | None = None,
    end_of_word: str = "",
    ties: str | None = None,
    special_tokens: Sequence[str] | None = None,
    held_out: float = 0,
    compare: Sequence[TokenizerLike] = (),
    read_as: str = "auto",
    column: str | None = None,
    encoding: str | None = None,
) -> Result:
    """Train a BPE, WordPiece or Unigram tokeniser, as the `train-tokenizer` command does.

    `corpus` is a file or a folder, a list of texts, or a DataFrame with its `column`. `out` names a
    folder to write, which `transformers` loads. With a `held_out` share, the figure plots bytes
    per token against the vocabulary's size, beside the tokenisers in `compare`.
    """
    recipe = choose(
        algorithm,
        split=split,
        symbols=symbols,
        end_of_word=end_of_word,
        ties=ties,
        special_tokens=special_tokens,
    )
    if isinstance(corpus, str) and not files_behind(corpus):
        raise TokenglassError(
            f"There is no file or folder called {corpus[:60]!r}. If that is the text to learn "
            "from, give it in a list."
        )
    corpus = corpus_paths(corpus) or corpus
    if out is not None:
        check_folder(Path(out), files_behind(corpus))
    others = list(map(open_tokenizer, [compare] if isinstance(compare, str) else compare))
    given, reading = _opened(corpus, column, encoding), Reading(read_as, column)
    counted = count_corpus(given, recipe, reading=reading, held_out=held_out)
    report = reports.train_tokenizer(counted, size=vocab_size, others=others)
    if out is not None:
        write_folder(report.result.trained, Path(out))
    return wrapped(report)


def _opened(corpus: CorpusLike, column: str | None, encoding: str | None) -> Iterable[str | Source]:
    if isinstance(corpus, str):
        return [corpus]
    if column and is_data_frame(corpus):
        if column not in corpus.columns:
            raise TokenglassError(f"This DataFrame has no column called {column!r}.")
        return map(str, corpus[column].dropna())
    opened = (
        one
        for item in ([corpus] if isinstance(corpus, PathLike) else items_of(corpus))
        for one in (
            corpus_sources([Path(item)], encoding) if isinstance(item, PathLike) else [item]
        )
    )
    # Only in a list can a text be seen to stand alone, and so be read as `word count` lines.
    return list(opened) if isinstance(corpus, list | tuple) else opened

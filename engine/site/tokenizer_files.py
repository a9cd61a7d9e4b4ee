"""The tokenisers of a site, and the libraries that run those which are not byte-level BPE."""

import copy
import json
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..download_errors import DownloadError
from ..errors import TokenglassError
from ..files.destination import write_whole
from ..progress import Progress
from ..tokenizers.base import Tokenizer
from ..tokenizers.browser.archive import archive_name, write_archive
from ..tokenizers.browser.table_files import table_files
from ..tokenizers.catalogue import DEFAULT_TOKENIZER
from ..tokenizers.formats import sources
from ..tokenizers.loading import load_tokenizer, main_file_of
from . import runtime
from .character_classes import character_classes, lower_cases
from .folders import Files, read_folder
from .licences import tokenizer_licence
from .plain_libraries import sentencepiece, tokenizers
from .plain_libraries.tokenizers import characters

_MISTRAL = "mistral-7b"
# Every site has these beside the course's byte-level BPE. All are under the Apache licence.
ON_EVERY_SITE = {
    "bert": "WordPiece",
    "t5": "Unigram",
    _MISTRAL: "SentencePiece BPE",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "a chat template",
}


def choose_tokenizers(
    include: Sequence[str], progress: Progress
) -> tuple[dict[str, str], list[str]]:
    """Give the source of each tokeniser, by name, and a note on each usual one that is missing."""
    chosen, notes = {name: name for name in (DEFAULT_TOKENIZER, *include)}, []
    for name in (name for name in ON_EVERY_SITE if name not in include):
        try:
            source = str(_mistral_folder()) if name == _MISTRAL else name
            load_tokenizer(source, progress)
            tokenizer_licence(source)  # which is a download of its own
        except DownloadError as error:
            notes.append(
                f"The site goes without {name}, its example of {ON_EVERY_SITE[name]}. {error}"
            )
        else:
            chosen[name] = source
    return chosen, notes


def _mistral_folder() -> Path:
    """Unpack Mistral 7B v0.3's tokeniser from its maker's package, which needs no account."""
    version = runtime.MISTRAL_COMMON.version
    folder = runtime.cache_folder() / f"mistral-common-{version}"
    with zipfile.ZipFile(runtime.MISTRAL_COMMON.fetched()) as wheel:
        model = wheel.read("mistral_common/data/mistral_instruct_tokenizer_240323.model.v3")
        licence = wheel.read(f"mistral_common-{version}.dist-info/licenses/LICENSE")
    folder.mkdir(exist_ok=True)
    write_whole(folder / "tokenizer.model", model)
    write_whole(
        folder / "LICENSE", f"By Mistral AI, in mistral-common {version}.\n\n{licence.decode()}"
    )
    return folder


def tokenizer_tables(chosen: Mapping[str, str], progress: Progress) -> Files:
    """Give the files of each chosen tokeniser, and refuse one that a browser cannot run exactly."""
    tables: Files = {}
    for name, source in chosen.items():
        if "," in name:
            raise TokenglassError(f"Give --include once for each tokeniser, not {name!r}.")
        tokenizer = renamed(load_tokenizer(source, progress), name)
        if reason := why_not_on_a_site(tokenizer):
            raise TokenglassError(
                f"{name} cannot be included. A browser could not give its exact ids: {reason}."
            )
        tables |= files_for_site(tokenizer, source)
    return tables


def renamed(tokenizer: Tokenizer, name: str) -> Tokenizer:
    """Copy a tokeniser under its public name, so that visitors never see the builder's path."""
    renamed = copy.copy(tokenizer)
    renamed.name = name
    return renamed


def files_for_site(tokenizer: Tokenizer, source: str) -> Files:
    """Give a tokeniser's table for the browser's encoder, or else a zip of its own files."""
    if tokenizer.runs_in_browser:
        return {file: text.encode() for file, text in table_files(tokenizer).items()}
    main = main_file_of(source)
    archive = write_archive(tokenizer, main.name, sources.read_files(source, main))
    return {archive_name(tokenizer.name): archive}


def why_not_on_a_site(tokenizer: Tokenizer) -> str | None:
    """Say why a browser could not give this tokeniser's exact ids, or give None if it can."""
    if tokenizer.byte_level:
        return tokenizer.why_not_in_browser()
    fill_character_classes()
    try:
        if tokenizer.has_json:
            tokenizers.Tokenizer.from_str(tokenizer.to_json())
        else:
            sentencepiece.SentencePieceProcessor(tokenizer.to_sentencepiece())
    except NotImplementedError as error:
        return str(error)
    return None


def fill_character_classes() -> None:
    """Make the plain libraries ready to run in this process."""
    characters.CLASSES.update(character_classes())
    characters.LOWER_CASE.update(lower_cases())


def plain_library_files() -> Files:
    """Give the plain libraries as packages that have the real ones' names."""
    files = {
        path: source.replace(b"from ..tokenizers.", b"from tokenizers.")
        for path, source in read_folder(Path(__file__).with_name("plain_libraries")).items()
        if "/" in path
    }
    files["tokenizers/characters.py"] += (
        f"CLASSES.update({json.dumps(character_classes())})\nLOWER_CASE.update({lower_cases()!a})\n"
    ).encode()
    # The engine catches the error of the real library's reader.
    reader = b"from sentencepiece.sentencepiece_model_pb2 import DecodeError\n"
    return files | {"google/protobuf/message.py": reader}

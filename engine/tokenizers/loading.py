"""Load a tokeniser from a name, an address on the Hub or a path, once for the whole process.

Any of them may end in `#split=NAME`, for files that do not say how text is split before BPE.
"""

from collections.abc import Hashable
from pathlib import Path

from .. import hub, limits
from ..download_errors import DownloadError
from ..errors import TokenglassError
from ..progress import Progress, ignore_progress
from ..settings import MICRO, ROOT
from ..shared_cache import SharedCache
from . import catalogue
from .backends.tiktoken_tokenizer import TiktokenTokenizer
from .base import Tokenizer
from .browser import in_browser
from .browser.archive import archive_name, open_archive
from .browser.table_tokenizer import open_table
from .catalogue import DEFAULT_TOKENIZER, TOKENIZERS, NamedTokenizer
from .formats import merge_counts, names, sources, tiktoken_files
from .formats.reading import read_tokenizer
from .formats.sources import HubSource
from .text.split_patterns import SPLIT_ASSUMED, SPLIT_SUFFIX

_loaded: SharedCache[Tokenizer] = SharedCache(limits.LOADED_TOKENIZERS)


def load_tokenizer(
    name: str = DEFAULT_TOKENIZER, progress: Progress = ignore_progress
) -> Tokenizer:
    """Load a tokeniser such as "gpt2", "Qwen/Qwen3-8B" or "./mine", downloading it if need be."""
    return _loaded.get(_cache_key(name), lambda: _load(name, progress), progress)


def needs_download(name: str) -> bool:
    if in_browser.browser or _cache_key(name) in _loaded:
        return False
    source = source_of(name)
    if isinstance(source, str):
        return not tiktoken_files.is_cached(source)
    return isinstance(source, HubSource) and not source.cached()


def download_tokenizer(name: str, progress: Progress = ignore_progress) -> None:
    """Download a tokeniser without loading it."""
    if not needs_download(name):
        return
    source = source_of(name)
    if isinstance(source, str):
        tiktoken_files.download(source, progress)
    elif isinstance(source, HubSource):
        source.fetch(progress)


def named_tokenizer(name: str) -> NamedTokenizer | None:
    """Look up a short name. A file or folder of that name wins, except over `TOKENIZERS`."""
    if name in TOKENIZERS or in_browser.browser:
        return catalogue.IN_THE_MENU.get(name)
    return None if _path_called(name) or names.is_file_name(name) else catalogue.find_named(name)


def source_of(name: str) -> Path | HubSource | str:
    """Find where a tokeniser comes from: a path, the Hub, or one of tiktoken's encodings."""
    name = name.partition(SPLIT_SUFFIX)[0]
    if named := named_tokenizer(name):
        return named.tiktoken_encoding or (HubSource(named.repo) if named.repo else MICRO)
    path = _path_called(name) or existing_path(name, "tokeniser", every_name())
    return path or HubSource.at(hub.address_of(name) or hub.Address(name))


def main_file_of(name: str) -> Path:
    """Find the vocabulary's file of a tokeniser that is loaded, and is not one of tiktoken's."""
    source = source_of(name)
    if isinstance(source, HubSource):
        return source.fetch(ignore_progress)[0]
    return sources.main_file(name, Path(source))


def existing_path(name: str, noun: str, short_names: list[str]) -> Path | None:
    """Give the path that `name` is, or None for an address on the Hub. Refuse anything else."""
    if path := _path_called(name):
        return path
    is_mistaken = catalogue.respelled(name, short_names) or catalogue.is_api_model(name)
    address = None if is_mistaken else hub.address_of(name)
    if address and not names.is_file_name(address.repo):
        return None
    raise TokenglassError(
        f"There is no {noun} called {name[:80]!r}.{catalogue.suggestion(name, short_names)} Use a "
        f"name such as {', '.join(short_names[: len(TOKENIZERS)])}, a Hub id such as "
        "openai-community/gpt2, or a path that exists."
    )


def every_name() -> list[str]:
    """List the short names, and those of the models and encodings that tiktoken knows."""
    import tiktoken

    known = [*catalogue.IN_THE_MENU, *catalogue.openai_models(), *tiktoken.list_encoding_names()]
    return list(dict.fromkeys(known))


def _path_called(name: str) -> Path | None:
    try:
        path = Path(name).expanduser()
        return path if name and path.exists() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _cache_key(name: str) -> Hashable:
    """Make a key that changes when one of the tokeniser's files is written again."""
    path = None if name in TOKENIZERS else _path_called(name.partition(SPLIT_SUFFIX)[0])
    if path is None:
        return name
    files = sources.with_companions(sources.main_file(name, path))
    return name, *(file.stat().st_mtime_ns for file in files if file.exists())


def _load(name: str, progress: Progress) -> Tokenizer:
    if in_browser.browser and (name in TOKENIZERS or not Path(name).is_dir()):
        if (archive := ROOT / "tables" / archive_name(name)).is_file():
            return open_archive(name, archive)
        return open_table(name, in_browser.browser)
    source = source_of(name)
    if isinstance(source, Path):
        return _read(name, sources.main_file(name, source))
    if isinstance(source, str):
        import tiktoken

        download_tokenizer(name, progress)
        return TiktokenTokenizer(name, tiktoken.get_encoding(source))
    try:
        main, notes = source.fetch(progress)
    except DownloadError as error:
        # An id with no owner, such as gpt-4oo, is more likely a typo than an old repository.
        is_typo = "/" not in name and not named_tokenizer(name)
        question = catalogue.suggestion(name, every_name()) if is_typo else ""
        raise DownloadError(f"{error}{question}") from error
    try:
        tokenizer = _read(name, main)
    except TokenglassError:
        source.discard_if_broken(name, main)
        raise
    tokenizer.notes = [*tokenizer.notes, *notes]
    return tokenizer


def _read(name: str, main: Path) -> Tokenizer:
    place, _, split = name.partition(SPLIT_SUFFIX)
    tokenizer = read_tokenizer(place, main.name, sources.read_files(place, main), split)
    tokenizer.name = name
    if SPLIT_ASSUMED in tokenizer.notes:
        advice = f"{SPLIT_ASSUMED} To use another, put {SPLIT_SUFFIX}NAME after its name."
        tokenizer.notes = [advice if note == SPLIT_ASSUMED else note for note in tokenizer.notes]
    counted = main.name == names.TOKENIZER_JSON and main.with_name(merge_counts.FILE_NAME).exists()
    if counted or name == DEFAULT_TOKENIZER:
        tokenizer.merge_counts = merge_counts.read_merge_counts(main.parent, len(tokenizer.merges))
    return tokenizer

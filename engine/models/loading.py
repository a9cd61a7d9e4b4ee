"""From a name, a Hub id or a folder to a model, loaded once for the whole process."""

import hashlib
import threading
from collections.abc import Hashable
from pathlib import Path

from .. import hub, limits
from ..errors import TokenglassError
from ..progress import Progress, ignore_progress
from ..settings import MICRO
from ..shared_cache import SharedCache
from ..tokenizers import loading as tokenizers
from ..tokenizers.catalogue import TOKENIZERS
from .base import Model
from .catalogue import DEFAULT_MODEL, MODELS
from .micro.model import Micro
from .pretrained import files
from .pretrained.admission import admit

_loaded: SharedCache[Model] = SharedCache(limits.LOADED_MODELS)
# transformers changes torch's global defaults while it builds a model.
_building = threading.Lock()


def load_model(name: str = DEFAULT_MODEL, progress: Progress = ignore_progress) -> Model:
    """Downloads the model if it has not been downloaded before."""
    return _loaded.get(_cache_key(name), lambda: _load(name, progress), progress)


def is_loaded(name: str) -> bool:
    return _cache_key(name) in _loaded


def needs_download(name: str) -> bool:
    if _local_folder(name):
        return False
    return not files.cached_folder(_repo(name)) or tokenizers.needs_download(_tokenizer(name))


def download_model(name: str, progress: Progress = ignore_progress) -> Path:
    """Fetch without loading, and give the folder. A model that cannot run here is refused first."""
    if folder := _local_folder(name):
        return folder

    def check(config_folder: Path) -> None:
        with _building:
            admit(name, config_folder)
        tokenizers.download_tokenizer(_tokenizer(name), progress)

    folder = files.cached_folder(_repo(name)) or files.download(_repo(name), check, progress)
    tokenizers.download_tokenizer(_tokenizer(name), progress)
    return folder


def weights_checksum(name: str) -> str:
    """The SHA-256 of the weights, which ties a recorded result to its model."""
    digest = hashlib.sha256()
    for path in files.weight_files(name, download_model(name)):
        with path.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
    return digest.hexdigest()


def _local_folder(name: str) -> Path | None:
    if name in MODELS:
        return None if MODELS[name].repo else MICRO
    path = tokenizers.existing_path(name, "model", list(MODELS))
    if path and not path.is_dir():
        raise TokenglassError(f"'{name}' is a file. A model is the folder that holds its files.")
    return path


def _repo(name: str) -> str:
    return (MODELS[name].repo or name) if name in MODELS else name


def _tokenizer(name: str) -> str:
    if name in MODELS:
        return MODELS[name].tokenizer
    # A folder called `bert` must not get the tokeniser of that name.
    return f"./{name}" if name in TOKENIZERS else name


def _cache_key(name: str) -> Hashable:
    """A folder that has been trained again is another model."""
    folder = _local_folder(name)
    paths = [folder, folder / files.CONFIG] if folder else []
    return name, *(path.stat().st_mtime_ns for path in paths if path.exists())


def _load(name: str, progress: Progress) -> Model:
    folder, is_local = download_model(name, progress), _local_folder(name) is not None
    if is_local and not files.is_transformers_folder(folder):
        return Micro(name, folder, tokenizers.load_tokenizer(_tokenizer(name)))
    stage = f"Loading {name}"
    progress(stage, 0, 3)
    tokenizer = tokenizers.load_tokenizer(_tokenizer(name), progress)
    progress(stage, 1, 3)
    with _building:
        from .pretrained.model import Pretrained

    progress(stage, 2, 3)
    try:
        with _building:
            return Pretrained(name, folder, tokenizer)
    except files.DamagedWeights as error:
        if is_local or not files.discard_if_broken(name, folder):
            raise
        raise hub.broken_download(name) from error

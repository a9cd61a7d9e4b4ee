"""Load a model from a name, a Hub id or a folder, once for the whole process."""

import hashlib
import re
import shlex
import threading
from collections.abc import Hashable
from pathlib import Path

from .. import hub, limits
from ..download_errors import broken_download
from ..errors import TokenglassError, Unavailable
from ..progress import Progress, ignore_progress
from ..settings import MICRO
from ..shared_cache import SharedCache
from ..tokenizers import loading as tokenizers
from ..tokenizers.catalogue import TOKENIZERS
from ..tokenizers.formats.names import candidates
from ..tokenizers.formats.sources import HubSource
from . import browser
from .base import Embeddings, Model
from .catalogue import BUILT_IN_MODELS, DEFAULT_MODEL, MODELS, TUNED_MODEL, is_served
from .micro.folder import TUNED, TUNING_RECORD
from .micro.model import Micro
from .micro.tuned import Tuned
from .pretrained import files
from .pretrained.adapter import AdapterEmbeddings, read_adapter_config
from .pretrained.admission import admit, require_torch
from .pretrained.embeddings import StoredEmbeddings, cached_embeddings, download_embeddings
from .pretrained.tensors import UnknownLayout

_loaded: SharedCache[Model] = SharedCache(limits.LOADED_MODELS)
_opened: SharedCache[Embeddings] = SharedCache(limits.LOADED_MODELS)
# transformers changes torch's global defaults while it builds a model.
_building = threading.Lock()


def load_model(name: str = DEFAULT_MODEL, progress: Progress = ignore_progress) -> Model:
    """Load a model such as "gpt2", a Hub id, a folder or a server's, downloading it if need be."""
    if is_served(name):
        from .served.opening import open_served

        return open_served(name, progress=progress)
    return _loaded.get(_cache_key(name), lambda: _load(name, progress), progress)


def load_embeddings(
    name: str = DEFAULT_MODEL, progress: Progress = ignore_progress, base: Embeddings | None = None
) -> Embeddings:
    """Load a model's embeddings alone, which works for encoders and models too large to run.

    An adapter's folder is read over the model that it names, or over `base` if that is not here.
    """
    if is_served(name):
        raise Unavailable("This needs the model's embeddings, which a server does not give.")
    folder = local_folder(name)
    if folder and files.is_adapter_folder(folder):
        key = _cache_key(name), base
        return _opened.get(key, lambda: _open_adapter(name, folder, base, progress), progress)
    if browser.is_on_site(name) or (folder and not files.is_transformers_folder(folder)):
        return load_model(name, progress)
    return _opened.get(_cache_key(name), lambda: _open_embeddings(name, progress), progress)


def embeddings_need_download(name: str) -> bool:
    if browser.is_on_site(name):
        return needs_download(name)
    if folder := local_folder(name):
        adapted = _adapted_model(name, folder) if files.is_adapter_folder(folder) else None
        return adapted is not None and embeddings_need_download(adapted)
    return not _embeddings_folder(name) or tokenizers.needs_download(tokenizer_of(name))


def check_can_run(name: str) -> None:
    """Refuse a model that is not causal or would not fit, once its embeddings are downloaded."""
    if folder := _embeddings_folder(name):
        with _building:
            admit(name, folder)


def fine_tuned_version(model: object) -> Tuned | None:
    """Give the model that answers questions for this one, as micro-tuned does for micro."""
    if isinstance(model, Micro) and (model.path / TUNED / TUNING_RECORD).is_file():
        model = load_model(TUNED_MODEL if model.name == DEFAULT_MODEL else f"{model.name}/{TUNED}")
    return model if isinstance(model, Tuned) else None


def is_loaded(name: str) -> bool:
    return not is_served(name) and _cache_key(name) in _loaded


def needs_download(name: str) -> bool:
    if browser.is_on_site(name):
        return not browser.is_started(name)
    if local_folder(name):
        return False
    return not files.cached_folder(repo_of(name)) or tokenizers.needs_download(tokenizer_of(name))


def download_model(name: str, progress: Progress = ignore_progress) -> Path:
    """Fetch without loading, and give the folder. A model that cannot run here is refused first."""
    if folder := local_folder(name):
        return folder

    def check(config_folder: Path) -> None:
        with _building:
            admit(name, config_folder)
        tokenizers.download_tokenizer(tokenizer_of(name), progress)

    folder = files.cached_folder(repo_of(name)) or files.download(repo_of(name), check, progress)
    tokenizers.download_tokenizer(tokenizer_of(name), progress)
    return folder


def weights_checksum(name: str) -> str:
    """Compute the SHA-256 of the weights, which ties a recorded result to its model."""
    digest = hashlib.sha256()
    for path in files.weight_files(name, download_model(name)):
        with path.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
    return digest.hexdigest()


def local_folder(name: str) -> Path | None:
    """Give the folder of a built-in model or of a path, and None for a model on the Hub."""
    if is_served(name):
        raise TokenglassError("This needs the model's own files, which a server does not give.")
    if name.lower().endswith(".gguf") and not Path(name).is_dir():
        raise TokenglassError(
            f"A GGUF file is run by a server. Start `llama-server -m {shlex.quote(name)} --port "
            "8080`, and use http://localhost:8080 as the model."
        )
    if re.fullmatch(r"[\w.-]+:\d{2,5}(/v1)?/?", name) and not Path(name).is_dir():
        raise TokenglassError(f"A server's address starts with its scheme, as in http://{name}.")
    if browser.is_on_site(name):
        return None
    if name == TUNED_MODEL:
        return MICRO / TUNED
    if name in MODELS:
        return None if MODELS[name].repo else MICRO
    path = tokenizers.existing_path(name, "model", list(dict.fromkeys([*BUILT_IN_MODELS, *MODELS])))
    if path and not path.is_dir():
        raise TokenglassError(f"'{name}' is a file. A model is the folder that holds its files.")
    return path


def model_folders(name: str) -> list[Path]:
    """List the folders that hold the model and its tokeniser, as far as they are downloaded."""
    if is_served(name):
        return []
    base = _tuned_from(name)
    if (folder := local_folder(name)) and files.is_adapter_folder(folder):
        base = _adapted_model(name, folder)
    cached = [] if local_folder(name) else [hub.cached_folder(repo_of(name))]
    folders = [_embeddings_folder(name), *cached, *(model_folders(base) if base else ())]
    source = tokenizers.source_of(tokenizer_of(name))
    if isinstance(source, HubSource) and (vocabulary := source.cached()):
        folders.append(vocabulary.parent)
    return [folder for folder in folders if folder]


def repo_of(name: str) -> str:
    return (MODELS[name].repo or name) if name in MODELS else name


def tokenizer_of(name: str) -> str:
    """Give the name under which a model's own tokeniser is loaded."""
    name = _tuned_from(name) or name
    if name in MODELS:
        return MODELS[name].tokenizer
    # A folder called `bert` must not get the tokeniser of that name.
    return f"./{name}" if name in TOKENIZERS else name


def _tuned_from(name: str) -> str | None:
    """Name the model in whose folder this one lies, if this is a tuned model."""
    if name == TUNED_MODEL:
        return DEFAULT_MODEL
    folder = local_folder(name)
    return str(folder.resolve().parent) if folder and (folder / TUNING_RECORD).is_file() else None


def _cache_key(name: str) -> Hashable:
    """Make a key that changes when the model in a folder is trained again."""
    folder = local_folder(name)
    paths = [folder, folder / files.CONFIG, folder / files.ADAPTER_CONFIG] if folder else []
    return name, *(path.stat().st_mtime_ns for path in paths if path.exists())


def _embeddings_folder(name: str) -> Path | None:
    repo = repo_of(name)
    return local_folder(name) or files.cached_folder(repo) or cached_embeddings(repo)


def _open_embeddings(name: str, progress: Progress) -> Embeddings:
    try:
        folder = _embeddings_folder(name) or download_embeddings(repo_of(name), progress)
        tokenizer = tokenizers.load_tokenizer(tokenizer_of(name), progress)
        return StoredEmbeddings(name, folder, tokenizer)
    except UnknownLayout:  # its architecture's own code knows which tensors they are
        return load_model(name, progress)
    except files.DamagedWeights as error:
        cached = None if local_folder(name) else _embeddings_folder(name)
        if not cached or not files.discard_if_broken(name, cached):
            raise
        raise broken_download(name) from error


def _adapted_model(name: str, folder: Path) -> str | None:
    """Give the model that an adapter names, unless that is a folder which is not here."""
    named = str(read_adapter_config(name, folder).get("base_model_name_or_path") or "")
    try:
        place = local_folder(named)
    except TokenglassError:
        return None
    return None if place and not files.is_transformers_folder(place) else named


def _open_adapter(
    name: str, folder: Path, base: Embeddings | None, progress: Progress
) -> Embeddings:
    named = _adapted_model(name, folder)
    if named and not (base and embeddings_need_download(named)):
        own = load_embeddings(named, progress)
        # A base with more rows is that model as it was resized for the training.
        base = base if base and len(base.input_embeddings) > len(own.input_embeddings) else own
    if base is None:
        raise TokenglassError(
            f"'{name}' holds an adapter, and the model that it names is not here. Give the model "
            "that it was trained on as the base."
        )
    has_tokenizer = candidates(file.name for file in folder.iterdir())
    tokenizer = tokenizers.load_tokenizer(tokenizer_of(name)) if has_tokenizer else base.tokenizer
    return AdapterEmbeddings(name, folder, base, tokenizer)


def _open_in_browser(name: str) -> Model:
    if not browser.runtime or not (llama := browser.runtime.started(name)):
        raise TokenglassError(f"{name} has not been loaded. Choose it as the model, and load it.")
    from .browser.model import BrowserModel

    description = browser.description_of(name)
    tokenizer = tokenizers.load_tokenizer(description["tokenizer"])
    return BrowserModel(name, description, tokenizer, llama, browser.runtime.progress)


def _load(name: str, progress: Progress) -> Model:
    if browser.is_on_site(name):
        return _open_in_browser(name)
    folder, is_local = download_model(name, progress), local_folder(name) is not None
    if base_name := _tuned_from(name):
        base = load_model(base_name, progress)
        if not isinstance(base, Micro):
            raise TokenglassError(f"'{name}' must lie in the folder that it was tuned from.")
        return Tuned(name, folder, base)
    files.refuse_adapter(name, folder)
    if is_local and not files.is_transformers_folder(folder):
        return Micro(name, folder, tokenizers.load_tokenizer(tokenizer_of(name)))
    require_torch(name)
    stage = f"Loading {name}"
    progress(stage, 0, 3)
    tokenizer = tokenizers.load_tokenizer(tokenizer_of(name), progress)
    progress(stage, 1, 3)
    with _building:
        from .pretrained.model import NetworkModel, read_network
        from .pretrained.tree import TreeModel, reads_trees

    progress(stage, 2, 3)
    try:
        with _building:
            network = read_network(name, folder)
            runner = TreeModel if reads_trees(network.config) else NetworkModel
            return runner(name, network, tokenizer)
    except files.DamagedWeights as error:
        if is_local or not files.discard_if_broken(name, folder):
            raise
        raise broken_download(name) from error

"""A `transformers` checkpoint's embeddings alone, from a folder or the Hub. Needs no torch."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ... import hub
from ...download_errors import broken_download
from ...errors import TokenglassError
from ...progress import ByteStage, Progress
from ...tokenizers.base import Tokenizer
from ..base import Embeddings
from . import files
from .tensors import StoredTable, Tensor, find_embeddings, header_of, may_be_embeddings, reader_of


class StoredEmbeddings(Embeddings):
    def __init__(self, name: str, folder: Path, tokenizer: Tokenizer) -> None:
        self.name, self.tokenizer = name, tokenizer
        wanted = files.weight_files(name, folder, may_be_embeddings)
        if not all(file.is_file() for file in wanted):
            raise files.no_safetensors(name)
        found = find_embeddings(name, [file.name for file in wanted], reader_of(folder))
        tables = [StoredTable(name, folder, tensor) for tensor in found]
        self.input_embeddings, self.output_embeddings = tables[0], tables[-1]
        files.check_rows(name, tokenizer, len(tables[0]))

        config = json.loads((folder / files.CONFIG).read_bytes())
        if isinstance(text_config := config.get("text_config"), dict):
            config = text_config | config
        self.start_id, _ = files.start_token(tokenizer, config)
        self.end_ids = files.end_tokens(config)
        self.pad_id = config.get("pad_token_id")
        # An untied model that was saved without its head has one table too.
        self.tied = len(tables) == 1 and bool(config.get("tie_word_embeddings", True))


def cached_embeddings(repo: str) -> Path | None:
    """Find the folder that `download_embeddings` made, without touching the network."""
    config = hub.cached_file(repo, files.CONFIG)
    folder = _cache_folder(repo, config) if config else None
    return folder if folder and (folder / files.WEIGHTS).is_file() else None


def download_embeddings(repo: str, progress: Progress) -> Path:
    """Download only a model's embeddings, by range request, and keep them as a model's folder."""
    small = files.download_config(repo)
    wanted = [file.name for file in files.weight_files(repo, small, may_be_embeddings)]
    if any(hub.file_size(repo, file) is None for file in wanted):
        raise files.no_safetensors(repo)
    found = find_embeddings(repo, wanted, lambda *where: b"".join(hub.read_range(repo, *where)))
    try:
        folder = _cache_folder(repo, small / files.CONFIG)
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(small / files.CONFIG, folder / files.CONFIG)
        # Moved into place only when it is whole.
        with TemporaryDirectory(dir=folder) as scratch:
            with (unfinished := Path(scratch, files.WEIGHTS)).open("wb") as file:
                file.write(header_of(found))
                file.writelines(_fetch(repo, found, progress))
            unfinished.replace(folder / files.WEIGHTS)
    except OSError as error:
        raise TokenglassError(
            f"The embeddings of '{repo}' cannot be saved in the Hub's cache: {error.strerror}."
        ) from error
    return folder


def _fetch(repo: str, tensors: list[Tensor], progress: Progress) -> Iterator[bytes]:
    done, total = 0, sum(tensor.stop - tensor.start for tensor in tensors)
    for tensor in tensors:
        for chunk in hub.read_range(repo, tensor.file, tensor.start, tensor.stop):
            done += len(chunk)
            progress(ByteStage(f"Downloading the embeddings of {repo}"), done, total)
            yield chunk
    if done != total:
        raise broken_download(repo)


def _cache_folder(repo: str, config: Path) -> Path:
    """Name the cache's folder after the model's commit, so that a new one is fetched afresh."""
    from huggingface_hub import constants

    place = "".join(letter if letter.isalnum() else "-" for letter in repo)
    return Path(constants.HF_ASSETS_CACHE, "tokenglass", place, config.parent.name)

"""The models that a site runs in the browser: checked, converted to GGUF and cut into pieces."""

import hashlib
import json
import math
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import gguf

from .. import limits
from ..errors import TokenglassError
from ..files.destination import write_whole
from ..files.recorded import sha256_of
from ..models import loading
from ..models.browser import Description, description_path, map_axes_path
from ..models.catalogue import BUILT_IN_MODELS, MODELS
from ..models.pretrained import files
from ..models.pretrained.embeddings import StoredEmbeddings
from ..progress import Progress
from ..tokenizers.base import Tokenizer
from ..tokenizers.catalogue import IN_THE_MENU
from ..tokenizers.loading import load_tokenizer
from ..topics.embeddings.projection import fit_axes
from . import gguf_writer
from .folders import Files, under
from .packs import pack_file
from .runtime import cache_folder
from .tokenizer_files import files_for_site, renamed, why_not_on_a_site

# A download that breaks loses only the piece that was on its way.
_PIECE_BYTES = 4_000_000
# Q8_0 takes 34 bytes for 32 weights.
_BYTES_A_WEIGHT = 34 / 32
_EMBEDDING_TENSORS = ("token_embd.weight", "output.weight")


@dataclass(frozen=True)
class SiteModel:
    # As visitors and links call it, and as the builder did.
    name: str
    source: str
    # Its description, map and tokeniser's tables, by their paths in the worker's copy of the app.
    app_files: Files
    # The packs that hold its weights, by file name.
    pieces: Files


def site_models(
    sources: Sequence[str], tokenizers: Sequence[str], progress: Progress
) -> list[SiteModel]:
    """Prepare each model, given as a name, a Hub id or a folder. micro is on every site already."""
    named: dict[str, str] = {}
    for source in dict.fromkeys(sources):
        if source in BUILT_IN_MODELS:
            continue
        folder = loading.local_folder(source)
        name = folder.resolve().name if folder else source
        if "," in name:
            raise TokenglassError(f"Give --include once for each model, not {name!r}.")
        others = {*named, *MODELS, *BUILT_IN_MODELS, *IN_THE_MENU} | {*tokenizers} - {source}
        if folder and name in others:
            raise TokenglassError(
                f"A site calls a model by its folder's name, and '{name}' is taken. Rename it."
            )
        named[name] = source
    return [_site_model(name, source, progress) for name, source in named.items()]


def _site_model(name: str, source: str, progress: Progress) -> SiteModel:
    folder, repo = loading.local_folder(source), loading.repo_of(source)
    check = partial(_check, source, progress)
    weights = folder or files.cached_folder(repo) or files.download(repo, check, progress)
    config, tokenizer = check(weights)
    if folder:
        tokenizer = renamed(tokenizer, name)
    files.check_rows(source, tokenizer, config["vocab_size"])
    converted, pieces = _converted(source, weights, tokenizer, progress)
    tables = under("tables", files_for_site(tokenizer, loading.tokenizer_of(source)))
    axes = json.dumps([converted["map_axes"], converted["map_origin"]]).encode()
    with_weights = tables | {map_axes_path(name): axes}
    start_id, adds_start = files.start_token(tokenizer, config)
    description = Description(
        download={
            "pieces": [{"file": file, "bytes": len(data)} for file, data in pieces.items()],
            "size": converted["size"],
            "context": min(gguf_writer.context_length(config), limits.MODEL_CONTEXT_TOKENS),
            "paths": [f"/app/{path}" for path in with_weights],
        },
        tokenizer=tokenizer.name,
        precision=gguf_writer.PRECISION,
        start_id=start_id,
        adds_start=adds_start,
        end_ids=sorted(files.end_tokens(config)),
        pad_id=config.get("pad_token_id"),
        shape=[config["vocab_size"], config["hidden_size"]],
        table_starts=converted["table_starts"],
    )
    described = {description_path(name): json.dumps(description).encode()}
    return SiteModel(name, source, with_weights | described, pieces)


def _check(source: str, progress: Progress, folder: Path) -> tuple[Any, Tokenizer]:
    """Read the config and the tokeniser, and refuse the model before its weights are fetched."""
    config = gguf_writer.read_config(source, folder)
    size = sum(map(math.prod, gguf_writer.tensor_shapes(config).values())) * _BYTES_A_WEIGHT
    if size > limits.SITE_MODEL_BYTES:
        raise gguf_writer.refused(
            source,
            f"its weights take {size / 1e6:,.0f} MB even in 8 bits, and the limit is "
            f"{limits.SITE_MODEL_BYTES / 1e6:,.0f} MB",
        )
    tokenizer = load_tokenizer(loading.tokenizer_of(source), progress)
    if reason := why_not_on_a_site(tokenizer):
        raise gguf_writer.refused(source, f"its tokeniser's ids would not be exact, as {reason}")
    return config, tokenizer


def _converted(
    source: str, folder: Path, tokenizer: Tokenizer, progress: Progress
) -> tuple[dict[str, Any], Files]:
    """Give the facts of the GGUF file and its pieces, which are cached for later builds."""
    if not files.has_weights(source, folder):
        raise files.no_safetensors(source)
    inputs = [folder / files.CONFIG, *files.weight_files(source, folder)]
    checksums = map(sha256_of, [*inputs, Path(gguf_writer.__file__), Path(__file__)])
    key = hashlib.sha256(f"{[*checksums, tokenizer.size]}".encode()).hexdigest()[:32]
    cached = cache_folder() / "models" / key
    record = cached / "converted.json"
    if not record.is_file():
        progress(f"Converting {source}", 0, 1)
        pieces, facts = _convert(source, folder, tokenizer, progress)
        cached.mkdir(parents=True, exist_ok=True)
        for file, data in pieces:
            write_whole(cached / file, data)
        write_whole(record, json.dumps(facts | {"pieces": [file for file, _ in pieces]}))
        progress(f"Converting {source}", 1, 1)
    facts = json.loads(record.read_bytes())
    return facts, {file: (cached / file).read_bytes() for file in facts["pieces"]}


def _convert(
    source: str, folder: Path, tokenizer: Tokenizer, progress: Progress
) -> tuple[list[tuple[str, bytes]], dict[str, Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "model.gguf")
        gguf_writer.write_gguf(source, folder, path)
        starts = {tensor.name: tensor.data_offset for tensor in gguf.GGUFReader(path).tensors}
        whole = path.read_bytes()

    def piece(start: int) -> tuple[str, bytes]:
        return pack_file("weights", {str(start): whole[start : start + _PIECE_BYTES]})

    with ThreadPoolExecutor() as pool:
        pieces = list(pool.map(piece, range(0, len(whole), _PIECE_BYTES)))
    axes, origin = fit_axes(StoredEmbeddings(source, folder, tokenizer), progress)
    return pieces, {
        "size": len(whole),
        "table_starts": [int(starts[name]) for name in _EMBEDDING_TENSORS if name in starts],
        "map_axes": axes.astype(float).round(7).tolist(),
        "map_origin": origin.astype(float).round(7).tolist(),
    }

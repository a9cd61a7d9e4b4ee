"""Write an extended tokeniser, and its model if there is one, as a `transformers` folder."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ... import hub
from ...download_errors import DownloadError
from ...errors import TokenglassError
from ...files.destination import check_destination
from ...models import loading
from ...models.pretrained import files
from ...models.pretrained.new_rows import Checkpoint
from ...progress import Progress, ignore_progress
from ...tokenizers.base import Tokenizer
from ...tokenizers.extension import config_with_record
from ...tokenizers.formats import names
from ...tokenizers.loading import load_tokenizer, source_of
from ...tokenizers.text.byte_level import END_OF_TEXT
from .comparison import Extension

_GENERATION_CONFIG = "generation_config.json"
# What else a model's folder may need. An old vocabulary or other weights would mislead a loader.
_COMPANIONS = (
    _GENERATION_CONFIG,
    "*processor_config.json",
    "chat_template.*",
    "*.py",
    "LICENSE*",
    "NOTICE*",
)


def open_checkpoint(name: str, progress: Progress) -> tuple[Checkpoint, Tokenizer]:
    """Open a model's files and its tokeniser, downloading them if need be. The model is not run."""
    if folder := loading.local_folder(name):
        files.refuse_adapter(name, folder)
        if not files.is_transformers_folder(folder):
            raise TokenglassError(
                f"'{name}' is not a transformers model, so only its tokeniser can be extended."
            )
    tokenizer = load_tokenizer(loading.tokenizer_of(name), progress)
    if not folder:
        repo = loading.repo_of(name)
        folder = files.cached_folder(repo) or files.download(repo, lambda _: None, progress)
        with suppress(DownloadError):  # offline, a model does without its sampling defaults
            hub.download(repo, [_GENERATION_CONFIG])
    checkpoint = Checkpoint(name, folder)
    files.check_rows(name, tokenizer, checkpoint.rows)
    return checkpoint, tokenizer


def files_of_tokenizer(name: str) -> list[Path]:
    """List the place that a tokeniser is read from, if it is a path."""
    source = source_of(name)
    return [source] if isinstance(source, Path) else []


def check_folder(
    out: Path, checkpoint: Checkpoint | None, inputs: Iterable[Path], *, overwrite: bool
) -> None:
    """Refuse an output folder that has files, unless `overwrite` would replace every one."""
    if not out.exists():
        return
    if not out.is_dir():
        raise TokenglassError(f"{out} is a file. Name a folder to write.")
    present = sorted(file for file in out.iterdir() if not file.name.startswith("."))
    inputs = [*inputs, *([checkpoint.folder] if checkpoint else [])]
    written = {names.TOKENIZER_JSON, names.CONFIG}
    if checkpoint:
        written |= {*checkpoint.file_names, *(file.name for file in _companions(checkpoint))}
    for file in present:
        if file.name not in written:
            raise TokenglassError(f"{out} already holds {file.name}. Name a new or empty folder.")
        check_destination(file, inputs)
    if present and not overwrite:
        raise TokenglassError(f"{out} already holds a tokeniser. Name a new folder, or overwrite.")


def write_folder(
    out: Path,
    extension: Extension,
    checkpoint: Checkpoint | None,
    progress: Progress = ignore_progress,
) -> None:
    """Write every file, and only then move them into place. Call `check_folder` before the work."""
    first_id, pieces = extension.original.size, [token.pieces for token in extension.new_tokens]
    config = config_with_record(extension.original, range(first_id, first_id + len(pieces)))
    if not checkpoint and not config.get("tokenizer_class"):
        # With no model's type to go by, transformers has neither a class nor its default tokens.
        config["tokenizer_class"] = "PreTrainedTokenizerFast"
        if END_OF_TEXT in map(extension.original.piece, extension.original.special_ids):
            config.setdefault("eos_token", END_OF_TEXT)
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".tokenglass-", suffix=".unfinished", dir=out) as name:
            scratch = Path(name)
            (scratch / names.TOKENIZER_JSON).write_bytes(extension.json.encode())
            (scratch / names.CONFIG).write_text(json.dumps(config, indent=2) + "\n")
            if checkpoint:
                checkpoint.write(scratch, first_id, pieces, progress)
                for file in _companions(checkpoint):
                    shutil.copyfile(file, scratch / file.name)
            for file in list(scratch.iterdir()):
                file.replace(out / file.name)
    except OSError as error:
        raise TokenglassError(f"Cannot write {out}: {error.strerror}.") from error


def _companions(checkpoint: Checkpoint) -> list[Path]:
    found = (file for pattern in _COMPANIONS for file in checkpoint.folder.glob(pattern))
    return [file for file in found if file.is_file()]

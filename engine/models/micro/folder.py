"""The files of a model folder, and reading them with plain errors. See docs/formats.md."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from ...errors import TokenglassError
from ...files.versions import check_version
from ...tokenizers.formats import merge_counts

FORMAT = "tokenglass-model"
FORMAT_VERSION = 1

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
STATISTICS = "statistics.safetensors"
RECORD = "training.json"
CARD = "README.md"
# The folder that `tune` adds, and the record in it.
TUNED = "tuned"
TUNING_RECORD = "tuning.json"
FILES = {CONFIG, WEIGHTS, STATISTICS, RECORD, CARD, "tokenizer.json", merge_counts.FILE_NAME}


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    """Report any fault met while interpreting `path` as a fault of that file."""
    where = f"{path.name} of the model '{path.parent.name}'"
    if not path.is_file():
        raise TokenglassError(f"{where} is missing. Restore it or train the model again.")
    try:
        yield path
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise TokenglassError(
            f"{where} is damaged. Restore it or train the model again."
        ) from error


def read_config(path: Path, format_name: str, newest: int) -> dict[str, Any]:
    config: dict[str, Any] = json.loads(path.read_bytes())
    if config["format"] != format_name:
        raise ValueError(config["format"])
    check_version(f"The model '{path.parent.name}'", config["format_version"], newest)
    return config


def read_weights(path: Path) -> dict[str, NDArray[np.float32]]:
    weights = {name: array.astype(np.float32) for name, array in load_file(path).items()}
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise ValueError("not finite")
    return weights


def read_record(path: Path) -> dict[str, Any]:
    with reading(path):
        return dict(json.loads(path.read_bytes()))

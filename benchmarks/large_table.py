"""Scanning, mapping and searching the embeddings of an 8B model, beside reading them.

Each measurement is a process of its own, so that its peak memory is its own.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engine.models.base import Embeddings
from engine.models.loading import load_embeddings
from engine.models.nearness import nearness
from engine.models.pretrained.files import CONFIG, WEIGHTS
from engine.models.pretrained.tensors import Tensor, header_of
from engine.models.under_training.scan import scan
from engine.topics.embeddings.projection import flat_map
from engine.topics.spelling.letter_probe import fit_probe

from .common import Measurement, seconds_of
from .memory import in_new_process, own_megabytes
from .vocabularies import write_tokenizer

ROWS = 128_000
WIDTH = 4_096
MOST_BYTES = 1.5e9
MOST_READS = 3
_TENSOR = "model.embed_tokens.weight"
_WORK: dict[str, Callable[[Embeddings], object]] = {
    "Scanning": scan,
    "Mapping": flat_map,
    "One token's neighbours in": lambda model: nearness(model, 1000),
    "The letter probe on": fit_probe,
}


def large_table() -> Iterator[Measurement]:
    with TemporaryDirectory() as folder:
        _write_checkpoint(Path(folder))
        reading, its_peak = in_new_process(_read, folder)
        as_bytes = in_new_process(seconds_of, Path(folder, WEIGHTS).read_bytes)
        for work in _WORK:
            seconds, peak = in_new_process(_measure, work, folder)
            yield Measurement(
                f"{work} a {ROWS:,} × {WIDTH:,} bfloat16 table",
                f"{seconds:.1f} s, {peak / 1e9:.2f} GB",
                f"{reading:.1f} s, {its_peak / 1e9:.2f} GB to read it as float32; "
                f"{as_bytes:.1f} s as bytes",
                "1.5 GB, and 3 times the baseline",
                peak < MOST_BYTES and seconds <= MOST_READS * reading,
            )


def _write_checkpoint(folder: Path) -> None:
    write_tokenizer(folder, ROWS)
    (folder / CONFIG).write_text('{"model_type": "llama", "tie_word_embeddings": true}')
    random = np.random.default_rng(0)
    with (folder / WEIGHTS).open("wb") as file:
        file.write(
            header_of([Tensor(_TENSOR, WEIGHTS, "BF16", (ROWS, WIDTH), 0, ROWS * WIDTH * 2)])
        )
        for _ in range(ROWS // 1000):
            rows = random.random((1000, WIDTH), np.float32) - 0.5
            file.write((rows.view(np.uint32) >> 16).astype("<u2").tobytes())


def _read(folder: str) -> tuple[float, float]:
    from safetensors.torch import load_file

    return _timed(lambda: load_file(Path(folder, WEIGHTS))[_TENSOR].float())


def _measure(work: str, folder: str) -> tuple[float, float]:
    """Time the work, without loading the tokeniser, since the baseline has none."""
    model = load_embeddings(folder)
    return _timed(lambda: _WORK[work](model))


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    """Give the seconds that the work takes, and the whole process's peak in bytes."""
    return seconds_of(work), own_megabytes("VmHWM") * 1000 * 1024

"""Find the embedding tensors in safetensors files, and read their rows without the other weights.

The `safetensors` library maps the whole file and has no bfloat16 for NumPy. The format is simple:
eight bytes that give the length of a JSON header, the header, then each tensor's bytes.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...errors import TokenglassError
from ..base import EmbeddingTable, Floats, RowIds
from .files import damaged

# Called with a file's name and the start and the end of a stretch of it.
ReadBytes = Callable[[str, int, int], bytes]

INPUT_NAME = re.compile(
    r"(^|\.)(wte|shared|embed_tokens|embed_in|(word_|tok_|tokens_|token_)?embed(dings?)?)\.weight$"
)
OUTPUT_NAME = re.compile(
    r"(^|\.)(lm_head|embed_out|output|output_layer|output_projection|proj_out|head"
    r"|(lm_head|predictions)\.decoder|vocab_projector)\.weight$"
)
_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_METADATA = "__metadata__"
_LENGTH_BYTES = 8
_LONGEST_HEADER = 100_000_000  # the format's own limit
_ROWS_COMPARED = 4


class UnknownLayout(TokenglassError):
    """No tensor has a name that embeddings are known by."""


@dataclass(frozen=True)
class Tensor:
    name: str
    file: str
    dtype: str
    shape: tuple[int, ...]
    # Where its bytes lie in the file.
    start: int
    stop: int

    @property
    def row_bytes(self) -> int:
        return self.shape[1] * np.dtype(_STORED_AS[self.dtype]).itemsize


class StoredTable(EmbeddingTable):
    """Reads a table's rows from disk as float32 when they are asked for, and caches none."""

    def __init__(self, name: str, folder: Path, tensor: Tensor) -> None:
        self._name, self._path, self._tensor = name, folder / tensor.file, tensor
        self.shape = tensor.shape
        check_table(name, tensor)
        if self._path.stat().st_size < tensor.stop:
            raise damaged(name)

    def __getitem__(self, rows: RowIds, /) -> Floats:
        tensor, every = self._tensor, range(len(self))
        ids = every[rows] if isinstance(rows, slice) else [every[row] for row in rows]
        stored = np.empty((len(ids), self.shape[1]), _STORED_AS[tensor.dtype])
        in_one_piece = isinstance(ids, range) and ids.step == 1 and len(ids) > 0
        pieces = [(ids[0], stored)] if in_one_piece else zip(ids, stored, strict=True)
        row_bytes = tensor.row_bytes
        try:
            with self._path.open("rb", buffering=0) as file:
                for first, piece in pieces:
                    file.seek(tensor.start + first * row_bytes)
                    if file.readinto(piece.data) != piece.nbytes:
                        raise damaged(self._name)
        except OSError as error:
            raise TokenglassError(f"The weights of '{self._name}' have gone from disk.") from error
        if tensor.dtype == "BF16":  # the upper half of a float32
            return np.left_shift(stored, 16, dtype=np.uint32).view(np.float32)
        return stored.astype(np.float32, copy=False)


def may_be_embeddings(tensor_name: str) -> bool:
    return bool(INPUT_NAME.search(tensor_name) or OUTPUT_NAME.search(tensor_name))


def find_embeddings(name: str, files: Iterable[str], read: ReadBytes) -> list[Tensor]:
    """Find the input table, and the output table if the files hold one that is not a copy of it."""
    tensors = (tensor for file in files for tensor in read_header(name, file, read)[0])
    tables = [tensor for tensor in tensors if len(tensor.shape) == 2]
    inputs = [tensor for tensor in tables if INPUT_NAME.search(tensor.name)]
    if not inputs:
        raise UnknownLayout(f"The weights of '{name}' hold no table of token embeddings.")
    # A model that also sees or hears has smaller tables for that.
    first = min(inputs, key=lambda tensor: (-tensor.shape[0], len(tensor.name)))
    outputs = [t for t in tables if OUTPUT_NAME.search(t.name) and t.shape[0] == first.shape[0]]
    found = [first, *sorted(outputs, key=lambda tensor: len(tensor.name))[:1]]
    for tensor in found:
        check_table(name, tensor)
    is_copy = len({_some_rows(tensor, read) for tensor in found}) < len(found)
    return found[:1] if is_copy else found


def check_table(name: str, tensor: Tensor) -> None:
    """Refuse a tensor whose rows cannot be read."""
    if tensor.dtype not in _STORED_AS:
        raise TokenglassError(
            f"The embeddings of '{name}' are stored as {tensor.dtype}. Use the model in "
            "float32, float16 or bfloat16."
        )
    is_table = len(tensor.shape) == 2
    if not (is_table and 0 < tensor.stop - tensor.start == tensor.shape[0] * tensor.row_bytes):
        raise damaged(name)


def header_of(tensors: Iterable[Tensor], metadata: Mapping[str, str] | None = None) -> bytes:
    """Write the beginning of a file that holds just these tensors, one after the other."""
    entries: dict[str, object] = {_METADATA: metadata} if metadata else {}
    start = 0
    for tensor in tensors:
        offsets = [start, start := start + tensor.stop - tensor.start]
        entries[tensor.name] = {
            "dtype": tensor.dtype,
            "shape": tensor.shape,
            "data_offsets": offsets,
        }
    header = json.dumps(entries).encode()
    header += b" " * (-len(header) % 8)  # so that a loader can map the tensors without a copy
    return len(header).to_bytes(_LENGTH_BYTES, "little") + header


def read_header(name: str, file: str, read: ReadBytes) -> tuple[list[Tensor], dict[str, str]]:
    """List a file's tensors in the order in which they lie, and give its metadata."""
    length = int.from_bytes(read(file, 0, _LENGTH_BYTES), "little")
    if not 0 < length <= _LONGEST_HEADER:
        raise damaged(name)
    body = _LENGTH_BYTES + length
    try:
        entries = json.loads(read(file, _LENGTH_BYTES, body))
        metadata = dict(entries.pop(_METADATA, None) or {})
        tensors = [
            Tensor(
                key,
                file,
                str(entry["dtype"]),
                tuple(map(int, entry["shape"])),
                *(body + abs(int(offset)) for offset in entry["data_offsets"]),
            )
            for key, entry in entries.items()
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(name) from error
    return sorted(tensors, key=lambda tensor: tensor.start), metadata


def reader_of(folder: Path) -> ReadBytes:
    def read(file: str, start: int, stop: int) -> bytes:
        with (folder / file).open("rb") as opened:
            opened.seek(start)
            return opened.read(stop - start)

    return read


def as_stored(values: NDArray[np.floating], dtype: str) -> bytes:
    """Round numbers to the nearest of a tensor's type, and give their bytes."""
    if dtype != "BF16":
        return values.astype(_STORED_AS[dtype]).tobytes()
    bits = values.astype(np.float32).view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype("<u2").tobytes()


def _some_rows(tensor: Tensor, read: ReadBytes) -> bytes:
    """Read a few rows from the middle, and from the end, where added tokens are."""
    length = min(_ROWS_COMPARED, tensor.shape[0] // 2 or 1) * tensor.row_bytes
    starts = (tensor.start + tensor.shape[0] // 2 * tensor.row_bytes, tensor.stop - length)
    return b"".join(read(tensor.file, start, start + length) for start in starts)

"""`safetensors` and `safetensors.numpy`, for reading the shipped models."""

import json
from pathlib import Path
from typing import Any

_KINDS = {"F": "f", "I": "i", "U": "u"}


class SafetensorError(Exception):
    """Exists only to be imported: a damaged file raises a ValueError instead."""


def load_file(path: Path | str) -> dict[str, Any]:
    """Read the arrays. A file holds a JSON header's length in 8 bytes, the header and the data."""
    import numpy as np

    data = memoryview(Path(path).read_bytes())
    header_end = 8 + int.from_bytes(data[:8], "little")
    header, body = json.loads(bytes(data[8:header_end])), data[header_end:]
    header.pop("__metadata__", None)
    arrays = {}
    for name, entry in sorted(header.items()):
        kind, (start, end) = entry["dtype"], entry["data_offsets"]
        dtype = "?" if kind == "BOOL" else f"<{_KINDS[kind[0]]}{int(kind[1:]) // 8}"
        arrays[name] = np.frombuffer(body[start:end], dtype).reshape(entry["shape"]).copy()
    return arrays

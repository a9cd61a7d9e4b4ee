"""Results of recorded runs, shipped in assets/recorded so that a page needs no download."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .. import settings
from ..errors import TokenglassError
from .destination import write_whole
from .versions import check_version

FORMAT_VERSION = 1


def sha256_of(data: bytes | Path) -> str:
    return hashlib.sha256(data.read_bytes() if isinstance(data, Path) else data).hexdigest()


def write_recorded(
    name: str,
    results: Any,
    *,
    command: str,
    seed: int | list[int] | None,
    run_settings: Mapping[str, Any],
    input_sha256: Mapping[str, str],
) -> None:
    """Save a run's results with its settings. `seed` is None if it draws no random numbers."""
    content = {
        "format_version": FORMAT_VERSION,
        "command": command,
        "seed": seed,
        "settings": run_settings,
        "input_sha256": input_sha256,
        "results": results,
    }
    # A line for each key keeps the provenance readable above the bulk of the results.
    lines = (
        f'"{key}": {json.dumps(value, ensure_ascii=False, separators=(",", ":"))}'
        for key, value in content.items()
    )
    path = settings.RECORDED / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, "{\n" + ",\n".join(lines) + "\n}\n")


def has_recorded(name: str) -> bool:
    return (settings.RECORDED / f"{name}.json").is_file()


@contextmanager
def open_recorded(name: str) -> Iterator[dict[str, Any]]:
    """Give a recorded run's content. A fault in the `with` block is reported as the file's."""
    where = f"assets/recorded/{name}.json"
    try:
        content = json.loads((settings.RECORDED / f"{name}.json").read_bytes())
        check_version(where, content["format_version"], FORMAT_VERSION)
        yield content
    except FileNotFoundError as error:
        raise TokenglassError(f"{where} is missing. Reinstall Tokenglass.") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise TokenglassError(f"{where} is damaged. Reinstall Tokenglass.") from error

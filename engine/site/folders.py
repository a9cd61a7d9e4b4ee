"""A folder as a dictionary, from each file's path within it to the file's bytes."""

from collections.abc import Mapping
from pathlib import Path

Files = dict[str, bytes]


def read_folder(folder: Path) -> Files:
    """Read every file under a folder, except hidden ones and Python's caches."""
    paths = (file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    }


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def under(folder: str, files: Mapping[str, bytes]) -> Files:
    """Put `folder` before each path, so that "a.js" becomes "folder/a.js"."""
    return {f"{folder}/{name}": data for name, data in files.items()}

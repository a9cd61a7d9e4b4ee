"""A tokeniser's own files in one, which is how a site holds any that has no table."""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path

from ..base import Tokenizer
from ..formats.reading import read_tokenizer
from .in_browser import file_stem

_ABOUT = "tokenglass-about.json"


def archive_name(name: str) -> str:
    return f"{file_stem(name)}.zip"


def write_archive(tokenizer: Tokenizer, main: str, files: Mapping[str, bytes]) -> bytes:
    """Zip the `files` that a tokeniser was read from. The site's packs do the compressing."""
    about = {"main": main, "notes": list(tokenizer.notes), "merge_counts": tokenizer.merge_counts}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in {**files, _ABOUT: json.dumps(about).encode()}.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def open_archive(name: str, file: Path) -> Tokenizer:
    """Read a tokeniser back from the file that `write_archive` made."""
    with zipfile.ZipFile(file) as archive:
        files = {one: archive.read(one) for one in archive.namelist()}
    about = json.loads(files.pop(_ABOUT))
    tokenizer = read_tokenizer(name, about["main"], files)
    tokenizer.notes, tokenizer.merge_counts = about["notes"], about["merge_counts"]
    return tokenizer

"""Files that a visitor brings. The browser keeps them, so they last as long as its tab."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

from engine import limits
from engine.errors import TokenglassError
from engine.files.source import HOSTED, LOCAL, Bounds, Source
from engine.files.text import ENCODINGS
from engine.settings import is_hosted

from . import show
from .controls import controls
from .props import UploadBox
from .view import current_view

# Reading one of these is a heavy job, however small the file.
_COMPRESSED = (".gz", ".pdf", ".docx", ".xlsx", ".xlsm", ".parquet", ".zip")


@dataclass(frozen=True)
class Upload:
    # Random, and new for each file that is chosen: use it to remember what was read.
    file_id: str
    name: str
    # Counted in the server's budget only while the host holds it, so keep no reference.
    data: bytes = field(repr=False, compare=False)

    @property
    def size(self) -> int:
        return len(self.data)


@dataclass(frozen=True)
class OpenFiles:
    """Holds files that are ready to be read. It holds their bytes too, so never cache it."""

    sources: Sequence[Source]
    # For `remembered`: it changes whenever the files do, or the way in which they are read.
    inputs: Hashable
    heavy: bool
    # Whether a table's first row names its columns, if the visitor has said.
    header: bool | None = None


def upload_box(
    key: str,
    label: str,
    *,
    multiple: bool = False,
    most_bytes: int = limits.UPLOAD_BYTES,
    start_only: str | None = None,
) -> list[Upload]:
    """Draw an upload box and return its files. Boxes with one key share them, on any page.

    Of a file whose name ends in `start_only`, the browser sends just the first `most_bytes`.
    """
    props: UploadBox = {
        "type": "upload",
        "name": _parameter(key),
        "label": label,
        "most_files": limits.UPLOADED_FILES if multiple else 1,
        "most_bytes": most_bytes,
        "most_in_all": max(most_bytes, limits.UPLOADED_BYTES_IN_ALL),
        "start_only": start_only,
    }
    show.widget(key, props)
    return files_in(key, most_bytes=most_bytes)


def files_in(key: str, *, most_bytes: int = limits.UPLOAD_BYTES) -> list[Upload]:
    """Return the files of the box with this key, whether or not it is drawn."""
    view = current_view()
    entries = view.get_all(_parameter(key))
    if len(entries) > limits.UPLOADED_FILES:
        raise TokenglassError(f"Upload at most {limits.UPLOADED_FILES} files at a time.")
    files = []
    for entry in entries:
        file_id, _, name = entry.partition("/")
        data = view.host.uploaded(file_id)
        if data is None:
            view.missing_files.append(file_id)
        else:
            limits.check_size(name, len(data), most_bytes)
            files.append(Upload(file_id, name, data))
    if len(files) < len(entries):
        raise show.Waiting  # the browser sends them again, and then the view
    total = sum(file.size for file in files)
    limits.check_size("The whole upload", total, max(most_bytes, limits.UPLOADED_BYTES_IN_ALL))
    return files


def uploaded_files(label: str) -> OpenFiles:
    """Ask for the page's files and their encoding. With no file, end the guarded block."""
    files = upload_box(current_view().page, label, multiple=True)
    if not files:
        show.answer("Upload a file to begin. Your browser keeps it for as long as this tab.")
        raise show.Waiting
    return open_files(files, "the uploaded files", encoding_menu())


def open_files(files: Sequence[Upload], what: str, encoding: str | None = None) -> OpenFiles:
    """Prepare uploads for the readers of engine/files. Share says that a link lacks `what`."""
    if files:
        current_view().uploads.append(what)
    is_compressed = any(file.name.lower().endswith(_COMPRESSED) for file in files)
    return OpenFiles(
        [Source(file.name, file.data, encoding, upload_bounds()) for file in files],
        inputs=(*(file.file_id for file in files), encoding),
        heavy=is_compressed or sum(file.size for file in files) >= limits.HEAVY_FROM_CHARACTERS,
    )


def upload_bounds() -> Bounds:
    """Choose the limits within which this host reads a visitor's file."""
    if sys.platform == "emscripten":
        return replace(HOSTED, isolated=False)  # there are no processes, and no other visitors
    return HOSTED if is_hosted() else LOCAL


def encoding_menu() -> str | None:
    with controls("encoding") as row:
        return row.choice("encoding", "Encoding", {"": "Work it out"} | ENCODINGS) or None


def answer_parameter(question: str, file: Upload) -> str:
    """Name the parameter that holds the visitor's answer to a question about one file."""
    return f"_answer-{question}-{file.file_id}"


def _parameter(key: str) -> str:
    return f"_files-{key}"

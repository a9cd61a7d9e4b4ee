"""The text files of a folder, or of a zip file of one, less what .gitignore leaves out."""

import io
import os
import stat
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from .. import limits
from ..errors import TokenglassError
from ..progress import Progress, ignore_progress
from .documents import read_document
from .formats import FORMATS, Format
from .isolated import parts_of
from .source import Source
from .text import NotText, replace_lone_surrogates

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

BINARY = "binary"
GUESSED = "guessed"

_IGNORE_FILE = ".gitignore"
# Git's own store, and what macOS adds to a zip file.
_NEVER_READ = (".git", "__MACOSX")
_ENCRYPTED = 0x1


class FolderFile(NamedTuple):
    # Within the folder, with / between its parts.
    path: str
    # None for a file that is skipped.
    text: str | None
    # Why it is skipped, or GUESSED for a text whose encoding is a guess.
    remark: str = ""


class _Rules(NamedTuple):
    """The patterns of one ignore file, and how to make a path relative to that file.

    For src/.gitignore, `folder` is "src/", which is taken off "src/a.log". For one above the folder
    that is read, `above` is the way down from it, which is put before each path.
    """

    patterns: "GitIgnoreSpec"
    folder: str = ""
    above: str = ""


def is_folder(path: str) -> bool:
    """Tell whether a path is a folder or a zip file."""
    return is_zip(path) or os.path.isdir(path)  # noqa: PTH112 (unlike Path's, it never raises)


def files_in(
    path: Path, encoding: str | None = None, progress: Progress = ignore_progress
) -> Iterator[FolderFile]:
    """Read each file of a folder or a zip file, or say why it is skipped."""
    if path.is_dir():
        return _files_on_disk(path, encoding, progress)
    return zipped_files(Source.of_path(path, encoding), progress)


def _files_on_disk(folder: Path, encoding: str | None, progress: Progress) -> Iterator[FolderFile]:
    """Read a folder's files, without following symbolic links."""

    def entries(inside: str) -> list[str]:
        progress("Finding files", 0, 1)
        try:
            with os.scandir(folder / inside) as found:
                return [
                    f"{one.name}/" if one.is_dir(follow_symlinks=False) else one.name
                    for one in found
                ]
        except OSError as error:
            if not inside:
                raise TokenglassError(f"Cannot read {folder}: {error.strerror}.") from error
            unreadable.append(FolderFile(inside, None, str(error.strerror)))
            return []

    def read(path: str) -> bytes:
        file = f"{folder}/{path}"  # making a Path takes longer than reading a small file
        status = os.lstat(file)
        if not stat.S_ISREG(status.st_mode):
            raise TokenglassError("a link, or not a plain file")
        limits.check_size("It", status.st_size, limits.FILE_BYTES)
        with io.FileIO(file) as stream:
            return stream.readall()

    unreadable: list[FolderFile] = []
    paths = list(_walk("", entries, read, _rules_above(folder.resolve())))
    yield from unreadable
    for done, path in enumerate(paths):
        progress("Reading files", done, len(paths))
        yield _read(path, read, encoding)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def zipped_files(source: Source, progress: Progress = ignore_progress) -> Iterator[FolderFile]:
    """Read each file of a zip file, within its source's bounds, or say why it is skipped."""
    zip_format = Format("a zip file", partial(_files_in_zip, source.encoding))
    go_through, _ = parts_of(source, zip_format, progress)
    return (FolderFile(*fields) for fields in go_through(progress))


def single_file(source: Source, progress: Progress = ignore_progress) -> FolderFile:
    """Read a file as if it were in a folder: one that has no text is skipped, not refused."""
    try:
        file = read_document(source, progress)
    except NotText:
        is_table = source.ending in FORMATS and FORMATS[source.ending].is_table
        return FolderFile(
            source.name, None, "a table: count a column of it" if is_table else BINARY
        )
    except TokenglassError as error:
        return FolderFile(source.name, None, str(error).removeprefix(source.name).strip(" ."))
    return FolderFile(source.name, file.text, GUESSED if file.guessed else "")


def _files_in_zip(
    encoding: str | None, stream: IO[bytes], notes: list[str]
) -> Iterator[FolderFile]:
    archive = zipfile.ZipFile(stream)
    members = {one.filename.replace("\\", "/").lstrip("/"): one for one in archive.infolist()}
    if any(member.flag_bits & _ENCRYPTED for member in members.values()):
        raise ValueError("it has a password. Unpack it, and zip the folder again without one")
    inside: defaultdict[str, set[str]] = defaultdict(set)
    for path in members:
        *folders, name = path.split("/")
        parent = ""
        for folder in folders:
            inside[parent].add(f"{folder}/")
            parent += f"{folder}/"
        if name:
            inside[parent].add(name)

    def read(path: str) -> bytes:
        limits.check_size("It", members[path].file_size, limits.FILE_BYTES)
        return archive.read(members[path])

    for path in _walk("", lambda folder: list(inside[folder]), read, []):
        yield _read(path, read, encoding)


def _walk(
    folder: str,
    entries: Callable[[str], list[str]],
    read: Callable[[str], bytes],
    rules: Sequence[_Rules],
) -> Iterator[str]:
    """Give the paths of the files to read. A folder's name, and its path, end in a slash."""
    names = sorted(entries(folder))
    if _IGNORE_FILE in names:
        with suppress(OSError, TokenglassError):  # it is then listed among the skipped files
            rules = [_Rules(_patterns(read(folder + _IGNORE_FILE)), folder), *rules]
    for name in names:
        if name.rstrip("/") in _NEVER_READ or _is_ignored(folder + name, rules):
            continue
        if name.endswith("/"):
            yield from _walk(folder + name, entries, read, rules)
        else:
            yield folder + name


def _is_ignored(path: str, rules: Sequence[_Rules]) -> bool:
    """Tell whether Git would ignore a path. The nearest ignore file that matches it decides."""
    for patterns, folder, above in rules:
        verdict = patterns.check_file(above + path[len(folder) :]).include
        if verdict is not None:
            return verdict
    return False


def _rules_above(folder: Path) -> list[_Rules]:
    """Find the ignore files of the folder's repository, less any that ignore the folder itself."""
    chain = [folder, *folder.parents]
    root = next((one for one in chain if (one / ".git").exists()), None)
    if root is None:
        return []
    files = [(one, one / _IGNORE_FILE) for one in chain[1 : chain.index(root) + 1]]
    rules = []
    for base, file in [*files, (root, root / ".git" / "info" / "exclude")]:
        with suppress(OSError):
            above = "".join(f"{part}/" for part in folder.relative_to(base).parts)
            rules.append(_Rules(_patterns(file.read_bytes()), above=above))
    return [one for one in rules if not (one.above and one.patterns.match_file(one.above))]


def _patterns(content: bytes) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    patterns: list[GitIgnoreSpecPattern] = []
    for line in content.decode("utf-8-sig", "surrogateescape").splitlines():
        with suppress(ValueError):  # like Git, pass over a pattern that is not valid
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)


def _read(path: str, read: Callable[[str], bytes], encoding: str | None) -> FolderFile:
    name = replace_lone_surrogates(path)
    try:
        return single_file(Source(name, read(path), encoding))
    except OSError as error:
        return FolderFile(name, None, str(error.strerror))
    except TokenglassError as error:
        return FolderFile(name, None, str(error).strip(" ."))

"""The files of a tokeniser, from a path or from the Hub."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from ... import download_errors, hub, limits
from ...download_errors import DownloadError
from ...errors import TokenglassError
from ...progress import ByteStage, Progress
from . import gguf_header, names

_CHUNK_BYTES = 2**20


def main_file(name: str, path: Path) -> Path:
    """Find the vocabulary's file, given a path to one of a tokeniser's files or to its folder."""
    if path.is_dir():
        found = names.candidates(file.name for file in path.iterdir() if file.is_file())
        return path / names.only_candidate(name, found)
    vocabulary = path.with_name(names.vocabulary_of(path.name))
    return vocabulary if vocabulary.exists() else path


def with_companions(main: Path) -> list[Path]:
    return [main, *map(main.with_name, names.companions(main.name))]


def read_files(name: str, main: Path) -> dict[str, bytes]:
    """Read a vocabulary and its companions, by name. Of a GGUF file only the header is read."""
    files = {}
    try:
        with main.open("rb") as file:
            if file.peek(4).startswith(gguf_header.MAGIC):
                chunks = iter(partial(file.read, _CHUNK_BYTES), b"")
                return {main.name: gguf_header.read_header(name, chunks)[1]}
        for path in with_companions(main):
            if path.is_file():
                limits.check_size(name, path.stat().st_size, limits.TOKENIZER_FILE_BYTES)
                files[path.name] = path.read_bytes()
    except OSError as error:
        raise TokenglassError(f"'{name}' cannot be read: {error.strerror}.") from error
    if main.name not in files:
        raise TokenglassError(f"'{name}' is not an ordinary file.")
    return files


@dataclass(frozen=True)
class HubSource:
    # A repository or its subfolder, as `hub` takes it.
    folder: str
    # The vocabulary's file, if the address names one.
    filename: str | None = None

    @classmethod
    def at(cls, address: hub.Address) -> "HubSource":
        """Split an address on the Hub into a folder and, if it names one, a vocabulary's file."""
        path = PurePosixPath(address.path)
        if not names.is_file_name(path.name):
            return cls(str(address))
        folder = str(replace(address, path="/".join(path.parts[:-1])))
        # The address of a config file means the tokeniser that it belongs to.
        is_config = path.name in (*names.CONFIG_FILES, names.MODEL_CONFIG)
        return cls(folder, None if is_config else names.vocabulary_of(path.name))

    def cached(self) -> Path | None:
        """Find the vocabulary in the cache, without touching the network."""
        for folder in (hub.cached_folder(self.folder), hub.own_folder(self.folder)):
            present = [file.name for file in folder.iterdir()] if folder and folder.is_dir() else []
            found = [self.filename] if self.filename else _one_gguf(names.candidates(present))
            if folder and len(found) == 1 and found[0] in present:
                return folder / found[0]
        return None

    def fetch(self, progress: Progress) -> tuple[Path, list[str]]:
        """Download the vocabulary and its companions, and give its path and a note on any gap.

        Another program may have cached only some of the files.
        """
        cached = self.cached()
        if cached and all(hub.is_settled(self.folder, one) for one in self._related(cached.name)):
            return cached, []
        try:
            return self._download(progress), []
        except DownloadError:
            if not cached:
                raise
            if cached.with_name(names.CONFIG).exists():
                return cached, []
            return cached, [
                "Only its vocabulary is in the cache, and the Hub could not be asked for the rest. "
                "Any chat template or added tokens are missing."
            ]

    def discard_if_broken(self, name: str, main: Path) -> None:
        """Take files that were cut short out of the cache, so that they are fetched afresh."""
        files = with_companions(main)
        if broken := [file for file in files if file.suffix == ".json" and _is_cut_short(file)]:
            # Without its link to the main file, which keeps its content, it counts as unfetched.
            for path in (*(file.resolve() for file in broken), *broken, main):
                path.unlink(missing_ok=True)
            raise download_errors.broken_download(name)

    def _related(self, main: str) -> list[str]:
        """Name the file's companions, and the files that would be read in its place."""
        usual = names.USUAL_NAMES
        better = usual[: usual.index(main)] if main in usual and not self.filename else ()
        return [*names.companions(main), *better]

    def _download(self, progress: Progress) -> Path:
        hub.check_reachable(self.folder, self.filename or names.TOKENIZER_JSON)
        main = self.filename or self._find_main()
        if names.is_gguf(main):
            return self._download_header(main, progress)
        limits.check_size(main, hub.file_size(self.folder, main) or 0, limits.TOKENIZER_FILE_BYTES)
        # The main file comes last, so that its presence shows that the rest is there.
        paths = hub.download(self.folder, [*self._related(main), main], progress)
        if main not in paths:
            raise DownloadError(f"'{self.folder}' on the Hub has no file called {main}.")
        return paths[main]

    def _find_main(self) -> str:
        for filename in names.USUAL_NAMES:
            if hub.file_size(self.folder, filename) is not None:
                return filename
        found = _one_gguf(names.candidates(hub.list_files(self.folder)))
        return names.only_candidate(self.folder, found)

    def _download_header(self, filename: str, progress: Progress) -> Path:
        stage = ByteStage(f"Downloading the vocabulary of {filename}")
        ranged = hub.read_range(self.folder, filename, 0, limits.TOKENIZER_FILE_BYTES)

        def reporting() -> Iterator[bytes]:
            done = 0
            for chunk in ranged:  # how long the header is shows only at its end
                progress(stage, done := done + len(chunk), done + _CHUNK_BYTES)
                yield chunk

        with closing(ranged):
            _, header = gguf_header.read_header(filename, reporting())
        path = hub.own_folder(self.folder) / filename
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            (unfinished := path.with_suffix(".unfinished")).write_bytes(header)
            return unfinished.replace(path)
        except OSError as error:
            raise download_errors.unwritable_cache(
                self.folder, error, path.parent, "HF_HOME"
            ) from error


def _one_gguf(found: list[str]) -> list[str]:
    """Keep only the first of several GGUF files, which are one model at several precisions."""
    return found[:1] if all(map(names.is_gguf, found)) else found


def _is_cut_short(file: Path) -> bool:
    try:
        json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        return True
    except FileNotFoundError:
        pass
    return False

"""Files from the Hugging Face Hub. Its own library fetches, retries and caches them.

A `name` is an id, `owner/repo@revision/subfolder`, or an address copied from the browser.
"""

import io
import os
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from . import download_errors
from .download_errors import LOG_IN, DownloadError
from .progress import ByteStage, Progress, ignore_progress

ANSWER_SECONDS = 6
# Old ids, such as roberta-base, have no owner. One bare word is taken for a typo.
_OWNERLESS = re.compile(
    r"(?:(?:https://)?huggingface\.co/|(?=[\w.]+-))(\w[\w.-]*)(?:@([\w.-]+))?/?"
)
_HOSTS = ("http://", "https://", "hf://", "huggingface.co/", "hf.co/")
_OS_ERROR = re.compile(r"\(os error (\d+)\)")


@dataclass(frozen=True)
class Address:
    repo: str
    revision: str = "main"
    # A subfolder or a file.
    path: str = ""

    def __str__(self) -> str:
        revision = "" if self.revision == "main" else f"@{quote(self.revision, safe='')}"
        return f"{self.repo}{revision}/{self.path}".rstrip("/")


def address_of(name: str) -> Address | None:
    """Split a Hub id or URL into its repository, revision and path, or give None if it is neither.

    >>> address_of("https://huggingface.co/Qwen/Qwen-Image/tree/v1/tokenizer")
    Address(repo='Qwen/Qwen-Image', revision='v1', path='tokenizer')
    >>> address_of("https://huggingface.co/gpt2").repo, address_of("gtp2")
    ('gpt2', None)
    """
    from huggingface_hub import constants, parse_hf_uri

    if name.isascii() and (old := _OWNERLESS.fullmatch(name)):
        return Address(old[1], old[2] or "main")
    if not name[:1].isalnum():
        return None  # a path
    try:
        uri = parse_hf_uri(name if name.startswith(_HOSTS) else f"hf://{name}", constants.ENDPOINT)
    except ValueError:
        return None
    revision = uri.revision or "main"
    if uri.type != "model" or ".." in f"{revision}/{uri.path_in_repo}".split("/"):
        return None
    return Address(uri.id, revision, uri.path_in_repo)


def cached_file(name: str, filename: str) -> Path | None:
    """Find a file in the cache, without touching the network."""
    found = _look_in_cache(name, filename)
    return Path(found) if isinstance(found, str) else None


def cached_folder(name: str) -> Path | None:
    """Find the folder of whatever has been downloaded, without touching the network."""
    from huggingface_hub import errors, snapshot_download

    address = _address(name)
    with _plain_errors(name), suppress(errors.LocalEntryNotFoundError):
        snapshot = snapshot_download(
            address.repo, revision=address.revision, local_files_only=True, ignore_patterns="*"
        )
        return Path(snapshot, address.path)
    return None


def is_settled(name: str, filename: str) -> bool:
    """Tell whether the file has been downloaded, or the repository is known to lack it."""
    if _look_in_cache(name, filename) is not None:
        return True
    record = _absence_record(name, filename)
    return record is not None and record.exists()


def own_folder(name: str) -> Path:
    """Name a folder beside the Hub's cache for what that cannot hold, such as part of a file."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "tokenglass", quote(str(_address(name)), safe=""))


def list_files(name: str) -> list[str]:
    """List the names in the repository or its subfolder, without those of deeper folders."""
    from huggingface_hub import list_repo_files

    address = _address(name)
    with _plain_errors(name):
        paths = map(PurePosixPath, list_repo_files(address.repo, revision=address.revision))
    return [path.name for path in paths if path.parent == PurePosixPath(address.path)]


def file_size(name: str, filename: str) -> int | None:
    """Ask the Hub for a file's size, and give None if the repository has no such file."""
    size = _size_or_refusal(name, filename)
    return size if isinstance(size, int) else None


def download(
    name: str, filenames: Sequence[str], progress: Progress = ignore_progress
) -> dict[str, Path]:
    """Fetch those of `filenames` that the repository has."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    check_reachable(name, filenames[0])
    answers = {filename: _size_or_refusal(name, filename) for filename in filenames}
    sizes = {filename: size for filename, size in answers.items() if isinstance(size, int)}
    if not sizes and isinstance(refusal := answers[filenames[0]], DownloadError):
        raise refusal
    stage, total, done = ByteStage(f"Downloading {name}"), sum(sizes.values()), 0

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)

        def update(self, n: float | None = 1) -> None:
            super().update(n or 0)
            progress(stage, min(done + int(self.n), total), total)

    paths = {}
    for filename, size in sizes.items():
        progress(stage, done, total)
        with _plain_errors(name, downloading=True):
            path = hf_hub_download(**_place(name, filename), tqdm_class=Reporter)
        paths[filename] = Path(path)
        done += size
    for filename in answers.keys() - sizes.keys():
        _record_absence(name, filename)
    return paths


def read_range(name: str, filename: str, start: int, stop: int) -> Generator[bytes]:
    """Download a range of a file's bytes, in chunks, and cache nothing."""
    from huggingface_hub import constants, hf_hub_url
    from huggingface_hub.utils import (  # type: ignore[attr-defined]
        build_hf_headers,
        hf_raise_for_status,
        http_stream_backoff,
    )

    url = hf_hub_url(**_place(name, filename))
    headers = build_hf_headers(headers={"Range": f"bytes={start}-{stop - 1}"})
    seconds = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with (
        _plain_errors(name),
        http_stream_backoff("GET", url, headers=headers, timeout=seconds) as response,
    ):
        hf_raise_for_status(response)
        if start and response.status_code != HTTPStatus.PARTIAL_CONTENT:
            raise DownloadError(
                f"This mirror of the Hub sends no parts of files. Run `tokenglass download "
                f"model:{name}` to fetch the whole model."
            )
        for chunk in response.iter_bytes(2**20):
            yield chunk[: stop - start]
            if (start := start + len(chunk)) >= stop:
                break


def check_reachable(name: str, filename: str) -> None:
    """Fail at once if there is no network, where the library would retry for half a minute."""
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url

    with _plain_errors(name), suppress(errors.HfHubHTTPError):
        get_hf_file_metadata(hf_hub_url(**_place(name, filename)), timeout=ANSWER_SECONDS)


def _address(name: str) -> Address:
    return address_of(name) or Address(name)


def _place(name: str, filename: str) -> dict[str, Any]:
    address = _address(name)
    path = str(PurePosixPath(address.path, filename))
    return {"repo_id": address.repo, "filename": path, "revision": address.revision}


def _size_or_refusal(name: str, filename: str) -> int | DownloadError | None:
    """Ask for a file's size. A mirror's bare 404 may mean the file or the whole repository."""
    from huggingface_hub import errors, hf_hub_download

    with _plain_errors(name):
        try:
            return hf_hub_download(**_place(name, filename), dry_run=True).file_size or 0
        except errors.RemoteEntryNotFoundError:
            return None
        except errors.LocalEntryNotFoundError as error:
            if error.__cause__ is None or _status(error.__cause__) != HTTPStatus.NOT_FOUND:
                raise
            return _explain(name, error.__cause__, downloading=False)


def _look_in_cache(name: str, filename: str) -> object:
    """Give a path, None, or the library's sentinel for a file that does not exist."""
    from huggingface_hub import try_to_load_from_cache

    with _plain_errors(name):
        return try_to_load_from_cache(**_place(name, filename))


def _absence_record(name: str, filename: str) -> Path | None:
    """Name the file that records a 404, which the library does not write for mirrors."""
    root = cached_folder(str(Address(_address(name).repo, _address(name).revision)))
    return root and own_folder(name) / "absent" / root.name / filename


def _record_absence(name: str, filename: str) -> None:
    if not is_settled(name, filename) and (record := _absence_record(name, filename)):
        with suppress(OSError):  # it only saves asking again
            record.parent.mkdir(parents=True, exist_ok=True)
            record.touch()


def _status(error: BaseException | None) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


@contextmanager
def _plain_errors(name: str, *, downloading: bool = False) -> Iterator[None]:
    import httpx2
    from huggingface_hub import errors

    try:
        yield
    except errors.LocalEntryNotFoundError as error:
        raise _explain(name, error.__cause__ or error, downloading) from error
    except (httpx2.HTTPError, errors.HFValidationError, OSError) as error:
        raise _explain(name, error, downloading) from error
    except RuntimeError as error:  # how the Xet downloader reports a fault of the disk
        if not (code := _OS_ERROR.search(str(error))):
            raise
        cause = OSError(int(code[1]), os.strerror(int(code[1])))
        raise _explain(name, cause, downloading) from error


def _explain(name: str, error: BaseException, downloading: bool) -> DownloadError:
    from huggingface_hub import constants, errors

    if isinstance(error, errors.OfflineModeIsEnabled):
        return DownloadError(
            f"'{name}' has not been downloaded, and offline mode is on. Unset HF_HUB_OFFLINE "
            "and TRANSFORMERS_OFFLINE to fetch it."
        )
    if isinstance(error, errors.GatedRepoError):
        page = f"huggingface.co/{_address(name).repo}"
        return DownloadError(f"'{name}' is gated. Accept its terms at {page}, then {LOG_IN}.")
    if isinstance(error, errors.RevisionNotFoundError):
        address = _address(name)
        return DownloadError(f"'{address.repo}' has no revision called {address.revision!r}.")
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return DownloadError(
            f"'{name}' is not a known name, a path or a public id on the Hub. Check the spelling. "
            f"If it is private, {LOG_IN}."
        )
    if status := _status(error):
        remedy = f"Check the id. If it is gated or private, {LOG_IN}."
        return download_errors.refusal("The Hub", name, status, remedy)
    if isinstance(error, errors.FileMetadataError):
        return DownloadError(
            f"What answered for '{name}' is not the Hub. Check HF_ENDPOINT, or log in to this "
            "network."
        )
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return download_errors.unwritable_cache(name, error, constants.HF_HUB_CACHE, "HF_HOME")
    return (download_errors.broken_download if downloading else download_errors.no_network)(name)

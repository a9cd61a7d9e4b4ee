"""Why a download failed, in words that name the cause and the way out."""

import errno
from http import HTTPStatus

from .errors import TokenglassError

LOG_IN = "set HF_TOKEN to an access token, or run `hf auth login`"


class DownloadError(TokenglassError):
    """A download failed, though what is already in the cache may still be usable."""


def no_network(name: str) -> DownloadError:
    return DownloadError(
        f"There is no network connection to download '{name}'. Connect and try again; "
        "course and micro need no download."
    )


def broken_download(name: str) -> DownloadError:
    return DownloadError(f"The download of '{name}' is broken or incomplete. Download it again.")


def unwritable_cache(name: str, error: OSError, folder: object, variable: str) -> DownloadError:
    """Say that a download cannot be saved, and that setting `variable` moves the cache."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause, remedy = "is on a full disk, with no space left", "Free some space"
    elif error.errno == errno.EROFS or isinstance(error, PermissionError):
        cause, remedy = "is read-only, or you lack permission to write there", "Make it writable"
    else:
        cause, remedy = f"cannot be written to ({error.strerror})", "Mend it"
    return DownloadError(
        f"'{name}' cannot be saved: the cache at {folder} {cause}. {remedy}, or set {variable} "
        "to another folder."
    )


def refusal(host: str, name: str, status: int, remedy: str) -> DownloadError:
    """Say that a host refused a download, with the `remedy` if waiting would not help."""
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        remedy = "It has had too many requests, and is rate-limiting you. Wait a few minutes."
    elif status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        remedy = "The fault is at its end. Try again later."
    return DownloadError(f"{host} refused '{name}' (HTTP {status}). {remedy}")

"""All that a page needs from whatever runs it. Each host in pages/hosts/ extends `Host`."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, Literal, TypedDict

from engine.progress import Progress

# Whose turn a job waits for: nobody's, other Hub models' runs, or other heavy work.
Queue = Literal["none", "model", "heavy"]


class Request(TypedDict):
    """Holds the view, as assets/web/core/transport.js sends it."""

    # None until the browser has read a link that Python cannot.
    page: str | None
    revision: int
    params: dict[str, list[str]]
    # Parameters that the browser held back for being over the limit.
    tooLong: list[str]
    # The digests of the widgets that the browser has, which need not be sent again.
    held: list[str]


class Host:
    """Serves one visitor. By default it shows no progress, holds no files and waits for nobody."""

    # The values that last from run to run, for this visitor alone.
    session: dict[str, Any]

    def send(self, message: str) -> None:
        """Pass the page so far to `drawPage`, in assets/web/core/draw.js. Only the last matters."""
        raise NotImplementedError

    def report(self, fraction: float, label: str) -> None:
        """Pass progress to `showProgress`, in assets/web/widgets/progress.js."""

    def stop_if_outdated(self) -> None:
        """End the run if the view has changed, by raising something that is no `Exception`.

        `send` and `report` may do the same.
        """

    def uploaded(self, file_id: str) -> bytes | None:
        """Return an uploaded file, or None if the browser must send it again."""
        return None

    def turn(
        self, queue: Queue, progress: Progress, seconds: float
    ) -> AbstractContextManager[Progress]:
        """Wait for other visitors' work, and let them go again after each `seconds`."""
        return nullcontext(progress)

"""Slow work: with a progress bar, in turn with other visitors', and stopped when no longer wanted.

A host ends a run at its next report once the view has changed. So work that reports progress is
dropped for text that has moved on, and when Stop is pressed.
"""

import hashlib
import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

from engine import limits
from engine.progress import ByteStage, Progress, ignore_progress, reporting_waits

from . import show
from .controls import controls
from .host import Queue
from .view import current_view

if TYPE_CHECKING:
    from engine.models.base import Model

_SECONDS_BETWEEN_REPORTS = 0.2
# A shorter wait for a server is not worth a bar.
_SLOW_SERVER_SECONDS = 2
# A page may have several jobs, and stopping one must not start another again.
_MOST_STOPS = 20


def progress_bar() -> AbstractContextManager[Progress]:
    """Show a progress bar for the work in the `with` block, unless it ends at once."""
    return _in_turn("none")


@contextmanager
def heavy_job(*inputs: object, turn_seconds: float = math.inf) -> Iterator[Progress]:
    """Wait for a turn, with a Stop button. Stop applies to the job with these `inputs`.

    A job of minutes that holds little memory should let others go after each `turn_seconds`.
    """
    with _in_turn("heavy", turn_seconds, stops=unless_stopped(*inputs)) as progress:
        yield progress


def unless_stopped(*inputs: object) -> list[str]:
    """End the guarded block if the visitor stopped this job, or else give what Stop would set."""
    key = hashlib.sha256(repr(inputs).encode("utf-8", "replace")).hexdigest()[:16]
    view = current_view()
    stopped = view.get_all("_stopped")[-_MOST_STOPS:]
    if key in stopped:
        show.note("Stopped.")
        with controls(f"again-{view.next_key('again')}") as row:
            row.button("Start again", {"_stopped": None})
        raise show.Waiting
    return [*stopped, key]


def job(heavy: bool, *inputs: object) -> AbstractContextManager[Progress]:
    """Queue the work in the `with` block if it is heavy, and otherwise let it start at once."""
    return heavy_job(*inputs) if heavy else nullcontext(ignore_progress)


def is_long(*texts: str) -> bool:
    return sum(map(len, texts)) >= limits.HEAVY_FROM_CHARACTERS


def model_job(models: "list[Model]", *prompts: str) -> AbstractContextManager[Progress]:
    """Queue work with these models on these prompts, unless all are as quick as micro."""
    if all(model.is_quick for model in models):
        return nullcontext(ignore_progress)
    if sum(map(len, prompts)) >= limits.HEAVY_PROMPT_CHARACTERS:
        return heavy_job([model.name for model in models], prompts)
    return _in_turn("model")


@contextmanager
def _in_turn(
    queue: Queue, seconds: float = math.inf, stops: list[str] | None = None
) -> Iterator[Progress]:
    view = current_view()
    place = view.drawing.add_container("job", view.next_key("job"))
    reported_at = time.monotonic()

    def show_bar() -> None:
        with place:
            show.widget("progress", {"type": "progress", "stops": stops})
        view.drawing.send()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at < _SECONDS_BETWEEN_REPORTS:
            return
        reported_at = time.monotonic()
        if not place.children:
            show_bar()
        amount = f"{done:,} of {total:,}" if total > 1 else "…"
        if isinstance(stage, ByteStage):
            amount = f"{done / 1e6:,.1f} of {total / 1e6:,.1f} MB"
        view.host.report(min(done / max(total, 1), 1.0), f"{stage} {amount}")

    def report_wait(stage: str, waited: int, _: int) -> None:
        view.host.stop_if_outdated()
        if waited >= _SLOW_SERVER_SECONDS:
            report(stage, 0, 1)

    try:
        if stops:
            show_bar()
        with view.host.turn(queue, report, seconds) as progress, reporting_waits(report_wait):
            yield progress
    finally:
        place.children.clear()

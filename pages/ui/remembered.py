"""A visitor's latest slow results, so that a click elsewhere on the page does not repeat them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, TypeVar

from engine.progress import Progress

from .jobs import job, unless_stopped
from .view import current_view

T = TypeVar("T")


class Results(dict[str, tuple[object, Any]]):
    """Maps a name to a result and its inputs. Unlike a plain dict, it takes weak references."""


def remembered(name: str, inputs: object, compute: Callable[[Progress], T], *, heavy: bool) -> T:
    """Return the result cached under `name`, and compute it again only if its inputs change."""
    if heavy:
        # A job may end just as Stop is pressed, and the job after it must not run either.
        unless_stopped(name, inputs)
    return remembered_from(job(heavy, name, inputs), name, inputs, compute)


def remembered_call(name: str, call: partial[T], *, heavy: bool) -> T:
    """Do as `remembered`, for a call that takes `progress` and depends only on its arguments."""
    inputs = call.func, call.args, call.keywords
    return remembered(name, inputs, lambda progress: call(progress=progress), heavy=heavy)


def remembered_from(
    turn: AbstractContextManager[Progress],
    name: str,
    inputs: object,
    compute: Callable[[Progress], T],
) -> T:
    """Do as `remembered`, inside a job that is entered only if there is work to do."""
    current_view().remembered.add(name)
    results = session_results()
    cached = results.get(name)
    if cached is not None and cached[0] != inputs:
        cached = None
        results.pop(name, None)  # first, so that two large results are never held at once
    if cached is None:
        with turn as progress:
            results[name] = cached = inputs, compute(progress)
    result: T = cached[1]
    return result


def forget_unused() -> None:
    """Drop the results that this run did not ask for, such as those of another page."""
    results = session_results()
    for name in results.keys() - current_view().remembered:
        results.pop(name, None)


def session_results() -> Results:
    results: Results = current_view().session.setdefault("remembered", Results())
    return results

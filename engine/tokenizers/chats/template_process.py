"""Run strangers' chat templates in a process that is stopped when one of them takes too much.

A template is a program: one line of it can loop for days or fill the memory. Starting a process
takes as long as hundreds of renderings, so a server keeps one, in which templates take turns.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from ... import limits
from ...errors import TemplateRefused, TokenglassError
from ...watched_process import SECONDS_BETWEEN_LOOKS, start_module

# The process ends itself after this long on one template, in case its server has gone.
_SECONDS_UNWATCHED = 120


def over_the_limit(limit: str) -> TokenglassError:
    return TokenglassError(
        f"The uploaded chat template takes more than this server's limit of {limit}. Run "
        "Tokenglass on your own computer to use it."
    )


class TemplateProcess:
    """Starts when it is first needed, and again after it has been stopped."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        self._pipe_thread = ThreadPoolExecutor(1)

    def run(self, source: str, variables: Mapping[str, Any], check: Callable[[float], None]) -> str:
        """Render a template as `run_template` does, but within the limits of a hosted server.

        `check` is called often, with the processor's seconds used since its last call. It stops
        the work by raising.
        """
        request = json.dumps([source, variables]).encode() + b"\n"
        while not self._turn.acquire(timeout=10 * SECONDS_BETWEEN_LOOKS):
            check(0)
        try:
            answer = self._watched(request, check)
        except BaseException:
            self._stop()
            raise
        finally:
            self._turn.release()
        if "refused" in answer:
            raise TemplateRefused(answer["refused"])
        if "text" not in answer:
            raise over_the_limit(f"{limits.TEMPLATE_CHARACTERS:,} characters for a prompt")
        return answer["text"]

    def _watched(self, request: bytes, check: Callable[[float], None]) -> dict[str, str]:
        import psutil

        if self._child is None or self._child.poll() is not None:
            self._stop()
            self._child = start_module(__name__)
        child = self._child
        watched = psutil.Process(child.pid)
        began = used = sum(watched.cpu_times()[:2])
        exchange = self._pipe_thread.submit(_exchange, child, request)
        too_much = over_the_limit(
            f"{limits.TEMPLATE_MEMORY_BYTES // 2**20} MB of memory or "
            f"{limits.TEMPLATE_SECONDS} seconds for a chat"
        )
        while True:
            is_done = wait([exchange], SECONDS_BETWEEN_LOOKS).done
            if is_done and not exchange.result():
                raise too_much
            before, used, memory = used, sum(watched.cpu_times()[:2]), watched.memory_info().rss
            check(used - before)
            if is_done:
                break
            if memory > limits.TEMPLATE_MEMORY_BYTES or used - began > limits.TEMPLATE_SECONDS:
                raise too_much
        if memory > limits.TEMPLATE_MEMORY_BYTES / 2:
            self._stop()  # what one template left behind must not count against the next
        return dict(json.loads(exchange.result()))

    def _stop(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            # In the thread that uses its pipes, so that they are not closed in mid-exchange.
            self._pipe_thread.submit(_close, child).result()


def _close(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), child:
        child.wait()


def _exchange(child: "subprocess.Popen[bytes]", request: bytes) -> bytes:
    """Send one line and give the line that comes back, or nothing if the process has ended."""
    assert child.stdin and child.stdout
    try:
        child.stdin.write(request)
        child.stdin.flush()
    except OSError:
        return b""
    line: bytes = child.stdout.readline()
    return line if line.endswith(b"\n") else b""


def _answer(source: str, variables: Mapping[str, Any]) -> dict[str, str]:
    from .sandbox import run_template

    try:
        text = run_template(source, variables)
    except TemplateRefused as error:
        return {"refused": str(error)}
    return {"text": text} if len(text) <= limits.TEMPLATE_CHARACTERS else {}


if __name__ == "__main__":
    import faulthandler

    for line in sys.stdin.buffer:
        faulthandler.dump_traceback_later(_SECONDS_UNWATCHED, exit=True)
        print(json.dumps(_answer(*json.loads(line))), flush=True)
        faulthandler.cancel_dump_traceback_later()

"""Runs a page in the web worker. assets/web/hosts/browser/worker.js starts it and calls it."""

import json
import time
from typing import Any, Protocol

from engine.settings import ROOT

from ...ui.host import Host
from .on_demand import PackMissing, watch
from .shims import install_shims

# Asking takes about a millisecond.
_SECONDS_BETWEEN_CHECKS = 0.03


class Script(Protocol):
    """Describes the functions that worker.js offers. Only strings, numbers and bytes cross."""

    def send(self, message: str) -> None: ...
    def report(self, fraction: float, label: str) -> None: ...
    def isOutdated(self) -> bool: ...
    def takeFile(self, file_id: str) -> Any: ...
    def missingPack(self, name: str) -> str: ...
    def startedModel(self, name: str) -> Any: ...
    def reportReading(self, label: str, done: int, total: int) -> None: ...
    def newEncoder(self, table: str) -> Any: ...
    def graphemes(self, text: str) -> str: ...


class _Outdated(BaseException):
    """Ends a run whose view has changed. It is no Exception, so no page takes it for a fault."""


class WorkerHost(Host):
    """Serves the tab's one visitor, who waits for nobody."""

    def __init__(self, script: Script) -> None:
        self.session: dict[str, Any] = {}
        self._script = script
        self._files: dict[str, bytes] = {}
        self._checked_at = 0.0

    def run(self, request_json: str) -> str:
        """Run a page, and give the pack to fetch before trying again, or "" if the run is over."""
        self._checked_at = time.monotonic()
        try:
            # Imported here, once the shims are in place.
            from ...menu import PAGES
            from ...ui.shell import run_page

            request = json.loads(request_json)
            run_page(self, PAGES[request["page"]], request)
        except PackMissing as missing:
            return str(missing)
        except _Outdated:
            pass
        return ""

    def forget(self, file_id: str) -> None:
        self._files.pop(file_id, None)

    def send(self, message: str) -> None:
        self._script.send(message)

    def report(self, fraction: float, label: str) -> None:
        self.stop_if_outdated()
        self._script.report(fraction, label)

    def report_reading(self, stage: str, done: int, total: int) -> None:
        """Say that a model is at work, which shows the page that Python has not hung."""
        self.stop_if_outdated()
        self._script.reportReading(stage, done, total)

    def stop_if_outdated(self) -> None:
        if time.monotonic() - self._checked_at > _SECONDS_BETWEEN_CHECKS:
            if self._script.isOutdated():
                raise _Outdated
            self._checked_at = time.monotonic()

    def uploaded(self, file_id: str) -> bytes | None:
        if (data := self._script.takeFile(file_id)) is not None:
            self._files[file_id] = data.to_bytes()
        return self._files.get(file_id)


def start(script: Script) -> WorkerHost:
    """Connect the engine to the browser's encoder, models and packs, and make the host."""
    install_shims()
    from engine.models import browser
    from engine.tokenizers.browser import in_browser

    in_browser.install(
        in_browser.Browser(
            new_encoder=script.newEncoder,
            graphemes=lambda text: json.loads(script.graphemes(text)),
            read_table=_read_table,
        )
    )
    host = WorkerHost(script)
    browser.install(browser.Runtime(script.startedModel, host.report_reading))
    watch(script.missingPack)
    return host


def _read_table(name: str) -> str | None:
    file = ROOT / "tables" / name
    return file.read_text(encoding="utf-8") if file.is_file() else None

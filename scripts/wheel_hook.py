"""Put the app's folders inside the package `tokenglass` when a wheel is built.

A checkout has `engine` and `pages` at its top level. Installed, those names would clash with a
user's own modules, so they become `tokenglass.engine` and `tokenglass.pages`, imports included.
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PARTS = ("tokenglass", "app.py", "assets", "engine", "pages", ".streamlit/config.toml")
_BEFORE_A_TOP_LEVEL_NAME = re.compile(rb"^( *from )(?=(?:engine|pages)[. ])", re.MULTILINE)


class WheelHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._rewritten = TemporaryDirectory()
        if version == "editable":  # it runs the checkout as it is
            return
        root = Path(self.root)
        for file in (one for part in _PARTS for one in (root / part, *(root / part).rglob("*"))):
            if file.is_dir() or "__pycache__" in file.parts or file.name.endswith(".d.ts"):
                continue
            name, source = file.relative_to(root).as_posix().removeprefix("tokenglass/"), file
            if file.suffix == ".py":
                source = Path(self._rewritten.name, name)
                source.parent.mkdir(parents=True, exist_ok=True)
                code = _BEFORE_A_TOP_LEVEL_NAME.sub(rb"\1tokenglass.", file.read_bytes())
                source.write_bytes(code)
            build_data["force_include"][str(source)] = f"tokenglass/{name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._rewritten.cleanup()

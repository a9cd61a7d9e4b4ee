"""What the static site provides to the tokenisers, since Pyodide has neither library.

The site calls `install` once. From then on, text is tokenised by assets/web/encoder/bpe.js.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from ...errors import NeedsFullApp
from ..catalogue import DEFAULT_TOKENIZER

DETAILS_SUFFIX = ".details.json"


class Encoder(Protocol):
    """Describes the browser's Encoder. Only strings cross, so that no object has to be freed."""

    def encodeJson(self, texts: str, special: bool, /) -> str: ...
    def preTokensJson(self, text: str, special: bool, /) -> str: ...
    def splitJson(self, text: str, /) -> str: ...
    def normalise(self, text: str, /) -> str: ...


@dataclass
class Browser:
    # From a table, as JSON.
    new_encoder: Callable[[str], Encoder]
    graphemes: Callable[[str], list[str]]
    # One of the files of `table_files`, or None if the site lacks it.
    read_table: Callable[[str], str | None]

    def table_file(self, name: str, suffix: str = ".json") -> str:
        """Read one of a tokeniser's files, or say that the site was built without it."""
        content = self.read_table(file_stem(name) + suffix)
        if content is None:
            raise NeedsFullApp(f"The tokeniser {name[:80]!r}")
        return content

    @cached_property
    def split_classes(self) -> dict[str, str]:
        """Read the characters of each class in the well-known split patterns."""
        return dict(json.loads(self.table_file(DEFAULT_TOKENIZER, DETAILS_SUFFIX))["split_classes"])


browser: Browser | None = None


def install(given: Browser | None) -> None:
    global browser
    browser = given


def file_stem(name: str) -> str:
    """Turn a tokeniser's name into one that any file system and address can hold.

    >>> file_stem("gpt-4.1"), file_stem("Qwen/Qwen3-8B")
    ('gpt-4.1', 'Qwen~2f~Qwen3-8B')
    """
    safe = (c if c.isascii() and (c.isalnum() or c in "._-") else f"~{ord(c):x}~" for c in name)
    return "".join(safe)

"""licences.txt: the terms of everything that a site passes on."""

import re
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path

from .. import hub
from ..settings import ROOT
from ..tokenizers.loading import source_of
from .folders import Files
from .libraries import licence_of
from .runtime import PLOTLY, PYODIDE, WLLAMA

_LICENCE_FILES = ("LICENSE", "LICENSE.txt", "LICENSE.md", "NOTICE", "USE_POLICY.md")
_CARD = "README.md"
_NAMED_IN_CARD = re.compile(r"^license(?:_name|_link)?: *(\S.*)$", re.MULTILINE)
_UNSTATED = "Its files state no licence."
_CONVERTED = "Its weights were converted to GGUF and rounded to 8 bits."
# docs/credits.md has these in full.
_DATA = """Its tokeniser, models and recorded results were computed from:
- OpenStax College textbooks, under CC BY 3.0: https://creativecommons.org/licenses/by/3.0/
- Standard Ebooks editions and The World Factbook, in the US public domain
- NTREX-128, by Federmann, Kocmi and Xin (2022), Microsoft, under CC BY-SA 4.0
- SCOWL, by Kevin Atkinson and contributors, under its own permissive licence
- genai-prices, by Pydantic and contributors, under the MIT licence"""
_PYODIDE = f"""Mozilla Public License 2.0: https://www.mozilla.org/MPL/2.0/
Source: https://github.com/pyodide/pyodide/tree/{PYODIDE.version}
It includes CPython, under the PSF licence: https://docs.python.org/3.14/license.html"""
_LLAMA_CPP = """It includes llama.cpp, under the same terms. Copyright (c) The ggml authors.
Source: https://github.com/ggml-org/llama.cpp"""


def tokenizer_licence(name: str) -> str | None:
    """Give the licence that the tokeniser's own files state, or None if they state none."""
    place = source_of(name)
    if isinstance(place, str):
        source = f"OpenAI's {place}, from tiktoken."
        return f"{source}\n\n{licence_of(metadata.distribution('tiktoken'))}"
    if isinstance(place, Path):
        folder, source = place if place.is_dir() else place.parent, "As its own files say:"
    else:
        repo = place.folder
        card = hub.cached_file(repo, _CARD) or hub.download(repo, [*_LICENCE_FILES, _CARD]).get(
            _CARD
        )
        if card is None:
            return None
        folder, source = card.parent, f"From https://huggingface.co/{repo}, which has its terms."
    texts = {
        file: (folder / file).read_text(encoding="utf-8", errors="replace")
        for file in (_CARD, *_LICENCE_FILES)
        if (folder / file).is_file()
    }
    stated = [f"Licence: {words}" for words in _NAMED_IN_CARD.findall(texts.pop(_CARD, ""))]
    return "\n\n".join([source, *stated, *texts.values()]) if stated or texts else None


def _own_licence() -> str:
    if (in_a_checkout := ROOT / "LICENSE").is_file():
        return in_a_checkout.read_text(encoding="utf-8").strip()
    return licence_of(metadata.distribution("tokenglass"))


def _wheel_licences(wheel: Files) -> str:
    texts = (data for path, data in wheel.items() if ".dist-info/licenses/" in path)
    return b"\n\n".join(texts).decode("utf-8", "replace")


def licences_text(
    tokenizers: Mapping[str, str | None],
    models: Mapping[str, str | None],
    libraries: Sequence[metadata.Distribution],
    compiled: Mapping[str, Files],
) -> bytes:
    """Write licences.txt. A tokeniser or a model maps to its terms, or to None if it has none."""
    sections = {"Tokenglass": f"{_own_licence()}\n\n{_DATA}"}
    for name, terms in tokenizers.items():
        sections[f"The tokeniser {name}"] = terms or _UNSTATED
    for name, terms in models.items():
        sections[f"The model {name}"] = f"{_CONVERTED}\n\n{terms or _UNSTATED}"
    if models:
        sections[f"wllama {WLLAMA.version}"] = f"{WLLAMA.files()['LICENCE'].decode()}\n{_LLAMA_CPP}"
    sections[f"Pyodide {PYODIDE.version}"] = _PYODIDE
    sections[f"plotly.js {PLOTLY.version}"] = PLOTLY.files()["LICENSE"].decode()
    sections |= {f"{library.name} {library.version}": licence_of(library) for library in libraries}
    sections |= {name: _wheel_licences(wheel) for name, wheel in compiled.items()}
    text = "\n\n\n".join(f"{name}\n{'=' * len(name)}\n\n{text}" for name, text in sections.items())
    return text.encode("utf-8-sig")  # a plain server does not say which encoding it is

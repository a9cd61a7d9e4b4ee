"""Sorts the worker's files into packs, so that a page fetches only what it uses.

A pack is gzip of a line of JSON, which lists each file's path and size, and then the files. Being
compressed already, it needs nothing of the server. Its name holds its checksum, so a browser keeps
it from one build to the next.
"""

import gzip
import hashlib
import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ..tokenizers.browser.in_browser import DETAILS_SUFFIX
from ..tokenizers.catalogue import DEFAULT_TOKENIZER
from .folders import Files

STANDARD_LIBRARY = "lib/python314.zip"
# What Python needs in order to start at all.
FIRST_PACKS = ("pyodide", "python", "app")
# llama.cpp, which only a site with a model has.
LLAMA_PACK = "llama"
COURSE_TABLE = "tables/course.json"
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_OWN_PACK_FROM_BYTES = 64_000
# NumPy imports these only when they are used.
_LATE_PARTS_OF_NUMPY = {"fft", "ma", "polynomial", "random", "testing"}
# Parts of the standard library for developers, terminals, processes and servers.
NEVER_IMPORTED = frozenset(
    """_pydatetime _pyio _pyrepl bdb cProfile compileall doctest ftplib imaplib mailbox modulefinder
    multiprocessing optparse pdb pickletools poplib profile pstats pydoc smtplib socketserver
    sqlite3 timeit trace wave wsgiref xmlrpc""".split()  # noqa: SIM905
)
# Train BPE shows these to students.
_READ_AS_SOURCE = "app/engine/bpe/plain_"
_BROWSER_MODEL = "engine.models.browser.model"


@dataclass
class Packs:
    contents: dict[str, Files] = field(default_factory=lambda: defaultdict(dict))
    # The pack that must be there before a module is imported, or a file opened.
    modules: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    # The same for the large files that the page itself reads, by their names under assets/web.
    web_files: dict[str, str] = field(default_factory=dict)
    # Models' weights, packed already, by file name. Only a Load button fetches them.
    weights: Files = field(default_factory=dict)

    def add_web_file(self, name: str, data: bytes) -> None:
        """Give a file that the page itself fetches a pack of its own."""
        self.web_files[name] = pack = name.replace("/", "-")
        self.contents[pack][name] = data

    def needed_for(self, modules: Iterable[str], files: Iterable[str]) -> list[str]:
        """Name the packs that a page needs, from the modules and files that it used in the app."""
        opened = [f"/app/{file}" for file in files if not file.endswith("tokenizer.json")]
        opened.append(f"/app/{COURSE_TABLE}")
        packs = {*map(self.modules.get, modules), *map(self.files.get, opened)}
        # Which parts of the standard library are used depends on the version of Python.
        return sorted(pack for pack in packs if pack and pack != "stdlib")


def sort_into_packs(pyodide: Files, files: Files, bytecode: Files) -> Packs:
    """Sort the files of app/ and packages/ into packs. Bytecode takes its source's place."""
    packs = Packs()
    packs.contents["pyodide"] = {name: pyodide[name] for name in _RUNTIME}
    _add_standard_library(packs, pyodide["python_stdlib.zip"], bytecode)
    for path, data in _with_bytecode(files, bytecode).items():
        folder, top, *inner = PurePosixPath(path).parts
        if folder == "packages":
            pack = top.split(".")[0]
            if pack == "numpy" and inner[0] in _LATE_PARTS_OF_NUMPY:
                pack = f"numpy.{inner[0]}"
            packs.modules[pack] = pack
        elif top == "tables" and not path.endswith(DETAILS_SUFFIX):
            pack = f"tables-{inner[0]}"
            packs.files[f"/{path}"] = packs.web_files[f"tables/{inner[0]}"] = pack
        elif top == "tables" and not inner[0].startswith(f"{DEFAULT_TOKENIZER}."):
            pack = packs.files[f"/{path}"] = f"tables-{inner[0]}"
        elif top == "models":
            pack = packs.files[f"/{path}"] = f"models-{inner[0]}"
        elif path.startswith(f"app/{_BROWSER_MODEL.replace('.', '/')}.py"):
            pack = packs.modules[_BROWSER_MODEL] = "browser-model"
        elif top in ("assets", "tables") and len(data) >= _OWN_PACK_FROM_BYTES:
            pack = packs.files[f"/{path}"] = "-".join(inner)
        else:
            pack = "app"
        packs.contents[pack][path] = data
    return packs


def pack_file(name: str, files: Mapping[str, bytes]) -> tuple[str, bytes]:
    """Write a pack, and give its file name and content."""
    listing = json.dumps([[path, len(data)] for path, data in files.items()])
    stored = (
        _byte_planes(data) if path.endswith(".safetensors") else data
        for path, data in files.items()
    )
    whole = b"".join([listing.encode(), b"\n", *stored])
    # No dots before the suffix: Apache would read `.json.` or `.gz.` as a type or an encoding.
    file_name = f"{name.replace('.', '-')}-{hashlib.sha256(whole).hexdigest()[:16]}.bin"
    return file_name, gzip.compress(whole, 6, mtime=0)


def _byte_planes(weights: bytes) -> bytes:
    """Put the first byte of every float first, then the second, and so on.

    Exponents are alike, so together they compress: micro takes a tenth less.
    """
    return b"".join(weights[plane::4] for plane in range(4))


def _add_standard_library(packs: Packs, archive: bytes, bytecode: Files) -> None:
    """Pack the modules that every visit imports, and put the rest aside as source."""
    with zipfile.ZipFile(io.BytesIO(archive)) as source:
        names = (name for name in source.namelist() if not name.endswith("/"))
        files = {f"{STANDARD_LIBRARY}/{name}": source.read(name) for name in names}
    used = {_top_module(path) for path in bytecode if path.startswith(STANDARD_LIBRARY)}
    first = io.BytesIO()
    with zipfile.ZipFile(first, "w") as zipped:
        for path, data in _with_bytecode(files, bytecode).items():
            name = path.removeprefix(f"{STANDARD_LIBRARY}/")
            if _top_module(path) in used:
                zipped.writestr(zipfile.ZipInfo(name), data)
            elif _top_module(path) not in NEVER_IMPORTED:
                packs.contents["stdlib"][f"packages/{name}"] = data
                packs.modules[_top_module(path)] = "stdlib"
    packs.contents["python"] = {"python_stdlib.zip": first.getvalue()}


def _top_module(path: str) -> str:
    return path.removeprefix(f"{STANDARD_LIBRARY}/").split("/")[0].split(".")[0]


def _with_bytecode(files: Files, bytecode: Files) -> Files:
    chosen = {}
    for path, source in files.items():
        if f"{path}c" in bytecode and not path.startswith(_READ_AS_SOURCE):
            chosen[f"{path}c"] = bytecode[f"{path}c"]
        else:
            chosen[path] = source
    return chosen

"""The installed libraries that the pages import, less their compiled parts."""

import re
from importlib import metadata
from pathlib import PurePosixPath

# The pure-Python libraries that pages use. In the browser, any other "needs the full app".
LIBRARIES = (
    "chardet",
    "confusable-homoglyphs",
    "jinja2",
    "markdown-it-py",
    "openpyxl",
    "pathspec",
    "pydyf",
    "pypdf",
    "pyyaml",
    "segno",
    "squarify",
)
_COMPILED = (".so", ".pyd", ".dll", ".dylib", ".pyc")
_LICENCE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)


def pure_libraries() -> list[metadata.Distribution]:
    """List `LIBRARIES` as they are installed, with all that they require."""
    found: dict[str, metadata.Distribution] = {}
    waiting = list(LIBRARIES)
    while waiting:
        library = metadata.distribution(waiting.pop())
        if library.name not in found:
            found[library.name] = library
            # A requirement with a marker is for an extra, or for some other Python.
            needs = (line for line in library.requires or () if ";" not in line)
            waiting += (re.split(r"[^\w.-]", line)[0] for line in needs)
    return [found[name] for name in sorted(found)]


def library_files(library: metadata.Distribution) -> dict[str, bytes]:
    return {
        file.as_posix(): file.read_binary()
        for file in library.files or ()
        if file.parts[0].removesuffix(".py").isidentifier() and is_needed_to_run(file)
        if file.suffix not in _COMPILED
    }


def is_needed_to_run(path: PurePosixPath) -> bool:
    for_developers = {"tests", "include", "f2py", "_examples", "_pyinstaller"}
    return path.suffix not in (".pyi", ".pxd", ".a", ".c") and for_developers.isdisjoint(path.parts)


def licence_of(library: metadata.Distribution) -> str:
    files = (file for file in library.files or () if _LICENCE.match(file.name))
    texts = [file.read_binary().decode("utf-8", "replace") for file in files]
    return "\n\n".join(texts) or str(library.metadata["License"])

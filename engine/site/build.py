"""Build the static site, a folder that any file server can serve. See docs/hosting.md.

The worker gets a copy of engine/, pages/ and assets/, under /app, and libraries under /packages.
That copy is first run here, twice: by this Python for each page's default view, and by Pyodide for
bytecode.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from ..errors import TokenglassError
from ..files.destination import check_destination
from ..models.loading import tokenizer_of
from ..progress import Progress, ignore_progress
from ..settings import ALLOW_VARIABLE, LOCAL_VARIABLE, MODEL_PREFIX, ROOT
from . import runtime
from .bytecode import compile_modules
from .content import deck_files, lesson_files
from .folders import Files, read_folder, under, write_folder
from .libraries import is_needed_to_run, library_files, pure_libraries
from .licences import licences_text, tokenizer_licence
from .models import site_models
from .packs import LLAMA_PACK, sort_into_packs
from .publishing import earlier_files, publish
from .tokenizer_files import choose_tokenizers, plain_library_files, tokenizer_tables
from .unicode_classes import unicode_classes
from .web_files import site_files

_NOT_FOR_THE_WORKER = (
    "assets/web/",
    "engine/api/",
    "engine/cli/",
    "engine/models/served/",
    "engine/site/",
    "engine/training/",
    "pages/hosts/streamlit/",
)
# The libraries that are built for Pyodide, by their headings in licences.txt, and their packages.
_WHEELS = {
    f"{runtime.NUMPY}": runtime.NUMPY,
    f"{runtime.PYPDFIUM2}, with PDFium": runtime.PYPDFIUM2,
}
_COMPILED_PACKAGES = ("numpy", "pypdfium2", "pypdfium2_cfg", "pypdfium2_raw")
_STAGE = "Building the site"
_STEPS = 4


@dataclass(frozen=True)
class BuiltSite:
    size: int
    # What the builder should know, though it did not stop the build.
    notes: list[str]


def build_site(
    out: Path,
    include: Sequence[str] = (),
    lesson: Path | None = None,
    deck: Path | None = None,
    progress: Progress = ignore_progress,
) -> BuiltSite:
    """Build the site in `out`. `include` names further tokenisers, and models as model:NAME."""
    inputs = [path for path in (deck, *map(Path, include)) if path and os.path.isfile(path)]  # noqa: PTH113
    for name in earlier_files(out):  # first, so that a wrong folder is refused at once
        check_destination(out / name, [*inputs, *(lesson.glob("*.md") if lesson else ())])
    tokenizers = [name for name in include if not name.startswith(MODEL_PREFIX)]
    wanted = [name.removeprefix(MODEL_PREFIX) for name in include if name not in tokenizers]
    app = _app_files()
    if lesson:
        app = {path: data for path, data in app.items() if not path.startswith("assets/lesson/")}
        app |= lesson_files(lesson)
    chosen, left_out = choose_tokenizers(tokenizers, progress)
    names, tables = list(chosen), tokenizer_tables(chosen, progress)
    models = site_models(wanted, names, progress)
    deck_file, notes = deck_files(deck, names, [one.name for one in models]) if deck else ({}, [])
    terms = {name: tokenizer_licence(chosen[name]) for name in names[1:]}
    # A model's terms lie with its tokeniser.
    model_terms = {one.name: tokenizer_licence(tokenizer_of(one.source)) for one in models}
    notes += left_out + [
        f"The files of {name} state no licence. Check that you may publish it."
        for name, text in (terms | model_terms).items()
        if text is None
    ]

    progress(_STAGE, 0, _STEPS)
    runtime.node_program("node")
    pyodide, compiled = (
        runtime.PYODIDE.files(),
        {name: one.files() for name, one in _WHEELS.items()},
    )
    llama = runtime.llama_pack() if models else {}
    progress(_STAGE, 1, _STEPS)
    sources = [data.decode() for path, data in app.items() if path.endswith(".py")]
    app |= deck_file | under("tables", tables)
    app |= {path: data for model in models for path, data in model.app_files.items()}
    app["unicode_classes.json"] = json.dumps(unicode_classes(sources)).encode()
    libraries = pure_libraries()
    packages = {
        path: data
        for wheel in compiled.values()
        for path, data in wheel.items()
        if path.partition("/")[0] in _COMPILED_PACKAGES and is_needed_to_run(PurePosixPath(path))
    }
    for library in libraries:
        packages |= library_files(library)
    files = under("app", app) | under("packages", packages | plain_library_files())

    progress(_STAGE, 2, _STEPS)
    environment = {ALLOW_VARIABLE: ",".join([*names, *(MODEL_PREFIX + one.name for one in models)])}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        write_folder(Path(folder), files)
        compiling = pool.submit(compile_modules, Path(folder), pyodide)
        pages = _default_views(Path(folder) / "app", environment)
        packs = sort_into_packs(pyodide, files, compiling.result())
    notes += [f"{page['name']} says: {problem}" for page in pages for problem in page["problems"]]

    progress(_STAGE, 3, _STEPS)
    for model in models:
        packs.contents[LLAMA_PACK] = llama
        packs.weights |= model.pieces
    site = site_files(pages, packs, environment)
    site["licences.txt"] = licences_text(terms, model_terms, libraries, compiled)
    publish(out, site)
    progress(_STAGE, 4, _STEPS)
    return BuiltSite(sum(map(len, site.values())), notes)


def _app_files() -> Files:
    # The worker has a checkout's layout, so this undoes the renaming of scripts/wheel_hook.py.
    return {
        path: data.replace(b"from tokenglass.", b"from ") if path.endswith(".py") else data
        for folder in ("assets", "engine", "pages")
        for path, data in under(folder, read_folder(ROOT / folder)).items()
        if not path.startswith(_NOT_FOR_THE_WORKER)
    }


def _default_views(app: Path, environment: dict[str, str]) -> list[dict[str, Any]]:
    # With a fixed seed for hashes, the same input gives the same site.
    settings = {"PYTHONPATH": str(app), "PYTHONHASHSEED": "0", LOCAL_VARIABLE: "0"}
    done = subprocess.run(
        [sys.executable, "-P", "-m", "pages.hosts.browser.default_views"],
        env=os.environ | settings | environment,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise TokenglassError(f"The pages did not run. {done.stderr[-600:]}")
    return list(json.loads(done.stdout))

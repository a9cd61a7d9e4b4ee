"""The libraries that a site carries are those that its code imports."""

import ast
import sys

from engine.site.build import _app_files
from engine.site.libraries import library_files, pure_libraries

# Built for Pyodide, or replaced there by a shim or a plain library.
PROVIDED = {"numpy", "pypdfium2", "regex", "safetensors", "tokenizers", "sentencepiece", "google"}
# Compiled, or of no use without torch, a terminal or a network.
FULL_APP_ONLY = {
    *("PIL", "docx", "httpx2", "huggingface_hub", "nbformat", "pandas", "plotly", "pooch", "pptx"),
    *("psutil", "pyarrow", "requests", "tiktoken", "torch", "tqdm", "transformers"),
}


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.split(".")[0]


def test_each_import_is_on_the_site_or_known_to_need_the_full_app():
    """If this fails, add the library to `LIBRARIES` in engine/site/libraries.py, or above."""
    sources = (data for path, data in _app_files().items() if path.endswith(".py"))
    imported = {name for source in sources for name in imports(source)} - sys.stdlib_module_names
    files = (path for library in pure_libraries() for path in library_files(library))
    carried = {path.split("/")[0].removesuffix(".py") for path in files}
    assert imported - carried - PROVIDED - FULL_APP_ONLY == {"engine", "pages"}

"""Serves assets/web/, Plotly and the browser's tokeniser tables from the app's own address."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from engine.errors import TokenglassError
from engine.settings import ASSETS, MICRO
from engine.shared_cache import SharedCache
from engine.tokenizers.browser_table import browser_can_encode, browser_table
from engine.tokenizers.catalogue import DEFAULT_TOKENIZER, TOKENIZERS
from engine.tokenizers.json_tokenizer import JsonTokenizer
from engine.tokenizers.loading import load_tokenizer, needs_download

from .access import TOKENIZER, is_allowed

_WEB = ASSETS / "web"
_tables: SharedCache[str] = SharedCache(len(TOKENIZERS))


@cache
def assets_path() -> str:
    """Holds a hash of all that is served under it, so that browsers may keep it for ever."""
    digest = hashlib.sha256(f"{version('plotly')} {version('tokenizers')}".encode())
    for file in [*sorted(_WEB.rglob("*")), MICRO / "tokenizer.json"]:
        if file.is_file():
            digest.update(file.read_bytes())
    return f"tokenglass/{digest.hexdigest()[:12]}"


@cache
def preload_tags() -> str:
    """HTML that asks for all that a first page is likely to need."""
    modules = (file.relative_to(_WEB) for file in sorted(_WEB.rglob("*.js")))
    wanted = {
        "style.css": 'rel="preload" as="style"',
        **{file.as_posix(): 'rel="modulepreload"' for file in modules if file.parts[0] != "export"},
        f"tables/{DEFAULT_TOKENIZER}.json": 'rel="preload" as="fetch" crossorigin',
    }
    return "".join(
        f'<link {kind} fetchpriority="low" href="./{assets_path()}/{name}">'
        for name, kind in wanted.items()
    )


def asset_routes() -> list[BaseRoute]:
    return [
        Route("/plotly.js", _plotly),
        Route("/style.css", _style),
        Route("/tables/{name}.json", _table),
        Mount("/", StaticFiles(directory=_WEB, check_dir=False)),
    ]


def _plotly(request: Request) -> Response:
    # The copy inside the Python package always matches the figures that the package describes.
    package = find_spec("plotly")
    folder = Path(package.origin if package and package.origin else "").parent
    return FileResponse(folder / "package_data" / "plotly.min.js", media_type="text/javascript")


def _style(request: Request) -> Response:
    sheets = (sheet.read_bytes() for sheet in sorted((_WEB / "css").glob("*.css")))
    return Response(b"\n".join(sheets), media_type="text/css")


def _table(request: Request) -> Response:
    name = request.path_params["name"]
    usable = name in TOKENIZERS and is_allowed(TOKENIZER, name) and not needs_download(name)
    try:
        table = table_json(name) if usable else None
    except TokenglassError:
        table = None  # the page itself says what is wrong
    return Response(table, 200 if table else 404, media_type="application/json")


def table_json(name: str) -> str:
    """Empty for a tokeniser that the browser cannot run."""

    def build() -> str:
        tokenizer = load_tokenizer(name)
        if isinstance(tokenizer, JsonTokenizer) and browser_can_encode(tokenizer):
            return json.dumps(browser_table(tokenizer), separators=(",", ":"))
        return ""

    return _tables.get(name, build)

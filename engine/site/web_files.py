"""What the browser fetches: a page of HTML for each page, the scripts, the styles and the packs."""

import hashlib
import html
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path
from string import Template
from typing import Any

from ..settings import ASSETS
from ..tokenizers.browser.in_browser import file_stem
from .folders import Files, read_folder, under
from .minifying import minified
from .packs import COURSE_TABLE, FIRST_PACKS, Packs, pack_file
from .runtime import PLOTLY

# One entry of what pages/hosts/browser/default_views.py prints.
PageRun = Mapping[str, Any]

_HOST = "hosts/browser"
_PACKS = "tokenglass/packs"
_OLD_BROWSER = "hosts/old_browser.js"
_NOT_AT_FIRST = (
    "pictures/export/",
    f"{_HOST}/models/",
    "widgets/model_loader.js",
    f"{_HOST}/worker.js",
    f"{_HOST}/pyodide.js",
    _OLD_BROWSER,
)


def site_files(pages: Sequence[PageRun], packs: Packs, environment: dict[str, str]) -> Files:
    """Assemble every file that the site serves, by its path."""
    packs.add_web_file("plotly.js", PLOTLY.files()["plotly-basic.min.js"])
    # Only this one has WebGL. With SVG, the map of a real model's tokens takes 400 MB more.
    whole = metadata.distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    packs.add_web_file("plotly-webgl.js", Path(str(whole)).read_bytes())
    preset_packs: Files = {}
    for page in pages:
        # Each is fetched at its click. Only the default view lists them, in a line of its own.
        presets = []
        for preset in page["presets"]:
            file, data = pack_file("preset", {"view": preset["message"].encode()})
            presets.append({"accepted": preset["accepted"], "file": file, "bytes": len(data)})
            preset_packs[file] = data
        for tokenizer, message in page["messages"].items():
            listed = "" if tokenizer else f"\npresets {json.dumps(presets, separators=(',', ':'))}"
            listed += f"\nuploads {json.dumps(page['uploads'])}"
            packs.add_web_file(_view_file(page, tokenizer), (message + listed).encode())
    with ThreadPoolExecutor() as pool:
        files = pool.map(pack_file, packs.contents, packs.contents.values())
        packed = dict(zip(packs.contents, files, strict=True))
    views = [_view_file(page, tokenizer) for page in pages for tokenizer in page["messages"]]
    to_draw_them = [packs.web_files[name] for name in (*views, COURSE_TABLE, "plotly.js")]
    # assets/web/hosts/browser/site.js describes it.
    site = {
        "pages": [_menu_entry(page, packs) for page in pages],
        "packs": {
            name: {"file": file, "bytes": len(data)} for name, (file, data) in packed.items()
        },
        "firstPacks": FIRST_PACKS,
        "packOf": packs.modules | packs.files,
        "webFiles": packs.web_files,
        # So that every page opens offline with its charts, and Share still draws its QR code.
        "alwaysCached": [*to_draw_them, packs.modules["segno"], "stdlib"],
        "environment": environment,
    }
    pack_files = dict(packed.values()) | packs.weights | preset_packs
    return under(_PACKS, pack_files) | _pages_and_scripts(pages, site, list(pack_files))


def _view_file(page: PageRun, tokenizer: str = "") -> str:
    return "/".join(filter(None, ["views", page["path"] or "index", file_stem(tokenizer)]))


def _menu_entry(page: PageRun, packs: Packs) -> dict[str, Any]:
    return {key: page[key] for key in ("path", "name", "section")} | {
        "views": {tokenizer: _view_file(page, tokenizer) for tokenizer in page["messages"]},
        "packs": packs.needed_for(page["modules"], page["files"]),
    }


def _pages_and_scripts(
    pages: Sequence[PageRun], site: Mapping[str, Any], pack_files: list[str]
) -> Files:
    web = read_folder(ASSETS / "web")
    template = Template(web.pop(f"{_HOST}/page.html").decode())
    service_worker = web.pop(f"{_HOST}/service-worker.js")
    assets = _scripts_and_styles(web)
    assets[f"{_HOST}/site.js"] += f"Object.assign(site, {json.dumps(site)});\n".encode()
    # One script must keep its old syntax.
    assets = minified(assets) | {_OLD_BROWSER: assets[_OLD_BROWSER]}

    # Each build has a folder of its own, so no cache can mix two of them.
    everything = b"".join([template.template.encode(), *assets.values()])
    folder = f"tokenglass/{hashlib.sha256(everything).hexdigest()[:12]}"
    files = under(folder, assets)
    for page in pages:
        tags = json.dumps(_tags(folder, assets, page, site), separators=(",", ":"))
        files[f"{page['path']}/index.html".lstrip("/")] = template.substitute(
            name=html.escape(page["name"]),
            question=html.escape(page["question"]),
            path=page["path"],
            tags=json.dumps(tags)[1:-1],
        ).encode()
    build = {
        "assets": f"{folder}/",
        "pages": [page["path"] for page in pages],
        "files": list(assets),
        "packs": pack_files,
    }
    files["service-worker.js"] = f"self.BUILD = {json.dumps(build)};\n".encode() + service_worker
    return files


def _scripts_and_styles(web: Files) -> Files:
    sheets = [data for name, data in web.items() if name.startswith("css/")]
    scripts = {
        name: data
        for name, data in web.items()
        if name.endswith(".js") and not name.startswith("hosts/streamlit/")
    }
    return scripts | {"style.css": b"\n".join([*sheets, web[f"{_HOST}/site.css"]])}


def _tags(
    folder: str, assets: Files, page: PageRun, site: Mapping[str, Any]
) -> list[tuple[str, dict[str, str]]]:
    """List the tags that fetch all that the first paint needs at once, not import by import."""
    modules = (name for name in assets if name.endswith(".js"))
    data = [_view_file(page), *([COURSE_TABLE] if page["has_live_tokens"] else [])]
    packs = (site["packs"][site["webFiles"][name]]["file"] for name in data)
    fetched = {"rel": "preload", "as": "fetch", "crossorigin": ""}
    return [
        ("link", {"rel": "stylesheet", "href": f"{folder}/style.css"}),
        ("script", {"src": f"{folder}/{_OLD_BROWSER}"}),
        ("script", {"type": "module", "src": f"{folder}/{_HOST}/main.js"}),
        *(("link", fetched | {"href": f"{_PACKS}/{file}"}) for file in packs),
        *(
            ("link", {"rel": "modulepreload", "href": f"{folder}/{name}"})
            for name in modules
            if not name.startswith(_NOT_AT_FIRST)
        ),
    ]

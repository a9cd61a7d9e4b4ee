"""Imports run one way. docs/architecture.md draws the same order."""

import ast
import re
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

from engine import limits
from engine.settings import ROOT
from pages.menu import PAGES

# Each may import those before it, and the modules at the top of engine/.
LAYERS = [
    *("files", "tokenizers", "bpe", "models", "training", "pictures", "questions"),
    *("topics", "lesson", "deck", "api", "site", "cli"),
]


def imports_of(file):
    """The full name of all that a file imports, wherever in it."""
    package = ".".join(file.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    """Pairs of a file's path and what it imports, each as a tuple of names."""
    files = [ROOT / "app.py", *(ROOT / "engine").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]
    return [
        (file.relative_to(ROOT).with_suffix("").parts, tuple(name.split(".")))
        for file in files
        for name in imports_of(file)
    ]


def test_every_folder_of_the_engine_is_a_layer():
    assert {file.parent.name for file in (ROOT / "engine").glob("*/__init__.py")} == set(LAYERS)


def test_a_layer_imports_only_those_below_it(imports):
    def height(module):
        return LAYERS.index(module[1]) if module[1] in LAYERS else -1

    inside = [(file, used) for file, used in imports if file[0] == used[0] == "engine"]
    upward = [(file, used) for file, used in inside if height(used) > height(file)]
    assert [(file, used) for file, used in upward if file != ("engine", "__main__")] == []


def python_files_imported_by(file):
    for name in imports_of(file):
        # The name is a module's, or that of something in a module.
        path = ROOT.joinpath(*name.split("."))
        places = (
            place
            for module in (path, path.parent)
            for place in (module.with_suffix(".py"), module / "__init__.py")
        )
        if found := next(filter(lambda place: place.is_file(), places), None):
            yield found


def scripts_imported_by(file):
    """Static and dynamic imports, and those of types in comments."""
    paths = re.findall(r"""\b(?:from|import)\s*\(?\s*["'](\.[^"']+)["']""", file.read_text("utf-8"))
    return [(file.parent / path).resolve() for path in paths]


def circle_among(files, imported_by):
    try:
        TopologicalSorter({file: set(imported_by(file)) for file in files}).prepare()
    except CycleError as error:
        return [file.name for file in reversed(error.args[1])]
    return []


def test_no_python_imports_form_a_circle():
    folders = ("engine", "pages", "scripts", "benchmarks")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    assert circle_among(files, python_files_imported_by) == []


def test_the_sites_worker_imports_nothing_that_needs_a_document():
    web = ROOT / "assets" / "web"
    reached = [web / "hosts" / "browser" / "worker.js"]
    for file in reached:
        paths = re.findall(r' from "(\.[^"]+)";', file.read_text("utf-8"))
        reached += {(file.parent / path).resolve() for path in paths} - set(reached)
    assert web / "encoder" / "heap.js" in reached
    assert [file for file in reached if file.parent == web / "core"] == []


def test_no_javascript_imports_form_a_circle():
    assert circle_among((ROOT / "assets" / "web").rglob("*.js"), scripts_imported_by) == []


@pytest.mark.parametrize(
    "back",
    ['import "./a.js";', 'await import("./a.js");', '/** @type {import("./a.js").A} */'],
)
def test_a_circle_is_found_through_each_kind_of_import(back, tmp_path):
    (tmp_path / "a.js").write_text('export { b } from "./b.js";')
    (tmp_path / "b.js").write_text(back)
    assert set(circle_among(tmp_path.resolve().iterdir(), scripts_imported_by)) == {"a.js", "b.js"}


def test_no_topic_imports_another(imports):
    topics = ("engine", "topics")
    between = [(file, used) for file, used in imports if file[:2] == used[:2] == topics]
    assert [(file, used) for file, used in between if file[2] != used[2]] == []


def test_callers_know_a_tokeniser_by_its_interface_alone():
    files = [*(ROOT / "engine").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]
    asks_its_class = re.compile(r"isinstance\(\w+, (Json|Tiktoken|Table|SentencePiece)Tokenizer")
    assert [file for file in files if asks_its_class.search(file.read_text("utf-8"))] == []


def test_only_its_host_imports_streamlit(imports):
    users = {file[:3] for file, used in imports if used[0] == "streamlit"}
    assert users == {("app",), ("pages", "hosts", "streamlit")}


def test_only_its_host_depends_on_streamlits_markup():
    web = ROOT / "assets" / "web"
    files = [*web.rglob("*.js"), *web.rglob("*.css")]
    leaning = [file for file in files if b"data-testid" in file.read_bytes()]
    names = sorted(file.relative_to(web).as_posix() for file in leaning)
    assert names == ["css/1-streamlit.css", "hosts/streamlit/main.js"]


def test_pages_know_no_host_and_the_engine_knows_no_page(imports):
    for file, used in imports:
        if used[:2] == ("pages", "hosts"):
            assert file[:2] in {("app",), ("pages", "hosts"), ("engine", "site")}, file
        elif used[0] == "pages" and file[0] == "engine":
            assert file[1] in ("site", "cli"), file


def test_each_page_has_a_package_that_says_what_it_asks():
    for page in PAGES.values():
        name = page.script.stem
        package = ROOT / "engine" / (name if name in LAYERS else f"topics/{name}")
        assert ast.get_docstring(ast.parse((package / "__init__.py").read_bytes())), name


@pytest.mark.parametrize(
    ("script", "name", "limit"),
    [
        ("talks/deck/decks.js", "MOST_SLIDES", limits.DECK_SLIDES),
        ("talks/deck/decks.js", "MOST_EXPORTED", limits.EXPORTED_SLIDES),
        ("pictures/export/index.js", "MOST_GIF_FRAMES", limits.GIF_FRAMES),
        ("pictures/export/index.js", "GIF_SIDE", limits.GIF_SIDE),
        ("encoder/blocks.js", "MOST_DRAWN_IN_A_BLOCK", limits.DRAWN_TOKENS_OF_A_WORD),
    ],
)
def test_the_browser_repeats_a_limit_exactly(script, name, limit):
    assert f"const {name} = {limit};" in (ROOT / "assets" / "web" / script).read_text("utf-8")

"""The docs' examples run, their links lead somewhere, and they name all that is public."""

import doctest
import inspect
import re
import sys
from types import ModuleType

import nbformat
import pytest
from markdown_it import MarkdownIt
from nbclient import NotebookClient

import tokenglass
from engine.cli.main import tokenglass as command_line
from engine.settings import ROOT
from pages.menu import PAGES, Page

DOCS = ROOT / "docs"
MANUAL = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(DOCS.glob("*.md"))]


def blocks(file):
    return MarkdownIt().enable("table").parse(file.read_text("utf-8"))


def anchors(file):
    found = blocks(file)
    headings = [found[n + 1].content for n, one in enumerate(found) if one.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-") for words in headings}


def test_the_python_examples_run():
    result = doctest.testfile(str(DOCS / "python.md"), False, encoding="utf-8")
    assert (result.failed, result.attempted > 10) == (0, True)


def test_every_function_and_argument_is_documented():
    rows = (DOCS / "python.md").read_text("utf-8").splitlines()
    for name, function in inspect.getmembers(tokenglass, inspect.isfunction):
        row = next((row for row in rows if f"| `{name}(" in row), "")
        documented = set(re.findall(r"\w+", row.partition(f"| `{name}(")[2].partition(")`")[0]))
        assert set(inspect.signature(function).parameters) - documented == set(), name


def test_every_command_and_page_is_documented():
    commands = (DOCS / "command-line.md").read_text("utf-8")
    assert [name for name in command_line.list_commands(None) if f"`{name}" not in commands] == []
    links = (DOCS / "formats.md").read_text("utf-8")
    assert [path for path in PAGES if f"| `/{path}` |" not in links] == []


@pytest.mark.parametrize("file", MANUAL, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    marks = [mark for block in blocks(file) for mark in block.children or ()]
    for link in filter(None, (mark.attrGet("href") or mark.attrGet("src") for mark in marks)):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = file.parent / path if path else file
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_worked_example_of_a_topic_runs(run_page, course, monkeypatch, tmp_path):
    examples = [one.content for one in blocks(DOCS / "architecture.md") if one.info == "python"]
    topic, script, test = examples
    module = ModuleType("engine.topics.capitals")
    exec(topic, vars(module))
    (tmp_path / "capitals.py").write_text(script, "utf-8")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(PAGES, "capitals", Page("capitals", "Capitals", "Do capitals cost tokens?"))
    monkeypatch.setattr(Page, "script", tmp_path / "capitals.py")
    exec(test, names := {})
    names["test_the_counts_are_the_librarys"](run_page, course)


@pytest.mark.slow
def test_the_example_notebook_runs_and_draws():
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=600, startup_timeout=300).execute(cwd=str(ROOT))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    drawn = [one for one in outputs if "<iframe" in one.get("data", {}).get("text/html", "")]
    assert len(drawn) >= 8
    assert [one for one in outputs if one.get("name") == "stderr"] == []

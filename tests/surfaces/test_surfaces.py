"""Every question gives one answer, with the same notes, on its page, by command and in Python."""

import inspect
import json
import warnings
from importlib import import_module

import pytest
from click.testing import CliRunner

from engine.cli.main import tokenglass as command_line
from engine.notes import Advice, worded
from engine.pictures.parts import plain
from engine.settings import LOCAL_VARIABLE, ROOT
from pages.hosts import in_process

TOPICS = sorted(file.parent.name for file in (ROOT / "engine/topics").glob("*/reports.py"))
TOPICS.append("lesson")
CASES = [case for topic in TOPICS for case in import_module(f"tests.surfaces.{topic}").cases()]


def reports_of(topic):
    package = "engine" if topic == "lesson" else "engine.topics"
    return import_module(f"{package}.{topic}.reports")


def test_every_question_has_a_case():
    questions = {
        f"{topic}.{name}"
        for topic in TOPICS
        for name, function in inspect.getmembers(reports_of(topic), inspect.isfunction)
        if function.__module__ == reports_of(topic).__name__ and not name.startswith("_")
    }
    assert questions == {case.question for case in CASES}


@pytest.fixture
def latest_report(case, monkeypatch, micro):
    """Gives the report that a surface got from the question's one function, and forgets it."""
    topic, name = case.question.split(".")
    answer, given = getattr(reports_of(topic), name), []

    def watched(*arguments, **options):
        # What micro has read before changes the last digits, and so the order of near ties.
        micro._cache.clear()
        given.append(answer(*arguments, **options))
        return given[-1]

    def take():
        assert given, f"The surface did not call {case.question}."
        report = given[-1]
        given.clear()
        return report

    monkeypatch.setattr(reports_of(topic), name, watched)
    return take


def assert_alike(ours, theirs, folder):
    """A model's cache may change the last digits, and only a page's files have no folder."""
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys()
        assert_alike(list(ours.values()), [theirs[key] for key in ours], folder)
    elif isinstance(ours, list | tuple):
        for one, other in zip(ours, theirs, strict=True):
            assert_alike(one, other, folder)
    elif isinstance(ours, str):
        assert ours.replace(f"{folder}/", "") == theirs.replace(f"{folder}/", "")
    else:
        assert ours == pytest.approx(theirs, abs=1e-4, nan_ok=True)


def substance(report):
    return {
        "answer": plain(report.answer),
        "title": plain(report.picture.title),
        "details": [plain(detail) for detail in report.details],
        "notes": [note.sentence if isinstance(note, Advice) else note for note in report.notes],
        "table": [list(report.table.columns), *map(list, report.table.rows)],
    }


def from_python(case, latest_report, folder):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always", UserWarning)
        result = case.python(folder)
    report = latest_report()
    said = [str(one.message) for one in warned if one.category is UserWarning]
    assert said == worded(report.notes, "python")
    assert result.title == plain(report.picture.title)
    assert len(result.table) == len(report.table.rows)
    return report


def from_page(case, latest_report, run_page):
    page = run_page(case.page[0], **case.page[1])
    for name, data in case.files.items() if case.uploaded else ():
        page = page.upload(name, data, box=case.box)
    report = latest_report()
    assert not page.problems
    assert set(worded(report.notes, "page")) <= set(page.notes)
    titles = [in_process.plain(picture["title"]) for picture in page.pictures.values()]
    assert plain(report.picture.title) in titles or plain(report.answer) == page.answer
    return report


def from_command(case, latest_report, folder, *as_json):
    arguments = [argument.replace("{}", str(folder)) for argument in case.command]
    done = CliRunner().invoke(command_line, [*arguments, *as_json], catch_exceptions=False)
    report = latest_report()
    notes = worded(report.notes, "command")
    noted = [line for line in done.stderr.splitlines() if line.startswith("Note: ")]
    assert noted == [f"Note: {note}" for note in notes]
    if as_json:
        assert_alike(json.loads(done.stdout), {**report.data(), "notes": notes}, folder)
    else:
        assert plain(report.answer) in done.stdout
    return report


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.question)
def test_the_surfaces_agree(case, latest_report, run_page, tmp_path, monkeypatch):
    for name, data in case.files.items():
        (tmp_path / name).write_bytes(data)
    if case.hosted:
        monkeypatch.delenv(LOCAL_VARIABLE)
    reports = []
    if case.python:
        reports.append(from_python(case, latest_report, tmp_path))
    if case.page:
        reports.append(from_page(case, latest_report, run_page))
    if case.command:
        reports.append(from_command(case, latest_report, tmp_path))
        reports.append(from_command(case, latest_report, tmp_path, "--json"))
        assert_alike(reports[-1].data(), reports[0].data(), tmp_path)

    expected, *others = reports
    assert case.noted is None or case.noted in " ".join(worded(expected.notes, "python"))
    for other in others:
        assert_alike(substance(other), substance(expected), tmp_path)

"""Every example shows the real model's result with no download, and the record is up to date."""

import json

import pytest

from engine.files.recorded import open_recorded
from engine.models import loading
from engine.models.catalogue import REAL_MODEL
from engine.settings import ALLOW_VARIABLE, LOCAL_VARIABLE
from pages.hosts.in_process import plain
from pages.ui.recorded_views import record_name
from scripts.record_examples import ON_EACH_EXAMPLE, examples, record
from tests.browser.site.comparing import differences
from tests.visitor import Visitor


@pytest.fixture
def hosted(run_page, monkeypatch):
    """`run_page` on a host that runs only micro."""
    monkeypatch.delenv(LOCAL_VARIABLE)
    monkeypatch.setenv(ALLOW_VARIABLE, "course,model:micro")
    return run_page


@pytest.mark.parametrize("path", ON_EACH_EXAMPLE)
def test_every_example_is_shown_where_the_model_cannot_run(hosted, path):
    pages = list(examples(path, Visitor()))
    assert len(pages) > 3
    for page in pages:
        footer = next(iter(page.pictures.values()))["footer"]
        assert "recorded run" in footer, page.view.params
        assert page.answer and not page.problems
        keys = [(one.kind, one.key) for one in page.view.drawing.root.widgets()]
        assert len(set(keys)) == len(keys)


def test_the_page_opens_on_the_real_model_and_micro_answers_any_other_text(hosted):
    page = hosted("trailing-space")
    assert "best guess from ·oxygen into" in plain(page.pictures["distributions"]["title"])
    typed = page.change({"text": "Water is made of"})
    assert "Model: micro" in typed.pictures["distributions"]["footer"]
    drawn = [widget.json for widget in typed.view.drawing.root.widgets()]
    said, shown = ([word in one for one in drawn] for word in ("micro answered", "Model: micro"))
    assert said.index(True) < shown.index(True)


@pytest.mark.parametrize("view", ["space", "slide"])
def test_typing_the_space_after_an_example_keeps_its_record(hosted, view):
    def drawn(text, **params):
        page = hosted("trailing-space", text=text, view=view, **params)
        return page.pictures, page.sentences()

    example = "Water is made of hydrogen and"
    assert drawn(f"{example} ") == drawn(example)
    # That is right only because a live model draws the same for both.
    assert drawn(f"{example} ", model="micro") == drawn(example, model="micro")


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("trailing-space", {"text": "Water is made of hydrogen and  "}),
        ("trailing-space", {"start": "1"}),
        ("next-token", {"temperature": "0.5"}),
        ("prompt-check", {"labels": "good, bad"}),
        ("embeddings", {"search": "zebra"}),
    ],
)
def test_a_record_never_answers_another_question(hosted, path, change):
    page = hosted(path, model=REAL_MODEL, **change)
    assert not any("recorded run" in one["footer"] for one in page.pictures.values())
    assert "only for the examples" in page.notes[0]
    assert page.press("Use micro").pictures


def test_the_label_presets_have_a_likely_winner(hosted):
    for preset, label in {"Sentiment": "negative", "Yes or no": "yes"}.items():
        rows = hosted("prompt-check").press(preset).pictures["labels"]["table"]["rows"]
        best = max(rows, key=lambda row: row[4])
        assert best[1] == label and best[4] > 0.1


@pytest.mark.parametrize("path", [*ON_EACH_EXAMPLE, "lesson"])
def test_the_record_is_what_the_model_gives_today(run_page, hub_model, monkeypatch, path):
    """If this fails after a change to a page, run `python -m scripts.record_examples`."""
    hub_model(REAL_MODEL)
    for model in (loading.load_model(REAL_MODEL), loading.load_embeddings(REAL_MODEL)):
        monkeypatch.setattr(model, "precision", model.precision)  # recording changes it
        monkeypatch.setitem(vars(model), "_caches", {})  # a cached picture's footer names it
    with open_recorded(record_name(path)) as run:
        assert run["input_sha256"]["weights"] == loading.weights_checksum(REAL_MODEL)
    assert list(differences(run["results"], json.loads(json.dumps(record(path)))))[:3] == []

"""What `tokenglass site` refuses, and how it treats its folder. tests/browser runs a real site."""

import json
import sys

import pytest
from click.testing import CliRunner

from engine.cli.main import tokenglass
from engine.errors import TokenglassError
from engine.settings import ASSETS
from engine.site import runtime
from engine.site.content import deck_files, lesson_files
from engine.site.folders import read_folder, write_folder
from engine.site.licences import tokenizer_licence
from engine.site.publishing import publish
from tests.samples import tiny_json


@pytest.fixture(autouse=True)
def no_usual_tokenizers(monkeypatch):
    monkeypatch.setattr("engine.site.tokenizer_files.ON_EVERY_SITE", {})


def refusal(*arguments):
    result = CliRunner().invoke(tokenglass, ["site", *map(str, arguments)])
    assert isinstance(result.exception, TokenglassError), result.output
    return str(result.exception)


def test_a_tokeniser_that_cannot_be_exact_is_refused_with_the_reason(tmp_path):
    spec = json.loads(tiny_json("wordpiece")) | {"pre_tokenizer": {"type": "UnicodeScripts"}}
    (file := tmp_path / "odd.json").write_text(json.dumps(spec))
    assert "UnicodeScripts" in refusal("--out", tmp_path / "site", "--include", file)
    assert not (tmp_path / "site").exists()


def test_a_folder_with_other_files_is_refused_and_left_alone(tmp_path):
    write_folder(tmp_path, {"index.html": b"my home page"})
    assert "holds other files" in refusal("--out", tmp_path)
    assert read_folder(tmp_path) == {"index.html": b"my home page"}


def test_a_missing_client_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    assert "Install Node.js" in refusal("--out", tmp_path)
    with pytest.raises(TokenglassError, match="needs npm"):
        runtime.PYODIDE.files()
    monkeypatch.setitem(sys.modules, "pip", None)
    with pytest.raises(TokenglassError, match="needs pip"):
        runtime.NUMPY.fetched()


@pytest.mark.parametrize(
    ("client", "message"),
    [
        ("open('numpy.whl', 'w').write('something else')", "pinned checksum"),
        ("raise SystemExit('no route to the registry')", "could not be downloaded.*no route"),
    ],
)
def test_a_wrong_or_failed_download_is_not_kept(tmp_path, monkeypatch, client, message):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(runtime.Wheel, "command", lambda _: [sys.executable, "-S", "-c", client])
    with pytest.raises(TokenglassError, match=message):
        runtime.NUMPY.fetched()
    assert list(runtime.cache_folder().iterdir()) == []


def test_a_new_build_removes_the_old_ones_files_and_no_others(tmp_path):
    out = tmp_path / "site"
    write_folder(tmp_path, {"beside.txt": b"mine", "site/.htaccess": b"mine"})
    publish(out, {"index.html": b"old", "tokenglass/old/main.js": b"old"})
    write_folder(out, {"notes.pdf": b"mine"})
    listing = json.loads((out / "tokenglass-site.json").read_bytes())
    listing["files"].append("../beside.txt")
    (out / "tokenglass-site.json").write_text(json.dumps(listing))

    publish(out, {"index.html": b"new", "tokenglass/new/main.js": b"new"})
    files = read_folder(tmp_path)
    del files["site/tokenglass-site.json"]
    assert files == {
        "beside.txt": b"mine",
        "site/index.html": b"new",
        "site/notes.pdf": b"mine",
        "site/tokenglass/new/main.js": b"new",
    }
    assert (out / ".htaccess").exists()
    assert not (out / "tokenglass" / "old").exists()


def test_only_a_sound_lessons_own_files_are_published(tmp_path):
    lesson = read_folder(ASSETS / "lesson")
    write_folder(tmp_path, lesson | {"marks.csv": b"private"})
    assert lesson_files(tmp_path) == {f"assets/lesson/{name}": lesson[name] for name in lesson}
    (tmp_path / "lesson.md").write_bytes(
        lesson["lesson.md"] + b"\n## Extra\n\n{{ no_such_fact }}\n"
    )
    with pytest.raises(TokenglassError, match="needs mending"):
        lesson_files(tmp_path)


def test_a_slide_with_a_tokeniser_or_model_that_the_site_lacks_is_noted(tmp_path):
    links = ["/spelling?tokenizer=course&model=micro", "/?tokenizer=o200k", "/spelling?model=gpt2"]
    (tmp_path / "talk.md").write_text("\n".join(links))
    _, notes = deck_files(tmp_path / "talk.md", ["course"])
    assert notes == [
        "Slide 2 uses the tokeniser o200k, which this site lacks. Add --include o200k.",
        "Slide 3 uses the model gpt2, which this site does not run. It has at most its recorded "
        "results.",
    ]


def test_a_tokenisers_licence_is_read_from_its_files(tmp_path):
    write_folder(tmp_path, {"tokenizer.json": b"{}"})
    assert tokenizer_licence(str(tmp_path)) is None
    write_folder(tmp_path, {"README.md": b"---\nlicense: apache-2.0\n---", "LICENSE": b"Terms."})
    assert tokenizer_licence(str(tmp_path)).endswith("Licence: apache-2.0\n\nTerms.")
    assert "MIT License" in tokenizer_licence("o200k")

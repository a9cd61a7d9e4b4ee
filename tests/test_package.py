"""The public interface and the installed wheel."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

import pytest

import tokenglass
from engine.cli.local_server import free_port, wait_for_port
from engine.models.loading import load_model
from engine.models.under_training.scan import scan
from engine.settings import ROOT
from pages.hosts.streamlit.web_assets import assets_path


def test_glitch_scores_a_model_whose_counts_are_unknown(tiny_transformer):
    folder = tiny_transformer()
    result, scores = tokenglass.glitch(model=folder), scan(load_model(folder)).scores
    assert list(result.table.columns) == ["id", "token", "kind", "score"]
    assert list(result.table.score) == pytest.approx(scores.tolist(), abs=1e-4)
    drawn = {x: y for trace in result.figure.data for x, y in zip(trace.x, trace.y, strict=True)}
    assert drawn == dict(enumerate(result.table.score))


def test_text_stays_text_in_a_notebook():
    drawn = tokenglass.tokens("<img src=x> 🦩")._repr_html_()
    assert "<img" not in drawn
    assert "13 characters become" in drawn


def test_the_main_job_never_imports_torch():
    check = "import sys, tokenglass; tokenglass.predict('hi'); assert 'torch' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


def test_editors_are_told_of_every_public_name():
    imported = re.findall(r"import (.*)", Path(tokenglass.__file__).read_text("utf-8"))
    assert set(tokenglass.__all__) <= {name for line in imported for name in line.split(", ")}
    assert all(callable(getattr(tokenglass, name)) for name in dir(tokenglass))


def test_the_package_runs_as_a_module():
    command = [sys.executable, "-m", "tokenglass", "tokens", "A strawberry", "--json"]
    assert json.loads(subprocess.check_output(command, cwd=ROOT))["count"] == 4


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder into which the wheel is installed."""
    folder = tmp_path_factory.mktemp("wheel")
    # Built from the source archive, which has what a git URL would have.
    build = ["-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run([sys.executable, *build], check=True, capture_output=True)
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "--target"]
    subprocess.run([sys.executable, *install, folder / "site", *folder.glob("*.whl")], check=True)
    return folder / "site"


@pytest.fixture
def as_a_user(site, tmp_path):
    """Options for a process in a user's project, which has modules named as ours are."""
    for name in ("engine", "pages"):
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('Imported as {name}')")
    paths = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    return {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": paths}}


@pytest.mark.slow
def test_installed_everything_is_imported_under_one_name(site, as_a_user):
    installed = {one.name for one in site.iterdir() if "dist-info" not in one.name}
    assert installed == {"bin", "tokenglass"}
    top_level = re.compile(r"^ *(from|import) (engine|pages)\b", re.MULTILINE)
    assert [file for file in site.rglob("*.py") if top_level.search(file.read_text("utf-8"))] == []
    program = (
        "import tokenglass; assert tokenglass.predict('hi').title\n"
        "from tokenglass.pages.hosts.in_process import InProcessHost\n"
        "assert InProcessHost().open('numbers', {'text': '12345'}).widgets('picture')"
    )
    subprocess.run([sys.executable, "-c", program], check=True, **as_a_user)
    subprocess.run([sys.executable, "-m", "tokenglass", "tokens", "hi"], check=True, **as_a_user)


@pytest.mark.slow
def test_an_installed_wheel_gives_a_static_site_the_checkouts_code(as_a_user):
    program = (
        "from {}engine.site.build import _app_files; import hashlib\n"
        "print(hashlib.sha256(repr(sorted(_app_files().items())).encode()).hexdigest())"
    )
    installed, checkout = (
        subprocess.check_output([sys.executable, "-c", program.format(package)], **options)
        for package, options in (("tokenglass.", as_a_user), ("", {"cwd": ROOT}))
    )
    assert installed == checkout


@pytest.mark.slow
def test_an_installed_wheel_serves_the_app_from_anywhere(site, as_a_user):
    port = free_port()
    command = [site / "bin" / "tokenglass", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **as_a_user) as server:
        try:
            wait_for_port(port, server)
            with urllib.request.urlopen(
                f"http://127.0.0.1:{port}/{assets_path()}/tables/course.json"
            ) as reply:
                assert b'"merges"' in reply.read()
        finally:
            server.terminate()

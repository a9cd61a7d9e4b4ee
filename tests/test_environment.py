import shutil
from pathlib import Path

from scripts import environment


def test_going_back_to_earlier_requirements_installs_them_again(tmp_path, monkeypatch):
    shutil.copy(environment.ROOT / "pyproject.toml", tmp_path)
    installed = []

    def run(*command):
        if "install" in command:
            installed.append(Path(command[-1]).read_text())
        return 0

    monkeypatch.setattr(environment, "ROOT", tmp_path)
    monkeypatch.setattr(environment, "_VENV", tmp_path)
    monkeypatch.setattr(environment, "run", run)
    for wanted in "AABA":
        (tmp_path / "requirements.txt").write_text(wanted)
        environment.prepare()
    assert installed == ["A", "B", "A"]
    monkeypatch.setattr(environment, "run", lambda *command: installed.append(command) or 0)
    environment.prepare(development=True)
    installed.clear()
    environment.prepare()
    environment.prepare(development=True)
    assert not installed

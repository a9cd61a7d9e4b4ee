import io
import os
import shutil
import subprocess
import zipfile

import pytest

from engine.errors import TokenglassError
from engine.files.folders import BINARY, GUESSED, files_in, zipped_files
from engine.files.source import HOSTED, Source
from engine.topics.cost.measuring import measure_folders
from tests.files.samples import pdf, pdf_line

TREE = {
    ".gitignore": "*.log\n!keep.log\n/build/\n# a remark\ndocs/**/*.tmp\r\n[\n",
    "a.log": "",
    "keep.log": "",
    "build/out.txt": "",
    "build/.gitignore": "!out.txt",
    "src/.gitignore": "!b.log\n/generated\nc*.py",
    "src/b.log": "",
    "src/d.log": "",
    "src/build/kept.txt": "",
    "src/generated/x.py": "",
    "src/deep/generated": "",
    "src/deep/cat.py": "",
    "docs/a/b/c.tmp": "",
    "docs/é ü.md": "",
    "cat.py": "",
}


def write(folder, tree):
    for path, content in tree.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())


def zipped(tree):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for path, content in tree.items():
            archive.writestr(path, content)
    return saved.getvalue()


@pytest.mark.skipif(not shutil.which("git"), reason="git, the oracle, is not installed")
@pytest.mark.parametrize("inside", ["", "src"])
def test_a_folder_leaves_out_what_git_does(tmp_path, inside):
    def git(*arguments):
        command = ["git", "-c", f"core.excludesFile={os.devnull}", *arguments]
        return subprocess.check_output(command, cwd=tmp_path / inside).decode()

    write(tmp_path, TREE)
    git("init", "--quiet", str(tmp_path))
    listed = git("ls-files", "--others", "--exclude-standard", "-z").split("\0")[:-1]
    assert sorted(file.path for file in files_in(tmp_path / inside)) == sorted(listed)


def test_a_zip_file_is_read_as_its_folder_is(tmp_path):
    write(tmp_path, TREE)
    data = zipped(TREE | {"__MACOSX/._a": "\0"})
    assert list(zipped_files(Source("a.zip", data))) == list(files_in(tmp_path))


@pytest.mark.slow
def test_a_hosted_server_reads_the_same_zip_file():
    data = zipped(TREE | {"a.png": b"\0\0\1\2"})
    hosted = zipped_files(Source("a.zip", data, bounds=HOSTED))
    assert list(hosted) == list(zipped_files(Source("a.zip", data)))


def test_a_zip_file_with_a_password_says_so():
    data = bytearray(zipped({"a.txt": "secret"}))
    data[data.index(b"PK\1\2") + 8] |= 1
    with pytest.raises(TokenglassError, match="it has a password"):
        list(zipped_files(Source("a.zip", bytes(data))))


def test_a_file_with_no_text_is_skipped_with_its_cause(tmp_path):
    czech = "Máme tři děti a bydlíme v Brně."
    tree = {
        "a.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
        "b.pdf": pdf(pdf_line("Be early.")),
        "c.docx": "Not a zip",
        "d.txt": czech.encode("cp1250"),
    }
    write(tmp_path, tree)
    (tmp_path / "loop").symlink_to(tmp_path)
    image, document, broken, guessed, link = files_in(tmp_path)
    assert (image[1:], document.text, guessed[1:]) == (
        (None, BINARY),
        "Be early.",
        (czech, GUESSED),
    )
    assert "cannot be read as Word" in broken.remark and "a link" in link.remark


def test_the_bar_follows_the_files_while_they_are_counted(tmp_path, course):
    for number in range(6):
        (tmp_path / f"{number}.txt").write_text("word " * 80_000)
    told = []
    measure_folders(course, [("", tmp_path)], progress=lambda *stage: told.append(stage))
    reading = told[told.index(("Reading files", 0, 6)) :]
    assert reading == sorted(reading)
    assert set(reading) == {("Reading files", done, 6) for done in range(6)}
    assert len(reading) > 6, "The counting must call back too, or it could not be stopped."

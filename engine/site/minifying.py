"""Minifies a site's scripts and styles with esbuild, file by file, which halves the first paint."""

import subprocess
import tempfile
from pathlib import Path

from ..errors import TokenglassError
from .folders import Files, read_folder, write_folder
from .runtime import ESBUILD, node_program

# The oldest browsers that assets/web/hosts/old_browser.js lets in.
_OPTIONS = ("--minify", "--charset=utf8", "--target=safari16.4,firefox125,chrome111")


def minified(files: Files) -> Files:
    """Give the same files under the same names, so that their imports and exports still match."""
    with tempfile.TemporaryDirectory() as folder:
        program, source, out = (Path(folder, name) for name in ("esbuild", "source", "out"))
        write_folder(program, ESBUILD.files())
        write_folder(source, files)
        command = [node_program("node"), str(program / "bin" / "esbuild"), *_OPTIONS, *files]
        command += ["--outbase=.", f"--outdir={out}"]
        done = subprocess.run(command, cwd=source, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise TokenglassError(f"The scripts could not be minified. {done.stderr[:900]}")
        return read_folder(out)

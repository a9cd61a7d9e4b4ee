"""Fetch the packages that a site takes files from, by npm and pip, at pinned versions."""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ..download_errors import DownloadError
from ..errors import TokenglassError
from ..files.recorded import sha256_of
from .folders import Files

_PYTHON = "3.14"
_PLATFORM = "pyemscripten_2026_0_wasm32"


@dataclass(frozen=True)
class Package:
    """Pins one download, which is cached under its checksum."""

    name: str
    version: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    def command(self) -> list[str]:
        """Give the command that downloads it into the current folder."""
        raise NotImplementedError

    def fetched(self) -> Path:
        """Give its archive in the cache, and download it first if it is not there."""
        cached = cache_folder() / self.sha256
        if cached.is_file() and sha256_of(cached) == self.sha256:
            return cached
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
            done = subprocess.run(self.command(), cwd=folder, capture_output=True, text=True)
            files = list(Path(folder).iterdir())
            if done.returncode or not files:
                said = " ".join(done.stderr.split())[:300]
                raise DownloadError(f"{self} could not be downloaded. Is the network up? {said}")
            if sha256_of(files[0]) != self.sha256:
                raise TokenglassError(f"The download of {self} does not have the pinned checksum.")
            files[0].replace(cached)
        return cached


class NpmPackage(Package):
    def command(self) -> list[str]:
        return [node_program("npm"), "pack", "--ignore-scripts", f"{self.name}@{self.version}"]

    def files(self) -> Files:
        with tarfile.open(self.fetched()) as tar:
            opened = ((member.name, tar.extractfile(member)) for member in tar)
            return {name.removeprefix("package/"): file.read() for name, file in opened if file}


class Wheel(Package):
    def command(self) -> list[str]:
        if not find_spec("pip"):
            raise TokenglassError(
                "Building the site needs pip, which this Python lacks. Run `python -m ensurepip`."
            )
        target = ["--only-binary=:all:", f"--python-version={_PYTHON}", f"--platform={_PLATFORM}"]
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
        return [*pip, "download", "--no-deps", *target, f"{self.name}=={self.version}"]

    def files(self) -> Files:
        with zipfile.ZipFile(self.fetched()) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}


PYODIDE = NpmPackage(
    "pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
)
# The last with 32-bit memory, which Safari needs. assets/web/hosts/browser/models/llama.js speaks
# this version's messages.
WLLAMA = NpmPackage(
    "@wllama/wllama", "2.3.7", "297109c76215c7457c230527fe8f930aa578897156c06df2da6cf7e393ee0233"
)
# Plotly's "basic" bundle draws bars and scatter plots, at a quarter of the size of the whole.
PLOTLY = NpmPackage(
    "plotly.js-basic-dist-min",
    "4.2.0",
    "58567c92c45bea6c7813c9b43defa118baec278f7abba56ab5d67e6be81b672c",
)
ESBUILD = NpmPackage(
    "esbuild-wasm", "0.28.2", "61594de12ce998652be2aa0ab72dda54bfa49407fb37ee3464468a2aac306baa"
)
NUMPY = Wheel("NumPy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc")
PYPDFIUM2 = Wheel(
    "pypdfium2", "5.16.1", "6ab3e96d6b0607ac50c10a02a28bdd1ed40480fc94c14077aa08b1a6300597aa"
)
MISTRAL_COMMON = Wheel(
    "mistral-common", "1.13.1", "98b4d0755b8d90bf4691fa8f1b70cb3b4a8cd4dc1653c4ed08ef3d1c7d2c29af"
)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tokenglass" / "site"


def node_program(name: str) -> str:
    """Find `node` or `npm` on the PATH."""
    if path := shutil.which(name):
        return path
    raise TokenglassError(
        f"Building the site needs {name}, which is not on the PATH. Install Node.js 20 or later, "
        "which includes it."
    )


def llama_pack() -> Files:
    """Take llama.cpp from wllama's files, with its script as a module that starts an instance."""
    wllama = WLLAMA.files()
    script = wllama["src/single-thread/wllama.js"]
    return {
        "wllama.js": b"export default function (Module) {\n" + script + b"\n}\n",
        "wllama.wasm": wllama["src/single-thread/wllama.wasm"],
    }

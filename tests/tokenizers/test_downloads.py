"""Downloads, against a stand-in for the Hub on loopback."""

import errno
import hashlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub.hf_api
import pytest
from click.testing import CliRunner
from huggingface_hub import constants

from engine import hub
from engine.cli.commands import download
from engine.cli.local_server import free_port
from engine.errors import TokenglassError
from engine.shared_cache import SharedCache
from engine.tokenizers import loading
from engine.tokenizers.formats import tiktoken_files
from tests.samples import tiny, tiny_json, tokenizer_from_bytes
from tests.tokenizers import format_files

WORDPIECE = tiny_json("wordpiece").encode()
REFUSALS = {
    "gated": (401, "GatedRepo"),
    "absent": (404, "RepoNotFound"),
    "busy": (429, ""),
    "down": (503, ""),
    "forbidden": (403, ""),
}


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files`, by repository, revision and path. 'mirror' gives bare 404s."""

    def do_HEAD(self):
        _, _, repo, *rest = self.path.split("?")[0].removeprefix("/api/models").split("/")
        files, key = self.server.files, "/".join([repo, *rest[1:]])
        body, status, code = files.get(key, b""), 200, ""
        self.server.requests.append(key)
        if repo in REFUSALS:
            status, code = REFUSALS[repo]
        elif repo == "flaky" and len(self.server.requests) < 4:
            status = 429
        elif rest[0] == "tree":
            paths = [one.removeprefix(f"{key}/") for one in files if one.startswith(key)]
            listing = [{"type": "file", "path": path, "size": 1, "oid": "0"} for path in paths]
            body = json.dumps(listing).encode()
        elif rest[1] not in ("main", "v2"):
            status, code = 404, "RevisionNotFound"
        elif key not in files:
            status, code = 404, "" if repo == "mirror" else "EntryNotFound"
        self.send_response(206 if "Range" in self.headers else status)
        self.send_header("X-Error-Code", code)
        if status == 200 or code:
            self.send_header("X-Repo-Commit", hashlib.sha1(rest[1].encode()).hexdigest())
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("Content-Length", len(body))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def running_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def point_at(monkeypatch, url):
    """As a new process would find things."""
    monkeypatch.setattr(constants, "ENDPOINT", url)
    template = url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", url)
    monkeypatch.setattr(loading, "_loaded", SharedCache(1))


def unplug(monkeypatch):
    point_at(monkeypatch, f"http://127.0.0.1:{free_port()}")


@pytest.fixture
def server(running_server, tmp_path, monkeypatch):
    running_server.requests = []
    running_server.files = {"broken/main/tokenizer.json": WORDPIECE[:500]}
    for repo in ("good", "mirror", "flaky"):
        running_server.files[f"{repo}/main/tokenizer.json"] = WORDPIECE
        running_server.files[f"{repo}/main/tokenizer_config.json"] = b'{"chat_template": "hi"}'
    point_at(monkeypatch, running_server.url)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub.utils._http.time, "sleep", lambda _: None)
    return running_server


@pytest.mark.slow
def test_after_the_download_command_it_works_offline(cli, server, tmp_path):
    online = {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    offline = online | {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    failed = cli("tokens", "hi", "--tokenizer", "some/good", env=offline)
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "no network" in failed.stderr
    assert cli("download", "some/good", env=online).stdout == "some/good is ready.\n"
    done = cli("tokens", "tapo", "--tokenizer", "some/good", "--json", env=offline)
    ids = [token["id"] for token in json.loads(done.stdout)["tokens"]]
    assert ids == tiny("wordpiece").encode("tapo")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("some/gated", "is gated.*HF_TOKEN"),
        ("some/absent", "Check the spelling.*private.*HF_TOKEN"),
        ("some/forbidden", "HTTP 403.*HF_TOKEN"),
        ("some/busy", r"HTTP 429\)\. It has had too many requests"),
        ("some/down", "HTTP 503.*at its end"),
        ("some/broken", "broken"),
        ("some/bare", "has no tokenizer.json"),
        ("some/good@v9", "no revision called 'v9'"),
        ("some/good/spiece.model", "no file called spiece.model"),
    ],
)
def test_each_failure_has_its_own_line(server, name, cause):
    with pytest.raises(TokenglassError, match=cause) as failure:
        loading.load_tokenizer(name)
    assert "\n" not in str(failure.value)
    assert loading.needs_download(name)


def test_a_passing_429_is_retried(server):
    assert loading.load_tokenizer("some/flaky").config["chat_template"] == "hi"


def test_offline_mode_is_named(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(TokenglassError, match=r"offline mode is on.*HF_HUB_OFFLINE"):
        loading.load_tokenizer("some/good")


@pytest.mark.parametrize(
    ("code", "cause"),
    [(errno.ENOSPC, "full disk"), (errno.EROFS, "read-only"), (errno.EACCES, "read-only")],
)
def test_a_cache_that_cannot_be_written_is_named(server, monkeypatch, tmp_path, code, cause):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "makedirs", fail)
    with pytest.raises(TokenglassError, match=f"{cause}.*HF_HOME"):
        loading.load_tokenizer("some/good")
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "new"))
    monkeypatch.setattr(tiktoken_files, "_SOURCE", server.url + "/some/good/resolve/main/{}")
    with pytest.raises(TokenglassError, match=f"{cause}.*TIKTOKEN_CACHE_DIR"):
        loading.load_tokenizer("cl100k")


@pytest.mark.parametrize("name", ["some/good", "some/mirror"])
def test_a_partly_cached_repository_is_completed_once(server, monkeypatch, name):
    huggingface_hub.hf_hub_download(name, "tokenizer.json")
    unplug(monkeypatch)
    assert "Only its vocabulary is in the cache" in loading.load_tokenizer(name).notes[0]
    point_at(monkeypatch, server.url)
    assert loading.load_tokenizer(name).config["chat_template"] == "hi"
    point_at(monkeypatch, server.url)
    server.requests.clear()
    assert (loading.load_tokenizer(name).notes, server.requests) == ([], [])


def test_a_mirrors_bare_404_is_a_fault_only_if_every_file_gets_it(server):
    assert list(hub.download("some/mirror", ["other", "tokenizer.json"])) == ["tokenizer.json"]
    with pytest.raises(TokenglassError, match="HTTP 404"):
        hub.download("some/mirror", ["other"])


@pytest.mark.parametrize(
    "name",
    [
        "some/good@v2/text",
        "hf://some/good@v2/text/tokenizer.json",
        "https://huggingface.co/some/good/tree/v2/text/",
        "huggingface.co/some/good/blob/v2/text/tokenizer_config.json",
        "https://hf.co/some/good/resolve/v2/text/tokenizer.json?download=true",
    ],
)
def test_an_address_with_a_revision_and_a_subfolder(server, monkeypatch, name):
    server.files["good/v2/text/tokenizer.json"] = tiny_json("unigram").encode()
    assert loading.load_tokenizer(name).algorithm == "Unigram"
    unplug(monkeypatch)
    assert not loading.needs_download("some/good@v2/text")
    assert loading.needs_download("some/good")


@pytest.mark.parametrize(
    "name", ["https://example.invalid/a/b", "a/b/../../c", "hf://datasets/a/b", "./a/b", "/a/b"]
)
def test_what_is_no_address_asks_for_nothing(server, name):
    with pytest.raises(TokenglassError, match="There is no tokeniser called"):
        loading.load_tokenizer(name)
    assert not server.requests


@pytest.mark.parametrize("file", ["spiece.model", "tokenizer.model.v3", "big-Q4.gguf"])
def test_other_formats_are_found_on_the_hub_and_kept(server, monkeypatch, tmp_path, file):
    data = format_files.sentencepiece_model()
    if file.endswith(".gguf"):
        data = format_files.sentencepiece_gguf(tmp_path / file, data).read_bytes() + bytes(2**21)
        server.files |= {"other/main/big-Q8.gguf": b"", "other/main/a-mmproj.gguf": b""}
    server.files[f"other/main/{file}"] = data
    ids = loading.load_tokenizer("some/other").encode("the low tapo")
    unplug(monkeypatch)
    assert loading.load_tokenizer("some/other").encode("the low tapo") == ids
    assert ids == tokenizer_from_bytes(file, data).encode("the low tapo")
    assert loading.source_of("some/other").cached().stat().st_size < 2**20


def test_tiktoken_files_are_checked_and_kept(server, tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    server.files["good/main/o200k_base"], reports = WORDPIECE, []

    def download(url, repo="good"):
        monkeypatch.setattr(tiktoken_files, "_SOURCE", f"{url}/some/{repo}/resolve/main/{{}}")
        tiktoken_files.download("o200k_harmony", lambda *report: reports.append(report))

    with pytest.raises(TokenglassError, match="no network"):
        download(f"http://127.0.0.1:{free_port()}")
    with pytest.raises(TokenglassError, match="too many requests"):
        download(server.url, "busy")
    with pytest.raises(TokenglassError, match="broken"):
        download(server.url)
    assert not tiktoken_files.is_cached("o200k_base")

    monkeypatch.setitem(tiktoken_files.SHA256, "o200k_base", hashlib.sha256(WORDPIECE).hexdigest())
    download(server.url)
    assert tiktoken_files.is_cached("o200k_base")
    assert reports[-1][1:] == (len(WORDPIECE), len(WORDPIECE))


def test_download_says_in_its_json_too_that_a_name_is_only_the_tokeniser(monkeypatch):
    monkeypatch.setattr(download, "load_tokenizer", lambda *_: None)
    monkeypatch.setattr(download, "download_model", lambda *_: None)

    def notes(*names):
        return json.loads(CliRunner().invoke(download.download, [*names, "--json"]).stdout)["notes"]

    assert notes("gpt2") == ["gpt2 is the tokeniser. For the model, add model:gpt2."]
    assert notes("gpt2", "model:gpt2") == notes("course") == []

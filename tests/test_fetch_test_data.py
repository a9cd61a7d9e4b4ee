import io
import json
import os
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
import requests

from scripts import fetch_test_data
from scripts.fetch_test_data import vectors_from, without_top_folder
from scripts.record_languages import read_ntrex


def test_test_plans_become_vectors():
    plans = (
        "EncodingName: r50k_base\nSample: \nEncoded: []\n\n"
        "EncodingName: p50k_base\nSample: a\nEncoded: [64]\n\n"
        "EncodingName: o200k_base\nSample: é [1] \nEncoded: [1, 2]\n"
    )
    assert json.loads(vectors_from(plans.encode()))["cases"] == [
        {"encoding": "r50k_base", "text": "", "ids": []},
        {"encoding": "o200k_base", "text": "é [1] ", "ids": [1, 2]},
    ]


def test_githubs_archive_of_ntrex_becomes_one_that_the_recorder_reads(tmp_path):
    top = tmp_path / "top"
    (top / "NTREX-128").mkdir(parents=True)
    (top / "NTREX-128" / "newstest2019-ref.deu.txt").write_bytes(b"Eins\r\nZwei\r\n")
    (top / "LANGUAGES.tsv").write_bytes(b"deu\tGerman\n")
    (top / "logo.png").write_bytes(b"\x89PNG")
    with tarfile.open(fileobj=(fetched := io.BytesIO()), mode="w:gz") as archive:
        archive.add(top, "NTREX-main")
    (tmp_path / "ntrex.tar.gz").write_bytes(without_top_folder(fetched.getvalue()))
    names, sentences = read_ntrex(tmp_path / "ntrex.tar.gz")
    assert (names["deu"], sentences) == ("German", {"deu": ["Eins", "Zwei"]})


def test_a_failed_download_leaves_no_file_and_a_finished_one_is_not_repeated(tmp_path, monkeypatch):
    shared, encodings = tmp_path / "shared", []
    monkeypatch.setattr(fetch_test_data, "SHARED", shared)
    monkeypatch.setattr("tiktoken.get_encoding", encodings.append)
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    plans, vectors = tmp_path / "plans.txt", shared / "vectors" / "ids.json"
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        address = f"http://127.0.0.1:{server.server_port}/plans.txt"
        monkeypatch.setattr(fetch_test_data, "_SOURCES", {"vectors/ids.json": address})
        Thread(target=server.serve_forever, daemon=True).start()
        with pytest.raises(requests.HTTPError):
            fetch_test_data.main()
        assert not vectors.exists()
        plans.write_text("EncodingName: r50k_base\nSample: a\nEncoded: [64]\n")
        fetch_test_data.main()
        plans.unlink()
        fetch_test_data.main()
        server.shutdown()
    assert json.loads(vectors.read_bytes())["cases"][0]["ids"] == [64]
    assert set(encodings) == {"r50k_base", "cl100k_base", "o200k_base"}
    assert os.environ["TIKTOKEN_CACHE_DIR"] == str(shared / "tiktoken-cache")

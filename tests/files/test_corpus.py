import gzip
import json
from dataclasses import replace

import pytest

from engine.errors import TokenglassError
from engine.files import corpus
from engine.files.corpus import corpus_sources, stream_documents
from engine.files.source import LOCAL, Source

CHAT = {"conversations": [{"from": "human", "value": "Hi"}], "system": "Be brief."}


def test_a_folder_streams_texts_and_chats_with_progress_in_bytes(tmp_path):
    lines = "\n".join(map(json.dumps, [{"text": "one"}, CHAT, {"text": ""}]))
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    (tmp_path / "b.txt").write_bytes("Máme tři děti a bydlíme v Brně.".encode("cp1250"))
    (tmp_path / "c.png").write_bytes(b"\0")
    reports = []
    documents = stream_documents(corpus_sources([tmp_path]), lambda _, *done: reports.append(done))
    assert list(documents) == ["one", CHAT, "Máme tři děti a bydlíme v Brně."]
    total = sum(file.stat().st_size for file in tmp_path.iterdir()) - 1
    assert reports == sorted(reports) and reports[-1] == (total, total)


def test_a_long_text_comes_in_parts_with_the_same_tokens(course, monkeypatch):
    monkeypatch.setattr(corpus, "_CHARACTERS_AT_ONCE", 50)
    text = "The ferry  leaves at 7:45.\n\n    Don't be late!\r\n" * 40
    parts = list(stream_documents([Source("a.txt", text.encode())]))
    assert len(parts) > 10
    assert [token for part in parts for token in course.encode(part)] == course.encode(text)


def test_a_row_with_no_text_is_named():
    with pytest.raises(
        TokenglassError, match=r'Line 2 of a\.jsonl has no string under the key "text"'
    ):
        list(stream_documents([Source("a.jsonl", b'{"text": "a"}\n{"body": "b"}')]))


def test_a_corpus_that_unpacks_to_too_much_is_refused():
    bounds = replace(LOCAL, unpacked_bytes=2**20)
    source = Source("f.jsonl.gz", gzip.compress(b" " * 2**21), bounds=bounds)
    with pytest.raises(TokenglassError, match="unpacked, is larger than the limit of 1 MB"):
        list(stream_documents([source]))

import json

import pytest
import tiktoken
from hypothesis import given
from tokenizers import Tokenizer

from engine import hub
from engine.errors import TokenglassError
from engine.settings import MICRO
from engine.tokenizers.backends.json_tokenizer import JsonTokenizer
from engine.tokenizers.catalogue import TOKENIZERS
from engine.tokenizers.text import long_text as parts
from engine.tokenizers.text.clusters import changes_in, clusters_of
from engine.tokenizers.text.labels import is_whole_text, label_of
from engine.tokenizers.text.letters import graphemes
from tests.hard_inputs import HARD_INPUTS
from tests.samples import KINDS, prose, texts, tiny_json, varied_text

EVERY_KIND = [*TOKENIZERS, *KINDS]


def reference(name):
    """The reference library, loaded without any of our code, as encode(text, special)."""
    entry = TOKENIZERS.get(name)
    if entry and entry.tiktoken_encoding:
        encoding = tiktoken.get_encoding(entry.tiktoken_encoding)
        return lambda text, special: encoding.encode(
            text, allowed_special="all" if special else set(), disallowed_special=()
        )
    if entry:
        file = (
            hub.cached_file(entry.repo, "tokenizer.json")
            if entry.repo
            else MICRO / "tokenizer.json"
        )
        library = Tokenizer.from_file(str(file))
    else:
        library = Tokenizer.from_str(tiny_json(name))

    def encode(text, special):
        library.encode_special_tokens = not special
        return library.encode(text, add_special_tokens=False).ids

    return encode


@pytest.mark.parametrize("tokenizer", EVERY_KIND, indirect=True)
def test_ids_equal_the_reference_library(tokenizer, monkeypatch):
    expected = reference(tokenizer.name)

    @given(texts)
    def check(text):
        text += " <s>[SEP]</s><|im_end|>"
        for special in (False, True):
            assert tokenizer.encode(text, special=special) == expected(text, special)

    check()
    monkeypatch.setattr(parts, "_CHUNK_CHARACTERS", 1)  # cut wherever a long text may be
    check()
    long_text = varied_text(0, 2000)
    assert tokenizer.encode(long_text) == expected(long_text, False)
    assert tokenizer.count(long_text) == len(expected(long_text, False))


@pytest.mark.parametrize("tokenizer", EVERY_KIND, indirect=True)
def test_clusters_lose_no_character_no_token_and_cut_no_grapheme(tokenizer):
    @given(texts)
    def check(text):
        clusters = clusters_of(tokenizer, text)
        assert [one for c in clusters for one in graphemes(c.text)] == graphemes(text)
        assert [token_id for cluster in clusters for token_id in cluster.ids] == tokenizer.encode(
            text
        )

    check()


def test_published_vectors(shared, named):
    names = {"r50k_base": "gpt2", "gpt2": "gpt2", "cl100k_base": "cl100k", "o200k_base": "o200k"}
    vectors = json.loads(shared("vectors/openai-encodings.json").read_bytes())["cases"]
    assert len(vectors) >= 185
    for vector in vectors:
        tokenizer, special = named(names[vector["encoding"]]), vector.get("allow_special", False)
        assert tokenizer.encode(vector["text"], special=special) == vector["ids"]


@pytest.mark.parametrize("case", HARD_INPUTS)
def test_hard_inputs(named, case):
    name, text, ids = HARD_INPUTS[case]
    assert named(name).encode(text) == ids
    if name == "gpt2":
        assert named(name).decode(ids) == text
        assert "Ġ" not in "".join(map(named(name).label, ids))


def test_truncation_padding_and_dropout_in_a_file_are_ignored(course):
    library = Tokenizer.from_str(course.library.to_str())
    library.enable_truncation(3)
    library.enable_padding(length=500)
    library.model.dropout = 0.9
    awkward = JsonTokenizer("awkward", library.to_str())
    for special in (False, True):
        assert awkward.encode(prose(20), special=special) == course.encode(prose(20))


def test_a_special_token_is_text_unless_asked_for(named):
    assert named("gpt2").encode("a<|endoftext|>b", special=True) == [64, 50256, 65]


@pytest.mark.parametrize(
    ("name", "text", "pieces", "changes"),
    [
        ("gpt2", "ok 🦩", ["ok", " 🦩"], []),
        (
            "t5",
            "red fox ",
            ["red", " ", "fox", " "],
            ["dropped the trailing space", "inserted a space"],
        ),
        ("xlm-r", "cafe\u0301 x", ["cafe\u0301", " x"], ["inserted a space", "normalised text"]),
        ("bert", "🦩NOW", ["🦩NOW"], ["used its unknown token"]),
        ("bert", "Go", ["Go"], ["lower-cased text"]),
        ("smollm2", "a\x04 b", ["a", "\x04", " b"], ["dropped characters"]),
    ],
)
def test_what_a_tokenizer_changes_is_named(named, name, text, pieces, changes):
    clusters = clusters_of(named(name), text)
    assert [cluster.text for cluster in clusters] == pieces
    assert [change.what for change in changes_in(named(name), clusters)] == changes


def test_completeness_is_judged_on_bytes():
    assert is_whole_text("\ufffd".encode())
    assert label_of("\ufffd".encode()) == "\ufffd"
    assert not is_whole_text("🦩".encode()[:2])
    assert label_of(b" \xf0\x9f") == "·‹F0 9F›"


def test_a_lone_surrogate_is_the_replacement_character(course):
    assert course.encode("hi\ud83e") == course.encode("hi\ufffd")


def test_a_panic_in_tiktoken_is_a_plain_message(named):
    with pytest.raises(TokenglassError, match="white space"):
        named("o200k").encode(" " * 1_000_000)

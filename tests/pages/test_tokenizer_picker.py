"""The menu, and a visitor's own tokeniser in each format, on a laptop and on a server."""

import gc
import json
import weakref

import pytest

from engine import limits
from engine.settings import LOCAL_VARIABLE, serves_locally, serving_visitor
from engine.tokenizers.catalogue import IN_THE_MENU, TOKENIZERS
from engine.tokenizers.text import split_patterns
from pages.ui import hosted_tokenizers
from pages.ui.browser_tables import tokenizer_with_checksum
from pages.ui.upload_store import UploadStore
from tests.samples import tiny, tiny_json
from tests.tokenizers import format_files
from tests.tokenizers.format_files import FORMATS, write
from tests.visitor import Visitor

TEXT = "the low tapo, it's 12345.\n"


def control(page, label):
    return next(one for one in page.controls() if one["label"] == label)


def choose(page, label, value):
    return page.change({control(page, label)["name"]: value})


def count(page):
    assert not page.problems
    view = page.widgets("tokens")["main"]
    if "table" in view:  # which the browser cuts with
        with serving_visitor(local=serves_locally()):
            return tokenizer_with_checksum(view["table"]).count(TEXT)
    return view["cut"]["count"]


@pytest.fixture
def empty_box(run_page):
    return run_page(tokenizer="uploaded", text=TEXT)


def test_the_menu_is_grouped_by_maker_and_marks_what_is_gated(run_page, monkeypatch):
    menu = control(run_page(), "Tokeniser")
    assert {name for name, _, _ in menu["options"]} == {*IN_THE_MENU, "uploaded"}
    meta = [label for _, label, group in menu["options"] if group == "Meta"]
    assert meta[0] == "xlm-r · Unigram, multilingual"
    assert "llama3 · Llama 3 to 3.3 (gated)" in meta
    groups = [group for _, _, group in menu["options"]]
    assert groups == sorted(groups, key=groups.index)
    assert ["gpt-4o", "gpt-4o · o200k_base", "OpenAI"] in menu["more"]

    monkeypatch.delenv(LOCAL_VARIABLE)
    hosted = control(run_page(), "Tokeniser")
    assert {name for name, _, _ in hosted["options"]} == {*TOKENIZERS, "uploaded"}
    assert (hosted["more"], hosted["other"]) == ([], False)


def test_a_link_may_name_a_model_and_a_near_miss_gets_a_suggestion(run_page, named):
    expected = named("cl100k").count(TEXT)
    assert count(run_page(tokenizer="gpt-4", text=TEXT)) == expected
    assert "Did you mean llama3?" in run_page(tokenizer="Llama-3").problems[0]


@pytest.mark.parametrize("kind", FORMATS)
def test_every_page_works_with_an_upload_in_each_format(kind, empty_box, tmp_path, course):
    _, suffix, encode = write(kind, tmp_path, course)
    page = empty_box
    for file in sorted(tmp_path.iterdir()):
        page = page.upload(file.name, file.read_bytes())
    if suffix:
        assert not page.widgets("tokens")
        page = choose(page, "Split pattern", "llama3")
    assert count(page) == len(encode(TEXT))

    pipeline = page.press("Pipeline").pictures["pipeline"]
    assert f": {len(encode(TEXT))} tokens" in json.dumps(pipeline)
    for view in ("decode", "search", "chat"):
        assert not page.change({"view": view, "decoder": "uploaded", "token": "40"}).problems
    folds = {"merges": ["trees", "size"], "compare": ["vocabularies"], "languages": []}
    for path in ("merges", "compare", "cost", "numbers", "spelling", "languages"):
        params = {name: value for name, value in page.view.params.items() if name != "text"}
        params |= {f"show_{fold}": "1" for fold in folds.get(path, ())}
        params |= {"tokenizer": ["uploaded", "course"]} if path == "compare" else {}
        shown = page.host.open(path, params)
        assert (path, shown.problems) == (path, [])
        assert shown.answer


def test_companions_are_known_under_changed_names(empty_box, course, tmp_path):
    write("merges", tmp_path, course)
    page = empty_box.upload("config.json", b"{}")
    assert "None of these files is a vocabulary" in page.problems[0]
    page = page.upload("gpt2-vocab.json", (tmp_path / "vocab.json").read_bytes())
    assert "needs its merges.txt" in page.problems[0]
    page = page.upload("gpt2-merges.txt", (tmp_path / "merges.txt").read_bytes())
    assert "GPT-2's pattern is used" in page.notes[0]
    assert count(choose(page, "Split pattern", "qwen")) > count(page) == course.count(TEXT)

    added = {"added_tokens_decoder": {str(course.size - 1): {"content": TEXT}}}
    assert count(page.upload("tokenizer_config (1).json", json.dumps(added).encode())) == 1


def test_the_latest_vocabulary_is_read_and_another_can_be_chosen(empty_box):
    page = empty_box.upload("a.json", tiny_json("unigram").encode())
    page = page.upload("b.json", tiny_json("wordpiece").encode())
    assert count(page) == tiny("wordpiece").count(TEXT) != tiny("unigram").count(TEXT)
    assert count(choose(page, "Vocabulary file", "a.json")) == tiny("unigram").count(TEXT)


def test_a_split_pattern_is_asked_for_each_file_and_may_be_typed(empty_box):
    page = empty_box.upload("a.tiktoken", format_files.ranks_file())
    assert "does not say by which pattern" in page.notes[0]
    page = choose(choose(page, "Split pattern", "own"), "Regular expression", r"[\s\S]")
    assert count(page) == len(TEXT)
    assert "does not say" in page.upload("b.tiktoken", format_files.ranks_file()).notes[0]
    assert choose(page, "Regular expression", "[").problems


def test_a_path_without_a_split_pattern_gets_buttons(run_page, tmp_path, course):
    file, _, encode = write("ranks", tmp_path, course)
    page = run_page(tokenizer=file, _load=file, text=TEXT)
    assert set(split_patterns.NAMED_SPLITS) <= {one["label"] for one in page.controls()}
    assert count(page.press("llama3")) == len(encode(TEXT))


@pytest.fixture
def clock(monkeypatch):
    """Of a hosted server with room for one tokeniser of 1 MB."""
    monkeypatch.delenv(LOCAL_VARIABLE, raising=False)
    now = [0]
    store = UploadStore(3 * 2**19, lambda: now[0], hosted_tokenizers.tokenizer_store._on_removal)
    monkeypatch.setattr(hosted_tokenizers, "tokenizer_store", store)
    return now


def hosted_upload(kind):
    page = Visitor().open("", {"tokenizer": "uploaded", "text": TEXT})
    return page.upload("tokenizer.json", tiny_json(kind).encode())


def test_uploaded_tokenizers_share_one_budget(clock, monkeypatch):
    monkeypatch.setattr(hosted_tokenizers, "memory_needed", lambda *_: 2**20)
    first, classmate = hosted_upload("unigram"), hosted_upload("unigram")
    kept = weakref.ref(first.view.tokenizers.pop("uploaded"))
    assert kept() is classmate.view.tokenizers.pop("uploaded")
    late = hosted_upload("wordpiece")
    assert "Try again in a minute" in late.problems[0]

    clock[0] = 60
    assert count(late.change({})) == tiny("wordpiece").count(TEXT)
    gc.collect()
    assert kept() is None  # though both of its visitors' sessions are still there

    clock[0] = 120
    assert count(first.change({})) == tiny("unigram").count(TEXT)


@pytest.mark.parametrize("limit", ["TOKENIZER_MEMORY_BYTES", "TOKENIZER_READING_SECONDS"])
def test_a_server_refuses_a_tokenizer_that_takes_too_much(limit, clock, monkeypatch):
    monkeypatch.setattr(limits, limit, 0)
    monkeypatch.setattr(hosted_tokenizers, "read_tokenizer", None)  # it must not get that far
    assert "takes more than this server's limit" in hosted_upload("unigram").problems[0]


def test_a_servers_trial_names_a_pattern_that_it_does_not_know(clock, course, tmp_path):
    file = format_files.bpe_gguf(tmp_path / "new.gguf", course, "next-year")
    page = Visitor().open("", {"tokenizer": "uploaded"}).upload(file.name, file.read_bytes())
    assert "a pattern called 'next-year'" in page.notes[0]


def test_a_servers_trial_passes_on_its_question(clock):
    page = Visitor().open("", {"tokenizer": "uploaded"})
    page = page.upload("a.tiktoken", format_files.ranks_file())
    assert "does not say by which pattern" in page.notes[0]
    assert "own" not in dict(control(page, "Split pattern")["options"])

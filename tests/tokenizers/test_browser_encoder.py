"""assets/web/encoder/bpe.js against the libraries, and the tokenisers that the site bases on it."""

import json
import subprocess
import sys

import pytest
import tokenizers

from engine.bpe.merge_trace import trace_merges
from engine.errors import TokenglassError
from engine.settings import ROOT
from engine.tokenizers.browser import in_browser
from engine.tokenizers.browser.table_files import table_files, table_json
from engine.tokenizers.browser.table_tokenizer import TableTokenizer, open_table
from engine.tokenizers.building import tokenizer_from_json
from engine.tokenizers.text.byte_level import build_tokenizer, count_pre_tokens
from engine.tokenizers.text.clusters import clusters_of
from tests.samples import prose, tiny
from tests.tokenizers.node_encoder import awkward_text, laid_out_as, node_browser

TEXTS = [awkward_text(seed, 12) for seed in range(400)]
SLOW = [pytest.param(name, marks=pytest.mark.slow) for name in ("o200k", "cl100k")]
HUB = [pytest.param(name, marks=pytest.mark.slow) for name in ("smollm2", "pythia")]
PATTERNS = ["llama3", "qwen", "qwen3.5", "llama4", "tekken"]


@pytest.fixture(scope="module")
def browser(course):
    with node_browser() as lender:
        lender.files.update(table_files(course))
        yield lender


@pytest.fixture
def tokenizer(request, named, course):
    """A name, or else the course's merges laid out as that maker's tokenizer.json is."""
    if request.param not in PATTERNS:
        return named(request.param)
    return laid_out_as(request.param, course)


@pytest.mark.parametrize("tokenizer", ["course", *PATTERNS, *SLOW, *HUB], indirect=True)
def test_the_browser_gives_the_librarys_ids(browser, tokenizer):
    assert tokenizer.why_not_in_browser() is None
    browser.files.update(table_files(tokenizer))
    twin = open_table(tokenizer.name, browser)
    assert twin.vocabulary == tokenizer.vocabulary
    for special in (False, True):
        expected = tokenizer.encode_each(TEXTS, special=special)
        assert twin.encode_each(TEXTS, special=special) == expected
    for text in TEXTS[:30]:
        assert twin.pre_tokens(text, special=True) == tokenizer.pre_tokens(text, special=True)
        clusters = clusters_of(twin, text)
        assert "".join(cluster.text for cluster in clusters) == text
        assert [one for cluster in clusters for one in cluster.ids] == tokenizer.encode(text)
    assert trace_merges(twin, "low tide 12").steps == trace_merges(tokenizer, "low tide 12").steps


@pytest.mark.parametrize("tokenizer", ["course", "qwen", "llama4", *HUB], indirect=True)
def test_blocks_lose_nothing_and_change_no_id(browser, tokenizer):
    encoder = browser.new_encoder(table_json(tokenizer))
    starts = ["/x", "1", "<|endoftext|>", "<tool_call>", "\x04", "a", "\u0301"]
    lines = "".join(f"{prose(60)}.\n\n{start}" for start in starts)
    for text in (lines, awkward_text(0, 4000), prose(900), "漢字。" * 1200 + "\n\n1"):
        for special in (False, True):
            blocks = encoder.blocks(text, special)
            clusters = [cluster for block in blocks for cluster in block["clusters"]]
            assert len(blocks) > 1
            assert "".join(cluster[0] for cluster in clusters) == text
            ids = [one for cluster in clusters for one in cluster[1]]
            assert ids == tokenizer.encode(text, special=special)
            assert sum(block["characters"] for block in blocks) == len(text)
            assert sum(block["bytes"] for block in blocks) == len(text.encode())


@pytest.mark.parametrize("kind", ["byte-fallback", "suffix", "wordpiece", "unigram"])
def test_what_cannot_be_exact_has_a_reason(kind):
    assert tiny(kind).why_not_in_browser().startswith("it ")


def test_the_site_trains_and_reads_files_as_the_server_does(browser, course, monkeypatch):
    merges = [(b"t", b"a"), (b" ", b"ta")]
    counts = count_pre_tokens(TEXTS[:20])
    trained = tokenizer_from_json("mine", build_tokenizer(merges).to_str())
    monkeypatch.setattr(in_browser, "browser", browser)
    assert count_pre_tokens(TEXTS[:20]) == counts
    twin = tokenizer_from_json("mine", build_tokenizer(merges).to_str())
    assert isinstance(twin, TableTokenizer)
    assert twin.encode(prose(50)) == trained.encode(prose(50))
    assert tokenizers.Tokenizer.from_str(twin.to_json()).to_str() == trained.to_json()

    shipped = open_table("course", browser)
    assert (shipped.merges, shipped.merge_counts) == (course.merges, course.merge_counts)
    assert tokenizer_from_json("again", shipped.to_json()).encode("teapot") == course.encode(
        "teapot"
    )
    for content in ('["ByteLevel"]', json.dumps({"model": {}, "decoder": {"type": "ByteLevel"}})):
        with pytest.raises(TokenglassError, match="needs the full app"):
            tokenizer_from_json("other", content)
    with pytest.raises(TokenglassError, match="needs the full app"):
        open_table("bert", browser)


def test_the_package_imports_without_the_compiled_libraries():
    absent = ["tokenizers", "tiktoken", "huggingface_hub", "sentencepiece", "pooch"]
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
        "import engine.tokenizers.loading, engine.tokenizers.backends.baselines\n"
        "import engine.tokenizers.text.clusters, engine.tokenizers.browser.table_files"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)

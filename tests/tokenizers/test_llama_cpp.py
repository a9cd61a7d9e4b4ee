"""GGUF files against llama.cpp, where its llama-tokenize is installed."""

import json
import random
import subprocess

import pytest

from engine.tokenizers.building import tokenizer_from_json
from engine.tokenizers.formats.gguf_splits import SPLITS
from engine.tokenizers.loading import load_tokenizer
from engine.tokenizers.text.byte_level import build_tokenizer
from tests.model_servers import program
from tests.samples import CASES
from tests.tokenizers import format_files

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not program("llama-tokenize"), reason="llama.cpp is not installed"),
]

BITS = [*"ab 12.,'\n\t$+(_/é漢한я。！½🦩", "  ", "\r\n", "'s", "Ab", "12345", "नम", "\u3000"]
TEXT = "".join(random.Random(0).choices(BITS, k=3000))
# Build 9222 has other patterns for these two. It is asked under a name that has the makers' own.
SAME_PATTERN = {"pixtral": "tekken", "glm4": "llama-bpe"}


def llama_cpp(file, text, *options):
    command = [program("llama-tokenize"), "-m", file, "--stdin", "--ids", "--no-escape", *options]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def every_pair():
    """It merges any two bytes of the text, so that nearly any wrong split changes its ids."""
    single = [bytes([byte]) for byte in sorted(set(TEXT.encode()))]
    pairs = [(left, right) for left in single for right in single]
    random.Random(0).shuffle(pairs)
    return tokenizer_from_json("pairs", build_tokenizer(pairs).to_str())


@pytest.mark.parametrize("pre", SPLITS)
def test_every_named_pattern_splits_as_llama_cpp_does(pre, every_pair, tmp_path):
    ours = format_files.bpe_gguf(tmp_path / "ours.gguf", every_pair, pre)
    theirs = format_files.bpe_gguf(tmp_path / "theirs.gguf", every_pair, SAME_PATTERN.get(pre, pre))
    assert load_tokenizer(str(ours)).encode(TEXT) == llama_cpp(theirs, TEXT, "--no-bos")


@pytest.mark.parametrize("special", [False, True])
def test_phi_3_strips_white_space_as_llama_cpp_does(special):
    file = CASES.with_name("failing") / "phi-3-like.gguf"
    bits = ["hi", " ", "\n", "\t", "\xa0", "<|user|>", "<|end|>", "<|endoftext|>", "<s>", "</s>"]
    text = "".join(random.Random(0).choices(bits, k=500))
    expected = llama_cpp(file, text, *([] if special else ["--no-parse-special"]))
    assert load_tokenizer(str(file)).with_special_tokens(text, special=special) == expected

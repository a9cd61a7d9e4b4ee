"""Continued merges, against a brute-force trainer and the libraries that load them."""

import json
import random
import tarfile
from collections import Counter
from itertools import pairwise

import pytest
import tiktoken
import tokenizers
from click.testing import CliRunner

import tokenglass
from engine.cli.main import tokenglass as command_line
from engine.errors import TokenglassError
from engine.settings import ROOT
from engine.tokenizers.building import tokenizer_from_json, tokenizer_from_object
from engine.tokenizers.loading import load_tokenizer
from engine.tokenizers.text.byte_level import build_tokenizer, bytes_to_unicode
from engine.tokenizers.text.split_patterns import NAMED_SPLITS
from engine.topics.extend import reports
from engine.topics.extend.corpus import count_corpus

NTREX = ROOT.parent / "shared/parallel/ntrex128.tar.gz"
PARTS = [*"aabbc  ", "ab", "ї", "жа", "हि", "🦩", "12", ".", "\n", "\r\n", "'s", "<|endoftext|>"]


def random_text(chance, length):
    return "".join(chance.choices(PARTS, k=length))


def random_tokenizer(chance, split):
    library = tokenizers.Tokenizer(tokenizers.models.BPE(ignore_merges=split.whole_words))
    library.pre_tokenizer = split.pre_tokenizer(False)
    library.decoder = tokenizers.decoders.ByteLevel()
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=256 + chance.randrange(20), initial_alphabet=alphabet, show_progress=False
    )
    library.train_from_iterator([random_text(chance, 200)], trainer)
    library.add_special_tokens(["<|endoftext|>"])
    library.add_tokens(["cab"])
    return library


def extended(tokenizer, texts, add, **options):
    tokenizer = tokenizer_from_object(tokenizer)
    report = reports.extend(tokenizer, count_corpus(tokenizer, texts, **options), add=add)
    return report, tokenizers.Tokenizer.from_str(report.result.json)


@pytest.mark.parametrize("split", ["gpt2", "cl100k", "o200k", "qwen"])
@pytest.mark.parametrize("seed", range(8))
def test_old_ids_stay_new_tokens_are_reachable_and_no_text_grows(seed, split):
    chance = random.Random(seed)
    old = random_tokenizer(chance, NAMED_SPLITS[split])
    report, new = extended(old, [random_text(chance, 1500)], 40)
    size = old.get_vocab_size()
    assert new.get_vocab_size() == size + 40 == size + report.data()["added"]
    assert all(new.id_to_token(token) == old.id_to_token(token) for token in range(size))
    by_merges = tokenizers.Tokenizer.from_str(report.result.json).model
    by_merges.ignore_merges = False
    for token in range(size, size + 40):
        assert [one.id for one in by_merges.tokenize(new.id_to_token(token))] == [token]
    pieces = {token.id: token.pieces for token in report.result.new_tokens}
    for text in (random_text(chance, chance.randrange(60)) for _ in range(50)):
        # Each new token stands for whole old ones, so there can be no more of them.
        ids = new.encode(text).ids
        assert [piece for one in ids for piece in pieces.get(one, [one])] == old.encode(text).ids


@pytest.mark.parametrize("seed", range(5))
def test_each_merge_joins_a_commonest_pair_and_the_counts_are_the_librarys(seed):
    chance = random.Random(seed)
    old, text = random_tokenizer(chance, NAMED_SPLITS["gpt2"]), random_text(chance, 1000)
    report, new = extended(old, [text], 15, held_out=0)
    spec = json.loads(report.result.json)
    merges = spec["model"]["merges"]
    for rank in range(len(merges) - 15, len(merges)):
        spec["model"]["merges"] = merges[:rank]
        cut = tokenizers.Tokenizer.from_str(json.dumps(spec)).encode(text)
        neighbours = pairwise(zip(cut.tokens, cut.word_ids, strict=True))
        pairs = Counter((a, b) for (a, word), (b, other) in neighbours if word == other)
        assert pairs[tuple(merges[rank])] == max(pairs.values())
    ids, result = new.encode(text).ids, report.result
    assert [one.count for one in result.new_tokens] == [ids.count(t.id) for t in result.new_tokens]
    assert (result.tokens_before, result.continued.tokens) == (len(old.encode(text)), len(ids))


def test_held_out_text_is_not_learned_from_and_is_counted_as_the_library_counts_it():
    texts = ["xyzzy plugh " * 8, "quux quux xyzzy"]
    old = build_tokenizer([])
    report, new = extended(old, texts, 100, held_out=0.5)
    assert not any("q" in token.left + token.right for token in report.result.new_tokens)
    before, after = len(old.encode(texts[1])), len(new.encode(texts[1]))
    old.add_tokens(["xyzzy", "plugh"])
    expected = {"before": before, "after": after, "with_add_tokens": len(old.encode(texts[1]))}
    assert report.data()["held_out"] == expected


def test_a_token_that_no_merge_makes_gets_no_second_id():
    spec = json.loads(build_tokenizer([]).to_str())
    spec["model"]["vocab"] |= {"<|endoftext|>": 256, "ab": 257}
    old = tokenizer_from_json("odd", json.dumps(spec))
    _, new = extended(old, ["abc\n" * 9 + "xy\n" * 3 + "pq\n" * 2], 2, held_out=0)
    assert [new.id_to_token(token) for token in (257, 258, 259)] == ["ab", "xy", "pq"]


def test_tiktokens_ranks_keep_their_ids_and_their_gaps(course):
    ranks = {data: i for i, data in enumerate(course.vocabulary[:600])}
    pattern = NAMED_SPLITS["cl100k"].patterns[0]
    old = tiktoken.Encoding(
        "x", pat_str=pattern, mergeable_ranks=ranks, special_tokens={"<e>": 610}
    )
    text = "The other day there were 1234 things in the кімната.\n\nIt's theirs.<e>"
    report, new = extended(old, [text * 3], 20, held_out=0)
    pieces = {token.id: token.pieces for token in report.result.new_tokens}
    assert list(pieces) == list(range(611, 631))
    as_old = [piece for one in new.encode(text).ids for piece in pieces.get(one, [one])]
    assert as_old == old.encode(text, allowed_special="all")
    assert new.token_to_id(bytes_to_unicode(course.vocabulary[599])) == 599


@pytest.mark.parametrize("kind", ["wordpiece", "unigram", "byte-fallback", "suffix"])
def test_other_kinds_are_refused(kind):
    with pytest.raises(TokenglassError, match="not plain byte-level BPE"):
        tokenglass.extend(["some text"], tokenizer=ROOT / f"tests/tiny_tokenizers/{kind}.json")


def test_no_file_is_lost_to_the_output(tmp_path):
    (corpus := tmp_path / "corpus.txt").write_text("привіт світе " * 40, encoding="utf-8")

    def run(tokenizer, out, *more):
        arguments = ["--tokenizer", tokenizer, "--corpus", corpus, "--add", 5, "--out", out, *more]
        return CliRunner().invoke(command_line, ["extend", *map(str, arguments)])

    out = tmp_path / "new" / "out"
    assert run("course", out).exit_code == 0
    written = (out / "tokenizer.json").read_bytes()
    assert "already holds a tokeniser" in str(run("course", out).exception)
    assert "is an input" in str(run(out, out, "--overwrite").exception)
    assert "holds corpus.txt" in str(run("course", tmp_path, "--overwrite").exception)
    assert (out / "tokenizer.json").read_bytes() == written
    assert run("course", out, "--overwrite").exit_code == 0
    assert sorted(file.name for file in out.iterdir()) == [
        "tokenizer.json",
        "tokenizer_config.json",
    ]


@pytest.mark.skipif(not NTREX.exists(), reason="NTREX is not in ../shared")
def test_ukrainian_with_smollm2():
    with tarfile.open(NTREX) as archive:
        member = next(one for one in archive if one.name.endswith("ukr.txt"))
        lines = archive.extractfile(member).read().decode().splitlines()
    old = load_tokenizer("smollm2")
    report, new = extended(old, lines[:1600], 1000)
    figures = report.data()["held_out"]
    assert figures["after"] < 0.56 * figures["before"] < 0.68 * figures["before"]
    assert figures["with_add_tokens"] > 0.68 * figures["before"]
    later = lines[1600:]
    assert sum(len(new.encode(line)) for line in later) < 0.56 * sum(map(old.count, later))

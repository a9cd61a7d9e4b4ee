"""engine/site/plain_libraries, which tokenise on the site, against the real libraries."""

import json
from importlib.resources import files

import pytest
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, processors
from tokenizers import normalizers as n
from tokenizers import pre_tokenizers as p

from engine.download_errors import DownloadError
from engine.errors import NeedsFullApp, TokenglassError
from engine.progress import ignore_progress
from engine.site import tokenizer_files
from engine.site.plain_libraries import tokenizers as plain
from engine.site.tokenizer_files import choose_tokenizers, fill_character_classes, tokenizer_tables
from engine.tokenizers.browser.archive import archive_name, open_archive
from engine.tokenizers.formats.reading import read_tokenizer
from tests.samples import prose, tiny_json
from tests.tokenizers.format_files import sentencepiece_gguf, sentencepiece_model
from tests.tokenizers.node_encoder import FOR_OTHER_KINDS, awkward_text
from tests.tokenizers.plain_twins import (
    SENTENCEPIECE_LAYOUTS,
    converted_as,
    files_of,
    library_output,
    plain_libraries,
    plain_twin,
)

TEXTS = [
    *("", " ", "  low  est ", "a" * 101, prose(200)),
    *(
        prose(seed % 3, seed) + awkward_text(seed, 1 + seed % 12, FOR_OTHER_KINDS)
        for seed in range(200)
    ),
]
FACTS = (
    *("vocabulary", "algorithm", "special_ids", "added_ids", "unknown_id", "prefix", "suffix"),
    *("scores", "merges", "split_stages", "safe_cuts", "longest_word", "byte_level", "notes"),
)
BEHAVIOURS = ("removed", "isolated", "merged_with_previous", "merged_with_next", "contiguous")
STAGES = [
    *(("normalizer", form()) for form in (n.NFC, n.NFD, n.NFKC, n.NFKD, n.Lowercase, n.Nmt)),
    ("normalizer", n.Sequence([n.NFKD(), n.StripAccents(), n.Strip(left=False), n.Strip()])),
    ("normalizer", n.Sequence([n.Replace(Regex(" {2,}"), "_ "), n.Replace(Regex(r"[\s']+"), "")])),
    ("normalizer", n.BertNormalizer(clean_text=False, lowercase=False)),
    *(("pre_tokenizer", p.Split(Regex(r"\s|[a-e]"), one)) for one in BEHAVIOURS),
    *(("pre_tokenizer", p.Split("a", one, invert=True)) for one in BEHAVIOURS),
    *(("pre_tokenizer", p.Digits(individual_digits=one)) for one in (False, True)),
    *(("pre_tokenizer", p.Metaspace(prepend_scheme=one)) for one in ("first", "never")),
    *(("pre_tokenizer", one) for one in (p.Punctuation(), p.CharDelimiterSplit("-"))),
    ("pre_tokenizer", p.Sequence([p.Whitespace(), p.Metaspace(prepend_scheme="first")])),
    ("post_processor", processors.BertProcessing(("<unk>", 0), ("<s>", 1))),
    *(("decoder", one) for one in (decoders.WordPiece("▁"), decoders.BPEDecoder("a"))),
]


def check(main, contents, texts=TEXTS):
    real, twin = read_tokenizer("it", main, contents), plain_twin("it", main, contents)
    assert (twin.in_transformers is None) == (real.in_transformers is None)
    for fact in FACTS:
        assert getattr(twin, fact) == getattr(real, fact), fact
    for special in (False, True):
        outputs = (library_output(one, texts, special) for one in (twin, real))
        for text, ours, theirs in zip(texts, *outputs, strict=True):
            assert ours == theirs, text
    for text in texts[:40]:
        for method in ("encode_with_spans", "pre_tokens", "with_special_tokens"):
            ours, theirs = (getattr(one, method)(text, special=True) for one in (twin, real))
            assert ours == theirs, (method, text)
        assert twin.normalise(text) == real.normalise(text)
        assert twin.decode(real.encode(text)) == real.decode(real.encode(text))
        if real.in_transformers:
            assert twin.in_transformers.encode(text) == real.in_transformers.encode(text)


def check_json(content, **config):
    contents = {"tokenizer.json": content, "tokenizer_config.json": json.dumps(config)}
    check("tokenizer.json", {name: text.encode() for name, text in contents.items()})


@pytest.mark.parametrize("kind", ["byte-fallback", "suffix", "wordpiece", "unigram"])
def test_each_kind_of_model(kind):
    check_json(tiny_json(kind))


def test_whole_words_and_unigram_with_bytes():
    pieces = ["<unk>", "low", "est", *(f"<0x{byte:02X}>" for byte in range(240))]
    ids = {piece: token_id for token_id, piece in enumerate(pieces)}
    for model in (
        models.WordLevel(ids, "<unk>"),
        models.Unigram([(piece, -1.5) for piece in pieces], 0, byte_fallback=True),
        models.BPE(ids, [], unk_token="<unk>", byte_fallback=True, ignore_merges=True),
    ):
        library = Tokenizer(model)
        library.pre_tokenizer = p.WhitespaceSplit()
        check_json(library.to_str())


@pytest.mark.parametrize(("key", "stage"), STAGES, ids=lambda value: str(value)[:50])
def test_each_stage(key, stage):
    library = Tokenizer.from_str(tiny_json("unigram"))
    setattr(library, key, stage)
    check_json(library.to_str())


@pytest.mark.parametrize("flag", ["single_word", "lstrip", "rstrip", "normalized"])
def test_added_tokens(flag):
    library = Tokenizer.from_str(tiny_json("wordpiece"))
    flags = {"normalized": False, flag: True}
    library.add_tokens([AddedToken(text, **flags) for text in ("Paris", "the", "thet", "--")])
    library.add_special_tokens([AddedToken("[MASK]", **flags)])
    check_json(library.to_str(), tokenizer_class="BertTokenizer", do_lower_case=False)


@pytest.mark.parametrize("maker", SENTENCEPIECE_LAYOUTS)
def test_sentencepiece_bpe_as_each_maker_converts_it(maker):
    content = converted_as(maker, sentencepiece_model())
    check_json(content, tokenizer_class="LlamaTokenizer", pad_token="<pad>")


@pytest.mark.parametrize("kind", ["bpe", "unigram"])
def test_a_sentencepiece_model(kind):
    config = json.dumps({"tokenizer_class": "LlamaTokenizer"}).encode()
    check("a.model", {"a.model": sentencepiece_model(kind), "tokenizer_config.json": config})


def test_gguf_and_vocab_txt(tmp_path):
    sentencepiece_gguf(tmp_path / "a.gguf", sentencepiece_model())
    check("a.gguf", {"a.gguf": (tmp_path / "a.gguf").read_bytes()})
    pieces = ["[UNK]", "[CLS]", "[SEP]", *json.loads(tiny_json("wordpiece"))["model"]["vocab"]]
    check("vocab.txt", {"vocab.txt": "\n".join(pieces).encode()})


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bert", "t5"])
def test_real_files(name, named):
    named(name)
    check(*files_of(name))


@pytest.mark.slow
def test_mistrals_own_file():
    model = files("mistral_common") / "data" / "mistral_instruct_tokenizer_240323.model.v3"
    check("a.model", {"a.model": model.read_bytes()})


@pytest.mark.slow
def test_many_characters_in_the_stages_that_depend_on_unicode():
    fill_character_classes()
    charsmap = ModelProto.FromString(sentencepiece_model("unigram")).normalizer_spec
    replacing = n.Precompiled(charsmap.precompiled_charsmap)
    tried = [chr(code) for code in (*range(0x3400), *range(0xF900, 0x1FB00, 7), 0x16FF0)]
    text = " ".join(f"ª{one}ª\u0301{one}\u094d\u0958\u0301" for one in tried)
    for stage in (replacing, n.BertNormalizer(), n.NFKC()):
        ours = plain.normalizers.Normalizer(json.loads(stage.__getstate__())).normalize_str(text)
        assert ours.split(" ") == stage.normalize_str(text).split(" ")


def test_unigrams_ties_in_a_long_text():
    contents = {"a.model": sentencepiece_model("unigram")}
    real, twin = (read("it", "a.model", contents) for read in (read_tokenizer, plain_twin))
    text = prose(20_000).replace("a", "aaa")
    assert sum(real.scores[token_id] for token_id in real.encode(text)) < -200_000
    assert twin.encode(text) == real.encode(text)


@pytest.mark.parametrize(
    "stage",
    [p.UnicodeScripts(), p.Split(Regex(r"\p{Han}+"), "isolated"), p.Split(Regex("a*"), "isolated")],
)
def test_what_could_not_be_exact_is_refused_with_the_reason(stage, tmp_path):
    library = Tokenizer.from_str(tiny_json("unigram"))
    library.pre_tokenizer = stage
    library.save(str(file := tmp_path / "tokenizer.json"))
    with pytest.raises(TokenglassError, match=r"could not give its exact ids: .*(stage|pattern)"):
        tokenizer_tables({"odd": str(file)}, ignore_progress)
    with pytest.raises(NeedsFullApp, match=r"cannot run on this site, as .*(stage|pattern)"):
        plain_twin("it", file.name, {file.name: file.read_bytes()})


@pytest.mark.parametrize(
    ("main", "content"),
    [
        ("a.json", b'{"model": {}}'),
        ("a.json", b'{"model": {"vocab": {"a": "b"}, "unk_token": "a"}}'),
        ("a.json", b'{"model": {"vocab": {"a": 0}, "merges": ["a b"]}}'),
        ("a.json", b'{"model": 3}'),
        ("a.json", tiny_json("unigram").encode()[:-50]),
        ("a.model", sentencepiece_model()[:1000]),
        ("a.model", sentencepiece_model()[:-3]),
    ],
    ids=range(7),
)
def test_a_damaged_file_gets_a_message(main, content):
    with pytest.raises(TokenglassError, match=r"not a valid|cut short"):
        plain_twin("it", main, {main: content})


def test_a_site_holds_a_tokenisers_own_files(tmp_path):
    (tmp_path / "tokenizer.model").write_bytes(sentencepiece_model())
    (tmp_path / "tokenizer_config.json").write_text('{"chat_template": "[INST]"}')
    name, archive = str(tmp_path), tmp_path / "archive"
    archive.write_bytes(tokenizer_tables({name: name}, ignore_progress)[archive_name(name)])
    with plain_libraries():
        twin = open_archive(name, archive)
    assert twin.config["chat_template"] == "[INST]"
    assert twin.encode(prose(30)) == read_tokenizer(name, *files_of(name)).encode(prose(30))


def test_with_no_network_a_site_says_which_tokenisers_it_goes_without(monkeypatch):
    def load(name="mistral-common", progress=None):
        if name != "t5":
            raise DownloadError("Is the network up?")

    monkeypatch.setattr(tokenizer_files, "load_tokenizer", load)
    monkeypatch.setattr(tokenizer_files.runtime.Wheel, "fetched", load)
    monkeypatch.setattr(tokenizer_files, "tokenizer_licence", str)
    names, notes = choose_tokenizers(["o200k"], ignore_progress)
    assert (list(names), len(notes)) == (["course", "o200k", "t5"], 3)
    assert notes[0] == "The site goes without bert, its example of WordPiece. Is the network up?"

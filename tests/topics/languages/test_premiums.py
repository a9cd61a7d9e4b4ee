import gc
import json
import weakref

import pytest
import tokenizers

from engine import settings
from engine.errors import TokenglassError
from engine.files.parallel import parallel_from_table, parallel_from_text, shipped_passage
from engine.files.recorded import open_recorded
from engine.tokenizers.catalogue import TOKENIZERS
from engine.topics.languages.comparison_pictures import comparison_picture
from engine.topics.languages.premium_pictures import premiums_picture
from engine.topics.languages.premiums import (
    Usage,
    count_tokens,
    measure_premiums,
    shipped_premiums,
)
from scripts.record_languages import read_ntrex, vocabulary_sha256
from tests.files.samples import read_table
from tests.samples import tokenizer_from_bytes

RECORD = json.loads((settings.RECORDED / "languages.json").read_bytes())


@pytest.mark.parametrize("name", TOKENIZERS)
def test_every_named_tokeniser_has_all_128_languages(name):
    premiums = shipped_premiums(name)
    values = [language.premium for language in premiums.languages]
    assert len(values) == 128
    assert values == sorted(values, reverse=True)
    assert premiums.find("eng").premium == 1
    assert (premiums.find("rus").name, premiums.find("rus").script) == ("Russian", "Cyrillic")


@pytest.mark.parametrize("name", TOKENIZERS)
def test_the_counts_are_of_todays_vocabulary(named, name):
    assert RECORD["input_sha256"][f"vocabulary of {name}"] == vocabulary_sha256(named(name))


def test_the_shipped_counts_equal_the_librarys(shared):
    archive = shared("parallel/ntrex128.tar.gz")
    sentences = read_ntrex(archive)[1]
    library = tokenizers.Tokenizer.from_file(str(settings.MICRO / "tokenizer.json"))
    for code in ("eng", "deu", "yue"):
        assert len(sentences[code]) == 1997
        assert not any("\r" in line for line in sentences[code])
        tokens = sum(map(len, library.encode_batch_fast(sentences[code])))
        assert shipped_premiums("course").find(code).counts.tokens == tokens


def test_cheapness_from_unknown_tokens_is_flagged():
    japanese = shipped_premiums("t5").find("jpn")
    assert japanese.premium < 1
    assert "unknown token" in japanese.counts.warning
    assert shipped_premiums("t5").find("deu").counts.warning is None
    assert not any(language.counts.warning for language in shipped_premiums("gpt2").languages)


def test_cheapness_from_dropped_text_is_flagged():
    library = tokenizers.Tokenizer(tokenizers.models.BPE({"a": 0}, []))
    only_a = tokenizer_from_bytes("only a", library.to_str().encode())
    assert count_tokens(only_a, ["a a"]).warning is None
    assert count_tokens(only_a, ["abbb"]).warning == "75% of its text is thrown away"
    with pytest.raises(TokenglassError, match="no tokens of the text in 'Other'"):
        measure_premiums(only_a, parallel_from_text("English: a\nOther: b"))


def test_the_passage_is_labelled_and_ranks_languages_as_ntrex_does(course):
    measured, shipped = measure_premiums(course), shipped_premiums("course")
    assert "model-translated" in measured.source
    assert len(measured.languages) >= 12
    for language in measured.languages:
        assert language.script == shipped.find(language.code).script
        assert language.premium == pytest.approx(shipped.find(language.code).premium, rel=0.45)
    assert parallel_from_text(shipped_passage().as_lines()) is shipped_passage()


def test_consequences_scale_with_the_premium():
    result = Usage(tokens=500, price=10, context=8000, speed=50).consequences(4)
    assert result == (2000, 0.02, 4, 40)


@pytest.mark.parametrize(
    "text",
    [
        "German: Ja, gut: ja\nEnglish: Yes\n\nGerman: Nein \r\nEnglish: No\n",
        "German\tEnglish\nJa, gut: ja\tYes\nNein \tNo",
        'German,English\n"Ja, gut: ja",Yes\n"Nein ",No',
    ],
)
def test_pasted_text_is_read_exactly(text):
    parallel = parallel_from_text(text)
    assert {column.name: column.lines for column in parallel.columns} == {
        "German": ("Ja, gut: ja", "Nein "),
        "English": ("Yes", "No"),
    }
    assert parallel.baseline.name == "English"
    assert parallel.notes[-1] == "White space at the edges is counted too, in 1 of the texts."


@pytest.mark.parametrize(
    ("saved", "languages"),
    [
        ("key,en,de\nmenu.open,Open,Öffnen", ["en", "de"]),
        ("ref,en,de\nA1,Open,Öffnen", ["en", "de"]),
        ("id,en,de\ngreeting,Hello,Hallo", ["en", "de"]),
        ("en,id,no\nGood morning,Selamat pagi,God morgen", ["en", "id", "no"]),
        ("en,id\nYes,Ya", ["en", "id"]),
        ("en,zh,ja\nHello.,你好。,こんにちは。", ["en", "zh", "ja"]),
        ("en,de,Todo\nYes,Ja,\nNo,Nein,ask Kim\nGo,Los,", ["en", "de"]),
    ],
)
def test_only_languages_are_taken_for_languages(saved, languages):
    parallel = parallel_from_table(read_table("a.csv", saved.encode()))
    assert [column.name for column in parallel.columns] == languages
    assert len(parallel.baseline.lines) == saved.count("\n")


@pytest.mark.parametrize(
    ("query", "code"),
    [
        *(("Farsi", "fas"), ("mandarin", "zho-CN"), ("Burmese", "mya"), ("Māori", "mri")),
        *(("Malay", "msa"), ("English", "eng"), ("deutsch", "deu"), ("punj", "pan")),
    ],
)
def test_a_language_is_found_by_the_names_that_people_know(query, code):
    assert shipped_premiums("course").search(query)[0].code == code


def test_what_a_file_leaves_out_is_said():
    parallel = parallel_from_table(
        read_table("a.csv", b"n,fr,de\n1,oui,ja\n2,,nein\n3,si,e\xcc\x81\n")
    )
    assert [column.lines for column in parallel.columns] == [("oui", "si"), ("ja", "e\u0301")]
    for note, cause in zip(
        parallel.notes,
        ["UTF-8", "'n'", "1 of 3 rows", "accents", "'fr' is the baseline"],
        strict=True,
    ):
        assert cause in note


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "two languages"),
        ("English: Yes", "Two languages or more"),
        ("English: Yes\nJa", "line 2"),
        ("English: Yes\nEnglish: No\nGerman: Ja", "English has 2 and German has 1"),
        ("Hello, world\nHallo, Welt", "Start line 1"),
        ("Yes,it is.\nJa,so ist es.", "Start line 1"),
        ("en,de\nyes,\n,nein", "No row"),
    ],
)
def test_bad_parallel_text_is_named(text, cause):
    with pytest.raises(TokenglassError, match=cause):
        parallel_from_text(text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "missing"),
        ("{", "damaged"),
        ('{"format_version": 1}', "damaged"),
        ('{"format_version": 2}', "Upgrade"),
    ],
)
def test_a_bad_record_is_named(monkeypatch, tmp_path, content, cause):
    monkeypatch.setattr(settings, "RECORDED", tmp_path)
    shipped_premiums.cache_clear()
    if content:
        (tmp_path / "run.json").write_text(content)
    with pytest.raises(TokenglassError, match=cause), open_recorded("run") as run:
        _ = run["results"]


def test_drawing_a_visitors_own_result_does_not_keep_it(named):
    own = measure_premiums(named("course"), parallel_from_text("English: Hello\nMine: Hallo du"))
    other = measure_premiums(named("course"), parallel_from_text("English: Hi\nMine: Guten Tag"))
    premiums_picture(own, own.costliest)
    comparison_picture(own, other, own.costliest)
    left = [weakref.ref(own), weakref.ref(other)]
    del own, other
    gc.collect()
    assert [one() for one in left] == [None, None]

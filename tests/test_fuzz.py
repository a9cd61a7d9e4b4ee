"""Seeded, bounded fuzzing of what we parse.

Each parser has two tests: any valid input is accepted and read rightly, and any input at all gives
a sound result or a TokenglassError.
"""

import csv
import gzip
import io
import json
from contextlib import suppress
from urllib.parse import parse_qs, urlencode

import pytest
import tokenizers
from hypothesis import example, given, settings, strategies

from engine.bpe.merge_trace import trace_merges
from engine.cli.commands.figure import page_and_query
from engine.errors import TokenglassError
from engine.files.corpus import read_documents
from engine.files.parallel import parallel_from_table, parallel_from_text
from engine.files.text import decode_file
from engine.models.adder.sums import LARGEST
from engine.tokenizers.text.clusters import clusters_of
from engine.tokenizers.vocabulary import parse_ids
from engine.topics.cost.rows import measure_rows
from engine.topics.merges.piece_traces import trace_unigram, trace_wordpiece
from engine.topics.numbers.addition import answer_sum
from engine.topics.prompt_check.odd_characters import look_alikes
from tests.files.samples import cells_under, read_table
from tests.samples import KINDS, texts, tiny_json, tokenizer_from_bytes

many = settings(max_examples=300)
PIECES = [
    b'{"text":',
    b'"',
    b"}",
    b"[",
    b"\n",
    b"\r",
    b",",
    b";",
    b"\\ud83e",
    b"a",
    b"1",
    b"\xff\xfe",
    b"\0",
    b"\xe9",
    b"sep=",
    b" ",
]
files = strategies.lists(
    strategies.sampled_from(PIECES) | strategies.binary(max_size=3), max_size=20
).map(b"".join)
# Each starts with a letter, since a row of white space is an empty row.
cells = strategies.text(
    strategies.sampled_from(',;|"\t\r\n `:{')
    | strategies.characters(codec="utf-8", exclude_characters="\0"),
    max_size=12,
).map("x{}".format)
rows = strategies.lists(strategies.tuples(cells, cells), min_size=1, max_size=6)


def as_csv(rows, delimiter, **options):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter, **options).writerows(rows)
    return saved.getvalue()


@given(
    strategies.lists(strategies.integers(0, 2_000_000)),
    strategies.sampled_from([",", ", ", " ", "\r\n", "; "]),
    strategies.sampled_from(["{}", "[{}]", " ({})\n"]),
)
def test_valid_id_lists(ids, separator, around):
    assert parse_ids(around.format(separator.join(map(str, ids)))) == ids


@many
@given(strategies.text("0123456789 ,[]-x²٣\n") | strategies.text())
@example("9" * 5000)
def test_id_lists(course, text):
    with suppress(TokenglassError):
        ids = parse_ids(text)
        assert parse_ids(str(ids)) == ids
        assert course.decode(ids) == course.library.decode(ids, skip_special_tokens=False)


@many
@given(
    rows,
    strategies.sampled_from([",", ";", "\t", "lines", "array"]),
    strategies.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    strategies.booleans(),
)
def test_valid_corpora_and_tables(rows, form, encoding, packed):
    records = [{"text": text, "label": label} for text, label in rows]
    if form == "array":
        name, saved = "f.json", json.dumps(records, ensure_ascii=False, indent=1)
    elif form == "lines":
        name, saved = "f.jsonl", "\n".join(json.dumps(one, ensure_ascii=False) for one in records)
    else:
        name, saved = "f.csv", as_csv([("text", "label"), *rows], form)
    data = saved.encode(encoding)
    if packed:
        name, data = f"{name}.gz", gzip.compress(data)
    assert list(read_table(name, data).records()) == records
    if form != "array":
        assert read_documents(name, data) == [text for text, _ in rows]


@given(
    strategies.text(strategies.characters(codec="utf-8", exclude_categories=["Cc"])).map(
        "x{}".format
    )
)
def test_valid_utf_8_text(text):
    assert decode_file("f", text.encode()).text == text
    assert decode_file("f", text.encode("utf-8-sig")).text == text


@many
@given(files, strategies.sampled_from(["f.txt", "f.jsonl", "f.jsonl.gz", "f.csv"]))
@example(b'sep="\na\nb', "f.csv")
def test_corpora_and_tables(data, name):
    with suppress(TokenglassError):
        packed = gzip.compress(data)[: 99 - len(data)] if name.endswith("gz") else data
        assert all(text.encode() for text in read_documents(name, packed))
    with suppress(TokenglassError):
        table = read_table(name, data)
        assert {len(cells_under(table, column)) for column in table.columns} == {table.row_count}


@many
@given(rows, strategies.sampled_from(",;\t"))
def test_valid_parallel_text(rows, delimiter):
    pasted = parallel_from_text(as_csv([("English", "German"), *rows], delimiter))
    assert list(zip(*(column.lines for column in pasted.columns), strict=True)) == rows
    rows = [tuple(cell.replace("\n", "").replace("\r", "") for cell in row) for row in rows]
    typed = parallel_from_text("".join(f"English: {one}\nGerman: {two}\n" for one, two in rows))
    assert list(zip(*(column.lines for column in typed.columns), strict=True)) == rows


@many
@given(strategies.text('ab :：,;"\t\r\n{') | strategies.text())
def test_parallel_text(text):
    with suppress(TokenglassError):
        columns = parallel_from_text(text).columns
        assert len(columns) > 1 and len({len(column.lines) for column in columns}) == 1


@settings(max_examples=20)
@given(
    strategies.integers(0, LARGEST),
    strategies.integers(0, LARGEST),
    strategies.sampled_from(["{}+{}", " {} + {} ", "{} + {} =", "{:,} + {:,}"]),
)
def test_valid_sums(left, right, form):
    answered = answer_sum(form.format(left, right))
    assert (answered.left, answered.right) == (left, right) and answered.attempts


@given(strategies.from_regex(r"[0-9 ٣]{0,5}\+[0-9 =]{0,6}", fullmatch=True) | strategies.text())
@example("9" * 5000 + "+1")
def test_sums(text):
    with suppress(TokenglassError):
        assert answer_sum(text).attempts


# Each of these would take minutes if its time grew with the square of the input.
def test_long_runs_of_spaces():
    spaces = " " * 10**6
    for text in (spaces + "x", f"x{spaces}x"):
        with pytest.raises(TokenglassError, match="Start line 1"):
            parallel_from_text(text)
    with pytest.raises(TokenglassError, match="two whole numbers"):
        answer_sum(f"1+1{spaces}x")


def test_long_runs_of_accents(course):
    word = "a" + "\u0301\u0316" * 10**6
    assert [odd.start for odd in look_alikes(word)] == [0]
    groups = measure_rows(course, [(word, "a"), (word.upper(), "b")], 2).groups
    assert [group.rows for group in groups] == [2]


def test_one_long_word_in_a_code_page():
    assert decode_file("f", b"a\xf8" * 10**6).guessed


def test_very_many_columns():
    names = [f"c{number}" for number in range(30_000)]
    data = f"{','.join(names)}\n{'a,' * (len(names) - 1)}most".encode()
    assert read_table("f.csv", data).wordiest_column == names[-1]
    with pytest.raises(TokenglassError, match="At most"):
        parallel_from_table(read_table("f.csv", data))
    with pytest.raises(TokenglassError, match="At most"):
        parallel_from_text("".join(f"{name}: a\n" for name in names))


@given(
    strategies.sampled_from(["", "/", "http://localhost:8501/", "https://example.org/a/b/"]),
    strategies.sampled_from(["merges", "trailing-space", "cost"]),
    texts.filter(bool),
)
def test_valid_links(start, page, text):
    found, _, query = page_and_query(f"{start}{page}?{urlencode({'text': text})}").partition("?")
    assert (found, parse_qs(query)) == (page, {"text": [text]})


@many
@given(strategies.text("/:?#[].%merges\0") | strategies.text())
def test_links_never_name_another_host_or_path(link):
    with suppress(TokenglassError):
        assert page_and_query(link).partition("?")[0] in ("", "merges")


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=10)
@given(strategies.sampled_from([None, 0, 2]), strategies.booleans(), strategies.booleans(), texts)
def test_valid_tokenizer_files(kind, indent, ensure_ascii, sort_keys, text):
    saved = json.dumps(
        json.loads(tiny_json(kind)), indent=indent, ensure_ascii=ensure_ascii, sort_keys=sort_keys
    )
    reference = tokenizers.Tokenizer.from_str(saved).encode(text, add_special_tokens=False)
    assert tokenizer_from_bytes("f", saved.encode()).encode(text, special=True) == reference.ids


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=120)
@given(strategies.randoms(use_true_random=False))
def test_tokenizer_files(kind, pick):
    spec = json.loads(tiny_json(kind))
    for _ in range(pick.randint(1, 2)):
        parent, key = spec, pick.choice(["model", "model", *spec])
        while isinstance(parent[key], dict | list) and parent[key] and pick.random() < 0.8:
            parent = parent[key]
            key = (
                pick.choice(list(parent))
                if isinstance(parent, dict)
                else pick.randrange(len(parent))
            )
        parent[key] = pick.choice([None, True, 0, 5, -1, 4_000_000_000, "", "a", "##", [], {}])
    text = "tapo rine 🦩 <s>"
    with suppress(TokenglassError):
        tokenizer = tokenizer_from_bytes("f", json.dumps(spec).encode())
        assert "".join(cluster.text for cluster in clusters_of(tokenizer, text)) == text
        traces = {"BPE": trace_merges, "Unigram": trace_unigram}
        traces.get(tokenizer.algorithm, trace_wordpiece)(tokenizer, text, special=True)


def test_a_deeply_nested_tokenizer_file_is_refused():
    with pytest.raises(TokenglassError, match="not a valid tokeniser"):
        tokenizer_from_bytes("f", b'{"model":' + b"[" * 200_000)


def test_two_tokens_with_one_id_are_refused():
    spec = json.loads(tiny_json("byte-fallback"))
    spec["model"]["vocab"]["<0x94>"] = spec["model"]["vocab"]["a"]
    with pytest.raises(TokenglassError, match="same id"):
        tokenizer_from_bytes("f", json.dumps(spec).encode())

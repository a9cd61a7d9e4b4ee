import csv
import gzip
import io

import pytest
from hypothesis import given, strategies

from engine.errors import TokenglassError
from engine.files.corpus import read_corpus_file
from engine.files.parallel import parallel_from_file, parallel_from_text
from engine.files.tables import read_table
from engine.files.text import decode_file

WESTERN = "Un café, s’il vous plaît: 3 €.\r\nGrüße aus Köln\n"


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        (WESTERN, "utf-8", "UTF-8"),
        (WESTERN, "utf-8-sig", "UTF-8 with a mark"),
        (WESTERN, "utf-16", "UTF-16"),
        (WESTERN, "utf-16-le", "UTF-16"),
        (WESTERN, "cp1252", "Windows-1252"),
        (WESTERN + "\0", "utf-8", "UTF-8"),
        ("Её зовут Анна, и она каждый день гуляет в большом парке.", "cp1251", "Windows-1251"),
        ("Достопримечательности города", "utf-16-le", "UTF-16"),
        ("café", "cp1252", "Windows-1252"),
        (
            "Сегодня хорошая погода, и мы пойдём гулять в парк после обеда.",
            "cp1251",
            "Windows-1251",
        ),
        ("Zażółć gęślą jaźń, a potem przyjdź do mnie na ciepłą herbatę.", "cp1250", "Windows-1250"),
        ("今日はとても良い天気なので、公園へ散歩に行きましょう。", "cp932", "Windows-932"),
    ],
)
def test_text_is_read_as_it_was_saved(text, encoding, named):
    file = decode_file("f", text.encode(encoding))
    assert file.text == text
    assert file.how_read.startswith(named)
    assert file.guessed == (encoding.startswith("cp") or encoding == "utf-16-le")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        (gzip.compress(WESTERN.encode(), mtime=0), "binary"),
        ("é\n".encode() + "é".encode("cp1252"), "line 2"),
    ],
)
def test_what_is_not_text_is_refused(data, cause):
    with pytest.raises(TokenglassError, match=cause):
        decode_file("f", data)


ROWS = [["Hello, you; all", "en"], [' "Ça" va\r\nbien ', "fr"], ["007", "en"]]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", [[], [["My report"]], [["My report", ""], ["", ""]]])
def test_tables_are_read_as_people_save_them(delimiter, above):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(
        [*above, ["text", "language"], ROWS[0], [], *ROWS[1:]]
    )
    table = read_table("f.csv", saved.getvalue().encode("utf-16"))
    assert (table.columns, table.rows) == (["text", "language"], ROWS)
    assert ("header on line" in table.how_read) == bool(above)


@given(
    strategies.lists(
        strategies.lists(
            strategies.text('ab ,;"\n\té', max_size=8).map("x{}".format), min_size=2, max_size=2
        ),
        min_size=1,
        max_size=6,
    )
)
def test_what_the_csv_module_writes_comes_back(rows):
    saved = io.StringIO()
    csv.writer(saved).writerows([["one", "two"], *rows])
    assert read_table("f.csv", saved.getvalue().encode()).rows == rows


def test_one_column_of_prose_is_not_split_at_its_commas():
    table = read_table("f.csv", b"text\nHello, you.\nWell, then.\n")
    assert table.column("Text") == ["Hello, you.", "Well, then."]


@pytest.mark.parametrize(
    ("saved", "columns"),
    [
        (",text\n0,hello\n1,bye", ["column 1", "text"]),
        ("Survey\nid;What do you think?\n1;good\n2;bad", ["id", "What do you think?"]),
        ("Survey,,\nNo.,text,lang\n1,a,en\n2,b,fr", ["No.", "text", "lang"]),
    ],
)
def test_unusual_headers_lose_no_row(saved, columns):
    table = read_table("f.csv", saved.encode())
    assert (table.columns, len(table.rows)) == (columns, 2)


def test_a_repeated_header_never_takes_the_name_of_another():
    parallel = parallel_from_file("f.csv", b"en,en,en (2),en\na,b,c,d")
    assert [(one.name, *one.lines) for one in parallel.columns] == [
        *(("en", "a"), ("en (3)", "b"), ("en (2)", "c"), ("en (4)", "d"))
    ]


@pytest.mark.parametrize("row", [['"Yes," he said.', '"Ja", sagte er.'], ['"Well', "Nun"]])
def test_tab_separated_text_may_have_no_quoting(row):
    saved = "English\tGerman\r\n" + "\t".join(row) + "\r\n\r\nNo\tNein\r\n"
    table = read_table("f.tsv", saved.encode())
    assert (table.columns, table.rows) == (["English", "German"], [row, ["No", "Nein"]])
    assert "quotes read as text" in table.how_read
    assert parallel_from_text(saved).baseline.lines == (row[0], "No")


def test_a_quote_cannot_be_the_separator():
    assert read_table("f.csv", b'sep="\na"b').rows == [['a"b']]


def test_json_lines():
    table = read_table(
        "f.jsonl", '{"text": "a\u2028b", "n": 1}\r\n\r\n{"text": "\\ud83e"}'.encode()
    )
    assert (table.columns, table.rows) == (["text", "n"], [["a\u2028b", "1"], ["\ufffd", ""]])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("f.csv", b"", "empty"),
        ("f.csv", b"a,b\n", "no rows"),
        ("f.csv", b"a,b\n1,2\n1,2,3\n", "Line 3 .* more cells"),
        ("f.csv", b"text,lang\nHi, you,en\nWell, yes,en\n", "Line 2 .* more cells"),
        ("f.csv", b'a,b\n1,"2\n3,4\n', "line 2 .* quote"),
        ("f.tsv", b'a\tb\n1\t"two\nlines"\n"Yes," he said.\t2\n', "line 4 .* quote"),
        ("f.jsonl", b'{"a": 1}\nnope', "Line 2 .* not valid JSON"),
        ("f.jsonl", b"[" * 100_000, "nested too deeply"),
    ],
)
def test_a_bad_table_names_its_fault(name, data, cause):
    with pytest.raises(TokenglassError, match=cause):
        read_table(name, data)


def test_a_corpus_that_unpacks_to_too_much_is_refused():
    with pytest.raises(TokenglassError, match="unpacked, is larger than the limit of 1 MB"):
        read_corpus_file("f.jsonl.gz", gzip.compress(b" " * 2**21), limit=2**20)

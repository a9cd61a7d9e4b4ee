import csv
import gzip
import io
import json
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given, strategies

from engine.errors import TokenglassError
from engine.files import json_rows
from engine.files.parallel import parallel_from_table, parallel_from_text
from engine.files.source import HOSTED, Source
from engine.files.tables import is_table, open_table
from tests.files.samples import cells_under, read_table


def rows_of(table):
    return [
        list(row) for row in zip(*(cells_under(table, name) for name in table.columns), strict=True)
    ]


ROWS = [["Hello, you; all", "en"], [' "Ça" va\r\nbien ', "fr"], ["007", "en"]]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", [[], [["My report"]], [["My report", ""], ["", ""]]])
def test_tables_are_read_as_people_save_them(delimiter, above):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(
        [*above, ["text", "language"], ROWS[0], [], *ROWS[1:]]
    )
    table = read_table("f.csv", saved.getvalue().encode("utf-16"))
    assert (table.columns, rows_of(table)) == (["text", "language"], ROWS)
    assert f"header on line {len(above) + 1}" in table.how_read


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
    assert rows_of(open_table(Source("f.csv", saved.getvalue().encode()), header=True)) == rows


def test_one_column_of_prose_is_not_split_at_its_commas():
    table = read_table("f.csv", b"text\nHello, you.\nWell, then.\n")
    assert cells_under(table, "Text") == ["Hello, you.", "Well, then."]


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
    assert (table.columns, table.row_count) == (columns, 2)


def test_a_repeated_header_never_takes_the_name_of_another():
    parallel = parallel_from_table(read_table("f.csv", b"en,en,en (2),en\na,b,c,d"))
    assert [(one.name, *one.lines) for one in parallel.columns] == [
        *(("en", "a"), ("en (3)", "b"), ("en (2)", "c"), ("en (4)", "d"))
    ]


@pytest.mark.parametrize("row", [['"Yes," he said.', '"Ja", sagte er.'], ['"Well', "Nun"]])
def test_tab_separated_text_may_have_no_quoting(row):
    saved = "English\tGerman\r\n" + "\t".join(row) + "\r\n\r\nNo\tNein\r\n"
    table = read_table("f.tsv", saved.encode())
    assert (table.columns, rows_of(table)) == (["English", "German"], [row, ["No", "Nein"]])
    assert "quotes read as text" in table.how_read
    assert parallel_from_text(saved).baseline.lines == (row[0], "No")


def test_a_quote_cannot_be_the_separator():
    assert rows_of(read_table("f.csv", b'sep="\na"b')) == [['a"b']]


def test_json_lines():
    table = read_table(
        "f.jsonl", '{"text": "a\u2028b", "n": 1}\r\n\r\n{"text": "\\ud83e"}'.encode()
    )
    assert (table.columns, rows_of(table)) == (["text", "n"], [["a\u2028b", "1"], ["\ufffd", ""]])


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
        ("f.json", b'[{"a": 1},', "ends before its array is closed"),
        ("f.json", b'[\n{"a": 1},\n{"a": }\n]', "Line 3 .* not valid JSON"),
        ("f.json", b'{"data": [\n{"a": 1},\n{"a": }\n]}', "stopped at line 3"),
        ("f.csv.gz", gzip.compress(b"a,b\n1,2")[:-9], "not a whole gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_names_its_fault(name, data, cause):
    with pytest.raises(TokenglassError, match=cause):
        read_table(name, data)


@pytest.mark.parametrize(
    "saved",
    [
        "When is the ferry?\nIs it raining?",
        "1,Lovely\n2,It broke",
        "en,Hello\nen,Bye",
        "Good morning.;Guten Morgen.\nThank you.;Danke sehr.",
        "the parcel has not arrived\nthanks",
    ],
)
def test_a_table_with_no_header_keeps_its_first_row(saved):
    table = read_table("f.csv", saved.encode())
    assert (table.row_count, table.columns[0]) == (2, "column 1")
    assert "no header" in table.how_read
    assert cells_under(table, "1") == cells_under(table, "column 1")


def test_the_guess_about_the_header_can_be_overruled():
    question = Source("f.csv", b"What do you think?\nIt is good.")
    assert open_table(question, header=True).row_count == 1
    assert open_table(question, expected=["what do you think?"]).row_count == 1
    assert open_table(Source("f.csv", b"apple\npear"), header=False).row_count == 2


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("f.csv", "```csv\nid,text\n1,a|b\n2,c\n```\n"),
        ("f.csv", "Here it is:\r\n\r\n```\r\nid,text\r\n1,a|b\r\n2,c\r\n```\r\nHope, this, helps!"),
        ("f.csv", "id,text\n1,a|b\nid,text\n2,c\n```"),
        ("f.csv", "| id | text |\n|---:|:--|\n| 1 | a\\|b |\n| 2 | c |\n"),
        ("f.jsonl", '```json\n{"id": 1, "text": "a|b"}\n{"id": 2, "text": "c"}\n```\n'),
        ("f.json", '[{"id": 1, "text": "a|b"}, {"id": 2, "text": "c"}]'),
        ("f.json", json.dumps([{"id": 1, "text": "a|b"}, {"id": 2, "text": "c"}], indent=2)),
        ("standard input", '[{"id": 1, "text": "a|b"}, {"id": 2, "text": "c"}]'),
    ],
)
def test_fences_markdown_and_arrays_hold_the_same_table(name, saved):
    for data in (saved.encode(), gzip.compress(saved.encode())):
        table = read_table(name, data)
        assert (table.columns, rows_of(table)) == (["id", "text"], [["1", "a|b"], ["2", "c"]])


def test_a_fence_inside_a_cell_is_text():
    cell = "Run:\n```\nls\n```"
    assert cells_under(read_table("f.csv", f'text\n"{cell}"\nb'.encode()), "text") == [cell, "b"]


json_values = strategies.recursive(
    strategies.text(max_size=40) | strategies.integers() | strategies.none(),
    strategies.lists,
    max_leaves=4,
)


@given(
    strategies.lists(
        strategies.fixed_dictionaries({"a": json_values, "id": strategies.just(1)}),
        min_size=1,
        max_size=5,
    ),
    strategies.sampled_from([None, 1]),
)
def test_json_is_read_whole_wherever_the_window_ends(records, indent):
    as_lines = "\n".join(json.dumps(record, indent=indent) for record in records)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_rows, "_CHARACTERS_AT_ONCE", 7)
        for saved in (json.dumps(records, indent=indent), as_lines):
            assert list(read_table("f.json", saved.encode()).records()) == records


@pytest.mark.parametrize(
    ("saved", "table"), [('[{"a": 1}, {"a": 2}]', True), ('{"a": [1]}', False), ("{", False)]
)
def test_only_a_list_of_objects_makes_a_json_file_a_table(saved, table):
    assert is_table(Source("f.json", saved.encode())) == table


def test_a_wrapped_table_is_found_though_its_first_row_lacks_the_column():
    source = Source("f.json", b'{"data": [{"id": 1}, {"id": 2, "text": "a"}]}')
    assert cells_under(open_table(source, expected=["text"]), "text") == ["", "a"]


def test_rows_are_not_kept():
    data = b"text\n" + b"ab\n" * 20_000
    tracemalloc.start()
    table = read_table("f.csv", data)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert table.row_count == 20_000 and held < len(data)


@pytest.mark.parametrize(
    ("name", "saved", "cause"),
    [
        ("f.csv", "a\n" + "b" * 2000, "line 2 .* 1,000 characters"),
        ("f.csv", 'a\n"' + "b\n" * 2000 + '"', "line 2 .* 1,000 characters"),
        ("f.json", '[{"a": 1},\n{"a": [' + "[]," * 2000 + "1]}]", "line 2 .* 1,000 characters"),
        ("f.csv", "a,b,c,d\n1,2,3,4", "3 columns"),
        ("f.jsonl", '{"a":1}{"b":1}{"c":1}{"d":1}', "3 columns"),
    ],
    ids=["line", "cell", "item", "header", "keys"],
)
def test_a_hosted_server_bounds_rows_and_columns(name, saved, cause):
    bounds = replace(HOSTED, row_characters=1000, columns=3)
    with pytest.raises(TokenglassError, match=cause):
        open_table(Source(name, saved.encode(), bounds=bounds))

"""Files as real programs save them, from tests/failing and tests/cases, through the command."""

import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner

import tokenglass
from engine.cli.commands.tokens import tokens
from engine.errors import TokenglassError
from engine.files.documents import read_document
from engine.files.source import Source
from engine.files.tables import is_table, open_table
from engine.settings import ROOT
from tests.files.samples import cells_under, excel, read_table

FAILING, CASES = ROOT / "tests" / "failing", ROOT / "tests" / "cases"


@pytest.fixture
def run(named):
    named("o200k")

    def run(file, *options):
        arguments = ["--file", str(FAILING / file), *options, "--tokenizer", "o200k", "--json"]
        return CliRunner().invoke(tokens, arguments)

    return run


@pytest.mark.parametrize(
    "name", ["english-chromium", "hindi-chromium", "hindi-writer", "arabic-chromium"]
)
def test_a_pdf_gives_the_words_that_it_was_made_from(name):
    made_from = (FAILING / f"{name.partition('-')[0]}.txt").read_text("utf-8-sig")
    assert read_document(Source.of_path(FAILING / f"{name}.pdf")).text.split() == made_from.split()


def test_every_code_page_is_told():
    for case in json.loads((CASES / "expected.json").read_bytes()):
        if "text" in case:
            assert read_document(Source.of_path(CASES / case["file"])).text.strip() == case["text"]


@pytest.mark.parametrize(
    ("file", "options", "rows"),
    [
        ("one-column.csv", "--column Feedback", [5, 5, 5]),
        ("titled.csv", "--column text", [2, 3]),
        ("form-export.csv", "--column 3", [5, 3, 3]),
        ("wordy-header.csv", "--column 2", [4, 3]),
        ("cover-sheet.xlsx", "--column text", [2]),
        ("cover-sheet.xlsx", "--column 2", [2]),
        ("cover-sheet.xlsx", "--column 1 --sheet about --no-header", [4, 7]),
        ("pandas-columns.json", "--column text", [5, 6, 5]),
        ("wrapped.json", "--column text", [5, 6, 5]),
        ("formulas.xlsx", "--column a", [1, 1]),
        ("alpaca.jsonl", "--column instruction --column input --column output", [271]),
        ("batch-embeddings.jsonl", "--column body", [10, 6]),
        ("batch-embeddings.jsonl", "--column body.input", [10, 6]),
    ],
)
def test_rows_are_counted_as_tiktoken_counts_their_cells(run, file, options, rows):
    assert json.loads(run(file, *options.split()).stdout)["rows"] == rows


@pytest.mark.parametrize("context", ["0.27k", "270"])
def test_all_the_columns_of_a_row_share_its_window(run, context):
    options = ["--column", "instruction", "--column", "input", "--column", "output"]
    assert json.loads(run("alpaca.jsonl", *options, "--context", context).stdout)["over_context"]


def test_a_prompt_and_its_chosen_reply_are_one_chat(run, tmp_path):
    ask, reply = {"role": "user", "content": "When?"}, {"role": "assistant", "content": "At 7."}
    row = {"prompt": "When?", "chosen": [reply], "repeating": [ask, reply]}
    (file := tmp_path / "a.jsonl").write_text(json.dumps(row))
    whole = json.loads(run(file, "--column", "repeating").stdout)
    for column in ("chosen", "repeating"):
        joined = json.loads(run(file, "--column", "prompt", "--column", column).stdout)
        assert joined | {"notes": []} == whole | {"notes": []}


def test_a_merged_cell_names_the_group_of_all_its_rows(run):
    result = json.loads(run("merged-groups.xlsx", "--column", "text", "--group", "language").stdout)
    assert {group["group"]: group["rows"] for group in result["groups"]} == {"en": 2, "de": 1}


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("formulas.xlsx", "--column text", "have not been calculated"),
        ("alpaca.jsonl", "--column input --column outpt", "no column called 'outpt'"),
        ("cover-sheet.xlsx", "--column text --sheet Dta", "There are: About, Data"),
        ("titled.csv", "--column text --delimiter ab", "one character"),
        ("one-column.csv", "--column 1 --delimiter semicolon", "more cells than"),
    ],
)
def test_a_refusal_names_its_cause(run, file, options, cause):
    assert cause in str(run(file, *options.split()).exception)


def test_only_a_formula_with_no_result_is_refused():
    import xlsxwriter

    with pytest.raises(TokenglassError, match="not been calculated"):
        cells_under(read_table("a.xlsx", excel(Data=[["id", "text"], [1, "=A2"]])), "text")
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "text"])
        sheet.write_number(1, 0, 1)
        sheet.write_formula(1, 1, '="a"&"b"', value="ab")
    assert cells_under(read_table("a.xlsx", saved.getvalue()), "text") == ["ab"]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records", "lists"])
def test_every_way_that_pandas_saves_json_is_the_same_table(orient):
    frame = pd.DataFrame({"id": [1, 2], "text": ["One", "Two"]})
    saved = json.dumps(frame.to_dict("list")) if orient == "lists" else frame.to_json(orient=orient)
    source = Source("a.json", saved.encode())
    assert is_table(source) and cells_under(open_table(source), "text") == ["One", "Two"]


def test_a_request_is_one_row_and_no_table():
    request = {"messages": [{"role": "user", "content": "Hi"}] * 2, "tools": [{"a": 1}, {"a": 2}]}
    source = Source("a.json", json.dumps(request).encode())
    assert not is_table(source) and open_table(source, expected=["messages"]).row_count == 1


def test_python_takes_the_same_choices(tmp_path):
    (file := tmp_path / "a.xlsx").write_bytes(
        excel(One=[["a", "b"], ["the", "the"]], Two=[["a", "b"], ["the", "the the"]])
    )
    (text := tmp_path / "a.csv").write_text("a~b\nthe~the the")
    expected = tokenglass.cost(["the the the"], context=128_000).table
    for path, choice in ((file, {"sheet": "Two"}), (text, {"delimiter": "~"})):
        result = tokenglass.cost(path, column=["a", "b"], context="128k", **choice)
        assert result.table.equals(expected)


ASKED, REPLY = {"role": "user", "content": "Why?"}, {"role": "assistant", "content": "Light."}
REQUEST = {
    "system": "Be brief.",
    "tools": [{"type": "function", "function": {"name": "look", "description": "Looks it up"}}],
    "messages": [ASKED, REPLY],
}


@pytest.mark.parametrize(
    ("row", "columns"),
    [
        (REQUEST, ["system", "tools", "messages"]),
        (REQUEST | {"messages": None, "prompt": "Why?", "chosen": [REPLY]}, ["prompt", "chosen"]),
        ({"custom_id": "a", "body": REQUEST}, ["body"]),
        ({"custom_id": "a", "body": REQUEST}, ["body.system", "body.messages"]),
    ],
)
def test_a_rows_chat_is_counted_once_and_not_called_left_out(run, tmp_path, row, columns):
    (request := tmp_path / "request.json").write_text(json.dumps(REQUEST))
    alone = CliRunner().invoke(tokens, [f"--messages={request}", "--tokenizer=o200k", "--json"])
    (file := tmp_path / "rows.jsonl").write_text(json.dumps(row))
    counted = json.loads(run(file, *(f"--column={name}" for name in columns)).stdout)
    assert counted["rows"] == [json.loads(alone.stdout)["count"]]
    assert "Left out" not in " ".join(counted["notes"])


def test_a_list_of_texts_is_their_sum(run, tmp_path):
    (file := tmp_path / "rows.jsonl").write_text('{"body": {"input": ["a b c", "d e"]}}')
    counted = json.loads(run(file, "--column=body.input").stdout)
    assert (counted["rows"], counted["notes"]) == ([3 + 2], [])

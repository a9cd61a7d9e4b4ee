import io
import json
import pickle
import zipfile

import pytest

from engine.pictures.parts import plain
from engine.settings import LOCAL_VARIABLE
from tests.files.samples import excel, pdf, pdf_line


def figures(page):
    parts = (part for props in page.widgets("content").values() for part in props["parts"])
    (stats,) = (part for part in parts if part["type"] == "stats")
    return dict(stats["items"])


def rows(page, picture):
    return page.pictures[picture]["table"]["rows"]


def menus(page):
    return {one["label"]: one for one in page.controls() if one["type"] in ("choice", "several")}


@pytest.fixture
def files(run_page):
    return run_page("cost", source="files")


def test_the_figures_of_a_text(run_page, course):
    text = "one 1 1 01 1.0 <b>9fceb02d</b>"
    count = course.count(text)
    page = run_page("cost", text=text, context=100, price=2, calls="1,000,000")
    assert list(figures(page).values()) == [
        count,
        f"{len(text) / count:.2f}",
        f"{6 / count:.2f}",
        f"{count}%",
        f"{2 * count}.00",
    ]
    assert page.answer.startswith(f"With our small tokeniser, this text takes {count} tokens")
    words = page.pictures["spending"]["parts"][0]["columns"][1][1]["labels"]
    assert sorted(words) == sorted(["<b>9fceb02d</b>", "one", "2 × 1", "01", "1.0"])


@pytest.mark.parametrize("price", ["$2.50", "2,50", "2.50 €"])
def test_a_price_as_people_type_it(run_page, price):
    page = run_page("cost", text="the the", price=price, calls=10**6)
    assert (figures(page)["Cost of 1,000,000 calls"], page.problems) == ("5.00", [])


def test_the_same_data_as_json_yaml_and_csv(run_page, course):
    page = run_page("cost").press("JSON, YAML or CSV?")
    counts = {name: tokens for name, tokens, _ in rows(page, "formats")}
    saved = "name,price,stock\nTeapot,12.5,4\nKettle,30,11\nMug,3.2,58"
    assert counts["CSV"] == course.count(saved) < counts["YAML"] < counts["Indented JSON"]
    assert "cheapest as CSV" in plain(page.pictures["formats"]["title"])
    assert "must be JSON" in page.change({"text": "[1,"}).problems[0]
    assert list(page.press("Code").pictures) == ["spending"]


def test_a_table_in_a_code_page_is_grouped(files, course):
    saved = "Survey\r\n\r\nlang;answer\r\nen;the end\r\nfr;très bien, merci\r\nen;the\r\n"
    page = files.upload("a.csv", saved.encode("cp1252"))
    assert "Windows-1252 (Western), a guess; split at semicolons; header on line 3" in page.notes[0]
    page, french = page.change({"group": "lang"}), course.count("très bien, merci")
    assert rows(page, "groups")[0][:3] == ["fr", 1, french]
    assert f"these 3 rows take {french + 3} tokens" in page.answer
    assert "b.png is binary" in page.upload("b.png", b"\x89PNG\0\0\x01\x02").problems[0]


def test_files_with_different_columns_are_measured_together(files):
    page = files.upload("a.csv", b"id,prompt\n1,the the")
    page = page.upload("b.jsonl", b'{"body": "the", "n": 1}\n{"n": 2}')
    assert figures(page)["Tokens"] == 3
    assert "Text columns of b.jsonl" in menus(page)
    assert "1 of 2 rows of b.jsonl is left out, having no value under 'body'." in page.notes
    assert figures(page.change({"column2": "n"}))["Tokens"] == 4


def test_a_column_of_an_earlier_file_is_no_fault(files):
    page = files.change({"column": "prompt", "group": "lang"}).upload("b.csv", b"text\nthe")
    assert (page.problems, figures(page)["Tokens"]) == ([], 1)
    assert menus(page)["Text columns"]["defaults"] == ["text"]


def test_the_guess_about_the_header_is_said_and_can_be_overruled(files):
    page = files.upload("a.csv", b"Is it far?\nIt is near.")
    assert "no header" in page.notes[0] and "these 2 rows" in page.answer
    assert "this row" in page.change({"header": "1"}).answer


def test_several_columns_are_counted_together(files):
    page = files.upload("a.csv", b"ask,reply\nthe,the the")
    assert figures(page.change({"column": ["ask", "reply"]}))["Tokens"] == 3


def test_the_sheet_and_the_delimiter_can_be_chosen(files):
    book = excel(One=[["id", "text"], [1, "the"]], Two=[["id", "text"], [1, "the the the"]])
    page = files.upload("a.xlsx", book).upload("b.csv", b"id;text\n1;the")
    assert figures(page)["Tokens"] == 2
    assert figures(page.change({"sheet": "Two"}))["Tokens"] == 4
    assert any("one column" in note for note in page.change({"delimiter": "none"}).notes)


def test_a_zip_file_does_not_change_how_a_table_beside_it_is_counted(files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("a.txt", "the the the")
    page = files.upload("a.csv", b"id,prompt\n1,the the").upload("b.zip", saved.getvalue())
    assert figures(page)["Tokens"] == 2 + 3


@pytest.mark.parametrize("context", ["128k", "128.000", "128,000", "128 000", "0.128M"])
def test_a_context_window_as_people_type_it(run_page, context):
    page = run_page("cost", text="the", context=context)
    assert "Share of 128,000 tokens" in figures(page) and not page.problems


@pytest.mark.parametrize("price", ["1,250", "128.000"])
def test_a_price_that_reads_in_two_ways_is_refused(run_page, price):
    assert "two ways" in run_page("cost", text="the", price=price).problems[0]


def test_uploads_survive_a_switch_of_tab(files, course):
    page = files.upload("a.pdf", pdf(pdf_line("The ferry leaves at 7:45.")))
    page = page.press("The box").press("Files")
    assert figures(page)["Tokens"] == course.count("The ferry leaves at 7:45.")


def test_a_column_of_chats_is_counted_as_it_is_fed(files, named):
    o200k = named("o200k")
    image = {"type": "image_url", "image_url": {"url": "x"}}
    chats = [
        [{"role": "user", "content": [{"type": "text", "text": "What is this?"}, image]}],
        [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Hello to you, my friend"}],
    ]
    saved = "\n".join(json.dumps({"chat": chat}) for chat in chats).encode()
    page = files.change({"tokenizer": "o200k", "context": "12"}).upload("a.jsonl", saved)
    # OpenAI's rule: 3 and the role for each message, and 3 to open each reply.
    assert dict(rows(page, "chats")) == {
        "user": o200k.count("What is this?") + 1,
        "assistant": o200k.count("Hello to you, my friend"),
        "chat template": 3 * 4 + 2 * 3,
    }
    assert "take about" in page.answer
    assert figures(page)["Rows that do not fit"] == 1
    assert "1 image" in " ".join(page.notes)


PROJECT = {
    ".gitignore": "*.log",
    "src/a.py": "the the the",
    "src/deep/b.py": "the the",
    "notes.md": "the",
    "run.log": "never counted",
    "logo.png": "\0\0\x01\x02\x03",
}


def test_a_zipped_folder_is_a_treemap_that_opens(files, course):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for path, text in PROJECT.items():
            archive.writestr(f"app/{path}", text)
    page = files.upload("app.zip", saved.getvalue())
    counts = {"app/src/a.py": 3, "app/src/deep/b.py": 2, "app/notes.md": 1}
    counts["app/.gitignore"] = course.count("*.log")
    assert dict(rows(page, "treemap")) == counts
    assert page.notes[0] == "Skipped 1 binary file: app/logo.png."
    areas = {
        label.partition("<br>")[0]: width * height
        for trace in page.pictures["treemap"]["parts"][0]["data"]
        for label, width, height in zip(trace["text"], trace["width"], trace["y"], strict=True)
    }
    assert areas["a.py"] == pytest.approx(3 * areas["notes.md"])
    inside = page.change({"inside": "app/src/"})
    assert dict(rows(inside, "treemap")) == {"app/src/a.py": 3, "app/src/deep/b.py": 2}
    assert dict(rows(inside.press("Back to the whole folder"), "ranking")) == counts


def test_only_a_laptop_reads_its_own_folders(files, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("the the")
    page = files.change({"_path": f'"{tmp_path}"'}).press("Measure the folder")
    assert rows(page, "treemap") == [["a.txt", 2]]
    absent = page.change({"_path": str(tmp_path / "absent")}).press("Measure the folder")
    assert "no folder" in absent.problems[0]
    monkeypatch.delenv(LOCAL_VARIABLE)
    assert not page.change({}).pictures


def test_nothing_remembered_holds_an_upload(files):

    page = files.upload("a.csv", b"id,text\n" + b"1,the end\n" * 2000)
    kept = [result for _, result in page.host.session["remembered"].values()]
    assert len(pickle.dumps(kept)) < 5000


def test_a_chat_from_the_editor_is_split_by_what_its_tokens_go_on(run_page, named):
    o200k = named("o200k")
    page = run_page("cost", text="kept").press("A chat")
    assert "no chat template" in " ".join(page.notes)
    tool = {"type": "function", "function": {"name": "look", "description": "Look it up"}}
    request = {"messages": [{"role": "user", "content": "Is it far?"}], "tools": [tool]}
    page = page.change({"messages": json.dumps(request)})
    page = page.press("Bill it as gpt-5")
    assert dict(rows(page, "chats")) == {
        "user": o200k.count("Is it far?"),
        "tool definitions": 7 + o200k.count("look:Look it up") + 12,
        "chat template": 7,
    }
    assert "this chat takes about" in page.answer
    assert figures(page.press("The box"))["Tokens"] == o200k.count("kept")


def test_a_hosted_server_refuses_only_what_it_cannot_read_in_pieces(files, monkeypatch):
    monkeypatch.setattr("engine.limits.UNBROKEN_CHARACTERS", 100_000)
    monkeypatch.setattr("engine.limits.ITEMISED_CHARACTERS", 100)
    monkeypatch.delenv(LOCAL_VARIABLE)
    assert "in one go" in files.upload("a.txt", b" " * 250_000).problems[0]
    assert figures(files.upload("a.txt", b"the." * 40_000))["Tokens"] == 80_000


@pytest.mark.parametrize(
    ("billed_as", "windows"), [("", ["8,192"]), ("gpt-5", ["400,000"]), ("gemini-2.5-pro", [])]
)
def test_no_window_is_made_up_for_a_vendors_model(run_page, billed_as, windows):
    page = run_page("cost", billed_as=billed_as, tokenizer="course")
    assert not page.problems
    assert [name.split()[2] for name in figures(page) if name.startswith("Share of")] == windows
    (problem,) = page.change({"context": "wide"}).problems
    assert problem.split("'wide'.")[1] == "".join(f" Using {window}." for window in windows)

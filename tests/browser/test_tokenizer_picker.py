import os
import re
from urllib.parse import quote

from playwright.sync_api import expect

from engine import limits
from engine.tokenizers.text.byte_level import build_tokenizer
from tests.tokenizers.format_files import write

TEXT = "the low tapo, it's 12345."


def test_the_menu_is_searched_by_keyboard(visit, named):
    bert = named("bert")
    page = visit("merges", text=TEXT)
    menu = page.app.get_by_label("Tokeniser", exact=True)
    expect(menu.locator("optgroup[label=Meta] option[value=llama3]")).to_contain_text("(gated)")
    page.press("Find a tokeniser")
    dialog = page.app.get_by_role("dialog")
    found, field = dialog.get_by_role("option"), dialog.get_by_role("combobox")
    field.fill("GPT 4o")
    expect(found.first).to_have_text("gpt-4o · o200k_base")
    field.fill("meta llama")
    expect(found).to_contain_text(["llama2", "llama3", "llama4", "Load meta llama"])
    expect(dialog).to_contain_text("HF_TOKEN")
    field.fill("google")
    for key in ("ArrowDown", "ArrowUp", "Enter"):
        field.press(key)
    expect(menu).to_have_value("bert")
    expect(page.answer).to_contain_text(f"into {bert.count(TEXT)} tokens")


def test_an_answer_follows_its_upload_and_a_model_sends_no_weights(visit, tmp_path, course):
    ranks, _, encode = write("ranks", tmp_path, course)
    page = visit(tokenizer="uploaded", text=TEXT)
    page.app.locator("input[type=file]").set_input_files(ranks)
    page.app.get_by_label("Split pattern").select_option("llama3")
    expect(page.answer).to_contain_text("vocabulary of 2,000")
    page.ready().go("Merges").app.get_by_role("slider", name="Step").press("End")
    assert page.ids() == encode(TEXT)

    model, _, encode = write("gguf", tmp_path, course)
    os.truncate(model, 3 * limits.LARGEST_UPLOAD_BYTES)
    page.go("Tokens").app.locator("input[type=file]").set_input_files(model)
    expect(page.answer).to_contain_text("vocabulary of 8,192")
    assert page.ready().ids() == encode(TEXT)


def test_a_file_is_cut_in_the_browser_and_afresh_when_it_changes(visit, tmp_path):
    file, tables = tmp_path / "tokenizer.json", []
    page = visit()
    root = page.page.url
    page.listen("request", lambda request: tables.extend(re.findall(r"tables/(\w+)", request.url)))
    for merges, ids in [([(b"a", b"b")], [256, 99]), ([(b"b", b"c")], [97, 256])]:
        file.write_text(build_tokenizer(merges).to_str(), encoding="utf-8")
        page.page.goto(f"{root}?text=abc&tokenizer={quote(str(file))}")
        assert page.ready().press("Load it").ids() == ids
    assert len(set(tables) - {"course"}) == 2

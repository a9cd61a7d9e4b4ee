"""The Compare, Train BPE and Cost pages."""

from pathlib import Path

from playwright.sync_api import expect
from tokenizers import Tokenizer

from tests.samples import prose


def upload(page, name, data):
    page.app.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )


def test_compare_aligns_tokenizers_and_marks_where_they_differ(visit, named):
    text, names = "The teapot 🦩", ["course", "gpt2", "bert"]
    counts = [str(named(name).count(text)) for name in names]
    page = visit("compare", text=text, tokenizer=names[:2])
    page.app.get_by_label("No. 3", exact=True).select_option("bert")
    page.app.get_by_label("Whole words").check()
    expect(page.ready().app.locator("dd")).to_have_text([*counts, "3"])
    expect(page.main).to_contain_text("words, 2 unknown")
    assert page.app.locator(".tg-disputed").count() > 0
    edges = page.app.locator(".tg-score .tg-chip", has_text="The").evaluate_all(
        "all => all.map(one => [one.offsetLeft, one.offsetWidth].join())"
    )
    assert (len(edges), len(set(edges))) == (4, 1)
    assert "tokenizer=course&tokenizer=gpt2&tokenizer=bert" in page.share()


def test_a_trained_tokenizer_downloads_and_works_on_other_pages(visit):
    page = visit("train-bpe", text="hi", merges=4)
    expect(page.main).to_contain_text("stopped after 1 merge of 4")
    page.fill("low lower lowest").app.get_by_role("slider", name="Step").press("Home")
    expect(page.app.locator(".tg-marked-row")).to_have_text("l + o3")

    page.press("From files")
    upload(page, "corpus.txt", prose(9000).encode("utf-16"))
    expect(page.main).to_contain_text("read as UTF-16")
    expect(page.answer).to_contain_text("With 4 merges")
    with page.ready().page.expect_download() as saved:
        page.app.get_by_role("button", name="Download tokenizer.json").click()
    library = Tokenizer.from_str(Path(saved.value.path()).read_text(encoding="utf-8"))
    assert library.get_vocab_size() == 256 + 4 + 1
    page.press("Use it on the other pages").go("Tokens").fill(prose(5))
    assert page.ids() == library.encode(prose(5)).ids


def test_cost_of_the_box_and_of_a_table(visit, course):
    text = "one 1 1 01 1.0 <b>9fceb02d</b>"
    count = course.count(text)
    page = visit("cost", text=text, context=100)
    page.app.get_by_label("Your price per million tokens").fill("2")
    page.app.get_by_label("Calls").fill("1,000,000")
    figures = [
        f"{count}",
        f"{len(text) / count:.2f}",
        f"{6 / count:.2f}",
        f"{count}%",
        f"{2 * count}.00",
    ]
    expect(page.app.locator("dd")).to_have_text(figures)
    page.ready()
    ticks = page.app.locator(".tg-bars").nth(1).locator(".tg-bars-label").all_text_contents()
    assert sorted(ticks) == sorted(["<b>9fceb02d</b>", "one", "2 × 1", "01", "1.0"])

    page.press("Files")
    rows = "Survey\r\n\r\nlang;answer\r\nen;the end\r\nfr;très bien, merci\r\nen;the\r\n"
    upload(page, "a.csv", rows.encode("cp1252"))
    expect(page.main).to_contain_text(
        "Windows-1252 (Western), a guess; split at semicolons; header on line 3"
    )
    page.app.get_by_label("Group by").select_option("lang")
    french = course.count("très bien, merci")
    expect(page.app.locator("tbody tr").first.locator("td").nth(2)).to_have_text(str(french))
    expect(page.answer).to_contain_text(f"{french + 3} tokens")
    upload(page, "b.png", b"\x89PNG\0\0\x01\x02")
    expect(page.problems).to_contain_text("b.png is binary")

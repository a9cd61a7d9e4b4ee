import io
import json
import shutil
import subprocess
from pathlib import Path

import pptx
import pypdf
import pytest
from playwright.sync_api import expect

from engine.deck.reading import read_deck

pytestmark = pytest.mark.slow

TALK = """# Tokens, briefly

## One word, *built* from <b>bytes</b>
https://class.example.org/app/merges?text=the
Steps: 0, 2
> Ask first.

https://class.example.org/app/?text=%D9%85%D8%B1%D8%AD%D8%A8%D8%A7+%F0%9F%A6%A9

https://class.example.org/app/lesson?topic=numbers
"""
TITLE = "One word, built from <b>bytes</b>"


def saved(page, label):
    with page.page.expect_download() as download:
        page.app.get_by_role("button", name=label, exact=True).click()
    return Path(download.value.path()).read_bytes()


def titles(page):
    return page.app.get_by_label("Title of slide").evaluate_all("all => all.map(e => e.value)")


def add_to_deck(page):
    page.app.get_by_role("button", name="Add to deck").first.click()
    return page.app.get_by_role("link", name="your deck has")


def is_blank(image):
    darkest, lightest = image.convert("L").getextrema()
    return lightest - darkest < 100


def test_a_deck_is_collected_edited_kept_presented_and_shared(visit):
    page = visit(text="two  words ")
    expect(add_to_deck(page)).to_contain_text("1 slide")
    add_to_deck(page.go("Merges").fill("the").press("Previous step")).click()
    page.ready()
    notes = "# Say *this*\n\n  /cost?text=1 <!-- kept -->"
    page.app.get_by_label("Title of slide 2").fill("A [title] & *more*")
    page.app.get_by_label("Notes on slide 2").fill(notes)
    page.app.get_by_label("Steps of slide 2").fill("1, 3")
    both = titles(page.press("Move slide 2 up"))
    assert both[0] == "A [title] & *more*"
    assert titles(page.press("Remove slide 1")) == both[1:]
    page.page.reload()
    assert titles(page.ready().press("Undo")) == both

    first, second = read_deck("talk.md", saved(page, "Markdown").decode()).slides
    assert (first.page, first.title, first.notes, first.steps) == ("merges", both[0], notes, [1, 3])
    assert second.params["text"] == ["two  words "]

    link = page.share()
    expect(page.app.get_by_role("img", name="QR code")).to_be_visible()
    reader = visit(link).press("Present")
    scrubber = reader.app.get_by_role("slider", name="Step")
    expect(reader.app.locator(".tg-stage-heading")).to_have_text(both[0])
    expect(scrubber).to_have_value("1")
    reader.page.keyboard.press("PageDown")
    expect(scrubber).to_have_value("3")
    reader.page.keyboard.press("PageDown")
    expect(reader.box).to_have_value("two  words ")
    reader.page.keyboard.press("PageUp")
    expect(scrubber).to_have_value("3")
    reader.ready().page.keyboard.press("Escape")
    expect(reader.app.locator(".tg-slides > li")).to_have_count(2)
    expect(reader.ready().press("My deck").main).to_contain_text("Your deck is empty")


def test_a_file_opens_and_exports_and_loads_nothing_by_itself(visit, tmp_path):
    page = visit("deck")
    page.upload("talk.md", TALK.encode())
    expect(page.app.locator(".tg-slides > li")).to_have_count(3)
    pdf = pypdf.PdfReader(io.BytesIO(saved(page.ready(), "PDF")))
    assert [item.title for item in pdf.outline][:2] == [TITLE] * 2
    assert [is_blank(one.images[0].image) for one in pdf.pages] == [False] * 4
    assert pdf.pages[1]["/Annots"][0].get_object()["/A"]["/URI"].endswith("#?text=the&step=2")

    page.ready().upload("asks.md", f"/?tokenizer={tmp_path}&_load={tmp_path}".encode())
    expect(page.app.locator(".tg-slides > li")).to_have_count(1)
    page.ready().app.get_by_role("button", name="PowerPoint").click()
    export = page.app.get_by_role("dialog", name="Export the deck")
    expect(export.get_by_role("button", name="Load it")).to_be_visible()
    export.get_by_role("button", name="Cancel").click()
    expect(page.app.locator(".tg-slides > li")).to_have_count(1)


def test_the_command_makes_powerpoint_that_libreoffice_renders(cli, tmp_path):
    (tmp_path / "talk.md").write_text(TALK, "utf-8")
    done = cli("deck", tmp_path / "talk.md", "--out", tmp_path / "talk.pptx", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "file": str(tmp_path / "talk.pptx"),
        "slides": 4,
        "notes": [],
    }
    first, second, _, question = slides = list(pptx.Presentation(tmp_path / "talk.pptx").slides)
    assert first.shapes.title.text == TITLE
    assert first.notes_slide.notes_text_frame.text == "Ask first."
    _, picture, link = second.shapes
    assert "the" in picture.element.nvPicPr.cNvPr.get("descr")
    assert picture.image.blob != first.shapes[1].image.blob
    address = link.text_frame.paragraphs[0].runs[0].hyperlink.address
    assert address == "https://class.example.org/app/merges#?text=the&step=2"
    assert "How is 1235 cut?" in question.placeholders[1].text

    office = shutil.which("soffice")
    assert office, "LibreOffice is needed: `python3 -m scripts.test` installs it."
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = [office, profile, "--headless", "--convert-to", "pdf", "talk.pptx"]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True)
    rendered = pypdf.PdfReader(tmp_path / "talk.pdf").pages
    for slide, page in zip(slides, rendered, strict=True):
        assert " ".join(page.extract_text().split()).startswith(slide.shapes.title.text)
    assert [is_blank(page.images[0].image) for page in rendered[:3]] == [False] * 3


def test_the_command_makes_a_pdf_of_text_from_bare_links(cli, tmp_path):
    (tmp_path / "talk.md").write_text("/?text=flamingo\n/lesson?topic=numbers\n")
    out = tmp_path / "talk.pdf"
    done = cli("deck", tmp_path / "talk.md", "--out", out, "--address", "https://example.org/a")
    assert done.returncode == 0, done.stderr
    tokens, question = pypdf.PdfReader(out).pages
    assert "flamingo" in tokens.extract_text() and "1235" in question.extract_text()
    (link,) = (one.get_object()["/A"]["/URI"] for one in tokens["/Annots"])
    assert link == "https://example.org/a/#?text=flamingo"


def test_a_slide_whose_picture_is_missing_stops_the_export(cli, tmp_path):
    (tmp_path / "talk.md").write_text("/merges?figure=absent\n")
    done = cli("deck", tmp_path / "talk.md", "--out", tmp_path / "talk.pdf")
    assert done.returncode and "Slide 1: its picture is not on the page" in done.stderr
    assert not (tmp_path / "talk.pdf").exists()


def test_an_animation_is_added_shared_and_exported_at_the_step_that_shows(visit):
    page = visit("merges", text="the")
    expect(page.app.get_by_role("slider", name="Step")).to_have_value("1")
    assert "step=" in page.share()

    page = visit("merges", text="a")
    caption = page.app.locator("figcaption").first
    expect(page.app.get_by_role("button", name="Play")).to_be_visible()
    finished = caption.inner_text()
    add_to_deck(page).click()
    assert "step=" in saved(page.ready(), "Markdown").decode()
    # The first release kept no step for a finished animation.
    for deck in (page, visit("deck", deck="/merges?text=a")):
        (bookmark,) = pypdf.PdfReader(io.BytesIO(saved(deck, "PDF"))).outline
        assert bookmark.title == finished

"""A real site in real browsers. One file, so that only one worker builds it."""

import io
import json
import re
import zipfile
from importlib import resources
from pathlib import Path
from urllib.parse import urlencode

import openpyxl
import pypdf
import pytest
from playwright.sync_api import expect
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from engine.cli.local_server import local_server
from engine.deck.reading import FOLDER, read_deck_file
from engine.files.documents import read_document
from engine.files.source import Source
from engine.lesson.files import read_lesson
from engine.settings import ROOT
from engine.site.folders import read_folder
from engine.site.packs import NEVER_IMPORTED
from engine.site.publishing import publish
from engine.site.web_files import site_files
from pages.menu import PAGES
from pages.ui.messages_editor import CHAT_MODEL
from tests.browser.first_screen import LAPTOP, PHONE, faults_by_view
from tests.browser.site.comparing import differences, every_view, faults, on_both
from tests.browser.test_firefox import SHOWN_IDS, TYPE, firefox  # noqa: F401
from tests.browser.webkit import webkit  # noqa: F401
from tests.files.samples import pdf, pdf_line
from tests.samples import prose
from tests.tokenizers.format_files import sentencepiece_model

pytestmark = pytest.mark.slow

AWKWARD = "Naïve 👩‍👩‍👧 क्षि 12345 "
RUN_OUT_OF_MEMORY = "() => { onmessage = () => { throw new Error('out of memory') } }"


@pytest.fixture(scope="class")
def tabs(new_tab, built_site, regular_tab):
    allowed = {"TOKENGLASS_ALLOW": ",".join(built_site.tokenizers)}
    with local_server(hosted=True, env=allowed) as server:
        on_server = new_tab()
        on_server.page.goto(server.url)
        pages = [on_server.ready().page, regular_tab.page]
        # Other tests look at what is drawn. Laying it out would take most of these tests' time.
        hidden = [page.add_style_tag(content=".tg-page { display: none }") for page in pages]
        yield pages
        hidden[1].evaluate("(style) => style.remove()")
        on_server.page.context.close()


def needs_cl100k(site):
    if "cl100k" not in site.tokenizers:
        pytest.skip("../shared/tiktoken-cache is absent, and cl100k is not downloaded")


def saved(visit, label):
    with visit.page.expect_download() as download:
        visit.page.get_by_role("button", name=label, exact=True).click()
    return Path(download.value.path()).read_bytes()


def test_the_comparison_tells_apart_what_it_should():
    assert not list(differences({"p": [0.50001, "12.3%"]}, {"p": [0.5001, "12.4%"]}))
    right = [300, 0.50001, "12.3%"]
    for wrong in ([301, 0.50001, "12.3%"], [300, 0.5002, "12.3%"], [300, 0.50001, "12.5%"], [300]):
        assert list(differences(right, wrong))
    rows = [["a", 0.9], ["b", 1.00001e-7], ["c", 1e-7]]
    assert not list(differences({"rows": rows}, {"rows": [rows[0], rows[2], rows[1]]}))
    for wrong in (rows[::-1], [*rows[:2], ["d", 1e-7]], [["a", 0.8], rows[2], rows[1]]):
        assert list(differences({"rows": rows}, {"rows": wrong}))
    small = [["a", 2e-7], ["b", 1e-7]]
    assert list(differences({"rows": small}, {"rows": small[::-1]}))
    assert list(differences({"rows": [[1], [2]]}, {"rows": [[2], [1]]}))
    broken = [{"parts": [{"style": "problem", "content": "Oh."}]}]
    assert faults("on both alike", broken, broken)


class TestBothHosts:
    @pytest.mark.parametrize("path", PAGES)
    def test_every_page_and_preset_gives_the_same(self, tabs, regular, path):
        found = []
        for label, server, site in every_view(tabs, path):
            assert {"type": "heading", "level": 1, "words": PAGES[path].question} in site
            found += faults(label, server, site)
        assert not found, "\n".join(found)

    def test_every_step_of_the_lesson_and_slide_of_the_example_deck(self, tabs, regular):
        views = [("lesson", {"topic": step.link, "guess": "1"}) for step in read_lesson().steps]
        views += [
            (slide.page, slide.params)
            for file in FOLDER.glob("*.md")
            for slide in read_deck_file(file).slides
        ]
        found = [one for view in views for one in faults(view, *on_both(tabs, *view))]
        assert not found, "\n".join(found)

    @pytest.mark.parametrize(
        ("path", "changes"),
        [
            ("", {"text": f"{AWKWARD}\r\n<|endoftext|>", "special": "1", "token": "300"}),
            ("merges", {"text": AWKWARD, "tokenizer": "cl100k"}),
            ("trailing-space", {"model": "gpt2"}),
            ("glitch-tokens", {"model": "gpt2"}),
            (
                "",
                {"view": "search", "script": "latin", "pattern": r"^·\w+ing$", "order": "longest"},
            ),
            ("", {"view": "search", "script": "broken", "order": "training"}),
            ("lesson", {"topic": "quiz"}),
            ("train-bpe", {"text": AWKWARD, "split": "pattern", "pattern": r"\p{L}+|\s+(?!\S)"}),
            ("train-bpe", {"text": prose(400), "show_sizes": "1", "beside": "course", "seed": "3"}),
        ],
    )
    def test_a_link_means_the_same(self, tabs, regular, site, path, changes):
        if "tokenizer" in changes:
            needs_cl100k(site)
        assert faults(path, *on_both(tabs, path, changes)) == []

    @pytest.mark.parametrize("kind", ["bert", "t5", "pieces"])
    def test_each_kind_of_tokeniser_gives_the_same(self, tabs, regular, site, kind):
        (name,) = (name for name in site.tokenizers if name.endswith(kind))
        text = {"text": f"Unbelievably, {AWKWARD}ﬁne"}
        views = [
            ("", text | {"token": "300"}),
            *(("", text | {"view": view}) for view in ("pipeline", "chat", "search")),
            ("merges", text | {"show_trees": "1", "show_size": "1"}),
            ("compare", text | {"tokenizer": [name, "course"], "show_vocabularies": "1"}),
            ("numbers", {"show_recut": "1", "show_map": "1"}),
            ("spelling", {}),
            ("languages", {"text": "English: A fine day\nHindi: एक अच्छा दिन"}),
            ("cost", text),
        ]
        found = []
        for path, view in views:
            found += faults(f"/{path} {view}", *on_both(tabs, path, {"tokenizer": name} | view))
        assert not found, "\n".join(found)

    def test_a_chat_template_gives_the_same(self, tabs, regular):
        view = {"tokenizer": CHAT_MODEL, "view": "chat"}
        server, on_site = on_both(tabs, "", view)
        assert "im_start" in json.dumps(on_site)
        for widgets in (server, on_site):  # each host has its own name for a tokeniser's table
            next(props for props in widgets if "table" in props).pop("table")
        assert faults("chat", server, on_site) == []


def test_other_kinds_of_tokeniser_are_fetched_only_when_chosen(visitor, site, named):
    def fetched():
        packs = (path.rpartition("/")[2] for path in site.requests if "/packs/" in path)
        return {name.rpartition("-")[0] for name in packs if name.startswith(("tables", "tokeniz"))}

    visitor.open(site, "merges", text="never picked").ready()
    assert fetched() == {"tables-course-json"}
    assert visitor.follow("", text=AWKWARD, tokenizer="t5").ids() == named("t5").encode(AWKWARD)
    assert fetched() == {"tables-course-json", "tables-t5-zip", "tokenizers"}


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_every_site_has_each_kind_of_tokeniser_in_another_browser(engine, request, site, named):
    file = resources.files("mistral_common") / "data" / "mistral_instruct_tokenizer_240323.model.v3"
    expected = {name: named(name).encode(AWKWARD) for name in ("bert", "t5", CHAT_MODEL)}
    expected["mistral-7b"] = SentencePieceProcessor(model_proto=file.read_bytes()).encode(AWKWARD)
    browser = request.getfixturevalue(engine)
    for name, ids in expected.items():
        browser.open(f"{site.url}/?{urlencode({'tokenizer': name, 'text': AWKWARD})}")
        assert browser.run(SHOWN_IDS) == ",".join(map(str, ids)), name
    assert browser.errors == []


def test_a_sentencepiece_model_is_uploaded(regular):
    regular.follow("", text=AWKWARD, tokenizer="uploaded")
    regular.upload("tokenizer.model", sentencepiece_model())
    expect(regular.answer).to_contain_text("vocabulary of")
    library = SentencePieceProcessor(model_proto=sentencepiece_model())
    assert regular.ready().ids() == library.encode(AWKWARD)
    regular.page.get_by_label("Remove tokenizer.model").click()


def test_the_command_reports_its_folder_and_passes_on_the_licences(site):
    files = read_folder(site.folder)
    del files["tokenglass-site.json"]
    assert site.printed["folder"] == str(site.folder)
    assert site.printed["bytes"] == sum(map(len, files.values()))
    assert any("state no licence" in note for note in site.printed["notes"])
    licences = files["licences.txt"].decode()
    for name in (
        "Pyodide",
        "NumPy",
        "PDFium",
        "segno",
        "plotly.js",
        *(f"tokeniser {n}" for n in site.tokenizers[1:]),
    ):
        assert name in licences


def test_no_library_imports_what_the_site_leaves_out_of_python(site):
    importing = re.compile(rf"^ *(?:import|from) (?:{'|'.join(NEVER_IMPORTED)})\b", re.MULTILINE)
    importers = {
        path
        for pack, files in site.ingredients[1].contents.items()
        for path, data in files.items()
        if pack != "stdlib" and path.endswith(".py") and importing.search(data.decode())
    }
    # These run only in the build and in NumPy's own tests.
    assert importers == {
        "app/pages/hosts/browser/default_views.py",
        "packages/numpy/conftest.py",
        "packages/numpy/testing/_private/utils.py",
    }


def test_a_pdf_is_read_as_the_app_reads_it(regular, site, course):
    regular.follow("cost", source="files").ready()
    assert not any("pypdfium2" in path for path in site.requests)
    for name in ("english-chromium", "hindi-chromium", "hindi-writer", "arabic-chromium"):
        file = ROOT / "tests" / "failing" / f"{name}.pdf"
        count = course.count(read_document(Source.of_path(file)).text)
        regular.upload(file.name, file.read_bytes())
        expect(regular.answer).to_contain_text(f"takes {count:,} tokens")
        regular.page.get_by_label(f"Remove {file.name}").click()
    for data, cause in [
        (pdf(pdf_line(r"\001\003\004 \005\006")), "comes out damaged"),
        (pdf(b""), "may be a scan"),
        (b"%PDF-1.4", "it is damaged"),
    ]:
        regular.upload("a.pdf", data)
        expect(regular.main).to_contain_text(cause)
        regular.page.get_by_label("Remove a.pdf").click()


def test_text_and_tables_are_uploaded_and_stay_on_the_device(regular, site, course):
    regular.follow("cost", source="files")
    book, sheet = openpyxl.Workbook(), io.BytesIO()
    for row in (["prompt"], ["the the"], ["the"], ["the"]):
        book.active.append(row)
    book.save(sheet)
    folder = io.BytesIO()
    with zipfile.ZipFile(folder, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in {".gitignore": "*.log", "a.md": "the the", "b.log": "the"}.items():
            archive.writestr(f"notes/{name}", text)
    russian = "Это обычный русский текст, который сохранён в старой кодировке. " * 3
    for name, data, sentence in [
        ("a.csv", b"id,prompt\n1,the the\n2,the", "2 rows take 3 tokens"),
        ("b.xlsx", sheet.getvalue(), "3 rows take 4 tokens"),
        ("notes.zip", folder.getvalue(), f" {2 + course.count('*.log')} tokens"),
        ("c.txt", russian.encode("cp1251"), f"takes {course.count(russian)} tokens"),
    ]:
        regular.upload(name, data)
        expect(regular.answer).to_contain_text(sentence)
        regular.page.get_by_label(f"Remove {name}").click()
    assert all("/tokenglass/" in path for path in site.requests)


def test_a_log_is_billed_at_recorded_prices(regular):
    regular.follow("cost", source="log", billed_as="gpt-5", tokenizer="course")
    expect(regular.answer).to_contain_text("A prompt cache could reuse")
    expect(regular.page.get_by_text("from genai-prices").first).to_be_visible()


def test_a_tokeniser_alone_gives_a_bias_and_checks_labels(regular, course):
    regular.follow("", view="search", search="the", tokenizer="course")
    expect(regular.main).to_contain_text(f'"{course.encode(" The")[0]}": -100')
    regular.follow("prompt-check", labels="very good, very bad", tokenizer="course")
    expect(regular.main).to_contain_text("start with the same token")


def test_slow_work_stops_and_a_trained_tokeniser_works_on_other_pages(regular):
    regular.follow("train-bpe", merges="7000", source="files")
    words = (
        f"{number * 2654435761:x}".translate(str.maketrans("0123456789", "ghijklmnop"))
        for number in range(40_000)
    )
    regular.upload("slow.txt", " ".join(words).encode())
    regular.page.get_by_role("button", name="Stop", exact=True).click()
    regular.box.press_sequentially(" typed")
    expect(regular.main).to_contain_text("Stopped.")
    assert regular.box.input_value().count(" typed") == 1

    regular.page.get_by_label("Remove slow.txt").click()
    regular.follow("train-bpe", text=prose(60), merges="30")
    file = saved(regular, "Download tokenizer.json")
    library = Tokenizer.from_str(file.decode())
    regular.press("Use it on the other pages").go("Tokens").fill(prose(5))
    assert regular.ids() == library.encode(prose(5)).ids

    regular.follow("", text=prose(8), tokenizer="uploaded").upload("tokenizer.json", file)
    expect(regular.page.locator("[data-token-id]").first).to_be_visible()
    assert regular.ready().ids() == library.encode(prose(8)).ids


@pytest.mark.parametrize(
    "choices",
    [
        {"algorithm": "wordpiece"},
        {"algorithm": "unigram"},
        {"symbols": "characters", "end": "</w>"},
        {"split": "none"},
        {"split": "pattern", "pattern": r" ?\p{L}+"},
    ],
)
def test_each_kind_of_trained_tokeniser_gives_the_librarys_ids(regular, choices):
    regular.follow("train-bpe", text=prose(60), **choices).ready()
    library = Tokenizer.from_str(saved(regular, "Download tokenizer.json").decode())
    regular.press("Use it on the other pages").go("Tokens").fill(text := f"{prose(5)} {AWKWARD}")
    assert regular.ids() == library.encode(text).ids


def test_share_present_downloads_and_the_back_button(regular, site):
    regular.follow("merges", text="lower", step="1")
    assert regular.share().startswith(f"{site.url}/merges#?")
    expect(regular.page.get_by_role("img", name="QR code")).to_be_visible()
    regular.press("Close")
    assert regular.download("PNG").startswith(b"\x89PNG")
    assert b"<svg" in regular.download("SVG")
    dialog = regular.open_downloads()
    dialog.get_by_role("button", name="GIF", exact=True).click()
    expect(dialog).to_contain_text("needs the full app")
    assert dialog.get_by_label("Command", exact=True).input_value().startswith("tokenglass figure")
    regular.press("Close").press("Present")
    expect(regular.page.get_by_role("navigation", name="Pages")).to_be_hidden()
    regular.page.keyboard.press("Escape")
    expect(regular.go("Tokens").box).to_have_value("lower")
    regular.page.go_back()
    expect(regular.page.locator("h1")).to_have_text(PAGES["merges"].question)
    expect(regular.ready().box).to_have_value("lower")


def test_the_teachers_lesson_and_deck_are_published(regular):
    expect(regular.follow("lesson", topic="glossary").main).to_contain_text("own handout")
    pdf = pypdf.PdfReader(io.BytesIO(saved(regular.follow("deck"), "PDF")))
    assert [item.title for item in pdf.outline] == ["Pieces", "Merging"]
    expect(regular.ready().press("PowerPoint").main).to_contain_text("tokenglass deck talk.md")

    heading = regular.press("Present").page.locator(".tg-stage-heading")
    expect(heading).to_have_text("Pieces")
    regular.page.keyboard.press("PageDown")
    expect(heading).to_have_text("Merging")
    expect(regular.ready().box).to_have_value("lower")
    regular.page.keyboard.press("Escape")
    expect(regular.page.locator(".tg-slides > li")).to_have_count(2)


def test_what_needs_the_full_app_says_so_with_the_command(regular):
    expect(regular.follow("merges", tokenizer="xlm-r").problems).to_have_text(
        "The tokeniser 'xlm-r' needs the full app: install Tokenglass and run `tokenglass`."
    )


@pytest.mark.parametrize("window", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_every_page_opens_on_its_result(visitor, site, window):
    visitor.unfolds = False
    visitor.page.set_viewport_size(window)
    assert faults_by_view(visitor.open(site).ready(), [(path, {}) for path in PAGES]) == ""


def test_pages_open_without_python_and_a_phone_has_a_menu(new_tab, site, course, named):
    site.broken.add("packs/pyodide")
    phone = new_tab(width=390, color_scheme="dark")
    assert phone.open(site, text=AWKWARD).ready().ids() == course.encode(AWKWARD)
    assert phone.fill("typed at once").ids() == course.encode("typed at once")
    assert not [path for path in site.requests if "micro" in path or "plotly" in path]
    expect(phone.page.locator("html")).to_have_attribute("data-theme", "dark")

    phone.open(site).ready().press("Open the menu").go("Trailing space")
    expect(phone.page.get_by_role("navigation")).to_be_hidden()
    assert phone.bars() and phone.page.evaluate("document.body.scrollWidth") <= 390
    if "cl100k" in site.tokenizers:
        phone.open(site, text=AWKWARD, tokenizer="cl100k").ready()
        assert phone.ids() == named("cl100k").encode(AWKWARD)
    phone.page.context.close()
    assert phone.errors == []


@pytest.mark.parametrize("path", PAGES)
def test_every_preset_shows_without_python(visitor, site, run_page, path):
    site.broken.add("packs/pyodide")
    visitor.open(site, path).ready()
    assert not [one for one in site.requests if "packs/preset" in one]
    first = run_page(path)
    for label, changes in first.presets.items():
        if all(first.view.defaults.get(name, [None]) == [value] for name, value in changes.items()):
            continue  # the page opens on this one
        before = visitor.open(site, path).ready().main.inner_text()
        assert visitor.press(label).main.inner_text() != before, label
        # The corner may say that Python could not be fetched, which is so.
        expect(visitor.main.locator(".tg-problem:visible")).to_have_count(0)


def test_the_real_models_examples_show_without_python(visitor, site):
    site.broken.add("packs/pyodide")
    visitor.open(site, "trailing-space").ready().press("Opposites").press("Answer:")
    expect(visitor.main).to_contain_text("best guess from ·Yes into")
    visitor.open(site, "embeddings", model="smollm2").ready().press("cat")
    expect(visitor.main).to_contain_text("·dog")


def test_a_failed_fetch_and_a_dead_worker_each_get_a_retry(visitor, site):
    site.broken.add("packs/app")
    visitor.open(site, "merges").ready().box.fill("kept")
    visitor.query(text="kept")  # by now its run has begun, and has cleared the first failure
    expect(visitor.notice).to_contain_text("could not be fetched")
    site.broken.clear()
    expect(visitor.press("Try again").main).to_contain_text("“kept”")

    visitor.page.workers[-1].evaluate(RUN_OUT_OF_MEMORY)
    visitor.box.fill("still kept")
    expect(visitor.notice).to_contain_text("Python has stopped")
    expect(visitor.press("Try again").main).to_contain_text("“still kept”")
    expect(visitor.notice).to_be_empty()
    assert all("out of memory" in error for error in visitor.errors)
    visitor.errors.clear()


def test_a_reload_before_python_has_started_sends_no_text(visitor, site):
    site.broken.add("packs/pyodide")
    visitor.open(site, "").box.fill("secret")
    visitor.query(text="secret")
    site.broken.clear()
    visitor.page.reload()
    expect(visitor.ready().box).to_have_value("secret")
    assert not [path for path in site.requests if "secret" in path]
    visitor.errors.clear()


def test_it_works_offline_and_a_new_build_replaces_the_old(visitor, site):
    visitor.open(site, "merges").until("data-offline-ready").fill("secret").query(text="secret")
    site.requests.clear()
    site.broken.add("/")
    visitor.page.reload()
    expect(visitor.ready().main).to_contain_text("“secret”")
    assert not [path for path in site.requests if "secret" in path or "/tokenglass/" in path]
    visitor.share()
    expect(visitor.app.get_by_role("dialog").get_by_role("img")).to_be_visible()
    assert visitor.open(site, "trailing-space").ready().bars()

    site.broken.clear()
    old = read_folder(site.folder)
    pages, *rest = site.ingredients
    publish(site.folder, site_files([page | {"name": "New"} for page in pages], *rest))
    try:
        site.requests.clear()
        visitor.open(site, "merges", text="new").ready().until("data-offline-ready")
        expect(visitor.page).to_have_title("New · Tokenglass")
        assert not [path for path in site.requests if "packs/pyodide" in path]
        kept = visitor.page.evaluate("caches.keys()")
        (folder,) = (one.name for one in (site.folder / "tokenglass").glob("[0-9a-f]*"))
        assert [folder in name for name in kept if "files" in name] == [True]
    finally:
        publish(site.folder, old)


def test_after_one_visit_every_page_draws_its_charts_offline(visitor, site):
    visitor.open(site, "cost", source="files").ready().upload("a.txt", b"the")
    expect(visitor.until("data-offline-ready").answer).to_contain_text("1 token")
    site.broken.add("/")
    drawn = set()
    for page in PAGES.values():
        visitor.go(page.name)
        for plot in visitor.main.locator(".tg-plot:visible").all():
            expect(plot.locator(".main-svg").first).to_be_visible()
            # Plotly takes a kind of trace that its bundle lacks for a scatter plot.
            assert set(plot.evaluate("(box) => box.data.map((one) => one.type)")) <= {
                "bar",
                "scatter",
            }
            drawn.add(page.path)
    assert drawn >= {"languages", "embeddings"}


def test_keep_all_offline_can_be_tried_again_after_a_stall(visitor, site):
    visitor.page.clock.install()
    visitor.open(site, "").until("data-offline-ready")
    control = visitor.page.locator(".tg-site-offline")
    site.stalled.add("packs/micro-model")
    with visitor.page.expect_response(lambda reply: "packs/micro-model" in reply.url):
        control.get_by_role("button").click()
    visitor.page.clock.run_for(45_000)
    expect(control).to_contain_text("That did not finish.")
    site.stalled.clear()
    control.get_by_role("button").click()
    expect(control).to_have_text("Every page works offline.")


def test_a_prediction_in_firefox_fetches_no_other_model(firefox, site):  # noqa: F811
    firefox.open(f"{site.url}/trailing-space")
    firefox.run(TYPE % json.dumps("Once upon a"))
    firefox.wait_for("document.querySelector('.tg-footer').textContent.includes('Once upon a')")
    assert firefox.errors == []
    weights = {
        path.split("/")[-1].rpartition("-")[0] for path in site.requests if "tensors" in path
    }
    assert weights == {"micro-model-safetensors"}

import json

import pytest
from playwright.sync_api import expect

from engine import limits
from engine.bpe.merge_trace import token_tree
from engine.models.nearness import nearness
from engine.notes import worded
from engine.questions.texts import open_text
from engine.tokenizers.text.clusters import clusters_of
from engine.topics.tokens import reports
from tests.hard_inputs import HARD_INPUTS
from tests.samples import prose, tiny, tiny_json, varied_text

# Reads the chips in the very task that made the edit, so Python can have had no part in them.
PAINT = """(box, text) => {
  box.value = text;
  box.dispatchEvent(new Event("input"));
  const chips = [...document.querySelectorAll("[data-token-id]")];
  return JSON.stringify(chips.map((chip) => +chip.dataset.tokenId));
}"""


def stats(page):
    return page.app.locator(".tg-tokens dd").all_inner_texts()


@pytest.mark.parametrize(("name", "special"), [("course", False), ("gpt2", True)])
def test_the_browser_paints_pythons_ids_on_varied_unicode(visit, named, name, special):
    tokenizer = named(name)
    box = visit(tokenizer=name, special=int(special)).box.element_handle()
    samples = [varied_text(seed, 40) for seed in range(60)]
    # Long enough to be cut into blocks: at line starts, and where there are none, between words.
    samples += ["\n\n".join(prose(40, n) for n in range(18)), prose(800), "a" + prose(800)]
    samples.append(("word " * 300 + "end.\n\n<|endoftext|>") * 3)
    for text in samples:
        assert json.loads(box.evaluate(PAINT, text)) == tokenizer.encode(text, special=special), (
            text
        )


# Python gives smollm2's notes, and the browser must not repeat them.
@pytest.mark.parametrize("name", ["course", "cl100k", "smollm2"])
def test_special_tokens_are_noted_once_and_as_the_report_words_it(visit, named, name):
    tokenizer, page = named(name), visit(tokenizer=name)
    every = "".join(map(tokenizer.piece, sorted(tokenizer.special_ids)))
    shown = page.app.locator(".tg-note:visible", has_text="special token")
    for text in ("a<|endoftext|>", every + prose(800) + every, "<|endoftext|"):
        page.box.element_handle().evaluate(PAINT, text)
        notes = worded(reports.tokens(tokenizer, open_text(text)).notes, "page")
        expect(shown).to_have_text([one for one in notes if "special token" in one])
    page = visit(tokenizer=name, text=every, special=1)
    expect(page.app.locator(".tg-note:visible", has_text="special token")).to_have_count(0)


def test_the_browsers_labels_and_clusters_equal_pythons(visit, course):
    page = visit(text="e\u0301 👩‍👩‍👧 किताब 🇬🇧x")
    sizes = page.app.locator(".tg-pane .tg-cluster").evaluate_all(
        "all => all.map(one => one.querySelectorAll('[data-token-id]').length)"
    )
    assert sizes == [len(cluster.ids) for cluster in clusters_of(course, page.box.input_value())]
    text = varied_text(1, 300)
    labels = page.page.evaluate(
        """async (tokens) => {
          const sheet = document.querySelector("link[href*=tokenglass]").href;
          const { labelOf } = await import(new URL("encoder/labels.js", sheet));
          return tokens.map(labelOf);
        }""",
        [list(course.vocabulary[token_id]) for token_id in [*range(8192), *course.encode(text)]],
    )
    assert labels == [course.label(token_id) for token_id in [*range(8192), *course.encode(text)]]


def test_fast_typing_paste_undo_and_ime_lose_nothing(visit, course):
    page = visit(text="", browser={"permissions": ["clipboard-read", "clipboard-write"]})
    expect(page.answer).to_contain_text("0 tokens")
    typed = "the quick brown fox, " * 3
    page.box.click()
    for delay in (0, 90):  # the slower lets reruns land between keystrokes
        page.page.keyboard.type(typed, delay=delay)
    page.page.evaluate("navigator.clipboard.writeText(' pasted 🦩')")
    page.page.keyboard.press("Control+V")
    expect(page.ready().box).to_have_value(typed * 2 + " pasted 🦩")
    page.page.keyboard.press("Control+Z")
    expect(page.ready().box).to_have_value(typed * 2)

    ime = page.page.context.new_cdp_session(page.page)
    for composing in ("に", "にほ", "にほん"):
        ime.send(
            "Input.imeSetComposition", {"text": composing, "selectionStart": 1, "selectionEnd": 1}
        )
        page.ready()
    ime.send("Input.insertText", {"text": "日本"})
    text = typed * 2 + "日本"
    expect(page.ready().box).to_have_value(text)
    assert page.ids() == course.encode(text)
    count = course.count(text)
    assert stats(page) == [str(count), "128", "132", f"{128 / count:.2f}"]


def test_hover_links_a_chip_to_its_id_and_a_click_opens_its_card(visit, micro):
    page, token = visit(text="cold water"), micro.tokenizer.id_of[b" water"]
    chip = page.app.locator(f"[data-token-id='{token}']")
    chip.hover()
    expect(page.app.locator(".tg-ids .tg-lit")).to_have_text(str(token))
    chip.click()
    card = page.ready().app.locator(".tg-picture").nth(1)
    count, tree = micro.statistics.counts[token], token_tree(micro.tokenizer, token)
    for fact in ("20 77 61 74 65 72", f"{count:,}", f"#{tree.rank}"):
        expect(card).to_contain_text(fact)
    expect(card).to_contain_text(
        micro.tokenizer.label(nearness(micro, token, 8).by_embedding[0][0])
    )
    assert page.ids() == micro.tokenizer.encode("cold water")
    page.query(token=str(token), text="cold water")


def test_hard_inputs_on_the_page(visit, named):
    tab, chosen = visit(), None
    for case, (name, text, ids) in HARD_INPUTS.items():
        named(name)
        if name != chosen:
            tab.follow("", tokenizer=name).ready()
            chosen = name
        page = visit(tokenizer=name, text=text) if "\r" in text else tab.fill(text)
        pane = page.app.locator(".tg-pane").first
        assert page.ids() == ids, case
        if name == "gpt2":
            marks = {" ": "·", "\n": "↵\n", "\r": "␍", "\t": "⇥"}
            assert pane.text_content() == text.translate(str.maketrans(marks)), case
            assert pane.locator("img, s, em, a").count() == 0
        if case == "character split over tokens":
            pane.locator("[data-token-id='99']").hover()
            expect(page.app.locator(".tg-readout")).to_contain_text("id 99 · bytes A6")
        if case == "right-to-left":
            first, last = (
                pane.locator(".tg-chip").nth(index).bounding_box()["x"] for index in (0, -1)
            )
            assert first > last
        if case == "joined script":
            widths = pane.locator(".tg-running").evaluate(
                """line => [line.cloneNode(true).childNodes, [line.textContent]].map((content) => {
                  const copy = Object.assign(line.cloneNode(), {style: "position:absolute"});
                  copy.append(...content);
                  line.after(copy);
                  const width = copy.getBoundingClientRect().width;
                  copy.remove();
                  return width;
                })"""
            )
            assert widths[0] == pytest.approx(widths[1], abs=1.5)  # unjoined letters are wider
        if case == "Windows line end":
            page.box.press("Control+End")
            page.box.press("z")
            assert page.ready().ids() == named(name).encode("x\r\nyz")
        expected = {
            "inserted space": "inserted a space",
            "trailing space dropped": "dropped the trailing space",
            "normaliser moves offsets": "cafe\u0301",
            "unknown token": "[UNK]🦩",
        }
        assert expected.get(case, "") in page.main.text_content(), case

    page = tab.follow("", tokenizer="gpt2").ready().fill("a<|endoftext|>b")
    page.app.get_by_label("Read special tokens").check()
    assert page.ready().ids() == [64, 50256, 65]
    with_half_a_pair = PAINT.replace("= text", "= text + '\\ud83e'")
    assert json.loads(page.box.evaluate(with_half_a_pair, "hi")) == [5303, 4210]
    expect(page.ready().main).to_contain_text("U+FFFD")


def test_a_result_from_python_is_never_shown_as_current_while_stale(visit, named):
    named("bert")
    page = visit(tokenizer="bert", text="old")
    stale = page.box.evaluate(
        """(box) => {
          box.value = "new words";
          box.dispatchEvent(new Event("input"));
          return document.querySelector("[data-token-id]").matches("[data-stale] .tg-result *");
        }"""
    )
    assert stale
    assert page.ready().ids() == named("bert").encode("new words")


def test_long_text_is_counted_whole_and_too_long_text_is_kept(visit, course):
    page, text = visit(), "\n".join(prose(30, n) for n in range(500))
    page.box.evaluate(PAINT, text)
    assert stats(page)[0] == f"{course.count(text):,}"
    assert len(page.ids()) < course.count(text) / 2
    page.app.locator(".tg-pane").first.evaluate("pane => pane.scrollTo(0, 1e9)")
    expect(page.app.locator(".tg-coloured").last.locator(".tg-chip").last).to_be_attached()
    assert page.ids()[-20:] == course.encode(text)[-20:]

    page.box.evaluate(PAINT, "z" * 200_000)
    assert stats(page)[0] == f"{course.count('z' * 200_000):,}"
    page.box.evaluate(PAINT, ("z" * 99 + "\n") * (limits.TEXT_CHARACTERS // 100) + "z")
    expect(page.ready().problems).to_contain_text("over the limit of 1,000,000 characters")
    assert page.box.evaluate("box => box.value.length") == limits.TEXT_CHARACTERS + 1
    assert page.fill("short again").problems.count() == 0


def test_the_folded_views(visit, named, course):
    gpt2, chat_model = named("gpt2"), named("HuggingFaceTB/SmolLM2-135M-Instruct")
    page = visit(text="a naïve cat")
    assert "Ġ" not in page.main.inner_text()
    expect(page.press("Pipeline").main).to_contain_text("in its own alphabet")
    expect(page.main).to_contain_text("3 pre-tokens")

    page.press("Ids to text").app.get_by_label("Also read them with").select_option("gpt2")
    expect(page.main).to_contain_text(gpt2.decode(course.encode("a naïve cat")))
    page.app.get_by_role("textbox", name="Ids").fill(str(course.encode("wait , what ?")))
    expect(page.main).to_contain_text("wait , what ?")
    page.app.get_by_role("textbox", name="Ids").fill("12, x")
    expect(page.problems).to_contain_text("'x' is not a token id")

    page.press("Search the vocabulary").app.get_by_label("Text or id").fill("water")
    expect(page.main).to_contain_text("·WATER")

    expect(page.app.get_by_role("button", name="Chat template")).to_have_count(0)
    page.follow("", text="a naïve cat", view="chat").ready().press(
        "Use SmolLM2-135M-Instruct's tokeniser"
    )
    page.press("Add a message").app.get_by_label("Message 2", exact=True).fill("Meow")
    expect(page.ready().main).to_contain_text("The chat template adds")
    expect(page.app.locator(".tg-marked").first).to_have_text("<|im_start|>")
    assert page.ids() == chat_model.encode("a naïve cat")


def test_an_uploaded_tokenizer_follows_the_visitor_and_nobody_else(visit, hosted_server):
    page = visit(on=hosted_server, tokenizer="uploaded").fill("tapo zebra")
    upload = page.app.locator("input[type=file]")
    upload.set_input_files({"name": "t.json", "mimeType": "text/plain", "buffer": b"{"})
    expect(page.problems).to_contain_text("not a valid tokenizer.json")
    upload.set_input_files(
        {"name": "course", "mimeType": "text/plain", "buffer": tiny_json("ignore-merges").encode()}
    )
    expect(page.answer).to_contain_text("vocabulary of 331")
    assert page.ready().ids() == tiny("ignore-merges").encode("tapo zebra")

    page.go("Merges").app.get_by_role("slider", name="Step").press("End")
    assert page.ids() == tiny("ignore-merges").encode("tapo zebra")
    expect(page.press("Previous step").main).to_contain_text("whole, with no merging")
    link = page.share()
    expect(page.app.get_by_role("dialog")).to_contain_text("leaves out the uploaded tokeniser")
    assert visit(link).ids() == []


def test_typing_reaches_python_only_when_something_reads_the_text(new_visit, server):
    page, sent = new_visit(), []
    page.page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
    page.page.goto(server.url)
    page.ready().fill("la col·lecció ").query(text="la col·lecció ")
    expect(page.app.locator(".tg-footer")).to_contain_text("“la col·lecció ”")
    assert sent
    assert not any(b"lecci" in data for data in sent)
    expect(page.press("Pipeline").main).to_contain_text("5 pre-tokens")
    expect(page.fill("one two").main).to_contain_text("2 pre-tokens")


def test_the_index_page_asks_for_all_that_the_first_paint_needs(visit, server):
    fetched = visit().page.evaluate(
        "performance.getEntriesByType('resource').map((one) => [one.name, one.initiatorType])"
    )
    ours = [(url, asker) for url, asker in fetched if "/tokenglass/" in url]
    assert len(ours) == len(dict(ours)) > 20
    late = [url.rpartition("/")[2] for url, asker in ours if asker in ("script", "fetch")]
    assert late == ["old_browser.js"]  # which the index page names itself


def test_start_here_cuts_its_examples_live_and_leads_to_their_pages(visit, course):
    page = visit()
    card = page.app.locator(".tg-widget-start_here section").last
    card.get_by_role("textbox").fill("bookkeeper")
    expect(card.locator(".tg-chip")).to_have_text(
        list(map(course.label, course.encode("bookkeeper")))
    )
    card.get_by_role("link").click()
    expect(page.app.locator("h1")).to_have_text("Can a model see letters?")
    expect(page.ready().box).to_have_value("bookkeeper")

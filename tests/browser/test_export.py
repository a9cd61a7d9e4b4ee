"""Downloads agree with the page. tests/pages/test_pictures.py holds the page to its data."""

import base64
import csv
import io
import json
import math
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

import tokenglass
from engine.pictures import parts
from engine.pictures.picture import Frame, Picture
from engine.pictures.standalone import html_file
from tests.browser.conftest import Visit
from tests.every_view import PATHS, link_of, views_of
from tests.visitor import Visitor

SVG = "{http://www.w3.org/2000/svg}"
FIND_FAULTS = (Path(__file__).parent / "figure_faults.js").read_text("utf-8").rstrip(";\n")
# The widest and the narrowest. The other three lie between them.
SIZES = ["slide", "column"]
A_POINT_INSIDE = """(plot, {x, y, width, height}) =>
  [...plot.querySelectorAll(".point, .tg-point")]
  .map((point) => point.getBoundingClientRect())
  .map((box) => [box.x + box.width / 2, box.y + box.height / 2])
  .find(([left, top]) => Math.hypot((left - x) / width - 0.5, (top - y) / height - 0.5) < 0.4)"""
MIXED = "Hello world, مرحبا means Hello in Arabic"
THREE_SCRIPTS = "مرحبا بالعالم नमस्ते दुनिया hello"


def texts_of(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def words_of(svg):
    return " ".join(texts_of(svg))


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def faults_in(page, sizes=SIZES):
    found = page.page.evaluate(FIND_FAULTS, {"sizes": sizes, "skipped": []})
    assert found
    return [fault for picture in found.values() for fault in picture["faults"]]


def render(page, **choices):
    url = page.page.evaluate(
        """async (choices) => (await tokenglassPictures.exports())
          .toDataUrl(await tokenglassPictures.chosenPicture().render(choices))""",
        choices,
    )
    return base64.b64decode(url.partition(",")[2])


def drag_over(page, plot):
    """Zooms in on most of its right half. Gives the box of its plotting area."""
    plot.scroll_into_view_if_needed()
    area, mouse = plot.locator(".nsewdrag").bounding_box(), page.page.mouse

    def place(across, down):
        return area["x"] + across * area["width"], area["y"] + down * area["height"]

    mouse.move(*place(0.5, 0.15))
    mouse.down()
    mouse.move(*place(0.9, 0.8), steps=3)
    mouse.up()
    return area


def is_same_cell(written, cell):
    if isinstance(cell, bool):
        return written.lstrip("'") == str(cell).lower()
    if isinstance(cell, int | float):
        # A model's last digits depend on what it has cached.
        return math.isclose(float(written), cell, rel_tol=1e-3 if isinstance(cell, float) else 0)
    return parts.plain(cell) in (written, written[1:]) or isinstance(cell, list)


@pytest.fixture(scope="module")
def tab(server, spare_tabs):
    """One for all pages, as when a deck is exported."""
    tabs = spare_tabs[server.url]
    page = Visit(tabs.take(reduced_motion="reduce"))
    page.page.goto(server.url)
    assert page.ready().errors == []
    yield page
    page.leave()
    tabs.give_back(page.page)


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path or "tokens")
def test_every_picture_downloads_as_it_is_drawn(run_page, tab, path):
    faults, checked, sent = [], [], set()
    earlier_errors = len(tab.errors)
    for shown in views_of(Visitor(), path):
        if sent and {json.dumps(props) for props in shown.pictures.values()} <= sent:
            continue
        sent |= {json.dumps(props) for props in shown.pictures.values()}
        tab.follow(path, **link_of(shown)).ready()
        found = tab.page.evaluate(FIND_FAULTS, {"sizes": SIZES, "skipped": checked})
        checked += found
        for name, picture in found.items():
            faults += [f"{name} | {fault}" for fault in picture["faults"]]
            if props := shown.pictures.get(picture["key"]):
                frames = [Frame(**frame) for frame in props["frames"]] or [Frame([])]
                whole = Picture([], [], "", **props["table"], frames=frames)
                assert len(picture["tables"]) == len(frames)
                for step, table in enumerate(picture["tables"]):
                    columns, *rows = csv.reader(io.StringIO(table.removeprefix("\ufeff")))
                    still = whole.at(step)
                    assert [name.lstrip("'") for name in columns] == still.columns
                    assert len(rows) == len(still.rows)
                    for place, written in enumerate(rows):
                        # Rows ranked by a model's last digits may change places with a neighbour.
                        is_scored = any(isinstance(cell, float) for cell in still.rows[place])
                        reach = 3 if is_scored else 0
                        nearby = [still.rows[place]]
                        nearby += still.rows[max(place - reach, 0) : place + reach + 1]
                        is_there = any(all(map(is_same_cell, written, row)) for row in nearby)
                        assert is_there, (name, step, written, still.rows[place])
    assert checked
    assert (faults, tab.errors[earlier_errors:]) == ([], [])


def test_the_dialogs_choices_shape_the_file_and_live_in_the_link(visit):
    page = visit("trailing-space", browser={"permissions": ["clipboard-read", "clipboard-write"]})
    dialog = page.open_downloads()
    light, _ = page.save("PNG")
    dialog.get_by_label("Size").select_option("column")
    dialog.get_by_label("Colours").select_option("dark")
    dialog.get_by_label("Title").fill("My <own> title")
    dialog.get_by_label("Footer").uncheck()
    dialog.get_by_label("Transparent background").check()
    last_panel = dialog.locator("fieldset label").last
    last_panel.get_by_role("checkbox").uncheck()
    dark, png = page.save("PNG")
    assert light.endswith("-light.png")
    assert dark == "tokenglass-my-own-title-column-dark-transparent.png"
    image = Image.open(io.BytesIO(png))
    assert (image.width, round(image.info["dpi"][0]), image.getpixel((2, 2))[3]) == (1980, 600, 0)

    _, svg = page.save("SVG")
    assert ElementTree.fromstring(svg).get("width") == "3.3in"
    assert "My <own> title" in texts_of(svg)
    assert not {"Tokenglass", last_panel.inner_text()} & set(texts_of(svg))
    preview = dialog.locator("img:not([aria-busy])")
    assert preview.evaluate("async ({src}) => (await fetch(src)).text()") == svg.decode()
    dialog.get_by_role("button", name="Copy image").click()
    expect(dialog.get_by_role("status")).to_have_text("Image copied.")
    pasted = "async () => (await navigator.clipboard.read())[0].types"
    assert page.page.evaluate(pasted) == ["image/png"]

    link = dialog.get_by_label("Command").input_value().split('"')[1]
    reader = visit(link)
    assert render(reader) == svg

    # The page and Present show the same title and panels, until another text outdates the title.
    picture = reader.app.locator(".tg-picture[data-main]")
    panels = dialog.locator("fieldset label").count() - 1
    for move_on in (lambda: reader.press("Present"), lambda: reader.fill("Once upon a")):
        expect(picture.locator("figcaption")).to_have_text("My <own> title")
        expect(picture.locator("[data-panel]")).to_have_count(panels)
        move_on()
    expect(picture.locator("figcaption")).not_to_have_text("My <own> title")
    reader.press("Reset picture")
    expect(picture.locator("[data-panel]")).to_have_count(panels + 1)


def test_a_zoom_a_hidden_series_and_a_pin_reach_downloads_and_links(visit):
    page = visit("glitch-tokens")
    plot = page.app.locator(".tg-picture[data-main] .tg-plot")
    whole = page.plots()[0]["layout"]["xaxis"]["range"]
    hidden = page.plots()[0]["data"][1]
    plot.locator(".legendtoggle").nth(1).click()
    page.page.wait_for_url(re.compile("hide="))

    area, mouse = drag_over(page, plot), page.page.mouse
    zoomed = page.ready().plots()[0]["layout"]["xaxis"]["range"]
    assert whole[0] < zoomed[0] < zoomed[1] < whole[1]

    # Or Plotly would take the drag and the click for a double click.
    page.page.wait_for_timeout(400)
    point = plot.evaluate(A_POINT_INSIDE, area)
    mouse.move(*point, steps=2)
    plot.locator(".hovertext").wait_for()
    mouse.click(*point)
    page.page.wait_for_url(re.compile("pin=.*token=|token=.*pin="))
    assert page.ready().plots()[0]["layout"]["xaxis"]["range"] == zoomed
    still_drawn = plot.locator(".scatterlayer :is(.point, .tg-point)").count()

    reader = visit(page.share())
    assert reader.plots()[0]["layout"]["xaxis"]["range"] == zoomed
    assert reader.plots()[0]["data"][1]["visible"] == "legendonly"
    rows = {row["id"]: row for row in rows_of(render(reader, format="csv"))}
    picked = rows[reader.query()["token"]]
    assert picked["in the picture"] == "yes"
    assert rows[str(hidden["customdata"][0][0])]["in the picture"] == "no"
    svg = render(reader)
    assert picked["token"].lstrip("'") in texts_of(svg)
    assert "Zoomed in · Hidden: " in words_of(svg)
    assert hidden["name"] not in texts_of(svg)
    drawn = sum(row["in the picture"] == "yes" for row in rows.values())
    assert 0 < drawn < len(rows)
    in_the_file = len(re.findall(b'class="(?:tg-)?point"', svg))
    assert in_the_file == pytest.approx(drawn, abs=250)  # with the small series
    assert still_drawn == pytest.approx(drawn, abs=250)

    reader.press("Reset plot")
    assert reader.plots()[0]["layout"]["xaxis"]["range"] == whole


def test_a_crowded_plot_zooms_with_a_token_ringed_and_another_model_starts_whole(visit):
    page = visit("embeddings", token=3386, pin="map:3386")
    whole = page.plots()[0]["layout"]["xaxis"]["range"]
    drag_over(page, page.app.locator(".tg-plot").first)
    page.page.wait_for_url(re.compile("zoom="))
    zoomed = page.ready().plots()[0]["layout"]["xaxis"]["range"]
    assert whole[0] < zoomed[0] < zoomed[1] < whole[1]

    page.app.get_by_label("Model", exact=True).select_option(label="Another…")
    page.page.keyboard.type("assets/micro\n")
    assert not {"token", "zoom", "pin"} & page.ready().query(model="assets/micro").keys()
    # A ring at the edge pads the axis a little.
    assert page.plots()[0]["layout"]["xaxis"]["range"] == pytest.approx(whole, abs=0.1)


def test_png_in_both_themes_and_text_that_stays_text(visit, course):
    text = "=1-@ <b>&\x01 🦩 07 مرحبا"
    page = visit(text=text)
    for theme, paper in (("light", (255, 255, 255)), ("dark", (15, 20, 28))):
        image = Image.open(io.BytesIO(page.download("PNG", theme=theme))).convert("RGB")
        assert (image.size, image.getpixel((5, 5))) == ((1920, 1080), paper)
        assert len(image.getcolors(2**24)) > 200
    words = words_of(page.download("SVG"))
    assert all(part in words for part in ("<b>&‹U+0001›", "🦩", "مرحبا", "Tokeniser: course"))

    data = page.download("CSV")
    assert data.startswith(b"\xef\xbb\xbf")
    rows = rows_of(data)
    assert [int(row["id"]) for row in rows] == course.encode(text)
    assert b"".join(bytes.fromhex(row["bytes"][2:]) for row in rows) == text.encode()
    assert [row["token"] for row in rows[:4]] == ["'=", "'1", "'-", "'@"]


def test_tokens_keeps_its_outline_its_ids_and_its_least_type(visit, course):
    ids = course.encode("the cat and the dog")
    page = visit(text="the cat and the dog", token=ids[1], ids_under=1)
    assert page.app.locator(".tg-numbered > small").all_inner_texts() == [str(id) for id in ids]
    drawing = ElementTree.fromstring(render(page))
    outline = drawing.findall(f"{SVG}g")[1].find(f"{SVG}rect").attrib
    places = {text.text: text.attrib for text in drawing.iter(f"{SVG}text")}
    token, number = places["·cat"], places[str(ids[1])]
    assert float(outline["x"]) + float(outline["width"]) / 2 == pytest.approx(
        float(token["x"]), abs=1
    )
    assert float(number["x"]) == pytest.approx(float(token["x"]), abs=1)
    assert float(number["y"]) > float(token["y"])

    page.fill("All work and no play. " * 200)
    for size in ("slide", "square", "column"):
        svg = render(page, size=size)
        drawn = int(re.search(r"The first (\d+) of", words_of(svg))[1])
        assert sum(text.isdigit() for text in texts_of(svg)) == drawn
    assert ElementTree.fromstring(render(page)).get("viewBox") == "0 0 1920 1080"


def test_text_in_two_directions_is_not_overprinted(visit, named):
    named("bert")
    page = visit(text=MIXED, tokenizer="bert")
    assert faults_in(page, ["slide", "4:3", "square", "column", "page"]) == []


@pytest.mark.parametrize("text", [MIXED, THREE_SCRIPTS, "नमस्ते दुनिया Привет, Γειά σου สวัสดี"])
def test_a_second_renderer_draws_the_svg_as_the_browser_does(visit, text):
    page = visit(text=text)
    theirs = subprocess.run("rsvg-convert", input=render(page), capture_output=True, check=True)
    assert theirs.stderr == b""

    def darkness(png):
        """Of each square of 12 pixels, which forgives a renderer's own smoothing."""
        return np.asarray(Image.open(io.BytesIO(png)).convert("L").reduce(12), float)

    difference = abs(darkness(theirs.stdout) - darkness(render(page, format="png")))
    assert (difference > 40).sum() < 10


@pytest.mark.parametrize("font", ["serif", "monospace"])
def test_a_footer_in_three_scripts_is_not_overprinted_in_other_fonts(visit, font):
    drawing = ElementTree.fromstring(render(visit(text=THREE_SCRIPTS)))
    texts = list(drawing.iter(f"{SVG}text"))
    footer = [text for text in texts if text.get("y") == texts[-1].get("y")]
    assert THREE_SCRIPTS in " ".join(text.text for text in footer)

    def inked_columns(text):
        alone = ElementTree.Element(drawing.tag, drawing.attrib)
        ElementTree.SubElement(
            alone, text.tag, text.attrib | {"font-family": font}
        ).text = text.text
        png = subprocess.check_output("rsvg-convert", input=ElementTree.tostring(alone))
        left, _, right, _ = Image.open(io.BytesIO(png)).getbbox()
        return left, right

    edges = [edge for span in sorted(map(inked_columns, footer)) for edge in span]
    assert edges == sorted(edges)


def test_an_animation_downloads_as_a_gif(visit):
    page = visit("merges", text="teapot", step=2)
    steps = int(page.app.get_by_role("slider", name="Step").get_attribute("max")) + 1
    page.open_downloads()
    name, data = page.save("GIF")
    gif = Image.open(io.BytesIO(data))
    assert (name[-10:], gif.size, gif.n_frames) == ("-light.gif", (1280, 720), steps)


def test_pictures_draw_in_a_file_and_in_a_notebook_with_no_network(new_visit, tmp_path):
    page = new_visit().page
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    hostile = "</div><script>alert(1)</script> $title"
    plotted = tokenglass.merges("teapot")
    report = tmp_path / "report.html"
    report.write_text(html_file(hostile, [parts.text(hostile), plotted._picture]), "utf-8")
    page.goto(report.as_uri())
    expect(page.locator(".tg-plot .main-svg").first).to_be_visible()
    assert page.locator("h1, .tg-plain").all_inner_texts() == [hostile, hostile]
    page.get_by_role("button", name="Download").click()
    expect(page.locator(".tg-preview img:not([aria-busy])")).to_be_visible()

    result = tokenglass.predict("Once upon a")
    report.write_text(f"<meta charset=utf-8>{result._repr_html_()}", "utf-8")
    page.reload()
    inside = page.frame_locator("iframe")
    expect(inside.locator("figcaption")).to_have_text(result.title)
    expect(inside.locator(".tg-bars")).to_have_count(2)
    page.wait_for_function(
        "() => frames[0].document.documentElement.scrollHeight === frames[0].innerHeight"
    )
    assert set(requests) <= {"file", "blob", "data"}


def test_share_warns_of_trust_and_points_a_laptop_to_hosting(visit):
    page = visit(tokenizer="assets/micro").press("Load it")
    page.share()
    dialog = page.app.get_by_role("dialog")
    expect(dialog).to_contain_text("asked whether to trust it and load assets/micro")
    dialog.get_by_text("How to give a class a link").click()
    expect(dialog.get_by_text("tokenglass site --out DIR")).to_be_visible()
    prose, step = (dialog.locator(f".tg-hosting {tag}").first.bounding_box() for tag in ("p", "li"))
    assert step["x"] - prose["x"] >= 20  # the step's number stands in this gap


def test_the_figure_command_saves_a_links_picture(cli, tmp_path):
    link = "https://class.invalid/~/+/merges?text=teapot&step=1&figure_size=square"
    done = cli("figure", link, "--out", tmp_path / "a.pdf", "--size", "column", "--title", "Tea")
    assert done.returncode == 0, done.stderr
    assert b"/Subtype /Image" not in (tmp_path / "a.pdf").read_bytes()
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    assert page.mediabox.width == pytest.approx(3.3 * 72, abs=0.5)
    assert page.extract_text().startswith("Tea")

    assert cli("figure", link, "--out", tmp_path / "a.svg").returncode == 0
    svg = (tmp_path / "a.svg").read_bytes()
    assert ElementTree.fromstring(svg).get("viewBox") == "0 0 1080 1080"
    assert "6 bytes" in words_of(svg)


def test_the_figure_command_reads_no_path_unasked(cli, tmp_path):
    done = cli("figure", "/?tokenizer=assets/micro", "--out", tmp_path / "a.png")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "--load" in done.stderr

"""Pictures in Present and in downloads. `python -m scripts.sweep_pictures` checks them all."""

import io
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from engine.pictures import plots
from engine.pictures.picture import Picture
from engine.pictures.scatter import RING, marker
from engine.pictures.standalone import html_file
from scripts.sweep_pictures import LONG, PATHS, View, sweep, views_of

pytestmark = pytest.mark.slow

# For each list of the slide, the text that it keeps.
LISTS_ON_A_SLIDE = """async ([key, selector]) => {
  const picture = tokenglassPictures.pictures().find((one) => one.key === key);
  const items = (holder) => [...holder.querySelectorAll(selector)].map(
    (list) => [...list.children].map((item) => item.textContent));
  const { withSheet } = await tokenglassPictures.exports();
  return [items(picture.body), await withSheet(picture, {}, ({ body }) => items(body))];
}"""


def sample(count, seed):
    """Choose one view of each of a few pages. GPT-2 is left out, since it needs a download."""
    chance = random.Random(seed)
    return [
        chance.choice([view for view in views_of(path) if view.name != "GPT-2"])
        for path in chance.sample(PATHS, count)
    ]


def test_a_seeded_sample_of_the_sweep_has_no_fault(visit):
    swept = list(sweep(visit(browser={"reduced_motion": "reduce"}).page, sample(4, seed=1)))
    assert len(swept) >= 4
    assert [(one.name, one.faults) for one in swept if one.faults] == []
    sizes = {ElementTree.fromstring(one.images["svg"]).get("viewBox") for one in swept}
    assert sizes == {"0 0 1920 1080"}


def test_the_sweep_notices_small_clipped_and_overprinted_text(visit):
    page = visit().page
    page.add_style_tag(
        content="""
        .tg-sheet .tg-legend { font-size: 9px !important }
        .tg-sheet-title { margin-left: -200px }
        html[data-present] .tg-ids span { position: absolute }"""
    )
    (swept,) = sweep(page, [View("", "default", {"text": ["one two"]})])
    for fault in ("its type is 9.0 px", "is clipped", "overprints"):
        assert fault in " ".join(swept.faults)


def test_a_letter_of_many_tokens_keeps_the_least_type(visit):
    swept = sweep(visit().page, [View("spelling", "Hindi", {"text": ["राजधानी"]})])
    assert [one.faults for one in swept if one.key == "words"] == [[]]


def test_a_long_prompt_is_shortened_from_its_start(visit):
    page = visit("trailing-space", text=LONG.replace("colour", "extraordinarily colourful thing"))
    page.page.add_style_tag(content=".tg-sheet .tg-chips { font-size: 60px }")
    whole, fitted = page.page.evaluate(LISTS_ON_A_SLIDE, ["distributions", ".tg-chips"])
    assert fitted[1][-1] == "·"
    for before, (gap, *kept) in zip(whole, fitted, strict=True):
        assert (gap, kept) == ("…", before[-len(kept) :])


def test_languages_that_are_compared_keep_the_same_share_of_their_text(visit):
    page = visit("languages", show_text=1)
    whole, fitted = page.page.evaluate(LISTS_ON_A_SLIDE, ["passage", ".tg-coloured"])
    shares = [(len(kept) - 1) / len(before) for before, kept in zip(whole, fitted, strict=True)]
    assert len(shares) > 5
    assert max(shares) - min(shares) < 0.05 < min(shares) < max(shares) < 1


def test_the_merges_of_a_short_word_fill_the_screen_on_one_line(visit):
    screen = {"width": 1024, "height": 768}
    page = visit("merges", text="teapots", step=1, present=1, browser=screen)
    chips = [
        one.bounding_box() for one in page.app.locator("[data-shown] .tg-stage .tg-chip").all()
    ]
    assert len({chip["y"] for chip in chips}) == 1
    assert chips[-1]["x"] + chips[-1]["width"] > 0.75 * screen["width"]


def opened_plot(new_visit, tmp_path, data, layout, **options):
    plot = plots.plot(data, layout | {"showlegend": False}, description="A plot", **options)
    file = tmp_path / "plot.html"
    file.write_text(html_file("A plot", [Picture(["A plot"], [plot], "", [], [])]), "utf-8")
    page = new_visit(600, 600).page
    page.goto(file.as_uri())
    expect(page.locator(".tg-plot[data-watched]")).to_be_visible()
    return page.locator(".tg-plot")


def test_a_ring_and_a_small_series_lie_over_a_crowd_drawn_with_webgl(new_visit, tmp_path):
    x, y = np.indices((150, 100)).reshape(2, -1).tolist()
    series = [
        {"x": x, "y": y, "marker": marker(plots.GREY, 14)},
        {"x": [50], "y": [50], "marker": marker(plots.RED, 10)},
        {"x": [100], "y": [50], "marker": RING},
    ]
    data = [{"type": "scatter", "mode": "markers", **one} for one in series]
    plot = opened_plot(new_visit, tmp_path, data, {})
    expect(plot.locator("canvas").first).to_be_attached()
    pixels = np.asarray(Image.open(io.BytesIO(plot.screenshot())).convert("RGB"), int)
    for colour in (plots.GREY, plots.RED, plots.ORANGE):
        wanted = list(bytes.fromhex(colour[1:]))
        assert (abs(pixels - wanted).max(axis=-1) < 12).sum() > 20, colour


def test_a_long_axis_title_wraps_in_a_low_plot(new_visit, tmp_path):
    layout = {"yaxis": plots.axis("Second principal component (3.7%)")}
    data = [{"type": "scatter", "x": [1, 2], "y": [1, 2]}]
    plot = opened_plot(new_visit, tmp_path, data, layout, height=11)
    frame, title = plot.bounding_box(), plot.locator(".ytitle").bounding_box()
    assert frame["x"] - 1 <= title["x"]
    assert frame["y"] <= title["y"] < title["y"] + title["height"] <= frame["y"] + frame["height"]

import csv
import io
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

SVG = "{http://www.w3.org/2000/svg}"

# Pairs of texts that overlap, and texts that leave the slide.
FAULTS = """() => {
  const slide = document.querySelector("svg").getBoundingClientRect();
  const texts = [...document.querySelectorAll("text")].filter((one) => one.textContent.trim());
  const faults = [];
  texts.forEach((text, place) => {
    const { left, top, right, bottom } = text.getBoundingClientRect();
    const outside = left < 0 || top < 0 || right > slide.right || bottom > slide.bottom;
    if (outside) faults.push(text.textContent);
    // In this text's own coordinates, so that slanted labels are judged by their true shape.
    const [a, toOwn] = [text.getBBox(), text.getScreenCTM().inverse()];
    for (const other of texts.slice(0, place)) {
      const [b, move] = [other.getBBox(), toOwn.multiply(other.getScreenCTM())];
      const corners = [[b.x, b.y], [b.x + b.width, b.y + b.height]];
      const [p, q] = corners.map(([x, y]) => new DOMPoint(x, y).matrixTransform(move));
      const shared = (axis, size) =>
        Math.min(a[axis] + size, Math.max(p[axis], q[axis])) -
        Math.max(a[axis], Math.min(p[axis], q[axis]));
      if (shared("x", a.width) > 4 && shared("y", a.height) > Math.min(a.height, b.height) / 3) {
        faults.push([text.textContent, other.textContent]);
      }
    }
  });
  return faults;
}"""


def words_of(svg):
    return " ".join(
        "".join(text.itertext()) for text in ElementTree.fromstring(svg).iter(f"{SVG}text")
    )


@pytest.mark.parametrize(
    ("path", "view"),
    [
        ("", {"token": 4001, "view": "pipeline"}),
        ("merges", {"step": 4}),
        ("trailing-space", {}),
        ("glitch-tokens", {}),
        ("compare", {}),
        ("train-bpe", {}),
        ("cost", {}),
        ("numbers", {}),
        ("spelling", {}),
        ("languages", {}),
        ("prompt-check", {}),
        ("trailing-space", {"view": "cut"}),
        ("lesson", {"guess": 1}),
    ],
)
def test_every_picture_exports_as_a_slide_that_stands_alone(visit, new_visit, path, view):
    page, viewer = visit(path, **view), new_visit(width=1920, height=1080).page
    pictures = page.app.locator(".tg-picture:visible")
    assert pictures.count() > 0
    for place in range(pictures.count()):
        svg = page.download("SVG", place)
        root = ElementTree.fromstring(svg)
        assert float(root.get("width")) >= 1920
        assert float(root.get("height")) >= 1080
        assert not re.search(rb"<(image|foreignObject|script)", svg)
        assert (
            root.find(f"{SVG}title").text
            == pictures.nth(place).locator("figcaption").text_content()
        )
        assert pictures.nth(place).locator(".tg-footer").inner_text()[:16] in words_of(svg)
        viewer.set_content(f"<body style='margin:0'>{svg.decode()}")
        assert viewer.evaluate(FAULTS) == []
        assert len(page.download("CSV", place).splitlines()) > 1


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
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [int(row["id"]) for row in rows] == course.encode(text)
    assert b"".join(bytes.fromhex(row["bytes"][2:]) for row in rows) == text.encode()
    assert [row["token"] for row in rows[:4]] == ["'=", "'1", "'-", "'@"]


@pytest.mark.parametrize(("kind", "start"), [("svg", b"<svg"), ("pdf", b"%PDF")])
def test_the_figure_command_saves_a_links_main_picture(cli, tmp_path, kind, start):
    out = tmp_path / f"talk.{kind}"
    done = cli("figure", "https://class.invalid/~/+/merges?text=teapot&step=1", "--out", out)
    assert done.returncode == 0, done.stderr
    assert out.read_bytes().startswith(start)
    if kind == "svg":
        assert "giving 6 bytes" in words_of(out.read_bytes())
    else:
        assert b"/Subtype /Image" not in out.read_bytes()


def test_the_figure_command_reads_no_path_unasked(cli, tmp_path):
    done = cli("figure", "/?tokenizer=assets/micro", "--out", tmp_path / "a.png")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "--load" in done.stderr

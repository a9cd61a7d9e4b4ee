"""Put the slides that the browser has drawn into a PowerPoint file."""

import io
from typing import Any

import pptx
from PIL import Image
from pptx.enum.text import PP_ALIGN
from pptx.presentation import Presentation
from pptx.util import Pt

from ..errors import TokenglassError
from ..progress import Progress, ignore_progress
from .drawn import DAMAGED, DrawnDeck, DrawnSlide

# In points: a 16:9 slide of the usual size, with its title, its picture and its link from top down.
_WIDTH = 960
_HEIGHT = 540
_MARGIN = 30
_TITLE_BOX = (_MARGIN, 12, _WIDTH - 2 * _MARGIN, 68)
_BODY_BOX = (_MARGIN, 82, _WIDTH - 2 * _MARGIN, 434)
_LINK_BOX = (_MARGIN, 514, _WIDTH - 2 * _MARGIN, 22)
_TITLE_SIZE = 26
_LONG_TITLE_SIZE = 20
_LONG_TITLE_CHARACTERS = 120
_BODY_SIZE = 22
_LINK_SIZE = 11
# The places of two layouts in the library's own template.
_TITLE_AND_TEXT = 1
_TITLE_ONLY = 5


def powerpoint(deck: DrawnDeck, progress: Progress = ignore_progress) -> bytes:
    """Make a PowerPoint file with a slide for each of the deck's, and give its bytes."""
    talk = pptx.Presentation()
    talk.slide_width, talk.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
    about = talk.core_properties
    about.title, about.comments, about.last_modified_by = deck.title[:255], "", "Tokenglass"
    _lay_out_template(talk)
    for done, slide in enumerate(deck.slides):
        progress("Adding slides", done, len(deck.slides))
        _add_slide(talk, slide)
    file = io.BytesIO()
    talk.save(file)
    return file.getvalue()


def _lay_out_template(talk: Presentation) -> None:
    """Widen the template's 4:3 master, not each slide, so that the slides are easy to restyle."""
    widening = _WIDTH / 720
    title, body, *footers = talk.slide_master.placeholders
    for shape, box in ((title, _TITLE_BOX), (body, _BODY_BOX)):
        shape.left, shape.top, shape.width, shape.height = map(Pt, box)
    for shape in footers:
        shape.left, shape.width = round(shape.left * widening), round(shape.width * widening)


def _add_slide(talk: Presentation, drawn: DrawnSlide) -> None:
    slide = talk.slides.add_slide(
        talk.slide_layouts[_TITLE_ONLY if drawn.image else _TITLE_AND_TEXT]
    )
    is_long = len(drawn.title) > _LONG_TITLE_CHARACTERS
    _write(slide.shapes.title, drawn.title, _LONG_TITLE_SIZE if is_long else _TITLE_SIZE, bold=True)
    if drawn.image:
        _add_picture(slide, drawn)
    else:
        _write(slide.placeholders[1], drawn.description, _BODY_SIZE)
    if drawn.link.startswith(("http://", "https://")):
        box = slide.shapes.add_textbox(*map(Pt, _LINK_BOX))
        _write(box, "Open the live view", _LINK_SIZE)
        box.text_frame.paragraphs[0].runs[0].hyperlink.address = drawn.link
    if drawn.notes:
        slide.notes_slide.notes_text_frame.text = drawn.notes


def _write(shape: Any, words: str, size: int, *, bold: bool = False) -> None:
    shape.text_frame.word_wrap = True
    shape.text_frame.text = words
    for paragraph in shape.text_frame.paragraphs:
        paragraph.alignment = PP_ALIGN.LEFT
        for run in paragraph.runs:
            run.font.size, run.font.bold = Pt(size), bold


def _add_picture(slide: Any, drawn: DrawnSlide) -> None:
    try:
        # Only its header is read, here and by the library.
        width, height = Image.open(io.BytesIO(drawn.image), formats=["PNG"]).size
    except (OSError, Image.DecompressionBombError) as error:
        raise TokenglassError(DAMAGED) from error
    left, top, room_across, room_down = _BODY_BOX
    scale = min(room_across / width, room_down / height)
    box = (left + (room_across - width * scale) / 2, top, width * scale, height * scale)
    picture = slide.shapes.add_picture(io.BytesIO(drawn.image), *map(Pt, box))
    picture.name = "Figure"
    # The library has no property for alternative text.
    picture.element.nvPicPr.cNvPr.set("descr", drawn.description)

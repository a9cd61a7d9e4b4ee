import gzip
import io
import json
from dataclasses import replace
from datetime import datetime

import pytest

from engine import limits
from engine.errors import TokenglassError
from engine.files.documents import read_document
from engine.files.pdf_text import _in_reading_order
from engine.files.source import HOSTED, Source
from engine.files.tables import is_table, open_table
from tests.files.samples import cells_under, excel, parquet, pdf, pdf_line, read_table

TWO_PAGES = pdf(pdf_line("The ferry leaves at 7:45."), b"", pdf_line("Be early."))


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.PDF", TWO_PAGES), ("standard input", TWO_PAGES), ("a.pdf.gz", gzip.compress(TWO_PAGES))],
    ids=["named", "unnamed", "packed"],
)
def test_a_pdf_gives_its_text_and_says_which_pages_have_none(name, data):
    file = read_document(Source(name, data))
    assert file.text == "The ferry leaves at 7:45.\nBe early."
    assert file.how_read == "PDF; the text of 3 pages; 1 with no text, perhaps scanned"


@pytest.mark.parametrize("text", ["Pick a b c d or x y z.", "1 2 3 4 5 6 7 8", "Is a + b = c - d?"])
def test_a_few_lone_letters_are_not_taken_for_letter_spacing(text):
    assert read_document(Source("a.pdf", pdf(pdf_line(text)))).text == text


def test_a_word_file_gives_paragraphs_tables_and_tracked_insertions():
    import docx
    from docx.oxml import OxmlElement

    document, saved = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("Grüße\taus ")
    inserted = OxmlElement("w:ins")
    inserted.append(paragraph.add_run("Köln")._r)
    paragraph._p.append(inserted)
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "left", "right"
    document.add_paragraph("End")
    document.save(saved)
    text = read_document(Source("a.docx", saved.getvalue())).text
    assert text == "Grüße\taus Köln\nleft\nright\nEnd"


def test_a_notebook_gives_its_cells_without_outputs():
    output = {"output_type": "stream", "name": "stdout", "text": "never counted"}
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": ["# Title\n", "Words"]},
        {"cell_type": "code", "metadata": {}, "source": "x = 1", "outputs": [output]},
    ]
    notebook = {"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": cells}
    file = read_document(Source("a.ipynb", json.dumps(notebook).encode()))
    assert file.text == "# Title\nWords\nx = 1"


def test_a_sheet_is_read_as_it_looks():
    rows = [["Report"], [], ["id", "text", "day"], [1, "Ça va", datetime(2024, 1, 2)], [2.5]]
    table = read_table("a.xlsx", excel(Empty=[], Data=rows))
    assert [list(record.values()) for record in table.records()] == [
        ["1", "Ça va", "2024-01-02"],
        ["2.5", "", ""],
    ]
    assert table.how_read.startswith("Excel; sheet 'Data', one of 2; header on line 3")


def test_parquet_keeps_nested_values():
    records = [{"text": "a", "chat": [{"role": "user"}]}, {"text": None, "chat": []}]
    source = Source("a.parquet", parquet(records))
    assert is_table(source)
    assert list(open_table(source).records()) == records


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf(b""), "may be a scan"),
        ("a.pdf", TWO_PAGES[:100], "cannot be read as PDF"),
        ("a.docx", b"Not a zip", "cannot be read as Word"),
        ("a.ipynb", b"{", "cannot be read as a notebook"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old format"),
        ("a.xlsx", b"PK", "Name a column"),
        ("a.txt", rb"{\rtf1\ansi Hello}", "RTF.* as .docx"),
        ("a.ods", b"PK\3\4", "OpenDocument spreadsheet.* as .xlsx or CSV"),
        ("a.pptx", b"PK\3\4", "PowerPoint.* as PDF"),
        ("a.pdf", pdf(pdf_line(r"\001\003\004 \005\006 \016\017")), "comes out damaged"),
        ("a.pdf", pdf(b"BT /F 12 Tf [(f)-250(e)-250(r)-250(r)-250(y)] TJ ET"), "so far apart"),
    ],
    ids=["scan", "cut", "word", "notebook", "old", "table", "rtf", "ods", "pptx", "glyphs", "wide"],
)
def test_what_has_no_text_names_the_cause(name, data, cause):
    with pytest.raises(TokenglassError, match=cause):
        read_document(Source(name, data))


@pytest.mark.slow
def test_a_hosted_server_reads_the_same_in_a_process_of_its_own():
    assert read_document(Source("a.pdf", TWO_PAGES, bounds=HOSTED)) == read_document(
        Source("a.pdf", TWO_PAGES)
    )
    data = excel(Data=[["id", "text"], [1, "Ça\nva 🦩"]])
    hosted, local = open_table(Source("a.xlsx", data, bounds=HOSTED)), read_table("a.xlsx", data)
    assert (hosted.how_read, cells_under(hosted, "text")) == (local.how_read, ["Ça\nva 🦩"])


@pytest.mark.slow
def test_a_hosted_server_stops_a_file_that_takes_too_much(monkeypatch):
    small = replace(HOSTED, unpacked_bytes=10)
    with pytest.raises(TokenglassError, match="unpacked, is larger"):
        read_document(Source("a.pdf", TWO_PAGES, bounds=small))
    monkeypatch.setattr(limits, "DOCUMENT_MEMORY_BYTES", 2**20)
    with pytest.raises(TokenglassError, match="limit of 1 MB of memory"):
        read_document(Source("a.pdf", TWO_PAGES, bounds=HOSTED))


def test_a_sparse_page_of_single_glyphs_is_not_read_as_vertical_writing():
    """Chromium places each glyph by itself, and a letter's date stands far to the right."""
    glyphs = [(20 + 7 * at, 200, glyph) for at, glyph in enumerate("banned")]
    glyphs += [(260 + 7 * at, 186, glyph) for at, glyph in enumerate("1996")]
    content = "".join(f"BT /F 12 Tf {x} {y} Td ({glyph}) Tj ET\n" for x, y, glyph in glyphs)
    assert read_document(Source("a.pdf", pdf(content.encode()))).text == "banned\n1996"


def test_lam_and_alef_in_one_glyph_are_read_in_that_order():
    lam, alef, waw = "\u0644\u0627\u0648"
    assert _in_reading_order(iter([(waw, 9.0), (alef, 2.0), (lam, 2.0)])) == waw + lam + alef
    assert _in_reading_order(iter([(waw, 9.0), (alef, 6.0), (lam, 2.0)])) == waw + alef + lam

"""Files in the formats that a library reads, made in memory, and short ways to read them."""

import io
import zlib

from engine.files.source import Source
from engine.files.tables import cell_text, open_table, value_at


def read_table(name, data, encoding=None):
    return open_table(Source(name, data, encoding))


def cells_under(table, name):
    column = table.column_called(name)
    return [cell_text(value_at(record, column)) for record in table.records()]


def pdf(*contents):
    """A page for each content stream."""
    pages = range(4, 4 + 2 * len(contents), 2)
    kids = " ".join(f"{number} 0 R" for number in pages)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for number, content in zip(pages, map(zlib.compress, contents), strict=True):
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]"
            b"/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>" % (number + 1),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(content), content),
        ]
    data, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (size, len(data))
    return data + b"xref\n0 %d\n" % size + index + trailer


def pdf_line(text):
    return b"BT /F 12 Tf 20 200 Td (%s) Tj ET\n" % text.encode()


def excel(**sheets):
    import openpyxl

    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def parquet(records):
    import pyarrow
    import pyarrow.parquet

    saved = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), saved)
    return saved.getvalue()

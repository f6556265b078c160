"""Finding a quote on the picture of its page."""

import io

import pypdfium2
import pytest
from pdf_samples import HEIGHT, WIDTH, Page, build, prose, read, scan, tables

from tedder.documents.pdf import ocr
from tedder.documents.pdf.picture import marks_of, picture_of

ROWS = [["Room", "Beds", "State"], ["112", "2", "free"], ["12", "2", "free"], ["7", "12", "taken"], ["2", "2", "free"]]


def rooms():
    return Page().rows((72, 250, 430), 160, ROWS, pitch=20)


def covered(marks, page):
    """The texts whose middles lie in a mark."""

    def is_marked(x, y):
        return any(it.left < (x + 3) / WIDTH < it.right and it.top < (y - 3) / HEIGHT < it.bottom for it in marks)

    return sorted((y, x, text) for x, y, text, *_ in page.marks if is_marked(x, y))


@pytest.mark.parametrize("order", ["by row", "by column", "shuffled"])
def test_each_row_is_marked_alone_in_whatever_order_its_cells_are_drawn(order):
    page = rooms().reorder(order)
    for number, row in enumerate(tables(read(page))[0].rows, 1):
        found = covered(marks_of(build(page), "pdf", 1, row.text), page)
        assert [(y, text) for y, _, text in found] == [(160 + 20 * number, cell) for cell in ROWS[number]]


def test_a_quote_is_marked_over_hyphens_and_wrapped_cells_and_to_the_end_of_its_page(monkeypatch):
    monkeypatch.setattr(ocr, "ocr_available", lambda: False)
    page = Page().wrap(72, 100, prose(1)).lines(72, 300, ["The tenant signs the agree-", "ment before moving in, and"])
    page.lines(72, 400, ["Roof and", "gutters"]).lines(300, 400, ["Mended by", "the owner"]).text(72, 430, "Roof")
    data = build(page.reorder("by row"))
    marks = marks_of(data, "pdf", 1, "The tenant signs the agreement before moving in, and pays on the next page.")
    assert [y for y, *_ in covered(marks, page)] == [300, 312]
    marks = marks_of(data, "pdf", 1, "Roof and gutters\tMended by the owner")
    assert [y for y, *_ in covered(marks, page)] == [400, 400, 412, 412]
    assert marks_of(data, "pdf", 1, "Zebras graze quietly") == marks_of(data, "pdf", 1, "...") == []


def test_a_row_is_marked_on_a_scan_and_on_a_photo_that_lies_on_its_side():
    page = rooms()
    found = covered(marks_of(build(scan(page)), "pdf", 1, "7\t12\ttaken"), page)
    assert {y for y, *_ in found} == {220} and found[-1][2] == "taken"

    note = Page().lines(72, 100, ["The barn holds forty bales of hay.", "The loft holds twelve more sacks."], 16)
    with pypdfium2.PdfDocument(build(note)) as pdf:
        pdf[0].render(scale=1.5).to_pil().rotate(90, expand=True).save(file := io.BytesIO(), "PNG")
    (mark,) = marks_of(file.getvalue(), "image", 1, "The loft holds twelve more sacks.")
    assert 100 / HEIGHT < mark.left < 114 / HEIGHT < mark.right < 130 / HEIGHT
    assert mark.bottom == pytest.approx(1 - 72 / WIDTH, abs=0.02)
    assert picture_of(file.getvalue(), "image", 1).png.startswith(b"\x89PNG")

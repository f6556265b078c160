"""Scans, and files that are locked, damaged or empty."""

import io
import string
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from pdf_samples import Page, build, cells, mapped, paragraphs, prose, read, scan, tables
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from tedder.core.errors import UnreadableError
from tedder.documents.limits import Limits
from tedder.documents.pdf import ocr, read_image, read_pdf

GERMAN = "Die Übung für größere Höfe beginnt im März."
SENTENCE = "The barn holds forty bales of hay, and the loft holds twelve more."


def typed(seed=1):
    return Page().wrap(72, 100, prose(seed))


def note():
    return Page().text(72, 100, GERMAN, 12)


def undecodable():
    """A page whose font maps each letter to a private-use character."""
    return mapped("The barn holds forty bales.", {chr(code): chr(0xE000 + code) for code in range(33, 127)})


def garbled():
    return mapped(SENTENCE, {letter: chr(ord(letter) - 29) for letter in string.ascii_letters})


def foreign(english=0):
    """A scan of lines in signs that OCR does not know, under some lines of English."""
    page = Page().lines(72, 100, [SENTENCE] * english, 12)
    for y in (200, 230):
        page.text(72, y, "ψξζ φχθ ςϖδ λγξψ ζφϑ χξςψ θζφ ξψϖ ζχςφ", 14, font="Symbol")
    return scan(page)


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    assert not ocr.ocr_available()


def test_a_skewed_and_stamped_scan_keeps_umlauts_and_rows(capfd):
    rows = [["Oats", "120", "north"], ["Barley", "75", "south"], ["Wheat", "310", "east"]]
    document = read(typed(), scan(note().rows((72, 250, 430), 160, rows), turn=2, stamp="ACME-000123"))
    assert (document.blocks[1].page, document.blocks[1].text) == (2, GERMAN)
    assert cells(tables(document)[0].rows) == rows
    assert document.warnings == []
    assert capfd.readouterr() == ("", "")


def test_a_scan_that_lies_on_its_side_is_turned():
    assert paragraphs(read(scan(note(), turn=90))) == [GERMAN]


def test_an_undecodable_text_layer_is_read_from_its_picture():
    assert paragraphs(read_pdf(undecodable(), Limits())) == ["The barn holds forty bales."]


def test_a_font_that_gives_wrong_letters_is_read_from_its_picture():
    document = read_pdf(garbled(), Limits())
    assert (paragraphs(document), document.warnings) == ([SENTENCE], [])


def test_without_ocr_a_font_that_gives_wrong_letters_is_named(without_ocr):
    [warning] = read_pdf(garbled(), Limits()).warnings
    assert warning.startswith("Page 1 was not read in full: it is set in a font that seems to give wrong letters")


def test_codes_that_look_garbled_are_kept_as_they_are():
    codes = "XKQZ WQJV PZXF KJHG VBXQ ZWKP FJXD GQVZ"
    document = read(Page().text(72, 100, codes, 12))
    assert (document.blocks[0].text, document.warnings) == (codes, [])


def test_a_script_that_ocr_cannot_read_is_named():
    with pytest.raises(UnreadableError, match="script or a hand that OCR cannot read"):
        read(foreign())
    document = read(foreign(english=2))
    assert SENTENCE in paragraphs(document)[0]
    assert document.warnings[0].startswith("Page 1 was not read in full")


def pasted(canvas):
    """Typed text above a picture of a letter."""
    typed().draw(canvas)
    with pypdfium2.PdfDocument(build(Page().lines(72, 100, [SENTENCE] * 8, 14))) as pdf:
        letter = pdf[0].render(scale=2.5).to_pil().crop((150, 180, 1350, 640))
    canvas.drawImage(ImageReader(letter), 60, 300, 480, 184)


def test_a_picture_of_text_is_read_after_the_page_s_own():
    document = read(pasted)
    assert (paragraphs(document)[0], document.warnings) == (prose(1), [])
    assert SENTENCE in paragraphs(document)[1]


def test_without_ocr_a_picture_of_text_is_named(without_ocr):
    document = read(pasted)
    assert paragraphs(document) == [prose(1)]
    assert document.warnings[0].startswith("Page 1 was not read in full: it is partly a picture of text")


def test_an_image_is_read_the_way_up_that_it_states():
    with pypdfium2.PdfDocument(build(note())) as pdf:
        picture = pdf[0].render(scale=2).to_pil().crop((0, 100, 900, 300)).rotate(180)
    buffer, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 3
    picture.save(buffer, "JPEG", exif=exif)
    assert paragraphs(read_image(buffer.getvalue())) == [GERMAN]
    with pytest.raises(UnreadableError, match="corrupt"):
        read_image(buffer.getvalue()[:20])


def test_a_scanner_s_hidden_text_is_used_whatever_sizes_it_guessed(without_ocr):
    lines = [
        "The hay from the upper meadow was sold in June to",
        "Maria Keller, who had it carted over the river to",
        "Basel before the rain came, and she paid for it in",
        "August, when the second cut was ready to be turned.",
    ]

    def searchable(canvas):
        scan(Page().lines(72, 100, lines))(canvas)
        for index, (line, size) in enumerate(zip(lines, [10, 12, 9, 10], strict=True)):
            text = canvas.beginText(72, 692 - 12 * index)
            text.setTextRenderMode(3)
            text.setFont("Helvetica", size)
            text.setHorizScale(1000 / size)
            text.textOut(line)
            canvas.drawText(text)

    document = read(searchable)
    assert (paragraphs(document), document.warnings) == ([" ".join(lines)], [])


def test_without_ocr_the_scanned_pages_are_named(without_ocr):
    picture = scan(note())
    document = read(typed(), picture, scan(note(), stamp="3"), typed(2), picture)
    [warning] = document.warnings
    assert warning.startswith("Pages 2-3, 5 were not read")
    assert 'pip install ".[ocr]"' in warning
    assert paragraphs(document) == [prose(1), prose(2)]


@pytest.mark.parametrize("stamp", [None, "Scanned with ScanMaster"])
def test_without_ocr_a_whole_scan_is_refused(without_ocr, stamp):
    with pytest.raises(UnreadableError, match=r"image-only.*\[ocr\]"):
        read(scan(note(), stamp=stamp))


def test_without_ocr_an_undecodable_file_is_refused(without_ocr):
    with pytest.raises(UnreadableError, match="cannot be decoded"):
        read_pdf(undecodable(), Limits())


def test_a_broken_ocr_install_costs_only_the_scanned_pages(monkeypatch):
    def broken():
        raise ImportError("libGL.so.1: cannot open shared object file")

    monkeypatch.setattr(ocr, "_engine", broken)
    [warning] = read(typed(), scan(note())).warnings
    assert warning.startswith("Page 2 was not read")
    assert "libGL" in warning


def test_blank_pages_are_no_fault(without_ocr):
    document = read(typed(), Page(), scan(Page()), lambda canvas: canvas.line(72, 400, 540, 400))
    assert document.warnings == []


def test_a_file_of_blank_pages_is_empty():
    with pytest.raises(UnreadableError, match="empty"):
        read(Page())


def test_a_damaged_page_is_named():
    data = build(typed(1), typed(2)).replace(b"/Count 2", b"/Count 3")
    document = read_pdf(data, Limits())
    assert paragraphs(document) == [prose(1), prose(2)]
    assert document.warnings[0].startswith("Page 3 was not read: it is corrupt")


def test_only_a_password_to_open_locks_a_file():
    with pytest.raises(UnreadableError, match=r"password.*unlocked copy"):
        read(typed(), encrypt="secret")
    restricted = StandardEncryption("", ownerPassword="secret", canCopy=0)
    assert paragraphs(read(typed(), encrypt=restricted)) == [prose(1)]


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "no PDF header"), (b"<html>", "no PDF header"), (build(typed())[:500], "cut off")]
)
def test_a_corrupt_file_is_refused_with_cause_and_fix(data, cause):
    with pytest.raises(UnreadableError, match=f"{cause}.*again"):
        read_pdf(data, Limits())


def test_the_size_limit_names_its_setting():
    with pytest.raises(UnreadableError, match="max_file_mb"):
        read_pdf(build(typed()) + bytes(1_000_000), Limits(max_file_mb=1))


def test_progress_counts_every_page():
    calls = []
    read_pdf(build(typed(1), Page(), typed(2)), Limits(), lambda *call: calls.append(call))
    assert calls == [(1, 3), (2, 3), (3, 3)]


def test_threads_can_read_at_once():
    files = [build(*(typed(f"{seed}/{page}") for page in range(5))) for seed in range(12)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda data: read_pdf(data, Limits()), files))
    assert together == [read_pdf(data, Limits()) for data in files]


def test_asking_for_ocr_imports_nothing_heavy():
    code = (
        "import sys; from tedder.documents.pdf.ocr import ocr_available;"
        "print(ocr_available(), {'rapidocr', 'pypdfium2', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "True set()"

"""What a PDF shows besides plain letters: raised text, strikes, ticks, comments and other scripts."""

import io

import pytest
from pdf_samples import HEIGHT, PLAIN, Page, cells, mapped, paragraphs, read, tables
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString

from tedder.documents.limits import Limits
from tedder.documents.pdf import read_pdf
from tedder.documents.runs import STRUCK_OUT


def marked_up(*texts):
    style = getSampleStyleSheet()["Normal"].clone("apart", spaceAfter=20)
    buffer = io.BytesIO()
    platypus.SimpleDocTemplate(buffer).build([platypus.Paragraph(text, style) for text in texts])
    return read_pdf(buffer.getvalue(), Limits())


def annotate(canvas, kind, rect, **entries):
    entries = {
        key: PDFString(value) if isinstance(value, str) and key != "Name" else value for key, value in entries.items()
    }
    canvas._addAnnotation(PDFDictionary({"Subtype": PDFName(kind), "Rect": PDFArray(rect), **entries}))


@pytest.mark.parametrize(
    ("written", "read_as"),
    [
        ("It lasts 10<super>5</super> hours.", "It lasts 10^5 hours."),
        ("It leaks 10<super>-3</super>, or less.", "It leaks 10^-3, or less."),
        ("The barn costs $4,200<super>2</super>.", "The barn costs $4,200 [^2]."),
        ("It was built in 1984<super>(a)</super> by us.", "It was built in 1984 [^a] by us."),
        ("The loft has 80 m<super>2</super> of floor.", "The loft has 80 m² of floor."),
        ("We know a<super>2</super>+b<super>2</super> well.", "We know a^2+b^2 well."),
        ("It costs $1.66<super>2/3</super> a bale.", "It costs $1.66 2/3 a bale."),
        ("On the 3<super>rd</super> we sold H<sub>2</sub>O.", "On the 3rd we sold H2O."),
    ],
)
def test_raised_and_lowered_text_keeps_its_meaning(written, read_as):
    assert paragraphs(marked_up(written)) == [read_as]


def test_a_footnote_on_the_page_tells_a_mark_from_a_power():
    text = "We hired 7<super>2</super> in May."
    assert paragraphs(marked_up(text)) == ["We hired 7^2 in May."]
    noted = marked_up(text, "<super>2</super> Two of them left.")
    assert paragraphs(noted) == ["We hired 7 [^2] in May.", "[^2] Two of them left."]


def test_raised_text_is_found_on_a_page_that_lies_on_its_side():
    def draw(canvas):
        canvas.rotate(90)
        text = platypus.Paragraph("We know a<super>2</super>+b<super>3</super>, at 12%<super>a</super> or so.")
        text.wrapOn(canvas, 400, 100)
        text.drawOn(canvas, 100, -200)

    assert paragraphs(read(draw)) == ["We know a^2+b^3, at 12% [^a] or so."]


def test_a_mark_is_no_part_of_a_cell():
    page = Page().rows((72, 200), 100, [["Farm", "Bales"], ["Upper", "1,200"], ["Lower", "950"]])
    [table] = tables(read(page.text(200 + pdfmetrics.stringWidth("1,200", PLAIN, 10), 110, "3", 6)))
    assert (table.rows[0].cells, table.rows[0].text) == (["Upper", "1,200"], "Upper\t1,200 [^3]")


def test_struck_text_is_left_out_and_underlined_text_is_not():
    document = marked_up("Pay within <strike>ninety long</strike> <u>ten</u> days, at $<strike>80</strike>95 a bale.")
    assert (paragraphs(document), document.warnings) == (["Pay within ten days, at $95 a bale."], [STRUCK_OUT])


@pytest.mark.parametrize(("grey", "kept"), [(0, ["Oats", "Hay"]), (1, ["Oats", "Rye", "Hay"])])
def test_a_row_is_struck_only_by_a_line_that_shows(grey, kept):
    def draw(canvas):
        canvas.setStrokeGray(grey)
        canvas.line(66, HEIGHT - 111, 340, HEIGHT - 111)
        rows = [["Oats", "north", "12"], ["Rye", "south", "7"], ["Hay", "east", "30"]]
        Page().rows((72, 200, 300), 100, rows).draw(canvas)

    assert [row[0] for row in cells(tables(read(draw))[0].rows)] == kept


def test_the_grid_of_a_chart_strikes_nothing():
    def draw(canvas):
        Page().text(200, 100, "Best harvest").draw(canvas)
        canvas.line(72, HEIGHT - 97, 540, HEIGHT - 97)

    assert paragraphs(read(draw)) == ["Best harvest"]


def test_annotations_strike_text_and_follow_their_paragraph():
    def draw(canvas):
        Page().text(72, 100, "Monday Tuesday is market day.").text(72, 200, "Bring the cart.").draw(canvas)
        annotate(canvas, "StrikeOut", [72, 690, 108, 700], QuadPoints=PDFArray([72, 700, 108, 700, 72, 690, 108, 690]))
        annotate(canvas, "Text", [300, 685, 320, 700], Contents="Ask the miller.", T="Ines")
        annotate(canvas, "Text", [300, 685, 320, 700], Contents="Never shown.", F=2)
        annotate(canvas, "Stamp", [300, 500, 400, 540], Name=PDFName("NotApproved"))

    expected = ["Tuesday is market day.", "Comment by Ines: Ask the miller.", "Bring the cart.", "Stamp: Not Approved"]
    assert paragraphs(read(draw)) == expected


@pytest.mark.parametrize("mark", ["cross", "tick", "letter", "dot"])
def test_a_ticked_box_is_told_from_an_empty_one(mark):
    def draw(canvas):
        Page().text(72, 100, "Load:").text(114, 100, "Hay").text(152, 100, "Straw").draw(canvas)
        for x in (101, 139):
            canvas.circle(x + 5, 695, 5) if mark == "dot" else canvas.rect(x, 690, 10, 10)
        if mark == "cross":
            canvas.lines([(139, 690, 149, 700), (139, 700, 149, 690)])
        elif mark == "tick":
            canvas.lines([(141, 695, 143, 691), (143, 691, 150, 702)])
        elif mark == "letter":
            canvas.drawString(140.7, 691.5, "X")
        else:
            canvas.circle(144, 695, 2.5, fill=1)

    assert paragraphs(read(draw)) == ["Load: ☐ Hay ☒ Straw"]


def test_the_key_of_a_chart_is_no_box():
    def draw(canvas):
        Page().text(114, 100, "Wheat").draw(canvas)
        canvas.setFillColorRGB(0.8, 0.2, 0.2)
        canvas.rect(101, 690, 10, 10, fill=1)

    assert paragraphs(read(draw)) == ["Wheat"]


def test_wrapped_japanese_lines_are_one_paragraph():
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    texts = [
        "牧草は朝のうちに刈り取り、昼までに二度ひっくり返して、夕方には納屋へ運び入れます。雨の日は休みます。",
        "以上です。",
    ]
    lines = [text[start : start + 18] for text in texts for start in range(0, len(text), 18)]
    page = Page()
    for index, line in enumerate(lines):
        page.text(72, 100 + 19 * index + 12 * (line == texts[1]), line, font="HeiseiMin-W3")
    assert paragraphs(read(page)) == texts


@pytest.mark.parametrize(
    ("from_the_left", "read_as"),
    [
        ([*".", *"םילקש", " ", *"1,250", " ", *"(", *"םויל", *")", " ", *"ריחמ"], "מחיר (ליום) 1,250 שקלים."),
        ([*"ןאכ", " ", *"Hay", " ", *"Co", " ", *"תרבח"], "חברת Hay Co כאן"),
        ([*"We", " ", *"say", " ", *"בוט", " ", *"רקוב", " ", *"daily"], "We say בוקר טוב daily"),
        (["م", "لا", "س", "ل", "ا", " ", "ر", "ا", "د"], "دار السلام"),
        (["ﻡ", "ﻼ", "ﺴ", "ﻟ", "ﺍ", " ", "ﺭ", "ﺍ", "ﺩ"], "دار السلام"),
    ],
)
def test_right_to_left_text_is_in_reading_order(from_the_left, read_as):
    codes = {glyph: chr(code) for code, glyph in enumerate(dict.fromkeys(from_the_left), ord("a"))} | {" ": " "}
    data = mapped("".join(map(codes.get, from_the_left)), {code: glyph for glyph, code in codes.items()})
    assert paragraphs(read_pdf(data, Limits())) == [read_as]

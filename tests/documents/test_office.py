import io

import docx
import pptx
import pytest
from documents.samples import PIXEL, book, outline, read, run, saved, unzipped, word_xml, zipped
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tedder.core.errors import UnreadableError


def test_word_headings_lists_dates_and_margins():
    source = docx.Document()
    source.sections[0].header.paragraphs[0].text = "Elm Farm"
    source.sections[0].footer.paragraphs[0].text = "Page 1 of 2"
    source.add_heading("Hay", 0)
    source.add_heading("Steps", 2)
    source.add_paragraph("Cut", "List Number")
    source.add_paragraph("Ted", "List Number")
    source.add_paragraph("Rake", "List Bullet")
    source.add_paragraph().add_run("5 March 2024").bold = True
    source.add_paragraph("It rained.")
    document = read(saved(source), "a.docx")
    assert document.title == "Hay"
    assert outline(document) == [
        *("Elm Farm", "# Hay", "## Steps", "1. Cut", "2. Ted", "- Rake"),
        *("### 5 March 2024", "It rained."),
    ]


def test_bold_lines_are_headings_where_there_are_no_others():
    source = docx.Document()
    source.add_paragraph().add_run("Payment").bold = True
    source.add_paragraph("Within a month.")
    assert outline(read(saved(source), "a.docx")) == ["# Payment", "Within a month."]


def test_word_merged_cells():
    source = docx.Document()
    table = source.add_table(4, 3)
    for row, texts in zip(table.rows, ["farm,crop,kg", "Elm,hay,3", ",oats,4", "Total,,7"], strict=True):
        for cell, text in zip(row.cells, texts.split(","), strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    table.cell(3, 0).merge(table.cell(3, 1))
    (found,) = read(saved(source), "a.docx").blocks
    assert [row.text for row in found.rows] == ["Elm\thay\t3", "Elm\toats\t4", "Total\t\t7"]
    assert found.rows[-1].cells == ["Total", "Total", "7"]


def test_word_changes_controls_boxes_and_notes():
    box = f"<txbxContent><p>{run('Boxed')}</p></txbxContent>"
    body = f"""<p>{run("It costs ")}<del>{run("9")}</del><ins>{run("5")}</ins>
        <r><rPr><vanish/></rPr><t>hidden</t></r><r><footnoteReference id="2"/></r>
        <r><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></r></p>
        <sdt><sdtContent><p>{run("Filled in")}</p></sdtContent></sdt>"""
    data = word_xml(body, footnotes=f'<footnote id="2"><p>{run("Before tax.")}</p></footnote>')
    assert outline(read(data, "a.docx")) == ["It costs 5", "Footnote: Before tax.", "Boxed", "Filled in"]


def test_localised_and_derived_heading_styles():
    styles = """<style styleId="a"><name val="Überschrift 2"/></style>
        <style styleId="b"><name val="Mine"/><basedOn val="a"/></style>"""
    body = f"""<p><pPr><pStyle val="b"/></pPr>{run("Heu")}</p>
        <p><pPr><outlineLvl val="2"/></pPr>{run("Gras")}</p>"""
    assert outline(read(word_xml(body, styles=styles), "a.docx")) == ["## Heu", "### Gras"]


def test_slides():
    deck = pptx.Presentation()
    first = deck.slides.add_slide(deck.slide_layouts[5])
    first.shapes.title.text = "Harvest"
    first.shapes.add_textbox(0, 3_000_000, 9, 9).text = "Below"
    first.shapes.add_group_shape().shapes.add_textbox(0, 1_000_000, 9, 9).text = "Above"
    first.notes_slide.notes_text_frame.text = "Speak up."
    second = deck.slides.add_slide(deck.slide_layouts[6])
    table = second.shapes.add_table(2, 2, 0, 0, 9, 9).table
    for cell, text in zip(table.iter_cells(), ["crop", "kg", "hay", "3"], strict=True):
        cell.text = text
    chart = CategoryChartData()
    chart.categories = ["May", "June"]
    chart.add_series("Bales", [4, 5.5])
    second.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 1_000_000, 9, 9, chart)
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(io.BytesIO(PIXEL), 0, 0)
    progress = []
    document = read(saved(deck), "a.pptx", on_page=lambda *done: progress.append(done))
    assert outline(document) == [
        *("# Harvest", "Above", "Below", "## Notes", "Speak up.", "# Slide 2"),
        ([["crop", "kg"]], [["hay", "3"]]),
        ([["", "Bales"]], [["May", "4"], ["June", "5.5"]]),
    ]
    assert document.blocks[-1].rows[0].page == 2
    assert document.warnings == ["slide 3 holds only pictures, which are not read"]
    assert progress[-1] == (3, 3)

    parts = unzipped(saved(deck)) | {"ppt/slides/slide2.xml": b"<broken"}
    assert "slide 2 could not be read" in read(zipped(parts), "a.pptx").warnings[0]


def test_epub_follows_the_spine_and_names_missing_chapters():
    document = read(book({"z": "<h1>One</h1><p>First\nline.</p>", "m": "", "a": "<p>Second.</p>"}), "a.epub")
    assert (document.title, outline(document)) == ("Hay", ["# One", "First line.", "Second."])
    assert document.blocks[1].line is None
    assert "m.xhtml" in document.warnings[0]


def test_drm_is_refused_but_scrambled_fonts_are_not():
    def encrypted(part):
        listing = f'<encryption><CipherReference URI="{part}"/></encryption>'
        return book({"a": "<p>Text.</p>"}, {"META-INF/encryption.xml": listing})

    assert outline(read(encrypted("OPS/font.otf"), "a.epub")) == ["Text."]
    with pytest.raises(UnreadableError, match="DRM"):
        read(encrypted("OPS/text/a.xhtml"), "a.epub")


def test_an_exponent_does_not_join_its_base():
    source = docx.Document()
    source.add_paragraph("10").add_run("6").font.superscript = True
    assert outline(read(saved(source), "a.docx")) == ["10^6"]

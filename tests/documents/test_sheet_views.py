"""A workbook reads as its author sees it, in each format that holds the information."""

import io
import subprocess

import pytest
import xlwt
from documents.samples import assert_verbatim, outline, read, unzipped, workbook, zipped

from tedder.documents import formulas
from tedder.documents.document import Paragraph, Table
from tedder.documents.number_formats import number_format


def put(sheet, rows, top=0, left=0):
    for number, row in enumerate(rows, top):
        sheet.write_row(number, left, row)


def rows_of(document):
    return [row for block in document.blocks if isinstance(block, Table) for row in block.rows]


def cells_of(document):
    return [row.cells for row in rows_of(document)]


@pytest.mark.parametrize(
    ("code", "number", "text"),
    [
        ("0%", 0.256, "25.6%"),
        ('0.0"%"', 7, "7%"),
        ("00000", 501, "00501"),
        ("00000", 1234567, "1234567"),
        ("000\\-0000", 12345, "001-2345"),
        ('"INV-"0000', 42, "INV-0042"),
        ('"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', -12.5, "-$12.50"),
        ("#,##0.00\\ [$€-407]", 3, "3 €"),
        ("_-[$£-809]* #,##0_-", 1200, "£1200"),
        ("[$$-1009]0", 5, "C$5"),
        ("[$CHF] 0.00", 5, "CHF 5"),
        ('0.0 "kg"', 2.25, "2.25 kg"),
        ('0.0,,"M"', 2_500_000, "2500000"),
        ("#,##0", 1234.5, "1234.5"),
        ("0.00E+00", 1500, "1500"),
        ("[$-409]General", 3, "3"),
    ],
)
def test_number_formats_add_meaning_and_round_nothing(code, number, text):
    assert number_format(code).text(number) == text


def as_xlsx():
    def fill(book, sheet):
        put(sheet, [["farm", "code", "paid"], ["Elm"], ["Oak", 1, 2], ["Ash"], ["Yew", 3, 4]])
        sheet.write("B2", 42, book.add_format({"num_format": "0000"}))
        sheet.write("C2", 9, book.add_format({"num_format": "0 [$€-407]"}))
        sheet.set_row(2, options={"hidden": True})
        crossed = book.add_format({"font_strikeout": True})
        sheet.write_row("A4", ["Ash", 5, 6], crossed)
        sheet.write_rich_string("A5", crossed, "Yow", " Yew")
        sheet.write_formula("C5", "=1/0", None, "#DIV/0!")
        old = book.add_worksheet("Old")
        old.write("A1", "gone")
        old.hide()

    return workbook(fill)


def as_xls():
    book, crossed = xlwt.Workbook(), xlwt.easyxf("font: struck_out on")
    sheet = book.add_sheet("Stock")
    for number, row in enumerate([["farm", "code", "paid"], ["Elm"], ["Oak", 1, 2], ["Ash", 5, 6]]):
        for column, value in enumerate(row):
            sheet.write(number, column, value, crossed if number == 3 else xlwt.Style.default_style)
    sheet.write(1, 1, 42, xlwt.easyxf(num_format_str="0000"))
    sheet.write(1, 2, 9, xlwt.easyxf(num_format_str="0 [$€-407]"))
    sheet.row(2).hidden = True
    sheet.write_rich_text(4, 0, [("Yow", crossed.font), (" Yew", xlwt.Font())])
    sheet.write(4, 1, 3)
    sheet.row(4).set_cell_error(2, "#DIV/0!")
    old = book.add_sheet("Old")
    old.write(0, 0, "gone")
    old.visibility = 1
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_ods():
    def row(*cells, more="", style=""):
        return f"<table-row {more}>{''.join(it if '<' in it else cell(it, style) for it in cells)}</table-row>"

    def cell(text, more=""):
        return f"<table-cell {more}><p>{text}</p></table-cell>"

    code = cell("0042", 'value-type="float" value="42"')
    paid = cell("9,00 €", 'value-type="currency" currency="EUR" value="9"')
    error = cell("#DIV/0!", 'formula="of:=1/0" value-type="float" value="0"')
    content = f"""<document><style name="x"><text-properties text-line-through-style="solid"/></style>
        <style name="h"><table-properties display="false"/></style><body><spreadsheet><table name="Stock">
        {row("farm", "code", "paid")}{row("Elm", code, paid)}{row("Oak", "1", "2", more='visibility="collapse"')}
        {row("Ash", "5", "6", style='style-name="x"')}{row(cell('<span style-name="x">Yow</span> Yew'), "3", error)}
        </table><table name="Old" style-name="h">{row("gone")}</table></spreadsheet></body></document>"""
    return zipped({"content.xml": content})


@pytest.mark.parametrize("make", [as_xlsx, as_xls, as_ods])
def test_what_is_hidden_struck_formatted_or_failed(make):
    document = read(make(), f"a.{make.__name__[3:]}")
    assert cells_of(document) == [["Elm", "0042", "9 €"], ["Oak", "1", "2"], ["Yew", "3", "#DIV/0!"]]
    assert [row.state == "hidden" for row in rows_of(document)] == [False, True, False]
    assert sorted(document.warnings) == [
        'left out: rows that are struck out (1), such as row 4 of the sheet "Stock"',
        'left out: the hidden sheet "Old"; unhide it to have it read',
    ]


def test_comments_say_what_they_are_about():
    def fill(_, sheet):
        put(sheet, [["farm", "kg"], ["Elm", 3], ["Oak", 4]])
        sheet.write_comment("B3", "Ida:\nWeighed wet", {"author": "Ida"})

    assert read(workbook(fill), "a.xlsx").blocks[-1] == Paragraph("Comment by Ida on B3 (Oak, 4): Weighed wet", 1, 3)
    content = """<document><body><spreadsheet><table name="Stock"><table-row><table-cell>
        <annotation><creator>Ida</creator><p>Wet</p></annotation><p>Oak</p></table-cell></table-row></table>
        </spreadsheet></body></document>"""
    assert read(zipped({"content.xml": content}), "a.ods").blocks[-1].text == "Comment by Ida on A1 (Oak): Wet"


def with_formulas(book, sheet):
    put(sheet, [["day", "kg", "value"], [None, 3, "=B2*Rates!A1"], ['="a"&"<b"', 0, "=1/B3"]])
    sheet.write_formula("A2", "=DATE(2024,3,5)", book.add_format({"num_format": "yyyy-mm-dd"}))
    rates = book.add_worksheet("Rates")
    rates.write("A1", 2.5)
    rates.hide()


def test_formulas_that_were_saved_as_zero_are_calculated():
    assert cells_of(read(workbook(with_formulas), "a.xlsx")) == [["2024-03-05", "3", "7.5"], ["a<b", "0", "#DIV/0!"]]


def test_results_that_a_spreadsheet_saved_are_kept():
    def fill(_, sheet):
        put(sheet, [["farm", "kg"], ["Elm", "=1+1"], ["Oak"]])
        sheet.write_formula("B3", "=1+1", None, 7)

    parts = unzipped(workbook(fill))
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b'fullCalcOnLoad="1"', b"")
    assert cells_of(read(zipped(parts), "a.xlsx")) == [["Elm", "0"], ["Oak", "7"]]


def test_a_calculation_that_never_ends_leaves_no_zeros(monkeypatch):
    def too_slow(command, **options):
        raise subprocess.TimeoutExpired(command, options["timeout"])

    monkeypatch.setattr(formulas.subprocess, "run", too_slow)
    assert [row[2] for row in cells_of(read(workbook(with_formulas), "a.xlsx"))] == ["#UNCALCULATED!"] * 2


def test_an_old_workbook_without_results_has_no_blanks():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Stock")
    for number, row in enumerate([["farm", "kg"], ["Elm", xlwt.Formula("1+1")], ["Oak", 4]]):
        sheet.write(number, 0, row[0])
        sheet.write(number, 1, row[1])
    book.save(buffer := io.BytesIO())
    assert cells_of(read(buffer.getvalue(), "a.xls")) == [["Elm", "#UNCALCULATED!"], ["Oak", "4"]]


def test_tables_side_by_side_are_apart():
    source = 'Barn,,,,\nCrops,,,Staff,\nitem,kg,,name,age\nhay,1,,"Al, jr",30\nrye,2,,Bo,41\n,,,Cy,19'
    document = read(source, "a.csv")
    assert outline(document) == [
        "# Barn",
        "### Crops",
        ([["item", "kg"]], [["hay", "1"], ["rye", "2"]]),
        "### Staff",
        ([["name", "age"]], [["Al, jr", "30"], ["Bo", "41"], ["Cy", "19"]]),
    ]
    assert_verbatim(document, source)


@pytest.mark.parametrize(
    "source",
    [
        "crop,kg,price,,kg,price\nhay,1,2,,—,4\nrye,5,6,,—,8",
        "name,age,,town,job\nAl,30,,York,cook\nBo,41,,Hull,vet",
        "name,age,,left,why\nAl,30,,,\nBo,41,,2024-01-05,moved\nCy,9,,,\nDi,8,,2024-02-05,ill\nEd,7,,,",
    ],
)
def test_an_empty_column_alone_parts_nothing(source):
    (table,) = read(source, "a.csv").blocks
    assert len(table.rows) == source.count("\n")


def test_comment_lines_are_no_rows():
    source = "# by logger 7, v2\nitem,kg\nhay,1\n# scales reset, twice, today\n# rye,9\n#N/A,2\n// pause\noats,3"
    document = read(source, "a.csv")
    assert cells_of(document) == [["hay", "1"], ["#N/A", "2"], ["oats", "3"]]
    assert document.warnings == ["left out: comment lines (3), such as line 4"]
    assert_verbatim(document, source)
    assert len(cells_of(read("# tag,n\n#hay,1\n#rye,2\noats,3", "a.csv"))) == 3

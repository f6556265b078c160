import datetime
import time

import pytest
from documents.samples import assert_verbatim, outline, read, unzipped, workbook, zipped

STOCK = ([["item", "kg"]], [["hay", "1,5"], ["oats", "20"]])


@pytest.mark.parametrize(
    "source",
    [
        'item,kg\nhay,"1,5"\noats,20\n',
        "item;kg\nhay;1,5\noats;20",
        "sep=|\nitem|kg\nhay|1,5\noats|20",
        "item\tkg\nhay\t1,5\noats\t20",
        '"item", "kg"\n"hay", "1,5"\n"oats", "20"',
        "item;kg;\nhay;1,5;\noats;20;",
        "\nitem;kg\n\n;\nhay;1,5\n\n\noats;20\n",
        "item;kg\nhay;1,5\nitem;kg\noats;20",
    ],
)
def test_ways_to_save_one_table(source):
    document = read(source, "a.csv")
    assert outline(document) == [STOCK]
    assert_verbatim(document, source)


def test_titles_and_notes_stay_outside_the_table():
    source = "Stock, 2024;\nIn the barn;\n\nitem;kg\nhay;1,5\noats;20\n\nCounted by the farmer;"
    assert outline(read(source, "a.csv")) == ["# Stock, 2024", "In the barn", STOCK, "Counted by the farmer"]


def test_quoted_newlines_and_ragged_rows():
    (table,) = read('id,note,tag\n1,"two\nlines",x\n2\n3,c,d,e\n', "a.csv").blocks
    assert [(row.line, row.text, row.cells) for row in table.rows] == [
        (2, '1,"two\nlines",x', ["1", "two\nlines", "x"]),
        (4, "2", ["2", "", ""]),
        (5, "3,c,d,e", ["3", "c", "d", "e"]),
    ]


def test_a_stray_quote_does_not_swallow_the_rows_below():
    document = read('id,note\n1,"open\n2,b\n3,"c"\n', "a.csv")
    assert [row.cells[0] for row in document.blocks[0].rows] == ["1", "2", "3"]
    assert "line 2" in document.warnings[0]


@pytest.mark.parametrize(
    ("source", "header_rows"),
    [
        ("hay,3\noats,4\nrye,5", 0),
        ("Ann,Leeds\nBob,York\nCy,Leeds", 0),
        ("name,city\nBob,York\nCy,Leeds", 1),
        ("crop,2023,2024\nhay,3,4\noats,5,6", 1),
        ("price\n1,5\n2,25\n3,75", 1),
        (",Spring,,Autumn,\ncrop,kg,price,kg,price\nhay,1,2,3,4\nrye,5,6,7,8", 2),
        ("crop,weight\n,kg\nhay,3\nrye,4", 2),
        ("crop,weight\n,n/a\nhay,3\nrye,4", 1),
    ],
)
def test_header_rows_are_counted(source, header_rows):
    (table,) = read(source, "a.csv").blocks
    assert len(table.header) == header_rows
    assert len(table.header + table.rows) == source.count("\n") + 1
    assert len({len(row.cells) for row in table.header + table.rows}) == 1


def test_a_new_header_after_blank_rows_starts_a_new_table():
    source = "item;kg\nhay;1,5\noats;20\n\nStaff\nname;age\nAl;30\nBo;41"
    assert outline(read(source, "a.csv")) == [STOCK, "# Staff", ([["name", "age"]], [["Al", "30"], ["Bo", "41"]])]


def test_workbook_values_and_places():
    def fill(book, _first):
        sheet = book.add_worksheet("Sales")
        sheet.merge_range("B2:E2", "Spring sales")
        sheet.write_row("B4", ["farm", "day", "kg", "paid"])
        sheet.merge_range("B5:B6", "Elm")
        sheet.write_row("D5", [3.0, True])
        sheet.write_row("D6", [0.1 + 0.2, False])
        date = book.add_format({"num_format": "dd.mm.yyyy"})
        sheet.write_column("C5", [datetime.date(2024, 3, 5), datetime.datetime(2024, 3, 6, 9, 30)], date)

    document = read(workbook(fill), "a.xlsx")
    rows = [["Elm", "2024-03-05", "3", "TRUE"], ["Elm", "2024-03-06 09:30:00", "0.3", "FALSE"]]
    assert outline(document) == ["# Sales", "## Spring sales", ([["farm", "day", "kg", "paid"]], rows)]
    assert [(row.page, row.line) for row in document.blocks[-1].rows] == [(2, 5), (2, 6)]


@pytest.mark.parametrize("value", ["far", None])
def test_a_distant_cell_costs_nothing(value):
    def fill(book, sheet):
        for row, cells in enumerate([["item", "kg"], ["hay", 3], ["oats", 4]]):
            sheet.write_row(row, 0, cells)
        sheet.write("XFD1000000", value, book.add_format({"bold": True}))

    data = workbook(fill)
    start = time.process_time()
    table = read(data, "a.xlsx").blocks[1]
    assert time.process_time() - start < 1
    assert [row.line for row in table.rows] == ([2, 3, 1_000_000] if value else [2, 3])


def test_a_formula_without_a_result_is_calculated():
    parts = unzipped(workbook(lambda _, sheet: sheet.write_row(0, 0, ["sum", "=1+1"])))
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(b"</f><v>0</v>", b"</f><v/>")
    assert read(zipped(parts), "a.xlsx").blocks[1].rows[0].cells == ["sum", "2"]


def test_open_document_sheets():
    content = """<document><body><spreadsheet><table name="Stock">
        <table-row><table-cell><p>day</p></table-cell><table-cell><p>net<s/>kg</p></table-cell></table-row>
        <table-row number-rows-repeated="999998"><table-cell number-columns-repeated="16384"/></table-row>
        <table-row><table-cell value-type="date" date-value="2024-03-05"/>
            <table-cell value-type="float" value="3"><p>3,00</p></table-cell></table-row>
        </table></spreadsheet></body></document>"""
    document = read(zipped({"content.xml": content}), "a.ods")
    assert outline(document) == ["# Stock", ([["day", "net kg"]], [["2024-03-05", "3"]])]
    assert document.blocks[1].rows[0].line == 1_000_000


@pytest.mark.parametrize("value", ["n/a", "pending"])
def test_an_odd_value_after_a_blank_row_is_no_header(value):
    (table,) = read(f"item,kg\nhay,2\noats,3\n\nrye,{value}\nbran,5\nstraw,6", "a.csv").blocks
    assert len(table.rows) == 5

"""Tables: cells, headers, wrapped rows and page breaks."""

import io

import pytest
from pdf_samples import BOLD, PLAIN, Page, cells, headings, paragraphs, prose, read, tables
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfbase.pdfmetrics import stringWidth

from tedder.documents.limits import Limits
from tedder.documents.pdf import read_pdf

XS = (72, 150, 330, 430)
HEADER = ["Date", "Company", "City", "Staff"]


def records(count, start=0):
    towns = ["San Jose", "Chico", "Long Beach"]
    return [
        [f"07/{n % 28 + 1:02}/2015", f"Farm {n} Ltd", towns[n % 3], str(7 * n)] for n in range(start, start + count)
    ]


def typeset(rows, widths, valign="TOP", repeat=0, padding=3):
    """A table as a report generator sets it, with its cells wrapped."""
    style = getSampleStyleSheet()["Normal"]
    marked = [[f"<b>{cell}</b>" for cell in rows[0]], *rows[1:]]
    flowables = [[platypus.Paragraph(cell, style) for cell in row] for row in marked]
    settings = {"VALIGN": valign, "TOPPADDING": padding, "BOTTOMPADDING": padding}
    commands = [(name, (0, 0), (-1, -1), value) for name, value in settings.items()]
    table = platypus.Table(flowables, widths, repeatRows=repeat, style=commands)
    buffer = io.BytesIO()
    platypus.SimpleDocTemplate(buffer).build([table])
    return read_pdf(buffer.getvalue(), Limits())


@pytest.mark.parametrize("order", ["by row", "by column", "shuffled"])
def test_rows_stay_whole_in_any_drawing_order(order):
    rows = records(8)
    rows[3][2] = ""
    page = Page().wrap(72, 60, prose(1)).rows(XS, 140, [HEADER], BOLD).rows(XS, 154, rows).wrap(72, 290, prose(2))
    document = read(page.reorder(order))
    [table] = tables(document)
    assert cells(table.header) == [HEADER]
    assert cells(table.rows) == rows
    assert table.rows[3].text == "07/04/2015\tFarm 3 Ltd\t\t21"
    assert paragraphs(document) == [prose(1), prose(2)]


def test_a_cell_that_fills_its_column_stays_apart_from_the_next():
    rows = records(12)
    rows[5][1] = "Barnes and Meadow Haymaking Sales Co"
    xs = (72, 150, 153 + stringWidth(rows[5][1], PLAIN, 10), 430)
    assert cells(tables(read(Page().rows(xs, 100, rows)))[0].rows) == rows


def test_a_statement_keeps_signs_with_numbers_and_periods_with_columns():
    page = Page().text(72, 70, "Statements of Cash Flows", font=BOLD).text(375, 100, "Years ended June 30")
    page.text(72, 114, "(in millions)").text(400, 114, "2023", right=True).text(480, 114, "2022", right=True)
    page.text(72, 128, "Operating activities:")
    page.text(72, 142, "Net income").text(345, 142, "$").text(400, 142, "5,363", right=True)
    page.text(412, 142, "$").text(480, 142, "(869)", right=True)
    page.text(72, 156, "Margin before interest, taxes and the cost of")
    page.text(82, 170, "storing hay").text(400, 170, "12.5", right=True).text(409, 170, "%")
    page.text(480, 170, "—", right=True)
    document = read(page)
    [table] = tables(document)
    assert headings(document) == [(1, "Statements of Cash Flows")]
    assert cells(table.header) == [["(in millions)", "Years ended June 30 2023", "Years ended June 30 2022"]]
    assert cells(table.rows) == [
        ["Operating activities:", "", ""],
        ["Net income", "$ 5,363", "$ (869)"],
        ["Margin before interest, taxes and the cost of storing hay", "12.5 %", "—"],
    ]


@pytest.mark.parametrize("valign", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("padding", [0, 3])
def test_wrapped_cells_join_their_row(valign, padding):
    rows = [
        ["Machine", "Use", "Price"],
        ["Tedder", "Spreads the cut grass so that all of it sees daylight and dries", "4,200"],
        ["Rake", "Gathers it", "900"],
        ["Round baler with net wrap", "Presses the dry hay into bales that a loader can lift", "31,000"],
        [
            "Mower",
            "Cuts the grass close to the ground early in the day, when the dew has gone and the sun is up",
            "7,500",
        ],
    ]
    [table] = tables(typeset(rows, [90, 180, 70], valign, padding=padding))
    assert cells(table.header + table.rows) == rows


def test_a_table_of_running_text_is_not_taken_for_columns():
    rows = [["Claim", "Reply"], *([prose(n, 2), prose(n + 10, 1 + n % 3)] for n in range(4))]
    [table] = tables(typeset(rows, [220, 220]))
    assert cells(table.header + table.rows) == rows


@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_over_many_pages_is_one_table(repeat):
    rows = records(150)
    document = typeset([HEADER, *rows], [80, 140, 100, 60], repeat=repeat)
    [table] = document.blocks
    assert cells(table.header) == [HEADER]
    assert cells(table.rows) == rows
    assert [table.rows[0].page, table.rows[50].page, table.rows[100].page] == [1, 2, 3]


def test_a_table_of_words_continues_down_to_a_single_row():
    rows = [[f"Anna {letter}.", "Sales and marketing", "Berlin", "yes"] for letter in "ABCDEFGHI"]
    names = ["Name", "Team", "Office", "Remote"]
    pages = [Page().rows(XS, 80, part) for part in ([names, *rows[:4]], rows[4:8], rows[8:])]
    [table] = read(*(page.text(300, 760, str(number)) for number, page in enumerate(pages, 1))).blocks
    assert cells(table.header) == [names]
    assert [(row.page, row.cells) for row in table.rows] == list(zip([1] * 4 + [2] * 4 + [3], rows, strict=True))


def spanning(rows, spans, ruled):
    commands = [("SPAN", *span) for span in spans] + [("FONT", (0, 0), (-1, 0), BOLD)]
    commands += [("GRID", (0, 0), (-1, -1), 0.5, "black")] if ruled else []
    buffer = io.BytesIO()
    platypus.SimpleDocTemplate(buffer).build([platypus.Table(rows, 70, style=commands)])
    [table] = read_pdf(buffer.getvalue(), Limits()).blocks
    return table


@pytest.mark.parametrize(
    ("ruled", "names"), [(True, ["Oats", "Rye", "Hay", "Straw"]), (False, ["Tonnes", "Price"] * 2)]
)
def test_group_labels_go_into_the_names_of_their_columns(ruled, names):
    body = [["Upper", "1", "2", "3", "4"], ["Lower", "5", "6", "7", "8"]]
    table = spanning(
        [["", "Sold", "", "Kept", ""], ["Farm", *names], *body], [((1, 0), (2, 0)), ((3, 0), (4, 0))], ruled
    )
    expected = [f"{group} {name}" for group, name in zip(["Sold", "Sold", "Kept", "Kept"], names, strict=True)]
    assert (cells(table.header), cells(table.rows)) == ([["Farm", *expected]], body)


def test_a_merged_cell_holds_for_each_of_its_rows_and_columns():
    rows = [["Valley", "Farm", "May", "June", "Bales"], ["North", "Upper", "Oats", "Rye", "4"]]
    rows += [["", "Lower", "Fallow", "", "5"], ["", "Mill", "Hay", "", "6"], ["South", "Pond", "Rye", "Oats", "7"]]
    table = spanning(rows, [((0, 1), (0, 3)), ((2, 2), (3, 2))], ruled=True)
    assert [row[0] for row in cells(table.rows)] == ["North", "North", "North", "South"]
    assert [row[2:4] for row in cells(table.rows)[1:3]] == [["Fallow", "Fallow"], ["Hay", ""]]
    assert table.rows[1].text.count("Fallow") == 1


@pytest.mark.parametrize(("font", "colon"), [(BOLD, ""), (PLAIN, ":")])
def test_labels_side_by_side_keep_their_values(font, colon):
    labels = [[f"Buyer{colon}", f"Cart{colon}"], [f"Town{colon}", f"Bales{colon}"]]
    page = Page().rows((72, 300), 100, labels, font).rows((150, 380), 100, [["Ines Roth", "KL-7"], ["Basel", "40"]])
    [table] = read(page).blocks
    pairs = [("Buyer", "Ines Roth"), ("Town", "Basel"), ("Cart", "KL-7"), ("Bales", "40")]
    assert (table.header, cells(table.rows)) == ([], [[label + colon, value] for label, value in pairs])


def test_a_table_that_goes_on_beside_itself_is_one_list():
    rows = [[f"Farm {letter}", str(10 + index)] for index, letter in enumerate("ABCDEFG")]
    page = Page().rows((72, 160, 340, 430), 100, [["Farm", "Bales"] * 2], BOLD)
    [table] = read(page.rows((72, 160), 114, rows[:4]).rows((340, 430), 114, rows[4:])).blocks
    assert (cells(table.header), cells(table.rows)) == ([["Farm", "Bales"]], rows)


def test_a_new_header_starts_a_new_table():
    other = ["Crop", "Field", "Owner", "Tonnes"]
    first = Page().rows(XS, 80, [HEADER], BOLD).rows(XS, 94, records(4))
    first.rows(XS, 170, [other], BOLD).rows(XS, 184, records(3))
    second = Page().rows(XS, 80, [HEADER], BOLD).rows(XS, 94, records(2))
    found = [(table.header[0].cells, len(table.rows)) for table in tables(read(first, second))]
    assert found == [(HEADER, 4), (other, 3), (HEADER, 2)]


def test_a_table_inside_one_column_leaves_the_other_alone():
    rows = [["Oats", "12", "14"], ["Rye", "7", "8"], ["Barley", "30", "31"]]
    page = Page().wrap(72, 80, prose(1), 226).rows((72, 180, 250), 180, rows).wrap(314, 80, prose(2, 10), 226)
    first, table, second = read(page).blocks
    assert (first.text, cells(table.rows), second.text) == (prose(1), rows, prose(2, 10))

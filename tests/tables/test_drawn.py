"""Each untidy way of saving a table gives the clean one's rows and sums."""

import io
import random
from itertools import groupby

import docx
import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet

from tedder.documents import read_document
from tedder.tables.finders import drawn

HEADER = ["Depot", "Article", "Crates", "Value"]
_random = random.Random(1)
ROWS = [
    [
        depot,
        f"{_random.choice(['Rope', 'Tar', 'Canvas'])} {letter}",
        _random.randint(1, 90),
        _random.randint(1, 500_000) / 100,
    ]
    for depot in ("Leith", "Hull", "Cork")
    for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
]
GROUPS = {depot: list(rows) for depot, rows in groupby(ROWS, lambda row: row[0])}


def sums(rows):
    return [sum(row[2] for row in rows), round(sum(row[3] for row in rows), 2)]


def tables_in(content, name="stock.csv"):
    data = content if isinstance(content, bytes) else content.encode()
    return drawn.find(read_document(data, name).blocks, name)[0]


def cells(table, name):
    field = next(field for field in table.fields if field.name == name)
    return [field.text_at(row) for row in range(len(table))]


def assert_clean(tables, depot="Depot", amounts=("Crates", "Value")):
    (table,) = tables
    fields = {field.name: field for field in table.fields}
    assert cells(table, depot) == [row[0] for row in ROWS]
    assert [fields[name].row_numbers().sum() for name in amounts] == pytest.approx(sums(ROWS))
    assert table.units.fit.all() and not table.doubt and not any(field.doubt for field in table.fields)
    return table


def as_csv(rows, mark=","):
    return "".join(mark.join(f'"{cell}"' if mark in str(cell) else str(cell) for cell in row) + "\n" for row in rows)


def as_xlsx(sheets, touch=None):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if touch:
                touch(book, sheet)
    return data.getvalue()


def as_html(rows):
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>\n" for row in rows)
    return f"<html><body><table>{body}</table></body></html>"


def as_markdown(rows):
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def as_docx(*parts):
    document, data = docx.Document(), io.BytesIO()
    for part in parts:
        if isinstance(part, str):
            document.add_heading(part, 1)
            continue
        table = document.add_table(len(part), len(part[0]))
        for cell, text in zip(table._cells, (cell for row in part for cell in row), strict=True):
            cell.text = str(text)
    document.save(data)
    return data.getvalue()


def as_pdf(*parts, repeat=0):
    data = io.BytesIO()
    style = [("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")]
    story = [
        platypus.Paragraph(part, getSampleStyleSheet()["Heading1"])
        if isinstance(part, str)
        else platypus.Table(part, [110] * len(part[0]), repeatRows=repeat, style=style)
        for part in parts
    ]
    platypus.SimpleDocTemplate(data).build(story)
    return data.getvalue()


def padded(rows):
    return [[*row, *[""] * (len(rows[0]) - len(row))] for row in rows]


SAVERS = {
    "csv": as_csv,
    "xlsx": lambda rows: as_xlsx({"Sheet1": rows}),
    "html": lambda rows: as_html(padded(rows)),
    "md": lambda rows: as_markdown(padded(rows)),
    "docx": lambda rows: as_docx(padded(rows)),
    "pdf": lambda rows: as_pdf(padded(rows)),
}


def by_group(rows_of):
    return [row for depot, rows in GROUPS.items() for row in rows_of(depot, rows)]


def label_once(rows):
    return [rows[0], *(["", *row[1:]] for row in rows[1:])]


UNTIDY = {
    "clean": ROWS,
    "total": [*ROWS, ["Total", "", *sums(ROWS)]],
    "stale total": [*ROWS, ["", "TOTAL:", 1, 2]],
    "total on top": [["All depots", "", *sums(ROWS)], *ROWS],
    "unlabelled total": [*ROWS, ["", "", *sums(ROWS)]],
    "total by another name": [*ROWS, ["Company", "Everything", *sums(ROWS)]],
    "statistics": [*ROWS, ["Summe", "", *sums(ROWS)], ["Average", "", *(round(x / len(ROWS), 1) for x in sums(ROWS))]],
    "subtotals": [
        *by_group(lambda depot, rows: [*rows, [f"{depot} Total", "", *sums(rows)]]),
        ["Grand Total", "", *sums(ROWS)],
    ],
    "unlabelled subtotals": [*by_group(lambda depot, rows: [*rows, [depot, "", *sums(rows)]]), ["", "", *sums(ROWS)]],
    "repeated header": by_group(lambda depot, rows: [HEADER, *rows])[1:],
    "label once": by_group(lambda depot, rows: label_once(rows)),
    "label once, subtotals": by_group(lambda depot, rows: [*label_once(rows), ["", "Subtotal", *sums(rows)]]),
    "label above": by_group(lambda depot, rows: [[depot], *(["", *row[1:]] for row in rows)]),
    "pivot": by_group(lambda depot, rows: [[depot, "", *sums(rows)], *(["", *row[1:]] for row in rows)]),
    "blank stretches": by_group(lambda depot, rows: [*rows, [], []]),
    "notes": [*ROWS, ["Source: stocktaking"], ["* at cost"]],
    "dollars": [[*row[:3], f"${row[3]:,.2f}"] for row in ROWS],
}


@pytest.mark.parametrize("untidy", UNTIDY)
@pytest.mark.parametrize("ending", SAVERS)
def test_untidy_tables(ending, untidy):
    assert_clean(tables_in(SAVERS[ending]([HEADER, *UNTIDY[untidy]]), f"stock.{ending}"))


@pytest.mark.parametrize("ending", SAVERS)
def test_banners_become_a_field(ending):
    rows = by_group(lambda depot, rows: [[depot], *(row[1:] for row in rows), ["Total", *sums(rows)]])
    assert_clean(tables_in(SAVERS[ending]([HEADER[1:], *rows]), f"stock.{ending}"), depot="section")


def test_a_german_export():
    def euros(amount):
        return f"{amount:,.2f} €".translate(str.maketrans(",.", ".,"))

    rows = [[*row[:3], euros(row[3])] for row in [*ROWS, ["Gesamt", "", *sums(ROWS)]]]
    text = as_csv([["Lagerbestand", "", "", ""], [], HEADER, *rows], ";")
    table = assert_clean(tables_in(text.encode("cp1252")))
    assert table.about == ["Lagerbestand"] and table.left_out == text.splitlines()[-1:]
    assert (table.units.texts[0], table.units.lines[0]) == (text.splitlines()[3], 4)


@pytest.mark.parametrize(
    ("text", "number", "is_doubted"),
    [
        ("a;n;p\nx;1.200;3,50\ny;2.400;1,25\n", 1200, False),
        ("a;n\nx;1.200\ny;2.400\n", 1200, True),
        ("a,n\nx,1.200\ny,2.400\n", 1.2, False),
        ('a,n\nx,"1,200"\ny,"2,400"\n', 1200, False),
    ],
)
def test_other_columns_and_the_delimiter_hint_at_the_decimal_mark(text, number, is_doubted):
    field = tables_in(text)[0].fields[1]
    assert (field.numbers[0], bool(field.doubt)) == (number, is_doubted)


def test_a_decorated_sheet():
    def touch(book, sheet):
        sheet.merge_range("A1:D1", "Stock in spring")
        sheet.merge_range("A3:A4", "Depot")
        sheet.merge_range("B3:B4", "Article")
        sheet.merge_range("C3:D3", "Held")
        for index, depot in enumerate(GROUPS):
            sheet.merge_range(4 + index * 26, 0, 29 + index * 26, 0, depot)
        sheet.write_blank(999_999, 2, None, book.add_format({"bold": True}))

    rows = [[], [], [], ["", "", "Crates", "Value\n(net)"], *ROWS, ["Total", "", "=SUM(C5:C82)", "=SUM(D5:D82)"]]
    tables = tables_in(as_xlsx({"Stock": rows}, touch), "stock.xlsx")
    assert assert_clean(tables, amounts=("Held Crates", "Held Value (net)")).about == ["Stock", "Stock in spring"]


def test_two_header_rows_in_csv():
    rows = [["Depot", "Article", "Held", ""], ["", "", "Crates", "Value"], *ROWS]
    assert_clean(tables_in(as_csv(rows)), amounts=("Held Crates", "Held Value"))


def test_like_tables_are_one():
    parts = {depot: [HEADER[1:], *(row[1:] for row in rows), ["Total", *sums(rows)]] for depot, rows in GROUPS.items()}
    assert_clean(tables_in(as_xlsx(parts), "stock.xlsx"), depot="sheet")
    markdown = "# Stock\n\n" + "".join(f"## {depot}\n\n{as_markdown(rows)}\n" for depot, rows in parts.items())
    assert assert_clean(tables_in(markdown, "stock.md"), depot="heading").about == ["Stock"]
    in_turn = [part for pair in parts.items() for part in pair]
    assert_clean(tables_in(as_docx(*in_turn), "stock.docx"), depot="heading")
    assert_clean(tables_in(as_pdf(*in_turn, repeat=1), "stock.pdf"), depot="heading")
    stacked = [row for depot, rows in parts.items() for row in [[depot], *rows, []]]
    assert_clean(tables_in(as_csv(stacked)), depot="section")


@pytest.mark.parametrize("name", ["Summary", "Backup"])
def test_an_overview_or_a_copy_is_not_added_in(name):
    tables = tables_in(as_xlsx({"Stock": [HEADER, *ROWS], name: [HEADER, *ROWS[:5]]}), "a.xlsx")
    assert [(table.name, len(table)) for table in tables] == [("a Stock", len(ROWS)), (f"a {name}", 5)]


@pytest.mark.parametrize("repeat", [0, 1])
def test_pdf_pages(repeat):
    table = assert_clean(tables_in(as_pdf("Stock", [HEADER, *ROWS], repeat=repeat), "stock.pdf"))
    assert sorted(set(table.units.pages.tolist())) == [1, 2, 3]


def test_plain_text_tables():
    aligned = "".join("{:<8}{:<12}{:>8}{:>10}\n".format(*row) for row in [HEADER, *ROWS])
    assert assert_clean(tables_in(f"Some words first.\n\n{aligned}", "stock.txt")).units.lines[0] == 4
    assert_clean(tables_in(aligned.replace("\n", f"\n{'-' * 38}\n", 1), "stock.txt"))
    assert_clean(tables_in("".join(" | ".join(map(str, row)) + "\n" for row in [HEADER, *ROWS]), "stock.txt"))


@pytest.mark.parametrize(
    "text",
    [
        "firm,sales\nAral,50\nTotal,40\nEsso,70\nAvia,15\n",
        "firm,land,sales\nAral,DE,50\nEsso,US,70\nTotal,FR,60\n",
        "film,year,gross\nHeat,1995,187\nAlien,1979,104\nTotal Recall,1990,261\n",
        "rating,votes\nGood,30\nPoor,10\nAverage,20\nAwful,3\n",
        "name,score\nAnn,30\nBob,10\nMax,30\n",
        "name,skill,score\nAnn,Good,30\nBob,Poor,10\nCy,Average,20\n",
        "event,town,prize\nOpen,Ely,100000\nCup,Rye,100000\nAll Stars,Hove,200000\n",
        "car,loss,town,paid\nA,Partial,Ely,5\nB,Total,Rye,7\nC,Minor,Rye,1\nD,Total,Ely,6\nE,Total,,7\n",
        "n,twice\n1,2\n2,4\n3,6\n",
        "name,age,town\nAnn,3,Ely\nBob,,\nCy,5,Rye\nDi,,\n",
        "a,b,c\nyes,no,yes\nyes,yes,yes\nno,no,no\n",
        "entry,amount\nloan,500\nfee,-20\nrent,-130\nrefund,350\n",
    ],
)
def test_records_that_only_look_like_totals_or_banners(text):
    (table,) = tables_in(text)
    assert len(table) == text.count("\n") - 1 and table.units.fit.all()


@pytest.mark.parametrize(
    ("records", "others"),
    [
        ("item,qty,amount\nBolt,2,3.10\nSaw,1,20.00\n", ",Subtotal,23.10\n,VAT 20%,4.62\n,Total,27.72\n"),
        ("name,team,pay\nAnn,IT,110\nMax Ott,HR,250\n", "Total,,360\nAverage pay,,180\nNumber of staff,,2\n"),
        ("month,sales\nJan,10\nFeb,20\nMar,35\n", "Q1,65\n"),
    ],
)
def test_rows_around_a_closing_total(records, others):
    (table,) = tables_in(records + others)
    assert table.units.texts == records.splitlines()[1:] and table.left_out == others.splitlines()


def test_a_row_of_units_is_no_record():
    assert len(tables_in("id,day,qty,cost\n-,,-,$\n1,2020-01-01,4,5.5\n2,2020-01-02,6,7.5\n")[0]) == 2


def test_a_last_row_that_may_be_a_total_is_unfit():
    (table,) = tables_in("firm,sales\nAral,50\nEsso,90\nTotal,60\n")
    assert table.units.fit.tolist() == [True, True, False]


def test_total_as_a_category():
    rows = [
        [year, group, count]
        for group, base in (("Total", 30), ("a", 10), ("b", 20))
        for year, count in ((2020, base), (2021, base * 7))
    ]
    (table,) = tables_in(as_csv([["year", "group", "count"], *rows]))
    assert cells(table, "group") == ["a", "a", "b", "b"]


def test_gaps_are_not_filled_without_cause():
    (table,) = tables_in("team,name,age\nred,Ann,3\n,Bob,4\nblue,Cy,5\n,Di,6\nred,Ed,7\n,Flo,8\n")
    assert cells(table, "team") == ["red", None, "blue", None, "red", None]


def test_names():
    (table,) = tables_in(',Time,time,"Unit\nprice"\na,1,2,3\nb,4,5,6\n')
    assert [field.name for field in table.fields] == ["column 1", "Time", "time 2", "Unit price"]
    (table,) = tables_in(as_csv(ROWS))
    assert len(table) == len(ROWS) and (table.fields[3].name, table.fields[3].named_by) == ("column 4", "nothing")


def test_shifted_rows_are_unfit():
    rows = [HEADER, *ROWS[:20], ["Hull", "Tar", " black", 4, 5.5], ["Hull", 4, 5.5], ["Hull", "Tar", 4, ""]]
    (table,) = tables_in(as_csv(rows))
    assert np.flatnonzero(~table.units.fit).tolist() == [20, 21]


def test_forms_and_boxes_are_no_tables():
    assert tables_in(as_docx([["Beware of the dog"]], "Form", [["Name:", "Ann"], ["Town:", "Ely"]]), "a.docx") == []


CELLS = st.sampled_from(
    ["", "", "Total", "Average", "a", "b", "1", "2", "3", "1,5", "2020-01-01", "Note: x", "-", "9:30"]
)


@given(
    st.lists(st.lists(CELLS, min_size=1, max_size=4), min_size=1, max_size=9), st.sampled_from(["csv", "html", "md"])
)
def test_any_grid_gives_sound_tables(rows, ending):
    text = SAVERS[ending]([["h"] * 4, *rows] if ending == "md" else [*rows, ["z"]])
    for table in tables_in(text, f"a.{ending}"):
        assert table.fields and {len(field.codes) for field in table.fields} == {len(table), len(table.units.fit)}
        assert len({field.name.casefold() for field in table.fields}) == len(table.fields)

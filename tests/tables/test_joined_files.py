"""Which files are one table, and which of their rows are the same row."""

import gzip
import json
from datetime import date, timedelta

import pytest
from documents.samples import workbook, zipped

HEADER = "invoice,issued,client,amount,state"
CLIENTS = ["Ida", "Raj", "Kim", "Lena", "Omar"]
BROKEN = bytes(range(256)) * 4


def invoice(n, state="open"):
    return [f"INV-{500 + n}", date(2023, 1, 1) + timedelta(n // 2), CLIENTS[n * n % 5], 5.5 + n * 37 % 91, state]


def export(numbers, *, has_key=True, dates="%Y-%m-%d", gap=",", paid=(), header=HEADER):
    rows = [invoice(n, "paid" if n in paid else "open") for n in numbers]
    point = "," if gap == ";" else "."
    cells = [
        [key, f"{day:{dates}}", who, f"{due:.2f}".replace(".", point), state] for key, day, who, due, state in rows
    ]
    return "\n".join(gap.join(row[not has_key :]) for row in [header.split(","), *cells])


def sheet(numbers):
    def fill(book, page):
        page.set_column(1, 1, None, book.add_format({"num_format": "dd/mm/yyyy"}))
        for place, row in enumerate([HEADER.split(","), *map(invoice, numbers)]):
            page.write_row(place, 0, row)

    return workbook(fill)


def due(numbers):
    return sum(invoice(n)[3] for n in numbers)


@pytest.fixture
def added(lexical, write, folder):
    def add(files):
        for name, content in files.items():
            write(name, content)
        lexical.add(folder)
        return lexical

    return add


@pytest.mark.parametrize("has_key", [True, False])
@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"invoices.csv": (range(30), {}), "invoices2.csv": (range(30), {"gap": ";", "dates": "%d.%m.%Y"})}, 30),
        ({"invoices.csv": (range(20), {}), "Copy of invoices.csv": (range(20), {"dates": "%m/%d/%Y"})}, 20),
        ({"invoices.csv": (range(20), {}), "download.csv": (range(30)[::-1], {})}, 30),
        ({f"invoices_20230{n + 2}01.csv": (range(n * 41, n * 41 + 100), {}) for n in range(4)}, 223),
        ({"invoices-2023.csv": (range(99), {}), "invoices-2023-01.csv": (range(62), {})}, 99),
        ({"invoices-ytd.csv": (range(60), {}), "invoices-recent.csv": (range(40, 80), {})}, 80),
    ],
)
def test_a_row_in_several_files_counts_once(added, files, count, has_key):
    tedder = added({name: export(rows, has_key=has_key, **style) for name, (rows, style) in files.items()})
    answer = tedder.ask("What is the total amount?")
    assert (answer.value, answer.exact) == (due(range(count)), True), answer.answer
    assert "count once" in answer.answer and [len(table.sources) for table in tedder.tables()] == [len(files)]


def test_parts_and_copies_in_other_formats(added):
    files = {
        "invoices-2023-01.csv": export(range(62)),
        "invoices-2023-01.xlsx": sheet(range(62)),
        "invoices-2023-02.csv.gz": gzip.compress(export(range(62, 118)).encode()),
        "invoices-2023-03.zip": zipped({"invoices-2023-03.csv": export([118])}),
        "invoices-2023-04.csv": HEADER,
    }
    answer = added(files).ask("What is the total amount?")
    assert (answer.value, answer.exact) == (due(range(119)), True), answer.answer


@pytest.mark.parametrize(
    ("old", "new", "has_key", "doubt"),
    [
        ("invoices-28-02-2023.csv", "invoices-07-03-2023.csv", True, None),
        ("invoices_old.csv", "invoices.csv", True, None),
        ("invoices.csv", "invoices (1).csv", True, "only guessed to be the newer"),
        ("invoices.csv", "invoices_v2.csv", False, "differ only in state"),
    ],
)
def test_the_newer_export_has_the_last_word(added, old, new, has_key, doubt):
    files = {old: export(range(30), has_key=has_key), new: export(range(30), has_key=has_key, paid=range(20))}
    answer = added(files).ask("How many invoices are open?")
    assert (answer.value, answer.exact) == (10, not doubt)
    assert (doubt or "") in answer.answer


def test_a_row_that_the_newer_export_lacks_is_named(added):
    tedder = added({"invoices-03-01.csv": export(range(30)), "invoices-03-09.csv": export([*range(9), *range(10, 30)])})
    answer = tedder.ask("How many invoices are there?")
    assert answer.value == 29 and "lacks 1 row of invoices-03-01.csv" in answer.doubts[0]


def test_a_count_for_one_of_overlapping_files_is_not_exact(added):
    tedder = added({"invoices-1.csv": export(range(30)), "invoices-2.csv": export(range(20, 50))})
    assert "--in" in tedder.ask("How many invoices are in invoices-1.csv?").doubts[0]


@pytest.mark.parametrize(
    "text",
    [
        "payee,amount\nWater,31\nPower,80\nRadio,18",
        "no,payee,amount\n1,Water,31\n2,Power,80\n3,Radio,18",
        "id,date,payee,amount\n1,2023-0{0}-01,Water,31\n2,2023-0{0}-01,Power,80\n3,2023-0{0}-15,Radio,18",
    ],
)
def test_standing_payments_count_in_each_month_but_a_copy_does_not(added, text):
    files = {f"bills-2023-0{month}.csv": text.format(month) for month in (1, 2, 3)}
    answer = added(files | {"bills-2023-02 (1).csv": text.format(2)}).ask("What is the total amount?")
    assert (answer.value, answer.exact) == (387, True), answer.answer


def test_like_rows_with_no_date_or_key_are_in_doubt(added):
    files = {f"members-2023-0{n}.csv": "name,town\nIda,Hull\nRaj,York\nKim,Hull" for n in (1, 2)}
    assert "3 rows alike" in added(files).ask("How many members are there?").doubts[0]


def test_a_purchase_made_twice_stays_two(added):
    shared = "2023-01-30,Cafe,3\n2023-01-30,Cafe,3\n2023-01-31,Bus,2\n"
    files = {"card-1.csv": f"2023-01-05,Cafe,3\n{shared}", "card-2.csv": f"{shared}2023-02-03,Cafe,3"}
    tedder = added({name: f"date,shop,amount\n{rows}" for name, rows in files.items()})
    assert tedder.ask("What is the total amount?").value == 14


def test_a_renamed_column_is_in_doubt_only_where_it_is_read(added):
    later = export(range(62, 70), header="Invoice,Issued,customer,value,state")
    tedder = added({"invoices-jan.csv": export(range(40)), "invoices-feb.csv": later})
    count, total = tedder.ask("How many invoices does Ida have?"), tedder.ask("What is the total amount?")
    assert (count.value, count.exact, total.value) == (9, True, due([*range(40), *range(62, 70)]))
    assert total.doubts == ['"value" in invoices-feb.csv was taken to be amount']


def test_columns_that_were_moved_added_or_dropped(added):
    files = {"sales-jan.csv": "shop,qty,amount\nA,1,5\nB,2,6", "sales-feb.csv": "Qty,memo,shop\n4,rush,A\n8,late,C"}
    tedder = added(files)
    quantity = tedder.ask("What is the total qty?")
    assert (quantity.value, quantity.exact) == (15, True)
    assert tedder.ask("What is the total amount?").doubts == ["sales-feb.csv has no column amount"]


def test_like_tables_that_give_one_figure_are_still_two(added):
    one, other = "customer,amount\nIda,10\nTom,20\nMei,35", "customer,amount\nIda,10\nRaj,5\nOlga,8"
    tedder = added({"leeds.csv": one, "york.csv": other})
    assert tedder.ask("What is the total amount for Ida?").status == "ambiguous"


def test_regions_are_one_table_and_the_answer_says_so(added):
    files = {"orders-uk.csv": "customer,amount\nIda,10\nTom,20", "orders-de.csv": "customer,amount\nIda,70\nRaj,5"}
    tedder = added(files)
    both, one = tedder.ask("How many orders did Ida make?"), tedder.ask("How many orders in the UK?")
    assert (both.value, both.doubts) == (2, ["orders-de.csv and orders-uk.csv were taken as one table"])
    assert (one.value, one.exact) == (2, True)


def test_a_selection_and_a_contrast_stay_apart(added):
    plan = "team,amount\nSales,{}\nLegal,8"
    files = {"a/invoices.csv": export(range(30)), "a/invoices-late.csv": export(range(0, 30, 3))}
    tedder = added(files | {"b/costs-budget.csv": plan.format(5), "b/costs-actual.csv": plan.format(7)})
    assert sorted(table.rows for table in tedder.tables()) == [2, 2, 10, 30]


@pytest.mark.parametrize(
    ("name", "content", "doubt"),
    [
        ("invoices-2023-02.xlsx", BROKEN, "invoices-2023-02.xlsx could not be read"),
        ("invoices-export.csv", BROKEN, "invoices-export.csv could not be read"),
        ("invoices-2023-02.json", '[{"invoice": ', "invoices-2023-02.json may not have been read in full"),
        ("invoices-2023-02.txt", "Ask Kim for these.", "no rows were found in invoices-2023-02.txt"),
        ("invoices-2023-02.csv", "who,sum\nZed,4\nAbe,5", "invoices-2023-02.csv is named like a part of it"),
        ("invoices-2023-01.csv", export(range(9)) + '\nINV-1,2023-01-09,"Ida,4,open', "not have been read in full"),
        ("invoices.md", "Ask Kim about these.", None),
        ("logo.png", BROKEN, None),
    ],
)
def test_what_could_belong_and_was_not_read_is_named(added, name, content, doubt):
    tedder = added({"invoices-2023-01.csv": export(range(9)), name: content})
    table = max(tedder.tables(), key=lambda each: each.rows)
    assert doubt in table.doubt if doubt else table.doubt is None


def test_days_with_one_record_or_none(added):
    def booking(n):
        return {"ref": n, "guest": CLIENTS[n % 5], "nights": 2}

    days = [[booking(n) for n in range(10, 14)], booking(14), [], [booking(15)], [booking(16)]]
    answer = added({f"bookings-{n}.json": json.dumps(day) for n, day in enumerate(days)}).ask(
        "How many nights in total?"
    )
    assert (answer.value, answer.exact) == (14, True), answer.answer


def test_rotated_logs_that_are_short_packed_or_there_twice(added):
    def log(hours):
        return "".join(
            f"2023-05-{1 + n // 24:02} {n % 24:02}:10:00 {'INFO' if n % 4 else 'ERROR'} Ran\n" for n in hours
        )

    files = {"db.log": log([40]), "db.log.1": log(range(20, 40)), "db.log.1.gz": log(range(20, 40))}
    files["db.log-20230501.gz"] = log(range(25))
    packed = {name: gzip.compress(text.encode()) if name.endswith("gz") else text for name, text in files.items()}
    answer = added(packed).ask("How many errors are there?")
    assert (answer.value, answer.exact) == (11, True), answer.answer


def test_the_channels_of_a_chat_are_one_table(added):
    def said(n, **more):
        person = {"user": f"U{n % 2}", "user_profile": {"real_name": CLIENTS[n % 2]}}
        return {"type": "message", "text": "ok", "ts": f"{1700000000 + n * 9000}.000100", **person, **more}

    days = {
        "general/2023-11-15.json": [said(1, reactions=[{"name": "tada"}]), said(2), said(3, subtype="channel_join")],
        "general/2023-11-16.json": [said(12)],
        "random/2023-11-15.json": [said(4)],
    }
    tedder = added({name: json.dumps(day, indent=4) for name, day in days.items()})
    answers = [tedder.ask(f"How many messages {words}?") for words in ("are there", "in general", "did Raj send")]
    assert [(each.value, each.exact) for each in answers] == [(4, True), (3, True), (1, True)]

import csv
import io
import json

import pytest
from typer.testing import CliRunner

from tedder import TedderError
from tedder.cli import app

ORDERS = """Item,Unit Price,Order,Shipped,Paid
Kettle,"$1,200.50",1,3 March 2024,yes
=1+1,$3,2,4 March 2024,no
Crêpe pan,-$8,3,,yes
kettle,$4,4,6 April 2024,no
"""
ENDLESS = "with recursive r(n) as (select 1 union all select n + 1 from r) "


@pytest.fixture
def shop(lexical, write):
    lexical.add(write("Shop orders.csv", ORDERS))
    return lexical


def test_tables_describe_their_fields(shop):
    (table,) = shop.tables("Shop orders.csv")
    assert (table.id, table.rows, table.fit) == ("shop_orders", 4, 4)
    assert [(field.column, field.kind, field.distinct, field.missing) for field in table.fields] == [
        ("item", "text", 3, 0),
        ("unit_price", "number", 4, 0),
        ("order", "number", 4, 0),
        ("shipped", "date", 3, 1),
        ("paid", "flag", 2, 0),
    ]
    with pytest.raises(TedderError, match="The tables are shop_orders"):
        shop.tables("sales")


@pytest.mark.parametrize(
    ("statement", "rows"),
    [
        ("select sum(unit_price), count(shipped), sum(paid) from shop_orders", [(1199.5, 3, 2)]),
        ('select "Unit Price" / 2 from "Shop orders" where "order" = 2', [(1.5,)]),
        ("select max(shipped) from SHOP_ORDERS where item = 'KETTLE';", [("2024-04-06",)]),
        ("select _line, _text from shop_orders where shipped is null", [(4, "Crêpe pan,-$8,3,,yes")]),
        ("select 'a\"b', x'ff', 1e999", [('a"b', "ff", "inf")]),
    ],
)
def test_sql_sees_typed_columns(shop, statement, rows):
    assert shop.sql(statement).rows == rows


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ('select "colour" from shop_orders', "no such column: colour. shop_orders has item, unit_price"),
        ("select * from sources", "The tables are shop_orders"),
        ("select order from shop_orders", "double quotes"),
        ("delete from shop_orders", "read-only"),
        ("select 1; select 2", "Only one SELECT"),
        ("pragma table_info(shop_orders)", "read-only"),
        ("attach ':memory:' as other", "read-only"),
        ("", "Only one SELECT"),
        (ENDLESS + "select count(*) from r", "ran for over 1 seconds"),
        (ENDLESS + "select count(distinct n || hex(zeroblob(1000000))) from r", "MB of memory"),
    ],
)
def test_sql_is_refused_with_the_cause(shop, statement, cause):
    with pytest.raises(TedderError, match=cause):
        shop.sql(statement, seconds=30 if "memory" in cause else 1)


def test_sql_says_when_rows_are_cut_off(shop):
    found = shop.sql(ENDLESS + "select n, n from r", limit=2)
    assert list(found) == [{"n": 1, "n_2": 1}, {"n": 2, "n_2": 2}] and "first 2 rows" in found.notes[0]


def test_an_export_keeps_text_as_text_and_never_overwrites_unasked(shop, tmp_path):
    file = tmp_path / "out.csv"
    shop.export("shop_orders", file)
    rows = [row[:5] for row in csv.reader(io.StringIO(file.read_text(encoding="utf-8-sig")))]
    assert rows[2:4] == [["'=1+1", "3", "2", "2024-03-04", "false"], ["Crêpe pan", "-8", "3", "", "true"]]
    for path, cause in [(file, "exists already"), (file / "a.csv", "Cannot write"), ("a.xlsx", "End it with .csv")]:
        with pytest.raises(TedderError, match=cause):
            shop.export("shop_orders", path)
    shop.export("shop_orders", file, format="jsonl", overwrite=True)
    assert json.loads(file.read_text().splitlines()[1])["Item"] == "=1+1"


def test_an_ambiguous_date_is_exported_as_written_and_flagged_in_sql(lexical, write):
    lexical.add(write("dues.csv", "who,due\nIda,03/04/2025\nRaj,07/02/2025\nKim,05/11/2025\n"))
    assert lexical.export("dues").rows[0][1] == "03/04/2025"
    assert "dues.due may be misread" in lexical.sql("select min(due) from dues").notes[0]
    assert not lexical.sql("select count(*) from dues").notes


def test_rows_lists_what_an_answer_matched_until_the_table_changes(shop, write):
    trace = shop.ask("How many rows have the item kettle?").trace
    shop.add(write("note.txt", "The kettle is on. Kettles boil."))
    assert [row["_line"] for row in shop.rows(trace)] == [2, 5]
    shop.ask("How often is kettle mentioned?", within="note.txt")
    assert [row["_text"] for row in shop.rows()] == ["The kettle is on.", "Kettles boil."]
    shop.add(write("Shop orders.csv", ORDERS.replace("kettle", "ladle")))
    with pytest.raises(TedderError, match="has changed or gone"):
        shop.rows(trace)
    shop.search("kettle")
    with pytest.raises(TedderError, match="counted no rows"):
        shop.rows()


def test_tables_of_one_name_are_told_apart_and_never_guessed(lexical, write):
    lexical.add(write("north/orders.csv", ORDERS), write("south/orders.csv", ORDERS))
    assert [table.id for table in lexical.tables("orders")] == ["north_orders", "south_orders"]
    with pytest.raises(TedderError, match="could be north_orders, south_orders"):
        lexical.export("orders")


def test_the_commands(no_models, write, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, [*arguments, "--home", str(tmp_path / "home")], catch_exceptions=False).stdout

    run("add", str(write("orders.csv", ORDERS)))
    assert "number ($)" in run("rename", "orders", "unit price", "cost")
    assert json.loads(run("tables", "--json"))["tables"][0]["fields"][1]["name"] == "cost"
    assert json.loads(run("sql", "select min(cost) as least from orders", "--json")) == {"least": -8}
    assert run("export", "orders").startswith("Item,cost,Order,Shipped,Paid,_source,_page,_line,_text")
    run("ask", "How many rows have the item kettle?")
    assert "orders.csv, line 5" in run("rows")
    assert "the number of rows where Item is Kettle" in run("trace")

"""The executor agrees with SQLite: on its own SQL for generated queries, and on SQL written by hand."""

import random
import re
import sqlite3
from contextlib import closing, contextmanager

import pytest
from tables.query_generator import Queries, link, schema, table_of

from tedder.query.data_checks import check
from tedder.query.description import describe
from tedder.query.executor import run
from tedder.query.sql import _with_strict_names
from tedder.query.sql_image import _copy, _wanted
from tedder.query.sql_process import _Median
from tedder.query.sql_text import sql_of
from tedder.query.tree import (
    ROW,
    Aggregate,
    Arithmetic,
    Column,
    Condition,
    Number,
    Order,
    Overall,
    Query,
    Related,
    Verdict,
    as_column,
    bare,
)
from tedder.tables.schema import Schema

QUERIES_A_SCHEMA = 50


@contextmanager
def copied(tables):
    """Runs a statement on the tables as `tedder sql` loads them."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_aggregate("median", 1, _Median)
        for table in tables:
            _copy(database, table.name, table, _wanted(table, {"_fit", "_text"}, True))
        yield lambda statement: database.execute(_with_strict_names(statement, set())).fetchall()


def plain(rows):
    """A row without a name is NULL in SQL."""

    def cell(value):
        return round(float(f"{value:.10g}"), 7) + 0.0 if isinstance(value, int | float) else value or None

    return [tuple(map(cell, row)) for row in rows]


def written(table, query):
    return sql_of(table, query, run(table, query), lambda each: each.name)


@pytest.mark.parametrize("seed", range(20))
def test_generated_queries_agree_with_their_sql(seed):
    chance = random.Random(seed)
    made = schema(chance)
    with copied(made.tables) as select:
        for _ in range(QUERIES_A_SCHEMA):
            table = made.view(chance.choice(made.tables))
            query = Queries(chance, table).query()
            result, words = run(table, query), describe(table, query)
            assert not re.search(r",,|  |\bthe the\b", words), words
            check(table, query, result)
            statement = sql_of(table, query, result, lambda each: each.name)
            assert statement, words
            ours, theirs = plain(result.cells()), plain(select(statement))
            assert sorted(ours, key=repr) == sorted(theirs, key=repr), statement
            shown = list(map(bare, result.expressions))
            if query.order and not query.step and query.order.column and (key := bare(query.order.column)) in shown:
                place = shown.index(key)
                assert [row[place] for row in ours] == [row[place] for row in theirs], statement


@pytest.fixture(scope="module")
def shop():
    customers = table_of("customers", {"id": [1, 2, 3], "name": ["Ada", "Bo", "Cy"], "city": ["Oslo", "Oslo", "Rome"]})
    orders = table_of(
        "sales_orders",
        {
            "id": [10, 11, 12, 13],
            "customer_id": [1, 1, 2, 9],
            "freight": [5, 5, 20, 100],
            "due": ["2024-01-10", "2024-02-10", "2024-02-20", "2024-03-01"],
            "shipped": ["2024-01-13", "2024-02-09", None, "2024-03-02"],
        },
    )
    lines = table_of(
        "lines",
        {
            "order_id": [10, 10, 10, 11, 12, 13],
            "item": ["tea", "jam", "tea", "tea", "jam", "oil"],
            "price": [2.5, 4, 2.5, 2.5, 4, 9],
            "quantity": [2, 1, 4, 1, 3, None],
        },
    )
    return Schema([customers, orders, lines], [link(orders, "customer_id", customers), link(lines, "order_id", orders)])


ORDER, BUYER = ("order_id",), ("order_id", "customer_id")
TEA = Condition("is", Column("item"), ("tea",))
WORTH = Aggregate("sum", Arithmetic("*", Column("price"), Column("quantity")))
FREIGHT = Aggregate("sum", Column("freight"))
NO_ORDERS = Condition("=", as_column(Related(Aggregate("count"), "sales_orders", ("customer_id",))), (0,))
PER_CITY = Query((Column("city", path=BUYER), WORTH), groups=(Column("city", path=BUYER),))
BY_HAND = {
    "a sum is not inflated by a join": (
        "lines",
        Query((Aggregate("sum", Column("freight", path=ORDER), once=Column(ROW, path=ORDER)),), (TEA,)),
        "SELECT sum(freight) FROM sales_orders WHERE id IN (SELECT order_id FROM lines WHERE item = 'tea')",
        [[10]],
    ),
    "nor by a figure over the rows that point back": (
        "sales_orders",
        Query((FREIGHT, Aggregate("sum", Related(Aggregate("count"), "lines", ORDER)))),
        "SELECT sum(freight), (SELECT count(*) FROM lines) FROM sales_orders",
        [[130, 6]],
    ),
    "a chain, with a key that matches nothing": (
        "lines",
        PER_CITY,
        """SELECT city, sum(price * quantity) FROM lines, sales_orders o, customers c
        WHERE order_id = o.id AND customer_id = c.id GROUP BY city""",
        [["Oslo", 33.5]],
    ),
    "never": (
        "customers",
        Query((Column(ROW),), (NO_ORDERS,)),
        "SELECT name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM sales_orders WHERE customer_id = c.id)",
        [["Cy"]],
    ),
    "late, and days added to a date": (
        "sales_orders",
        Query(
            (Arithmetic("-", Column("shipped"), Column("due")), Arithmetic("+", Column("due"), Number(30))),
            (Condition(">", Column("shipped"), against=Column("due")),),
        ),
        "SELECT julianday(shipped) - julianday(due), date(due, '+30 days') FROM sales_orders WHERE shipped > due",
        [[3, "2024-02-09"], [1, "2024-03-31"]],
    ),
    "a part of the whole": (
        "sales_orders",
        Query((Arithmetic("-", Overall(FREIGHT), FREIGHT),), (Condition("=", Column("due"), ("2024-02",)),)),
        "SELECT sum(freight) FROM sales_orders WHERE due NOT BETWEEN '2024-02-01' AND '2024-02-29'",
        [[105]],
    ),
    "whether a cell is missing": (
        "sales_orders",
        Query((Verdict(Condition("missing", Column("shipped"))),)),
        "SELECT iif(shipped IS NULL, 'yes', 'no') FROM sales_orders",
        [["no"], ["no"], ["yes"], ["no"]],
    ),
    "a group that lacks only its first figure": (
        "lines",
        Query((Column("item"), WORTH, Aggregate("count")), groups=(Column("item"),)),
        "SELECT item, sum(price * quantity), count(*) FROM lines GROUP BY item ORDER BY 2 DESC",
        [["tea", 17.5, 3], ["jam", 16, 2], ["oil", None, 1]],
    ),
    "a tie for the lowest": (
        "sales_orders",
        Query((Column("id"),), order=Order(Column("freight"))),
        "SELECT id FROM sales_orders WHERE freight = (SELECT min(freight) FROM sales_orders)",
        [[10], [11]],
    ),
}


@pytest.mark.parametrize("case", BY_HAND)
def test_queries_agree_with_sql_written_by_hand(shop, case):
    name, query, statement, expected = BY_HAND[case]
    assert run(shop.named(name), query).cells() == expected
    with copied(shop.tables) as select:
        assert plain(select(statement)) == plain(select(written(shop.named(name), query))) == plain(expected)


def test_sql_has_names_only_where_they_help(shop):
    assert written(shop.named("lines"), Query((WORTH,), (TEA,))) == (
        "SELECT sum(price * quantity) AS sum_of_price_times_quantity FROM lines WHERE item = 'tea'"
    )
    assert written(shop.named("customers"), Query((Column(ROW),), (NO_ORDERS,))) == (
        "SELECT customers.name FROM customers WHERE customers.id NOT IN (SELECT customer_id FROM sales_orders)"
    )


def test_a_test_of_many_texts_is_a_pattern():
    notes = table_of("notes", {"note": [f"{('apple', 'pear')[n % 2]} crate {n}" for n in range(900)] + ["pineapple"]})
    query = Query((Aggregate("count"),), (Condition("mentions", Column("note"), ("apple",)),))
    assert written(notes, query).endswith("WHERE (note LIKE '%apple%' AND NOT note = 'pineapple')")


def test_words_name_the_rows_of_related_tables(shop):
    assert (
        describe(shop.named("customers"), Query((Column(ROW),), (NO_ORDERS,))) == "the customers with no sales orders"
    )
    assert describe(shop.named("lines"), BY_HAND["a sum is not inflated by a join"][1]) == (
        "the sum of the sales order's freight (once for each sales order) over the lines where item is tea"
    )

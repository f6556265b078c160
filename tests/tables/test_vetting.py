"""A model's query is run or refused in clear words, and what queries leave behind is bounded."""

import gc
import math
import random
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import pytest
from tables.query_generator import Queries, link, schema, table_of

from tedder.core.errors import UsageError
from tedder.query.evaluator import MOST_KEPT
from tedder.query.executor import run
from tedder.query.planner.profile import profile_of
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
    as_column,
)
from tedder.query.validation import run_vetted
from tedder.tables.schema import Schema

PAY, HIRED, COUNT = Column("pay"), Column("hired"), Aggregate("count")


@pytest.fixture
def staff():
    columns = {"id": [1, 2, 3], "name": ["Ada", "Bo", "Cy"], "boss": [None, 1, 1], "pay": [30, 20, 25]}
    table = table_of("Staff List", columns | {"hired": ["2020-01-05", "2021-03-04", "2022-07-19"]})
    sites = table_of("sites", {"id": [1], "head": [1]})
    return Schema([table, sites], [link(table, "boss", table), link(sites, "head", table)]).view(table)


def nested(depth, wrap):
    return reduce(lambda inner, _: wrap(inner), range(depth), PAY)


def below(inner):
    return Related(Aggregate("sum", inner), "staff_list", ("boss",))


def counting(*tests):
    return Query((COUNT,), tests)


REFUSED = [
    (Query((Column("pay", path=("chief",)),)), "has no links"),
    (Query((Overall(COUNT, ("boss", "boss")),)), "has no links"),
    (Query((Related(COUNT, "wages", ("boss",)),)), "No related table"),
    (Query((Related(COUNT, "sites", ()),)), "has no links"),
    (Query((Overall(Aggregate("sum", Related(COUNT, "sites", ("boss",)))),)), "has no links"),
    (Query((nested(5000, lambda inner: Arithmetic("+", inner, PAY)),)), "nested over"),
    (Query((nested(3, below),)), "nested only"),
    (Query((below(nested(12, lambda inner: Arithmetic("+", inner, inner))),)), "over 150 parts"),
    (counting(Condition("=", PAY, tuple(range(5000)))), "lists over"),
    (counting(Condition("contains", None, ("x" * 5000,))), "characters"),
    (Query((Number(math.nan),)), "must lie between"),
    (Query((Number(10**400),)), "must lie between"),
    (counting(Condition(">", PAY, (math.inf,))), "must lie between"),
    (counting(Condition(">", PAY, ("nan",))), "with a number"),
    (counting(Condition(">", HIRED, ("today",))), "ISO date"),
    (counting(Condition(">", HIRED, ("2023-02-30",))), "ISO date"),
    (Query((PAY,), step=10**30), "must lie between"),
    (Query((PAY,), order=Order(PAY, limit=0)), "1 or more"),
    (Query((Aggregate("mode", PAY),)), "must be one of"),
    (Query((Arithmetic("*", HIRED, PAY),)), "A date can only"),
    (Query((PAY, COUNT)), "one of the groups"),
    (Query((Aggregate("max", COUNT),)), "needs groups"),
    (counting(Condition(">", as_column(COUNT), (1,))), "in having"),
    (counting(Condition("contains", PAY, against=PAY)), "against goes with"),
    (Query((COUNT,), groups=(PAY,), having=(Condition("says", None, ("Ada",)),)), "tests of rows"),
    (Query((COUNT,), groups=(PAY,), order=Order()), "Give their order a column"),
]


@pytest.mark.parametrize(("query", "words"), REFUSED, ids=[words for _, words in REFUSED])
def test_a_bad_query_is_refused(staff, query, words):
    with pytest.raises(UsageError, match=words):
        run_vetted(staff, query)


def test_numbers_that_overflow_are_missing(staff):
    huge = nested(4, lambda inner: Arithmetic("*", inner, Number(1e18)))
    assert run_vetted(staff, Query((Arithmetic("+", HIRED, huge), Arithmetic("/", PAY, Number(0)))))[1].value is None


def test_a_related_table_may_be_named_as_in_sql(staff):
    assert run_vetted(staff, Query((below(PAY),)))[1].value == 45


def test_threads_share_a_table_that_keeps_few_fields(staff):
    def total(factor):
        return run(staff, Query((Aggregate("sum", Arithmetic("*", PAY, Number(factor))),))).value

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(total, range(400))) == [75 * factor for factor in range(400)]
    assert len(staff.derived) == MOST_KEPT


def test_no_cache_keeps_a_table_alive():
    def used():
        chance = random.Random(1)
        made = schema(chance)
        views = list(map(made.view, made.tables))
        for view in views:
            profile = profile_of(view).focused(view.routes)
            assert profile.label and profile.amounts and profile.field(Column(ROW))
            for _ in range(20):
                run(view, Queries(chance, view).query())
        return [weakref.ref(each) for each in (*made.tables, *views, *(it for view in views for it in view.fields))]

    references = used()
    for _ in range(3):  # One cache's entry may hold the key of another's.
        gc.collect()
    assert not any(each() is not None for each in references)

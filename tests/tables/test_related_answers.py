"""Questions over related files, from the question to its value, its SQL, its citations and its rows."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from conftest import NO_MODELS
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tedder import Tedder
from tedder.jobs.scheduler import Scheduler

FILES = {
    "customers": """customer_id,name,city
1,Ines Duarte,Porto
2,Tom Okafor,Leeds
3,Priya Nair,Leeds
4,Lars Holm,Bergen
5,Mei Tanaka,Porto
""",
    "products": """product_id,name,category,price
11,Trowel,Tools,8.50
12,Rake,Tools,20
13,Tulip,Bulbs,0.75
14,Crocus,Bulbs,0.50
15,Hose,Watering,31
""",
    "orders": """order_id,customer_id,order_date,due_date,shipped_date,freight
101,1,2023-03-04,2023-03-10,2023-03-06,5
102,2,2023-07-15,2023-07-20,2023-07-25,7
103,1,2023-11-30,2023-12-08,2023-12-02,4
104,3,2024-02-11,2024-02-15,2024-02-17,12
105,2,2024-04-02,2024-04-12,2024-04-05,3
106,4,2024-04-20,2024-04-28,2024-04-21,9
107,1,2024-05-06,2024-05-12,2024-05-10,8
""",
    "order_lines": """order_id,product_id,quantity
101,11,2
101,13,40
102,12,1
103,14,100
104,11,1
104,12,3
105,13,20
105,14,10
106,12,2
107,13,8
107,11,4
""",
}
ALL = "customers orders order_lines products"
QUESTIONS = [
    ("How many orders were placed by customers in Leeds?", 3, "customers orders"),
    ("What is the total quantity of Tools bought by customers in Porto?", 6, ALL),
    ("Which customer has the most orders?", "Ines Duarte", "customers orders"),
    ("Which customers have no orders?", "Mei Tanaka", "customers orders"),
    ("Which products were never ordered?", "Hose", "products order_lines"),
    ("Which customers bought both Rake and Tulip?", "Tom Okafor", ALL),
    ("How many Tools did customers in Leeds order?", 5, ALL),
    ("How many tulips did Ines Duarte buy?", 48, ALL),
    ("How many Bulbs sold in 2024?", 38, "orders order_lines products"),
    ("How many different Bulbs did Tom Okafor order?", 2, ALL),
    ("What is the total of price times quantity?", 285.5, "products order_lines"),
    ("What is the total freight of orders with Bulbs?", 20, "orders order_lines products"),
    ("What is the average days between order date and shipped date of orders?", 4, "orders"),
    ("How many orders were shipped late?", 2, "orders"),
    ("How many orders were shipped after the due date?", 2, "orders"),
    ("What was the growth in freight from 2023 to 2024?", 100, "orders"),
    (
        "What is the total quantity per city and category?",
        ["Porto, Bulbs: 148", "Leeds, Bulbs: 30", "Porto, Tools: 6", "Leeds, Tools: 5", "Bergen, Tools: 2"],
        ALL,
    ),
    ("What are the total and the average freight of orders?", [48, pytest.approx(48 / 7)], "orders"),
    ("List the name and price of products in Tools", ["Trowel, 8.5", "Rake, 20"], "products"),
    ("What is the total freight per city?", ["Leeds: 22", "Porto: 17", "Bergen: 9"], "customers orders"),
    ("How many orders have an order date last month?", 2, "orders"),
]


@pytest.fixture(scope="module")
def garden(tmp_path_factory, own_environment):
    folder = tmp_path_factory.mktemp("garden")
    for name, text in FILES.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    with Tedder(tmp_path_factory.mktemp("home"), **NO_MODELS) as tedder:
        tedder.add(folder)
        yield tedder


@pytest.mark.parametrize(("question", "value", "tables"), QUESTIONS)
def test_an_answer_shows_its_working(garden, monkeypatch, question, value, tables):
    monkeypatch.setattr(Scheduler, "now", lambda _: datetime(2024, 5, 15, tzinfo=UTC))
    answer = garden.ask(question)
    assert answer.value == value, answer.answer
    assert {Path(each.source).stem for each in answer.citations} == set(tables.split()), answer.answer
    assert len(garden.rows()) == answer.coverage["matched"] > 0
    rows = answer.table.rows if answer.table else [[answer.value]]
    assert garden.sql(answer.sql).rows == [pytest.approx(tuple(row)) for row in rows], answer.sql


CLUB = {
    "people": "playerID,nameFirst,nameLast,country\np1,Ana,Ruiz,Peru\np2,Bo,League,Peru\np3,Cy,Holt,Chile\n",
    "carriers": "code,name\nHF,Harbour Freight Lines Ltd\nNC,North Coast Coaches Ltd\n",
    "trips": """trip_id,playerID,code,origin,day,status,delay
1,p1,HF,Leeds,2024-01-05,completed,30
2,p1,HF,York,2025-01-07,cancelled,50
3,p3,NC,Leeds,2024-02-05,completed,5
4,p3,NC,York,2025-02-09,completed,1
5,p2,HF,Leeds,2025-03-01,completed,10
""",
}


@pytest.fixture(scope="module")
def club(tmp_path_factory, own_environment):
    folder = tmp_path_factory.mktemp("club")
    for name, text in CLUB.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    with Tedder(tmp_path_factory.mktemp("home"), **NO_MODELS) as tedder:
        tedder.add(folder)
        yield tedder


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Which carrier had the worst average delay?", "Harbour Freight Lines Ltd"),
        ("Which carrier had the best average delay?", "North Coast Coaches Ltd"),
        ("How many trips did Harbour have?", 3),
        ("How many trips were out of Leeds?", 3),
        ("How many players are from Peru?", 2),
        ("Which players had a completed trip in 2024 but not in 2025?", "Ana Ruiz"),
        ("Break down the total delay by origin", ["York: 51", "Leeds: 45"]),
    ],
)
def test_everyday_wordings_are_read_as_meant(club, question, value):
    answer = club.ask(question)
    assert answer.value == value, answer.answer


def test_what_we_sell_is_a_range(garden):
    assert garden.ask("How many Tools do we sell?").value == 2


def test_a_group_that_is_also_a_surname_is_not_exact(club):
    assert not club.ask("average delay by league").exact


def test_a_tie_at_the_end_of_a_top_two_is_said(club):
    answer = club.ask("Which two months had the most trips?")
    assert answer.status == "answered" and not answer.exact


WORDS = """how many|which|who|when|what is the|list|is|average|total|share of|most|fewest|highest|top|first|last|next
|after|before|between|and|or|not|no|never|both|without any|more than|than|same|as|per|by|each|with|of|to|from|in
|different|difference|times|minus|divided by|ratio of|growth|change|late|days|above average|sorted by|missing|customers
|orders|products|order lines|name|city|category|price|quantity|freight|order date|due date|shipped|Leeds|Porto|Tools
|Rake|Tulip|Ines Duarte|2|0|101|2023|2024|April|last month|month|year|latest|,|revenue|bought"""


@settings(max_examples=60, phases=[Phase.generate])
@given(st.lists(st.sampled_from(WORDS.replace("\n", "").split("|")), min_size=2, max_size=9))
def test_any_jumble_of_words_gets_a_consistent_answer(garden, words):
    answer = garden.ask(" ".join(words) + "?")
    assert not answer.exact or (answer.value is not None and not answer.doubts)
    assert not answer.coverage or answer.coverage["matched"] <= answer.coverage["total"]

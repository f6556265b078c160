"""Questions over one small table, with answers that can be checked by eye."""

import pytest
from conftest import NO_MODELS, ROOT

from tedder import Tedder

HIRES = """\
hire_id,date,customer,boat,from,to,length_m,hours,fee,paid,remarks
101,2024-03-01,Zoë Adler,canoe,Millpond,Weirside,4.5,2,$30.00,yes,
102,2024-03-02,Ivo Brandt,rowing boat,Weirside,Millpond,3.5,1,$12.50,yes,Lost an oar near the old bridge
103,2024-03-02,Mei Chen,canoe,Millpond,Otterby,4.5,4,$60.00,no,
104,2024-03-16,Zoë Adler,kayak,Otterby,Weirside,3.0,3,$36.00,yes,Asked for a spare paddle and a map
105,2024-04-01,Raj Dutta,sailing dinghy,Millpond,Otterby,5.0,6,"$1,200.00",no,
106,2024-04-07,Mei Chen,canoe,Weirside,Otterby,,2,$28.00,yes,Came back late with two broken oars
107,2025-01-05,Zoë Adler,kayak,Millpond,Weirside,3.0,1,$14.00,yes,
108,2025-01-06,Ivo Brandt,canoe,Otterby,Millpond,4.0,5,$75.00,yes,
"""


@pytest.fixture(scope="module")
def hires(tmp_path_factory, own_environment):
    folder = tmp_path_factory.mktemp("hires")
    (folder / "hires.csv").write_text(HIRES, encoding="utf-8")
    with Tedder(folder / "home", **NO_MODELS) as tedder:
        tedder.add(folder / "hires.csv")
        yield tedder


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many hires are there?", 8),
        ("how many CANOES", 4),
        ("How many hires did Zoe Adler make?", 3),
        ("How many hires did Ivo Brnadt make?", 2),
        ("How many different boats are there?", 4),
        ("How many customers are there?", 4),
        ("List the boats", ["canoe", "rowing boat", "kayak", "sailing dinghy"]),
        ("What is the total of all fees?", 1455.5),
        ("What was the average price for kayaks?", 25),
        ("median hours", 2.5),
        ("What was the lowest fee?", 12.5),
        ("What was the second highest fee?", 75),
        ("How many hours did Mei Chen spend in total?", 6),
        ("What percentage of hires were canoes?", 50),
        ("What share of the canoes were paid?", 75),
        ("Which boat is the most common?", "canoe"),
        ("Which customer had the fewest hires?", "Raj Dutta"),
        ("Which customer had the most hours?", None),
        ("Which boat had the highest average fee?", "sailing dinghy"),
        ("Top 2 boats by total hours", ["canoe", "sailing dinghy"]),
        ("How many hires per year?", ["2024: 6", "2025: 2"]),
        ("Which customers had more than 2 hires?", "Zoë Adler"),
        ("When was the first kayak hire?", "2024-03-16"),
        ("Who was the last customer?", "Ivo Brandt"),
        ("Which customer came after Raj Dutta?", "Mei Chen"),
        ("Which boat was listed before the sailing dinghy?", "kayak"),
        ("When was the next canoe hire after 2 March 2024?", "2024-04-07"),
        ("How many more canoes than kayaks were there?", 2),
        ("What is the difference in fee between hire 103 and hire 101?", 30),
        ("Were there more kayaks than canoes?", "no"),
        ("What was the fee of hire 105?", 1200),
        ("Who took a canoe from Weirside?", "Mei Chen"),
        ("How many hires went from Millpond to Otterby?", 2),
        ("How many hires went to Millpond?", 2),
        ("How many canoes or kayaks were there?", 6),
        ("How many hires were neither canoes nor kayaks?", 2),
        ("How many hires were unpaid?", 2),
        ("How many canoes were not paid?", 1),
        ("How many hires had a fee over $30?", 4),
        ("How many hires had a fee of $30 or more?", 5),
        ("How many hires had a fee between 14 and 36?", 4),
        ("How many hires had a length of at least 450 cm?", 3),
        ("How many hires have no length?", 1),
        ("How many hires were there on March 2nd, 2024?", 2),
        ("How many hires were there on 16.03.2024?", 1),
        ("How many hires were there in March 2024?", 4),
        ("How many hires were there from 2 to 16 March 2024?", 3),
        ("How many hires were there before 2025?", 6),
        ("How many hires were there on Saturdays?", 3),
        ("How many hires were there in Q2 2024?", 2),
        ("How many hires mention oars?", 2),
        ('How many hires mention "broken oars"?', 1),
        ('How many hires mention "broken oar"?', None),
        ("How many hires mention a paddle or a bridge?", 2),
        ("How many kayaks were there in May 2024?", 0),
        ("Which customers never took a canoe?", "Raj Dutta"),
        ("How many customers had no kayak?", 3),
        ("Which boats has Mei Chen not had?", ["rowing boat", "kayak", "sailing dinghy"]),
        ("How many hires had above average hours?", 3),
        ("How many hires were there in March and April 2024?", 6),
        ("Which customers took both a canoe and a kayak?", "Zoë Adler"),
        ("How many hires were there, including kayaks?", 8),
        ("How many hours did Mei Chen and Raj Dutta each have?", ["Mei Chen: 6", "Raj Dutta: 6"]),
        ("How many times as many canoes as kayaks were there?", 2),
    ],
)
def test_answers(hires, question, value):
    answer = hires.ask(question)
    assert answer.exact == (value is not None), answer.answer
    assert value is None or answer.value == value


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("How many children took a canoe?", 'could not place "children"'),
        ("How many night hires were there?", "night"),
        ("How many hires were there on 03/02/2024?", "could also mean"),
        ("How many hires involved Weirside?", "could also mean"),
        ("How many hires were over 3?", "does not say"),
        ("Which boat is the least common?", "tie"),
        ("How many hires were there in the last 30 days?", "outside the data"),
        ("How many kayaks were there in 2023?", "runs from 2024-03-01 to 2025-01-06"),
        ("How many canoes were paid in March?", "may not say when"),
        ("How many hires had a fee over 5 million?", "another unit"),
    ],
)
def test_what_is_not_understood_is_said_and_not_exact(hires, question, reason):
    answer = hires.ask(question)
    assert not answer.exact
    assert reason in " ".join(answer.doubts)
    assert answer.answer.startswith("Not exact") or (answer.status, answer.value) == ("not_found", None)


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("How many canoes did Olga hire?", "Olga"),
        ("How many canoes were cancelled?", "cancelled"),
        ("How many red canoes were there?", "red"),
        ("How many canoes were faster than 5 knots?", "5 knots"),
        ("How many hires were in bad weather?", "weather"),
    ],
)
def test_a_word_that_could_change_the_figure_means_that_none_is_given(hires, question, word):
    answer = hires.ask(question)
    assert (answer.status, answer.value, answer.confidence, answer.citations) == ("not_found", None, 0, [])
    assert f'"{word}"' in answer.answer and "I understood only this much: the number of rows" in answer.answer
    assert answer.suggestions and all(hires.ask(each).exact for each in answer.suggestions)


@pytest.mark.parametrize("question", ["How many of those were canoes?", "What was their total fee?"])
def test_a_word_that_points_at_nothing_is_asked_about(hires, question):
    answer = hires.ask(question)
    assert (answer.status, answer.value) == ("ambiguous", None) and "refers to" in answer.answer


@pytest.mark.parametrize("question", ["What was the fee of hire 999?", "What was the average depth of the river?"])
def test_what_the_table_lacks_is_not_found(hires, question):
    answer = hires.ask(question)
    assert (answer.status, answer.value, answer.exact) == ("not_found", None, False)


def test_the_working_is_shown_and_every_row_can_be_listed(hires):
    answer = hires.ask("How many canoes were there in 2024?")
    assert answer.query == "the number of rows where boat is canoe and date is 2024"
    assert answer.query in answer.answer and "3 matched of 8 read of 8 rows in hires.csv" in answer.answer
    assert (answer.tool, answer.coverage) == ("query", {"read": 8, "total": 8, "matched": 3})
    lines = HIRES.split("\n")
    assert [(each.line, each.quote) for each in answer.citations] == [(n, lines[n - 1]) for n in (2, 4, 7)]
    assert len(hires.rows(answer.trace).rows) == 3


def test_blank_cells_are_left_out_of_a_mean_and_that_is_said(hires):
    answer = hires.ask("What is the mean length of the canoes?")
    assert (answer.value, answer.exact) == (pytest.approx(13 / 3), True)
    assert "Rows with no length_m are left out: 1." in answer.answer


def test_a_cell_that_is_no_number_spoils_only_the_sums_that_need_it(lexical, write):
    rows = "".join(f"{kind},{n}\n" for n, kind in enumerate(["oats", "rye", "oats", "rye", "oats"] * 2, 1))
    lexical.add(write("sacks.csv", f"grain,weight\n{rows}rye,see ticket\n"))
    spoilt, whole = lexical.ask("What is the total weight?"), lexical.ask("What is the total weight of oats?")
    assert (spoilt.exact, spoilt.coverage["read"]) == (False, 10) and "see ticket" in spoilt.answer
    assert (whole.value, whole.exact) == (33, True)


def test_an_unsettled_date_order_matters_only_where_the_answer_depends_on_it(lexical, write):
    lexical.add(write("swims.csv", "date,lengths\n01/02/2024,20\n03/02/2024,30\n02/03/2024,25\n04/05/2023,10\n"))
    assert not lexical.ask("How many swims were there in February 2024?").exact
    answer = lexical.ask("How many swims were there in 2024?")
    assert (answer.value, answer.exact) == (3, True)


FIRMS = "Firm,Revenue ($m),Margin,Balance\nAlder,120,0.25,40\nBirch,1500,0.1,55\nCedar,80,0.3,20\n"
STAFF = "Name,Manager,Skills\nAda Moss,,rigging\nBo Lind,Ada Moss,rigging; welding\nCy Tan,Bo Lind,diving; rigging\n"
BANK = "date,category,amount\n2024-01-03,Income,2500\n2024-01-05,Rent,-900\n2024-01-19,Food,-80\n"


@pytest.mark.parametrize(
    ("text", "question", "value"),
    [
        (FIRMS, "How many firms have revenue over $100 million?", 2),
        (FIRMS, "How many firms have revenue over 1 billion?", 1),
        (FIRMS, "How many firms have a margin over 20%?", 2),
        (FIRMS, "What is the total balance?", None),
        (STAFF, "Who is Bo Lind's manager?", "Ada Moss"),
        (STAFF, "Who is the manager of Cy Tan?", "Bo Lind"),
        (STAFF, "How many different skills are there?", 3),
        (STAFF, "What is the most common skill?", "rigging"),
        ("firm,band\nAsh & Sons,>50K\nElm,<=50K\nOak,>50K\n", "How many firms have band >50K?", 2),
        ("firm,band\nAsh & Sons,high\nElm,low\nOak,low\n", "What is the band of Ash and Sons?", "high"),
        (BANK, "Which category did I spend the most on?", None),
    ],
)
def test_columns_that_are_easy_to_misread(lexical, write, text, question, value):
    answer = lexical.ask(question, write("list.csv", text))
    assert answer.exact == (value is not None), answer.answer
    assert value is None or answer.value == value


@pytest.fixture(scope="module")
def shop(tmp_path_factory, own_environment):
    """Related tables, beside a diary whose entries say "ordered"."""
    with Tedder(tmp_path_factory.mktemp("shop"), **NO_MODELS) as tedder:
        tedder.add(ROOT / "examples")
        yield tedder


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many more orders were there in March than in February?", 13),
        ("Which city's customers placed the most orders?", "Bristol"),
    ],
)
def test_a_table_that_is_named_is_the_one_asked(shop, question, value):
    answer = shop.ask(question)
    assert (answer.value, answer.exact) == (value, True)


def test_a_count_of_named_rows_that_is_declined_says_why_among_other_files(shop):
    answer = shop.ask("How many deliveries were cancelled?")
    assert answer.status == "not_found" and '"cancelled"' in answer.answer
    assert answer.suggestions and not any(each.endswith(" to?") for each in answer.suggestions)

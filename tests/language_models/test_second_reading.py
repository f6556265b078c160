"""A model reads a question about figures on its own, and its result is compared with Tedder's."""

import json

import pytest
from leftovers import leftovers

from tedder.answers.model.second_reading import is_same
from tedder.core.answer import Answer, ResultTable

QUESTION = "What is the total honey of keepers in Oslo?"
JOINED = "SELECT SUM(honey) FROM hives JOIN keepers USING (keeper_id)"
REPORT = """# Results

Sales by year (in thousands):

| | 2023 | 2022 |
|---|---|---|
| Boats | 1,200 | 1,000 |
| Sails | 300 | 250 |
"""


@pytest.fixture
def apiary(open_with, write):
    rows = (f"{row},{'0x15' * 200}{n}\n" for n, row in enumerate(["1,Ida,Oslo", "2,Rui,Faro", "3,Pia,Oslo"]))
    write("keepers.csv", "keeper_id,name,town,photo\n" + "".join(rows))
    tedder = open_with(memory=False)
    tedder.add(write("hives.csv", "hive_id,keeper_id,honey\n1,1,4017\n2,1,2000\n3,2,35\n4,3,1000\n").parent)
    return tedder


def test_the_model_sees_links_and_values_and_neither_long_cells_nor_the_guess(apiary, mock):
    mock.script = [f"```sql\n{JOINED} WHERE town = 'Oslo';\n```"]
    answer = apiary.ask(QUESTION)
    (sent,) = map(json.dumps, mock.bodies)
    assert (answer.value, answer.exact) == (7017, True) and answer.citations
    assert "keeper_id -> keepers.keeper_id" in sent and "keepers.town = 'Oslo'" in sent
    assert "0x15" not in sent and "7017" not in sent and "7,017" not in sent and "tools" not in mock.bodies[0]


def test_a_disagreement_shows_both_queries(apiary, mock):
    mock.script = [JOINED]
    answer = apiary.ask(QUESTION)
    assert (answer.value, answer.exact) == (7017, False)
    assert f"{JOINED}, which gives 7052" in answer.answer and answer.query in answer.answer


def test_a_query_that_fails_is_written_once_more(apiary, mock):
    mock.script = ["SELECT SUM(nectar) FROM hives", f"{JOINED} WHERE town = 'Oslo'"]
    assert apiary.ask(QUESTION).exact and "no such column: nectar" in mock.bodies[1]["messages"][-1]["content"]


def test_the_models_reading_alone_is_given_with_a_doubt_and_goes_with_its_rows(apiary, mock, folder):
    mock.script = [f"{JOINED} WHERE town = 'Oslo'"]
    answer = apiary.ask("Wie viel Honig haben die Imker in der norwegischen Hauptstadt?")
    assert (answer.value, answer.exact) == (7017, False) and "a language model wrote the query" in answer.answer
    assert apiary.sql(answer.sql).rows == [(7017,)]
    apiary.remove(folder)
    assert not leftovers(apiary, "7017", "7,017", "Faro")


@pytest.mark.parametrize("condition", ["", "WHERE honey < 100"])
def test_a_word_that_the_model_drops_or_bends_gives_no_figure(apiary, mock, condition):
    mock.script = [f"SELECT COUNT(*) FROM hives {condition}", "NOT FOUND"]
    assert apiary.ask("How many hives were stolen?").status == "not_found"


def test_the_plainest_question_costs_no_call(apiary, mock):
    assert apiary.ask("How many hives are there?").exact and not mock.bodies


def test_the_model_names_cells_and_code_computes_in_the_order_of_the_periods(open_with, mock, write):
    mock.script = ["change(#2, #1)"]
    answer = open_with(memory=False).ask("What was the change in motorised boats?", write("report.md", REPORT))
    assert "#1 2023 = 1,200" in mock.bodies[0]["messages"][-1]["content"]
    assert answer.value == 200 and "1,200 - 1,000" in answer.answer


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ([["Ida Berg", 3]], [["Berg", "Ida", 3]], True),
        ([["a"], ["b"]], [["B", 2], ["A", 1]], True),
        ([[2.504]], [[2.5]], True),
        ([["a", 1]], [["a", 2]], False),
        ([["a"]], [["a"], ["b"]], False),
        ([["Ida Berg"]], [["Ida"]], False),
    ],
)
def test_results_are_compared_as_sets_of_rows(one, other, same):
    assert is_same(*(Answer("", table=ResultTable([], rows, [])) for rows in (one, other))) is same

from datetime import date

import pytest

from tedder.message.follow_ups.rewrite import dangling_reference, standalone
from tedder.message.history import Exchange

FIELDS = [["France", "Spain", "Peru"], ["card", "cash"], ["Europe", "America"]]
SALES = """id,day,country,product,status,amount
1,2023-03-01,France,kayak,paid,10
2,2023-04-01,Spain,paddle,refunded,20
3,2024-03-05,France,kayak,refunded,40
4,2024-03-09,France,paddle,paid,80
5,2024-04-02,Peru,canoe,paid,160
6,2024-05-02,Spain,kayak,refunded,320
"""


def values_like(value, _):
    return [each for field in FIELDS if value.lower() in map(str.lower, field) for each in field]


def rewritten(*turns, answer="4"):
    return standalone(turns[-1], [Exchange(each, answer) for each in turns[:-1]], values_like, date(2025, 1, 15))


@pytest.mark.parametrize(
    "turns",
    [
        "How many jobs are in Peru? | how many of those were late? | how many of the jobs that are in Peru were late?",
        "Which shops are in Peru? | their average rent? | the average rent of the shops that are in Peru?",
        "Total rent of shops in Peru | list those by name | list the shops in Peru by name",
        "Sales in 2024? | and the year before? | Sales in 2023?",
        "Sales in December 2024 | the month after | Sales in January 2025",
        "Sales last month | and the previous month? | Sales in November 2024",
        "Sales in Q1 2024 | the quarter before | Sales in Q4 2023",
        "Sales last year | and in March? | Sales in March 2024",
        "Sales over 100 | and in 2023? | Sales over 100 in 2023?",
        "Sales in Spain or Peru | same for France | Sales in France",
        "Sales in Spain | what about Europe? | Sales in Spain for Europe?",
        "Sales by month | only Europe | Sales by month for Europe?",
        "Sales paid by card | by month instead | Sales paid by card by month?",
        "Sales by shop in 2024 | split it by product | Sales by shop and product in 2024",
        "Sales by shop | can I have that year by year | Sales by year",
        "Top 5 shops by rent | the three lowest | bottom three shops by rent",
        "Which two shops sold the most? | make it five | Which five shops sold the most?",
        "Total rent per town | top 3 | Which 3 town have the highest Total rent?",
        "How many shops are in Peru? | sort those by rent | List the shops that are in Peru sorted by rent",
        "Total rent in Peru | and the average? | average rent in Peru",
        "Sales in Spain | in 2024 only | thanks! | chart it | same for Peru | the year before | Sales in Peru in 2023?",
    ],
)
def test_a_follow_up_is_rewritten(turns):
    *said, meant = turns.split(" | ")
    assert rewritten(*said) == meant


def test_those_of_a_ranking_are_the_names_that_it_gave():
    answer = "- Ada Roe: 40 [1]\n- Bo Lund: 30 [2]\nQuery: the rest"
    question = rewritten("Top 2 clients by amount", "How many orders did they place?", answer=answer)
    assert question == "How many orders did Ada Roe or Bo Lund place?"


@pytest.mark.parametrize(
    "question",
    [
        "Top 3 products by amount",
        "How many customers paid their bills?",
        "Which shops are late, and what do they owe?",
        "For each shop, show its rent",
        "Which towns have no baker among their shops?",
        "What are the shortest, longest and average stays?",
        "Just moved to Lima",
        "Only admins can delete files?",
        "By when must the rent be paid?",
        "How many of those who paid are in Peru?",
    ],
)
def test_a_new_subject_takes_nothing_over(question):
    assert rewritten("How many orders are in Peru?", question) == question and not dangling_reference(question)


@pytest.fixture
def shop(lexical, write):
    lexical.add(write("shop/sales.csv", SALES))
    return lexical


def test_a_conversation_refines_its_query_and_remembers_no_fragment(shop):
    chat = shop.chat()
    turns = {"What is the total amount in 2024?": 600, "Just France.": 120, "and the year before?": 10}
    turns |= {"How many sales are in France?": 3, "how many of those were refunded?": 1, "their total amount": 40}
    turns |= {"top 2 products by total amount": ["kayak", "canoe"], "make it one": "kayak", "the lowest": "paddle"}
    assert {question: chat.ask(question).value for question in turns} == turns
    assert not shop.memory.list(kind="fact") and not shop.todos.list()


@pytest.mark.parametrize("history", [[], [("What is the total amount?", "630"), ("the month after", "?")]])
@pytest.mark.parametrize(
    "question",
    ["how many of those were refunded?", "What did they pay?", "and the year before?", "make it five", "only France"],
)
def test_what_cannot_be_resolved_is_not_answered(shop, question, history):
    answer = shop.ask(question, history=history)
    assert (answer.status, answer.value) == ("ambiguous", None) and "cannot tell" in answer.answer

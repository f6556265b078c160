"""For generated templates and values, the answers are those computed from the generating data."""

import json
import random
import statistics
import tempfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import pytest
from conftest import NO_MODELS
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tedder import Tedder
from tedder.query.tree import (
    Aggregate,
    Arithmetic,
    Column,
    Condition,
    Order,
    Overall,
    Query,
    Related,
    Verdict,
    as_column,
)

SENTENCES = [
    "A {kind} crate reached the {place} depot, and the fee was ${fee}.",
    "At the {place} depot we unloaded a {kind} crate; the fee was ${fee}.",
    "The fee was ${fee} for a {kind} crate, stored at the {place} depot.",
    "Today's crate was {kind}. It went to the {place} depot. Fee: ${fee}.",
]
LAYOUTS = ["{day:%Y-%m-%d} - {text}\n\n", "## {day:%d %B %Y}\n{text}\n\n", "{day:%b %d, %Y}: {text}\n"]


def invented(chance, count, capital):
    """Words of no language, so that nothing can know them."""
    words = set()
    while len(words) < 2 * count:
        words.add("".join(chance.choice("bdgklmprvz") + chance.choice("aou") for _ in range(3)))
    words = [word.capitalize() if capital else word for word in sorted(words)]
    return [words[n] + f" {words[n + count]}" * (chance.random() < 0.3) for n in range(count)]


@settings(max_examples=15, phases=[Phase.generate])
@given(
    seed=st.integers(0, 10**6),
    sentences=st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3, unique=True),
    layout=st.sampled_from(LAYOUTS),
    size=st.integers(120, 500),
)
def test_answers_equal_those_computed_from_the_data(seed, sentences, layout, size):
    chance = random.Random(seed)
    kinds, places = invented(chance, chance.randint(3, 8), False), invented(chance, chance.randint(3, 6), True)
    rows = [
        {"day": date(2021, 11, 1) + timedelta(n), "kind": chance.choice(kinds), "place": chance.choice(places)}
        | {"fee": chance.randint(1, 2500)}
        for n in range(size)
    ]
    text = "".join(layout.format(text=chance.choice(sentences).format(**row), **row) for row in rows)
    one = chance.choice(rows)
    kind, place, limit = one["kind"], one["place"], chance.randint(100, 2400)
    own = [row for row in rows if row["kind"] == kind]
    fees = [row["fee"] for row in own]
    expected = {
        f"How many {kind} crates were there?": len(own),
        f"How many crates were not {kind}?": size - len(own),
        f"How many {kind} crates went to {place}?": sum(row["place"] == place for row in own),
        f"How many crates were {kinds[0]} or {kinds[1]}?": sum(row["kind"] in kinds[:2] for row in rows),
        f"How many {kind} crates were there in 2022?": sum(row["day"].year == 2022 for row in own),
        f"How many fees were over ${limit}?": sum(row["fee"] > limit for row in rows),
        f"What was the total fee for {kind} crates?": sum(fees),
        f"What was the average fee for {kind} crates?": pytest.approx(statistics.mean(fees)),
        f"What was the median fee for {kind} crates?": statistics.median(fees),
        f"What was the highest fee for {kind} crates?": max(fees),
        f"What percentage of crates were {kind}?": pytest.approx(100 * len(own) / size),
        f"When was the last {kind} crate?": own[-1]["day"].isoformat(),
        f"What was the fee on {one['day']:%d %B %Y}?": one["fee"],
        "How many crates were there per year?": [f"{y}: {n}" for y, n in Counter(r["day"].year for r in rows).items()],
    }
    with tempfile.TemporaryDirectory() as folder, Tedder(Path(folder, "home"), **NO_MODELS) as tedder:
        Path(folder, "notes.md").write_text(text, encoding="utf-8")
        tedder.add(Path(folder, "notes.md"))
        answers = {question: tedder.ask(question) for question in expected}
        assert not tedder.ask(f"How many {kind} crates were stolen?").exact
    assert {question: answer.value for question, answer in answers.items()} == expected
    assert [answer.answer for answer in answers.values() if not answer.exact] == []


@pytest.fixture(scope="module")
def small(tmp_path_factory, own_environment):
    folder = tmp_path_factory.mktemp("small")
    rows = "2024-02-29 10:00,Ada,3,yes,1:05\n2024-03-01 11:30,Bo,,no,\n2025-01-01 00:00,Ada,0,no,2:10\n,Cy,7.5,,0:59\n"
    (folder / "runs.csv").write_text("date,name,laps,done,time\n" + rows, encoding="utf-8")
    with Tedder(folder / "home", **NO_MODELS) as tedder:
        tedder.add(folder / "runs.csv")
        yield tedder


WORDS = """how many|which|who|when|what is the|is|average|total|share of|most|fewest|highest|top|first|last|next
|after|before|between|and|or|not|no|more than|same|as|per|by|different|difference|mention|missing|Ada|Bo|name|laps
|done|time|date|day|month|runs|2|0|-1|1e999|99999999999999999999|3rd|2024|29 February|30 February 2024|March|Monday
|Q1|10:00|5 pm|$3|"|'x'|,|never|both|each|including|above|longest|how old|to|of|1950s|03/04/24"""


@settings(max_examples=200)
@given(st.lists(st.sampled_from(WORDS.replace("\n", "").split("|")), min_size=1, max_size=9))
def test_any_jumble_of_words_gets_a_consistent_answer(small, words):
    answer = small.ask(" ".join(words) + "?")
    assert not answer.exact or (answer.value is not None and not answer.doubts)
    assert not answer.coverage or answer.coverage["matched"] <= answer.coverage["total"]


CONTENT_WORDS = ["glorp", "Zanzibar", "refunded", "purple", "77777"]


@settings(max_examples=120)
@given(
    question=st.sampled_from(
        [
            "How many runs did Ada do",
            "What is the total of laps per name",
            "Who did the most laps in 2024",
            "List the names and laps of runs with more than 2 laps",
            "What is the average time of Bo",
        ]
    ),
    word=st.sampled_from(CONTENT_WORDS),
    place=st.integers(1, 12),
)
def test_every_content_word_is_used_or_reported(small, question, word, place):
    words = question.split()
    answer = small.ask(" ".join([*words[:place], word, *words[place:]]) + "?")
    if answer.tool == "query" and answer.status == "answered":
        assert word.lower() in f"{answer.query} {answer.doubts}".lower()
    assert not answer.exact or word in answer.query


def test_a_query_survives_json():
    either = Condition("any", parts=(Condition("is", Column("a"), ("x",), True), Condition(">", Column("b"), (0.0,))))
    margin = Arithmetic("/", Aggregate("sum", Column("b", path=("shop",))), Overall(Aggregate("count"), ("shop",)))
    unsold = Condition("=", as_column(Related(Aggregate("count", where=(either,)), "sales", ("shop",))), (0,))
    query = Query(
        (margin, Verdict(either)), (unsold,), (Column("c", "month"),), order=Order(as_column(margin), True, None)
    )
    assert Query.from_json(json.loads(json.dumps(query.to_json()))) == query

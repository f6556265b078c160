"""Patterns, fields and names found in diary-like prose."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables.prose_corpora import (
    LAYOUTS,
    MAKERS,
    birds,
    cells,
    corpus,
    deliveries,
    flights,
    minerals,
    misread,
    parking,
    remark,
    shop,
)
from tables.prose_generator import Language

from tedder.documents.document import Lines, Paragraph
from tedder.documents.prose import text_blocks
from tedder.tables.finders import prose


def table_of(text):
    (table,), _ = prose.find(text_blocks(text), "notes.txt")
    return table


def fields_of(table):
    return {field.name: field for field in table.fields}


def with_last(maker, *texts, size=200):
    """A table whose last rows are these entries."""
    return table_of(corpus(maker, size).text + "".join(f"**2030-01-01** - {text}\n\n" for text in texts))


@pytest.mark.parametrize(("maker", "layout"), list(zip(MAKERS, 2 * list(LAYOUTS), strict=True)))
def test_columns_equal_the_generating_data(maker, layout):
    made = corpus(maker, 240, layout)
    table = table_of(made.text)
    assert table.units.fit.tolist() == [values is not None for values in made.truth]
    assert misread(table, made.truth) == []
    assert cells(table.fields[0]) == list(map(str, made.dates))
    assert maker.__name__ == "inspections" or not any(field.doubt for field in table.fields)


@pytest.mark.parametrize("maker", [parking, deliveries, minerals, shop])
def test_a_dozen_entries_are_enough(maker):
    made = corpus(maker, 12)
    table = table_of(made.text)
    assert misread(table, made.truth) == []
    assert table.units.fit.sum() >= 10


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from([100, 250]))
def test_generated_templates_are_read_right_or_not_claimed(seed, size):
    made = corpus(Language(seed), size, seed=seed)
    table = table_of(made.text)
    assert len(table) == size
    assert misread(table, made.truth) == []
    assert table.units.fit.mean() > 0.8


ODD_TOKENS = st.sampled_from(
    ["", *"a the of to Anna 1 $2 3kg 4:05 2020-01-02 May . , : ( \" - _ * 's ß İ \0 \n no two".split(" ")]
)


@settings(max_examples=30)
@given(st.lists(st.lists(ODD_TOKENS, max_size=7).map(" ".join), min_size=1, max_size=6), st.integers())
def test_odd_text_never_raises(parts, seed):
    rng = Random(seed)
    texts = [" ".join(rng.choices(parts, k=rng.randint(1, 3))) for _ in range(20)]
    for blocks in ([Paragraph(text, 1, None) for text in texts], [Lines("\n".join(texts), None, 1)]):
        for table in prose.find(blocks, "odd.txt")[0]:
            assert all(len(field.codes) == len(table) for field in table.fields)


@pytest.mark.parametrize(
    ("maker", "names"),
    [
        (flights, {"date", "captain", "from", "to", "passengers", "delay"}),
        (parking, {"date", "plate", "time", "ticket issued"}),
        (minerals, {"date", "depth", "trench"}),
        (birds, {"date", "weather", "observer"}),
    ],
)
def test_only_words_that_say_what_a_value_is_name_it(maker, names):
    table = with_last(maker)
    assert {field.name for field in table.fields if field.named_by == "text"} == names
    assert all(field.name.startswith("field ") for field in table.fields if field.named_by == "nothing")


def test_cues_and_constants():
    made = corpus(flights, 200)
    table = table_of(made.text)
    assert {"to", "landed"} <= set(fields_of(table)["to"].cues)
    assert table.constants["passengers"] == 197
    assert table.constants["flew"] == made.text.count(" flew ")
    assert "oslo" not in table.constants


def test_rare_entries_keep_their_date_and_nothing_else():
    rare = [
        "A red Fiat with plate BA-1000 never came back at 09:00.",
        "A nearly white Audi with plate BA-1001 left at 10:00.",
    ]
    table = with_last(parking, *rare)
    assert not table.units.fit[-2:].any()
    assert [field.text_at(len(table) - 1) for field in table.fields] == [
        "2030-01-01",
        *[None] * (len(table.fields) - 1),
    ]
    assert not any("BA-100" in value or "nearly" in value for field in table.fields for value in field.values)


def test_a_value_seen_once_is_read():
    table = with_last(parking, "A mauve Aston Martin with plate ZZ-1 left at 10:00.", size=2000)
    assert [field.text_at(2000) for field in table.fields[1:4]] == ["mauve", "Aston Martin", "ZZ-1"]


def test_an_extra_sentence_does_no_harm_unless_it_resembles_a_pattern():
    entry = "A red Fiat with plate BA-1000 left at 09:00."
    table = with_last(parking, f"{entry} {remark(Random(1)).capitalize()}.", f"{entry} No ticket could be issued.")
    assert table.units.fit[-2:].tolist() == [True, False]


def test_a_repeated_note_is_no_record():
    table = with_last(
        flights, *["Grounded by fog."] * 5, *[f"Captain {name} was off sick." for name in ("Ito", "Eze", "Park")]
    )
    assert not table.units.fit[-8:].any()


def test_kinds_of_record_get_an_event():
    made = corpus(shop, 200)
    events = fields_of(table_of(made.text))["event"]
    assert [events.text_at(row) for row in range(200)] == [
        values and ("sold" if values["item"] else "repaired") for values in made.truth
    ]


def test_roles_that_cannot_be_told_are_doubted():
    def duels(rng):
        one, two = rng.sample(["Ito", "Eze", "Park", "Olsen", "Costa"], 2)
        return rng.choice([f"{one} outplayed {two} today.", f"{two} lost the game against {one}."]), {}

    assert [bool(field.doubt) for field in with_last(duels).fields] == [False, True, True]


def test_one_unit_in_two_spellings_is_no_mix():
    def loads(rng):
        weight, goods = rng.randint(2, 90), rng.choice(["coal", "sand", "salt"])
        return rng.choice([f"Loaded {weight} tonnes of {goods}.", f"The barge took {goods} ({weight} t)."]), {}

    weight = fields_of(with_last(loads))["weight"]
    assert (weight.unit, weight.doubt) == ("t", None)

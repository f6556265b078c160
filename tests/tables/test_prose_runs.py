"""Slots that touch, optional words, and dates within sentences."""

import datetime
from random import Random

import pytest
from tables.prose_corpora import PEOPLE, a, cap

from tedder.documents.prose import text_blocks
from tedder.tables.finders import prose

VALUES = {
    "state": "chipped cracked polished dented rusty worn faded dusty shiny battered stained warped bent".split(),
    "colour": "red|dark red|orange|green|pale green|navy blue|silver|gold|black|white|teal|ivory".split("|"),
    "material": "silver|gold|cast iron|oak|glass|stained glass|clay|ivory|brass|pewter|bone china".split("|"),
    "thing": "vase|bowl|clock|alarm clock|lamp|rocking chair|chair|chest of drawers|cup and saucer|urn".split("|"),
    "origin": "French|Italian|South African|Greek|Danish".split("|"),
    "style": "Commode|Chesterfield|Windsor|Davenport|Morris Chair|Ottoman".split("|"),
    "who": PEOPLE,
}


def read(write, size=300, layout="{day}: {text}"):
    """The table of a diary, and the values and days that it was written from."""
    rng = Random(size)
    days = [datetime.date(2019, 1, 1) + datetime.timedelta(number) for number in range(size)]
    rows = [{name: rng.choice(values) for name, values in VALUES.items()} for _ in days]
    entries = []
    for row, day in zip(rows, days, strict=True):
        spelt = rng.choice([f"{day.day} {day:%B %Y}", f"{day:%b} {day.day}, {day.year}"])
        entries.append(layout.format(day=day, text=write(rng, row).format(day=spelt, **row)))
    (table,), _ = prose.find(text_blocks("\n\n".join(entries)), "notes.txt")
    assert table.units.fit.tolist() == [True] * size
    assert table.fields[0].row_numbers().tolist() == [(day - datetime.date(1970, 1, 1)).days * 86400 for day in days]
    return table, rows


def columns(table):
    return [[field.text_at(row) for row in range(len(table))] for field in table.fields[1:]]


def truth(rows, *names):
    return [[row[name] for row in rows] for name in names]


@pytest.mark.parametrize(
    "names", [("state", "colour", "material", "thing"), ("colour", "material"), ("state", "origin", "style")]
)
def test_each_of_several_touching_slots_is_a_field(names):
    table, rows = read(lambda _, row: f"Bought {a(' '.join(row[name] for name in names))} for {{who}}.")
    assert columns(table) == truth(rows, *names, "who")


def test_an_optional_word_is_a_flag():
    def write(rng, row):
        row["antique"] = rng.choice(["yes", "no", "no"])
        return "Sold one " + "antique " * (row["antique"] == "yes") + "{colour} {thing} today."

    table, rows = read(write)
    assert columns(table) == truth(rows, "colour", "thing", "antique")
    assert table.fields[-1].name == "antique"


def test_dates_may_open_some_phrasings_and_lie_within_others():
    phrasings = ["On {day} I mended the {state} {thing}.", "The {state} {thing} came on {day} to be glued."]
    table, rows = read(lambda rng, _: rng.choice(phrasings), layout="{text}")
    assert columns(table) == truth(rows, "state", "thing")


def test_a_diary_without_patterns_keeps_entries_whose_date_is_within():
    def write(rng, _):
        first, second = (" ".join("".join(rng.choices("abdeiklmor", k=5)) for _ in range(4)) for _ in range(2))
        return rng.choice([f"On {{day}} {first}.", f"{cap(first)} on {{day}} {second}."])

    table, _ = read(write, 60, layout="{text}")
    assert [field.name for field in table.fields] == ["date", "text"]


def test_sentences_that_differ_in_a_label_are_two_fields():
    def write(rng, row):
        row |= {name: f"{rng.randint(2, 60)} cm" for name in ("width", "height")}
        return "Measured the {material} frame. The width was {width}. The height was {height}."

    table, rows = read(write, 900)
    assert columns(table) == truth(rows, "material", "width", "height")


def test_one_wording_may_give_two_fields_in_turn():
    table, rows = read(lambda *_: "Valued a jug for {who}. It is {state}. It is {colour}.")
    assert columns(table) == truth(rows, "who", "state", "colour")


@pytest.mark.parametrize(
    "openers",
    [
        ["Today I found", "Once again I found", "After lunch I found"],
        ["I found", "I spotted", "I came across"],
        ["We dragged in", "Out came", "The van brought"],
    ],
)
def test_varied_openers_are_no_field(openers):
    table, rows = read(lambda rng, row: f"{rng.choice(openers)} {a(row['state'])} {{material}} frame.")
    assert columns(table) == truth(rows, "state", "material")


def test_lines_are_entries_wherever_their_dates_are():
    lines = [
        f"On {day} May 2020 Anna sold {day + 1} jugs." if day % 3 else f"Ben sold {day + 1} cups on {day} May 2020."
        for day in range(1, 31)
    ]
    (table,), _ = prose.find(text_blocks("\n".join(lines)), "notes.txt")
    assert table.units.texts == lines

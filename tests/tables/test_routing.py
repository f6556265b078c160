"""Which table, or the text, answers a question."""

import random
from datetime import date, timedelta

import pytest

STAFF = "name,department,salary\nAda,Sales,50000\nBo,Sales,42000\nCy,Kitchen,31000\nDi,Sales,47000\n"
VANS = "van,depot,mileage\nV1,Leeds,12000\nV2,York,8000\nV3,Leeds,30500\n"
HANDBOOK = """\
# Handbook

Every employee gets 28 days of holiday a year. The kitchen has three ovens, and the oldest oven is from Leeds.

Ask Ada about the ovens. Ada's office is above the kitchen.
"""
COLOURS = ["crimson", "teal", "ochre", "navy blue", "ivory", "olive", "lilac", "scarlet"]
FABRICS = ["silk", "nylon", "linen", "canvas", "polyester"]


def kite_diary(rare):
    chance = random.Random(7)
    kites = [(chance.choice(COLOURS), chance.choice(FABRICS)) for _ in range(300)]
    entries = [f"We flew a {colour}, {fabric} kite over the common." for colour, fabric in kites]
    for place, text in rare.items():
        entries.insert(place, text)
    days = (date(2020, 1, 1) + timedelta(n) for n in range(len(entries)))
    return "\n\n".join(f"{day}: {entry}" for day, entry in zip(days, entries, strict=True)), kites


def test_the_table_with_the_questions_words_is_chosen(lexical, write, folder):
    write("staff.csv", STAFF), write("vans.csv", VANS), write("handbook.md", HANDBOOK)
    lexical.add(folder)
    sales, leeds = lexical.ask("How many people work in Sales?"), lexical.ask("What is the total mileage in Leeds?")
    assert (sales.value, sales.exact, sales.resource) == (3, True, str(folder / "staff.csv"))
    assert (leeds.value, leeds.exact) == (42500, True)
    assert not lexical.ask("How many managers are in Sales?").exact


def test_two_tables_that_fit_are_offered_and_not_guessed(lexical, write, folder):
    write("staff.csv", STAFF), write("alumni.csv", "name,department,salary\nEd,Sales,1\nFay,Shop,2\nGus,Shop,3\n")
    lexical.add(folder)
    answer = lexical.ask("How many people are in Sales?")
    assert (answer.status, answer.value, answer.exact) == ("ambiguous", None, False)
    assert "staff.csv: 3" in answer.answer and "alumni.csv: 1" in answer.answer
    assert lexical.ask("How many alumni are in Sales?").value == 1
    assert lexical.ask("How many people are in Sales?", within="staff.csv").value == 3


def test_an_ordinary_fact_goes_to_the_reader(tedder, write, folder):
    write("staff.csv", STAFF), write("handbook.md", HANDBOOK)
    tedder.add(folder)
    for question, value in [
        ("How many days of holiday do employees get?", "28"),
        ("How many ovens are there?", "three"),
    ]:
        answer = tedder.ask(question)
        assert (answer.tool, answer.exact) == ("search", False) and value in answer.value


def test_a_small_table_of_examples_gives_way_to_the_prose_around_it(tedder, write):
    prose = "The school has 42 teachers. " + "Lessons start at nine, and the gates close soon after. " * 6
    table = "| Club | Teacher |\n|---|---|\n| Chess | Ms Oak |\n| Choir | Mr Elm |\n| Drama | Ms Oak |\n"
    tedder.add(write("school.md", f"{prose}\n\nA few of the clubs:\n\n{table}"))
    answer = tedder.ask("How many teachers are there?")
    assert (answer.value, answer.exact) == ("42", False) and "is 2" in answer.notes[0]
    assert tedder.ask("How many clubs does Ms Oak have?").value == 2


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How often is the oven mentioned?", 3),
        ('How many times does the word "oven" appear?', 1),
        ("How many times is ADA mentioned?", 3),
        ("How many times is Ada mentioned in the handbook?", 2),
        ("How often does the handbook mention Leeds?", 1),
        ("Which documents mention Leeds?", ["vans.csv", "handbook.md"]),
        ("How many files mention the kitchen?", 2),
        ("How often is Paris mentioned?", 0),
        ("Which documents mention Ada but not Leeds?", ["staff.csv"]),
        ("How many files mention both Ada and Leeds?", 1),
    ],
)
def test_mentions_are_counted_in_all_the_text(lexical, write, folder, question, value):
    write("staff.csv", STAFF), write("vans.csv", VANS), write("handbook.md", HANDBOOK)
    lexical.add(folder)
    answer = lexical.ask(question)
    assert (answer.value, answer.exact, answer.tool) == (value, True, "query")
    assert len(lexical.rows().rows) == answer.coverage["matched"]


def test_mentions_in_a_text_that_was_not_added_are_not_counted(lexical, write):
    lexical.add(write("handbook.md", HANDBOOK))
    assert not lexical.ask("How often is Leeds mentioned in the Domesday survey?").exact


def test_fields_that_the_text_never_names_are_found_by_meaning(tedder, write):
    text, kites = kite_diary({})
    tedder.add(write("log.txt", text))
    colours, materials = tedder.ask("How many different colors were there?"), tedder.ask("List the materials.")
    assert (colours.value, colours.exact) == (len(COLOURS), True)
    assert (set(materials.value), materials.exact) == (set(FABRICS), True)
    assert tedder.ask("What colour was the kite on 3 January 2020?").value == kites[2][0]
    assert not tedder.ask("How many different pilots were there?").exact


def test_the_rare_entry_is_found_and_leaves_counts_exact(tedder, write):
    text, kites = kite_diary({40: "Stayed in bed with a fever.", 200: "A thunderstorm kept everyone indoors."})
    tedder.add(write("log.txt", text))
    assert tedder.ask("When was the writer ill?").value == "2020-02-10"
    assert tedder.ask("On what day was there a storm?").value == "2020-07-19"
    assert tedder.ask("When did the roof collapse?").status == "not_found"
    teal = tedder.ask("How many teal kites were there?")
    assert (teal.value, teal.exact) == (sum(colour == "teal" for colour, _ in kites), True)
    assert [tedder.ask(f"How many {noun} are there?").value for noun in ("kites", "entries")] == [300, 302]


def test_an_unread_entry_that_may_count_makes_the_count_inexact(lexical, write):
    text, _ = kite_diary({40: "Somebody else had brought something teal, which tore at once."})
    lexical.add(write("log.txt", text))
    teal = lexical.ask("How many teal kites were there?")
    assert (teal.exact, teal.coverage["read"], teal.coverage["total"]) == (False, 300, 301)
    assert "line 81" in teal.answer
    assert lexical.ask("How many ivory kites were there?").exact


def test_values_that_are_small_words_elsewhere_are_still_values(lexical, write):
    chance = random.Random(3)
    finds = [(chance.choice(FABRICS), chance.choice(["hat", "glove", "scarf", "bag"])) for _ in range(200)]
    places = ["The Swan", "Kings Cross", "Dock Road"]
    phrasings = ["{place} sent us a {0} {1}.", "A {0} {1} came in from {place}."]
    entries = (chance.choice(phrasings).format(*find, place=places[n % 3]) for n, find in enumerate(finds))
    lexical.add(
        write("desk.txt", "\n\n".join(f"{date(2021, 1, 1) + timedelta(n)}: {e}" for n, e in enumerate(entries)))
    )
    assert lexical.ask("How often was there a silk hat?").value == finds.count(("silk", "hat"))
    assert lexical.ask("How many came from The Swan?").value == 67
    rooms = write("rooms.csv", "room,kind\n1,single\n2,double\n3,single\n4,suite\n5,double\n")
    assert lexical.ask("How many single rooms are there?", rooms).value == 2
    assert lexical.ask("Wie viele Zeilen gibt es mit suite?", rooms).value == 1


def test_a_logs_own_words_filter_its_lines(lexical, write):
    messages = ["INFO [sshd] Found 10.0.0.7", "INFO [sshd] Ban 10.0.0.7", "INFO [web] Found 10.0.0.9"] * 4
    messages += ["INFO [sshd] Unban 10.0.0.7", "WARN no free slots"]
    lexical.add(write("guard.log", "".join(f"2024-05-01 10:{n:02}:00 {m}\n" for n, m in enumerate(messages * 3))))
    questions = {
        "How many lines report an unban?": 3,
        "How many times was 10.0.0.7 found?": 12,
        "How many warnings are there?": 3,
        "How many times were there no free slots?": 3,
        "Which IP address was banned most often?": "10.0.0.7",
    }
    assert {question: lexical.ask(question).value for question in questions} == questions


def test_one_of_a_reports_many_tables_is_not_added_up_unless_it_is_named(lexical, write):
    prose = "The year went much as planned, and the board thanks all who helped. " * 8
    heads = {"Regions": "Area | Earnings", "Kilns": "Kiln | Firings", "Loans": "Bank | Sum", "Staff": "Site | Heads"}
    tables = (
        f"## {name}\n\n{prose}\n\n| {head} |\n|---|---|\n| A1 | 5 |\n| B2 | 7 |\n| C3 | 11 |"
        for name, head in heads.items()
    )
    lexical.add(write("report.md", "\n\n".join(tables)))
    assert not any(lexical.ask(f"What was the total {noun}?").exact for noun in ("revenue", "earnings"))
    answer = lexical.ask("What is the total of the firings of the kilns?")
    assert answer.value == 23 or "is 23" in answer.notes[0]

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables.finder_checks import column, row, table_in, tables_in

from tedder.documents.document import Paragraph
from tedder.tables.finders import keyed

PEOPLE = [("Ann Lee", "31", "Oslo"), ("Bob", "45", "New York"), ("Cy", "28", "Lima"), ("Di", "50", "Oslo")]
STYLES = [
    "Name: {}\nAge: {}\nCity: {}\n\n",
    "Name: {}\nAge: {}\nCity: {}\n",
    "Name: {}\n\nAge: {}\n\nCity: {}\n\n",
    "name = {}\nage = {}\ncity = {}\n-----\n",
    "- **Name:** {}\n- **Age**: {}\n- **City:** {}\n\n",
    "name: {}; age: {} | city: {}\n",
    "Name: {}\nAge: {} | City: {}\n\n",
    '- name: "{}"\n  age: {}\n  city: {}\n',
    "@person{{x,\n  name = {{{}}},\n  age = {},\n  city = {{{}}}\n}}\n\n",
]


def people(style=STYLES[0], values=PEOPLE):
    return "".join(style.format(*person) for person in values)


def found(table):
    return list(zip(*(column(table, name) for name in ("name", "age", "city")), strict=True))


@settings(max_examples=120)
@given(
    st.sampled_from(STYLES),
    st.sampled_from(["a.txt", "a.md"]),
    st.sampled_from(["", "Our members, as they joined.\n\n", "# Members\n\nExported: today\n\n"]),
    st.lists(st.sampled_from(PEOPLE), min_size=3, max_size=30),
)
def test_generated_records_come_back(style, name, preface, values):
    text = preface + people(style, values)
    table = table_in(name, text)
    assert found(table) == values and table.units.fit.all()
    for unit, line in zip(table.units.texts, table.units.lines, strict=True):
        assert " ".join(unit.split()) in " ".join(text.split())
        assert unit.split("\n")[0].strip() in text.split("\n")[line - 1]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("## Order #1{}: rush", {"order": "10", "title": "rush"}),
        ("Order 1{}", {"order": "10"}),
        ("## 1{} March 2024", {"date": "10 March 2024"}),
        ("[box-{}]", {"title": "box-0"}),
    ],
)
def test_headings_become_fields(heading, expected):
    table = table_in(
        "a.md", "".join(f"{heading.format(n)}\nSize: {n}\nPaid: no\n\nLeft outside.\n\n" for n in range(4))
    )
    assert row(table, 0) == expected | {"size": "0", "paid": "no", "text": "Left outside."}
    assert table.constants == ({"order": 4} if "order" in expected else {})


def test_optional_keys_and_long_values():
    text = people() + "Name: Eve\nAge: 9\nPets:\n  - cat\n  - dog\nNote: likes\n  long walks\nCity: Lima\n\nThe end.\n"
    table = table_in("a.txt", text)
    assert row(table, 4) == {"name": "Eve", "age": "9", "pets": "cat, dog", "note": "likes long walks", "city": "Lima"}
    assert table.units.fit.all()


@pytest.mark.parametrize(
    "odd", ["Name: Eve\nAge: 9\nAge: 10\nCity: Lima", "Colour: red\nSize: 3", "Eve, whose age is 9, lives in Lima."]
)
def test_an_odd_record_does_not_fit(odd):
    assert (~table_in("a.txt", f"{people()}{odd}\n\n{people()}").units.fit).sum() == 1


def test_sections_name_a_group_or_another_table():
    assert (
        column(table_in("a.md", f"# East\n\n{people()}# West\n\n{people()}"), "section") == ["East"] * 4 + ["West"] * 4
    )
    orders = "".join(f"Order: {n}\nName: Cy\nTotal: 5\n\n" for n in range(3))
    tables = tables_in("shop.md", f"# People\n\n{people()}# Orders\n\n{orders}")
    assert [(table.name, len(table)) for table in tables] == [("shop People", 4), ("shop Orders", 3)]


def test_lines_that_a_pdf_ran_together():
    blocks = [Paragraph(f"Full Name: {name} Age: {age} Home city: {city}", 1) for name, age, city in PEOPLE]
    (table,), rest = keyed.find(blocks, "a.pdf")
    assert (row(table, 1), rest) == ({"full name": "Bob", "age": "45", "home city": "New York"}, [])


def test_a_mailbox():
    mail = "From a@b.c Mon Jan  1 00:00:00 2024\nFrom: {}\nSubject: Age {}\n\nCity: {}\n\n"
    assert row(table_in("a.mbox", people(mail)), 1) == {"subject": "Age 45", "from": "Bob", "text": "City: New York"}


@pytest.mark.parametrize("turn", ["Q: Why {}\nA: Since {}\n\n", "ANN: Where is {}?\nBOB: I left at {}\n"])
def test_talk_is_no_table(turn):
    blocks = [Paragraph(turn.format(n, n).strip(), None, 3 * n + 1) for n in range(9)]
    assert keyed.find(blocks, "a.txt") == ([], blocks)

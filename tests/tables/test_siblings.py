import json

import pytest
from tables.finder_checks import column, field, row, table_in

from tedder.documents.readers import read_document
from tedder.tables.finders.siblings import find_in_files
from tedder.tables.finders.union import combine

COLOURS = ["red", "green", "blue", "red", "black", "green"] * 4


def folder(files):
    return find_in_files(
        "parts", [(f"/parts/{name}", read_document(text.encode(), name).blocks) for name, text in files]
    )


def parts(ending, style):
    return [(f"p{n}.{ending}", style.format(n=n, colour=colour)) for n, colour in enumerate(COLOURS)]


@pytest.mark.parametrize(
    ("ending", "style", "expected"),
    [
        ("md", "# Part {n}\n\nColour: {colour}\nBin: 4\n\nIt is bent.", {"part": "2", "text": "It is bent."}),
        ("md", "---\ncolour: {colour}\nbin: 4\n---\n# Bolt\n\nIt is bent.", {"title": "Bolt", "text": "It is bent."}),
        ("md", "| Field | Value |\n|---|---|\n| Colour | {colour} |\n| Bin | 4 |", {}),
        ("txt", "Part {n}\ncolour = {colour}\nbin = 4", {"part": "2"}),
        ("json", '{{"colour": "{colour}",\n "bin": 4, "size": {{"mm": {n}}}}}', {"size.mm": "2"}),
    ],
)
def test_one_row_a_file(ending, style, expected):
    (table,) = folder(parts(ending, style))
    assert (table.name, table.layout, column(table, "colour")) == ("parts", "files", COLOURS)
    assert row(table, 2) == {"colour": "blue", "bin": "4", "file": f"p2.{ending}"} | expected
    assert table.source_of(2) == f"/parts/p2.{ending}"


def test_mails():
    (table,) = folder(parts("eml", "From: {colour}@example.org\nSubject: Part {n}\n\nHello"))
    assert row(table, 2) == {"subject": "Part 2", "from": "blue@example.org", "text": "Hello", "file": "p2.eml"}


def test_odd_files():
    files = parts("md", "Colour: {colour}\nBin: {n}")
    (table,) = folder([*files, ("README.md", "One a part."), ("p0 (1).md", files[0][1]), ("p99.md", "A red one.")])
    assert (len(table), sorted(table.left_out)) == (25, ["README.md", "p0 (1).md"])
    assert [table.source_of(n) for n, fit in enumerate(table.units.fit) if not fit] == ["/parts/p99.md"]


def test_templated_prose_takes_the_date_from_the_name():
    text = "I painted the fence {} and it took {} hours."
    (table,) = folder([(f"2024-03-{n + 1:02}.txt", text.format(colour, n + 2)) for n, colour in enumerate(COLOURS)])
    assert COLOURS in [column(table, each.name) for each in table.fields]
    assert [len(each.values) for each in table.fields if each.kind == "date"] == [24]


def test_unlike_files_and_files_with_rows_of_their_own():
    assert folder([("a.txt", "Rye needs sour dough."), ("b.txt", "The tide turns."), ("c.txt", "Who knows why?")]) == []
    assert folder(parts("txt", "Colour: {colour}\nBin: {n}\n\n" * 5)) == []
    assert folder(parts("csv", "colour,bin\n{colour},{n}\nred,2\n")) == []
    assert folder([(f"{n}.json", json.dumps([{"a": n, "b": 1}] * 3)) for n in range(5)]) == []


def sales(name, *rows):
    return table_in(name, "\n".join(["day,item,price", *rows]))


def test_parts_are_joined_and_typed_as_a_whole():
    april = sales("sales_apr.csv", "01/04/2024,tea,3", "01/04/2024,jam,4")
    march = sales("sales_mar.csv", "02/03/2024,tea,5", "25/03/2024,jam,6")
    (table,) = combine([april, march])
    assert (table.name, column(table, "price")) == ("sales", ["5", "6", "3", "4"])
    assert column(table, "file")[1:3] == ["sales_mar.csv", "sales_apr.csv"]
    assert table.source_of(2).endswith("sales_apr.csv")
    assert field(april, "day").doubt and not field(table, "day").doubt
    assert field(table, "day").row_numbers()[2] - field(table, "day").row_numbers()[1] == 7 * 86400


@pytest.mark.parametrize(
    ("names", "sizes"),
    [
        (["staff", "alumni"], [2, 2]),
        (["plan_v1", "plan_v2"], [2, 2]),
        (["north", "south", "east", "west"], [8]),
        (["2023/shop", "2024/shop"], [4]),
        (["old town/1", "new town/2"], [2, 2]),
    ],
)
def test_which_files_are_one_whole(names, sizes):
    tables = [sales(f"{name}.csv", f"2024-03-01,tea,{n}", f"2024-03-02,jam,{n}") for n, name in enumerate(names)]
    for table in tables:
        table.name = table.name.rpartition("/")[2]
    assert list(map(len, combine(tables))) == sizes


def test_copies_count_once():
    rows = [f"2024-03-0{n},tea,{n}" for n in range(1, 9)]
    tables = [sales("s1.csv", *rows[:5]), sales("s1 (1).csv", *rows[:5]), sales("s2.csv", *rows[5:])]
    assert sorted(map(len, combine([*tables, sales("s0.csv", *rows[:4])]))) == [8]


def test_rotated_logs_are_read_as_one():
    def log(name, day, users):
        return table_in(name, "\n".join(f"2024-03-{day} 10:00:0{n} INFO {text}" for n, text in enumerate(users)))

    new = log("app.log", 15, ["Sent to port 80", "Up", "Up"])
    old = log("app.log.1", 14, [f"Sent to port {n}" for n in range(3)])
    (table,) = combine([new, old])
    assert (table.name, column(table, "port")) == ("app", ["0", "1", "2", "80", None, None])


def test_joined_logs_keep_the_names_in_their_headers():
    text = "time|level|clerk|message\n" + "2024-03-1{0} 10:00:00|INFO|kim|Till opened\n" * 12
    (table,) = combine([table_in(f"till-{n}.log", text.format(n)) for n in (4, 5)])
    assert column(table, "clerk") == ["kim"] * 24


def test_prose_fields_are_matched_by_their_values():
    def diary(name, hours):
        entries = (f"I painted the fence {colour} and it took {n + hours} hours." for n, colour in enumerate(COLOURS))
        return table_in(name, "\n\n".join(entries))

    one, other = diary("diary-2023.txt", 2), diary("diary-2024.txt", 50)
    for n, each in enumerate(other.fields):
        each.name = f"value {n}"
    (table,) = combine([one, other])
    assert COLOURS * 2 in [column(table, each.name) for each in table.fields]
    assert table.doubt is None

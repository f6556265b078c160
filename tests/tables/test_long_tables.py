"""A long CSV file is read by column, and gives what reading each row gives."""

import csv
import io
import random

import pytest

from tedder.core.errors import UsageError
from tedder.documents import Table, delimited, delimited_columns, read_document
from tedder.documents.long_rows import LongRows
from tedder.query import sql
from tedder.tables.export import Rows
from tedder.tables.finders.document import find_tables
from tedder.tables.storage import pack, unpack

HEADER = ["Order", "Day", "City", "Note", "Amount"]
NOTES = ["", "", "late, again", 'the "big" one', "two\nlines", " padded ", "Zoë paid on 3 March 2024"]
ODD = ["", "# a remark", "North", ",".join(HEADER), "7,short", '9,"never closed,x,y,3', "Total,,,,99999", "#8,,a,b,1"]


def orders(count, chance, delimiter=",", notes=NOTES):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    for n in range(count):
        day, city = (
            f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            chance.choice(["Oslo", "lima", "Lima"]),
        )
        writer.writerow([700_000 + n, day, city, chance.choice(notes), chance.randint(1, 9000) / 4])
    return text.getvalue()


def read(text):
    document = read_document(text.encode(), "orders.csv")
    tables = [unpack(pack(each)) for each in find_tables(document, "orders.csv")]
    blocks = [(each.header, list(each.rows)) if isinstance(each, Table) else each for each in document.blocks]
    found = [
        (
            [(each.name, each.kind, each.doubt, [*map(each.text_at, range(len(table)))]) for each in table.fields],
            (list(table.units.texts), table.units.lines.tolist(), table.units.fit.tolist()),
            (table.left_out, table.notes, table.doubt),
        )
        for table in tables
    ]
    is_long = any(isinstance(getattr(each, "rows", None), LongRows) for each in document.blocks)
    return is_long, (blocks, document.warnings, found)


def test_by_column_is_as_by_row(monkeypatch):
    monkeypatch.setattr(delimited, "END_LINES", 90)
    monkeypatch.setattr(delimited_columns, "CHARACTERS_AT_ONCE", 900)
    long = 0
    for seed in range(60):
        chance = random.Random(seed)
        delimiter, notes = chance.choice(",,;\t"), chance.choice([NOTES, ["", "ok"], [""]])
        parts = [chance.choice(["", "", "Orders of the year\n\n"]), delimiter.join(HEADER) + "\n"]
        for count in (30, 130, 130, 30):
            parts += [orders(count, chance, delimiter, notes)]
            parts += [chance.choice(ODD).replace(",", delimiter) + "\n"] * (chance.random() < 0.35)
        monkeypatch.setattr(delimited, "LONG_FROM", 250)
        is_long, by_column = read("".join(parts))
        monkeypatch.setattr(delimited, "LONG_FROM", 10**9)
        assert read("".join(parts)) == (False, by_column), seed
        long += is_long
    assert 30 < long < 60


@pytest.fixture
def long_file(write):
    rows = orders(21_000, random.Random(1), notes=["", "", "", "a, b", "two\nlines"])
    return write("orders.csv", ",".join(HEADER) + "\n" + rows.replace("\n712345,", "\n712345 walrus,"))


def test_a_row_is_counted_found_and_cited_on_its_line_and_goes_with_its_file(lexical, long_file):
    lexical.add(long_file)
    lines = long_file.read_text().split("\n")
    assert lexical.ask("How many orders went to Oslo?").value == sum(",Oslo," in each for each in lines)
    for asked, start in (("walrus", "712345"), ("order 715001", "715001"), ("700003", "700003"), ("720990", "720990")):
        found = lexical.search(asked)[0]
        assert any(each.startswith(start) for each in found.text.split("\n"))
        assert lines[found.line - 1] in found.text.split("\n")
    cited = lexical.ask("What is the amount of order 715001?").citations[0]
    assert lines[cited.line - 1].startswith("715001,")
    passages = lexical.passages(lexical.files()[0].id)
    assert "\n".join(each.body for each in passages) == "\n".join(lines[1:-1])
    assert all(lines[part.line - 1].startswith(part.cells[0]) for each in passages for part in each.parts)

    assert lexical.sql("select count(*) from orders").rows == [(21_000,)]
    assert len(lexical.sql("select * from orders limit 1").columns) == 5
    for _ in range(2):
        (row,) = lexical.sql('select 2 * amount, _line from orders where "order" = 715001').rows
        assert row == (2 * float(cited.quote.split(",")[-1]), cited.line)

    long_file.write_text(long_file.read_text().replace(" walrus", ""))
    lexical.add(long_file)
    assert not lexical.search("walrus")


def test_its_passages_can_be_embedded(lexical, long_file):
    lexical.add(long_file)
    (source,), store = lexical.files(), lexical._store
    store.vectors.add(source, "model", [(at, b"digest", bytes(8)) for at in range(1, 700)])
    assert list(store.vectors.pending(source, "model", 0, 3)) == [0, 700, 701]


def test_a_large_sort_is_right_and_one_without_end_is_refused(monkeypatch):
    monkeypatch.setattr(sql, "MEMORY", 8_000_000)
    plain = {"wide": Rows(["n", "pad"], [(n, f"{n % 7}" * 500) for n in range(10_000)])}

    def run(statement):
        return sql.run_sql(statement, {}, [], 10, 30, plain, None).rows

    assert run("select count(*) from wide group by pad order by pad limit 1") == [(1429,)]
    with pytest.raises(UsageError, match="Narrow it"):
        run("select a.pad, b.pad from wide a, wide b order by a.n + b.n")

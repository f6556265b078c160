import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tedder import TedderError
from tedder.store.source import Selection
from tedder.tables import catalog

BROKEN = bytes(range(256)) * 4
LOANS = "title,borrower,days\nEmma,Ida,14\nDune,Raj,7\nUlysses,Ida,21\n"
MORE_LOANS = "title,borrower,days\nBeloved,Kim,3\nKindred,Raj,9\n"


def tables(tedder, question=None, limit=0):
    with tedder._store.snapshot(tedder.scope, Selection()) as snapshot:
        return tedder._catalog.candidates(snapshot, question, limit) if question else tedder._catalog.tables(snapshot)


def test_threads_share_the_loaded_tables_until_a_source_changes(lexical, write):
    file = write("loans.csv", LOANS)
    lexical.add(file)
    with ThreadPoolExecutor(4) as pool:
        (first,) = {table for found in pool.map(tables, [lexical] * 8) for table in found}
    assert (first.sources, len(first)) == ([str(file)], 3)
    lexical.add(write("note.txt", "The library closes at six."))
    assert tables(lexical) == [first]
    lexical.add(write("loans.csv", LOANS + "Rebecca,Kim,2\n"))
    assert [len(table) for table in tables(lexical)] == [4]


def test_the_cache_drops_what_was_used_longest_ago():
    cache = catalog._Cache(5, len)
    for key in ("ab", "cd", "ab", "ef"):
        cache.get(key, lambda key=key: key)
    assert [cache.get(key, lambda: "") for key in ("ab", "ef", "cd")] == ["ab", "ef", ""]


def test_a_file_in_two_collections_counts_once(lexical, write):
    file = write("loans.csv", LOANS)
    lexical.add(file, collection="a")
    lexical.add(file, collection="b")
    assert len(lexical.files()) == 2 and [len(table) for table in tables(lexical)] == [3]


def test_a_private_part_reaches_nobody_else(lexical, write):
    lexical.add(write("loans-01.csv", LOANS))
    lexical.add(write("loans-02.csv", MORE_LOANS), private=True)
    (own,) = lexical.tables()
    lexical.rename_field(own.id, "days", "kept for")
    other = lexical.as_user("bob")
    (shared,) = other.tables()
    assert (own.rows, shared.rows, shared.fields[2].name) == (5, 3, "days")
    assert lexical.tables()[0].fields[2].name == "kept for"
    assert other.sql(f"select count(*) from {shared.id} where borrower = 'Kim'").rows == [(0,)]


def test_an_unread_part_or_a_stale_source_puts_a_table_in_doubt(lexical, write, folder):
    write("loans-01.csv", LOANS)
    write("logo.csv", BROKEN)
    lexical.add(folder)
    assert tables(lexical)[0].doubt is None
    lexical.add(write("loans-02.csv", BROKEN))
    assert tables(lexical)[0].doubt == "loans-02.csv could not be read"
    lexical.add(write("loans-01.csv", BROKEN))
    assert tables(lexical)[0].doubt == "the newest version of loans-01.csv could not be read"


def test_a_finder_that_raises_costs_only_the_tables(lexical, write, monkeypatch):
    monkeypatch.setattr("tedder.tables.finders.document.find_tables", lambda *_: 1 / 0)
    report = lexical.add(write("loans.csv", LOANS))
    assert "tables could not be read (ZeroDivisionError)" in report.warnings[0].reason
    assert tables(lexical) == [] and "Ulysses" in lexical.search("Ulysses")[0].text


def test_small_files_filed_by_month_make_one_table(lexical, write, folder):
    for n in range(12):
        write(f"visits/2024/0{n % 3 + 1}/visit-{n}.txt", f"Site: Pier {n % 4}\nInspector: Ida\nFaults: {n}\n")
    lexical.add(folder)
    assert lexical.sql("select count(*), sum(faults) from visits").rows == [(12, 66)]
    write("visits/2024/01/visit-12.txt", BROKEN)
    lexical.add(folder)
    assert lexical.tables("visits")[0].doubt == "visit-12.txt could not be read"


def test_a_folder_is_read_from_the_very_blocks_of_its_files(lexical, write, folder):
    for n in range(6):
        report = {"note": "The pump is loud. " * 80, "bar": n, "parts": [{"use": "seal " * 40}] * 6, "hours": 2}
        write(f"pumps/pump-{n}.json", json.dumps(report))
    lexical.add(folder)
    assert lexical.sql("select sum(bar), sum(hours) from pumps").rows == [(15, 12)]


def test_the_likeliest_tables_are_chosen_and_only_they_are_unpacked(lexical, write, monkeypatch):
    sections = [f"## Bay {n}\n\n| item{n} | stock |\n|--|--|\n| bolt | 4 |\n| nut | 9 |\n" for n in range(20)]
    sections[13] = sections[13].replace("nut", "grommet")
    lexical.add(write("a/stores.md", "\n".join(sections)), write("b/loans-01.csv", LOANS))
    lexical.add(write("b/loans-02.csv", MORE_LOANS))
    unpacked, unpack = [], catalog.unpack
    monkeypatch.setattr(catalog, "unpack", lambda data: unpacked.append(data) or unpack(data))
    assert "grommet" in tables(lexical, "What is the stock of grommets?", 1)[0].fields[0].values
    assert len(tables(lexical, "Who borrowed Kindred?", 1)[0]) == 5
    assert len(unpacked) == 3
    assert len(tables(lexical, "Anything?", 21)) == 21


def trips(sentence):
    towns = ["Leeds", "Hull", "York", "Derby", "Bath"]
    entries = (
        sentence.format(f"2024-03-{n % 28 + 1:02}", towns[n % 5], towns[(n * n + n // 5) % 5], 20 + n * 7 % 31)
        for n in range(60)
    )
    return "\n\n".join(entries)


def test_a_part_too_short_to_show_its_pattern_is_read_by_the_others_or_named(lexical, write, folder):
    text = trips("{0}: We drove from {1} to {2} with {3} crates.")
    write("trips-march.txt", text)
    write("trips-may.txt", "")
    lexical.add(folder)
    assert tables(lexical)[0].doubt is None
    lexical.add(write("trips-april.txt", text.partition("\n")[0].replace("-03-", "-04-")))
    assert [(len(table), table.doubt) for table in tables(lexical)] == [(61, None)]
    lexical.add(write("trips-april.txt", "Much as in March."))
    assert tables(lexical)[0].doubt == "no rows were found in trips-april.txt, which may belong to it"


def test_a_renamed_field_is_found_again_after_an_edit_moves_it(lexical, write):
    lexical.add(write("trips.txt", trips("{0}: We drove from {1} to {2} with {3} crates.")))
    start = next(field for field in tables(lexical)[0].fields if field.values[:3] == ["Leeds", "Hull", "York"])
    lexical.rename_field("trips", start.name, "depot")
    lexical.rename_field("trips", "depot", "home depot")
    lexical.add(write("trips.txt", trips("{0}: We took {3} crates to {2} from {1} by road.")))
    (renamed,) = [field for field in tables(lexical)[0].fields if field.named_by == "user"]
    assert renamed.name == "home depot"
    assert [renamed.text_at(row) for row in range(4)] == ["Leeds", "Hull", "York", "Derby"]
    lexical.add(write("trips.txt", trips("{0}: We drove to {2} with {3} crates.")))
    assert "user" not in [field.named_by for field in tables(lexical)[0].fields]


def test_a_rename_keeps_to_its_table_and_refuses_a_clash(lexical, write):
    both = "# Ovens\n\n|part|cost|\n|-|-|\n|door|5|\n|fan|8|\n\n# Vans\n\n|plate|cost|\n|-|-|\n|AB1|70|\n|CD2|90|\n"
    lexical.add(write("costs.md", both))
    ovens, _ = lexical.tables()
    lexical.rename_field(ovens.id, "Cost", "price")
    lexical.add(write("costs.md", both + "|EF3|10|\n"))
    fields = [table.fields[1] for table in tables(lexical.as_user("bob"))]
    assert [(field.name, field.named_by) for field in fields] == [("price", "user"), ("cost", "header")]
    assert fields[0].cues[0] == "cost"
    for old, new, cause in [("part", "Price", "already"), ("size", "x", "It has part, price"), ("part", "?", "cannot")]:
        with pytest.raises(TedderError, match=cause):
            lexical.rename_field(ovens.id, old, new)

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from served import until
from sqlalchemy import event
from stores import query

from tedder import Evals, Tedder, TedderError
from tedder.core.scope import Scope
from tedder.store import generations, migrations
from tedder.store.source import Selection
from tedder.store.store import Store

FIXTURES = Path(__file__).parent / "fixtures"


def restored(version, home):
    home.mkdir()
    with closing(sqlite3.connect(home / "tedder.db")) as database:
        database.executescript((FIXTURES / f"format-{version}.sql").read_text(encoding="utf-8"))
    return home / "tedder.db"


@pytest.mark.parametrize("imported", [pytest.param(False, marks=pytest.mark.sqlite), True])
@pytest.mark.parametrize("version", range(migrations.FIRST_FORMAT, migrations.current_format() + 1))
def test_a_home_of_every_released_format_opens_whole(tmp_path, version, imported):
    file = restored(version, old := tmp_path / "old")
    if imported:
        before = file.read_bytes()
        with Tedder(old := tmp_path / "imported") as tedder:
            tedder.import_store(file)
        assert file.read_bytes() == before
    with Tedder(old, user="ada") as tedder:
        assert tedder.trace().question == "Who rebuilt the wheel?"
        described = [(source.name, source.owner, source.tags, source.embedded) for source in tedder.files()]
        assert described == [("boats.csv", "user:ada", [], 1), ("mill.md", "team", ["history"], 1)]
        assert [job.kind for job in tedder.jobs()] == ["embed"]
        answer = tedder.ask("Who rebuilt the wheel?")
        assert (answer.value, answer.citations[0].line) == ("Agnes Thorpe", 3)
        assert tedder.ask("What is the length of the Petrel?").answer.startswith("9 m")
        rows = [("Petrel", 9, "https://example.org/boats.csv", None, 2, "Petrel,9 m")]
        assert tedder.export("boats").rows[:1] == rows
        assert tedder.sql("select sum(length) from boats").rows == [(21,)]
        assert tedder.tables()[0].fields[0].name == "boat"
        assert tedder.usage(days=36_500).input_tokens == 210
        told = tedder.as_user("ada", "mill")
        assert [each.value for each in told.memory.list(kind="fact", history=True)] == ["Lima", "Oslo"]
        assert (told.ask("Where do I live?").value, told.memory.persona()) == ("Lima", "I am Mabel.")
        assert told.memory.search("moving", 1)[0].messages == ["m2"]
        assert [(each.text, each.cron) for each in told.schedule.list()] == [("oil the wheel", "0 9 * * 1")]
        assert (told.use("database", statement="select n from sacks").value, len(told.todos.list())) == (7, 1)
        assert [each.user for each in tedder.tokens.list()] == ["ada"]
        assert [b"".join(told.objects.read_bytes(each)) for each in told.objects.all("file")] == [b"rye"]
    with Evals(old, user="ada") as evals:
        assert [(each["passed"], each["failed"]) for each in evals.runs()] == [(1, 1)]
        assert evals.get().results[0].response.answer == "Agnes"
    Store(tmp_path / "new")
    shape = "select m.name, c.name, c.type from sqlite_master m, pragma_table_info(m.name) c order by 1, 2"
    assert imported or query(old, shape) == query(tmp_path / "new", shape)


def test_tables_are_stored_in_pieces_and_swept_with_their_source(lexical, write, monkeypatch):
    monkeypatch.setattr(generations, "PIECE_BYTES", 100)
    lexical.add(write("squares.csv", "n,square\n" + "".join(f"{n},{n * n}\n" for n in range(100))))
    counts = "select (select count(*) from table_outlines), (select count(*) > 5 from table_pieces)"
    assert query(lexical.settings.home, counts) == [(1, 1)]
    assert lexical.sql("select sum(square) from squares").rows == [(328_350,)]
    lexical.remove("squares.csv")
    assert query(lexical.settings.home, "select 1 from table_outlines union select 1 from table_pieces") == []


def test_migrations_run_once_and_a_failing_one_changes_nothing(tmp_path, monkeypatch):
    Store(tmp_path)
    before = migrations.current_format()
    added = [*migrations.MIGRATIONS, lambda connection: connection.exec_driver_sql("create table later (x int)")]
    monkeypatch.setattr(migrations, "MIGRATIONS", [*added, lambda connection: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        Store(tmp_path)
    assert query(tmp_path, "select version from store_format") == [(before,)]
    monkeypatch.setattr(migrations, "MIGRATIONS", added)
    Store(tmp_path)
    Store(tmp_path)
    assert query(tmp_path, "select version, (select count(*) from later) from store_format") == [(before + 1, 0)]


def test_a_newer_store_is_refused_untouched(tmp_path):
    Store(tmp_path)
    query(tmp_path, "update store_format set version = 99")
    with pytest.raises(TedderError, match=r"format 99.*Upgrade Tedder"):
        Tedder(tmp_path)
    assert query(tmp_path, "select version from store_format") == [(99,)]


def test_a_store_from_before_the_first_release_is_refused_untouched(lexical, tmp_path):
    Store(home := tmp_path / "early")
    query(home, "update store_format set version = 6")
    with pytest.raises(TedderError, match=r"format 6, which no release.*add your files again"):
        Tedder(home)
    assert query(home, "select version from store_format") == [(6,)]
    with closing(sqlite3.connect(file := restored(7, tmp_path / "export"))) as database, database:
        database.execute("update store_format set version = 6")
    with pytest.raises(TedderError, match="format 6, which no release"):
        lexical.import_store(file)


@pytest.mark.sqlite
def test_an_unusable_home_is_named_with_its_fix(tmp_path):
    (tmp_path / "tedder.db").write_text("not a database" * 100)
    with pytest.raises(TedderError, match="Restore it from a backup"):
        Tedder(tmp_path)
    with pytest.raises(TedderError, match="Choose another TEDDER_HOME"):
        Tedder(tmp_path / "tedder.db")


@pytest.mark.sqlite
def test_a_full_disk_is_named_and_loses_nothing(lexical, write):
    lexical.add(write("a.txt", "The gate is blue."))
    engine = lexical._store.database._engine
    event.listen(engine, "checkout", lambda connection, *_: connection.execute("pragma max_page_count = 60"))
    with pytest.raises(TedderError, match="Free some disk space"):
        lexical.add(write("a.txt", "The gate is pink. " * 50_000))
    assert [match.text for match in lexical.search("gate")] == ["The gate is blue."]


def test_a_snapshot_outlives_the_removal_of_its_source(lexical, write):
    lexical.add(write("a.txt", "The gate is blue."))
    with Store(lexical.settings.home).snapshot(Scope("ada"), Selection()) as snapshot:
        lexical.remove("a.txt")
        assert [passage.body for passage in snapshot.all_passages(*snapshot.sources)] == ["The gate is blue."]


@pytest.mark.sqlite
def test_deleted_text_leaves_the_log_once_a_lingering_reader_is_done(lexical, write, monkeypatch):
    monkeypatch.setattr("tedder.store.database.WIPE_WAIT_SECONDS", 0)
    log = lexical._store.database.files()[1]
    lexical.add(write("a.txt", "The gate is vermilion."))
    with lexical._store.snapshot(Scope("ada"), Selection()):
        lexical.remove("a.txt")
        assert b"vermilion" in log.read_bytes()
    until(lambda: b"vermilion" not in log.read_bytes(), 10)

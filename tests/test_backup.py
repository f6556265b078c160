import io
import sqlite3
import stat
from contextlib import closing

import pytest
from conftest import NO_MODELS
from stores import query

from tedder import Tedder, TedderError
from tedder.store.schema import metadata


def rows_of(file):
    with closing(sqlite3.connect(file)) as database:
        names = [*metadata.tables, "sqlite_sequence"]
        return {name: sorted(database.execute(f"select * from {name}"), key=repr) for name in names}


def test_an_export_comes_back_row_for_row(tmp_path, lease, write):
    with Tedder(tmp_path / "home", user="ada", embed_on_add=300) as tedder:
        tedder.add(lease, write("boats.csv", "name,length\n" + "".join(f"Boat {n},{n}\n" for n in range(90))))
        for said in ("I live in Lima.", "How much is the rent?", "Remind me on Mondays at nine to oil the wheel"):
            tedder.ask(said)
        tedder.use("database", statement="create table sacks as select 'a' || char(0) || 'b' as name")
        tedder.attach("key.txt", b"The key is in the shed.")
        tedder.objects.write_bytes("big", io.BytesIO(bytes(range(256)) * 9000))
        secret = tedder.tokens.create("bo").token
        tedder.add(write("gone.txt", "This one is removed."))
        last = max(source.id for source in tedder.files())
        tedder.remove("gone.txt")
        counts = tedder.export_store(first := tmp_path / "first.tedder")
    assert all(counts[name] for name in ("vectors", "memories", "jobs", "schedules", "upload_pieces", "table_pieces"))
    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    with Tedder(tmp_path / "other", user="ada") as other:
        assert other.import_store(first) == counts == other.export_store(second := tmp_path / "second.tedder")
        assert rows_of(first) == rows_of(second)
        assert other.ask("Where do I live?").value == "Lima" and other.tokens.find(secret).user == "bo"
        assert {job.state for job in other.work()} == {"done"}
        assert all(source.embedded == source.passages for source in other.files())
        other.add(write("new.txt", "This one is new."))
        assert other.files(within="new.txt")[0].id > last
    assert not list(tmp_path.glob(".tedder-*")) and not list(tmp_path.glob("*.tedder-*"))


def test_the_commands_refuse_what_would_lose_something(command, lease, tmp_path, no_models):
    command("add", lease)
    assert "sources 1" in command("export", file := tmp_path / "all #1?.tedder").stdout
    assert "--overwrite" in command("export", file, status=2).stderr
    assert "not empty" in command("import", file, status=2).stderr
    assert "of every user" in command("export", "--all", "x", "--user", "ada", status=2).stderr
    command.home = tmp_path / "other"
    assert command.json("import", file)[0]["rows"]["sources"] == 1
    assert "2,350" in command("ask", "How much is the rent?").stdout


@pytest.mark.sqlite
def test_the_store_is_not_exported_onto_itself(lexical):
    with pytest.raises(TedderError, match="the store itself"):
        lexical.export_store(lexical.settings.home / "tedder.db", overwrite=True)


def test_a_bad_file_changes_nothing(lexical, lease, tmp_path, monkeypatch):
    lexical.add(lease)
    lexical.export_store(good := tmp_path / "good.tedder")
    data = good.read_bytes()
    with Tedder(home := tmp_path / "other", **NO_MODELS) as other:
        for content in (b"", b"a letter" * 99, data[: len(data) // 2]):
            (bad := tmp_path / "bad.tedder").write_bytes(content)
            with pytest.raises(TedderError, match="no whole export"):
                other.import_store(bad)
        bad.write_bytes(data)
        with closing(sqlite3.connect(bad)) as database, database:
            database.execute("update store_format set version = 99")
        with pytest.raises(TedderError, match="newer Tedder"):
            other.import_store(bad)
        with pytest.raises(TedderError, match="no file"):
            other.import_store(tmp_path)
        monkeypatch.setattr(other._store.jobs, "adopt", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            other.import_store(good)
    assert query(home, "select * from sources") == []

import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from postgres_server import PASSWORD, as_superuser, new_database, run
from sqlalchemy import text
from stores import SERVER, needs_postgres

from tedder import Tedder, TedderError
from tedder.core.scope import Scope
from tedder.core.trace import Trace
from tedder.store.postgres.address import Address
from tedder.store.postgres.values import driver_of
from tedder.store.store import Store

ADA = Scope("ada")


@pytest.mark.parametrize(
    "url",
    [
        "mysql://ada:s3cret@db/x",
        "ada:s3cret@db/x",
        "postgresql://ada:s3cret/x",
        "postgresql://ada:x@s3cret@db/x",
        "postgresql://ada:12/s3cret@db/x",
        "postgresql://ada:12?s3cret@db/x",
        "postgresql://ada:s3cret%zz@db/x",
        "postgresql://db/x?pasword=s3cret",
        "postgresql://ada:s3cret@[::1/x",
    ],
)
def test_a_mistyped_url_is_not_repeated(url, tmp_path):
    with pytest.raises(TedderError, match="no PostgreSQL URL") as caught:
        Tedder(tmp_path, database_url=url)
    assert "s3cret" not in str(caught.value) and caught.value.__context__ is None


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_a_url_keeps_its_options_and_shows_no_password(scheme):
    address = Address.of(f"{scheme}://ada:s3%40cret@db:6432/mill?sslmode=require&connect_timeout=3")
    assert address.name == "the database mill at db:6432" and "cret" not in repr(address)
    assert [address.options[name] for name in ("password", "sslmode", "connect_timeout")] == ["s3@cret", "require", "3"]


@needs_postgres
def test_each_failure_to_open_names_its_fix_and_no_password(url, command, monkeypatch, site):
    site.shutdown()
    site.server_close()
    wrong = {
        url.replace(PASSWORD, "s3cret"): "Check the user and password",
        url + "_not": "Create it",
        f"postgresql://tedder:{PASSWORD}@127.0.0.1:{site.server_port}/x": "Check that it is running",
        new_database(SERVER, pgvector=False): "run CREATE EXTENSION vector",
    }
    for each, fix in wrong.items():
        monkeypatch.setenv("TEDDER_DATABASE_URL", each)
        monkeypatch.setattr("stores.on_postgres", False)
        told = command("files", status=2).stderr
        assert fix in told and PASSWORD not in told and "s3cret" not in told
    assert not command.home.exists()


@needs_postgres
def test_a_superuser_gets_everything_made_and_a_warning(command, monkeypatch, no_models):
    monkeypatch.setenv("TEDDER_DATABASE_URL", as_superuser(SERVER, new_database(SERVER, pgvector=False)))
    monkeypatch.setattr("stores.on_postgres", False)
    (store,) = [each for each in command.json("doctor")[0]["checks"] if each["name"] == "store"]
    assert store["status"] == "warning" and "superuser" in store["detail"] and "no role" not in store["detail"]


@needs_postgres
def test_many_may_start_on_an_empty_database_together(url, tmp_path):
    with ThreadPoolExecutor(6) as pool:
        stores = list(pool.map(lambda _: Store(tmp_path, url), range(6)))
    assert len(run(url, "select * from store_format")) == 1
    assert len({store.jobs.put(ADA, "chore", {}) for store in stores}) == 1


@needs_postgres
def test_a_newer_procrastinate_gets_new_tables_and_the_same_jobs(url, tmp_path):
    queue = Store(tmp_path, url).jobs
    waiting = [queue.put(ADA, "chore", {"n": n}) for n in range(3)]
    queue.settle(queue.claim(["chore"], 60), "done")
    queue.claim(["chore"], 60)
    run(url, "comment on schema tedder_queue is '3.0.0'")
    queue = Store(tmp_path, url).jobs
    assert [queue.claim(["chore"], 60).id for _ in range(2)] == waiting[1:] and not queue.claim(["chore"], 60)


@needs_postgres
def test_a_question_reads_under_a_role_that_sees_only_sources_and_has_a_time_limit(url, tmp_path, monkeypatch):
    monkeypatch.setattr("tedder.store.postgres.database.STATEMENT_SECONDS", 1)
    database = Store(tmp_path, url).database
    for statement, cause in {
        "select * from tokens": "permission denied",
        "select * from memories": "permission denied",
        "select pg_read_file('postgresql.conf')": "permission denied",
        "delete from passages": "read-only",
        "select pg_sleep(30)": "statement timeout",
    }.items():
        with pytest.raises(TedderError, match=cause), database.read_sources() as connection:
            connection.execute(text(statement))
    with database.read() as connection:
        assert connection.scalar(text("select current_user")) == "tedder"


@needs_postgres
def test_a_users_sql_never_reaches_the_database(url, tmp_path, write, no_models):
    with Tedder(tmp_path, database_url=url) as tedder:
        tedder.add(write("boats.csv", "name,length\nPetrel,9\nSkua,12\n"))
        assert tedder.sql("select sum(length) from boats").rows == [(21,)] and PASSWORD not in repr(tedder.settings)
        for statement in ("select * from tedder.tokens", "select pg_sleep(9)", "set role tedder", "drop table sources"):
            with pytest.raises(TedderError, match="SQLite says"):
                tedder.use("database", statement=statement)


@needs_postgres
def test_any_text_comes_back_as_it_was(url, tmp_path):
    store = Store(tmp_path, url)

    @settings(max_examples=60)
    @given(st.text("\0\ufdd001'\\%é😀\n", max_size=8))
    def check(words):
        store.traces.save(scope := Scope(f"a{words}"), trace := Trace(words, steps=[{"name": words, "n": math.inf}]))
        store.aliases.renew([words], 60)
        assert store.traces.get(scope, trace.id) == trace and store.aliases.is_marked(words)

    check()


@needs_postgres
def test_a_writer_that_freezes_loses_its_locks(url, tmp_path, monkeypatch):
    monkeypatch.setattr("tedder.store.postgres.database.STALLED_WRITER_SECONDS", 0.5)
    frozen, other = Store(tmp_path, url), Store(tmp_path, url)
    with pytest.raises(TedderError, match="Cannot reach"), frozen.database.write():
        other.tokens.create("ada")
    assert [token.user for token in frozen.tokens.list()] == ["ada"]


@needs_postgres
def test_ctrl_c_in_the_middle_of_a_copy_is_not_taken_for_an_outage(url, tmp_path, caplog):
    store = Store(tmp_path, url)
    with pytest.raises(KeyboardInterrupt), store.database.write() as connection:
        driver_of(connection).pgconn.send_query(b"COPY passages FROM STDIN")
        raise KeyboardInterrupt
    assert store.tokens.create("ada") and not caplog.records

"""Databases as hosts lay them out: pgvector in a schema of its own, and a pooler in transaction mode."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import psycopg
import pytest
from conftest import NO_MODELS, ROOT
from mock_models import Say
from postgres_server import PASSWORD, PgBouncer, as_superuser, hosted_database, needs_pgbouncer, run
from sqlalchemy import text
from stores import SERVER, needs_postgres

from tedder import Tedder, TedderError
from tedder.core.scope import Scope
from tedder.store.source import Selection
from tedder.store.store import Store

pytestmark = needs_postgres
SESSIONS = 4


@pytest.fixture
def pooled():
    """Puts a new PgBouncer before a database, with all its sessions open so that they take turns."""

    def pooled(url, **settings):
        url = closing.enter_context(PgBouncer(SERVER, default_pool_size=SESSIONS, **settings)).before(url)
        if not settings:
            in_every_session(url, "select 1")
        return url

    with ExitStack() as closing:
        yield pooled


def in_every_session(url, query):
    with ExitStack() as closing:
        return [closing.enter_context(psycopg.connect(url)).execute(query).fetchall() for _ in range(SESSIONS)]


@pytest.mark.parametrize("is_pooled", [False, pytest.param(True, marks=needs_pgbouncer)])
@pytest.mark.parametrize("owner_may_use", [True, False])
def test_questions_jobs_and_backups_work_with_no_setting(owner_may_use, is_pooled, pooled, tmp_path, write):
    url, restored = (hosted_database(SERVER, owner_may_use) for _ in range(2))
    if is_pooled:
        url, restored = pooled(url), pooled(restored)
    with Tedder(tmp_path, database_url=url, embed_on_add=0) as tedder:
        tedder.add(ROOT / "examples/lease.pdf", write("boats.csv", "name,length\nPetrel,9\nSkua,12\n"))
        assert {job.state for job in tedder.work()} == {"done"}
        assert all(source.embedded == source.passages for source in tedder.files())
        assert "2,350" in tedder.ask("How much is the rent?").answer
        assert tedder.ask("How many boats are there?").value == 2
        tedder.ask("I live in Lima.")
        assert tedder._store.database.weaknesses() == []
        tedder.export_store(tmp_path / "all.tedder")
        found = [(match.text, match.score) for match in tedder.search("who fixes things")]
    with Tedder(tmp_path, database_url=restored) as tedder:
        tedder.import_store(tmp_path / "all.tedder")
        assert [(match.text, match.score) for match in tedder.search("who fixes things")] == found
        assert "Lima" in tedder.ask("Where do I live?").answer


def test_the_stand_in_keeps_what_pgvector_does_whatever_right_is_given_or_taken_later(tmp_path, lease):
    vector = np.array([1, -1, 0, -0.0, 6e-8, -6e-8, 65504, 0.25, -0.5], "<f2")
    for may_use, change in ((False, "GRANT USAGE ON {} TO public"), (True, "REVOKE USAGE ON {} FROM tedder")):
        url = hosted_database(SERVER, may_use)
        with Tedder(tmp_path, database_url=url, **NO_MODELS) as tedder:
            tedder.add(lease)
            run(as_superuser(SERVER, url), change.format("SCHEMA extensions"))
            (source,) = tedder.files()
            tedder._store.vectors.add(source, "made up", [(0, b"", vector.tobytes())])
            with tedder._store.snapshot(tedder.scope, Selection()) as snapshot:
                assert snapshot.vectors(source.generation) == ([0], vector.tobytes())
                assert snapshot.nearest([source.generation], [0] * 7 + [1, 0], 1, []) == {(source.generation, 0): 0.25}
        assert run(url, "select signs::text from vectors") == [("100010110",)]


def test_a_host_that_rounds_numbers_does_not_round_tedders(tmp_path):
    with Store(tmp_path, hosted_database(SERVER, True)).database.read() as connection:
        assert connection.scalar(text("select 1798692800.1234567::float8")) == 1798692800.1234567


def test_a_reader_that_has_lost_the_schema_gets_it_again(url, tmp_path):
    Store(tmp_path, url)
    run(url, "revoke usage on schema tedder from tedder_reader")
    with Store(tmp_path, url).database.read_sources() as connection:
        assert connection.execute(text("select current_user::text, count(*) from sources")).one() == (
            "tedder_reader",
            0,
        )


@needs_pgbouncer
def test_each_transaction_has_its_settings_and_leaves_none_to_the_poolers_other_clients(url, pooled, tmp_path, lease):
    url = pooled(url)
    state = """select name, setting from pg_settings where source = 'session' and name != 'application_name'
        union select 'role', current_user union select name, statement from pg_prepared_statements
        union select locktype, mode from pg_locks where locktype = 'advisory' and pid = pg_backend_pid() order by 1"""
    before = in_every_session(url, state)
    with Tedder(tmp_path, database_url=url, **NO_MODELS) as tedder:
        tedder.add(lease)
        sessions = set()
        for _ in range(3 * SESSIONS):
            assert "2,350" in tedder.search("rent")[0].text
        for _ in range(SESSIONS):
            with tedder._store.database.read_sources() as connection:
                assert connection.scalar(text("show statement_timeout")) == "2min"
                assert connection.scalar(text("select current_user")) == "tedder_reader"
                sessions.add(connection.scalar(text("select pg_backend_pid()")))
    assert len(sessions) > 1 and in_every_session(url, state) == before


def test_statements_are_still_prepared_where_there_is_no_pooler(url, tmp_path):
    store = Store(tmp_path, url)
    with store.database.read() as connection:
        counts = [connection.scalar(text("select count(*) from pg_prepared_statements")) for _ in range(10)]
    assert counts[-1] > 0


@needs_pgbouncer
def test_many_may_start_together_behind_a_pooler_and_each_job_is_taken_once(url, pooled, tmp_path):
    url = pooled(url)

    def work(number):
        queue, taken = Store(tmp_path, url).jobs, []
        for n in range(5):
            queue.put(Scope("ada"), "chore", {"n": 5 * number + n})
        while job := queue.claim(["chore"], 60):
            taken.append(job.arguments["n"])
            queue.settle(job, "done")
        return taken

    with ThreadPoolExecutor(8) as pool:
        assert sorted(n for taken in pool.map(work, range(8)) for n in taken) == list(range(40))


@needs_pgbouncer
def test_each_refusal_of_a_pooler_names_its_fix(url, pooled, tmp_path):
    plain = pooled(url)
    for each, fix in {
        pooled(url, pool_mode="statement"): "pool_mode to transaction",
        plain.replace(PASSWORD, "s3cret"): "Check the user and password",
        plain.replace("//tedder", "//nobody"): "Check the user and password",
        plain + "?options=-cgeqo%3Doff": "Take that option out",
    }.items():
        with pytest.raises(TedderError, match=fix):
            Store(tmp_path, each)


@needs_pgbouncer
def test_more_questions_at_once_than_the_pooler_has_sessions_wait_and_none_is_stuck(
    url, pooled, open_with, mock, lease
):
    """Each holds one session for its snapshot, and meanwhile needs another for its memories and its budget."""
    mock.script = [Say("The rent is 2,350 pounds a month [1].", delay=0.2)]
    url = pooled(url, query_wait_timeout=20)
    processes = [open_with(database_url=url) for _ in range(2)]
    processes[0].add(lease)
    askers = [processes[n % 2].as_user(f"user{n}") for n in range(4 * SESSIONS)]
    with ThreadPoolExecutor(len(askers)) as pool:
        answers = list(pool.map(lambda asker: asker.ask("How much is the rent?"), askers))
    assert all("2,350" in answer.answer for answer in answers)


@needs_pgbouncer
def test_a_pool_of_one_is_named_as_the_cause(url, pooled, tmp_path, monkeypatch):
    monkeypatch.setattr("tedder.store.postgres.pooler.LOCK_WAIT_SECONDS", 0.1)
    store = Store(tmp_path, pooled(url, max_db_connections=1))
    with pytest.raises(TedderError, match="Raise its pool size"), store.database.read_sources():
        pass
    assert store.tokens.list() == []

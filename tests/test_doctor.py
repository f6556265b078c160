"""``tedder doctor`` puts real questions through the configured store."""

import tempfile

import pytest
import stores
from conftest import NO_MODELS

from tedder import Tedder
from tedder.app import trial
from tedder.app.doctor import examine
from tedder.core.settings import Settings
from tedder.store.schema import metadata


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    Tedder(tmp_path / "home").close()
    return tmp_path / "home"


def question(home, **settings):
    return {check.name: check for check in examine(Settings.load(home=home, **settings))}["question"]


def state_of(home):
    rows = {table: sorted(stores.query(home, f"select * from {table}"), key=repr) for table in metadata.tables}
    return rows, list(home.with_name("temporary").iterdir())


def broken(*_, **__):
    raise IndexError("no such group")


@pytest.mark.parametrize("models", [{}, NO_MODELS], ids=["with models", "without"])
def test_it_answers_beside_a_teams_files_and_leaves_them_as_they_were(home, write, models):
    with Tedder(home, **NO_MODELS) as tedder:
        tedder.add(write("lease.md", "The rent is 900 pounds."), write("boats.csv", "name,length\nAuk,30\nGull,40\n"))
        tedder.ask("How much is the rent?")
    before = state_of(home)
    check = question(home, trace_days=1e-9, **models)
    assert check.status == "ok", check.detail
    assert state_of(home) == before and b"marsh and fenn" not in stores.stored_bytes(home)


def test_an_empty_store_stays_fit_for_an_import(home, tmp_path, lease):
    with Tedder(tmp_path / "other", **NO_MODELS) as other:
        other.add(lease)
        other.export_store(tmp_path / "all.tedder")
    assert question(home, **NO_MODELS).status == "ok"
    with Tedder(home) as tedder:
        assert tedder.import_store(tmp_path / "all.tedder")["sources"] == 1


def test_it_calls_nobody_downloads_nothing_and_queues_no_job(home, tmp_path, mock, site, monkeypatch):
    monkeypatch.setattr("tedder.store.jobs.JobQueue._on_added", broken)
    monkeypatch.setattr("tedder.store.postgres.jobs.PostgresJobQueue._on_added", broken)
    paid = {"model": "openai:mock", "base_url": mock.url + "/v1", "otlp_url": site.url}
    paid |= {"remote_embedder": "openai:mock", "remote_embedder_url": mock.url + "/v1"}
    check = question(home, cache=tmp_path / "cache", embed_on_add=0, **paid)
    assert check.status == "ok", check.detail
    assert mock.bodies == site.requests == [] and not any(path.is_file() for path in (tmp_path / "cache").rglob("*"))


@pytest.mark.parametrize(
    ("part", "step"),
    [
        ("tedder.store.generations.Draft.append", "Adding files"),
        ("tedder.store.snapshot.Snapshot.postings", "Searching"),
        ("tedder.assistant.assistant.choose", "Answering"),
        ("tedder.app.tables.Tables.sql", "Running SQL"),
    ],
)
def test_a_crash_fails_it_with_the_cause_and_leaves_nothing(home, monkeypatch, part, step):
    before = state_of(home)
    monkeypatch.setattr(part, broken)
    check = question(home, **NO_MODELS)
    assert check.status == "failed" and check.detail.startswith(step) and "no such group" in check.detail
    assert state_of(home) == before


def test_a_wrong_count_fails_it(home, monkeypatch):
    monkeypatch.setitem(trial._FILES, "boats.csv", "name,length\nPetrel,9\nSkua,2\nTern,24\n")
    check = question(home, **NO_MODELS)
    assert check.status == "failed" and check.detail.startswith("Counting") and "2 was expected" in check.detail


def test_what_a_killed_one_left_is_seen_by_nobody_and_cleared_by_a_later_one(home, monkeypatch, lease):
    with Tedder(home, user=f"{trial.PREFIX}1-ada", **NO_MODELS) as namesake:
        namesake.add(lease, private=True)
    before = state_of(home)
    with monkeypatch.context() as patch:
        patch.setattr(trial, "_clear", lambda _: None)
        question(home, **NO_MODELS)
    left = state_of(home)
    with Tedder(home) as tedder:
        assert left != before and tedder.files() == []
    assert question(home, **NO_MODELS).status == "ok" and state_of(home) == left
    monkeypatch.setattr(trial, "ABANDONED_AFTER_SECONDS", -1)
    assert question(home, **NO_MODELS).status == "ok" and state_of(home) == before


@stores.needs_postgres
def test_the_command_fails_on_a_database_that_opens_but_cannot_answer(url, command, monkeypatch, no_models):
    from postgres_server import PASSWORD, run

    monkeypatch.setenv("TEDDER_DATABASE_URL", url)
    monkeypatch.setattr("stores.on_postgres", False)
    assert command.json("doctor")[0]["ok"]
    run(url, "revoke insert on traces from tedder")
    told = command("doctor", status=1).stdout
    assert "Searching failed" in told and "permission denied for table traces" in told and PASSWORD not in told
    assert run(url, "select count(*) from sources") == [(0,)]

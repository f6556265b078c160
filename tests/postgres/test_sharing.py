"""What a process does otherwise because others may be on other machines."""

import platform
import time

import pytest
from conftest import NO_MODELS
from postgres_server import Postgres, new_database
from served import Served, until
from stores import needs_postgres

from tedder import Tedder, TedderError
from tedder.core.limits import Amount, Limits
from tedder.core.scope import Scope
from tedder.jobs.worker import Worker
from tedder.store.ledger import Account, Claim, Settlement, today
from tedder.store.store import Store

pytestmark = needs_postgres


def test_one_long_source_is_embedded_in_parts_and_each_passage_once(url, tmp_path, write, mock, monkeypatch):
    monkeypatch.setattr("tedder.knowledge.library.PART_PASSAGES", 40)
    remote = {"remote_embedder": "openai:mock", "remote_embedder_url": mock.url + "/v1", "embed_on_add": 0}
    with Tedder(tmp_path, database_url=url, **NO_MODELS, **remote) as tedder:
        tedder.add(file := write("days.md", "".join(f"# Day {n}\n\nIt rained.\n\n" for n in range(100))))
        tedder.add(file)
        assert [job.arguments["start"] for job in tedder.work()] == [0, 40, 80]
        assert tedder.files()[0].embedded == sum(len(body["input"]) for body in mock.bodies) == 100


def test_a_scheduled_sync_leaves_another_machines_files_alone(url, tmp_path, lease, write, monkeypatch):
    with Tedder(tmp_path / "home", database_url=url, **NO_MODELS) as tedder:
        gone = write("gate.txt", "The gate is blue.")
        tedder.add(lease.parent)
        gone.unlink()
        for machine, files, state in (("elsewhere", 2, "failed"), (platform.node(), 1, "done")):
            monkeypatch.setattr(platform, "node", lambda name=machine: name)
            tedder.schedule.add("in 1 second", kind="sync")
            until(lambda: list(tedder.work()))
            assert (len(tedder.files()), tedder.schedule.history()[0].state) == (files, state)


def test_a_long_lock_does_not_make_a_living_worker_look_dead(url, tmp_path):
    store, seen = Store(tmp_path, url), []

    def chore(job):
        with store.database.write():
            time.sleep(2)
        seen.append(Store(tmp_path, url).jobs.claim(["chore"], 1.5))

    store.jobs.put(Scope("ada"), "chore", {})
    (worker := Worker(store.jobs, lease_seconds=0.6)).register("chore", chore)
    assert [(job.state, job.attempts) for job in worker.run()] == [("done", 1)] and seen == [None]


def test_a_long_outage_fails_callers_at_once_and_a_call_is_settled_after_it(tmp_path, monkeypatch):
    monkeypatch.setattr("tedder.store.postgres.database.RECONNECT_SECONDS", 0.3)
    with Postgres() as server:
        store = Store(tmp_path, new_database(server.url))
        claim = Claim(Account(today(), "ada", "m", "ask"), Amount(900, calls=1), Limits(), Limits())
        store.ledger.apply([claim])
        server.stop()
        paid = Settlement(claim, Amount(7, calls=1))
        assert store.ledger.apply([paid]) == [None]
        with monkeypatch.context() as patch, pytest.raises(TedderError, match="Check that it is running"):
            patch.setattr("tedder.store.postgres.database.time.sleep", None)
            store.tokens.list()
        server.start()
        for entries in ([], [paid]):
            store.ledger.apply(entries)
            assert store.ledger.spent().input_tokens == 7


def test_a_server_leaves_reflection_to_a_job(url, tmp_path, mock):
    mock.script = ["[]"]
    with Served(tmp_path, database_url=url, model="openai:mock", base_url=mock.url + "/v1") as server:
        server.client("ada").responses.create(model="tedder", input="I live in Lima.")
        until(lambda: [job.state for job in server.tedder.as_user("ada").jobs()] == ["done"])
        assert "usage" in [step["name"] for step in server.tedder.as_user("ada").trace().steps]


def test_an_attachment_is_kept_in_the_store_and_replaced_only_by_a_readable_one(url, tmp_path):
    with Tedder(tmp_path, database_url=url, **NO_MODELS) as tedder:
        tedder.attach("key.txt", b"The key is in the shed.")
        tedder.attach("key.txt", b"The key is in the barn.")
        with pytest.raises(TedderError):
            tedder.attach("key.txt", bytes(range(256)))
        assert [match.text for match in tedder.search("key")] == ["The key is in the barn."]
        assert [b"".join(tedder.objects.read_bytes(each)) for each in tedder.objects.all("file")] == [
            b"The key is in the barn."
        ]
        assert not tedder.as_user("bo").files()

"""Two servers and two workers, each with a home of its own, on a database that only they use."""

import json
import os
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from conftest import NO_MODELS, Command
from mock_models import MockModel, Say, prompt_of
from postgres_server import PASSWORD, PgBouncer, Postgres, needs_pgbouncer, new_database, run
from served import LEASE, Served, search_in, until
from stores import needs_postgres

from tedder import Evals

pytestmark = needs_postgres


class Cluster:
    def __init__(self, folder, closing, is_pooled):
        self.folder, self._closing, self.workers = folder, closing, []
        self.database, self.model = closing.enter_context(Postgres()), closing.enter_context(MockModel())
        self.url = url = new_database(self.database.url)
        if is_pooled:
            url = closing.enter_context(PgBouncer(self.database.url, server_login_retry=1)).before(url)
        patch = closing.enter_context(pytest.MonkeyPatch.context())
        patch.setattr("stores.on_postgres", False)
        for name, value in (NO_MODELS | {"database_url": url, "time_zone": "UTC"}).items():
            patch.setenv(f"TEDDER_{name.upper()}", value)
        self.start_worker(), self.start_worker()
        self.servers = [closing.enter_context(Served(folder / name)) for name in ("east", "west")]
        self.tedder = self.servers[0].tedder

    def start_worker(self):
        self.workers.append(self.start(f"worker{len(self.workers)}", "worker"))

    def start(self, home, *arguments):
        process = Command(self.folder / home).start(*arguments)
        self._closing.callback(lambda: (process.kill(), process.wait()))
        return process

    def clients(self, user):
        return [server.client(user).with_options(max_retries=8) for server in self.servers]


@pytest.fixture(scope="module", params=["direct", pytest.param("pooled", marks=needs_pgbouncer)])
def cluster(tmp_path_factory, request):
    with ExitStack() as closing:
        yield Cluster(tmp_path_factory.mktemp("cluster"), closing, request.param == "pooled")


def test_what_one_server_takes_in_the_other_answers_from(cluster):
    east, west = cluster.clients("ada")
    store = east.vector_stores.create().id
    files = [each.files.create(file=("lease.md", LEASE), purpose="assistants").id for each in (east, west) * 4]
    with ThreadPoolExecutor(8) as pool:
        attach = lambda client, file: client.vector_stores.files.create_and_poll(file, vector_store_id=store)  # noqa: E731
        assert {each.status for each in pool.map(attach, (west, east) * 4, files)} == {"completed"}
    assert len({source.name for source in cluster.tedder.as_user("ada").files()}) == 8
    answer = west.responses.create(model="tedder", input="How much is the rent?", tools=search_in(store))
    assert "2,350" in east.responses.retrieve(answer.id).output_text and west.files.content(files[0]).content == LEASE
    east.responses.create(model="tedder", input="I live in Lima.")
    assert "Lima" in west.responses.create(model="tedder", input="Where do I live?").output_text
    assert [path.name for path in cluster.folder.glob("*/*")] == ["log", "log"]


def test_a_budget_holds_across_the_workers(cluster, tmp_path):
    cluster.model.script, cluster.model.bodies[:] = [Say("yes", delay=0.05)], []
    cases = [{"question": f"Is {n} a number?", "expected": "yes"} for n in range(200)]
    with Evals(tmp_path) as evals:
        options = {"base_url": cluster.model.url + "/v1", "checks": "contains", "concurrency": 2}
        done = evals.run(cases, "openai:mock", workers=True, max_calls=75, **options)
    assert len(cluster.model.bodies) == done.passed == done.details["usage"]["calls"] == 75
    assert "75 calls for this run" in done.details["stopped"]


def is_held(body):
    """One case in each of the first two parts."""
    return prompt_of(body).endswith((" 7?", " 8?"))


def test_killed_workers_and_a_restart_lose_nothing_and_store_nothing_twice(cluster, tmp_path):
    """The servers' workers are paused at first, so that the jobs that are cut off are those of `tedder worker`."""
    tedder, (east, west), gate = cluster.tedder.as_user("bo"), cluster.clients("bo"), threading.Event()
    paused = [line["pid"] for each in cluster.servers for line in each.log() if line.get("role") == "run_jobs"]
    cluster.model.script = [
        lambda body: (is_held(body) and cluster.model.bodies.count(body) == 1 and gate.wait(60), "yes")[1]
    ]
    cluster.model.bodies.clear()
    suite = tmp_path / "suite.jsonl"
    suite.write_text("".join(json.dumps({"question": f"Is it {n}?", "expected": "yes"}) + "\n" for n in range(64)))
    flags = ["--target", "openai:mock", "--base-url", cluster.model.url + "/v1", "--check", "contains", "--no-cache"]
    tedder.use("database", statement="create table ticks (n)")
    for pid in paused:
        os.kill(pid, signal.SIGSTOP)
    try:
        leader = cluster.start("leader", "eval", "run", suite, *flags, "--workers", "--user", "bo", "--json")
        until(lambda: sum(map(is_held, cluster.model.bodies)) >= 2)
        cluster.workers[0].kill()
        cluster.start_worker()
        store, rows = east.vector_stores.create().id, "".join(f"{n},{n % 7}\n" for n in range(150_000))
        file = east.files.create(file=("rows.csv", f"number,shelf\n{rows}".encode()), purpose="assistants")
        west.vector_stores.files.create(store, file_id=file.id)
        tedder.schedule.add("in 2 seconds", "insert into ticks values (1)", "sql")
        tedder.schedule.add("in 2 seconds", "oil the wheel")
        until(lambda: any(job.kind == "index upload" and job.state == "running" for job in tedder.jobs()))
    finally:
        for pid in paused:
            os.kill(pid, signal.SIGCONT)
    cluster.database.stop()
    gate.set()
    assert cluster.servers[0].http().get("/health").status_code == 200
    time.sleep(2)
    cluster.database.start()

    out, told = leader.communicate(timeout=120)
    assert (leader.returncode, json.loads(out)["passed"]) == (0, 64), told
    assert east.vector_stores.files.poll(file.id, vector_store_id=store).status == "completed"
    until(lambda: {job.state for job in tedder.jobs()} == {"done"})
    answer = west.responses.create(model="tedder", input="How many rows are there?", tools=search_in(store))
    assert answer.tedder["value"] == 150_000 and len(tedder.files()) == 1
    assert tedder.use("database", statement="select count(*) from ticks").value == 1
    assert Counter((each.kind, each.state) for each in tedder.schedule.history()) == {
        ("sql", "done"): 1,
        ("remind", "done"): 1,
    }
    assert (
        any(job.attempts == 2 for job in tedder.jobs()) and run(cluster.url, "select * from procrastinate_jobs") == []
    )
    assert [worker.poll() for worker in cluster.workers[1:]] == [None, None]
    assert PASSWORD not in told + str([each.log() for each in cluster.servers])

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tedder.core.errors import StoreLostError
from tedder.core.scope import Scope
from tedder.jobs.worker import MAX_ATTEMPTS, Worker
from tedder.store.store import Store

ADA = Scope("ada", "ops")
LEASE = 0.1


@pytest.fixture
def queue(tmp_path):
    return Store(tmp_path).jobs


def worker(queue, handler, **options):
    made = Worker(queue, retry_seconds=0, **options)
    made.register("chore", handler)
    return made


def test_a_job_runs_once_with_its_arguments_and_scope(queue):
    assert queue.put(ADA, "chore", {"n": 1}) == queue.put(ADA, "chore", {"n": 1})
    queue.put(ADA, "chore", {"n": 2}, delay=3600)
    queue.put(ADA, "unknown", {})
    ran = []
    assert [job.state for job in worker(queue, ran.append).run()] == ["done"]
    assert [(job.arguments, job.scope) for job in ran] == [({"n": 1}, ADA)]
    assert queue.recent(Scope("ada"), 10) == []


def test_workers_share_the_jobs_and_run_none_twice(queue):
    for n in range(60):
        queue.put(ADA, "chore", {"n": n})
    ran = []
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(list, [worker(queue, ran.append).run() for _ in range(3)]))
    assert sorted(job.arguments["n"] for job in ran) == list(range(60))


def test_a_failing_job_is_tried_again_and_then_marked(queue):
    queue.put(ADA, "chore", {})
    assert [job.state for job in worker(queue, lambda job: 1 / 0).run()] == ["queued", "queued", "failed"]
    assert queue.recent(ADA, 1)[0].error == "division by zero"


def claimed_by_the_dead(queue):
    job = queue.claim(["chore"], LEASE)
    time.sleep(2 * LEASE)
    return job


def test_the_job_of_a_killed_worker_is_taken_up(queue):
    queue.put(ADA, "chore", {})
    lost = claimed_by_the_dead(queue)
    assert [job.attempts for job in worker(queue, id, lease_seconds=LEASE).run()] == [2]
    queue.settle(lost, "failed")
    assert queue.recent(ADA, 1)[0].state == "done"


def test_a_job_that_keeps_killing_its_worker_is_given_up(queue):
    queue.put(ADA, "chore", {})
    for _ in range(MAX_ATTEMPTS):
        claimed_by_the_dead(queue)
    assert [job.state for job in worker(queue, id, lease_seconds=LEASE).run()] == ["failed"]


def test_a_withdrawn_job_is_not_run_and_one_under_way_is_not_withdrawn(queue):
    queue.withdraw(queue.put(ADA, "chore", {"n": 1}))
    queue.put(ADA, "chore", {"n": 2})
    ran = list(worker(queue, lambda job: queue.withdraw(job.id)).run())
    assert [(job.arguments, job.state) for job in ran] == [({"n": 2}, "done")] and queue.recent(ADA, 5) == ran


def test_an_outage_costs_a_job_no_attempt_and_ends_no_worker(queue, monkeypatch):
    monkeypatch.setattr("tedder.jobs.worker.POLL_SECONDS", 0)
    outages, told = [StoreLostError("It is away.")] * (MAX_ATTEMPTS + 1), []

    def chore(job):
        if outages:
            raise outages.pop()

    queue.put(ADA, "chore", {})
    job = next(worker(queue, chore, progress=lambda text, *_: told.append(text)).run(wait=True))
    assert (job.state, job.attempts) == ("done", 1)
    assert told[0] == "It is away. Waiting for it" and told[-1] == "The database is back"


def test_a_long_job_keeps_its_lease(queue):
    queue.put(ADA, "chore", {})
    stolen = []
    list(
        worker(queue, lambda job: stolen.append(time.sleep(2) or queue.claim(["chore"], 1.5)), lease_seconds=1.5).run()
    )
    assert stolen == [None]


def test_an_interrupted_job_goes_back_uncounted(queue):
    def interrupt(job):
        raise KeyboardInterrupt

    queue.put(ADA, "chore", {})
    with pytest.raises(KeyboardInterrupt):
        list(worker(queue, interrupt).run())
    assert [(job.state, job.attempts) for job in queue.recent(ADA, 1)] == [("queued", 0)]

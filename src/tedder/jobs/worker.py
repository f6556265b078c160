"""Run queued jobs. A job may run again after a kill, so a handler must be safe to repeat."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from tedder.core.errors import StoreError, StoreLostError
from tedder.core.progress import Progress, silent
from tedder.store.jobs import Job, JobQueue, JobState
from tedder.store.schedules import RUN_JOB
from tedder.store.tokens import REVOKED

Handler = Callable[[Job], object]

MAX_ATTEMPTS = 3
POLL_SECONDS = 1.0
HEARTBEAT_SECONDS = 3.0


class Worker:
    """Any number of workers, in any processes, may share a queue."""

    def __init__(
        self, queue: JobQueue, lease_seconds: float = 60, retry_seconds: float = 30, progress: Progress = silent
    ) -> None:
        self._progress = progress
        self._queue = queue
        self.lease_seconds = lease_seconds
        self._retry = retry_seconds
        self._handlers: dict[str, Handler] = {}
        self._held: dict[int, Job] = {}
        self.tick: Callable[[], object] = lambda: None
        """Called before each look at the queue, and now and then during a long job."""

    def register(self, kind: str, handler: Handler) -> None:
        self._handlers[kind] = handler

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(self._handlers)

    def hand_back(self) -> None:
        """The jobs that other threads are running, when the process is about to end."""
        for job in list(self._held.values()):
            self._queue.release(job)

    def run(self, *, wait: bool = False, kinds: Collection[str] | None = None) -> Iterator[Job]:
        """Run the jobs that are due, yielding each as it ends. With ``wait``, go on for ever, outages too."""
        was_lost = False
        while True:
            try:
                self.tick()
                job = self._queue.claim(kinds or self.kinds, self.lease_seconds)
                if was_lost:
                    self._progress("The database is back", 0, 0)
                    was_lost = False
                job = job and self._attempt(job)
            except StoreLostError as error:
                if not wait:
                    raise
                if not was_lost:
                    self._progress(f"{error} Waiting for it", 0, 0)
                job, was_lost = None, True
            if job:
                yield job
            elif wait:
                time.sleep(POLL_SECONDS)
            else:
                return

    def _attempt(self, job: Job) -> Job:
        if job.attempts > MAX_ATTEMPTS:
            return self._end(job, "failed", f"Its worker was killed; gave up after {MAX_ATTEMPTS} attempts.")
        if job.kind != RUN_JOB and self._queue.is_revoked(job.scope):  # A schedule's run notes this in its history.
            return self._end(job, "failed", REVOKED)
        with self._keeping_lease(job):
            try:
                self._handlers[job.kind](job)
            except (KeyboardInterrupt, StoreLostError):  # Neither is the job's fault.
                with suppress(StoreLostError):
                    self._queue.release(job)
                raise
            except Exception as error:
                return self._end(job, "queued" if job.attempts < MAX_ATTEMPTS else "failed", str(error) or repr(error))
            return self._end(job, "done")

    def _end(self, job: Job, state: JobState, error: str | None = None) -> Job:
        self._queue.settle(job, state, self._retry * job.attempts, error)
        return replace(job, state=state, error=error)

    @contextmanager
    def _keeping_lease(self, job: Job) -> Iterator[None]:
        finished = threading.Event()

        def repeat(chore: Callable[[], object]) -> None:
            while not finished.wait(min(HEARTBEAT_SECONDS, self.lease_seconds / 3)):
                with suppress(StoreError):  # The next may still be in time.
                    chore()

        # Apart, so that a tick that waits for a lock does not hold up the renewal.
        chores = partial(self._queue.settle, job, "running", self.lease_seconds), self.tick
        threads = [threading.Thread(target=repeat, args=[chore], daemon=True) for chore in chores]
        for thread in threads:
            thread.start()
        self._held[job.id] = job
        try:
            yield
        finally:
            self._held.pop(job.id, None)
            finished.set()
            for thread in threads:
                thread.join()

"""Do what a schedule says, as its creator and under their budget."""

import hashlib
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from tedder.core import advice
from tedder.core.answer import Answer
from tedder.core.errors import StoreLostError, TedderError, UnreadableError, UsageError
from tedder.core.places import placed
from tedder.jobs.scheduler import shown_run
from tedder.jobs.worker import MAX_ATTEMPTS
from tedder.store.jobs import Job
from tedder.store.schedules import RunState, Schedules, StoredRun
from tedder.store.source import ASKED, file_name, is_within
from tedder.store.tokens import REVOKED

if TYPE_CHECKING:
    from tedder.app.tedder import Tedder

LONGEST_OUTPUT = 20_000
EVAL_SECONDS = 6 * 3600
WATCH_SECONDS = 2


class Outcome(NamedTuple):
    output: str
    is_news: bool = True
    """Whether the conversation should be told. A failure always is."""
    has_failed: bool = False
    trace: str | None = None


def run_scheduled(tedder: "Tedder", schedules: Schedules, job: Job) -> None:
    """A run that has ended is not repeated. Only a webhook that could not be reached is tried again."""
    run = schedules.run(job.scope, job.arguments["run"])
    if run is None or run.state != "queued":
        return
    tedder.trace_prefix = hashlib.blake2b(f"{run.id} {run.due}".encode(), digest_size=6).hexdigest()
    try:
        _require_access(tedder)
        outcome = _cut_off(tedder, run) or _KINDS[run.kind](tedder, run)
    except StoreLostError:
        raise
    except Exception as error:
        if isinstance(error, UnreadableError) and run.kind == "webhook" and job.attempts < MAX_ATTEMPTS:
            raise
        outcome = Outcome(str(error) if isinstance(error, TedderError) else repr(error), has_failed=True)
    state: RunState = "failed" if outcome.has_failed else "done"
    if schedules.is_revoked(run.scope):
        state, outcome = "skipped", Outcome(REVOKED, is_news=False)
    schedules.end(run, state, outcome.output[:LONGEST_OUTPUT], outcome.trace, outcome.is_news or outcome.has_failed)


def _require_access(tedder: "Tedder") -> None:
    """Before a run, and between the parts of a long one."""
    if tedder.schedule.schedules.is_revoked(tedder.scope):
        raise UsageError(REVOKED)


def _cut_off(tedder: "Tedder", run: StoredRun) -> Outcome | None:
    """A write to the conversation's own tables is logged with its trace, by which an earlier attempt's is known."""
    if run.kind in ("sql", "ask") and tedder.has_written():
        return Outcome("It had made its change when it was cut off, so it was not run again.", run.kind == "ask")
    return None


def _ask(tedder: "Tedder", run: StoredRun) -> Outcome:
    return _of(tedder.ask(run.text, attended=False))


def _sql(tedder: "Tedder", run: StoredRun) -> Outcome:
    answer = tedder.use("database", statement=run.text)
    return _of(answer)._replace(is_news=not answer.answer.startswith("Done. "))


def _of(answer: Answer) -> Outcome:
    cited = [(number, each) for number, each in enumerate(answer.citations, 1) if not each.source.startswith("memory:")]
    places = [f"[{number}] {placed(file_name(each.source), each.where if each.page else '')}" for number, each in cited]
    text = "\n".join([answer.answer, *places, *answer.notes])
    return Outcome(text, has_failed=answer.status == "over_budget", trace=answer.trace)


def _webhook(tedder: "Tedder", run: StoredRun) -> Outcome:
    from tedder.jobs.outbound import Outbound

    due, text = shown_run(run).due, f"Tedder's schedule {run.schedule} is due."
    body = {"schedule": run.schedule, "run": run.id, "due": due, "user": run.scope.user, "channel": run.scope.channel}
    # Slack reads "text", and Discord "content".
    status = Outbound(tedder.settings).post(
        run.text, body | {"text": text, "content": text}, {"Idempotency-Key": f"tedder-{run.id}-{due}"}
    )
    return Outcome(f"The server answered {status}.", is_news=False)


def _sync(tedder: "Tedder", run: StoredRun) -> Outcome:
    sources = [each for each in tedder.files() if each.collection != ASKED and not each.is_upload]
    counts, problems = Counter[str](), list[str]()
    for root in [run.text] if run.text else tedder.places():
        _require_access(tedder)
        if any(is_within(each.location, root) for each in sources) and not tedder.lies_here(root):
            problems.append(f"{root} was added on another machine, so it was left as it is. {advice.CLAIM_FOLDER}")
            continue
        try:
            report = tedder.resync(root)
        except StoreLostError:
            raise
        except TedderError as error:
            problems.append(str(error))
            continue
        counts.update(report.counts())
        problems += [f"{each.source}: {each.reason}" for each in report.failed]
    summary = ", ".join(f"{name} {count:,}" for name, count in counts.items() if count) or "nothing"
    return Outcome("\n".join([f"Synced: {summary}.", *problems]), is_news=False, has_failed=bool(problems))


def _eval(tedder: "Tedder", run: StoredRun) -> Outcome:
    """In a process of its own, since a suite may run code."""
    settings = tedder.settings.as_arguments() | {"user": run.scope.user}
    variables = {f"TEDDER_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "tedder", "eval", "monitor", run.text]
    deadline = time.monotonic() + EVAL_SECONDS
    with subprocess.Popen(
        command,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    ) as process:
        try:
            while time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    said, errors = process.communicate(timeout=WATCH_SECONDS)
                    return Outcome(said.strip() or errors.strip(), is_news=False, has_failed=process.returncode != 0)
                _require_access(tedder)
        finally:
            process.kill()
    return Outcome(f"It was stopped after {EVAL_SECONDS // 3600} hours. Make the suite smaller.", has_failed=True)


_KINDS = {"ask": _ask, "sql": _sql, "webhook": _webhook, "sync": _sync, "eval": _eval}

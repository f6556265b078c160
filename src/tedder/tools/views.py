"""What the assistant may read of itself in SQL. Each view holds only the caller's conversation."""

from collections.abc import Callable
from functools import cache
from typing import Any

from tedder.core.scope import Scope
from tedder.core.trace import Trace
from tedder.jobs.scheduler import shown_run
from tedder.store.store import Store
from tedder.tables.cells import Cell
from tedder.tables.export import Rows

MOST_TRACES = 2000
MEMORY_COLUMNS = ["id", "kind", "text", "user", "time", "owner", "slot", "value", "replaced_by", "due", "done"]
USAGE_COLUMNS = "trace time user question tool status calls input_tokens output_tokens cost seconds".split()
ERROR_COLUMNS = ["time", "user", "tool", "error", "trace"]
RUN_COLUMNS = ["schedule", "kind", "text", "due", "state", "output", "user", "trace"]


def views_of(store: Store, scope: Scope) -> dict[str, Callable[[], Rows]]:
    traces = cache(lambda: store.traces.newest(scope, MOST_TRACES))

    def memories() -> Rows:
        return _rows(MEMORY_COLUMNS, store.memories.newest(scope, history=True)[::-1])

    def runs() -> Rows:
        return _rows(RUN_COLUMNS, list(map(shown_run, store.schedules.runs(scope, None, MOST_TRACES)))[::-1])

    def usage() -> Rows:
        return usage_rows(traces())

    def errors() -> Rows:
        found: list[tuple[Cell, ...]] = [
            (trace.time, user, *each, trace.id) for user, trace in traces() for each in _errors(trace)
        ]
        traced = {each[-1] for each in found}
        failed = [each for each in runs() if each["state"] == "failed" and each["trace"] not in traced]
        found += [(each["due"], each["user"], f"{each['kind']} job", each["output"], each["trace"]) for each in failed]
        return Rows(ERROR_COLUMNS, sorted(found, key=lambda row: str(row[0])))

    return {"memories": memories, "usage": usage, "errors": errors, "runs": runs}


def usage_rows(traces: list[tuple[str, Trace]]) -> Rows:
    return Rows(USAGE_COLUMNS, [_usage(user, trace) for user, trace in traces])


def _rows(columns: list[str], items: list[Any]) -> Rows:
    return Rows(columns, [tuple(getattr(each, name) for name in columns) for each in items])


def _usage(user: str, trace: Trace) -> tuple[Any, ...]:
    """Reflection adds a step with the new totals."""
    found = {
        name: value for step in trace.steps if step["name"] in ("outcome", "usage") for name, value in step.items()
    }
    return (trace.id, trace.time, user, trace.question, *map(found.get, USAGE_COLUMNS[4:-1]), round(trace.seconds, 3))


def _errors(trace: Trace) -> list[tuple[str, str]]:
    failed = [step for step in trace.steps if step.get("error")]
    return list(dict.fromkeys((step.get("tool") or "model", str(step["error"])) for step in failed))

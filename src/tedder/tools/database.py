"""SQL as a tool: on the assistant's own tables, which it may change, and on its views and the files' tables."""

import re

from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.query.sql import Own, names_in
from tedder.tables.export import Rows
from tedder.tools.caller import Caller
from tedder.tools.sql_answer import sql_answer
from tedder.tools.tool import tool
from tedder.tools.views import views_of

MOST_ROWS = 100
SECONDS = 5.0
LONGEST_STATEMENT = 20_000
TRIES = 5
CUE = r"\b(?:sql|database|tables?|track|log|record|store|save|usage|errors?|fail\w*|insert|update|select)\b"


@tool(cue=CUE, changes=lambda given: not re.match(r"\s*select\b", str(given.get("statement")), re.I))
def database(caller: Caller, statement: str) -> Answer:
    """Run one SQLite statement. You may create, fill and change tables of your own; sqlite_master lists them. These are
    read-only: usage(time, user, question, tool, status, calls, input_tokens, output_tokens, cost), errors(time, user,
    tool, error), runs(schedule, kind, due, state, output), memories(id, kind, text, user, time)."""
    rows, changed = run_statement(caller, statement, MOST_ROWS, SECONDS)
    if changed is not None and not rows.columns:
        return Answer(f"Done. Rows changed: {changed:,}.", changed)
    answer = sql_answer(rows)
    if names_in(statement) & views_of(caller.memory.store, caller.scope).keys():
        caller.shows_derived(answer.answer)
    return answer


def run_statement(caller: Caller, statement: str, limit: int, seconds: float) -> tuple[Rows, int | None]:
    """The rows, and how many were changed if it wrote. It runs on a copy, which is stored only if all went well."""
    if len(statement) > LONGEST_STATEMENT:
        raise UsageError(
            f"The statement has {len(statement):,} characters; the limit is {LONGEST_STATEMENT:,}. Split it."
        )
    store, scope = caller.memory.store, caller.scope
    for _ in range(TRIES):
        revision, data = store.own_databases.load(scope)
        own = Own(data)
        rows = caller.context.workbench(every_table=True).sql(statement, limit, seconds, views_of(store, scope), own)
        if own.changed is None:
            return rows, None
        if store.own_databases.save(scope, revision, own.data, statement, own.changed, caller.trace.id):
            return rows, own.changed
    raise UsageError("Others kept writing to these tables at the same time. Try again.")

"""The tools through which a model gets figures: the typed Query, and read-only SQL."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from tedder.answers.candidate import Candidate
from tedder.answers.model.second_reading import BY_MODEL, doubts_despite_agreement, is_same
from tedder.answers.statement import stated
from tedder.answers.tables.reply import doubts_of_data, no_rows, record_query, worked_answer
from tedder.core.answer import Answer
from tedder.core.trace import Step, Trace
from tedder.models.fences import as_data
from tedder.models.room import Room
from tedder.query.computation import Computation
from tedder.query.tree import Query
from tedder.query.validation import run_vetted
from tedder.query.workbench import Workbench
from tedder.tables.overview import TableOverview
from tedder.tools.sql_answer import sql_answer

SQL_ROWS = 50
SQL_SECONDS = 10.0
LONGEST_SAMPLE = 40
FIELDS_SHOWN = 40

Show = Callable[[Answer, Step], str]


class TableTools:
    """``own`` is the planner's reading. A model's query is exact only by agreeing with it."""

    def __init__(self, workbench: Workbench, own: Candidate | None, trace: Trace, show: Show) -> None:
        self._workbench, self._own, self._trace, self._show = workbench, own, trace, show

    def described(self, room: Room) -> str:
        lines = [line for table in self._workbench.overviews(None) if room.take(line := as_data(_outline(table)))]
        return "<tables>\n{}\n</tables>\n".format("\n".join(lines)) if lines else ""

    def query_table(self, table: str, query: Query) -> str:
        """Count, add up, group, rank or look up over every row of a table. The evidence holds only some rows, so use
        this for any figure over many. Example query: {"outputs": [{"function": "sum", "of": {"field": "amount"}}],
        "where": [{"test": "is", "column": {"field": "city"}, "values": ["Oslo"]}]}"""
        found = self._workbench.view(table)
        query, result, checked = run_vetted(found, query)
        computation, own = Computation(found, query, result, checked), self._own
        answer = no_rows(computation) if result.is_empty else worked_answer(computation, self._workbench.id_of)
        left = (
            doubts_despite_agreement(own) if own and not own.is_blocked and is_same(own.answer, answer) else [BY_MODEL]
        )
        doubts = list(dict.fromkeys([*left, *doubts_of_data(computation)]))
        candidate = Candidate("model", answer, {"doubts": 1} if doubts else None, doubts)
        return self._show(stated(candidate), record_query(computation, doubts, self._trace))

    def sql(self, statement: Annotated[str, Field(max_length=4000)]) -> str:
        """Run one SQLite SELECT, on the tables if there are any. Use it for all arithmetic too: SELECT 2350 * 12"""
        with self._trace.step("sql", statement=statement) as step:
            rows = self._workbench.sql(statement, SQL_ROWS, SQL_SECONDS)
            step["rows"] = len(rows)
        answer = sql_answer(rows, " ".join(statement.split()))
        return self._show(replace(answer, tool="query", doubts=[BY_MODEL.text]), step)


def _outline(table: TableOverview) -> str:
    fields = [
        f"{each.column} ({' in '.join(filter(None, [each.kind, each.unit]))}, {each.distinct:,} different, such as "
        + ", ".join(repr(sample[:LONGEST_SAMPLE]) for sample in each.samples[: 5 if each.kind == "text" else 1])
        + ")"
        for each in table.fields[:FIELDS_SHOWN]
    ]
    return f"{table.id}, {table.rows:,} rows: {'; '.join(fields)}"

"""How answers came about."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query

from tedder.core.advice import for_the_web, notice_for_the_web
from tedder.core.answer import without_markers
from tedder.core.errors import UsageError, without_paths
from tedder.core.trace import Trace
from tedder.core.trace_summary import Summary, summary_of
from tedder.server.errors import ApiError
from tedder.server.tasks import file_id, without_locations
from tedder.server.visitor import Visiting
from tedder.store.traces import Traces
from tedder.tools.views import usage_rows

routes = APIRouter(prefix="/api")

PAGE = 25
OPENING = 200


@routes.get("/traces")
def traces(
    visitor: Visiting, search: Annotated[str, Query(max_length=200)] = "", offset: Annotated[int, Query(ge=0)] = 0
) -> Any:
    """The newest first."""
    found, total = Traces(visitor.objects.database).page(visitor.scope, search, offset, PAGE)
    rows = [row | _standing(_summary(trace)) for row, (_, trace) in zip(usage_rows(found), found, strict=True)]
    return {"traces": rows, "offset": offset, "size": PAGE, "total": total}


@routes.get("/traces/{trace_id}/summary")
def summary(trace_id: str, visitor: Visiting) -> Any:
    """The trace and what it comes to. Each passage has the ``key`` that opens its source, while that is there."""
    tedder = visitor.tedder
    try:
        trace = tedder.trace(trace_id)
    except UsageError as error:
        raise ApiError(404, "That trace was removed, or is of another conversation.", code="not_found") from error
    _add_keys(trace, {each.location: file_id(each) for each in tedder.files()})
    (spent,) = usage_rows([("", trace)])
    return without_locations(vars(trace) | {"summary": vars(_summary(trace)), "spent": spent}, tedder)


def _summary(trace: Trace) -> Summary:
    found = summary_of(trace)
    why, errors = ([notice_for_the_web(without_paths(each)) for each in texts] for texts in (found.why, found.errors))
    return replace(found, answer=for_the_web(found.answer), why=why, errors=errors)


def _standing(summary: Summary) -> dict[str, Any]:
    shown = {name: getattr(summary, name) for name in ("status", "label", "is_doubted", "errors")}
    return shown | {"answer": without_markers(summary.answer)[:OPENING]}


def _add_keys(trace: Trace, keys: dict[str, str]) -> None:
    lists = (part for step in trace.steps for part in step.values() if isinstance(part, list))
    for row in (row for rows in lists for row in rows if isinstance(row, dict) and "excerpt" in row):
        row["key"] = keys.get(row["source"])

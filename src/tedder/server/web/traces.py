"""How answers came about."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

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
    rows = [row | _standing(summary_of(trace)) for row, (_, trace) in zip(usage_rows(found), found, strict=True)]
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
    found, (spent,) = summary_of(trace), usage_rows([("", trace)])
    told = {name: list(map(without_paths, getattr(found, name))) for name in ("why", "errors")}
    return without_locations(vars(trace) | {"summary": vars(found) | told, "spent": spent}, tedder)


def _standing(summary: Summary) -> dict[str, Any]:
    errors = list(map(without_paths, summary.errors[:1]))
    shown = {name: getattr(summary, name) for name in ("status", "label", "is_doubted")}
    return shown | {"errors": errors, "answer": summary.answer[:OPENING]}


def _add_keys(trace: Trace, keys: dict[str, str]) -> None:
    lists = (part for step in trace.steps for part in step.values() if isinstance(part, list))
    for row in (row for rows in lists for row in rows if isinstance(row, dict) and "excerpt" in row):
        row["key"] = keys.get(row["source"])

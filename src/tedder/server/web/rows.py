"""The rows behind an answer, and its table and chart as files."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import Field, model_validator

from tedder.answers.statement import not_exact
from tedder.core.answer import ResultTable, Scalar
from tedder.core.charts import chart
from tedder.server.openai.bodies import Body
from tedder.server.visitor import Visiting
from tedder.server.web import row_tasks
from tedder.tables.export import Rows, csv_text

routes = APIRouter(prefix="/api")


class Result(Body):
    """A table that the page holds already. It is sent back so that its file has just what was shown."""

    columns: list[str] = Field(min_length=1)
    units: list[str]
    rows: list[list[Scalar | None]] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_even(self) -> "Result":
        if {len(self.units), *map(len, self.rows)} != {len(self.columns)}:
            raise ValueError("the units and each row need one entry for each column")
        return self

    def table(self) -> ResultTable:
        return ResultTable(self.columns, self.rows, self.units)


class Drawing(Result):
    title: str
    shape: Literal["bar", "line"]
    doubts: list[str] = Field(default=[])


def _order(sort: str = "", descends: bool = False) -> row_tasks.Order:
    return sort, descends


Ordered = Annotated[row_tasks.Order, Depends(_order)]


@routes.get("/traces/{trace_id}/rows")
async def rows(trace_id: str, visitor: Visiting, order: Ordered, offset: Annotated[int, Query(ge=0)] = 0) -> Any:
    return await visitor.call(row_tasks.page, trace_id, order, offset)


@routes.get("/traces/{trace_id}/rows/csv")
async def rows_file(trace_id: str, visitor: Visiting, order: Ordered) -> dict[str, str]:
    return {"text": await visitor.call(row_tasks.matched_csv, trace_id, order)}


@routes.get("/traces/{trace_id}/result/csv")
async def whole_result_file(trace_id: str, visitor: Visiting, order: Ordered) -> dict[str, str]:
    return {"text": await visitor.call(row_tasks.result_csv, trace_id, order)}


@routes.post("/results/csv")
def result_file(body: Result) -> dict[str, str]:
    return {"text": csv_text(Rows(body.table().headings(), list(map(tuple, body.rows))))}


@routes.post("/results/svg")
def chart_file(body: Drawing) -> dict[str, str]:
    return {"text": chart(body.title, body.table(), body.shape, not_exact(body.doubts[:1]) if body.doubts else "")}

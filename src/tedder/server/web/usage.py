"""What was spent on language models, in the words that the command uses."""

from typing import Any

from fastapi import APIRouter

from tedder.models.usage import cost_in_words
from tedder.server.own_routes import usage
from tedder.server.visitor import Visiting

routes = APIRouter(prefix="/api")


@routes.get("/spending")
def spending(visitor: Visiting, days: int = 30, everyone: bool = False) -> Any:
    spent = usage(visitor, days, everyone)
    return vars(spent) | {
        "cost": cost_in_words(spent.cost, spent.unpriced_calls),
        "notes": spent.notes,
        "rows": [vars(row) | {"cost": cost_in_words(row.cost, row.unpriced_calls)} for row in spent.rows],
        "limits": [vars(each) | {"text": str(each)} for each in spent.limits],
    }

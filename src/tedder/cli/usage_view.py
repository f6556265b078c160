"""Spending as people read it."""

from typing import TYPE_CHECKING

from tedder.cli.output import counted, say, say_table
from tedder.core.limits import dollars

if TYPE_CHECKING:
    from tedder.models.usage import Spending, Spent


def say_spending(spent: "Spending", days: int) -> None:
    if spent.rows:
        header = ["Day (UTC)", "User", "Model", "For", "Calls", "Tokens in", "Tokens out", "Seconds", "Cost"]
        say_table(header, list(map(_cells, spent.rows)))
        tokens = counted(spent.input_tokens + spent.output_tokens, "token")
        unpriced = sum(row.unpriced_calls for row in spent.rows)
        cost = f", {dollars(spent.cost)}" if not unpriced or spent.cost > 0 else ""
        say(f"\nIn {counted(days, 'day')}: {counted(spent.calls, 'call')}, {tokens}{cost}.", bold=True)
        if unpriced:
            say(f"The cost of {counted(unpriced, 'call')} is unknown, because the model had no price.")
    else:
        say(f"Nothing was spent in the last {counted(days, 'day')}. The local models cost nothing.")
    if unsettled := sum(row.unsettled_calls for row in spent.rows):
        say(f"Under way or cut off, and so counted at the worst case: {counted(unsettled, 'call')}.")
    for each in spent.limits:
        shown = dollars if each.setting.endswith("cost") else _figure
        say(f"{each.setting}: {shown(each.used)} used of {shown(each.limit)}")


def _figure(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0")


def _cells(row: "Spent") -> list[str]:
    figures = (f"{figure:,.0f}" for figure in (row.calls, row.input_tokens, row.output_tokens, row.seconds))
    cost = "unknown" if row.unpriced_calls and not row.cost else dollars(row.cost)
    return [row.day, row.user, row.model, row.purpose, *figures, cost]

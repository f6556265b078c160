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
        cost = f", {dollars(spent.cost)}" if not spent.unpriced_calls or spent.cost > 0 else ""
        say(f"\nIn {counted(days, 'day')}: {counted(spent.calls, 'call')}, {tokens}{cost}.", bold=True)
    else:
        say(f"Nothing was spent in the last {counted(days, 'day')}. The local models cost nothing.")
    for note in spent.notes:
        say(note)
    for each in spent.limits:
        say(f"{each.setting}: {each}{', and so spent' if each.is_spent else ''}", fg="red" if each.is_spent else None)


def _cells(row: "Spent") -> list[str]:
    from tedder.models.usage import cost_in_words

    figures = (f"{figure:,.0f}" for figure in (row.calls, row.input_tokens, row.output_tokens, row.seconds))
    return [row.day, row.user, row.model, row.purpose, *figures, cost_in_words(row.cost, row.unpriced_calls)]

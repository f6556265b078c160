"""The cells of a series that a question's periods pick."""

from typing import NamedTuple

from tedder.answers.statements.question import Operation, Question, periods_of
from tedder.answers.statements.words import keys_in
from tedder.core.doubt import Doubt
from tedder.tables.statements.periods import UNDATED, Mention, Period, mentions_in
from tedder.tables.statements.statement import Cell, Series, Statement

OVER_ALL = ("average", "total", "highest", "lowest", "periods", "count")
BETWEEN_TWO = ("change", "percentage change", "comparison")


class Pick(NamedTuple):
    """``absent`` are the periods asked for that the series does not have."""

    cells: list[Cell]
    doubts: tuple[Doubt, ...] = ()
    absent: tuple[Period, ...] = ()


def pick(
    operation: Operation, series: Series, statement: Statement, question: Question, mentions: list[Mention]
) -> Pick:
    cells = sorted(series.cells, key=lambda cell: cell.period)
    periods = periods_of([each for each in mentions if not _is_in_name(each.period, series)])
    if not periods:
        return _by_default(operation, cells, question)
    if cells[-1].period == UNDATED:
        return _undated(cells, periods, statement)
    each_period = [_in_period(cells, period, statement) for period in periods]
    if absent := tuple(period for period, found in zip(periods, each_period, strict=True) if not found):
        return Pick([], absent=absent)
    picked = list(dict.fromkeys(cell for found in each_period for cell in found))
    if operation in OVER_ALL and question.is_range:
        places = [cells.index(cell) for cell in picked]
        return Pick(cells[min(places) : max(places) + 1])
    if len(picked) == 1 and (before := cells[: cells.index(picked[0])]):
        if operation in BETWEEN_TWO:
            return Pick([before[-1], *picked])
        if operation == "average" and question.period_count:
            return Pick([*before, *picked][-question.period_count :])
        if operation == "average":
            guess = f"I took the average for {picked[0].period} to be that of its figure and the one before"
            return Pick([before[-1], *picked], (Doubt("guess", guess),))
    if len(picked) > len(periods) and operation not in (*OVER_ALL, *BETWEEN_TWO):
        return Pick(picked, (Doubt("tie", "several figures fall in that period"),))
    doubts = [_doubt_of_month(period, picked, statement) for period in periods]
    return Pick(picked, tuple(filter(None, doubts))[:1])


def _is_in_name(period: Period, series: Series) -> bool:
    """As the year of "2025 notes" and the day of "Balance at 1 January" are."""
    named = [each.period for each in mentions_in(f"{series.label}; {series.heading}; {series.banner}")]
    is_a_column = any(cell.period.year == period.year for cell in series.cells) and period.year
    return not is_a_column and any(it.year == period.year and it.agrees_with(period) for it in named)


def _in_period(cells: list[Cell], period: Period, statement: Statement) -> list[Cell]:
    found = [cell for cell in cells if cell.period.agrees_with(period)]
    if period.quarter:
        found = [cell for cell in found if cell.period.quarter]
    if period.month and not period.year:
        found = [cell for cell in found if cell.period.month]
    if period.year and (statement.has_period_columns or str(period.year) not in keys_in(statement.caption)):
        found = [cell for cell in found if cell.period.year]
    return [cell for cell in found if cell.period == period] or found


def _doubt_of_month(period: Period, cells: list[Cell], statement: Statement) -> Doubt | None:
    is_stated = any(each.period.month == period.month for each in mentions_in(statement.caption))
    if period.month and not (period.day or is_stated or any(cell.period.month for cell in cells)):
        return Doubt("unmet", f"the table does not give {period} apart from the rest of the year")
    return None


def _undated(cells: list[Cell], periods: list[Period], statement: Statement) -> Pick:
    if len(periods) > 1 or statement.has_period_columns:
        return Pick([], absent=tuple(periods))
    if any(each.period.year == periods[0].year for each in mentions_in(statement.caption)):
        return Pick(cells)
    return Pick(cells, (Doubt("guess", f"the table does not say that it is for {periods[0]}"),))


def _by_default(operation: Operation, cells: list[Cell], question: Question) -> Pick:
    if question.period_count > len(cells):
        return Pick([])
    cells = cells[-question.period_count :]
    wanted = 2 if operation in BETWEEN_TWO else 1
    if operation in OVER_ALL or len(cells) <= wanted:
        return Pick(cells)
    if operation == "look-up" and (question.period_count or {"respective", "each"} & set(question.text.split())):
        return Pick(cells)
    return Pick(cells[-wanted:], (Doubt("guess", "the question names no period, so I took the latest"),))

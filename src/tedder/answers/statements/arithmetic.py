"""A reading's result, with its working."""

import re
from dataclasses import dataclass, field
from statistics import fmean

from tedder.answers.statements.question import Bound
from tedder.answers.statements.readings import Reading
from tedder.core.answer import Scalar
from tedder.core.doubt import Doubt
from tedder.tables.statements.figures import SCALES, Figure
from tedder.tables.statements.statement import Cell


@dataclass
class Result:
    """A figure's ``value`` is in the scale of the table. ``text`` says which that is."""

    value: Scalar | list[Scalar]
    text: str
    working: str = ""
    doubts: list[Doubt] = field(default_factory=list)


def result_of(reading: Reading, bound: Bound | None) -> Result | None:
    """None where the cells allow no such result, as when it would divide by nought."""
    cells, operation = reading.cells, reading.cue.operation
    if operation == "look-up":
        values = [_plain(cell.figure.value) for cell in cells]
        return Result(values if len(cells) > 1 else values[0], "; ".join(written(cell.figure) for cell in cells))
    if len({cell.figure.is_percent for cell in cells if not cell.figure.is_nil}) > 1:
        return None
    if bound:
        return _beyond(cells, bound, operation == "count")
    if operation in ("highest", "lowest"):
        return _extreme(cells, operation == "highest")
    unit = next((cell.figure for cell in cells if not cell.figure.is_nil), cells[0].figure)
    numbers = [fmean(_in_scale(cell.figure, unit.scale) for cell in operand) for operand in reading.operands]
    if operation in ("total", "average"):
        added = " + ".join(map(_term, numbers))
        if operation == "total":
            return _amount(sum(numbers), unit, added)
        return _amount(fmean(numbers), unit, f"({added}) / {len(numbers)}")
    return _of_two(reading, numbers[0], numbers[1], unit)


def _of_two(reading: Reading, first: float, second: float, unit: Figure) -> Result | None:
    cue = reading.cue
    if cue.operation == "comparison":
        said = "yes" if (first < second if cue.is_downward else first > second) else "no"
        return None if "change" in cue.text else Result(said, said.title())
    if cue.operation in ("change", "difference"):
        is_gap = cue.operation == "difference" and "differ" in cue.text
        if cue.is_downward or (is_gap and first < second):
            first, second = second, first
        result = _amount(first - second, unit, f"{_term(first)} - {_term(second)}")
        result.text = result.text.replace("%", " percentage points")
        return result
    if not second:
        return None
    if cue.operation == "ratio":
        return _amount(first / second, Figure(0), f"{_term(first)} / {_term(second)}")
    percent = Figure(0, is_percent=True)
    if cue.operation == "share":
        return _amount(100 * first / second, percent, f"{_term(first)} / {_term(second)}")
    later, earlier = (second, first) if cue.is_downward else (first, second)
    working = f"({_term(later)} - {_term(earlier)}) / {_term(second)}"
    result = _amount(100 * (later - earlier) / second, percent, working)
    if first * second < 0:
        result.doubts.append(Doubt("data", "the figure changes its sign, so a percentage says little"))
    if unit.is_percent:
        points = _term(first - second)
        result.doubts.append(Doubt("rival", f"it could also mean the change in percentage points, which is {points}"))
    return result


def _extreme(cells: list[Cell], is_highest: bool) -> Result:
    # Costs that are all printed in brackets are compared by their size.
    are_negative = all(cell.figure.value < 0 for cell in cells)
    sizes = [abs(cell.figure.value) if are_negative else cell.figure.value for cell in cells]
    best = max(sizes) if is_highest else min(sizes)
    cell = cells[sizes.index(best)]
    result = Result(_name(cell), f"{_name(cell)} ({written(cell.figure)})")
    if are_negative:
        result.working = "All are negative, so I compared their sizes"
    if sizes.count(best) > 1:
        result.doubts.append(Doubt("tie", "several tie for that place"))
    return result


def _beyond(cells: list[Cell], bound: Bound, is_count: bool) -> Result:
    def passes(figure: Figure) -> bool:
        value = _in_scale(figure, bound.scale if bound.scale in SCALES else "")
        return bound.text.startswith("at ") if value == bound.figure else (value > bound.figure) == bound.is_above

    passing = [cell for cell in cells if passes(cell.figure)]
    names = ", ".join(str(_name(cell)) for cell in passing) or "none"
    periods = _name(passing[0]) if len(passing) == 1 else [*map(_name, passing)]
    result = Result(len(passing), f"{len(passing)} ({names})") if is_count else Result(periods, names)
    if bound.scale in SCALES and not cells[0].figure.scale:
        result.doubts.append(Doubt("data", "the table does not state its scale"))
    return result


def _name(cell: Cell) -> Scalar:
    """A year alone, where the day is only the one on which it ends."""
    period = cell.period
    if split_year := re.search(rf"\b{period.year - 1}[/–-]\d+\b", cell.place):
        return split_year[0]
    return period.year if period.year and not period.quarter and (period.day or not period.month) else str(period)


def _in_scale(figure: Figure, scale: str) -> float:
    return figure.value * SCALES[figure.scale] / SCALES[scale] if figure.scale and scale else figure.value


def _amount(value: float, unit: Figure, working: str) -> Result:
    shown = round(value, 2 if abs(value) >= 1 else 4)
    return Result(_plain(value), written(unit._replace(value=shown, is_nil=False)), working)


def _plain(value: float) -> Scalar:
    return int(rounded) if (rounded := round(float(value), 6)).is_integer() else rounded


def _term(value: float) -> str:
    return f"({_plain(value):,})" if value < 0 else f"{_plain(value):,}"


def written(figure: Figure) -> str:
    sign, digits = "-" if figure.value < 0 else "", f"{_plain(abs(figure.value)):,}"
    if figure.is_percent:
        return f"{sign}{digits}%"
    gap = " " if figure.currency.isalpha() else ""
    return f"{sign}{figure.currency}{gap}{digits} {figure.scale}".strip()

"""A drawn table as a statement: each figure with its period, scale and currency."""

import re
from collections import Counter
from functools import lru_cache

from tedder.core.regex import regex
from tedder.tables.statements.drawn import Drawn
from tedder.tables.statements.figures import Figure, currency_in, scale_in, scale_stated_in, without_units
from tedder.tables.statements.headings import CHANGE
from tedder.tables.statements.lines import Line, lines_of
from tedder.tables.statements.periods import UNDATED, Period, split_period
from tedder.tables.statements.statement import Cell, Series, Statement

MOST_LINES = 200
_EACH = regex(r"\bper\b|(?:average|exercise|share) price|\bratio\b|\brate\b", re.IGNORECASE)
_BASIS = regex(
    r"\b(?:restated|(?:un)?audited|re-?presented|notes? \d+|(?:fiscal )?years? end(?:ed|ing)|as (?:of|at))\b", re.I
)
_PERCENT = regex(r"%|\bper ?cent(?:age)?\b", re.IGNORECASE)
_APART = regex(r"\b(?:budget|forecast|plan|target|estimate|months|weeks)", re.IGNORECASE)
_UNITS = regex(r"\([^)]*(?:thousand|million|billion|000)[^)]*\)|\bin (?:thousands|millions|billions)\b.*", re.I)
_split = lru_cache(maxsize=4096)(split_period)


def statement_of(drawn: Drawn, source: str) -> Statement | None:
    lines = lines_of(drawn) if len(drawn.rows) <= MOST_LINES else []
    if not lines:
        return None
    texts = [texts for line in lines for texts in line.headings.values()]
    common = [text for text in texts[0] if all(text in each for each in texts)]
    scale, currency = _units(drawn, lines, common)
    series: dict[tuple[str, str, str, int], Series] = {}
    seen: Counter[tuple[str, str, str, Period]] = Counter()
    for line, implied in zip(lines, _implied_periods(lines), strict=True):
        for column, figure in line.figures.items():
            period, label, banner, heading = _parts(line, column, common, implied)
            seen[label, banner, heading, period] += 1
            key = label, banner, heading, seen[label, banner, heading, period]
            own = series.setdefault(key, Series(label, banner, heading, line.is_total))
            place = ", ".join(filter(None, [line.label or "Total", " ".join(line.headings[column])]))
            own.cells.append(Cell(_in_units(figure, line, column, scale, currency), period, place, line.row))
    periods = {_split(" ".join(each))[0] for each in texts} - {UNDATED}
    strays = [text for each in texts[:8] for text in each] if not any(it.heading for it in series.values()) else []
    caption = "\n".join([drawn.caption, lines[0].corner, *dict.fromkeys([*common, *strays])])
    return Statement(source, caption, list(series.values()), len(periods) > 1, scale, drawn.prose)


def _parts(line: Line, column: int, common: list[str], implied: Period) -> tuple[Period, str, str, str]:
    """The period, and what is left of the label, the banner and the heading."""
    above = line.headings[column]
    period, _ = _split(" ".join(above))
    if period == UNDATED:  # A group of columns may name all of its years.
        period = next((found for text in reversed(above[-1:]) if (found := _split(text)[0]).year), UNDATED)
    _, heading = _split(" ".join(text for text in above if text not in common))
    if period == UNDATED and heading.startswith("%") and not CHANGE.search(heading):
        period, _ = _split(" ".join(line.headings.get(column - 1, [])))  # A share of the figure beside it.
    elif period.year and _is_told_by_period(tuple(map(tuple, line.headings.values()))):
        heading = ""
    rests = []
    for text in (line.label, line.banner):
        own, rest = _split(text)
        is_taken = own != UNDATED and (not period.year or (not own.year and own.quarter > period.quarter))
        period = period.within(own) if is_taken else period
        rests.append(rest if is_taken else text)
    if not period.year:
        period = period.within(implied if implied.year else _split(line.corner)[0])
    heading = " ".join(re.findall(r"%|\w[\w&'-]*", _BASIS.sub("", without_units(heading))))
    return period, rests[0], _UNITS.sub("", rests[1]).strip(), heading


@lru_cache(maxsize=256)
def _is_told_by_period(headings: tuple[tuple[str, ...], ...]) -> bool:
    """Whether each period has one column, so that other words above them have only strayed there."""
    dated = [texts for texts in headings if _split(" ".join(texts))[0].year]
    is_plain = not any(_APART.search(texts[-1]) or CHANGE.search(texts[-1]) for texts in dated)
    return is_plain and len({_split(" ".join(texts))[0] for texts in dated}) == len(dated) > 1


def _implied_periods(lines: list[Line]) -> list[Period]:
    """The movements between two dated balances belong to the year of the later one."""
    dates = [(n, period) for n, line in enumerate(lines) if (period := _split(line.label)[0]).year and period.month]
    later = (next((period for at, period in dates if at > n > dates[0][0]), UNDATED) for n in range(len(lines)))
    return [Period(each.year) for each in later]


def _units(drawn: Drawn, lines: list[Line], common: list[str]) -> tuple[str, str]:
    """The table's scale and currency, from the nearest text that gives them."""
    header = " ".join([lines[0].corner, *common, lines[0].banner])
    stated = (scale_stated_in(text) for text in [drawn.caption, *(each.body for each in drawn.prose)])
    signs = (figure.currency for line in lines for figure in line.figures.values())
    in_caption = currency_in(re.sub(r"\S+ ?\d", "", drawn.caption))
    currency = currency_in(header) or next(filter(None, signs), in_caption)
    return scale_in(header) or next(filter(None, stated), ""), currency


def _in_units(figure: Figure, line: Line, column: int, scale: str, currency: str) -> Figure:
    heading = " ".join(line.headings[column])
    own = f"{line.label} {line.headings[column][-1] if line.headings[column] else ''}"
    if figure.is_percent or (not figure.currency and _PERCENT.search(re.sub(r"[\d.]+ ?%|except.*", "", own))):
        return figure._replace(is_percent=True)
    is_each = _EACH.search(re.sub(r"except.*", "", f"{own} {line.banner}"))
    scale = figure.scale or scale_in(line.label) or ("" if is_each else scale_in(heading) or scale)
    # Where a table mixes money with counts, only the signs tell them apart.
    is_count = re.search(r"\b(?:number|shares|units|employees)\b", own, re.IGNORECASE)
    return figure._replace(scale=scale, currency=figure.currency or currency_in(own) or ("" if is_count else currency))

"""Conditions on dates, years and times of day."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tedder.query.columns import column_of, has_years
from tedder.query.planner.field_links import date_cost
from tedder.query.planner.link import SLIGHT, UNLIKELY, Link
from tedder.query.planner.profile import Profile
from tedder.query.tree import Column, Comparison, Condition, Part, all_of, any_of
from tedder.tables.table import Field
from tedder.text.column import NO_YEAR
from tedder.text.word_forms import are_related, name_words

Tests = tuple[tuple[Comparison, Link], ...]
_PRECISIONS = {"year": 4, "month": 7, "day": 10, "second": 19}
_SETS: dict[str, tuple[Part, tuple[float, ...]]] = {
    "any weekend": ("weekday", (5, 6)),
    "any weekday": ("weekday", (0, 1, 2, 3, 4)),
}


def date_conditions(tests: Tests, earlier: list[Link], profile: Profile) -> Iterator[Link]:
    """One link for each field and each reading of the dates. A field named just before is preferred."""
    tests = _completed(tests)
    fields = profile.dates + profile.years + profile.clocks
    if all(literal.sense == "month" for _, literal in tests):
        fields += [field for field in profile.measures if name_words(field.name) == ("month",)]
    named = [profile.field(link.column) for link in earlier if link.column and link.sense != "part"]
    named = [field for field in named if field in fields or field.kind == "date" or profile.holds_years(field)][-1:]
    if not named and earlier and earlier[-1].role == "condition" and earlier[-1].condition:
        # "Installed in May" names both a stage and the date of it.
        deeds = [word for value in earlier[-1].condition.values[:1] for word in name_words(str(value))]
        named = [it for it in profile.dates if any(are_related(a, b) for a in name_words(it.name) for b in deeds)][:1]
    if earlier and earlier[-1].role == "rows" and earlier[-1].cost:
        named = []  # "Ordered in May" is by the order's own date.
    fields += [field for field in named if field not in fields]
    if not named and len(tests) == 1 and tests[0][0] == "=" and (span := profile.span):
        ends = (_condition("<=", tests[0][1], span[0], 0), _condition(">=", tests[0][1], span[1], 0))
        if ends[0] and ends[1]:
            is_open = any_of(ends[1], Condition("missing", column_of(span[1])))
            yield Link(
                0, 0, "condition", -SLIGHT, sense="span", column=ends[0].column, condition=all_of(ends[0], is_open)
            )
    for rank, field in enumerate(fields):
        for reading in range(max(len(literal.dates) for _, literal in tests) or 1):
            parts = [_condition(test, literal, field, reading) for test, literal in tests]
            if None in parts or (field in profile.years and any(literal.role == "clock" for _, literal in tests)):
                continue
            condition = all_of(*filter(None, parts))
            goes_round = tests[0][1].sense in ("month", "weekday") or tests[0][1].role == "clock"
            if goes_round and len(tests) == 2 and tests[0][1].number > tests[1][1].number:
                condition = any_of(*condition.parts)
            cost = (UNLIKELY * (field not in named) if named else date_cost(field, rank, profile)) + 0.05 * reading
            column = next(condition.leaves()).column
            yield Link(0, 0, "condition", cost, _doubt(tests, field), "date", column=column, condition=condition)


def _completed(tests: Tests) -> Tests:
    """In "from 3 to 9 March 2022", the start takes its month and year from the end."""
    if len(tests) < 2 or not tests[1][1].dates or tests[1][1].sense == "period":
        return tests
    (test, low), end = tests[0], tests[1][1].dates[0]
    year = "-" if end.startswith("--") else end[:4]
    if low.sense == "month":
        low = replace(low, sense="", dates=(f"{year}-{int(low.number):02}",))
    elif low.role in ("number", "ordinal") and 0 < low.number < 32:
        low = replace(low, role="date", dates=(f"{end[: len(year) + 3]}-{int(low.number):02}",))
    elif low.dates and low.dates[0].startswith("--"):
        low = replace(low, dates=(year + low.dates[0][1:],))
    if low.dates and len(low.dates[0]) == len(end) == 7 and low.dates[0][:4] == year and low.dates[0] > end:
        low = replace(low, dates=(f"{int(year) - 1}{low.dates[0][4:]}",))  # From November to February 2024.
    return (test, low), tests[1]


def _condition(test: Comparison, literal: Link, field: Field, reading: int) -> Condition | None:
    if literal.role == "clock":
        return _at_time(test, literal, field)
    if literal.sense in ("period", "extreme"):
        return _in_period(test, literal, field)
    if literal.sense == "decade":
        span = 100 if literal.number % 100 == 0 and literal.number < 2000 else 10
        column = column_of(field, "year" if field.kind == "date" else None)
        return _within(test, column, literal.number, literal.number + span) if field.kind != "clock" else None
    if field.kind != "date":
        is_month = literal.sense == "month" and name_words(field.name) == ("month",)
        is_year = literal.role == "number" and field.kind != "clock"
        return Condition(test, column_of(field), (literal.number,)) if is_year or is_month else None
    if literal.role == "number":
        return Condition(test, column_of(field), (f"{int(literal.number):04}",))
    if literal.dates:
        return _on_day(test, literal.dates[min(reading, len(literal.dates) - 1)], field)
    if literal.sense in _SETS:
        part, values = _SETS[literal.sense]
        return Condition("=", column_of(field, part), values) if test == "=" else None
    if literal.sense == "half":
        return _within(test, column_of(field, "quarter"), 2 * literal.number - 1, 2 * literal.number + 1)
    return Condition(test, column_of(field, literal.sense), (literal.number,)) if literal.sense else None  # type: ignore[arg-type]


def _in_period(test: Comparison, literal: Link, field: Field) -> Condition | None:
    column, extreme = column_of(field), float((np.nanmax if literal.dimension == "+" else np.nanmin)(field.numbers))
    if field.kind != "date":
        days = literal.dates[0] if literal.dates else ""
        is_year = days[4:11] == "-01-01/" and days[:4] == days[11:15] and days.endswith("12-31")
        year = extreme if literal.unit == "year" else float(days[:4]) if is_year else None
        return Condition(test, column, (year,)) if year and field.kind != "clock" else None
    if literal.dates:
        first, last = literal.dates[0].split("/")
    elif literal.unit == "quarter":
        month = np.datetime64(int(extreme), "s").astype("datetime64[M]")
        first, last = (str(month + np.timedelta64(step - month.astype(int) % 3, "M")) for step in (0, 2))
    else:
        return Condition(test, column, (str(np.datetime64(int(extreme), "s"))[: _PRECISIONS[literal.unit]],))
    if test == "=":
        return all_of(Condition(">=", column, (first,)), Condition("<=", column, (last,)))
    return Condition(test, column, (first if test in ("<", ">=") else last,))


def _on_day(test: Comparison, iso: str, field: Field) -> Condition | None:
    rest = iso[1:] if iso.startswith("--") else iso[4:]
    if not has_years(field):
        iso = f"{NO_YEAR:04}{rest}"
    elif iso.startswith("--"):
        years = np.unique(field.numbers[~np.isnan(field.numbers)].astype("datetime64[s]").astype("datetime64[Y]"))
        if len(years) > 1 or rest[:6] == "-02-29":
            is_day = len(rest) == 6
            return (
                Condition(test, column_of(field, "month and day"), (float(rest[1:3] + rest[4:6]),)) if is_day else None
            )
        iso = f"{years[0]}{rest}"
    try:
        np.datetime64(iso)
    except ValueError:
        return None
    return Condition(test, column_of(field), (iso,))


def _at_time(test: Comparison, literal: Link, field: Field) -> Condition | None:
    if field.kind != "clock" and (field.kind != "date" or field.precision != "second"):
        return None
    column = column_of(field, "time" if field.kind == "date" else None)
    if test == "=" and literal.sense != "0":
        return _within(test, column, literal.number, literal.number + int(literal.sense))
    return Condition(test, column, (literal.number,))


def _within(test: Comparison, column: Column, start: float, end: float) -> Condition:
    if test == "=":
        return all_of(Condition(">=", column, (start,)), Condition("<", column, (end,)))
    return Condition(">=" if ">" in test else "<", column, (end if test in (">", "<=") else start,))


def _doubt(tests: Tests, field: Field) -> str | None:
    for _, literal in tests if field.kind == "date" else ():
        iso = literal.dates[0][:4] if literal.sense == "period" else literal.dates[0] if literal.dates else ""
        if (literal.role == "number" or iso[:1].isdigit()) and not has_years(field):
            return f"{field.name} gives no year"
        if len(iso) + 3 * iso.startswith("--") > _PRECISIONS[field.precision]:
            return f"{field.name} is less precise than the question"
    return None

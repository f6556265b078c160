"""How SQLite spells names, values, the parts of dates and patterns of text."""

import re
import string
from collections.abc import Iterable, Sequence

import numpy as np

from tedder.core.regex import regex
from tedder.query.columns import tidy
from tedder.query.tree import Condition, Part
from tedder.tables.cells import Cell
from tedder.tables.table import Field, Mask
from tedder.text.column import NO_YEAR
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES

_KEYWORDS = frozenset(
    """add all alter and as autoincrement between by case cast check collate commit constraint create cross
    current_date current_time current_timestamp default deferrable delete distinct drop else end escape except exists
    false filter foreign from full glob group having if in index indexed inner insert intersect into is isnull join
    left like limit match natural not nothing notnull null nulls offset on or order outer over primary raise recursive
    references regexp returning right select set table then to transaction true union unique update using values when
    where window with""".split()
)
_YEAR, _MONTH = "CAST(substr({0}, 1, 4) AS INTEGER)", "CAST(substr({0}, 6, 2) AS INTEGER)"
_PARTS: dict[Part, str] = {
    "year": _YEAR,
    "month": _MONTH,
    "quarter": "((substr({0}, 6, 2) + 2) / 3)",
    "year and month": "substr({0}, 1, 7)",
    "month and day": "CAST(strftime('%m%d', {0}) AS INTEGER)",
    "weekday": "((strftime('%w', {0}) + 6) % 7)",
    "hour": "CAST(strftime('%H', {0}) AS INTEGER)",
    "time": "CAST(strftime('%s', '1970-01-01 ' || time({0})) AS INTEGER)",
    "date": "substr({0}, 1, 10)",
}
_WORDS: dict[Part, dict[int, str]] = {
    "month": dict(enumerate(MONTH_NAMES, 1)),
    "weekday": dict(enumerate(WEEKDAY_NAMES)),
}
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_LEADING_NUMBER = regex(r"[-+]?\d+(\.\d+)?(?![eE][-+]?\d)")


def quoted(name: str) -> str:
    """In quotes only if it needs them."""
    return name if re.fullmatch(r"[a-z_][a-z0-9_]*", name) and name not in _KEYWORDS else f'"{name}"'


def literal(value: Cell) -> str:
    if isinstance(value, str):
        return "'{}'".format(value.replace("'", "''"))
    return "NULL" if value is None else str(tidy(value))


def one_of(subject: str, values: Sequence[Cell]) -> str:
    listed = ", ".join(map(literal, values))
    return f"{subject} = {listed}" if len(values) == 1 else f"{subject} IN ({listed})"


def either(tests: Sequence[str]) -> str:
    return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})" if tests else "FALSE"


def any_filled(values: Sequence[str]) -> str:
    return either([f"{each} IS NOT NULL" for each in values])


def cases(subject: str, pairs: Iterable[tuple[Cell, Cell]]) -> str:
    whens = " ".join(f"WHEN {literal(value)} THEN {literal(then)}" for value, then in pairs)
    return f"CASE {subject} {whens} END" if whens else "NULL"


def is_whole_date(field: Field) -> bool:
    """Whether its cells have a year, a month and a day."""
    return field.precision in ("day", "second") and not _lacks_years(field)


def whole_date(cell: str, field: Field) -> str:
    cell = f"replace({cell}, '--', '{NO_YEAR:04}-')" if _lacks_years(field) else cell
    return {"year": f"({cell} || '-01-01')", "month": f"({cell} || '-01')"}.get(field.precision, cell)


def _lacks_years(field: Field) -> bool:
    years = field.numbers[~np.isnan(field.numbers)].astype(np.int64).astype("datetime64[s]").astype("datetime64[Y]")
    return bool(np.any(years.astype(np.int64) + 1970 == NO_YEAR))


def part_of(date: str, part: Part, as_number: bool) -> str:
    is_counted = as_number and part == "year and month"
    return (f"(12 * {_YEAR} + {_MONTH} - 1)" if is_counted else _PARTS[part]).format(date)


def part_shown(value: str, part: Part) -> str:
    """A month by its name, and so on."""
    if part == "month and day":
        return f"({value} % 100) || ' ' || {cases(f'{value} / 100', _WORDS['month'].items())}"
    return cases(value, _WORDS[part].items()) if part in _WORDS else f"'Q' || {value}" if part == "quarter" else value


def casts_to_its_numbers(field: Field) -> bool:
    """Whether CAST reads each of its texts as the number that the field has for it."""
    starts = map(_LEADING_NUMBER.match, field.values)
    return all(start and float(start[0]) == number for start, number in zip(starts, field.numbers, strict=True))


def like(subject: str, condition: Condition, texts: Sequence[str]) -> tuple[str, Mask]:
    """The nearest that LIKE comes to a test of text, and which of the texts pass that."""
    form = {"starts with": "{}%", "ends with": "%{}"}.get(condition.test, "%{}%")
    passes = {"starts with": str.startswith, "ends with": str.endswith}.get(condition.test, str.__contains__)
    lowered = [text.lower() if text.isascii() else text.translate(_LOWER) for text in texts]
    tests, mask = [], np.zeros(len(texts), np.bool_)
    for value in map(str, condition.values):
        escaped, wanted = re.sub(r"[%_\\]", r"\\\g<0>", value), value.translate(_LOWER)
        tests.append(f"{subject} LIKE {literal(form.format(escaped))}" + ("" if escaped == value else " ESCAPE '\\'"))
        mask |= np.array([passes(text, wanted) for text in lowered], np.bool_)
    return either(tests), mask

"""A query in plain words."""

from tedder.query.columns import Scalar, clock_text, field_of, part_text, tidy
from tedder.query.filters import TEXT_TESTS
from tedder.query.tree import Column, Condition, Order, Query
from tedder.tables.table import Table
from tedder.text.column import NO_YEAR
from tedder.text.language import ENGLISH, FUNCTION_WORDS

VALUES_NAMED = 6
_UNITS = {"log": "lines", "prose": "entries", "files": "files", "blocks": "records", "json": "records"}
_NUMBER_TESTS = {"=": "", "<": "under ", "<=": "at most ", ">": "over ", ">=": "at least "}
_DATE_TESTS = {"=": "", "<": "before ", "<=": "up to ", ">": "after ", ">=": "from "}
_AGGREGATES = {"distinct": "number of different values of", "min": "lowest", "max": "highest", "sum": "sum of"}
_AGGREGATES |= {"range": "range of", "count": "number of values of", "share": "share of"}
_RELATIONS = {"difference": "the difference between {} and {}", "ratio": "the ratio of {} to {}"}
_SHOWN = {"figures": "{figure}, for each {group}", "mean": "{figure}, averaged over each {group}"}


def unit_name(table: Table) -> str:
    return _UNITS.get(table.layout, "rows")


def written(value: Scalar, decimals: int = 4) -> str:
    """Numbers for people: with thousands marks unless they may be years, and not too many decimals."""
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.{decimals}g}" if abs(value) < 1 else f"{value:,.{decimals}f}".rstrip("0").rstrip(".")


def describe(table: Table, query: Query) -> str:
    """A noun phrase, such as "the number of rows where colour is red"."""
    own = _describe_groups(table, query) if query.group else _describe_rows(table, query)
    if query.versus is None:
        return own
    form = _RELATIONS.get(query.relation) or f"whether {{}} is {_NUMBER_TESTS[query.relation]}{{}}"
    return form.format(own, describe(table, query.versus))


def _describe_rows(table: Table, query: Query) -> str:
    rows = unit_name(table) + _where(table, query.where)
    among = f"the {unit_name(table)}{_where(table, query.among)}"
    if query.step:
        by = f", in order of {_name(query.order.column)}" if query.order and query.order.column else ""
        distance = "just" if abs(query.step) == 1 else str(abs(query.step))
        rows = f"{unit_name(table)} {distance} {'after' if query.step > 0 else 'before'} the {rows}{by}"
        if query.among:
            rows += f", among {among}"
    elif query.order:
        rows = _ordered(table, query.order, rows)
    if query.aggregate == "exists":
        return f"whether there are {rows}"
    if query.aggregate == "share" and bool(query.among):
        rows += f", out of {among}"
    if query.column is None:
        return f"the {'share' if query.aggregate == 'share' else 'number'} of {rows}"
    every = "values of " if query.aggregate == "values" and not query.order and not query.where else ""
    return f"the {every}{_figure(table, query)} in the {rows}"


def _describe_groups(table: Table, query: Query) -> str:
    assert query.group
    figure, group = f"the {_figure(table, query)}", _name(query.group)
    rows = _where(table, query.where + query.among)
    rows = f", in the {unit_name(table)}{rows}" if rows else ""
    if query.having:
        kept = f"values of {group} for which {figure} is {_NUMBER_TESTS[query.having[0]]}{tidy(query.having[1])}"
        return f"the {'number of ' if query.shown == 'count' else ''}{kept}{rows}"
    if query.order:
        end = _place(query.order, "highest" if query.order.descending else "lowest")
        if query.shown == "figure":
            return f"the {end} {_figure(table, query)} for any {group}{rows}"
        if query.order.limit > 1:
            group, end = f"{query.order.limit} values of {group}", end.split()[1]
        return f"the {group} with the {end} {_figure(table, query)}{rows}"
    return _SHOWN.get(query.shown, _SHOWN["figures"]).format(figure=figure, group=group) + rows


def _figure(table: Table, query: Query) -> str:
    if query.column is None:
        return f"{'share' if query.aggregate == 'share' else 'number'} of {unit_name(table)}"
    name = _name(query.column)
    return name if query.aggregate == "values" else f"{_AGGREGATES.get(query.aggregate, query.aggregate)} {name}"


def _ordered(table: Table, order: Order, rows: str) -> str:
    if order.column is None:
        return f"{_place(order, 'last' if order.descending else 'first')} of the {rows}"
    ends = ("earliest", "latest") if field_of(table, order.column).kind == "date" else ("lowest", "highest")
    pause = "," if " where " in rows else ""
    return f"{rows}{pause} with the {_place(order, ends[order.descending])} {_name(order.column)}"


def _place(order: Order, end: str) -> str:
    if order.skip:
        return f"{_ordinal(order.skip + 1)} {end}"
    return end if order.limit == 1 else f"{order.limit} {end}"


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _where(table: Table, conditions: tuple[Condition, ...]) -> str:
    return " where " + " and ".join(_condition(table, each) for each in conditions) if conditions else ""


def _condition(table: Table, condition: Condition) -> str:
    if condition.test == "has" and condition.column:
        some = f"{'no' if condition.negated else 'a'} row"
        return f"that {_name(condition.column)} has {some}{_where(table, condition.parts)}"
    if condition.parts:
        inner = (" or " if condition.test == "any" else " and ").join(_condition(table, p) for p in condition.parts)
        return (
            inner
            if condition.test == "all" and not condition.negated
            else f"{'not ' if condition.negated else ''}({inner})"
        )
    subject = _name(condition.column) if condition.column else "the text"
    if condition.test in TEXT_TESTS:
        verb, _, rest = condition.test.partition(" ")
        test = f"{f'does not {verb[:-1]}' if condition.negated else verb} {rest}".rstrip()
        return f"{subject} {test} " + " or ".join(f'"{value}"' for value in condition.values)
    start = f"{subject} is {'not ' if condition.negated else ''}"
    if condition.test == "is" and condition.column and field_of(table, condition.column).named_by == "nothing":
        start = f"{'no' if condition.negated else 'a'} value is "
    if condition.test == "missing" or condition.column is None:
        return start + "missing"
    texts = [_value(table, condition.column, value) for value in condition.values[:VALUES_NAMED]]
    if more := len(condition.values[VALUES_NAMED:]):
        texts.append(f"{more:,} more")
    is_time = field_of(table, Column(condition.column.field)).kind == "date"
    return start + (_DATE_TESTS if is_time else _NUMBER_TESTS).get(condition.test, "") + " or ".join(texts)


def _value(table: Table, column: Column, value: str | float) -> str:
    if isinstance(value, str):
        return " ".join(value.removeprefix(f"{NO_YEAR:04}-").split())
    if column.part:
        return part_text(column.part, value)
    kind = field_of(table, column).kind
    return clock_text(value) if kind == "clock" else ("no", "yes")[bool(value)] if kind == "flag" else str(tidy(value))


def _name(column: Column) -> str:
    name = " ".join(column.field.split())
    name = f'"{name}"' if name.lower() in FUNCTION_WORDS[ENGLISH] else name
    if column.part is None:
        return name
    if name.lower() in ("date", "time", "timestamp"):
        return "time of day" if column.part == "time" else column.part
    return f"{column.part} of {name}"

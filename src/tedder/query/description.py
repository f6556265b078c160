"""A query in plain words."""

from tedder.query.columns import Scalar, clock_text, part_text, tidy
from tedder.query.evaluator import field_of
from tedder.query.filters import TEXT_TESTS
from tedder.query.tree import (
    ROW,
    Aggregate,
    Arithmetic,
    Column,
    Condition,
    Expression,
    Number,
    Order,
    Overall,
    Query,
    Related,
    Verdict,
    bare,
    is_aggregated,
)
from tedder.tables.labels import nouns_of
from tedder.tables.schema import is_related, route_at, schema_of, table_at
from tedder.tables.table import Table
from tedder.text.column import NO_YEAR
from tedder.text.language import ENGLISH, FUNCTION_WORDS

VALUES_NAMED = 6
_UNITS = {"log": "lines", "prose": "entries", "files": "files", "blocks": "records", "json": "records"}
_NUMBER_TESTS = {"=": "", "<": "under ", "<=": "at most ", ">": "over ", ">=": "at least "}
_DATE_TESTS = {"=": "", "<": "before ", "<=": "up to ", ">": "after ", ">=": "from "}
_FUNCTIONS = {"distinct": "number of different values of", "min": "lowest", "max": "highest", "sum": "sum of"}
_FUNCTIONS |= {"range": "range of", "count": "number of values of", "share": "share of", "only": ""}
_OPERATORS = {"+": "{} plus {}", "-": "{} minus {}", "*": "{} times {}", "/": "{} divided by {}"}
_OPERATORS["gap"] = "the difference between {} and {}"


def unit_name(table: Table) -> str:
    """What its rows are called. Among related tables, that must say whose they are."""
    return _UNITS.get(table.layout, "rows") if not is_related(table) else f"rows of {table.name}"


def written(value: Scalar, decimals: int = 4) -> str:
    """Numbers for people: with thousands marks unless they may be years, and not too many decimals."""
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.{decimals}g}" if abs(value) < 1 else f"{value:,.{decimals}f}".rstrip("0").rstrip(".")


def describe(table: Table, query: Query) -> str:
    """A noun phrase, such as "the number of rows where colour is red"."""
    return _describe_groups(table, query) if query.groups else _describe_rows(table, query)


def heading(table: Table, expression: Expression) -> str:
    """Over a column of a result."""
    if isinstance(expression, Column) and expression.field and expression.formula:
        return expression.field
    return phrase(table, expression).removeprefix("the ")


def phrase(table: Table, expression: Expression) -> str:
    match expression:
        case Column(name, formula=formula) if formula:
            return f"{name} ({phrase(table, formula)})" if name else phrase(table, formula)
        case Column():
            return _name(table, expression)
        case Number(number):
            return str(tidy(number))
        case Arithmetic(operator, left, right):
            sides = (_operand(table, each, operator, each is right) for each in (left, right))
            return _OPERATORS[operator].format(*sides)
        case Aggregate(where=where):
            return f"the {_figure(table, expression)}{_where(table, where)}"
        case Overall(aggregate, path):
            return f"{phrase(table_at(table, path), aggregate)} over all"
        case Related(aggregate, name, _):
            return f"{phrase(schema_of(table).named(name), aggregate)} that point at it"
        case Verdict(whether):
            return f"whether {_condition(table, whether)}"
    raise AssertionError(expression)


def _operand(table: Table, expression: Expression, operator: str, is_second: bool) -> str:
    inner = expression.formula if isinstance(expression, Column) and not expression.field else expression
    is_loose = isinstance(inner, Arithmetic) and (inner.operator not in "*/" or operator == "/" or not is_second)
    is_plain = isinstance(inner, Arithmetic) and inner.operator == operator and not is_second
    return f"({phrase(table, expression)})" if is_loose and not is_plain else phrase(table, expression)


def _describe_rows(table: Table, query: Query) -> str:
    rows, first = unit_name(table) + _where(table, query.where), bare(query.outputs[0])
    if query.step:
        by = f", in order of {phrase(table, query.order.column)}" if query.order and query.order.column else ""
        distance = "just" if abs(query.step) == 1 else str(abs(query.step))
        rows = f"{unit_name(table)} {distance} {'after' if query.step > 0 else 'before'} the {rows}{by}"
        rows += f", among the {unit_name(table)}{_where(table, query.among)}" if query.among else ""
    elif query.order:
        rows = _ordered(table, query.order, rows)
    if len(query.outputs) == 1 and (whole := _of_the_rows(table, query, first, rows)):
        return whole
    every = "values of " if not (query.order or query.where or is_aggregated(query.outputs)) else ""
    outputs = _listed([phrase(table, each).removeprefix("the ") for each in query.outputs])
    if is_aggregated(first) and not isinstance(first, Aggregate):
        return phrase(table, first) + (f", in the {rows}" if query.where or query.order else "")
    return f"the {every}{outputs} in the {rows}"


def _of_the_rows(table: Table, query: Query, output: Expression, rows: str) -> str | None:
    """For an output that is about the rows themselves."""
    if isinstance(output, Verdict) and output.whether.column and bare(output.whether.column) == Aggregate("count"):
        return f"whether there are {rows}" if output.whether.values == (0,) else None
    if isinstance(output, Aggregate) and output.function == "share":
        part = f"the share of {phrase(table, output.of) + ' in the ' if output.of else ''}{unit_name(table)}"
        return part + _where(table, output.where) + (f", out of the {rows}" if query.where else "")
    return f"the number of {rows}" if output == Aggregate("count") else None


def _describe_groups(table: Table, query: Query) -> str:
    groups, first = _listed([phrase(table, each) for each in query.groups]), bare(query.outputs[0])
    rows = f", in the {unit_name(table)}{_where(table, query.where)}" if query.where else ""
    having = " and ".join(_condition(table, each) for each in query.having)
    having = f" for which {having}" if having else ""
    figures = _listed([phrase(table, each) for each in query.outputs if is_aggregated(each)])
    order = query.order
    if isinstance(first, Aggregate) and first.of and is_aggregated(first.of):
        if first.function == "count":
            return f"the number of values of {groups}{having}{rows}"
        how = "averaged" if first.function == "mean" else f"and the {_FUNCTIONS.get(first.function, 'median')} that"
        return f"{phrase(table, first.of)}, {how} over each {groups}{having}{rows}"
    if order and order.column and order.limit:
        end, key = "highest" if order.descending else "lowest", phrase(table, order.column).removeprefix("the ")
        if all(map(is_aggregated, query.outputs)):
            return f"the {_place(order, end)} {key} for any {groups}{having}{rows}"
        groups, end = (f"{order.limit} values of {groups}", end) if order.limit > 1 else (groups, _place(order, end))
        return f"the {groups}{having} with the {end} {key}{rows}"
    whole = f"{figures}, for each {groups}{having}" if figures else f"the values of {groups}{having}"
    return whole + rows + (_sorted(table, order) if order else "")


def _figure(table: Table, aggregate: Aggregate) -> str:
    function, of = aggregate.function, aggregate.of
    if of is None:
        return f"{'share' if function == 'share' else 'number'} of {unit_name(table)}"
    is_row = isinstance(of, Column) and of.field == ROW
    name = f"rows of {table_at(table, of.path).name}" if isinstance(of, Column) and is_row else phrase(table, of)
    figure = (
        f"{'number of different' if is_row and function == 'distinct' else _FUNCTIONS.get(function, function)} {name}"
    )
    return figure.strip() + (f", once for each {phrase(table, aggregate.once)}," if aggregate.once else "")


def _listed(texts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def _sorted(table: Table, order: Order) -> str:
    by = phrase(table, order.column) if order.column else "place"
    return f", in {'falling' if order.descending else 'rising'} order of {by}"


def _ordered(table: Table, order: Order, rows: str) -> str:
    if order.limit is None:
        return rows + _sorted(table, order)
    if order.column is None:
        return f"{_place(order, 'last' if order.descending else 'first')} of the {rows}"
    ends = ("earliest", "latest") if _kind(table, order.column) == "date" else ("lowest", "highest")
    pause = "," if " where " in rows else ""
    return f"{rows}{pause} with the {_place(order, ends[order.descending])} {phrase(table, order.column)}"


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
    column, denial = condition.column, "not " if condition.negated else ""
    if condition.test == "has" and column:
        some = f"{'no' if condition.negated else 'a'} row"
        return f"that {phrase(table, column)} has {some}{_where(table, condition.parts)}"
    if condition.parts:
        inner = (" or " if condition.test == "any" else " and ").join(_condition(table, p) for p in condition.parts)
        return inner if condition.test == "all" and not condition.negated else f"{denial}({inner})"
    subject = phrase(table, column) if column else "the text"
    if condition.test in TEXT_TESTS:
        verb, _, rest = condition.test.partition(" ")
        test = f"{f'does not {verb[:-1]}' if condition.negated else verb} {rest}".rstrip()
        return f"{subject} {test} " + " or ".join(f'"{value}"' for value in condition.values)
    start = f"{subject} is {denial}"
    if condition.test == "missing" or column is None:
        return start + "missing"
    if condition.test == "is" and field_of(table, column).named_by == "nothing":
        start = f"{'no' if condition.negated else 'a'} value is "
    texts = [_value(table, column, value) for value in condition.values[:VALUES_NAMED]]
    texts += [f"{more:,} more"] if (more := len(condition.values[VALUES_NAMED:])) else []
    texts += [phrase(table, condition.against)] if condition.against else []
    is_time = column.part or _kind(table, column) == "date"
    return start + (_DATE_TESTS if is_time else _NUMBER_TESTS).get(condition.test, "") + " or ".join(texts)


def _kind(table: Table, column: Column) -> str:
    return "number" if is_aggregated(column) else field_of(table, column).kind


def _value(table: Table, column: Column, value: str | float) -> str:
    if isinstance(value, str):
        return " ".join(value.removeprefix(f"{NO_YEAR:04}-").split())
    if column.part:
        return part_text(column.part, value)
    kind = _kind(table, column)
    return clock_text(value) if kind == "clock" else ("no", "yes")[bool(value)] if kind == "flag" else str(tidy(value))


def _name(table: Table, column: Column) -> str:
    owner = " ".join(nouns_of(table))
    if column.path:
        links = route_at(table, column.path).links
        role = next((link.role for link in reversed(links) if link.role), ())
        owner = " ".join(nouns_of(links[-1].target)) + (f" ({' '.join(role)})" if role else "")
    if column.field == ROW:
        return owner or "row"
    name = " ".join(column.field.split())
    name = f'"{name}"' if name.lower() in FUNCTION_WORDS[ENGLISH] else name
    if column.part and name.lower() in ("date", "time", "timestamp"):
        name = "time of day" if column.part == "time" else column.part
    elif column.part:
        name = f"{column.part} of {name}"
    return f"{owner}'s {name}" if column.path else name

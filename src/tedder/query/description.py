"""A query in plain words."""

from tedder.query.columns import Scalar, clock_text, part_text, tidy
from tedder.query.evaluator import field_of, kind_of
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
    walk,
)
from tedder.tables.labels import is_keyish, is_person, is_unique, nouns_of, stem_words
from tedder.tables.schema import is_related, route_at, schema_of, table_at
from tedder.tables.table import Path, Table
from tedder.text.column import NO_YEAR
from tedder.text.language import ENGLISH, FUNCTION_WORDS
from tedder.text.word_forms import is_plural, name_words, singular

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
    if not is_related(table):
        return _UNITS.get(table.layout, "rows")
    words, key = _words(table), table.fields[0]
    is_of_lines = is_keyish(key) and stem_words(key) == nouns_of(table) and not is_unique(key)
    return " ".join(words) if words and is_plural(words[-1]) and not is_of_lines else f"{_noun(table)} rows".strip()


def _words(table: Table) -> list[str]:
    """Those of its name that say what it holds."""
    return [word for word in name_words(table.name) if singular(word) in nouns_of(table)]


def _noun(table: Table) -> str:
    """What one row is called: "sales order" in sales_orders."""
    words = _words(table)
    return " ".join([*words[:-1], *map(singular, words[-1:])])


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
    return _short(table, expression)


def _short(table: Table, expression: Expression) -> str:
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
            other = table_at(table, path)
            if not is_related(other):
                return f"{phrase(other, aggregate)} over all"
            return _over(other, aggregate, f"all {unit_name(other)}")
        case Related(aggregate, name, path):
            other = schema_of(table).named(name)
            return _over(other, aggregate, f"its {_pointing(other, path)}")
        case Verdict(whether):
            return f"whether {_condition(table, whether)}"
    raise AssertionError(expression)


def _over(table: Table, aggregate: Aggregate, rows: str) -> str:
    rows += _where(table, aggregate.where)
    if aggregate.of:
        return f"the {_figure(table, aggregate)} over {rows}"
    return f"the {'share' if aggregate.function == 'share' else 'number'} of {rows}{_once(table, aggregate)}"


def _pointing(table: Table, path: Path) -> str:
    """The rows that point back, and in what role if they have one."""
    role = " ".join(route_at(table, path).link.role)
    return unit_name(table) + (f" (as {role})" if role else "")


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
    if is_related(table) and query.outputs == (Column(ROW),):
        return f"the {rows}"
    every = "values of " if not (query.order or query.where or is_aggregated(query.outputs)) else ""
    outputs = _listed([phrase(table, each).removeprefix("the ") for each in query.outputs])
    if len(query.outputs) == 1 and is_aggregated(first) and not isinstance(first, Aggregate):
        return phrase(table, first) + (f", {_within(table)} the {rows}" if query.where or query.order else "")
    if is_related(table):
        return f"the {outputs} {'over' if is_aggregated(query.outputs) else 'of'} the {rows}"
    return f"the {every}{outputs} in the {rows}"


def _within(table: Table) -> str:
    return "among" if is_related(table) else "in"


def _of_the_rows(table: Table, query: Query, output: Expression, rows: str) -> str | None:
    """For an output that is about the rows themselves."""
    if isinstance(output, Verdict) and output.whether.column and bare(output.whether.column) == Aggregate("count"):
        is_existence = output.whether == Condition(">", output.whether.column, (0,))
        return f"whether there are {rows}" if is_existence else None
    if isinstance(output, Aggregate) and output.function == "share":
        part = f"the share of {phrase(table, output.of) + ' in the ' if output.of else ''}{unit_name(table)}"
        return part + _where(table, output.where) + (f", out of the {rows}" if query.where else "")
    return f"the number of {rows}" if output == Aggregate("count") else None


def _describe_groups(table: Table, query: Query) -> str:
    groups, first = _listed([_short(table, each) for each in query.groups]), bare(query.outputs[0])
    rows = f", {_within(table)} the {unit_name(table)}{_where(table, query.where)}" if query.where else ""
    having = " and ".join(_condition(table, each) for each in query.having)
    having = f" for which {having}" if having else ""
    figures = _listed([phrase(table, each) for each in query.outputs if is_aggregated(each)])
    order = query.order
    if query.aggregates_of_groups():
        is_plain = len(query.outputs) == 1 and isinstance(first, Aggregate) and not first.where
        if order and order.column and order.limit:
            end = _place(order, "highest" if order.descending else "lowest")
            having += f" with the {end} {_short(table, order.column)}"
        if is_plain and isinstance(first, Aggregate) and first.function == "count":
            return f"the number of values of {groups}{having}{rows}"
        if is_plain and isinstance(first, Aggregate) and first.of and first.function == "mean":
            return f"{phrase(table, first.of)}, averaged over each {groups}{having}{rows}"
        return f"{figures}, over each {groups}{having}{rows}"
    if order and order.column and order.limit:
        end, key = "highest" if order.descending else "lowest", phrase(table, order.column).removeprefix("the ")
        if all(map(is_aggregated, query.outputs)):
            return f"the {_place(order, end)} {key} for any {groups}{having}{rows}"
        groups, end = (f"{order.limit} values of {groups}", end) if order.limit > 1 else (groups, _place(order, end))
        others = [it for it in query.outputs if is_aggregated(it) and bare(it) != bare(order.column)]
        also = f", and for each {_listed([phrase(table, it) for it in others])}" if others else ""
        return f"the {groups}{having} with the {end} {key}{rows}{also}"
    whole = f"{figures}, for each {groups}{having}" if figures else f"the values of {groups}{having}"
    return whole + rows + (_sorted(table, order) if order else "")


def _figure(table: Table, aggregate: Aggregate) -> str:
    function, of = aggregate.function, aggregate.of
    if of is None:
        figure = f"{'share' if function == 'share' else 'number'} of {unit_name(table)}"
    elif isinstance(of, Column) and of.field == ROW and function == "distinct":
        figure = f"number of different {unit_name(table_at(table, of.path))}"
    else:
        words, name = _FUNCTIONS.get(function, function), _short(table, of)
        first = next((it for it in walk(of) if isinstance(it, Column) and it.field), None)
        is_owned = first and first.path and name.startswith(f"{_owner(table, first.path)}'s ")
        figure = f"{words} {'the ' if is_owned and words.endswith(' of') else ''}{name}".strip()
    return figure + _once(table, aggregate)


def _once(table: Table, aggregate: Aggregate) -> str:
    return f" (once for each {_short(table, aggregate.once)})" if aggregate.once else ""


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
    ends = ("earliest", "latest") if kind_of(table, order.column) == "date" else ("lowest", "highest")
    pause = "," if " where " in rows or " with " in rows else ""
    return f"{rows}{pause} with the {_place(order, ends[order.descending])} {_short(table, order.column)}"


def _place(order: Order, end: str) -> str:
    if order.skip:
        return f"{_ordinal(order.skip + 1)} {end}"
    return end if order.limit == 1 else f"{order.limit} {end}"


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _where(table: Table, conditions: tuple[Condition, ...]) -> str:
    own = [_condition(table, each) for each in conditions if not _possession(table, each)]
    had = [f"with {text}" for each in conditions if (text := _possession(table, each))]
    clauses = [f"where {' and '.join(own)}", *had] if own else had
    return f" {' and '.join(clauses)}" if clauses else ""


def _possession(table: Table, condition: Condition) -> str | None:
    """What a test of the number of related rows says that a row has, such as "no orders"."""
    figure = bare(condition.column) if condition.column else None
    if not isinstance(figure, Related) or figure.related != Aggregate("count", None, figure.related.where):
        return None
    if condition.test not in _NUMBER_TESTS or len(condition.values) != 1 or isinstance(condition.values[0], str):
        return None
    other, test = schema_of(table).named(figure.table), (condition.test, condition.values[0])
    rows = _pointing(other, figure.path) + _where(other, figure.related.where)
    if test in (("=", 0), (">", 0)):
        return f"no {rows}" if (condition.test == "=") != condition.negated else rows
    return None if condition.negated or test[1] == 1 else f"{_NUMBER_TESTS[test[0]]}{tidy(float(test[1]))} {rows}"


def _condition(table: Table, condition: Condition) -> str:
    column, denial = condition.column, "not " if condition.negated else ""
    if had := _possession(table, condition):
        return f"it has {had}"
    if condition.test == "has" and column:
        some = f"{'no' if condition.negated else 'a'} row"
        some = f"{'no ' if condition.negated else ''}{unit_name(table)}" if is_related(table) else some
        return f"that {_short(table, column)} has {some}{_where(table, condition.parts)}"
    if condition.parts:
        inner = (" or " if condition.test == "any" else " and ").join(_condition(table, p) for p in condition.parts)
        return inner if condition.test == "all" and not condition.negated else f"{denial}({inner})"
    subject = phrase(table, column) if column else "the text"
    subject = f"the {subject}" if column and column.path else subject
    if condition.test in TEXT_TESTS:
        verb, _, rest = condition.test.partition(" ")
        test = f"{f'does not {verb[:-1]}' if condition.negated else verb} {rest}".rstrip()
        return f"{subject} {test} " + " or ".join(f'"{value}"' for value in condition.values)
    start = f"{subject} is {denial}"
    if condition.test == "missing" or column is None:
        return start + "missing"
    if condition.test == "is" and not column.formula and field_of(table, column).named_by == "nothing":
        start = f"{'no' if condition.negated else 'a'} value is "
    texts = [_value(table, column, value) for value in condition.values[:VALUES_NAMED]]
    texts += [f"{more:,} more"] if (more := len(condition.values[VALUES_NAMED:])) else []
    texts += [phrase(table, condition.against)] if condition.against else []
    is_time = column.part or kind_of(table, column) == "date"
    return start + (_DATE_TESTS if is_time else _NUMBER_TESTS).get(condition.test, "") + " or ".join(texts)


def _value(table: Table, column: Column, value: str | float) -> str:
    if isinstance(value, str):
        return " ".join(value.removeprefix(f"{NO_YEAR:04}-").split()) or '""'
    if column.part:
        return part_text(column.part, value)
    kind = kind_of(table, column)
    return clock_text(value) if kind == "clock" else ("no", "yes")[bool(value)] if kind == "flag" else str(tidy(value))


def _owner(table: Table, path: Path) -> str:
    """What the row at the end of a path is to this one: "customer", "home team" or "manager"."""
    if not path:
        return _noun(table)
    links = route_at(table, path).links
    noun, role = _noun(links[-1].target), " ".join(links[-1].role)
    if role:
        last = links[-1].role[-1]
        noun = role if is_person(last) else f"{noun} ({role})" if last in FUNCTION_WORDS[ENGLISH] else f"{role} {noun}"
    return f"{_owner(table, path[:-1])}'s {noun}" if any(link.role for link in links[:-1]) else noun


def _name(table: Table, column: Column) -> str:
    owner = _owner(table, column.path) if column.path or column.field == ROW else ""
    if column.field == ROW:
        return owner or "row"
    name = " ".join(column.field.split())
    name = f'"{name}"' if name.lower() in FUNCTION_WORDS[ENGLISH] else name
    if owner and not " ".join(name_words(name)).startswith(owner):
        name = f"{owner}'s {name}"
    if column.part and name.lower() in ("date", "time", "timestamp"):
        return "time of day" if column.part == "time" else column.part
    return f"{column.part} of {name}" if column.part else name

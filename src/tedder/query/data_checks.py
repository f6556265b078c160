"""Find what could make a query's result wrong: units that were not read, and values that may be misread."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace

import numpy as np

from tedder.query.aggregates import COUNTING
from tedder.query.columns import DAY, filled, has_years, period, value_at
from tedder.query.evaluator import field_of, kind_of, meeting
from tedder.query.executor import Result, run
from tedder.query.filters import COMPARISONS, TEXT_TESTS
from tedder.query.instants import instants, zones_of
from tedder.query.tree import ROW, Aggregate, Arithmetic, Column, Condition, Overall, Query, Related, walk
from tedder.query.unlike_units import unit_doubts
from tedder.tables.row_units import unit_field
from tedder.tables.schema import Route, routes_of, schema_of, table_at
from tedder.tables.table import MISSING, Field, Mask, Table
from tedder.text.numbers import MIXED
from tedder.text.word_forms import plain_words, root

_ARITHMETIC = ("sum", "mean", "median", "min", "max", "range", "share")
FEWEST_TO_LEARN_FROM = 30
MOST_UNFIT_EXAMINED = 2000
MOST_NOTES = 8


@dataclass
class Check:
    doubts: list[str] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)
    """The rows that could not be read and that may bear on the result."""
    notes: list[str] = field(default_factory=list)


def check(table: Table, query: Query, result: Result) -> Check:
    found = Check([*filter(None, [table.doubt]), *_caveats_met(table, query)], notes=table.notes[:MOST_NOTES])
    if table.layout == "prose" and len(table) < FEWEST_TO_LEARN_FROM and not table.units.fit.all() and query.columns():
        found.doubts.append("there are too few entries to be sure of their patterns")
    if unfit := _unfit_that_matter(table, query):
        found.unread += unfit
        some = "1 unit that fits" if len(unfit) == 1 else f"{len(unfit):,} units that fit"
        found.doubts.append(f"{some} no pattern may bear on it, such as {_place(table, unfit[0])}")
    computed, shown = _computed_with(query), set(walk((query.outputs, query.groups)))
    for column in query.columns():
        own = field_of(table, replace(column, part=None))
        is_explained = (own.doubt or "").startswith(MIXED) and unit_field(table, own)
        is_used = (own.kind == "text" or column in computed) and not is_explained
        if own.doubt and is_used and _could_change(table, query, result, own):
            found.doubts.append(own.doubt)
        is_given = column in shown and all(each.column != column for each in query.conditions())
        if table.layout == "log" and is_given and _is_patchy(table, query, own):
            found.doubts.append(f"{own.name} was not picked out of every line that has one")
        if column in computed:
            _check_numbers(table, query, own, found)
    amounts = [field_of(table, each) for each in query.columns() if each in computed and not each.part]
    found.doubts += [*unit_doubts(table, query, amounts), *_of_zones(table, query)]
    found.doubts += [*_of_links(table, query), *_of_inner_figures(table, query), *_outside_the_dates(table, query)]
    if any(it.function == "sum" and it.of and kind_of(table, it.of) == "date" for it in query.aggregates()):
        found.doubts.append("dates were added up")
    for each in query.aggregates()[:1] if len(query.aggregates()) == 1 else ():
        if each.of and each.function in _ARITHMETIC:
            own = field_of(table, each.of)
            if blank := int(np.sum(meeting(table, query.where) & table.units.fit & ~filled(own))):
                found.notes.append(f"Rows with no {own.name or 'figure'} are left out: {blank:,}.")
    found.doubts, found.unread = list(dict.fromkeys(found.doubts)), sorted(set(found.unread))
    return found


def _caveats_met(table: Table, query: Query) -> Iterator[str]:
    if not table.caveats or (files := table.units.files) is None:
        return
    read = {field_of(table, replace(each, part=None)).origin for each in query.columns()}
    is_by_file = any(each.field == table.base.fields[-1].name for each in query.groups)
    mixes_files = not is_by_file and np.count_nonzero(np.bincount(files[meeting(table, query.where)])) > 1
    yield from (each.text for each in table.caveats if (each.field in read if each.field else mixes_files))


def routes_read(table: Table, query: Query) -> list[tuple[Table, Route]]:
    """Each way to another table that the query takes, with the table that it starts from."""
    paths = {column.path[:n] for column in query.columns() for n in range(1, len(column.path) + 1)}
    found = [(table, route) for path, route in routes_of(table).items() if path in paths]
    return found + [each for other, inner in _inner_figures(table, query) for each in routes_read(other, inner)]


def _inner_figures(table: Table, query: Query) -> Iterator[tuple[Table, Query]]:
    """Each figure over other rows as a query of its own, with a column that stands for its way back."""
    for each in dict.fromkeys(it for it in walk(query) if isinstance(it, Related | Overall)):
        if isinstance(each, Related):
            yield schema_of(table).named(each.table), Query((each.related, Column(ROW, path=each.path)))
        else:
            yield table_at(table, each.path), Query((each.overall,))


def _of_inner_figures(table: Table, query: Query) -> Iterator[str]:
    for other, inner in _inner_figures(table, query):
        found, computed = Check(), _computed_with(inner)
        for own in (field_of(other, replace(each, part=None)) for each in inner.columns() if each in computed):
            found.doubts += filter(None, [own.doubt])
            _check_numbers(other, inner, own, found)
            found.doubts += unit_doubts(other, inner, [own])
        yield from (*found.doubts, *_of_inner_figures(other, inner))


def _of_links(table: Table, query: Query) -> Iterator[str]:
    for start, route in routes_read(table, query):
        link = route.link
        yield from filter(None, [start.doubt, link.target.doubt])
        others = [each for each in (start, link.target) if each.base is not table.base]
        yield from (each.text for other in others for each in other.caveats if not each.field)
        if link.basis == "guess":
            yield f"{link.table.name}.{link.field.name} is only guessed to point at {link.target.name}"
        if len(link.unmatched) and not link.is_reversed:
            example = link.field.text_at(int(link.unmatched[0]))
            rows = "1 row" if len(link.unmatched) == 1 else f"{len(link.unmatched):,} rows"
            yield f'{link.target.name} lacks the {link.field.name} of {rows} of {link.table.name}, such as "{example}"'


def _outside_the_dates(table: Table, query: Query) -> Iterator[str]:
    """That there is nothing for a period says little, if the table does not reach it."""
    for condition in (*query.where, *(test for each in query.aggregates() for test in each.where)):
        leaves = list(condition.leaves())
        column = leaves[0].column
        if not column or any(it.column != column or it.negated or not _is_date(it) for it in leaves):
            continue
        own = field_of(table, column)
        if condition.test not in ("=", "all") or own.kind != "date" or not has_years(own):
            continue
        ends = [period(str(value)) for leaf in leaves for value in leaf.values]
        first, last = int(np.nanargmin(own.numbers)), int(np.nanargmax(own.numbers))
        if max(ends)[1] <= own.numbers[first] or min(ends)[0] > own.numbers[last]:
            span = f"from {value_at(own, first)} to {value_at(own, last)}"
            yield f"that period is outside the data: {own.name} runs {span}"


def _of_zones(table: Table, query: Query) -> Iterator[str]:
    """Which day or hour a time falls in depends on the zone. A change to summer time is still one zone."""
    for column in dict.fromkeys([*query.groups, *(each.column for each in query.conditions() if each.values)]):
        if not column or column.formula:
            continue
        own = field_of(table, replace(column, part=None))
        if (zones := zones_of([own])) and max(zones) - min(zones) > 3600:
            is_by_day = column.part not in ("hour", "time") and all(
                len(str(it)) <= 10 for each in query.conditions() if each.column == column for it in each.values
            )
            if not is_by_day or np.any((own.numbers // DAY != instants(own) // DAY) & ~np.isnan(own.numbers)):
                yield f"{own.name} is in several time zones, and its days and hours were taken as written"


def _is_date(condition: Condition) -> bool:
    return condition.test in COMPARISONS and bool(condition.values) and isinstance(condition.values[0], str)


def _is_patchy(table: Table, query: Query, own: Field) -> bool:
    """Whether most of the lines lack a field, or those that lack it have its values in their text."""
    if own.kind != "text" or len(own.values) > MOST_UNFIT_EXAMINED:
        return False
    met = meeting(table, query.where)
    lacking = np.flatnonzero(met & table.units.fit & (own.codes == MISSING))
    if not own.name.endswith("address") and len(lacking) > 0.7 * met.sum():
        return True
    values = {value.lower() for value in own.values if " " not in value and len(value) > 2}
    sample = lacking[:: max(1, len(lacking) // MOST_UNFIT_EXAMINED)].tolist()
    return sum(not values.isdisjoint(table.units.texts[row].lower().split()) for row in sample) > len(sample) / 20


def _computed_with(query: Query) -> set[object]:
    """The columns whose numbers or dates are used, and not only their text."""
    used: list[object] = [each for each in query.groups if each.part]
    used += [query.order.column] if query.order and query.order.limit else []
    for node in walk(query):
        if isinstance(node, Condition) and node.test in COMPARISONS and not (node.against and node.test == "="):
            used += [node.column, node.against]
        elif isinstance(node, Arithmetic) or (isinstance(node, Aggregate) and node.function in _ARITHMETIC):
            used.append(node)
    return {column for each in used for column in _operands(each)}


def _operands(node: object) -> Iterator[Column]:
    match node:
        case Column(formula=None):
            yield node
        case Column(formula=inner) | Aggregate(of=inner) if getattr(node, "function", "") not in COUNTING:
            yield from _operands(inner)
        case Arithmetic(_, left, right):
            yield from (*_operands(left), *_operands(right))


def _could_change(table: Table, query: Query, result: Result, own: Field) -> bool:
    if own.other_numbers is None:
        return True
    other = copy(table)
    second = replace(own.origin, codes=own.codes, numbers=own.other_numbers, path=own.path)
    other.fields, other.derived = [second if each is own else each for each in table.fields], {}
    return run(other, query).value != result.value


def _check_numbers(table: Table, query: Query, own: Field, found: Check) -> None:
    if own.kind == "text":
        found.doubts.append(f"{own.name} does not hold plain numbers, so the first number of each value was used")
        return
    if not np.isnan(own.numbers).any():
        return
    others = [each for each in query.where if all(_name(leaf) != own.name for leaf in each.leaves())]
    candidates = meeting(table, others) & table.units.fit
    odd = np.flatnonzero(candidates & (own.codes != MISSING) & np.isnan(own.row_numbers()))
    if len(odd):
        found.unread += odd.tolist()
        example = f'"{own.text_at(int(odd[0]))}" at {_place(table, int(odd[0]))}'
        found.doubts.append(f"{own.name} could not be read in {len(odd):,} of the rows, such as {example}")


def _name(condition: Condition) -> str | None:
    return condition.column.field if condition.column else None


def _unfit_that_matter(table: Table, query: Query) -> list[int]:
    """A unit that fits no pattern was still read as text. It matters if its words could meet the conditions."""
    if table.units.fit.all():
        return []
    if sides := [each for each in query.aggregates() if each.where and each.function != "share"]:
        apart = (replace(query, outputs=(replace(it, where=()),), where=query.where + it.where) for it in sides)
        return [row for each in apart for row in _unfit_that_matter(table, replace(each, having=(), order=None))]
    rows = np.flatnonzero(~table.units.fit & _within_dates(table, query))
    reads_fields = [each for each in query.columns() if field_of(table, replace(each, part=None)).kind != "date"]
    if query.all_units and not reads_fields and table.layout != "json":
        dates = [field_of(table, replace(each, part=None)) for each in query.columns()]
        return [row for row in rows.tolist() if any(each.codes[row] == MISSING for each in dates)]
    if len(rows) > MOST_UNFIT_EXAMINED:
        return [int(row) for row in rows]
    tests = query.among if query.step else query.where
    wanted = [values for each in tests if (values := _needed_values(each))]
    figures = (field_of(table, each) for each in query.columns() if not each.part)
    counted = {root(word) for each in figures if each.kind == "number" for word in plain_words(each.name)}
    matter = []
    for row in rows.tolist():
        words = set(map(root, plain_words(table.units.texts[row])))
        if wanted:
            meets = [any(value <= words for value in values) for values in wanted]
            is_relevant = all(meets) or (any(meets) and _looks_like_record(table, words))
        else:
            is_relevant = table.layout not in ("prose", "log") or _looks_like_record(table, words)
            is_relevant |= table.layout == "prose" and bool(words & counted) and any(map(str.isdigit, words))
        if is_relevant:
            matter.append(row)
    return matter


def _within_dates(table: Table, query: Query) -> Mask:
    mask = np.ones(len(table), np.bool_)
    for condition in query.where:
        names = {_name(leaf) for leaf in condition.leaves()}
        own = next((each for each in table.fields if names == {each.name} and each.kind == "date"), None)
        if own and table.layout in ("prose", "log"):
            mask &= meeting(table, [condition]) | (own.codes == MISSING)
    return mask


def _needed_values(condition: Condition) -> list[set[str]]:
    """The words of each value of which a matching text must have one. None are needed for other tests."""
    leaves = list(condition.leaves())
    if any(leaf.negated or leaf.test not in ("is", *TEXT_TESTS) for leaf in leaves):
        return []
    return [set(map(root, plain_words(str(value)))) for leaf in leaves for value in leaf.values]


def _looks_like_record(table: Table, words: set[str]) -> bool:
    """Whether a text has values of two fields, or one and a word that all records have."""
    fields = [each for each in table.fields if each.kind == "text" and len(each.values) <= 500]
    known = sum(any(words.issuperset(map(root, plain_words(value))) for value in each.values) for each in fields)
    size = int(table.units.fit.sum())
    is_named = any(count >= size and len(word) > 4 and root(word) in words for word, count in table.constants.items())
    return known + is_named >= 2


def _place(table: Table, row: int) -> str:
    page, line = table.units.pages[row], table.units.lines[row]
    return f"line {line}" if line else f"page {page}" if page else f"row {row + 1}"

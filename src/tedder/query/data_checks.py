"""Find what could make a query's result wrong: units that were not read, and values that may be misread."""

from dataclasses import dataclass, field, replace

import numpy as np

from tedder.query.columns import field_of
from tedder.query.executor import Result, run
from tedder.query.filters import TEXT_TESTS, meeting
from tedder.query.tree import Column, Condition, Order, Query
from tedder.tables.table import MISSING, Field, Mask, Table
from tedder.text.word_forms import plain_words, root

_ARITHMETIC = ("sum", "mean", "median", "min", "max", "range", "share")
FEWEST_TO_LEARN_FROM = 30
MOST_UNFIT_EXAMINED = 2000


@dataclass
class Check:
    doubts: list[str] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)
    """The rows that could not be read and that may bear on the result."""
    notes: list[str] = field(default_factory=list)


def check(table: Table, query: Query, result: Result) -> Check:
    found = Check([table.doubt] if table.doubt else [])
    if table.layout == "prose" and len(table) < FEWEST_TO_LEARN_FROM and not table.units.fit.all() and query.columns():
        found.doubts.append("there are too few entries to be sure of their patterns")
    if unfit := _unfit_that_matter(table, query):
        found.unread += unfit
        some = "1 unit that fits" if len(unfit) == 1 else f"{len(unfit):,} units that fit"
        found.doubts.append(f"{some} no pattern may bear on it, such as {_place(table, unfit[0])}")
    computed = _computed_with(query)
    for column in query.columns():
        own = field_of(table, Column(column.field))
        if own.doubt and (own.kind == "text" or column in computed) and _could_change(table, query, result, own):
            found.doubts.append(own.doubt)
        if table.layout == "log" and column in (query.group, query.column) and _is_patchy(table, query, own):
            found.doubts.append(f"{own.name} was not picked out of every line that has one")
        if column in computed:
            _check_numbers(table, query, own, found)
    if query.column and query.aggregate in _ARITHMETIC and not query.versus:
        own = field_of(table, query.column)
        if blank := int(np.sum(meeting(table, query.where + query.among) & table.units.fit & (own.codes == MISSING))):
            found.notes.append(f"Rows with no {own.name} are left out: {blank:,}.")
    found.doubts, found.unread = list(dict.fromkeys(found.doubts)), sorted(set(found.unread))
    return found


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


def _computed_with(query: Query) -> set[Column | None]:
    """The columns whose numbers or dates are used, and not only their text."""
    columns = {each.column for each in query.conditions() if each.test not in ("is", "missing", *TEXT_TESTS)}
    columns |= {(query.order or Order()).column, query.group if query.group and query.group.part else None}
    if query.aggregate in _ARITHMETIC or (query.versus and query.relation != "=" and query.aggregate == "values"):
        columns |= {query.column, (query.versus or query).column}
    return columns


def _could_change(table: Table, query: Query, result: Result, own: Field) -> bool:
    if own.other_numbers is None:
        return True
    fields = [replace(each, numbers=own.other_numbers) if each is own else each for each in table.fields]
    return run(replace(table, fields=fields), query).value != result.value


def _check_numbers(table: Table, query: Query, own: Field, found: Check) -> None:
    if own.kind == "text":
        found.doubts.append(f"{own.name} does not hold plain numbers, so the first number of each value was used")
        return
    others = [each for each in query.where + query.among if all(_name(leaf) != own.name for leaf in each.leaves())]
    candidates = meeting(table, [] if query.versus else others) & table.units.fit
    odd = np.flatnonzero(candidates & (own.codes != MISSING) & np.isnan(own.row_numbers()))
    if len(odd):
        found.unread += odd.tolist()
        example = f'"{own.text_at(int(odd[0]))}" at {_place(table, int(odd[0]))}'
        found.doubts.append(f"{own.name} could not be read in {len(odd):,} of the rows, such as {example}")


def _name(condition: Condition) -> str | None:
    return condition.column.field if condition.column else None


def _unfit_that_matter(table: Table, query: Query) -> list[int]:
    """A unit that fits no pattern was still read as text. It matters if its words could meet the conditions."""
    if query.versus:
        return _unfit_that_matter(table, replace(query, versus=None)) + _unfit_that_matter(table, query.versus)
    rows = np.flatnonzero(~table.units.fit & _within_dates(table, query))
    reads_fields = [each for each in query.columns() if field_of(table, Column(each.field)).kind != "date"]
    if query.all_units and not reads_fields:
        dates = [field_of(table, Column(each.field)) for each in query.columns()]
        return [row for row in rows.tolist() if any(each.codes[row] == MISSING for each in dates)]
    if len(rows) > MOST_UNFIT_EXAMINED:
        return [int(row) for row in rows]
    tests = query.among if query.aggregate == "share" or query.step else query.where + query.among
    wanted = [values for each in tests if (values := _needed_values(each))]
    matter = []
    for row in rows.tolist():
        words = set(map(root, plain_words(table.units.texts[row])))
        if wanted:
            meets = [any(value <= words for value in values) for values in wanted]
            is_relevant = all(meets) or (any(meets) and _looks_like_record(table, words))
        else:
            is_relevant = table.layout not in ("prose", "log") or _looks_like_record(table, words)
        if is_relevant:
            matter.append(row)
    return matter


def _within_dates(table: Table, query: Query) -> Mask:
    mask = np.ones(len(table), np.bool_)
    for condition in query.among if query.aggregate == "share" else query.where:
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

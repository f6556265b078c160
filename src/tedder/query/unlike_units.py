"""Amounts in several currencies or units, which are kept apart where they can be, and else put in doubt."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from tedder.query.aggregates import Positions
from tedder.query.columns import column_of
from tedder.query.evaluator import field_of, meeting
from tedder.query.planner.vocabulary import UNITS
from tedder.query.tree import Aggregate, Arithmetic, Column, Query, bare, walk
from tedder.tables.row_units import unit_field, units_of
from tedder.tables.table import MISSING, Field, Table
from tedder.text.units import is_known, unit_key
from tedder.text.word_forms import singular

_ADDING = ("sum", "mean", "median")


def kept_apart(table: Table, query: Query) -> tuple[Query, list[str]]:
    """A sum over unlike units as one for each unit, and then why that is not what was asked for."""
    if query.order or query.having or query.step or query.aggregates_of_groups():
        return query, []
    for output in map(bare, query.outputs):
        if isinstance(output, Aggregate) and output.function in _ADDING and not output.where:
            for amount in (field_of(table, it) for it in walk(output.of) if isinstance(it, Column) and not it.formula):
                if (units := unit_field(table, amount)) and _mixed(table, query, amount, units):
                    if MISSING in units.codes[_rows(table, query, amount)]:
                        return query, []  # Rows without a unit would be in no group.
                    key, names = column_of(units), len(query.groups)
                    outputs = (*query.outputs[:names], key, *query.outputs[names:])
                    doubt = f"{amount.name} is in {_listed(table, query, amount, units)}, so there is no one figure"
                    return replace(query, outputs=outputs, groups=(*query.groups, key)), [doubt]
    return query, []


def unit_doubts(table: Table, query: Query, amounts: Iterable[Field]) -> Iterator[str]:
    for amount in amounts:
        if not (units := unit_field(table, amount)):
            continue
        if _mixed(table, query, amount, units):
            yield f"{amount.name} mixes {_listed(table, query, amount, units)}, which were not converted"
        elif _passes_over_others(table, query, amount, units):
            yield f"{amount.name} is also in other units than the one asked for, and those rows were not converted"
    for each in (it for it in walk(query) if isinstance(it, Arithmetic) and it.operator in ("+", "-", "gap")):
        sides = [it.of if isinstance(it, Aggregate) else it for it in map(bare, (each.left, each.right))]
        left, right = (field_of(table, it).unit if isinstance(it, Column) and not it.formula else "" for it in sides)
        if is_known(left) and is_known(right) and unit_key(left) != unit_key(right):
            yield f"{left} and {right} were not converted"


def _passes_over_others(table: Table, query: Query, amount: Field, units: Field) -> bool:
    """Whether keeping to one unit drops rows that might count: euros for a bound in dollars, or grams for kilos."""
    key = column_of(units)
    rest = tuple(each for each in query.where if all(leaf.column != key for leaf in each.leaves()))
    kept, every = (set(units.codes[_rows(table, it, amount)].tolist()) for it in (query, replace(query, where=rest)))
    if any(each.column == column_of(amount) and each.values for each in query.conditions()):
        return every > kept
    dimensions = [UNITS.get(singular(unit), (unit,))[0] for unit in [*units_of(units), ""]]
    names = [*units_of(units), ""]
    return any(dimensions[a] == dimensions[b] and names[a] != names[b] for a in kept for b in every - kept)


def _rows(table: Table, query: Query, amount: Field) -> Positions:
    """Those whose amounts are used. A test of the amount itself compares them all."""
    name = column_of(amount)
    where = [each for each in query.where if any(leaf.column != name for leaf in each.leaves())]
    return np.flatnonzero(meeting(table, where) & table.units.fit & (np.nan_to_num(amount.row_numbers()) != 0))


def _mixed(table: Table, query: Query, amount: Field, units: Field) -> bool:
    """Whether unlike units meet in one figure, or in one ranking."""
    rows = _rows(table, query, amount)
    kinds = np.append(np.unique(units_of(units), return_inverse=True)[1], MISSING)[units.codes[rows]]
    is_compared = query.order or query.having or query.aggregates_of_groups()
    keys = [] if is_compared else [field_of(table, each).codes[rows] for each in query.groups]
    if not keys:
        return len(np.unique(kinds)) > 1
    return bool(np.unique([*keys, kinds], axis=1).shape[1] > np.unique(keys, axis=1).shape[1])


def _listed(table: Table, query: Query, amount: Field, units: Field) -> str:
    codes = np.unique(units.codes[_rows(table, query, amount)]).tolist()
    names = {units_of(units)[code]: units.values[code] for code in codes if code != MISSING}
    shown = [*list(names.values())[:4], *(["no stated unit"] if MISSING in codes else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))

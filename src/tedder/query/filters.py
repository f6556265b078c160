"""Which rows meet a condition."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from tedder.query.columns import field_of, period
from tedder.query.tree import Condition
from tedder.tables.table import MISSING, Field, Integers, Mask, Table
from tedder.tables.text_index import TextIndex, index_of, phrase_of
from tedder.text.word_forms import plain_words

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
TEXT_TESTS = ("mentions", "mentions a form of", "says", "contains")


def meeting(table: Table, conditions: Iterable[Condition]) -> Mask:
    mask = np.ones(len(table), np.bool_)
    for condition in conditions:
        mask &= _meets(table, condition) ^ condition.negated
    return mask


def _meets(table: Table, condition: Condition) -> Mask:
    if condition.test == "all":
        return meeting(table, condition.parts)
    if condition.test == "any":
        return ~meeting(table, (part.opposite() for part in condition.parts))
    if condition.column is None:
        return _marked(len(table), _texts_meeting(index_of(table.units), condition))
    field = field_of(table, condition.column)
    if condition.test == "has":
        return np.isin(field.codes, field.codes[meeting(table, condition.parts) & table.units.fit])
    if condition.test == "missing":
        return np.asarray(field.codes == MISSING)
    return np.append(_values_meeting(field, condition), False)[field.codes]


def _values_meeting(field: Field, condition: Condition) -> Mask:
    if condition.test in TEXT_TESTS:
        return _marked(len(field.values), _texts_meeting(index_of(field), condition))
    if condition.test == "is":
        wanted = set(condition.values)
        return np.array([value in wanted for value in field.values], np.bool_)
    mask = np.zeros(len(field.values), np.bool_)
    for value in condition.values:
        if not isinstance(value, str):
            mask |= COMPARISONS[condition.test](field.numbers, value)
            continue
        start, end = period(value)
        if condition.test not in (">", "<"):
            mask |= (field.numbers >= start) & (field.numbers < end)
        if condition.test != "=":
            mask |= field.numbers >= end if ">" in condition.test else field.numbers < start
    return mask


def _texts_meeting(index: TextIndex, condition: Condition) -> Integers:
    return np.concatenate([_texts_with(index, condition.test, str(value)) for value in condition.values])


def _texts_with(index: TextIndex, test: str, text: str) -> Integers:
    words = plain_words(text)
    if test == "contains":
        return index.containing(text)
    if test == "says":
        return np.intersect1d(index.holding(phrase_of(words)), index.containing(text))
    return index.holding(tuple(map(index.spellings if test == "mentions" else index.inflections, words)))


def _marked(size: int, positions: Integers) -> Mask:
    mask = np.zeros(size, np.bool_)
    mask[positions] = True
    return mask

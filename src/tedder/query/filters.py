"""Which values and texts pass a test."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from tedder.query.columns import period
from tedder.query.tree import Condition
from tedder.tables.table import Field, Integers, Mask
from tedder.tables.text_index import TextIndex, index_of, phrase_of
from tedder.text.column import Numbers
from tedder.text.word_forms import fold, plain_words

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
TEXT_TESTS = ("mentions", "mentions a form of", "says", "contains", "starts with", "ends with")
_AT_AN_END = {"starts with": str.startswith, "ends with": str.endswith}


def values_meeting(field: Field, condition: Condition) -> Mask:
    if condition.test in ("starts with", "ends with"):
        ends, passes = tuple(fold(str(each)) for each in condition.values), _AT_AN_END[condition.test]
        return np.array([passes(fold(value), ends) for value in field.values], np.bool_)
    if condition.test in TEXT_TESTS:
        return texts_meeting(index_of(field), len(field.values), condition)
    if condition.test == "is":
        wanted = set(condition.values)
        return np.array([value in wanted for value in field.values], np.bool_)
    return numbers_meeting(field.numbers, condition)


def numbers_meeting(numbers: Numbers, condition: Condition) -> Mask:
    mask = np.zeros(len(numbers), np.bool_)
    for value in condition.values:
        if not isinstance(value, str):
            mask |= COMPARISONS[condition.test](numbers, value)
            continue
        start, end = period(value)
        if condition.test not in (">", "<"):
            mask |= (numbers >= start) & (numbers < end)
        if condition.test != "=":
            mask |= numbers >= end if ">" in condition.test else numbers < start
    return mask


def texts_meeting(index: TextIndex, size: int, condition: Condition) -> Mask:
    mask = np.zeros(size, np.bool_)
    for value in condition.values:
        mask[_texts_with(index, condition.test, str(value))] = True
    return mask


def _texts_with(index: TextIndex, test: str, text: str) -> Integers:
    words = plain_words(text)
    if test == "contains":
        return index.containing(text)
    if test == "says":
        return np.intersect1d(index.holding(phrase_of(words)), index.containing(text))
    return index.holding(tuple(map(index.spellings if test == "mentions" else index.inflections, words)))

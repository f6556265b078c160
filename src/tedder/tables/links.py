"""Links between tables: a field whose values are the keys of another table's rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from tedder.tables.labels import (
    has_names,
    holds_people,
    is_keyish,
    is_person,
    is_short_for,
    is_unique,
    nouns_of,
    stem_words,
)
from tedder.tables.table import MISSING, Field, Integers, Table
from tedder.text.word_forms import are_related, fold, is_plural, name_words

Basis = Literal["user", "name", "values", "guess"]
"""Why it is believed. A guess rests on small numbers that other tables have too."""

LEAST_BY_NAME = 0.5
LEAST_BY_VALUES = 0.9
FEWEST_VALUES = 3
SAMPLE = 2000
MANY_KEYS = 50
FEWEST_UNNAMED = 5
_POINTING = frozenset("by to via from for at in of".split())
_GENERIC = frozenset("name title type status date year description".split())


@dataclass(frozen=True, eq=False)
class Link:
    """Each row of ``table`` points at the row of ``target`` whose ``key`` has its value of ``field``, if one does."""

    table: Table
    field: Field
    target: Table
    key: Field
    basis: Basis
    name: str
    """No other link of the table has it."""

    @cached_property
    def rows(self) -> Integers:
        """For each row the one that it points at, or MISSING."""
        row_of_value = np.empty(len(self.key.values), np.int32)
        row_of_value[self.key.codes] = np.arange(len(self.target))
        places = dict(zip(_plain(self.key), row_of_value.tolist(), strict=True))
        found = np.array([*(places.get(value, MISSING) for value in _plain(self.field)), MISSING], np.int32)
        return found[self.field.codes]

    @cached_property
    def unmatched(self) -> Integers:
        """The rows whose key is not in the target."""
        return np.flatnonzero((self.rows == MISSING) & (self.field.codes != MISSING)).astype(np.int32)

    @property
    def is_reversed(self) -> bool:
        """Whether it leads from a row to its own further columns, which another table may lack for some."""
        return self.name != self.field.name

    @cached_property
    def role(self) -> tuple[str, ...]:
        """The words that say what the target is to the table, as "home" does of a team."""
        nouns = nouns_of(self.target)
        words = () if self.is_reversed else stem_words(self.field)
        return tuple(word for word in words if not any(is_short_for(word, noun) for noun in nouns))


def find_links(tables: Sequence[Table]) -> list[Link]:
    """At most one for a field: the one with the best evidence of names, uniqueness and containment."""
    keys = [(table, key, frozenset(_plain(key))) for table in tables for key in _keys(table)]
    links: list[Link] = []
    for table in tables:
        for field in filter(_may_point, table.fields):
            scored = sorted(_scored(table, field, keys), key=lambda pair: -pair[0])
            if scored:
                is_close = len(scored) > 1 and scored[1][0] > scored[0][0] - 0.2
                links.append(replace(scored[0][1], basis="guess") if is_close else scored[0][1])
    return [each for each in links if not any(_outweighs(other, each, tables) for other in links)]


def with_reverses(links: Sequence[Link]) -> list[Link]:
    """A table whose only link is its own key holds further columns of its target, and is reached from there too."""
    extending = [
        link
        for link in links
        if link.field is link.table.fields[0] and is_unique(link.field) and link.table is not link.target
        if sum(other.table is link.table for other in links) == 1
    ]
    return [*links, *(Link(it.target, it.key, it.table, it.field, it.basis, it.table.name) for it in extending)]


def _plain(field: Field) -> list[str]:
    """Its values as keys: 7, 7.0 and 007 are one in a field of numbers."""
    if field.kind == "number":
        return [f"{number:.15g}" for number in field.numbers.tolist()]
    return [fold(value).strip() for value in field.values]


def _may_point(field: Field) -> bool:
    if field.kind == "number":
        return not field.unit and bool(np.all(np.nan_to_num(field.numbers) % 1 == 0)) and bool(field.values)
    return field.kind == "text" and bool(field.values)


def _keys(table: Table) -> list[Field]:
    """A number is a key only if it comes first or is called one."""
    unique = (each for each in table.fields if _may_point(each) and is_unique(each))
    return [each for each in unique if each.kind == "text" or each is table.fields[0] or is_keyish(each)]


def _scored(
    table: Table, field: Field, keys: list[tuple[Table, Field, frozenset[str]]]
) -> Iterator[tuple[float, Link]]:
    every = _plain(field)
    values = every[:: 1 + len(every) // SAMPLE]
    for target, key, held in keys:
        found = sum(value in held for value in values)
        share, reach = found / len(values), min(1.0, found / min(len(held), len(table), SAMPLE))
        if key is field or share < LEAST_BY_NAME:
            continue
        if by_name := _name_evidence(table, field, target, key):
            yield 3 + by_name + share, Link(table, field, target, key, "name", field.name)
        elif share >= LEAST_BY_VALUES and (by_values := _value_evidence(table, field, target, key, share)):
            basis: Basis = "values" if by_values >= 0.9 else "guess"
            yield by_values + reach, Link(table, field, target, key, basis, field.name)


def _name_evidence(table: Table, field: Field, target: Table, key: Field) -> float:
    words, keyed, nouns = stem_words(field), stem_words(key), nouns_of(target)
    is_main = _is_main_key(target, key) or key.kind == "text"
    if target is table or not words or _is_own_key(table, field):
        return 0.0
    is_same = words == keyed and not _GENERIC.issuperset(words)
    named = sum(any(is_short_for(word, noun) for word in words) for noun in nouns) / max(1, len(nouns))
    rest = [word for word in words if not any(is_short_for(word, noun) for noun in nouns)]
    # "Team size" is no team, and "home team" is.
    is_pointer = field.kind == "text" or is_keyish(field) or words[-1] not in rest
    if is_same and (is_main or named) and (is_keyish(field) or field.kind == "text"):
        return 1 + named + 0.3 * (key is target.fields[0])
    if named and is_pointer and is_main and not {"num", "number", "count", "total"} & set(name_words(field.name)[:1]):
        return 0.2 + named
    return 0.5 if keyed and is_main and is_pointer and words[-len(keyed) :] == keyed != ("name",) else 0.0


def _is_main_key(table: Table, key: Field) -> bool:
    return key is table.fields[0] or not stem_words(key)


def _is_own_key(table: Table, field: Field) -> bool:
    """Whether it is the table's key, and is called after the table."""
    words, nouns = stem_words(field), nouns_of(table)
    is_named = all(any(is_short_for(word, noun) for word in words) for noun in nouns[-1:])
    return field is table.fields[0] and is_named and is_unique(field)


def _value_evidence(table: Table, field: Field, target: Table, key: Field, share: float) -> float:
    """Texts seldom match by chance. Small whole numbers always do, so the field must look as if it pointed."""
    words, is_first = stem_words(field), field is table.fields[0] and is_unique(field)
    if is_first:
        is_twin = len(table) == len(target) and share == 1 and target is not table and key is target.fields[0]
        return 1.0 if is_twin and (len(table) >= MANY_KEYS or field.kind == "text") else 0.0
    if field.kind == "text" and not field.values[0].isdecimal():
        return (
            1.5
            if len(field.values) >= FEWEST_VALUES - (key is target.fields[0]) and target is not table
            else (1.0 if target is table and key is target.fields[0] else 0.0)
        )
    if not _is_main_key(target, key) or share < 1 or not words:
        return 0.0
    is_akin = any(are_related(word, noun) or noun.startswith(word) for word in words for noun in nouns_of(target))
    is_role = is_person(words[-1]) or words[-1] in ("by", "to")
    is_role &= not {"max", "min", "num", "total", "no", "count"} & set(name_words(field.name)[:1])
    is_role &= not is_plural(name_words(field.name)[-1])
    points = is_keyish(field) or is_role or words[-1] in _POINTING
    is_far = float(np.nanmin(key.numbers)) > max(len(target), 20) and len(field.values) >= 2
    is_hierarchy = target is table and is_role and len(field.values) <= len(table) / 2 + 1
    if target is table and not is_hierarchy and not is_far:
        return 0.0
    if not (points or is_far or (is_akin and len(words) == 1)):
        # An amount seldom fills just a range of keys, and two side by side do so only if they are a match's two sides.
        fills = len(field.values) >= max(FEWEST_UNNAMED, 0.6 * len(target)) and not is_plural(
            name_words(field.name)[-1]
        )
        return 0.1 if fills and has_names(target) and _has_a_twin(table, field, key) else 0.0
    suits = 0.4 * (is_role and holds_people(target)) + is_hierarchy - 0.3 * (not has_names(target))
    return 0.5 + is_akin + is_far + suits


def _has_a_twin(table: Table, field: Field, key: Field) -> bool:
    place = table.fields.index(field)
    beside = [
        each for each in table.fields[max(1, place - 1) : place + 2] if each is not field and each.kind == "number"
    ]
    return any(len(it.values) >= FEWEST_UNNAMED and set(_plain(it)) <= set(_plain(key)) for it in beside)


def _outweighs(other: Link, link: Link, tables: Sequence[Table]) -> bool:
    """Of two keys that point at each other, that of the smaller or later table is the link."""
    if other.table is link.table and other.target is link.target:
        # An order may repeat its customer's address, which is no second link.
        return _is_main_key(link.target, other.key) and not _is_main_key(link.target, link.key)
    is_mutual = other.field is link.key and other.key is link.field
    if not is_mutual or other is link:
        return False
    return (len(other.table), -tables.index(other.table)) < (len(link.table), -tables.index(link.table))

"""The tables as a model sees them: few, with their links and the values that matter."""

import re
from collections.abc import Iterator, Mapping, Sequence

from tedder.models.fences import as_data
from tedder.models.room import Room
from tedder.tables.cells import column_names, identifier
from tedder.tables.overview import FieldOverview, TableOverview
from tedder.tables.table import Table
from tedder.text.word_forms import fold, name_words, plain_words, singular

LONGEST_SAMPLE = 30
FEW_VALUES = 4
MOST_FIELDS = 30
MOST_SEARCHED = 50_000
MOST_NAMED = 8
LONGEST_NAME = 6
"""Words."""


def outline(tables: Sequence[TableOverview], question: str, room: Room) -> str:
    """They are in the same order for every question, so that a model that has read them need not again."""
    asked = set(map(singular, plain_words(question)))
    wanted = sorted(tables, key=lambda each: -_nearness(each, asked))
    linked = {link.target for each in wanted[:2] for link in each.links}
    wanted[2:] = sorted(wanted[2:], key=lambda each: each.id not in linked)
    return "\n".join(sorted(line for each in wanted if room.take(line := as_data(_line(each, asked)))))


def values_named(tables: Mapping[str, Table], question: str) -> list[str]:
    """The conditions that the question's words could stand for, with each value as the table spells it."""
    words = plain_words(question)
    runs = {" ".join(words[at : at + size]) for size in range(1, LONGEST_NAME + 1) for at in range(len(words))}
    runs = {each for run in runs for each in (run, singular(run)) if len(each) > 2 or each.upper() in question}
    found = sorted(_conditions(tables, runs), key=lambda each: -len(each[1]))
    return [as_data(f"{column} = {_literal(value)}") for column, value in found[:MOST_NAMED]]


def _conditions(tables: Mapping[str, Table], runs: set[str]) -> Iterator[tuple[str, str]]:
    firsts = {run[:3] for run in runs}
    for name, table in tables.items():
        for column, field in zip(column_names(table.fields), table.fields, strict=True):
            if field.kind == "text" and len(field.values) <= MOST_SEARCHED:
                near = (each for each in field.values if len(each) < 80 and fold(each[:3]) in firsts)
                yield from ((f"{name}.{column}", each) for each in near if " ".join(plain_words(each)) in runs)


def _nearness(table: TableOverview, asked: set[str]) -> int:
    return 3 * _shared(table.id, asked) + sum(_shared(each.name, asked) > 0 for each in table.fields)


def _shared(name: str, asked: set[str]) -> int:
    return len(asked.intersection(map(singular, name_words(name))))


def _line(table: TableOverview, asked: set[str]) -> str:
    links = {each.field: f"{each.target}.{identifier(each.key)}" for each in table.links}
    kept = sorted(table.fields, key=lambda each: not (each.name in links or _shared(each.name, asked)))[:MOST_FIELDS]
    fields = (
        f"{each.column} -> {links[each.name]}" if each.name in links else _field(each)
        for each in table.fields
        if each in kept
    )
    return f"{table.id}({', '.join(fields)})"


def _field(field: FieldOverview) -> str:
    """Long cells and pictures have no sample."""
    if field.kind != "text":
        kinds = {"date": "date 'YYYY-MM-DD'", "flag": "0|1", "clock": "seconds"}
        return " ".join(filter(None, [field.column, kinds.get(field.kind, "number"), field.unit]))
    samples = field.samples[: FEW_VALUES if field.distinct <= FEW_VALUES else 1]
    if any(len(each) > LONGEST_SAMPLE or re.search(r"[\n`]", each) for each in samples):
        return f"{field.column} text"
    return f"{field.column} {'|'.join(map(_literal, samples))}".strip()


def _literal(value: str) -> str:
    return "'{}'".format(" ".join(value.split()).replace("'", "''"))

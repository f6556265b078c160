"""A table in brief, for people and programs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tedder.tables.annotations import Definition
from tedder.tables.cells import column_names
from tedder.tables.gaps import remarks_on
from tedder.tables.labels import is_keyish, is_unique
from tedder.tables.links import Basis
from tedder.tables.schema import Schema
from tedder.tables.table import MISSING, Field, Kind, Layout, Namer, Table

SAMPLES = 5


@dataclass(frozen=True)
class FieldOverview:
    name: str
    column: str
    """Its name in SQL."""
    kind: Kind
    unit: str
    named_by: Namer
    distinct: int
    missing: int
    """Among the rows that fit."""
    samples: list[str]
    """The commonest values."""
    unread: int
    """Rows whose value is not of the field's kind."""
    doubt: str | None


@dataclass(frozen=True)
class LinkOverview:
    field: str
    target: str
    """The id of the table that it points at."""
    key: str
    basis: Basis
    unmatched: int
    """Rows whose value the target lacks."""


@dataclass(frozen=True)
class TableOverview:
    id: str
    """Its name in SQL and in commands, which no other visible table has."""
    name: str
    layout: Layout
    sources: list[str]
    rows: int
    fit: int
    fields: list[FieldOverview]
    unfit: list[str]
    """The first few units that were not read in full."""
    left_out: list[str]
    doubt: str | None
    key: str | None
    """The field that tells its rows apart."""
    links: list[LinkOverview]
    definitions: list[Definition]
    notes: list[str]
    """Sentences on how it was put together."""


def overview(table: Table, schema: Schema, ids: Mapping[Table, str], definitions: list[Definition]) -> TableOverview:
    fit = table.units.fit
    fields = [_field(table, *pair) for pair in zip(table.fields, column_names(table.fields), strict=True)]
    unfit = [table.units.texts[row] for row in np.flatnonzero(~fit)[:SAMPLES]]
    size = (len(table), int(fit.sum()))
    links = [
        LinkOverview(it.field.name, ids.get(it.target, it.target.name), it.key.name, it.basis, len(it.unmatched))
        for it in schema.links
        if it.table is table and not it.is_reversed
    ]
    key = key_of(table, schema)
    return TableOverview(
        ids[table], table.name, table.layout, list(table.sources), *size, fields, unfit, list(table.left_out),
        table.doubt, key.name if key else None, links, definitions, remarks_on(table),
    )  # fmt: skip


def key_of(table: Table, schema: Schema) -> Field | None:
    """The one that links point at, or else a field without repeats that is called a key, or is text and comes first."""
    pointed_at = [each.key for each in schema.links if each.target is table and not each.is_reversed]
    own = (each for each in table.fields if is_keyish(each) or (each is table.fields[0] and each.kind == "text"))
    return next((each for each in (*pointed_at, *own) if is_unique(each)), None)


def _field(table: Table, field: Field, column: str) -> FieldOverview:
    missing = int(np.count_nonzero((field.codes == MISSING) & table.units.fit))
    unread = 0 if field.kind == "text" else int(field.counts()[np.isnan(field.numbers)].sum())
    figures = (len(field.values), missing, field.commonest(SAMPLES), unread)
    return FieldOverview(field.name, column, field.kind, field.unit, field.named_by, *figures, field.doubt)

"""A table in brief, for people and programs."""

from dataclasses import dataclass

import numpy as np

from tedder.tables.cells import column_names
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


def overview(handle: str, table: Table) -> TableOverview:
    fit = table.units.fit
    fields = [_field(table, *pair) for pair in zip(table.fields, column_names(table.fields), strict=True)]
    unfit = [table.units.texts[row] for row in np.flatnonzero(~fit)[:SAMPLES]]
    size = (len(table), int(fit.sum()))
    return TableOverview(
        handle, table.name, table.layout, list(table.sources), *size, fields, unfit, list(table.left_out), table.doubt
    )


def _field(table: Table, field: Field, column: str) -> FieldOverview:
    missing = int(np.count_nonzero((field.codes == MISSING) & table.units.fit))
    unread = 0 if field.kind == "text" else int(field.counts()[np.isnan(field.numbers)].sum())
    figures = (len(field.values), missing, field.commonest(SAMPLES), unread)
    return FieldOverview(field.name, column, field.kind, field.unit, field.named_by, *figures, field.doubt)

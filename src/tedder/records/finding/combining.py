"""Join the parts of a table."""

from tedder.records.table import Table


def combine(tables: list[Table]) -> list[Table]:
    return tables

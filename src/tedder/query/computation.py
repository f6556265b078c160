"""A query that has been run, whoever wrote it."""

from dataclasses import dataclass, field

from tedder.query.data_checks import Check
from tedder.query.description import describe
from tedder.query.executor import Result
from tedder.query.tree import Query
from tedder.tables.table import Table


@dataclass
class Computation:
    table: Table
    query: Query
    result: Result
    checked: Check = field(default_factory=Check)

    @property
    def words(self) -> str:
        return describe(self.table, self.query)

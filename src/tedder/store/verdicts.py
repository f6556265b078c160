"""What scans have found so far, so that asking again goes on where one stopped."""

from collections.abc import Mapping
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, delete, select

from tedder.core.scope import Scope
from tedder.store.database import Database, insert_many
from tedder.store.schema import scan_verdicts


class Verdicts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def known(self, scope: Scope, question: bytes) -> dict[bytes, bool]:
        query = select(scan_verdicts.c.text, scan_verdicts.c.matches).where(_of(scope, question))
        with self._database.read() as connection:
            return {row.text: row.matches for row in connection.execute(query)}

    def add(self, scope: Scope, question: bytes, verdicts: Mapping[bytes, bool]) -> None:
        now = datetime.now(UTC).isoformat()
        with self._database.write(f"verdicts {scope.owner}") as connection:
            connection.execute(delete(scan_verdicts).where(_of(scope, question), scan_verdicts.c.text.in_(verdicts)))
            insert_many(connection, scan_verdicts, [(scope.owner, question, *each, now) for each in verdicts.items()])


def _of(scope: Scope, question: bytes) -> ColumnElement[bool]:
    return (scan_verdicts.c.owner == scope.owner) & (scan_verdicts.c.question == question)

"""Reading messages. Only the conversation in which they were said sees them."""

import json
from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, select, true

from tedder.core.quotation import Quoting
from tedder.core.scope import Scope
from tedder.store.database import Database, in_parts
from tedder.store.memory import Message
from tedder.store.schema import memory_messages, messages

ABOUT_PASTED = "(a reply about quoted text)"


def load_messages(connection: Connection, where: ColumnElement[bool], limit: int | None = None) -> list[Message]:
    """The newest first, and none that is forgotten."""
    column = messages.c
    query = select(messages).where(where, column.text.is_not(None)).order_by(column.time.desc(), column.id.desc())
    return [
        Message(row.owner, row.user_name, json.loads(row.name), row.time, row.text, row.is_reply, row.trace, row.id)
        for row in connection.execute(query.limit(limit))
    ]


class Messages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def newest(self, scope: Scope, limit: int, user: str | None = None) -> list[Message]:
        """With a user, what they said and were told. Pasted text is left out, as is a reply that may retell it."""
        found = self._find(scope, messages.c.user_name == user if user else true(), limit)
        asked = [each for each in found if not each.is_reply]
        asked += self.of_traces(scope, {each.trace for each in found if each.trace} - {each.trace for each in asked})
        texts = {each.id: Quoting.of(each.text, each.user).without_pasted() for each in asked if not each.is_reply}
        pasting = {each.trace for each in asked if each.trace and texts.get(each.id, each.text) != each.text}
        texts |= {each.id: ABOUT_PASTED for each in found if each.is_reply and each.trace in pasting}
        return [replace(each, text=texts.get(each.id, each.text)) for each in found]

    def of_traces(self, scope: Scope, traces: Collection[str]) -> list[Message]:
        return self._find(scope, messages.c.trace.in_(traces)) if traces else []

    def forgotten(self, scope: Scope, traces: Collection[str]) -> set[str]:
        """Those of these traces whose exchange has been forgotten."""
        query = select(messages.c.trace).where(messages.c.owner == scope.owner, messages.c.trace.in_(traces))
        with self._database.read() as connection:
            return set(connection.scalars(query.where(messages.c.text.is_(None))))

    def of_memory(self, scope: Scope, memory: int) -> list[Message]:
        linked = select(memory_messages.c.message).where(memory_messages.c.memory == memory)
        return self._find(scope, messages.c.id.in_(linked))

    def unheard(self, said: list[Message]) -> list[Message]:
        """Those that are neither stored nor forgotten."""
        known: set[tuple[str, bytes]] = set()
        with self._database.read() as connection:
            for owner in {each.owner for each in said}:
                for part in in_parts([each.digest for each in said if each.owner == owner]):
                    query = select(messages.c.digest).where(messages.c.owner == owner, messages.c.digest.in_(part))
                    known.update((owner, digest) for digest in connection.scalars(query))
        return [each for each in said if (each.owner, each.digest) not in known]

    def _find(self, scope: Scope, where: ColumnElement[bool], limit: int | None = None) -> list[Message]:
        with self._database.read() as connection:
            return load_messages(connection, (messages.c.owner == scope.owner) & where, limit)

"""Reading messages. Only the conversation in which they were said sees them."""

import json
from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, or_, select, true

from tedder.core.scope import Scope
from tedder.store.database import Database, in_parts
from tedder.store.memory import Message, Name, trace_prefix
from tedder.store.schema import memory_messages, messages, traces
from tedder.text.quotation import Quoting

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

    def of_traces(self, scope: Scope, ids: Collection[str]) -> list[Message]:
        return self._find(scope, messages.c.trace.in_(ids)) if ids else []

    def forgotten(self, scope: Scope, ids: Collection[str]) -> set[str]:
        """Those of these traces whose exchange has been forgotten."""
        query = select(messages.c.trace).where(messages.c.owner == scope.owner, messages.c.trace.in_(ids))
        with self._database.read() as connection:
            return set(connection.scalars(query.where(messages.c.text.is_(None))))

    def of_memory(self, scope: Scope, memory: int) -> list[Message]:
        linked = select(memory_messages.c.message).where(memory_messages.c.memory == memory)
        return self._find(scope, messages.c.id.in_(linked))

    def named(self, scope: Scope, names: Collection[Name]) -> list[Message]:
        """What is kept of these messages of a chat. A question that left only a trace is given as a message too."""
        if not names:
            return []
        prefixes = [trace_prefix(name) for name in names]
        is_answered = or_(*(messages.c.trace.startswith(each) for each in prefixes))
        found = self._find(scope, messages.c.name.in_([json.dumps(name) for name in names]) | is_answered)
        asked = select(traces.c.id, traces.c.user_name, traces.c.question).where(
            traces.c.owner == scope.owner, or_(*(traces.c.id.startswith(each) for each in prefixes))
        )
        with self._database.read() as connection:
            rows = [row for row in connection.execute(asked) if all(row.id != each.trace for each in found)]
        return found + [Message(scope.owner, row.user_name, row.id, 0, row.question, trace=row.id) for row in rows]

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

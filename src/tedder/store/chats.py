"""The web app's conversations. Each exchange is an object tied to its trace, and is forgotten or erased with it."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from tedder.core.scope import Scope
from tedder.store.chat_erasure import CHAT, EXCHANGE, PENDING, drop_empty_chats
from tedder.store.database import Database, in_parts
from tedder.store.erasure import strip_late_objects
from tedder.store.schema import api_objects, traces

LONGEST_NAME = 80
Data = dict[str, Any]
"""A chat has ``user``, ``name``, ``within`` and ``updated``. An exchange has ``question``, ``within`` and ``status``,
and then an ``error``, or its reply's ``text`` and all that is ``shown`` of it."""

_column = api_objects.c


@dataclass(frozen=True)
class Chats:
    """One user's, in private or in one channel."""

    database: Database
    scope: Scope

    def get(self, chat: str) -> Data | None:
        with self.database.read() as connection:
            return next(iter(self._listed(connection, _column.id == chat)), None)

    def newest(self, search: str = "") -> list[Data]:
        """With a search, those whose name or exchanges hold all its words, each with the text that is ``found``."""
        wanted = search.casefold().split()
        with self.database.read() as connection:
            chats = self._listed(connection, _column.parent == "")
            return [it for each in chats if (it := _matched(connection, each, wanted))] if wanted else chats

    def exchanges(self, chat: str, most: int, before: str | None = None) -> list[Data]:
        """The last ones, oldest first."""
        query = select(_column.data, _column.trace).where(self._in(chat)).order_by(_column.number.desc()).limit(most)
        if before:
            last = select(_column.number).where(self._in(chat), _column.id == before).correlate(None)
            query = query.where(_column.number < last.scalar_subquery())
        with self.database.read() as connection:
            rows = connection.execute(query).all() if self._own(connection, chat) else []
        return [row.data | {"trace": row.trace} for row in reversed(rows)]

    def exchange(self, chat: str, name: str) -> Data | None:
        query = select(_column.data, _column.trace).where(self._in(chat), _column.id == name)
        with self.database.read() as connection:
            row = connection.execute(query).first() if self._own(connection, chat) else None
        return row.data | {"trace": row.trace} if row else None

    def begin(self, chat: str, within: list[str], exchange: Data) -> None:
        data = {"id": chat, "user": self.scope.user, "name": "", "within": within, "updated": time.time()}
        with self.database.write(f"chat {chat}") as connection:
            self._insert(connection, CHAT, "", data)
            self._insert(connection, EXCHANGE, chat, exchange)

    def add(self, chat: str, exchange: Data) -> bool:
        """Whether the chat is there."""
        with self.database.write(f"chat {chat}") as connection:
            if is_there := self._change(connection, chat, {"updated": time.time()}):
                self._insert(connection, EXCHANGE, chat, exchange)
        return is_there

    def change(self, chat: str, fields: Data) -> bool:
        with self.database.write(f"chat {chat}") as connection:
            return self._change(connection, chat, fields)

    def change_exchange(self, chat: str, name: str, fields: Data) -> None:
        same = self._in(chat) & (_column.id == name)
        with self.database.write(f"chat {chat}") as connection:
            if self._own(connection, chat) and (data := connection.scalar(select(_column.data).where(same))):
                connection.execute(update(api_objects).where(same).values(data=data | fields))

    def finish(self, chat: str, name: str, outcome: Data, trace: str | None = None) -> None:
        """If its trace was forgotten meanwhile, the exchange goes too."""
        same = self._in(chat) & (_column.id == name)
        with self.database.write(f"chat {chat}") as connection:
            if trace and not connection.scalar(select(traces.c.id).where(traces.c.id == trace)):
                connection.execute(delete(api_objects).where(same))
            data = connection.scalar(select(_column.data).where(same))
            if data and data["status"] == PENDING:
                connection.execute(update(api_objects).where(same).values(data=data | outcome, trace=trace))
                if trace:
                    strip_late_objects(connection, trace)

    def remove(self, chat: str, exchange: str | None = None) -> list[str]:
        """One exchange, or the chat with all of them. Returns their ids."""
        chosen = self._in(chat) & (_column.id == exchange) if exchange else self._in(chat)
        with self.database.write(f"chat {chat}") as connection:
            if not self._own(connection, chat):
                return []
            removed = list(connection.scalars(delete(api_objects).where(chosen).returning(_column.id)))
            drop_empty_chats(connection, _column.id == chat)
        return removed

    def _in(self, chat: str) -> ColumnElement[bool]:
        return (_column.parent == chat) & (_column.kind == EXCHANGE) & (_column.owner == self.scope.owner)

    def _rows(self, connection: Connection, where: ColumnElement[bool]) -> list[Data]:
        query = select(_column.data).where(where, _column.kind == CHAT, _column.owner == self.scope.owner)
        return [each for each in connection.scalars(query) if each["user"] == self.scope.user]

    def _own(self, connection: Connection, chat: str) -> Data | None:
        return next(iter(self._rows(connection, _column.id == chat)), None)

    def _listed(self, connection: Connection, where: ColumnElement[bool]) -> list[Data]:
        """One with no name goes by its first question, which is not copied, and so is forgotten but once."""
        chats, listed = {each["id"]: each for each in self._rows(connection, where)}, []
        for part in in_parts(list(chats)):
            firsts = select(func.min(_column.number)).where(_column.parent.in_(part)).group_by(_column.parent)
            query = select(_column.parent, _column.data).where(_column.number.in_(firsts.correlate(None)))
            for chat, first in connection.execute(query):
                listed.append(chats[chat] | {"name": chats[chat]["name"] or _shortened(first["question"])})
        return sorted(listed, key=lambda each: -each["updated"])

    def _change(self, connection: Connection, chat: str, fields: Data) -> bool:
        if data := self._own(connection, chat):
            connection.execute(update(api_objects).filter_by(id=chat, kind=CHAT).values(data=data | fields))
        return data is not None

    def _insert(self, connection: Connection, kind: str, parent: str, data: Data) -> None:
        place = {"owner": self.scope.owner, "kind": kind, "id": data["id"], "parent": parent}
        connection.execute(insert(api_objects).values(data=data, **place))


def _matched(connection: Connection, chat: Data, wanted: list[str]) -> Data | None:
    query = select(_column.data).where(_column.parent == chat["id"]).order_by(_column.number)
    texts = [text for each in connection.scalars(query) for text in (each["question"], each.get("text", ""))]
    whole = "\n".join([chat["name"], *texts]).casefold()
    if not all(word in whole for word in wanted):
        return None
    lines = (line for text in texts for line in text.splitlines())
    best = max(lines, key=lambda line: sum(word in line.casefold() for word in wanted))
    start = min((at for word in wanted if (at := best.casefold().find(word)) >= 0), default=0)
    start = best.rfind(" ", 0, max(0, start - LONGEST_NAME // 3)) + 1
    return chat | {"found": ("… " if start else "") + _shortened(best[start:])}


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_NAME else line[: LONGEST_NAME - 1].rstrip() + "…"

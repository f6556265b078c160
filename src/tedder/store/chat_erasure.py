"""What forgetting and age take from the web app's chats, besides the exchanges that go with their traces."""

from collections.abc import Callable, Collection

from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from tedder.store.schema import api_objects, traces

CHAT, EXCHANGE = "chat", "chat.exchange"
PENDING = "pending"
_column = api_objects.c


def strike_chats(connection: Connection, owners: Collection[str], holds: Callable[[str, str], bool]) -> None:
    """What no trace leads to: names, and exchanges that failed. ``holds`` is given a user and a text of theirs."""
    theirs = _column.owner.in_(owners)
    chats = {each["id"]: each for each in connection.scalars(select(_column.data).where(theirs, _column.kind == CHAT))}
    for chat in (each for each in chats.values() if each["name"] and holds(each["user"], each["name"])):
        connection.execute(update(api_objects).filter_by(id=chat["id"], kind=CHAT).values(data=chat | {"name": ""}))
    untraced = select(api_objects).where(theirs, _column.kind == EXCHANGE, _column.trace.is_(None))
    for row in connection.execute(untraced).all():
        if row.data["status"] != PENDING and holds(chats[row.parent]["user"], row.data["question"]):
            connection.execute(delete(api_objects).where(_column.number == row.number))
    drop_empty_chats(connection, theirs)


def drop_old_exchanges(connection: Connection, before: str) -> None:
    """Those whose traces are from before this time, and those that failed among them."""
    old = _column.trace.in_(select(traces.c.id).where(traces.c.time < before))
    if last := connection.scalar(select(func.max(_column.number)).where(_column.kind == EXCHANGE, old)):
        failed = _column.trace.is_(None) & (_column.number < last)
        connection.execute(delete(api_objects).where(_column.kind == EXCHANGE, old | failed))
        drop_empty_chats(connection, _column.parent == "")


def drop_empty_chats(connection: Connection, where: ColumnElement[bool]) -> None:
    child = api_objects.alias()
    is_used = select(child.c.number).where(child.c.parent == _column.id).correlate(api_objects).exists()
    connection.execute(delete(api_objects).where(where, _column.kind == CHAT, ~is_used))

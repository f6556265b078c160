"""Writing memories. Callers pass only memories that a scoped query returned."""

import json
import secrets
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, literal, select, update

from tedder.core.scope import TEAM
from tedder.store.database import Database
from tedder.store.memory import OF_TOOLS, Draft, Memory, Message, signs
from tedder.store.schema import memories, memory_messages, memory_owners, messages
from tedder.text.terms import words

TOOL_MEMORIES_KEPT = 20
"""Of each tool's uses, and of its errors, in one conversation."""

_column = memories.c
_is_current = _column.replaced_by + 0 == None  # noqa: E711  The sum keeps the planner off that column's index.
_KNOWN = select(messages.c.id).where(messages.c.owner == bindparam("owner"), messages.c.digest == bindparam("digest"))
_ADD_MESSAGE = insert(messages).returning(messages.c.id)
_ADD = insert(memories).returning(_column.id)
_LINK = insert(memory_messages)
_CURRENT = select(_column.id, _column.time, _column.value, _column.text).where(
    _column.origin == bindparam("origin"), _is_current, _column.done.is_(None)
)
_SAME = _CURRENT.where(_column.digest == bindparam("digest"))
_IN_SLOT = _CURRENT.where(_column.slot == bindparam("slot"))


class Change(NamedTuple):
    """What came of one draft."""

    memory: int
    is_new: bool
    replaced: Sequence[int] = ()
    spared: Sequence[int] = ()
    """What it contradicts but did not replace, since that is the team's and it is not."""


class MemoryChanges:
    def __init__(self, database: Database) -> None:
        self._database = database

    def hear(self, said: Sequence[tuple[Message, Sequence[Draft]]]) -> list[list[Change] | None]:
        """Store messages with their memories, and give each its id. None for a message that was stored before."""
        with self._database.write(*_keys(message.owner for message, _ in said)) as connection:
            for owner in sorted({message.owner for message, drafts in said if drafts}):
                revise(connection, owner, by=0)
            return [_hear(connection, message, drafts) for message, drafts in said]

    def add(self, message: Message, drafts: Sequence[Draft]) -> list[Change]:
        """More memories of a stored message. None are stored if it has been forgotten meanwhile."""
        with self._database.write(*_keys([message.owner])) as connection:
            if not drafts or not connection.scalar(select(messages.c.text).where(messages.c.id == message.id)):
                return []
            revise(connection, message.owner, by=0)
            return [_add(connection, message, draft) for draft in drafts]

    def replace(self, old: Sequence[int], new: int) -> list[int]:
        """Returns those that are history now."""
        with self._database.write() as connection:
            is_current = connection.scalar(select(_column.id).where(_column.id == new, _is_current))
            return _replace(connection, old, new) if is_current else []

    def correct(self, old: Memory, draft: Draft, message: Message | None) -> int:
        """The old one stays as history. With no message of its own, the new one rests on those of the old."""
        with self._database.write() as connection:
            revise(connection, old.owner, by=0)
            values = _values(draft, old.origin, message.user if message else old.user, time.time())
            done = connection.scalar(select(_column.done).where(_column.id == old.id))
            new: int = connection.execute(_ADD, values | {"owner": old.owner, "done": done}).scalar_one()
            if message:
                _hear(connection, message, [])
                _link(connection, new, connection.execute(_KNOWN, _identity(message)).scalar_one())
            else:
                links = select(literal(new), memory_messages.c.message).where(memory_messages.c.memory == old.id)
                connection.execute(insert(memory_messages).from_select(["memory", "message"], links))
            _replace(connection, [old.id, *_rivals(connection, old.origin, draft.slot)], new)
        return new

    def share(self, memory: Memory) -> list[int]:
        """Give it to the team, in place of what its conversation shared for that slot before. Returns those."""
        with self._database.write() as connection:
            connection.execute(update(memories).where(_column.id == memory.id).values(owner=TEAM))
            for owner in sorted({memory.origin, TEAM}):
                revise(connection, owner)
            slot = None if memory.kind in OF_TOOLS or memory.replaced_by else memory.slot
            return _replace(connection, _rivals(connection, memory.origin, slot), memory.id)

    def unshare(self, memory: Memory) -> None:
        """Take it from the team in every wording that it has had."""
        with self._database.write() as connection:
            found, new = set[int](), {memory.id}
            while new:
                found |= new
                near = select(_column.id, _column.replaced_by).where(_column.id.in_(new) | _column.replaced_by.in_(new))
                new = {each for row in connection.execute(near) for each in row if each} - found
            connection.execute(update(memories).where(_column.id.in_(found)).values(owner=_column.origin))
            for owner in sorted({memory.origin, TEAM}):
                revise(connection, owner)

    def allow_again(self, forgotten: Sequence[Message]) -> None:
        """These may be heard once more, as a wording may come back in a later edit."""
        with self._database.write() as connection:
            for each in forgotten:
                own = update(messages).where(messages.c.id == each.id)
                connection.execute(own.values(digest=secrets.token_bytes(16)))

    def alter(self, memory: Memory, **values: Any) -> None:
        with self._database.write() as connection:
            connection.execute(update(memories).where(_column.id == memory.id).values(values))
            if "terms" in values:
                revise(connection, memory.owner)

    def set_vectors(self, embedder: str, vectors: Sequence[tuple[Memory, bytes]]) -> None:
        change = update(memories).where(_column.id == bindparam("memory")).values(embedder=embedder)
        with self._database.write(*_keys(memory.owner for memory, _ in vectors)) as connection:
            connection.execute(change, [{"memory": memory.id, "vector": vector} for memory, vector in vectors])
            for owner in sorted({memory.owner for memory, _ in vectors}):
                revise(connection, owner)

    def set_owner(self, owner: str, **values: Any) -> None:
        """Its ``persona``, or whether it is ``team_wide``."""
        with self._database.write(*_keys([owner])) as connection:
            revise(connection, owner, by=0)
            connection.execute(update(memory_owners).where(memory_owners.c.owner == owner).values(values))


def revise(connection: Connection, owner: str, by: int = 1) -> None:
    raising = update(memory_owners).where(memory_owners.c.owner == owner).values(revision=memory_owners.c.revision + by)
    if not connection.execute(raising).rowcount:
        connection.execute(insert(memory_owners).values(owner=owner, revision=0, team_wide=False))


def _keys(owners: Iterable[str]) -> set[str]:
    """An owner's memories are committed in the order of their ids, which an index in memory relies on."""
    return {f"memories {owner}" for owner in owners}


def _identity(message: Message) -> dict[str, Any]:
    return {"owner": message.owner, "digest": message.digest}


def _hear(connection: Connection, message: Message, drafts: Sequence[Draft]) -> list[Change] | None:
    identity = _identity(message)
    if connection.scalar(_KNOWN, identity):
        return None
    values = {"user_name": message.user, "is_reply": message.is_reply, "name": json.dumps(message.name)}
    values |= {"time": message.time, "text": message.text or None, "trace": message.trace}
    message.id = connection.execute(_ADD_MESSAGE, identity | values).scalar_one()
    changes = [_add(connection, message, draft) for draft in drafts]
    if (given := message.exported) and changes and changes[0].is_new:
        # In this transaction, or an import that is cut short would leave history current and finished todos open.
        past: dict[str, Any] = {"done": message.time} if "done" in given else {}
        past |= {"replaced_by": changes[0].memory} if "replaced_by" in given else {}
        if past:
            connection.execute(update(memories).where(_column.id == changes[0].memory).values(past))
    return changes


def _add(connection: Connection, message: Message, draft: Draft) -> Change:
    origin, is_of_tool = {"origin": message.owner}, draft.kind in OF_TOOLS
    rivals = connection.execute(_IN_SLOT, origin | {"slot": draft.slot}).all() if draft.slot and not is_of_tool else []
    agreeing = [row for row in rivals if row.value and words(row.value) == words(draft.value or "")]
    agreeing = [row for row in agreeing if signs(row.text) == signs(draft.text)]
    same = connection.execute(_SAME, origin | {"digest": draft.digest}).first() if draft.digest else None
    if same := same or (agreeing[0] if agreeing and not draft.denies and draft.kind == "fact" else None):
        connection.execute(update(memories).where(_column.id == same.id).values(time=max(same.time, message.time)))
        _link(connection, same.id, message.id)
        # It has a rival only if it is the team's, and something else was said here since.
        outdated = [] if draft.denies else [row.id for row in rivals if row.time <= message.time]
        return _replacing(connection, outdated, same.id, is_new=False)
    values = _values(draft, message.owner, message.user, message.time)
    if draft.denies:
        # "I don't live in Rome" leaves "I live in Oslo" standing.
        values |= {"slot": draft.slot if agreeing or not rivals else None, "value": None}
        rivals = agreeing
    # History that is imported late must not undo what was said since.
    later = next((row.id for row in rivals if row.time > message.time), None)
    new: int = connection.execute(_ADD, values | {"replaced_by": later}).scalar_one()
    connection.execute(_LINK, {"memory": new, "message": message.id})
    if is_of_tool:
        _keep_the_latest(connection, message.owner, draft)
    return _replacing(connection, [] if later else [row.id for row in rivals], new, is_new=True)


def _replacing(connection: Connection, old: Sequence[int], new: int, is_new: bool) -> Change:
    replaced = _replace(connection, old, new)
    return Change(new, is_new, replaced, [each for each in old if each != new and each not in replaced])


def _values(draft: Draft, origin: str, user: str, when: float) -> dict[str, Any]:
    own = {name: value for name, value in vars(draft).items() if name != "denies"}
    return own | {"owner": origin, "origin": origin, "user_name": user, "time": when, "replaced_by": None}


def _link(connection: Connection, memory: int, message: int) -> None:
    link = {"memory": memory, "message": message}
    if not connection.execute(select(memory_messages).filter_by(**link)).first():
        connection.execute(_LINK, link)


def _rivals(connection: Connection, origin: str, slot: str | None) -> list[int]:
    return [row.id for row in connection.execute(_IN_SLOT, {"origin": origin, "slot": slot})]


def _replace(connection: Connection, old: Sequence[int], new: int) -> list[int]:
    """What the team knows gives way only to what the team knows too, or it would be left with nothing."""
    if not (others := [each for each in old if each != new]):
        return []
    replacing = update(memories).where(_column.id.in_(others), _is_current).values(replaced_by=new)
    if connection.scalar(select(_column.owner).where(_column.id == new)) != TEAM:
        replacing = replacing.where(_column.owner != TEAM)
    return sorted(connection.scalars(replacing.returning(_column.id)))


def _keep_the_latest(connection: Connection, owner: str, draft: Draft) -> None:
    alike = select(_column.id).filter_by(slot=draft.slot, origin=owner, owner=owner, kind=draft.kind)
    if old := connection.scalars(alike.order_by(_column.time.desc()).offset(TOOL_MEMORIES_KEPT)).all():
        connection.execute(delete(memories).where(_column.id.in_(old)))

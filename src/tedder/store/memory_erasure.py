"""Remove memories, and every copy and echo of them, in one transaction."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from sqlalchemy import ColumnElement, Connection, delete, select, update

from tedder.core.scope import Scope
from tedder.core.trace import DERIVED, FORGOTTEN, Trace
from tedder.store.chat_erasure import strike_chats
from tedder.store.database import Database, in_parts
from tedder.store.memories import load
from tedder.store.memory import OF_TOOLS, Memory, Message
from tedder.store.memory_changes import revise
from tedder.store.messages import load_messages
from tedder.store.objects import remove_objects
from tedder.store.own_databases import drop_own_tables, strike_rows, strike_rows_of
from tedder.store.schema import (
    api_objects,
    memories,
    memory_messages,
    messages,
    origins,
    schedule_runs,
    schedules,
    time_zones,
    trace_holdings,
    traces,
)
from tedder.store.traces import trace_of

_TIMED = (schedules, schedule_runs)


class Forgotten(NamedTuple):
    """How many of each were removed. A trace is counted whether it was deleted or only lost the words."""

    memories: int
    messages: int
    traces: int
    reminders: int = 0
    """Timed jobs count too."""
    rows: int = 0
    """Of the assistant's own tables."""

    def __str__(self) -> str:
        shown = {name: number for name, number in self._asdict().items() if number or name not in self._field_defaults}
        return f"(Cleared: {', '.join(f'{name} {number:,}' for name, number in shown.items())}.)"


class Listener(Protocol):
    def __call__(self, trace: Trace) -> bool:
        """Whether it tells one of the memories in words of its own."""

    def names(self, text: str) -> bool:
        """Whether it holds one of their names or numbers."""

    def repeats(self, text: str) -> bool:
        """Whether it holds one of their codes, or all of one of them."""


Echoes = Callable[[Sequence[Memory]], Listener]


def forget(database: Database, chosen: Sequence[Memory], echoes: Echoes, all_of: Scope | None = None) -> Forgotten:
    """With ``all_of``, every message and trace of that user in that conversation goes too."""
    with database.write() as connection:
        sweep = _Sweep(connection, echoes, _with_history(connection, chosen))
        sweep.run(all_of)
    database.wipe_log()
    return sweep.tally()


def forget_messages(database: Database, said: Sequence[Message], echoes: Echoes) -> Forgotten:
    """Messages that their speakers took back, with the replies to them and the memories that rest on them alone."""
    ids = [each.id for each in said]
    with database.write() as connection:
        linked = select(memory_messages.c.memory).join(messages).where(messages.c.text.is_not(None))
        own = memories.c.id.in_(linked.where(messages.c.id.in_(ids)))
        alone = load(connection, own & memories.c.id.not_in(linked.where(messages.c.id.not_in(ids))))
        for each in alone:  # What they had replaced holds again.
            restoring = update(memories).where(memories.c.replaced_by == each.id, memories.c.id != each.id)
            connection.execute(restoring.values(replaced_by=each.replaced_by))
        sweep = _Sweep(connection, echoes, alone)
        sweep.run(None, said)
    database.wipe_log()
    return sweep.tally()


def _with_history(connection: Connection, chosen: Sequence[Memory]) -> list[Memory]:
    """What another person said before stays, as history."""
    found, newer = {each.id: each for each in chosen}, [each.id for each in chosen]
    while newer:
        older = [each for part in in_parts(newer) for each in load(connection, memories.c.replaced_by.in_(part))]
        own = [each for each in older if each.user == found[each.replaced_by or 0].user]
        for each in (each for each in older if each not in own):
            connection.execute(update(memories).where(memories.c.id == each.id).values(replaced_by=each.id))
        newer = [each.id for each in own if each.id not in found]
        found |= {each.id: each for each in own}
    return list(found.values())


class _Sweep:
    """A reply that repeated a memory goes too, and so on through the prompts that held that reply."""

    def __init__(self, connection: Connection, echoes: Echoes, secrets: list[Memory]) -> None:
        self._connection, self._echoes, self.secrets = connection, echoes(secrets), secrets
        self.messages: set[int] = set()
        self.traces: set[str] = set()
        self._reminders = self._rows = 0
        self._unswept = {DERIVED}

    def tally(self) -> Forgotten:
        return Forgotten(len(self.secrets), len(self.messages), len(self.traces), self._reminders, self._rows)

    def run(self, all_of: Scope | None, said: Sequence[Message] = ()) -> None:
        connection, sources = self._connection, list(said)
        for part in in_parts([each.id for each in self.secrets]):
            linked = select(memory_messages.c.message).where(memory_messages.c.memory.in_(part))
            sources += load_messages(connection, messages.c.id.in_(linked))
        self.secrets += self._retellings(sources)
        if all_of:
            sources += load_messages(
                connection, (messages.c.owner == all_of.owner) & (messages.c.user_name == all_of.user)
            )
        self._drop_memories(self.secrets)
        self._drop_messages(sources)
        exchanges = {each.trace for each in sources if each.trace} | self._mentions(all_of)
        for owner in {whose for each in self.secrets for whose in (each.origin, each.owner)}:
            exchanges |= self._drop_repeats(owner)
        if all_of:
            exchanges |= self._drop_own(all_of)
        for trace in exchanges:
            self._drop_exchange(trace)
        while self._unswept:
            held, self._unswept = self._unswept, set()
            holders = select(trace_holdings.c.trace)
            parts = (holders.where(trace_holdings.c.held.in_(part)) for part in in_parts(list(held)))
            for trace in {each for query in parts for each in self._connection.scalars(query)}:
                self._clean(trace, held)
        speakers = {each.user for each in self.secrets}
        owners = {each.origin for each in self.secrets} | ({all_of.owner} if all_of else set())

        def tells(user: str, text: str) -> bool:
            is_own = all_of is not None and user == all_of.user
            return is_own or (user in speakers and self._echoes.names(text)) or self._echoes.repeats(text)

        strike_chats(connection, owners, tells)
        self._strike_earlier_questions(owners, tells)

    def _strike_earlier_questions(self, owners: set[str], tells: Callable[[str, str], bool]) -> None:
        """Those that a caller passed in as history, which a trace keeps as text."""
        stored = select(traces.c.id, traces.c.user_name, traces.c.steps).where(traces.c.owner.in_(owners))
        for row in self._connection.execute(stored).all():
            for step in (each for each in row.steps if each.get("asked_before")):
                kept = [FORGOTTEN if tells(row.user_name, text) else text for text in step["asked_before"]]
                if kept != step["asked_before"]:
                    step["asked_before"] = kept
                    self.traces.add(row.id)
                    self._connection.execute(update(traces).where(traces.c.id == row.id).values(steps=row.steps))

    def _drop_repeats(self, owner: str) -> set[str]:
        """A conversation's reminders, jobs and rows that hold a secret. Returns the exchanges that showed it."""
        connection, repeats = self._connection, self._echoes.repeats
        self._rows += strike_rows(connection, owner, repeats)
        chosen = []
        for table in _TIMED:
            own = connection.execute(select(table.c.id, table.c.text).filter_by(owner=owner))
            chosen.append(table.c.id.in_([row.id for row in own if repeats(row.text)]))
        used = select(traces.c.id, traces.c.steps).filter_by(owner=owner)
        of_tools = (row for row in connection.execute(used) if any(step["name"] == "tool" for step in row.steps))
        shown = {
            row.id
            for row in of_tools
            if any(repeats(str(step.get(part, ""))) for step in row.steps for part in ("arguments", "answer"))
        }
        return shown | self._drop_timed(*chosen)

    def _drop_own(self, scope: Scope) -> set[str]:
        """All that a user has set or stored in a conversation. Returns the traces of the jobs' runs."""
        connection = self._connection
        if scope.channel is None:
            self._rows += drop_own_tables(connection, scope.owner)
            connection.execute(delete(time_zones).where(time_zones.c.user_name == scope.user))
        else:
            self._rows += strike_rows_of(connection, scope)
        return self._drop_timed(*((it.c.owner == scope.owner) & (it.c.user_name == scope.user) for it in _TIMED))

    def _drop_timed(self, of_schedules: ColumnElement[bool], of_runs: ColumnElement[bool]) -> set[str]:
        self._reminders += self._connection.execute(delete(schedules).where(of_schedules)).rowcount
        dropping = delete(schedule_runs).where(of_runs).returning(schedule_runs.c.trace)
        return set(filter(None, self._connection.scalars(dropping)))

    def _retellings(self, sources: Sequence[Message]) -> list[Memory]:
        """The other memories of the same messages that name the secret, as a model's rewording does."""
        known = {each.id for each in self.secrets}
        linked = (
            select(memory_messages.c.memory).where(memory_messages.c.message.in_(part))
            for part in in_parts([each.id for each in sources])
        )
        siblings = {each.id: each for ids in linked for each in load(self._connection, memories.c.id.in_(ids))}
        return [each for each in siblings.values() if each.id not in known and self._echoes.names(each.text)]

    def _mentions(self, all_of: Scope | None) -> set[str]:
        """The speakers' own questions and searches that name the secret, though they never held the memory."""
        found = set[str]()
        for owner, user in {(each.origin, each.user) for each in self.secrets} | (
            {(all_of.owner, all_of.user)} if all_of else set()
        ):
            asked = self._connection.execute(
                select(traces.c.id, traces.c.question).filter_by(owner=owner, user_name=user)
            )
            found.update(row.id for row in asked if all_of or self._echoes.names(row.question))
        return found

    def _clean(self, trace_id: str, held: set[str]) -> None:
        row = self._connection.execute(select(traces).where(traces.c.id == trace_id)).one()
        clean = (stored := trace_of(row)).without(held)
        if self._echoes(stored):
            self._drop_exchange(trace_id)
        elif clean != stored:
            self.traces.add(trace_id)
            self._connection.execute(update(traces).where(traces.c.id == trace_id).values(vars(clean)))

    def _drop_exchange(self, trace: str) -> None:
        if self._connection.execute(delete(traces).where(traces.c.id == trace)).rowcount:
            self.traces.add(trace)
        self._connection.execute(update(schedule_runs).where(schedule_runs.c.trace == trace).values(output=FORGOTTEN))
        self._connection.execute(update(origins).where(origins.c.trace == trace).values(quotes=[]))
        remove_objects(self._connection, api_objects.c.trace == trace)
        linked = select(memory_messages.c.memory).join(messages).where(messages.c.trace == trace)
        self._drop_memories(load(self._connection, memories.c.id.in_(linked) & memories.c.kind.in_(OF_TOOLS)))
        self._drop_messages(load_messages(self._connection, messages.c.trace == trace))

    def _drop_memories(self, dropped: Sequence[Memory]) -> None:
        for part in in_parts([each.id for each in dropped]):
            self._connection.execute(delete(memories).where(memories.c.id.in_(part)))
        for owner in sorted({each.owner for each in dropped}):
            revise(self._connection, owner)
        self._unswept.update(each.key for each in dropped)

    def _drop_messages(self, dropped: Sequence[Message]) -> None:
        for part in in_parts([each.id for each in dropped]):
            self._connection.execute(update(messages).where(messages.c.id.in_(part)).values(text=None))
        self.messages.update(each.id for each in dropped)
        self._unswept.update(each.key for each in dropped)

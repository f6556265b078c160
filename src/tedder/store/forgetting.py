"""Remove memories, and every copy and echo of them, in one transaction."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from tedder.core.trace import DERIVED, FORGOTTEN, Trace
from tedder.store.database import Database, in_parts
from tedder.store.memories import load
from tedder.store.memory import OF_TOOLS, Memory, Message
from tedder.store.memory_changes import revise
from tedder.store.messages import load_messages
from tedder.store.schema import memories, memory_messages, messages, schedule_runs, trace_holdings, traces
from tedder.store.traces import trace_of


class Forgotten(NamedTuple):
    """How many of each were removed. A trace is counted whether it was deleted or only lost the words."""

    memories: int
    messages: int
    traces: int

    def __str__(self) -> str:
        return f"(Cleared: {', '.join(f'{name} {number:,}' for name, number in self._asdict().items())}.)"


Echoes = Callable[[Sequence[Memory]], Callable[[Trace], bool]]
"""Makes a test of whether a trace tells one of the memories in words of its own."""


def forget(database: Database, chosen: Sequence[Memory], said: Sequence[Message], echoes: Echoes) -> Forgotten:
    """``said`` are messages to forget besides those that the memories came from."""
    with database.write() as connection:
        sweep = _Sweep(connection, echoes, _with_history(connection, chosen))
        sweep.run(said)
    database.wipe_log()
    return Forgotten(len(sweep.secrets), len(sweep.messages), len(sweep.traces))


def _with_history(connection: Connection, chosen: Sequence[Memory]) -> list[Memory]:
    found, newer = {each.id: each for each in chosen}, [each.id for each in chosen]
    while newer:
        older = [each for part in in_parts(newer) for each in load(connection, memories.c.replaced_by.in_(part))]
        newer = [each.id for each in older if each.id not in found]
        found |= {each.id: each for each in older}
    return list(found.values())


class _Sweep:
    """A reply that repeated a memory goes too, and so on through the prompts that held that reply."""

    def __init__(self, connection: Connection, echoes: Echoes, secrets: list[Memory]) -> None:
        self._connection, self._echoes, self.secrets = connection, echoes(secrets), secrets
        self.messages: set[int] = set()
        self.traces: set[str] = set()
        self._unswept = {DERIVED}

    def run(self, said: Sequence[Message]) -> None:
        sources = list(said)
        for part in in_parts([each.id for each in self.secrets]):
            linked = select(memory_messages.c.message).where(memory_messages.c.memory.in_(part))
            sources += load_messages(self._connection, messages.c.id.in_(linked))
        self._drop_memories(self.secrets)
        self._drop_messages(sources)
        for trace in {each.trace for each in sources if each.trace}:
            self._drop_exchange(trace)
        while self._unswept:
            held, self._unswept = self._unswept, set()
            holders = select(trace_holdings.c.trace)
            parts = (holders.where(trace_holdings.c.held.in_(part)) for part in in_parts(list(held)))
            for trace in {each for query in parts for each in self._connection.scalars(query)}:
                self._clean(trace, held)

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

"""The exchanges that a user and their guests have had through the server: finding them, and erasing them."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import delete, select, update

from tedder.core.scope import Scope
from tedder.core.trace import Trace
from tedder.store.database import Database, in_parts
from tedder.store.memory import OF_TOOLS, Memory, Message
from tedder.store.memory_erasure import Echoes, forget_messages
from tedder.store.messages import load_messages
from tedder.store.objects import remove_objects
from tedder.store.schema import api_objects, memories, memory_messages, messages, origins, traces
from tedder.store.traces import trace_of


def trace_prefix(work: str) -> str:
    """It opens the traces of one response or run, so that they are found however that ended."""
    return hashlib.blake2b(work.encode(), digest_size=7).hexdigest()


class _NoEchoes:
    """For memories that are no secret, so that nothing goes for repeating them."""

    def __init__(self, _: Sequence[Memory]) -> None: ...

    def __call__(self, trace: Trace) -> bool:
        return False

    def names(self, text: str) -> bool:
        return False

    def repeats(self, text: str) -> bool:
        return False


@dataclass(frozen=True)
class Exchanges:
    """Each is known by its trace's id."""

    database: Database

    def of_work(self, names: Collection[str]) -> set[str]:
        """Those of these responses and runs. Messages may outlast their trace."""
        found = set[str]()
        with self.database.read() as connection:
            for prefix in map(trace_prefix, names):
                for column in (traces.c.id, messages.c.trace):
                    found.update(connection.scalars(select(column).where(column > prefix, column < f"{prefix}~")))
        return found

    def guest_of(self, host: Scope, trace: str) -> str | None:
        """The name of the guest whose exchange it is, if they are this host's."""
        with self.database.read() as connection:
            row = connection.execute(select(traces.c.owner, traces.c.user_name).where(traces.c.id == trace)).first()
        asker = row and Scope(row.user_name, host.channel)
        return asker.user if row and asker and asker.host == host and asker.owner == row.owner else None

    def with_questions(self, scope: Scope, texts: Collection[str]) -> dict[str, str]:
        """By text, the exchange in which this user last said just that."""
        said = (messages.c.owner == scope.owner) & (messages.c.user_name == scope.user) & ~messages.c.is_reply
        with self.database.read() as connection:
            parts = (load_messages(connection, said & messages.c.text.in_(part)) for part in in_parts(list(texts)))
            return {each.text: each.trace for part in parts for each in reversed(part) if each.trace}

    def erase(self, chosen: Collection[str], echoes: Echoes) -> None:
        """With their messages, the memories that rest on those alone, and the objects that hold their words."""
        for part in in_parts(sorted(chosen)):
            with self.database.read() as connection:
                said = load_messages(connection, messages.c.trace.in_(part))
                asked = connection.execute(
                    select(traces.c.id, traces.c.owner, traces.c.user_name).where(traces.c.id.in_(part))
                ).all()
            # With memory off, an exchange has a trace and no message.
            heard = {each.trace for each in said}
            said += [Message(owner, user, name, 0, "", trace=name) for name, owner, user in asked if name not in heard]
            forget_messages(self.database, said, echoes)
            with self.database.write() as connection:  # Objects outlast a trace that was cleared for its age.
                remove_objects(connection, api_objects.c.trace.in_(part))

    def clear(self, chosen: Collection[str]) -> None:
        """Like ``erase``, but what was remembered stays with the message that said it, as do all other exchanges."""
        remembered = select(messages.c.trace).select_from(messages.join(memory_messages).join(memories))
        remembered = remembered.where(memories.c.kind.not_in([*OF_TOOLS, "question"]))
        for part in in_parts(sorted(chosen)):
            with self.database.write() as connection:
                kept = set(connection.scalars(remembered.where(messages.c.trace.in_(part))))
                connection.execute(delete(traces).where(traces.c.id.in_(kept)))
                connection.execute(delete(messages).where(messages.c.trace.in_(kept), messages.c.is_reply))
                connection.execute(update(origins).where(origins.c.trace.in_(kept)).values(quotes=[]))
            self.erase(set(part) - kept, _NoEchoes)
        self.database.wipe_log()

    def strike(self, chosen: Collection[str], texts: Collection[str]) -> None:
        """Take these texts out of their traces, whose prompts held them as the conversation so far."""
        struck = {"name": "strike", "recalled": [{"id": "text", "text": each} for each in texts if each.strip()]}
        for name in chosen if struck["recalled"] else ():
            with self.database.write(f"trace {name}") as connection:
                if row := connection.execute(select(traces).where(traces.c.id == name)).first():
                    clean = replace(trace_of(row), steps=[*row.steps, struck]).without({"text"})
                    values = {"steps": clean.steps[:-1], "requests": clean.requests}
                    connection.execute(update(traces).where(traces.c.id == name).values(values))

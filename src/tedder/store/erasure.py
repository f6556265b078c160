"""Erase what was made from text that its reader has lost: traces, replies, responses, eval results and copied rows."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from tedder.core.trace import DERIVED, ERASED, REMOVED, Trace
from tedder.store.database import Database, in_parts
from tedder.store.loss import Loss, names_and_numbers
from tedder.store.memories import load
from tedder.store.memory import OF_TOOLS
from tedder.store.memory_changes import revise
from tedder.store.origins import locations_read, read_by, traces_of
from tedder.store.own_databases import strike_rows
from tedder.store.schema import (
    api_objects,
    collections,
    database_writes,
    eval_results,
    eval_runs,
    memories,
    memory_messages,
    messages,
    origins,
    schedule_runs,
    sources,
    trace_holdings,
    traces,
)
from tedder.store.traces import trace_of
from tedder.text.terms import words

OWN_WORDS = 3
"""Of a reply that only gives its quotes."""
_TEXTS = ("text", "value", "query", "arguments", "answer", "reason")
_LISTS = ("annotations", "citations", "doubts", "notes")
_CALLERS_OWN = ("metadata", "tools")
_WHOLE_REPLY = "shown"


def erase_due(database: Database) -> bool:
    """Deal with every origin that is due for review. Returns whether anything was erased."""
    due = select(origins.c.generation, origins.c.location, origins.c.owner).where(origins.c.is_due).distinct()
    with database.read() as connection:
        groups = [(*row, _successor(connection, *row)) for row in connection.execute(due).all()]
    loss, has_erased = None, False
    for generation, location, owner, successor in sorted(groups, key=lambda each: (each[0], each[3] or 0)):
        if loss is None or (loss.generation, loss.successor) != (generation, successor):
            loss = Loss(database, generation, successor)
        is_real = successor != generation and loss.is_real  # Outside the lock, since it reads both versions.
        with database.write() as connection:
            own = (origins.c.generation == generation) & (origins.c.owner == owner) & origins.c.is_due
            found = connection.execute(delete(origins).where(own).returning(origins)).all()
            if is_real:
                _Erasure(connection, loss, location, owner).run(found)
            if successor is not None:
                _hand_on(connection, found, loss)
        has_erased |= is_real
    return has_erased


def _successor(connection: Connection, generation: int, location: str, owner: str) -> int | None:
    """The version of that source which the owner sees now."""
    query = select(sources.c.generation).join(collections).where(collections.c.owner.in_(read_by(owner)))
    found = connection.scalars(query.where(sources.c.location == location, sources.c.generation.is_not(None))).all()
    return generation if generation in found else max(found, default=None)


def _hand_on(connection: Connection, found: Sequence[Row[Any]], loss: Loss) -> None:
    """What was left may still be lost by a later change."""
    is_current = connection.scalar(select(sources.c.id).where(sources.c.generation == loss.successor)) is not None
    known = traces_of(connection, loss.successor or 0)
    for row in (each for each in found if each.trace not in known):
        quotes = row.quotes if loss.successor == loss.generation else [it for it in row.quotes if not loss.takes(it)]
        now = {"generation": loss.successor, "quotes": quotes, "is_due": not is_current}
        connection.execute(insert(origins).values(row._asdict() | now))


class _Erasure:
    """A trace that read the source loses its details. Its reply goes only if it rests on what was lost."""

    def __init__(self, connection: Connection, loss: Loss, location: str, owner: str) -> None:
        self._connection, self._loss, self._location, self._owner = connection, loss, location, owner
        self._is_erased: dict[str, bool] = {}
        """Of each stripped trace, whether its reply went too."""
        self._dropped = {DERIVED}
        self._figures: set[str] = set()
        """Of the erased replies, which later ones may repeat."""

    def run(self, found: Sequence[Row[Any]]) -> None:
        for row in found:
            self._strip(row.trace, row.is_counted or any(map(self._loss.takes, row.quotes)))
        while self._dropped:
            keys, self._dropped = self._dropped, set()
            self._follow(keys)
        self._strike_copies()
        self._strip_eval_results()

    def _follow(self, keys: set[str]) -> None:
        """A prompt or a follow-up may have used what it was given in any form. Other traces only list it."""
        held = select(trace_holdings.c.trace).join(traces).where(traces.c.owner == self._owner)
        parts = (held.where(trace_holdings.c.held.in_(part)) for part in in_parts(sorted(keys)))
        for name in {each for query in parts for each in self._connection.scalars(query)}:
            trace = trace_of(self._connection.execute(select(traces).where(traces.c.id == name)).one())
            own = trace.holdings & keys
            self._connection.execute(update(traces).where(traces.c.id == name).values(vars(trace.without(own))))
            if trace.requests or any(key == DERIVED or key.startswith("trace:") for key in own):
                self._strip(name, False)

    def _strip(self, name: str, rests_on_it: bool) -> None:
        if self._is_erased.get(name):
            return
        connection = self._connection
        row = connection.execute(select(traces).where(traces.c.id == name)).first()
        trace = trace_of(row) if row else None
        is_erased = rests_on_it or trace is None or self._repeats(trace)
        self._is_erased[name] = is_erased
        if trace:
            others = locations_read(connection, name)
            stripped = trace.stripped(others - {self._location}, keeps_reply=not is_erased)
            connection.execute(update(traces).where(traces.c.id == name).values(vars(stripped)))
        strip_objects(connection, api_objects.c.trace == name, is_erased)
        self._drop_memories(name, trace)
        if is_erased:
            self._erase_reply(name, trace)

    def _repeats(self, trace: Trace) -> bool:
        """Whether the reply says something of the lost text that neither its question nor its other quotes explain."""
        quoted = self._connection.scalars(select(origins.c.quotes).where(origins.c.trace == trace.id))
        kept = [quote for each in quoted for quote in each]
        reply = re.sub(r"\[\d+\]", "", trace.reply)
        is_cited = reply != trace.reply
        if reply == REMOVED or (not is_cited and re.search(r"\d", reply) and not trace.requests):
            return True  # A figure that SQL worked out.
        # An excerpt shows more than the paragraph that it cites.
        is_excerpt = is_cited and len(set(words(reply)) - set(words(" ".join(kept)))) > OWN_WORDS
        if is_cited and not trace.requests and not self._loss.is_known:
            return is_excerpt
        if is_cited and self._loss.successor is not None and self._loss.is_quoted_in(reply):
            return True
        said = set(words(reply)) if trace.requests or not is_cited else names_and_numbers(reply)
        said -= set(words(" ".join([trace.question, *kept])))
        return self._loss.shows_in(said) or not said.isdisjoint(self._figures)

    def _erase_reply(self, name: str, trace: Trace | None) -> None:
        connection = self._connection
        replies = update(messages).where(messages.c.trace == name, messages.c.is_reply).values(text=None)
        self._dropped.update(f"message:{each}" for each in connection.scalars(replies.returning(messages.c.id)))
        connection.execute(update(schedule_runs).where(schedule_runs.c.trace == name).values(output=REMOVED))
        connection.execute(update(origins).where(origins.c.trace == name).values(quotes=[]))
        if trace and trace.reply != REMOVED:
            self._figures |= {word for word in words(re.sub(r"\[\d+\]", "", trace.reply)) if word.isdigit()}
            self._dropped.add(f"trace:{name}")
            connection.execute(delete(trace_holdings).filter_by(trace=name, held=ERASED))
            connection.execute(insert(trace_holdings).values(trace=name, held=ERASED))

    def _drop_memories(self, name: str, trace: Trace | None) -> None:
        """The notes on its tools, and what a model was told to remember from the source."""
        linked = select(memory_messages.c.memory).join(messages).where(messages.c.trace == name)
        for memory in load(self._connection, memories.c.id.in_(linked)):
            is_copied = bool(trace and trace.requests) and memory.kind != "task"
            unsaid = set(words(memory.text)) - set(words(trace.question if trace else ""))
            if memory.kind in OF_TOOLS or (is_copied and self._has_gone(unsaid)):
                self._connection.execute(delete(memories).where(memories.c.id == memory.id))
                revise(self._connection, memory.owner)
                self._dropped.add(memory.key)

    def _has_gone(self, said: Collection[str]) -> bool:
        return self._loss.shows_in(word for word in said if not self._loss.leaves(word))

    def _strike_copies(self) -> None:
        """In the conversation's own tables. Counts and dates, as in a daily tally, are no copies."""
        writes = select(database_writes.c.trace).where(database_writes.c.owner == self._owner)
        if self._is_erased.keys().isdisjoint(self._connection.scalars(writes)):
            return

        def is_copy(text: str) -> bool:
            undated = re.sub(r"\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?", " ", text)
            return self._has_gone([word for word in words(undated) if not word.isdigit() or len(word) > 3])

        strike_rows(self._connection, self._owner, is_copy, self._is_erased)

    def _strip_eval_results(self) -> None:
        """Their verdicts stay, so that runs can still be compared."""
        own = (eval_runs.c.owner == self._owner) & eval_runs.c.target.startswith("tedder")
        for row in self._connection.execute(select(eval_results).join(eval_runs).where(own)).all():
            result = json.loads(row.data)
            response = result.get("response") or {}
            name = response["trace"].get("id") if isinstance(response.get("trace"), dict) else None
            is_erased = self._is_erased.get(name or "")
            if name is None and json.dumps(self._location) in row.data:  # Format 7 named only the source.
                is_erased = self._location in (response.get("resources") or ())
            if is_erased is not None:
                response |= {"trace": {"id": name}, "evidence": [], "tool_calls": None}
                data = json.dumps(_stripped(result, is_erased))
                same = {column.name: getattr(row, column.name) for column in eval_results.primary_key}
                self._connection.execute(update(eval_results).filter_by(**same).values(data=data))


def strip_late_objects(connection: Connection, trace: str) -> None:
    """Objects are stored after their trace, and its source may have gone in between."""
    steps = connection.scalar(select(traces.c.steps).where(traces.c.id == trace)) or ()
    if any(step["name"] == "removal" for step in steps):
        is_erased = connection.execute(select(trace_holdings).filter_by(trace=trace, held=ERASED)).first() is not None
        strip_objects(connection, api_objects.c.trace == trace, is_erased)


def strip_objects(connection: Connection, where: ColumnElement[bool], is_erased: bool) -> None:
    """Take the retrieved passages, and the reply if that is erased, from the server's objects and those beneath."""
    rows = connection.execute(select(api_objects).where(where)).all()
    for row in rows:
        same = api_objects.c.number == row.number
        connection.execute(update(api_objects).where(same).values(data=_stripped(row.data, is_erased)))
    for part in in_parts([row.id for row in rows]):
        strip_objects(connection, api_objects.c.parent.in_(part), is_erased)


def _stripped(value: Any, is_erased: bool, name: str = "") -> Any:
    if name in _CALLERS_OWN or (isinstance(value, dict) and value.get("role") in ("user", "system", "developer")):
        return value
    if is_erased and name == _WHOLE_REPLY:
        return None
    if isinstance(value, dict):
        return {key: _stripped(part, is_erased, key) for key, part in value.items()}
    if isinstance(value, list):
        is_lost = name == "results" or (is_erased and name in (*_LISTS, *_TEXTS))
        return [] if is_lost else [_stripped(part, is_erased) for part in value]
    return REMOVED if is_erased and name in _TEXTS and value is not None else value

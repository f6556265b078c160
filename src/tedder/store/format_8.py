"""Turn format 7 into 8, which records who sees each added place and what each exchange was made from."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from tedder.core.scope import TEAM
from tedder.store import schema
from tedder.store.schema import collections, generations, origins, roots, sources, traces
from tedder.store.source import ASKED, UPLOAD, is_url, is_within, lineage, short_digest

_RENAMED_BY = slice(7, 9)
"""Where a stored rename has its values and cues."""


def to_format_8(connection: Connection) -> None:
    added = [schema.sessions, roots, schema.absent_sources, schema.drafts, origins, schema.origin_runs]
    schema.metadata.create_all(connection, added)
    double = schema.api_objects.c.expires.type.compile(connection.dialect)
    connection.exec_driver_sql(f"ALTER TABLE api_objects ADD COLUMN expires {double}")
    connection.exec_driver_sql("CREATE INDEX ix_api_objects_expires ON api_objects (expires)")
    text = collections.c.revision.type.compile(connection.dialect)
    connection.exec_driver_sql(f"ALTER TABLE collections ADD COLUMN revision {text}")
    stored = connection.execute(select(sources, collections.c.owner, collections.c.name).join(collections)).all()
    for root in _roots_of(stored):
        connection.execute(insert(roots).values(**root, is_removed=False))
    for source in (each for each in stored if each.renames):
        connection.execute(update(sources).where(sources.c.id == source.id).values(renames=_digested(source.renames)))
    _record_origins(connection, stored)
    _rewrite_queries(connection)
    unused = generations.c.id.not_in(select(sources.c.generation).where(sources.c.generation.is_not(None)))
    connection.execute(update(generations).where(unused).values(retired=True))


def _roots_of(stored: Sequence[Row[Any]]) -> Iterator[dict[str, Any]]:
    """A sync widened each source's root, so a private one's is the widest folder that holds only its owner's files."""
    added = [each for each in stored if each.name != ASKED and not each.location.startswith(UPLOAD)]
    added = [each for each in added if not each.owner.startswith("channel:eval-")]
    holders: dict[str, set[str]] = defaultdict(set)
    for each in added:
        holders[each.location].add(each.owner)
    common: dict[str, set[str]] = {}
    for location, owners in holders.items():
        for place in lineage(location):
            common[place] = common.get(place, owners) & owners
    tags: dict[tuple[str, str, str], set[str]] = {}
    for each in added:
        own = [at for at in lineage(each.location) if is_within(at, each.root) and each.owner in common[at]]
        place = each.root if each.owner == TEAM else own[-1] if own else each.location
        if each.owner != TEAM or place != each.location or is_url(place):
            key = (place, each.owner, each.name)
            tags[key] = tags.get(key, set(each.tags)) & set(each.tags)
    for (place, owner, collection), shared in tags.items():
        yield {"location": place, "owner": owner, "collection": collection, "tags": sorted(shared)}


def _digested(renames: str) -> str:
    stored = json.loads(renames)
    for rename in stored:
        rename[_RENAMED_BY] = [list(map(short_digest, texts)) for texts in rename[_RENAMED_BY]]
    return json.dumps(stored)


def _record_origins(connection: Connection, stored: Sequence[Row[Any]]) -> None:
    """By the sources that a trace names. Those that its owner has lost since are due at once."""
    by_generation = {each.generation: each.location for each in stored}
    current = {(each.location, each.owner): each for each in stored if each.generation}
    for name in connection.scalars(select(traces.c.id)).all():
        trace = connection.execute(select(traces).where(traces.c.id == name)).one()
        named = dict(sorted(_places(trace.steps)))
        counted = (
            n for step in trace.steps for first, last in step.get("generations", ()) for n in range(first, last + 1)
        )
        read = {by_generation[each] for each in counted if each in by_generation}
        if any(step["name"] in ("sql", "tool") for step in trace.steps):
            read |= {location for location, owner in current if owner in (trace.owner, TEAM)}
        for number, location in enumerate(sorted(named.keys() | read)):
            source = current.get((location, trace.owner)) or current.get((location, TEAM))
            is_lost = source is None or source.updated[:19] > trace.time[:19]
            if location in named or not is_lost:
                values = {"generation": -1 - number if source is None or is_lost else source.generation}
                values |= {"location": location, "owner": trace.owner, "quotes": [], "is_due": is_lost}
                connection.execute(insert(origins).values(trace=name, is_counted=named.get(location, False), **values))


def _places(value: Any) -> Iterator[tuple[str, bool]]:
    """Each source that steps name, and whether the reply rests on it."""
    if isinstance(value, dict):
        if isinstance(value.get("source"), str) and "excerpt" in value:
            yield value["source"], value.get("verdict") == "used"
        if value.get("name") == "query":
            yield from ((each, True) for each in value.get("sources", ()))
        value = list(value.values())
    for part in value if isinstance(value, list) else ():
        yield from _places(part)


def _rewrite_queries(connection: Connection) -> None:
    """A query becomes a tree. Of a stored one only the rows that it matched are ever asked for, so it counts those."""
    for name in connection.scalars(select(traces.c.id)).all():
        steps = connection.scalar(select(traces.c.steps).where(traces.c.id == name)) or []
        queries = [each for each in steps if each["name"] == "query" and "query" in each]
        for step in queries:
            old = step["query"]
            sides = [[*it.get("where", []), *it.get("among", [])] for it in (old, old.get("versus")) if it]
            either = [{"test": "any", "parts": [{"test": "all", "parts": each} for each in sides]}]
            step["query"] = {"outputs": [{"function": "count"}], "where": either if sides[1:] else sides[0]}
            step["query"] |= {"all_units": True} if old.get("all_units") else {}
        if queries:
            connection.execute(update(traces).where(traces.c.id == name).values(steps=steps))

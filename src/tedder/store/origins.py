"""Which versions of which sources each exchange was made from."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from tedder.core.scope import TEAM, Scope
from tedder.store.database import in_parts
from tedder.store.listings import runs_of
from tedder.store.schema import collections, origin_runs, origins, sources
from tedder.store.source import Source

SHORTEST_RUN = 32

_VISIBLE = select(collections.c.id).where(collections.c.owner.in_(bindparam("owners", expanding=True)))
# The sum keeps SQLite from going through every source of those collections.
_IS_VISIBLE = (sources.c.collection_id + 0).in_(_VISIBLE)
_STILL_VISIBLE = (
    select(sources.c.generation)
    .where(_IS_VISIBLE, sources.c.generation.in_(bindparam("generations", expanding=True)))
    .with_for_update(read=True)
)
_VISIBLE_IN_RUN = select(func.count()).where(
    _IS_VISIBLE, sources.c.generation.between(bindparam("first"), bindparam("last"))
)
_RECORD = insert(origins)


@dataclass
class Origins:
    """What one exchange read of some sources, all by generation."""

    sources: Mapping[int, Source] = field(default_factory=dict)
    read: Set[int] = frozenset()
    quotes: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """What the reply cites."""
    is_counted: bool = False
    """Whether the reply was computed from all of each source that it cites."""

    @cached_property
    def runs(self) -> list[range]:
        """Of those that were read and are not cited."""
        return runs_of(self.read - self.quotes.keys())

    @property
    def keys(self) -> list[str]:
        """For the write that records them. A long run is too many rows to lock one by one."""
        return ["sources"] if any(len(run) >= SHORTEST_RUN for run in self.runs) else []


def read_by(owner: str) -> tuple[str, str]:
    """The owners of the sources that this owner's exchanges read. A guest reads its host's."""
    kind, _, name = owner.partition(":")
    return Scope(name).host.sees if kind == "user" else (owner, TEAM)


def record_origins(connection: Connection, owner: str, trace: str, read: Origins) -> bool:
    """Returns whether any was replaced or taken from the owner while it was being read."""
    own, seen, single = {"trace": trace, "owner": owner}, {"owners": read_by(owner)}, list(read.quotes)
    for run in read.runs:
        ends = {"first": run[0], "last": run[-1]}
        if len(run) >= SHORTEST_RUN and connection.scalar(_VISIBLE_IN_RUN, {**seen, **ends}) == len(run):
            connection.execute(insert(origin_runs), {**own, **ends})
        else:
            single += run
    parts = (connection.scalars(_STILL_VISIBLE, {**seen, "generations": part}) for part in in_parts(single))
    current = {generation for part in parts for generation in part}
    rows = [
        {
            **own,
            "generation": each,
            "location": read.sources[each].location,
            "quotes": read.quotes.get(each, ()),
            "is_counted": read.is_counted and each in read.quotes,
            "is_due": each not in current,
        }
        for each in single
    ]
    if rows:
        connection.execute(_RECORD, rows)
    return len(current) < len(single)


def review_origins(connection: Connection, generation: int | None) -> None:
    """Have the next sweep look at all that was made from a generation. Its source must still point to it."""
    if generation is not None:
        _take_from_runs(connection, generation)
        connection.execute(update(origins).where(origins.c.generation == generation).values(is_due=True))


def locations_read(connection: Connection, trace: str) -> set[str]:
    in_run = sources.c.generation.between(origin_runs.c.first, origin_runs.c.last)
    in_runs = select(sources.c.location).where(origin_runs.c.trace == trace, in_run)
    return set(connection.scalars(select(origins.c.location).where(origins.c.trace == trace).union_all(in_runs)))


def traces_of(connection: Connection, generation: int) -> set[str]:
    """Those that are on record as having read it."""
    in_runs = select(origin_runs.c.trace).where(origin_runs.c.first <= generation, origin_runs.c.last >= generation)
    return set(connection.scalars(select(origins.c.trace).where(origins.c.generation == generation).union_all(in_runs)))


def _take_from_runs(connection: Connection, generation: int) -> None:
    holding = delete(origin_runs).where(origin_runs.c.first <= generation, origin_runs.c.last >= generation)
    if not (runs := connection.execute(holding.returning(origin_runs)).all()):
        return
    location = connection.execute(select(sources.c.location).where(sources.c.generation == generation)).scalar_one()
    row = {"generation": generation, "location": location, "quotes": [], "is_counted": False, "is_due": True}
    connection.execute(insert(origins), [row | {"trace": run.trace, "owner": run.owner} for run in runs])
    sides = (run._asdict() | end for run in runs for end in ({"last": generation - 1}, {"first": generation + 1}))
    if rest := [side for side in sides if side["first"] <= side["last"]]:
        connection.execute(insert(origin_runs), rest)

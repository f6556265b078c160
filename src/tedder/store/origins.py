"""Which versions of which sources each exchange was made from."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from tedder.core.scope import TEAM, Scope
from tedder.store.database import in_parts
from tedder.store.schema import collections, origins, sources


class Origin(NamedTuple):
    generation: int
    location: str
    quotes: Sequence[str] = ()
    """What the reply cites of it."""
    is_counted: bool = False
    """Whether the reply was computed from all of it."""


def read_by(owner: str) -> tuple[str, str]:
    """The owners of the sources that this owner's exchanges read. A guest reads its host's."""
    kind, _, name = owner.partition(":")
    return Scope(name).host.sees if kind == "user" else (owner, TEAM)


def record_origins(connection: Connection, owner: str, trace: str, read: Sequence[Origin]) -> bool:
    """Returns whether any was replaced or taken from the owner while it was being read."""
    visible = select(sources.c.generation).join(collections).where(collections.c.owner.in_(read_by(owner)))
    current = {
        generation
        for part in in_parts([each.generation for each in read])
        for generation in connection.scalars(visible.where(sources.c.generation.in_(part)).with_for_update(read=True))
    }
    rows = [{"trace": trace, "owner": owner, "is_due": it.generation not in current, **it._asdict()} for it in read]
    if rows:
        connection.execute(insert(origins), rows)
    return len(current) < len(read)


def review_origins(connection: Connection, generation: int | None) -> None:
    """Have the next sweep look at all that was made from a generation."""
    connection.execute(update(origins).where(origins.c.generation == generation).values(is_due=True))

"""Related tables, and each one seen together with the rows that it points at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain

import numpy as np

from tedder.core.errors import UsageError
from tedder.tables.cells import identifier
from tedder.tables.labels import has_names, is_unique
from tedder.tables.links import Link, with_reverses
from tedder.tables.table import MISSING, Field, Integers, Path, Table

LONGEST_PATH = 4
MOST_ROUTES = 24


@dataclass(frozen=True, eq=False)
class Route:
    """A way from each row of one table to at most one row of another. So following it never multiplies rows."""

    link: Link
    before: "Route | None" = None

    @property
    def target(self) -> Table:
        return self.link.target

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return (*(self.before.links if self.before else ()), self.link)

    @cached_property
    def path(self) -> Path:
        return tuple(link.name for link in self.links)

    @cached_property
    def rows(self) -> Integers:
        return np.append(self.link.rows, np.int32(MISSING))[self.before.rows] if self.before else self.link.rows

    @cached_property
    def is_same_thing(self) -> bool:
        """Whether it leads to more about the row itself, as from a candidate to that person."""
        is_alone = all(is_unique(link.field) and link.table is not link.target for link in self.links)
        is_named_there = is_alone and not any(link.role for link in self.links) and not has_names(self.links[0].table)
        return is_named_there or all(link.is_reversed for link in self.links)

    @cached_property
    def is_total(self) -> bool:
        """Whether every row arrives somewhere."""
        return all(not (link.rows == MISSING).any() for link in self.links)


class JoinedField(Field):
    """A field of the rows that a route leads to. Its codes are worked out only if a query reads them."""

    def __init__(self, origin: Field, route: Route) -> None:
        vars(self).update({each.name: getattr(origin, each.name) for each in fields(Field) if each.name != "codes"})
        self.path, self.route, self._origin = route.path, route, origin

    @property
    def origin(self) -> Field:
        return self._origin

    @cached_property
    def codes(self) -> Integers:  # type: ignore[override]
        return np.append(self._origin.codes, np.int32(MISSING))[self.route.rows]


class View(Table):
    """A table's own rows, with the fields of all rows that they point at."""

    def __init__(self, base: Table, schema: "Schema") -> None:
        vars(self).update({each.name: getattr(base, each.name) for each in fields(Table)}, derived={})
        self._base, self.schema = base, schema
        self.routes = {route.path: route for route in schema.routes_from(base)}
        joined = [JoinedField(each, route) for route in self.routes.values() for each in route.target.fields]
        self.fields = [*base.fields, *joined]

    @property
    def base(self) -> Table:
        return self._base


class Schema:
    """Tables that lie together, and the links among them."""

    def __init__(self, tables: Sequence[Table], links: Sequence[Link]) -> None:
        self.tables, self.links = list(tables), with_reverses(links)
        self._views: dict[Table, Table] = {}

    def view(self, table: Table) -> Table:
        """A table that no link touches stays as it is."""
        if table not in self._views:
            is_linked = any(table in (link.table, link.target) for link in self.links)
            self._views.setdefault(table, View(table, self) if is_linked else table)
        return self._views[table]

    def named(self, name: str) -> Table:
        """By its name, or else as SQL spells that."""
        spelt = (each for each in self.tables if identifier(each.name) == identifier(name))
        if (table := next(chain((each for each in self.tables if each.name == name), spelt), None)) is None:
            raise UsageError(f"No related table is called {name!r}. There are {[each.name for each in self.tables]}.")
        return self.view(table)

    def routes_from(self, table: Table) -> list[Route]:
        """The shortest first."""
        found: list[Route] = []
        last = [Route(link) for link in self.links if link.table is table]
        while last and len(found) < MOST_ROUTES and len(last[0].links) <= LONGEST_PATH:
            found += last
            last = [longer for route in last for longer in self._longer(route)]
        return found[:MOST_ROUTES]

    def _longer(self, route: Route) -> Iterator[Route]:
        seen = {link.table for link in route.links}
        if route.link.table is not route.target:  # A manager's office is not asked for by way of the manager.
            onward = (link for link in self.links if link.table is route.target)
            yield from (Route(link, route) for link in onward if link.target not in seen)


def is_related(table: Table) -> bool:
    """Whether any link touches it."""
    return hasattr(table, "schema")


def routes_of(table: Table) -> dict[Path, Route]:
    return getattr(table, "routes", {})


def route_at(table: Table, path: Path) -> Route:
    if (route := routes_of(table).get(path)) is None:
        raise UsageError(f"{table.name} has no links {list(path)}. It has {[list(each) for each in routes_of(table)]}.")
    return route


def table_at(table: Table, path: Path) -> Table:
    """The view of the table that a path leads to."""
    return schema_of(table).view(route_at(table, path).target) if path else table


def schema_of(table: Table) -> Schema:
    return getattr(table, "schema", None) or Schema([table], [])

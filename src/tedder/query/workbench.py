"""What a user can do with the visible tables besides asking: look, rename, link, export and query."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import PurePath

from tedder.core import advice
from tedder.core.answer import ResultTable
from tedder.core.errors import UsageError
from tedder.core.trace import Step
from tedder.models.local import LocalModels
from tedder.query.description import heading
from tedder.query.executor import run
from tedder.query.mentions import find_mentions
from tedder.query.sql import Own, listed, names_in, run_sql
from tedder.query.tree import ROW, Query
from tedder.store.snapshot import Snapshot
from tedder.store.source import Selection
from tedder.tables.annotations import Change, Definition, StatedLink, adding, in_force
from tedder.tables.catalog import Catalog
from tedder.tables.cells import field_by_column, identifier, told_apart
from tedder.tables.export import PLACE, Rows, rows_of
from tedder.tables.labels import is_unique
from tedder.tables.links import Link
from tedder.tables.overview import TableOverview, key_of, overview
from tedder.tables.renames import new_rename, stored_renames, to_stored
from tedder.tables.table import MISSING, Field, Table

LONGEST_NAME = 60


class Workbench:
    def __init__(
        self, snapshot: Snapshot, catalog: Catalog, models: LocalModels, only: list[Table] | None = None
    ) -> None:
        self._only = only
        self._snapshot = snapshot
        self._catalog = catalog
        self._models = models

    def overviews(self, name: str | None) -> list[TableOverview]:
        tables = self._tables if name is None else self._called(name)
        self._name_fields(tables.values())
        ids = {table: handle for handle, table in self._tables.items()}
        defined = in_force(Definition, self._snapshot.sources.values())

        def definitions(table: Table) -> list[Definition]:
            return [it for it, held in defined.items() if it.table == table.name and held.intersection(table.sources)]

        return [
            overview(it, self._catalog.schema_of(self._snapshot, it), ids, definitions(it)) for it in tables.values()
        ]

    def table(self, name: str) -> Table:
        return self._one(name)[1]

    def view(self, name: str) -> Table:
        """The table with those that it points at."""
        return self._catalog.view_of(self._snapshot, self.table(name))

    def id_of(self, table: Table) -> str:
        if self._catalog.has_one_table_called(self._snapshot, table):
            return _ids([table])[0]
        return next((handle for handle, each in self._tables.items() if each is table), _ids([table])[0])

    def rows(self, name: str) -> Rows:
        return rows_of(self.table(name))

    def sql(
        self,
        statement: str,
        limit: int,
        seconds: float,
        views: Mapping[str, Callable[[], Rows]] | None = None,
        own: Own | None = None,
    ) -> Rows:
        """``views`` are further tables, made only if named. A file's table of the same name comes first."""
        named = names_in(statement)
        tables = {handle: table for handle, table in self._tables.items() if handle in named}
        self._name_fields(tables.values())
        plain = {name: make() for name, make in (views or {}).items() if name in named - tables.keys()}
        return run_sql(statement, tables, self._tables.keys(), limit, seconds, plain, own)

    def plan_rename(self, name: str, old: str, new: str) -> tuple[str, set[str], Change]:
        """The table's id, its sources, and what is to become of the renames that each has stored."""
        handle, table = self._one(name)
        field, new = _field_called(table, old), " ".join(new.split())
        if not identifier(new) or len(new) > LONGEST_NAME or not new.isprintable():
            raise UsageError(f"{new[:100]!r} cannot name a field. Use a word or two, up to {LONGEST_NAME} characters.")
        if any(identifier(other.name) == identifier(new) for other in table.fields if other is not field):
            raise UsageError(f"{handle} has a field {new!r} already. Rename that first, or choose another name.")
        earlier = self._catalog.rename_of(self._snapshot, field)
        rename = earlier._replace(name=new) if earlier else new_rename(table, field, new)

        def change(stored: str | None) -> str:
            others = (each for each in stored_renames(stored) if each not in (earlier, rename))
            return to_stored([*others, rename], stored)

        return handle, set(table.sources), change

    def plan_link(self, name: str, field: str, to: str, key: str | None) -> tuple[str, set[str], Change]:
        """Like ``plan_rename``. Both ends store the link, so that it is private if either is."""
        (handle, table), (other, target) = self._one(name), self._one(to)
        own = _field_called(table, field)
        theirs = _field_called(target, key) if key else key_of(target, self._catalog.schema_of(self._snapshot, target))
        if theirs is None:
            raise UsageError(f"{other} has no plain key. Name one of {listed(each.name for each in target.fields)}.")
        if theirs is own:
            raise UsageError(f"{own.name} cannot point at itself. Name the table and key that it points at.")
        if not is_unique(theirs):
            raise UsageError(f"{theirs.name} is no key of {other}: it repeats or is missing. Link the other way round?")
        joined = {it for end in (table, target) for it in self._catalog.schema_of(self._snapshot, end).tables}
        if any(sum(each.name == end.name for each in joined) > 1 for end in (table, target)):
            raise UsageError(f"Linking {handle} to {other} would join two tables of one name. Rename a file first.")
        link = Link(table, own, target, theirs, "user", own.name)
        if not (link.rows != MISSING).any():
            raise UsageError(f"No value of {own.name} is among the {theirs.name} of {other}. Check both fields.")
        return handle, *_stating(link, theirs.name)

    def plan_unlink(self, name: str, field: str) -> tuple[str, set[str], Change]:
        handle, table = self._one(name)
        own, links = _field_called(table, field), self._catalog.schema_of(self._snapshot, table).links
        if not (link := next((each for each in links if each.field is own and not each.is_reversed), None)):
            raise UsageError(f"{own.name} of {handle} is no link. {advice.SEE_LINKS.format(handle)}")
        return handle, *_stating(link, None)

    def matched(self, step: Step, is_whole: bool) -> Rows:
        """The rows or places behind a step of a trace. ``is_whole``: none of its sources has changed."""
        if step["name"] == "scan":
            visible = {source.location for source in self._snapshot.sources.values()}
            return Rows(list(PLACE), [tuple(place) for place in step["places"] if place[0] in visible])
        return self._mentioned(step, is_whole) if step["name"] == "mentions" else self._queried(step)

    def _mentioned(self, step: Step, is_whole: bool) -> Rows:
        found = find_mentions(self._snapshot, step["phrase"], step["literal"])
        notes = [f"Some may be missing, because {found.doubt}."] if found.doubt else []
        notes += [] if is_whole else ["Sources that have changed or gone since the answer are left out."]
        within = set(step.get("within", found.by_source))
        others = (place for each in step.get("others", ()) for place in find_mentions(self._snapshot, *each).places)
        places = (each for each in (*found.places, *others) if each.source in within)
        return Rows(["written", *PLACE], [(p.written, p.source, p.page, p.line, p.quote) for p in places], notes)

    def result(self, step: Step) -> Rows:
        """The whole result of a trace's query."""
        _, view, query = self._query_of(step)
        result = run(view, query)
        names = [heading(view, each) for each in result.expressions]
        table = ResultTable(names, result.cells(), [each.unit for each in result.fields])
        return Rows(table.headings(), list(map(tuple, table.rows)))

    def _queried(self, step: Step) -> Rows:
        table, view, query = self._query_of(step)
        return rows_of(table, run(view, query).rows)

    def _query_of(self, step: Step) -> tuple[Table, Table, Query]:
        """Its table, that table's view, and the query."""
        tables = [table for source in step["sources"][:1] for table in self._catalog.tables_of(self._snapshot, source)]
        same = [table for table in tables if (table.name, len(table)) == (step["table"], step["size"])]
        if not same:
            raise UsageError(f"The table {step['table']} has changed or gone since that answer. Ask again.")
        self._name_fields(same[:1])
        query, view = Query.from_json(step["query"]), self._catalog.view_of(self._snapshot, same[0])
        names = {ROW, *(name for field in view.fields for name in (field.name, *field.aliases))}
        if lost := {column.field for column in query.columns()} - names:
            raise UsageError(f"The table {step['table']} no longer has a field {min(lost)!r}. Ask again.")
        return same[0], view, query

    @cached_property
    def _tables(self) -> dict[str, Table]:
        """By id."""
        tables = self._catalog.tables(self._snapshot) if self._only is None else self._only
        return dict(zip(_ids(tables), tables, strict=True))

    def _called(self, name: str) -> dict[str, Table]:
        """By id, or else by name, or else by source."""
        if name in self._tables:
            return {name: self._tables[name]}
        found = {key: table for key, table in self._tables.items() if identifier(table.name) == identifier(name)}
        if not found:
            sources = {each.location for each in Selection([name]).pick(list(self._snapshot.sources.values()))}
            found = {key: table for key, table in self._tables.items() if sources.intersection(table.sources)}
        if not found:
            others = f"The tables are {listed(self._tables)}." if self._tables else "No source holds one."
            raise UsageError(f"There is no table {name!r}. {others}")
        return found

    def _one(self, name: str) -> tuple[str, Table]:
        found = self._called(name)
        if len(found) > 1:
            raise UsageError(f"{name} could be {listed(found)}. Name one of them; {advice.SEE_TABLES}")
        self._name_fields(found.values())
        return next(iter(found.items()))

    def _name_fields(self, tables: Iterable[Table]) -> None:
        for table in tables:
            if any(field.named_by == "nothing" for field in table.fields):
                from tedder.tables.field_names import name_fields

                name_fields(table, self._models.embedder())


def _ids(tables: list[Table]) -> list[str]:
    """Tables of one name are told apart by their folders, or else by their files' endings."""
    namesakes: dict[str, list[Table]] = defaultdict(list)
    for table in tables:
        namesakes[identifier(table.name)].append(table)
    names = {table: table.name for table in tables}
    for same in namesakes.values():
        paths = {table: PurePath(table.sources[0]) for table in same if len(same) > 1}
        if len({path.parent.name for path in paths.values()}) > 1:
            names |= {table: f"{path.parent.name} {table.name}" for table, path in paths.items()}
        elif len({path.suffix for path in paths.values()}) > 1:
            names |= {table: f"{table.name} {path.suffix}" for table, path in paths.items()}
    # SQLite keeps names that start so for itself.
    return told_apart(identifier(names[table]).replace("sqlite_", "sqlite") or "data" for table in tables)


def _stating(link: Link, key: str | None) -> tuple[set[str], Change]:
    table, target = link.table, link.target
    stated = StatedLink(table.name, table.sources[0], link.field.name, target.name, target.sources[0], key, time.time())
    return {*table.sources, *target.sources}, adding(stated)


def _field_called(table: Table, name: str) -> Field:
    exact = next((field for field in table.fields if field.name == name), None)
    if found := exact or field_by_column(table.fields, name):
        return found
    raise UsageError(f"{table.name} has no field {name!r}. It has {listed(field.name for field in table.fields)}.")

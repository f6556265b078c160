"""The part of the API that works on tables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tedder.app.home import Home, Names, Tags, flat
from tedder.core.errors import UsageError
from tedder.knowledge.library import Place
from tedder.knowledge.rights import require_right
from tedder.message.definitions import stated
from tedder.query.definitions import definitions_of, understood
from tedder.query.sql import MOST_ROWS, SECONDS, listed
from tedder.query.workbench import Workbench
from tedder.store.source import Selection
from tedder.tables.annotations import Change, Definition, adding, in_force, removing, term_words
from tedder.tables.export import Rows, format_of, save_rows
from tedder.tables.overview import TableOverview
from tedder.tools.views import views_of


class Tables(Home):
    def tables(
        self, name: str | None = None, *, within: Names = (), tags: Tags = (), collection: str | None = None
    ) -> list[TableOverview]:
        """The tables found in the visible sources; with a name, that table or those of that source."""
        with self._workbench(within, tags, collection) as workbench:
            return workbench.overviews(name)

    def tables_of(self, source_id: int) -> list[TableOverview]:
        with self._snapshot(Selection(ids=frozenset([source_id]))) as snapshot:
            return Workbench(snapshot, self._catalog, self._models).overviews(None)

    def rename_field(
        self, table: str, field: str, new: str, *, within: Names = (), tags: Tags = (), collection: str | None = None
    ) -> TableOverview:
        """Name a field, for all who see its sources. The name outlasts edits to them."""
        with self._workbench(within, tags, collection) as workbench:
            handle, locations, change = workbench.plan_rename(table, field, new)
        self._annotate(locations, change)
        return self.tables(handle, within=within, tags=tags, collection=collection)[0]

    def link(
        self,
        table: str,
        field: str,
        target: str,
        key: str | None = None,
        *,
        within: Names = (),
        tags: Tags = (),
        collection: str | None = None,
    ) -> TableOverview:
        """Say that a field holds the keys of a table, in place of any link that it had."""
        with self._workbench(within, tags, collection) as workbench:
            handle, locations, change = workbench.plan_link(table, field, target, key)
        self._annotate(locations, change)
        return self.tables(handle, within=within, tags=tags, collection=collection)[0]

    def unlink(
        self, table: str, field: str, *, within: Names = (), tags: Tags = (), collection: str | None = None
    ) -> TableOverview:
        """Say that a field is no link, whether its link was found or stated."""
        with self._workbench(within, tags, collection) as workbench:
            handle, locations, change = workbench.plan_unlink(table, field)
        self._annotate(locations, change)
        return self.tables(handle, within=within, tags=tags, collection=collection)[0]

    def define(
        self, term: str, meaning: str, *, within: Names = (), tags: Tags = (), collection: str | None = None
    ) -> Definition:
        """Let a term stand for some words in questions, for all who see the tables that they are understood on."""
        with self._snapshot(Selection(flat(within), flat(tags), collection)) as snapshot:
            today = self.schedule.now().date()
            found = understood(stated(term, meaning), self.scope.user, snapshot, self._catalog, today)
        self._annotate(found.locations, adding(found.definition))
        return found.definition

    def definitions(self, *, within: Names = (), tags: Tags = (), collection: str | None = None) -> list[Definition]:
        with self._snapshot(Selection(flat(within), flat(tags), collection)) as snapshot:
            return definitions_of(snapshot)

    def undefine(self, term: str, *, within: Names = (), tags: Tags = (), collection: str | None = None) -> Definition:
        """Remove a definition, for all who saw it."""
        with self._snapshot(Selection(flat(within), flat(tags), collection)) as snapshot:
            held = in_force(Definition, snapshot.sources.values())
        if not (found := next((each for each in held if each.subject == term_words(term)), None)):
            others = f"The terms are {listed(each.term for each in held)}." if held else "Nothing is."
            raise UsageError(f"{term!r} is not defined. {others}")
        visible = self.files()
        for location in held[found]:
            require_right(self.is_admin, {location}, visible)
        for location in held[found]:  # One by one, since some may have been shared or made private since.
            self._store.sources.change_renames(self.scope, {location}, removing(found))
        return found

    def export(
        self,
        table: str,
        path: Place | None = None,
        *,
        format: str | None = None,
        overwrite: bool = False,
        within: Names = (),
        tags: Tags = (),
        collection: str | None = None,
    ) -> Rows:
        """A table's rows. With a path, they are also written there as CSV or JSON Lines."""
        file = None if path is None else Path(os.path.expanduser(path))  # noqa: PTH111
        chosen = format_of(file, format)
        with self._workbench(within, tags, collection) as workbench:
            rows = workbench.rows(table)
        if file is not None:
            save_rows(rows, file, chosen, overwrite)
        return rows

    def sql(
        self,
        statement: str,
        *,
        limit: int = MOST_ROWS,
        seconds: float = SECONDS,
        within: Names = (),
        tags: Tags = (),
        collection: str | None = None,
    ) -> Rows:
        """Run one SELECT on a private copy of the visible tables, and of the views such as ``memories``."""
        self.settle()
        with self._workbench(within, tags, collection) as workbench:
            return workbench.sql(statement, limit, seconds, views_of(self._store, self.scope))

    def _annotate(self, locations: set[str], change: Change) -> None:
        require_right(self.is_admin, locations, self.files())
        self._store.sources.change_renames(self.scope, locations, change)

    @contextmanager
    def _workbench(self, within: Names, tags: Tags, collection: str | None) -> Iterator[Workbench]:
        with self._snapshot(Selection(flat(within), flat(tags), collection)) as snapshot:
            yield Workbench(snapshot, self._catalog, self._models)

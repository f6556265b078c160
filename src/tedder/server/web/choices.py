"""The sources and tables that a question may be kept to, by names that a person can read."""

import os
from collections import Counter
from collections.abc import Sequence

from tedder.app import Tedder
from tedder.core.errors import UsageError
from tedder.core.scope import TEAM
from tedder.knowledge.copies import stand_ins
from tedder.server.tasks import file_id
from tedder.server.web.tasks import PAGE, Json
from tedder.store.source import OF_A_THREAD, Selection, Source, file_name
from tedder.tables.overview import TableOverview

TABLE = "table "


def readable(tedder: Tedder) -> list[Source]:
    """Those that answer: read, and not set aside for a copy."""
    read = [each for each in tedder.files() if each.generation and not each.collection.startswith(OF_A_THREAD)]
    aside = stand_ins(tedder.objects, read)
    return [each for each in read if each.id not in aside]


def sources(tedder: Tedder, search: str) -> Json:
    named = _by_name(readable(tedder)).items()
    return _page([{"name": name, "about": "The team's" if each.owner == TEAM else ""} for name, each in named], search)


def tables(tedder: Tedder, _: object, search: str) -> Json:
    def about(table: TableOverview) -> str:
        place = file_name(table.sources[0]) if len(table.sources) == 1 else f"{len(table.sources):,} files"
        return f"{table.rows:,} {'row' if table.rows == 1 else 'rows'} in {place}"

    return _page([{"name": TABLE + each.id, "about": about(each)} for each in _tables(tedder)], search)


def as_within(tedder: Tedder, chosen: Sequence[str]) -> list[str]:
    """As ``--in`` takes them. Each is a name from these lists, or else a table's name or a path's end."""
    if not chosen:
        return []
    visible, within = readable(tedder), []
    named, namesakes = _by_name(visible), Counter(each.name for each in visible)

    def place(source: Source) -> str:
        """A file goes by its name if it can, so that a case made from the answer outlasts a new upload."""
        is_plain = namesakes[source.name] == 1 and Selection([source.name]).pick([source])
        return source.name if is_plain else source.location

    for name in chosen:
        found = [named[name]] if name in named else [each for each in visible if _is_called(each, name)]
        places = list(map(place, found))
        for table in () if found else _tables(tedder):
            if name in (TABLE + table.id, table.id, table.name):
                locations = set(table.sources)
                own = [each for each in visible if each.location in locations]
                is_one_of_many = any((each.tables or 0) > 1 for each in own)
                places += [f"{place(each)}#{table.name}" if is_one_of_many else place(each) for each in own]
        if not places:
            raise UsageError(f"“{name}” is no longer among your sources. Choose again, or ask all of them.")
        within += places
    return list(dict.fromkeys(within))


def _is_called(source: Source, name: str) -> bool:
    """Unlike ``--in``, this never looks at the server's folders."""
    return name in (source.name, file_id(source)) or f"/{source.location}".replace(os.sep, "/").endswith(f"/{name}")


def _tables(tedder: Tedder) -> list[TableOverview]:
    locations = {each.location for each in readable(tedder)}
    return [each for each in tedder.tables() if locations.issuperset(each.sources)]


def _by_name(visible: list[Source]) -> dict[str, Source]:
    counts = Counter(each.name for each in visible)
    return {each.name if counts[each.name] == 1 else f"{each.name} (no. {each.id})": each for each in visible}


def _page(choices: list[Json], search: str) -> Json:
    found = [each for each in choices if search.strip().casefold() in f"{each['name']} {each['about']}".casefold()]
    return {"choices": sorted(found, key=lambda each: each["name"].casefold())[:PAGE], "total": len(found)}

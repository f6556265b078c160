"""The tables that a snapshot can see, loaded when needed and kept for the next question."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from tedder.core.errors import UsageError
from tedder.store.listings import digest_of
from tedder.store.outline import Outline
from tedder.store.snapshot import Snapshot, once_per_listing
from tedder.store.source import Source, file_name
from tedder.tables.cells import identifier
from tedder.tables.gaps import distinct_sources, expected_of, failed_sources, gap_for, unread_sources
from tedder.tables.groups import Group, make_groups, series_key
from tedder.tables.links import find_links
from tedder.tables.namesakes import note_namesakes, with_namesakes
from tedder.tables.ranker import Profile, Profiles, Ranker
from tedder.tables.renames import Rename, apply_renames, stored_renames
from tedder.tables.schema import Schema
from tedder.tables.shortlist import holds_records, is_contents, kind_asked_for, named_in
from tedder.tables.stated_links import corrected, corrections
from tedder.tables.storage import unpack
from tedder.tables.stored_blocks import stored_blocks
from tedder.tables.table import Field, Table
from tedder.text.packed import Texts

CACHED_BYTES = 400_000_000
CACHED_GROUPS = 50_000
FOLDERS_TRIED = 4
"""For one question. Only reading a folder shows whether it is a table."""
FILES_SAMPLED = 60
MOST_RELATED = 60
"""A folder with more tables of records is not searched for links."""
_RELATED = ("table", "json")

T = TypeVar("T")


class _Rivals:
    """Groups, laid out for ranking."""

    def __init__(self, groups: list[Group], of_records: set[Group]) -> None:
        self.groups, self.profiles = groups, Profiles([group.profile for group in groups])
        self.sizes = np.array([group.size for group in groups], np.int64)
        self.hold_records = np.array([group in of_records for group in groups], np.bool_)


@dataclass
class _Survey:
    """What one set of sources holds."""

    groups: list[Group]
    outlines: dict[int, list[Outline]]
    unread: list[Source]
    of_records: set[Group] = field(default_factory=set)
    records_in: dict[str, list[Group]] = field(default_factory=dict)
    """The same, by folder."""
    keys: dict[Group, bytes] = field(default_factory=dict)
    """Under which each group's tables are kept."""

    @cached_property
    def folders(self) -> int:
        return sum(bool(group.folder) for group in self.groups)

    @cached_property
    def rivals(self) -> _Rivals:
        return _Rivals(self.groups, self.of_records)


@dataclass
class _Loaded:
    tables: list[Table]
    profiles: list[Profile]
    without_rows: list[str] = field(default_factory=list)
    """The locations of files that were passed over, and may have rows all the same."""
    renamed: dict[Field, Rename] = field(default_factory=dict)


class _Cache(Generic[T]):
    """Keeps what was used last, up to a total weight, and always the very last."""

    def __init__(self, capacity: int, weigh: Callable[[T], int]) -> None:
        self._room = capacity
        self._weigh = weigh
        self._kept: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key][0]
        made = make()  # Outside the lock, so that one large table holds up nobody else.
        weight = self._weigh(made)
        with self._lock:
            if key not in self._kept:
                self._kept[key] = (made, weight)
                self._room -= weight
            made = self._kept[key][0]
            while self._room < 0 and len(self._kept) > 1:
                self._room += self._kept.popitem(last=False)[1][1]
        return made


class Catalog:
    """Every key holds the generations that it stands for, so one user's tables never reach another."""

    def __init__(self) -> None:
        self._surveys = _Cache[_Survey](CACHED_GROUPS, lambda survey: 100 + len(survey.groups))
        self._loaded = _Cache[_Loaded](CACHED_BYTES, lambda loaded: 1000 + sum(map(_weight, loaded.tables)))
        self._schemas = _Cache[Schema](CACHED_BYTES, lambda schema: sum(map(_weight, schema.tables)))

    def schema_of(self, snapshot: Snapshot, table: Table) -> Schema:
        """The tables of the data files in its folder, if it is one of them, and those that users link to them."""
        stated = list(corrections(snapshot.listing.annotated, partial(self.tables_of, snapshot)))
        families = [self._family(snapshot, table)]
        for family in families:  # It grows.
            for ends in ((each.table, each.target) for each in stated if each.table in family or each.target in family):
                for end in ends:
                    if end is not None and not any(end in each for each in families):
                        families.append(self._family(snapshot, end))
        tables = sorted((each for family in families for each in family), key=lambda each: (each.name, each.sources))
        own = tuple(each for each in stated if each.table in tables)
        if len(tables) == 1 and not own:
            return Schema(tables, [])

        def linked() -> Schema:
            found = (link for family in families if len(family) > 1 for link in find_links(family))
            return Schema(tables, corrected(found, own))

        return self._schemas.get((tuple(tables), own), linked)

    def _family(self, snapshot: Snapshot, table: Table) -> tuple[Table, ...]:
        survey, folder = self._surveyed(snapshot), _folder(table.sources[0])
        groups = survey.records_in.get(folder, [])
        if table.layout not in _RELATED or len(groups) > MOST_RELATED:
            return (table,)
        loaded = (each for group in groups for each in self._load(snapshot, survey, group).tables)
        family = tuple(sorted((each for each in loaded if each.layout in _RELATED), key=lambda each: each.name))
        return family if table in family else (table,)

    def view_of(self, snapshot: Snapshot, table: Table) -> Table:
        return self.schema_of(snapshot, table).view(table)

    def has_one_table_called(self, snapshot: Snapshot, table: Table) -> bool:
        """Whether its name alone can be its id, as far as can be told without loading the others."""
        survey, own = self._surveyed(snapshot), set(table.sources)
        others = (each for n, each in survey.outlines.items() if snapshot.sources[n].location not in own)
        alike = [
            it for each in survey.outlines.values() for it in each if identifier(it.name) == identifier(table.name)
        ]
        return len(alike) <= len(own) and not any(it in alike for each in others for it in each)

    def tables(self, snapshot: Snapshot) -> list[Table]:
        """Every visible table."""
        survey = self._surveyed(snapshot)
        return [table for group in survey.groups for table in self._load(snapshot, survey, group).tables]

    def candidates(self, snapshot: Snapshot, question: str, limit: int) -> list[Table]:
        """All the tables if there are at most ``limit``, and otherwise the likeliest for this question.

        Files of records keep half of the places, so that the many small tables of manuals cannot crowd them out.
        """
        if snapshot.chosen_tables:
            chosen = self._chosen(snapshot)
            others = (each for each in self._likeliest(snapshot, question, limit) if each not in chosen)
            return [*chosen, *(each for each in others if snapshot.chosen_tables.keys().isdisjoint(each.sources))]
        return self._likeliest(snapshot, question, limit)

    def _chosen(self, snapshot: Snapshot) -> list[Table]:
        chosen = []
        for location, names in snapshot.chosen_tables.items():
            own = self.tables_of(snapshot, location)
            for name in sorted(names):
                if not (found := [each for each in own if identifier(each.name) == identifier(name)]):
                    held = f"It has: {', '.join(each.name for each in own)}." if own else "It has no tables."
                    raise UsageError(f"{file_name(location)} has no table called {name!r}. {held}")
                chosen += found
        return list(dict.fromkeys(chosen))

    def _likeliest(self, snapshot: Snapshot, question: str, limit: int) -> list[Table]:
        survey = self._surveyed(snapshot)
        is_few = max(survey.folders, len(survey.groups) - survey.folders) <= limit
        if is_few and len(tables := self.tables(snapshot)) <= limit:
            return [table for table in tables if not is_contents(table)]
        named = named_in(question, survey.groups, snapshot)
        rivals = _Rivals(named, survey.of_records) if named else survey.rivals
        ranker = Ranker(question, snapshot, rivals.profiles)
        order = np.lexsort((-rivals.sizes, -ranker.scores))

        def ranked(numbers: NDArray[np.intp]) -> Iterator[tuple[float, Group]]:
            return ((float(ranker.scores[n]), rivals.groups[n]) for n in numbers)

        best = self._best(snapshot, survey, ranker, ranked(order), limit)
        is_of_kind = kind_asked_for(question, snapshot.sources)
        of_records = (pair for pair in ranked(order[rivals.hold_records[order]]) if pair[0] or is_of_kind(pair[1]))
        kept = self._best(snapshot, survey, ranker, of_records, max(1, limit // 2))
        others = [table for table in best if table not in kept][: limit - len(kept)]
        return [table for table in dict.fromkeys(best + kept) if table in kept or table in others]

    def _best(
        self, snapshot: Snapshot, survey: _Survey, ranker: Ranker, ranked: Iterable[tuple[float, Group]], limit: int
    ) -> list[Table]:
        best: list[tuple[float, Table]] = []
        tried = opened = 0
        for score, group in ranked:
            # No table scores more than its group.
            if opened == 3 * limit or (len(best) == limit and best[-1][0] >= score):
                break
            if group.folder and (tried == FOLDERS_TRIED or not score):
                continue
            tried, opened = tried + bool(group.folder), opened + (not group.folder)
            loaded = self._load(snapshot, survey, group)
            scored = zip(ranker.score(loaded.profiles), loaded.tables, strict=True)
            best += (pair for pair in scored if not is_contents(pair[1]))
            best = sorted(best, key=lambda pair: (-pair[0], -len(pair[1])))[:limit]
        return [table for _, table in best]

    def tables_of(self, snapshot: Snapshot, location: str) -> list[Table]:
        """The tables that one source has a part in."""
        survey = self._surveyed(snapshot)
        own = {source.generation for source in snapshot.listing.at([location])}
        groups = (group for group in survey.groups if own.intersection(group.generations + group.passed_over))
        loaded = (self._load(snapshot, survey, group) for group in groups)
        return [table for each in loaded for table in each.tables if location in table.sources]

    def rename_of(self, snapshot: Snapshot, field: Field) -> Rename | None:
        """The stored rename that gave a field its name."""
        survey = self._surveyed(snapshot)
        renamed = (self._load(snapshot, survey, group).renamed for group in survey.groups if group.renames)
        return next((each[field] for each in renamed if field in each), None)

    def _surveyed(self, snapshot: Snapshot) -> _Survey:
        return self._surveys.get(_survey_key(snapshot), lambda: _survey(snapshot))

    def _load(self, snapshot: Snapshot, survey: _Survey, group: Group) -> _Loaded:
        generations = group.generations + group.passed_over
        if (key := survey.keys.get(group)) is None:
            unread = tuple((source.id, source.state, source.generation) for source in survey.unread)
            locations = tuple(snapshot.sources[each].location for each in generations)
            key = survey.keys[group] = digest_of([(group, locations, unread)])
        loaded = self._loaded.get(key, lambda: _load(snapshot, survey, group))
        snapshot.read.update(generations if loaded.tables else ())
        return loaded


@once_per_listing
def _survey_key(snapshot: Snapshot) -> bytes:
    return digest_of((s.id, s.generation, s.location, s.state, s.root, s.renames) for s in snapshot.listing.sources)


def _survey(snapshot: Snapshot) -> _Survey:
    sources = distinct_sources(snapshot)
    tabled = [generation for generation, source in sources.items() if source.tables]
    outlines = snapshot.outlines(tabled) if tabled else {}
    failed = failed_sources(snapshot)
    groups = with_namesakes(make_groups(sources, failed, outlines), sources, outlines)
    survey = _Survey(groups, outlines, unread_sources(sources.values(), failed))
    for group in (each for each in groups if each.parts):
        generation, position = group.parts[0]
        if holds_records(group, outlines[generation][position], sources[generation]):
            survey.of_records.add(group)
            survey.records_in.setdefault(_folder(sources[group.generations[0]].location), []).append(group)
    return survey


def _load(snapshot: Snapshot, survey: _Survey, group: Group) -> _Loaded:
    sources = {snapshot.sources[n].location: snapshot.sources[n] for n in group.generations + group.passed_over}
    loaded = _folder_tables(snapshot, group) if group.folder else _stored_tables(snapshot, survey, group)
    for table in loaded.tables:
        own = [sources[location] for location in table.sources]
        without_rows = expected_of((sources[each] for each in loaded.without_rows), own, table.layout)
        table.doubt = gap_for(table, own, survey.unread) or table.doubt or group.doubt or _no_rows_in(without_rows)
        note_namesakes(table, group)
        if group.renames:
            stored = dict.fromkeys(source.renames for source in own)
            others = {outline.name for source in own for outline in survey.outlines.get(source.generation or 0, ())}
            renames = [rename for each in stored for rename in stored_renames(each)]
            loaded.renamed |= apply_renames(table, renames, others if len(own) == 1 else set())
    return loaded


def _no_rows_in(sources: list[Source]) -> str | None:
    more = f" and {len(sources) - 1:,} more" if len(sources) > 1 else ""
    return f"no rows were found in {sources[0].name}{more}, which may belong to it" if sources else None


def _stored_tables(snapshot: Snapshot, survey: _Survey, group: Group) -> _Loaded:
    packed = snapshot.packed_tables(group.parts)
    profiles: dict[Table, Profile] = {}
    for generation, position in group.parts:
        table = unpack(packed.pop((generation, position)))
        table.sources = [snapshot.sources[generation].location]
        profiles[table] = Profile(
            (generation,), f" {survey.outlines[generation][position].terms} ", group.profile.labels
        )
    short = _short_parts(snapshot, group, list(profiles)) if group.passed_over else {}
    tables = [*profiles, *filter(None, short.values())]
    if len({table.sources[0] for table in tables}) > 1:
        from tedder.tables.finders.union import combine

        tables = combine(tables)
    without_rows = [place for n in group.passed_over if (place := snapshot.sources[n].location) not in short]
    return _Loaded(tables, [profiles.get(table, group.profile) for table in tables], without_rows)


def _short_parts(snapshot: Snapshot, group: Group, tables: list[Table]) -> dict[str, Table | None]:
    """What the files that showed no table hold, each read by the example of the largest table of its series."""
    from tedder.tables.finders.short_parts import read_short

    sources = {snapshot.sources[n].location: snapshot.sources[n] for n in group.generations}
    by_size = sorted(tables, key=lambda table: (table.layout != "json" or not table.about, len(table)))
    models = {series_key(sources[table.sources[0]]): table for table in by_size}
    waiting: dict[Table, list[Source]] = defaultdict(list)
    for source in (snapshot.sources[n] for n in group.passed_over):
        model = models[series_key(source)]
        if expected_of([source], [sources[model.sources[0]]], model.layout):
            waiting[model].append(source)
    found: dict[str, Table | None] = {}
    for model, own in waiting.items():
        example = sources[model.sources[0]].generation or 0
        blocks = stored_blocks(snapshot, [example, *(each.generation or 0 for each in own)])
        files = {each.location: blocks[each.generation] for each in own if each.generation in blocks}
        found |= read_short(model, blocks.get(example, []), files)
    return found


def _folder_tables(snapshot: Snapshot, group: Group) -> _Loaded:
    from tedder.tables.finders.siblings import find_in_files

    def find(generations: tuple[int, ...]) -> list[Table]:
        blocks = stored_blocks(snapshot, generations)
        files = [(snapshot.sources[each].location, blocks.get(each, [])) for each in generations]
        return find_in_files(group.folder, files)

    step = len(group.generations) // FILES_SAMPLED
    tables = find(group.generations) if step < 3 or find(group.generations[::step]) else []
    return _Loaded(tables, [group.profile] * len(tables))


def _folder(location: str) -> str:
    return location.rpartition("/")[0]


def _weight(table: Table) -> int:
    """Roughly its bytes in memory."""
    own = table.units.texts
    texts = sum(map(len, own.chunks)) if isinstance(own, Texts) else sum(map(len, own)) + 70 * len(table)
    return 1000 + texts + sum(field.codes.nbytes + 80 * len(field.values) for field in table.fields)

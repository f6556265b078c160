"""Sort what is stored into groups that can each be loaded alone: the parts of a table, or a folder of small files."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import median
from typing import NamedTuple

from tedder.store.outline import Outline
from tedder.store.snapshot import Key
from tedder.store.source import Source
from tedder.tables.gaps import gap_in
from tedder.tables.part_names import (
    Period,
    ending_of,
    folder_name,
    period_of,
    place_of,
    plain_name,
    series_of,
    split_location,
)
from tedder.tables.ranker import Profile
from tedder.tables.renames import stored_renames
from tedder.text.terms import terms

FEWEST_FILES = 3
SMALL_FILE = 8_000
"""Characters in the usual file of a folder that is a table."""
LARGEST_FILE = 80_000
MOST_SHAPES = 30
"""Files whose tables have more different sets of columns are no series, however they are named."""


class _Shape(NamedTuple):
    generation: int
    columns: frozenset[str]
    period: Period

    def may_continue(self, other: "_Shape") -> bool:
        is_alike = 2 * len(self.columns & other.columns) >= min(len(self.columns), len(other.columns))
        is_alike |= bool(self.period and other.period) or len(self.columns) == len(other.columns)
        return is_alike and self.generation != other.generation


class Namesakes(NamedTuple):
    """The folders that tell a table from others of its name."""

    own: str
    other: str
    are_more: bool


@dataclass(frozen=True, slots=True)
class Group:
    """All that its tables are made from, so that equal groups give equal tables."""

    profile: Profile
    parts: tuple[Key, ...]
    """Its stored tables. A folder has none."""
    folder: str
    doubt: str | None
    renames: tuple[str, ...]
    size: int
    passed_over: tuple[int, ...] = ()
    """The generations of files beside its sources, and named like them, in which no table was found."""
    namesakes: Namesakes | None = None

    @property
    def generations(self) -> tuple[int, ...]:
        return self.profile.generations


def make_groups(sources: dict[int, Source], failed: list[Source], outlines: dict[int, list[Outline]]) -> list[Group]:
    shelves: dict[tuple[str, str], list[Source]] = defaultdict(list)
    for source in [*sources.values(), *failed]:
        folder, name = split_location(source.location)
        shelves[folder, ending_of(name)].append(source)
    tableless: dict[Hashable, list[int]] = defaultdict(list)
    for generation, source in sources.items():
        if not outlines.get(generation):
            tableless[series_key(source)].append(generation)
    groups = []
    for parts in _families(sources, outlines):
        own = {generation: sources[generation] for generation, _ in parts}
        found = [outlines[generation][position] for generation, position in parts]
        words = " ".join(dict.fromkeys(outline.terms for outline in found))
        series = dict.fromkeys(map(series_key, own.values())) if tableless else ()
        passed_over = tuple(generation for each in series for generation in tableless.get(each, ()))
        size = sum(outline.size for outline in found)
        groups.append(replace(_group(own, tuple(parts), "", None, size, words), passed_over=passed_over))
    return groups + [group for (folder, _), on_it in shelves.items() if (group := _folder_group(folder, on_it))]


def series_key(source: Source) -> Hashable:
    folder, name = split_location(source.location)
    return folder, series_of(name)


def _families(sources: dict[int, Source], outlines: dict[int, list[Outline]]) -> list[list[Key]]:
    """The tables that ``combine`` may join: those of one folder and layout.

    Drawn tables must have the same columns, or be of one series and much alike.
    """
    families: dict[Hashable, list[Key]] = defaultdict(list)
    series: dict[Hashable, dict[Hashable, _Shape]] = defaultdict(dict)
    for generation, source in sources.items():
        for position, outline in enumerate(outlines.get(generation, ())):
            columns = frozenset(outline.fields.casefold().split("\n"))
            folder, name = place_of(source.location, columns)
            key: Hashable = folder, outline.layout, columns if outline.layout == "table" else None
            families[key].append((generation, position))
            if outline.layout in ("table", "json"):
                shape = _Shape(generation, frozenset(map(plain_name, outline.fields.split("\n"))), period_of(name))
                series[folder, series_of(name), series_of(outline.name)][key] = shape
    for shapes in series.values():
        for (key, one), (other_key, other) in combinations(shapes.items() if len(shapes) <= MOST_SHAPES else (), 2):
            if one.may_continue(other) and families[key] is not families[other_key]:
                families[key] += (merged := families[other_key])
                families |= {each: families[key] for each, parts in families.items() if parts is merged}
    return list({id(parts): parts for parts in families.values()}.values())


def _folder_group(folder: str, files: list[Source]) -> Group | None:
    read = [source for source in files if source.generation is not None]
    if len(read) < FEWEST_FILES or median(source.characters for source in read) > SMALL_FILE:
        return None
    small = {source.generation or 0: source for source in read if source.characters <= LARGEST_FILE}
    others = [source for source in files if source.generation not in small]
    doubt = gap_in(others) or (f"{others[0].name} is too long to be read as one row" if others else None)
    return _group(small, (), folder_name(folder) or folder or "files", doubt, len(small), "")


def _group(
    sources: dict[int, Source], parts: tuple[Key, ...], folder: str, doubt: str | None, size: int, words: str
) -> Group:
    renames = tuple(dict.fromkeys(source.renames for source in sources.values() if source.renames))
    labels = ""
    if names := " ".join([folder, *(rename.name for stored in renames for rename in stored_renames(stored))]):
        labels = " ".join(terms(names, next(iter(sources.values())).language))
    return Group(Profile(tuple(sources), words and f" {words} ", f" {labels} "), parts, folder, doubt, renames, size)

"""Sort what is stored into groups that can each be loaded alone: the parts of a table, or a folder of small files."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from statistics import median
from typing import NamedTuple

from tedder.store.outline import Outline
from tedder.store.snapshot import Key
from tedder.store.source import Source
from tedder.tables.gaps import gap_in
from tedder.tables.part_names import folder_name, lasting_words, split_location
from tedder.tables.ranker import Profile
from tedder.tables.renames import stored_renames
from tedder.text.terms import terms

FEWEST_FILES = 3
SMALL_FILE = 8_000
"""Characters in the usual file of a folder that is a table."""
LARGEST_FILE = 80_000
FOUND_BY_REPETITION = ("prose", "blocks", "log")
"""A file with very few such entries shows no table, though they belong to one."""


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
    passed_over: tuple[str, ...] = ()
    """The names of files beside its sources, and named like them, in which no table was found."""
    namesakes: Namesakes | None = None

    @property
    def generations(self) -> tuple[int, ...]:
        return self.profile.generations


def make_groups(sources: dict[int, Source], failed: list[Source], outlines: dict[int, list[Outline]]) -> list[Group]:
    shelves: dict[tuple[str, str], list[Source]] = defaultdict(list)
    families: dict[tuple[str, str, Hashable], list[Key]] = defaultdict(list)
    for source in [*sources.values(), *failed]:
        shelves[_shelf(source)].append(source)
    for generation, source in sources.items():
        folder = split_location(source.location)[0]
        for position, outline in enumerate(outlines.get(generation, ())):
            families[folder, outline.layout, _columns(outline)].append((generation, position))
    tableless: dict[Hashable, list[str]] = defaultdict(list)
    if any(layout in FOUND_BY_REPETITION for _, layout, _ in families):
        for generation, source in sources.items():
            if not outlines.get(generation):
                tableless[_series(source)].append(source.name)
    groups = []
    for (_, layout, _), parts in families.items():
        own = {generation: sources[generation] for generation, _ in parts}
        found = [outlines[generation][position] for generation, position in parts]
        words = " ".join(dict.fromkeys(outline.terms for outline in found))
        groups.append(_group(own, tuple(parts), "", None, sum(outline.size for outline in found), words))
        if tableless and layout in FOUND_BY_REPETITION:
            series = dict.fromkeys(map(_series, own.values()))
            groups[-1] = replace(groups[-1], passed_over=tuple(name for each in series for name in tableless[each]))
    return groups + [group for (folder, _), on_it in shelves.items() if (group := _folder_group(folder, on_it))]


def may_be_part(source: Source, parts: list[Source]) -> bool:
    """Whether an unread source could belong to a table: it lies beside several parts, or is named like the one."""
    shelf, words = _shelf(source), lasting_words(source.name)
    return any(_shelf(part) == shelf and (len(parts) > 1 or lasting_words(part.name) == words) for part in parts)


def short_part(group: Group, parts: list[Source]) -> str | None:
    """The doubt, if a file named like these parts gave no rows."""
    known = {lasting_words(part.name) for part in parts} if group.passed_over else ()
    names = [name for name in group.passed_over if lasting_words(name) in known]
    more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
    return f"no rows were found in {names[0]}{more}, which may belong to it" if names else None


def _series(source: Source) -> Hashable:
    return _shelf(source), lasting_words(source.name)


def _columns(outline: Outline) -> frozenset[str] | None:
    """``combine`` joins tables of one folder and layout, and drawn tables only if their columns are the same."""
    return frozenset(outline.fields.casefold().split("\n")) if outline.layout == "table" else None


def _shelf(source: Source) -> tuple[str, str]:
    """Its folder and its ending, which for a rotated log is not the number."""
    folder, name = split_location(source.location)
    endings = [ending for ending in name.rpartition("/")[2].lower().split(".")[1:] if not ending.isdigit()]
    return folder, "".join(endings[-1:])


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

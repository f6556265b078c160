"""Find tables of one name in different folders, such as north/orders.csv and south/orders.csv."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from weakref import WeakKeyDictionary

from tedder.store.outline import Outline
from tedder.store.source import UPLOAD, Source
from tedder.tables.groups import Group, Namesakes
from tedder.tables.part_names import folder_name, lasting_words, split_location
from tedder.tables.table import Table, Units
from tedder.text.terms import terms

COMPARED = 20
"""Other folders that a table's own is told apart from."""

_known: WeakKeyDictionary[Units, Namesakes] = WeakKeyDictionary()
"""By the units, since a profile holds only a proxy of its table."""


def namesakes_of(table: Table) -> Namesakes | None:
    return _known.get(table.units)


def note_namesakes(table: Table, group: Group) -> None:
    if group.namesakes:
        _known[table.units] = group.namesakes


def with_namesakes(groups: list[Group], sources: dict[int, Source], outlines: dict[int, list[Outline]]) -> list[Group]:
    """A namesake has at least half of a table's fields. A mere copy of the file is none."""
    folders = [split_location(sources[group.generations[0]].location)[0] for group in groups]
    if len(set(folders)) < 2:
        return groups
    marks = [_marks(group, outlines) for group in groups]
    contents = [hash(frozenset(sources[each].fingerprint for each in group.generations)) for group in groups]
    holders: dict[Hashable, dict[str, int]] = defaultdict(dict)
    for own, folder, content in zip(marks, folders, contents, strict=True):
        for mark in own:
            holders[mark][folder] = content
    found = []
    for group, own, folder, content in zip(groups, marks, folders, contents, strict=True):
        shared: Counter[str] = Counter()
        for mark in own:
            others = (other for other, held in holders[mark].items() if other != folder and held != content)
            shared.update(other for other, _ in zip(others, range(COMPARED), strict=False))
        alike = [other for other, count in shared.items() if 2 * count >= len(own)]
        found.append(_told_apart(group, folder, alike, sources[group.generations[0]].language) if alike else group)
    return found


def _marks(group: Group, outlines: dict[int, list[Outline]]) -> set[Hashable]:
    if group.folder:
        return {("files", group.folder)}
    own = (outlines[generation][position] for generation, position in group.parts)
    return {(each.layout, lasting_words(each.name), name) for each in own for name in each.fields.lower().split("\n")}


def _told_apart(group: Group, folder: str, others: list[str], language: str) -> Group:
    own, other = _telling_part(folder, others), _telling_part(others[0], [folder])
    profile = group.profile._replace(labels=f"{group.profile.labels}{' '.join(terms(own, language))} ")
    return replace(group, profile=profile, namesakes=Namesakes(own, other, len(others) > 1))


def _telling_part(folder: str, others: list[str]) -> str:
    """Of /shops/north/data beside /shops/south/data, that is "north"."""
    if folder.startswith(UPLOAD):
        return folder_name(folder)
    common = set.intersection(*(set(other.split("/")) for other in others))
    return "/".join([part for part in folder.split("/") if part not in common][-2:]) or folder_name(folder)

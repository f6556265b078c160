"""Names that users give to fields. A field is known again by what it holds, since an edit may move it."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tedder.store.source import short_digest
from tedder.tables.table import Field, Table

VALUES_KEPT = 30
CUES_KEPT = 3
LIKE_ENOUGH = 0.5


class Rename(NamedTuple):
    """Part of the stored format."""

    name: str
    table: str
    layout: str
    headers: list[str]
    """The table's fields that have a header."""
    header: str | None
    kind: str
    unit: str
    values: list[str]
    """Digests of the commonest, which may be deleted from the file. Empty if another field holds them too."""
    cues: list[str]
    """Digests too."""
    guess: str = ""
    """The name that it had from its meaning, which is not stored with the table."""


def new_rename(table: Table, field: Field, name: str) -> Rename:
    header = field.name if field.named_by == "header" else None
    values = [] if header else _digests(field.commonest(VALUES_KEPT))
    others = (other for other in table.fields if other is not field and other.kind == field.kind)
    if _cues(field) and any(_share(values, _digests(other.values)) >= LIKE_ENOUGH for other in others):
        values = []
    known_by = (header, field.kind, field.unit, values, _cues(field)[:CUES_KEPT])
    guess = field.name if field.named_by == "meaning" else ""
    return Rename(name, table.name, table.layout, _headers(table), *known_by, guess)


@lru_cache(maxsize=256)
def stored_renames(stored: str | None) -> list[Rename]:
    return [Rename(*each) for each in json.loads(stored or "[]") if isinstance(each, list)]


def to_stored(renames: Iterable[Rename], stored: str | None = None) -> str:
    """With the other annotations that ``stored`` holds."""
    return json.dumps([*renames, *(each for each in json.loads(stored or "[]") if isinstance(each, dict))])


def apply_renames(table: Table, renames: Iterable[Rename], other_tables: set[str]) -> dict[Field, Rename]:
    """Rename in place, and say which rename each field took. ``other_tables`` names those of the same sources."""
    taken: dict[Field, Rename] = {}
    for rename in renames:
        is_meant = table.name == rename.table or (rename.table not in other_tables and _is_like(table, rename))
        if is_meant and table.layout == rename.layout and (field := _field_meant(table, rename)):
            taken[field] = rename
    for field, rename in taken.items():
        old = rename.guess if field.named_by == "nothing" else field.name
        field.cues = list(dict.fromkeys(filter(None, [old.lower(), *field.cues])))
        field.name, field.named_by = rename.name, "user"
    return taken


def _headers(table: Table) -> list[str]:
    return [field.name for field in table.fields if field.named_by == "header"]


def _is_like(table: Table, rename: Rename) -> bool:
    """A table's name changes as its parts come and go."""
    return not rename.headers or _share(rename.headers, _headers(table)) >= LIKE_ENOUGH


def _field_meant(table: Table, rename: Rename) -> Field | None:
    """None where two fields fit equally: a name on the wrong field would make wrong answers."""
    if rename.header:
        return next((field for field in table.fields if field.name == rename.header), None)
    likeness = {field: _likeness(field, rename) for field in table.fields if field.kind == rename.kind}
    best = max(likeness.values(), default=0)
    fitting = [field for field in likeness if likeness[field] == best >= LIKE_ENOUGH]
    return fitting[0] if len(fitting) == 1 else None


def _likeness(field: Field, rename: Rename) -> float:
    if field.unit != rename.unit:
        return 0
    values = _share(rename.values, _digests(field.values))
    own = _cues(field)
    cues = (_share(rename.cues, own) + (rename.cues[:1] == own[:1])) / 2 if rename.cues else values
    if not rename.values:
        return cues
    if field.kind == "text":
        return (values + cues) / 2 if values else 0
    return (values + 3 * cues) / 4  # Any two fields of numbers may overlap.


def _cues(field: Field) -> list[str]:
    own_name = [field.name.lower()] if field.named_by == "text" else []
    return _digests(dict.fromkeys(own_name + field.cues))


def _digests(texts: Iterable[str]) -> list[str]:
    return list(map(short_digest, texts))


def _share(wanted: list[str], present: Iterable[str]) -> float:
    return len(set(wanted).intersection(present)) / max(1, len(set(wanted)))

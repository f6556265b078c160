"""Tell which column of one part is which of another, though it was moved or renamed."""

from collections.abc import Callable

from tedder.tables.field_types import fold
from tedder.tables.labels import is_short_for
from tedder.tables.part_names import plain_name
from tedder.tables.table import MISSING, Field, Table
from tedder.text.word_forms import name_words

Column = list[Field | None]
"""One field as each part has it."""

_COMPARED = 2000


def match_fields(parts: list[Table]) -> list[Column]:
    """By name, and then by what is left; in prose, whose names are generated, by values and neighbouring words."""
    columns: list[Column] = []
    firsts: list[Field] = []
    is_prose = parts[0].layout == "prose"
    for n in sorted(range(len(parts)), key=lambda n: -len(parts[n]) if is_prose else not has_header(parts[n])):
        fields = parts[n].fields
        places = _best(fields, firsts, _likeness) if is_prose else _by_name(fields, firsts)
        if parts[n].layout in ("table", "json") and len(places) < min(len(fields), len(firsts)):
            places |= _renamed(parts[n], firsts, places)
        for index, field in enumerate(fields):
            if index not in places:
                columns.append([None] * len(parts))
                firsts.append(field)
            columns[places.get(index, -1)][n] = field
    return columns


def has_header(table: Table) -> bool:
    return table.layout != "table" or any(field.named_by == "header" for field in table.fields)


def is_surely_the_same(one: Field, other: Field) -> bool:
    """Whether two columns that were matched hold the same thing. Of renamed figures, that cannot be known."""
    if plain_name(one.name) == plain_name(other.name) or "nothing" in (one.named_by, other.named_by):
        return True
    words = name_words(one.name), name_words(other.name)
    if len(words[0]) == len(words[1]) and all(
        is_short_for(*sorted(pair, key=len)) for pair in zip(*words, strict=True)
    ):
        return one.unit == other.unit
    return one.kind == other.kind == "text" and _shared_values(one, other) >= 0.5


def _by_name(fields: list[Field], firsts: list[Field]) -> dict[int, int]:
    places: dict[int, int] = {}
    for spelt in (str.casefold, plain_name):
        known = {spelt(first.name): n for n, first in enumerate(firsts) if n not in places.values()}
        for index, field in enumerate(fields):
            if index not in places and (name := spelt(field.name)) in known:
                places[index] = known.pop(name)
    return places


def _renamed(part: Table, firsts: list[Field], places: dict[int, int]) -> dict[int, int]:
    """A new name takes the place of one that is gone, if it is of the same kind and no other fits as well."""

    def is_usual(field: Field) -> bool:  # A key of JSON may just be optional.
        return part.layout == "table" or not (field.codes == MISSING).any()

    new = [index for index, field in enumerate(part.fields) if index not in places and is_usual(field)]
    gone = [n for n, field in enumerate(firsts) if n not in places.values() and is_usual(field)]

    def fit(field: Field, first: Field) -> float:
        is_in_place = part.fields.index(field) == firsts.index(first)
        if field.kind != first.kind and field.values and first.values:
            return 0
        is_alone = sum(part.fields[n].kind == field.kind for n in new) == 1
        is_alone &= sum(firsts[n].kind == field.kind for n in gone) == 1
        shared = _shared_values(field, first) if field.kind == "text" else 0
        if part.layout == "json" and field.kind == "text":
            return 2 * shared
        return 2 * shared + is_in_place + (is_alone and (field.kind != "text" or shared > 0))

    found = _best([part.fields[index] for index in new], [firsts[n] for n in gone], fit)
    return {new[index]: gone[n] for index, n in found.items()}


def _best(fields: list[Field], others: list[Field], score: Callable[[Field, Field], float]) -> dict[int, int]:
    """Each field's place among the others, where it scores at least 1."""
    scores = {(i, j): score(field, other) for i, field in enumerate(fields) for j, other in enumerate(others)}
    places: dict[int, int] = {}
    for i, j in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[i, j] >= 1 and i not in places and j not in places.values():
            places[i] = j
    return places


def _likeness(one: Field, other: Field) -> float:
    """At least 1 for fields that hold the same thing."""
    if one.kind != other.kind or one.unit != other.unit:
        return 0
    cues, other_cues = set(one.cues[:4]), set(other.cues[:4])
    beside = len(cues & other_cues) / len(cues | other_cues) if cues or other_cues else 1
    beside += 0.5 * (bool(cues) and one.cues[:1] == other.cues[:1])
    named = one.name == other.name and one.named_by != "nothing"
    if one.kind != "text":
        return beside * 2 + named + (one.kind == "date" or bool(one.unit))
    return 2.5 * _shared_values(one, other) + 0.6 * beside + 0.5 * named


def _shared_values(one: Field, other: Field) -> float:
    values, others = (set(map(fold, field.values[:_COMPARED])) for field in (one, other))
    return len(values & others) / max(1, min(len(values), len(others)))

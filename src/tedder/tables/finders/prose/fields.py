"""Make the table's fields from groups of slots, dates and headings."""

import re
from collections import Counter
from collections.abc import Iterator
from string import ascii_letters

import numpy as np

from tedder.tables.field_types import field_from_codes, make_field
from tedder.tables.finders.prose.columns import Found
from tedder.tables.finders.prose.dates import Place
from tedder.tables.finders.prose.frame_words import (
    ASIDES,
    COPULAS,
    FINDING,
    PREPOSITIONS,
    PRONOUNS,
    SHORT_UNITS,
    is_verb,
)
from tedder.tables.finders.prose.names import best_name, cues_of
from tedder.tables.finders.prose.rows import Kind
from tedder.tables.finders.prose.slot_groups import Group
from tedder.tables.finders.prose.statements import words_of
from tedder.tables.finders.prose.tokens import NUMBER, common_start, is_content
from tedder.tables.table import MISSING, Field, Mask

_PLURALS = [("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("eese", "oose"), ("ice", "ouse")]
_PLURALS += [("men", "man"), ("ren", "")]
_GERMAN_ENDINGS = [("n", ""), ("en", ""), ("e", ""), ("er", ""), ("r", ""), ("m", "")]
_UMLAUTS = str.maketrans("äöü", "aou")
_MOST_COMPARED = 20_000


def group_field(group: Group, fit: Mask, is_german: bool) -> Field:
    codes = np.full(len(fit), MISSING, np.int32)
    values: list[str] = []
    # The first spelling is the one shown, so those that start a sentence come last.
    for column in sorted(group.columns, key=lambda column: column.slot.is_first):
        codes[column.rows] = column.codes + len(values)
        values += column.values
    codes[~fit] = MISSING
    if group.slot.kind == "text" and len(values) < _MOST_COMPARED:
        is_counted = any(column.slot.follows_number for column in group.columns)
        values = _one_form_each(values, is_counted, is_german)
    elif group.slot.has_unit:
        values = _one_unit(values)
    name = best_name(group.columns)
    field = field_from_codes(
        name or "", codes, values, named_by="text" if name else "nothing", cues=cues_of(group.columns)
    )
    field.doubt = group.doubt or field.doubt
    return field


def _one_unit(values: list[str]) -> list[str]:
    """Phrasings may spell one unit in several ways, which is no mix of units."""
    numbers = [value.rstrip(ascii_letters + "° ") for value in values]
    units = {value[len(number) :].strip() for value, number in zip(values, numbers, strict=True)}
    shorts = {SHORT_UNITS.get(unit.lower(), unit) for unit in units}
    if len(units) == 1 or len(shorts) > 1:
        return values
    unit = shorts.pop()
    return [f"{number} {unit}" for number in numbers]


def _one_form_each(values: list[str], is_counted: bool, is_german: bool) -> list[str]:
    """ "3 foxes" and "1 fox" have one value, and so do "ein roter" and "einen roten"."""
    spellings = sorted(values, key=lambda value: value.endswith("."))
    known = {value.lower().rstrip("."): value for value in reversed(spellings)}
    are_adjectives = is_german and all(value[1:].islower() for value in values) and any(map(str.islower, values))
    if are_adjectives:
        firsts: dict[str, str] = {}
        return [firsts.setdefault(re.sub(r"e[mnrs]?$", "", value.lower()), value) for value in values]
    endings = _PLURALS + _GERMAN_ENDINGS if is_german and is_counted else _PLURALS

    def singular(value: str) -> str:
        lower = value.lower().rstrip(".")
        # At the start of a sentence, the article of "The Swan" is taken for the sentence's.
        lower = lower if f"the {lower}" not in known else f"the {lower}"
        if is_counted or value.islower():
            forms = [lower.removesuffix(plural) + one for plural, one in endings if lower.endswith(plural)]
            forms += [form.translate(_UMLAUTS) for form in [*forms, lower] if is_german]
            lower = next((form for form in forms if form in known), lower)
        return known[lower]

    return list(map(singular, values))


def is_wording(group: Group, groups: list[Group]) -> bool:
    """Whether it never varies, or is a choice of verbs that only some phrasings of a record have."""
    if any(column.choice and not all(branch.nodes for branch in column.choice.branches) for column in group.columns):
        return False
    patterns = {column.pattern for column in group.columns}
    beside = [other for other in groups if other is not group and any(c.pattern in patterns for c in other.columns)]
    values = {value.lower() for column in group.columns for value in column.values[:20]}
    if not beside or len(values) > 12:
        return False
    if len(values) == 1:
        return group.size > 2 and group.slot.mask in ("", NUMBER) and all(not c.choice for c in group.columns)
    if group.slot.kind == "text" and _are_synonyms(group, values):
        return True
    before = {column.slot.before[-1].key for column in group.columns if column.slot.before}
    if group.slot.kind != "text" or before & {"a", "the", ":", *PREPOSITIONS, *COPULAS}:
        return False
    verbal = sum(is_verb(words[0]) or not (COPULAS | PRONOUNS).isdisjoint(words) for words in map(str.split, values))
    covering = [other for other in beside if not group.bits & ~other.bits]
    return verbal >= 0.6 * len(values) and bool(covering) and all(other.bits & ~group.bits for other in covering)


def _are_synonyms(group: Group, values: set[str]) -> bool:
    """As in "Today | Once again | After lunch" and "I found | spotted | picked up"."""
    words = [words_of(value) for value in values]
    if 2 * sum(not FINDING.isdisjoint(value) for value in words) > len(words):
        return True
    opens = all(column.slot.is_first for column in group.columns)
    if opens and 3 * sum(not ASIDES.isdisjoint(value) for value in words) > len(words):
        return True
    # Before an article, "We hauled in | Out came" can only be the starts of clauses.
    clauses = [value.split()[-1].islower() for column in group.columns for value in column.values]
    has_object = all([word.key for word in column.slot.after[:1]] in (["a"], ["the"]) for column in group.columns)
    return opens and has_object and 2 * sum(clauses) > len(clauses)


def heading_fields(places: list[Place]) -> Iterator[Field]:
    """A field for each depth of heading that varies."""
    distinct = {place.labels for place in places}
    for depth in range(max(map(len, distinct))):
        labels = {labels[depth] for labels in distinct if depth < len(labels)} - {""}
        if len(labels) < 2:
            continue
        shared = common_start([label.split() for label in labels])[:1]
        name = shared[0].strip(":").lower() if shared and all(" " in label for label in labels) else ""
        name = name if name and is_content(name) else ""
        start = len(shared[0]) + 1 if name else 0
        cells = [place.labels[depth][start:].lstrip(":-– ") if depth < len(place.labels) else None for place in places]
        yield make_field(name, cells, named_by="text" if name else "nothing", cues=["heading", "section"])


def event_field(kinds: list[Kind], found: Found, fit: Mask) -> Field | None:
    """Calls each kind of record by the constant that best tells it from the others."""
    codes = np.full(len(fit), MISSING, np.int32)
    names = []
    for code, kind in enumerate(kinds):
        rows = kind.rows & fit
        codes[rows] = code
        telling: Counter[str] = Counter()
        for words, having in found.words:
            inside = int(rows[having].sum())
            for word in filter(is_content, dict.fromkeys(words)):
                telling[word] += (inside - 3 * (len(having) - inside)) * (5 if is_verb(word) else 4)
        names += [word for word, score in telling.most_common(1) if score > 0]
    return field_from_codes("event", codes, names, named_by="text") if len(set(names)) == len(kinds) > 1 else None


def constants(found: Found, wordings: list[Group], fit: Mask) -> dict[str, int]:
    sources = [*found.words, *((words_of(text), rows) for text, rows in found.statements)]
    for column in (column for group in wordings for column in group.columns):
        sources += [(words_of(value), column.rows[column.codes == code]) for code, value in enumerate(column.values)]
    by_word: dict[str, list[int]] = {}
    for index, (words, _) in enumerate(sources):
        for word in dict.fromkeys(words):
            by_word.setdefault(word, []).append(index)
    counts = {}
    for word, indexes in by_word.items():
        rows = np.zeros_like(fit)
        for index in indexes:
            rows[sources[index][1]] = True
        if count := int((rows & fit).sum()):
            counts[word] = count
    return counts


def name_the_rest(fields: list[Field]) -> None:
    """Numbers the fields that have no name, or one that is taken."""
    taken: Counter[str] = Counter()
    for position, field in enumerate(fields, 1):
        taken[field.name] += 1
        if not field.name:
            field.name = f"field {position}"
        elif taken[field.name] > 1:
            field.name = f"{field.name} {taken[field.name]}"

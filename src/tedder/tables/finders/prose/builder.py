"""Put a table together from dated entries."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath

import numpy as np

from tedder.core.regex import regex
from tedder.tables.field_types import make_field
from tedder.tables.finders.prose.bounds import one_record_each, rows_of_entries
from tedder.tables.finders.prose.columns import collect
from tedder.tables.finders.prose.dates import DateShapes
from tedder.tables.finders.prose.entries import Dated
from tedder.tables.finders.prose.fields import (
    constants,
    event_field,
    group_field,
    heading_fields,
    is_wording,
    name_the_rest,
)
from tedder.tables.finders.prose.frame_words import FUNCTION_WORDS
from tedder.tables.finders.prose.reader import Sentences, spread
from tedder.tables.finders.prose.rows import fit_rows
from tedder.tables.finders.prose.slot_groups import Group, merge
from tedder.tables.finders.prose.statements import statement_fields
from tedder.tables.finders.prose.tokens import DATE
from tedder.tables.table import MISSING, Field, Integers, Mask, Table, Units
from tedder.text.dates import find_dates
from tedder.text.language import GERMAN, detect_language

LEAST_ROWS = 5
_MOST_ABOUT = 8
_RELEASE_NOTES = regex(r"(?:change[-_ ]?log|changes|release[-_ ]?notes|what'?s[-_ ]?new)(?:\W.*)?", re.IGNORECASE)
_VERSION = regex(r"(?<![\d.])\d+\.\d+\.\d{1,3}\b|\bv\d+\.\d|version \d", re.IGNORECASE)
_FIGURE = regex(r"(?<![\w.,:/#-])(?<!\bat )(?<!\bin )(?<!\bby )\d+(?>[.,]\d+)*+(?![\w:/%°-])(?: ([^\W\d]+))?")
_CHANGE = regex(r"(?:add|fix|remov|chang|updat|improv|deprecat|support|releas|bump|v?\d+\.\d)", re.IGNORECASE)


def patterned_table(dated: Dated, name: str, shapes: DateShapes) -> Table | None:
    sample = spread(range(len(dated.entries)), 60)
    is_dated = 2 * sum(bool(dated.dates[n] or shapes.anywhere.search(dated.bodies[n])) for n in sample) > len(sample)
    sentences = Sentences(dated.bodies, shapes)
    sentences.read(is_dated)
    if len(sentences.unread()) == len(sentences.ids):
        return None
    if records := one_record_each(dated, sentences):
        dated, sentences = records, Sentences(records.bodies, shapes)
        sentences.read(is_dated)
    row_of_entry = rows_of_entries(dated, sentences)
    row_of_sentence = row_of_entry[sentences.entries]
    found = collect(sentences, row_of_sentence)
    groups = merge(found.columns, int(row_of_entry[-1]) + 1)
    wordings = [group for group in groups if is_wording(group, groups)]
    groups = [group for group in groups if group not in wordings]
    fit, kinds = fit_rows(groups, found, sentences, row_of_sentence)
    if fit.sum() < max(LEAST_ROWS, 0.5 * len(fit)) or all(group.slot.kind == "free" for group in groups):
        return None
    firsts = _firsts(row_of_entry)
    dates, groups = _dates(dated, firsts, groups, fit)
    if not _is_convincing(dated, sentences, dates, fit):
        return None
    is_german = detect_language(" ".join(spread(dated.bodies, 20))) == GERMAN
    fields = [group_field(group, fit, is_german) for group in groups] + statement_fields(found.statements, fit)
    fields += filter(None, [event_field(kinds, found, fit)])
    table = _table(dated, firsts, name, fit, dates, fields)
    table.constants = constants(found, wordings, fit)
    _doubt_second_figures(table, sentences, row_of_sentence)
    return table


def _doubt_second_figures(table: Table, sentences: Sentences, row_of_sentence: Integers) -> None:
    """An unread sentence may change its entry's figure, if it has a number that is bare or counts the same thing."""
    figures = [field for field in table.fields if field.kind == "number"]
    unread = sentences.unread() if figures else np.empty(0, np.int32)
    for row, index in zip(row_of_sentence[unread].tolist(), sentences.ids[unread].tolist(), strict=True):
        for number in _FIGURE.finditer(sentences.texts[index]) if row != MISSING and table.units.fit[row] else ():
            noun = (number[1] or "").lower()
            is_bare = not noun or noun in FUNCTION_WORDS or noun in ("more", "fewer", "less", "extra", "came", "went")
            for field in figures:
                if field.codes[row] != MISSING and (is_bare or noun in field.name.lower().split()):
                    place = f"line {table.units.lines[row]}" if table.units.lines[row] else f"entry {row + 1}"
                    field.doubt = field.doubt or f"{place} has a second figure, which was not read"


def _is_convincing(dated: Dated, sentences: Sentences, dates: list[str | None], fit: Mask) -> bool:
    """Licences and manuals repeat themselves too. Entries without dates must fit better to be records."""
    if sum(map(bool, dates)) > 0.7 * len(dates):
        return True
    sample = spread(dated.bodies, 100)
    are_sentences = sum(body.endswith((".", "!")) for body in sample) > 0.8 * len(sample)
    is_read = len(sentences.unread()) < 0.5 * len(sentences.ids)
    return is_read and bool(fit.mean() >= (0.7 if are_sentences else 0.93))


def is_release_notes(dated: Dated, name: str) -> bool:
    places = spread(dated.places, 60)
    versions = sum(_VERSION.search(" ".join(place.labels)) is not None for place in places)
    titles = [PurePath(name).stem, *dated.entries[0].headings[:1]]
    return any(map(_RELEASE_NOTES.fullmatch, titles)) or versions > 0.3 * len(places)


def free_form_table(dated: Dated, name: str, shapes: DateShapes) -> Table | None:
    """A diary without patterns: one row for each date, so that its entries can be counted."""
    dates = dated.dates
    opens = np.array([opens and date is not None for opens, date in zip(dated.opens, dates, strict=True)])
    within = dated.dates_within(shapes)
    if sum(map(bool, within)) > 0.8 * dates.count(None):
        dates = [date or other for date, other in zip(dates, within, strict=True)]
        opens |= [date is not None for date in within]
    firsts = np.flatnonzero(opens).tolist()
    if (
        len(firsts) < LEAST_ROWS
        or firsts[0] > 0.3 * len(opens) + 2
        or len(firsts) < 0.7 * sum(dated.opens[firsts[0] :])
    ):
        return None
    sample = spread(dated.bodies, 60)
    if sum(_CHANGE.match(body) is not None for body in sample) > 0.4 * len(sample):
        return None
    sizes = np.diff([*firsts, len(opens)])
    if np.median(sizes) > 30 or sizes.max() > max(20, len(opens) / 2):
        return None
    texts = [" ".join(dated.bodies[start:end]) for start, end in pairwise([*firsts, len(opens)])]
    fields = [make_field("text", texts, named_by="text")]
    dates = [dates[first] for first in firsts]
    return _table(dated, firsts, name, np.ones(len(firsts), np.bool_), dates, fields, has_headings=False)


def _firsts(row_of_entry: Integers) -> list[int]:
    return list(np.flatnonzero(np.diff(row_of_entry, prepend=MISSING)).tolist())


def _dates(dated: Dated, firsts: list[int], groups: list[Group], fit: Mask) -> tuple[list[str | None], list[Group]]:
    """Each row's date, and the other groups. Without one at its start or above it, a row's date is in a slot."""
    dates = [dated.dates[first] for first in firsts]
    lacks = np.array([date is None for date in dates])
    inline = [group for group in groups if group.slot.mask == DATE]
    gains = {group: sum(int(lacks[column.rows].sum()) for column in group.columns) for group in inline}
    inline = [group for group in inline if gains[group] >= 0.9 * max(gains.values())]
    main = max(inline, key=_orderliness, default=None)
    if main and gains[main] >= 0.5 * (lacks & fit).sum() > 0:
        # Where a phrasing opens with its date, the first date within the others may be a second date there.
        for column in main.columns:
            for row, code in zip(column.rows.tolist(), column.codes.tolist(), strict=True):
                dates[row] = dates[row] or dated.places[firsts[row]].complete(column.values[code])
        main.columns = [column for column in main.columns if not lacks[column.rows].all()]
        groups = [group for group in groups if group.columns]
    if any(dates):
        for row in (row for row, date in enumerate(dates) if date is None):
            dates[row] = _first_date(dated, firsts[row], is_fit=bool(fit[row]))
    return dates, groups


def _orderliness(group: Group) -> float:
    """Of two dates in an entry, its own is the one that rises or falls with the entries."""
    column = max(group.columns, key=lambda column: len(column.rows))
    steps = np.diff(column.numbers(list(range(min(len(column.rows), 200)))))
    return round(float(max((steps >= 0).sum(), (steps <= 0).sum())) / max(len(steps), 1), 1)


def _first_date(dated: Dated, entry: int, is_fit: bool) -> str | None:
    body, place = dated.bodies[entry], dated.places[entry]
    if not is_fit and (mentions := find_dates(body)):
        return place.complete(body[mentions[0].start : mentions[0].end])
    return f"{place.month} {place.year}" if place.month and place.year else None


def _table(
    dated: Dated,
    firsts: list[int],
    name: str,
    fit: Mask,
    dates: Sequence[str | None],
    fields: list[Field],
    has_headings: bool = True,
) -> Table:
    entries = [dated.entries[first] for first in firsts]
    places = [dated.places[first] for first in firsts]
    if not any(dates):
        dates = [" ".join(filter(None, [place.month, place.year])) for place in places]
    fields = [make_field("date", dates, named_by="text"), *fields, *(heading_fields(places) if has_headings else ())]
    fields = [field for field in fields if field.values]
    name_the_rest(fields)
    texts = [
        entry.text if end - start == 1 else "\n".join(part.text for part in dated.entries[start:end])
        for entry, (start, end) in zip(entries, pairwise([*firsts, len(dated.entries)]), strict=True)
    ]
    pages = np.array([entry.page or 0 for entry in entries], np.int32)
    lines = np.array([entry.line or 0 for entry in entries], np.int32)
    files = np.array([entry.file for entry in entries], np.int32)
    units = Units(texts, pages, lines, fit, files if files.any() else None)
    titles = [heading for heading in entries[0].headings if heading in entries[-1].headings]
    preface = [text for entry in dated.entries[: firsts[0]][:_MOST_ABOUT] for text in (*entry.headings, entry.text)]
    return Table(PurePath(name).stem, "prose", fields, units, about=list(dict.fromkeys(titles + preface)))

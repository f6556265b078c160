"""Make a table of keyed records, with fields for their titles and sections."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tedder.core.regex import regex
from tedder.tables.field_types import make_field
from tedder.tables.finders.keyed.record import Record
from tedder.tables.table import Field, Layout, Table, Units
from tedder.text.dates import find_dates

_MAX_FIELDS = 200
_NUMBERED = regex(
    r"([^\W\d_]+(?: [^\W\d_]+)?)[ :]+(?:#|№|[Nn][or]\.? ?)?([A-Za-z-]*+\d[\w/.-]*?)(?:(?:[:.]| ?[-–—|]) (.+))?"
)


def build(name: str, layout: Layout, records: Sequence[Record]) -> Table:
    counts = Counter(key for record in records for key, value in record.values.items() if value)
    kept = {key for key, _ in counts.most_common(_MAX_FIELDS)}
    fields = [make_field(key, [record.values.get(key) for record in records]) for key in counts if key in kept]
    titled, constants = _title_fields([record.title for record in records])
    sections = [record.section for record in records]
    extra = [*titled, *(_title_fields(sections, "section")[0] if len(set(sections)) > 1 else [])]
    texts = [record.free_text for record in records]
    last = [make_field("text", texts, named_by="text", cues=("description", "body", "notes"))] if any(texts) else []
    taken = set(kept)
    for added in (*extra, *last):
        while added.name in taken:
            added.name = "free text" if added.name == "text" else f"{added.name} in heading"
        taken.add(added.name)
    units = Units(
        [record.text for record in records],
        np.array([record.page for record in records], np.int32),
        np.array([record.line for record in records], np.int32),
        np.array([record.is_fit and kept >= {key for key, v in record.values.items() if v} for record in records]),
    )
    extra = [added for added in extra if not any(_are_same(added, other) for other in fields)]
    return Table(name, layout, [*extra, *fields, *last], units, constants=constants)


def _are_same(one: Field, other: Field) -> bool:
    return one.values == other.values and np.array_equal(one.codes, other.codes)


def numbered_word(title: str) -> str:
    """The "ticket" of "Ticket 1264"."""
    return match[1].lower() if (match := _NUMBERED.fullmatch(title)) else ""


def _title_fields(titles: list[str], name: str = "title") -> tuple[list[Field], dict[str, int]]:
    present = [title for title in titles if title]
    if not present:
        return [], {}
    if all(find_dates(title) for title in present[:: len(present) // 5 + 1][1:4] or present[:1]):
        dates = {title: _parted_date(title) for title in set(present)}
        if sum(bool(dates[title][0]) for title in present) >= 0.8 * len(present):
            parts = [dates.get(title, ("", "")) for title in titles]
            return _fields({"date": [date for date, _ in parts], name: [rest for _, rest in parts]}), {}
    word, count = Counter(map(numbered_word, present)).most_common(1)[0]
    if not word or count < 0.8 * len(present):
        return _fields({name: titles}), {}
    matches = [_NUMBERED.fullmatch(title) if numbered_word(title) == word else None for title in titles]
    rests = [match[3] or "" if match else title for match, title in zip(matches, titles, strict=True)]
    fields = _fields({word: [match[2] if match else "" for match in matches], name: rests})
    fields[0].cues = [word, "number", "id"]
    return fields, dict.fromkeys(word.split(), count)


def _parted_date(title: str) -> tuple[str, str]:
    if not (dates := find_dates(title)):
        return "", title
    rest = f"{title[: dates[0].start]} {title[dates[0].end :]}".strip(" ,:|()-–—")
    return title[dates[0].start : dates[0].end], "" if rest.endswith("day") and " " not in rest else rest


def _fields(columns: dict[str, list[str]]) -> list[Field]:
    cues = {"title": ("name", "heading", "subject"), "section": ("heading", "group", "category")}
    return [make_field(n, cells, named_by="text", cues=cues.get(n, ())) for n, cells in columns.items() if any(cells)]

"""Cut blocks into entries, and take each entry's date off its start."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Lines, Paragraph
from tedder.tables.finders.prose.dates import DateShapes, Place, under
from tedder.tables.finders.prose.frame_words import ABBREVIATIONS
from tedder.tables.finders.prose.tokens import plain, sentence_starts, without_item_mark

_ITEM = regex(r"[ \t]*(?:[-*+•]|\d{1,6}[.)])[ \t]")
_ENDS = (".", "!", "?", '"', "”", ")")
_LOOKED_AT = 40


class Entry(NamedTuple):
    """A paragraph, a line or a list item. A page or line of 0 means that there is none."""

    text: str
    page: int | None
    line: int | None
    headings: tuple[str, ...] = ()
    file: int = 0


def entries_of(blocks: Iterable[Block], shapes: DateShapes) -> list[Entry]:
    entries: list[Entry] = []
    levels: list[int] = []
    headings: tuple[str, ...] = ()
    for block in blocks:
        if isinstance(block, Heading):
            while levels and levels[-1] >= block.level:
                levels.pop()
            headings = (*headings[: len(levels)], block.text)
            levels.append(block.level)
        elif isinstance(block, Paragraph | Lines):
            if block.page and entries and entries[-1].headings is headings and _runs_on(entries[-1], block, shapes):
                first, *rest = _parts(block, headings, shapes)
                entries[-1:] = [entries[-1]._replace(text=f"{entries[-1].text}\n{first.text}"), *rest]
            elif block.page or "\n" in block.text:
                entries += _parts(block, headings, shapes)
            else:
                entries.append(Entry(block.text, block.page, block.line, headings))
    return entries


def _runs_on(entry: Entry, block: Paragraph | Lines, shapes: DateShapes) -> bool:
    """Whether a page break, or a PDF's uncertain paragraph break, fell within a sentence."""
    if _is_finished(entry.text) or not block.text.strip() or _ITEM.match(block.text):
        return False
    return block.text[0].islower() or (
        block.page != entry.page and len(entry.text) > 20 and not shapes.leading.match(plain(block.text[:80]))
    )


def _is_finished(text: str) -> bool:
    text = text.rstrip(" *_\r")
    return text.endswith(_ENDS) and text[text.rfind(" ") + 1 : -1].lower() not in ABBREVIATIONS


def _parts(block: Paragraph | Lines, headings: tuple[str, ...], shapes: DateShapes) -> Iterator[Entry]:
    lines = block.text.split("\n")
    for start, end in pairwise([*_starts(lines, isinstance(block, Lines), shapes), len(lines)]):
        if (text := "\n".join(lines[start:end])).strip():
            for part in _run_together(text, shapes) if block.page else [text]:
                yield Entry(part, block.page, block.line and block.line + start, headings)


def _run_together(text: str, shapes: DateShapes) -> list[str]:
    """A PDF shows no end of a paragraph whose last line is full, but the next entry's date does."""
    dates = (shapes.leading.match(text, start) for start in sentence_starts(text)[1:])
    cuts = [date.start() for date in dates if date and not date[0].rstrip()[-1].isalnum() and date[0][-2] != ","]
    return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]


def _starts(lines: list[str], ends_matter: bool, shapes: DateShapes) -> list[int]:
    """The lines that begin an entry."""
    if len(lines) == 1:
        return [0]
    sample = lines[:_LOOKED_AT]
    if sum(_is_finished(line) and bool(shapes.anywhere.search(line)) for line in sample) > max(2, 0.8 * len(sample)):
        return [n for n, line in enumerate(lines) if not n or shapes.anywhere.search(line)]
    for opens in (lambda line: shapes.leading.match(line[:80].replace("*", "")), _ITEM.match):
        if any(map(opens, lines[1:_LOOKED_AT])):
            marked = [index for index, line in enumerate(lines) if index and opens(line)]
            if 2 * len(marked) < len(lines) - 1 or not (ends_matter or opens(lines[0])):
                marked = [
                    index for index in marked if _is_finished(lines[index - 1]) or (index == 1 and len(marked) > 1)
                ]
            if marked and (len(marked) > 1 or opens(lines[0]) or len(lines[0]) < 50):
                return [0, *marked]
    if ends_matter and sum(map(_is_finished, sample)) < 0.2 * len(sample):
        return list(range(len(lines)))
    if ends_matter or (len(lines) > 3 and all(map(_is_finished, sample))):
        return [0, *(n for n in range(1, len(lines)) if _is_finished(lines[n - 1]) and not lines[n][:1].islower())]
    return [0]


@dataclass
class Dated:
    """Entries with their dates set apart. Each list has one item for each entry."""

    entries: list[Entry] = field(default_factory=list)
    bodies: list[str] = field(default_factory=list)
    dates: list[str | None] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    opens: list[bool] = field(default_factory=list)
    """Whether it has a date of its own, or is the first under its heading."""

    def add(self, entry: Entry, body: str, date: str | None, place: Place, opens: bool) -> None:
        self.entries.append(entry)
        self.bodies.append(body)
        self.dates.append(date)
        self.places.append(place)
        self.opens.append(opens)

    def dates_within(self, shapes: DateShapes) -> list[str | None]:
        """The first date in the sentences of each entry that has no other."""
        found = (not date and shapes.anywhere.search(body) for date, body in zip(self.dates, self.bodies, strict=True))
        return [place.complete(date[1]) if date else None for date, place in zip(found, self.places, strict=True)]


def set_dates_apart(entries: list[Entry], shapes: DateShapes) -> Dated:
    dated = Dated()
    headings: tuple[str, ...] = ()
    chain = [Place()]
    place, file, opens = chain[0], 0, True
    for entry in entries:
        if entry.headings is not headings or entry.file != file:
            chain = _places(chain, headings, entry.headings, shapes)
            headings, place, file, opens = entry.headings, chain[-1], entry.file, True
        body, date = plain(entry.text), place.date
        if len(body) < 16 and (wider := place.with_year_or_month(body)):
            place, opens = wider, True
            continue
        if lead := shapes.leading.match(body) or place.leading_day(body):
            date = place.complete(lead[1]) if lead.re is shapes.leading else place.on_day(lead[1])
            body, opens = body[lead.end() :], True
            if not body:
                place = place._replace(date=date)
                continue
        else:
            body = body if body[:1].isalpha() else without_item_mark(body)
            if (
                not date
                and body[-3:].rstrip(")].")[-1:].isdigit()
                and (end := shapes.closing.search(body, len(body) - 50))
            ):
                body, date, opens = body[: end.start()], place.complete(end[1]), True
        if not body:
            continue
        dated.add(entry, body, date, place, opens)
        opens = False
    return dated


def _places(chain: list[Place], old: tuple[str, ...], new: tuple[str, ...], shapes: DateShapes) -> list[Place]:
    """The place under each of the new headings, reusing those that did not change."""
    same = 0
    while same < min(len(old), len(new)) and old[same] == new[same]:
        same += 1
    last, chain = chain[-1], chain[: same + 1]
    for heading in new[same:]:
        place = under(chain[-1], heading, shapes)
        # Plain text gives "2021" and "March" no depths, so each lasts until the next of its kind.
        if place.month and not place.year and last.year:
            place = place._replace(year=last.year)
        chain.append(place)
    return chain

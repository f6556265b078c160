"""An entry's date: at its start, in a heading, or spread over several headings."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.text.date_codes import MONTH
from tedder.text.dates import WEEKDAY_NAMES, find_dates

WEEKDAY = rf"(?:{WEEKDAY_NAMES}|mo|di|mi|do|fr|sa|so)\b\.?"
_BEFORE = rf"(?:{WEEKDAY},? (?:the |de[nmr] )?)?"
_AFTER = rf"(?:,? \(?{WEEKDAY}(?! [a-z])\)?| \({WEEKDAY}\))?"
_MARKER = r"(?:\d{1,6}[.)] (?=\D|\d{1,4}[-/.]|\d\d? \w))?"
_GAP = r"(?>[\])_,:;.|>]|[-–—]+(?!\d)| )*+"
_PARTS = regex(r"(\d+)(st|nd|rd|th)?|([^\W\d_]+\.?)|.", re.IGNORECASE)
_OPENING_WEEKDAY = regex(_BEFORE, re.IGNORECASE)
_IS_MONTH = regex(rf"(?:{MONTH})\.?", re.IGNORECASE)
_YEAR_OR_MONTH = regex(rf"({MONTH})?,? ?(?:year |jahr )?([12]\d{{3}})?", re.IGNORECASE)
_DAY = regex(rf"{_BEFORE}(?:the )?([0-3]?\d)(?:st|nd|rd|th|\.)?{_AFTER}", re.IGNORECASE)
_LEADING_DAY = regex(
    rf"[-•+ ]*(?:on |am )?{_BEFORE}(?:the )?([0-3]?\d)(?:st|nd|rd|th|(?=[.:]\D| [-–—] )){_AFTER}{_GAP}", re.IGNORECASE
)
_DIGIT = regex(r"\d")
_AT = regex(r",?\\ (?:at|um)\\ ", re.IGNORECASE)
_PLATE = regex(r"[A-Z]{3}[- ]\d+")
_MOST_SHAPES = 24


class DateShapes:
    """The spellings of dates that a sample holds. Looking for just these is many times as fast as for any."""

    def __init__(self, sample: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        self.learn(sample)

    def learn(self, sample: Iterable[str]) -> None:
        for text in filter(_DIGIT.search, sample):
            for mention in find_dates(text):
                if _PLATE.fullmatch(date := text[mention.start : mention.end]):
                    continue
                parts = list(_PARTS.finditer(date, _OPENING_WEEKDAY.match(date).end()))  # type: ignore[union-attr]
                if (shape := "".join(map(_shape, parts))) in self._counts or len(self._counts) < _MOST_SHAPES:
                    self._counts[shape] += 1
        # Where only some phrasings put "at 9:30" right after the date, it belongs with the others' times.
        timed = {shape for shape in self._counts if _AT.search(shape)}
        if sum(map(self._counts.__getitem__, timed)) > 0.9 * self._counts.total():
            timed = set()
        known = {_AT.split(shape)[0] if shape in timed else shape: None for shape in self._counts}
        shapes = "|".join(sorted(known, key=len, reverse=True)) or "(?!)"
        self.pattern = rf"(?i:{_BEFORE}((?:{shapes})(?!\w|[-./:]\d)){_AFTER})"
        """Its one group is the date without its weekday."""
        self.anywhere = re.compile(rf"(?<![\w./:]){self.pattern}")
        self.closing = re.compile(rf" ?(?:[(\[]|[-–—] ){self.pattern}[)\]]?\.?$")
        self.leading = re.compile(rf"[-•+>#_\[( ]*+{_MARKER}(?i:on |am |date: |datum: )?(?:the )?{self.pattern}{_GAP}")


def _shape(part: re.Match[str]) -> str:
    if part[1]:
        return r"\d{4}" if len(part[1]) == 4 else r"\d{1,3}" + ("(?:st|nd|rd|th)" if part[2] else "")
    if part[3] and _IS_MONTH.fullmatch(part[3]):
        return rf"(?:{MONTH})"
    return "[ap]m" if part[0].lower() in ("am", "pm") else re.escape(part[0])


class Place(NamedTuple):
    """What the headings above an entry say: a whole date or parts of one, and their other words by depth."""

    date: str | None = None
    year: str | None = None
    month: str | None = None
    labels: tuple[str, ...] = ()

    def complete(self, date: str) -> str:
        """Adds the headings' year to a date that has none."""
        if not self.year or self.year in date or not (mentions := find_dates(date)):
            return date
        moment = mentions[0].readings[0]
        if moment.year or not moment.day:
            return date
        time = "" if moment.hour is None else f" {moment.hour:02}:{moment.minute or 0:02}"
        return f"{self.year}-{moment.month:02}-{moment.day:02}{time}"

    def with_year_or_month(self, text: str) -> "Place | None":
        """The place after a line such as "2021", "March" or "March 2021"."""
        if not (match := _YEAR_OR_MONTH.fullmatch(text.strip(" :"))) or not match[0]:
            return None
        return Place(None, match[2] or self.year, match[1], self.labels)

    def on_day(self, day: str) -> str:
        return " ".join(filter(None, [day, self.month, self.year]))

    def leading_day(self, text: str) -> re.Match[str] | None:
        """The "14th:" of an entry under a month."""
        return _LEADING_DAY.match(text) if self.month and not self.date else None


def under(place: Place, heading: str, shapes: DateShapes) -> Place:
    """The place that a further heading makes."""
    text = heading.strip(" *_:#")
    if len(text) < 16 and (wider := place.with_year_or_month(text)):
        return wider._replace(labels=(*place.labels, ""))
    if place.month and (day := _DAY.fullmatch(text)):
        return place._replace(date=place.on_day(day[1]), labels=(*place.labels, ""))
    found = shapes.anywhere.search(text)
    if not found and _DIGIT.search(text) and find_dates(text):
        shapes.learn([text])
        found = shapes.anywhere.search(text)
    if not found:
        return place._replace(labels=(*place.labels, text))
    labels = (*place.labels, f"{text[: found.start()]} {text[found.end() :]}".strip(" -–—:,.|()[]"))
    if wider := place.with_year_or_month(found[1]):
        return wider._replace(labels=labels)
    return Place(place.complete(found[1]), place.year, place.month, labels)

"""The years, quarters, months and days that headings and questions name."""

import re
from typing import NamedTuple

from tedder.core.regex import regex

MONTHS = "january february march april may june july august september october november december".split()

_SHORT = [name[:3] for name in MONTHS]
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_YEAR = r"(?:19|20)\d\d"
_MONTH = "|".join([*MONTHS, "sept", *_SHORT])
_FISCAL = r"(?:(?:fiscal|financial)(?: years?)?|fy) ?"
_FORMS = [
    rf"(?P<year>{_YEAR})-(?P<number>0[1-9]|1[0-2])(?:-(?P<day>\d\d))?",
    rf"\d\d?[/.]\d\d?[/.](?P<year>{_YEAR})",
    rf"(?P<month>{_MONTH})[-'’](?P<year>{_YEAR}|\d\d)",
    rf"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?[ -](?P<month>{_MONTH})(?:[.,]*[ -](?P<year>{_YEAR}))?",
    rf"(?P<month>{_MONTH})\.?(?: (?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?!\d))?(?:(?:, ?| )(?P<year>{_YEAR}))?",
    rf"(?P<year>{_YEAR})[ -]?q(?P<quarter>[1-4])",
    rf"(?:q(?P<quarter>[1-4])|(?P<ordinal>{'|'.join(_ORDINALS)})(?: fiscal)?[ -]quarter)"
    rf"(?:,? ?(?:of |in )?(?:{_FISCAL})?(?P<year>{_YEAR}|(?<=fy)\d\d))?",
    rf"(?:{_FISCAL})?(?P<before>{_YEAR})(?:[/–-]|/20|/19)(?P<year>\d\d)",
    rf"(?:{_FISCAL}|f)?(?P<year>{_YEAR})(?:[aef]|\d(?<=[1-4]))?",
    r"(?:fy ?|f)['’]?(?P<year>\d\d)",
]
_PATTERNS = [regex(rf"(?<![\w$€£])(?<!\d[.,]){form}(?![\w%]|[.,]\d{{1,3}}\b)", re.I) for form in _FORMS]
_ANY = regex(rf"\d|quarter|\b(?:{_MONTH})\b", re.I)


class Period(NamedTuple):
    """0 is a part that is not named. Periods sort by time."""

    year: int = 0
    quarter: int = 0
    month: int = 0
    day: int = 0

    def within(self, other: "Period") -> "Period":
        """With the parts that it lacks taken from the other."""
        return Period(*(mine or theirs for mine, theirs in zip(self, other, strict=True)))

    def agrees_with(self, other: "Period") -> bool:
        """Days are left aside, since a year of 52 weeks ends on another each time."""
        return all(not mine or not theirs or mine == theirs for mine, theirs in zip(self[:3], other[:3], strict=True))

    def __str__(self) -> str:
        month = MONTHS[self.month - 1].title() if self.month else ""
        return " ".join(str(each) for each in (self.quarter and f"Q{self.quarter}", self.day, month, self.year) if each)


UNDATED = Period()


class Mention(NamedTuple):
    start: int
    end: int
    period: Period


def mentions_in(text: str) -> list[Mention]:
    found: list[Mention] = []
    for pattern in _PATTERNS if _ANY.search(text) else ():
        for match in pattern.finditer(text):
            is_verb = match[0] == "may" and not re.search(r"\b(?:in|to|from|and|for|of) $", text[: match.start()])
            parts = match.groupdict()
            if before := parts.get("before"):
                parts["year"] = str(int(before) + 1)
                if not parts["year"].endswith(match["year"]):
                    continue  # Only years in a row make one financial year.
            if not is_verb and all(match.end() <= each.start or each.end <= match.start() for each in found):
                found.append(Mention(*match.span(), _period(parts)))
    return sorted(found)


def _period(parts: dict[str, str | None]) -> Period:
    year, month = int(parts.get("year") or 0), (parts.get("month") or "")[:3].lower()
    return Period(
        year + 2000 if 0 < year < 100 else year,
        int(parts.get("quarter") or _ORDINALS.get((parts.get("ordinal") or "").lower(), 0)),
        _SHORT.index(month) + 1 if month else int(parts.get("number") or 0),
        int(parts.get("day") or 0),
    )


def split_period(text: str) -> tuple[Period, str]:
    """The one period that a heading names, and its other words. "2019 against 2018" names none."""
    mentions, period, rest = mentions_in(text), UNDATED, text
    if len({each.period.year for each in mentions} - {0}) > 1:
        return UNDATED, text
    for each in reversed(mentions):
        period, rest = period.within(each.period), f"{rest[: each.start]} {rest[each.end :]}"
    return period, " ".join(rest.split())

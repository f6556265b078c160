"""Entries that lean on others: "same as yesterday", a correction, a withdrawal. They are written out before reading."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from itertools import accumulate, pairwise

from tedder.tables.finders.prose.corrections import corrected
from tedder.tables.finders.prose.entries import Dated
from tedder.tables.finders.prose.tokens import sentence_starts
from tedder.text.column import NO_YEAR
from tedder.text.dates import find_dates

_HINTS = """same|ditto|dito|idem|likewise|as yesterday|as before|as above|as usual|as on|repeat of|wie gestern|wie am|gleich
correct|korrekt|erratum|amend|edit|update|actually|in fact|sorry|oops|make that|meant|should |miscount|typo|wrong|mistake|error
withdraw|retract|scratch|strike|struck|ignore|disregard|delete|void|never|not happen|n't happen|take place|duplicate|twice
cancel|called off|count|storn|gestrichen|irrt|, not |, nicht """.replace("\n", "|").split("|")
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_EARLIER = (
    r"yesterday|the day before|the previous (?:day|entry)|previous(?: day| entry)?|last time|before|above|gestern|"
    rf"(?:on |last )?(?:{'|'.join(_WEEKDAYS)})|(?:on )?(?:the )?(?:\w+ )?\d[\w./-]*(?: [A-Z]\w+)?(?:,? \d{{4}})?"
)
_DITTO = re.compile(
    r"(?i:(?:today,? (?:was |it was )?|heute )?(?:(?:exactly |just |all |everything )?(?:the )?same (?:\w+ )?as|as|"
    rf"(?:a )?repeat of|(?:genau )?wie) )(?P<of>(?i:{_EARLIER}))(?:'s)?|(?i:ditto|dito|idem|likewise|(?:the )?same(?: again| today)?)"
)
_BUT = re.compile(r"[.!]*$|[,;:]? ?[-–—]? ?(?:but|except|only|though|aber|nur)\b(?P<but>.*)|[.!] (?P<more>.*)", re.I)
_LEANS = re.compile(
    rf"\b(?:same (?:\w+ ){{0,3}}(?:as (?:{_EARLIER}|usual|always|last \w+)|again)|ditto|wie gestern)\b|^as (?:usual|always)\W*$",
    re.I,
)
_CORRECTION = re.compile(
    r"\b(?:correction|corrected|erratum|amendment|amended|korrektur|korrigiert)\b(?= ?[:,(–—-]| (?:to|for|of|from|zu[mr]?) "
    r"(?:\d|yesterday|the (?:entry|previous|above|last)|(?-i:[A-Z])))|^(?:edit|typo)\b ?:|\bmake that\b|\bI meant\b|"
    r"\bshould (?:read|say|have (?:read|said))\b|\bmiscounted\b|\b(?:entry|figure|number|count) (?:\w+ ){0,4}(?:is|was) (?:wrong|incorrect)",
    re.IGNORECASE,
)
_AFTERTHOUGHT = re.compile(
    r"^(?:actually|in fact|sorry|oops|update|no,)|\b(?:actually|in fact|should (?:be|have been))\b.*\d|\d[^,]*, (?:not|nicht) \d",
    re.I,
)
_IT = r"(?:(?:this|that|the|yesterday's|today's|dieser|der) (?:\w+ ){0,2}?(?:entry|record|line|note|one|eintrag)\b[^.]*?|this|that|it|entry)"
_WITHDRAWAL = re.compile(
    rf"^\W*(?:{_IT} )?(?:is |was |has been |ist )?(?:withdrawn|retracted|void(?:ed)?|deleted|struck out|a duplicate|gestrichen)(?:\W*$|[:,;(\]]| [-–—])"
    rf"|\b(?:scratch|strike|ignore|disregard|delete|withdraw|retract|do not count|don't count) (?:{_IT}|the above)(?=\W*$|[:,;(]| [-–—]| (?:for|of|from|above)\b)"
    r"|\b(?:entered|logged|recorded|written|noted) (?:here )?(?:in error|by mistake)|\bduplicate entry\b|^\W*(?:please )?(?:ignore|disregard)\W*$",
    re.IGNORECASE,
)
_UNDONE = re.compile(
    r"\b(?:cancell?ed|called off|withdrawn|retracted|storniert|(?:never|did not|didn't) (?:happen(?:ed)?|t(?:ake|ook) place)"
    r"|(?:does not|doesn't) count|(?:entered|logged|recorded|counted) twice|was (?:a mistake|an error|a duplicate))\b",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"\b(?:(yesterday|gestern|gestrigen?)|(?:previous|last|earlier) (?:entry|one|note)|above)\b(?:'s)?", re.I
)
_ASIDE = re.compile(r" ?[(\[]([^()\[\]]{3,120})[)\]]")
_USUAL = 3
"""A remark that is made this often is a field of its own."""


@dataclass
class Amended:
    dated: Dated
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubt: str | None = None


def amend(dated: Dated) -> Amended:
    lowered = [body.lower() for body in dated.bodies]
    text, ends = "\n".join(lowered), list(accumulate(len(body) + 1 for body in lowered))
    marked = sorted({bisect_right(ends, found.start()) for hint in _HINTS for found in re.finditer(hint, text)})
    return _Diary(dated).amended(marked) if marked else Amended(dated)


class _Diary:
    def __init__(self, dated: Dated) -> None:
        self.dated = dated
        self.bodies = list(dated.bodies)
        """Empty for an entry that is withdrawn, or only amends another."""
        self.copies: dict[int, list[int]] = {}
        """The further paragraphs that an entry repeats."""
        self.applied: list[int] = []
        self.unclear: list[tuple[int, str]] = []
        self.undone: dict[str, list[int]] = defaultdict(list)

    def amended(self, marked: list[int]) -> Amended:
        for n in marked:
            self._repeat(n)
            self._amend(n)
        rare = [own for own in self.undone.values() if len(own) < _USUAL]
        if sum(map(len, rare)) <= max(_USUAL, len(self.bodies) / 10):
            self.unclear += [(own[0], "may undo what an entry records") for own in rare]
        found = Amended(self._rewritten() if self.bodies != self.dated.bodies else self.dated)
        found.left_out = [entry.text for entry, body in zip(self.dated.entries, self.bodies, strict=True) if not body]
        if self.applied:
            count, place = len(set(self.applied)), self._place(self.applied[0])
            found.notes = [
                f"Entries that repeat, correct or withdraw another were followed: {count:,}, such as {place}."
            ]
        if self.unclear:
            found.doubt = f"{self._place(self.unclear[0][0])} {self.unclear[0][1]}, and was not read in full"
        return found

    def _repeat(self, n: int) -> None:
        body = self.bodies[n]
        ditto = _DITTO.match(body)
        rest = ditto and _BUT.match(body, ditto.end())
        if not (ditto and rest):
            first, *others = _sentences(body)
            if _LEANS.search(first) or any(_DITTO.fullmatch(each.rstrip(".! ")) for each in others):
                self.unclear.append((n, "refers to another entry for what happened"))
            return
        models, is_sure = self._meant(n, ditto["of"] or "")
        if not self.dated.opens[n]:  # Under one date, it may speak of anything.
            is_sure = False
        if models:
            self.bodies[n] = " ".join(filter(None, [self.bodies[models[0]], rest["more"]]))
            self.copies[n] = [*self.copies.get(models[0], []), *models[1:]]
            self.applied.append(n)
        if models and rest["but"]:
            self.bodies[n], is_clear = corrected(self.bodies[n], rest["but"], self.dated.bodies)
            is_sure = is_sure and is_clear and not self.copies[n]
        if not (models and is_sure):
            self.unclear.append((n, "refers to another entry for what happened"))

    def _amend(self, n: int) -> None:
        asides = [
            found for found in _ASIDE.finditer(self.bodies[n]) if _is_amendment(found[1]) or _UNDONE.fullmatch(found[1])
        ]
        body = _ASIDE.sub(lambda found: "" if found[0] in {each[0] for each in asides} else found[0], self.bodies[n])
        parts = [part for part in (*_sentences(body), *(found[1] for found in asides)) if re.search(r"\w", part)]
        first = next((at for at, part in enumerate(parts) if _is_amendment(part, is_first=not at)), len(parts))
        for at, part in enumerate(parts[:first]):
            if _UNDONE.search(part) and (at or _REFERENCE.search(part) or find_dates(part) or _UNDONE.match(part)):
                self.undone[part.lower()].append(n)
        if first == len(parts):
            return
        own, remark = " ".join(parts[:first]), " ".join(parts[first:])
        self.bodies[n] = own
        reference = _REFERENCE.search(remark)
        days = [remark[day.start : day.end] for day in find_dates(remark) if day.readings[0].day]
        said = reference[0] if reference else days[0] if days else ""
        targets, is_sure = ([n], True) if own and not said else self._meant(n, said)
        is_withdrawal = bool(_WITHDRAWAL.search(remark) or _UNDONE.search(remark))
        if not own and not said:
            if (
                is_withdrawal
                and (label := re.match(r"\W*\w+ ?[:\]] *(?=[A-Z]\w* \w+ \w+ \w+)", remark))
                and _WITHDRAWAL.match(label[0])
            ):
                self.applied.append(n)  # As in "Withdrawn: ...", before the entry itself.
                return
            is_sure = not self.dated.opens[n]
        remark = _CORRECTION.sub(" ", remark.replace(said, " ") if said else remark)
        if len(targets) > 1:
            telling = set(re.findall(r"\b(?:[A-Z]\w+|\d+)", remark))
            shared = [len(telling.intersection(re.findall(r"\w+", self.bodies[each]))) for each in targets]
            targets = [each for each, count in zip(targets, shared, strict=True) if count == max(shared)]
        if len(targets) == 1:
            old = self.bodies[targets[0]]
            self.bodies[targets[0]], is_clear = (
                ("", True) if is_withdrawal else corrected(old, remark, self.dated.bodies)
            )
            is_sure = (
                is_sure
                and is_clear
                and not (is_withdrawal and len(_sentences(old)) > 1 and not re.search("entry|eintrag", remark, re.I))
            )
            self.applied += [n] if self.bodies[targets[0]] != old else []
        if len(targets) != 1 or not is_sure:
            self.unclear.append((n, "corrects or withdraws something"))

    def _meant(self, n: int, said: str) -> tuple[list[int], bool]:
        """The entries that some words in this one point at, and whether that is certain."""
        before = next(([at] for at in range(n - 1, -1, -1) if self.bodies[at]), [])
        today, said = self._day(self.dated.dates[n]), said.lower()
        weekday = next((number for number, name in enumerate(_WEEKDAYS) if name in said), None)
        if re.search(r"\d", said):
            day = self._day(said, today)
        elif weekday is not None:
            day = today and today - timedelta((today.weekday() - weekday - 1) % 7 + 1)
        elif re.search("yesterday|day|gest", said):
            day = today and today - timedelta(1)
        else:
            return before, self._runs_forward
        found = [at for at in self._by_day.get(day, []) if self.bodies[at] and at != n] if day else []
        if found or re.search(r"\d", said) or weekday is not None:
            return found, not any(at > n and _DITTO.match(self.bodies[at]) for at in found)
        return before, False

    @cached_property
    def _by_day(self) -> dict[date | None, list[int]]:
        days = {written: self._day(written) for written in set(self.dated.dates)}
        found = defaultdict(list)
        for n, written in enumerate(self.dated.dates):
            found[days[written]].append(n)
        return found

    @cached_property
    def _runs_forward(self) -> bool:
        written = list(filter(None, self.dated.dates))
        first, last = (self._day(each) for each in (written[:1] + written[-1:] or [None, None]))
        return not (first and last and first > last)

    @cached_property
    def _reading(self) -> int:
        """Which reading of a date such as 03/04 is the diary's: the one under which its days lie nearest together."""
        dates = [
            found[0].readings
            for written in list(dict.fromkeys(self.dated.dates))[:60]
            if written and (found := find_dates(written))
        ]

        def months_crossed(reading: int) -> int:
            return sum(one[: reading + 1][-1].month != other[: reading + 1][-1].month for one, other in pairwise(dates))

        return min((0, 1), key=months_crossed)

    def _day(self, written: str | None, today: date | None = None) -> date | None:
        if not (found := find_dates(written or "")):
            return None
        moment = found[0].readings[: self._reading + 1][-1]
        try:
            return date(moment.year or (today.year if today else NO_YEAR), moment.month or 0, moment.day or 0)
        except ValueError:
            return None

    def _rewritten(self) -> Dated:
        old, new, opens = self.dated, Dated(), False
        for n, body in enumerate(self.bodies):
            opens |= old.opens[n]
            for text in filter(None, [body, *(self.bodies[at] for at in self.copies.get(n, ()) if body)]):
                new.add(old.entries[n], text, old.dates[n], old.places[n], opens)
                opens = False
        return new

    def _place(self, n: int) -> str:
        entry = self.dated.entries[n]
        return f"line {entry.line}" if entry.line else f"the entry of {self.dated.dates[n] or entry.text[:30]}"


def _sentences(body: str) -> list[str]:
    return [body[start:end].strip() for start, end in pairwise([*sentence_starts(body), len(body)])]


def _is_amendment(text: str, is_first: bool = False) -> bool:
    """An entry may well open with "actually". It amends another only if it says which."""
    if _CORRECTION.search(text) or _WITHDRAWAL.search(text):
        return True
    has_figure = bool(re.search(r"\d|\b(?:not|nicht)\b|\bit was [A-Z]", text) or _UNDONE.search(text))
    return bool(_AFTERTHOUGHT.search(text)) and has_figure and (not is_first or bool(_REFERENCE.search(text)))

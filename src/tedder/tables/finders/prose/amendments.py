"""Write out the entries that lean on others, before they are read: a ditto, a correction or a withdrawal."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise

from tedder.core.regex import regex
from tedder.tables.finders.prose import remarks
from tedder.tables.finders.prose.corrections import corrected
from tedder.tables.finders.prose.entries import Dated
from tedder.tables.finders.prose.tokens import sentence_starts
from tedder.text.column import NO_YEAR
from tedder.text.dates import find_dates

_ASIDE = regex(r" ?[(\[]([^()\[\]]{3,120})[)\]]")
_LABEL = regex(r"\W*\w+ ?[:\]] *(?=[A-Z]\w* \w+ \w+ \w+)")
"""As in "Withdrawn: ...", before the entry itself."""
_DITTO_MARK = 3
"""Characters."""
_USUAL = 3
"""A remark that is made this often is a field of its own."""


@dataclass
class Amended:
    dated: Dated
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubt: str | None = None


def amend(dated: Dated) -> Amended:
    # A long diary has few different sentences and words, which rule out most hints at once.
    text = "\n".join(set(" ".join(dated.bodies).split(". "))).lower()
    words = " ".join(set(text.split()))
    hints = [hint for hint in remarks.HINTS if all(word in words for word in hint.split()) and hint in text]
    marked = [n for n, body in enumerate(dated.bodies) if len(body) <= _DITTO_MARK]
    if hints:
        lowered = enumerate(map(str.lower, dated.bodies))
        marked = sorted({*marked, *(n for n, body in lowered if any(map(body.__contains__, hints)))})
    return _Diary(dated).amended(marked) if marked else Amended(dated)


class _Diary:
    def __init__(self, dated: Dated) -> None:
        self.dated = dated
        self.bodies = list(dated.bodies)
        """Empty for an entry that is withdrawn, or only amends another."""
        self.copies: dict[int, list[int]] = {}
        """The further paragraphs that an entry repeats."""
        self.repeated: set[int] = set()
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
        ditto = remarks.DITTO.match(body)
        rest = ditto and remarks.AFTER_DITTO.match(body, ditto.end())
        if not (ditto and rest):
            first, *others = _sentences(body)
            if remarks.LEANS.search(first) or any(remarks.DITTO.fullmatch(each.rstrip(".! ")) for each in others):
                self.unclear.append((n, "refers to another entry for what happened"))
            return
        models, is_sure = self._meant(n, ditto["of"] or "")
        if not self.dated.opens[n]:  # Under one date, it may speak of anything.
            is_sure = False
        if models:
            self.bodies[n] = " ".join(filter(None, [self.bodies[models[0]], rest["more"]]))
            self.copies[n] = [*self.copies.get(models[0], []), *models[1:]]
            self.repeated.update(models)
            self.applied.append(n)
        who = (
            ditto["who"] if models and ditto["who"] and ditto["who"] not in (*self.bodies[n].split(), "I", "We") else ""
        )
        if models and (change := rest["but"] or who):
            self.bodies[n], is_clear = corrected(self.bodies[n], change, self.dated.bodies)
            is_sure = is_sure and is_clear and not self.copies[n]
        if not (models and is_sure):
            self.unclear.append((n, "refers to another entry for what happened"))

    def _amend(self, n: int) -> None:
        parts = _sentences_and_asides(self.bodies[n])
        for at, part in enumerate(parts):
            is_plain = _is_amendment(part, is_first=not at)
            if is_plain or self._undoes(n, part, is_first=not at):
                self.bodies[n] = " ".join(parts[:at])
                if not (self._follow(n, " ".join(parts[at:])) and is_plain):
                    self.unclear.append((n, "seems to correct or withdraw something"))
                return
            if remarks.UNDONE.search(part) and (at or remarks.UNDONE.match(part) or _entry_named(part)):
                self.undone[part.lower()].append(n)

    def _follow(self, n: int, remark: str) -> bool:
        """Correct or withdraw the entry that a remark is about. Returns whether that left nothing open."""
        said, label = _entry_named(remark), _LABEL.match(remark)
        if label and remarks.WITHDRAWAL.match(label[0]) and not (said or self.bodies[n]):
            self.applied.append(n)
            return True
        is_withdrawal = bool(remarks.WITHDRAWAL.search(remark) or remarks.UNDONE.search(remark))
        targets, is_sure = ([n], True) if self.bodies[n] and not said else self._meant(n, said)
        is_sure = is_sure and bool(said or self.bodies[n] or not self.dated.opens[n])
        remark = remarks.CORRECTION.sub(" ", remark.replace(said, " ") if said else remark)
        telling = set(re.findall(r"\b(?:[A-Z]\w+|\d+)", remark))
        shared = {at: len(telling.intersection(re.findall(r"\w+", self.bodies[at]))) for at in targets}
        if len(targets := [at for at in targets if shared[at] == max(shared.values())]) != 1:
            return False
        old = self.bodies[targets[0]]
        if is_withdrawal:  # Of several sentences, it may mean only the last.
            new, is_clear = "", len(_sentences(old)) == 1 or bool(re.search("entry|eintrag", remark, re.IGNORECASE))
        else:
            new, is_clear = corrected(old, remark, self.dated.bodies)
        if new != old:
            self.bodies[targets[0]] = new
            self.applied.append(n)
        # Whoever wrote "same as yesterday" since then may have meant either.
        return is_sure and is_clear and targets[0] not in self.repeated

    def _undoes(self, n: int, sentence: str, is_first: bool) -> bool:
        """Whether it is a rare remark such as "the delivery was cancelled", in a diary of what was delivered."""
        found = remarks.UNDONE.search(sentence)
        if not found or (is_first and not _entry_named(sentence)):
            return False
        subject = re.findall(r"[a-z]{4,}", sentence[: found.start()].lower())
        told = " ".join(self.dated.bodies[max(0, n - 5) : n]).lower()
        is_about_it = all(word[:4] in told or word in remarks.OF_AN_ENTRY for word in subject)
        return is_about_it and self._undone_counts[found[0].lower()] < max(_USUAL, len(self.bodies) / 50)

    @cached_property
    def _undone_counts(self) -> Counter[str]:
        return Counter(found.lower() for found in remarks.UNDONE.findall("\n".join(self.dated.bodies)))

    def _meant(self, n: int, said: str) -> tuple[list[int], bool]:
        """The entries that some words in this one point at, and whether that is certain."""
        before = next(([at] for at in range(n - 1, -1, -1) if self.bodies[at]), [])
        today, said = self._day(self.dated.dates[n]), said.lower()
        weekday = next((number for number, name in enumerate(remarks.WEEKDAYS) if name in said), None)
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
            return found, not any(at > n and remarks.DITTO.match(self.bodies[at]) for at in found)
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
        first, last = (self._day(each) for each in (written[:1] + written[-1:] or ["", ""]))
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


def _sentences_and_asides(body: str) -> list[str]:
    """An amendment in brackets is taken out of its sentence, and comes last."""
    asides = [found for found in _ASIDE.finditer(body) if _is_amendment(found[1]) or remarks.UNDONE.fullmatch(found[1])]
    for found in asides:
        body = body.replace(found[0], "")
    return [part for part in (*_sentences(body), *(found[1] for found in asides)) if re.search(r"\w", part)]


def _entry_named(remark: str) -> str:
    """The words that point at another entry, if there are any."""
    days = (remark[day.start : day.end] for day in find_dates(remark) if day.readings[0].day)
    return found[0] if (found := remarks.REFERENCE.search(remark)) else next(days, "")


def _is_amendment(text: str, is_first: bool = False) -> bool:
    """An entry may well open with "actually". It amends another only if it says which."""
    if remarks.CORRECTION.search(text) or remarks.WITHDRAWAL.search(text):
        return True
    has_figure = bool(re.search(r"\d|\b(?:not|nicht)\b|\bit was [A-Z]", text) or remarks.UNDONE.search(text))
    return (
        bool(remarks.AFTERTHOUGHT.search(text))
        and has_figure
        and (not is_first or bool(remarks.REFERENCE.search(text)))
    )

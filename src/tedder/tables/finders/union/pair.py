"""Which rows of an older file stand in a newer one too: by their key, or else by all of their typed values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tedder.core.regex import regex
from tedder.tables.finders.union.families import are_named_alike, is_chat, series
from tedder.tables.finders.union.part import DAY, Hashes, Part, is_of_the_export, mixed, paired
from tedder.tables.part_names import numbers_of, version_of
from tedder.tables.table import Mask
from tedder.text.word_forms import name_words

Rows = NDArray[np.intp]

_SOME, _MOSTLY = 0.4, 0.75
_RECURRING = regex(
    r"\b(?:pay(?:ment|ee|roll|slip|out)|paid|wage|salar(?:y|ie)|expense|bill|debit|subscription|transfer|transaction|spending|standing|recurring"
    r"|zahlung|ausgabe|empfanger|dauerauftr)(?:s|e?n|age?)?\b"
)
"""Rows of these come again each month, unlike those of a list of staff or prices."""


@dataclass
class Overlap:
    """Each text follows "because"."""

    same: Rows = field(default_factory=lambda: np.empty(0, np.intp))
    """The older file's rows that the newer has too."""
    gone: Rows = field(default_factory=lambda: np.empty(0, np.intp))
    """Those that the newer has replaced or deleted."""
    changed: list[int] = field(default_factory=list)
    """The columns in which they differ."""
    doubt: str | None = None
    """Why rows may have been dropped wrongly."""
    caveat: str | None = None
    """Why rows may be counted twice."""


def compare(old: Part, new: Part) -> Overlap:
    """A date such as 03/04 is read in the way that makes the files agree."""
    pairs = [(each, new) for each in old.readings] + [(old, each) for each in new.readings[1:]]
    is_one_open = len(pairs) == 2
    overlaps = [_Pair(*pair).overlap() for pair in (pairs if is_one_open else pairs[:1])]
    return max(overlaps, key=lambda overlap: len(overlap.same))


class _Pair:
    def __init__(self, old: Part, new: Part) -> None:
        self.old, self.new = old, new
        self.both = f"{old.name} and {new.name}"
        self.columns = [n for n, pair in enumerate(zip(old.fields, new.fields, strict=True)) if all(pair)]
        self.date = old.date_column if old.date_column == new.date_column else None
        has_senders = any(each.name == "sender" for each in old.table.fields)
        self.is_by_text = old.table.layout == "prose" or (old.table.layout == "log" and not has_senders)
        """Their fields are guessed from the text, and differently in each file."""

    def overlap(self) -> Overlap:
        keys = [] if self.is_by_text else [n for n in self.columns if self.old.is_key(n) and self.new.is_key(n)]
        key = next(filter(self.old.is_own_key, keys), keys[0] if keys else None)
        by_key = Overlap() if key is None else self._by_key(key)
        if len(by_key.same) or not self._share_days:
            return by_key
        by_values = self._by_values()
        return by_values if len(by_values.same) or by_values.caveat else by_key

    @cached_property
    def _share_days(self) -> bool:
        (start, end), (new_start, new_end) = self.old.whole_span, self.new.whole_span
        return self.date is None or (start <= new_end and new_start <= end)

    @cached_property
    def _are_named_apart(self) -> bool:
        """Whether their names give them different times, numbers or places."""
        one, other = (part.period or numbers_of(part.name) for part in (self.old, self.new))
        is_alike = series(self.old.table) == series(self.new.table) or are_named_alike(self.old.table, self.new.table)
        return bool(one and other and one != other) or not is_alike

    @cached_property
    def _are_of_two_times(self) -> bool:
        """Whether only the files' names tell when or where their rows belong."""
        return self.date is None and self._are_named_apart

    @cached_property
    def _are_two_months(self) -> bool:
        return 0 < len(self.old.period) == len(self.new.period) and self.old.period[:2] != self.new.period[:2]

    @cached_property
    def _recur(self) -> bool:
        """Whether like rows are to be expected in both: they are months of payments, or days of a chat."""
        words = " ".join(name_words(" ".join([self.old.name, *(each.name for each in self.old.table.fields)])))
        return is_chat(self.old.table) or (self._are_two_months and bool(_RECURRING.search(words)))

    def _by_key(self, key: int) -> Overlap:
        """Equal keys may be only two files that both count from 1, so the other values must bear them out."""
        old, new = self.old, self.new
        if not self._share_days and set(old.field(key).values).isdisjoint(new.field(key).values):
            return Overlap()
        rows, new_rows = paired(old.hashes(key, new), new.hashes(key, old))
        if not len(rows):
            return Overlap()
        others = [n for n in self.columns if n != key]
        agree = {n: float((old.hashes(n, new)[rows] == new.hashes(n, old)[new_rows]).mean()) for n in others}
        telling = [n for n in others if n != self.date and self._varies(n)]
        steady = [n for n in telling if agree[n] >= _MOSTLY]
        unsteady = [n for n in telling if agree[n] < 0.5 and not (old.may_be_state(n) or new.may_be_state(n))]
        has_new_figures = any(old.field(n).kind == "number" and agree[n] < 0.5 for n in telling)
        is_own, changed = old.is_own_key(key), [n for n in others if agree[n] < 1]
        shares_key = f"{self.both} share {_count(len(rows), 'value')} of {old.field(key).name}"
        twice = Overlap(caveat=f"{shares_key}, and the rows of both were counted")
        is_rescheduled = is_own and not self._recur and any(old.field(n).kind == "date" for n in steady)
        if self.date is not None and agree[self.date] < 0.5 and not is_rescheduled:
            are_standing = self._recur and 2 * len(rows) >= min(len(old), len(new))
            return twice if is_own and not unsteady and not are_standing else Overlap()
        if len(steady) < len(unsteady) or (not is_own and (has_new_figures or not steady)):
            return twice if is_own else Overlap()
        is_same_list = len(rows) == len(old) == len(new) and not changed
        if self._are_of_two_times:
            if self._recur and not is_own:
                return Overlap()
            is_month_anew = self._are_two_months and (has_new_figures or (self._recur and is_same_list))
            is_exported_again = is_own or not is_same_list or len(old.period) > 2
            if is_month_anew or not is_exported_again:
                return twice
        overlap = self._with_the_gone(rows, new_rows, changed)
        is_open = self._are_of_two_times and (not is_own or (is_same_list and self._are_two_months))
        if has_new_figures or is_open:
            overlap.doubt = f"{shares_key}, and only the rows of {new.name} were counted for them"
        return overlap

    def _varies(self, column: int) -> bool:
        """One value all through both files, such as their currency, shows nothing."""
        one, other = self.old.field(column), self.new.field(column)
        is_fixed = len(one.values) <= 1 and one.values == other.values and len(self.old) + len(self.new) > 2
        return not is_fixed and not is_of_the_export(one)

    def _by_values(self) -> Overlap:
        old, new = self.old, self.new
        columns = [n for n in self.columns if not (old.is_row_number(n) or is_of_the_export(old.field(n)))]
        figures = [n for n in columns if n == self.date or old.field(n).kind == "number"]
        within = max(1, min(self._within(old, new), self._within(new, old)))
        if not columns or (figures and not self.is_by_text and self._found(figures) < _SOME * within):
            return Overlap()
        rows, new_rows = self._paired(columns)
        twice = Overlap(caveat=f"{self.both} have {_count(len(rows), 'row')} alike, which counted in both")
        if self._are_of_two_times:
            return twice if 2 * len(rows) > min(len(old), len(new)) and not self._recur else Overlap()
        if not self.is_by_text and (not len(rows) or len(self._missed(rows, new_rows))):
            for overlap in self._but_for_a_state(columns, len(rows)):
                return overlap
        if not len(rows):
            return Overlap()
        share = len(rows) / within
        missed = len(self._missed(rows, new_rows))
        if share < 1 and (share < _MOSTLY or missed > len(rows) / 3):
            return twice if share >= _SOME else Overlap()
        if old.table.layout == "log" and len(rows) < len(old) and old.times is not None and not np.ptp(old.times[rows]):
            return Overlap()  # It was rotated between two like lines.
        overlap = self._with_the_gone(rows, new_rows, [])
        if len(rows) == 1 < max(len(old), len(new)):
            overlap.doubt = overlap.doubt or f"{self.both} have a row alike and no key, and it was counted once"
        elif self._are_named_apart and not old.period and len(rows) == len(old) == len(new):
            overlap.doubt = f"{self.both} hold the same rows and no key, and were taken for copies"
        return overlap

    def _but_for_a_state(self, columns: list[int], equal: int) -> Iterator[Overlap]:
        """With no key, rows are the same if all of them agree but for something like a status."""
        old, new = self.old, self.new
        loose = [n for n in columns if n != self.date and old.field(n).kind != "number"]
        states = [n for n in loose if old.may_be_state(n) or new.may_be_state(n)]
        for changed in [*([n] for n in loose), states]:
            rest = [n for n in columns if n not in changed]
            telling = [old.hashes(n, new) for n in rest if n != self.date]
            if not telling or len(np.unique(mixed(telling))) < min(10, max(2, len(old) / 2)):
                continue
            rows, new_rows = self._paired(rest)
            if len(rows) > max(1, equal) and len(self._missed(rows, new_rows)) <= len(rows) / 10:
                overlap = self._with_the_gone(rows, new_rows, changed)
                differing = " and ".join(old.field(n).name for n in changed)
                overlap.doubt = f"rows of {self.both} that differ only in {differing} were counted once, with no key"
                yield overlap

    def _found(self, columns: list[int]) -> int:
        """How many rows could be paired at most, which is quicker to tell."""
        one = np.sort(mixed([self.old.hashes(n, self.new) for n in columns]))
        other = np.sort(mixed([self.new.hashes(n, self.old) for n in columns]))
        return int((other[np.searchsorted(other[:-1], one)] == one).sum())

    def _paired(self, columns: list[int]) -> tuple[Rows, Rows]:
        def hashes(part: Part, beside: Part) -> Hashes:
            if self.is_by_text:
                return mixed([part.text_hashes, *(part.hashes(n, beside) for n in columns if n == self.date)])
            return mixed([part.hashes(n, beside) for n in columns])

        return paired(hashes(self.old, self.new), hashes(self.new, self.old))

    def _times(self, part: Part) -> NDArray[np.float64]:
        assert part.times is not None
        precisions = {each.field(self.date or 0).precision for each in (self.old, self.new)}
        return np.floor(part.times / (DAY if len(precisions) > 1 else 1 if self.is_by_text else 60))

    def _within(self, part: Part, other: Part) -> int:
        """How many of a part's rows lie in the time that the other covers."""
        if self.date is None:
            return len(part)
        times, others = self._times(part), self._times(other)
        return int(((times >= np.nanmin(others)) & (times <= np.nanmax(others))).sum())

    def _missed(self, rows: Rows, new_rows: Rows) -> Rows:
        """The older file's rows that the newer lacks, though it reaches back as far."""
        lacking: Mask = np.ones(len(self.old), np.bool_)
        lacking[rows] = False
        if version_of(self.old.name) != version_of(self.new.name):
            return np.flatnonzero(lacking)
        if self.date is None:
            is_rolling = _are_an_end(rows, len(self.old)) and _are_an_end(new_rows, len(self.new))
            return np.flatnonzero(lacking & (not is_rolling or len(new_rows) == len(self.new)))
        times, start = self._times(self.old), np.nanmin(self._times(self.new))
        # An export may begin in the middle of its first day.
        return np.flatnonzero(lacking & ((times > start) | (np.nanmin(times) == start)))

    def _with_the_gone(self, rows: Rows, new_rows: Rows, changed: list[int]) -> Overlap:
        """A few missing rows were deleted. If many are missing, the newer file holds only some, such as the changes."""
        overlap, missed = Overlap(rows, changed=changed), self._missed(rows, new_rows)
        lacks = f"{self.new.name} lacks {_count(len(missed), 'row')} of {self.old.name}"
        if len(missed) > len(rows) / 2:
            overlap.doubt = f"{lacks}, which still counted"
        elif len(missed):
            overlap.gone, overlap.doubt = missed, f"{lacks}, taken as deleted or replaced"
        elif self._recur and not changed and len(rows) == len(self.old) == len(self.new):
            overlap.doubt = f"{self.both} hold the same rows with the same dates, which were counted once"
        return overlap


def _are_an_end(rows: Rows, size: int) -> bool:
    return bool(len(rows)) and (rows.max() == len(rows) - 1 or rows.min() == size - len(rows))


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

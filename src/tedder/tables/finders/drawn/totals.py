"""Find the rows that sum up others, by their labels, their gaps and their arithmetic."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from tedder.core.regex import regex
from tedder.tables.finders.drawn.total_labels import NONE, STATISTIC, SURE, TOTAL, label_strength, row_strengths
from tedder.tables.table import MISSING, Field, Mask
from tedder.text.column import Numbers

_PERIOD = regex(r"(?i)(?:[QH][1-4]|FY|YTD|(?:full )?year|jahr)(?: ?\d{2,4})?")
_SURCHARGE = regex(r"(?i)(?:sales )?(?:tax|vat|gst|mwst|ust|shipping|delivery|versand|discount|rabatt|tip)\b")
_MAX_TAIL = 4
_MAX_PATTERNS = 12
_REACH = 12

_Rows = NDArray[np.intp]


def find_totals(fields: list[Field], starts: list[int]) -> tuple[Mask, Mask]:
    """The rows that are totals, and those that may be. Sections begin at ``starts``."""
    finder = _Finder(fields, starts)
    finder.add_labelled()
    finder.add_unlabelled()
    finder.add_closing()
    finder.add_periods()
    finder.add_tail()
    finder.add_by_sum_alone()
    return finder.totals, finder.unsure & ~finder.totals


class _Finder:
    def __init__(self, fields: list[Field], starts: list[int]) -> None:
        self.fields = fields
        self.count = len(fields[0].codes)
        self.starts = np.array(sorted({0, *starts, self.count}))
        amounts = [field for field in fields if field.kind in ("number", "clock")]
        self.numbers = np.full((self.count, len(amounts) or 1), np.nan)
        for index, field in enumerate(amounts):
            self.numbers[:, index] = field.row_numbers().clip(-1e100, 1e100)
        self.has_numbers = ~np.isnan(self.numbers).all(axis=1)
        by_field = [row_strengths(field) for field in fields]
        self.strengths: NDArray[np.int8] = reduce(np.maximum, by_field)
        unlabelled = self.strengths == NONE
        # For each row: which of the columns that describe a record it leaves empty, and whether it fills any.
        self.gaps = np.zeros(self.count, np.int64)
        self.is_described = np.zeros(self.count, bool)
        for index, (field, strengths) in enumerate(zip(fields[:60], by_field, strict=False)):
            filled = field.codes != MISSING
            is_usual = filled[unlabelled].sum() * 2 >= unlabelled.sum()
            if (field.kind not in ("number", "clock") or not index) and is_usual:
                self.gaps |= (~filled).astype(np.int64) << index
                self.is_described |= filled & (strengths == NONE)
        self.labels = [field for field in fields if field.kind == "text"]
        self.totals = np.zeros(self.count, bool)
        self.unsure = np.zeros(self.count, bool)

    def add_labelled(self) -> None:
        strengths = self.strengths
        labelled = (strengths != NONE) & (strengths != STATISTIC)
        if not labelled.any():
            return
        # A label in a row with gaps that no ordinary row has.
        has_odd_gaps = (self.gaps != 0) & ~np.isin(self.gaps, self._usual_gaps())
        self.totals |= (strengths == SURE) & (
            (self.gaps != 0) | ~self.is_described | ((strengths == SURE).mean() < 0.5)
        )
        is_zero = ~np.nan_to_num(self.numbers).any(axis=1)
        is_large = (np.abs(self.numbers) >= np.abs(np.roll(self.numbers, 1, axis=0))).any(axis=1)
        suspects = labelled & has_odd_gaps & ((strengths == TOTAL) | (self.has_numbers & ~self.is_described))
        self.totals |= suspects & ~self.is_described & (is_zero | is_large)
        self.unsure |= suspects
        self._add_proven(labelled)
        self._settle_category()

    def _add_proven(self, labelled: Mask) -> None:
        strengths = self.strengths
        for candidates in (labelled, strengths == TOTAL):
            rows = np.flatnonzero(candidates & ~self.totals)
            proven = self._evidence(rows, tolerance=0.002) > 0
            # A row that is filled in like any record may be a film or a firm, and its sum a coincidence.
            is_full = self.is_described[rows] & (self.gaps[rows] == 0)
            if self._evidence(rows, tolerance=0)[is_full].sum() < 4:
                proven &= ~is_full | ((strengths[rows] == TOTAL) & np.isin(rows + 1, self.starts))
            if proven.sum() * 2 >= len(rows) > 0:
                # So are the like rows over a group of one, or with a slip in the sum.
                proven |= self._evidence(rows, tolerance=0.002, least=1) > 0
                proven |= (strengths[rows] == TOTAL) & (proven[strengths[rows] == TOTAL].sum() > 1)
                self.totals[rows[proven]] = True
            else:
                self.totals[rows[self._evidence(rows, tolerance=0) > 3]] = True

    def _settle_category(self) -> None:
        """Total may be one value among a column's others: the sum of them, or just a word, as in "total loss"."""
        rows = np.flatnonzero((self.strengths == TOTAL) & ~self.totals)
        others = ~self.totals & (self.strengths != TOTAL)
        if len(rows) > 1 and others.sum() >= 2 * len(rows):
            own = np.nansum(self.numbers[rows], axis=0, keepdims=True)
            self.totals[rows] = digits_matched(own, np.nansum(self.numbers[others], axis=0), 0.005)[0] > 0
        rows = rows[~self.totals[rows]]
        if len(rows) and others.sum() > 1:
            # One that dwarfs all records is hardly one of them.
            is_huge: Mask = np.asarray(
                (self.numbers[rows] > 1.5 * np.fmax.reduce(np.abs(self.numbers[others]))).any(axis=1)
            )
            self.unsure[rows] |= is_huge
            if len(ordinary := rows[self.is_described[rows] & ~is_huge]) > max(1, is_huge.sum()):
                self.strengths[ordinary], self.unsure[ordinary] = NONE, False

    def add_unlabelled(self) -> None:
        patterns, counts = np.unique(self.gaps[~self.totals & self.has_numbers & (self.gaps != 0)], return_counts=True)
        for pattern in patterns[np.argsort(-counts)][:_MAX_PATTERNS]:
            rows = np.flatnonzero((self.gaps == pattern) & ~self.totals & self.has_numbers)
            evidence = self._evidence(rows, tolerance=0)
            is_closing = rows[-1] == self.count - 1 and evidence[-1] > 0 and not self.is_described[-1]
            # Subtotals run from the table's start or up to its end; chance matches are scattered.
            is_at_edge = rows[0] == 0 or (self.totals | ~self.is_described)[rows[-1] + 1 :].all()
            is_strong = evidence.sum() + (evidence > 0).sum() > (3 if is_at_edge else 6)
            if (evidence > 0).sum() * 2 >= len(rows) and (is_strong or is_closing):
                self.totals[rows[self._evidence(rows, tolerance=0, least=1) > 0]] = True
            elif is_closing:
                self.totals[-1] = True

    def add_closing(self) -> None:
        """Under the last record of a table or section, a label or its absence says more."""
        for start, end in zip(self.starts[:-1].tolist(), self.starts[1:].tolist(), strict=True):
            first = end
            while first > start + 1 and end - first < _REACH and self._may_close(first - 1):
                first -= 1
            for row in range(first, end):
                if not self.totals[row]:
                    self._judge_closing(row, start)

    def add_periods(self) -> None:
        """Quarters and years among months."""
        if not self.labels or self.count >= 10_000:
            return
        field = self.labels[0]
        is_period = np.array([*(bool(_PERIOD.fullmatch(value)) for value in field.values), False])[field.codes]
        rows = np.flatnonzero(is_period & ~self.totals)
        if 0 < len(rows) * 2 < self.count and (self._evidence(rows, tolerance=0) > 0).mean() > 0.7:
            self.totals[rows] = True

    def add_tail(self) -> None:
        """The few rows under a closing total, such as tax and head counts."""
        near_end = np.flatnonzero(self.totals[-2 * _MAX_TAIL :]) + max(0, self.count - 2 * _MAX_TAIL)
        for total in near_end.tolist():
            above = np.flatnonzero(~self.totals[:total])
            tail = np.flatnonzero(~self.totals[total:]) + total
            if len(above) < 2 or len(tail) > _MAX_TAIL:
                continue
            has_odd_gaps = (self.gaps[tail] != 0) & ~np.isin(self.gaps[tail], self.gaps[above])
            for row, is_odd in zip(tail.tolist(), has_odd_gaps.tolist(), strict=True):
                is_surcharge = any(_SURCHARGE.match(field.text_at(row) or "") for field in self.fields)
                self.totals[row] = is_odd and (is_surcharge or row > near_end[-1])
                self.unsure[row] |= is_surcharge or (self.totals.sum() == 1 and len(self.starts) == 2)

    def add_by_sum_alone(self) -> None:
        """A first or last row with any label, such as World, that is the sum of all the others."""
        rows = np.flatnonzero(~self.totals)
        if len(rows) < 4:
            return
        for row in (rows[-1], rows[0]):
            own = self.numbers[row : row + 1]
            others = rows[rows != row]
            columns = (each[others] for each in self.numbers.T)
            # Amounts that cancel out, as in a ledger, match by design.
            sums = np.array([np.nansum(it) if (it > 0).sum() > 2 and not (it < 0).any() else 0.0 for it in columns])
            evidence = digits_matched(own, sums, 0)[0]
            evidence += 2 * (evidence > 0 and len(others) > 7)
            if evidence > 3:
                self.totals[row] = True
                return
            self.unsure[row] |= evidence == 3 or (evidence == 2 and len(others) > 3 and not self.labels)
            if len(others) > 4 and digits_matched(own, sums, 0.005)[0] > 3:
                self.totals[row] = self.gaps[row] != 0
                self.unsure[row] = True

    def _usual_gaps(self) -> NDArray[np.int64]:
        patterns, counts = np.unique(self.gaps[self.strengths == NONE], return_counts=True)
        return patterns[counts > 1]

    def _may_close(self, row: int) -> bool:
        return bool(self.totals[row] or self.strengths[row] or (self.gaps[row] and not self.is_described[row]))

    def _judge_closing(self, row: int, start: int) -> None:
        strength, own = self.strengths[row], self.numbers[row]
        records = self.numbers[start:row][~self.totals[start:row]]
        if len(records) < 2 and strength != TOTAL:
            return
        is_bare = not self.is_described[row]
        is_zero = not np.nan_to_num(own).any()
        is_largest = len(records) > 0 and bool((own >= np.fmax.reduce(records)).any())
        is_statistic = len(records) > 1 and _is_statistic(own, records, is_named=bool(strength == STATISTIC))
        if strength == TOTAL and (is_bare or self.gaps[row]):
            self.totals[row] = is_zero or is_largest or is_statistic or self.gaps[row] or (records < 0).any()
            self.unsure[row] = True
        elif strength and (is_bare or self.gaps[row]) and not self._is_ordinary_label(row):
            self.totals[row] = (
                (is_statistic and strength == STATISTIC) or self.totals[row - 1] or (is_bare and self.gaps[row])
            )
            self.unsure[row] = strength == STATISTIC and self.has_numbers[row]
        elif not strength and self.has_numbers[row] and (self.gaps[start:row] != self.gaps[row]).all():
            self.totals[row] = is_zero or is_statistic or self.totals[row - 1]
            self.unsure[row] = is_largest

    def _is_ordinary_label(self, row: int) -> bool:
        """Whether its label is a category, as Average is among ratings, or a name like Max."""
        is_alone = np.count_nonzero(self.strengths[row - 1 : row + 2] == STATISTIC) == 1
        for field in self.labels:
            if label_strength(label := field.text_at(row) or ""):
                if is_alone and label in ("Max", "Min") and not (self.gaps[row] and self.totals[row - 1]):
                    return True
                return bool((field.codes == field.codes[row]).sum() >= len(self.starts))
        return False

    def _evidence(self, rows: _Rows, tolerance: float, least: int = 2) -> _Rows:
        """For each row, how many digits of it are the sum of ``least`` or more rows just above or below."""
        evidence = np.zeros(len(rows), np.intp)
        if not len(rows):
            return evidence
        is_record = ~self.totals
        is_record[rows] = False
        sums = np.zeros((self.count + 1, self.numbers.shape[1]))
        np.cumsum(np.nan_to_num(self.numbers) * is_record[:, None], axis=0, out=sums[1:])
        counts = np.append(0, np.cumsum(is_record))
        borders = np.union1d(np.flatnonzero(~is_record), self.starts)
        places = np.searchsorted(borders, rows)
        ends = [borders[np.clip(places + step, 0, len(borders) - 1)] for step in (*range(-_REACH, 0), 1)]
        for end in (*ends, np.zeros_like(rows), np.full_like(rows, self.count)):
            low, high = np.minimum(rows, end), np.maximum(rows, end)
            digits = digits_matched(self.numbers[rows], sums[high] - sums[low], tolerance)
            evidence = np.maximum(evidence, digits * (counts[high] - counts[low] >= least))
        return evidence


def digits_matched(own: Numbers, sums: Numbers, tolerance: float) -> _Rows:
    """The more digits agree, the less likely it is chance. Small matches count only if most columns have them."""
    size = np.abs(np.nan_to_num(own))
    matches = (size > 0) & (np.abs(own - sums) <= size * (tolerance + 1e-9) + np.where(size > 10, 0.011, 0))
    matched = size[matches]
    zeros = sum(matched % 10**power == 0 for power in range(1, 10))
    digits = np.zeros_like(size)
    digits[matches] = np.floor(np.log10(np.maximum(matched, 1))) + 1 + 2 * (matched % 1 > 0) - zeros
    total = digits.sum(axis=1).astype(np.intp)
    return np.where((total > 2) | (matches.sum(axis=1) * 2 >= (size > 0).sum(axis=1)), total, 0)


def _is_statistic(own: Numbers, records: Numbers, is_named: bool) -> bool:
    matches = []
    for value, column in zip(own.tolist(), records.T, strict=True):
        if not np.isnan(value) and len(column := column[~np.isnan(column)]):
            options = [column.mean()]
            if is_named:
                options += [np.median(column), column.min(), column.max(), len(column)]
            rounding = 0.5 if value % 1 == 0 and abs(value) > 50 else 0.051
            matches.append(any(abs(value - option) <= rounding for option in options))
    return sum(matches) * 2 >= len(matches) > 0

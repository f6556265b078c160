"""Find the rows that sum up others, by their labels, their gaps and their arithmetic."""

import re

import numpy as np
from numpy.typing import NDArray

from tedder.records.table import MISSING, Field, Mask, Numbers

_LABEL = re.compile(
    r"""(?P<sure>(?:(?:grand|sub|overall)[- ]?totals?|(?:zwischen|gesamt|end)summe|gesamtergebnis|übertrag
            |(?:carried|brought)\ forward)(?![-\w]).*|.*\ (?:sub-?total|zwischensumme)|totals|summe|insgesamt|totals?:)
    |(?P<total>(?:total|sum|gesamt|gesamtbetrag|totale|totaal|totalt|σ|∑)(?:\ ?\(.*\))?):?
    |(?P<statistic>(?:average|avg|mean|median|min|max|minimum|maximum|count|std\.?\ ?dev|durchschnitt|mittelwert|ø)
        \.?(?:\ .*)?|.*\ (?:average|avg)):?
    |(?P<maybe>(?:totals?|sum|summe|gesamt\w*|all|alle|overall)\b.*|.*\b(?:totals?|gesamt|summe|ergebnis|insgesamt)):?""",
    re.IGNORECASE | re.VERBOSE,
)
_HINT = re.compile(r"total|sum|gesamt|ergebnis|übertrag|forward|all|av|me|m[ia][nx]|count|std|schnitt|mittel|[øσ∑]")
_NONE, _MAYBE, _STATISTIC, _TOTAL, _SURE = range(5)
_STRENGTHS = {"maybe": _MAYBE, "statistic": _STATISTIC, "total": _TOTAL, "sure": _SURE}
_MAX_LABEL_LENGTH = 60
_MAX_PATTERNS = 12
_REACH = 12

_Rows = NDArray[np.intp]


def is_total_label(text: str) -> bool:
    return _strength(text) >= _TOTAL


def find_totals(fields: list[Field], starts: list[int]) -> tuple[Mask, Mask]:
    """The rows that are totals, and those that may be. Sections begin at ``starts``."""
    finder = _Finder(fields, starts)
    finder.add_labelled()
    finder.add_unlabelled()
    finder.add_closing()
    finder.add_by_sum_alone()
    return finder.totals, finder.unsure & ~finder.totals


def _strength(text: str) -> int:
    if len(text) > _MAX_LABEL_LENGTH or not _HINT.search(text.lower()):
        return _NONE
    match = _LABEL.fullmatch(" ".join(text.split()).strip("*_=- "))
    return _STRENGTHS[match.lastgroup or ""] if match else _NONE


def _row_strengths(field: Field) -> _Rows:
    strengths = np.zeros(len(field.values) + 1, np.intp)
    texts = np.arange(len(field.values)) if field.kind == "text" else np.flatnonzero(np.isnan(field.numbers))
    strengths[texts] = [_strength(field.values[index]) for index in texts.tolist()]
    return strengths[field.codes]


class _Finder:
    def __init__(self, fields: list[Field], starts: list[int]) -> None:
        self.count = len(fields[0].codes)
        self.starts = np.array(sorted({0, *starts, self.count}))
        amounts = [field.row_numbers() for field in fields if field.kind in ("number", "clock")]
        self.numbers = np.column_stack(amounts or [np.full(self.count, np.nan)])
        self.has_numbers = ~np.isnan(self.numbers).all(axis=1)
        self.strengths = np.zeros(self.count, np.intp)
        # For each row: which of the columns that describe a record it leaves empty, and whether it fills any.
        self.gaps = np.zeros(self.count, np.int64)
        self.is_described = np.zeros(self.count, bool)
        for index, field in enumerate(fields):
            strengths = _row_strengths(field)
            self.strengths = np.maximum(self.strengths, strengths)
            filled = field.codes != MISSING
            if (field.kind not in ("number", "clock") or not index) and index < 60 and filled.mean() >= 0.5:
                self.gaps |= (~filled).astype(np.int64) << index
                self.is_described |= filled & (strengths == _NONE)
        self.labels = [field for field in fields if field.kind == "text"]
        self.totals = np.zeros(self.count, bool)
        self.unsure = np.zeros(self.count, bool)

    def add_labelled(self) -> None:
        strengths = self.strengths
        labelled = (strengths != _NONE) & (strengths != _STATISTIC)
        if not labelled.any():
            return
        # A label in a row with gaps that no ordinary row has.
        has_odd_gaps = (self.gaps != 0) & ~np.isin(self.gaps, self._usual_gaps())
        self.totals |= (strengths == _SURE) & (
            (self.gaps != 0) | ~self.is_described | ((strengths == _SURE).mean() < 0.5)
        )
        self.totals |= labelled & has_odd_gaps & ((strengths == _TOTAL) | (self.has_numbers & ~self.is_described))
        for candidates in (labelled, strengths == _TOTAL):
            rows = np.flatnonzero(candidates & ~self.totals)
            proven = self._evidence(rows, tolerance=0.002) > 0
            # A row that is filled in like any record may be a film or a firm, and its sum a coincidence.
            is_full = self.is_described[rows] & (self.gaps[rows] == 0)
            if self._evidence(rows, tolerance=0)[is_full].sum() < 4:
                proven &= ~is_full | ((strengths[rows] == _TOTAL) & np.isin(rows + 1, self.starts))
            if proven.sum() * 2 >= len(rows) > 0:
                # So are the like rows over a group of one, or with a slip in the sum.
                proven |= self._evidence(rows, tolerance=0.002, least=1) > 0
                proven |= (strengths[rows] == _TOTAL) & (proven[strengths[rows] == _TOTAL].sum() > 1)
                self.totals[rows[proven]] = True
            else:
                self.totals[rows[self._evidence(rows, tolerance=0) > 3]] = True
        rows = np.flatnonzero((strengths == _TOTAL) & ~self.totals)
        others = ~self.totals & (strengths != _TOTAL)
        if len(rows) > 1 and others.sum() >= 2 * len(rows):
            # In long tables, Total is one more category, wherever its rows stand.
            own = np.nansum(self.numbers[rows], axis=0, keepdims=True)
            self.totals[rows] = _digits_matched(own, np.nansum(self.numbers[others], axis=0), 0.002)[0] > 0

    def add_unlabelled(self) -> None:
        patterns, counts = np.unique(self.gaps[~self.totals & self.has_numbers & (self.gaps != 0)], return_counts=True)
        for pattern in patterns[np.argsort(-counts)][:_MAX_PATTERNS]:
            rows = np.flatnonzero((self.gaps == pattern) & ~self.totals & self.has_numbers)
            evidence = self._evidence(rows, tolerance=0)
            is_closing = rows[-1] == self.count - 1 and evidence[-1] > 0 and not self.is_described[-1]
            if (evidence > 0).sum() * 2 >= len(rows) and (evidence.sum() + (evidence > 0).sum() > 3 or is_closing):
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
        # A Total elsewhere that dwarfs all records is hardly one of them.
        rows = np.flatnonzero((self.strengths == _TOTAL) & ~self.totals)
        records = self.numbers[~self.totals & (self.strengths != _TOTAL)]
        if len(rows) and len(records) > 1:
            self.unsure[rows] |= (self.numbers[rows] > 1.5 * np.fmax.reduce(np.abs(records))).any(axis=1)

    def add_by_sum_alone(self) -> None:
        """A first or last row with any label, such as World, that is the sum of all the others."""
        rows = np.flatnonzero(~self.totals)
        if len(rows) < 4:
            return
        for row in (rows[-1], rows[0]):
            own = self.numbers[row : row + 1]
            others = self.numbers[rows[rows != row]]
            # Amounts that cancel out, as in a ledger, match by design.
            sums = np.where(((others > 0).sum(axis=0) > 2) & ~(others < 0).any(axis=0), np.nansum(others, axis=0), 0)
            evidence = _digits_matched(own, sums, 0)[0]
            evidence += 2 * (evidence > 0 and len(others) > 7)
            if evidence > 3:
                self.totals[row] = True
                return
            self.unsure[row] |= evidence == 3

    def _usual_gaps(self) -> NDArray[np.int64]:
        patterns, counts = np.unique(self.gaps[self.strengths == _NONE], return_counts=True)
        return patterns[counts > 1]

    def _may_close(self, row: int) -> bool:
        return bool(self.totals[row] or self.strengths[row] or (self.gaps[row] and not self.is_described[row]))

    def _judge_closing(self, row: int, start: int) -> None:
        strength, own = self.strengths[row], self.numbers[row]
        records = self.numbers[start:row][~self.totals[start:row]]
        if len(records) < 2 and strength != _TOTAL:
            return
        is_bare = not self.is_described[row]
        is_zero = not np.nan_to_num(own).any()
        is_largest = len(records) > 0 and bool((own >= np.fmax.reduce(records)).any())
        is_statistic = len(records) > 1 and _is_statistic(own, records, is_named=bool(strength == _STATISTIC))
        if strength == _TOTAL and (is_bare or self.gaps[row]):
            self.totals[row] = is_zero or is_largest or is_statistic or self.gaps[row] or (records < 0).any()
            self.unsure[row] = True
        elif strength == _TOTAL:
            self.unsure[row] = len(records) > 1 and bool((own > 1.5 * np.fmax.reduce(np.abs(records))).any())
        elif strength and (is_bare or self.gaps[row]) and not self._label_recurs(row):
            self.totals[row] = is_statistic or self.totals[row - 1] or (is_bare and self.gaps[row])
            self.unsure[row] = strength == _STATISTIC and self.has_numbers[row]
        elif not strength and self.has_numbers[row] and (self.gaps[start:row] != self.gaps[row]).all():
            self.totals[row] = is_zero or is_statistic or self.totals[row - 1]
            self.unsure[row] = is_largest

    def _label_recurs(self, row: int) -> bool:
        """Whether its label is a category, as Average is among ratings."""
        for field in self.labels:
            if _strength(field.text_at(row) or ""):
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
            digits = _digits_matched(self.numbers[rows], sums[high] - sums[low], tolerance)
            evidence = np.maximum(evidence, digits * (counts[high] - counts[low] >= least))
        return evidence


def _digits_matched(own: Numbers, sums: Numbers, tolerance: float) -> _Rows:
    """The more digits agree, the less likely it is chance. Small matches count only if most columns have them."""
    size = np.abs(np.nan_to_num(own))
    matches = (size > 0) & (np.abs(own - sums) <= size * (tolerance + 1e-9) + np.where(size > 10, 0.011, 0))
    digits = np.floor(np.log10(np.maximum(size, 1))) + 1 + 2 * (size % 1 > 0)
    for power in range(1, 10):
        digits -= (size % 10**power == 0) & (size > 0)
    total = (digits * matches).sum(axis=1).astype(np.intp)
    return np.where((total > 2) | (matches.sum(axis=1) * 2 >= (size > 0).sum(axis=1)), total, 0)


def _is_statistic(own: Numbers, records: Numbers, is_named: bool) -> bool:
    matches = []
    for value, column in zip(own.tolist(), records.T, strict=True):
        if value == value and len(column := column[~np.isnan(column)]):
            options = [column.mean(), *([np.median(column), column.min(), column.max(), len(column)] * is_named)]
            rounding = 0.5 if value % 1 == 0 and abs(value) > 50 else 0.051
            matches.append(any(abs(value - option) <= rounding for option in options))
    return sum(matches) * 2 >= len(matches) > 0

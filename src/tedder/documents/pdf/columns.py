"""Cut a page into regions of one column each, in reading order.

A gutter is a vertical strip of white. Tables have those too, so a gutter parts columns only where
the text beside it flows from line to line instead of across.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from tedder.core.regex import regex
from tedder.documents.pdf.geometry import Line, Run, group_baselines

Rows = list[list[Run]]

_MAX_CUTS = 12
_MAX_GUTTERS = 12
_INDEX_ENTRY = regex(r"[^\W\d].*(?:, | )\d+$")


def split_regions(runs: list[Run]) -> list[list[Line]]:
    return _split(runs, _is_scrambled(runs), _MAX_CUTS)


def _split(runs: list[Run], scrambled: bool, cuts_left: int) -> list[list[Line]]:
    rows = group_baselines(runs)
    gutters = _gutters(rows) if cuts_left else []
    found = [(span, x) for x in gutters for span in _column_spans(rows, x, scrambled)]
    if not found:
        return [[Line(row) for row in rows]] if rows else []
    span, x = max(found, key=lambda candidate: len(candidate[0]))
    left, right = (_flatten(side) for side in _sides(rows[span.start : span.stop], x))
    parts = [_flatten(rows[: span.start]), left, right, _flatten(rows[span.stop :])]
    return [region for part in parts for region in _split(part, scrambled, cuts_left - 1)]


def _flatten(rows: Rows) -> list[Run]:
    return [run for row in rows for run in row]


def _gutters(rows: Rows) -> list[float]:
    """Places just left of where several runs of words start, with other text further left."""
    runs = _flatten(rows)
    margin = min((run.x1 for run in runs), default=0)
    starts = sorted(run.x0 for run in runs if run.x0 > margin and len(run.text) > 8)
    counted = []
    index = 0
    while index < len(starts):
        end = bisect_left(starts, starts[index] + 4, index + 1)
        if end - index >= 2:
            counted.append((end - index, starts[index] - 2))
        index = end
    return [x for _, x in sorted(counted, reverse=True)[:_MAX_GUTTERS]]


def _column_spans(rows: Rows, x: float, scrambled: bool) -> Iterator[range]:
    """The stretches of rows that the gutter at ``x`` parts into columns."""
    tabular = [_reads_across(row, x, scrambled) for row in rows]
    blocked = [
        any(run.x0 < x and run.x1 > x - 2 for run in row)
        or (tabular[index] and sum(tabular[max(0, index - 1) : index + 2]) > 1)
        for index, row in enumerate(rows)
    ]
    for is_blocked, group in groupby(range(len(rows)), key=blocked.__getitem__):
        indexes = list(group)
        if not is_blocked and len(indexes) >= 2:
            span = _trim(rows, range(indexes[0], indexes[-1] + 1), x)
            if _are_columns(*_sides(rows[span.start : span.stop], x), scrambled):
                yield span


def _reads_across(row: list[Run], x: float, scrambled: bool) -> bool:
    """Whether a row is short cells, drawn straight over the gutter as far as one can tell."""
    split = sum(run.x0 < x for run in row)
    if len(row) < 3 or not 0 < split < len(row):
        return False
    left, right = row[split - 1], row[split]
    return (scrambled or right.order - left.order == 1) and max(len(left.words), len(right.words)) < 4


def _is_scrambled(runs: list[Run]) -> bool:
    """Whether the drawing order jumps about so much that it says nothing."""
    drawn = sorted(runs, key=lambda run: run.order)
    return 2 * sum(abs(after.y - run.y) > 4 * run.size for run, after in pairwise(drawn)) > len(runs)


def _trim(rows: Rows, span: range, x: float) -> range:
    """Leave out a heading that stands below both columns, and what stands well above the left one."""
    start, stop = span.start, span.stop
    if stop < len(rows):
        for index in range(stop - 1, max(start, stop - 4), -1):
            if rows[index][-1].x0 > x:
                break
            if _gap_above(rows, index) > 1.7:
                stop = index
    for index in range(start, min(stop - 1, start + 4)):
        if rows[index][0].x0 < x:
            break
        if _gap_above(rows, index + 1) > 1.7 and rows[index + 1][0].x0 < x and index - start < 2:
            start = index + 1
    return range(start, stop)


def _gap_above(rows: Rows, index: int) -> float:
    return (rows[index][0].y - rows[index - 1][0].y) / rows[index][0].size


def _sides(rows: Rows, x: float) -> tuple[Rows, Rows]:
    runs = _flatten(rows)
    return group_baselines(run for run in runs if run.x0 < x), group_baselines(run for run in runs if run.x0 >= x)


def _are_columns(left: Rows, right: Rows, scrambled: bool) -> bool:
    if not left or not right or all(len(run.text) <= 4 for run in _flatten(left)):
        return False  # Bullets and item numbers are no column.
    flowing = _flows([row[-1] for row in left]) + _flows([row[0] for row in right])
    in_turn = not scrambled and _drawn_in_turn(left, right)
    level = _level_share(left, right)
    if flowing < 2 and level > 0.8 and any(_is_header_band(rows) for rows in (left, right)):
        return False
    if flowing == 2:
        return in_turn or not _blocks_start_together(left, right)
    if flowing == 1:
        return in_turn or (level < 0.3 and _similar_widths(left, right))
    if not in_turn or min(len(left), len(right)) < 3:
        return False
    return level < 0.5 or any(alike(left) and alike(right) for alike in (_is_index, _is_own_table))


def _is_own_table(rows: Rows) -> bool:
    """Whether a side was drawn across and then down, as a table that stands beside another is."""
    drawn = sorted(_flatten(rows), key=lambda run: run.order)
    across = sum(after.x0 > run.x1 and abs(after.y - run.y) < 3 * run.size for run, after in pairwise(drawn))
    return len(rows) >= 6 and across > 0.15 * len(drawn)


def _is_header_band(rows: Rows) -> bool:
    """A few lines of short words, as in stacked column names."""
    return len(rows) < 8 and median(len(run.words) for run in _flatten(rows)) < 3 and len(_flatten(rows)) > len(rows)


def _flows(lines: list[Run]) -> bool:
    """Whether a fair share of the lines fill the column and carry their sentence on to the next."""
    widths = sorted(line.x1 - line.x0 for line in lines)
    full = 0.7 * widths[len(widths) * 3 // 4]
    carried = sum(
        line.x1 - line.x0 >= max(full, 7 * line.size) and _carries_on(line, below) for line, below in pairwise(lines)
    )
    return carried >= max(2, 0.22 * len(lines))


def _carries_on(line: Run, below: Run) -> bool:
    if below.y - line.y > 2.5 * line.size or below.x0 > line.x0 + 3 * line.size:
        return False
    first = below.text[0]
    if first.isalpha() and not first.isupper():
        return len(line.words) >= 3 or not first.islower()
    return len(line.words) >= 6 and sum(word.text.islower() for word in line.words) >= 3


def _drawn_in_turn(left: Rows, right: Rows) -> bool:
    """Whether the producer drew each side as a whole rather than row by row."""
    sides = sorted((run.order, side) for side, rows in enumerate((left, right)) for run in _flatten(rows))
    switches = sum(before[1] != after[1] for before, after in pairwise(sides))
    return switches <= 1 + min(len(left), len(right)) // 10


def _level_share(left: Rows, right: Rows) -> float:
    """The share of the shorter side's lines that have a line of the other side on their baseline."""
    fewer, more = sorted((left, right), key=len)
    baselines = [row[0].y for row in more]
    return sum(_has_near(baselines, row[0].y, 0.2 * row[0].size) for row in fewer) / len(fewer)


def _has_near(ordered: list[float], value: float, tolerance: float) -> bool:
    index = bisect_left(ordered, value - tolerance)
    return index < len(ordered) and ordered[index] <= value + tolerance


def _blocks_start_together(left: Rows, right: Rows) -> bool:
    """Whether both sides start each block on one baseline, as cells of running text do."""
    ours, theirs = _block_starts(left), _block_starts(right)
    together = sum(_has_near(theirs, y, 2) for y in ours)
    longest = max(len(left), len(right)) / (together + 1)
    return together >= 2 and together >= 0.75 * max(len(ours), len(theirs)) and longest < 6


def _block_starts(rows: Rows) -> list[float]:
    gaps = [_gap_above(rows, index) for index in range(1, len(rows))]
    leading = min(median(gaps), 1.3)
    return [row[0].y for row, gap in zip(rows[1:], gaps, strict=True) if gap > 1.2 * leading]


def _similar_widths(left: Rows, right: Rows) -> bool:
    widths = [max(row[-1].x1 for row in rows) - min(row[0].x0 for row in rows) for rows in (left, right)]
    return min(widths) > 0.6 * max(widths)


def _is_index(rows: Rows) -> bool:
    return sum(bool(_INDEX_ENTRY.match(" ".join(run.text for run in row))) for row in rows) > 0.5 * len(rows)

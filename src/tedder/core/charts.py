"""A result's table as a chart: bars, or lines where its first group is time."""

import math
import re
from dataclasses import dataclass

from tedder.core.answer import ResultTable, Scalar
from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.core.svg import CHARACTER, FAINT, GRID, MARGIN, SERIES, WIDTH, Canvas, cut_to

MOST_BARS = 40
MOST_POINTS = 400
LONGEST_LABEL = 24
_TIME = regex(r"(?:19|20)\d\d(?:-\d\d(?:-\d\d)?|[ -]Q\d)?")


@dataclass
class ChartData:
    """What a chart shows, however it is drawn. Each series has its figures by label."""

    labels: list[str]
    series: dict[str, dict[str, float]]
    caption: str
    unit: str
    notes: list[str]
    is_line: bool = False


def chart(title: str, table: ResultTable, shape: str = "", doubt: str = "") -> str:
    """SVG. ``shape`` is "bar" or "line" to overrule the choice."""
    data, canvas = chart_data(table, shape), Canvas(title)
    below = canvas.paragraph(MARGIN, canvas.top + 20, cut_to(data.caption, 150), FAINT)
    top = 22 + (canvas.legend(below + 26, list(data.series), SERIES) if len(data.series) > 1 else below)
    bottom = (_lines if data.is_line else _bars)(canvas, data, top)
    for note in filter(None, [*data.notes, doubt]):
        bottom = canvas.paragraph(MARGIN, bottom + 20, cut_to(note, 300), FAINT)
    return canvas.svg(bottom + 18)


def chart_data(table: ResultTable, shape: str = "") -> ChartData:
    data = _data(table)
    data.is_line = shape == "line" if shape else _is_time(data.labels) and len(data.labels) > 2
    if data.is_line and _is_time(data.labels):
        data.labels = _in_time(data)
    return data


def ticks_for(data: ChartData, labels: list[str]) -> list[float]:
    """Round figures that span nought and the figures at those labels."""
    values = [0.0, *(points[label] for points in data.series.values() for label in labels if label in points)]
    step = _round_step((max(values) - min(values)) / 5, all(each % 1 == 0 for each in values))
    return [n * step for n in range(math.floor(min(values) / step), max(1, math.ceil(max(values) / step)) + 1)]


def _data(table: ResultTable) -> ChartData:
    columns = list(zip(*table.rows, strict=True))
    numbers = [n for n, cells in enumerate(columns) if _are_figures(cells)]
    figures = [n for n in numbers if n and not (n < numbers[-1] and _is_time(list(map(str, columns[n]))))]
    if len(table.rows) == 1 and len(numbers) == len(columns) > 1 and not _is_time([str(table.rows[0][0])]):
        values = {name: float(cell or 0) for name, cell in zip(table.columns, table.rows[0], strict=True)}
        return ChartData(list(values), {"": values}, "", table.units[0] if len(set(table.units)) == 1 else "", [])
    if not figures:
        raise UsageError('That has no figures to chart. Ask for some by group, such as "total by month".')
    first, names = figures[0], [["none" if it is None else str(it) for it in cells] for cells in columns[: figures[0]]]
    unit, notes = table.units[first], []
    caption = f"{table.columns[first]}{f' ({unit})' if unit else ''} by {' and '.join(table.columns[:first])}"
    # A second group is the series, unless it only says more of the first, as a surname does.
    if len(names) == 2 and len(set(names[0])) < len(names[0]):
        only_first_fits = len(set(names[0])) <= len(SERIES) < len(set(names[1])) and not _is_time(names[0])
        labels, keys = names[::-1] if _is_time(names[1]) or only_first_fits else names
        cells = list(zip(keys, labels, columns[first], strict=True))
        drawn = [first]
    else:
        labels = _told_apart([" ".join(parts) for parts in zip(*names, strict=True)])
        drawn = [n for n in figures if table.units[n] == unit]
        cells = [(table.columns[n], *pair) for n in drawn for pair in zip(labels, columns[n], strict=True)]
        caption = caption if len(drawn) == 1 else f"By {' and '.join(table.columns[:first])}{unit and f', in {unit}'}"
    notes += [f"Not shown: {table.columns[n]}." for n in figures if n not in drawn]
    series: dict[str, dict[str, float]] = {}
    for key, label, cell in cells:
        if cell is not None:
            series.setdefault(key, {})[label] = float(cell)
    if len(series) > len(SERIES):
        notes.append(f"The {len(SERIES)} largest of {len(series):,} series are shown.")
        series = dict(sorted(series.items(), key=lambda pair: -sum(map(abs, pair[1].values())))[: len(SERIES)])
    return ChartData(list(dict.fromkeys(labels)), series, caption, unit, notes)


def _are_figures(cells: tuple[Scalar | None, ...]) -> bool:
    given = [each for each in cells if each is not None]
    return bool(given) and all(not isinstance(each, str) and math.isfinite(each) for each in given)


def _is_time(labels: list[str]) -> bool:
    return all(_TIME.fullmatch(each) or each == "none" for each in labels)


def _told_apart(labels: list[str]) -> list[str]:
    return labels if len(set(labels)) == len(labels) else [f"{n}. {each}" for n, each in enumerate(labels, 1)]


def _bars(canvas: Canvas, data: ChartData, y: float) -> float:
    labels = data.labels[: max(5, MOST_BARS // len(data.series))]
    if len(labels) < len(data.labels):
        data.notes.append(f"The first {len(labels)} of {len(data.labels):,} are shown.")
    values = [points[label] for points in data.series.values() for label in labels if label in points]
    low, high = min([0.0, *values]), max([0.0, *values])
    left = MARGIN + 12 + CHARACTER * min(LONGEST_LABEL, max(map(len, labels)))
    room = WIDTH - MARGIN - left - CHARACTER * (1 + max((len(_written(it, data.unit)) for it in values), default=0))
    scale, height, top = max(room, 40) / ((high - low) or 1), 22 if len(data.series) == 1 else 16, y
    zero = left - low * scale
    for label in labels:
        own = [(n, points[label]) for n, points in enumerate(data.series.values()) if label in points]
        canvas.text(left - 10, y + height * max(1, len(own)) / 2 + 4, cut_to(label, LONGEST_LABEL), "end")
        for n, value in own:
            start, width = zero + min(0.0, value) * scale, max(1.1, abs(value) * scale)
            canvas.add("rect", x=start, y=y, width=width, height=height - 2, rx=2, fill=SERIES[n])
            canvas.text(start + width + 6, y + height / 2 + 3, _written(value, data.unit), fill=FAINT)
            y += height
        y += 8 if own else height + 8
    canvas.add("line", x1=zero, x2=zero, y1=top - 4, y2=y - 6, stroke=FAINT)
    return y


def _lines(canvas: Canvas, data: ChartData, top: float) -> float:
    labels = data.labels
    if len(labels) > MOST_POINTS:
        data.notes.append(f"The last {MOST_POINTS} of {len(labels):,} are shown.")
    labels, height = labels[-MOST_POINTS:] or ["none"], 240
    ticks = ticks_for(data, labels)
    left = MARGIN + 8 + CHARACTER * max(len(_written(each, data.unit)) for each in ticks)
    width = (WIDTH - 2 * MARGIN - left) / len(labels)

    def y_of(value: float) -> float:
        return top + height * (ticks[-1] - value) / (ticks[-1] - ticks[0])

    for tick in ticks:
        canvas.add("line", x1=left, x2=WIDTH - MARGIN, y1=y_of(tick), y2=y_of(tick), stroke=GRID if tick else FAINT)
        canvas.text(left - 8, y_of(tick) + 4, _written(tick, data.unit), "end", FAINT)
    for colour, points in zip(SERIES, data.series.values(), strict=False):
        spots = {n: (left + (n + 0.5) * width, y_of(points[it])) for n, it in enumerate(labels) if it in points}
        # A period with no rows is a gap, and no slope between its neighbours.
        path = " ".join(f"{'L' if n - 1 in spots else 'M'}{x:.1f},{y:.1f}" for n, (x, y) in spots.items())
        canvas.add("path", d=path, fill="none", stroke=colour, stroke_width=2)
        for x, y in spots.values():
            canvas.add("circle", cx=x, cy=y, r=3.5 if width > 8 else 1.5, fill=colour)
    shown = [cut_to(each, 16) for each in labels]
    for n in range(0, len(labels), math.ceil(CHARACTER * (2 + max(map(len, shown))) / width)):
        canvas.text(left + (n + 0.5) * width, top + height + 22, shown[n], "middle")
    return top + height + 26


def _in_time(data: ChartData) -> list[str]:
    """In order, with the years or months between them that have no rows."""
    labels = sorted(set(data.labels) - {"none"})
    data.notes += ["Rows with no date are not shown."] if "none" in data.labels else []
    if not labels or not all(re.fullmatch(r"\d{4}(?:-\d\d)?", each) for each in labels):
        return labels
    years = list(map(str, range(int(labels[0][:4]), int(labels[-1][:4]) + 1)))
    every = years if len(labels[0]) == 4 else [f"{year}-{month:02}" for year in years for month in range(1, 13)]
    return sorted({*labels, *(each for each in every if labels[0] < each < labels[-1])})


def _round_step(least: float, is_whole: bool) -> float:
    power = 10.0 ** math.floor(math.log10(least)) if least > 0 else 1.0
    return max(float(is_whole), next(each * power for each in (1, 2, 5, 10) if each * power >= least))


def _written(value: float, unit: str) -> str:
    text = f"{abs(value):,.2f}".removesuffix(".00") if abs(value) >= 1 else f"{abs(value):.3g}"
    sign = "-" if value < 0 else ""
    return f"{sign}{unit}{text}" if unit in ("$", "€", "£", "¥") else f"{sign}{text}{'%' if unit == '%' else ''}"

"""Heat maps, lines and stacked bars, drawn narrow enough for a phone."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tedder.core.svg import CHARACTER, FAINT, GRID, PAPER, SERIES, Canvas, cut_to

WIDTH, MARGIN = 380, 14
ON_PALE = "#111111"
"""For text on a colour that is the same in the dark."""
STACK = ("#0072b2", "#a9d3c0", "#c9ccd1", "#f2d9a0", "#d55e00")
SCALE = ((0.0, (190, 64, 40)), (0.5, (246, 226, 170)), (1.0, (23, 110, 130)))


class Cell(NamedTuple):
    share: float | None
    label: str


Point = float | tuple[float, float, float]
"""A value, perhaps with the ends of its interval."""


def heat_maps(
    title: str,
    panels: Mapping[str, Mapping[tuple[str, str], Cell]],
    rows: Sequence[str],
    columns: Sequence[str],
    axis: str,
) -> str:
    canvas = Canvas(title, WIDTH, MARGIN)
    left, y = MARGIN + 6 + CHARACTER * max(map(len, rows)), canvas.top + 6
    width, height = (WIDTH - MARGIN - left) / len(columns), 34 if len(rows) < 7 else 25
    stride = math.ceil((4 + CHARACTER * max(map(len, columns))) / width)
    for name, cells in panels.items():
        y = canvas.paragraph(MARGIN, y + 18, cut_to(name, 120), fill=FAINT) + 10
        for row in rows:
            canvas.text(left - 6, y + height / 2 + 4, row, "end")
            for n, column in enumerate(columns):
                share, label = cells.get((row, column), Cell(None, ""))
                canvas.add(
                    "rect", x=left + n * width, y=y, width=width - 2, height=height - 2, rx=3, fill=_colour(share)
                )
                ink = FAINT if share is None else ON_PALE if 0.2 < share < 0.8 else "#fff"
                if CHARACTER * len(label) < width - 2:
                    canvas.text(left + (n + 0.5) * width - 1, y + height / 2 + 4, label, "middle", ink, 12, 600)
            y += height
        for n in range(0, len(columns), stride):
            canvas.text(left + (n + 0.5) * width, y + 16, columns[n], "middle")
        y += 24
    canvas.text((left + WIDTH - MARGIN) / 2, y + 14, axis, "middle", FAINT)
    y += 24
    for step in range(21):
        canvas.add("rect", x=WIDTH - MARGIN - 122 + 4 * step, y=y + 4, width=4.5, height=10, fill=_colour(step / 20))
    canvas.text(WIDTH - MARGIN - 127, y + 13, "0%", "end", FAINT, 12)
    canvas.text(WIDTH - MARGIN, y + 13, "100%", "end", FAINT, 12)
    return canvas.svg(y + 34)


def lines(
    title: str,
    series: Mapping[str, Mapping[str, Point]],
    columns: Sequence[str],
    axis: str,
    shares: bool = False,
    bar: float | None = None,
) -> str:
    """The columns are evenly spaced, and series stand side by side in them so that none hides another."""
    canvas, left, height = Canvas(title, WIDTH, MARGIN), MARGIN + 46, 200
    top = canvas.legend(canvas.top + 26, list(series), SERIES) + 24
    values = [
        point if isinstance(point, int | float) else point[0] for points in series.values() for point in points.values()
    ]
    step = 0.25 if shares else _round_step(max(values, default=0) / 4)
    width = (WIDTH - MARGIN - left) / len(columns)

    def y_of(value: float) -> float:
        return top + height * (1 - value / (4 * step))

    for tick in (n * step for n in range(5)):
        canvas.add("line", x1=left, x2=WIDTH - MARGIN, y1=y_of(tick), y2=y_of(tick), stroke=GRID)
        canvas.text(left - 8, y_of(tick) + 4, f"{tick:.0%}" if shares else f"{tick:,.6g}", "end", FAINT)
    if bar is not None:
        canvas.add("line", x1=left, x2=WIDTH - MARGIN, y1=y_of(bar), y2=y_of(bar), stroke=FAINT, stroke_dasharray="5 4")
        canvas.text(left - 8, y_of(bar) + 4, f"{bar:.0%}", "end")
    for n, points in enumerate(series.values()):
        colour, shift = SERIES[n % len(SERIES)], (n - (len(series) - 1) / 2) * min(11, width / len(series) / 2)
        placed = [(left + (columns.index(name) + 0.5) * width + shift, each) for name, each in points.items()]
        spots = [(x, each if isinstance(each, tuple) else (each, each, each)) for x, each in placed]
        path = " ".join(f"{x:.1f},{y_of(each[0]):.1f}" for x, each in spots)
        canvas.add("polyline", points=path, fill="none", stroke=colour, stroke_width=2)
        for x, (value, low, high) in spots:
            canvas.add("line", x1=x, x2=x, y1=y_of(low), y2=y_of(high), stroke=colour, stroke_width=4, opacity="0.25")
            canvas.add("circle", cx=x, cy=y_of(value), r=4.5, fill=colour, stroke=PAPER)
    for n in range(0, len(columns), math.ceil(CHARACTER * (1 + max(map(len, columns))) / width)):
        canvas.text(left + (n + 0.5) * width, top + height + 22, columns[n], "middle")
    canvas.text((left + WIDTH - MARGIN) / 2, top + height + 44, axis, "middle", FAINT)
    if shares:
        canvas.text((left + WIDTH - MARGIN) / 2, top + height + 62, "Bars are 95% intervals", "middle", FAINT, 12)
    return canvas.svg(top + height + (78 if shares else 60))


def stacked_bars(title: str, bars: Mapping[str, Sequence[int]], parts: Sequence[str]) -> str:
    canvas = Canvas(title, WIDTH, MARGIN)
    y = canvas.legend(canvas.top + 26, parts, STACK) + 12
    for name, counts in bars.items():
        x, y = float(MARGIN), canvas.paragraph(MARGIN, y + 16, cut_to(name, 90)) + 6
        for count, colour in zip(counts, STACK, strict=True):
            if width := (WIDTH - 2 * MARGIN) * count / max(1, sum(counts)):
                canvas.add("rect", x=x, y=y, width=max(1.0, width - 1.5), height=28, rx=2, fill=colour)
                ink = "#fff" if colour in (STACK[0], STACK[-1]) else ON_PALE
                canvas.text(
                    x + width / 2,
                    y + 19,
                    f"{count:,}" if width > 6 + 8 * len(str(count)) else "",
                    "middle",
                    ink,
                    weight=600,
                )
            x += width
        y += 32
    return canvas.svg(y + 16)


def _colour(share: float | None) -> str:
    if share is None:
        return GRID
    (start, low), (end, high) = SCALE[:2] if share < SCALE[1][0] else SCALE[1:]
    mixed = (round(a + (b - a) * (share - start) / (end - start)) for a, b in zip(low, high, strict=True))
    return "#" + "".join(f"{part:02x}" for part in mixed)


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least)) if least > 0 else 1.0
    return next(each * power for each in (1, 1.5, 2, 2.5, 4, 5, 10) if each * power >= least)

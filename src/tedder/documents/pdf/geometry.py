"""Words with their places, grouped into runs and lines.

Units are points. ``x`` grows along the text and ``y`` down the page, however the page is turned.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

# Gaps are measured in ems, that is, as multiples of the font size.
WIDE_GAP = 0.8

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, as PDFium gives them: ``y`` grows up the page."""


class Area(NamedTuple):
    """A rectangle in the coordinates of words."""

    x0: float
    top: float
    x1: float
    bottom: float

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(slots=True, frozen=True)
class Font:
    size: float
    bold: bool = False
    italic: bool = False
    monospaced: bool = False


@dataclass(slots=True)
class Word:
    """``y`` is the baseline. ``order`` counts the runs that were drawn before the word's own."""

    text: str
    x0: float
    x1: float
    y: float
    font: Font
    order: int = 0


class Comment(NamedTuple):
    text: str
    x: float
    y: float


@dataclass(slots=True)
class Ruling:
    """The straight lines that are drawn. ``rules`` run along the words, and ``walls`` across them."""

    rules: list[Area] = field(default_factory=list)
    walls: list[Area] = field(default_factory=list)

    def walls_at(self, baseline: float) -> list[float]:
        return [wall.x for wall in self.walls if wall.top < baseline - 2 < wall.bottom]


@dataclass(slots=True)
class PageContent:
    """``directions`` holds the words of each writing direction, the commonest first, and then of each picture."""

    directions: list[list[Word]] = field(default_factory=list)
    ruling: Ruling = field(default_factory=Ruling)
    comments: list[Comment] = field(default_factory=list)
    has_struck: bool = False


class Run:
    """Words drawn one after another on a baseline, with no wide gap."""

    __slots__ = ("order", "size", "text", "words", "x0", "x1", "y")

    def __init__(self, words: list[Word]) -> None:
        texts = [word.text for word in words]
        longest = words[texts.index(max(texts, key=len))]
        self.words = words
        self.order = words[0].order
        self.text = " ".join(texts)
        self.x0 = min(words[0].x0, words[-1].x0)
        self.x1 = max(words[0].x1, words[-1].x1)
        self.y = longest.y
        self.size = longest.font.size


class Line(Run):
    """The runs that share a baseline, from left to right."""

    __slots__ = ("bold", "italic", "runs")

    def __init__(self, runs: list[Run]) -> None:
        self.runs = sorted(runs, key=lambda run: run.x0)
        super().__init__([word for run in self.runs for word in run.words])
        # Marks and lone symbols are often set in another font than the words they belong to.
        fonts = [word.font for word in self.words if len(word.text) > 2] or [self.words[0].font]
        self.bold = all(font.bold for font in fonts)
        self.italic = all(font.italic for font in fonts)


@lru_cache(maxsize=360)
def direction(angle: int) -> tuple[float, float]:
    return math.cos(math.radians(angle)), math.sin(math.radians(angle))


def area_of(box: Box, angle: int) -> Area:
    """Where a box lies among words that run at ``angle``."""
    left, bottom, right, top = box
    if angle == 0:
        return Area(left, -top, right, -bottom)
    cos, sin = direction(angle)
    xs = [x * cos + y * sin for x in (left, right) for y in (bottom, top)]
    ys = [x * sin - y * cos for x in (left, right) for y in (bottom, top)]
    return Area(min(xs), min(ys), max(xs), max(ys))


def group_runs(words: Iterable[Word]) -> list[Run]:
    """Chain words, given in drawing order, into runs."""
    groups: list[list[Word]] = []
    for word in words:
        if groups and _follows(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
        word.order = len(groups) - 1
    return [Run(group) for group in groups]


def group_baselines(runs: Iterable[Run]) -> list[list[Run]]:
    """Runs grouped by baseline, from the top down and then from left to right."""
    rows: list[list[Run]] = []
    anchor = None
    for run in sorted(runs, key=lambda run: run.y):
        if anchor and _share_baseline(anchor, run):
            rows[-1].append(run)
            anchor = run if run.size > 1.1 * anchor.size else anchor
        else:
            rows.append([run])
            anchor = run
    return [sorted(row, key=lambda run: run.x0) for row in rows]


def mend_runs(runs: list[Run]) -> list[Run]:
    """Join runs that stand a mere space apart although they were not drawn in turn."""
    mended = []
    for row in group_baselines(runs):
        mended.append(row[0])
        for run in row[1:]:
            before = mended[-1]
            if -0.1 < (run.x0 - before.x1) / max(run.size, before.size) < 0.45 or _fills_gap(before, run):
                mended[-1] = Run(sorted(before.words + run.words, key=lambda word: word.x0))
            else:
                mended.append(run)
    return mended


def _fills_gap(outer: Run, inner: Run) -> bool:
    """Whether a run sits between another's words, as a superscript that was drawn later does."""
    middle = (inner.x0 + inner.x1) / 2
    return inner.x1 < outer.x1 and not any(word.x0 < middle < word.x1 for word in outer.words)


def _share_baseline(upper: Run, lower: Run) -> bool:
    small, large = sorted((upper.size, lower.size))
    raised = upper.size < 0.8 * lower.size and len(upper.words) <= 2
    return lower.y - upper.y < min((0.55 if raised else 0.38) * large, 0.85 * small)


def _follows(before: Word, word: Word) -> bool:
    size = max(before.font.size, word.font.size)
    if abs(word.y - before.y) > 0.5 * size:
        return False
    return -0.5 * size <= word.x0 - before.x1 < WIDE_GAP * size

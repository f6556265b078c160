"""Find a quote among the letters of a page.

A table's cells may be drawn in any order, and reading mends hyphens and spaces. So each word is looked up by its
letters and digits alone, and of all its occurrences those are taken that lie closest together.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

SKIP = 4.0
"""The cost of a missing word, and a half for each letter. A step down the page costs 1, and 1 for each line."""
BEAM = 200
MOST_WORDS = 400
ENOUGH_LETTERS = 40
"""A quote may go on to the next page, so this many will do if half of it is not found."""


class Box(NamedTuple):
    """In pixels from the top left, or in shares of the page."""

    left: float
    top: float
    right: float
    bottom: float


class _Run(NamedTuple):
    """Some letters of the page. ``level`` and ``along`` place it across and along the lines."""

    start: int
    end: int
    box: Box
    level: float
    along: float
    height: float


class _Path(NamedTuple):
    cost: float
    runs: tuple[_Run, ...]


def quote_boxes(characters: Iterable[tuple[str, Box]], quote: str) -> list[Box]:
    """One for each line of the quote. Empty if the page does not hold it."""
    page, words = _Letters(characters), list(filter(None, map(_letters, quote.split())))[:MOST_WORDS]
    paths = [_Path(0, ())]
    for word in words:
        taken = [_extended(paths, run, cost) for run, cost in page.occurrences(word)]
        skipped = [_Path(cost + SKIP + len(word) / 2, runs) for cost, runs in paths]
        paths = sorted(taken + skipped, key=lambda it: it.cost)[:BEAM]
    runs = paths[0].runs
    if sum(run.end - run.start for run in runs) < min(ENOUGH_LETTERS, sum(map(len, words)) / 2):
        return []
    lines: list[list[_Run]] = []
    for run in sorted(runs, key=lambda each: each.level):
        if not lines or run.level - lines[-1][-1].level > run.height / 2:
            lines.append([])
        lines[-1].append(run)
    return [_around([run.box for run in line]) for line in lines]


class _Letters:
    def __init__(self, characters: Iterable[tuple[str, Box]]) -> None:
        self._text, self._breaks = "", {0}
        self._boxes: list[Box] = []
        for character, box in characters:
            self._text += (letters := _letters(character))
            self._boxes += [box] * len(letters)
            if not letters:
                self._breaks.add(len(self._text))
        self._breaks.add(len(self._text))
        in_words = [pair for end, pair in enumerate(pairwise(self._boxes), 1) if end not in self._breaks]
        downwards = sum(abs(one.top - other.top) > abs(one.left - other.left) for one, other in in_words)
        self._is_sideways = 2 * downwards > len(in_words)
        # PDFium may put no space between short cells that stand above each other.
        alone = pairwise(self._run(start, start + 1) for start in range(len(self._text)))
        self._breaks |= {one.end for one, other in alone if abs(one.level - other.level) > one.height / 2}

    def occurrences(self, word: str) -> Iterable[tuple[_Run, float]]:
        """Each with its cost: a short word is seldom meant where it is only a part of another."""
        for found in re.finditer(f"(?={re.escape(word)})", self._text):
            span = (found.start(), found.start() + len(word))
            cost = 0 if self._breaks.issuperset(span) else 2 * SKIP / (1 + len(word))
            if cost < SKIP:
                yield self._run(*span), cost

    def _run(self, start: int, end: int) -> _Run:
        left, top, right, bottom = self._boxes[start]
        low, high, along = (left, right, top) if self._is_sideways else (top, bottom, left)
        return _Run(start, end, _around(self._boxes[start:end]), (low + high) / 2, along, max(high - low, 1))


def _extended(paths: list[_Path], run: _Run, cost: float) -> _Path:
    costs = [each.cost + (_step(each.runs[-1], run) if each.runs else 0) for each in paths]
    best = min(costs)
    return _Path(best + cost, (*paths[costs.index(best)].runs, run))


def _step(last: _Run, run: _Run) -> float:
    if run.start == last.start:
        return math.inf
    lines = abs(run.level - last.level) / last.height
    if lines < 0.5:
        return 0 if run.start == last.end else 0.1 if run.along > last.along else 0.5
    return 0.6 if run.start == last.end else 1 + lines


def _around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))

"""Find running headers, footers and page numbers by comparing a page with its neighbours."""

import re
from collections import Counter
from dataclasses import dataclass, field

from tedder.core.regex import regex
from tedder.documents.pdf.geometry import Line, Run, group_baselines

# How many pages before and after a page are compared with it.
REACH = 6
_DEPTH = 4
_NUMBER = regex(r"\d{1,9}")
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = regex(
    rf"[-–—\[( ]*(?P<word>(?:page|seite|p\.|s\.) ?)?(?:(?:[a-z]-)?(?P<number>\d{{1,4}})|{_ROMAN})"
    r"(?: ?(?:of|von|/) ?\d+)?[-–—\]). ]*",
    re.I,
)


@dataclass(slots=True)
class Margins:
    """A page's outermost lines, each list from the edge inwards."""

    page: int
    top: list[Line]
    bottom: list[Line]
    body_size: float


@dataclass(slots=True)
class Furniture:
    """The runs to take off a page, and those of their texts that no page just before has shown."""

    runs: list[Run] = field(default_factory=list)
    new_texts: list[str] = field(default_factory=list)


def margins_of(page: int, runs: list[Run]) -> Margins:
    rows = group_baselines(runs)
    sizes: Counter[float] = Counter()
    for run in runs:
        sizes[run.size] += len(run.text)
    top = [Line(row) for row in rows[: _DEPTH + 1]]
    bottom = [Line(row) for row in rows[::-1][: _DEPTH + 1]]
    return Margins(page, top, bottom, max(sizes, key=sizes.__getitem__, default=0))


def find_furniture(own: Margins, neighbours: list[Margins]) -> Furniture:
    furniture = Furniture()
    body_size = max(margins.body_size for margins in [own, *neighbours])
    for lines, at_top in ((own.top, True), (own.bottom, False)):
        others = [
            (other.page - own.page, line) for other in neighbours for line in (other.top if at_top else other.bottom)
        ]
        edge = _Edge(own.page, at_top, others, min(2, len(neighbours)) or 1, body_size)
        for line in lines[: edge.depth(lines)]:
            texts = [run.text for run in line.runs if not _PAGE_NUMBER.fullmatch(run.text)]
            is_new = texts and not any(offset < 0 for offset in edge.repeats(line))
            if is_new and at_top and line.bold and len(line.runs) == 1:
                continue  # The first of a repeated title is a real heading.
            furniture.runs += line.runs
            if is_new:
                furniture.new_texts.append(" ".join(texts))
    return furniture


@dataclass(slots=True)
class _Edge:
    """The top or bottom of a page. ``others`` pairs the neighbours' lines with their distance in pages."""

    page: int
    at_top: bool
    others: list[tuple[int, Line]]
    needed: int
    body_size: float

    def depth(self, lines: list[Line]) -> int:
        """How many of the outermost lines are furniture. They must stand apart from the body."""
        depth = 0
        for index, line in enumerate(lines[:_DEPTH]):
            inner = lines[index + 1] if index + 1 < len(lines) else None
            numbered = self._is_page_number(line)
            if not numbered and (inner is None or not self._is_running(line, inner)):
                break
            everywhere = index == 0 and len(line.runs) == 1 and not line.bold and len(self.repeats(line)) >= 5
            if inner is None or abs(inner.y - line.y) > (1.1 if numbered or everywhere else 1.7) * line.size:
                depth = index + 1
        return depth

    def repeats(self, line: Line) -> set[int]:
        """The distances of the pages that have this line at the same height, page numbers aside."""
        pattern = _NUMBER.sub("#", line.text)
        return {
            offset
            for offset, other in self._level_with(line)
            if _NUMBER.sub("#", other.text) == pattern and self._same_but_for_page(line, other, offset)
        }

    def _level_with(self, line: Line) -> list[tuple[int, Line]]:
        # Pages printed from a browser put a numbered footer wherever the text ends.
        floats = not self.at_top and _NUMBER.search(line.text) and len(line.runs) <= 2
        return [(offset, other) for offset, other in self.others if floats or abs(other.y - line.y) < line.size]

    def _same_but_for_page(self, line: Line, other: Line, offset: int) -> bool:
        pairs = zip(_NUMBER.findall(line.text), _NUMBER.findall(other.text), strict=True)
        changed = [(int(own), int(theirs)) for own, theirs in pairs if own != theirs]
        if not changed:
            return abs(other.y - line.y) < line.size
        # "Day 3" or "Invoice 1003" also counts up with the pages, but as a title.
        is_title = self.at_top and len(line.runs) == 1 and not re.search(r"page|seite|[|·–]", line.text, re.I)
        return not is_title and all(theirs - own == offset for own, theirs in changed)

    def _is_page_number(self, line: Line) -> bool:
        match = _PAGE_NUMBER.fullmatch(line.text)
        if not match or line.size > 1.5 * self.body_size:
            return False
        if match["word"] or not match["number"]:
            return bool(match["word"]) or line.text.islower()
        number = int(match["number"])
        return 0 <= self.page - number <= (0 if self.at_top else 2) or any(
            number + offset in _edge_numbers(other) for offset, other in self.others
        )

    def _is_running(self, line: Line, inner: Line) -> bool:
        if line.size > 1.2 * self.body_size or _heads_columns(line, inner):
            return False
        if len(self.repeats(line)) >= self.needed:
            return True
        # A header that names the current section is known by the page number beside it.
        counted = {
            offset
            for number in _edge_numbers(line)
            for offset, other in self.others
            if abs(other.y - line.y) < 2 and len(other.runs) > 1 and number + offset in _edge_numbers(other)
        }
        return 1 < len(line.runs) <= 3 and len(counted) >= 2


def _edge_numbers(line: Line) -> set[int]:
    matches = (_PAGE_NUMBER.fullmatch(run.text) for run in (line.runs[0], line.runs[-1]))
    return {int(match["number"]) for match in matches if match and match["number"]}


def _heads_columns(line: Line, inner: Line) -> bool:
    """Whether a line is a table's row: its runs stand over or under those of the next line."""
    if len(line.runs) < 2 or len(inner.runs) < 2 or abs(inner.y - line.y) > 3 * line.size:
        return False
    aligned = sum(any(run.x0 < other.x1 and other.x0 < run.x1 for other in inner.runs) for run in line.runs)
    return aligned >= max(2, len(line.runs) - 1)

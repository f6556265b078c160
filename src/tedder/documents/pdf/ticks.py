"""Read drawn tick boxes as the characters for a ticked and an empty box."""

from bisect import bisect_left

from tedder.documents.pdf.geometry import Area, Font, Word
from tedder.documents.pdf.shapes import Figure
from tedder.documents.runs import TICKED, UNTICKED

_TICKS = set("xX×✓✔✕✖✗✘√•●■")
# More small figures than this are a chart or a map.
_MOST_FIGURES = 600


def with_boxes(words: list[Word], figures: list[Figure]) -> list[Word]:
    """The words with one more for each box on a line of text, and without the letters that tick them."""
    if not figures or len(figures) > _MOST_FIGURES:
        return words
    boxes: list[tuple[Word, bool]] = []
    ticks: list[Word] = []
    taken: list[Area] = []
    by_height = sorted(figures, key=lambda figure: figure.area.y)
    heights = [figure.area.y for figure in by_height]
    for figure in sorted(figures, key=lambda figure: figure.area.x0 - figure.area.x1):
        area = figure.area
        width, height = area.x1 - area.x0, area.bottom - area.top
        if width < 6 or abs(width - height) > 0.2 * width or any(_holds(other, area) for other in taken):
            continue
        near = by_height[bisect_left(heights, area.top) : bisect_left(heights, area.bottom)]
        parts = [other for other in near if _holds(area, other.area)]
        if not any(part.is_stroked for part in parts):
            continue  # A bullet, a key to a chart or the shading of a cell.
        level = [word for word in words if area.top < word.y - 0.3 * word.font.size < area.bottom]
        inside = [word for word in level if word.x0 < area.x1 - 1.5 and word.x1 > area.x0 + 1.5]
        labels = [word for word in level if word not in inside and len(word.text) > 1]
        if not labels or any(word.text not in _TICKS for word in inside) or not (outline := figure.outline()):
            continue
        label = min(labels, key=lambda word: max(word.x0 - area.x1, area.x0 - word.x1))
        ticked = bool(inside) or any(_is_tick(part, area) for part in parts)
        hollow = all(part.is_light for part in parts)
        if (ticked or hollow) and 0.6 < width / label.font.size < 2.2:
            box = Word(TICKED if ticked else UNTICKED, area.x0, area.x1, label.y, Font(label.font.size))
            boxes.append((box, outline == "round"))
            ticks += inside
            taken.append(area)
    # Circles are a choice only if there are others beside the chosen one.
    is_choice = len({box.text for box, is_round in boxes if is_round}) > 1
    return [word for word in words if word not in ticks] + [box for box, is_round in boxes if is_choice or not is_round]


def _holds(box: Area, inner: Area) -> bool:
    """A tick may stick out of its box."""
    slack = 0.4 * (box.x1 - box.x0)
    within = inner.x0 > box.x0 - slack and inner.x1 < box.x1 + slack
    return within and box.x0 < inner.x < box.x1 and box.top < inner.y < box.bottom


def _is_tick(figure: Figure, box: Area) -> bool:
    """Anything but the box's own outline or background, which may be drawn more than once."""
    smaller = figure.area.x1 - figure.area.x0 < 0.75 * (box.x1 - box.x0)
    return not figure.outline() or (smaller and not figure.is_light)

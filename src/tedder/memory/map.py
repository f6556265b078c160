"""Draw memories so that those of like meaning lie together, and name each group by its words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tedder.core.svg import CHARACTER, FAINT, MARGIN, SERIES, WIDTH, Canvas, as_xml, cut_to
from tedder.models.embedder import unit_length
from tedder.models.weights import Floats
from tedder.search.question import meaningful_words
from tedder.store.memory import Memory
from tedder.text.language import detect_language
from tedder.text.terms import stem, words

MOST_POINTS = 1000
STEPS = 300
PLOT_TOP, PLOT_HEIGHT = 76, 440
WORDS_A_LABEL = 3


@dataclass
class Point:
    memory: Memory
    x: float
    y: float
    """Both from 0 to 1."""
    group: int


@dataclass
class MemoryMap:
    points: list[Point]
    groups: list[str]
    """The name of each, largest first."""
    by: str
    """``meaning``, or ``words`` where there is no embedder."""

    def svg(self) -> str:
        canvas, count = Canvas(f"Memories by {self.by}"), len(self.points)
        canvas.text(MARGIN, 48, f"{count:,} memor{'y' if count == 1 else 'ies'}. Point at one to read it.", fill=FAINT)
        labelled: list[tuple[float, float, float]] = []
        for point in self.points:
            x, y = MARGIN + 12 + point.x * (WIDTH - 2 * MARGIN - 24), PLOT_TOP + point.y * PLOT_HEIGHT
            tip = as_xml(cut_to(f"{point.memory.id}. {point.memory.user}: {point.memory.text}", 300))
            look = {"r": 6 if count < 100 else 3.5, "fill": SERIES[point.group], "fill_opacity": 0.8}
            canvas.add("circle", f"<title>{tip}</title>", cx=x, cy=y, **look)
            if count <= 40:
                _label(canvas, cut_to(point.memory.text, 28), x, y, labelled)
        sizes = Counter(point.group for point in self.points)
        names = [f"{name} ({sizes[number]})" for number, name in enumerate(self.groups)]
        return canvas.svg(canvas.legend(PLOT_TOP + PLOT_HEIGHT + 40, names, SERIES) + MARGIN)


def map_of(memories: Sequence[Memory], vectors: Floats | None) -> MemoryMap:
    """The same memories always give the same map."""
    names = {word for user in {each.user for each in memories} for word in words(user)}
    spelt = [_content(each, names) for each in memories]
    by = "words" if vectors is None else "meaning"
    if not memories:
        return MemoryMap([], [], by)
    places = _laid_out(_word_vectors(spelt) if vectors is None else vectors)
    groups = _grouped(places, min(len(SERIES), max(1, round(len(places) ** 0.5 * 0.9))))
    located = zip(memories, places.tolist(), groups.tolist(), strict=True)
    points = [Point(each, round(x, 4), round(y, 4), group) for each, (x, y), group in located]
    return MemoryMap(points, [_name(spelt, groups == number) for number in range(groups.max() + 1)], by)


def _label(canvas: Canvas, text: str, x: float, y: float, taken: list[tuple[float, float, float]]) -> None:
    """A label beside its point, unless it would cover another label."""
    width = CHARACTER * len(text)
    left = x + 10 if x + 10 + width < WIDTH - 8 else x - 10 - width
    if not any(abs(y - line) < 15 and left < end and start < left + width for start, end, line in taken):
        taken.append((left, left + width, y))
        canvas.text(x + 10 if left > x else x - 10, y + 4, text, "start" if left > x else "end")


def _content(memory: Memory, names: set[str]) -> dict[str, str]:
    """A memory's words, by their stems."""
    language = detect_language(memory.text)
    found = [word for word in meaningful_words(memory.text, language) if len(word) > 2 and word not in names]
    return {stem(word, language): word for word in found}


def _word_vectors(spelt: Sequence[dict[str, str]]) -> Floats:
    counts = Counter(term for each in spelt for term in each)
    columns = {term: number for number, (term, _) in enumerate(counts.most_common(2000))}
    vectors = np.zeros((len(spelt), len(columns) + 1), np.float32)
    for row, each in enumerate(spelt):
        for term in each.keys() & columns.keys():
            vectors[row, columns[term]] = np.log(1 + len(spelt) / counts[term])
    return unit_length(vectors)


def _laid_out(vectors: Floats) -> Floats:
    """Places in the plane by exact t-SNE, with each point drawn to its nearest few."""
    size = len(vectors)
    closeness = vectors @ vectors.T - 9 * np.eye(size, dtype=np.float32)
    ranks = np.argsort(np.argsort(-closeness, axis=1), axis=1)
    pull = (np.exp(-ranks / min(8, max(1, size / 10))) * np.exp(3 * closeness)).astype(np.float32)
    pull /= np.maximum(pull.sum(axis=1, keepdims=True), 1e-9)
    pull = (pull + pull.T) / (2 * size)
    places = np.random.default_rng(0).normal(0, 0.01, (size, 2)).astype(np.float32)
    speed = np.zeros_like(places)
    for step in range(STEPS if size > 1 else 0):
        squares = (places**2).sum(axis=1)
        near = 1 / (1 + np.maximum(squares[:, None] + squares - 2 * places @ places.T, 0))
        np.fill_diagonal(near, 0)
        force = (pull * (4 if step < STEPS // 4 else 1) - near / near.sum()) * near
        speed = 0.8 * speed - size / 4 * (force.sum(axis=1)[:, None] * places - force @ places)
        places += speed
    extent = np.ptp(places, axis=0)
    return np.where(extent > 0, (places - places.min(axis=0)) / np.maximum(extent, 1e-30), 0.5).astype(np.float32)


def _grouped(places: Floats, count: int) -> NDArray[np.int64]:
    """Groups by k-means, started from points that lie far apart. The largest group is 0."""
    centres = places[:1]
    for _ in range(count - 1):
        centres = np.vstack([centres, places[_distances(places, centres).min(axis=1).argmax()]])
    for _ in range(20):
        groups = _distances(places, centres).argmin(axis=1)
        centres = np.array([places[groups == number].mean(axis=0) for number in np.unique(groups)])
    order = {number: rank for rank, (number, _) in enumerate(Counter(groups.tolist()).most_common())}
    return np.array([order[number] for number in groups.tolist()])


def _distances(places: Floats, centres: Floats) -> Floats:
    squares: Floats = ((places[:, None] - centres) ** 2).sum(axis=2)
    return squares


def _name(spelt: Sequence[dict[str, str]], within: NDArray[np.bool_]) -> str:
    """The words that are common in the group and rare outside it."""
    everywhere = Counter(term for each in spelt for term in each)
    members = [each for each, is_in in zip(spelt, within, strict=True) if is_in]
    inside = Counter(term for each in members for term in each)
    written = {term: word for each in members for term, word in each.items()}
    best = sorted(inside, key=lambda term: -(inside[term] ** 2.5) / everywhere[term] ** 1.5)
    return ", ".join(written[term] for term in best[:WORDS_A_LABEL]) or "other"

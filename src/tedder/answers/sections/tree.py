"""A document's tree of sections, which the headings of its passages hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tedder.search.hit import Hit
from tedder.search.lexical import LexicalIndex
from tedder.store.passage import Title

AT_ONCE = 16
LONGEST = 2000
"""Passages of one section that are read."""


@dataclass(frozen=True)
class Section:
    """The passages under some headings, with those of its subsections."""

    titles: tuple[Title, ...]
    hits: Sequence[Hit]

    @property
    def opening(self) -> list[Hit]:
        """What stands before any subsection."""
        return [hit for hit in self.hits if hit.passage.headings == self.titles]

    @property
    def children(self) -> list["Section"]:
        depth = len(self.titles) + 1
        deeper = (hit for hit in self.hits if len(hit.passage.headings) >= depth)
        return [Section(key, list(hits)) for key, hits in groupby(deeper, lambda hit: hit.passage.headings[:depth])]


def hits_at(index: LexicalIndex, numbers: Sequence[int]) -> list[Hit]:
    keys = [index.key(number) for number in numbers]
    passages, sources = index.snapshot.passages(keys), index.snapshot.sources
    return [Hit(number, sources[key[0]], passages[key]) for number, key in zip(numbers, keys, strict=True)]


def section_of(index: LexicalIndex, hit: Hit, depth: int | None = None, reach: int = LONGEST) -> Section:
    """The section that the first ``depth`` headings of a hit lead to, as far as ``reach`` passages to either side."""
    titles = hit.passage.headings[:depth]
    before, after = (list(_run(index, hit, titles, step, reach)) for step in (-1, 1))
    return Section(titles, [*reversed(before), hit, *after])


def _run(index: LexicalIndex, hit: Hit, titles: tuple[Title, ...], step: int, reach: int) -> Iterator[Hit]:
    own = index.numbers(index.key(hit.number)[0])
    numbers = range(hit.number + step, own.stop if step > 0 else own.start - 1, step)[:reach]
    for start in range(0, len(numbers), AT_ONCE):
        for other in hits_at(index, numbers[start : start + AT_ONCE]):
            if other.passage.headings[: len(titles)] != titles:
                return
            yield other

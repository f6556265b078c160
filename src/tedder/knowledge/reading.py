"""A stored source as its reader meets it: by page, sheet and line, without loading all of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from tedder.core.answer import Citation
from tedder.core.places import has_sheets, where_in
from tedder.store.passage import Passage
from tedder.store.snapshot import Snapshot

AT_ONCE = 500


class Reading:
    """Passages are stored in the order of their pages, and but for tables side by side in that of their lines."""

    def __init__(self, snapshot: Snapshot, generation: int) -> None:
        self.source = snapshot.sources[generation]
        self.positions = range(self.source.passages)
        self._snapshot, self._generation = snapshot, generation

    def passages(self, positions: range) -> Iterator[tuple[int, Passage]]:
        for start in range(0, len(positions), AT_ONCE):
            found = self._snapshot.passages([(self._generation, each) for each in positions[start : start + AT_ONCE]])
            yield from ((position, found[generation, position]) for generation, position in sorted(found))

    def on_page(self, page: int | None) -> range:
        if page is None:
            return self.positions
        return range(*(end(self.positions, page, key=self._page_at) for end in (bisect_left, bisect_right)))

    def near(self, page: int | None, line: int | None) -> range:
        """The few passages in which that place should lie."""
        own = self.on_page(page)
        if line is None:
            return own
        after = bisect_right(own, line, key=lambda position: self._at(position).line or 0)
        return own[max(0, after - 2) : after + 1]

    @cached_property
    def sheets(self) -> dict[int, str]:
        """Each one's name, by its page."""
        found, position = {}, 0
        while has_sheets(self.source.format) and position < len(self.positions):
            first = self._at(position)
            if first.page and first.page_title:
                found[first.page] = first.page_title
            position = bisect_right(self.positions, first.page or 0, position + 1, key=self._page_at)
        return found

    def where(self, page: int | None, line: int | None) -> str:
        return where_in(self.source.format, page, line, self.sheets.get(page or 0))

    def _at(self, position: int) -> Passage:
        return next(self.passages(range(position, position + 1)))[1]

    def _page_at(self, position: int) -> int:
        return self._at(position).page or 0


def wheres(places: Iterable[tuple[str, int | None, int | None]], snapshot: Snapshot) -> Iterator[str]:
    """Each location's page and line, in the words of its format."""
    generations = snapshot.listing.generation_at
    readings: dict[str, Reading] = {}
    for location, page, line in places:
        if location in generations and location not in readings:
            readings[location] = Reading(snapshot, generations[location])
        yield readings[location].where(page, line) if location in readings else where_in(None, page, line)


def located(citations: list[Citation], snapshot: Snapshot) -> list[Citation]:
    found = wheres(((each.source, each.page, each.line) for each in citations), snapshot)
    return [replace(each, where=where) for each, where in zip(citations, found, strict=True)]

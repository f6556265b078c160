"""What a search gives its caller."""

from dataclasses import dataclass

from tedder.search.hit import Hit


@dataclass(frozen=True)
class Match:
    """``text`` is the passage under its headings and table header; ``page`` and ``line`` are its body's."""

    source: str
    page: int | None
    line: int | None
    text: str
    score: float
    headings: list[str]
    where: str
    """The page and line in words."""

    @classmethod
    def of(cls, hit: Hit) -> "Match":
        passage = hit.passage
        place = (hit.source.location, passage.page, passage.line)
        return cls(*place, passage.text, round(hit.score, 3), hit.titles, passage.where(hit.source.format))


class Matches(list[Match]):
    """The best first, with the id of the search's trace and notes on what limited it."""

    def __init__(self, hits: list[Hit], trace: str, notes: list[str]) -> None:
        super().__init__(map(Match.of, hits))
        self.trace = trace
        self.notes = notes

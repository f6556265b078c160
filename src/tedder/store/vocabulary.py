"""Every term of some sources, in memory. Without it, a term is looked for in each shard, and most are in none."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from sqlalchemy import Connection, func, select

from tedder.store.database import one_of
from tedder.store.listings import Listing
from tedder.store.schema import SHARD_SIZE, postings

FEWEST_SHARDS = 32
MOST_WORDS = 5_000_000
"""Reading the terms of more would hold up a question for seconds."""
LAST_CHARACTER = "\U0010ffff"


class Vocabulary:
    def __init__(self, connection: Connection, listing: Listing) -> None:
        self._shards = listing.shards
        self._ends: dict[str, tuple[int, int]] = {}
        """The first and the last shard that holds each term."""
        self._by_language: dict[str, list[str]] = {}
        for language in listing.languages:
            own = [generation for generation, source in listing.readable.items() if source.language == language]
            query = select(postings.c.term, func.min(postings.c.shard), func.max(postings.c.shard)).where(
                one_of(postings.c.shard, {each // SHARD_SIZE for each in own}), one_of(postings.c.generation + 0, own)
            )
            rows = connection.execute(query.group_by(postings.c.term)).all()
            self._by_language[language] = sorted(row[0] for row in rows)
            for term, first, last in rows:
                known = self._ends.get(term, (first, last))
                self._ends[term] = min(first, known[0]), max(last, known[1])

    def narrowed(self, terms: Iterable[str]) -> tuple[list[str], list[int]]:
        """Those of the terms that exist, and the shards that may hold them."""
        held, shards = [term for term in terms if term in self._ends], set[int]()
        for first, last in {self._ends[term] for term in held}:
            shards.update(self._shards[bisect_left(self._shards, first) : bisect_right(self._shards, last)])
        return held, sorted(shards)

    def starting(self, prefix: str) -> set[str]:
        end, lists = prefix + LAST_CHARACTER, self._by_language.values()
        return {term for own in lists for term in own[bisect_left(own, prefix) : bisect_left(own, end)]}

    def holding(self, part: str, language: str) -> set[str]:
        return {term for term in self._by_language.get(language, ()) if part in term}


class _Meter:
    def __init__(self, listing: Listing) -> None:
        self.words = sum(source.words for source in listing.readable.values())
        self.look_ups = 0
        self.vocabulary: Vocabulary | None = None


def vocabulary_of(connection: Connection, listing: Listing, look_ups: int) -> Vocabulary | None:
    """None until the look-ups that it would have spared have taken about as long as reading it does."""
    if len(listing.shards) < FEWEST_SHARDS:
        return None
    meter: _Meter = listing.derived.get(_Meter) or listing.derived.setdefault(_Meter, _Meter(listing))
    if meter.vocabulary is None and meter.words <= min(meter.look_ups, MOST_WORDS):
        meter.vocabulary = Vocabulary(connection, listing)
    meter.look_ups += look_ups
    return meter.vocabulary

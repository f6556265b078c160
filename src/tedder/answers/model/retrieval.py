"""Choose the passages that a model gets before it asks for any."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, zip_longest

from tedder.answers.model.evidence import NO_ROOM, Evidence, Item, best_at_the_ends
from tedder.answers.passages import summary
from tedder.core.regex import regex
from tedder.message.form import Form, summary_length
from tedder.models.room import Room
from tedder.search.focus import best_window
from tedder.search.hit import Hit
from tedder.search.lexical import LexicalIndex
from tedder.search.searcher import Search
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source
from tedder.text.sentences import Span

BREADTHS = {"narrow": 4, "normal": 12, "wide": 40}
"""How many passages of a search are taken in any case."""
SHOWN_WHOLE = 6
WINDOW = 450
NEARLY_AS_GOOD = 0.7
"""Of the best passage's match with the question. Further passages are taken for as long as they reach this."""
FAIRLY_GOOD = 0.2
"""Where several things are asked for, each may be worded otherwise, so sentences that reach this are added."""
CANDIDATES = 120
CHARACTERS_A_TOKEN = 4

_EVERYTHING = regex(r"\b(?:every(?:thing|one|body|where)|all (?:the|of|that)|alles?)\b", re.I)


class Gatherer:
    def __init__(self, snapshot: Snapshot, search: Callable[[str, int], Search]) -> None:
        self.evidence = Evidence()
        self.notes: list[str] = []
        self._snapshot = snapshot
        self._index = LexicalIndex(snapshot)
        self._search = search
        self._searches: dict[str, Search] = {}
        self._recorded: set[str] = set()

    def start_again(self) -> None:
        self.evidence, self.notes = Evidence(), []

    def fits_whole(self, room: Room, sources: Sequence[Source] | None = None) -> bool:
        chosen = self._snapshot.sources.values() if sources is None else sources
        if sum(source.characters for source in chosen) > CHARACTERS_A_TOKEN * room.tokens:
            return False
        trial, left = Evidence(), Room(room.tokens, room.bytes)
        for hit in self._all_of(chosen):
            trial.add(hit, left)
        return NO_ROOM not in trial.verdicts.values()

    def whole(self, room: Room) -> list[Item]:
        """Every passage, in the order of the text."""
        return self._added(((hit, None) for hit in self._all_of(self._snapshot.sources.values())), room)

    def gather(self, question: str, searches: Sequence[str], breadth: str, room: Room) -> list[Item]:
        form = Form.of(question)
        if form.summary:
            topic = summary.topic_of(summary_length(question)[1])
            if sources := summary.sources_named(topic, self._snapshot):
                return self._across(sources, room)
            question, breadth = topic, "wide"
        lists = [self._found(text, BREADTHS[breadth], breadth != "narrow") for text in [question, *searches]]
        chosen = [each for each in chain.from_iterable(zip_longest(*lists)) if each]
        items = self._added(chosen, room)
        left_out = sum(self.evidence.verdicts[hit] == NO_ROOM for hit, _ in chosen)
        wants_several = form.plural or _EVERYTHING.search(question)
        if left_out and wants_several:
            self.notes.append(f"There may be more: {left_out:,} matching passages did not fit in the prompt.")
        elif wants_several and breadth != "narrow":
            items += self._added(self._worded_otherwise(question), room)
        # A later part of a passage has been joined to the first, and is not shown again.
        return best_at_the_ends([item for item in items if item is self.evidence.numbered(item.number)])

    def search(self, text: str, count: int, room: Room) -> tuple[list[Item], list[Item]]:
        """The new items, and those that were shown before."""
        found = self._found(text, count, False)
        known = [item for hit, _ in found if (item := self.evidence.holding(hit))]
        return self._added(found, room), known

    def around(self, hit: Hit, before: int, after: int, room: Room) -> list[Item]:
        own = self._index.numbers(hit.source.generation or 0)
        numbers = range(max(own.start, hit.number - before), min(own.stop, hit.number + after + 1))
        return self._added(((each, None) for each in self._at(numbers)), room)

    def record(self) -> None:
        """Put in the trace what became of each new search's candidates."""
        for text, search in self._searches.items():
            if text not in self._recorded:
                search.record(self.evidence.verdicts, "dropped: ranked too low to be shown")
        self._recorded.update(self._searches)

    def _found(self, text: str, count: int, takes_equals: bool) -> list[tuple[Hit, Span | None]]:
        if text not in self._searches:
            self._searches[text] = self._search(text, CANDIDATES)
        search = self._searches[text]
        hits, question = search.hits, search.question
        matches = {hit: max(map(question.coverage, hit.sentences.values()), default=0) for hit in hits}
        enough = NEARLY_AS_GOOD * max(matches.values(), default=0)
        # A fact among many like it may rank anywhere, but its sentence matches about as well as the best.
        equals = [hit for hit in hits[count:] if takes_equals and matches[hit] >= enough > 0]
        first = hits[:count]
        weak = [hit for hit in first[SHOWN_WHOLE:] if matches[hit] < enough]
        ordered = [*(hit for hit in first if hit not in weak), *sorted(equals, key=lambda hit: -matches[hit]), *weak]
        return [
            (hit, None if rank < SHOWN_WHOLE or not hit.sentences else best_window(question, hit, WINDOW))
            for rank, hit in enumerate(ordered)
        ]

    def _worded_otherwise(self, text: str) -> list[tuple[Hit, Span | None]]:
        """The best sentences that are not shown yet, each on its own."""
        search = self._searches[text]
        matches = {
            (hit, span): search.question.coverage(held) for hit in search.hits for span, held in hit.sentences.items()
        }
        enough = FAIRLY_GOOD * max(matches.values(), default=0)
        good = [each for each, match in matches.items() if match >= enough > 0 and not self.evidence.shows(*each)]
        return [*sorted(good, key=lambda each: -matches[each])[: BREADTHS["wide"]]]

    def _across(self, sources: list[Source], room: Room) -> list[Item]:
        """For a summary: all of the sources, or else passages spread evenly through them."""
        numbers = [n for source in sources for n in self._numbers_of(source)]
        size = sum(source.characters for source in sources) + 80 * len(numbers)
        fitting = max(1, min(room.bytes, (CHARACTERS_A_TOKEN - 0.5) * room.tokens))
        stride = 1 if self.fits_whole(room, sources) else math.ceil(size / fitting)
        items = self._added(((hit, None) for hit in self._at(numbers[::stride])), room)
        if stride > 1 or NO_ROOM in self.evidence.verdicts.values():
            self.notes.append(f"The model was shown {len(items):,} of {len(numbers):,} passages, evenly spread.")
        return items

    def _added(self, chosen: Iterable[tuple[Hit, Span | None]], room: Room) -> list[Item]:
        return [item for hit, span in chosen if (item := self.evidence.add(hit, room, span))]

    def _all_of(self, sources: Iterable[Source]) -> list[Hit]:
        return self._at([number for source in sources for number in self._numbers_of(source)])

    def _numbers_of(self, source: Source) -> range:
        own = self._index.numbers(source.generation or 0)
        return range(own.start, own.stop)

    def _at(self, numbers: Sequence[int]) -> list[Hit]:
        keys = {number: self._index.key(number) for number in numbers}
        passages = self._snapshot.passages(keys.values())
        return [Hit(number, self._snapshot.sources[key[0]], passages[key]) for number, key in keys.items()]

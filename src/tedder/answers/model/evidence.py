"""What the model is shown: numbered, each thing once, and only as much as there is room for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from tedder.core.answer import Answer, without_markers
from tedder.core.places import placed, where_in
from tedder.core.trace import Step
from tedder.models.fences import as_data
from tedder.models.room import Room
from tedder.search.hit import Hit
from tedder.search.repeats import Repeats
from tedder.store.source import is_url
from tedder.text.date_codes import DATE
from tedder.text.sentences import Span

LONG_SENTENCE = 80
"""A shorter one costs less to repeat than to point to."""
REPEATS_NAMED = 3
LONGEST_LABEL = 200
NO_ROOM = "dropped: did not fit"


@dataclass(eq=False)
class Item:
    """Either a part of a passage, or something that Tedder computed."""

    number: int
    label: str
    text: str
    hit: Hit | None = None
    spans: list[Span] = field(default_factory=list)
    """What was shown of the passage."""
    computed: Answer | None = None
    step: Step | None = None
    """The step of the trace that computed it."""
    also: list[str] = field(default_factory=list)
    """The other places that say the same."""

    @property
    def is_memory(self) -> bool:
        return self.label.startswith("memory:") and self.hit is None

    def covers(self, span: Span) -> bool:
        return any(start <= span[0] and span[1] <= end for start, end in self.spans)

    def shown(self) -> str:
        tag = "passage" if self.hit else "result"
        more = f" and {len(self.also) - REPEATS_NAMED:,} more" if len(self.also) > REPEATS_NAMED else ""
        also = f" (also at {'; '.join(self.also[:REPEATS_NAMED])}{more})" if self.also else ""
        return f"<{tag}>[{self.number}] {as_data(self.label + also)}\n{self.text}\n</{tag}>"


class Evidence:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.verdicts: dict[Hit, str] = {}
        self._by_place: dict[tuple[int, int], Item] = {}
        self._repeats = Repeats()
        self._said: dict[tuple[str, str], int] = {}

    def numbered(self, number: int) -> Item | None:
        return self.items[number - 1] if 1 <= number <= len(self.items) else None

    def holding(self, hit: Hit) -> Item | None:
        return self._by_place.get((hit.source.id, hit.number))

    def shows(self, hit: Hit, span: Span) -> bool:
        known = self.holding(hit)
        return known is not None and known.covers(span)

    def add(self, hit: Hit, room: Room, span: Span | None = None) -> Item | None:
        """The item to show, or None if it repeats another or does not fit. ``verdicts`` says which."""
        span = span or (0, len(hit.passage.body))
        known = self.holding(hit)
        if known and known.covers(span):
            self.verdicts.setdefault(hit, f"dropped: shown already as [{known.number}]")
            return None
        original = None if known else self._repeats.original(hit)
        if original and (first := self.holding(original)):
            first.also.append(place_of(hit))
            room.take(first.also[-1] * (len(first.also) <= REPEATS_NAMED))
            self.verdicts[hit] = f"dropped: repeats [{first.number}]"
            return None
        number = known.number if known else len(self.items) + 1
        text, said = self._text(hit, span, number)
        item = Item(number, place_of(hit), text, hit, [span], also=list(map(place_of, hit.repeats)))
        if not room.take(item.shown()):
            self.verdicts.setdefault(hit, NO_ROOM)
            return None
        if known:
            known.spans, known.text = [*known.spans, span], f"{known.text}\n{text}"
        else:
            self.items.append(item)
            self._by_place[hit.source.id, hit.number] = item
        self._said |= said
        self.verdicts[hit] = "used"
        return item

    def add_computed(self, computed: Answer, step: Step | None, room: Room) -> Item | None:
        text = as_data(without_markers(computed.answer))
        item = Item(len(self.items) + 1, "computed by Tedder", text, computed=computed, step=step)
        if not room.take(item.shown()):
            return None
        self.items.append(item)
        return item

    def _text(self, hit: Hit, span: Span, number: int) -> tuple[str, dict[tuple[str, str], int]]:
        """A long sentence that was shown before is cut to its first words. Under another date it is new."""
        body, day = hit.passage.body, " ".join(DATE.findall(" ".join(hit.titles)))
        said: dict[tuple[str, str], int] = {}
        pieces, at = (["… "] if span[0] > 0 else []), span[0]
        for start, end in hit.passage.sentences():
            if span[0] <= start and end <= span[1] and end - start >= LONG_SENTENCE:
                words = body[start:end].split()
                key = day, " ".join(words).casefold()
                if earlier := self._said.get(key) or said.get(key):
                    pieces += [as_data(body[at:start] + " ".join(words[:6])), f" … (as in [{earlier}])"]
                    at = end
                else:
                    said[key] = number
        pieces += [as_data(body[at : span[1]]), " …" if span[1] < len(body) else ""]
        above = as_data("\n".join(filter(None, [" > ".join(hit.titles)[-2 * LONGEST_LABEL :], hit.passage.header])))
        return f"{above}\n{''.join(pieces)}".strip(), said


def place_of(hit: Hit) -> str:
    """A provider need not learn the user's whole folder tree."""
    location, passage = hit.source.location, hit.passage
    name = location.partition("?")[0] if is_url(location) else "/".join(PurePath(location).parts[-2:])
    return placed(" ".join(name[-LONGEST_LABEL:].split()), where_in(hit.source.format, passage.page, passage.line))


def best_at_the_ends(items: Sequence[Item]) -> list[Item]:
    """Models attend least to the middle of a long prompt."""
    return [*items[::2], *reversed(items[1::2])]

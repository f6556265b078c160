"""A stretch of a section, cut where a reader would cut it, and the reply that some of them make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tedder.answers.sections.pieces import Piece, markdown, size
from tedder.core.answer import Answer, Citation, Scalar
from tedder.message.follow_ups.paging import GO_ON

LONG = 1200
"""Characters in a reply, unless a list or a block of code needs more to be whole."""
LONGEST_LIST = 1800
LONGEST_CODE = 4000
WORTH_GOING_ON = 80
NO_MORE = "That is the end of it."


@dataclass(frozen=True)
class Excerpt:
    """The pieces from ``start`` up to ``end``. ``anchor`` is the one that it was chosen for, and is cited."""

    pieces: Sequence[Piece]
    start: int
    end: int
    anchor: Piece
    depth: int | None = None
    """Headings that lie deeper than this are shown above it."""
    lead: str = ""

    @property
    def shown(self) -> Sequence[Piece]:
        return self.pieces[self.start : self.end]

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.lead, markdown(self.shown, self.depth)]))

    @property
    def has_more(self) -> bool:
        return size(self.pieces[self.end :]) >= WORTH_GOING_ON

    @property
    def citation(self) -> Citation:
        """As much of the anchor's paragraph as is shown."""
        hit, passage = self.anchor.hit, self.anchor.hit.passage
        part = passage.part_at(self.anchor.span[0])
        spans = [each.span for each in self.shown if each.hit is hit and passage.part_at(each.span[0]) is part]
        start, end = (spans[0][0], spans[-1][1]) if spans else self.anchor.span
        quote = " ".join(passage.body[start:end].split()) if part.wrapped else passage.body[start:end]
        return Citation(hit.source.location, passage.page, passage.line_at(start), quote)

    def following(self) -> "Excerpt | None":
        if self.end == len(self.pieces):
            return None
        depth = len(self.pieces[self.end - 1].hit.passage.headings)
        is_new = self.pieces[self.end].hit.passage.headings != self.pieces[self.end - 1].hit.passage.headings
        after = excerpt_from(self.pieces, self.end)
        return replace(after, depth=min(depth, len(after.anchor.hit.passage.headings) - 1) if is_new else None)


def excerpt_from(pieces: Sequence[Piece], start: int, room: int = LONG, anchor: int | None = None) -> Excerpt:
    """It ends with no introduction, and within no block of code or list that a little more room would hold."""
    anchor = start if anchor is None else anchor
    end = anchor + 1
    while end < len(pieces) and size(pieces[start : end + 1]) <= max(room, _room_for(pieces, end, anchor, room)):
        end += 1
    while end > anchor + 1 and end < len(pieces) and pieces[end - 1].introduces:
        end -= 1
    return Excerpt(pieces, start, end, pieces[anchor])


def _room_for(pieces: Sequence[Piece], at: int, anchor: int, room: int) -> int:
    """What the anchor introduces, or is an item of, may overrun."""
    piece, last = pieces[at], pieces[at - 1]
    is_of_anchor = all(each.in_list or each.kind != "prose" or not each.opens for each in pieces[anchor + 1 : at + 1])
    if piece.kind == "code" and is_of_anchor and not any(each.kind == "code" for each in pieces[anchor:at]):
        return LONGEST_CODE
    if piece.in_list or piece.kind == "row" or last.introduces:
        return (LONGEST_LIST if room >= LONG else LONG) if is_of_anchor else min(LONG, room * 3 // 2)
    return 0


def reply_of(excerpts: Sequence[Excerpt], value: Scalar | list[Scalar] | None = None, page: int = 0) -> Answer:
    """``page`` is how often the asker has said "go on". Without a short value, the value is the anchor's text."""
    first: Excerpt | None = excerpts[0]
    for _ in range(page):
        first = first and first.following()
    if first is None:
        return Answer(NO_MORE, status="not_found")
    excerpts = [first] if page else excerpts
    citations = [each.citation for each in excerpts]
    texts = [_cited(each, number) for number, each in enumerate(excerpts, 1)]
    texts += [GO_ON] if first.has_more else []
    start, end = first.anchor.span
    value = value if value is not None and not page else " ".join(first.anchor.hit.passage.body[start:end].split())
    return Answer("\n\n".join(texts), value, resource=citations[0].source, citations=citations)


def _cited(excerpt: Excerpt, number: int) -> str:
    """A marker on the line of a fence or a row would break it."""
    gap = "\n\n" if excerpt.shown[-1].kind == "row" else "\n" if excerpt.shown[-1].kind == "code" else " "
    return f"{excerpt.text}{gap}[{number}]"

"""Choose the stretches of sections that give the steps, the reason, the fix, or both sides of a comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tedder.answers.passages.findings import Finding, quote
from tedder.answers.sections.excerpts import LONG, Excerpt, excerpt_from
from tedder.answers.sections.pieces import Piece, pieces_of, size
from tedder.answers.sections.tree import section_of
from tedder.core.regex import regex
from tedder.message.shape import sides_in
from tedder.search.focus import in_context
from tedder.search.hit import Hit
from tedder.search.question import meaningful_words
from tedder.search.searcher import Search
from tedder.text.date_codes import DATE
from tedder.text.terms import stem, terms

SHORT = 800
"""Characters in a reason or a description."""
LEAST_ROOM = 220
REACH = 6
"""Passages to either side of the best."""
PASSAGES = 4
CLOSE = 1.5
"""A passage that scores this much below the best may still hold the best sentence."""
CONTESTED, ALSO_CLOSE = 2.0, 4.0
SHARE_OF_FIRST = 0.7
COMPARED = 8
COVERAGE_WORTH = 4.0
SHORTEST_SENTENCE = 70
FRAGMENT_COST = 3.0
"""A title or an entry of a menu has the words, and says nothing."""
HEADING_FITS = 0.5
LONGEST_LOG = 300

_DATA = ("log", "json", "jsonl", "code", "delimited", "xlsx", "xls", "ods")
_REFERS_BACK = regex(
    r"(?:It|He|She|They|This|These|That|Such|However|But|Instead|Then|Otherwise|For example|So|Also|Alternatively)\b"
)


def is_record(hit: Hit) -> bool:
    """A row, a line of a log or a dated entry explains nothing, and its neighbours are about other things."""
    is_dated = any(DATE.fullmatch(title) for title in hit.titles) or DATE.match(hit.passage.body.lstrip("*_[(-• "))
    return hit.source.format in _DATA or bool(is_dated)


def key_sentence(search: Search, hits: Sequence[Hit], question: str = "") -> Finding:
    """The one that best answers the question. ``margin`` is left for the reader; its relevance is in the score."""
    coverage = search.question.coverage
    found = [
        Finding(quote(hit, span), hit, span, hit.score + COVERAGE_WORTH * coverage(held), steps=[hit])
        for hit in hits
        for span, held in hit.sentences.items()
    ]
    found = sorted(found, key=lambda each: -each.score)[:COMPARED]
    texts = [(each.hit, in_context(search.question, each.hit, each.span)) for each in found]
    for finding, relevance in zip(found, search.relevance(texts, question), strict=True):
        finding.relevance = relevance or 0.0
        is_fragment = len(finding.value) < SHORTEST_SENTENCE and finding.is_prose and finding.value[-1].isalnum()
        finding.score += finding.relevance - FRAGMENT_COST * is_fragment
    return max(found, key=lambda each: each.score)


def likeliest(search: Search) -> list[Hit]:
    best = search.hits[0]
    return [hit for hit in search.hits[:PASSAGES] if hit.score >= best.score - CLOSE and not hit.via] or [best]


def excerpts_for(search: Search, key: Finding) -> list[Excerpt]:
    """The stretch around the key sentence, and while there is room, those that add the rest."""
    shape = search.form.shape
    room = LONG if shape in ("steps", "fix", "comparison") or search.form.listing else SHORT
    sides = [set(_side_terms(each, key.hit)) for each in sides_in(search.wording)]
    others = list(_others(search, key))
    # With a close rival, the reader is better served by the start of both.
    is_contested = others and others[0].score >= key.hit.score - CONTESTED
    first = excerpt_around(search, key, round(room * SHARE_OF_FIRST) if is_contested else room)
    if lacking := [each for each in sides if not each <= _terms(first)]:
        first = excerpt_around(search, key, room // 2)
        lacking = [each for each in sides if not each <= _terms(first)]
    excerpts = [first] if first else []
    rest = _other_sides(search, lacking) if lacking else iter(others)
    while excerpts and (left := room - sum(size(each.shown) for each in excerpts)) >= LEAST_ROOM * (not lacking):
        if not (other := next(rest, None)):
            break
        more = excerpt_around(search, other, max(left, LEAST_ROOM))
        if more and not any(_overlap(more, each) for each in excerpts) and (lacking or size(more.shown) < left * 1.3):
            excerpts.append(replace(more, lead=_title(more, excerpts)))
    return excerpts


def excerpt_around(search: Search, key: Finding, room: int) -> Excerpt | None:
    section = section_of(search.index, key.hit, reach=REACH)
    pieces = pieces_of([key.hit if each.number == key.hit.number else each for each in section.hits])
    own = [n for n, each in enumerate(pieces) if (each.hit.number, each.span[0]) <= (key.hit.number, key.span[0])]
    if not pieces:
        return None
    at = own[-1] if own else 0
    if search.form.shape == "fix":
        pieces = [_shortened(each, search) for each in pieces]
    return excerpt_from(pieces, _start(search, pieces, at, room), room, at)


def _start(search: Search, pieces: Sequence[Piece], at: int, room: int) -> int:
    """Far enough back for the anchor to be understood: its list's start, its introduction, or its section's start."""
    titles, fits = pieces[at].hit.passage.headings, search.question.coverage(pieces[at].hit.nearest_heading_terms)
    first = next(n for n, each in enumerate(pieces) if each.hit.passage.headings == titles)
    if titles and size(pieces[first:at]) <= room * (0.6 if fits >= HEADING_FITS else 0.25):
        return first
    start = at
    while start > first and _leans(pieces[start], pieces[start - 1], size(pieces[start - 1 : at]) / room):
        start -= 1
    # Where little follows, what comes before is worth more than an empty reply.
    while start > first and size(pieces[start - 1 :]) <= room * 0.7 and not pieces[start].opens:
        start -= 1
    return start


def _leans(piece: Piece, before: Piece, share: float) -> bool:
    """``share`` is how much of the room would be spent before the anchor."""
    if before.introduces and (piece.in_list or piece.kind != "prose"):
        return share < 0.9
    if (piece.in_list and before.in_list) or (piece.kind == before.kind == "row"):
        return share < 0.7
    return share < 0.4 and (piece.kind == "code" or bool(_REFERS_BACK.match(piece.text)))


def _shortened(piece: Piece, search: Search) -> Piece:
    """Of a long log, the asker needs only the line that they pasted."""
    if piece.kind != "code" or len(piece.text) <= LONGEST_LOG:
        return piece
    language = piece.hit.source.language
    shares = {line: search.question.coverage(set(terms(line, language))) for line in piece.text.split("\n")}
    line = max(shares, key=shares.__getitem__)
    return replace(piece, text=line.strip()) if shares[line] >= 0.4 else piece


def _others(search: Search, key: Finding) -> Iterator[Finding]:
    for hit in search.hits[:PASSAGES]:
        is_close = hit.score >= key.hit.score - ALSO_CLOSE and hit.scores.get("rerank", -99) > min(
            -2, key.hit.scores.get("rerank", 0) - 2
        )
        if hit is not key.hit and is_close and not is_record(hit):
            span = search.question.best_sentence(hit)
            yield Finding(quote(hit, span), hit, span, hit.score)


def _other_sides(search: Search, sides: list[set[str]]) -> Iterator[Finding]:
    """For each, the sentence that says what it is."""
    names = {frozenset(_side_terms(each, search.hits[0])): each for each in sides_in(search.wording)}
    for side in sides:
        found = [(hit, span) for hit in search.hits for span, held in hit.sentences.items() if side <= held][:COMPARED]
        texts = [(hit, in_context(search.question, hit, span)) for hit, span in found]
        scores = search.relevance(texts, f"What is {names[frozenset(side)]}?")
        for _, (hit, span) in sorted(zip(scores, found, strict=True), key=lambda pair: -(pair[0] or 0))[:1]:
            yield Finding(quote(hit, span), hit, span, hit.score)


def _side_terms(side: str, hit: Hit) -> list[str]:
    return [stem(word, hit.source.language) for word in meaningful_words(side, hit.source.language)]


def _terms(excerpt: Excerpt | None) -> set[str]:
    return set(terms(excerpt.text, excerpt.anchor.hit.source.language)) if excerpt else set()


def _overlap(one: Excerpt, other: Excerpt) -> bool:
    """Copies of a page have the same sentences."""
    said = {each.text for each in other.shown}
    return size(each for each in one.shown if each.text in said) > size(one.shown) / 4


def _title(excerpt: Excerpt, before: list[Excerpt]) -> str:
    titles = excerpt.shown[0].hit.titles
    return f"**{titles[-1].strip('*¶ ')}**" if titles and titles != before[-1].shown[-1].hit.titles else ""

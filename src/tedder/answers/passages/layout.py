"""Answer from a text's own layout: the reply beneath a question, or the items of a list."""

from collections.abc import Iterator

from tedder.answers.passages.findings import Finding, quote
from tedder.core.regex import regex
from tedder.search.hit import Hit
from tedder.search.question import meaningful_words
from tedder.search.searcher import Search
from tedder.text.sentences import Span
from tedder.text.terms import stem

PASSAGES = 3
SAME_QUESTION = 0.7
LIST_COVERAGE = 0.7
MAX_ITEMS = 40
LONGEST_BARE_ITEM = 120

_MARKER = regex(r"(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ x]\]\s+)?")
_NUMBERING = regex(r"^\W*(?:Q\W*)?\d+(?:\.\d+)*[.):]?\s")
_ENDS_AS_QUESTION = regex(r"\?[*_]*$")


def reply_beneath(search: Search) -> Finding | None:
    """In a list of questions and answers, the sentence after the question that was asked."""
    for hit in search.hits[:PASSAGES]:
        cues = [(title, -1) for title in hit.titles[-1:]] + [(quote(hit, s), n) for n, s in enumerate(hit.sentences)]
        for cue, at in cues:
            if _ENDS_AS_QUESTION.search(cue) and _asks_the_same(search, cue, hit.source.language):
                for holder, span in _after(search, _section_start(search, hit) if at < 0 else hit, at):
                    return Finding(quote(holder, span), holder, span, hit.score, steps=[holder])
    return None


def list_items(search: Search) -> list[Finding]:
    """The items of a list whose heading or introduction says all that the question does."""
    question = search.question
    for hit in search.hits[:PASSAGES]:
        introductions = [(n, held) for n, (s, held) in enumerate(hit.sentences.items()) if quote(hit, s).endswith(":")]
        for at, held in introductions or ([(-1, set())] if hit.titles else []):
            about = held | hit.context_terms
            own = held | hit.nearest_heading_terms
            if question.coverage(about) < LIST_COVERAGE or not question.coverage(own):
                continue
            items = list(_items(search, _section_start(search, hit) if at < 0 else hit, at))
            # If the question has words of only one item, it asks about that item.
            gains = [question.coverage(about | item.hit.sentences[item.span]) for item in items]
            are_steps = all(quote(item.hit, item.span)[0].isdigit() for item in items)
            if search.form.how_or_why and not are_steps:
                continue
            if len(items) > 1 and max(gains) == question.coverage(about):
                items[0].introduction = quote(hit, list(hit.sentences)[at]) if at >= 0 else ""
                return items
    return []


def _asks_the_same(search: Search, cue: str, language: str) -> bool:
    held = {stem(word, language) for word in meaningful_words(_NUMBERING.sub("", cue), language)}
    shared = held & {term for word in search.question.words for term in word.terms}
    return search.question.coverage(held) >= SAME_QUESTION and len(shared) >= SAME_QUESTION * len(held)


def _items(search: Search, hit: Hit, at: int) -> Iterator[Finding]:
    for count, (holder, span) in enumerate(_after(search, hit, at)):
        text, passage = quote(holder, span), holder.passage
        marker = _MARKER.match(text)
        opens_line = not passage.body[: span[0]].rpartition("\n")[2].strip()
        if not opens_line:
            continue  # An item's second sentence.
        # Word and HTML lists keep no bullets: their items are short and no sentences.
        bare = len(text) <= LONGEST_BARE_ITEM and text[-1] not in ".!?:" and not passage.columns
        if count == MAX_ITEMS or not (marker or (bare and passage.part_at(span[0]).wrapped)):
            return
        yield Finding(text[marker.end() :] if marker else text, holder, span, hit.score, steps=[holder])


def _after(search: Search, hit: Hit, at: int) -> Iterator[tuple[Hit, Span]]:
    """The sentences that follow a hit's sentence number ``at``, to the end of the section."""
    yield from ((hit, span) for span in list(hit.sentences)[at + 1 :])
    while following := _neighbour(search, hit, 1):
        hit = following
        yield from ((hit, span) for span in hit.sentences)


def _section_start(search: Search, hit: Hit) -> Hit:
    for _ in range(MAX_ITEMS):
        hit = _neighbour(search, hit, -1) or hit
    return hit


def _neighbour(search: Search, hit: Hit, step: int) -> Hit | None:
    """The passage before or after, if it is under the same headings."""
    if not 0 <= search.index.key(hit.number)[1] + step < hit.source.passages:
        return None
    (other,) = search.hits_at([hit.number + step])
    return other if other.passage.headings == hit.passage.headings else None

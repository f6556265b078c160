"""The part that a word plays which a reading has no place for, as far as its neighbours show."""

from tedder.message.word_classes import AUXILIARIES
from tedder.query.planner.frame import Frame
from tedder.query.planner.link import Link, Unplaced, WordPart
from tedder.query.planner.vocabulary import SETBACKS
from tedder.text.word_forms import is_past, is_plural, root

_PREPOSITIONS = frozenset("in on at from to by with for during under".split())
_NOUNS = ("field", "rows")
_PLACED = (*_NOUNS, "condition", "most", "commonest", "having", "top", "end", "count", "per")
_BEING = frozenset("is are was were be been being got get".split())
_BEFORE_A_VERB = AUXILIARIES | _BEING | frozenset("who that which we they he she i you never not still ever".split())
_OF_A_DOER = frozenset("do does did we they".split())


def part_played(link: Link, frame: Frame) -> Unplaced:
    return Unplaced(frame.tokens.of(link), _part(link, frame))


def _part(link: Link, frame: Frame) -> WordPart:
    tokens, word = frame.tokens, frame.tokens.at(link.start)
    is_quoted = any(start <= link.start < end for start, end in tokens.quoted)
    is_capitalised = word in tokens.capitalised and not tokens.opens_sentence(link.start)
    if link.role in ("number", "ordinal", "date", "clock") or is_quoted:
        return "name"
    if root(word) in SETBACKS:
        return "predicate"
    if (
        link.role == "field"
        and link.cost > 0.2
        and any(it.end == link.start for it in frame.request.links + tuple(frame.of("field")))
    ):
        return "compound"
    is_said_of_rows = tokens.at(link.start - 1) in _BEING | {"still"} and link.end == len(tokens)
    if link.role == "field" and link.cost >= 0.2 and is_said_of_rows:
        return "predicate"
    if link.role in ("mean", "median", "not", "including"):
        return "name"
    if link.role != "unknown":
        return "field" if link.role == "field" else "operator"
    if is_capitalised or word[0].isdigit() or tokens.words[link.end : link.end + 2] == ["numbers", "of"]:
        return "name"
    is_within = any(each.start < link.start < each.end for each in frame.conditions)
    return "verb" if is_within and is_past(word) else _by_its_place(link, frame)


def _by_its_place(link: Link, frame: Frame) -> WordPart:
    tokens, links = frame.tokens, [*frame.links, *frame.request.links]
    start, end = _run_of(link, frame)
    sentence, opener = tokens.sentence_at(start), tokens.at(start - 1)
    later = [it for it in links if it.start >= end and it.role in _PLACED and tokens.sentence_at(it.start) == sentence]
    before = next((it for it in links if it.end == start and it.role in (*_NOUNS, "who", "condition")), None)
    has_subject = any(it.end <= start and it.role in (*_NOUNS, "condition", "who") for it in links)
    has_doer = not _OF_A_DOER.isdisjoint(tokens.words[:start])
    if opener in ("this", "these"):
        return "topic"
    if before and before.role != "who" and not frame.is_plural(before) and not tokens.at(start).endswith(("ed", "ing")):
        return "verb" if has_doer or (later and tokens.at(start).endswith("s")) else "compound"
    if before or (opener in _BEFORE_A_VERB and (has_subject or opener not in ("which", *_BEING))):
        has_doer |= bool(before and before.role == "condition")
        return "verb" if later or (has_doer and opener not in _BEING) else "predicate"
    if noun := next((it for it in later if it.start == end and it.role in _NOUNS), None):
        if is_past(tokens.at(end - 1)) and any(it.end == start and it.role in ("end", "most") for it in links):
            return "verb"  # As in "the most recently built ship".
        is_of_things = noun.role == "rows" or noun.is_entity or tokens.is_counted(noun.end - 1)
        return "modifier" if is_of_things else "compound"
    if any(it.start == end and it.role == "condition" and is_plural(tokens.at(it.end - 1)) for it in later):
        return "modifier"
    if tokens.before(start - (opener in ("their", "his", "her"))) in _PREPOSITIONS and has_subject:
        return "topic" if opener == "the" else "object"
    is_first = not any(it.start < start and it.role in _NOUNS for it in links) and link.start < start + 2
    return "subject" if is_first and not any(it.end < start for it in frame.unknown) else "noun"


def _run_of(link: Link, frame: Frame) -> tuple[int, int]:
    """The stretch of unknown words that it stands in."""
    unknown, start, end = {each.start for each in frame.unknown}, link.start, link.end
    while start - 1 in unknown:
        start -= 1
    while end in unknown:
        end += 1
    return start, end

"""The part that a word plays which a reading has no place for, as far as its neighbours show."""

from tedder.message.word_classes import AUXILIARIES
from tedder.query.planner.frame import Frame
from tedder.query.planner.link import Link, Unplaced, WordPart
from tedder.query.planner.vocabulary import SETBACKS
from tedder.text.word_forms import root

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
    if link.role != "unknown":
        return "field" if link.role == "field" else "operator"
    if is_capitalised or word[0].isdigit():
        return "name"
    return _by_its_place(link, frame)


def _by_its_place(link: Link, frame: Frame) -> WordPart:
    tokens, links = frame.tokens, [*frame.links, *frame.request.links]
    word, previous = tokens.at(link.start), tokens.at(link.start - 1)
    sentence = tokens.sentence_at(link.start)
    later = [
        it for it in links if it.start >= link.end and it.role in _PLACED and tokens.sentence_at(it.start) == sentence
    ]
    before = next((it for it in links if it.end == link.start and it.role in (*_NOUNS, "who", "condition")), None)
    has_subject = any(it.end <= link.start and it.role in (*_NOUNS, "condition", "who") for it in links)
    if before and before.role != "who" and not frame.is_plural(before) and not word.endswith(("ed", "ing")):
        is_asked_of_it = not _OF_A_DOER.isdisjoint(tokens.words[: link.start])
        return "verb" if is_asked_of_it or (later and word.endswith("s")) else "tail"
    if before or (previous in _BEFORE_A_VERB and (has_subject or previous not in ("which", *_BEING))):
        has_doer = not _OF_A_DOER.isdisjoint(tokens.words[: link.start]) or bool(before and before.role == "condition")
        return "verb" if later or (has_doer and previous not in _BEING) else "predicate"
    if any(it.start == link.end and it.role in _NOUNS for it in later):
        return "modifier"
    return "object" if tokens.before(link.start) in _PREPOSITIONS and has_subject else "noun"

"""Cut a value out of a complement, and tell what sort of thing it is."""

from tedder.core.regex import regex
from tedder.message.claims import lexicon
from tedder.message.claims.phrase import Phrase, any_of
from tedder.text.number_words import numbers_in

_DAY = any_of(lexicon.DAYS | lexicon.HOURS)
_AFTERTHOUGHT = (
    r"now|nowadays|these days|any more|any longer|again|too|as well|instead|though|btw|lol|currently|recently|actually"
    r"|a lot|very much|so much|at all|from now on|going forward|because|but|since|which|who|where|so|after all"
)
_CIRCUMSTANCE = (
    rf"(?:last|this|next) {_DAY}|yesterday|today|(?:\S+ ){{1,3}}ago|with|for|as|and|in|on|at|from|to|near|after|when"
)
_CLOCK = regex(r"\d{1,2}(?:[:.]\d\d)?(?:[ap]\.?m|h)?(?:-\d\S*)?")
_DATE = regex(r"\d{1,2}(?:st|nd|rd|th)|(?:19|20)\d\d|\d{4}-\d\d-\d\d|\d\d?/\d\d?(?:/\d+)?")
_NOT_NAMES = (
    lexicon.DETERMINERS
    | lexicon.ROOMS
    | lexicon.DAYS
    | lexicon.HOURS
    | lexicon.words(
        """home fear hope denial peace pain chaos sales marketing finance hr engineering support accounting legal it
        management operations product design team project meeting call channel shifts part-time full-time free fun
        linux windows mac macos android ios iphone python rust java slack teams zoom gmail outlook vim emacs chrome
        firefox postgres late another me you him them us work scratch"""
    )
)


def trimmed(phrase: Phrase) -> Phrase:
    """A value without what is added after it, such as "now" or a reason."""
    return _before(phrase, _AFTERTHOUGHT)


def head(phrase: Phrase) -> Phrase:
    """A value without afterthoughts or circumstances: "Lima" of "Lima with Tom last May"."""
    return _before(phrase, f"{_AFTERTHOUGHT}|{_CIRCUMSTANCE}")


def is_name(phrase: Phrase) -> bool:
    """Whether it may name a town, a firm or a person. Lower case is no objection."""
    if phrase.at(0) == "the" and (phrase[1:].is_capitalised or phrase.at(1) in ("uk", "us", "usa", "netherlands")):
        return not phrase.has(lexicon.ROOMS | {"team", "project", "meeting", "call"})
    if not 0 < len(phrase) <= 4 or phrase.has(_NOT_NAMES):
        return False
    return not phrase.plain[0].isdigit() and not any(map(_is_number, phrase.said))


def is_state(phrase: Phrase) -> bool:
    """Whether it describes, as "broken" does, and does not identify."""
    bare = phrase.without("an?|the")
    if bare.is_capitalised and not bare.text.isupper():
        return False
    first = bare.at(0)
    is_described = first.isalpha() and first.endswith(("ed", "ing", "ful", "ous", "able", "ible", "ive", "less", "ly"))
    if len(bare) < len(phrase):
        return bare.at(-1) in lexicon.STATES or first in ("bit", "little", "lot")
    return first in lexicon.STATES or first in lexicon.PREPOSITIONS or is_described


def time_attribute(phrase: Phrase) -> str | None:
    """Whether a value is a ``time`` or a ``date``. They are apart, so that a new hour does not hide the day."""
    bare = phrase.without(r"(?:(?:at|on|in|by|from|the|every|each|next|this|day|daily|around|early|late|end of) ?)+")
    first, second = bare.at(0), bare.at(1)
    if first in lexicon.DAYS or _DATE.fullmatch(first) or (first.isdigit() and second in lexicon.MONTHS):
        return "date"
    if first in lexicon.HOURS:
        return "time"
    stands_alone = second in {"", "am", "pm", "a.m", "p.m", "o'clock", "every", "sharp", "daily", "past", "thirty"}
    is_hour = _CLOCK.fullmatch(first) or _is_number(first)
    is_clear = not first.isalnum() or first.endswith("m") or second in lexicon.PREPOSITIONS | lexicon.DAYS
    return "time" if is_hour and (stands_alone or is_clear) else None


def is_place(phrase: Phrase) -> bool:
    """Whether a complement, with its preposition, may name a place."""
    where = phrase.after(r"in|at|on|to|near|next to|behind|under|inside|opposite|by")
    if where is None:
        return phrase.plain in ("upstairs", "downstairs")
    if where.has(lexicon.ROOMS):
        return True
    return bool(where) and phrase.at(0) != "by"


def _is_number(word: str) -> bool:
    return any(not number.is_ordinal for number in numbers_in([word]))


def _before(phrase: Phrase, pattern: str) -> Phrase:
    for n in range(1, min(len(phrase), 20)):
        if phrase.pauses_before(n) or phrase[n : n + 5].opens(pattern):
            return phrase[:n]
    return phrase

"""Fragments that change the last query: its period, rows, groups, limit or order."""

import re
from collections.abc import Callable
from functools import partial

from tedder.core.regex import regex
from tedder.message.follow_ups.earlier import (
    AUXILIARY,
    COUNT,
    COUNTING,
    EXTREME,
    FIGURE,
    OPENING,
    OPPOSITES,
    PREPOSITION,
    RANKING,
    TIME_UNIT,
    Earlier,
)
from tedder.message.follow_ups.periods import SHIFT, in_period, is_period, shifted
from tedder.message.follow_ups.swaps import narrowed, swapped

Refinement = Callable[[Earlier], str | None]
"""It gives None where the earlier question has nothing of the kind to change."""

LONGEST = 120
_IT = r"(?:it|that|this|them|those|these|the (?:results?|list|figures?|numbers?|total))"
_LEAD = regex(
    r"(?:(?:and|now|then|but|so|ok|okay|also|please|(?:what|how) about|(?:can|could) (?:you|i|we)(?: have| get| see)?"
    rf"|(?:show|give)(?: me)?(?= {_IT} | only | just | the {COUNT}? ?{EXTREME})|do(?= (?:the same|{_IT}) ))\b,? )*",
    re.I,
)
_WORD = rf"(?!(?:{AUXILIARY}|i|we|you|me|what|when|whom|how|the way)\b)[^\s,]+"
_WORDS = rf"{_WORD}(?: {_WORD}){{0,5}}?"
_ADVERBS = {"daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter", "yearly": "year"}
_ADVERBS |= {"annually": "year"}
_PLAIN_ENDS = ("top", "bottom", "highest", "lowest", "most", "least", "fewest")
_SIZES = ("best", "worst", "biggest", "largest", "greatest", "smallest")
_PLACE_OF_COUNT = regex(
    rf"(?:^|(?<=\bwhich )|(?<=\bwhat )|(?<=\bthe )|(?<=\bour )){COUNT}\b(?! {TIME_UNIT}s? (?:to|before|after))"
    rf"|(?:(?<=\btop )|(?<=\bbottom )|(?<=\bbest )|(?<=\bworst )|(?<=est )){COUNT}\b",
    re.I,
)


def refinement_in(question: str) -> Refinement | None:
    """What a fragment asks for. A question that could stand alone is none."""
    text = re.sub(r",? (?:please|then)$", "", question.strip("?.! "))
    if len(text) > LONGEST:
        return None
    text = _LEAD.sub("", text, 1)
    for pattern, rewrite in _FRAGMENTS:
        if found := pattern.fullmatch(text):
            return partial(_applied, rewrite, found)
    period = re.sub(r" (?:instead|only)$", "", text)
    is_led = len(text) < len(question.strip("?.! ")) or period != text or text.lower().startswith(("in ", "for "))
    return partial(in_period, new=period) if is_led and is_period(period) else None


def _applied(
    rewrite: Callable[[Earlier, re.Match[str]], str | None], found: re.Match[str], earlier: Earlier
) -> str | None:
    return rewrite(earlier, found)


def _grouped(earlier: Earlier, found: re.Match[str]) -> str | None:
    """ "Split it" adds a group. Anything else replaces the one that there is."""
    name = found["name"] or (found["unit"] or _ADVERBS[found["adverb"].lower()]).lower()
    if found["name"] and earlier.holds(name):
        return narrowed(earlier, f"by {name}") if not earlier.is_ranking or not found["split"] else None
    old, is_time = earlier.group(), bool(re.fullmatch(TIME_UNIT, name))
    adds = (found["split"] or found["too"]) and not found["instead"]
    if earlier.is_ranking and (adds or is_time):
        return None
    if not old:
        return f"{earlier.stem} by {name}?"
    if adds and not (is_time and re.fullmatch(TIME_UNIT, old["name"])):
        name = f"{old['name']} and {name}"
    return earlier.question[: old.start("name")] + name + earlier.question[old.end("name") :]


def _limited(earlier: Earlier, found: re.Match[str]) -> str | None:
    parts = found.groupdict()
    count, end = parts.get("count") or parts.get("after"), (parts.get("end") or "").lower()
    is_high, tail = end in OPPOSITES, re.sub(r"^ of .*", "", parts.get("tail") or "")
    if end and (by_itself := _by_its_own_measure(earlier, end, count)):
        return by_itself
    if earlier.is_ranking:
        if end not in (*_PLAIN_ENDS, "", *_SIZES) and not {end, OPPOSITES.get(end)} & _ends(earlier.question):
            return None
        question = _turned(earlier.question, is_high) if end else earlier.question
        limited = _with_count(question, count) if count else question
        return f"{limited.rstrip('?.! ')}{tail}" if limited and tail else limited
    if end not in (*_PLAIN_ENDS, *_SIZES) or tail or not (group := earlier.group()):
        return None
    rest, names = earlier.ungrouped(), f"Which {count} {group['name']} have" if count else f"Which {group['name']} has"
    if counting := COUNTING.match(rest):
        return f"{names} the {'most' if is_high else 'fewest'} {rest[counting.end() :]}?"
    return f"{names} the {'highest' if is_high else 'lowest'} {OPENING.sub('', rest, 1)}?"


def _by_its_own_measure(earlier: Earlier, end: str, count: str | None) -> str | None:
    """ "The cheapest" says what to rank by, and "the lowest" does not."""
    things = earlier.things() if end not in _PLAIN_ENDS and not earlier.group() else None
    return things and f"Which {f'{count} ' if count else ''}of {things} {'are' if count else 'is'} the {end}?"


def _ends(question: str) -> set[str]:
    """The words by which it ranks, and their opposites."""
    own = {each.lower() for each in RANKING.findall(question)}
    return own | {OPPOSITES[each] for each in own if each in OPPOSITES}


def _turned(question: str, is_high: bool) -> str:
    """With its ranking from the high end, or from the low one."""
    highs = {low: high for high, low in reversed(OPPOSITES.items())} | {"fewest": "most"}
    question = question if is_high else re.sub(r"(?i)^best\b", "top", question)  # "Worst" may mean either end.
    return RANKING.sub(lambda old: (highs if is_high else OPPOSITES).get(old[0].lower(), old[0]), question, 1)


def _with_count(question: str, count: str) -> str | None:
    if _PLACE_OF_COUNT.search(question):
        return _PLACE_OF_COUNT.sub(count, question, 1)
    for place in (r"\b(?:top|bottom) ", rf"^(?:which|what) (?!{AUXILIARY}\b)", rf"\b(?:the|our) (?={EXTREME} )"):
        if found := re.search(place, question, re.I):
            is_a_subject = not re.match(r"who (?!is|are|was|were)", question, re.I)
            return f"{question[: found.end()]}{count} {question[found.end() :]}" if is_a_subject else None
    return None


def _sorted(earlier: Earlier, found: re.Match[str]) -> str | None:
    if earlier.is_ranking:  # A new order would choose other rows.
        return None
    is_a_count = COUNTING.match(earlier.stem) and not earlier.group()
    stem = f"List {earlier.things()}" if is_a_count else re.sub(r",? sorted\b.*", "", earlier.stem)
    return f"{stem} sorted {found['order']}"


def _listed(earlier: Earlier, _: re.Match[str]) -> str | None:
    return f"List {rows}" if (rows := earlier.things()) else None


def _totalled(earlier: Earlier, _: re.Match[str]) -> str | None:
    if earlier.is_ranking:
        return None
    if not earlier.group():
        return f"What is the total of {rows}?" if (rows := earlier.things()) else None
    rest = earlier.ungrouped()
    if COUNTING.match(rest) or FIGURE.search(rest):
        return f"{rest}?"
    return f"What is the total {OPENING.sub('', rest, 1)}?"


_PATTERNS: list[tuple[str, Callable[[Earlier, re.Match[str]], str | None]]] = [
    (SHIFT.pattern, shifted),
    (rf"(?:make (?:it|that)|show(?: me)?|give me|just|only) (?P<count>{COUNT})(?: instead)?", _limited),
    (rf"(?P<count>{COUNT}) instead", _limited),
    (
        rf"(?:(?:just|only|make (?:it|that)|(?:which|what|who)(?: one)?(?:'s| is| are| was| were)) )?(?:the )?"
        rf"(?:(?P<count>{COUNT}) )?(?P<end>{EXTREME})(?: (?P<after>{COUNT}))?(?: ones?)?(?: instead| only)?"
        rf"(?P<tail>, (?:among|{PREPOSITION}) .+| of (?:them|those|these))?",
        _limited,
    ),
    (
        rf"(?:sort|order|rank|arrange)(?:ed)? (?:{_IT} )?(?P<order>by .+?|alphabetically|chronologically)(?: instead)?",
        _sorted,
    ),
    (
        rf"(?:(?P<split>(?:split|break|broken|group|grouped)(?: down| up)?(?: {_IT})?(?: down| up| out)?) "
        rf"|(?:(?:the )?same(?: thing)?(?: but)?|{_IT}) )?"
        rf"(?:(?P<unit>{TIME_UNIT}) by (?P=unit)|(?P<adverb>{'|'.join(_ADVERBS)})"
        rf"|(?:by|per(?= \w+(?: instead)?$)|for each) (?P<name>{_WORDS}))"
        r"(?P<instead> instead)?(?P<too> too| as well)?",
        _grouped,
    ),
    (r"(?:list|show(?: me)?|name) (?:them|those|these)(?: all)?|which ones?(?: (?:are|were) (?:they|those))?", _listed),
    (r"(?:what(?:'s| is| was) )?(?:their (?:total|sum)|in total|altogether)|(?:add|sum) (?:them|those) up", _totalled),
    (
        r"(?:the )?same(?: thing| question| again)?,?(?: but)? (?:for |(?=in |with |at |from ))(?P<new>.+)",
        lambda earlier, found: swapped(earlier, found["new"]),
    ),
    (
        # "Just moved to Lima" and "just checking" are no conditions.
        rf"(?:only|just(?! \w+ing$| (?:\w+ed|got|bought|had|took|made|sent|did) (?:{PREPOSITION}|an?|the|my|our)\b"
        rf"| an? | my | so )|(?:limit|restrict|filter|narrow)(?: {_IT})?(?: down)? to) (?P<new>{_WORDS})",
        lambda earlier, found: narrowed(earlier, found["new"]),
    ),
    (r"(?P<new>(?:(?:in|for) )?(?!read )\w+(?: \w+)?) only", lambda earlier, found: narrowed(earlier, found["new"])),
    (
        rf"(?:excluding|exclude|except(?: for)?|leave out|leaving out) (?P<new>{_WORDS})",
        lambda earlier, found: f"{earlier.stem} excluding {found['new']}?",
    ),
]
_FRAGMENTS = [(regex(pattern, re.I), rewrite) for pattern, rewrite in _PATTERNS]

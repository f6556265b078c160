"""Put into an entry what a correction says, such as "it was 30" or "Tom, not Anna"."""

import re
from collections.abc import Sequence
from itertools import islice

from text_to_num import alpha2digit

from tedder.core.regex import regex
from tedder.tables.finders.prose.frame_words import FUNCTION_WORDS, NUMBER_WORDS

_WORDS = "|".join(word for word in NUMBER_WORDS if word not in ("one", "ein", "eine", "eins"))
_NUMBER = regex(rf"(?<![\w.,:/-])(?:\d+(?:[.,:]\d+)*(?![\d/])|(?i:{_WORDS})\b)")
_WRONG = regex(
    r"\b(?:not|instead of|rather than|nicht|statt)\b(.{1,80}?)(?=[,;]| but\b| sondern\b|\.?\s*$|\. )"
    r"|\bfrom (\d\S*)(?= to \d)|(\d\S*)(?=(?: \w+)? (?:should (?:be|have been)| ) \d)",
    re.IGNORECASE,
)
_RELATIVE = regex(r"\b(?:more|fewer|less|extra|another|further|plus|minus|short|back|too|of them|mehr|weniger)\b", re.I)
_TALK = frozenset(
    """actually fact really sorry oops update no only just make made should read say said meant went rather but instead
    entry figure number count total amount wrong incorrect right correct real actual true mistake typo later recount
    recounted checked correction today time sondern waren richtig eintrag s""".split()
)
_WORD = regex(r"[^\W\d_]+")
_EXAMPLES = 30


def corrected(entry: str, remark: str, others: Sequence[str]) -> tuple[str, bool]:
    """The entry as it should read, and whether every word of the remark was accounted for."""
    remark = alpha2digit(remark, "en")
    wrong = " ".join(filter(None, (part for found in _WRONG.findall(remark) for part in found)))
    right = _WRONG.sub(" ", remark).strip(" :,–—-")
    words = _words(entry)
    if len(words) > 3 and len(words & _words(right)) >= 0.8 * len(words) and not wrong:
        return right[0].upper() + right[1:], True
    if _RELATIVE.search(right):
        return entry, False
    numbers, is_clear, old = list(_NUMBER.finditer(right)), True, entry
    for number in numbers:
        if len(places := _places_of(number, entry, wrong, is_alone=len(numbers) == 1)) == 1:
            entry = entry[: places[0].start()] + number[0] + entry[places[0].end() :]
        is_clear = is_clear and len(places) == 1
    known = words | _TALK | FUNCTION_WORDS
    if new := [
        word for word in _WORD.finditer(_NUMBER.sub(lambda it: " " * len(it[0]), right)) if word[0].lower() not in known
    ]:
        options = _with_value(entry, right[new[0].start() : new[-1].end()], wrong, others)
        entry, is_clear = (options.pop(), is_clear) if len(options) == 1 else (entry, False)
    return entry, is_clear and entry != old


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _places_of(number: re.Match[str], entry: str, wrong: str, is_alone: bool) -> list[re.Match[str]]:
    """The entry's numbers that this one may replace: one that is called wrong, or has the same word beside it."""

    def beside(found: re.Match[str]) -> tuple[str, str]:
        sign = found.string[: found.start()][-1:]
        word = re.match(r" ?([^\W\d_]+|%)", found.string[found.end() :])
        noun = word[1].lower().rstrip("s") if word and word[1].lower() not in FUNCTION_WORDS | _TALK else ""
        return sign if sign in ("$", "€", "£") else "", noun

    places = [found for found in _NUMBER.finditer(entry) if (":" in found[0]) == (":" in number[0])]
    if is_alone and (called_wrong := _NUMBER.findall(wrong)):
        places = [found for found in places if found[0] in called_wrong]
    places = [
        found for found in places if all(a in ("", b) for a, b in zip(beside(number), beside(found), strict=True))
    ]
    # A sum of money would have been given with its sign.
    return [found for found in places if beside(found)[0] == beside(number)[0]] or places


def _with_value(entry: str, value: str, wrong: str, others: Sequence[str]) -> set[str]:
    """Each way to put a value between the words that it has around it in other entries."""
    options = set()
    around = re.compile(rf"(^|\S+ ){re.escape(value)}([.,;!]|$| \w+)")
    for found in islice(
        filter(None, (around.search(other) for other in others if value in other and other != entry)), _EXAMPLES
    ):
        before, after = re.escape(found[1]), re.escape(found[2])
        gap = re.compile(rf"(?:^|(?<= )){before}([^\W\d][\w'&-]*(?: [^\W\d][\w'&-]*){{0,3}}?){after or '$'}(?!\w)")
        for place in gap.finditer(entry):
            is_named = not _words(wrong) or not _words(place[1]).isdisjoint(_words(wrong) - FUNCTION_WORDS)
            if is_named and (found[1] or not place.start()) and place[1][0].isupper() == value[0].isupper():
                options.add(entry[: place.start(1)] + value + entry[place.end(1) :])
    return options

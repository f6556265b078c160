"""Answer "what does X stand for" from a place where the text spells X out."""

import re
from collections import Counter

from tedder.answers.passages.findings import Finding, quote
from tedder.core.regex import regex
from tedder.search.searcher import Search

_NAME = r"""(?:the )?(?:abbreviation |acronym )?["'“]?([A-Za-z]{2,8})["'”]?"""
_ASKED = regex(rf"what(?:'s| is| does| do) {_NAME} (?:stands? for|short for|an abbreviation (?:of|for))\W*", re.I)
_MEANS = regex(r"[Ww]hat (?:does|do) ([A-Z]{2,8}) mean\W*")
_SMALL_WORDS = r"(?:(?:of|for|and|the|to|on|in|&)[ -]){0,2}"


def abbreviation_in(question: str) -> str | None:
    asked = _ASKED.fullmatch(question) or _MEANS.fullmatch(question)
    return asked[1] if asked else None


def spelt_out(search: Search, short: str) -> Finding | None:
    """The commonest run of words with those initials that stands beside the abbreviation."""
    long = rf"[ -]{_SMALL_WORDS}".join(rf"{letter}[^\W\d]+" for letter in short)
    mark = r"""["'“”*`]*"""
    beside = re.compile(
        rf"\b(?P<before>{long}){mark},? (?:\(|or |, ){mark}{short}s?\b"
        rf"|\b{short}s?{mark}(?: \(|: | [-–—=] |,? (?:stands for|is short for|means|is|or) )(?:the |an? )?{mark}"
        rf"(?P<after>{long})",
        re.IGNORECASE,
    )
    found = [
        Finding(match["before"] or match["after"], hit, span, hit.score, steps=[hit])
        for hit in search.hits
        for span in hit.sentences
        if (match := beside.search(quote(hit, span)))
    ]
    counts = Counter(each.value.casefold() for each in found)
    return max(found, key=lambda each: counts[each.value.casefold()], default=None)

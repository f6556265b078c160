"""Answer "what is an X" with the sentence that defines X."""

import re

from tedder.answers.passages.findings import Finding, quote
from tedder.answers.sections.tree import section_of
from tedder.core.regex import regex
from tedder.search.searcher import Search

SHORTEST, LONGEST = 15, 400
"""Characters of what is said of the term, and of the whole sentence."""
REACH = 8

_ASKED = regex(
    r"(?:what(?:'s| is) an? |what is meant by (?:an? )?|define (?:an? )?|what(?:'s| is) the definition of (?:an? )?)"
    r"""["'“]?((?:[\w-]+ ){0,2}[\w-]+)["'”]?\W*""",
    re.IGNORECASE,
)


def term_in(question: str) -> str | None:
    asked = _ASKED.fullmatch(question)
    return asked[1] if asked else None


def definition(search: Search, term: str) -> Finding | None:
    """A sentence that opens "An X is a ...", or else the first beneath a heading that is X alone."""
    marked = rf"""["'“*`_]*{re.escape(term)}(?:e?s)?["'”*`_]*"""
    defines = re.compile(
        rf"(?:(?:an?|the term) )?{marked}(?: \([^)]*\))?"
        r"(?:(?: is| are)(?: \w+ly| just)? (?:an?|one|any|the|defined as|\w+s (?:that|which))"
        rf"| means| refers to) .{{{SHORTEST},}}",
        re.IGNORECASE,
    )
    for hit in search.hits:
        for span in hit.sentences:
            if len(text := quote(hit, span)) <= LONGEST and defines.fullmatch(text):
                return Finding(text, hit, span, hit.score, steps=[hit])
    titled = re.compile(rf"(?:(?:using|about|understanding|introduction to) )?{marked}(?: overview)?", re.IGNORECASE)
    headed = [each for each in search.hits if each.titles and titled.fullmatch(each.titles[-1])]
    for hit in sorted(headed, key=lambda each: len(each.titles)):
        (first,) = search.hits_at([section_of(search.index, hit, reach=REACH).hits[0].number])
        for span in list(first.sentences)[:1]:
            text = quote(first, span)
            if re.search(rf"^An? |{marked} (?:is|are) ", text, re.I) and SHORTEST <= len(text) <= LONGEST:
                return Finding(text, first, span, hit.score, steps=[first, hit])
    return None

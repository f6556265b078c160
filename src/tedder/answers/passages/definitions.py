"""Answer "what is an X" with the sentence that defines X."""

import re

from tedder.answers.passages.findings import Finding, quote
from tedder.search.searcher import Search

SHORTEST, LONGEST = 15, 400
"""Characters of what is said of the term, and of the whole sentence."""

_ASKED = re.compile(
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
    for hit in (each for each in search.hits if each.titles and re.fullmatch(marked, each.titles[-1], re.IGNORECASE)):
        for span in list(hit.sentences)[:1]:
            if re.match(r"An? ", text := quote(hit, span)) and SHORTEST <= len(text) <= LONGEST:
                return Finding(text, hit, span, hit.score, steps=[hit])
    return None

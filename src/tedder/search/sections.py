"""Find the sections that a question points to, as in "according to the travel policy"."""

import re

import numpy as np
from numpy.typing import NDArray

from tedder.core.regex import regex
from tedder.search.lexical import LexicalIndex
from tedder.search.postings import IN_HEADING
from tedder.search.question import meaningful_words
from tedder.search.thesaurus import other_names
from tedder.text.terms import stem

# More passages than this under such headings, and the words name a topic and not a place.
LARGEST_SECTION = 40

_POINTER = regex(
    r"(?:\b(?:in|from|within|under|on|according to|and)\s+(?:the|its|our|their|\S+['’]s)|\bfrom|\blaut|\bim)\s+"
    r"(?=((?:[\w&-]+\s?){1,4}))",
    re.IGNORECASE,
)
_KINDS = {"section", "chapter", "table", "slide", "abschnitt", "kapitel"}


def named_sections(text: str, language: str, index: LexicalIndex) -> NDArray[np.bool_]:
    """For each passage, whether its nearest heading holds a phrase that the question points to."""
    named = np.zeros(index.size, np.bool_)
    for pointer in _POINTER.finditer(text):
        chunks = pointer[1].split()
        for length in range(len(chunks), 0, -1):
            phrase = " ".join(chunks[:length])
            holds = _headed(phrase, language, index)
            for name in other_names(phrase) if length <= 2 else ():
                holds |= _headed(name, language, index)
            if holds.any():
                named |= holds & (holds.sum() <= LARGEST_SECTION)
                break
    return named


def _headed(phrase: str, language: str, index: LexicalIndex) -> NDArray[np.bool_]:
    """One word is too little to name a section by, unless it is called one."""
    found = set(meaningful_words(phrase, language))
    if len(found) < 2 or found <= _KINDS:
        return np.zeros(index.size, np.bool_)
    return index.holding({IN_HEADING + stem(word, language) for word in found - _KINDS})

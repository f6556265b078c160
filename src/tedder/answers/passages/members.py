"""Sentences that plainly add a member to a list, and those that only look as if they did."""

import re
from itertools import groupby

from tedder.answers.passages.findings import Finding, quote
from tedder.core.regex import regex
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.text.language import ENGLISH, FUNCTION_WORDS
from tedder.text.sentences import Span
from tedder.text.terms import terms

LONGEST_MEMBER = 3
ANY_THING = frozenset("thing things item items object objects".split())
_JOINING = frozenset("also too another further one among amongst other others well likewise finally lastly".split())
_UNSURE = regex(r"\b(?:not|no|never|without|if|unless|whether|would|might|could|should|instead)\b|n['’]t\b|\?", re.I)
_WORD = regex(r"\w+(?:-\w+)*(?:['’]s)?")
_OWNED = regex(r"\b(\w+)['’]s (\w+)")


def plain_member(search: Search, best: Finding, hit: Hit, span: Span) -> Finding | None:
    """A sentence that says all that the question does and names one thing more needs no reader, which misses some."""
    question, sentence = search.question, quote(hit, span)
    lacking = question.missed(hit.sentences[span] | hit.context_terms) - ANY_THING
    if search.language_for(hit) != ENGLISH or _UNSURE.search(sentence):
        return None
    if lacking - question.missed(best.hit.sentences[best.span] | best.hit.context_terms):
        return None
    asked = {term for word in question.words for term in word.terms}

    def is_new(word: re.Match[str]) -> bool:
        plain = re.sub(r"['’]s$", "", word[0].lower())
        is_light = plain in FUNCTION_WORDS[ENGLISH] or plain in _JOINING or plain in ANY_THING
        return not is_light and asked.isdisjoint(terms(plain, ENGLISH))

    runs = [list(words) for new, words in groupby(_WORD.finditer(sentence), is_new) if new]
    if len(runs) != 1 or len(runs[0]) > LONGEST_MEMBER:
        return None
    start, end = runs[0][0].start(), runs[0][-1].end()
    article = re.search(r"\b(?:an?|the) $", sentence[:start], re.I)
    following = re.match(r" (\w+)", sentence[end:])
    # Without an article it could say how or when, and before a word of the question it only describes that.
    if not article or (following and asked.intersection(terms(following[1], ENGLISH)) and following[1][-2:] != "ed"):
        return None
    return Finding(sentence[article.start() : end], hit, span, best.score, best.margin, steps=[hit])


def is_anothers(question: str, best: str, sentence: str) -> bool:
    """Whether it is about B's thing, where the question and the best sentence are about A's."""
    asked, held, own = ({*_OWNED.findall(text.lower())} for text in (question, best, sentence))
    return any(
        thing in {each for _, each in own} and not re.search(rf"\b{re.escape(owner)}\b", sentence, re.I)
        for owner, thing in asked & held
    )

"""Sentences that may define a term, and questions with the terms spelt out."""

import re
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.text.word_forms import plain_words, singular

LONGEST = 300
DEFINED = "Defined:"
"""It opens the reply to a definition."""
_TERM = r"(?:(?:an?|the|our) )?[\"“']?(?P<term>[^\W\d][\w-]*(?: [\w-]+){0,3}?)[\"”']?"
_LEAD = r"(?:(?:please|remember(?: that)?|note(?: that)?|from now on|for us|here|ok|so)[,:]? )*"
_EXPLICIT = [
    rf"define {_TERM}(?: as| to be|:| =) ",
    rf"(?:by|when (?:i|we) say) {_TERM},? (?:i|we) mean ",
    rf"{_TERM} (?:means|(?:is|are) (?:defined|calculated|computed) as) ",
]
_FORMS = [
    (regex(rf"{_LEAD}{form}(?P<meaning>[^?\n]+?)[.! ]*", re.I), form in _EXPLICIT)
    for form in (*_EXPLICIT, rf"{_TERM}(?: (?:is|are|equals) | ?= ?)")
]
_NO_TERM = frozenset(
    "i my we you your he his she her it its they this that there what which who how where when".split()
)
_ONE = regex(r"(?:any ?one|some ?one|(?:the )?ones?|those) (?=\S)", re.I)
_ADDS_UP = regex(r"\b(?:times|multiplied|plus|minus|less|net of)\b|[*×+]| [-x] ", re.I)
_DOES_NOT = regex(r"\b(?:divided|over|per|between|total|sum|average|mean|number|count|whose|where|than)\b|/", re.I)
_HAS_FIGURE = regex(
    r"\b(?:total|sum of|average|avg|mean|median|maximum|max|minimum|min|combined|overall|and|times|minus|plus"
    r"|divided by) (?:the |our )?$",
    re.I,
)
_OPERATOR = r"(?:(?:times|minus|plus|less|divided by|multiplied by|net of)\b|[-+*/×])"


class Stated(NamedTuple):
    term: str
    meaning: str
    is_explicit: bool
    """It says "define" or "means". A plain "is" mostly tells a fact."""


def definition_in(text: str) -> Stated | None:
    for pattern, is_explicit in _FORMS if len(text) <= LONGEST else ():
        if (found := pattern.fullmatch(text.strip())) and _NO_TERM.isdisjoint(plain_words(found["term"])):
            return stated(found["term"], found["meaning"], is_explicit)
    return None


def stated(term: str, meaning: str, is_explicit: bool = True) -> Stated:
    """Of an active customer, "one whose status is live" becomes "customer whose status is live"."""
    term, meaning = " ".join(term.split()), re.sub(r"(?i)^(?:an?|any|the) (?!ones?\b)", "", " ".join(meaning.split()))
    term, noun = term if term.isupper() else term.lower(), term.rpartition(" ")[2].lower()
    if one := _ONE.match(meaning):
        meaning = f"{noun} {meaning[one.end() :]}"
    return Stated(term, meaning, is_explicit)


def names_a_kind(term: str, meaning: str) -> bool:
    """Whether it picks some of the things that its last word names."""
    words = plain_words(term)
    return len(words) > 1 and [singular(words[-1])] == list(map(singular, plain_words(meaning)[:1]))


def spelt_out(question: str, term: str, meaning: str) -> str:
    """With the meaning in place of the term. An amount that adds up is its total, unless another is asked for."""

    def replacement(found: re.Match[str]) -> str:
        before, after = question[: found.start()], question[found.end() :]
        if names_a_kind(term, meaning):
            return f"{found[0].rpartition(' ')[2]} {meaning.partition(' ')[2]}"
        is_operand = re.search(rf"\s{_OPERATOR} ?(?:total )?$", before) or re.match(rf" {_OPERATOR}", after)
        words = f"({meaning})" if is_operand and re.search(rf"\s{_OPERATOR}", meaning) else meaning
        is_total = _ADDS_UP.search(meaning) and not _DOES_NOT.search(meaning) and not _HAS_FIGURE.search(before)
        is_compared = re.match(r" (?:(?:is|was|of) )?(?:over|under|above|below|\w+ than|at least|at most|[<>])", after)
        return f"total {words}" if is_total and not is_compared and "(" not in before else words

    *others, last = term.split()
    one = singular(last.lower())
    forms = "|".join(map(re.escape, (f"{one}es", f"{one}s", f"{one[:-1]}ies", last, one)))
    name = "".join(f"{re.escape(each)}[ -]" for each in others) + f"(?:{forms})"
    return re.sub(rf"(?<![\w\"“-]){name}(?![\w\"”-])", replacement, question, flags=re.I)

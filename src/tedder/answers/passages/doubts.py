"""Decide whether the evidence is enough to answer. Each function gives the reason if it is not.

The reranker's relevance and the reader's margin are log-odds, so they add up. How much of the question
the passage's words cover is a third witness, counted from one half.
"""

import re
from collections.abc import Sequence

from tedder.answers.passages.evidence import unknown_names
from tedder.answers.passages.findings import Finding, quote
from tedder.answers.passages.spans import echoes
from tedder.answers.sections.excerpts import Excerpt
from tedder.core.answer import Answer
from tedder.core.doubt import Doubt
from tedder.core.regex import regex
from tedder.message.form import AGGREGATES
from tedder.models.reader import Reader
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.text.language import ENGLISH
from tedder.text.versions import versions_in

COVERAGE_WORTH = 10.0
MARGIN_RANGE = 8.0
"""Below minus this the reader's "no" is final; above it, its "yes" counts no more."""
LEAST_SUPPORT = -2.0
LEAST_SUPPORT_MULTILINGUAL = -6.5
EXPLAINS = 1.5
EXPLAINED_SHARE = 0.8
LEAST_OF_ONE = 0.25
LEAST_OF_TWO = 0.5
MANY = 10
"""When this many passages fit a "how many" equally well, they are what is to be counted."""
CALCULATION = "it takes a calculation over many records"
UNMET = "it lacks a date, number or name that the question gives"

_CODE = regex(r"(?<![\w-])--[a-z][\w-]+|\b[A-Z]+(?:_[A-Z\d]+)+\b")
_COMMAND = regex(
    r"\bthe [`']?(?:(?P<tool>[\w-]+) )?(?!right|same|correct|exact)(?P<name>[\w-]+)[`']? (?:sub)?command\b(?! line)"
)
_SEPARATORS = regex(r"[\W_]+")
_WORKED_OUT = regex(r"^\W*(?:what|how much) (?:is|was|were) the (sum|average|ratio|difference)\b", re.IGNORECASE)
_YEAR = regex(r"\b(?:1[89]|20)\d\d\b")


def doubt_span(search: Search, reader: Reader, finding: Finding) -> str | None:
    margin = finding.margin or 0
    if echoes(search, finding):
        return "it only repeats the question"
    if not search.form.fits(finding.value):
        return "it is not the kind of answer asked for"
    if _is_numbering(search, finding):
        return "it is only the number of a section or an item"
    if _lacks_code(search, finding.steps):
        return UNMET
    if margin < -MARGIN_RANGE:
        return "the reader finds no answer in the passage"
    if doubt := _doubt_near_miss(search, finding):
        return doubt
    support = support_of(search, finding.steps)
    if support + min(margin, MARGIN_RANGE) < LEAST_SUPPORT:
        return "the reranker and the reader are not sure enough"
    return "the passage is not about the question" if support < LEAST_SUPPORT and not reader.abstains else None


def doubt_passage(search: Search, hit: Hit) -> str | None:
    """For a whole sentence as the answer, where no reader vouches for it."""
    if not search.question.conditions_met(hit.all_terms) or _lacks_code(search, [hit]):
        return UNMET
    if hit.passage.columns and search.question.missed(hit.all_terms) & AGGREGATES:
        return CALCULATION
    least = LEAST_SUPPORT if search.language_for(hit) == ENGLISH else LEAST_SUPPORT_MULTILINGUAL
    if "rerank" not in hit.scores:
        least = -1.0
    return "the passage is not about the question" if support_of(search, [hit]) < least else None


def doubt_sentence(search: Search, finding: Finding) -> str | None:
    """A table's other rows may hold the question's words, and say nothing for this one."""
    held = finding.hit.sentences.get(finding.span, set()) | finding.hit.context_terms
    if finding.value.startswith("|") and search.question.coverage(held) <= LEAST_OF_TWO:
        return "the row lacks most of the question"
    return doubt_passage(search, finding.hit)


def doubt_calculation(question: str, answer: Answer) -> list[Doubt]:
    """A quoted figure is no sum or average, unless the text calls it one."""
    asked = _WORKED_OUT.search(question)
    is_figure = any(map(str.isdigit, str(answer.value))) or len(_YEAR.findall(question)) > 1
    if not asked or not is_figure or any(asked[1].lower() in each.quote.lower() for each in answer.citations):
        return []
    return [Doubt("unplaced", f"the question asks for the {asked[1].lower()}, and I only quote the text")]


def doubt_names(search: Search) -> list[Doubt]:
    names = " or ".join(f'"{name}"' for name in unknown_names(search)[:3])
    return [Doubt("unmet", f"the files do not mention {names}")] if names else []


def doubt_excerpts(search: Search, hit: Hit, excerpts: Sequence[Excerpt]) -> list[Doubt]:
    hits = list({each.number: each for each in (hit, *(piece.hit for it in excerpts for piece in it.shown))}.values())
    found, text = set().union(*(each.all_terms for each in hits)), "\n".join(each.passage.text for each in hits)
    years = set(_YEAR.findall(search.question.text))
    is_unmet = _lacks_code(search, hits) or _lacks_command(search, text) or not search.question.conditions_met(found)
    is_unmet |= search.form.shape == "fact" and bool(years and not years & found and _YEAR.search(text))
    return [Doubt("unmet", "the closest text lacks a version, date or command that the question gives")] * is_unmet


def _lacks_command(search: Search, text: str) -> bool:
    if not (named := _COMMAND.search(search.question.text)):
        return False
    name = re.escape(named["name"])
    spelt = (
        rf"{re.escape(named['tool'])} {name}" if named["tool"] else rf"`[^`\n]*\b{name}|{name} command|^\W*\S+ {name}"
    )
    return not re.search(spelt, text, re.IGNORECASE | re.MULTILINE)


def doubt_explanation(search: Search) -> str | None:
    """For a sentence as the answer to a "why" or "how", against the reader's own "no"."""
    hit = search.hits[0]
    coverage = search.question.coverage(hit.sentences[search.question.best_sentence(hit)] | hit.context_terms)
    explains = hit.scores.get("rerank", 0) >= EXPLAINS and coverage >= EXPLAINED_SHARE
    return None if explains and search.form.explanation else "the reader finds no answer in the passage"


def _is_numbering(search: Search, finding: Finding) -> bool:
    """The 3 of "3. Releases" does not say how many releases there are."""
    texts = [quote(finding.hit, finding.span), *finding.hit.titles]
    opening = re.compile(rf"\W*(?:chapter |section )?{re.escape(finding.value)}[.)]\s", re.IGNORECASE)
    holding = [opening.sub("", text, count=1) if opening.match(text) else text for text in texts]
    is_figure = finding.value.replace(".", "").isdecimal() and search.form.quantity
    return is_figure and holding != texts and not any(finding.value in text for text in holding)


def _lacks_code(search: Search, hits: Sequence[Hit]) -> bool:
    """A version, a flag or a name from a program has no synonyms: text without it is about another."""
    if not ((named := _CODE.findall(search.question.text)) or search.versions):
        return False
    text = " ".join(part for hit in hits for part in (hit.source.name, *hit.titles, hit.passage.text))
    held, versions = _SEPARATORS.sub("", text).casefold(), versions_in(text)
    lacks_version = not all(any(each[: len(asked)] == asked for each in versions) for asked in search.versions)
    return lacks_version or any(_SEPARATORS.sub("", name).casefold() not in held for name in named)


def _doubt_near_miss(search: Search, finding: Finding) -> str | None:
    """Text with another date or name is about something else; and no one row or line gives a total."""
    hit, question = finding.hit, search.question
    is_record = not finding.is_prose
    found = set().union(*(each.all_terms for each in finding.steps))
    if not question.conditions_met(found, names=is_record):
        return UNMET
    if question.coverage(found) < (LEAST_OF_TWO if len(finding.steps) > 1 else LEAST_OF_ONE):
        return "the text lacks most of the question"
    as_good = sum(question.coverage(other.all_terms) >= question.coverage(found) for other in search.hits)
    if as_good >= MANY and re.search("how many", question.text, re.IGNORECASE):
        return CALCULATION
    years = set(_YEAR.findall(question.text))
    if years and not years & found and _YEAR.search(quote(hit, finding.span).replace(finding.value, "")):
        return "it is about another year"
    return CALCULATION if is_record and question.missed(found) & AGGREGATES else None


def support_of(search: Search, hits: Sequence[Hit]) -> float:
    relevance = max((hit.scores["rerank"] for hit in hits if "rerank" in hit.scores), default=0)
    coverage = search.question.coverage(set().union(*(hit.all_terms for hit in hits)))
    return relevance + COVERAGE_WORTH * (coverage - 0.5)

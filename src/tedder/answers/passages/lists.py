"""Gather the other answers to a question that has several."""

import re
from itertools import combinations

from tedder.answers.passages.definitions import term_in
from tedder.answers.passages.doubts import doubt_span
from tedder.answers.passages.findings import Finding, quote
from tedder.answers.passages.members import ANY_THING, is_anothers, plain_member
from tedder.answers.passages.sentences import ALIKE
from tedder.answers.passages.spans import read_windows
from tedder.answers.passages.window import Window
from tedder.models.reader import Reader
from tedder.search.focus import in_context
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.text.sentences import Span
from tedder.text.terms import terms

MAX_SENTENCES = 40
FIRST_ROUND = 4
"""The rest are read only if these hold another answer, so one fact costs little."""
LEAST_COVERAGE = 0.25
PEER_COVERAGE = 0.95
PLURAL_PEER_COVERAGE = 0.45
LEAST_MARGIN = 2.0
LEAST_RELEVANCE = 0.0
RELEVANCE_SPREAD = 6.0
LEAST_FRAME = 12


def other_answers(search: Search, reader: Reader, best: Finding) -> tuple[list[Finding], bool]:
    """Different answers from sentences that match the question as well, and whether all of those were read."""
    if search.form.how_or_why or term_in(search.wording):
        return [], True
    own = quote(best.hit, best.span)
    peers = [peer for peer in _peers(search, best) if not is_anothers(search.wording, own, quote(*peer))]
    wants_several = search.form.plural
    filled = {
        peer: _in_same_slot(best, *peer) or (plain_member(search, best, *peer) if wants_several else None)
        for peer in peers
    }
    found, unread = list(filter(None, filled.values())), [peer for peer in peers if not filled[peer]]
    found += _ask_reader(search, reader, best, unread[:FIRST_ROUND])
    if not _distinct(best, found):
        return [], True
    most = MAX_SENTENCES if search.form.plural else 3 * FIRST_ROUND
    found += _ask_reader(search, reader, best, unread[FIRST_ROUND:most])
    return _distinct(best, found), len(unread) <= most


def form_a_list(search: Search, findings: list[Finding]) -> bool:
    """Whether these are surely members of one list, and not rival readings of a vague question."""
    if search.form.listing:
        return True
    if all(_alike(*pair) for pair in combinations(findings[:3], 2)):
        return True
    question, held = search.question, (finding.hit.sentences[finding.span] for finding in findings)
    whole = sum(question.coverage(each) > 0.95 or question.missed(each) <= ANY_THING for each in held)
    return search.form.plural and whole >= 3 and len(search.question.words) >= 2


def _alike(*pair: Finding) -> bool:
    """Whether two sentences are worded much the same around their answers."""
    a, b = (each.hit.sentences[each.span] - set(terms(each.value, each.hit.source.language)) for each in pair)
    return len(a & b) >= ALIKE * len(a | b)


def _peers(search: Search, best: Finding) -> list[tuple[Hit, Span]]:
    question = search.question
    own = question.coverage(best.hit.sentences[best.span] | best.hit.context_terms)
    loose = search.form.plural
    needed = max(
        LEAST_COVERAGE if loose else 2 * LEAST_COVERAGE, own * (PLURAL_PEER_COVERAGE if loose else PEER_COVERAGE)
    )
    # A number or a date in the question is a condition, which every answer must meet.
    required = {term for word in question.words if word.text.isdigit() for term in word.terms}
    required &= best.hit.sentences[best.span] | best.hit.context_terms
    seen = {(quote(best.hit, best.span), *best.hit.titles[-1:])}
    peers = {}
    # The same words under another heading are another answer only if the heading is the answer.
    repeats = best.hit.repeats if best.value not in quote(best.hit, best.span) else []
    # An entry's other sentences may hold the rest of what is asked.
    whole = 0 if loose else PEER_COVERAGE * question.coverage(best.hit.all_terms)
    for hit in [*search.hits, *repeats[:MAX_SENTENCES]]:
        if question.coverage(hit.all_terms) < whole:
            continue
        for span, held in hit.sentences.items():
            coverage = question.coverage(held | hit.context_terms)
            said = (quote(hit, span), *hit.titles[-1:])
            if (
                coverage >= needed
                and question.coverage(held)
                and said not in seen
                and required <= held | hit.context_terms
            ):
                seen.add(said)
                peers[hit, span] = coverage
    return sorted(peers, key=lambda peer: -round(peers[peer], 2))


def _in_same_slot(best: Finding, hit: Hit, span: Span) -> Finding | None:
    """If a sentence is the best one with another value put in, that value needs no reader."""
    before, found, after = quote(best.hit, best.span).partition(best.value)
    other = re.fullmatch(f"{re.escape(before)}(.+){re.escape(after)}", quote(hit, span))
    if not (found and other) or len(other[1]) > 3 * len(best.value) + 20 or len(before + after) < LEAST_FRAME:
        return None
    return Finding(other[1], hit, span, best.score, best.margin, steps=[hit])


def _ask_reader(search: Search, reader: Reader, best: Finding, peers: list[tuple[Hit, Span]]) -> list[Finding]:
    least = max(LEAST_RELEVANCE, best.hit.scores.get("rerank", 0) - RELEVANCE_SPREAD)
    least = min(least, best.hit.scores.get("rerank", 0) - 2)
    scores = search.relevance([(hit, in_context(search.question, hit, span)) for hit, span in peers])
    windows = [
        Window(search.question, peer)
        for peer, score in zip(peers, scores, strict=True)
        if score is None or score >= least
    ]
    findings = read_windows(search, reader, windows)
    return [
        finding
        for finding in findings
        if (finding.margin or 0) >= LEAST_MARGIN
        and not doubt_span(search, reader, finding)
        and (not search.form.quantity or _alike(best, finding))
    ]


def _distinct(best: Finding, findings: list[Finding]) -> list[Finding]:
    """Without those that say the same as an earlier one, as "Keller" does after "Maria Keller"."""

    def said(finding: Finding) -> set[str]:
        return set(terms(finding.value, finding.hit.source.language)) - {"a", "an", "the"}

    kept = [best]
    for finding in findings:
        if not any(said(finding) <= said(other) or said(other) <= said(finding) for other in kept):
            kept.append(finding)
    return kept[1:]

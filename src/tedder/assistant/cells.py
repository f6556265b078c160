"""Answer from a table when the question names a row and a column."""

from tedder.assistant.finding import Finding, quote
from tedder.core.sentences import Span
from tedder.search.hit import Hit
from tedder.search.question import Question
from tedder.search.terms import terms

LEAST_COVERAGE = 0.7
LEAST_COVERAGE_IF_RELEVANT = 0.5


def named_cell(question: Question, hit: Hit, span: Span) -> Finding | None:
    """The cell of this row under the one column that the question names and gives no value for."""
    passage, language = hit.passage, hit.source.language
    cells = passage.part_at(span[0]).cells
    in_row = question.coverage(hit.sentences[span])
    needed = LEAST_COVERAGE_IF_RELEVANT if hit.scores.get("rerank", 0) > 0 else LEAST_COVERAGE
    if not cells or not in_row or question.coverage(hit.sentences[span] | hit.context_terms) < needed:
        return None
    named = []
    for column, cell in zip(passage.columns, cells, strict=False):
        name = set(terms(column, language))
        gain = question.coverage(hit.sentences[span] | name) - in_row
        if gain > 0 and not question.coverage(set(terms(cell, language))):
            named.append((round(gain, 6), -len(name), cell.strip()))
    named.sort(reverse=True)
    if not named or (len(named) > 1 and named[0][:2] == named[1][:2]):
        return None
    value = named[0][2]
    return Finding(value, hit, span, hit.score) if value and value in quote(hit, span) else None

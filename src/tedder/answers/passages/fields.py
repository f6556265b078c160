"""Answer from a table, JSON or key-value text when the question names a record and one of its fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tedder.answers.passages.findings import Finding, quote
from tedder.core.regex import regex
from tedder.message.form import AGGREGATES
from tedder.search.hit import Hit
from tedder.search.question import Question
from tedder.search.searcher import Search
from tedder.text.date_codes import DATE
from tedder.text.sentences import Span
from tedder.text.terms import terms

PASSAGES = 3
LEAST_COVERAGE = 0.7

_DOTTED = regex(r"\b\d+(?:\.\d+)+\b")
_JSON_PAIR = regex(r'"([^"\\]+)"\s*:\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,{}\[\]"]+))')
_PLAIN_PAIR = regex(r"""(?:- )?([^\W\d][\w .-]{0,40}?)\s*(?::\s|=)\s*["']?(.*?)["']?[,;]?$""")
# The fields that a question means without naming one, likeliest first.
_IMPLIED = {
    r"^who\b.*\b(?:sent|wrote)\b|\bsender\b": "from sender author",
    r"^who\b": "name person employee author assignee owner contact user",
    r"^when\b": "date time timestamp",
    r"^where\b": "location city address place",
    r"^(?:which|list)\b": "name title id",
}
# Such words tie a question together without adding a condition.
_LINKING = frozenset(
    """based belong belongs come comes deliver delivers email live lives located message run runs sell sells
    sender sent set supplies use used uses value work works wrote""".split()
)


@dataclass(frozen=True)
class _Field:
    hit: Hit
    span: Span
    key: str
    value: str
    record: frozenset[str]
    """The terms that tell its record from the others: its row, or its siblings and the keys above it."""


def named_fields(search: Search) -> list[Finding]:
    """The field that fits the question best, in every record that fits as well."""
    question = search.question
    words = [word for word in question.words if word.text not in _LINKING]
    implied = next((keys.split() for asked, keys in _IMPLIED.items() if re.search(asked, search.wording, re.I)), [])
    question = Question(question.text, question.language, words, [])
    hits = [hit for hit in search.hits if question.coverage(hit.all_terms) >= LEAST_COVERAGE]

    @cache
    def is_meant(key: str, language: str) -> bool:
        return key.strip().lower() in implied or question.coverage(set(terms(key, language))) > 0

    meant = (field for hit in hits for field in _fields(hit) if is_meant(field.key, hit.source.language))
    fits = {field: fit for field in meant if (fit := _fit(question, implied, field))}
    best = max((fit for field, fit in fits.items() if field.hit in search.hits[:PASSAGES]), default=None)
    chosen = [field for field, fit in fits.items() if fit == best]
    if len({(field.hit, field.span) for field in chosen}) < len(chosen):
        return []  # Two fields of one record fit alike.
    return [Finding(field.value, field.hit, field.span, field.hit.score, steps=[field.hit]) for field in chosen]


def _fit(question: Question, implied: list[str], field: _Field) -> tuple[float, float, int] | None:
    hit, language = field.hit, field.hit.source.language
    key = set(terms(field.key, language))
    found = field.record | hit.context_terms | key
    if not question.conditions_met(found, names=True):
        return None
    coverage = round(question.coverage(found), 6)
    if question.missed(found) & AGGREGATES or coverage < LEAST_COVERAGE or field.value not in quote(hit, field.span):
        return None
    if hit.passage.columns and not question.coverage(set(field.record)):
        return None  # No row is named.
    if hit.passage.columns and not _has_dotted_numbers(question, field):
        return None
    if question.coverage(set(terms(field.value, language))):
        return None  # The question gives this field's value, to pick the record.
    if named := question.coverage(key):
        return coverage, round(named, 6), -len(key)
    return coverage, 0, -implied.index(field.key.strip().lower())


def _has_dotted_numbers(question: Question, field: _Field) -> bool:
    """Terms part 20.04 into 20 and 4, which other rows have too."""
    text = " ".join([quote(field.hit, field.span), field.hit.passage.header, field.hit.source.name, *field.hit.titles])
    undated = DATE.sub(" ", question.text)
    return all(re.search(rf"(?<![\d.]){re.escape(each)}0*(?!\d)", text) for each in _DOTTED.findall(undated))


def _fields(hit: Hit) -> Iterator[_Field]:
    passage = hit.passage
    lines: dict[int, list[Span]] = {}
    for span, held in hit.sentences.items():
        part = passage.part_at(span[0])
        if part.cells is not None:
            pairs = zip(passage.columns, map(str.strip, part.cells), strict=False)
            yield from (_Field(hit, span, key, cell, frozenset(held)) for key, cell in pairs if cell)
        elif not part.wrapped:
            lines.setdefault(part.start, []).append(span)
    for spans in lines.values():
        yield from _line_fields(hit, spans)


def _line_fields(hit: Hit, spans: list[Span]) -> Iterator[_Field]:
    body, language = hit.passage.body, hit.source.language
    above: list[tuple[int, Span]] = []
    families: dict[tuple[Span, ...], list[tuple[Span, str, str]]] = {}
    for span in spans:
        line, indent = body[span[0] : span[1]], span[0] - body.rfind("\n", 0, span[0]) - 1
        above = [(depth, parent) for depth, parent in above if depth < indent]
        pairs = [(match[1], match[2] or match[3] or "") for match in _JSON_PAIR.finditer(line)]
        if not pairs and (match := _PLAIN_PAIR.match(line)):
            pairs = [(match[1], match[2])]
        opens_record = line.startswith(("{", "- "))
        parents = (*(parent for _, parent in above), *([span] if opens_record else []))
        families.setdefault(parents, []).extend((span, key, value) for key, value in pairs if value)
        above.append((indent, span))
    for parents, family in families.items():
        own = {span for span, _, _ in family}
        told = [*(body[a:b] for a, b in parents if (a, b) not in own), *(f"{key} {value}" for _, key, value in family)]
        record = frozenset(terms(" ".join(told), language))
        yield from (_Field(hit, span, key, value, record) for span, key, value in family)

"""Date the entry that is unlike the rest. Among thousands of like ones, it is often the one asked for."""

import re

import numpy as np

from tedder.answers.tables.reply import cite_row
from tedder.core.answer import Answer
from tedder.core.regex import regex
from tedder.core.trace import Trace
from tedder.message.word_classes import GRAMMAR, LIGHT, RESTATING
from tedder.models.local import LocalModels
from tedder.query.columns import value_at
from tedder.query.planner.profile import profile_of
from tedder.query.planner.vocabulary import SAME_VALUES, WRITERS
from tedder.tables.table import MISSING, Field, Table
from tedder.tables.text_index import index_of
from tedder.text.column import Numbers
from tedder.text.word_forms import are_related, plain_words

MOST_COMPARED = 60
LEAST_SCORE = 0.36
LEAD = 0.02
_ASKS_FOR_DATE = regex(
    r"^\W*(?:on |at )?(?:when|wann|(?:what|which) (?:(?:was|is) the )?(?:date|day)(?: of| that)?)\b", re.I
)
_THE_WRITER = regex(rf"\bthe (?:{'|'.join(sorted(WRITERS))})\b", re.IGNORECASE)
_IDLE = GRAMMAR | LIGHT | RESTATING


def rare_entry(question: str, tables: list[Table], models: LocalModels, trace: Trace) -> Answer | None:
    if not (asking := _ASKS_FOR_DATE.match(question)):
        return None
    subject = _THE_WRITER.sub("I", question[asking.end() :].strip(" ?"))
    words = [word for word in plain_words(subject) if word not in _IDLE]
    entries = [
        (table, dates, row)
        for table in tables
        if table.layout == "prose"
        and not _is_free_form(table)
        and (dates := next((each for each in table.fields if each.kind == "date"), None))
        for row in _rare_rows(table, dates, words)
    ]
    if not entries or not words:
        return None
    with trace.step("rare entries", entries=len(entries)) as step:
        texts = [table.units.texts[row] for table, _, row in entries]
        scores = _scores(subject, words, texts, models)
        order = np.argsort(-scores)
        step["considered"] = [f"{scores[n]:.2f}: {texts[n][:100]}" for n in order[:5]]
    table, dates, row = entries[order[0]]
    if scores[order[0]] < LEAST_SCORE or (len(order) > 1 and scores[order[0]] - scores[order[1]] < LEAD):
        return None
    value, citation = value_at(dates, int(dates.codes[row])), cite_row(table, row)
    is_worded_alike = _share(words, plain_words(citation.quote)) >= 0.5
    text = f"{value} [1]" if is_worded_alike else f"{value}, going by the entry closest in meaning [1]"
    return Answer(text, value, resource=citation.source, citations=[citation])


def _is_free_form(table: Table) -> bool:
    """Where no entry is like another, search does better."""
    profile = profile_of(table)
    return len(profile.fields) == len(profile.dates) + len(profile.free_texts)


def _rare_rows(table: Table, dates: Field, words: list[str]) -> list[int]:
    """Those that fit no pattern, and those with one of these words that hardly any other has."""
    rows = set(np.flatnonzero(~table.units.fit)[: MOST_COMPARED * 100].tolist())
    index = index_of(table.units)
    for word in words:
        holding = index.holding((index.inflections(word),))
        rows.update(holding.tolist() if len(holding) <= 2 else ())
    return sorted(row for row in rows if dates.codes[row] != MISSING)


def _scores(subject: str, words: list[str], texts: list[str], models: LocalModels) -> Numbers:
    """The share of the question's words that each text has, and how like its meaning the text is."""
    shares = np.array([_share(words, plain_words(text)) for text in texts])
    embedder = models.embedder()
    if embedder is None:
        return np.where(shares >= 0.5, 0.7 * shares, 0.0)
    likely = np.argsort(-shares, kind="stable")[:MOST_COMPARED]
    vectors = embedder.embed([subject, " ".join(words), *(re.sub(r"^[\W\d]+", "", texts[n]) for n in likely)])
    scores = np.zeros(len(texts))
    scores[likely] = 0.5 * shares[likely] + (vectors[2:] @ vectors[:2].T).max(axis=1)
    return scores


def _share(wanted: list[str], words: list[str]) -> float:
    found = (any(are_related(word, other) or other in SAME_VALUES.get(word, ()) for other in words) for word in wanted)
    return sum(found) / len(wanted)

"""Check a definition on the tables, and spell out those that a question uses."""

import time
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from tedder.core import advice
from tedder.core.errors import UsageError
from tedder.message.definitions import LONGEST, Stated, names_a_kind, spelt_out
from tedder.message.tokens import Tokens
from tedder.query.data_checks import routes_read
from tedder.query.planner.plans import Plan, plan
from tedder.query.tree import ROW, Arithmetic, walk
from tedder.store.snapshot import Snapshot
from tedder.tables.annotations import Definition, in_force, term_words
from tedder.tables.catalog import Catalog

TABLES_TRIED = 10
LONGEST_TERM = 60


class Understood(NamedTuple):
    definition: Definition
    locations: set[str]
    """The sources of all the tables that it reads."""
    words: str
    """The query that it was tried in."""


def definitions_of(snapshot: Snapshot) -> list[Definition]:
    return sorted(in_force(Definition, snapshot.listing.annotated), key=lambda each: each.term)


def with_definitions(question: str, definitions: Iterable[Definition]) -> tuple[str, list[Definition]]:
    """And those used. One may use another, and each is applied once, so that none can loop."""
    left, used = sorted(definitions, key=lambda each: (-len(each.subject), -each.time)), []
    while next_one := next((each for each in left if spelt_out(question, each.term, each.meaning) != question), None):
        question = spelt_out(question, next_one.term, next_one.meaning)
        left.remove(next_one)
        used.append(next_one)
    return question, used


def understood(stated: Stated, user: str, snapshot: Snapshot, catalog: Catalog, today: date) -> Understood:
    """Raises if any word of the meaning has no place on a table."""
    term, meaning, is_explicit = stated
    if not (term_words(term) and len(term) <= LONGEST_TERM and (term + meaning).isprintable()):
        raise UsageError(f"{term[:100]!r} cannot be a term. Use a few words, up to {LONGEST_TERM} characters.")
    others = [each for each in definitions_of(snapshot) if each.subject != term_words(term)]
    text, is_a_kind = with_definitions(meaning[:LONGEST], others)[0], names_a_kind(term, meaning)
    views = [catalog.view_of(snapshot, each) for each in catalog.candidates(snapshot, text, TABLES_TRIED)]
    best = None
    # Asked bare, "price plus tax" is two columns.
    for question in [f"how many {text}"] if is_a_kind else [text, f"total {text}"]:
        if views and not (best and _defines(best, is_a_kind, is_explicit=False)):
            tried = plan(Tokens(question, today), views, lambda: None)
            best = tried if not best or (tried and _defines(tried, is_a_kind, is_explicit=False)) else best
    if best and best.reading.unplaced:
        words = ", ".join(f'"{each.text}"' for each in best.reading.unplaced)
        raise UsageError(f"{term!r} is not defined: I could not place {words}. {advice.SEE_FIELDS}")
    if not (best and best.reading.anchors and len(meaning) <= LONGEST and _defines(best, is_a_kind, is_explicit)):
        raise UsageError(f"{term!r} is not defined: no table has {meaning[:100]!r}. {advice.SEE_FIELDS}")
    tables = [best.table.base, *(route.target for _, route in routes_read(best.table, best.query))]
    locations = {location for table in tables for location in table.sources}
    return Understood(Definition(term, meaning, best.table.name, user, time.time()), locations, best.words)


def _defines(best: Plan, is_a_kind: bool, is_explicit: bool) -> bool:
    """ "Ada is the manager" names a field too, but only arithmetic or a condition makes a plain "is" a definition."""
    if is_a_kind:
        return bool(best.query.where or best.query.having)
    computes = any(isinstance(each, Arithmetic) for each in walk(best.query.outputs))
    return computes or (is_explicit and any(each.field != ROW for each in best.query.columns()))

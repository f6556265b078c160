"""Choose a table and a reading. An answer is exact only if the readings that fit about equally well agree."""

import math
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from tedder.core.errors import UsageError
from tedder.message.tokens import Tokens
from tedder.query.computation import Computation
from tedder.query.data_checks import check
from tedder.query.evaluator import field_of, meeting
from tedder.query.executor import Result, run
from tedder.query.filters import COMPARISONS
from tedder.query.planner.compiler import compiled
from tedder.query.planner.entity_links import mentioned_paths
from tedder.query.planner.link import RIVAL, UNPLACED, Link, Reading, cost_of
from tedder.query.planner.linker import guessed_links, paths, plain_links
from tedder.query.planner.profile import profile_of
from tedder.query.planner.readings import readings
from tedder.query.unlike_units import kept_apart
from tedder.tables.copies import hold_other_rows
from tedder.tables.field_names import meanings_of, name_fields, unnamed
from tedder.tables.schema import is_related
from tedder.tables.table import Table
from tedder.text.word_forms import name_words

if TYPE_CHECKING:
    from collections.abc import Callable

    from tedder.models.embedder import Embedder

LONGEST_QUESTION = 48
"""Words. Longer questions are not planned."""
MOST_RUN = 24
SLACK = 0.6
"""Another table's best has been run, so a reading must come nearer to it than to one that may yet find nothing."""
NEAR = 0.6
"""Readings that cost up to this much more than the best are run, to see how far it leads."""
GUESSED_TABLES = 3
RIVAL_TABLE = 0.2
"""Less than a synonym costs, so that a table named in the very words is chosen."""
MOST_OPEN_WORDS = 3
"""Among many tables, one that lacks more than this many of the words is not worth a plan."""
FEW_ROWS = 100
MOST_COMPARED = 2000
NO_ANSWER = 1.2
NO_ROWS = 0.3
_MONTH_PARTS = ("month", "year and month")


@dataclass(kw_only=True)
class Plan(Computation):
    """A reading of the question, run on its table."""

    reading: Reading
    cost: float
    rivals: list["Plan"] = field(default_factory=list)
    """Readings that fit about as well, and give other answers."""
    lead: float = math.inf
    """How much more the cheapest reading with another result costs."""

    @property
    def is_understood(self) -> bool:
        return not self.reading.unplaced and not self.reading.doubts


class _Attempt:
    """One table's links to a question, and the plans made from them."""

    def __init__(self, table: Table, tokens: Tokens) -> None:
        self.table, self._profile, self._tokens = table, profile_of(table), tokens
        self._use(tokens, plain_links(tokens, self._profile))

    def _use(self, tokens: Tokens, links: list[Link]) -> None:
        self._tokens, self._links, self._paths = tokens, links, paths(tokens, links)
        self._focused = self._profile.focused(mentioned_paths(links))
        self.least_cost = cost_of(self._paths[0])
        self._plans: list[Plan] | None = None
        self._best = math.inf

    def guess(self, embedder: "Embedder | None", by_meaning: bool) -> None:
        """Name the fields by meaning, and place the words that matched nothing."""
        name_fields(self.table.base, embedder if by_meaning else None)
        before, self._profile = self._profile, profile_of(self.table)
        links = self._links if self._profile is before else plain_links(self._tokens, self._profile)
        tokens, links = guessed_links(
            self._tokens,
            self._profile.focused(self._focused.focus),
            links,
            meanings_of(embedder) if embedder else None,
            by_meaning,
        )
        if links != self._links:
            self._use(tokens, links)

    @property
    def promise(self) -> float:
        """How many words it matches. Prose may match more once its fields have names."""
        return len({link.start for link in self._links if link.anchors}) + 0.5 * (self.table.layout == "prose")

    def plans(self, best: float) -> list[Plan]:
        """Those that cost little more than the best of any table so far."""
        if self._plans is None or best > self._best:
            self._plans, self._best = self._planned(best), best
        return self._plans

    def _planned(self, best: float) -> list[Plan]:
        plans: list[Plan] = []
        for reading in islice(readings(self._tokens, self._focused, self._paths, best - SLACK), MOST_RUN):
            if plans and reading.cost > min(each.cost for each in plans) + NEAR:
                break
            table, query = compiled(self.table, reading.sketch)
            try:
                query, doubts = kept_apart(table, query)
                result = run(table, query)
            except UsageError:
                continue  # The links that it needs lead nowhere from that table.
            plans.append(Plan(table, query, result, reading=reading, cost=reading.cost + _surprise(reading, result)))
            plans[-1].checked.doubts += doubts
        return plans


def plan(tokens: Tokens, tables: list[Table], embedder: "Callable[[], Embedder | None]") -> Plan | None:
    """The model is loaded only if the question's own words leave something open."""
    if not 0 < len(tokens) <= LONGEST_QUESTION:
        return None
    for table in tables:
        name_fields(table.base, None)
    attempts = [_Attempt(table, tokens) for table in tables if profile_of(table).fields]
    if len(attempts) > GUESSED_TABLES:
        attempts = [each for each in attempts if each.least_cost < (MOST_OPEN_WORDS + 0.5) * UNPLACED]
    plans = _cheapest_first(attempts)
    if not plans or not plans[0].is_understood or _gives_unnamed(plans[0]):
        for attempt in sorted(attempts, key=lambda each: (-each.promise, each.least_cost))[:GUESSED_TABLES]:
            # Among a report's tables, a guess by meaning would be neither trusted nor worth its time.
            is_minor = (
                len(tables) > GUESSED_TABLES and attempt.table.layout == "table" and len(attempt.table) < FEW_ROWS
            ) and not is_related(attempt.table)
            attempt.guess(embedder(), by_meaning=not is_minor)
        plans = _cheapest_first(attempts)
    if not plans:
        return None
    best = plans[0]
    if not len(best.result.rows) and _needs_several_phrases(best.reading):
        best.reading = replace(best.reading, doubts=(*best.reading.doubts, "the text may say it in other words"))
    best.rivals = [each for each in plans if _is_rival(each, best) and not _is_passed_over(each, best, tokens)]
    best.lead = next((each.cost - best.cost for each in plans if not _agree(each.result, best.result)), math.inf)
    doubts, best.checked = best.checked.doubts, check(best.table, best.query, best.result)
    best.checked.doubts += doubts
    return best


def _cheapest_first(attempts: list[_Attempt]) -> list[Plan]:
    """A table whose links alone cost more than a rival may is not planned for."""
    plans: list[Plan] = []
    for attempt in sorted(attempts, key=lambda each: each.least_cost):
        best = min((each.cost for each in plans), default=math.inf)
        if attempt.least_cost > best + RIVAL:
            break
        plans += attempt.plans(best)
    return sorted(plans, key=lambda each: (round(each.cost, 6), -each.reading.anchors))


def _surprise(reading: Reading, result: Result) -> float:
    """People ask about what is there, and mostly know whether there is one of it or several."""
    if reading.sketch.lack or any(each.test == "has" for each in reading.sketch.where):
        return 0.0
    if result.is_empty:
        return NO_ANSWER
    is_for_one = reading.sketch.order is None or reading.sketch.order.limit == 1
    if len(result) > 1 and (reading.wants_one or (result.tied and is_for_one)):
        return NO_ROWS * (1 + (len(result) > 3))
    if reading.sketch.group and reading.sketch.order and len(result.rows) == 1:
        return NO_ROWS
    if result.sides and reading.sketch.aggregate == "count" and result.sides == [1, 1]:
        return NO_ANSWER
    if not len(result.rows) and _needs_several_phrases(reading):
        return NO_ANSWER + NO_ROWS
    return NO_ROWS * (not len(result.rows) and reading.sketch.aggregate != "exists")


def _needs_several_phrases(reading: Reading) -> bool:
    return sum(each.test.startswith("mentions") and each.column is not None for each in reading.sketch.where) > 1


def _gives_unnamed(plan: Plan) -> bool:
    """A filter can be said without its field's name, which would take the model a second to find."""
    given = {each.field for each in (plan.reading.sketch.column, plan.reading.sketch.group) if each}
    return any(each.name in given for each in unnamed(plan.table))


def _is_rival(other: Plan, best: Plan) -> bool:
    if other.cost > best.cost + (RIVAL if other.table is best.table else RIVAL_TABLE):
        return False
    if other.reading.sketch.lack or any(each.test == "has" for each in other.reading.sketch.where):
        return not _agree(other.result, best.result)
    if other.result.is_empty or _has_the_same_months(other, best):
        return False
    if other.reading.wants_one and len(other.result) > 1 and len(best.result) == 1:
        return other.reading.sketch.columns() != best.reading.sketch.columns()
    if len(other.reading.unplaced) > len(best.reading.unplaced):
        return False
    if not len(other.result.rows) and len(best.result.rows) and not _differs_in_spelling(other, best):
        return False
    return not _agree(other.result, best.result) or _agree_by_chance(other, best)


def _is_passed_over(other: Plan, best: Plan, tokens: Tokens) -> bool:
    """The orders are the table of that name, and not a diary whose entries say "ordered"."""
    said = set(tokens.words)
    is_named = best.reading.names_table and said.issuperset(name_words(best.table.name))
    return is_named and other.table.layout == "prose" and said.isdisjoint(name_words(other.table.name))


def _agree_by_chance(one: Plan, other: Plan) -> bool:
    """Two like tables that each give 1 hold 2 between them, unless one is a copy."""
    adds_up = one.reading.sketch.aggregate in ("count", "sum", "distinct") and len(one.result.rows) > 0
    return adds_up and hold_other_rows(one.table.base, one.result.rows, other.table.base, other.result.rows)


def _has_the_same_months(one: Plan, other: Plan) -> bool:
    """Whether they differ only in calling a month 2024-03 or March, where no March but that one has rows."""
    queries = [each.reading.sketch for each in (one, other)]
    months = {
        each for sketch in queries for each in (sketch.group, sketch.column) if each and each.part in _MONTH_PARTS
    }
    if one.table is not other.table or len(months) != 2 or len({each.field for each in months}) != 1:
        return False
    month = months.pop()
    first, second = (
        replace(q, group=month if q.group in months else q.group, column=month if q.column in months else q.column)
        for q in queries
    )
    if first != second:
        return False
    seconds = field_of(one.table, replace(month, part=None)).row_numbers()[meeting(one.table, first.where)]
    known = seconds[~np.isnan(seconds)].astype(np.int64).astype("datetime64[s]")
    held = np.unique(known.astype("datetime64[M]")).astype(np.int64)
    return len(held) == len(np.unique(held % 12))


def _differs_in_spelling(one: Plan, other: Plan) -> bool:
    """That no row has 3 February does not show that 03/02 means March."""
    first, second = one.reading.sketch, other.reading.sketch
    texts = [each for each in first.conditions() if any(isinstance(value, str) for value in each.values)]
    is_spelt = any(each.test in (*COMPARISONS, "says") for each in texts)
    return is_spelt and one.table is other.table and first.columns() == second.columns()


def _agree(one: Result, other: Result) -> bool:
    """Whether they have the same rows, whatever the order of those and of their columns."""
    rows = [{frozenset(row[: each.asked]) - {None} for row in each.cells(MOST_COMPARED)} for each in (one, other)]
    return rows[0] - {frozenset()} == rows[1] - {frozenset()}

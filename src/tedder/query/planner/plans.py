"""Choose a table and a reading. An answer is exact only if the readings that fit about equally well agree."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from tedder.query.columns import field_of
from tedder.query.data_checks import Check, check
from tedder.query.description import describe
from tedder.query.executor import Result, run
from tedder.query.filters import COMPARISONS, meeting
from tedder.query.planner.link import RIVAL, UNPLACED, Link, Reading, cost_of
from tedder.query.planner.linker import guessed_links, paths, plain_links
from tedder.query.planner.profile import profile_of
from tedder.query.planner.readings import readings
from tedder.query.planner.tokens import Wording
from tedder.tables.field_names import meanings_of, name_fields, unnamed
from tedder.tables.table import Table

if TYPE_CHECKING:
    from collections.abc import Callable

    from tedder.models.embedder import Embedder

LONGEST_QUESTION = 32
"""Words. Longer questions are not planned."""
MOST_RUN = 24
GUESSED_TABLES = 3
RIVAL_TABLE = 0.2
"""Less than a synonym costs, so that a table named in the very words is chosen."""
MOST_OPEN_WORDS = 3
"""Among many tables, one that lacks more than this many of the words is not worth a plan."""
FEW_ROWS = 100
NO_ANSWER = 1.2
NO_ROWS = 0.3
_MONTH_PARTS = ("month", "year and month")


@dataclass
class Plan:
    """A reading of the question, run on its table."""

    table: Table
    reading: Reading
    result: Result
    cost: float
    rivals: list["Plan"] = field(default_factory=list)
    """Readings that fit about as well, and give other answers."""
    checked: Check = field(default_factory=Check)

    @property
    def is_understood(self) -> bool:
        return not self.reading.unplaced and not self.reading.doubts

    @property
    def words(self) -> str:
        return describe(self.table, self.reading.query)


class _Attempt:
    """One table's links to a question, and the plans made from them."""

    def __init__(self, table: Table, wording: Wording) -> None:
        self.table, self._profile, self._wording = table, profile_of(table), wording
        self._use(wording, plain_links(wording, self._profile))

    def _use(self, wording: Wording, links: list[Link]) -> None:
        self._wording, self._links, self._paths = wording, links, paths(wording, links)
        self.least_cost = cost_of(self._paths[0])
        self.__dict__.pop("plans", None)

    def guess(self, embedder: "Embedder | None", by_meaning: bool) -> None:
        """Name the fields by meaning, and place the words that matched nothing."""
        name_fields(self.table, embedder if by_meaning else None)
        before, self._profile = self._profile, profile_of(self.table)
        links = self._links if self._profile is before else plain_links(self._wording, self._profile)
        wording, links = guessed_links(
            self._wording, self._profile, links, meanings_of(embedder) if embedder else None, by_meaning
        )
        if links != self._links:
            self._use(wording, links)

    @property
    def promise(self) -> float:
        """How many words it matches. Prose may match more once its fields have names."""
        return len({link.start for link in self._links if link.anchors}) + 0.5 * (self.table.layout == "prose")

    @cached_property
    def plans(self) -> list[Plan]:
        plans: list[Plan] = []
        for reading in islice(readings(self._wording, self._profile, self._paths), MOST_RUN):
            if plans and reading.cost > min(each.cost for each in plans) + RIVAL:
                break
            result = run(self.table, reading.query)
            plans.append(Plan(self.table, reading, result, reading.cost + _surprise(reading, result)))
        return plans


def plan(question: str, tables: list[Table], embedder: "Callable[[], Embedder | None]") -> Plan | None:
    """The model is loaded only if the question's own words leave something open."""
    wording = Wording(question)
    if not 0 < len(wording) <= LONGEST_QUESTION:
        return None
    for table in tables:
        name_fields(table, None)
    attempts = [_Attempt(table, wording) for table in tables if profile_of(table).fields]
    if len(attempts) > GUESSED_TABLES:
        attempts = [each for each in attempts if each.least_cost < (MOST_OPEN_WORDS + 0.5) * UNPLACED]
    plans = _cheapest_first(attempts)
    if not plans or not plans[0].is_understood or _gives_unnamed(plans[0]):
        for attempt in sorted(attempts, key=lambda each: -each.promise)[:GUESSED_TABLES]:
            # Among a report's tables, a guess by meaning would be neither trusted nor worth its time.
            is_minor = (
                len(tables) > GUESSED_TABLES and attempt.table.layout == "table" and len(attempt.table) < FEW_ROWS
            )
            attempt.guess(embedder(), by_meaning=not is_minor)
        plans = _cheapest_first(attempts)
    if not plans:
        return None
    best = plans[0]
    if not len(best.result.rows) and _needs_several_phrases(best.reading):
        best.reading = replace(best.reading, doubts=(*best.reading.doubts, "the text may say it in other words"))
    best.rivals = [each for each in plans if _is_rival(each, best)]
    best.checked = check(best.table, best.reading.query, best.result)
    return best


def _cheapest_first(attempts: list[_Attempt]) -> list[Plan]:
    """A table whose links alone cost more than a rival may is not planned for."""
    plans: list[Plan] = []
    for attempt in sorted(attempts, key=lambda each: each.least_cost):
        if plans and attempt.least_cost > min(each.cost for each in plans) + RIVAL:
            break
        plans += attempt.plans
    return sorted(plans, key=lambda each: (round(each.cost, 6), -each.reading.anchors))


def _surprise(reading: Reading, result: Result) -> float:
    """People ask about what is there, and mostly know whether there is one of it or several."""
    if any(each.test == "has" for each in reading.query.where):
        return 0.0
    if result.value is None:
        return NO_ANSWER
    if isinstance(result.value, list) and (reading.wants_one or result.tied):
        return NO_ROWS * (1 + (len(result.value) > 3))
    if reading.query.group and reading.query.order and len(result.rows) == 1:
        return NO_ROWS
    if result.sides and reading.query.aggregate == "count" and all(side.value == 1 for side in result.sides):
        return NO_ANSWER
    if not len(result.rows) and _needs_several_phrases(reading):
        return NO_ANSWER + NO_ROWS
    return NO_ROWS * (not len(result.rows) and reading.query.aggregate != "exists")


def _needs_several_phrases(reading: Reading) -> bool:
    return sum(each.test.startswith("mentions") and each.column is not None for each in reading.query.where) > 1


def _gives_unnamed(plan: Plan) -> bool:
    """A filter can be said without its field's name, which would take the model a second to find."""
    given = {each.field for each in (plan.reading.query.column, plan.reading.query.group) if each}
    return any(each.name in given for each in unnamed(plan.table))


def _is_rival(other: Plan, best: Plan) -> bool:
    if other.cost > best.cost + (RIVAL if other.table is best.table else RIVAL_TABLE):
        return False
    if any(each.test == "has" for each in other.reading.query.where):
        return _as_set(other.result.value) != _as_set(best.result.value)
    if other.result.value is None or _has_the_same_months(other, best):
        return False
    if other.reading.wants_one and isinstance(other.result.value, list) and not isinstance(best.result.value, list):
        return other.reading.query.columns() != best.reading.query.columns()
    if len(other.reading.unplaced) > len(best.reading.unplaced):
        return False
    if not len(other.result.rows) and len(best.result.rows) and not _differs_in_spelling(other, best):
        return False
    return _as_set(other.result.value) != _as_set(best.result.value)


def _has_the_same_months(one: Plan, other: Plan) -> bool:
    """Whether they differ only in calling a month 2024-03 or March, where no March but that one has rows."""
    queries = [each.reading.query for each in (one, other)]
    months = {each for query in queries for each in (query.group, query.column) if each and each.part in _MONTH_PARTS}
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
    first, second = one.reading.query, other.reading.query
    texts = [each for each in first.conditions() if any(isinstance(value, str) for value in each.values)]
    is_spelt = any(each.test in (*COMPARISONS, "says") for each in texts)
    return is_spelt and one.table is other.table and first.columns() == second.columns()


def _as_set(value: object) -> object:
    return frozenset(value) if isinstance(value, list) else value

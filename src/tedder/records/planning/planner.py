"""Choose a table and a reading. An answer is exact only if the readings that fit about equally well agree."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tedder.records.checking import Check, check
from tedder.records.describing import describe
from tedder.records.naming import meanings_of, name_fields, unnamed
from tedder.records.planning.link import RIVAL, Reading
from tedder.records.planning.linking import guessed_links, plain_links
from tedder.records.planning.profile import profile_of
from tedder.records.planning.readings import readings
from tedder.records.planning.wording import Wording
from tedder.records.running import Result, run
from tedder.records.table import Table

if TYPE_CHECKING:
    from collections.abc import Callable

    from tedder.models.embedder import Embedder

LONGEST_QUESTION = 48
"""Words. Longer questions are not planned."""
MOST_RUN = 24
GUESSED_TABLES = 3
NO_ANSWER = 1.2
NO_ROWS = 0.3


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


def plan(question: str, tables: list[Table], embedder: "Callable[[], Embedder | None]") -> Plan | None:
    """The model is loaded only if the question's own words leave something open."""
    wording = Wording(question)
    if not 0 < len(wording) <= LONGEST_QUESTION:
        return None
    for table in tables:
        name_fields(table, None)
    plans = {table: _plans(wording, table, None) for table in tables}
    best = _best(plans)
    if not best or not best.is_understood or _reads_unnamed(best):
        for table in _promising(plans, wording):
            model = embedder()
            name_fields(table, model)
            plans[table] = _plans(wording, table, model or False)
        best = _best(plans)
    if best:
        others = sorted((each for found in plans.values() for each in found), key=lambda each: each.cost)
        best.rivals = [each for each in others if _is_rival(each, best)]
        best.checked = check(best.table, best.reading.query, best.result)
    return best


def _plans(wording: Wording, table: Table, guess: "Embedder | bool | None") -> list[Plan]:
    profile = profile_of(table)
    if not profile.fields:
        return []
    links = plain_links(wording, profile)
    if guess is not None:
        wording, links = guessed_links(wording, profile, links, None if isinstance(guess, bool) else meanings_of(guess))
    plans: list[Plan] = []
    for reading in readings(wording, profile, links)[:MOST_RUN]:
        if plans and reading.cost > min(each.cost for each in plans) + RIVAL:
            break
        result = run(table, reading.query)
        plans.append(Plan(table, reading, result, reading.cost + _surprise(reading, result)))
    return plans


def _surprise(reading: Reading, result: Result) -> float:
    """People ask about what is there, and mostly know whether there is one of it or several."""
    if result.value is None:
        return NO_ANSWER
    if isinstance(result.value, list) and (reading.wants_one or result.tied):
        return NO_ROWS * (1 + (len(result.value) > 3))
    if reading.query.group and reading.query.order and len(result.rows) == 1:
        return NO_ROWS
    if result.sides and reading.query.aggregate == "count" and all(side.value == 1 for side in result.sides):
        return NO_ANSWER
    return NO_ROWS * (not len(result.rows) and reading.query.aggregate != "exists")


def _best(plans: dict[Table, list[Plan]]) -> Plan | None:
    found = [each for own in plans.values() for each in own]
    return min(found, key=lambda each: (round(each.cost, 6), -each.reading.anchors), default=None)


def _reads_unnamed(plan: Plan) -> bool:
    return not {each.name for each in unnamed(plan.table)}.isdisjoint(
        each.field for each in plan.reading.query.columns()
    )


def _promising(plans: dict[Table, list[Plan]], wording: Wording) -> list[Table]:
    """The tables worth a model's time: those that the question touches, and those whose fields have no names."""

    def promise(table: Table) -> float:
        touched = {link.start for link in plain_links(wording, profile_of(table)) if link.anchors}
        return len(touched) + 0.5 * (table.layout == "prose")

    if len(plans) <= GUESSED_TABLES:
        return list(plans)
    return sorted(plans, key=promise, reverse=True)[:GUESSED_TABLES]


def _is_rival(other: Plan, best: Plan) -> bool:
    if other.cost > best.cost + RIVAL or other.result.value is None:
        return False
    if len(other.reading.unplaced) > len(best.reading.unplaced):
        return False
    if not len(other.result.rows) and len(best.result.rows):
        return False
    return _as_set(other.result.value) != _as_set(best.result.value)


def _as_set(value: object) -> object:
    return frozenset(value) if isinstance(value, list) else value

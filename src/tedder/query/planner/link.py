"""One way to take a few words of a question, and a whole reading of it.

Every choice has a cost. A plain match costs nothing, and the cheapest reading is the one given.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from tedder.message.operators import Role
from tedder.query.planner.sketch import Sketch
from tedder.query.tree import Column, Condition

UNPLACED = 1.5
"""The cost of a word that is left out."""
RIVAL = 0.35
"""A reading that costs at most this much more than the best must agree with it."""
EACH_LINK = 0.01
"""So that one long match beats several short ones."""
SLIGHT = 0.1
"""Settles which of two equal readings is given."""
SECOND_BEST = 0.2
"""Added to a reading that people do mean at times, so that it stays a rival."""
LESS_LIKELY = 0.4
UNLIKELY = 0.6
"""Added to a reading that should win only when the usual one does not fit, and is no rival to it."""


@dataclass(frozen=True, eq=False)
class Link:
    """The words from ``start`` up to ``end``, and the part that they play."""

    start: int
    end: int
    role: Role
    cost: float = 0.0
    doubt: str | None = None
    """Why an answer that rests on this link is not exact. It follows "because"."""
    sense: str = ""
    """What tells links of one role apart, such as > for "over", or + for "most" and - for "fewest"."""
    dimension: str = ""
    """What an adjective measures: "age" for "older"."""
    column: Column | None = None
    condition: Condition | None = None
    number: float = 0.0
    unit: str = ""
    dates: tuple[str, ...] = ()
    """Each reading of a date, as the start of an ISO date. One with no year starts with --."""
    anchors: bool = False
    """Whether it ties the question to this table more than to any other."""
    is_entity: bool = False
    """Whether it names things that have rows of their own, or an id, as "customers" does among orders."""

    @property
    def rises(self) -> bool:
        return self.sense[:1] in ("+", ">")


def cost_of(links: list[Link]) -> float:
    return sum(link.cost + EACH_LINK for link in links)


WordPart = Literal[
    "operator", "field", "name", "subject", "noun", "modifier", "compound", "predicate", "object", "topic", "verb"
]
"""A name, like a number or a "not", always matters. A subject is the first thing named, and may be a name for the
rows. A compound's other word has a place, as "death" has in "death toll". A verb ties two things that have places,
and a predicate says something of only one. A topic is what the whole table may be about, as in "this season"."""


class Unplaced(NamedTuple):
    """Words that a reading leaves out, and the part that they seem to play."""

    text: str
    part: WordPart


@dataclass(frozen=True)
class Reading:
    sketch: Sketch
    cost: float
    doubts: tuple[str, ...]
    unplaced: tuple[Unplaced, ...]
    anchors: int
    """How many of its words were found in the table."""
    wants_one: bool = False
    """Whether the question expects a single answer."""
    names_table: bool = False
    is_implied: bool = False
    """Whether the question leaves unnamed the field that it is given."""

"""A question's links once its conditions are made, and the drafts of a query that are built from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from tedder.message.operators import Role
from tedder.message.tokens import Tokens
from tedder.message.word_classes import GRAMMAR
from tedder.query.planner.link import Link
from tedder.query.planner.profile import Profile, is_quantity
from tedder.query.planner.requests import NO_REQUEST, Request
from tedder.query.planner.sketch import Sketch
from tedder.query.planner.vocabulary import UNITS
from tedder.query.tree import Column, Condition
from tedder.tables.table import Field
from tedder.text.word_forms import are_related, is_past, is_plural, name_words, singular

_BEFORE_A_NOUN = frozenset("the of these all individual me our value values".split())
HEADS = ("which", "list", "who", "when", "where", "how", "whether", "much", "count")


@dataclass(frozen=True)
class Draft:
    """A query, the links that it accounts for besides its conditions, and what it costs beyond them."""

    sketch: Sketch
    used: Sequence[Link | None] = ()
    cost: float = 0.0
    doubt: str | None = None
    wants_one: bool = False

    def dearer(self, cost: float, doubt: str | None = None) -> "Draft":
        return replace(self, cost=self.cost + cost, doubt=self.doubt or doubt)

    def on(self, other: "Draft | Pick | None" = None, **changes: Any) -> "Draft":
        """With another's links, cost and doubt added, and some parts of the query changed."""
        sketch, other = replace(self.sketch, **changes), other or Pick()
        wants_one = self.wants_one or other.wants_one
        return Draft(sketch, [*self.used, *other.used], self.cost + other.cost, self.doubt or other.doubt, wants_one)


@dataclass(frozen=True)
class Pick:
    """A choice for one part of a query."""

    column: Column | None = None
    used: Sequence[Link | None] = ()
    cost: float = 0.0
    doubt: str | None = None
    wants_one: bool = False


@dataclass
class Frame:
    links: list[Link]
    """Neither fillers nor unknown words are among them."""
    unknown: list[Link]
    tokens: Tokens
    profile: Profile
    request: Request = NO_REQUEST
    """What is asked for besides, whose links are not among ``links``."""
    head: Link | None = field(init=False)
    conditions: list[Link] = field(init=False)

    def __post_init__(self) -> None:
        after_most = {link.end for link in self.of("most")}
        heads = self.of(*HEADS)
        heads = [link for link in heads if link is heads[0] or link.role != "count" or link.start not in after_most]
        heads = [
            link for link in heads if self.tokens.sentence_at(link.start) == self.tokens.sentence_at(heads[0].start)
        ]
        self.head = next((link for link in heads if link.role != "list" or link is heads[-1]), None)
        self.conditions = self.of("condition")

    def of(self, *roles: Role | str) -> list[Link]:
        return [link for link in self.links if link.role in roles]

    def where(self, *but: Link | None) -> tuple[Condition, ...]:
        return tuple(link.condition for link in self.conditions if link.condition and link not in but)

    def beside(self, link: Link, offset: int, *roles: Role) -> Link | None:
        place = self.links.index(link) + offset
        return self.links[place] if 0 <= place < len(self.links) and self.links[place].role in roles else None

    def field_of(self, link: Link) -> Field:
        return self.profile.field(link.column)

    def noun_phrase(self, link: Link) -> list[Link]:
        """The links of the words that follow a link, up to the verb or the next small word."""
        rest = sorted((each for each in self.links + self.unknown if each.start >= link.end), key=lambda x: x.start)
        phrase: list[Link] = []
        for before, each in pairwise([link, *rest]):
            between = set(self.tokens.words[before.end : each.start])
            is_done = before.role in ("rows", "field", "unknown") and self.is_plural(before) and before is not link
            is_done &= not self.tokens.is_possessive(before.end - 1)
            if is_done or between - (_BEFORE_A_NOUN if not phrase else set()) - {"single"}:
                break
            if "," in self.tokens.gap(each.start) or self.tokens.sentence_at(each.start) > self.tokens.sentence_at(
                link.start
            ):
                break
            if phrase and phrase[-1].role in ("field", "rows") and is_past(self.tokens.at(each.start)):
                break
            if each.role not in ("field", "rows", "condition", "unknown", "distinct", "sum", "count", "other"):
                break
            phrase.append(each)
        return phrase

    def is_plural(self, link: Link) -> bool:
        return is_plural(self.tokens.at(link.end - 1))

    def wants_all(self) -> bool:
        return not {"all", "every", "each", "are", "were"}.isdisjoint(self.tokens.words)

    def asks_for_all(self) -> bool:
        """Whether it plainly wants a value from each row, as "what are the ages of all singers" does."""
        is_listed = bool(self.request.outputs or self.request.sort) or (self.head and self.head.role == "list")
        return bool(is_listed or (self.wants_all() and any(map(self.is_plural, self.of("field", "rows")))))

    def is_fixed(self, column: Column | None) -> bool:
        """Whether the question itself gives this column's value."""
        tests = (link.condition for link in self.conditions if link.column == column and link.sense != "part")
        return any(each and each.test in ("is", "=") and not each.negated and not is_period(each) for each in tests)

    def choices(self) -> list[Link]:
        """Conditions that offer alternatives on one column, as "Ada or Bo" does."""
        return [link for link in self.conditions if _is_choice(link.condition)]

    def flags(self) -> list[Link]:
        """Conditions that a flag's name alone makes, as "paid" does."""
        return [link for link in self.conditions if link.sense == "flag"]

    def asks_which(self) -> bool:
        """Whether it asks for one of some things, as "which day" does and "what is the total" does not."""
        if not self.head or self.head.role != "which":
            return False
        word = self.tokens.at(self.head.end)
        follows = next((link for link in self.links if link.start == self.head.end), None)
        is_noun = word not in GRAMMAR - {"of", "one"} and (
            not follows or follows.role in ("field", "rows", "condition")
        )
        return is_noun or self.tokens.at(self.head.start) == "which"

    def names_another_thing(self, link: Link) -> bool:
        """Hospitals are not what a field of "hospital beds" holds."""
        own = self.field_of(link)
        names = [word for word in name_words(own.name) if word not in GRAMMAR and singular(word) not in UNITS]
        if (
            len(names) < 2
            or link.is_entity
            or link.sense
            or link.cost < 0.3
            or not are_related(self.tokens.at(link.end - 1), names[0])
        ):
            return False
        if is_plural(names[-1]) or names[-1] in ("type", "kind", "class", "date", "time"):
            return True
        is_measure = own in self.profile.amounts and not is_quantity(own)
        return is_measure and not is_plural(names[0]) and not names[-1].endswith("ed")


def is_period(condition: Condition) -> bool:
    """Whether it keeps to a year or a month, and not to one day."""
    return (
        condition.test == "="
        and bool(condition.values)
        and isinstance(condition.values[0], str)
        and len(condition.values[0]) < 10
    )


def _is_choice(condition: Condition | None) -> bool:
    columns = {leaf.column for leaf in condition.leaves()} if condition else set()
    return (
        bool(condition and condition.test == "any" and not condition.negated)
        and len(columns - {None}) == len(columns) == 1
    )

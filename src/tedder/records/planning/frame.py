"""A question's links once its conditions are made, and the choices that every form of question needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tedder.records.naming import kinds_of
from tedder.records.planning.link import UNLIKELY, Link, Role
from tedder.records.planning.profile import Profile, column_of, is_called, is_quantity
from tedder.records.planning.vocabulary import GRAMMAR, IDENTIFIERS, PEOPLE, PLACES, UNITS
from tedder.records.planning.wording import Wording
from tedder.records.query import Column, Condition, Query
from tedder.records.table import Field
from tedder.records.word_forms import are_related, is_plural, name_words, singular

HEADS = ("which", "list", "who", "when", "where", "how", "whether", "much", "count")
_PLACING = ("in", "at", "on", "for", "during", "per")
_DOERS = ("er", "or", "ee", "ist", "ian", "man")


@dataclass(frozen=True)
class Draft:
    """A query, the links that it accounts for besides its conditions, and what it costs beyond them."""

    query: Query
    used: Sequence[Link | None] = ()
    cost: float = 0.0
    doubt: str | None = None
    wants_one: bool = False

    def on(self, other: "Draft | Pick", **changes: object) -> "Draft":
        """With another's links, cost and doubt added, and some parts of the query changed."""
        query = replace(self.query, **changes)  # type: ignore[arg-type]
        wants_one = self.wants_one or other.wants_one
        return Draft(query, [*self.used, *other.used], self.cost + other.cost, self.doubt or other.doubt, wants_one)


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
    wording: Wording
    profile: Profile
    head: Link | None = field(init=False)
    conditions: list[Link] = field(init=False)

    def __post_init__(self) -> None:
        heads = self.of(*HEADS)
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
        phrase = []
        for before, each in pairwise([link, *rest]):
            between = set(self.wording.words[before.end : each.start])
            is_done = before.role in ("rows", "field", "unknown") and self.is_plural(before) and before is not link
            if is_done or between - ({"the", "of", "these", "all", "individual"} if not phrase else set()) - {"single"}:
                break
            if each.role not in ("field", "rows", "condition", "unknown", "distinct", "sum", "count"):
                break
            phrase.append(each)
        return phrase

    def is_plural(self, link: Link) -> bool:
        return is_plural(self.wording.at(link.end - 1))

    def is_fixed(self, column: Column | None) -> bool:
        """Whether the question itself gives this column's value."""
        tests = (link.condition for link in self.conditions if link.column == column and link.sense != "part")
        return any(each and each.test in ("is", "=") and not each.negated and not _is_period(each) for each in tests)

    def choices(self) -> list[Link]:
        """Conditions that offer alternatives on one column, as "Ada or Bo" does."""
        offered = (link for link in self.conditions if link.condition and link.condition.test == "any")
        return [
            link for link in offered if link.condition and not link.condition.negated and _one_column(link.condition)
        ]

    def asks_which(self) -> bool:
        """Whether it asks for one of some things, as "which day" does and "what is the total" does not."""
        if not self.head or self.head.role != "which":
            return False
        word = self.wording.at(self.head.end)
        follows = next((link for link in self.links if link.start == self.head.end), None)
        is_noun = word not in GRAMMAR - {"of", "one"} and (
            not follows or follows.role in ("field", "rows", "condition")
        )
        return is_noun or self.wording.at(self.head.start) == "which"

    def targets(self, *but: Link | None) -> Iterator[Pick]:
        """The columns whose values the question may be asking for."""
        head, role = self.head, self.head.role if self.head else "list"
        fields = [link for link in self.of("field") if link not in but and not self.is_fixed(link.column)]
        fields = [
            link
            for link in fields
            if link.sense != "part"
            or self.wording.at(link.end) not in ("after", "before")
            or self.wording.at(link.start - 1) != "the"
            or link is self.of("field")[0]
        ]
        fields.sort(key=lambda link: bool(head and link.start < head.start))
        suitable = [link for link in fields if self._suits(role, link)]
        for rank, link in enumerate(suitable):
            is_one = role in ("which", "how") and not self.is_plural(link) and not self._wants_all()
            is_other_noun = self.asks_which() and head and link not in self.noun_phrase(head)
            own = self.field_of(link)
            is_number = own.kind == "number" and link.sense != "part" and not self.profile.holds_years(own)
            is_code = (
                is_number
                and self.profile.label is not own
                and not IDENTIFIERS & set(self.wording.words[link.start : link.end])
            )
            cost = 0.4 * bool(
                is_code and self.asks_which() and self.profile.is_identifier(own) and not self.profile.is_rank(own)
            )
            doubt = self._doubt_target(link)
            cost += (
                0.8 * bool(doubt)
                + 0.5 * (link.sense == "verb")
                + 0.4 * bool(rank)
                + bool(is_other_noun) * (0.9 if is_number else 0.4)
                + 0.4 * (link.sense == "cue" and role == "which")
            )
            yield Pick(link.column, [head, link], cost + self._as_modifier(link), doubt, is_one)
        for link in self.choices():
            yield Pick(choice_column(link), [head], 0.05 + UNLIKELY * (link.sense != "or" and self._wants_all()))
        for rank, each in enumerate(f for f in self._implied(role) if not self.is_fixed(column_of(f))):
            yield Pick(
                column_of(each),
                [head],
                0.2 + 0.1 * bool(rank) + 0.3 * any(not link.sense for link in suitable),
                wants_one=role == "how",
            )
        if role in ("which", "list", "who") and self.profile.label:
            yield from self._label(self.profile.label)
        if role in ("which", "list"):
            named = (link for link in self.conditions if link.sense == "named" and not self.is_fixed(link.column))
            yield from (Pick(link.column, [head], UNLIKELY) for link in named)

    def _doubt_target(self, link: Link) -> str | None:
        """In "the highest score in a game", the game is not what is asked for."""
        head, own = self.head, self.field_of(link)
        is_what = head and head.role == "which" and not self.asks_which()
        is_late = (
            is_what
            and any(each.start < link.start for each in self.of("most"))
            and self.wording.before(link.start) in _PLACING
        )
        is_late = is_late or (
            is_what
            and any(each.start < link.start for each in self.conditions)
            and self.of("most")
            and self.of("most")[0].start < link.start
            and link not in self.noun_phrase(self.of("most")[0])
        )
        things = [
            each for order in self.of("end", "most") for each in self.noun_phrase(order)[-1:] if each.role == "rows"
        ]
        is_late = is_late or (is_what and any(each.start < link.start for each in things))
        is_uncounted = head and head.role == "count" and link not in self.noun_phrase(head)
        if is_late or is_uncounted or (self.asks_which() and self.names_another_thing(link) and own.kind == "text"):
            return f"the question may not be asking for {own.name}"
        return None

    def names_another_thing(self, link: Link) -> bool:
        """ "Hospitals" are not what a field of "hospital beds" holds."""
        own = self.field_of(link)
        names = [word for word in name_words(own.name) if word not in GRAMMAR and singular(word) not in UNITS]
        if len(names) < 2 or link.sense or link.cost < 0.3 or not are_related(self.wording.at(link.end - 1), names[0]):
            return False
        is_measure = own in self.profile.amounts and not is_plural(names[0]) and not is_quantity(own)
        return (
            is_plural(names[-1])
            or names[-1] in ("type", "kind", "class")
            or (is_measure and not names[-1].endswith("ed"))
        )

    def _as_modifier(self, link: Link) -> float:
        """In "the customer country", the last noun is the one asked for."""
        after = self.beside(link, 1, "field")
        is_noun = after and after.sense != "cue" and not self.wording.at(after.start).endswith("ed")
        return 0.45 * bool(after and is_noun and after.start == link.end and not self.is_plural(link))

    def _wants_all(self) -> bool:
        return not {"all", "every", "each", "are", "were"}.isdisjoint(self.wording.words)

    def _suits(self, role: str, link: Link) -> bool:
        own = self.field_of(link)
        if role == "who":
            return (
                own.kind == "text"
                and not self.profile.is_ordered(own)
                and (self._is_person(own) or own is self.profile.label or link.cost < 0.3)
            )
        if role == "when":
            return own.kind in ("date", "clock") or own in self.profile.years
        if role == "where":
            return own.kind == "text" and not self._is_person(own)
        if role in ("how", "much", "count"):
            return own.kind != "date" and self.profile.is_ordered(own)
        return role != "whether"

    def _implied(self, role: str) -> list[Field]:
        profile = self.profile
        if role == "when":
            clocks = [each for each in profile.measures if each.kind == "clock"]
            return profile.dates or [f for f in profile.texts if is_called(f, {"date"})] or profile.years or clocks
        if role == "who":
            return [each for each in profile.texts if self._is_person(each)]
        if role == "where":
            named = [each for each in profile.texts if is_called(each, PLACES) or _is_of_kind(each, "where")]
            return named or [each for each in profile.texts if {"at", "in", "near", "to"} & {*each.cues[:3], each.name}]
        if role in ("how", "much") and self.head:
            return profile.measuring(self.head.dimension or "price")
        return []

    def _is_person(self, own: Field) -> bool:
        is_doer = any(len(word) > 4 and word.endswith(_DOERS) for word in name_words(own.name)[-1:])
        names = own.values[:5]
        return (is_called(own, PEOPLE) or _is_of_kind(own, "who") or is_doer) and all(v[0].isupper() for v in names)

    def _label(self, label: Field) -> Iterator[Pick]:
        """The question asks for rows, and gets the field that tells them apart."""
        head = self.head
        phrase = self.noun_phrase(head) if head else self.links[:1]
        noun = next((link for link in reversed(phrase) if link.role in ("rows", "unknown", "condition")), None)
        noun = noun or next(iter(self.of("rows")), None)
        is_one = bool(noun and head and head.role == "which" and not self.is_plural(noun) and not self._wants_all())
        is_sure = self.profile.variety(label) > 0.7 or label.kind == "date"
        doubt = None if is_sure and (noun or (head and head.role == "who")) else "the question names no field to give"
        if head and head.role == "who" and not self._is_person(label):
            doubt = f'"who" may not mean the field {label.name}'
        if not self.is_fixed(column_of(label)):
            yield Pick(column_of(label), [head], 0.45 if noun else 0.7, doubt, is_one)

    def measures(self, operator: Link | None, *but: Link | None) -> Iterator[Pick]:
        """The columns that an operator such as "average" or "longest" may apply to."""
        dimension = (operator and operator.dimension) or (self.head.dimension if self.head else "")
        by_adjective = self.profile.measuring(dimension or "price" * bool(self.of("much")))
        ordered = [
            link for link in self.of("field") if link not in but and self.profile.is_ordered(self.field_of(link))
        ]
        ordered = [link for link in ordered if link.sense != "part" and not self.is_fixed(link.column)]
        phrase = self.noun_phrase(operator) if operator else []
        for link in ordered:
            own = self.field_of(link)
            is_beside = link in phrase or (operator and self.beside(operator, -1, "field") is link)
            is_off = dimension and by_adjective and own not in by_adjective and (link.cost > 0.2 or not is_beside)
            cost = (
                0.3 * (link.sense == "verb")
                + 0.1 * (link not in phrase)
                + 0.3 * (not is_beside) * (len(ordered) > 1)
                + UNLIKELY * bool(is_off)
            )
            cost += UNLIKELY * (link.cost > 0.25 and _is_wrong_end(operator, own))
            cost += (0.5 * (own.kind == "date") + 0.3 * self.profile.holds_years(own)) * (link not in phrase)
            is_unrelated = dimension not in ("", "size", "merit") and own not in by_adjective and link not in phrase
            doubt = (
                f"the question's adjective may not be about {own.name}" if is_unrelated and own.kind != "date" else None
            )
            yield Pick(link.column, [link], cost, doubt)
        for own in by_adjective:
            yield Pick(column_of(own), [], 0.15 + UNLIKELY * _is_wrong_end(operator, own))
        for link in (each for each in self.conditions if each.sense in ("named", "any", "flag")):
            yield Pick(link.column, [], 0.45)
        if not ordered and not by_adjective and self.profile.amounts:
            totals = [each for each in self.profile.amounts if is_called(each, {"total", "point", "amount"})]
            own = (totals or self.profile.amounts)[0]
            is_sure = len(self.profile.amounts) == 1 and dimension in ("", "size")
            yield Pick(
                column_of(own), [], 0.7 if is_sure else 1.1, None if is_sure else f"{own.name} was guessed to be meant"
            )


def choice_column(link: Link) -> Column | None:
    """Years and months are offered as dates, but chosen as years and months."""
    value = next(link.condition.leaves()).values[:1] if link.condition else ()
    if (
        link.column
        and link.condition
        and _is_period(link.condition.parts[0] if link.condition.parts else link.condition)
    ):
        return Column(link.column.field, "year" if len(str(value[0])) == 4 else "year and month")
    return link.column


def _is_wrong_end(operator: Link | None, own: Field) -> bool:
    """The highest temperature is to be found among the daily highs."""
    is_extreme = operator and operator.role in ("most", "more")
    return bool(operator and is_extreme and is_called(own, {"min", "low"} if operator.rises else {"max", "high"}))


def _is_period(condition: Condition) -> bool:
    return condition.test == "=" and isinstance(condition.values[0], str) and len(condition.values[0]) < 10


def _one_column(condition: Condition) -> bool:
    return len({leaf.column for leaf in condition.leaves()}) == 1 and next(condition.leaves()).column is not None


def _is_of_kind(own: Field, name: str) -> bool:
    return any(name in kind.names for kind in kinds_of(own, None))

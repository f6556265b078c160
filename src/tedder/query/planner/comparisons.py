"""Bind each number, date and time to a field and a test: "over 60" becomes age > 60."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from tedder.core.regex import regex
from tedder.message.tokens import Tokens
from tedder.message.word_classes import GRAMMAR
from tedder.query.columns import column_of
from tedder.query.planner.date_conditions import date_conditions
from tedder.query.planner.link import LESS_LIKELY, UNLIKELY, Link
from tedder.query.planner.profile import Profile, is_called, unit_of
from tedder.query.planner.vocabulary import MONEY, UNITS
from tedder.query.tree import Comparison, Condition, all_of
from tedder.tables.row_units import unit_field, units_of
from tedder.tables.table import Field
from tedder.text.units import HUNDREDTHS
from tedder.text.word_forms import is_plural, singular

LITERALS = ("number", "ordinal", "date", "clock")
GUESSED_FIELD = 1.0
_EQUALS = {"", "of", "is", "was", "were", "a", "number", "no", "at", "to", "as", "being", "be"}
_SCALES = [
    (regex(r"billions?\b|\bbn\b|\bmrd\b"), 1e9),
    (regex(r"millions?\b|\b(?:mn|mio)\b|(?:[$€£]|usd|eur|gbp) ?m\b"), 1e6),
    (regex(r"thousands?\b|(?<![\d.,])['’]?000s?\b|(?:[$€£]|usd|eur|gbp) ?k\b"), 1e3),
]
_RANGE_MARKS = ("-", "–", "to", "through", "until", "till", "bis")


@dataclass(frozen=True)
class Demand:
    """Tests of literals, and the links from ``first`` to ``last`` that state them."""

    tests: tuple[tuple[Comparison, Link], ...]
    first: int
    last: int
    dimension: str = ""
    cost: float = 0.0


@dataclass(frozen=True)
class Subject:
    field: Field
    cost: float
    doubt: str | None = None
    link: Link | None = None


def bindings(links: list[Link], at: int, tokens: Tokens, profile: Profile) -> Iterator[list[Link]]:
    """The links again, once for each condition that the literal at this place could be part of."""
    for demand in _demands(links, at, tokens):
        used = links[demand.first : demand.last + 1]
        for made, named in _conditions(demand, links, tokens, profile):
            parts = [*used, named] if named and named not in used else used
            joined = replace(
                made,
                start=used[0].start,
                end=used[-1].end,
                cost=made.cost + demand.cost + sum(part.cost for part in parts),
                doubt=made.doubt or next((part.doubt for part in parts if part.doubt), None),
            )
            yield [joined if link is used[0] else link for link in links if link is used[0] or link not in parts]


def _demands(links: list[Link], at: int, tokens: Tokens) -> Iterator[Demand]:
    literal = links[at]
    before, after = (links[n] if 0 <= n < len(links) else Link(-1, -1, "filler") for n in (at - 1, at + 1))
    if found := _range(links, at, tokens):
        yield found
    if test := _test_before(before, literal, tokens):
        yield Demand(((test, literal),), at - 1, at, before.dimension)
    if at > 1 and before.role == "field" and before.end == literal.start and links[at - 2].role == "compare":
        yield Demand(((cast(Comparison, links[at - 2].sense), literal),), at - 2, at)  # As in "over age 30".
    for place in (at + 1, at + 2) if after.role in ("field", "rows") else (at + 1,):
        if place < len(links) and links[place].role == "bound":
            age = "age" if tokens.at(links[place].end - 1) in ("older", "younger") else ""
            yield Demand(((cast(Comparison, links[place].sense), literal),), at, place, age)
    if before.role == "top" and before.rises and literal.role == "number":
        yield Demand((("<=", literal),), at - 1, at, "rank", 0.2)
    yield Demand((("=", literal),), at, at)


def _test_before(before: Link, literal: Link, tokens: Tokens) -> Comparison | None:
    if before.role == "compare":
        return cast(Comparison, before.sense)
    compares = before.role in ("more", "end") and "than" in tokens.words[before.end : literal.start]
    is_time = literal.role in ("date", "clock") or is_year(literal) or bool({"many", "number"} & set(tokens.words))
    if compares or (before.role == "side" and is_time and "place" not in before.sense):
        return ">" if before.rises else "<"
    return None


def _range(links: list[Link], at: int, tokens: Tokens) -> Demand | None:
    is_between = at > 0 and links[at - 1].role == "between"
    joined = at + 2 < len(links) and (
        (is_between and links[at + 1].role == "and") or tokens.of(links[at + 1]).lower() in _RANGE_MARKS
    )
    last = at + 1 + joined
    if last >= len(links) or links[last].role not in LITERALS:
        return None
    between = tokens.text[tokens.spans[links[at].end - 1][1] : tokens.spans[links[last].start][0]]
    if not joined and between.strip() not in _RANGE_MARKS:
        return None
    low = replace(links[at], unit=links[at].unit or links[last].unit)
    return Demand(((">=", low), ("<=", replace(links[last], unit=low.unit))), at - is_between, last)


def is_year(link: Link) -> bool:
    return link.role == "number" and not link.unit and link.number.is_integer() and 1000 <= link.number <= 2999


def _conditions(
    demand: Demand, links: list[Link], tokens: Tokens, profile: Profile
) -> Iterator[tuple[Link, Link | None]]:
    """Each with the link that names its field, if one does."""
    literals = [literal for _, literal in demand.tests]
    is_dated = any(literal.role in ("date", "clock") for literal in literals)
    if is_dated or all(map(is_year, literals)):
        as_amount = not is_dated and "," in tokens.of(literals[0])
        is_measured = not is_dated and tokens.of(links[demand.first]).lower() in (
            "over",
            "under",
            "above",
            "below",
            "more",
        )
        for link in date_conditions(demand.tests, links[: demand.first], profile) if not as_amount else ():
            yield replace(link, cost=link.cost + UNLIKELY * is_measured), None
    if is_dated:
        return
    for subject in _subjects(demand, links, tokens, profile):
        if made := _on_field(demand, subject, unit_field(profile.table, subject.field)):
            yield made, subject.link
    (test, literal), after = demand.tests[0], links[demand.last + 1 : demand.last + 2]
    is_count = tokens.of(literal).lower() in ("once", "twice") or (
        after
        and after[0].start == links[demand.last].end
        and after[0].role in ("rows", "field", "condition", "distinct")
    )
    if len(demand.tests) == 1 and is_count and literal.role == "number" and not literal.unit and not demand.dimension:
        yield Link(0, 0, "having", 0.3, sense=test, number=literal.number), None


def _on_field(demand: Demand, subject: Subject, units: Field | None) -> Link | None:
    column, own, doubt = column_of(subject.field), unit_of(subject.field), subject.doubt
    tests = []
    if units and (wanted := _unit_test(units, demand.tests[0][1].unit)):
        tests.append(wanted)
    elif units and demand.tests[0][1].unit in UNITS:
        return None
    for test, literal in demand.tests:
        asked, number = UNITS.get(literal.unit), _in_scale(literal, subject.field)
        if asked and asked[0] in MONEY and (not own or own[0] not in MONEY) and _scale(subject.field) > 1:
            pass
        elif asked and asked[0] in MONEY and subject.field.unit in HUNDREDTHS:
            number = round(number * 100, 9)
        elif asked and own and asked[0] == own[0]:
            number = round(number * asked[1] / own[1], 9)
        elif asked and subject.field.kind == "clock" and asked[0] == "duration":
            number *= asked[1]
        elif asked and (own or subject.field.unit) and literal.unit != subject.field.unit:
            return None
        elif (
            asked
            and asked[0] in ("weight", "length", "duration", "speed", "volume", "size")
            and not _is_within(number, subject.field)
        ):
            doubt = doubt or f"the table does not say whether {subject.field.name} is in {literal.unit}"
        tests.append(Condition(test, column, (number,)))
    sense = "named" if subject.link else ""
    return Link(
        0,
        0,
        "condition",
        subject.cost + 0.4 * (doubt != subject.doubt),
        doubt,
        sense,
        column=column,
        condition=all_of(*tests),
        anchors=True,
    )


def _unit_test(units: Field, asked: str) -> Condition | None:
    """That a row is in the unit of the question's number."""
    named = zip(units.values, units_of(units), strict=True)
    values = tuple(value for value, unit in named if asked in UNITS and UNITS.get(singular(unit)) == UNITS[asked])
    return Condition("is", column_of(units), values) if values else None


def _scale(field: Field) -> float:
    """A million for "Revenue ($m)"."""
    header = f"{field.name} {field.unit}".lower()
    return next((scale for pattern, scale in _SCALES if pattern.search(header)), 1.0)


def _in_scale(literal: Link, field: Field) -> float:
    """Over a column in millions, "2 million" is 2. So is a plain "2". Over one of fractions, 20% is 0.2."""
    if literal.unit in ("%", "percent") and not field.unit and np.nanmax(np.abs(field.numbers)) <= 1:
        return round(literal.number / 100, 9)
    scale = _scale(field)
    return round(literal.number / scale, 9) if abs(literal.number) >= max(1000, scale / 100) else literal.number


def _is_within(number: float, field: Field) -> bool:
    """Where the table gives no unit, the asker's is believed if the number fits the values."""
    return bool(np.any(field.numbers <= number) and np.any(field.numbers >= number))


def _subjects(demand: Demand, links: list[Link], tokens: Tokens, profile: Profile) -> Iterator[Subject]:
    test, literal = demand.tests[0]
    if demand.dimension == "rank":
        yield from (Subject(field, 0.0) for field in profile.ranks)
        return
    by_adjective = profile.measuring(demand.dimension)
    near = list(_named_beside(demand, links, tokens, profile))
    for subject in near:
        is_off = bool(by_adjective) and subject.field not in by_adjective
        # "More than 2 orders" is not about the order numbers.
        is_off |= (
            test != "="
            and profile.is_identifier(subject.field)
            and is_plural(tokens.at(subject.link.end - 1) if subject.link else "")
        )
        is_off |= bool(
            literal.unit and not unit_of(subject.field) and any(_has_unit(own, literal) for own in profile.measures)
        )
        yield replace(subject, cost=subject.cost + (UNLIKELY + LESS_LIKELY) * is_off)
    if any(link.role == "field" and link.end == literal.start for link in links[demand.first + 1 : demand.last]):
        return
    yield from (Subject(field, 0.1) for field in by_adjective)
    earlier = links[max(0, demand.first - 2) : demand.first]
    if earlier and earlier[-1].role in ("and", "or"):
        earlier = earlier[:-1]
    if earlier and earlier[-1].condition and earlier[-1].column and not earlier[-1].column.part:
        field = profile.field(earlier[-1].column)
        is_listed = earlier[-1] is not links[demand.first - 1] or test != "=" or "," in tokens.gap(literal.start)
        if is_listed and profile.is_ordered(field) and field.kind != "date":
            is_a_year = is_year(literal) and not profile.holds_years(field) and not _is_within(literal.number, field)
            yield Subject(field, UNLIKELY + 0.45 if is_a_year else 0.45 if near or by_adjective else 0.05)
    has_noun = tokens.at(demand.tests[-1][1].end) not in GRAMMAR | {"", "and", "or"} and not literal.unit
    if (
        (not near or literal.unit)
        and not demand.dimension
        and not (has_noun and (test != "=" or is_plural(tokens.at(literal.end))) and _counts_next(literal, links))
        and tokens.of(literal) not in ("once", "twice")
    ):
        yield from _unnamed(demand, links, profile)


def _has_unit(field: Field, literal: Link) -> bool:
    return (unit_of(field) or ("",))[0] == UNITS.get(literal.unit, ("none",))[0]


def _counts_next(literal: Link, links: list[Link]) -> bool:
    """In "more than 3 visits", the number belongs to the noun."""
    return all(link.role in ("rows", "field") for link in links if link.start == literal.end)


def _named_beside(demand: Demand, links: list[Link], tokens: Tokens, profile: Profile) -> Iterator[Subject]:
    test, literal = demand.tests[-1]

    def suits(link: Link) -> bool:
        field = profile.field(link.column) if link.role == "field" and link.column and not link.column.part else None
        is_counted = link.is_entity and test != "="
        return bool(field and field.kind != "date" and profile.is_ordered(field) and not is_counted)

    if inside := [link for link in links[demand.first + 1 : demand.last] if suits(link) and link.end == literal.start]:
        yield Subject(profile.field(inside[0].column), 0.0, link=inside[0])
        return
    after = next((link for link in links if link.start >= literal.end and link.role != "bound"), None)
    follows = after and suits(after) and set(tokens.words[literal.end : after.start]) <= {"or", "more", "less", "of"}
    if after and follows:
        yield Subject(profile.field(after.column), 0.5 * is_year(literal) * (test == "="), link=after)
    first = demand.first - (demand.first > 1 and links[demand.first - 1].role in ("not", "sum", "mean") and not follows)
    if first and suits(before := links[first - 1]):
        between = tokens.words[before.end : links[first].start]
        if test != "=" or set(between) <= _EQUALS:
            own = profile.field(before.column)
            yield Subject(
                own,
                0.5 * bool(follows) + 0.4 * (test != "=" and bool(between) and profile.is_identifier(own)),
                link=before,
            )


def _unnamed(demand: Demand, links: list[Link], profile: Profile) -> Iterator[Subject]:
    """The question names no field beside the number."""
    test, literal = demand.tests[0]
    if unit := UNITS.get(literal.unit):
        fitting = [field for field in profile.measures if _has_unit(field, literal)]
        by_row = ((field, unit_field(profile.table, field)) for field in profile.amounts)
        fitting += [field for field, units in by_row if units and _unit_test(units, literal.unit)]
        cost = 0.1 if len(fitting) == 1 or len(profile.amounts) == 1 else 0.5
        fitting = fitting or profile.measuring("price" if unit[0] in MONEY else unit[0].replace("duration", "length"))
        yield from (Subject(field, cost) for field in fitting)
        return
    if literal.role == "ordinal":
        yield from (Subject(field, 0.3) for field in profile.ranks)
    elif test == "=" and len(demand.tests) == 1:
        for field in (each for each in profile.in_focus(profile.measures) if np.any(each.numbers == literal.number)):
            is_key = profile.is_identifier(field) and profile.variety(field) == 1
            if is_key and is_year(literal) and not (demand.first and links[demand.first - 1].role == "rows"):
                continue  # A year is no row's id, unless the row is named by it.
            yield Subject(field, 0.4) if is_key else _guess(field)
    elif ages := [field for field in profile.amounts if is_called(field, {"age"})]:
        yield Subject(ages[0], 0.4)
    elif len(profile.amounts) == 1:
        yield Subject(profile.amounts[0], 0.4)
    else:
        named = [link for link in links if link.role == "field" and profile.is_amount(profile.field(link.column))]
        yield from (_guess(profile.field(link.column), 0.7) for link in named)
        yield from map(_guess, profile.amounts[:1])


def _guess(field: Field, cost: float = GUESSED_FIELD) -> Subject:
    return Subject(field, cost, f"the question does not say that its number is about {field.name}")

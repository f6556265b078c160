"""Join links into the conditions of a query: or, and, not, missing values, and "more than" another row."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import cast

import numpy as np

from tedder.message.tokens import Tokens
from tedder.message.word_classes import AUXILIARIES, RESTATING
from tedder.query.columns import column_of
from tedder.query.evaluator import field_of, meeting
from tedder.query.planner.comparisons import LITERALS, bindings
from tedder.query.planner.link import SLIGHT, UNLIKELY, Link
from tedder.query.planner.profile import Profile
from tedder.query.planner.vocabulary import QUANTIFIERS
from tedder.query.tree import Aggregate, Comparison, Condition, Function, Overall, all_of, any_of
from tedder.tables.table import MISSING

KEPT = 10
_OPPOSITES: dict[str, Comparison] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}

Rule = Callable[[list[Link], int, Tokens, Profile], Iterator[list[Link]]]


def with_conditions(links: list[Link], tokens: Tokens, profile: Profile) -> list[list[Link]]:
    """The ways to turn these links' filters into conditions. Leaving a link as it is stays one of them."""
    steps: list[tuple[tuple[str, ...], Rule, float]] = [
        (LITERALS, bindings, 1.0),
        (("same", "more"), _like_another_row, 0.5),
        (("compare", "more"), _against_all, 1.0),
        (("more",), _against_the_best_row, 1.0),
        (("compare", "more", "side", "same", "end"), _against_a_field, 0.5),
        (("missing",), _missing, 1.0),
        (("field",), _bare_field, 0.3),
    ]
    ways = [links]
    for roles, rule, urge in steps:
        for link in (each for each in links if each.role in roles):
            ways += [new for way in ways if link in way for new in rule(way, way.index(link), tokens, profile)]
            ways.sort(key=lambda way: sum(each.cost + urge * (each.role in roles) for each in way))
            del ways[KEPT:]
    return [_either(_unless_included(new)) for way in ways for new in _negated(_listed(way, tokens, profile), profile)]


def _joined(
    links: list[Link], parts: list[Link], condition: Condition, cost: float = 0, **more: str | None
) -> list[Link]:
    """The links with some replaced by one condition."""
    parts = sorted(parts, key=lambda part: part.start)
    link = Link(
        parts[0].start,
        parts[-1].end,
        "condition",
        cost + sum(part.cost for part in parts),
        more.get("doubt") or next((part.doubt for part in parts if part.doubt), None),
        more.get("sense") or "",
        column=next(condition.leaves()).column,
        condition=condition,
        anchors=any(part.anchors for part in parts),
    )
    return [link if each is parts[0] else each for each in links if each is parts[0] or each not in parts]


def _like_another_row(links: list[Link], at: int, tokens: Tokens, profile: Profile) -> Iterator[list[Link]]:
    """As in "older than Ada" and "the same colour as Rex"."""
    word, link = ("as" if links[at].role == "same" else "than"), links[at]
    if (at and links[at - 1].role in ("count", "much")) or word not in tokens.words[link.end :]:
        return
    pivot = tokens.words.index(word, link.end)
    other = next((each for each in links if each.start > pivot and each.condition), None)
    if not other or not other.condition:
        return
    between = [each for each in links if link.end <= each.start < pivot]
    named = [each for each in between + links[max(0, at - 1) : at] if each.role == "field"][:1]
    columns = [each.column for each in named] or [column_of(field) for field in profile.measuring(link.dimension)]
    used = [link, other, *named, *(each for each in between if each.role == "count")]
    for column in (each for each in columns if each and each != other.column):
        field = field_of(profile.table, column)
        codes = np.setdiff1d(field.codes[meeting(profile.table, [other.condition])], [MISSING])
        if len(codes) != 1:
            continue
        if link.role == "same":
            test = all_of(Condition("is", column, (field.values[codes[0]],)), other.condition.opposite())
            yield _joined(links, used, test)
        elif not np.isnan(number := float(field.numbers[codes[0]])) and field.kind != "date":
            rises = link.rises != (profile.is_rank(field) and "many" not in link.sense)
            yield _joined(links, used, Condition(">" if rises else "<", column, (number,)))


def _against_all(links: list[Link], at: int, tokens: Tokens, profile: Profile) -> Iterator[list[Link]]:
    """As in "above average weight", "older than the average" and "more than the lowest fee"."""
    link = links[at]
    inner = links[at + 1 : at + 2] if links[at + 1 : at + 2] and links[at + 1].role == "field" else []
    figure = next(iter(links[at + 1 + len(inner) :]), None)
    if not figure or figure.role not in ("mean", "median", "most") or link.sense == "=":
        return
    if link.role == "more" and "than" not in tokens.words[link.end : figure.start]:
        return
    if set(tokens.words[link.end : figure.start]) & {"one", "with"}:
        return
    near = [*inner, *links[max(0, at - 1) : at], *links[at + 2 + len(inner) : at + 4 + len(inner)]]
    named = [each for each in near if each.role == "field" and profile.is_amount(profile.field(each.column))]
    function: Function = figure.role if figure.role != "most" else "max" if figure.rises else "min"
    test = cast(Comparison, link.sense) if link.role == "compare" else ">" if link.rises else "<"
    for column in [each.column for each in named[:1]] or map(column_of, profile.measuring(link.dimension)):
        assert column
        path = () if column.formula else column.path
        overall = Overall(Aggregate(function, replace(column, path=())), path)
        is_filtered = function == "mean" and any(each.condition for each in links)
        doubt = "the mean was taken over all rows" if is_filtered else None
        used = [link, figure, *(each for each in named if each.column == column)]
        yield _joined(links, used, Condition(test, column, against=overall), doubt=doubt)


def _against_the_best_row(links: list[Link], at: int, tokens: Tokens, profile: Profile) -> Iterator[list[Link]]:
    """As in "heavier than the one with the most power"."""
    link, rest = links[at], links[at + 1 : at + 5]
    extreme = next((each for each in rest if each.role == "most"), None)
    if not extreme or "than" not in tokens.words[link.end : extreme.start]:
        return
    before, after = (
        [each for each in side if each.role == "field" and not each.is_entity][:1]
        for side in (rest[: rest.index(extreme)], links[links.index(extreme) + 1 :][:1])
    )
    things = [each for each in rest[: rest.index(extreme)] if each.role == "rows"]
    own = [each.column for each in before] or list(map(column_of, profile.measuring(link.dimension)))
    keys = [each.column for each in after] or list(map(column_of, profile.measuring(extreme.dimension)))
    for column, key in zip(own, keys, strict=False):
        if column and key and column != key and not (column.path or key.path):
            is_best = Condition("=", key, against=Overall(Aggregate("max" if extreme.rises else "min", key)))
            theirs = Overall(Aggregate("max" if link.rises else "min", column, (is_best,)))
            condition = Condition(">" if link.rises else "<", column, against=theirs)
            yield _joined(links, [link, *before, *things, extreme, *after], condition, SLIGHT)


def _against_a_field(links: list[Link], at: int, tokens: Tokens, profile: Profile) -> Iterator[list[Link]]:
    """As in "shipped after the due date" and "more wins than losses"."""
    link = links[at]
    for pair in (links[at - 1 : at + 2 : 2] if at else [], links[at + 1 : at + 3]):
        if len(pair) < 2 or any(each.role != "field" or each.is_entity or each.sense == "part" for each in pair):
            continue
        one, other = (profile.field(each.column) for each in pair)
        needed = {"more": "than", "end": "than", "same": "as"}.get(link.role)
        is_said = needed in tokens.words[link.end : pair[1].start] if needed else pair[0].start < link.start
        are_alike = one.kind == other.kind == "date" or (profile.is_amount(one) and profile.is_amount(other))
        if is_said and one is not other and (are_alike or link.role == "same"):
            is_told = link.role == "compare"
            test = (
                cast(Comparison, link.sense) if is_told else "=" if link.role == "same" else ">" if link.rises else "<"
            )
            yield _joined(links, [link, *pair], Condition(test, pair[0].column, against=pair[1].column), SLIGHT)


def _missing(links: list[Link], at: int, tokens: Tokens, profile: Profile) -> Iterator[list[Link]]:
    for place in (at + 1, at - 1):
        if 0 <= place < len(links) and links[place].role == "field":
            yield _joined(links, [links[at], links[place]], Condition("missing", links[place].column))


def _bare_field(links: list[Link], at: int, tokens: Tokens, profile: Profile) -> Iterator[list[Link]]:
    """A field with no value: "paid" is a flag that is set, "with a discount" is above zero, "no age" is missing."""
    link, field = links[at], profile.field(links[at].column)
    if (
        not link.column
        or link.column.formula
        or link.sense in ("part", "unit", "guess", "verb")
        or any(each.condition and each.column == link.column for each in links)
    ):
        return
    before = links[at - 1] if at else link
    is_marked = (
        before.role == "not"
        or tokens.at(link.start - 1) in AUXILIARIES
        or tokens.at(link.start - 1) in QUANTIFIERS | {"have", "had", "has"}
    )
    is_noun = link.sense != "cue" and not tokens.at(link.end - 1).endswith("ed")
    has_zeros = field.kind == "number" and bool(np.any(field.numbers == 0))
    if profile.is_flag(field):
        yield _joined(links, [link], Condition("=", link.column, (1.0,)), sense="flag")
    elif has_zeros and tokens.at(link.end) not in RESTATING:
        doubt = None if is_marked else f'"{tokens.of(link)}" was taken to mean that {field.name} is above 0'
        yield _joined(
            links, [link], Condition(">", link.column, (0.0,)), 0.3 if is_marked else 0.9, doubt=doubt, sense="any"
        )
    # A log's field is filled by how a message is worded, so its words say more than its presence.
    may_lack = not profile.is_full(field) and profile.table.layout != "log"
    if link.is_entity and profile.is_full(field):
        return
    if not profile.is_flag(field) and (before.role == "not" or may_lack):
        cost = (0.4 if is_marked or not is_noun else 0.7) + UNLIKELY * (
            profile.is_full(field) and before.sense != "none"
        )
        is_sure = not profile.is_full(field) or (before.sense == "none" and not profile.is_identifier(field))
        doubt = None if is_sure else f"every row has a {field.name}"
        cost -= 0.45 * (before.sense == "none" and may_lack and not has_zeros)
        nones = tuple(value for value in field.values[:1000] if value.lower() in ("none", "no", "nil"))
        lacking = any_of(Condition("missing", link.column), *([Condition("is", link.column, nones)] if nones else []))
        yield _joined(links, [link], lacking.opposite(), cost, doubt=doubt, sense="any")


def _listed(links: list[Link], tokens: Tokens, profile: Profile) -> list[Link]:
    """Values of one field in a row are alternatives, whether "or", "and" or a comma joins them."""
    for at, left in enumerate(links):
        right = next((each for each in links[at + 1 :] if each.condition), None)
        if not (left.condition and right and right.condition) or _subject(left) != _subject(right):
            continue
        between = links[at + 1 : links.index(right)]
        joints = [each for each in between if each.role in ("and", "or")]
        is_plain = all(each in joints or each.role == "rows" or each.column == left.column for each in between)
        if not is_plain or not (joints or "," in tokens.gap(right.start)):
            continue
        word = joints[0].role if joints else "or" if "or" in tokens.words[right.end :] else "and"
        tests = {leaf.test for each in (left.condition, right.condition) for leaf in each.leaves()}
        is_both = word == "and" and (not tests <= {"is", "="} or right.sense == "listed")
        if is_both and not _are_periods(left, right):
            continue
        options = left.condition.parts if left.condition.test == "any" else (left.condition,)
        joined = _joined(links, [left, *joints, right], any_of(*options, right.condition), sense=word)
        return _listed(joined, tokens, profile)
    return links


def _are_periods(left: Link, right: Link) -> bool:
    """Two ranges are alternatives. Two bounds are not."""
    return all(each.condition and each.condition.test == "all" for each in (left, right))


def _subject(link: Link) -> object:
    return link.condition and next(link.condition.leaves()).column


def _negated(links: list[Link], profile: Profile) -> Iterator[list[Link]]:
    for at, link in enumerate(links):
        target = next((each for each in links[at + 1 :] if each.role not in ("field", "rows", "mention")), None)
        if link.role != "not" or not target or not (condition := target.condition):
            continue
        ways = [(condition.opposite(), 0.0)]
        field = profile.field(target.column) if target.column else None
        if condition.test in _OPPOSITES:
            ways = [(replace(condition, test=_OPPOSITES[condition.test]), 0.0), (condition.opposite(), 0.2)]
        elif field and not profile.is_full(field) and target.sense != "any" and condition.test != "missing":
            ways.append((all_of(condition.opposite(), Condition("missing", column_of(field), negated=True)), 0.2))
        for way, cost in ways:
            yield from _negated(_joined(links, [link, target], way, cost), profile)
        return
    yield links


def _unless_included(links: list[Link]) -> list[Link]:
    """In "all orders, including returns", the returns are no filter."""
    for link, after in pairwise(links):
        if link.role == "including" and after.condition:
            spared = Link(link.start, after.end, "rows", link.cost + after.cost, after.doubt)
            return [spared if each is link else each for each in links if each is not after]
    return links


def _either(links: list[Link]) -> list[Link]:
    """An "or" between fields binds its neighbours, unless a field comes twice, as in "red vans or blue cars"."""
    for at, link in enumerate(links):
        left, right = ([each for each in side if each.condition] for side in (links[:at], links[at + 1 :]))
        if link.role not in ("or", "and") or not left or not right:
            continue
        values = [
            {each.column for each in side if each.condition and each.condition.test == "is"} for side in (left, right)
        ]
        if link.role == "and" and not (values[0] & values[1] and len(left) > 1):
            continue
        doubt = None
        if not values[0] & values[1]:
            if any(each.sense != "date" for each in right[1:]):
                doubt = 'it is not clear what "or" joins'
            left, right = left[-1:], right[:1]
        elif len(left) != len(right):
            doubt = f'it is not clear what "{link.role}" joins'
        sides = (all_of(*(each.condition for each in side if each.condition)) for side in (left, right))
        return _either(
            _joined(links, [*left, link, *right], any_of(*sides), UNLIKELY / 6, doubt=doubt, sense=link.role)
        )
    return links

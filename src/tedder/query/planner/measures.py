"""The column that an operator such as "average" or "longest" applies to."""

from collections.abc import Iterator

from tedder.query.columns import column_of
from tedder.query.planner.frame import Frame, Pick
from tedder.query.planner.link import LESS_LIKELY, SLIGHT, UNLIKELY, Link
from tedder.query.planner.profile import is_called
from tedder.tables.labels import is_keyish
from tedder.tables.table import Field

_ANY_MEASURE = ("", "size", "merit")
"""Anything can be the largest or the best."""


def measures(frame: Frame, operator: Link | None, *but: Link | None) -> Iterator[Pick]:
    profile = frame.profile
    dimension = (operator and operator.dimension) or (frame.head.dimension if frame.head else "")
    dimension = dimension or next((each.dimension for each in frame.of("most")), "")
    by_adjective = profile.measuring(dimension or ("price" if frame.of("much") else ""))
    named = [link for link in frame.of("field") if link not in but and link.sense != "part" and not link.is_entity]
    named = [link for link in named if profile.is_ordered(frame.field_of(link)) and not frame.is_fixed(link.column)]
    if operator and operator.role in ("most", "more") and "many" not in operator.sense:
        named = [link for link in named if not profile.is_flag(frame.field_of(link))]
    phrase = frame.noun_phrase(operator) if operator else []
    # "The youngest dog" is not about its owner's age.
    things = {link.column.path if link.column else () for link in phrase if link.is_entity or link.role == "rows"}
    by_adjective = [own for own in by_adjective if own.path in things] or by_adjective
    for link in named:
        own = frame.field_of(link)
        follows = link in phrase or frame.tokens.at(link.start - 1) == "by"
        is_beside = follows or bool(operator and frame.beside(operator, -1, "field") is link)
        # The "longest bill" is the bill's length, and not its depth.
        is_off = bool(dimension and by_adjective) and own not in by_adjective and (link.cost > 0.2 or not is_beside)
        cost = UNLIKELY * (is_off + (link.cost > 0.25 and _is_wrong_end(operator, own)))
        # In "shared by the most shops", what is counted is said, and the verb is no measure.
        is_verb = link.cost > 0 and frame.tokens.at(link.end - 1).endswith("ed") and frame.tokens.at(link.end) == "by"
        cost += UNLIKELY * is_verb + 3 * SLIGHT * ((link.sense == "verb") + (not is_beside and len(named) > 1))
        cost += 0 if follows else SLIGHT + 0.5 * (own.kind == "date") + 0.3 * profile.holds_years(own)
        is_elsewhere = operator and frame.tokens.sentence_at(link.start) != frame.tokens.sentence_at(operator.start)
        cost += 1.0 * bool(is_elsewhere) + UNLIKELY * (is_keyish(own) and profile.is_identifier(own) and not follows)
        is_related = (
            dimension in _ANY_MEASURE or own in by_adjective or follows or (own.kind == "date" and dimension == "age")
        )
        yield Pick(link.column, [link], cost, None if is_related else f"the adjective may not be about {own.name}")
    for own in by_adjective:
        is_overruled = any(frame.tokens.at(link.start - 1) == "by" for link in named)
        yield Pick(column_of(own), cost=0.15 + UNLIKELY * is_overruled + UNLIKELY * _is_wrong_end(operator, own))
    for link in (each for each in frame.conditions if each.sense in ("named", "any", "flag")):
        yield Pick(link.column, cost=LESS_LIKELY + SLIGHT / 2)
    names_another = any(link.role == "unknown" for link in phrase) and not (frame.asks_which() or frame.of("who"))
    names_another |= bool(operator and "many" in operator.sense and things)
    if not named and not by_adjective and profile.amounts and not names_another:
        yield _unnamed(profile.amounts, dimension)


def _unnamed(amounts: list[Field], dimension: str) -> Pick:
    if len(amounts) == 1 and dimension in ("", "size"):
        return Pick(column_of(amounts[0]), cost=UNLIKELY + SLIGHT)
    own = next((each for each in amounts if is_called(each, {"total", "point", "amount"})), amounts[0])
    return Pick(column_of(own), cost=1.1, doubt=f"the question names no field, and {own.name} is a guess")


def _is_wrong_end(operator: Link | None, own: Field) -> bool:
    """The highest temperature is to be found among the daily highs."""
    if not operator or operator.role not in ("most", "more"):
        return False
    return is_called(own, {"min", "low"} if operator.rises else {"max", "high"})

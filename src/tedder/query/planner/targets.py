"""The column whose values a question asks for: by its name, by "who", "when" or "where", or as the rows' label."""

from collections.abc import Iterator
from dataclasses import replace

from tedder.query.columns import column_of
from tedder.query.planner.frame import Frame, Pick, is_period
from tedder.query.planner.link import LESS_LIKELY, SECOND_BEST, SLIGHT, UNLIKELY, Link
from tedder.query.planner.profile import is_called
from tedder.query.planner.vocabulary import ADDED_UP, DIRECTIONS, IDENTIFIERS, PEOPLE, PLACES
from tedder.query.tree import ROW, Column
from tedder.tables.field_names import kinds_of
from tedder.tables.labels import has_names, holds_people, is_keyish, label_fields
from tedder.tables.schema import is_related, routes_of, table_at
from tedder.tables.table import Field, Table
from tedder.text.word_forms import is_doer, is_past, name_words

_PLACING = ("in", "at", "on", "for", "during", "per", "of")


def targets(frame: Frame, *but: Link | None) -> Iterator[Pick]:
    head = frame.head
    role = head.role if head else "list"
    named = [link for link in frame.of("field") if link not in but and _suits(frame, role, link)]
    named.sort(key=lambda link: bool(head and link.start < head.start))
    for rank, link in enumerate(named):
        doubt = (
            None if _is_asked_for(frame, link) else f"the question may not be asking for {frame.field_of(link).name}"
        )
        # Where the question offers a choice, that is what it asks for.
        is_passed_over = (
            any(each.sense == "or" and each.column != link.column for each in frame.choices()) and frame.asks_which()
        )
        cost = LESS_LIKELY * is_passed_over + _awkwardness(frame, link) + LESS_LIKELY * (bool(rank) + 2 * bool(doubt))
        wants_one = role in ("which", "how") and not frame.is_plural(link) and not frame.wants_all()
        yield Pick(link.column, [head, link], cost, doubt, wants_one)
    for link in (
        each
        for each in frame.choices()
        if (role != "who" or not _implied(frame, role) or _is_person(frame.field_of(each)))
        and not _asks_for_another_thing(frame, each)
    ):
        yield Pick(_choice_column(link), [head], SLIGHT / 2 + UNLIKELY * (link.sense != "or" and frame.wants_all()))
    outranked = (SECOND_BEST + SLIGHT) * any(not link.sense for link in named)
    for rank, column in enumerate(each for each in map(column_of, _implied(frame, role)) if not frame.is_fixed(each)):
        yield Pick(column, [head], SECOND_BEST + SLIGHT * bool(rank) + outranked, wants_one=role == "how")
    if frame.profile.label and (role in ("which", "list") or (role == "who" and not _implied(frame, role))):
        yield from _label(frame, frame.profile.label)
    for link in frame.conditions if role in ("which", "list") else ():
        if link.sense == "named" and not frame.is_fixed(link.column):
            yield Pick(link.column, [head], UNLIKELY)


def _suits(frame: Frame, role: str, link: Link) -> bool:
    own, profile, tokens = frame.field_of(link), frame.profile, frame.tokens
    is_the_day_after = tokens.at(link.start - 1) == "the" and tokens.at(link.end) in ("after", "before")
    if frame.is_fixed(link.column) or (link.sense == "part" and is_the_day_after and link is not frame.of("field")[0]):
        return False
    if link.column and link.column.formula and (frame.asks_which() or role == "who"):
        return False
    if link.is_entity:
        return role in ("which", "list", "who") or (role == "where" and not holds_people(_table_of(frame, link)))
    if role == "who":
        may_be_people = _is_person(own) or own is profile.label or link.cost < 0.3
        return own.kind == "text" and not profile.is_ordered(own) and may_be_people
    if role == "when":
        return own.kind in ("date", "clock") or own in profile.years
    if role == "where":
        # "Where do the names come from?" does not ask for the names.
        is_subject = tokens.before(link.start) in ("do", "does", "did") or not frame.conditions
        return own.kind == "text" and not _is_person(own) and (not is_subject or own in _implied(frame, role))
    if role == "how" and (profile.is_flag(own) or own not in (_implied(frame, role) or [own])):
        return False
    if role in ("how", "much", "count"):
        return own.kind != "date" and profile.is_ordered(own) and not (role == "count" and profile.is_identifier(own))
    return role != "whether"


def _awkwardness(frame: Frame, link: Link) -> float:
    """What speaks against a named field being the one asked for."""
    own, profile, head = frame.field_of(link), frame.profile, frame.head
    is_number = own.kind == "number" and not link.is_entity and link.sense != "part" and not profile.holds_years(own)
    faults = [link.sense == "verb", _describes_next(frame, link)]
    if link.is_entity and link.column:
        # Where its fields or its name are given, a thing is not itself asked for.
        own_fields = (each for each in frame.of("field") if not each.is_entity and each.start < link.start)
        faults.append(any(each.column and each.column.path == link.column.path for each in own_fields))
        is_named = (
            each.column and each.column.path == link.column.path for each in frame.conditions if each.sense == "whole"
        )
        is_first = link is frame.of("field", "rows")[0] and not (head and head.role == "who")
        faults += [any(is_named) and not is_first] * 2
    earlier = [each for each in frame.of("rows") if head and head.start < each.start < link.start and each.anchors]
    if link.is_entity and earlier and not any(each.end == link.start for each in earlier):
        faults += [True, True]
    if head and head.role == "which":
        faults += [link.sense == "cue"] * (1 + 2 * is_number)
    if head and frame.asks_which():
        # "Which train" wants a name more than a train number.
        is_code = is_number and own is not profile.label and profile.is_identifier(own) and not profile.is_rank(own)
        faults.append(is_code and IDENTIFIERS.isdisjoint(frame.tokens.words[link.start : link.end]))
        is_verb = frame.tokens.at(link.end - 1).endswith("ed") or link.sense in ("cue", "verb")
        faults += [link not in frame.noun_phrase(head)] * (1 + is_number + is_verb)
    return LESS_LIKELY * sum(faults)


def _describes_next(frame: Frame, link: Link) -> bool:
    """In "the customer country", the last noun is the one asked for."""
    after = frame.beside(link, 1, "field")
    if not after or after.start != link.end or frame.is_plural(link):
        return False
    return after.sense != "cue" and not is_past(frame.tokens.at(after.start))


def _is_asked_for(frame: Frame, link: Link) -> bool:
    """In "what was the highest score in a game", the game is not."""
    head = frame.head
    if head and head.role == "count":
        return link in frame.noun_phrase(head)
    if _asks_for_another_thing(frame, link):
        return False
    if head and frame.asks_which():
        phrase = frame.noun_phrase(head)
        if (
            link not in phrase
            and phrase
            and phrase[-1].role == "rows"
            and frame.field_of(link) is not frame.profile.label
        ):
            return False
        return link.is_entity or frame.field_of(link).kind != "text" or not frame.names_another_thing(link)
    if not head or head.role != "which":
        first = frame.of("field", "rows")[0]
        return bool(head) or not (first.start < link.start and frame.tokens.before(link.start) in _PLACING)
    for order in (each for each in frame.of("end", "most") if each.start < link.start):
        phrase = frame.noun_phrase(order)
        follows_its_noun = bool(phrase) and phrase[-1].role == "rows" and phrase[-1].start < link.start
        follows_filter = link not in phrase and any(each.start < link.start for each in frame.conditions)
        is_placed = frame.tokens.before(link.start) in _PLACING
        if follows_its_noun or (order.role == "most" and (follows_filter or is_placed)):
            return False
    return True


def _asks_for_another_thing(frame: Frame, link: Link) -> bool:
    """In "list the players born in May", the first noun is what is wanted."""
    head = frame.head
    phrase = frame.noun_phrase(head) if head and head.role in ("list", "which") else []
    things = [each for each in phrase[-1:] if each.is_entity or (each.role == "rows" and each.anchors)]
    if not things or link in phrase or frame.tokens.is_possessive(things[0].end - 1):
        return False
    path = things[0].column.path if things[0].column else ()
    return frame.field_of(link).origin not in label_fields(table_at(frame.profile.table, path).base)


def _table_of(frame: Frame, link: Link) -> Table:
    return table_at(frame.profile.table, link.column.path if link.column else ()).base


def _implied(frame: Frame, role: str) -> list[Field]:
    profile = frame.profile
    texts = profile.in_focus(profile.texts)
    if role == "who" and (people := _people(frame)):
        return people
    if role == "when":
        written = [each for each in texts if is_called(each, {"date"})]
        return profile.dates or written or profile.years or profile.clocks
    if role == "who":
        people = list(filter(_is_person, texts))
        people = [each for each in people if not is_keyish(each)] or people
        return people[:1] if people[:1] == [profile.label] and is_called(people[0], {"name"}) else people
    if role == "where":
        named = [each for each in texts if is_called(each, PLACES) or _is_of_kind(each, "where")]
        if directed := [each for each in texts if is_called(each, DIRECTIONS.get(_direction(frame), frozenset()))]:
            return directed
        return named or [each for each in texts if {"at", "in", "near", "to"} & {*each.cues[:3], each.name}]
    if role in ("how", "much") and frame.head:
        return profile.measuring(frame.head.dimension or "price")
    return []


def _people(frame: Frame) -> list[Field]:
    """Among related tables: the rows themselves if they are people, and else the nearest people that they point at."""
    table = frame.profile.table
    if not routes_of(table) and len(label_fields(table)) < 2:
        return []
    fixed = {
        link.column.path
        for link in frame.conditions
        if link.column and link.sense == "whole" and _names_one(frame, link)
    }
    found = [path for path in ((), *routes_of(table)) if holds_people(table_at(table, path).base) and path not in fixed]
    found = [path for path in found if has_names(table_at(table, path).base)] or found
    if found[:1] == [()] and (label := frame.profile.label) and label.path:
        return [label]
    return [frame.profile.field(Column(ROW, path=path)) for path in found if len(path) == len(found[0])]


def _names_one(frame: Frame, link: Link) -> bool:
    return frame.field_of(link).origin in label_fields(_table_of(frame, link))


def _direction(frame: Frame) -> str:
    """The "to" or "from" that no value follows, as in "where was it taken to"."""
    taken = {link.start - 1 for link in frame.conditions}
    return next((word for n, word in enumerate(frame.tokens.words) if word in DIRECTIONS and n not in taken), "")


def _label(frame: Frame, label: Field) -> Iterator[Pick]:
    """The question asks for rows, and gets the field that tells them apart."""
    head = frame.head
    role = head.role if head else "list"
    phrase = frame.noun_phrase(head) if head else frame.links[:1]
    nouns = [link for link in reversed(phrase) if link.role in ("rows", "unknown", "condition")] + frame.of("rows")
    wants_one = bool(nouns) and role == "which" and not frame.is_plural(nouns[0]) and not frame.wants_all()
    tells_apart = (
        (frame.profile.variety(label) > 0.7 and label.kind != "date")
        or label.name in ("message", "name", ROW)
        or label in label_fields(frame.profile.table)
        or (label.kind == "date" and frame.profile.table.layout == "prose")
    )
    doubt = None if tells_apart and (nouns or role == "who") else "the question names no field to give"
    if nouns and nouns[0].sense == "text" and frame.asks_which() and not frame.is_plural(nouns[0]):
        doubt = f'no field is known to hold the "{frame.tokens.of(nouns[0])}"'
    if not head and is_keyish(label) and any(is_called(each, ADDED_UP) for each in frame.profile.amounts):
        doubt = "the question does not say whether to list, count or add up"
    if role == "who" and not _is_person(label):
        doubt = f'"who" may not mean the field {label.name}'
    if not frame.is_fixed(column_of(label)) and (role != "who" or label.kind == "text"):
        yield Pick(
            column_of(label),
            [head],
            (SECOND_BEST if is_related(frame.profile.table) and phrase[-1:] == nouns[:1] and nouns else LESS_LIKELY)
            + (0.05 if nouns else 0.3)
            + UNLIKELY * (label.kind == "date" and any(each.sense == "thing" for each in nouns)),
            doubt,
            wants_one,
        )


def _choice_column(link: Link) -> Column | None:
    """Years and months are offered as dates, but chosen as years and months."""
    first = next(link.condition.leaves()) if link.condition else None
    if first and link.column and is_period(first):
        return replace(link.column, part="year" if len(str(first.values[0])) == 4 else "year and month")
    return link.column


def _is_person(own: Field) -> bool:
    if own.name == ROW:
        return True
    are_names = all(value[0].isupper() for value in own.values[:5])
    return is_called(own, {"user", "username", "author", "sender", "recipient"}) or (
        are_names
        and (is_called(own, PEOPLE) or _is_of_kind(own, "who") or any(map(is_doer, name_words(own.name)[-1:])))
    )


def _is_of_kind(own: Field, name: str) -> bool:
    return any(name in kind.names for kind in kinds_of(own, None))

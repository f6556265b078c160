"""Link the words that name things of which the table knows: its own rows, those that they point at, and ids."""

from collections.abc import Iterator
from dataclasses import replace

from tedder.message.tokens import Tokens
from tedder.message.word_classes import GRAMMAR
from tedder.query.columns import column_of
from tedder.query.planner.field_links import PART_OF_NAME, SYNONYM, header_cost
from tedder.query.planner.link import LESS_LIKELY, SLIGHT, UNLIKELY, Link
from tedder.query.planner.profile import Profile, is_quantity
from tedder.query.planner.vocabulary import TRADING
from tedder.query.tree import ROW, Column
from tedder.tables.labels import full_name, holds_people, is_keyish, label_fields, nouns_of, stem_words
from tedder.tables.schema import Route, is_related, routes_of, schema_of, table_at
from tedder.tables.table import Field, Path, Table
from tedder.text.word_forms import are_related, singular

EACH_STEP = 0.03
UNMENTIONED = 0.12
_TIES = frozenset("of for in about the all each every a an these those any".split())
_PARTS_OF_NAMES = {"first name": 0, "given name": 0, "forename": 0, "last name": 1, "family name": 1, "surname": 1}
EVERY_FIELD = "every field"
_EVERYTHING = frozenset("everything information info details".split())
_OWNING = frozenset("its their his her".split())


def entity_links(tokens: Tokens, profile: Profile) -> list[Link]:
    table, routes = profile.table, routes_of(profile.table)
    links = [*_by_id(tokens, profile)]
    if is_related(table):
        links += [replace(each, role="rows", sense="named") for each in _naming(tokens, table.base, _alias(table))]
        if any(map(is_quantity, profile.amounts)) and routes:
            places = (n for n, word in enumerate(tokens.words) if word in TRADING)
            links += [Link(n, n + 1, "rows", SYNONYM + SLIGHT, anchors=True) for n in places]
    for route in routes.values():
        roles = route.link.role
        for each in _naming(tokens, route.target, roles):
            is_by_role = any(header_cost(word, role) is not None for word in tokens.words for role in roles)
            cost = (
                each.cost
                + EACH_STEP * len(route.path)
                + (0 if is_by_role else _detour(route, table) + SLIGHT * 2 * bool(roles))
            )
            links.append(replace(each, cost=cost, column=Column(ROW, path=route.path), is_entity=True))
    whole = {nouns_of(each) for each in schema_of(table).tables}
    own = (nouns_of(table_at(table, link.column.path if link.column else ()).base) for link in links)
    words = ((singular(tokens.of(link).lower()),) for link in links)
    is_anothers = (word in whole and word != nouns and word[0] in nouns for word, nouns in zip(words, own, strict=True))
    return [replace(it, cost=it.cost + UNLIKELY) if other else it for it, other in zip(links, is_anothers, strict=True)]


def _alias(table: Table) -> tuple[str, ...]:
    """People whose key is a player id are players."""
    links = (each for each in schema_of(table).links if each.target is table.base)
    return next((each.role for each in links if each.role and each.role == stem_words(each.key)), ())


def _naming(tokens: Tokens, table: Table, roles: tuple[str, ...]) -> Iterator[Link]:
    """Runs of words from the table's name, or from the link's. Of a name, the last word is the one that counts."""
    nouns = nouns_of(table)
    for start in range(len(tokens)):
        found: dict[str, float] = {}
        for end in range(start + 1, len(tokens) + 1):
            word = tokens.words[end - 1]
            costs = [
                (cost, it) for it in (*nouns, *roles) if it not in found and (cost := _noun_cost(word, it)) is not None
            ]
            if not costs or (word in GRAMMAR and not found) or "," in (tokens.gap(end - 1) if found else ""):
                break
            found[min(costs)[1]] = min(costs)[0]
            if all(it in found for it in nouns) or (roles and all(it in found or it in GRAMMAR for it in roles)):
                lacking = 0.0
            else:
                lacking = 0.15 if nouns[-1:] and nouns[-1] in found else PART_OF_NAME + 0.1
            if max(found.values()) <= SYNONYM:
                yield Link(start, end, "field", max(found.values()) + lacking, anchors=True)
        if singular(tokens.words[start]) == "".join(nouns) and len(nouns) > 1:
            yield Link(start, start + 1, "field", anchors=True)
        elif singular(tokens.words[start]) == "person" and holds_people(table):
            yield Link(start, start + 1, "field", PART_OF_NAME, anchors=True)


def _noun_cost(word: str, noun: str) -> float | None:
    """Artworks are works."""
    is_its_end = len(singular(word)) > 3 and len(noun) > len(singular(word)) + 2 and noun.endswith(singular(word))
    cost = SYNONYM if is_its_end and word not in GRAMMAR else header_cost(word, noun)
    return SYNONYM if cost is None and word.endswith("s") and word not in GRAMMAR and are_related(word, noun) else cost


def _detour(route: Route, table: Table) -> float:
    """A manager is an employee too, but is not meant by that word."""
    shortest = min(len(each.path) for each in routes_of(table).values() if each.target is route.target)
    passes_itself = any(link.table is link.target for link in route.links)
    guessed = SYNONYM * sum(link.basis == "guess" for link in route.links)
    return guessed + (UNLIKELY if passes_itself else LESS_LIKELY if len(route.path) > shortest else 0.0)


def _by_id(tokens: Tokens, profile: Profile) -> Iterator[Link]:
    """Where an order's number stands in several rows, those rows are its lines, and "orders" are the numbers."""
    linked = {route.link.field for route in routes_of(profile.table).values()}
    for field in (each for each in profile.fields if not each.path and each not in linked and is_keyish(each)):
        words = stem_words(field)
        if len(words) == 1 and profile.variety(field) < 1 and profile.table.layout in ("table", "json"):
            places = (n for n, word in enumerate(tokens.words) if singular(word) == words[0])
            yield from (Link(n, n + 1, "field", column=column_of(field), anchors=True, is_entity=True) for n in places)


def name_links(tokens: Tokens, profile: Profile) -> list[Link]:
    return list(_names(tokens, profile))


def _names(tokens: Tokens, profile: Profile) -> Iterator[Link]:
    """A row's name, whatever the fields that hold it are called."""
    for start, word in enumerate(map(singular, tokens.words)):
        phrase = f"{word} name" if "name" in map(singular, tokens.words[start + 1 : start + 4]) else word
        for path in ((), *routes_of(profile.table)) if phrase in _PARTS_OF_NAMES else ():
            for field in full_name(table_at(profile.table, path).base.fields)[_PARTS_OF_NAMES[phrase] :][:1]:
                end = start + 1 + (singular(tokens.at(start + 1)) == "name")
                yield Link(start, end, "field", column=Column(field.name, path=path), anchors=True)
    for start in (n for n, word in enumerate(tokens.words) if word in _EVERYTHING):
        columns = (Column(ROW, path=path) for path in ((), *routes_of(profile.table)))
        yield from (Link(start, start + 1, "field", SYNONYM, dimension=EVERY_FIELD, column=each) for each in columns)
    for start in (n for n, word in enumerate(tokens.words) if singular(word) == "name"):
        for path in ((), *routes_of(profile.table)):
            labels = label_fields(table_at(profile.table, path).base)
            if labels and labels[0].kind == "text" and (len(labels) > 1 or is_related(profile.table)):
                column = Column(ROW if len(labels) > 1 else labels[0].name, path=path)
                yield Link(start - (tokens.at(start - 1) == "full"), start + 1, "field", SLIGHT, column=column)


def with_owners(links: list[Link], tokens: Tokens, profile: Profile) -> list[Link]:
    """Charge each field and value for lying in another table than the one that the question speaks of there."""
    routes = routes_of(profile.table)
    naming = [
        it
        for it in links
        if it.is_entity or (is_related(profile.table) and it.role == "rows" and it.anchors and not it.cost)
    ]
    spans = {(link.start, link.end) for link in naming if link.cost <= SYNONYM + 0.1}
    pointing = {route.link.field for route in routes.values()}
    links = [
        link
        for link in links
        if link in naming or (link.start, link.end) not in spans or not _yields_to_entity(link, pointing, profile)
    ]
    if not routes:
        return links
    mentions = _mentions(links)
    named = {path for _, path in mentions}

    def charged(link: Link) -> Link:
        if link.is_entity or not link.column or link.column.formula or link.role not in ("field", "condition"):
            return link
        path, owners = link.column.path, _owners(link, mentions, links, tokens)
        cost = 0.0 if path in named or (not path and not named) else UNMENTIONED
        if path and path not in named:
            cost += UNLIKELY * (link.sense == "part" and link.role == "condition" and link.cost > 0.55)
            cost += EACH_STEP * len(path) + _detour(routes[path], profile.table)
        rivals = (each for each in links if each.start <= link.start < each.end and each.role == link.role)
        is_anothers = any(
            not it.is_entity and it.column and it.column.path in owners and it.cost < link.cost + 0.7 for it in rivals
        )
        return replace(link, cost=link.cost + cost + (UNLIKELY if is_anothers and path not in owners else 0))

    return list(map(charged, links))


def _yields_to_entity(link: Link, pointing: set[Field], profile: Profile) -> bool:
    if link.role == "rows":
        return not is_related(profile.table)
    if link.role != "field" or not link.column:
        return False
    own = profile.field(link.column).origin
    return link.cost > 0 or own in pointing or own in label_fields(table_at(profile.table, link.column.path).base)


def _mentions(links: list[Link]) -> list[tuple[Link, Path]]:
    """The likeliest table for each word that names one."""
    naming = [each for each in links if (each.is_entity and each.column) or (each.role == "rows" and each.anchors)]
    return [
        (link, link.column.path if link.column else ())
        for link in naming
        if all(it.cost > link.cost - 0.15 for it in naming if it.start < link.end and link.start < it.end)
    ]


def _owners(link: Link, mentions: list[tuple[Link, Path]], links: list[Link], tokens: Tokens) -> set[Path]:
    """The tables of which the field or value is said: as in "singer name", "names of singers", "singers whose name"."""
    others = [pair for pair in mentions if pair[0].end <= link.start or pair[0].start >= link.end]
    if inside := {path for each, path in mentions if link.start <= each.start and each.end < link.end}:
        return inside
    reach = link.start - (link.role == "condition" and tokens.at(link.start - 1) in ("to", "by"))
    adjacent = [pair for pair in others if pair[0].end == reach and "," not in tokens.gap(link.start)]
    if before := {path for each, path in adjacent if path or reach == link.start}:
        return before
    listed = {
        n
        for each in links
        if each.role in ("field", "and", "sum", "mean", "most", "commonest", "top", "end", "number")
        for n in range(each.start, each.end)
    }
    described = listed | {
        n for each in links if each.role in ("condition", "distinct") for n in range(each.start, each.end)
    }
    counts = [each for each in links if each.role == "count" and each.start >= link.end]
    counted = {n for it in counts for n in range(it.start, it.end + 1)}
    others, described = [pair for pair in others if pair[0].start not in counted], described | counted
    for each, _ in sorted((pair for pair in others if pair[0].start >= link.end), key=lambda pair: pair[0].start)[:1]:
        between = range(link.end, each.start)
        is_tied = link.role == "condition" and not between
        is_tied |= bool({"of", "for", "about"} & {tokens.at(n) for n in between}) and link.role == "field"
        if is_tied and all(n in described or tokens.at(n) in _TIES for n in between):
            return {path for other, path in others if other.start == each.start}
    earlier = [pair for pair in others if pair[0].end <= link.start]
    if not earlier or link.role == "condition" or tokens.at(link.start - 1) == "by":
        return set()
    is_of_the_first = tokens.sentence_at(link.start) or not _OWNING.isdisjoint(tokens.words[: link.start])
    start = (min if is_of_the_first else max)(each.start for each, _ in earlier)
    return {path for each, path in earlier if each.start == start}


def mentioned_paths(links: list[Link]) -> set[Path]:
    return {path for _, path in _mentions(links)}

"""Link words to a table's fields."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from tedder.message.operators import OPERATORS
from tedder.message.tokens import Tokens
from tedder.message.word_classes import GRAMMAR
from tedder.query.columns import column_of
from tedder.query.planner.link import LESS_LIKELY, SLIGHT, UNLIKELY, Link
from tedder.query.planner.profile import Profile, is_called, is_unit, unit_of
from tedder.query.planner.vocabulary import (
    AFTER_HEADER,
    DIMENSION_NAMES,
    DIRECTIONS,
    ENDINGS,
    HEADER_VERBS,
    MONEY,
    MONEY_NAMES,
    SAME_NAMES,
    TRADING,
    UNFINISHED,
    UNITS,
)
from tedder.query.tree import Comparison, Condition, Part
from tedder.tables.labels import is_short_for, nouns_of
from tedder.tables.schema import table_at
from tedder.tables.table import Field
from tedder.text.english import MONTH_NAMES
from tedder.text.word_forms import are_related, is_doer, is_plural, name_words, root, singular

RELATED = 0.2
SYNONYM = 0.25
PART_OF_NAME = 0.3
CUE = 0.4
_NO_FIELDS = [phrase.split() for phrase in ("many times", "of times", "what %", "what percent", "what percentage")]
_JOINERS = ("of", "the", "in", "a", "was", "is")
_NEGATIONS = frozenset(["no", "not", "non", "never", "without"])
_SWITCHES = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_SIGNS: dict[str, Comparison] = {"negative": "<", "positive": ">"}
_PARTS: dict[str, tuple[Part, ...]] = {
    "date": ("date",),
    "day": ("date",),
    "night": ("date",),
    "year": ("year",),
    "quarter": ("quarter",),
    "month": ("year and month", "month"),
    "calendar month": ("month",),
    "month of the year": ("month",),
    "weekday": ("weekday",),
    "day of the week": ("weekday",),
    "day of week": ("weekday",),
    "hour": ("hour",),
    "hour of the day": ("hour",),
    "time of day": ("time",),
}


def field_links(tokens: Tokens, profile: Profile) -> list[Link]:
    links = [link for field in profile.fields for link in _named(tokens, field, profile)]
    links = [link for link in links if tokens.words[link.start - 1 : link.end] not in _NO_FIELDS]
    links += [longer for link in links if (longer := _with_next_word(tokens, link))]
    links += [longer for link in links if (longer := _with_the_word_date(tokens, link, profile))]
    exact = {(link.start, link.end) for link in links if not link.cost}
    links = [
        replace(link, cost=link.cost + UNLIKELY / 2) if link.cost > 0 and (link.start, link.end) in exact else link
        for link in links
    ]
    links = [_unless_shared(link, links, tokens, profile) for link in links]
    named = {n for link in links if not link.cost for n in range(link.start, link.end)}
    links += [link for field in profile.fields for link in _cued(tokens, field, profile) if link.start not in named]
    said = {profile.field(link.column) for link in links if link.cost < CUE}
    links += [
        link for link in _date_parts(tokens, profile, said) if link.start not in named or link.end > link.start + 1
    ]
    links += [*_opposites(tokens, profile), *_unfinished(tokens, profile)]
    return links + [switch for link in links if link.role == "field" for switch in _switched(tokens, link, profile)]


def _unless_shared(link: Link, links: list[Link], tokens: Tokens, profile: Profile) -> Link:
    """With home goals and away goals, "goals" may be both together."""
    sharing = {each.column for each in links if (each.start, each.end, each.cost) == (link.start, link.end, link.cost)}
    own = profile.field(link.column)
    if (
        link.cost
        and len(sharing) > 1
        and profile.is_amount(own)
        and name_words(own.name)[-1] == tokens.at(link.end - 1) != singular(tokens.at(link.end - 1))
    ):
        return replace(link, doubt=f'"{tokens.of(link)}" may mean more than {own.name}')
    return link


def _with_next_word(tokens: Tokens, link: Link) -> Link | None:
    return (
        replace(link, end=link.end + 1, cost=link.cost + 0.15)
        if singular(tokens.at(link.end)) in AFTER_HEADER
        else None
    )


def _with_the_word_date(tokens: Tokens, link: Link, profile: Profile) -> Link | None:
    """The "date created" is that field, with its time of day."""
    if profile.field(link.column).kind != "date" or not {"per", "each", "by", "which"}.isdisjoint(tokens.words):
        return None
    if singular(tokens.at(link.end)) == "date":
        return replace(link, end=link.end + 1, cost=link.cost + SLIGHT / 2)
    return (
        replace(link, start=link.start - 1, cost=link.cost + SLIGHT / 2)
        if tokens.at(link.start - 1) == "date"
        else None
    )


def is_row_time(field: Field, profile: Profile) -> bool:
    """An order's own date is the "order date"."""
    nouns = {*nouns_of(table_at(profile.table, field.path)), *profile.title_words, "created", "pickup"}
    return any(are_related(word, noun) for word in name_words(field.name) for noun in nouns)


def _has_the_rows_name(field: Field, profile: Profile) -> bool:
    return not set(nouns_of(profile.table.base)[-1:]).isdisjoint(map(singular, name_words(field.name)))


def date_cost(field: Field, rank: int, profile: Profile) -> float:
    """Of taking a date that the question does not name for this one. ``rank`` is its place among the dates."""
    own = [each for each in profile.dates if not each.path and _has_the_rows_name(each, profile)]
    if len(own) == 1 and field.kind == "date":
        return 0.0 if field is own[0] else LESS_LIKELY
    if not rank:
        return 0.0
    first = (profile.dates or profile.years or [field])[0]
    return LESS_LIKELY if field.kind == "date" and (is_row_time(first, profile) or field.path != first.path) else 0.05


def is_deed_of(word: str, header: str) -> bool:
    """Where there is an inspector, "inspections" are the rows."""
    is_noun = is_plural(word) or word.endswith(("ion", "ment"))
    return is_noun and is_doer(header) and not is_doer(word) and are_related(word, header)


@lru_cache(maxsize=100_000)
def header_cost(word: str, header: str) -> float | None:
    """The cost of taking a question's word for a header's."""
    if singular(word) == singular(header):
        return 0.0
    if word not in GRAMMAR and singular(word) in DIRECTIONS.get(header, ()):
        return SYNONYM
    if word in ("ids", "id") and header in ("id", "identifier"):
        return 0.0
    if word in GRAMMAR or word == "no" or header in GRAMMAR or not word.isalpha():
        return None
    if are_related(word, header):
        return None if is_deed_of(word, header) else RELATED
    if singular(header) in SAME_NAMES.get(singular(word), ()):
        return SYNONYM
    if header == word[:3] and word.capitalize() in MONTH_NAMES:
        return 0.0
    is_start = len(header) >= 3 and word.startswith(header) and len(word) >= len(header) + 3
    return CUE + SYNONYM if is_start else CUE if not word.startswith(header) and is_short_for(header, word) else None


def _named(tokens: Tokens, field: Field, profile: Profile) -> Iterator[Link]:
    """Runs of words that are in the field's name, in any order."""
    names = name_words(field.name)
    if profile.table.layout in ("prose", "log") and field.named_by == "text" and names[1:] and names[-1].isdecimal():
        names = names[:-1]  # The number only tells it from another of that name, which it may as well be.
    needed = {name for name in names if name not in GRAMMAR and not is_unit(name, names)} or set(names)
    own = nouns_of(table_at(profile.table, field.path))
    implied = {name for name in needed if any(is_short_for(singular(name), noun) for noun in own)}
    needed = needed - implied or needed  # Among customers, "customer name" is the name.
    for start in range(len(tokens)):
        found: dict[str, float] = {}
        for end in range(start + 1, len(tokens) + 1):
            word = tokens.words[end - 1]
            if not found and (
                (word == "no" and len(names) > 1 and names[0] != word)
                or (field.kind == "date" and is_doer(word) and singular(word) not in names)
            ):
                break
            costs = [(cost, n) for n in names if n not in found and (cost := header_cost(word, n)) is not None]
            if tokens.at(end - 2) in ("who", "that"):  # Here "supplies" is a verb.
                costs += [(RELATED, n) for n in names if n not in found and is_deed_of(word, n)]
            pair = tokens.words[max(start, end - 2) : end]
            costs += [(RELATED, n) for n in names if n not in found and len(pair) == 2 and _is_run_together(pair, n)]
            if costs:
                found[min(costs)[1]] = min(costs)[0]
                if link := _name_link(tokens, Link(start, end, "field"), field, found, needed, profile):
                    yield link
            elif end < len(tokens) and any(_is_run_together(tokens.words[end - 1 : end + 1], n) for n in names):
                continue
            elif not found or word not in _JOINERS:
                break
        if stop := _spelt_as_one(tokens, start, field):
            yield Link(start, stop, "field", column=column_of(field), anchors=True)


def _spelt_as_one(tokens: Tokens, start: int, field: Field) -> int | None:
    """The end of some words that a header writes as one, as in "firstname", "Fname" and "MPG"."""
    names, one = name_words(field.name), tokens.at(start)
    joined, initials = "".join(names), "".join(word[0] for word in tokens.words[start:])
    if one in GRAMMAR:
        return None
    if len(joined) > 2 and field.name.isupper() and initials.startswith(joined):
        return start + len(joined)
    heads = [joined.removeprefix(each) for each in (one, one[0]) if joined.startswith(each)]
    if singular(tokens.at(start + 1)) in filter(None, heads):
        return start + 2
    is_listed = tokens.at(start + 1) == "and" and singular(tokens.at(start + 3)) in filter(None, heads)
    return start + 1 if is_listed or (one == joined and len(names) > 1) else None


def _is_run_together(words: list[str], header: str) -> bool:
    """As "tail numbers" is in "tailnum"."""
    return len(header) >= len(words[0]) + 2 and "".join(words).startswith(header) and words[1] not in GRAMMAR


def _name_link(
    tokens: Tokens, span: Link, field: Field, found: dict[str, float], needed: set[str], profile: Profile
) -> Link | None:
    words = tokens.words[span.start : span.end]
    lacking = needed - found.keys()
    # In "first and last name", the name is the first's too.
    is_listed = tokens.at(span.end) in ("and", "or") or "," in tokens.gap(span.end)
    if is_listed and lacking and needed & found.keys():
        lacking = {
            it
            for it in lacking
            if all(header_cost(word, it) != 0 for word in tokens.words[span.end + 1 : span.end + 4])
        }
    # In "the name and year of the song", both are the song's.
    owners = {singular(tokens.at(n)) for n in range(span.end, len(tokens)) if tokens.before(n) in ("of", "for")}
    is_owned = bool(lacking) and lacking <= owners and name_words(field.name)[-1] in found
    # In "which country do we ship to", both words are the ship country's.
    elsewhere = [*tokens.words[: span.start], *tokens.words[span.end :]]
    is_scattered = bool(lacking) and all(any(root(word) == root(it) for word in elsewhere) for it in lacking)
    lacking = set() if is_owned or is_scattered else lacking
    is_vague = all(word in GRAMMAR or (word,) in OPERATORS or word.isdecimal() for word in words)
    nouns = ("rate", "share", "range", "count" if tokens.at(span.start - 1) in GRAMMAR | {""} else "")
    is_its_noun = words[-1] in nouns and words[-1] == name_words(field.name)[-1]
    if is_vague and lacking and not is_its_noun and not any(word.isdecimal() for word in words):
        return None
    cost = max(found.values()) + PART_OF_NAME * bool(lacking) + 0.1 * len(lacking) / max(1, len(needed))
    cost += (-SLIGHT if is_owned else SLIGHT * is_scattered) + LESS_LIKELY * _is_mere_modifier(words, field, lacking)
    cost += 0.5 * all(word in GRAMMAR for word in words) + 0.1 * is_vague
    if (profile.is_flag(field) and max(found.values()) >= SYNONYM) or (lacking and field.named_by == "nothing"):
        return None
    doubt = None
    is_loose = field.named_by == "header" or max(found.values()) > 0 or all(name.endswith("ed") for name in found)
    turns_it = lacking & _NEGATIONS or (lacking and profile.is_flag(field) and is_loose)
    is_only_a_prefix = max(found.values()) > CUE and (len(found) < 2 or lacking)
    if turns_it or is_only_a_prefix or len(lacking) > 2 * len(found):
        doubt = f'"{tokens.of(span)}" may not mean the field {field.name}'
    return Link(
        span.start,
        span.end,
        "field",
        cost + UNLIKELY * bool(turns_it),
        doubt,
        column=column_of(field),
        anchors=not is_vague,
    )


def _is_mere_modifier(words: list[str], field: Field, lacking: set[str]) -> bool:
    """Units are no "unit price"."""
    names = name_words(field.name)
    return (
        len(words) == 1
        and names[-1] in lacking
        and is_plural(words[0])
        and words[0] not in names
        and field.kind == "number"
    )


def _cued(tokens: Tokens, field: Field, profile: Profile) -> Iterator[Link]:
    """By a word that stands beside its values, by its unit, or by its name before it got one."""
    unit, sense = unit_of(field), ("cue" if profile.table.layout != "log" else "")
    cues = [cue for cue in field.cues if cue not in GRAMMAR]
    if profile.is_flag(field):
        return
    verbs = {root(verb) for name in name_words(field.name) for verb in HEADER_VERBS.get(singular(name), ())}
    verbs = verbs - set(map(root, TRADING)) if field.kind != "number" else verbs
    for start, word in enumerate(tokens.words):
        if word in GRAMMAR:
            continue
        if root(word) in verbs or any(are_related(word, verb) for verb in verbs & {"won", "spent"}):
            yield Link(
                start,
                start + 1 + (tokens.at(start + 1) in ("up", "off")),
                "field",
                RELATED if word in TRADING else CUE,
                sense="verb",
                column=column_of(field),
            )
        elif unit and UNITS.get(singular(word)) == unit and unit[0] != "percent":
            yield Link(start, start + 1, "field", PART_OF_NAME, sense="unit", column=column_of(field))
        elif unit and (singular(word) in MONEY_NAMES if unit[0] in MONEY else DIMENSION_NAMES.get(word) == unit[0]):
            yield Link(start, start + 1, "field", PART_OF_NAME, column=column_of(field))
        elif any(header_cost(word, cue) in (0.0, RELATED, SYNONYM) for cue in cues):
            is_who = field.name == "person" and is_doer(word)
            yield Link(
                start, start + 1, "field", CUE, sense=sense * (not is_who), column=column_of(field), anchors=True
            )
        for name in map(name_words, [*field.aliases, *(cue for cue in cues if " " in cue)]):
            if tuple(tokens.words[start : start + len(name)]) == name:
                yield Link(start, start + len(name), "field", column=column_of(field), anchors=True)


def _date_parts(tokens: Tokens, profile: Profile, named: set[Field]) -> Iterator[Link]:
    words = list(map(singular, tokens.words))
    for phrase, parts in _PARTS.items():
        length = len(phrase.split())
        for start in (n for n in range(len(words)) if words[n : n + length] == phrase.split()):
            for rank, field in enumerate(profile.dates):
                for part in parts if parts[0] not in ("hour", "time") or field.precision == "second" else ():
                    cost = (
                        0.1
                        + (0.0 if field in named else max(0.1 * bool(rank), date_cost(field, rank, profile)))
                        + 0.1 * (part != parts[0])
                    )
                    yield Link(start, start + length, "field", cost, sense="part", column=column_of(field, part))
    for start in (n for n, word in enumerate(words) if word in ("year", "date") and not profile.dates):
        for field in profile.years:
            yield Link(start, start + 1, "field", PART_OF_NAME, column=column_of(field))


def _opposites(tokens: Tokens, profile: Profile) -> Iterator[Link]:
    """The word "unpaid" denies a flag called paid, and "unassigned" asks for a missing assignee."""
    for start, word in enumerate(tokens.words):
        denied = [word.removeprefix(prefix) for prefix in ("un", "in", "non") if word.startswith(prefix)]
        for field in profile.fields if denied else ():
            names = [name for name in name_words(field.name) if name not in GRAMMAR | {"date", "time"}]
            if len(names) == 1 and any(len(other) > 3 and are_related(other, names[0]) for other in denied):
                column, is_flag = column_of(field), profile.is_flag(field)
                condition = Condition("=", column, (0.0,)) if is_flag else Condition("missing", column)
                if is_flag or word.startswith("un"):
                    yield Link(
                        start,
                        start + 1,
                        "condition",
                        SYNONYM,
                        None,
                        "flag" if is_flag else "",
                        column=column,
                        condition=condition,
                        anchors=True,
                    )


def _unfinished(tokens: Tokens, profile: Profile) -> Iterator[Link]:
    """What is open or active has no date of its end yet."""
    ends = [each for each in profile.dates if is_called(each, ENDINGS) and not profile.is_full(each)]
    for start in (n for n, word in enumerate(tokens.words) if word in UNFINISHED):
        for field in ends:
            condition = Condition("missing", column_of(field))
            doubt = f'"{tokens.words[start]}" was taken to mean that {field.name} is empty'
            cost = LESS_LIKELY + SLIGHT * len(field.path)
            yield Link(
                start, start + 1, "condition", cost, doubt, column=condition.column, condition=condition, anchors=True
            )


def _switched(tokens: Tokens, link: Link, profile: Profile) -> Iterator[Link]:
    """A field with a word for its value, as in "paid is false" and "a negative balance"."""
    if (sign := _SIGNS.get(tokens.at(link.start - 1))) and profile.field(link.column).kind == "number":
        condition = Condition(sign, link.column, (0.0,))
        yield replace(link, start=link.start - 1, role="condition", sense="named", condition=condition)
    end = link.end + (tokens.at(link.end) in ("is", "was", "=", "as"))
    if tokens.at(end) in _SWITCHES and profile.field(link.column).kind == "flag":
        condition = Condition("=", link.column, (_SWITCHES[tokens.at(end)],))
        yield Link(link.start, end + 1, "condition", link.cost, column=link.column, condition=condition, anchors=True)

"""Link words to a table's fields."""

from collections.abc import Iterator
from dataclasses import replace

from tedder.query.planner.link import UNLIKELY, Link
from tedder.query.planner.operators import OPERATORS
from tedder.query.planner.profile import Profile, column_of, is_unit, unit_of
from tedder.query.planner.tokens import Wording
from tedder.query.planner.vocabulary import (
    ABBREVIATIONS,
    AFTER_HEADER,
    DIMENSION_NAMES,
    DIRECTIONS,
    GRAMMAR,
    HEADER_VERBS,
    MONEY,
    MONEY_NAMES,
    OPPOSITES,
    SAME_NAMES,
    UNITS,
)
from tedder.query.tree import Column, Comparison, Condition, Part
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


def field_links(wording: Wording, profile: Profile) -> list[Link]:
    links = [link for field in profile.fields for link in _named(wording, field, profile)]
    links = [link for link in links if wording.words[link.start - 1 : link.end] not in _NO_FIELDS]
    links += [longer for link in links if (longer := _with_next_word(wording, link))]
    exact = {(link.start, link.end) for link in links if not link.cost}
    links = [
        replace(link, cost=link.cost + UNLIKELY / 2) if link.cost and (link.start, link.end) in exact else link
        for link in links
    ]
    links = [_unless_shared(link, links, wording, profile) for link in links]
    named = {n for link in links if not link.cost for n in range(link.start, link.end)}
    links += [link for field in profile.fields for link in _cued(wording, field, profile) if link.start not in named]
    links += [link for link in _date_parts(wording, profile) if link.start not in named or link.end > link.start + 1]
    links += _opposites(wording, profile)
    return links + [switch for link in links if link.role == "field" for switch in _switched(wording, link, profile)]


def _unless_shared(link: Link, links: list[Link], wording: Wording, profile: Profile) -> Link:
    """With home goals and away goals, "goals" may be both together."""
    sharing = {each.column for each in links if (each.start, each.end, each.cost) == (link.start, link.end, link.cost)}
    own = profile.field(link.column)
    if (
        link.cost
        and len(sharing) > 1
        and own in profile.amounts
        and name_words(own.name)[-1] == wording.at(link.end - 1) != singular(wording.at(link.end - 1))
    ):
        return replace(link, doubt=f'"{wording.of(link)}" may mean more than {own.name}')
    return link


def _with_next_word(wording: Wording, link: Link) -> Link | None:
    idle = AFTER_HEADER[""] | AFTER_HEADER.get(singular(wording.at(link.end - 1)), frozenset())
    is_idle = singular(wording.at(link.end)) in idle
    is_medal = is_idle and singular(wording.at(link.end)) not in AFTER_HEADER[""]
    return replace(link, end=link.end + 1, cost=link.cost + 0.15 * (not is_medal)) if is_idle else None


def is_deed_of(word: str, header: str) -> bool:
    """Where there is an inspector, "inspections" are the rows."""
    is_noun = is_plural(word) or word.endswith(("ion", "ment"))
    return is_noun and is_doer(header) and not is_doer(word) and are_related(word, header)


def header_cost(word: str, header: str) -> float | None:
    """The cost of taking a question's word for a header's."""
    if singular(word) == singular(header):
        return 0.0
    if word not in GRAMMAR and singular(word) in DIRECTIONS.get(header, ()):
        return SYNONYM
    if word in GRAMMAR or word == "no" or header in GRAMMAR or not word.isalpha():
        return None
    if are_related(word, header):
        return None if is_deed_of(word, header) else RELATED
    if singular(header) in SAME_NAMES.get(singular(word), ()):
        return SYNONYM
    if header in ABBREVIATIONS and word.startswith(header):
        return SYNONYM
    if header == word[:3] and word.capitalize() in MONTH_NAMES:
        return 0.0
    is_short_for = len(header) >= 3 and word.startswith(header) and len(word) >= len(header) + 3
    return CUE + SYNONYM if is_short_for else None


def _named(wording: Wording, field: Field, profile: Profile) -> Iterator[Link]:
    """Runs of words that are in the field's name, in any order."""
    names = name_words(field.name)
    if profile.table.layout in ("prose", "log") and field.named_by == "text" and names[1:] and names[-1].isdecimal():
        names = names[:-1]  # The number only tells it from another of that name, which it may as well be.
    needed = {name for name in names if name not in GRAMMAR and not is_unit(name, names)} or set(names)
    for start in range(len(wording)):
        found: dict[str, float] = {}
        for end in range(start + 1, len(wording) + 1):
            word = wording.words[end - 1]
            costs = [(cost, n) for n in names if n not in found and (cost := header_cost(word, n)) is not None]
            pair = wording.words[max(start, end - 2) : end]
            costs += [(RELATED, n) for n in names if n not in found and len(pair) == 2 and _is_run_together(pair, n)]
            if costs:
                found[min(costs)[1]] = min(costs)[0]
                if link := _name_link(wording, Link(start, end, "field"), field, found, needed, profile):
                    yield link
            elif end < len(wording) and any(_is_run_together(wording.words[end - 1 : end + 1], n) for n in names):
                continue
            elif not found or word not in _JOINERS:
                break
        if wording.words[start] == "".join(names) and len(names) > 1:
            yield Link(start, start + 1, "field", column=column_of(field), anchors=True)


def _is_run_together(words: list[str], header: str) -> bool:
    """As "tail numbers" is in "tailnum"."""
    return len(header) >= len(words[0]) + 2 and "".join(words).startswith(header) and words[1] not in GRAMMAR


def _name_link(
    wording: Wording, span: Link, field: Field, found: dict[str, float], needed: set[str], profile: Profile
) -> Link | None:
    words = wording.words[span.start : span.end]
    lacking = needed - found.keys()
    is_vague = all(word in GRAMMAR or (word,) in OPERATORS or word.isdecimal() for word in words)
    if is_vague and lacking and not any(word.isdecimal() for word in words):
        return None
    cost = max(found.values()) + PART_OF_NAME * bool(lacking) + 0.1 * len(lacking) / max(1, len(needed))
    cost += 0.5 * all(word in GRAMMAR for word in words) + 0.1 * is_vague
    if (profile.is_flag(field) and max(found.values()) >= SYNONYM) or (lacking and field.named_by == "nothing"):
        return None
    doubt = None
    is_loose = field.named_by == "header" or max(found.values()) > 0 or all(name.endswith("ed") for name in found)
    turns_it = lacking & _NEGATIONS or (lacking and profile.is_flag(field) and is_loose)
    is_only_a_prefix = max(found.values()) > CUE and (len(found) < 2 or lacking)
    if turns_it or is_only_a_prefix or len(lacking) > 2 * len(found):
        doubt = f'"{wording.of(span)}" may not mean the field {field.name}'
    return Link(
        span.start,
        span.end,
        "field",
        cost + UNLIKELY * bool(turns_it),
        doubt,
        column=column_of(field),
        anchors=not is_vague,
    )


def _cued(wording: Wording, field: Field, profile: Profile) -> Iterator[Link]:
    """By a word that stands beside its values, by its unit, or by its name before it got one."""
    unit, sense = unit_of(field), ("cue" if profile.table.layout != "log" else "")
    cues = [cue for cue in field.cues if cue not in GRAMMAR]
    if profile.is_flag(field):
        return
    verbs = {root(verb) for name in name_words(field.name) for verb in HEADER_VERBS.get(singular(name), ())}
    for start, word in enumerate(wording.words):
        if word in GRAMMAR:
            continue
        if root(word) in verbs or any(are_related(word, verb) for verb in verbs & {"won", "spent"}):
            yield Link(
                start,
                start + 1 + (wording.at(start + 1) in ("up", "off")),
                "field",
                CUE,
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
            if tuple(wording.words[start : start + len(name)]) == name:
                yield Link(start, start + len(name), "field", column=column_of(field), anchors=True)


def _date_parts(wording: Wording, profile: Profile) -> Iterator[Link]:
    words = list(map(singular, wording.words))
    for phrase, parts in _PARTS.items():
        length = len(phrase.split())
        for start in (n for n in range(len(words)) if words[n : n + length] == phrase.split()):
            for rank, field in enumerate(profile.dates):
                for part in parts if parts[0] not in ("hour", "time") or field.precision == "second" else ():
                    cost = 0.1 + 0.1 * bool(rank) + 0.1 * (part != parts[0])
                    yield Link(start, start + length, "field", cost, sense="part", column=Column(field.name, part))
    for start in (n for n, word in enumerate(words) if word in ("year", "date") and not profile.dates):
        for field in profile.years:
            yield Link(start, start + 1, "field", PART_OF_NAME, column=column_of(field))


def _opposites(wording: Wording, profile: Profile) -> Iterator[Link]:
    """The word "unpaid" denies a flag called paid, and "unassigned" asks for a missing assignee."""
    for start, word in enumerate(wording.words):
        denied = [*OPPOSITES.get(word, ())] + [
            word.removeprefix(prefix) for prefix in ("un", "in", "non") if word.startswith(prefix)
        ]
        for field in profile.fields if denied else ():
            names = [name for name in name_words(field.name) if name not in GRAMMAR]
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


def _switched(wording: Wording, link: Link, profile: Profile) -> Iterator[Link]:
    """A field with a word for its value, as in "paid is false" and "a negative balance"."""
    if (sign := _SIGNS.get(wording.at(link.start - 1))) and profile.field(link.column).kind == "number":
        condition = Condition(sign, link.column, (0.0,))
        yield replace(link, start=link.start - 1, role="condition", sense="named", condition=condition)
    end = link.end + (wording.at(link.end) in ("is", "was", "=", "as"))
    if wording.at(end) in _SWITCHES and profile.field(link.column).kind == "flag":
        condition = Condition("=", link.column, (_SWITCHES[wording.at(end)],))
        yield Link(link.start, end + 1, "condition", link.cost, column=link.column, condition=condition, anchors=True)

"""Link words to the text of the rows: a log's messages, the patterns of prose, and what a row mentions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tedder.query.filters import meeting
from tedder.query.planner.link import UNLIKELY, Link
from tedder.query.planner.operators import OPERATORS
from tedder.query.planner.profile import Profile, column_of
from tedder.query.planner.tokens import Wording
from tedder.query.planner.vocabulary import ARTICLES, AUXILIARIES, GRAMMAR, LIGHT, OUTCOMES, RESTATING, SAME_NAMES
from tedder.query.tree import Column, Condition, Test
from tedder.tables.table import MISSING, Integers, Mask
from tedder.tables.text_index import index_of
from tedder.text.word_forms import are_related, is_plural, root, singular

IN_TEXT = 0.4
LONGEST_PHRASE = 10
_DENIALS = ("no", "not", "never", "without")


def mention_links(wording: Wording, profile: Profile, general: list[Link], fields: list[Link]) -> Iterator[Link]:
    """A quoted phrase matches literally, wherever it stands. Other words do after "mention" and its like."""
    for (start, end), text in wording.quoted.items():
        named = [link for link in general if link.role == "mention" and link.end <= start]
        column = _searched(named[0], wording, profile, fields) if named else None
        tests: tuple[tuple[Test, float], ...] = (("says", 0.0), ("contains", 0.1))
        for test, cost in tests:
            condition = Condition(test, column, (text,))
            yield Link(start, end, "condition", cost + 0.3 * (not named), sense="text", condition=condition)
    for verb in (link for link in general if link.role == "mention"):
        column = _searched(verb, wording, profile, fields)
        for start, end in _objects(wording, verb.end):
            condition = Condition("mentions", column, (wording.spelt(start, end),))
            link = Link(start, end, "condition", 0.5 * bool(verb.sense), sense="text", condition=condition)
            yield link
            yield replace(link, cost=link.cost + 0.2, condition=replace(condition, test="mentions a form of"))


def _searched(verb: Link, wording: Wording, profile: Profile, fields: list[Link]) -> Column | None:
    """The field in "whose title mentions". Without one, the whole row is searched."""
    for link in (each for each in fields if each.end == verb.start and each.role == "field" and not each.sense):
        own = profile.field(link.column)
        names_rows = singular(wording.at(link.end - 1)) in profile.title_words or profile.table.layout == "log"
        names_rows |= wording.is_counted(link.start) or is_plural(wording.at(link.end - 1))
        if own.kind == "text" and link.cost < 0.2 and (not names_rows or wording.at(link.start - 1) == "whose"):
            return link.column
    return None


def _objects(wording: Wording, start: int) -> Iterator[tuple[int, int]]:
    """The runs of words that a verb takes, as in "mention fog, rain or high winds"."""
    while start < len(wording) and not any(first <= start < last for first, last in wording.quoted):
        start += wording.at(start) in ARTICLES | {"either", "both"}
        start += wording.at(start) in ("word", "phrase", "term")
        end = start
        while end < len(wording) and not _ends_phrase(wording, end) and (end == start or "," not in wording.gap(end)):
            end += 1
            yield from ([(start, end)] if not wording.is_glued(end) else [])
        if end == start or not (wording.at(end) in ("and", "or", "nor") or "," in wording.gap(end)):
            return
        start = end + (wording.at(end) in ("and", "or", "nor"))


def _ends_phrase(wording: Wording, position: int) -> bool:
    word = wording.words[position]
    return not wording.is_glued(position) and word in GRAMMAR | {
        "and",
        "or",
        "nor",
        "not",
        "before",
        "after",
        "since",
        "between",
        "per",
    }


def message_links(wording: Wording, profile: Profile) -> Iterator[Link]:
    """Phrases that stand in a field of running text. Only in a log are the words sure to be what is meant."""
    is_log = profile.table.layout == "log"
    for field in (each for each in profile.free_texts if not is_log or each.name == "message"):
        index = index_of(field)
        for start in range(len(wording)):
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(wording)) + 1):
                words = wording.words[start:end]
                if not len(index.holding(tuple(map(index.inflections, words)))):
                    break
                if wording.is_glued(end) or not (_could_filter(words) or wording.is_glued(end - 1)):
                    continue
                doubt = (
                    None if is_log else f'"{wording.typed(start, end)}" was only looked for as words of {field.name}'
                )
                condition = Condition("mentions", column_of(field), (wording.spelt(start, end),))
                link = Link(
                    start,
                    end,
                    "condition",
                    IN_TEXT + (0.0 if is_log else 0.9 if len(words) == 1 else 0.6),
                    doubt,
                    "text",
                    anchors=is_log,
                )
                as_asked = len(index.holding(tuple(map(index.spellings, words))))
                if as_asked:
                    yield replace(link, condition=condition)
                if as_asked < len(index.holding(tuple(map(index.inflections, words)))):
                    yield replace(link, cost=link.cost + 0.1, condition=replace(condition, test="mentions a form of"))


def _could_filter(words: list[str]) -> bool:
    if len(words) == 1:
        return words[0] not in GRAMMAR | RESTATING and (words[0],) not in OPERATORS
    return words[0] not in GRAMMAR and words[-1] not in GRAMMAR - {"up", "out", "in"}


def constant_links(wording: Wording, profile: Profile) -> Iterator[Link]:
    """A word that every record has names the records. One that only some have may pick those out."""
    constants = profile.table.constants
    for start, word in enumerate(wording.words):
        if word in GRAMMAR or not word.isalpha():
            continue
        own = [other for other in constants if root(other) == root(word)]
        cost = 0.0 if own else 0.25
        own = own or [o for o in constants if are_related(word, o) or singular(o) in SAME_NAMES.get(singular(word), ())]
        if not own:
            continue
        if max(constants[other] for other in own) >= profile.size:
            yield Link(start, start + 1, "rows", cost + 0.1, sense="named", anchors=True)
        elif word not in RESTATING and profile.table.layout == "prose":
            yield from _in_some_patterns(Link(start, start + 1, "rows", cost, anchors=True), own, wording, profile)


def _in_some_patterns(span: Link, own: list[str], wording: Wording, profile: Profile) -> Iterator[Link]:
    word = wording.words[span.start]
    condition = Condition("mentions", None, tuple(own))
    having = meeting(profile.table, [condition])[profile.table.units.fit]
    is_operator = (word,) in OPERATORS
    doubt = f'"{word}" is sometimes denied in the text' if _is_denied(own, profile) else None
    filtering = replace(span, role="condition", cost=span.cost + IN_TEXT + is_operator, condition=condition)
    # A phrasing has several words of its own. A word that comes and goes alone says something.
    counts = profile.table.constants
    is_verb_or_noun = (
        word in LIGHT
        or (wording.ends_phrase(span.start) and wording.at(span.start - 1) not in AUXILIARIES)
        or any(each.endswith("ed") for each in own)
    )
    is_alone = (
        not (is_verb_or_noun and wording.ends_phrase(span.start))
        and word not in LIGHT
        and sum(count == counts[own[0]] for count in counts.values()) < 2
    )
    if not having.all() and (is_alone or not _is_paraphrase(having, profile)):
        yield replace(filtering, doubt=doubt, sense="text")
        return
    is_subject = any(are_related(word, title) for title in profile.title_words)
    is_harmless = having.all() or word in LIGHT or root(word) not in OUTCOMES or is_subject
    yield replace(span, cost=span.cost + 0.2 + is_operator, sense="named")
    yield replace(filtering, cost=filtering.cost + UNLIKELY * is_harmless, doubt=doubt, sense="text")


def _is_paraphrase(having: Mask, profile: Profile) -> bool:
    """Whether the records with a word say the same things as those without it."""
    if having.mean() < 0.05 or len(profile.fields) - len(profile.dates) - len(profile.free_texts) < 2:
        return False
    for field in profile.fields:
        says = field.numbers == 1 if field.kind == "flag" else np.ones(len(field.values), np.bool_)
        filled = np.append(says, False)[field.codes[profile.table.units.fit]]
        if abs(filled[having].mean() - filled[~having].mean()) > 0.4:
            return False
        if (
            field.kind != "date"
            and len(field.values) <= 12
            and _goes_with(having, field.codes[profile.table.units.fit])
        ):
            return False
    return True


def _goes_with(having: Mask, codes: Integers) -> bool:
    """Whether a field's value tells which records have the word."""
    inside, outside = (set(np.unique(codes[side]).tolist()) - {MISSING} for side in (having, ~having))
    return bool(inside) and bool(outside) and len(having) > 30 and inside.isdisjoint(outside)


def _is_denied(words: list[str], profile: Profile) -> bool:
    index = index_of(profile.table.units)
    return bool(len(index.holding((_DENIALS, tuple(words)))))

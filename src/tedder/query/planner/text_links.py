"""Link words to the text of the rows: a log's messages, the patterns of prose, and what a row mentions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from tedder.message.operators import OPERATORS
from tedder.message.tokens import Tokens
from tedder.message.word_classes import ARTICLES, AUXILIARIES, GRAMMAR, LIGHT, RESTATING
from tedder.query.columns import column_of
from tedder.query.evaluator import meeting
from tedder.query.planner.link import UNLIKELY, Link
from tedder.query.planner.profile import Profile, is_called
from tedder.query.planner.vocabulary import OUTCOMES, SAME_NAMES
from tedder.query.tree import Column, Condition, Test
from tedder.tables.table import MISSING, Integers, Mask
from tedder.tables.text_index import index_of
from tedder.text.word_forms import are_related, is_plural, root, singular

IN_TEXT = 0.4
LONGEST_PHRASE = 10
_PARTS: dict[Test, frozenset[str]] = {
    "starts with": frozenset("start starts starting begin begins beginning".split()),
    "ends with": frozenset("end ends ending".split()),
    "contains": frozenset("substring letter letters".split()),
}
_PART_WORDS = frozenset[str]().union(*_PARTS.values())
_DENIALS = ("no", "not", "never", "without")


def mention_links(tokens: Tokens, profile: Profile, general: list[Link], fields: list[Link]) -> Iterator[Link]:
    """A quoted phrase matches literally, wherever it stands. Other words do after "mention" and its like."""
    for (start, end), text in (tokens.quoted | dict(_fragments(tokens, general))).items():
        named = [link for link in general if link.role == "mention" and link.end <= start]
        said = {word for link in named for word in tokens.words[link.start : link.end]}
        part = next((test for test, words in _PARTS.items() if said & words), None)
        columns = [_searched(named[0], tokens, profile, fields)] if named else []
        columns = list(filter(None, columns)) or _beside(start, end, part, tokens, profile, fields) or [None]
        tests: tuple[tuple[Test, float], ...] = ((part, 0.0),) if part else (("says", 0.0), ("contains", 0.1))
        for column, (test, cost) in product(columns, tests):
            if column or test in ("says", "contains"):
                condition = Condition(test, column, (text,))
                cost += 0.3 * (not named and not column) - (0.2 if part else 0)
                yield Link(start, end, "condition", cost, sense="text", column=column, condition=condition)
    for verb in (
        it for it in general if it.role == "mention" and _PART_WORDS.isdisjoint(tokens.words[it.start : it.end])
    ):
        column = _searched(verb, tokens, profile, fields)
        for start, end in _objects(tokens, verb.end):
            condition = Condition("mentions", column, (tokens.spelt(start, end),))
            link = Link(start, end, "condition", 0.5 * bool(verb.sense), sense="text", condition=condition)
            yield link
            yield replace(link, cost=link.cost + 0.2, condition=replace(condition, test="mentions a form of"))


def _fragments(tokens: Tokens, general: list[Link]) -> Iterator[tuple[tuple[int, int], str]]:
    """The word after "starts with" or "the letter" is meant as it is written."""
    for link in (each for each in general if each.role == "mention"):
        is_last = tokens.at(link.end + (tokens.at(link.end) == "the")) not in ("letter", "letters", "substring", "")
        if is_last and not _PART_WORDS.isdisjoint(tokens.words[link.start : link.end]) and tokens.at(link.end) != "the":
            yield (link.end, link.end + 1), tokens.spelt(link.end, link.end + 1)


def _beside(
    start: int, end: int, part: Test | None, tokens: Tokens, profile: Profile, fields: list[Link]
) -> list[Column | None]:
    """The field in "with 'x' in its name", or for a part of a value, the last one named."""
    texts = [it for it in fields if it.role == "field" and not it.sense and profile.field(it.column).kind == "text"]
    found = [each for each in texts if tokens.at(end) == "in" and end < each.start <= end + 3]
    found = found or [each for each in texts if part and start - 7 <= each.end <= start]
    last = max((each.end for each in found), default=0)
    return [each.column for each in sorted(found, key=lambda each: each.cost) if each.end == last][:2]


def _searched(verb: Link, tokens: Tokens, profile: Profile, fields: list[Link]) -> Column | None:
    """The field in "whose title mentions". Without one, the whole row is searched."""
    for link in (each for each in fields if each.end == verb.start and each.role == "field" and not each.sense):
        own = profile.field(link.column)
        names_rows = singular(tokens.at(link.end - 1)) in profile.title_words or profile.table.layout == "log"
        names_rows |= tokens.is_counted(link.start) or is_plural(tokens.at(link.end - 1))
        names_rows &= not is_called(own, {"name", "title"}) or singular(tokens.at(link.end - 1)) not in (
            "name",
            "title",
        )
        if own.kind == "text" and link.cost < 0.2 and (not names_rows or tokens.at(link.start - 1) == "whose"):
            return link.column
    return None


def _objects(tokens: Tokens, start: int) -> Iterator[tuple[int, int]]:
    """The runs of words that a verb takes, as in "mention fog, rain or high winds"."""
    if tokens.at(start) == "no" and not tokens.is_glued(start + 1):
        return
    while start < len(tokens) and not any(first <= start < last for first, last in tokens.quoted):
        start += tokens.at(start) in ARTICLES | {"either", "both"}
        start += tokens.at(start) in ("word", "phrase", "term")
        end = start
        while end < len(tokens) and not _ends_phrase(tokens, end) and (end == start or "," not in tokens.gap(end)):
            end += 1
            yield from ([(start, end)] if not tokens.is_glued(end) else [])
        if end == start or not (tokens.at(end) in ("and", "or", "nor") or "," in tokens.gap(end)):
            return
        start = end + (tokens.at(end) in ("and", "or", "nor"))


def _ends_phrase(tokens: Tokens, position: int) -> bool:
    word = tokens.words[position]
    return not tokens.is_glued(position) and word in GRAMMAR | {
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


def message_links(tokens: Tokens, profile: Profile) -> Iterator[Link]:
    """Phrases that stand in a field of running text. Only in a log are the words sure to be what is meant."""
    is_log = profile.table.layout == "log"
    for field in (each for each in profile.in_focus(profile.free_texts) if not is_log or each.name == "message"):
        index = index_of(field)
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(tokens)) + 1):
                words = tokens.words[start:end]
                if not len(index.holding(tuple(map(index.inflections, words)))):
                    break
                if tokens.is_glued(end) or not (_could_filter(words) or tokens.is_glued(end - 1)):
                    continue
                doubt = None if is_log else f'"{tokens.typed(start, end)}" was only looked for as words of {field.name}'
                condition = Condition("mentions", column_of(field), (tokens.spelt(start, end),))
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


def constant_links(tokens: Tokens, profile: Profile) -> Iterator[Link]:
    """A word that every record has names the records. One that only some have may pick those out."""
    constants = profile.table.constants
    for start, word in enumerate(tokens.words):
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
            yield from _in_some_patterns(Link(start, start + 1, "rows", cost, anchors=True), own, tokens, profile)


def _in_some_patterns(span: Link, own: list[str], tokens: Tokens, profile: Profile) -> Iterator[Link]:
    word = tokens.words[span.start]
    condition = Condition("mentions", None, tuple(own))
    having = meeting(profile.table, [condition])[profile.table.units.fit]
    is_operator = (word,) in OPERATORS
    doubt = f'"{word}" is sometimes denied in the text' if _is_denied(own, profile) else None
    filtering = replace(span, role="condition", cost=span.cost + IN_TEXT + is_operator, condition=condition)
    # A phrasing has several words of its own. A word that comes and goes alone says something.
    counts = profile.table.constants
    is_verb_or_noun = (
        word in LIGHT
        or (tokens.ends_phrase(span.start) and tokens.at(span.start - 1) not in AUXILIARIES)
        or any(each.endswith("ed") for each in own)
    )
    is_alone = (
        not (is_verb_or_noun and tokens.ends_phrase(span.start))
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

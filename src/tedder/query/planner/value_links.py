"""Link words to the values of a table's text fields."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Prefix

from tedder.message.operators import OPERATORS
from tedder.message.tokens import Tokens
from tedder.message.word_classes import ARTICLES, GRAMMAR, LIGHT, RESTATING
from tedder.query.columns import column_of
from tedder.query.planner.link import EACH_LINK, SLIGHT, UNLIKELY, Link
from tedder.query.planner.profile import Profile
from tedder.query.planner.vocabulary import ALSO_VALUES, DIRECTIONS, SAME_VALUES
from tedder.query.tree import Condition, any_of
from tedder.tables.labels import label_fields
from tedder.tables.schema import table_at
from tedder.tables.table import Field, Integers
from tedder.tables.text_index import Phrase, TextIndex, index_of, phrase_of
from tedder.text.word_forms import fold, is_doer, is_plural, name_words, singular

OTHER_FORM = 0.25
PART_OF_VALUE = 0.45
LONGEST_VALUE = 24
MOST_VALUES = 2000
_BRITISH = [
    ("our", "or"),
    ("ence", "ense"),
    ("ise", "ize"),
    ("ised", "ized"),
    ("tre", "ter"),
    ("tyre", "tire"),
    ("grey", "gray"),
]
_LOG_COLUMNS = ("level", "host", "process", "component", "thread", "method", "path")
_SIGNS = frozenset("<>=&+%$€£")
_DEMONYM = ("an", "ese", "ish", "i")
_SEPARATED = r"(?:^|[,;/&\n(]|\band )\s*{}\s*(?:$|[,;/&\n()*\[†]| and )"


def value_links(tokens: Tokens, profile: Profile, fields: list[Link]) -> list[Link]:
    links = [link for field in profile.texts for link in _in_field(tokens, field, profile)]
    links += [link for field in profile.measures for link in _words_among_numbers(tokens, field)]
    whole = {(link.start, link.column.path) for link in links if link.sense == "whole" and link.column}
    links += [it for field in profile.texts for it in _synonyms(tokens, field) if (it.start, field.path) not in whole]
    links += [link for field in profile.texts for link in _run_together(tokens, field)]
    links += [link for field in profile.texts for link in _with_signs(tokens, field)]
    links = [_unless_inside(_by_context(link, links, tokens, profile, fields), links) for link in links]
    return links + list(_in_either(links, profile, fields))


def _in_either(links: list[Link], profile: Profile, fields: list[Link]) -> Iterator[Link]:
    """A team that is neither said to be at home nor away may be either."""
    plain = [link for link in links if link.sense == "whole" and not link.cost and link.condition]
    for span in {(link.start, link.end) for link in plain}:
        same = [link for link in plain if (link.start, link.end) == span]
        is_named = any(each.column == link.column and each.sense != "cue" for each in fields for link in same)
        are_alike = len({(len(it.column.path), it.column.path and it.column.field) for it in same if it.column}) == 1
        if (
            len(same) == 2
            and are_alike
            and not is_named
            and profile.label not in [profile.field(link.column) for link in same]
        ):
            either = any_of(*(link.condition for link in same if link.condition))
            yield replace(same[0], cost=-EACH_LINK, sense="either", condition=either)


def _unless_inside(link: Link, links: list[Link]) -> Link:
    """In "very good", "good" is not the value, if "very good" is one."""
    longer = (each for each in links if each.sense == "whole" and each.end - each.start > link.end - link.start)
    is_inside = any(each.column == link.column and each.start <= link.start and link.end <= each.end for each in longer)
    return replace(link, cost=link.cost + UNLIKELY) if is_inside else link


def _with_signs(tokens: Tokens, field: Field) -> Iterator[Link]:
    """Values such as ">50K" and "Finch & Sons", which words alone do not match."""
    for code, value in enumerate(field.values if len(field.values) <= MOST_VALUES else ()):
        if 2 < len(value) <= len(tokens.text) and not _SIGNS.isdisjoint(value):
            for text in {fold(value), fold(value).replace("&", "and")}:
                if text in tokens.text and (match := re.search(rf"(?<![\w<>=]){re.escape(text)}(?!\w)", tokens.text)):
                    span = tokens.covering(*match.span()) or (0, 0)
                    yield _is(Link(*span, "condition", sense="whole"), field, [code])


def _run_together(tokens: Tokens, field: Field) -> Iterator[Link]:
    """Two words for a value of one, as in "chick peas"."""
    index = index_of(field)
    for start, pair in enumerate(pairwise(tokens.words)):
        holding = index.holding((index.spellings("".join(pair)),))
        if GRAMMAR.isdisjoint(pair) and (whole := holding[index.lengths[holding] == 1].tolist()):
            yield _is(Link(start, start + 2, "condition", OTHER_FORM, sense="whole"), field, whole)


def _in_field(tokens: Tokens, field: Field, profile: Profile) -> Iterator[Link]:
    if profile.table.layout == "log" and field.name in ("message", "event"):
        return
    index = index_of(field)
    forms = [_forms(word, index) for word in tokens.words]
    for start in range(len(tokens)):
        phrase: Phrase = ()
        cost = 0.0
        for end in range(start + 1, min(start + LONGEST_VALUE, len(tokens)) + 1):
            phrase, cost = (*phrase, forms[end - 1][0]), max(cost, forms[end - 1][1])
            if not len(holding := index.holding(phrase)):
                break
            yield from _links(tokens, Link(start, end, "condition", cost), field, holding, profile)


def _forms(word: str, index: TextIndex) -> tuple[tuple[str, ...], float]:
    """The spellings in a field that a word may stand for, and the cost of taking it so."""
    if found := index.spellings(word):
        return found, 0.0
    if found := tuple(each for other in _other_spellings(word) for each in index.spellings(other)):
        return found, 0.0
    if word in GRAMMAR or len(word) < 3 or not word.isalpha():
        return (), 0.0
    found = tuple(
        other for other in index.inflections(word) if _is_verb_form(word, other) or _is_verb_form(other, word)
    )
    found += tuple(other for other in _adjective_forms(word) if other in index.words)
    if word.endswith(_DEMONYM) or singular(word).endswith(_DEMONYM):
        found += tuple(other for other in index.alphabetic if _is_demonym(singular(word), other))
    return found, OTHER_FORM


def _is_verb_form(word: str, other: str) -> bool:
    """As "snowed" is of "snow" and "snowing", and "played" is not of "playful"."""
    return word.endswith(("ed", "ing")) and (len(other) < len(word) or other.endswith(("ed", "ing")))


def _other_spellings(word: str) -> list[str]:
    """British for American, and the other way round."""
    pairs = [*_BRITISH, *((new, old) for old, new in _BRITISH)] if len(word) > 3 else []
    return [
        singular(word).removesuffix(old) + new
        for old, new in pairs
        if singular(word).endswith(old) and len(old + word) > 7
    ]


def _adjective_forms(word: str) -> list[str]:
    """Foggy and fog, wooden and wood."""
    bases = [word[:-1], word[:-1] + "e"] + ([word[:-2]] if word[-2] == word[-3] else []) if word[-1] == "y" else []
    bases += [word[:-2]] if word.endswith("en") else []
    return [form for form in [*bases, word + "y", word + word[-1] + "y", word + "en"] if len(form) > 2]


def _is_demonym(word: str, place: str) -> bool:
    shared = Prefix.similarity(word, place)
    return shared >= 5 and word[shared:] in ("n", "an", "ian", "ese", "ish", "i") and len(place) - shared <= 2


def _links(tokens: Tokens, span: Link, field: Field, holding: Integers, profile: Profile) -> Iterator[Link]:
    words = tokens.words[span.start : span.end]
    index = index_of(field)
    whole = holding[index.lengths[holding] == len(words)]
    if len(whole) > 1:
        whole = np.array([n for n in whole if index.plain(n).split() == words] or whole)
    cost = span.cost + _vagueness(tokens, span, field, profile)
    longer = holding[index.lengths[holding] > len(words)][: MOST_VALUES + 1].tolist()
    if len(longer) > MOST_VALUES:
        longer = []
    longer = [n for n in longer if not re.search(rf" (?:non|not|no|un) {re.escape(words[0])}", index.plain(n))]
    separated = re.compile(
        _SEPARATED.format(
            r"\W+".join(re.escape(singular(word)[: max(3, len(word) - 2)]) + r"\w{0,4}" for word in words)
        ),
        re.I,
    )
    # The brackets in a file's name, as in "boats (2).csv", separate no items.
    may_list = field not in profile.free_texts and profile.table.layout != "log" and "filename" not in field.cues
    listing = [n for n in longer if may_list and separated.search(field.values[n])]
    if len(whole):
        as_written = UNLIKELY if listing and profile.holds_lists(field) else 0.2 * bool(listing)
        yield _is(replace(span, cost=cost + as_written, sense="whole"), field, whole.tolist())
    if words[0] in GRAMMAR | {"not", "no"} or words[-1] in GRAMMAR:
        return
    if listing:
        yield _is(replace(span, cost=cost + 0.1, sense="listed"), field, [*whole.tolist(), *listing])
    elif (
        longer
        and not (span.cost and len(words) == 1 and words[0].endswith(("ed", "ing")))  # "Ordered" is no Order Clerk.
        and not len(whole)
        and len(words) * (3 if profile.table.layout == "log" else 8) >= index.lengths[longer].mean()
    ):
        yield _is(_in_part(tokens, replace(span, cost=cost), field, longer, profile), field, longer)


def _vagueness(tokens: Tokens, span: Link, field: Field, profile: Profile) -> float:
    """Small words are values only where the question marks them so, by capitals or quotes."""
    words = tokens.words[span.start : span.end]
    if (span.start, span.end) in tokens.quoted:
        return 0.0
    if len(words) == 1 and words[0] in ALSO_VALUES and words[0] not in tokens.capitalised:
        after = tokens.at(span.end)
        if words[0] in ("all", "both") and (after in ("the", "of") or is_plural(after)):
            return 0.9  # In "all parcels" it is no value, whatever a field holds.
        return -SLIGHT if len(words[0]) > 4 else 0.3
    if all(word in GRAMMAR for word in words):
        return 0.0 if words[0] in tokens.capitalised - {"i"} else 0.9
    if all(word in LIGHT | RESTATING for word in words):
        return 0.1
    # What was picked out of a log's messages may be incomplete, so the words themselves must agree.
    return 0.1 * (tuple(words) in OPERATORS) + 0.1 * (profile.table.layout == "log" and field.name not in _LOG_COLUMNS)


def _in_part(tokens: Tokens, span: Link, field: Field, codes: list[int], profile: Profile) -> Link:
    length = span.end - span.start
    covered = length / float(np.mean(index_of(field).lengths[codes]))
    doubt = None
    # A firm is called by its first word: Harbour, for Harbour Freight Lines Ltd.
    is_short_name = len(codes) == 1 and tokens.at(span.start) in tokens.capitalised and span.start > 0
    is_short_name &= index_of(field).plain(codes[0]).split()[:length] == tokens.words[span.start : span.end]
    if is_short_name and field.origin in label_fields(table_at(profile.table, field.path).base):
        covered = max(covered, 0.6)
    if covered < 1 / 3 or (field in profile.free_texts and covered < 0.6):
        doubt = f'"{tokens.of(span)}" is only a part of {field.name}'
    elif len(codes) > 1 and all(field.values[n].istitle() for n in codes) and profile.variety(field) > 0.5:
        doubt = f'"{tokens.of(span)}" may be {field.values[codes[0]]} or {field.values[codes[1]]}'
    elif length == 1 and is_plural(tokens.at(span.start - 1)) and tokens.at(span.end) in ARTICLES:
        doubt = f'"{tokens.of(span)}" may be a verb, and no part of {field.name}'
    is_operator = tuple(tokens.words[span.start : span.end]) in OPERATORS or tokens.words[span.start].isdecimal()
    cost = (
        span.cost
        + PART_OF_VALUE
        + 0.4 * (field in profile.free_texts and length == 1)
        + 0.4 * (1 - covered) / length
        + 0.3 * (is_operator and length == 1)
    )
    return replace(span, cost=cost, doubt=doubt, sense="part")


def _is(span: Link, field: Field, codes: list[int]) -> Link:
    condition = Condition("is", column_of(field), tuple(field.values[code] for code in codes))
    return replace(span, column=condition.column, condition=condition, anchors=span.cost < 0.9)


def _words_among_numbers(tokens: Tokens, field: Field) -> Iterator[Link]:
    """Such as "retired" in a column of places."""
    for code in np.flatnonzero(np.isnan(field.numbers))[:50].tolist():
        words = list(name_words(field.values[code]))
        for start in range(len(tokens)):
            if words and tokens.words[start : start + len(words)] == words and words[0] not in GRAMMAR:
                yield _is(Link(start, start + len(words), "condition", 0.1), field, [code])


def _synonyms(tokens: Tokens, field: Field) -> Iterator[Link]:
    index = index_of(field)
    for start in range(len(tokens)):
        for end in range(start + 1, min(start + 4, len(tokens)) + 1):
            name = " ".join(tokens.words[start:end])
            if name in GRAMMAR and name not in tokens.capitalised and tokens.at(start - 1) != "the":
                continue
            others = [each.split() for each in SAME_VALUES.get(name) or SAME_VALUES.get(singular(name), set())]
            found = [(len(other), n) for other in others for n in index.holding(phrase_of(other)).tolist()]
            has_initials = len(field.values) <= 4 or field.name == "level"
            letters = {n for _, n in found if len(field.values[n]) == 1 and not has_initials}
            if codes := sorted({n for length, n in found if index.lengths[n] == length} - letters):
                yield _is(Link(start, end, "condition", OTHER_FORM), field, codes)
            elif codes := sorted({n for _, n in found if index.plain(n).split()[0] in SAME_VALUES.get(name, ())}):
                doubt = f'"{tokens.typed(start, end)}" is only a part of {field.name}'
                yield _is(Link(start, end, "condition", UNLIKELY, doubt), field, codes)


def _by_context(link: Link, links: list[Link], tokens: Tokens, profile: Profile, fields: list[Link]) -> Link:
    """Of several fields that have a value, the one that is named beside it is meant."""
    if link.sense != "whole" and tokens.at(link.start - 1) in ("which", "top") and tokens.of(link).isdecimal():
        return replace(link, cost=link.cost + 2 * UNLIKELY)  # "Which 3 parts" says how many.
    rivals = [other for other in links if (other.start, other.end) == (link.start, link.end)]
    nearness = {other: _nearness(other, tokens, profile, fields) for other in rivals}
    if tokens.at(link.start - 1) == "in" and any(other.sense == "whole" and not other.cost for other in rivals):
        # In "tools in paint", paint is a department more likely than a part of one tool's name.
        nearness = {other: min(near, 0) if other.sense == "part" else near for other, near in nearness.items()}
    if nearness[link] < max(nearness.values()):
        doubt = f'"{tokens.of(link)}" may be meant as the row and not as a value in it' if nearness[link] < 0 else None
        return replace(link, cost=link.cost + UNLIKELY + bool(doubt), doubt=link.doubt or doubt)
    if nearness[link] > 1:
        return replace(link, cost=min(link.cost, PART_OF_VALUE if link.sense == "part" else OTHER_FORM))
    # "From Oslo" is not answered by a field of destinations.
    word, names = tokens.before(link.start), set(name_words(profile.field(link.column).name))
    if word in DIRECTIONS and names & DIRECTIONS["to" if word == "from" else "from"] and not nearness[link]:
        return replace(link, cost=link.cost + 0.3, doubt=f'"{word} {tokens.of(link)}" may not mean that field')
    return link


def _nearness(link: Link, tokens: Tokens, profile: Profile, fields: list[Link]) -> int:
    field, word = profile.field(link.column), tokens.before(link.start)
    for named in (each for each in fields if each.column == link.column and each.role == "field"):
        between = tokens.words[named.end : link.start]
        # "Ada's manager" and "the manager of Ada" ask about Ada's row, and not for rows that Ada manages.
        is_theirs = tokens.is_possessive(link.end - 1) if named.start == link.end else between == ["of"]
        is_theirs |= (
            named.end == link.start and tokens.at(named.start - 1) == "who" and not is_doer(tokens.at(named.start))
        )
        if is_theirs and field is not profile.label and field.values[0][0].isupper() and named.cost < 0.5:
            return -1
        is_close = named.start == link.end or (named.end <= link.start and len(between) < 3 and set(between) <= GRAMMAR)
        if is_close and named.sense != "cue" and named.cost < 0.6:
            return 3 if named.end <= link.start else 2
    is_cued = word in field.cues or any(each.column == link.column and each.end == link.start for each in fields)
    names = [name for each in (field.name, *field.path) for name in name_words(each)]
    return int(is_cued) + bool(DIRECTIONS.get(word, frozenset()).intersection(names))

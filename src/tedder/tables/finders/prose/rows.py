"""Which rows fit, and what kinds of record they are."""

from collections import Counter
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from tedder.tables.finders.prose.bounds import patterns_of
from tedder.tables.finders.prose.columns import Found
from tedder.tables.finders.prose.reader import Sentences
from tedder.tables.finders.prose.slot_groups import Group
from tedder.tables.finders.prose.statements import words_of
from tedder.tables.finders.prose.tokens import DATE, is_content
from tedder.tables.table import MISSING, Integers, Mask

_LEAST_KIND = 0.01
_LONGEST_VALUE = 9


@dataclass
class Kind:
    """Records that have much the same fields."""

    groups: set[Group]
    rows: Mask


def fit_rows(
    groups: list[Group], found: Found, sentences: Sentences, row_of_sentence: Integers
) -> tuple[Mask, list[Kind]]:
    count = int(row_of_sentence.max()) + 1
    groups = [group for group in groups if group.slot.mask != DATE]
    times = {group: np.bincount(np.concatenate([c.rows for c in group.columns]), minlength=count) for group in groups}
    has = {group: counts > 0 for group, counts in times.items()}
    kinds = _kinds(has, _main_patterns(sentences, row_of_sentence, count))
    unread = sentences.unread()
    unread = unread[row_of_sentence[unread] != MISSING]
    is_partial = np.bincount(row_of_sentence[unread], minlength=count) > 0
    fit = np.zeros(count, np.bool_)
    for kind in kinds:
        fit |= kind.rows & ~_lacking(kind, has, is_partial)
    for counts in times.values():
        fit &= counts < 2
    _doubt_shared_values(groups)
    _mark_hidden_values(fit, has, found)
    _mark_near_misses(fit, has, sentences, unread, row_of_sentence)
    return fit, kinds


def _main_patterns(sentences: Sentences, row_of_sentence: Integers, count: int) -> Integers:
    """For each row, its pattern with the most slots."""
    patterns = patterns_of(sentences)
    main = np.full(count, MISSING, np.int32)
    ranks = {
        number: (len(reading.matcher.pattern.slots()), len(reading.matcher.pattern.spans))
        for number, reading in enumerate(sentences.readings)
        if reading.size
    }
    for number in sorted(ranks, key=ranks.__getitem__):
        main[row_of_sentence[(patterns == number) & (row_of_sentence != MISSING)]] = number
    return main


def _kinds(has: dict[Group, Mask], main: Integers) -> list[Kind]:
    kinds: list[Kind] = []
    for pattern, size in Counter(main[main != MISSING].tolist()).most_common():
        rows = main == pattern
        usual = {group for group, having in has.items() if having[rows].sum() > 0.7 * size}
        alike = [kind for kind in kinds if len(usual & kind.groups) >= max(len(kind.groups), len(usual)) * 0.6]
        alike += [
            kind
            for kind in kinds
            if usual >= kind.groups or (2 * len(usual) >= len(kind.groups) and usual <= kind.groups)
        ]
        if alike:
            alike[0].rows |= rows
        elif usual:
            kinds.append(Kind(usual, rows))
    least = max(3, _LEAST_KIND * len(main))
    return [
        kind
        for index, kind in enumerate(kinds)
        if kind.rows.sum() >= least and not any(_is_fragment(kind, other, has) for other in kinds[:index])
    ]


def _is_fragment(kind: Kind, other: Kind, has: dict[Group, Mask]) -> bool:
    """Whether it only mentions some of what the other kind records, as a note about one of its people does."""
    return all(has[group][other.rows].any() for group in kind.groups)


def _lacking(kind: Kind, has: dict[Group, Mask], is_partial: Mask) -> Mask:
    """Rows that lack a usual field, and have an unread sentence or a rare slot where it may be."""
    size = kind.rows.sum()
    is_odd = is_partial.copy()
    for having in has.values():
        if having.sum() < 0.03 * size:
            is_odd |= having
    whole = kind.rows & ~is_odd if (kind.rows & ~is_odd).sum() > 0.2 * size else kind.rows
    lacks = np.zeros_like(is_odd)
    for having in has.values():
        if having[whole].mean() >= 0.9:
            lacks |= ~having
    return lacks & is_odd


def _vocabulary(group: Group) -> set[str]:
    texts = (column for column in group.columns if column.slot.kind == "text")
    return {" ".join(words_of(value)) for column in texts for value in column.values[:3000]}


def _phrases(words: list[str], longest: int = 3) -> set[str]:
    sizes = range(1, longest + 1)
    return {" ".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1)}


def _doubt_shared_values(groups: list[Group]) -> None:
    """Two fields that no row has both of, and whose values are made of the same words, may be parts of one."""
    words = {group: [set(filter(is_content, value.split())) for value in _vocabulary(group)] for group in groups}
    known = {group: set().union(*values) for group, values in words.items()}
    for group, other in permutations(groups, 2):
        if group.bits & other.bits or len(known[group] & known[other]) < min(2, len(words[group]) or 2):
            continue
        if sum(not value.isdisjoint(known[other]) for value in words[group]) >= 0.3 * len(words[group]):
            group.doubt = other.doubt = "some phrasings seem to give its values in another form"


def _mark_hidden_values(fit: Mask, has: dict[Group, Mask], found: Found) -> None:
    """A row must not lack a usual field while words that seemed constant hold one of its values."""
    statements = [(words_of(text), rows) for text, rows in found.statements]
    for group, having in has.items():
        if having.mean() > 0.4 and (known := _vocabulary(group)):
            for index, (words, rows) in enumerate(statements + found.words):
                is_usual = index < len(statements) or having.sum() > 0.8 * (len(having) - len(rows))
                if is_usual and not known.isdisjoint(_phrases(words, _LONGEST_VALUE)) and not having[rows].any():
                    fit[rows] = False


def _mark_near_misses(
    fit: Mask, has: dict[Group, Mask], sentences: Sentences, unread: Integers, row_of_sentence: Integers
) -> None:
    """An extra sentence does no harm, unless it looks like one of the patterns or has a value that the row lacks."""
    filled = {
        reading.matcher: [having for group, having in has.items() if any(c.pattern == number for c in group.columns)]
        for number, reading in enumerate(sentences.readings)
        if reading.size
    }
    vocabularies = {group: known for group in has if len(known := _vocabulary(group)) > 1} if len(unread) else {}
    for row, index in zip(row_of_sentence[unread].tolist(), sentences.ids[unread].tolist(), strict=True):
        if fit[row]:
            words = words_of(sentences.texts[index])
            lacked = [known for group, known in vocabularies.items() if not has[group][row]]
            phrases, distinct = _phrases(words) if lacked else set(), set(words)
            matchers = (
                matcher for matcher, masks in filled.items() if not masks or not all(mask[row] for mask in masks)
            )
            fit[row] = all(map(phrases.isdisjoint, lacked)) and not any(m.resembles(distinct) for m in matchers)

"""Tell phrasings from values: find the tokens by which a set of spans falls into different patterns."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from tedder.tables.finders.prose.frame_words import (
    AGREEING,
    COPULAS,
    JOINERS,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUNS,
    is_verb,
)
from tedder.tables.finders.prose.grammar import value_of, without_article
from tedder.tables.finders.prose.tokens import NUMBER, Keys, Span, is_content, is_frame, is_mask, shape
from tedder.text.numbers import leading_number

Rows = frozenset[int]
"""Indexes into a list of spans."""
Feature = tuple[str, int]
"""A token, and how many times it came before in its span."""

_NEVER_FIRST = {":", ",", ";", "was", "is", "war", "ist"}
_MOST_FEATURES = 60
_LONGEST_VALUE = 5
_LEAST_PHRASES = 6
"""Fewer that start alike, such as "in stock" and "in transit", are values."""


def features(spans: list[Span]) -> dict[Feature, Rows]:
    """The commonest tokens, and the spans that have each."""
    by_string: dict[Keys, list[int]] = defaultdict(list)
    for index, span in enumerate(spans):
        by_string[span.keys].append(index)
    rows: dict[Feature, list[int]] = defaultdict(list)
    for keys, indexes in by_string.items():
        seen: dict[str, int] = {}
        for key in keys:
            seen[key] = seen.get(key, -1) + 1
            rows[key, seen[key]] += indexes
    commonest = sorted(rows, key=lambda feature: -len(rows[feature]))[:_MOST_FEATURES]
    return {feature: frozenset(rows[feature]) for feature in commonest if len(rows[feature]) > 1}


class Candidate(NamedTuple):
    key: str
    rows: Rows
    along: dict[Feature, Rows]
    """The tokens that all these spans have, and all spans that have each."""
    explained: float
    """The share of the spans' tokens that those are. It is low for a value that several phrasings have."""


def candidates(spans: list[Span], are_sentences: bool = False) -> list[Candidate]:
    """Each token that only some spans have. Those that bring the most text with them come first."""
    found = {feature: rows for feature, rows in features(spans).items() if len(rows) < len(spans)}
    lengths = [len(span.keys) for span in spans]
    ranked = []
    for (key, _), rows in found.items():
        # A few spans may all have a common word by chance.
        most = len(spans) * (1 if len(rows) > 5 else 0.02 ** (1 / len(rows))) + 1
        along = {other: having for other, having in found.items() if len(having) <= most and rows <= having}
        weight = sum(1.0 if is_content(other) else 0.6 for other, _ in along)
        explained = len(along) * len(rows) / sum(map(lengths.__getitem__, rows))
        # Shared opening words speak for a phrasing, against a value that most spans have.
        if are_sentences and len(along) > 1 and len({spans[row].keys[:2] for row in rows}) == 1:
            weight *= 3
        ranked.append((len(rows) * weight * explained, Candidate(key, rows, along, explained)))
    return [candidate for _, candidate in sorted(ranked, key=lambda item: -item[0])]


def _widenings(candidate: Candidate, spans: list[Span]) -> list[Rows]:
    """Its rows, after those of any wider pattern in which its own tokens are just one common value."""
    keys = spans[min(candidate.rows)].keys
    places = {
        feature: [n for n, key in enumerate(keys) if key == feature[0]][feature[1]] for feature in candidate.along
    }
    wider = []
    supersets = (rows for (key, _), rows in candidate.along.items() if not is_frame(key) and rows > candidate.rows)
    for rows in dict.fromkeys(supersets):
        lost = [places[feature] for feature, having in candidate.along.items() if not rows <= having]
        if max(lost) - min(lost) < len(lost) <= _LONGEST_VALUE:
            wider.append(rows)
    return [*sorted(wider, key=len, reverse=True), candidate.rows]


class Splitter:
    def __init__(self, sample: list[Span]) -> None:
        self.counts: Counter[Keys] = Counter(pair for span in sample for pair in pairwise(span.keys))
        """Of the sample's tokens, and of its pairs of neighbours."""
        self.counts.update((key,) for span in sample for key in span.keys)

    def in_gap(self, spans: list[Span]) -> Rows | None:
        """The spans of one phrasing, if the gap holds more than values."""
        filled = [row for row, span in enumerate(spans) if span.keys]
        bare = [without_article(spans[row]) for row in filled]
        found = candidates(bare)
        if have_clause(bare):
            found.sort(key=lambda candidate: not is_frame(candidate.key))
        for key, rows, *_ in found:
            if self._is_constant(key, rows, bare):
                return frozenset(filled[row] for row in rows)
        return None

    def _is_constant(self, key: str, rows: Rows, spans: list[Span]) -> bool:
        having = {value_of(spans[row]): spans[row] for row in sorted(rows)}
        if is_mask(key):
            return not _is_part_of_names(key, list(having.values()), len(rows), spans)
        if key in _NEVER_FIRST and all(span.keys[0] == key and len(span.keys) > 1 for span in having.values()):
            return True
        if len(having) < 2 or key in NEGATIONS:
            return False
        places = [(span, span.keys.index(key)) for span in having.values()]
        lefts = {value_of(span)[:place] for span, place in places}
        rights = {value_of(span)[place + 1 :] for span, place in places}
        others = Counter(span.keys for row, span in enumerate(spans) if row not in rows)
        if len(having) > 2 and others.total() <= 0.1 * len(spans) and len(others) > 0.7 * others.total():
            return is_frame(key) or len(rows) > 2 * len(having)
        if min(len(lefts), len(rights)) == 1:
            return self._opens_or_ends_phrases(key, places, is_opening=len(lefts) == 1)
        if len(having) >= max(len(lefts), len(rights)) * 1.3 + 1:
            return True
        # Spans that never repeat cannot show whether their halves mix.
        is_open = len(having) > max(2, 0.6 * len(rows))
        if is_frame(key):
            return is_open and not all(is_name(span) for span in having.values())
        return is_open and all(span.raws[place].islower() for span, place in places)

    def _opens_or_ends_phrases(self, key: str, places: list[tuple[Span, int]], is_opening: bool) -> bool:
        """Whether what follows the key, or goes before it, is a slot of its own."""
        step = 1 if is_opening else -1
        rests = [(span, place + step) for span, place in places if 0 <= place + step < len(span.keys)]
        phrases = {span.keys[place:] if is_opening else span.keys[: place + 1] for span, place in rests}
        if len(phrases) < 2 or all(is_frame(other) for keys in phrases for other in keys):
            return False
        are_names = all(shape(span.raws[place]) != "word" or is_mask(span.keys[place]) for span, place in rests)
        stand_alone = sum(
            self.counts[span.keys[place],] > 1.2 * self.counts[(key, span.keys[place])[::step]] for span, place in rests
        )
        are_free = stand_alone >= 0.7 * len(rests)
        span, place = places[0]
        if is_frame(key):
            is_inside_name = is_name(span) and 0 < place < len(span.keys) - 1 and key in JOINERS
            return are_free if is_inside_name else are_names or are_free or len(places) >= _LEAST_PHRASES
        return span.raws[place].islower() and are_names and (are_free or (is_verb(key) and len(places) > 2))


def is_name(span: Span) -> bool:
    """Whether it is written like "Bank of England"."""
    ends = shape(span.raws[0]) != "word" and shape(span.raws[-1]) != "word"
    return ends and all(shape(raw) != "word" or raw in JOINERS or len(raw) < 4 for raw in span.raws if raw.isalnum())


def have_clause(spans: list[Span]) -> bool:
    """Whether function words join varying words ("fox with a collar"), and not always the same ("fish and chips")."""
    pairs: Counter[tuple[str, str]] = Counter()
    for span in map(without_article, spans):
        if any(map(is_frame, span.keys)) and not is_name(span):
            words = [(-1, ""), *(word for word in enumerate(span.keys) if not is_frame(word[1])), (len(span.keys), "")]
            pairs.update((left, right) for (start, left), (end, right) in pairwise(words) if end - start > 1)
    if len(pairs) < 3:
        return False
    return 2 * len(pairs) > pairs.total() or any(len(set(side)) < 0.7 * len(pairs) for side in zip(*pairs, strict=True))


def _is_part_of_names(key: str, distinct: list[Span], rows: int, spans: list[Span]) -> bool:
    if key != NUMBER:
        return len(distinct) == 1 and rows > 3 and len(distinct[0].keys) > 1
    if all(len(span.keys) == 1 for span in spans):
        return any(shape(span.raws[0]) == "code" and not is_mask(span.keys[0]) for span in spans)
    if len(spans) < 30 and all(len(span.keys) < 4 and span.raws[0][0].isupper() for span in spans):
        return True
    rests = {tuple(other for other in span.keys if other != key) for span in distinct}
    return () not in rests and len(distinct) <= 3 * len(rests) and len(distinct) <= rows / 2


def wordings(gap: list[Span]) -> list[Rows]:
    """The spans of the commonest phrases that read more like wording than like values."""
    found = [
        rows
        for _, rows, along, _ in candidates(gap)
        if any(key in COPULAS | PRONOUNS or is_verb(key) for key, _ in along)
    ]
    return list(dict.fromkeys(found))[:2]


def label(gap: list[Span], link: str, following: list[Span]) -> Rows | None:
    """The sentences that open alike, if their opening is no value but says what follows, as in "The fee was"."""
    counts = Counter(span.keys for span in gap)
    for keys, count in counts.most_common(3) if len(counts) <= max(4, len(gap) / 5) else []:
        rows = frozenset(row for row, span in enumerate(gap) if span.keys == keys)
        if count < 3 or not any(is_content(key) or key in ("it", "es") for key in keys):
            continue
        if (is_frame(keys[-1]) and keys[-1] not in PREPOSITIONS - {"of"}) or keys[0] in PRONOUNS:
            return rows
        if link in _NEVER_FIRST and _differ(rows, following):
            return rows
    return None


def _differ(rows: Rows, spans: list[Span]) -> bool:
    """Whether these spans have other values than the rest, beyond chance."""
    here, there = (
        [span for row, span in enumerate(spans) if (row in rows) == side and span.keys] for side in (True, False)
    )
    if len(here) < 3 or len(there) < 2:
        return False
    if is_mask(spans[0].keys[0] if spans[0].keys else " "):
        ones, twos = ([leading_number(span.raws[0]) for span in side] for side in (here, there))
        return sum(min(ones) <= number <= max(ones) for number in twos) < 0.2 * len(twos) * (len(ones) > 4)
    firsts = Counter(without_article(span).keys[0] for span in here)
    shared = sum(without_article(span).keys[0] in firsts for span in there)
    repeated = sum(count for count in firsts.values() if count > 1) / len(here)
    if shared < 0.5 * repeated * len(there) - 0.5:
        return True
    return {shape(span.raws[0]) for span in here}.isdisjoint(shape(span.raws[0]) for span in there)


def among_sentences(spans: list[Span], many: float) -> Rows | None:
    """The sentences of the commonest pattern, where no word is in all. To share little, they must be many."""
    for candidate in candidates(spans, are_sentences=True):
        if candidate.explained < 0.3 and len(candidate.rows) < many:
            continue
        rows = _widenings(candidate, spans)[0]
        distinct = len({value_of(spans[row]) for row in rows})
        has_words = len(candidate.along) > 1
        if distinct > 2 or (distinct == 2 and (has_words or is_mask(candidate.key))):
            return rows
    return None


def within_entries(spans: list[Span]) -> Rows | None:
    """Where entries have several of these sentences: those of a kind that no entry has twice."""
    per_entry = Counter(span.entry for span in spans)
    crowded = {row for row, span in enumerate(spans) if per_entry[span.entry] > 1}
    if len(crowded) < max(4, 0.02 * len(spans)):
        return None
    pairs = sum(count * (count - 1) / 2 for count in per_entry.values())
    share_words = any(map(is_content, set(spans[0].keys).intersection(*(span.keys for span in spans))))
    for candidate in candidates(spans, are_sentences=True)[:20]:
        if all(is_frame(key) for key, _ in candidate.along):
            continue
        for rows in _widenings(candidate, spans):
            is_once = len({spans[row].entry for row in rows}) >= 0.99 * len(rows)
            # A value is seldom twice in one entry either, so chance must have had room to put it there.
            share = len(rows & crowded) / len(crowded)
            if (
                is_once
                and (share > 0.4 or pairs * share**2 >= 4)
                and (not share_words or len(rows) > 0.9 * len(per_entry))
            ):
                return rows
    return None


def entangled(rows: Rows, gap: list[Span], others: list[list[Span]], any_word_tells: bool) -> bool:
    """Whether the choice in one gap goes with the wording of another, or with values changing places."""
    rest = frozenset(range(len(gap))) - rows
    if len(rest) < 2:
        return False
    any_word_tells |= all(all(map(is_frame, span.keys)) for span in gap)
    for other in others:
        marks = {key: having for (key, _), having in features(other).items() if key not in AGREEING}
        marks[""] = frozenset(row for row, span in enumerate(other) if not span.keys)
        for key, having in marks.items():
            shares = sorted((len(having & rows) / len(rows), len(having & rest) / len(rest)))
            if (
                shares[0] > 0.03
                or shares[1] < 0.5
                or len(having) < 3
                or (1 - shares[1]) ** min(len(rows), len(rest)) > 0.01
            ):
                continue
            if any_word_tells or not key or not is_content(key) or len({other[row].keys for row in having}) > 2:
                return True
    return any(_moves(one, two, gap, others) for one, two in ((rows, rest), (rest, rows)))


def _moves(rows: Rows, rest: Rows, gap: list[Span], others: list[list[Span]]) -> bool:
    """Whether what some spans have in one gap, the rest have in another."""
    seen = [{key for row in rest for key in part[row].keys if not is_frame(key)} for part in [*others, gap]]
    anywhere = set().union(*seen)
    for other, here in zip(others, seen, strict=False):
        moved = sum(any(key in anywhere and key not in here for key in other[row].keys) for row in rows)
        if moved > 0.6 * len(rows) and len(rest) > 3:
            return True
    return False

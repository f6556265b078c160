"""Decide which slots of different phrasings are one field."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from tedder.tables.finders.prose.columns import Column
from tedder.tables.finders.prose.grammar import Slot
from tedder.tables.finders.prose.similarity import Context, Pair, contexts_of, likeness_of, meet, score_of

_MARGIN = 0.3
"""By how much a pairing must beat its rival to be beyond doubt."""
_FEW = 20


@dataclass(eq=False)
class Group:
    """The slots of one field."""

    columns: list[Column]
    bits: int
    doubt: str | None = None

    @property
    def slot(self) -> Slot:
        """The first one, which stands for the others' kind and mask."""
        return self.columns[0].slot

    @property
    def size(self) -> int:
        return self.bits.bit_count()


def merge(columns: list[Column], rows: int) -> list[Group]:
    """Pairs are joined from the likeliest down, unless rows have both."""
    likeness = {pair: alike for pair in combinations(columns, 2) if (alike := likeness_of(*pair)) is not None}
    contexts = contexts_of(columns, likeness)
    scores = {}
    for (one, two), alike in likeness.items():
        if not meet(one, two) and (score := score_of(one, two, alike, contexts, rows)) is not None:
            scores[one, two] = score
    group_of = {column: Group([column], column.bits) for column in columns}
    for pair in sorted(scores, key=lambda pair: -scores[pair]):
        first, second = group_of[pair[0]], group_of[pair[1]]
        if first is second or not _may_join(first, second, contexts):
            continue
        for rival in _rivals(first, second, scores[pair], scores, group_of, contexts):
            first.doubt = rival.doubt = "the wording does not always show which of two like values is which"
        _join(first, second, group_of)
    _join_last_ones_left(group_of, contexts)
    groups = list(dict.fromkeys(group_of.values()))
    _doubt_those_left(groups)
    return groups


def _doubt_those_left(groups: list[Group]) -> None:
    """Two fields that no row has both of, in too few rows for their values to show that they differ."""
    for first, second in combinations(groups, 2):
        smaller, larger = sorted((first, second), key=lambda group: group.size)
        if first.bits & second.bits or smaller.size > _FEW or larger.columns[0].choice or smaller.columns[0].choice:
            continue
        together = first.bits | second.bits
        is_one_record = any(group.size <= 1.7 * together.bit_count() and not together & ~group.bits for group in groups)
        if is_one_record and any(_could_be_one(one, two) for one in first.columns for two in second.columns):
            first.doubt = second.doubt = "there are too few entries to tell it from a field of another phrasing"


def _join(first: Group, second: Group, group_of: dict[Column, Group]) -> None:
    first.columns += second.columns
    first.bits |= second.bits
    first.doubt = first.doubt or second.doubt
    group_of.update(dict.fromkeys(second.columns, first))


def _may_join(first: Group, second: Group, contexts: dict[Column, Context]) -> bool:
    roles = {contexts[column].role for column in first.columns + second.columns if contexts[column].has_rival}
    return not meet(first, second) and not roles >= {-1, 1}


def _rivals(
    first: Group,
    second: Group,
    score: float,
    scores: dict[Pair, float],
    group_of: dict[Column, Group],
    contexts: dict[Column, Context],
) -> set[Group]:
    """Groups that would suit one of the two about as well as the other does, and can no longer be joined to it."""
    rivals = set()
    for (one, two), other_score in scores.items():
        ends = {group_of[one], group_of[two]}
        if other_score > score - _MARGIN and len(ends) == 2 and len(third := ends - {first, second}) == 1:
            rival = third.pop()
            kept, lost = (first, second) if first in ends else (second, first)
            if _may_join(kept, rival, contexts) and meet(lost, rival):
                rivals.add(rival)
    return rivals


def _join_last_ones_left(group_of: dict[Column, Group], contexts: dict[Column, Context]) -> None:
    """Where two phrasings agree in all fields but one of each, those are one too, unless their values say no."""
    by_pattern: dict[int, list[Column]] = {}
    for column in group_of:
        by_pattern.setdefault(column.pattern, []).append(column)
    for here, there in combinations(by_pattern.values(), 2):
        ones, twos = ({group_of[column]: column for column in columns} for columns in (here, there))
        if len(ones.keys() & twos.keys()) < 2:
            continue
        pairs = [
            (one, two)
            for first, one in ones.items()
            for second, two in twos.items()
            if first not in twos and second not in ones and _could_be_one(one, two)
            if one.slot.kind == "text" or len({contexts[one].name, contexts[two].name} - {None}) < 2
            if _may_join(first, second, contexts)
        ]
        uses = Counter(column for pair in pairs for column in pair)
        for one, two in pairs:
            if uses[one] == uses[two] == 1:
                _join(group_of[one], group_of[two], group_of)


def _could_be_one(one: Column, two: Column) -> bool:
    if one.slot.mask != two.slot.mask or (alike := likeness_of(one, two)) is None:
        return False
    if one.slot.kind != "text":
        return alike > 0.5 or min(one.novelty, two.novelty) > 0.9
    chance_of_none_shared = max(two.novelty ** len(one.counts), one.novelty ** len(two.counts))
    return alike > 0 or chance_of_none_shared > 0.02

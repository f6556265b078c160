"""How much the values and the neighbouring words of two slots say that they are one field."""

import re
from dataclasses import dataclass
from itertools import combinations
from typing import Protocol

import numpy as np

from tedder.tables.finders.prose.columns import Column
from tedder.tables.finders.prose.frame_words import (
    CLAUSE_ENDS,
    COPULAS,
    GIVING,
    LOCATIVES,
    PREPOSITIONS,
    SOURCES,
    TAKING,
    TARGETS,
    is_verb,
)
from tedder.tables.finders.prose.names import name_of
from tedder.tables.finders.prose.reader import spread
from tedder.tables.finders.prose.tokens import CLOCK, DATE, NUMBER, is_content
from tedder.text.terms import stem

Pair = tuple[Column, Column]


class _Filled(Protocol):
    @property
    def bits(self) -> int: ...


def meet(one: _Filled, two: _Filled) -> bool:
    """Whether rows have both. A few entries that hold two records do not count."""
    if not (both := (one.bits & two.bits).bit_count()):
        return False
    by_chance = one.bits.bit_count() * two.bits.bit_count() / (one.bits | two.bits).bit_length()
    return both > 0.25 * by_chance


@dataclass
class Context:
    cues: dict[str, float]
    name: str | None
    role: int
    """-1 for where something comes from, 1 for where it goes."""
    has_rival: bool = False
    order: int = 0
    """-1 if it is always less than its rival, 1 if always more."""


def likeness_of(one: Column, two: Column) -> float | None:
    """From 0 to 1, how much the values suggest one field. None if they cannot be one."""
    if (one.slot.kind, one.slot.mask) != (two.slot.kind, two.slot.mask):
        is_bare_measure = one.slot.kind == two.slot.kind and NUMBER in (one.slot.mask, two.slot.mask)
        return 0.0 if is_bare_measure and not {DATE, CLOCK} & {one.slot.mask, two.slot.mask} else None
    if one.slot.kind == "free" or one.slot.mask == DATE:
        return 1.0
    if one.slot.kind == "typed":
        return _overlap_of_ranges(one, two)
    if shared := max(_share_known(one, two), _share_known(two, one)):
        return shared
    return 0.0 if one.shape == two.shape or not one.shape or not two.shape else None


def _share_known(one: Column, two: Column) -> float:
    """The share of one's values that the other has, out of as many as could be expected."""
    if one.shape == two.shape == "code" and min(one.novelty, two.novelty) > 0.3:
        return _codes_alike(one.values[:100], two.values[:100])
    known = sum(count for value, count in one.counts.items() if value in two.counts) / one.counts.total()
    if two.novelty > 0.5:
        words = {word for value in two.values[:2000] for word in value.lower().split()}
        sample = one.values[:200]
        known = max(known, sum(words.issuperset(value.lower().split()) for value in sample) / len(sample) / 2)
    return min(1.0, known / max(1 - two.novelty, 0.3))


def _codes_alike(first: list[str], second: list[str]) -> float:
    """1 for codes of one form. Letters count where each side always has the same."""
    forms = [{re.sub(r"\d+", "0", value) for value in values} for values in (first, second)]
    if max(map(len, forms)) > 1:
        forms = [{re.sub(r"[^\W_]+", "a", form) for form in found} for found in forms]
    return float(not forms[0].isdisjoint(forms[1]))


def _overlap_of_ranges(one: Column, two: Column) -> float:
    """One less the Kolmogorov-Smirnov distance, beyond what samples of these sizes show by chance."""
    first, second = one.sorted_numbers, two.sorted_numbers
    if not len(first) or not len(second):
        return 0.5
    points = np.concatenate([first, second])
    gap = np.abs(np.searchsorted(first, points) / len(first) - np.searchsorted(second, points) / len(second)).max()
    return float(1 - max(0.0, gap - 1.2 * (1 / len(first) + 1 / len(second)) ** 0.5))


def score_of(one: Column, two: Column, alike: float, contexts: dict[Column, Context], rows: int) -> float | None:
    first, second = contexts[one], contexts[two]
    shared = sum(min(weight, second.cues.get(cue, 0)) for cue, weight in first.cues.items())
    same_name = first.name is not None and first.name == second.name
    is_supported = same_name or shared >= 1
    if one.slot.kind == "text":
        is_open = max(one.novelty, two.novelty) > 0.3
        if alike < (0.15 if is_open else 0.4) and not (
            same_name or (is_open and is_supported) or _are_places(one, two)
        ):
            return None
    elif one.slot.mask != two.slot.mask:
        return 0.0 if same_name else None
    elif not is_supported:
        # Two optional amounts may never have met by chance.
        are_alternatives = len(one.rows) * len(two.rows) >= 2 * rows or not (first.name and second.name)
        if alike < 0.75 or not are_alternatives:
            return None
    roles = first.role * second.role if first.has_rival or second.has_rival else 0
    evidence = min(len(one.rows), len(two.rows))
    return (
        1
        - (1 - alike) * evidence / (evidence + 8)
        + min(shared, 1.5)
        + same_name
        + roles
        + first.order * second.order / 2
    )


def _are_places(one: Column, two: Column) -> bool:
    """ "at the lake" beside "in the park"."""
    words = [{word.key for word in column.slot.before[-2:]} for column in (one, two)]
    return one.pattern == two.pattern and one.choice is two.choice and all(near & LOCATIVES for near in words)


def contexts_of(columns: list[Column], likeness: dict[Pair, float]) -> dict[Column, Context]:
    contexts = {column: Context(_cues(column), name_of(column, is_strict=True), _role(column)) for column in columns}
    rivals: dict[Column, list[Column]] = {column: [] for column in columns}
    for (one, two), alike in likeness.items():
        if (alike >= 0.4 or (one.slot.mask == two.slot.mask != "")) and meet(one, two):
            rivals[one].append(two)
            rivals[two].append(one)
    stated = {column: context.role for column, context in contexts.items()}
    for column, others in rivals.items():
        context = contexts[column]
        context.has_rival = bool(others)
        is_pair = not any(meet(*pair) for pair in combinations(others, 2))
        if is_pair and not context.role and len(roles := {stated[other] for other in others} - {0}) == 1:
            context.role = -roles.pop()
        if len(others) == 1 and column.slot.kind == "typed":
            context.order = _order(column, others[0])
    return contexts


def _order(one: Column, two: Column) -> int:
    _, here, there = np.intersect1d(one.rows[:2000], two.rows[:2000], return_indices=True)
    if len(here) < 6:
        first, second = one.sorted_numbers, two.sorted_numbers
        is_known = len(first) > 2 and len(second) > 2
        return int(first[0] > 1.5 * second[-1] > 0) - int(second[0] > 1.5 * first[-1] > 0) if is_known else 0
    signs = np.sign(one.numbers(spread(here.tolist(), 60)) - two.numbers(spread(there.tolist(), 60)))
    return int(bool((signs >= 0).mean() > 0.95)) - int(bool((signs <= 0).mean() > 0.95))


def _role(column: Column) -> int:
    before = [word.key for word in column.slot.before if word.key not in ("a", "the", ":") and word.key not in COPULAS]
    if column.slot.kind == "text":
        is_subject = column.slot.is_first and bool(column.slot.after)
        verb = column.slot.after[0].key if is_subject else before[-2] if before[1:] and before[-1] == "by" else ""
        if verb in GIVING or verb in TAKING:
            return -1 if verb in GIVING else 1
    if before[-2:] in (["came", "to"], ["according", "to"]):
        return 0
    for key in reversed(before[-2:]):
        if key in SOURCES or key in TARGETS:
            return -1 if key in SOURCES else 1
        if (key == "for" and len(before) == 1 and column.slot.kind == "text") or key not in LOCATIVES | {"for"}:
            break
    return 0


def _cues(column: Column) -> dict[str, float]:
    """The words beside a slot. A verb counts by its side, which the passive turns round."""
    cues: dict[str, float] = {}
    for side, words in (("<", column.slot.before[::-1]), (">", column.slot.after)):
        keys = [word.key for word in words if word.key not in ("a", "the")][:4]
        if side == "<" and keys and keys[0] in PREPOSITIONS:
            cues[keys[0]] = 0.5
        for key in keys:
            if key in CLAUSE_ENDS:
                break
            if is_content(key):
                if (
                    side == "<"
                    and keys[0] in PREPOSITIONS
                    and key == words[-1].key
                    and not is_verb(key)
                    and not words[-1].raw.istitle()
                ):
                    break  # It is the noun of the slot before, as in "a $5 tip on $50".
                is_passive = ("by" in keys or "von" in keys or (side == ">" and keys[0] in COPULAS)) and is_verb(key)
                term = stem(key, "en")
                other_side = ">" if side == "<" else "<"
                cues[(other_side if is_passive else side) + term] = 0.6 if is_verb(key) else 0.5
                cues[term] = 0.2 if is_verb(key) else 0.5
                break
    return cues

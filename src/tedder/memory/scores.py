"""Score every memory for a question: by words and meaning, each with its neighbours, and by speaker and time."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np

from tedder.memory.cues import Cues, cues_of
from tedder.memory.index import Index
from tedder.models.embedder import Embedder, unit_length
from tedder.models.weights import Floats
from tedder.text.terms import words

K1, B = 1.2, 0.4
# What a match is worth to the memory so many places later. A reply leans on the question before it, so that is most.
WORD_REACH = {1: 0.7, 2: 0.5, -1: 0.4, -2: 0.4}
MEANING_REACH = {1: 0.3, 2: 0.15, -1: 0.15, -2: 0.1}
# The most that each adds to a score. Meaning counts by the standard deviation. Longer messages say more.
WORDS, MEANING, SPEAKER, TIME, LENGTH = 5.0, 0.75, 2.0, 3.5, 1.0
LEAST_SPREAD = 0.1
"""Among a handful of memories, the deviation of the cosines says nothing."""
USUAL_LENGTH = 20


def best_memories(
    question: str,
    asker: str,
    now: datetime,
    indexes: Sequence[Index],
    embedder: Embedder | None,
    limit: int,
    history: bool,
) -> dict[int, tuple[float, float, float]]:
    """The score, coverage and closeness of the best memories, by id. Statistics come from these indexes alone."""
    cues = cues_of(question, asker, now.date(), indexes, embedder)
    ids, times, lengths = (
        np.concatenate([getattr(each, name) for each in indexes]) for name in ("ids", "times", "lengths")
    )
    talks = np.concatenate([each.talks() * len(indexes) + number for number, each in enumerate(indexes)])
    joined = {distance: talks[distance:] == talks[:-distance] for distance in (1, 2)}
    by_words, coverage = _by_words(cues, indexes, lengths, joined)
    score = by_words * (WORDS / max(by_words.max(), 1e-6))
    closeness = np.zeros_like(score)
    if embedder:
        vector = unit_length(embedder.embed(list({question, cues.without_names})).sum(axis=0, keepdims=True))[0]
        closeness = np.concatenate([each.closeness(vector) for each in indexes])
        score += MEANING * _by_meaning(closeness, joined)
    spoke = [
        np.isin(each.speakers, [n for n, name in enumerate(each.names) if name in cues.speakers]) for each in indexes
    ]
    score += SPEAKER * np.concatenate(spoke) + LENGTH * np.log((lengths + 1) / USUAL_LENGTH).clip(-1, 1)
    score += TIME * cues.period.nearness(times, now.tzinfo or UTC) if cues.period else 0
    if not history:
        score[np.isin(ids, [each for index in indexes for each in index.replaced])] = -np.inf
    rows = np.argpartition(-score, limit)[:limit] if len(score) > limit else np.arange(len(score))
    rows = rows[score[rows] > -np.inf]
    return {int(ids[row]): (float(score[row]), float(coverage[row]), float(closeness[row])) for row in rows}


def _by_words(cues: Cues, indexes: Sequence[Index], lengths: Any, joined: dict[int, Any]) -> tuple[Floats, Floats]:
    """BM25, in which a memory earns the best term of each word, or a share of a neighbour's."""
    wanted, size = list({term for word in cues.words.values() for term in word}), len(lengths)
    starts = np.cumsum([0, *(len(each.ids) for each in indexes)])
    held = [each.holders(wanted) for each in indexes]
    damping = (K1 * (1 - B + B * lengths / max(lengths.mean(), 1))).astype(np.float32)
    total, covered, whole = np.zeros(size, np.float32), np.zeros(size, np.float32), 0.0
    of_names = {word for name in cues.speakers for word in words(name)}
    for word, terms in cues.words.items():
        best, matched = np.zeros(size, np.float32), np.zeros(size, np.float32)
        rarities = {term: _rarity(sum(len(each[term][0]) for each in held), size) for term in terms}
        own = min((rarities[term] for term, worth in terms.items() if worth == 1), default=0.0)
        for term, worth in terms.items():
            rows = np.concatenate([each[term][0] + start for each, start in zip(held, starts, strict=False)])
            counts = np.concatenate([each[term][1] for each in held])
            strength = worth * min(own, rarities[term]) * counts * (K1 + 1) / (counts + damping[rows])
            best[rows], matched[rows] = np.maximum(best[rows], strength), np.maximum(matched[rows], worth)
        if word in of_names:  # In a chat, a name mostly stands in what is said to that person.
            total += 0.1 * best
        elif terms:
            total += np.maximum.reduce([best, *(worth * _moved(best, by, joined) for by, worth in WORD_REACH.items())])
            covered, whole = covered + (own + 1) * matched, whole + own + 1
    return total, covered / (whole or 1)


def _by_meaning(closeness: Floats, joined: dict[int, Any]) -> Floats:
    known = closeness[closeness != 0]
    if not len(known):
        return closeness
    own = np.where(closeness != 0, (closeness - known.mean()) / max(known.std(), LEAST_SPREAD), 0).astype(np.float32)
    above = own.clip(0)
    for by, worth in MEANING_REACH.items():
        own += worth * _moved(above, by, joined)
    result: Floats = own
    return result


def _moved(values: Floats, by: int, joined: dict[int, Any]) -> Floats:
    """Each memory gets the value of the one so many places before it, if they are of one talk."""
    moved = np.zeros_like(values)
    if by > 0:
        moved[by:] = values[:-by] * joined[by]
    else:
        moved[:by] = values[-by:] * joined[-by]
    return moved


def _rarity(frequency: int, size: int) -> float:
    return float(np.log1p((size - frequency + 0.5) / (frequency + 0.5)))

"""The few statements that a question may be about, found without reading the others."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tedder.search.lexical import LexicalIndex, best_numbers
from tedder.search.question import meaningful_words
from tedder.store.outline import Outline
from tedder.store.passage import Passage
from tedder.store.snapshot import Snapshot, once_per_listing
from tedder.store.source import Source
from tedder.tables.shortlist import DATA_FORMATS
from tedder.tables.statements.drawn import Drawn, drawn_in, is_rows
from tedder.tables.statements.periods import mentions_in
from tedder.tables.statements.reader import MOST_LINES, statement_of
from tedder.tables.statements.statement import Statement
from tedder.text.language import ENGLISH
from tedder.text.terms import label_of, stem, terms

READ_WHOLE = 60
"""So few passages are read sooner than ranked."""
RANKED = 80
EXTRA_WORD = 0.4
"""What a word of a label costs that the question lacks, beside the rarity of those that it has."""
TABLES_READ = 6
REACH = 12
"""Passages on each side of a match, which hold the rest of its table and the text around."""


def shortlist(question: str, snapshot: Snapshot) -> list[Statement]:
    sources = _possible_holders(snapshot)
    if sum(source.passages for source in sources.values()) <= READ_WHOLE:
        tables = [(source, each) for n, source in sources.items() for each in drawn_in(snapshot.all_passages(n))]
    else:
        tables = list(_best_tables(question, snapshot))
    found = []
    for source, drawn in tables:
        statement = statement_of(drawn, source.location)
        if statement and (statement.has_period_columns or (source.format not in DATA_FORMATS and statement.prose)):
            statement.caption += "\n" + label_of(source.name, source.title)
            found.append(statement)
    return found


@once_per_listing
def _possible_holders(snapshot: Snapshot) -> dict[int, Source]:
    outlines = snapshot.outlines(snapshot.listing.with_tables)
    return {n: snapshot.sources[n] for n, own in outlines.items() if _may_hold_one(snapshot.sources[n], own)}


def _may_hold_one(source: Source, outlines: Sequence[Outline]) -> bool:
    """A data file holds records, unless periods head its columns."""
    small = [each for each in outlines if each.layout == "table" and each.size <= MOST_LINES]
    if source.format not in DATA_FORMATS:
        return bool(small)
    return any(len(mentions_in(each.fields)) > 1 or "column" in each.fields.lower() for each in small)


@once_per_listing
def _are_possible(snapshot: Snapshot) -> NDArray[np.bool_]:
    """For each passage, whether its source may hold a statement."""
    holders, sources = _possible_holders(snapshot), snapshot.sources
    return np.repeat([each in holders for each in sources], [each.passages for each in sources.values()])


def _best_tables(question: str, snapshot: Snapshot) -> Iterator[tuple[Source, Drawn]]:
    index = LexicalIndex(snapshot)
    wanted = {stem(word, ENGLISH) for word in meaningful_words(question, ENGLISH)}
    index.fetch(wanted)
    scores = index.scores([{it: index.rarity(index.frequency(it))} for it in wanted])
    keys = [index.key(number) for number in best_numbers(np.where(_are_possible(snapshot), scores, 0), RANKED)]
    passages = snapshot.passages(keys)
    rarities = {term: index.rarity(index.frequency(term)) for term in wanted}
    fits = {key: _fit(passages[key], snapshot.sources[key[0]], rarities) for key in keys if is_rows(passages[key])}
    waiting = sorted(fits, key=lambda key: -fits[key])
    for _ in range(TABLES_READ):
        if not waiting:
            return
        generation, position = waiting[0]
        first = max(0, position - REACH)
        around = _run(snapshot, generation, range(first, position + REACH + 1))
        drawn = next(each for each in drawn_in(around) if position - first in each.positions)
        waiting = [key for key in waiting if key[0] != generation or key[1] - first not in drawn.positions]
        yield snapshot.sources[generation], drawn


def _fit(passage: Passage, source: Source, rarities: dict[str, float]) -> float:
    """By its best line, since the words of a question may be scattered over several."""
    around = set(terms(f"{passage.header} {label_of(source.name, source.title)}", ENGLISH))
    labels = (set(terms(part.cells[0], ENGLISH)) for part in passage.parts if part.cells)
    fits = (
        sum(rarities[term] for term in rarities.keys() & (own | around)) - EXTRA_WORD * len(own - rarities.keys())
        for own in labels
    )
    return max(fits, default=0.0)


def _run(snapshot: Snapshot, generation: int, positions: range) -> list[Passage]:
    found = snapshot.passages([(generation, position) for position in positions])
    return [found[key] for key in sorted(found)]
